"""Sound conversations, and a few with each fault that Batches looks for. The `kind` column says which a row is."""

import random
from collections.abc import Callable
from pathlib import Path
from typing import Any

from samples.files import write_json_lines
from samples.problems import GOODS, PLACES, problem

Message = dict[str, Any]
Conversation = list[Message]

SYSTEM_PROMPTS = ["You are a patient tutor.", "Answer briefly, and show your steps.", "You help with everyday sums."]
FOLLOW_UPS = ["Thanks. Here is another.", "Got it. Next one:", "One more, please.", "And this?"]
CALCULATOR = {
    "type": "function",
    "function": {
        "name": "calculate",
        "description": "Evaluates an arithmetic expression.",
        "parameters": {
            "type": "object",
            "properties": {"expression": {"type": "string", "description": "Such as 12 * (3 + 4)."}},
            "required": ["expression"],
        },
    },
}
SNIPPETS = [
    ("counts the {0} in each box", "def count_{0}(boxes):\n    return [len(box) for box in boxes]"),
    ("drops repeated {0} and keeps their order", "def unique_{0}({0}):\n    return list(dict.fromkeys({0}))"),
    ("finds the {1} cheapest {0}", "def cheapest_{0}(prices):\n    return sorted(prices, key=prices.get)[:{1}]"),
    ("packs {0} in lots of {1}", "def pack({0}):\n    return [{0}[i : i + {1}] for i in range(0, len({0}), {1})]"),
]
RARE_TEXT = ["ᚠᚢᚦᚨᚱᚲ", "𓂀𓃭𓆣", "ᏣᎳᎩ", "🧮🪐🫖", "ⵜⴰⵎⴰⵣⵉⵖⵜ", "𝔘𝔫𝔦𝔠𝔬𝔡𝔢"]


def say(role: str, content: str | None, **more: Any) -> Message:
    return {"role": role, "content": content, **more}


def exchange(rng: random.Random, before: str = "", answer_start: str = "", answer_end: str = "") -> Conversation:
    """A question and its worked answer."""
    task = problem(rng)
    answer = f"{answer_start}{' '.join(task.steps)} The answer is {task.answer}.{answer_end}"
    return [say("user", before + task.question), say("assistant", answer)]


def multi_turn(rng: random.Random) -> Conversation:
    """A system prompt, and up to four exchanges."""
    messages = [say("system", rng.choice(SYSTEM_PROMPTS)), *exchange(rng)]
    for _ in range(rng.choice([1, 1, 1, 2, 3])):
        messages += exchange(rng, before=rng.choice(FOLLOW_UPS) + " ")
    return messages


def reasoning(rng: random.Random) -> Conversation:
    """The steps are in a `<think>` block, and the reply is only the result."""
    task = problem(rng)
    thought = "\n".join(task.steps)
    return [say("user", task.question), say("assistant", f"<think>\n{thought}\n</think>\n\nIt is {task.answer}.")]


def tool_call(rng: random.Random) -> Conversation:
    """The assistant calls the calculator, and reports its result."""
    task = problem(rng, size=900)
    call = {"type": "function", "function": {"name": "calculate", "arguments": {"expression": task.expression}}}
    return [
        say("user", task.question),
        say("assistant", "", tool_calls=[call]),
        say("tool", str(task.answer), name="calculate"),
        say("assistant", f"That comes to {task.answer}."),
    ]


def code(rng: random.Random) -> Conversation:
    """A request for a small Python function."""
    goods, count = rng.choice(GOODS), rng.randint(2, 48)
    wish, snippet = (text.format(goods, count) for text in rng.choice(SNIPPETS))
    question = f"Our {rng.choice(PLACES)} has {rng.randint(50, 990)} {goods}. Write a Python function that {wish}."
    return [say("user", question), say("assistant", f"```python\n{snippet}\n```")]


def ledger(rng: random.Random, line_count: int) -> tuple[list[str], list[int]]:
    """Lines of a delivery book, and the amount on each."""
    amounts = [rng.randint(2, 400) for _ in range(line_count)]
    lines = [f"Day {day}: the {rng.choice(PLACES)} took {n} {rng.choice(GOODS)}." for day, n in enumerate(amounts, 1)]
    return lines, amounts


def long_question(rng: random.Random) -> Conversation:
    """Any usual length limit cuts off the whole answer."""
    lines, amounts = ledger(rng, rng.choice([45, 60, 90, 180]))
    question = "\n".join(["How many items went out in all?", *lines])
    return [say("user", question), say("assistant", f"In all, {sum(amounts)} items went out.")]


def long_answer(rng: random.Random) -> Conversation:
    """A limit cuts the answer in the middle, and its end token with it."""
    lines, _ = ledger(rng, rng.choice([30, 50, 80, 160]))
    question = f"Make up a delivery book of {len(lines)} days for a practice exercise."
    return [say("user", question), say("assistant", "\n".join(lines))]


Maker = Callable[[random.Random], Conversation | None]

SOUND: dict[str, Maker] = {
    "single turn": exchange,
    "multi-turn": multi_turn,
    "reasoning": reasoning,
    "tool call": tool_call,
    "code": code,
}
FAULTY: dict[str, Maker] = {
    "long question": long_question,
    "long answer": long_answer,
    "starts with a BOS string": lambda rng: exchange(rng, before=rng.choice(["<s>", "<bos>", "<|begin_of_text|>"])),
    "holds an EOS string": lambda rng: exchange(rng, answer_end="</s><|endoftext|><|im_end|>"),
    "empty answer": lambda rng: [exchange(rng)[0], say("assistant", "")],
    "empty text": lambda _: [say("user", ""), say("assistant", "")],
    "no messages": lambda _: None,
    "two user turns": lambda rng: [exchange(rng)[0], *exchange(rng, before="Sorry, I meant this one. ")],
    "assistant first": lambda rng: [say("assistant", "Hello! What shall we work out?"), *exchange(rng)],
    "no assistant turn": lambda rng: exchange(rng)[:1],
    "unknown role": lambda rng: [say("narrator", "The lesson begins."), *exchange(rng)],
    "late system message": lambda rng: [*exchange(rng), say("system", "Be briefer from now on."), *exchange(rng)],
    "reasoning in an earlier turn": lambda rng: reasoning(rng) + reasoning(rng),
    "rare characters": lambda rng: exchange(rng, before=f"My label says {rng.choice(RARE_TEXT)}. "),
    "answer starts with a newline": lambda rng: exchange(rng, answer_start="\n"),
}


def make_rows(rng: random.Random, makers: dict[str, Maker], count_each: int) -> list[dict[str, Any]]:
    return [
        {"messages": make(rng), "tools": [CALCULATOR] if make is tool_call else None, "kind": kind}
        for kind, make in makers.items()
        for _ in range(count_each)
    ]


def write_chat(folder: Path, rng: random.Random) -> None:
    """Some training rows are repeated, and some are in the test split too."""
    train, test = make_rows(rng, SOUND, 120), make_rows(rng, SOUND, 20)
    train += [{**row, "kind": "duplicate"} for row in rng.sample(train, 8)]
    train += [{**row, "kind": "also in test"} for row in rng.sample(test, 6)]
    for split, rows, faulty_each in [("train", train, 5), ("test", test, 1)]:
        rows += make_rows(rng, FAULTY, faulty_each)
        rng.shuffle(rows)
        write_json_lines(folder / f"{split}.jsonl", rows)
