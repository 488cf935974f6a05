"""Writes the rows of a JSON Lines file as Parquet, in several row groups."""

import sys

from pyarrow import json, parquet

parquet.write_table(json.read_json(sys.argv[1]), sys.argv[2], row_group_size=1500)
