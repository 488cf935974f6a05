"""Reads text files with Python's own modules, and writes zstd copies of them with the real library."""

import csv
import gzip
import json
import sys
from pathlib import Path

import pyarrow as pa


def read(path: Path, folder: Path) -> dict[str, object]:
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    if path.suffix == ".csv":
        with path.open(newline="", encoding="utf-8") as file:
            rows = list(csv.DictReader(file))
    else:
        rows = [json.loads(line) for line in content.splitlines() if line.strip()]
    names = list(dict.fromkeys(name for row in rows for name in row))
    zstd_path = folder / f"{path.name}.zst"
    with pa.CompressedOutputStream(str(zstd_path), "zstd") as stream:
        stream.write(content)
    cells = [[row.get(name) for name in names] for row in rows]
    return {"names": names, "rows": [json.dumps(row, ensure_ascii=False) for row in cells], "zstdPath": str(zstd_path)}


if __name__ == "__main__":
    json.dump(read(Path(sys.argv[1]), Path(sys.argv[2])), sys.stdout)
