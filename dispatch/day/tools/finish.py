"""`finish_routes`: for a driver who comes back with a sheet and has reported nothing."""

from typing import Annotated

from pydantic import Field

from dispatch.core.arguments import Count, Date
from dispatch.core.desk import Desk
from dispatch.core.errors import some
from dispatch.core.tools import tool
from dispatch.core.wording import counted, stated
from dispatch.day.changes import commit, open_day
from dispatch.day.messages import Say
from dispatch.day.model.reports import report_as_planned
from dispatch.day.tools.arguments import RouteId, refuse_date_to_come, routed_vehicle
from dispatch.day.views.results import Change


@tool("Finish routes", writes=True, idempotent=True, open_world=True, dispatcher_only=True)
def finish_routes(
    desk: Desk,
    date: Date,
    route_ids: Annotated[list[RouteId], Field(min_length=1)],
    dry_run: bool = False,
    expected_revision: Count | None = None,
) -> Change:
    """Record that routes were done as planned: each open stop succeeded, at a time assumed from the plan.

    Report the failures first.
    """
    refuse_date_to_come(desk, date)
    with desk.write(date, dry_run=dry_run, expected_revision=expected_revision) as write:
        day = open_day(desk, date)
        vehicle_ids = list(dict.fromkeys(routed_vehicle(day, each) for each in route_ids))
        done = [each for vehicle_id in vehicle_ids for each in day.route(vehicle_id).open_ids]
        report_as_planned(day, done, desk.name, day.clock.live)
        if done:
            day.notes.append(Say.TIMES_ASSUMED(ids=some(done)))
        summary = f"{some(vehicle_ids)} done as planned: {counted(len(done), 'order')}"
        return commit(desk, day, write, stated(summary, write.dry_run))
