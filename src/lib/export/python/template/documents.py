# [never]
# From a row to its ids and loss spans. Of the functions that share a name, a script gets one.
# [/never]
import json
import re
import warnings
from collections.abc import Iterator
from typing import Any

from transformers import PreTrainedTokenizerFast

# [never]
from .rows import *

# [/never]

Span = tuple[int, int]
# A text's ids, and the spans of them that the loss covers.
Document = tuple[list[int], list[Span]]
# Not `functools.cache`, which cannot be sent to Ray's workers from a script.
LOADED: list[PreTrainedTokenizerFast] = []


def tokenizer() -> PreTrainedTokenizerFast:
    if not LOADED:
        LOADED.append(PreTrainedTokenizerFast.from_pretrained(TOKENIZER))
    return LOADED[0]


def encode(text: str) -> list[int]:
    return tokenizer()(text, add_special_tokens=False, verbose=False)["input_ids"]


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
def render(row: Row, messages: list[Row] | list[list[Row]], **options: Any) -> Any:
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
    spans: list[Span] = []
    end = 0
    for at, message in enumerate(messages):
        if message["role"] != "assistant":
            continue
        # A batch of one, since an empty list of messages would be refused.
        prompt = render(row, [messages[:at]], add_generation_prompt=True)[0]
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
# [tokens]
def token_counts(row: Row) -> list[int]:
    """The row's `tokens` column, or nothing where it is null."""
    found = documents(row)
    return [sum(len(ids) for ids, _ in found)] if found else []


# [/tokens]
# [filter]
def keep_rows(table: pa.Table) -> pa.Table:
    return table.filter(pa.array([keep(row) for row in rows_of(table)], pa.bool_()))


# [/filter]
