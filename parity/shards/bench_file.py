"""Writes one text-heavy Parquet file for the benchmarks, by repeating the corpus until the file has the wanted size."""

import json
import os
import sys
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

ROW_CHARACTERS = 1600
WORDS_PER_ROW = 24


def corpus_rows(corpus_path: str) -> pa.Table:
    rows = []
    with open(corpus_path, encoding="utf-8") as lines:
        for document in map(json.loads, lines):
            for start in range(0, len(document["text"]), ROW_CHARACTERS):
                text = document["text"][start : start + ROW_CHARACTERS]
                words = text.split(maxsplit=WORDS_PER_ROW)[:WORDS_PER_ROW]
                rows.append({"source": document["source"], "text": text, "words": words, "bytes": len(text.encode())})
    return pa.Table.from_pylist(rows)


def write(rows: pa.Table, path: str, byte_count: int, options: dict[str, Any]) -> None:
    sample = pa.BufferOutputStream()
    pq.write_table(rows, sample, **options)
    row_count = round(byte_count / sample.tell() * len(rows) * 1.01)
    table = pa.concat_tables([rows] * (row_count // len(rows) + 1)).slice(0, row_count)
    table = table.add_column(0, "id", pa.array(range(row_count), pa.int64()))
    pq.write_table(table, f"{path}.part", **{"row_group_size": row_count, **options})
    os.rename(f"{path}.part", path)


if __name__ == "__main__":
    corpus = corpus_rows(sys.argv[1])
    for wanted in json.load(sys.stdin):
        write(corpus, wanted["path"], wanted["byteCount"], wanted["options"])
