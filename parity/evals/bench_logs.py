"""`write FOLDER` makes the benchmark's logs, and `read LOG` times `read_eval_log`.

Inspect runs one long agent sample whose texts are placeholders. Each sample of the logs is that one, with seeded text,
ids and times of its own: running ten thousand would take hours.
"""

import json
import os
import random
import re
import resource
import sys
import tempfile
import time
import zipfile
from importlib.metadata import version
from itertools import count
from pathlib import Path
from typing import Any

import inspect_ai
from inspect_ai.dataset import Sample
from inspect_ai.log import read_eval_log
from inspect_ai.model import ModelOutput, ModelUsage, get_model
from inspect_ai.scorer import includes
from inspect_ai.solver import generate, use_tools
from inspect_ai.tool import tool

ZSTD = 93
TURNS = 9
TEXT_LENGTH = 640
VARYING = re.compile(r'(@text\d+@\.*|(?<=")[A-Za-z0-9]{22}(?=")|(?<=\.)\d{6,}|(?<="id":)987654321|(?<="value":")[CI])')


def run_template() -> dict[str, str]:
    """The entries of a real log of one sample."""
    numbers = count()

    def placeholder() -> str:
        return f"@text{next(numbers)}@".ljust(TEXT_LENGTH, ".")

    @tool
    def search() -> Any:
        async def execute(query: str) -> str:
            """Searches the documents.

            Args:
                query: What to look for.
            """
            return placeholder() + placeholder()

        return execute

    def reply(messages: list[Any], *_: Any) -> ModelOutput:
        output = ModelOutput.for_tool_call("mock", "search", {"query": "more"}, content=placeholder())
        if len(messages) > 2 * TURNS:
            output = ModelOutput.from_content("mock", placeholder())
        output.usage = ModelUsage(input_tokens=900, output_tokens=150, total_tokens=1050)
        return output

    sample = Sample(placeholder(), target="yes", id=987654321, metadata={"source": "generated"})
    task = inspect_ai.Task([sample], solver=[use_tools(search()), generate()], scorer=includes(), name="research")
    with tempfile.TemporaryDirectory() as scratch:
        model = get_model("mockllm/model", custom_outputs=reply)
        log = inspect_ai.eval(task, model=model, display="none", log_dir=scratch, log_realtime=False)[0]
        with zipfile.ZipFile(log.location) as archive:
            return {name: archive.read(name).decode() for name in archive.namelist()}


def fill(parts: list[str], values: dict[str, str], prose: str, rng: random.Random) -> str:
    """Every other part varies. Equal placeholders get equal values within a sample."""
    filled = parts.copy()
    for index in range(1, len(parts), 2):
        part = parts[index]
        if part not in values:
            start = rng.randrange(len(prose) - TEXT_LENGTH)
            if part.startswith("@"):
                values[part] = prose[start : start + len(part)]
            else:
                values[part] = str(rng.randrange(10**5, 10**6)) if part.isdigit() else rng.randbytes(11).hex()
        filled[index] = values[part]
    return "".join(filled)


def write_log(path: Path, entries: dict[str, str], sample_count: int, prose: str, rng: random.Random) -> None:
    sample = VARYING.split(entries["samples/987654321_epoch_1.json"])
    summary = VARYING.split(entries["summaries.json"].strip()[1:-1])
    header = json.loads(entries["header.json"])
    header["eval"]["dataset"].update(samples=sample_count, sample_ids=list(range(1, sample_count + 1)))
    header["results"] = {"total_samples": sample_count, "completed_samples": sample_count, "scores": []}
    summaries = []
    with zipfile.ZipFile(path, "w", ZSTD) as archive:
        archive.writestr("_journal/start.json", entries["_journal/start.json"])
        for number in range(1, sample_count + 1):
            values = {"987654321": str(number), "I": rng.choice("CI")}
            archive.writestr(f"samples/{number}_epoch_1.json", fill(sample, values, prose, rng))
            summaries.append(fill(summary, values, prose, rng))
        archive.writestr("summaries.json", f"[{','.join(summaries)}]")
        archive.writestr("header.json", json.dumps(header))


def write(folder: Path) -> None:
    rng = random.Random(9)
    words = ["".join(rng.choices("etaoinshrdlucmfwypvbgk", k=rng.randint(2, 9))) for _ in range(8000)]
    prose = " ".join(rng.choices(words, [1 / rank for rank in range(1, len(words) + 1)], k=2_000_000))
    (folder / "folder").mkdir(parents=True, exist_ok=True)
    os.chdir(folder)
    entries = run_template()
    for number in range(200):
        write_log(Path(f"folder/run-{number:03}.eval"), entries, 5, prose, rng)
    write_log(Path("tenth.eval"), entries, 1_000, prose, rng)
    write_log(Path("large.partial"), entries, 10_000, prose, rng)
    Path("large.partial").rename("large.eval")


def read(path: str) -> None:
    start = time.perf_counter()
    sample_count = len(read_eval_log(path).samples)
    seconds = time.perf_counter() - start
    peak_bytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    print(
        json.dumps(
            {"version": version("inspect-ai"), "samples": sample_count, "seconds": seconds, "peakBytes": peak_bytes}
        )
    )
    # Freeing millions of objects one by one would take longer than reading them.
    sys.stdout.flush()
    os._exit(0)


if __name__ == "__main__":
    if sys.argv[1] == "write":
        write(Path(sys.argv[2]).resolve())
    else:
        read(sys.argv[2])
