"""Has the real Inspect write logs of every kind into the folder given, and repacks one as other writers would."""

import json
import multiprocessing
import os
import shutil
import sys
import warnings
import zipfile
from pathlib import Path
from typing import Any
from unittest.mock import patch

import inspect_ai
from inspect_ai.log import read_eval_log, write_eval_log
from inspect_ai.log._recorders.chunked.convert import convert_eval_logs_to_chunked

from evals.mock_tasks import agent_task, counting_task, mock_model


def run(task: inspect_ai.Task, name: str, **options: Any) -> None:
    log = inspect_ai.eval(task, model=mock_model(), display="none", log_dir="running", log_realtime=False, **options)[0]
    shutil.move(log.location, name)


def die_midway() -> None:
    run(counting_task(last_id=6), "never.eval", max_samples=1, log_buffer=2)


def repack(source: str, name: str) -> None:
    """With deflate and zip64 records, and a stale entry before one sample's own."""
    with (
        patch("zipfile.ZIP64_LIMIT", 0),
        warnings.catch_warnings(action="ignore"),
        zipfile.ZipFile(source) as old,
        zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        stale = {**json.loads(old.read("samples/3_epoch_1.json")), "input": "Stale."}
        new.writestr("samples/3_epoch_1.json", json.dumps(stale))
        for entry in old.namelist():
            new.writestr(entry, old.read(entry))


def main(folder: str) -> None:
    os.chdir(folder)
    # Forked before any eval starts a thread.
    dying = multiprocessing.get_context("fork").Process(target=die_midway)
    dying.start()
    dying.join()
    next(Path("running").glob("*.eval")).rename("interrupted.eval")
    run(agent_task(), "agent.eval")
    write_eval_log(read_eval_log("agent.eval"), "agent.json")
    # Inspect starts a new zstd frame every 200 MiB. Here that is every few kilobytes.
    with patch("inspect_ai._util.zipfile._MAX_INPUT_PER_FRAME", 3000):
        run(counting_task(), "many-frames.eval")
    repack("many-frames.eval", "zip64-duplicates.eval")
    convert_eval_logs_to_chunked("agent.eval", "running", chunk_size=2)
    Path("running/agent.eval").rename("agent-chunked.eval")
    shutil.rmtree("running")


if __name__ == "__main__":
    main(sys.argv[1])
