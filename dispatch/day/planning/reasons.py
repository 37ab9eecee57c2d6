"""Why a delivery is on no route, in words with numbers."""

from collections.abc import Collection, Iterable

from data.deliveries import DeliveryRow
from data.plans import ReasonRow
from dispatch.day.model.day import Day
from dispatch.day.model.route import point_of
from dispatch.day.model.units import kg, minutes, minutes_over
from dispatch.day.planning.open_problem import OpenProblem
from dispatch.day.views import wording
from dispatch.day.views.results import Unassigned
from dispatch.day.views.wording import NO_LOCATION, figure
from dispatch.errors import some
from dispatch.places.plausibility import point_fault
from dispatch.wording import counted
from solver.budget import Budget
from solver.insertion.reasons import Reason, explain
from solver.roads.router import OFF_ROAD_M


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
        if row.lat is None:
            code, text = "no_location", NO_LOCATION
        elif fault := point_fault(point_of(row), depots):
            code, text = "no_location", f"Its location {fault}."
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
    code = (
        ("too_heavy", "too_many_units")[reason.dimension or 0] if reason.code == "too_large" else reason.code
    )
    return ReasonRow(row.date, row.id, code, text)


def unassigned(reason: ReasonRow) -> Unassigned:
    return Unassigned.model_validate(reason._asdict())


def _sentence(remaining: OpenProblem, row: DeliveryRow, reason: Reason) -> str:
    day, needed, available = remaining.day, reason.needed, reason.available
    vehicle = "" if reason.vehicle is None else remaining.vehicle_ids[reason.vehicle]
    short = needed - available
    load = f"{figure(kg(needed))} kg" if reason.dimension == 0 else counted(needed, "unit")
    room, excess = (f"{figure(kg(n))} kg" if reason.dimension == 0 else str(n) for n in (available, short))
    if reason.dimension == 0 and row.weight_kg is None:
        load = f"an assumed {load}"
    match reason.code:
        case "too_large":
            text = f"It is {load}, {excess} more than the largest vehicle allowed takes ({vehicle}, {room})."
        case "fleet_full":
            text = (
                f"It is {load}, and the most room left on a vehicle that could take it is {room} ({vehicle})."
            )
        case "missing_skill":
            text = f"No vehicle allowed has {', '.join(row.skills)}"
            text += (
                f"; {vehicle} lacks only {some(sorted(reason.skills))}."
                if reason.skills != {*row.skills}
                else "."
            )
        case "window_unreachable":
            text = (
                f"Its window closes at {day.clock.shown(available)}, and the earliest arrival is "
                f"{day.clock.shown(needed)} ({vehicle}), {minutes_over(short)} min too late."
            )
        case "outside_shift" if reason.measure == "clock":
            text = (
                f"Serving it alone, {vehicle} would finish at {day.clock.shown(needed)}, "
                f"{minutes_over(short)} min after its shift ends at {day.clock.shown(available)}."
            )
        case "outside_shift":
            most = available // 60
            text = f"Serving it alone takes {most + minutes_over(short)} min; {vehicle} may work {most} min."
        case "no_time_left":
            within = f" within its window ({wording.windows_of(row)})" if row.windows else ""
            work = f"the drive and {minutes(needed)} min of service"
            text = f"No vehicle with room has time for {work}{within}."
        case "unreachable":
            text = _no_road(day, row)
        case "no_vehicle":
            text = "No vehicle in service may take it."
    return text


def _no_road(day: Day, row: DeliveryRow) -> str:
    text = f"No road leads to {row.lat}, {row.lon} and back."
    if (road := day.records.nearest_road(point_of(row))) and road[1] > OFF_ROAD_M:
        text += f" The nearest road is {road[1] / 1000:.1f} km away, at {road[0][0]}, {road[0][1]}."
    return text
