"""Reads {peer, options, corpus}, trains that library on one thread, and prints its time and the memory it added."""

import json
import re
import sys
import tempfile
import time
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

import gigabpe
import rustbpe
import sentencepiece

from training.reference import Options, read_texts, sentencepiece_settings, train_tokenizers

GPT2 = r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+"


def memory_bytes(field: str) -> int:
    return 1024 * int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0])


def main(peer: str, options: Options, corpus: str, folder: Path) -> None:
    texts, size = read_texts(corpus), options["vocabSize"]
    # sentencepiece and gigabpe are at their fastest on a plain file.
    plain = str(folder / "corpus.txt")
    with open(plain, "w", encoding="utf-8", newline="") as file:
        file.writelines(text + "\n" for text in texts)
    trainers: dict[str, Callable] = {
        "tokenizers": lambda: train_tokenizers(options, texts),
        "rustbpe": lambda: rustbpe.Tokenizer().train_from_iterator(iter(texts), size, pattern=GPT2),
        "gigabpe": lambda: gigabpe.train_bpe([plain], vocab_size=size, pretokenizer="bytelevel", threads=1),
        "sentencepiece": lambda: sentencepiece.SentencePieceTrainer.train(
            input=plain, model_prefix=folder / "model", **sentencepiece_settings(options)
        ),
    }
    bytes_before, start = memory_bytes("VmRSS"), time.perf_counter()
    trained = trainers[peer]()
    seconds, added_bytes = time.perf_counter() - start, memory_bytes("VmHWM") - bytes_before

    tokens = None
    if peer == "tokenizers":
        tokens = [trained.id_to_token(index) for index in range(trained.get_vocab_size())]
    if peer == "sentencepiece":
        processor = sentencepiece.SentencePieceProcessor(model_file=str(folder / "model.model"))
        tokens = processor.id_to_piece(list(range(len(processor))))
    answer = {"name": f"{peer} {version(peer)}", "seconds": seconds, "addedBytes": added_bytes, "tokens": tokens}
    json.dump(answer, sys.stdout)


with tempfile.TemporaryDirectory() as scratch:
    main(**json.load(sys.stdin), folder=Path(scratch))
