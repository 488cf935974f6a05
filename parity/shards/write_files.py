"""Writes test files with pyarrow and DuckDB.

With `golden`, they are the few that the unit tests read, each with the values that pyarrow reads back. With a folder,
they are every codec, page version and encoding, and the paths are printed.
"""

import base64
import itertools
import json
import sys
from datetime import datetime
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from tables import arrow_types, paged_table, parquet_types
from values import cells, read

GOLDEN = Path(__file__).parents[2] / "src/lib/formats/golden"
SMALL_PAGES = {"data_page_size": 256, "write_batch_size": 16, "dictionary_pagesize_limit": 512}
ENCODINGS = [
    {"id": "DELTA_BINARY_PACKED", "text": "DELTA_BYTE_ARRAY", "flag": "RLE", "score": "BYTE_STREAM_SPLIT"},
    {"id": "BYTE_STREAM_SPLIT", "text": "DELTA_LENGTH_BYTE_ARRAY", "tokens.list.element": "DELTA_BYTE_ARRAY"},
]


def write_arrow(path: Path, table: pa.Table, batch_rows: int, **options: Any) -> None:
    new = pa.ipc.new_stream if path.suffix == ".arrows" else pa.ipc.new_file
    with new(str(path), table.schema, options=pa.ipc.IpcWriteOptions(**options)) as writer:
        writer.write_table(table, max_chunksize=batch_rows)


def write_changing_dictionaries(path: Path) -> None:
    """The second batch adds to the dictionary, and the third replaces it."""
    dictionaries = [["a", "b"], ["a", "b", "c"], ["z", "y"]]
    arrays = [pa.DictionaryArray.from_arrays([len(words) - 1, None, 0], words) for words in dictionaries]
    write_arrow(path, pa.table({"word": pa.chunked_array(arrays)}), 3, emit_dictionary_deltas=True)


def write_statistics(path: Path) -> None:
    columns = {
        "signed": pa.array([-5, 3, None, 2**63 - 1], pa.int64()),
        "unsigned": pa.array([1, 2**32 - 1, 7, 8], pa.uint32()),
        "float": [float("nan"), 1.5, float("nan"), float("nan")],
        "text": ["apple", "éclair", "\uffff", "😀"],
        "when": pa.array([1, 2, None, None], pa.timestamp("ms")),
        "list": [[1], None, [], [None]],
    }
    pq.write_table(pa.table(columns), path, row_group_size=2)


def write_encrypted(path: Path, plaintext_footer: bool) -> None:
    import pyarrow.parquet.encryption as pe

    class Vault(pe.KmsClient):
        def wrap_key(self, key: bytes, _: str) -> bytes:
            return base64.b64encode(key)

    configuration = pe.EncryptionConfiguration(
        footer_key="footer", column_keys={"column": ["text"]}, plaintext_footer=plaintext_footer
    )
    properties = pe.CryptoFactory(lambda _: Vault()).file_encryption_properties(pe.KmsConnectionConfig(), configuration)
    pq.write_table(pa.table({"text": ["secret"]}), path, encryption_properties=properties)


def write_golden() -> None:
    pages = paged_table(300)
    pq.write_table(pa.table(parquet_types()), GOLDEN / "types.parquet", write_statistics=False)
    write_arrow(GOLDEN / "types.arrow", pa.table(arrow_types()), 6)
    write_arrow(GOLDEN / "pages-lz4.arrow", pages, 128, compression="lz4")
    write_arrow(GOLDEN / "pages-zstd.arrows", pages, 128, compression="zstd")
    write_changing_dictionaries(GOLDEN / "dictionaries.arrows")
    common = {**SMALL_PAGES, "write_statistics": False}
    pq.write_table(pages, GOLDEN / "pages-v1.parquet", **common)
    pq.write_table(pages, GOLDEN / "pages-v2.parquet", data_page_version="2.0", compression="zstd", **common)
    checked = {"write_page_index": True, "write_page_checksum": True, "compression": "none", "row_group_size": 200}
    pq.write_table(pages, GOLDEN / "pages-indexed.parquet", **checked, **common)
    expected = {"pages": "pages-v1.parquet", "types.parquet": None, "types.arrow": None, "dictionaries.arrows": None}
    values = {name: cells(read(str(GOLDEN / (file or name)))) for name, file in expected.items()}
    (GOLDEN / "values.jsonl").write_text("".join(json.dumps(entry) + "\n" for entry in values.items()))

    write_statistics(GOLDEN / "statistics.parquet")
    write_encrypted(GOLDEN / "encrypted.parquet", False)
    write_encrypted(GOLDEN / "encrypted-columns.parquet", True)
    far = pa.table({"when": pa.array([datetime(2024, 5, 6, 7, 8, 9, 123456), datetime(9999, 12, 31), None])})
    pq.write_table(far, GOLDEN / "int96.parquet", use_deprecated_int96_timestamps=True, store_schema=False)


def write_matrix(folder: Path) -> None:
    import duckdb

    pages = paged_table(600)
    codecs = ["none", "snappy", "gzip", "brotli", "zstd", "lz4"]
    for codec, version, indexed in itertools.product(codecs, ["1.0", "2.0"], [False, True]):
        options = {"compression": codec, "data_page_version": version, "write_page_index": indexed}
        pq.write_table(
            pages, folder / f"{codec}-v{version}-{'indexed' if indexed else 'walked'}.parquet", **options, **SMALL_PAGES
        )
    for (at, encoding), version in itertools.product(enumerate(ENCODINGS), ["1.0", "2.0"]):
        options = {"use_dictionary": False, "column_encoding": encoding, "data_page_version": version}
        pq.write_table(pages, folder / f"encodings-{at}-v{version}.parquet", **options, **SMALL_PAGES)
    types = pa.concat_tables([pa.table(parquet_types())] * 20)
    pq.write_table(types, folder / "types-paged.parquet", data_page_size=1, write_batch_size=7, row_group_size=50)
    pq.write_table(types, folder / "types-bare.parquet", store_schema=False)
    pq.write_table(pages.slice(0, 0), folder / "no-rows.parquet")
    deep: Any = 1
    for level in range(80):
        deep = {"a": deep} if level % 8 else [deep]
    pq.write_table(pa.table({"deep": [deep, None]}), folder / "deep.parquet", store_schema=False)
    views = pa.table({"views": pa.array([[1], None, [], [2, 3]], pa.list_view(pa.int8()))})
    pq.write_table(
        views.append_column("numbers", pa.array([5, None, 5, 7]).dictionary_encode()), folder / "restored.parquet"
    )
    for version in ("v1", "v2"):
        duckdb.from_arrow(pages).query(
            "pages", f"COPY pages TO '{folder}/duckdb-{version}.parquet' (PARQUET_VERSION {version})"
        )
    for suffix, compression in itertools.product(["arrow", "arrows"], [None, "lz4", "zstd"]):
        write_arrow(folder / f"types-{compression}.{suffix}", pa.table(arrow_types()), 4, compression=compression)
        write_arrow(folder / f"pages-{compression}.{suffix}", pages, 250, compression=compression)
    write_arrow(
        folder / "legacy.arrows",
        pa.table(arrow_types()),
        4,
        use_legacy_format=True,
        metadata_version=pa.ipc.MetadataVersion.V4,
    )
    print(json.dumps(sorted(map(str, folder.iterdir()))))


if __name__ == "__main__":
    if sys.argv[1] == "golden":
        write_golden()
    else:
        write_matrix(Path(sys.argv[1]))
