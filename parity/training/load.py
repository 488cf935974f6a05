"""Reads {folders, texts}, loads each exported folder in every library that should take it, and prints the ids."""

import json
import sys
from pathlib import Path
from typing import Any

from sentencepiece import SentencePieceProcessor
from tokenizers import Tokenizer
from transformers import AutoTokenizer


def load(folder: Path, texts: list[str]) -> dict[str, Any]:
    plain, auto = Tokenizer.from_file(str(folder / "tokenizer.json")), AutoTokenizer.from_pretrained(folder)
    ids = auto(texts)["input_ids"]
    answer = {
        "tokenizers": [plain.encode(text).ids for text in texts],
        "auto": ids,
        "decoded": [auto.decode(row) for row in ids],
        "size": len(auto),
        "roles": {role: getattr(auto, f"{role}_token_id") for role in ["unk", "bos", "eos", "pad"]},
    }
    if (folder / "tokenizer.model").exists():
        answer["sentencepiece"] = SentencePieceProcessor(model_file=str(folder / "tokenizer.model")).encode(texts)
    return answer


request = json.load(sys.stdin)
json.dump([load(Path(folder), request["texts"]) for folder in request["folders"]], sys.stdout)
