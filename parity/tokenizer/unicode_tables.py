"""Writes src/lib/tokenizer/generated/ by asking the references about every code point.

`tokenizers` draws on five libraries with different Unicode versions, and none of them matches a browser's. Run this
again when a pinned reference changes.
"""

import io
import json
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import regex
import sentencepiece
from sentencepiece import sentencepiece_model_pb2
from tokenizers import Regex, normalizers, pre_tokenizers

OUTPUT = Path(__file__).parents[2] / "src/lib/tokenizer/generated"
CHARS = "".join(chr(code) for code in range(0x110000) if not 0xD800 <= code < 0xE000)
HANGUL_SYLLABLES = range(0xAC00, 0xD7A4)

CATEGORIES = "Lu Ll Lt Lm Lo Mn Mc Me Nd Nl No Pc Pd Ps Pe Pi Pf Po Sm Sc Sk So Zs Zl Zp Cc Cf Co Cn"
SCRIPTS = (
    "Arabic Armenian Bengali Bopomofo Cyrillic Devanagari Ethiopic Georgian Greek Gujarati Gurmukhi Han Hangul Hebrew "
    "Hiragana Kannada Katakana Khmer Lao Latin Malayalam Myanmar Oriya Sinhala Tamil Telugu Thai Tibetan"
)
GRAPHEME_CLASSES = "Control Extend ZWJ SpacingMark Prepend Regional_Indicator L V T LV LVT"


def ranges(chars: Iterable[str]) -> list[int]:
    """The lengths of the alternating runs of code points outside and inside the set."""
    codes = set(map(ord, chars))
    edges = sorted(codes ^ {code + 1 for code in codes})
    return [edge - previous for previous, edge in zip([0, *edges], edges, strict=False)]


def pieces(pre_tokenizer: Any, text: str = CHARS) -> list[str]:
    return [piece for piece, _ in pre_tokenizer.pre_tokenize_str(text)]


def matching(pattern: str) -> list[int]:
    return ranges("".join(pieces(pre_tokenizers.Split(Regex(f"{pattern}+"), "removed", invert=True))))


def dropped_by(pre_tokenizer: Any) -> set[str]:
    return set(CHARS) - set("".join(pieces(pre_tokenizer)))


def changes(normalizer: Any) -> dict[str, str]:
    """What the normalizer makes of each character that it changes. None of them touches the separator."""
    separator = "\u2603"
    chars = CHARS.replace(separator, "")
    results = normalizer.normalize_str(separator.join(chars)).split(separator)
    return {char: result for char, result in zip(chars, results, strict=True) if char != result}


def turned_into(changed: dict[str, str], wanted: str) -> list[int]:
    return ranges(char for char, result in changed.items() if result == wanted)


def bert(**options: bool) -> dict[str, str]:
    off = {"clean_text": False, "handle_chinese_chars": False, "strip_accents": False, "lowercase": False}
    return changes(normalizers.BertNormalizer(**off | options))


def component_sets() -> dict[str, list[int]]:
    words = pre_tokenizers.Whitespace()
    cleaned, nmt = bert(clean_text=True), changes(normalizers.Nmt())
    return {
        "punctuation": ranges(dropped_by(pre_tokenizers.Punctuation("removed"))),
        "numeric": ranges("".join(pieces(pre_tokenizers.Digits(individual_digits=False))[1::2])),
        "word": ranges("".join(run for run in pieces(words) if len(pieces(words, "a" + run[0])) == 1)),
        "combiningMark": turned_into(changes(normalizers.StripAccents()), ""),
        "bertControl": turned_into(cleaned, ""),
        "bertSpace": turned_into(cleaned, " "),
        "bertChinese": ranges(bert(handle_chinese_chars=True)),
        "bertAccent": turned_into(bert(strip_accents=True), ""),
        "nmtControl": turned_into(nmt, ""),
        "nmtSpace": turned_into(nmt, " "),
    }


def grapheme_sets() -> dict[str, list[int]]:
    """The reference does not expose these, so they come from `regex`, less the marks that are too new for it."""
    properties = {name: f"GCB={name}" for name in GRAPHEME_CLASSES.split()}
    properties |= {f"Indic{name}": f"InCB={name}" for name in ("Consonant", "Linker", "Extend")}
    properties["Pictographic"] = "Extended_Pictographic"
    sets = {name: set(regex.findall(rf"\p{{{query}}}", CHARS)) for name, query in properties.items()}
    # The rule for "A" replaces all of a short grapheme, so a mark that joins it disappears.
    folding = normalizers.Precompiled(charsmap("nmt_nfkc_cf"))
    too_new = {mark for mark in sets["Extend"] | sets["SpacingMark"] if len(folding.normalize_str(f"A{mark}")) > 1}
    return {name: ranges(chars - too_new) for name, chars in sets.items()}


def normal_forms() -> dict[str, Any]:
    nfd, nfc = normalizers.NFD(), normalizers.NFC()
    canonical, compatible = (
        {char: result for char, result in changes(form).items() if ord(char) not in HANGUL_SYLLABLES}
        for form in (nfd, normalizers.NFKD())
    )
    classes: dict[int, str] = {}
    for char in filter(unicodedata.combining, CHARS):
        # The reference knows a mark if it sorts it between the marks of the highest and the lowest class.
        if char not in canonical and nfd.normalize_str(f"\u0345{char}\u0334")[0] != "\u0345":
            classes[unicodedata.combining(char)] = classes.get(unicodedata.combining(char), "") + char
    composites = [char for char, parts in canonical.items() if nfc.normalize_str(parts) == char]
    pairs = ["".join(chr(int(code, 16)) for code in unicodedata.decomposition(char).split()) for char in composites]
    return {
        "canonical": [char + result for char, result in canonical.items()],
        "compatible": [char + result for char, result in compatible.items() if canonical.get(char) != result],
        "compositions": [char + pair for char, pair in zip(composites, pairs, strict=True)],
        "combiningClasses": classes,
        "lowercase": [char + result for char, result in changes(normalizers.Lowercase()).items()],
    }


def charsmap(rule_name: str) -> bytes:
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(["a"]),
        model_writer=model,
        model_type="char",
        normalization_rule_name=rule_name,
        minloglevel=2,
    )
    return sentencepiece_model_pb2.ModelProto.FromString(model.getvalue()).normalizer_spec.precompiled_charsmap


def write(name: str, data: Any) -> None:
    (OUTPUT / name).write_text(json.dumps(data, ensure_ascii=False, separators=(",", ":")) + "\n", encoding="utf-8")


def main() -> None:
    properties = {name: matching(rf"\p{{{name}}}") for name in f"{CATEGORIES} {SCRIPTS}".split()}
    escapes = {"space": matching(r"\s"), "word": matching(r"\w"), "wordInBrackets": matching(r"[\w]")}
    assert escapes["space"] == ranges(dropped_by(pre_tokenizers.WhitespaceSplit())), "The core has one class for both."
    sets = {"properties": properties, "escapes": escapes, "components": component_sets(), "graphemes": grapheme_sets()}
    write("char-sets.json", sets)
    write("char-maps.json", normal_forms())
    (OUTPUT / "nmt-nfkc.bin").write_bytes(charsmap("nmt_nfkc"))


if __name__ == "__main__":
    main()
