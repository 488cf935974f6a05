"""Reads folders, as maps from file name to text, and prints the tokenizer.json that AutoTokenizer builds of each."""

import json
import sys
import tempfile
from pathlib import Path
from typing import Any

from transformers import AutoTokenizer


def convert(files: dict[str, str]) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            Path(folder, name).write_bytes(text.encode())
        return json.loads(AutoTokenizer.from_pretrained(folder).backend_tokenizer.to_str())


if __name__ == "__main__":
    json.dump([convert(files) for files in json.load(sys.stdin)], sys.stdout)
