"""`reassign_deliveries`."""

import time
from collections.abc import Iterator

from data.records.orders import DeliveryRow
from dispatch.core.arguments import Count, Date, Time
from dispatch.core.desk import Desk
from dispatch.core.errors import some
from dispatch.core.tools import tool
from dispatch.core.wording import counted, did
from dispatch.day.changes import commit, prepare_write
from dispatch.day.messages import Say
from dispatch.day.model.day import Day
from dispatch.day.model.units import km
from dispatch.day.planning.breakdowns import standing_place
from dispatch.day.planning.open_problem import OpenProblem
from dispatch.day.planning.placement import place_anywhere
from dispatch.day.planning.reasons import offerable, unassigned
from dispatch.day.remedies.verify import remedies_for_all
from dispatch.day.tools.arguments import Ids, date_of, open_deliveries
from dispatch.day.tools.view import add_remedies
from dispatch.day.views.results import Handover, Placement, Reassigned, Remedy
from solver.budget import default_seconds
from solver.solve import solve

_TRIAL_S = 0.5  # at most, for a plan that shows what planning again would serve
_TRIAL_DEADLINE_S = 3  # so that it does not wait for a first compile
_LARGEST_TRIAL = 3000


@tool("Reassign deliveries", writes=True, open_world=True)
def reassign_deliveries(
    desk: Desk,
    delivery_ids: Ids,
    date: Date | None = None,
    dry_run: bool = False,
    expected_revision: Count | None = None,
    now: Time | None = None,
) -> Reassigned:
    """Put these orders, such as a breakdown's orphans, where they cost least. Other stops keep their vehicle.
    `handovers` says who fetches parcels from a stranded vehicle, where and when.
    """
    date = date_of(desk, date, None, delivery_ids)

    def reassign(day: Day) -> list[DeliveryRow]:
        day.load_all()
        rows = open_deliveries(day, delivery_ids)
        if staying := {row.id for row in rows if row.id in day.serving and _stays(day, row)}:
            day.notes.append(Say.LEFT_IN_PLACE(ids=some(sorted(staying))))
        moving = [row.id for row in rows if row.id not in staying]
        day.take_off(moving)
        place_anywhere(day, day.find(moving), day.working())
        return rows

    with prepare_write(desk, date, now, reassign, dry_run, expected_revision) as (day, write, rows):
        placed = [_placement(day, row.id) for row in rows if row.id in day.serving]
        vehicles = some(sorted({each.vehicle_id for each in placed}), 4) or "no vehicle"
        share = f"{len(placed)} of {counted(len(rows), 'delivery')}"
        change = commit(desk, day, write, f"{did('reassign', dry_run)} {share} to {vehicles}")
    result = Reassigned(
        **dict(change),
        assigned=placed,
        handovers=list(_handovers(day, placed)),
        unassigned=[unassigned(day, each) for each in day.reasons.values()],
    )
    if result.unassigned:
        add_remedies(desk, day, result.unassigned, day.working())
        result.remedies = remedies_for_all(day, result.unassigned)
        _offer_planning(day, result)
    return result


def _offer_planning(day: Day, result: Reassigned) -> None:
    """If a short trial shows that moving other stops too would serve more."""
    if len(day.deliveries) > _LARGEST_TRIAL:
        return
    waiting = day.waiting()
    remaining = OpenProblem(day, day.working(), offerable(day, waiting, day.working())[0])
    seconds = min(_TRIAL_S, default_seconds(len(day.deliveries)))
    trial = solve(
        remaining.problem, remaining.routes, seconds=seconds, deadline=time.perf_counter() + _TRIAL_DEADLINE_S
    )
    if (gained := len(remaining.offered) - len(trial.unassigned)) > 0:
        note = Say.PLANNING_SERVES_MORE(left_out=len(waiting), fewer=len(waiting) - gained)
        metres = (sum(route.distance for route in plan.schedules) for plan in (trial, remaining.solution))
        again = Remedy(
            kind="plan_again",
            description=f"Plan the day again: it serves {gained} more.",
            added_km=km(next(metres) - next(metres)),
            tool="plan_routes",
            arguments={"date": day.date} | ({"now": day.given_now} if day.given_now else {}),
        )
        result.notes.append(note)
        result.remedies = [again, *(result.remedies or ())]


def _stays(day: Day, row: DeliveryRow) -> bool:
    held = row.forced or day.routes[day.serving[row.id]].row.locked
    return bool(held) or day.is_loaded(row) or day.is_next(row.id)


def _placement(day: Day, delivery_id: str) -> Placement:
    route = day.routes[day.serving[delivery_id]]
    stop = route.stop_of(delivery_id)
    return Placement(
        delivery_id=delivery_id,
        route_id=route.row.id,
        vehicle_id=route.vehicle_id,
        position=stop.position,
        eta=day.clock.shown(stop.eta_s),
        customer=day.deliveries[delivery_id].customer,
        phone=day.deliveries[delivery_id].phone,
    )


def _handovers(day: Day, placed: list[Placement]) -> Iterator[Handover]:
    """Those at which any of these parcels change vehicle."""
    ids = {each.delivery_id for each in placed}
    for route in (day.routes[name] for name in sorted({each.vehicle_id for each in placed})):
        for stop in route.unreported:
            if stop.kind == "handover" and not ids.isdisjoint(fetched := route.trip_ids(stop.trip)):
                yield Handover(
                    route_id=route.row.id,
                    vehicle_id=route.vehicle_id,
                    driver=route.row.vehicle.driver,
                    from_vehicle_id=stop.source_id,
                    position=stop.position,
                    eta=day.clock.shown(stop.eta_s),
                    lat=stop.lat,
                    lon=stop.lon,
                    place=standing_place(day, stop.source_id or ""),
                    delivery_ids=fetched,
                )
