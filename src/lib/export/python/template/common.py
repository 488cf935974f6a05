# [never]
# What both forms of an exported job share. A block is written out only if one of its names applies to the recipe.
# [/never]
# [json|jsonl|texts|chat]
import json

# [/json|jsonl|texts|chat]
# [find|chat]
import re

# [/find|chat]
# [chat]
import warnings

# [/chat]
# [bfd]
from collections import deque

# [/bfd]
from collections.abc import Iterator
from functools import cache
from typing import Any

import pyarrow as pa
from transformers import PreTrainedTokenizerFast

# [settings]
from .settings import *  # noqa: F403

# [/settings]

Row = dict[str, Any]
Span = tuple[int, int]
# A text's ids, and the spans of them that the loss covers.
Document = tuple[list[int], list[Span]]

IGNORED = -100
SEQUENCE = pa.schema([(name, pa.list_(pa.int32())) for name in ("input_ids", "labels", "position_ids")])
OUTPUT = SEQUENCE.insert(1, pa.field("attention_mask", pa.list_(pa.int8())))


@cache
def tokenizer() -> PreTrainedTokenizerFast:
    return PreTrainedTokenizerFast.from_pretrained(TOKENIZER)


def encode(text: str) -> list[int]:
    return tokenizer()(text, add_special_tokens=False, verbose=False)["input_ids"]


def rows_of(table: pa.Table) -> list[Row]:
    rows = table.to_pylist()
    # [jsonl]
    # Each line is parsed by itself, so that no message gains the keys of another, and no string becomes a date.
    rows = [json.loads(row.pop("text")) | row for row in rows]
    # [/jsonl]
    # [json]
    for row in rows:
        row.update({name: parse_json(row.get(name)) for name in JSON_COLUMNS})
    # [/json]
    return rows


# [json]
def parse_json(value: Any) -> Any:
    if isinstance(value, list):
        return [parse_json(item) for item in value]
    return value if value is None else json.loads(value)


# [/json]
# [values]
def values(value: Any, *path: str, into_lists: bool = False) -> list[Any]:
    """What a path of field names leads to. A list on the way stands for each of its items."""
    if isinstance(value, list) and (path or into_lists):
        return [found for item in value for found in values(item, *path, into_lists=into_lists)]
    if not path:
        return [value]
    return values(value.get(path[0]) if isinstance(value, dict) else None, *path[1:], into_lists=into_lists)


# [/values]
# [find]
def contains(value: Any, text: str, match_case: bool) -> bool:
    if isinstance(value, dict | list):
        return any(contains(item, text, match_case) for item in (value.values() if isinstance(value, dict) else value))
    return isinstance(value, str) and re.search(re.escape(text), value, 0 if match_case else re.IGNORECASE) is not None


# [/find]
# [tokens]
def token_counts(row: Row) -> list[int]:
    """The row's `tokens` column, or nothing where it is null."""
    found = documents(row)
    return [sum(len(ids) for ids, _ in found)] if found else []


# [/tokens]
# [shuffle|sample]
def row_hash(seed: int, row_id: int) -> int:
    """The order of shuffles and samples: the finalizer of MurmurHash3, applied twice."""

    def mix(value: int) -> int:
        value = (value ^ value >> 16) * 0x85EBCA6B % 2**32
        value = (value ^ value >> 13) * 0xC2B2AE35 % 2**32
        return value ^ value >> 16

    return mix(mix((seed + 0x9E3779B9) % 2**32) ^ row_id)


def with_hash(table: pa.Table, seed: int) -> pa.Table:
    hashes = pa.array([row_hash(seed, row_id) for row_id in table["__row"].to_pylist()], pa.int64())
    return table.append_column("__hash", hashes)


# [/shuffle|sample]
# [filter]
def keep_rows(table: pa.Table) -> pa.Table:
    return table.filter(pa.array([keep(row) for row in rows_of(table)], pa.bool_()))


