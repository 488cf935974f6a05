"""Tasks for Inspect's mock model that exercise the log format."""

import math
import os
from typing import Any

from inspect_ai import Task
from inspect_ai.dataset import Sample
from inspect_ai.model import (
    ChatMessageUser,
    ContentImage,
    ContentReasoning,
    ContentText,
    ModelOutput,
    ModelUsage,
    get_model,
)
from inspect_ai.scorer import Score, accuracy, includes, mean, scorer, stderr
from inspect_ai.solver import generate, solver, use_tools
from inspect_ai.tool import ToolError, tool

PIXEL_PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
PIXEL = "data:image/png;base64," + PIXEL_PNG
# Longer than a summary keeps, and with all that JSON has to escape.
LONG_TEXT = 'A "quoted" \\ line, {with} [marks]: é 世界 🙂\n' * 200 + "the far end"


@tool
def lookup() -> Any:
    async def execute(key: str) -> str:
        """Looks a key up.

        Args:
            key: What to look for.
        """
        if "fails" in key:
            raise ToolError(f"No entry for {key}.")
        return f"{LONG_TEXT} of {key}"

    return execute


@solver
def answer_by_epoch(last_id: int | None = None) -> Any:
    """Tells the model what to answer, so that scores vary by sample and epoch. The process dies at `last_id`."""

    async def solve(state: Any, _: Any) -> Any:
        if state.sample_id == last_id:
            os._exit(0)
        if "crashes" in state.input_text and state.epoch != 2:
            raise RuntimeError("The solver <b>crashed</b>.")
        right = (len(state.input_text) + state.epoch) % 3 != 0
        state.messages.append(ChatMessageUser(content=f"Say {state.target.text if right else 'something else'}"))
        return state

    return solve


@scorer(metrics={"length": [mean(), stderr()], "polite": [accuracy()]})
def style() -> Any:
    async def score(state: Any, _: Any) -> Score:
        text = state.output.completion
        return Score(value={"length": len(text), "polite": "else" not in text}, explanation=LONG_TEXT)

    return score


@scorer(metrics=[accuracy(), stderr()])
def sometimes() -> Any:
    async def score(state: Any, _: Any) -> Score:
        return Score(value=[math.nan, "P", "yes", 0.25, "I"][(len(state.input_text) + 2 * state.epoch) % 5])

    return score


def reply(messages: list[Any], *_: Any) -> ModelOutput:
    """Uses the tool once if asked to, and then says what it was told to."""
    question = messages[0].text
    if "tool" in question and messages[-1].role != "tool":
        output = ModelOutput.for_tool_call("mock", "lookup", {"key": question[:40]})
    else:
        told = next(message.text for message in reversed(messages) if message.role == "user")
        parts = [ContentReasoning(reasoning="Let me think."), ContentText(text=told), ContentText(text="Done.")]
        output = ModelOutput.from_content("mock", parts, stop_reason="max_tokens" if "rambles" in question else "stop")
    output.usage = ModelUsage(input_tokens=len(question), output_tokens=7, total_tokens=len(question) + 7)
    return output


def mock_model() -> Any:
    return get_model("mockllm/model", custom_outputs=reply)


def agent_task() -> Task:
    """Tools, failed samples, awkward ids, an image, three epochs and three scorers."""
    picture = [ChatMessageUser(content=[ContentText(text="What is this?"), ContentImage(image=PIXEL)])]
    samples = [
        Sample("Use the tool.", target="apple", id="HumanEval/10", metadata={"level": 1, "weight": math.inf}),
        Sample("The tool fails now.", target="pear", id="HumanEval/2", metadata={"level": 2, "big": 2**70}),
        Sample("This one crashes.", target="plum", id="a_epoch_1/b"),
        Sample(LONG_TEXT, target=["fig", "date"], id="é 世界", choices=["fig", "date"]),
        Sample(picture, target="dot", id=7),
        Sample("It rambles on and on", target="kiwi", id=12),
    ]
    solvers = [answer_by_epoch(), use_tools(lookup()), generate()]
    return Task(samples, solver=solvers, scorer=[includes(), style(), sometimes()], epochs=3, fail_on_error=False)


def counting_task(last_id: int | None = None) -> Task:
    """Integer ids past 9 and the same fields in every sample, which the `datasets` loader can read."""
    samples = [Sample("Count" + " up" * (n % 4) + "." * n, target=f"n{n}", metadata={"n": n}) for n in range(1, 13)]
    return Task(samples, solver=[answer_by_epoch(last_id), generate()], scorer=includes(), epochs=2)
