"""`show_plan`."""

from typing import Any

from pydantic import PrivateAttr

from dispatch.core.arguments import Date, Result
from dispatch.core.desk import Desk
from dispatch.core.tools import tool
from dispatch.day.tools.arguments import RouteId, date_of
from dispatch.drawing.chart import Chart
from dispatch.files.folders import file_name, write_file


class ShownPlan(Result):
    date: str
    route_id: str | None = None
    summary: str
    picture_path: str | None = None  # for the dispatcher, like the next; a host gets the drawing itself
    page_path: str | None = None
    notes: list[str]
    _chart: Any = PrivateAttr()

    @property
    def chart(self) -> Chart:
        """No field, since it is for drawing and far too long to read."""
        chart: Chart = self._chart
        return chart


@tool("Show the plan", open_world=True)
def show_plan(desk: Desk, date: Date, route_id: RouteId | None = None) -> ShownPlan:
    """Show the user a map and a timeline of a date's routes, stops and unassigned deliveries, planned or not.

    It only draws. For ids and times to work with, use get_plan.

    Args:
        route_id: only this route, with its stops numbered and listed
    """
    from dispatch.drawing.charting import read_chart

    chart = read_chart(desk, date_of(desk, date, route_id, ()), route_id)
    shown = ShownPlan(
        date=date, route_id=route_id, summary=f"{chart.title}: {chart.summary}", notes=chart.notes
    )
    shown._chart = chart
    if desk.dispatcher:
        from dispatch.drawing.page import page
        from dispatch.drawing.picture import picture

        stem = f"{file_name(chart.name)}-map"
        shown.picture_path = str(write_file(desk, f"{stem}.png", picture(chart)))
        shown.page_path = str(write_file(desk, f"{stem}.html", page(chart).encode()))
    return shown
