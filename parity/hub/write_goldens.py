"""Writes how `datasets` spells features in a Parquet footer and in a card."""

import json
from pathlib import Path

import datasets as ds

GOLDEN = Path(__file__).parents[2] / "src/lib/export/golden/card-features.json"

FEATURES = ds.Features(
    {
        "text": ds.Value("string"),
        "when": ds.Value("timestamp[ms, tz=UTC]"),
        "label": ds.ClassLabel(names=["no", "yes", "1"]),
        "image": ds.Image(),
        "raw_image": ds.Image(decode=False),
        "ids": ds.List(ds.Value("int32")),
        "pair": ds.List(ds.Value("float32"), length=2),
        "large": ds.LargeList(ds.Value("string")),
        "matrix": ds.List(ds.List(ds.Value("int8"))),
        "tags": ds.List(ds.ClassLabel(names=["a", "b"])),
        "images": ds.List(ds.Image()),
        "messages": ds.List({"role": ds.Value("string"), "parts": ds.List(ds.Value("string"))}),
        "nested": {"inner": {"flag": ds.Value("bool")}},
        "grid": ds.Array2D(shape=(2, 3), dtype="int32"),
        "translation": ds.Translation(languages=["de", "en"]),
        "json": ds.Json(),
    }
)

if __name__ == "__main__":
    GOLDEN.parent.mkdir(exist_ok=True)
    GOLDEN.write_text(json.dumps({"footer": FEATURES.to_dict(), "card": FEATURES._to_yaml_list()}, indent=1) + "\n")
