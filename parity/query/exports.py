"""Reads exported files back with pyarrow, and prints how each differs from the source's rows, if it does."""

import base64
import json
import sys
from decimal import Decimal
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.json
import pyarrow.parquet as pq

from query.reference import Json, answer, read_table


def spelled(column: pa.ChunkedArray) -> list[str]:
    """So that NaN equals NaN, and -0.0 differs from 0.0."""
    values = column.cast(pa.string()) if pa.types.is_temporal(column.type) else column
    return [repr(value) for value in values.to_pylist()]


def differing(actual: pa.Table, expected: pa.Table) -> list[str]:
    if actual.column_names != expected.column_names:
        return [f"columns {actual.column_names}"]
    return [name for name in expected.column_names if spelled(actual[name]) != spelled(expected[name])]


def check_parquet(path: str, expected: pa.Table) -> Json:
    """The reference is what pyarrow itself gets back when it writes these rows."""
    buffer = pa.BufferOutputStream()
    pq.write_table(expected, buffer)
    wanted, actual = pq.read_table(pa.BufferReader(buffer.getvalue())), pq.read_table(path)
    footer = pq.read_metadata(path)
    groups = [footer.row_group(index) for index in range(footer.num_row_groups)]
    features = json.loads(footer.metadata[b"huggingface"])["info"]["features"]
    return {
        "differing": differing(actual, wanted),
        "retyped": [
            f"{ours}" for ours, theirs in zip(actual.schema, wanted.schema, strict=True) if ours.type != theirs.type
        ],
        "pageIndex": all(group.column(0).has_offset_index and group.column(0).has_column_index for group in groups),
        "labels": features["label"]["names"],
    }


def from_text(cell: Any, kind: pa.DataType) -> Any:
    """The value that a cell of JSON Lines or CSV spells, for the types that those formats lack."""
    if cell is None:
        return None
    if pa.types.is_binary(kind):
        return base64.b64decode(cell)
    if pa.types.is_duration(kind):
        return int(Decimal(cell.replace("PT", "").removesuffix("S")) * 1000)
    if pa.types.is_time(kind):
        hours, minutes, seconds = map(Decimal, cell.split(":"))
        return int((hours * 3600 + minutes * 60 + seconds) * (1 if kind.unit == "s" else 10**6))
    value = json.loads(cell) if isinstance(cell, str) else cell
    return [tuple(pair) for pair in value] if pa.types.is_map(kind) else value


def check_text(path: str, expected: pa.Table) -> Json:
    is_csv = path.endswith(".csv")

    def read_as(kind: pa.DataType) -> pa.DataType:
        if pa.types.is_nested(kind) and not is_csv:
            is_flat_list = pa.types.is_fixed_size_list(kind) or pa.types.is_large_list(kind)
            pairs = pa.list_(pa.list_(pa.string()))
            return pairs if pa.types.is_map(kind) else pa.list_(kind.value_type) if is_flat_list else kind
        is_native = pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_boolean(kind)
        return kind if is_native or pa.types.is_null(kind) else pa.string()

    schema = pa.schema([(field.name, read_as(field.type)) for field in expected.schema])
    if is_csv:
        nulls = {"null_values": [""], "strings_can_be_null": True, "quoted_strings_can_be_null": False}
        options = pyarrow.csv.ConvertOptions(column_types=schema, **nulls)
        read = pyarrow.csv.read_csv(path, None, pyarrow.csv.ParseOptions(newlines_in_values=True), options)
    else:
        read = pyarrow.json.read_json(path, None, pyarrow.json.ParseOptions(explicit_schema=schema))
        # JSON has no NaN or infinity, and pyarrow refuses a file that does.
        for index, column in enumerate(expected.columns):
            if pa.types.is_floating(column.type):
                finite = pc.if_else(pc.is_finite(column), column, None)
                expected = expected.set_column(index, expected.field(index), finite)

    def restore(field: pa.Field) -> pa.Array:
        kind, column = field.type, read[field.name]
        if any(test(kind) for test in [pa.types.is_binary, pa.types.is_duration, pa.types.is_time, pa.types.is_nested]):
            return pa.array([from_text(cell, kind) for cell in column.to_pylist()], kind)
        return column if pa.types.is_dictionary(kind) else column.cast(kind)

    return {"differing": differing(pa.table({field.name: restore(field) for field in expected.schema}), expected)}


if __name__ == "__main__":
    request = json.load(sys.stdin)
    source = read_table(sys.argv[1:])
    rows = pa.array(answer(source, request["query"]), pa.int64())
    # pyarrow cannot take from string views.
    takeable = pa.schema(
        [field.with_type(pa.string()) if field.type == pa.string_view() else field for field in source.schema]
    )
    view = source.cast(takeable).take(rows).cast(source.schema)
    checks = [(check_parquet if path.endswith(".parquet") else check_text)(path, view) for path in request["exports"]]
    print(json.dumps(checks))
