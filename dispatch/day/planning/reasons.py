"""Why a delivery is on no route: a flaw of its own, or what the solver finds."""

from collections.abc import Collection, Iterable

from data.day.plans import ROOM_REASONS, RULE_REASONS, ReasonRow
from data.records.orders import DeliveryRow
from dispatch.core.errors import some
from dispatch.day.model.cargo import lacks_capacity
from dispatch.day.model.day import Day
from dispatch.day.model.route import Point, point_of
from dispatch.day.planning.open_problem import OpenProblem
from dispatch.day.planning.reason_wording import sentence
from dispatch.day.planning.zoning import keeps_out, outside_zones, real_skills
from dispatch.day.views import wording
from dispatch.day.views.results import Unassigned
from dispatch.day.views.wording import figure
from dispatch.places.messages import OUTSIDE
from dispatch.places.plausibility import point_fault
from dispatch.places.road_area import RoadArea
from solver.budget import Budget
from solver.insertion.reasons import Reason, explain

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
    area = day.records.road_area() if day.plan.distance_source == "map" else None
    offered, barred = [], {}
    for row in rows:
        tied = row.aboard_vehicle_id if day.is_loaded(row) else row.pinned_vehicle_id
        if flaw := _flaw(day, row, depots, area):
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


def _flaw(day: Day, row: DeliveryRow, depots: list[Point], area: RoadArea | None) -> tuple[str, str] | None:
    """A reason that lies in the order alone."""
    first = row.at("pickup") if row.awaits_pickup else row
    if not row.located:
        return "no_location", wording.no_location(row)
    if fault := point_fault(point_of(row), depots):
        return "no_location", f"Its location {fault}."
    if first is not row and (fault := point_fault(point_of(first), depots)):
        return "no_location", f"Its pickup's location {fault}."
    if area and area.leaves_out(point_of(row)):
        return "unreachable", f"It is {OUTSIDE}."
    if area and area.leaves_out(point_of(first)):
        return "unreachable", f"Its pickup is {OUTSIDE}."
    if not row.aboard_vehicle_id and (unknown := day.cargo.unknown(row)):
        (name, value), known = unknown[0], some(day.dimensions)
        return (
            "unknown_dimension",
            f"It has {figure(value)} {name}, and no vehicle has a capacity in {name}, only in {known}.",
        )
    ready = day.clock.ready(row)
    if (row.kind == "pickup" or row.awaits_pickup) and not day.clock.windows_from(first, ready):
        code = "pickup_window_unreachable" if row.awaits_pickup else "window_unreachable"
        window = wording.windows_of(first)
        return code, f"It is ready at {day.clock.shown(ready)}, after its window ({window})."
    return None


def is_crowded_out(reason: Reason) -> bool:
    """Tell whether only other orders are in the way, so that a vehicle could serve this one alone."""
    return reason.vehicle is None if reason.code in RULE_REASONS else reason.code in ROOM_REASONS


def reasons_for(
    remaining: OpenProblem, deliveries: Iterable[int], budget: Budget | None = None
) -> dict[str, ReasonRow]:
    """For deliveries that fit nowhere in `remaining.solution`."""
    explained = explain(remaining.solution, deliveries, budget).items()
    day = remaining.day
    # Only these bear on the wording, and a large day may leave thousands out.
    restricted = [
        each for each in remaining.vehicle_ids if day.vehicles[each].zones or day.routes[each].row.locked
    ]
    return {
        remaining.ids[each]: reason_row(remaining, each, reason, restricted) for each, reason in explained
    }


def reason_row(remaining: OpenProblem, delivery: int, reason: Reason, tried: Iterable[str]) -> ReasonRow:
    row = remaining.day.deliveries[remaining.ids[delivery]]
    tried, lacking = list(tried), real_skills(reason.skills)
    if reason.skills and not lacking:
        code, text = "outside_zones", outside_zones(remaining.day, row)
    else:
        dimension = None if reason.dimension is None else remaining.day.dimensions[reason.dimension]
        code = _CODES.get((reason.code, dimension), reason.code)
        text = sentence(remaining, row, reason._replace(skills=lacking))
        if code != "missing_skill" and keeps_out(remaining.day, tried, row):
            text += " Zones keep other vehicles from it."
        if code not in ("missing_skill", "unreachable"):
            text += _kept_off(remaining, row)
    if locked := [vehicle_id for vehicle_id in tried if remaining.day.routes[vehicle_id].row.locked]:
        text += f" The locked routes of {some(locked, 3)} were left out."
    if row.pinned_vehicle_id:
        text += f" It is pinned to {row.pinned_vehicle_id}."
    elif row.depot_id and not row.aboard_vehicle_id:
        text += f" Only vehicles of depot {row.depot_id} may take it."
    return ReasonRow(row.date, row.id, code, text)


def _kept_off(remaining: OpenProblem, row: DeliveryRow) -> str:
    """Name the vehicles that were ruled out since they have no capacity in one of the order's dimensions."""
    tried = [row.pinned_vehicle_id] if row.pinned_vehicle_id else remaining.vehicle_ids
    for name in (name for name, value in row.amounts + row.collect if value):
        if lacking := [each for each in tried if lacks_capacity(remaining.day.vehicles[each], name)]:
            return f" Give {some(lacking, 3)} a capacity in {name}: a vehicle without one takes no {name}."
    return ""


def unassigned(day: Day, reason: ReasonRow) -> Unassigned:
    return Unassigned.of(day.deliveries[reason.delivery_id], reason.reason_code, reason.reason)
