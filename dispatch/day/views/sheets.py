"""Whether the sheet that a driver holds still tells them what to do."""

from collections import Counter
from collections.abc import Iterable, Sequence

from data.day import sheets
from data.day.plans import RouteRow, has_open_stops
from data.day.sheets import Instruction
from dispatch.core.dates import date_is_closed, seconds_on
from dispatch.core.desk import Desk
from dispatch.day.views.results import SheetState


def sheet_states(desk: Desk, date: str, routes: Iterable[RouteRow]) -> dict[str, SheetState]:
    """By vehicle, for those of the routes whose sheet has gone out."""
    rows = {row.vehicle_id: row for row in routes}
    printed = sheets.printed(desk.db, date, rows) if rows else {}
    now = sheets.instructions(desk.db, date, printed)

    def state(route: RouteRow) -> SheetState:
        right = _still_right(desk, printed[route.vehicle_id], now[route.vehicle_id], route)
        return "current" if right or needs_no_news(desk, route) else "changed"

    return {vehicle_id: state(rows[vehicle_id]) for vehicle_id in sorted(printed)}


def needs_no_news(desk: Desk, route: RouteRow) -> bool:
    """Whether its driver has nothing more to be told: it is back or broken down, or its date is closed."""
    if date_is_closed(desk, route.date) or (route.progress and route.progress.stranded):
        return True
    finished = route.progress is not None and not has_open_stops(desk.db, route.id)
    return finished and seconds_on(desk, route.date) >= route.return_s


def _still_right(
    desk: Desk, printed: Sequence[Instruction], now: Sequence[Instruction], route: RouteRow
) -> bool:
    """Once a vehicle has left, its times drift and its stops get done without any new paper."""
    if (same := printed == now) or not route.progress:
        return same
    ignored = {"break", *sheets.lapsed(desk.db, route.date, now)}
    printed, now = ([line for line in lines if line.subject not in ignored] for lines in (printed, now))
    done_since = Counter(line.subject for line in now if line.done)
    done_since.subtract(line.subject for line in printed if line.done)
    still_due = []
    for line in printed:
        if not line.done and done_since[line.subject] > 0:
            done_since[line.subject] -= 1
        elif not line.done:
            still_due.append((line.subject, line.text))
    undone = any(count < 0 for count in done_since.values())
    return not undone and still_due == [(line.subject, line.text) for line in now if not line.done]
