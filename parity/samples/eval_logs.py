"""Two runs of one task, by the real Inspect. A script stands in for each model, and makes its mistakes on purpose."""

import base64
import io
import json
import random
import re
import tempfile
from contextlib import chdir
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import inspect_ai
from inspect_ai.dataset import MemoryDataset, Sample
from inspect_ai.log import EvalLog, read_eval_log, write_eval_log
from inspect_ai.model import (
    ChatMessageUser,
    ContentImage,
    ContentReasoning,
    ContentText,
    ModelOutput,
    ModelUsage,
    get_model,
)
from inspect_ai.scorer import Score, match, mean, scorer, stderr
from inspect_ai.solver import generate, system_message, use_tools
from inspect_ai.tool import ToolDef, ToolError
from PIL import Image, ImageDraw

from samples.problems import Problem, problem

QUESTION_COUNT = 72
SIZES = {"easy": 12, "medium": 60, "hard": 900}
PICTURE_COLOURS = ["#0072b2", "#e69f00", "#009e73"]
# The second run's dataset rewords this question, which a comparison should point out.
REWORDED_ID = 17


@dataclass
class Script:
    """How a mock model behaves."""

    name: str
    prompt: str
    max_tokens: int
    accuracy: dict[str, float]
    calculator_share: float
    weak_topic: str
    thinks: bool


SCRIPTS = [
    Script("baseline", "End with the number.", 512, {"easy": 0.9, "medium": 0.6, "hard": 0.25}, 0.15, "rates", False),
    Script(
        "tuned",
        "Think, then end with the number.",
        256,
        {"easy": 1, "medium": 0.85, "hard": 0.6},
        0.5,
        "geometry",
        True,
    ),
]


def picture_problem(rng: random.Random) -> tuple[Problem, str]:
    """Dots to count, and their picture as a data address."""
    count = rng.randint(5, 14)
    image = Image.new("RGB", (240, 120), "white")
    for cell in rng.sample(range(18), count):
        left, top = cell % 6 * 40 + 8, cell // 6 * 40 + 8
        ImageDraw.Draw(image).ellipse((left, top, left + 24, top + 24), fill=rng.choice(PICTURE_COLOURS))
    image.save(png := io.BytesIO(), "PNG", optimize=True)
    question = f"How many dots are on card {rng.randint(100, 999)}?"
    task = Problem("pictures", question, [f"Row by row, I count {count} dots."], str(count), count)
    return task, "data:image/png;base64," + base64.b64encode(png.getvalue()).decode()


def calculator(problems: list[Problem]) -> Any:
    """A tool that knows the expression of each problem, and rejects any other."""
    answers = {task.expression: task.answer for task in problems}

    async def execute(expression: str) -> str:
        """Evaluates an arithmetic expression.

        Args:
            expression: Integers, brackets and the operators + - * //.
        """
        if expression not in answers:
            raise ToolError(f"Could not parse {expression!r}: use * to multiply.")
        return str(answers[expression])

    return ToolDef(execute, name="calculator").as_tool()


@scorer(metrics=[mean(), stderr()])
def brevity() -> Any:
    """1 for an empty reply, falling to 0 at 200 characters."""

    async def score(state: Any, target: Any) -> Score:
        length = len(state.output.completion)
        return Score(value=round(max(0.0, 1 - length / 200), 2), explanation=f"The reply has {length} characters.")

    return score


