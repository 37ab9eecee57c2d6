"""What holds for every message in the source."""

import ast
import re
from pathlib import Path

import pytest

import dispatch
from dispatch.core.catalog import catalog

ROOT = Path(dispatch.__file__).parent
PARTS = sorted(path.name for path in ROOT.iterdir() if not path.name.startswith("_"))


def nodes_in(part):
    for file in part.rglob("*.py") if part.is_dir() else [part]:
        yield from ast.walk(ast.parse(file.read_text(encoding="utf-8")))


def texts_in(part):
    """The strings of several words, other than docstrings and the descriptions of arguments."""
    nodes = list(nodes_in(part))
    described = {
        node.value
        for node in nodes
        if isinstance(node, ast.Expr) or (isinstance(node, ast.keyword) and node.arg == "description")
    }
    values = (node.value for node in nodes if isinstance(node, ast.Constant) and node not in described)
    return [value for value in values if isinstance(value, str) and " " in value]


def next_steps():
    """The tool and the names of the arguments of each `Next` that spells its tool out."""
    for node in nodes_in(ROOT):
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "Next":
            given = dict(zip(("purpose", "tool", "arguments"), node.args, strict=False))
            given |= {keyword.arg: keyword.value for keyword in node.keywords}
            if isinstance(given.get("tool"), ast.Constant):
                names = getattr(given.get("arguments"), "keys", [])
                yield given["tool"].value, {name.value for name in names if isinstance(name, ast.Constant)}


def test_every_next_step_names_a_real_tool_and_real_arguments():
    steps, tools = list(next_steps()), catalog()
    assert len(steps) > 5
    assert [tool for tool, _ in steps if tool not in tools] == []
    assert [(tool, names) for tool, names in steps if names - tools[tool].arguments.model_fields.keys()] == []


@pytest.mark.parametrize("part", PARTS)
def test_only_a_next_step_names_a_tool(part):
    tools = re.compile("|".join(rf"\b{name}\b" for name in catalog() if "_" in name))
    assert [text for text in texts_in(ROOT / part) if tools.search(text)] == []
