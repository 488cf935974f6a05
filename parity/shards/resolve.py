"""Asks `datasets` which files each config and split of some folders has.

It reads `{name: {path: content}}`, and prints the answers, or with `golden` writes them beside the unit test's layouts.
"""

import json
import os
import sys
import tempfile
from pathlib import Path
from typing import Any

GOLDEN = Path(__file__).parents[2] / "src/lib/dataset/golden"


def resolve(files: dict[str, str], root: Path) -> dict[str, Any] | None:
    from datasets.load import LocalDatasetModuleFactory

    for path, content in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(content)
    try:
        parameters = LocalDatasetModuleFactory(str(root)).get_module().builder_configs_parameters
        for config in parameters.builder_configs:
            config._resolve_data_files(str(root), None)
        resolved = {config.name: config.data_files for config in parameters.builder_configs}
    except (FileNotFoundError, ValueError):
        return None
    return {
        "default": parameters.default_config_name or next(iter(resolved)),
        # Pairs, since the order counts. A file that two of a split's patterns match is listed once.
        "configs": [
            [
                name,
                [
                    [str(split), [os.path.relpath(path, root) for path in dict.fromkeys(paths)]]
                    for split, paths in splits.items()
                ],
            ]
            for name, splits in resolved.items()
        ],
    }


if __name__ == "__main__":
    is_golden = sys.argv[1:] == ["golden"]
    layouts = json.loads((GOLDEN / "layouts.json").read_text()) if is_golden else json.load(sys.stdin)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(HF_HOME=f"{scratch}/home", HF_HUB_OFFLINE="1", HF_DATASETS_DISABLE_PROGRESS_BARS="1")
        answers = {
            name: resolve(files, Path(scratch, f"folder{at}")) for at, (name, files) in enumerate(layouts.items())
        }
    if is_golden:
        (GOLDEN / "resolved.json").write_text(json.dumps(answers))
    else:
        print(json.dumps(answers))
