"""Trains the real libraries from Batchglass's options. The pipelines are built here, not read from our files."""

import io
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import sentencepiece
from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers, trainers

Options = dict[str, Any]

ROLES = ["unk", "bos", "eos", "pad", "cls", "sep", "mask"]
LLAMA3 = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*"
    r"|\s*[\r\n]+|\s+(?!\S)|\s+"
)
SMILES = r"\[[^\]]+\]|Br|Cl|%[0-9]{2}|."


def read_texts(path: str | Path) -> list[str]:
    with open(path, encoding="utf-8", newline="\n") as lines:
        return [json.loads(line)["text"] for line in lines]


def build_normalizer(options: Options) -> Any:
    name = options["normalizer"]
    if name == "bert":
        return normalizers.BertNormalizer(lowercase=options["lowercase"])
    stages = [] if name == "none" else [getattr(normalizers, name.upper())()]
    if options["lowercase"]:
        stages.append(normalizers.Lowercase())
    return normalizers.Sequence(stages) if stages else None


def build_pre_tokenizer(options: Options) -> Any:
    split = options["split"]
    patterns = {"llama3": LLAMA3, "smiles": SMILES, "regex": options["pattern"]}
    named = {"whitespace": "Whitespace", "metaspace": "Metaspace", "bert": "BertPreTokenizer"}
    stages: list[Any] = []
    if split in patterns:
        stages.append(pre_tokenizers.Split(Regex(patterns[split]), "isolated"))
    if split in named:
        stages.append(getattr(pre_tokenizers, named[split])())
    if options["splitDigits"]:
        stages.append(pre_tokenizers.Digits(individual_digits=True))
    if options["model"] == "byte-bpe":
        stages.append(pre_tokenizers.ByteLevel(add_prefix_space=options["addPrefixSpace"], use_regex=split == "gpt2"))
    return stages[0] if len(stages) == 1 else pre_tokenizers.Sequence(stages)


def build_model_and_trainer(options: Options) -> tuple[Any, Any]:
    unknown = options["unkToken"] or None
    special = [token for token in [options[f"{role}Token"] for role in ROLES] if token]
    special += options["additionalSpecialTokens"]
    if options["byteFallback"]:
        special += [f"<0x{byte:02X}>" for byte in range(256)]
    settings = {
        "vocab_size": options["vocabSize"],
        "min_frequency": options["minFrequency"],
        "special_tokens": special,
        "show_progress": False,
    }
    if options["model"] == "wordlevel":
        return models.WordLevel(unk_token=unknown), trainers.WordLevelTrainer(**settings)
    for name, key in [
        ("limit_alphabet", "limitAlphabet"),
        ("max_token_length", "maxTokenLength"),
        ("continuing_subword_prefix", "continuingSubwordPrefix"),
        ("end_of_word_suffix", "endOfWordSuffix"),
    ]:
        if options[key]:
            settings[name] = options[key]
    if options["model"] == "wordpiece":
        return models.WordPiece(unk_token=unknown), trainers.WordPieceTrainer(**settings)
    if options["model"] == "byte-bpe" and options["initialAlphabet"] == "all-bytes":
        settings["initial_alphabet"] = pre_tokenizers.ByteLevel.alphabet()
    return models.BPE(unk_token=unknown, byte_fallback=options["byteFallback"]), trainers.BpeTrainer(**settings)


def train_tokenizers(options: Options, texts: Iterable[str]) -> Tokenizer:
    model, trainer = build_model_and_trainer(options)
    tokenizer = Tokenizer(model)
    if normalizer := build_normalizer(options):
        tokenizer.normalizer = normalizer
    tokenizer.pre_tokenizer = build_pre_tokenizer(options)
    tokenizer.train_from_iterator(texts, trainer)
    return tokenizer


def sentencepiece_settings(options: Options) -> Options:
    settings = {
        "model_type": options["model"].removeprefix("sentencepiece-"),
        "vocab_size": options["vocabSize"],
        "hard_vocab_limit": False,
        "normalization_rule_name": "identity" if options["normalizer"] == "none" else options["normalizer"],
        "character_coverage": options["characterCoverage"],
        "byte_fallback": options["byteFallback"],
        "split_digits": options["splitDigits"],
        "split_by_number": options["splitByNumber"],
        "split_by_unicode_script": options["splitByUnicodeScript"],
        "max_sentence_length": options["maxSentenceLength"],
        "max_sentencepiece_length": options["maxSentencepieceLength"],
        # Its unigram model changes with the number of threads.
        "num_threads": 1,
        "minloglevel": 2,
    }
    roles = [role for role in ROLES[:4] if options[f"{role}Token"]]
    for role in ROLES[:4]:
        settings[f"{role}_id"] = roles.index(role) if role in roles else -1
    settings |= {f"{role}_piece": options[f"{role}Token"] for role in roles}
    others = [options[f"{role}Token"] for role in ROLES[4:]] + options["additionalSpecialTokens"]
    return settings | {"control_symbols": [token for token in others if token]}


def train_sentencepiece(options: Options, texts: Iterable[str]) -> sentencepiece.SentencePieceProcessor:
    model = io.BytesIO()
    lines = (line for text in texts for line in text.split("\n"))
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=lines, model_writer=model, **sentencepiece_settings(options)
    )
    return sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())


def train_reference(options: Options, texts: Iterable[str], probes: list[str]) -> tuple[Options, list[list[int]]]:
    """What the reference learns, and its ids for the probes."""
    if options["model"].startswith("sentencepiece-"):
        processor = train_sentencepiece(options, texts)
        ids = list(range(len(processor)))
        return {"tokens": processor.id_to_piece(ids), "scores": processor.get_score(ids)}, processor.encode(probes)
    tokenizer = train_tokenizers(options, texts)
    model = json.loads(tokenizer.to_str())["model"]
    learned = {"tokens": sorted(model["vocab"], key=model["vocab"].get), "merges": model.get("merges")}
    return learned, [tokenizer.encode(probe, add_special_tokens=False).ids for probe in probes]
