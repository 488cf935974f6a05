"""Encodes and decodes texts with `tokenizers` or `sentencepiece`.

Reads a list of jobs, each {"texts", and one of "json", "jsonPath", "model" (base64)}, and prints a list of results for
each. With "only", a result is just the normalized text or the pre-tokens' lengths in characters.
"""

import base64
import json
import sys
from itertools import accumulate
from typing import Any

from sentencepiece import SentencePieceProcessor, sentencepiece_pb2
from tokenizers import Tokenizer


def tokenizers_result(tokenizer: Tokenizer, text: str, only: str | None) -> Any:
    if only == "preTokens":
        return [len(word) for word, _ in tokenizer.pre_tokenizer.pre_tokenize_str(text)]
    normalized = tokenizer.normalizer.normalize_str(text) if tokenizer.normalizer is not None else text
    if only == "normalized":
        return normalized
    encoding = tokenizer.encode(text)
    byte_offsets = list(accumulate((len(char.encode()) for char in text), initial=0))
    return {
        "ids": encoding.ids,
        "offsets": [byte_offsets[edge] for span in encoding.offsets for edge in span],
        "plainIds": [id_ for id_, added in zip(encoding.ids, encoding.special_tokens_mask, strict=True) if not added],
        "decoded": tokenizer.decode(encoding.ids, skip_special_tokens=False),
        "decodedWithoutSpecial": tokenizer.decode(encoding.ids, skip_special_tokens=True),
        "normalized": normalized,
    }


def sentencepiece_result(model: SentencePieceProcessor, text: str) -> dict[str, Any]:
    pieces = sentencepiece_pb2.SentencePieceText.FromString(model.encode(text, out_type="serialized_proto")).pieces
    ids = [piece.id for piece in pieces]
    # The reference gives an unknown text's span to its last byte piece alone. We give it to each, as `tokenizers` does.
    spans, unknown_bytes, first = [[piece.begin, piece.end] for piece in pieces], b"", 0
    for index, piece in enumerate(pieces):
        if not model.is_byte(piece.id):
            continue
        first = first if unknown_bytes else index
        unknown_bytes += bytes([int(piece.piece[3:5], 16)])
        if piece.HasField("surface"):
            spans[first:index] = [spans[index]] * (index - first)
            unknown_bytes = b""
    return {
        "ids": ids,
        "offsets": [edge for span in spans for edge in span],
        "plainIds": ids,
        "decoded": model.decode(ids) if ids else "",
        "decodedWithoutSpecial": model.decode([id_ for id_ in ids if not model.is_unknown(id_)]) or "",
        "normalized": model.normalize(text),
    }


def run(job: dict[str, Any]) -> list[Any]:
    if "model" in job:
        model = SentencePieceProcessor(model_proto=base64.b64decode(job["model"]))
        return [sentencepiece_result(model, text) for text in job["texts"]]
    tokenizer = Tokenizer.from_str(job["json"]) if "json" in job else Tokenizer.from_file(job["jsonPath"])
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return [tokenizers_result(tokenizer, text, job.get("only")) for text in job["texts"]]


if __name__ == "__main__":
    print(json.dumps([run(job) for job in json.load(sys.stdin)]))
