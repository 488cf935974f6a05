"""Writes the Parquet files of the sequences benchmark from the corpus, and prints what they hold."""

import json
import sys
from itertools import cycle, islice
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

FILE_BYTES = 500e6
SHORT_ROWS = 1_000_000
CONVERSATIONS = 20_000
# As `datasets` wrote them for most of the Hub.
GROUP_ROWS = 1000


def write_copies(path: Path, table: pa.Table, copies: int) -> None:
    with pq.ParquetWriter(path, table.schema) as writer:
        for _ in range(copies):
            writer.write_table(table, row_group_size=GROUP_ROWS)


def main(corpus: Path, folder: Path) -> None:
    with corpus.open(encoding="utf-8") as lines:
        texts = [json.loads(line)["text"] for line in lines]
    table = pa.table({"text": texts})
    write_copies(folder / "one-copy.parquet", table, 1)
    copies = -int(-FILE_BYTES // (folder / "one-copy.parquet").stat().st_size)
    write_copies(folder / "text.parquet", table, copies)

    short = islice(cycle(line for text in texts for line in text.splitlines() if len(line) > 20), SHORT_ROWS)
    pq.write_table(pa.table({"text": list(short)}), folder / "short.parquet", row_group_size=50 * GROUP_ROWS)

    passages = cycle(text[:500] for text in texts)
    conversations = [
        [{"role": role, "content": next(passages)} for role in ["user", "assistant"] * (1 + row % 2)]
        for row in range(CONVERSATIONS)
    ]
    write_copies(folder / "chat.parquet", pa.table({"messages": conversations}), 1)
    json.dump({"copies": copies, "textBytes": copies * table.nbytes, "conversations": CONVERSATIONS}, sys.stdout)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
