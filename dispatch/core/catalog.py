"""Every tool, by name."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any

from pydantic import BaseModel

from dispatch.core.desk import Desk
from dispatch.core.errors import UnknownToolError, suggestion
from dispatch.core.tools import DECLARED, Tool

# The modules that declare tools, in the order in which the tools are listed.
MODULES: list[str] = [
    # records
    "dispatch.editing.listing",
    "dispatch.editing.fleet",
    "dispatch.editing.zones",
    "dispatch.editing.deliveries",
    "dispatch.editing.standing_orders",
    "dispatch.editing.removal",
    "dispatch.editing.sample",
    # the day
    "dispatch.week.planning.tool",
    "dispatch.scenarios.compare",
    "dispatch.week.viewing",
    "dispatch.day.tools.view",
    "dispatch.drawing.tool",
    "dispatch.day.tools.insert",
    "dispatch.week.other_days",
    "dispatch.day.tools.remedy",
    "dispatch.week.moving",
    "dispatch.day.tools.move",
    "dispatch.day.tools.reassign",
    "dispatch.day.tools.departure",
    "dispatch.week.status",
    "dispatch.day.tools.finish",
    "dispatch.day.tools.outage",
    "dispatch.week.closing",
    # the drivers' and customers' pages
    "dispatch.reporting.sharing",
    "dispatch.reporting.oversight",
    "dispatch.reporting.proofs.tool",
    # import, export and roads
    "dispatch.importing.tool",
    "dispatch.office.exporting",
    "dispatch.editing.locating",
    "dispatch.editing.maps",
    "dispatch.editing.map_downloads",
    # sheets and documents
    "dispatch.sheets.issuing",
    "dispatch.documents.accounts",
    "dispatch.documents.library",
    "dispatch.documents.search",
    "dispatch.documents.intake",
    # figures
    "dispatch.figures.overview",
    "dispatch.figures.reports",
    "dispatch.learning.report",
    # history and settings
    "dispatch.office.history",
    "dispatch.office.preferences",
]


def catalog(*, dispatcher: bool = True) -> dict[str, Tool]:
    """The tools that the dispatcher, or else a host, may call."""
    for module in MODULES:
        import_module(module)
    return {
        tool.name: tool
        for module in MODULES
        for tool in DECLARED.values()
        if tool.function.__module__ == module and (dispatcher or not tool.dispatcher_only)
    }


def call(desk: Desk, name: str, arguments: Mapping[str, Any] | None = None) -> BaseModel:
    tools = catalog(dispatcher=desk.dispatcher)
    if name not in tools:
        raise UnknownToolError(f"There is no tool '{name[:100]}'. {suggestion(name, tools)}")
    return tools[name].run(desk, {} if arguments is None else arguments)