# [/filter]
# [texts|chat]
def conversation(value: Any) -> list[Row] | None:
    """A list of messages, with ShareGPT's form turned into roles and contents."""
    roles = {"human": "user", "gpt": "assistant", "chatgpt": "assistant"}
    roles |= {"observation": "tool", "function_response": "tool"}
    messages = []
    for item in value if isinstance(value, list) else []:
        if isinstance(item, dict) and isinstance(item.get("role"), str):
            messages.append(item)
        elif isinstance(item, dict) and isinstance(item.get("from"), str) and "value" in item:
            others = {key: item[key] for key in item if key not in ("from", "value", "role", "content")}
            messages.append({"role": roles.get(item["from"], item["from"]), "content": item["value"], **others})
        else:
            return None
    return messages or None


def message_texts(message: Row) -> list[str]:
    content = message.get("content")
    parts = content if isinstance(content, list) else [content]
    texts = [part.get("text") if isinstance(part, dict) and parts is content else part for part in parts]
    return [text for text in texts if isinstance(text, str)]


# [/texts|chat]
# [texts]
def texts_of(value: Any) -> list[str]:
    if messages := conversation(value):
        return [text for message in messages for text in message_texts(message)]
    if isinstance(value, list):
        return [text for item in value for text in texts_of(item)]
    if value is None or isinstance(value, str):
        return [] if value is None else [value]
    return [json.dumps(value, separators=(",", ":"), ensure_ascii=False)]


# [/texts]
# [strings]
def texts_of(value: str | None) -> list[str]:
    return [] if value is None else [value]


# [/strings]
# [completion]
def completion_start(prompt_ids: list[int], all_ids: list[list[int]]) -> int:
    """As in trl, a completion starts where the prompt's own tokens and those of the whole text part."""
    columns = list(zip(prompt_ids, *all_ids, strict=False))
    return next((at for at, column in enumerate(columns) if len(set(column)) > 1), len(columns))


# [/completion]
# [columns]
def documents(row: Row) -> list[Document]:
    if all(row.get(name) is None for name in TEXT_COLUMNS):
        return []
    texts = [text for name in TEXT_COLUMNS for text in texts_of(row.get(name))]
    ids = [token for text in (texts if SEPARATOR is None else [SEPARATOR.join(texts)]) for token in encode(text)]
    return [(ids, [(0, len(ids))])]


# [/columns]
# [pair]
def documents(row: Row) -> list[Document]:
    if any(row.get(name) is None for name in [PROMPT_COLUMN, *TEXT_COLUMNS] if name is not None):
        return []
    prompt = "" if PROMPT_COLUMN is None else "".join(texts_of(row[PROMPT_COLUMN]))
    all_ids = [encode(prompt + "".join(texts_of(row[name]))) for name in TEXT_COLUMNS]
    start = 0
    # [completion]
    start = completion_start(all_ids[-1] if PROMPT_COLUMN is None else encode(prompt), all_ids)
    # [/completion]
    return [(ids, [(start, len(ids))]) for ids in all_ids]


# [/pair]
# [chat]
def render(row: Row, messages: list[Row], **options: Any) -> Any:
    def loaded(value: Any) -> Any:
        return json.loads(value.strip() or "null") if isinstance(value, str) else value

    tools = [loaded(tool) for tool in loaded(row.get(TOOLS_COLUMN or "")) or []]
    variables = json.loads(TEMPLATE_ARGUMENTS) | (loaded(row.get(ARGUMENTS_COLUMN or "")) or {})
    variables |= ({"tools": tools} if tools else {}) | {"tokenize": False} | options
    return tokenizer().apply_chat_template(messages, chat_template=CHAT_TEMPLATE, **variables)


# [/chat]
# [tagged]
def assistant_turns(row: Row, messages: list[Row], text: str) -> list[Span] | None:
    options = {"tokenize": True, "return_dict": True, "return_assistant_tokens_mask": True}
    mask = "".join(map(str, render(row, messages, **options)["assistant_masks"]))
    return [run.span() for run in re.finditer("1+", mask)]


