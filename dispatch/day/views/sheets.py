"""Whether the sheet that a driver holds still tells them what to do."""

from collections import Counter
from collections.abc import Iterable, Sequence

from data import sheets
from data.plans import RouteRow, get_plan
from data.sheets import Instruction
from dispatch.day.views.results import SheetState
from dispatch.desk import Desk


def sheet_states(desk: Desk, date: str, routes: Iterable[RouteRow]) -> dict[str, SheetState]:
    """By vehicle, for those of the routes whose sheet has gone out. A closed date needs no new paper."""
    rows = {row.vehicle_id: row for row in routes}
    printed = sheets.printed(desk.db, date, rows) if rows else {}
    if printed and (plan := get_plan(desk.db, date)) and plan.closed:
        return dict.fromkeys(sorted(printed), "current")
    now = sheets.instructions(desk.db, date, printed)
    return {
        vehicle_id: "current" if _still_right(desk, lines, now[vehicle_id], rows[vehicle_id]) else "changed"
        for vehicle_id, lines in sorted(printed.items())
    }


def _still_right(
    desk: Desk, printed: Sequence[Instruction], now: Sequence[Instruction], route: RouteRow
) -> bool:
    """Once a vehicle has left, its times drift and its stops get done without any new paper."""
    if not route.progress:
        return printed == now
    if route.progress.stranded:
        return True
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
