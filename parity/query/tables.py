"""Writes a seeded random table of awkward values, as Parquet shards and as Arrow IPC, and prints their paths."""

import json
import random
import sys
from collections.abc import Callable
from decimal import Decimal
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

ROW_COUNT = 1500
WORDS = [
    *["alpha", "Alpha", "ALPHA", "beta", "kelvin", "\u212aELVIN", "stra\u00dfe", "STRA\u1e9eE", "mi\u017fs", "MISS"],
    *["ภาษาไทย", "สวัสดี", "العربية", "مرحبا", "😀", "👩‍👩‍👧", "\uff5e", "ΟΔΟΣ", "οδος", "Привет", "привет", "日本語"],
    *["=1+1", "+x", "-y", "@z", 'say "hi"', "a,b", "line\nbreak", "tab\t", "back\\slash", "a.c", "(x)", "\x00", " "],
]
INT64S = [-(2**63), -(2**63) + 1, -(2**53) - 1, -1, 0, 1, 2**53, 2**53 + 1, 2**63 - 2, 2**63 - 1]
FLOATS = [float("nan"), float("inf"), float("-inf"), 0.0, -0.0, 0.1, 0.3, 0.7, 1e-300, -1e300, 5e-324]
FEATURES = {"label": {"_type": "ClassLabel", "names": ["negative", "neutral", "positive"]}}


def random_table(seed: int, *, for_ipc: bool) -> pa.Table:
    rng = random.Random(seed)

    def maybe(make: Callable[[], Any]) -> Any:
        return None if rng.random() < 0.12 else make()

    def column(kind: pa.DataType, make: Callable[[], Any]) -> pa.Array:
        return pa.array([maybe(make) for _ in range(ROW_COUNT)], kind)

    def text() -> str:
        return " ".join(rng.choices(WORDS, k=rng.choice([0, 1, 1, 2, 5, 30])))

    def some(make: Callable[[], Any]) -> list[Any]:
        return [maybe(make) for _ in range(rng.randrange(4))]

    message = pa.struct([("role", pa.string()), ("content", pa.string())])
    columns = {
        "id": pa.array(range(ROW_COUNT), pa.int32()),
        "text": column(pa.string(), text),
        "large": column(pa.large_string(), text),
        "category": column(pa.string(), lambda: rng.choice(WORDS[:14])).dictionary_encode(),
        "other_category": column(pa.string(), lambda: rng.choice(WORDS[14:20])).dictionary_encode(),
        "int64": column(pa.int64(), lambda: rng.choice([rng.choice(INT64S), rng.randrange(-500, 500)])),
        "uint64": column(pa.uint64(), lambda: rng.choice([2**64 - 1, 2**63, rng.randrange(99)])),
        "int8": column(pa.int8(), lambda: rng.randrange(-128, 128)),
        "double": column(pa.float64(), lambda: rng.choice([rng.choice(FLOATS), rng.gauss(0, 1)])),
        "tenths": column(pa.float64(), lambda: rng.randrange(-10, 11) / 10),
        "float": column(pa.float32(), lambda: rng.choice([float("nan"), rng.random(), rng.random(), 0.7])),
        "flag": column(pa.bool_(), lambda: rng.random() < 0.3),
        "label": column(pa.int64(), lambda: rng.randrange(-1, 3)),
        "decimal": column(pa.decimal128(30, 4), lambda: Decimal(rng.randrange(-(10**6), 10**6)).scaleb(-4)),
        "date": column(pa.date32(), lambda: rng.randrange(-30_000, 30_000)),
        "timestamp": column(pa.timestamp("ns", "UTC"), lambda: rng.randrange(-(10**18), 2 * 10**18)),
        "time": column(pa.time64("us"), lambda: rng.randrange(86_400 * 10**6)),
        "duration": column(pa.duration("ms"), lambda: rng.randrange(-(10**6), 10**7)),
        "bytes": column(pa.binary(), lambda: rng.randbytes(rng.randrange(3))),
        "tags": column(pa.list_(pa.string()), lambda: some(text)),
        "grid": column(pa.list_(pa.list_(pa.int32())), lambda: some(lambda: some(lambda: rng.randrange(50)))),
        "meta": column(
            pa.struct([("score", pa.float64()), ("source", pa.struct([("name", pa.string())]))]),
            lambda: {"score": maybe(rng.random), "source": maybe(lambda: {"name": maybe(text)})},
        ),
        "messages": column(
            pa.list_(message), lambda: some(lambda: {"role": rng.choice(["user", "tool"]), "content": maybe(text)})
        ),
        "pairs": column(pa.map_(pa.string(), pa.string()), lambda: [(key, maybe(text)) for key in "xy"]),
    }
    if for_ipc:
        columns |= {
            "view": column(pa.string_view(), text),
            "seconds": column(pa.timestamp("s"), lambda: rng.randrange(2 * 10**9)),
            "date64": column(pa.date64(), lambda: rng.randrange(-999, 999) * 86_400_000),
            "time32": column(pa.time32("s"), lambda: rng.randrange(86_400)),
            "vector": column(pa.list_(pa.float32(), 2), lambda: [rng.random(), rng.random()]),
            "large_list": column(pa.large_list(pa.int16()), lambda: some(lambda: rng.randrange(9))),
            "nothing": pa.nulls(ROW_COUNT),
        }
    return pa.table(columns, metadata={"huggingface": json.dumps({"info": {"features": FEATURES}})})


def main() -> None:
    folder = Path(sys.argv[1])
    table = random_table(1, for_ipc=False)
    shards = [str(folder / f"shard-{index}.parquet") for index in range(3)]
    for index, path in enumerate(shards):
        pq.write_table(table.slice(index * ROW_COUNT // 3, ROW_COUNT // 3), path, row_group_size=170)
    table = random_table(2, for_ipc=True)
    with pa.ipc.new_file(folder / "table.arrow", table.schema) as writer:
        writer.write_table(table, max_chunksize=401)
    print(json.dumps({"parquet": shards, "arrow": [str(folder / "table.arrow")]}))


if __name__ == "__main__":
    main()
