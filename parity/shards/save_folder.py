"""Saves a dataset with `save_to_disk`, and prints each split's cells."""

import io
import json
import sys

from datasets import ClassLabel, Dataset, DatasetDict, Features, Image, List, Value, load_from_disk
from PIL import Image as Picture
from values import cells


def split(name: str, row_count: int) -> Dataset:
    picture = io.BytesIO()
    Picture.new("RGB", (4, 4), "teal").save(picture, "PNG")
    label = ClassLabel(names=["no", "yes"])
    features = Features({"text": Value("string"), "label": label, "tags": List(label), "image": Image()})
    rows = [
        {
            "text": f"{name} {at}",
            "label": at % 3 - 1,
            "tags": [at % 2],
            "image": {"bytes": picture.getvalue(), "path": None},
        }
        for at in range(row_count)
    ]
    return Dataset.from_list(rows, features)


if __name__ == "__main__":
    folder = sys.argv[1]
    DatasetDict(train=split("train", 2500), holdout=split("holdout", 5)).save_to_disk(folder, num_shards={"train": 2})
    saved = load_from_disk(folder)
    # This leaves a cache file among the shards.
    saved["holdout"].map(lambda _: {"text": "changed"})
    print(json.dumps({name: cells(part.data.table) for name, part in saved.items()}))
