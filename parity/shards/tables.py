"""Seeded tables for the Parquet and Arrow tests."""

import random
from decimal import Decimal
from typing import Any

import numpy as np
import pyarrow as pa

TEXTS = ["", None, "\ufeffสวัสดี مرحبا 👩‍👩‍👧", "a string that is too long for a view", 'quote " and\nline', "x"]
FLOATS = [float("nan"), None, float("-inf"), -0.0, 6e-8, 0.1]
LISTS = [[1, None], None, [], [2], [3, 4, 5], [None]]
TICKS = [0, None, -1, 1_700_000_000, -2_208_988_800, 86_399]


def integers(kind: pa.DataType) -> pa.Array:
    limits = np.iinfo(kind.to_pandas_dtype())
    return pa.array([limits.min, None, limits.max, 0, 1, 7], kind)


def decimals(kind: pa.DataType) -> pa.Array:
    largest = Decimal(f"{'9' * kind.precision}e{-kind.scale}")
    least = Decimal(f"1e{-kind.scale}")
    return pa.array([largest, None, largest.copy_negate(), least, -least, Decimal(0)], kind)


def parquet_types() -> dict[str, pa.Array]:
    """Every type that comes back from Parquet with the values it went in with."""
    data = [None if text is None else text.encode() for text in TEXTS]
    ints = [pa.int8(), pa.int16(), pa.int32(), pa.int64(), pa.uint8(), pa.uint16(), pa.uint32(), pa.uint64()]
    fixed = [pa.decimal32(9, 2), pa.decimal64(18, 4), pa.decimal128(38, 10), pa.decimal256(76, 0)]
    point = pa.struct([("toArray", pa.int32()), ("__proto__", pa.string()), ("1", pa.list_(pa.bool_()))])
    points: list[Any] = [{"toArray": 1, "__proto__": "p", "1": [True, None]}, None, {}, {"toArray": 2}, {"1": []}, {}]
    arrays = [
        pa.nulls(6),
        pa.array([True, None, False, True, True, False]),
        *map(integers, ints),
        *[pa.array(FLOATS, kind) for kind in (pa.float16(), pa.float32(), pa.float64())],
        *map(decimals, fixed),
        *[pa.array(TEXTS, kind) for kind in (pa.string(), pa.large_string(), pa.string_view())],
        *[pa.array(data, kind) for kind in (pa.binary(), pa.large_binary(), pa.binary_view())],
        pa.array([b"abc", None, b"\0\0\0", b"\xff\xfe\xfd", b"xyz", b"123"], pa.binary(3)),
        pa.array([0, None, -1, 2_932_896, -719_162, 2**31 - 1], pa.date32()),
        pa.array([0, None, -86_400_000, 1_728_000_000_000, 86_400_000, 0], pa.date64()),
        pa.array([0, None, 1, 86_399_999, 1000, 60_000], pa.time32("ms")),
        *[pa.array([0, None, 1, 86_399_999_999, 1000, 7], pa.time64(unit)) for unit in ("us", "ns")],
        *[pa.array(TICKS, pa.timestamp(unit)) for unit in ("ms", "us")],
        pa.array([2**63 - 1, None, -(2**63) + 1, 1, -1, 0], pa.timestamp("ns", "Asia/Kolkata")),
        *[pa.array(TICKS, pa.duration(unit)) for unit in ("s", "ms", "us", "ns")],
        *[pa.array(LISTS, kind(pa.int64())) for kind in (pa.list_, pa.large_list)],
        pa.array([[at, None] for at in range(6)], pa.list_(pa.int8(), 2)),
        pa.array([LISTS, None, [], [[]], [None], [[9]]]),
        pa.array(points, point),
        pa.array([points, None, [], [None], [{}], []], pa.list_(point)),
        pa.array([[("a", 1), ("a", None)], None, [], [("b", 2)], [], []], pa.map_(pa.string(), pa.int32())),
        pa.array(TEXTS).dictionary_encode(),
        pa.array(['{"a": 1}', None, "[]", "null", '"s"', "1.0"], pa.json_()),
    ]
    return {str(array.type): array for array in arrays}


def arrow_types() -> dict[str, pa.Array]:
    """Those, and the types that only Arrow has."""
    choices, members = pa.array([0, 1, 1, 0, 1, 0], pa.int8()), [pa.array(LISTS), pa.array(TEXTS)]
    arrays = [
        pa.array(TICKS, pa.timestamp("s")),
        pa.array([0, None, 1, 86_399, 60, 3600], pa.time32("s")),
        decimals(pa.decimal128(5, -2)),
        pa.array(
            [(1, -2, 3), None, (0, 0, -(2**63)), (12, 0, 0), (0, 0, 0), (-1, 1, 10**9)], pa.month_day_nano_interval()
        ),
        pa.UnionArray.from_sparse(choices, members),
        pa.UnionArray.from_dense(choices, pa.array([0, 1, 2, 3, 3, 4], pa.int32()), members),
        pa.ListViewArray.from_arrays([4, 0, 0, 1, 2, 0], [2, 0, 6, 1, 3, 0], pa.array(TEXTS)),
        pa.array(LISTS, pa.large_list_view(pa.int64())),
        pa.RunEndEncodedArray.from_arrays([2, 3, 6], ["run", None, "end"]),
        pa.array([5, None, 5, 7, 7, 5]).dictionary_encode(),
    ]
    return parquet_types() | {str(array.type): array for array in arrays}


def paged_table(row_count: int) -> pa.Table:
    """Flat and nested columns whose leaves fill their pages at different rates."""
    rng = random.Random(3)

    def maybe(value: Any) -> Any:
        return None if rng.random() < 0.1 else value

    def words(most: int) -> list[str]:
        return [maybe(f"w{rng.randrange(60)}") for _ in range(rng.randrange(most))]

    def row(at: int) -> dict[str, Any]:
        return {
            "id": at,
            "text": maybe(f"row {at} " + "é" * rng.randrange(12)),
            "flag": maybe(rng.random() < 0.5),
            "score": maybe(rng.randrange(100) / 4),
            "tokens": maybe(words(120 if at % 97 == 50 else 5)),
            "messages": [maybe({"turn": turn, "parts": words(4)}) for turn in range(rng.randrange(3))],
        }

    # More categories than one byte can number.
    categories = pa.array([maybe(f"c{at * 7 % row_count}") for at in range(row_count)]).dictionary_encode()
    return pa.Table.from_pylist([row(at) for at in range(row_count)]).append_column("category", categories)
