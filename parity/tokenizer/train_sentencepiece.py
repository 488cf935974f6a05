"""Trains a model for each set of options in {"lines", "options"}, and prints them in base64."""

import base64
import io
import json
import sys
from typing import Any

from sentencepiece import SentencePieceTrainer


def train(lines: list[str], options: dict[str, Any]) -> str:
    model = io.BytesIO()
    SentencePieceTrainer.train(sentence_iterator=iter(lines), model_writer=model, minloglevel=2, **options)
    return base64.b64encode(model.getvalue()).decode()


if __name__ == "__main__":
    request = json.load(sys.stdin)
    print(json.dumps([train(request["lines"], options) for options in request["options"]]))
