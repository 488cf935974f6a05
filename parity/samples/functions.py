"""The project's documented functions, with the columns and the file names of The Vault."""

import ast
import random
import re
import subprocess
import textwrap
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from samples.files import PROJECT

SPLIT_WEIGHTS = {"train/small": 30, "train/medium": 50, "validation": 10, "test": 10}
ROW_GROUP_ROWS = 100
# Keeps the sample small however far the project grows.
MAX_ROWS_PER_LANGUAGE = 1000
STRING_LISTS = ["license", "code_tokens", "docstring_tokens", "short_docstring_tokens", "comment"]

DOC_COMMENT = re.compile(r"^( *)(/\*\*(?:(?!\*/).)*\*/)\n", re.MULTILINE | re.DOTALL)
DECLARATION = re.compile(
    r"\s*(?:@inline\s+)?(?:export |default |async |private |static )*"
    r"(?:function\*? (\w+)|const (\w+) = (?:async )?[(<]|\*?(#?\w+)(?:<.*>)?\(.*[{(]$)",
    re.MULTILINE,
)
RETURN_TYPE = re.compile(r"\): (.+?) (?:\{$|=>)", re.MULTILINE)
TOKEN = re.compile(r"\w+|[^\w\s]")


@dataclass
class Function:
    identifier: str
    return_type: str | None
    original_docstring: str
    docstring: str
    code: str
    comments: list[str]


def declaration_at(source: str, start: int, indent: str) -> str:
    """The formatter ends a declaration at the first line that is not indented further and closes it."""
    lines: list[str] = []
    for line in source[start:].split("\n"):
        if not line and lines and lines[-1].endswith(";") and lines[0].lstrip().startswith(("const", "export const")):
            break
        lines.append(line)
        if not line.startswith(indent + " ") and line.endswith(("}", ";")):
            break
    return textwrap.dedent("\n".join(lines))


def typescript_functions(source: str) -> Iterator[Function]:
    """Functions, methods and arrow functions that have a documentation comment."""
    for comment in DOC_COMMENT.finditer(source):
        declaration = DECLARATION.match(source, comment.end())
        if not declaration:
            continue
        code = declaration_at(source, comment.end(), comment[1])
        return_type = RETURN_TYPE.search(code)
        yield Function(
            identifier=next(name for name in declaration.groups() if name),
            return_type=return_type[1] if return_type else None,
            original_docstring=comment[2],
            docstring=re.sub(r"^ *\* ?", "", comment[2][3:-2], flags=re.MULTILINE).strip(),
            code=code,
            comments=re.findall(r"^ *(// .*)", code, re.MULTILINE),
        )


def python_functions(source: str) -> Iterator[Function]:
    """Functions and methods that have a docstring, which is taken out of their code."""
    lines = source.split("\n")
    for node in ast.walk(ast.parse(source)):
        if not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) or not (docstring := ast.get_docstring(node)):
            continue
        first = node.body[0]
        code = "\n".join(lines[node.lineno - 1 : first.lineno - 1] + lines[first.end_lineno : node.end_lineno])
        yield Function(
            identifier=node.name,
            return_type=ast.unparse(node.returns) if node.returns else None,
            original_docstring=ast.get_source_segment(source, first) or docstring,
            docstring=docstring,
            code=textwrap.dedent(code),
            comments=re.findall(r"^ *(# .*)", code, re.MULTILINE),
        )


def vault_row(path: str, language: str, function: Function) -> dict[str, Any]:
    """The short docstring is the first sentence."""
    short = re.split(r"(?<=\.)\s", function.docstring)[0]
    return {
        "repo": "batchglass",
        "path": path,
        "license": ["Apache-2.0"],
        "language": language,
        "identifier": function.identifier,
        "return_type": function.return_type,
        "original_docstring": function.original_docstring,
        "docstring": function.docstring,
        "code": function.code,
        "code_tokens": TOKEN.findall(function.code),
        "docstring_tokens": TOKEN.findall(function.docstring),
        "short_docstring": short,
        "short_docstring_tokens": TOKEN.findall(short),
        "comment": function.comments,
    }


def rows_by_language() -> dict[str, list[dict[str, Any]]]:
    """Reads the files that git knows, so that nothing installed or built gets in."""
    command = ["git", "ls-files", "--cached", "--others", "--exclude-standard", "*.ts", "*.tsx", "*.py"]
    rows: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for path in sorted(subprocess.check_output(command, cwd=PROJECT, text=True).splitlines()):
        language = "Python" if path.endswith(".py") else "AssemblyScript" if "/assembly/" in path else "TypeScript"
        find = python_functions if language == "Python" else typescript_functions
        source = (PROJECT / path).read_text(encoding="utf-8")
        rows[language] += [vault_row(path, language, function) for function in find(source)]
    return rows


def write_functions(folder: Path, rng: random.Random) -> None:
    """Each language has every split, and the training splits have two shards."""
    for language, rows in sorted(rows_by_language().items()):
        schema = pa.schema((name, pa.list_(pa.string()) if name in STRING_LISTS else pa.string()) for name in rows[0])
        rng.shuffle(rows)
        del rows[MAX_ROWS_PER_LANGUAGE:]
        share = 0
        for split, weight in SPLIT_WEIGHTS.items():
            chosen = rows[len(rows) * share // 100 : len(rows) * (share + weight) // 100]
            share += weight
            count = 2 if split.startswith("train") else 1
            for index in range(count):
                path = folder / "data" / split / f"{language.lower()}-{index:05}-of-{count:05}.parquet"
                path.parent.mkdir(parents=True, exist_ok=True)
                table = pa.Table.from_pylist(chosen[index::count], schema)
                pq.write_table(
                    table,
                    path,
                    compression="zstd",
                    compression_level=19,
                    use_dictionary=False,
                    write_statistics=False,
                    row_group_size=ROW_GROUP_ROWS,
                )
