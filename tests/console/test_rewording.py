import ast
import re
from pathlib import Path

import pytest

import dispatch
from console.rewording import reworded
from dispatch.catalog import catalog
from dispatch.day.tools.plan import plan_routes
from dispatch.day.tools.status import update_delivery_status
from tests.console.user import DATE, at_the_console, stops_of

# Their messages are about paging, or about arguments that the console fills in itself.
HOSTS_ONLY = {"figures", "documents", "viewing.py", "catalog.py"}


def messages():
    for file in Path(dispatch.__file__).parent.rglob("*.py"):
        if HOSTS_ONLY.isdisjoint(file.parts[-2:]):
            nodes = list(ast.walk(ast.parse(file.read_text(encoding="utf-8"))))
            described = {
                node.value
                for node in nodes
                if isinstance(node, ast.Expr) or (isinstance(node, ast.keyword) and node.arg == "description")
            }
            texts = (n.value for n in nodes if isinstance(n, ast.Constant) and n not in described)
            yield from (text for text in texts if isinstance(text, str) and " " in text)


def test_no_message_of_the_tool_layer_names_a_tool_on_the_screen():
    tools = re.compile("|".join(name for name in catalog() if "_" in name))
    naming = [text for text in messages() if tools.search(text)]
    assert len(naming) > 20
    assert [text for text in naming if tools.search(reworded(text))] == []


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("It has no routes. Call plan_routes first.", "It has no routes. Use Plan (p) first."),
        ("If not, call dispatch_routes with left=false.", "If not, use Not left yet (U)."),
        ("Call Ana about /srv/plan_routes/my_close_day", "Call Ana about /srv/plan_routes/my_close_day"),
    ],
)
def test_a_tool_becomes_its_key_and_other_words_stay(message, shown):
    assert reworded(message) == shown


@pytest.mark.anyio
async def test_a_refusal_says_what_to_do_in_the_console(desk):
    plan_routes(desk, DATE, engine="savings")
    update_delivery_status(desk, stops_of(desk)["V1"][0], "delivered", date=DATE)
    async with at_the_console(desk) as user:
        await user.press("6", "vehicles")
        await user.press("delete", "Available")
        assert "active=false" not in user.screen
