"""Renders conversations through every chat template that trl ships, and any others given, as transformers does."""

import importlib.util
import json
import sys
from pathlib import Path
from typing import Any

from transformers.utils.chat_template_utils import render_jinja_template


def shipped_templates() -> dict[str, str]:
    spec = importlib.util.find_spec("trl")
    assert spec and spec.origin
    paths = sorted((Path(spec.origin).parent / "chat_templates").glob("*.jinja"))
    return {path.stem: path.read_text(encoding="utf-8") for path in paths}


def render(template: str, row: dict[str, Any], variables: dict[str, Any]) -> dict[str, Any] | None:
    """None if the template raises."""
    try:
        texts, spans = render_jinja_template(
            [row["messages"]], row.get("tools"), chat_template=template, return_assistant_tokens_mask=True, **variables
        )
    except Exception:
        return None
    text = texts[0]
    units = [len(text[:position].encode("utf-16-le")) // 2 for span in spans[0] for position in span]
    return {"text": text, "generated": units}


def main() -> None:
    request = json.load(sys.stdin)
    rows = [json.loads(line) for line in request["lines"]]
    templates = shipped_templates() | request["templates"]
    cases = [(row, variables) for variables in request["variables"] for row in rows]
    results = [
        {"name": name, "template": template, "renderings": [render(template, *case) for case in cases]}
        for name, template in templates.items()
    ]
    json.dump(results, sys.stdout)


if __name__ == "__main__":
    main()
