import re
from pathlib import Path

from dispatch.figures.metrics import METRICS
from mcp_server.prompts import PROMPTS
from mcp_server.resources import SOURCES

DOCS = Path(__file__).parents[2] / "docs"


def first_cells(page):
    return set(re.findall(r"^\| `([^`]+)` \|", (DOCS / page).read_text(encoding="utf-8"), re.MULTILINE))


def test_every_resource_prompt_and_metric_is_documented():
    assert {source.address for source in SOURCES} | PROMPTS.keys() <= first_cells("hosts.md")
    assert METRICS.keys() <= first_cells("reports.md")
