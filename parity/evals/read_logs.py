"""Prints what `read_eval_log` and the `datasets` loader make of each log named on standard input.

Inspect fills in defaults as it reads. So our samples go through its models too, and come back beside its own.
"""

import json
import math
import sys
import tempfile
from typing import Any

import datasets
from inspect_ai._util.constants import get_deserializing_context
from inspect_ai.log import EvalSample, read_eval_log

COMPARED = {"id", "epoch", "input", "target", "messages", "scores", "metadata", "store", "model_usage"}


def plain(value: Any) -> Any:
    """Spells as strings the numbers that JavaScript's JSON would reject or round."""
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value) or isinstance(value, int) and abs(value) > 2**53:
        return json.dumps(value)
    return value


def dump(sample: EvalSample, call_fields: set[str]) -> Any:
    fields = sample.model_dump(include=COMPARED, exclude_none=True)
    calls = [event.model_dump(include=call_fields) for event in sample.events if event.event == "model"]
    return plain({**fields, "events": [event.event for event in sample.events], "model_calls": calls})


def columns(sample: EvalSample) -> Any:
    usage = sample.model_usage.values()
    answered = bool(sample.output.choices)
    return {
        "id": str(sample.id),
        "epoch": sample.epoch,
        "input": sample.input if isinstance(sample.input, str) else "\n\n".join(m.text for m in sample.input),
        "target": sample.target,
        "output": sample.output.completion if answered else None,
        "stop_reason": sample.output.stop_reason if answered else None,
        "error": sample.error.message if sample.error else None,
        "total_tokens": sum(own.total_tokens for own in usage) if usage else None,
        "total_time": sample.total_time,
        "metadata": plain(sample.metadata),
        "scores": plain({name: score.value for name, score in (sample.scores or {}).items()}),
    }


def with_inspect(path: str, ours: list[str]) -> Any:
    log = read_eval_log(path, resolve_attachments="full")
    context = get_deserializing_context()
    # Inspect no longer reads the `message_pool` that a few versions wrote, and leaves those inputs empty. We fill them.
    lost = any(getattr(event, "input_refs", None) for sample in log.samples or [] for event in sample.events)
    call_fields = {"output"} if lost else {"input", "output", "call"}
    return {
        "run": {"task": log.eval.task, "model": log.eval.model, "status": log.status},
        "columns": [columns(sample) for sample in log.samples or []],
        "theirs": [dump(sample, call_fields) for sample in log.samples or []],
        "ours": [dump(EvalSample.model_validate(json.loads(text), context=context), call_fields) for text in ours],
    }


def with_loader(path: str) -> Any:
    """None where the loader fails."""
    if not path.endswith(".eval"):
        return None
    with tempfile.TemporaryDirectory() as cache:
        try:
            return plain(datasets.load_dataset("eval", data_files=path, split="train", cache_dir=cache).to_list())
        except Exception:
            return None


if __name__ == "__main__":
    datasets.disable_progress_bars()
    answers = {
        name: {"inspect": with_inspect(log["path"], log["ours"]), "loader": with_loader(log["path"])}
        for name, log in json.load(sys.stdin).items()
    }
    print(json.dumps(answers))
