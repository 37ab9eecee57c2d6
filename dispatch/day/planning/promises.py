"""Promising one order a place while others still wait to be planned."""

from collections.abc import Collection

from data.records.orders import DeliveryRow
from dispatch.day.model.day import Day
from dispatch.day.model.route import RouteViolation, delivery_ids
from dispatch.day.planning.apply_solution import apply_insertions, apply_route, retime
from dispatch.day.planning.open_problem import OpenProblem
from dispatch.day.planning.placement import place
from dispatch.day.planning.reasons import offerable
from solver.solve import solve

_FEW = 30  # so many are simply inserted


def with_unplanned(day: Day, delivery: DeliveryRow) -> tuple[Day, set[str]]:
    """A copy of the day with the orders placed that planning has yet to try, and their ids.

    Those of a lower priority would give way, so they do not count. The same day always gives the same copy.
    """
    untried = sorted([*day.records.unplanned(), *(row.id for row in day.copies)])
    others = day.find(each for each in untried if each != delivery.id)
    rivals = [row for row in others if row.promised or row.priority >= delivery.priority]
    rows = offerable(day, (row for row in rivals if row.unfinished), day.working())[0]
    if not rows:
        return day, set()
    day.load(day.working())
    retime(trial := day.fork())
    idle = [each for each in day.working() if not day.routes[each].exists] if len(rows) > _FEW else []
    if idle:
        remaining = OpenProblem(trial, idle, offerable(day, rows, idle)[0])
        for vehicle, timed in enumerate(solve(remaining.problem, engine="savings", iterations=1).schedules):
            apply_route(remaining, vehicle, timed.route)
    if busy := [each for each in day.working() if each not in idle]:
        left = (row for row in rows if row.id not in trial.serving)
        remaining = OpenProblem(trial, busy, offerable(day, left, busy)[0])
        remaining.solution.insert_all(remaining.offered)
        apply_insertions(remaining)
    return trial, {row.id for row in rows}


def place_as_priced(
    day: Day, trial: Day, unplanned: Collection[str], delivery: DeliveryRow, vehicle_id: str
) -> list[RouteViolation]:
    """On `day`, at the place and time that it gets in `trial`. Returns what it would break there.

    It is not served sooner than promised, so the time of the unplanned orders before it stays free.
    """
    trial = trial.fork()
    if broken := _place(trial, delivery, vehicle_id, None):
        return broken
    route = trial.routes[vehicle_id]
    if any(each in unplanned for each in route.open_ids):
        priced, stored = route.stop_of(delivery.id), day.routes[vehicle_id]
        later = [each for each in delivery_ids(route.stops[priced.position :]) if each not in unplanned]
        position = stored.stop_of(later[0]).position if later else len(stored.stops) + 1
        held = delivery._replace(not_before_s=priced.eta_s)
        if not _place(day.fork(), held, vehicle_id, position):
            return _place(day, held, vehicle_id, position)
    return _place(day, delivery, vehicle_id, None)


def _place(day: Day, delivery: DeliveryRow, vehicle_id: str, position: int | None) -> list[RouteViolation]:
    day.put_delivery(delivery)
    return place(day, [delivery], vehicle_id, position)
