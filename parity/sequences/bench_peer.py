"""Times `datasets.map` from a Parquet file to its token total, with a process on each core. Imports are not timed."""

import json
import os
import sys
import tempfile
import time
from collections.abc import Callable
from typing import Any

import datasets
import tokenizers
from transformers import PreTrainedTokenizerFast

Counter = Callable[[list[Any]], dict[str, list[int]]]


def text_counter(folder: str) -> Counter:
    tokenizer = tokenizers.Tokenizer.from_file(f"{folder}/tokenizer.json")
    return lambda texts: {"n": [len(one) for one in tokenizer.encode_batch_fast(texts, add_special_tokens=False)]}


def chat_counter(folder: str) -> Counter:
    tokenizer: Any = PreTrainedTokenizerFast.from_pretrained(folder)
    return lambda rows: {"n": [len(ids) for ids in tokenizer.apply_chat_template(rows)["input_ids"]]}


def main(path: str, folder: str, column: str) -> None:
    datasets.disable_progress_bars()
    count = chat_counter(folder) if column == "messages" else text_counter(folder)
    with tempfile.TemporaryDirectory() as cache:
        start = time.perf_counter()
        rows = datasets.Dataset.from_parquet(path, cache_dir=cache)
        counted = rows.map(
            count,
            input_columns=column,
            remove_columns=column,
            batched=True,
            num_proc=len(os.sched_getaffinity(0)),
            new_fingerprint="counted",
        )
        total = sum(counted[:]["n"])
        seconds = time.perf_counter() - start
    name = f"datasets {datasets.__version__} with tokenizers {tokenizers.__version__}"
    json.dump({"name": name, "seconds": seconds, "total": total}, sys.stdout)


if __name__ == "__main__":
    main(*sys.argv[1:])
