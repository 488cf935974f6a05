"""The figures of the Compare tool, by `tokenizers`: for each tokenizer, those of all the texts."""

import json
import sys

from tokenizers import Tokenizer


def figures(path: str, unknown_token: str | None, texts: list[str]) -> dict[str, int]:
    tokenizer = Tokenizer.from_file(path)
    tokenizer.no_truncation()
    ids = [token for encoding in tokenizer.encode_batch(texts, add_special_tokens=False) for token in encoding.ids]
    return {
        "byteCount": sum(len(text.encode()) for text in texts),
        "wordCount": sum(len(text.split()) for text in texts),
        "tokenCount": len(ids),
        "unknownCount": ids.count(tokenizer.get_vocab()[unknown_token]) if unknown_token else 0,
        "usedCount": len(set(ids)),
    }


if __name__ == "__main__":
    request = json.load(sys.stdin)
    print(json.dumps([figures(path, unknown, request["texts"]) for path, unknown in request["tokenizers"]]))
