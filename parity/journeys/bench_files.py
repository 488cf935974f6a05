"""Writes one file of the journeys and memory benchmarks from the corpus: KIND SIZE CORPUS PATH."""

import json
import random
import sys
from collections.abc import Callable, Iterator
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

# As `datasets` wrote them for most of the Hub.
GROUP_ROWS = 1000
LONG_ROW_CHARS = 600_000
IMAGE_BYTES = 1_000_000

Writer = Callable[[list[str], int, Path], None]


def repeated(texts: list[str], file_bytes: int, path: Path) -> None:
    """The corpus over and over, until the file has this size."""
    rows = cycle(texts)
    with path.open("wb") as file, pq.ParquetWriter(file, pa.schema({"text": pa.string()})) as writer:
        while file.tell() < file_bytes:
            writer.write_table(pa.table({"text": list(islice(rows, GROUP_ROWS))}))


def repeated_lines(texts: list[str], file_bytes: int, path: Path) -> None:
    rows = cycle(texts)
    with path.open("wb") as file:
        while file.tell() < file_bytes:
            file.write(json.dumps({"text": next(rows)}, ensure_ascii=False).encode() + b"\n")


def distinct(texts: list[str], text_bytes: int, path: Path) -> None:
    """This much text from all over the corpus, and no document twice."""
    chosen = []
    for text in random.Random(0).sample(texts, len(texts)):
        if text_bytes <= 0:
            break
        chosen.append(text)
        text_bytes -= len(text.encode())
    pq.write_table(pa.table({"text": chosen}), path, row_group_size=GROUP_ROWS)


def chats(texts: list[str], count: int, path: Path) -> None:
    passages = cycle(text[:500] for text in texts)
    conversations = [
        [{"role": role, "content": next(passages)} for role in ["user", "assistant"] * (1 + row % 2)]
        for row in range(count)
    ]
    pq.write_table(pa.table({"messages": conversations}), path, row_group_size=GROUP_ROWS)


def short(texts: list[str], count: int, path: Path) -> None:
    lines = cycle([line for text in texts for line in text.splitlines() if len(line) > 20])
    pq.write_table(pa.table({"text": list(islice(lines, count))}), path)


def stretches(texts: list[str], length: int) -> Iterator[str]:
    """Endless texts of one length, no two alike. They are ASCII, so that the length is also their size."""
    whole = "".join(text for text in texts if text.isascii())
    start = 0
    while True:
        yield (whole[start : start + length] + whole[:length] * (1 + length // len(whole)))[:length]
        start = (start + length + 1) % len(whole)


def long_rows(**options: Any) -> Writer:
    def write(texts: list[str], count: int, path: Path) -> None:
        column = pa.array(islice(stretches(texts, LONG_ROW_CHARS), count), pa.string())
        pq.write_table(pa.table({"text": column}), path, **options)

    return write


def images(_texts: list[str], count: int, path: Path) -> None:
    """Noise, which compresses no better than a JPEG does."""
    noise = random.Random(0)
    cells = [{"bytes": noise.randbytes(IMAGE_BYTES), "path": f"{row}.jpg"} for row in range(count)]
    pq.write_table(pa.table({"image": cells, "text": [f"Picture {row}" for row in range(count)]}), path)


def record(texts: list[str], length: int, path: Path) -> None:
    pq.write_table(pa.table({"text": [next(stretches(texts, length))]}), path)


def record_line(texts: list[str], length: int, path: Path) -> None:
    path.write_text(json.dumps({"text": next(stretches(texts, length))}) + "\n")


KINDS: dict[str, Writer] = {
    "repeated": repeated,
    "repeated-lines": repeated_lines,
    "distinct": distinct,
    "chats": chats,
    "short": short,
    "long": long_rows(),
    "long-plain": long_rows(use_dictionary=False),
    "long-zstd": long_rows(compression="zstd"),
    "images": images,
    "record": record,
    "record-line": record_line,
}

if __name__ == "__main__":
    kind, size, corpus, target = sys.argv[1:]
    with Path(corpus).open(encoding="utf-8") as corpus_lines:
        documents = [json.loads(line)["text"] for line in corpus_lines]
    KINDS[kind](documents, int(size), Path(target))
