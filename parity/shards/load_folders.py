"""Writes each folder of texts by name, and prints the cells that `load_dataset` reads from it."""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from datasets import load_dataset
from values import cells


def load(texts: dict[str, str]) -> dict[str, list[str]]:
    with TemporaryDirectory() as folder, TemporaryDirectory() as cache:
        for name, text in texts.items():
            Path(folder, name).write_text(text, encoding="utf-8")
        return cells(load_dataset(folder, split="train", cache_dir=cache).data.table)


if __name__ == "__main__":
    print(json.dumps([load(texts) for texts in json.load(sys.stdin)]))
