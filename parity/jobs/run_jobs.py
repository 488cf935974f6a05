"""Runs exported jobs, each in its own folder, and reads back what they wrote. Those for Ray share one local Ray."""

import contextlib
import json
import os
import runpy
import sys
from pathlib import Path
from typing import Any
from unittest import mock

os.environ |= {
    "RAY_USAGE_STATS_ENABLED": "0",
    # Ray then takes this for a machine by itself, and uses 127.0.0.1 as its address.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "RAY_DATA_DISABLE_PROGRESS_BARS": "1",
    "HF_HUB_OFFLINE": "1",
    # Should any part of Ray try to leave the machine over HTTP, it meets a closed port.
    "http_proxy": "http://127.0.0.1:9",
    "https_proxy": "http://127.0.0.1:9",
    "no_proxy": "127.0.0.1,localhost",
    "HF_DATASETS_DISABLE_PROGRESS_BARS": "1",
}

import pyarrow.parquet as pq
import ray
from ray._private.node import Node


def run(script: str) -> list[dict[str, Any]]:
    """Runs in the current folder, where the data is, and takes the output away for the next job."""
    runpy.run_path(script, run_name="__main__")
    output = Path("sequences").rename(f"{script}.out")
    return [row for path in sorted(output.glob("*.parquet")) for row in pq.read_table(path).to_pylist()]


if __name__ == "__main__":
    request = json.load(sys.stdin)
    os.chdir(request["folder"])
    # Even with the dashboard and reporting off, Ray's API server asks the cloud's metadata address who hosts it.
    with contextlib.redirect_stdout(sys.stderr), mock.patch.object(Node, "start_api_server"):
        ray.init(address="local", num_cpus=2, include_dashboard=False, object_store_memory=2**29)
        try:
            assert [node["NodeManagerAddress"] for node in ray.nodes()] == ["127.0.0.1"]
            results = {script: run(script) for script in request["scripts"]}
        finally:
            ray.shutdown()
    print(json.dumps(results))
