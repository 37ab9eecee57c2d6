"""Why a delivery is on no route, in words with numbers."""

from collections.abc import Collection, Iterable

from data.deliveries import DeliveryRow
from data.plans import ReasonRow
from dispatch.day.model.day import Day
from dispatch.day.model.route import Point, point_of
from dispatch.day.model.units import km, minutes, minutes_over
from dispatch.day.planning.open_problem import OpenProblem
from dispatch.day.views import wording
from dispatch.day.views.results import Unassigned
from dispatch.day.views.wording import figure
from dispatch.errors import some
from dispatch.places.plausibility import point_fault
from solver.budget import Budget
from solver.insertion.reasons import Reason, explain
from solver.roads.router import OFF_ROAD_M

_CODES = {
    ("too_large", "kg"): "too_heavy",
    ("too_large", "units"): "too_many_units",
    ("max_distance", None): "max_km",
}


def offerable(
    day: Day, rows: Iterable[DeliveryRow], vehicle_ids: Collection[str]
) -> tuple[list[DeliveryRow], dict[str, ReasonRow]]:
    """The deliveries that can be offered to these vehicles, and the reasons of those that cannot."""
    known = set(vehicle_ids)
    regions = {(round(lat), round(lon)): (lat, lon) for lat, lon in map(day.depot_point, vehicle_ids)}
    depots = list(regions.values())
    offered, barred = [], {}
    for row in rows:
        tied = row.aboard_vehicle_id if day.is_loaded(row) else row.pinned_vehicle_id
        if flaw := _flaw(day, row, depots):
            code, text = flaw
        elif not known:
            code, text = "no_vehicle", f"No vehicle is in service on {day.date}."
        elif tied and tied not in known:
            how = "aboard" if day.is_loaded(row) else "pinned to"
            why = "not among the vehicles given" if day.vehicles[tied].active else "out of service"
            code, text = "no_vehicle", f"It is {how} {tied}, which is {why}."
        else:
            offered.append(row)
            continue
        barred[row.id] = ReasonRow(day.date, row.id, code, text)
    return offered, barred


def _flaw(day: Day, row: DeliveryRow, depots: list[Point]) -> tuple[str, str] | None:
    """A reason that lies in the order alone."""
    first = row.at("pickup") if row.awaits_pickup else row
    if not row.located:
        return "no_location", wording.no_location(row)
    if fault := point_fault(point_of(row), depots):
        return "no_location", f"Its location {fault}."
    if first is not row and (fault := point_fault(point_of(first), depots)):
        return "no_location", f"Its pickup's location {fault}."
    if not row.aboard_vehicle_id and (unknown := day.cargo.unknown(row)):
        (name, value), known = unknown[0], some(day.dimensions)
        return (
            "unknown_dimension",
            f"It has {figure(value)} {name}, and no vehicle has a capacity in {name}, only in {known}.",
        )
    if (row.kind == "pickup" or row.awaits_pickup) and not day.clock.windows_from(
        first, ready := day.clock.ready(row)
    ):
        code = "pickup_window_unreachable" if row.awaits_pickup else "window_unreachable"
        return (
            code,
            f"It is ready at {day.clock.shown(ready)}, after its window ({wording.windows_of(first)}).",
        )
    return None


def reasons_for(
    remaining: OpenProblem, deliveries: Iterable[int], budget: Budget | None = None
) -> dict[str, ReasonRow]:
    """For deliveries that fit nowhere in `remaining.solution`."""
    explained = explain(remaining.solution, deliveries, budget).items()
    return {
        remaining.ids[each]: worded(remaining, each, reason, remaining.vehicle_ids)
        for each, reason in explained
    }