# [/tagged]
# [untagged]
def assistant_turns(row: Row, messages: list[Row], text: str) -> list[Span] | None:
    """The template has no generation tags, so a turn is what follows its generation prompt. None if that is unsure."""
    specials = [token.content for token in tokenizer().added_tokens_decoder.values() if token.special]
    special = re.compile("|".join(map(re.escape, sorted(specials, key=len, reverse=True))) or "(?!)")
    offsets = tokenizer()(text, add_special_tokens=False, return_offsets_mapping=True, verbose=False)["offset_mapping"]
    spans, end = [], 0
    for at, message in enumerate(messages):
        if message["role"] != "assistant":
            continue
        # A batch of one, since an empty list of messages would be refused.
        prompt = render(row, [messages[:at]], add_generation_prompt=True)[0]  # type: ignore[list-item]
        answered = render(row, messages[: at + 1], add_generation_prompt=False)
        if not (text.startswith(prompt) and answered.startswith(prompt) and len(prompt) >= end):
            return None
        turn, rest = answered[len(prompt) :], text[len(prompt) :]
        # Some templates end every rendering with the assistant's header, which is not part of the turn.
        tail = next(
            size for size in range(min(len(turn), len(prompt)), -1, -1) if prompt.endswith(turn[len(turn) - size :])
        )
        if closing := special.search(turn, len(turn) - tail):
            turn = turn[: closing.end()]
        # Others drop the start of a turn, such as its reasoning, once another follows.
        if not rest.startswith(turn):
            turn = next((turn[cut:] for cut in range(1, len(turn) - 12) if rest.startswith(turn[cut:])), None)
            if turn is None or "".join(message_texts(message)).split("</think>")[-1].strip()[-24:] not in turn:
                return None
        end = len(prompt) + len(turn)
        covered = [index for index, (first, last) in enumerate(offsets) if last > len(prompt) and first < end]
        spans += [(covered[0], covered[-1] + 1)] if covered else []
    return spans


# [/untagged]
# [chat]
def chat_documents(row: Row) -> Iterator[Document]:
    def messages_of(name: str, speaker: str) -> list[Row]:
        is_said = isinstance(row.get(name), str) and not WHOLE_CONVERSATION
        messages = [{"role": speaker, "content": row[name]}] if is_said else conversation(row.get(name))
        if messages is None:
            raise ValueError(f"The column {name!r} holds no messages.")
        return messages

    prompt = [] if PROMPT_COLUMN is None else messages_of(PROMPT_COLUMN, "user")
    chats = [prompt + messages_of(name, "assistant") for name in TEXT_COLUMNS]
    texts = [render(row, messages) for messages in chats]
    all_ids = [encode(text) for text in texts]
    start = 0
    # [completion]
    # Without a prompt column, the prompt is what the two conversations start with.
    shared = prompt or chats[0][: min(map(len, chats)) - 1]
    while shared != chats[-1][: len(shared)]:
        shared = shared[:-1]
    start = completion_start(
        encode(render(row, shared, add_generation_prompt=True)) if shared else all_ids[-1], all_ids
    )
    # [/completion]
    for at, ids in enumerate(all_ids):
        spans: list[Span] | None = [(start, len(ids))]
        # [tagged|untagged]
        spans = assistant_turns(row, chats[at], texts[at])
        spans = spans[-1:] if spans and LOSS == "completion" else spans
        # [/tagged|untagged]
        if spans is None:
            warnings.warn("Skipping rows in which the assistant's turns cannot be told.", stacklevel=1)
        else:
            yield ids, spans


def documents(row: Row) -> list[Document]:
    tokenizer()  # Not finding it is no fault of a row.
    try:
        return list(chat_documents(row))
    except Exception as error:
        warnings.warn(f"Skipping rows: {error}", stacklevel=1)
        return []