def next_turn(script: Script, task: Problem, difficulty: str, last: Any, rng: random.Random) -> ModelOutput:
    """What the scripted model says after the message `last`."""
    if last.role == "tool" and not last.error:
        return ModelOutput.from_content(script.name, f"The calculator gives {last.text}.\n\nANSWER: {last.text}")
    weak = task.topic == script.weak_topic
    if last.role == "tool" or (not weak and difficulty != "easy" and rng.random() < script.calculator_share):
        expression = task.expression.replace("*", "×") if rng.random() < 0.25 else task.expression
        return ModelOutput.for_tool_call(script.name, "calculator", {"expression": expression}, content="I'll check.")
    if rng.random() < 0.025:
        raise RuntimeError("The scripted model dropped the connection.")
    if script.thinks and weak and rng.random() < 0.3:
        doubts = " Wait, let me go over that again. ".join([task.steps[0]] * 11)
        return ModelOutput.from_content(script.name, doubts + " Wait, let me", stop_reason="max_tokens")
    right = rng.random() < script.accuracy[difficulty] * (0.6 if weak else 1)
    answer = task.answer if right else task.answer + rng.choice([-2, -1, 1, 10, 100])
    steps = " ".join([*task.steps[:-1], task.steps[-1].replace(str(task.answer), str(answer))])
    if not script.thinks:
        return ModelOutput.from_content(script.name, f"{steps}\n\nANSWER: {answer}")
    return ModelOutput.from_content(
        script.name, [ContentReasoning(reasoning=steps), ContentText(text=f"ANSWER: {answer}")]
    )


def run(script: Script, samples: list[Sample], problems: list[Problem], rng: random.Random) -> EvalLog:
    """Samples run one at a time, so that the seed decides every answer."""

    def reply(messages: list[Any], *_: Any) -> ModelOutput:
        index = next(at for at, task in enumerate(problems) if task.question in messages[1].text)
        output = next_turn(script, problems[index], samples[index].metadata["difficulty"], messages[-1], rng)
        read = sum(len(message.text) for message in messages) // 4 + 60
        written = script.max_tokens if output.stop_reason == "max_tokens" else len(str(output.message.content)) // 4
        output.usage = ModelUsage(input_tokens=read, output_tokens=written, total_tokens=read + written)
        return output

    task = inspect_ai.Task(
        name="word_problems",
        dataset=MemoryDataset(samples, name="generated word problems"),
        solver=[system_message(script.prompt), use_tools(calculator(problems)), generate()],
        scorer=[match(numeric=True), brevity()],
        epochs=2,
        message_limit=7,
        fail_on_error=False,
    )
    model = get_model(f"mockllm/{script.name}", custom_outputs=reply)
    options = {"max_samples": 1, "max_tokens": script.max_tokens, "log_model_api": False, "log_realtime": False}
    return read_eval_log(inspect_ai.eval(task, model=model, display="none", **options)[0].location)


def without_paths(value: Any) -> Any:
    """Tracebacks name the files of the machine that ran the eval. Only each file's own name is kept."""
    if isinstance(value, list):
        return [without_paths(item) for item in value]
    if not isinstance(value, dict):
        return value
    if isinstance(value.get("traceback"), str):
        plain = re.sub(r'File "[^"]*/', 'File "', value["traceback"])
        value = {**value, "traceback": plain, "traceback_ansi": plain}
    return {key: without_paths(item) for key, item in value.items()}


def write_eval_logs(folder: Path, rng: random.Random) -> None:
    """Runs outside the repository, so that Inspect records no git origin."""
    problems, samples = [], []
    for number in range(1, QUESTION_COUNT + 1):
        difficulty = "easy" if number % 18 == 4 else rng.choice(list(SIZES))
        task, image = picture_problem(rng) if number % 18 == 4 else (problem(rng, SIZES[difficulty]), None)
        parts = [ContentText(text=task.question), ContentImage(image=image)] if image else None
        question = [ChatMessageUser(content=parts)] if parts else task.question
        metadata = {"topic": task.topic, "difficulty": difficulty}
        problems.append(task)
        samples.append(Sample(question, target=str(task.answer), id=number, metadata=metadata))
    for script in SCRIPTS:
        with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
            log = run(script, samples, problems, rng)
            clean = EvalLog.model_validate(without_paths(json.loads(log.model_dump_json(exclude_none=True))))
            write_eval_log(clean, str(folder / f"{script.name}.eval"))
        samples[REWORDED_ID - 1].input += " Give only a whole number."
