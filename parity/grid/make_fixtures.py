"""Writes the Parquet files that the grid's browser tests open, into e2e/fixtures/."""

import io
import json
import wave
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from PIL import Image

FOLDER = Path(__file__).parents[2] / "e2e" / "fixtures"
GROUP_ROWS = 4_000_000


def write_billion() -> None:
    """A billion rows whose `n` is the row's number. Equal steps cost almost nothing in the delta encoding."""
    schema = pa.schema([pa.field("n", pa.int32(), nullable=False)])
    with pq.ParquetWriter(
        FOLDER / "billion.parquet",
        schema,
        use_dictionary=False,
        column_encoding={"n": "DELTA_BINARY_PACKED"},
        compression="zstd",
        write_statistics=False,
        max_rows_per_page=1_000_000,
    ) as writer:
        for start in range(0, 10**9, GROUP_ROWS):
            numbers = pa.array(np.arange(start, start + GROUP_ROWS, dtype=np.int32))
            writer.write_table(pa.table([numbers], schema=schema), row_group_size=GROUP_ROWS)


def write_media() -> None:
    image = io.BytesIO()
    Image.new("RGB", (48, 32), (0, 114, 178)).save(image, "PNG")
    audio = io.BytesIO()
    with wave.open(audio, "wb") as out:
        out.setparams((1, 1, 8000, 0, "NONE", ""))
        out.writeframes(bytes([128]) * 4000)
    features = {
        "label": {"_type": "ClassLabel", "names": ["cat", "dog"]},
        "image": {"_type": "Image"},
        "audio": {"_type": "Audio"},
    }
    table = pa.table(
        {
            "label": [1, -1],
            "image": [
                {"bytes": image.getvalue(), "path": "blue.png"},
                {"bytes": None, "path": "http://127.0.0.1:9/a.png"},
            ],
            "audio": [{"bytes": audio.getvalue(), "path": "silence.wav"}, None],
        },
        metadata={"huggingface": json.dumps({"info": {"features": features}})},
    )
    pq.write_table(table, FOLDER / "media.parquet")


if __name__ == "__main__":
    write_billion()
    write_media()