# [/chat]
def sequences(ids: list[int], spans: list[Span]) -> Iterator[Row]:
    """One text, with its special tokens, as one or more sequences."""
    room = LENGTH - len(PREFIX_IDS) - len(SUFFIX_IDS)
    body = list(ids)
    # [eos]
    is_closed = ids[-1:] == [EOS_ID]
    # [chat]
    # Many templates end with a line break after it.
    is_closed = is_closed or (ids[-2:-1] == [EOS_ID] and not tokenizer().decode(ids[-1:]).strip())
    # [/chat]
    body += [] if is_closed else [EOS_ID]
    # [/eos]
    labels = [IGNORED] * len(body)
    for first, last in spans:
        covered = slice(first, None if last == len(ids) else last)
        labels[covered] = body[covered]

    start, end = 0, len(body)
    # [start]
    if START_ID not in ids:
        return
    start = ids.index(START_ID) + 1 if ids.index(START_ID) < len(ids) - 1 else 0
    # [/start]
    # [end]
    end = max((at + 1 for at in range(start, min(start + room, len(ids))) if ids[at] == END_ID), default=0)
    if end == 0:
        return
    # [/end]

    windows = [(start, end)]
    if STRATEGY in ("truncate", "windows"):
        shifts = range(0, max(1, end - start - STRIDE) if STRATEGY == "windows" else 1, room - STRIDE)
        if TRUNCATION_SIDE == "left":
            windows = [(max(start, end - shift - room), end - shift) for shift in shifts]
        else:
            windows = [(start + shift, min(end, start + shift + room)) for shift in shifts]
    for first, last in windows:
        # Closing special tokens are learned if the token before them is.
        closes = LOSS == "all" or (last > first and labels[last - 1] != IGNORED)
        before = PREFIX_IDS if LOSS == "all" else [IGNORED] * len(PREFIX_IDS)
        after = SUFFIX_IDS if closes else [IGNORED] * len(SUFFIX_IDS)
        yield sequence(PREFIX_IDS + body[first:last] + SUFFIX_IDS, before + labels[first:last] + after)


def sequence(ids: list[int], labels: list[int]) -> Row:
    return {"input_ids": ids, "labels": labels, "position_ids": list(range(len(ids)))}


def tokenize(table: pa.Table) -> pa.Table:
    found = [made for row in rows_of(table) for document in documents(row) for made in sequences(*document)]
    return pa.Table.from_pylist(found, SEQUENCE)


# [wrapped|bfd]
def cut(ids: list[int], labels: list[int]) -> list[Row]:
    return [sequence(ids[at : at + LENGTH], labels[at : at + LENGTH]) for at in range(0, len(ids), LENGTH)]


# [/wrapped|bfd]
# [wrapped]
def pack(table: pa.Table) -> pa.Table:
    """Concatenates and cuts."""
    ids, labels = (table[name].combine_chunks().flatten().to_pylist() for name in ("input_ids", "labels"))
    return pa.Table.from_pylist(cut(ids, labels), SEQUENCE)


# [/wrapped]
# [bfd]
def pack(table: pa.Table) -> pa.Table:
    """Best-fit decreasing, as in trl. Positions start again at each text, and its first token is no target."""
    most = None if STRATEGY == "bfd_split" else 1
    pieces = [piece for row in table.to_pylist() for piece in cut(row["input_ids"], row["labels"])[:most]]
    packed: list[Row] = []
    by_room: dict[int, deque[Row]] = {}
    for piece in sorted(pieces, key=lambda piece: -len(piece["input_ids"])):
        size = len(piece["input_ids"])
        room = min((room for room, waiting in by_room.items() if waiting and room >= size), default=0)
        target = by_room[room].popleft() if room else sequence([], [])
        packed += [] if room else [target]
        piece["labels"][0] = IGNORED
        for name, items in piece.items():
            target[name] += items
        by_room.setdefault((room or LENGTH) - size, deque()).append(target)
    return pa.Table.from_pylist(packed, SEQUENCE)


# [/bfd]
# [group]
def longest_first(table: pa.Table) -> pa.Table:
    lengths = table["input_ids"].combine_chunks().value_lengths().to_pylist()
    return table.take(sorted(range(len(lengths)), key=lambda at: -lengths[at]))


# [/group]
def pad(table: pa.Table) -> pa.Table:
    rows = table.to_pylist()
    longest = max((len(row["input_ids"]) for row in rows), default=0)
    width = {"length": LENGTH, "longest": longest, "multiple": longest + -longest % PAD_MULTIPLE, "none": 0}[PADDING]
    for row in rows:
        row["attention_mask"] = [1] * len(row["input_ids"])
        count = max(0, width - len(row["input_ids"]))
        positions = list(range(count)) if STRATEGY.startswith("bfd") else [0] * count
        filler = {"input_ids": [PAD_ID] * count, "attention_mask": [0] * count, "labels": [IGNORED] * count}
        for name, items in (filler | {"position_ids": positions}).items():
            row[name] = items + row[name] if PAD_SIDE == "left" else row[name] + items
    return pa.Table.from_pylist(rows, OUTPUT)
