"""Makes seeded queries that suit a table's columns, and prints each with the reference's answer."""

import json
import math
import random
import sys
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

import pyarrow as pa

from query.reference import Json, answer, is_list, is_text, plain, read_table, values_at

SEARCHES = [
    "alpha",
    "KELVIN",
    "straße",
    "miss",
    "ไทย",
    "عرب",
    "😀",
    "οδοσ",
    "ПРИВЕТ",
    "a.c",
    "\\",
    "neutral",
    "e",
    "zzz",
]
REGEXES = [r"^alpha", r"beta$", r"\d\+\d", r"(ไทย|مرحبا) .", r"^.$", r"\p{Lu}{5}", r"a\,b", r"C\(=O\)[NO]", r"^$"]

rng = random.Random(7)


def targets(kind: pa.DataType, target: Json) -> Iterator[Json]:
    yield target
    while is_list(kind):
        kind = kind.value_type
    if pa.types.is_struct(kind):
        for field in kind:
            yield from targets(field.type, {**target, "path": [*target.get("path", []), field.name]})


def spell(scalar: pa.Scalar) -> Any:
    """As a user would type it."""
    kind = scalar.type
    if pa.types.is_duration(kind):
        return str(Decimal(scalar.cast(pa.duration("ns")).value).scaleb(-9))
    if pa.types.is_temporal(kind) or pa.types.is_decimal(kind) or pa.types.is_integer(kind):
        return scalar.cast(pa.string()).as_py()
    value = scalar.as_py()
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value


def range_filter(target: Json, array: pa.Array) -> Json:
    ends = array.take(rng.choices(range(len(array)), k=2)).sort()
    bounds = {end: spell(value) for end, value in zip(["min", "max"], ends, strict=True)}
    bounds.pop(rng.choice(["min", "max", "neither"]), None)
    return {"kind": "range", **target, **bounds, "excludeMin": rng.random() < 0.5, "excludeMax": rng.random() < 0.5}


def queries_about(table: pa.Table, target: Json) -> Iterator[Json]:
    whole, rows = values_at(table, target)
    one_a_row = rows.tolist() == list(range(len(table)))
    items = values_at(table, target, into_lists=True)[0].drop_null()
    filters: list[Json] = [{"kind": "null", **target}]
    sorts: list[Json] = []
    if len(items) > 0 and not pa.types.is_nested(items.type) and not pa.types.is_binary(items.type):
        members = [spell(value) for value in items.take(rng.choices(range(len(items)), k=3))]
        filters += [{"kind": "oneOf", **target, "values": members}]
        filters += [range_filter(target, items) for _ in range(0 if pa.types.is_boolean(items.type) else 3)]
    if len(items) > 0 and is_text(items.type):
        text = rng.choice(items.to_pylist())
        filters += [{"kind": "contains", **target, "text": text[1:6], "matchCase": rng.random() < 0.5}]
    if is_text(whole.type) or is_list(whole.type) or pa.types.is_binary(whole.type):
        by_length = {**target, "by": "length"}
        filters += [range_filter(by_length, values_at(table, by_length)[0].drop_null())]
        sorts += [by_length]
    if len(items) > 0 and not pa.types.is_nested(whole.type):
        sorts += [target]
    if one_a_row and len(items) > 0:
        filters += [{"kind": "duplicates", **target, "afterFirst": rng.random() < 0.5}]
        yield from ({"sort": {**sort, "descending": descending}} for sort in sorts for descending in (False, True))
    yield from ({"filters": [{**condition, "invert": rng.random() < 0.25}]} for condition in filters)


def own_word_searches(table: pa.Table, filters: list[Json]) -> list[Json]:
    """Words drawn from the table's texts, which some rows have and others lack, whatever the table is about."""
    places = [one for one in filters if one.get("text")]
    texts = [text for place in places for text in values_at(table, place, into_lists=True)[0].drop_null().to_pylist()]
    words = sorted({word for text in texts for word in text.split() if word.isascii() and len(word) < 40})
    return [{"search": word, "matchCase": rng.random() < 0.5} for word in rng.sample(words, min(12, len(words)))]


def queries(table: pa.Table) -> list[Json]:
    made: list[Json] = []
    for name in table.column_names:
        kind = table[name].type
        nested = targets(kind if pa.types.is_map(kind) else plain(table[name].chunk(0)).type, {"column": name})
        made += [query for target in nested for query in queries_about(table, target)]
    filters = [query["filters"][0] for query in made if "filters" in query]
    sorts = [query["sort"] for query in made if "sort" in query]
    own_words = [condition["text"] for condition in filters if condition.get("text")]
    made += [{"search": text, "matchCase": case} for text in SEARCHES + own_words for case in (False, True)]
    made += [{"search": text, "regex": True, "matchCase": "Lu" in text} for text in REGEXES]
    for seed in range(10):
        narrowed = {"search": rng.choice("aeC"), "filters": rng.sample(filters, 2), "sort": rng.choice(sorts)}
        made += [narrowed, {**narrowed, "sample": {"size": 40, "seed": seed * 400_000_000}}]
    made += own_word_searches(table, filters)
    return [*made, {"sample": {"size": 25, "seed": 0}}, {"sample": {"size": 10**6, "seed": 1}}]


if __name__ == "__main__":
    source = read_table(sys.argv[1:])
    print(json.dumps([{"query": query, "rowIds": answer(source, query)} for query in queries(source)]))
