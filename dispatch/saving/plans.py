"""Keeping stored plans in step with the records. The solver is loaded only if there is a plan to re-time."""

from collections.abc import Sequence

from data.deliveries import count_deliveries, delete_deliveries, unfinished_dates
from data.usage import delete_plan, planned_dates
from dispatch.day.views.results import Change
from dispatch.desk import Desk


def follow_edits(
    desk: Desk,
    *,
    deliveries: Sequence[tuple[str, str]] = (),
    vehicles: Sequence[str] = (),
    depots: Sequence[str] = (),
    all_plans: bool = False,
) -> list[Change]:
    dates = {date for date, _ in deliveries}
    if vehicles or depots or all_plans:
        dates.update(unfinished_dates(desk.db))
    if not planned_dates(desk.db, dates):
        return []
    from dispatch.day.planning.edits import follow_edits as follow

    return follow(desk, deliveries=deliveries, vehicles=vehicles, depots=depots, all_plans=all_plans)


def remove_deliveries(desk: Desk, date: str, ids: Sequence[str]) -> None:
    """With the date's last delivery goes its plan."""
    if len(ids) == count_deliveries(desk.db, date):
        delete_plan(desk.db, date)
    elif planned_dates(desk.db, [date]):
        from dispatch.day.planning.edits import drop_deliveries

        drop_deliveries(desk, [(date, delivery_id) for delivery_id in ids])
    delete_deliveries(desk.db, date, ids)
