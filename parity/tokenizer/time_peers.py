"""Times `tokenizers` and gigatoken, each newly loaded, on one thread: time_peers.py TOKENIZER_JSON CORPUS_JSONL."""

import json
import sys
import time
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Any

import awkward
import gigatoken
from tokenizers import Tokenizer

TEXTS_PER_BATCH = 64

CountTokens = Callable[[list[str]], int]


def open_tokenizers(path: str) -> CountTokens:
    tokenizer = Tokenizer.from_file(path)
    tokenizer.no_truncation()
    tokenizer.no_padding()
    # This is its fastest call, which works out no offsets.
    return lambda texts: sum(map(len, tokenizer.encode_batch_fast(texts, add_special_tokens=False)))


def open_gigatoken(path: str) -> CountTokens:
    tokenizer = gigatoken.Tokenizer(path)
    return lambda texts: int(awkward.count(tokenizer.encode_batch(texts, parallel=False)))


def measure(name: str, open_peer: Callable[[str], CountTokens], path: str, batches: list[list[str]]) -> dict[str, Any]:
    label = f"{name} {version(name)}"
    try:
        count_tokens = open_peer(path)
    except Exception as error:
        return {"name": label, "failure": str(error)}
    count_tokens(["A first call may import modules."])
    start = time.perf_counter()
    token_count = sum(map(count_tokens, batches))
    return {"name": label, "seconds": time.perf_counter() - start, "tokenCount": token_count}


def main(path: str, corpus: str) -> None:
    texts = [json.loads(line)["text"] for line in Path(corpus).read_bytes().splitlines()]
    batches = [texts[start : start + TEXTS_PER_BATCH] for start in range(0, len(texts), TEXTS_PER_BATCH)]
    # gigatoken's cost per call would show on small batches.
    timings = [
        measure("tokenizers", open_tokenizers, path, batches),
        measure("gigatoken", open_gigatoken, path, [texts]),
    ]
    print(json.dumps(timings))


if __name__ == "__main__":
    main(*sys.argv[1:])
