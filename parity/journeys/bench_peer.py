"""Times one peer of the journeys benchmark: PEER FILE FOLDER_OR_VOCAB_SIZE. Imports are not timed."""

import json
import sys
import time
from collections.abc import Callable
from importlib.metadata import version
from typing import Any

import pyarrow.parquet as pq
import tokenizers

TEXTS_PER_BATCH = 64

# Each does what is not timed, and returns what is.
Work = Callable[[], int]


def gigatoken_files(path: str, folder: str) -> Work:
    """On every core, from the files to the total, as the page starts from them too."""
    import awkward
    import gigatoken

    def work() -> int:
        tokenizer = gigatoken.Tokenizer(f"{folder}/tokenizer.json")
        is_lines = path.endswith(".jsonl")
        source = gigatoken.JsonlFileSource([path]) if is_lines else gigatoken.ParquetFileSource([path], column="text")
        return int(awkward.count(tokenizer.encode_files(source)))

    return work


def encoding_alone(path: str, folder: str) -> Work:
    tokenizer = tokenizers.Tokenizer.from_file(f"{folder}/tokenizer.json")
    texts = pq.read_table(path)["text"].to_pylist()
    batches = [texts[start : start + TEXTS_PER_BATCH] for start in range(0, len(texts), TEXTS_PER_BATCH)]
    return lambda: sum(
        len(ids) for batch in batches for ids in tokenizer.encode_batch_fast(batch, add_special_tokens=False)
    )


def chat_template(path: str, folder: str) -> Work:
    """One batched call, on every core, with the conversations and the tokenizer loaded beforehand."""
    from transformers import AutoTokenizer

    tokenizer: Any = AutoTokenizer.from_pretrained(folder)
    conversations = pq.read_table(path)["messages"].to_pylist()
    return lambda: sum(map(len, tokenizer.apply_chat_template(conversations)["input_ids"]))


def training(path: str, vocab_size: str) -> Work:
    texts = pq.read_table(path)["text"].to_pylist()
    tokenizer = tokenizers.Tokenizer(tokenizers.models.BPE())
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.ByteLevel(add_prefix_space=False)
    alphabet = tokenizers.pre_tokenizers.ByteLevel.alphabet()
    trainer = tokenizers.trainers.BpeTrainer(vocab_size=int(vocab_size), initial_alphabet=alphabet, show_progress=False)

    def work() -> int:
        tokenizer.train_from_iterator(texts, trainer)
        return int(tokenizer.get_vocab_size())

    return work


PEERS: dict[str, tuple[str, Callable[[str, str], Work]]] = {
    "gigatoken": ("gigatoken", gigatoken_files),
    "encoding": ("tokenizers", encoding_alone),
    "template": ("transformers", chat_template),
    "training": ("tokenizers", training),
}

if __name__ == "__main__":
    package, prepare = PEERS[sys.argv[1]]
    timed = prepare(*sys.argv[2:])
    started = time.perf_counter()
    total = timed()
    seconds = time.perf_counter() - started
    json.dump({"name": f"{package} {version(package)}", "seconds": seconds, "total": total}, sys.stdout)
