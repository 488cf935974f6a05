"""Makes sequences with transformers, trl and plain Python. Reads a list of cases, and prints a list of results."""

import json
import sys
from collections.abc import Callable
from functools import cache
from typing import Any

import datasets
from transformers import PreTrainedTokenizerFast
from trl.data_utils import pack_dataset

Case = dict[str, Any]


@cache
def load(folder: str) -> Any:
    return PreTrainedTokenizerFast.from_pretrained(folder)


def pad(case: Case) -> dict[str, Any]:
    """Truncates, windows and pads the texts as one batch."""
    tokenizer = load(case["folder"])
    tokenizer.truncation_side = case["truncation_side"]
    tokenizer.pad_token = case["pad_token"]
    encoded = tokenizer(case["texts"], truncation=True, **case["options"])
    return {name: encoded[name] for name in ("input_ids", "attention_mask")}


def pack(case: Case) -> dict[str, Any]:
    ids = load(case["folder"])(case["texts"])["input_ids"]
    rows = datasets.Dataset.from_dict({"input_ids": ids})
    return dict(pack_dataset(rows, case["length"], case["strategy"], case["map_kwargs"])[:])


def chat(case: Case) -> list[dict[str, Any] | None]:
    """None for a row on which the template raises."""
    tokenizer = load(case["folder"])
    results: list[dict[str, Any] | None] = []
    for row in map(json.loads, case["lines"]):
        try:
            encoded = tokenizer.apply_chat_template(row["messages"], tools=row.get("tools"), **case["options"])
        except Exception:
            results.append(None)
        else:
            results.append({"ids": encoded["input_ids"], "mask": encoded.get("assistant_masks")})
    return results


def fixed_query(tokens: list[int], length: int, start: int | None, end: int | None, pad_id: int) -> list[int] | None:
    """The rules of lm-human-preferences. None for a row that is skipped."""
    if start is not None:
        if start not in tokens:
            return None
        after = tokens.index(start) + 1
        if after < len(tokens):
            tokens = tokens[after:]
    tokens = tokens[:length]
    if end is not None:
        if end not in tokens:
            return None
        tokens = tokens[: len(tokens) - tokens[::-1].index(end)]
    return tokens + [pad_id] * (length - len(tokens))


def row_hash(seed: int, row_id: int) -> int:
    def mix(value: int) -> int:
        value = ((value ^ (value >> 16)) * 0x85EBCA6B) % 2**32
        value = ((value ^ (value >> 13)) * 0xC2B2AE35) % 2**32
        return value ^ (value >> 16)

    return mix(mix((seed + 0x9E3779B9) % 2**32) ^ row_id)


def queries(case: Case) -> list[list[int]]:
    tokenizer = load(case["folder"])

    def encode(text: str) -> list[int]:
        return list(tokenizer.encode(text, add_special_tokens=False))

    start, end = (encode(case[name])[0] if case[name] else None for name in ("start", "end"))
    order = list(range(len(case["texts"])))
    if case["seed"] is not None:
        order.sort(key=lambda row_id: row_hash(case["seed"], row_id))
    made = [fixed_query(encode(case["texts"][row_id]), case["length"], start, end, case["pad_id"]) for row_id in order]
    stream = [query for query in made if query is not None] * case["repeats"]
    return stream[case["rank"] :: case["ranks"]]


KINDS: dict[str, Callable[[Case], Any]] = {"pad": pad, "pack": pack, "chat": chat, "queries": queries}

if __name__ == "__main__":
    datasets.disable_progress_bars()
    json.dump([KINDS[case["kind"]](case) for case in json.load(sys.stdin)], sys.stdout)
