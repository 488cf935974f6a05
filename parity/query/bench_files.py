"""Writes the query benchmark's Parquet files into a folder, unless they are there, and prints what each holds."""

import itertools
import json
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.json
import pyarrow.parquet as pq

TEXT_BYTES = {"tenth": 70e6, "search": 700e6, "export": 1e9}
GROUP_ROWS = 1000
NUMBER_COUNT = 10_000_000


def text_groups(corpus: pa.ChunkedArray, byte_count: float) -> Iterator[pa.Table]:
    """The corpus in a seeded random order, again and again. No group holds a text twice."""
    rng = np.random.default_rng(0)
    for start in itertools.count(0, GROUP_ROWS):
        texts = corpus.take(rng.choice(len(corpus), GROUP_ROWS, replace=False))
        yield pa.table({"id": range(start, start + GROUP_ROWS), "score": rng.random(GROUP_ROWS), "text": texts})
        byte_count -= pc.sum(pc.binary_length(texts)).as_py()
        if byte_count <= 0:
            return


def write_once(path: Path, groups: Iterator[pa.Table]) -> None:
    if path.exists():
        return
    first = next(groups)
    partial = path.with_suffix(".partial")
    with pq.ParquetWriter(partial, first.schema, write_page_index=True, use_dictionary=False) as writer:
        for group in itertools.chain([first], groups):
            writer.write_table(group)
    partial.rename(path)


def main() -> None:
    folder = Path(sys.argv[2])
    folder.mkdir(parents=True, exist_ok=True)
    corpus = pyarrow.json.read_json(sys.argv[1], pyarrow.json.ReadOptions(block_size=2**26))["text"].combine_chunks()
    files = {}
    for name, byte_count in TEXT_BYTES.items():
        path = folder / f"{name}.parquet"
        write_once(path, text_groups(corpus, byte_count))
        files[name] = {"path": str(path), "rowCount": pq.read_metadata(path).num_rows, "textBytes": byte_count}
    numbers = pa.table({"value": np.random.default_rng(0).normal(size=NUMBER_COUNT)})
    write_once(folder / "numbers.parquet", iter([numbers]))
    least = int(np.argmin(numbers["value"]))
    print(
        json.dumps(
            {**files, "numbers": {"path": str(folder / "numbers.parquet"), "rowCount": NUMBER_COUNT, "leastRow": least}}
        )
    )


if __name__ == "__main__":
    main()