def worded(remaining: OpenProblem, delivery: int, reason: Reason, tried: Iterable[str]) -> ReasonRow:
    row = remaining.day.deliveries[remaining.ids[delivery]]
    text = _sentence(remaining, row, reason)
    if locked := [vehicle_id for vehicle_id in tried if remaining.day.routes[vehicle_id].row.locked]:
        text += f" The locked routes of {some(locked, 3)} were left out."
    if row.pinned_vehicle_id:
        text += f" It is pinned to {row.pinned_vehicle_id}."
    elif row.depot_id and not row.aboard_vehicle_id:
        text += f" Only vehicles of depot {row.depot_id} may take it."
    dimension = None if reason.dimension is None else remaining.day.dimensions[reason.dimension]
    code = _CODES.get((reason.code, dimension), reason.code)
    return ReasonRow(row.date, row.id, code, text)


def unassigned(reason: ReasonRow) -> Unassigned:
    return Unassigned.model_validate(reason._asdict())


def _sentence(remaining: OpenProblem, row: DeliveryRow, reason: Reason) -> str:
    day, needed, available = remaining.day, reason.needed, reason.available
    vehicle = "" if reason.vehicle is None else remaining.vehicle_ids[reason.vehicle]
    if reason.dimension is not None:
        return _no_room(day, row, reason, day.dimensions[reason.dimension], vehicle)
    if reason.measure in ("clock", "seconds"):
        return _no_time(day, row, reason, vehicle)
    match reason.code:
        case "missing_skill":
            some_only = f"; {vehicle} lacks only {some(sorted(reason.skills))}" * (
                reason.skills != {*row.skills}
            )
            return f"No vehicle allowed has {', '.join(row.skills)}{some_only}."
        case "max_stops":
            return f"With it, {vehicle} would make {needed} stops and may make {available}."
        case "max_distance":
            return f"With it, {vehicle} would drive {km(needed):g} km and may drive {km(available):g}."
        case "unreachable":
            return _no_road(day, row)
    return "No vehicle in service may take it."


def _no_room(day: Day, row: DeliveryRow, reason: Reason, dimension: str, vehicle: str) -> str:
    load, room, excess = (
        wording.quantity(dimension, amount)
        for amount in (reason.needed, reason.available, reason.needed - reason.available)
    )
    own = day.cargo.goods(row)[day.dimensions.index(dimension)] == reason.needed
    assumed = "an assumed " * (own and dimension == "kg" and row.weight_kg is None)
    subject = f"It is {assumed}{load}" if own else f"It has {load} to collect"
    if reason.code == "too_large":
        return f"{subject}, {excess} more than the largest vehicle allowed takes ({vehicle}, {room})."
    return f"{subject}, and the most room left on a vehicle that could take it is {room} ({vehicle})."


def _no_time(day: Day, row: DeliveryRow, reason: Reason, vehicle: str) -> str:
    shown, over = day.clock.shown, minutes_over(reason.needed - reason.available)
    if reason.code == "no_time_left":
        within = f" within its window ({wording.windows_of(row)})" if row.windows else ""
        work = "its pickup, the drive" if row.awaits_pickup else "the drive"
        return (
            f"No vehicle with room has time for {work} and {minutes(reason.needed)} min of service{within}."
        )
    if reason.code != "outside_shift":
        window = "window" if reason.code == "window_unreachable" else "pickup window"
        after = " after its pickup" * (row.awaits_pickup and window == "window")
        return (
            f"Its {window} closes at {shown(reason.available)}, and the earliest arrival{after} is "
            f"{shown(reason.needed)} ({vehicle}), {over} min too late."
        )
    if reason.measure == "clock":
        return (
            f"Serving it alone, {vehicle} would finish at {shown(reason.needed)}, "
            f"{over} min after its shift ends at {shown(reason.available)}."
        )
    most = reason.available // 60
    return f"Serving it alone takes {most + over} min; {vehicle} may work {most} min."


def _no_road(day: Day, row: DeliveryRow) -> str:
    points = [point_of(row.at("pickup"))] * row.awaits_pickup + [point_of(row)]
    text = f"No road leads to {' and on to '.join(f'{lat}, {lon}' for lat, lon in points)} and back."
    for road, metres in filter(None, map(day.records.nearest_road, points)):
        if metres > OFF_ROAD_M:
            text += f" The nearest road is {metres / 1000:.1f} km away, at {road[0]}, {road[1]}."
    return text
