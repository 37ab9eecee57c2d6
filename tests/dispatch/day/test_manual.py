import json
import re
import shlex
from pathlib import Path

import pytest

from console.cli import main

DOCS = Path(__file__).parents[3] / "docs"


def cut_to(printed, shown):
    """What was printed, less the fields and the later items that the manual leaves out."""
    if isinstance(shown, dict):
        return {name: cut_to(printed.get(name), value) for name, value in shown.items()}
    if isinstance(shown, list):
        return [cut_to(*pair) for pair in zip(printed, shown, strict=False)]
    return printed


@pytest.mark.parametrize("page", ["day.md", "week.md"])
def test_the_manuals_example_runs_as_it_is_written(capsys, page):
    blocks = re.findall(r"```(\w+)\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)
    assert {language for language, _ in blocks} == {"sh", "json"}
    printed = None
    for language, text in blocks:
        if language == "json":
            assert cut_to(printed, json.loads(text)) == json.loads(text)
            continue
        for command in re.split(r"^routedesk ", text, flags=re.MULTILINE)[1:]:
            assert main(shlex.split(command)) == 0, capsys.readouterr().err
            printed = json.loads(capsys.readouterr().out)
