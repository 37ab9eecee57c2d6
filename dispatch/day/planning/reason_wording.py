"""The solver's reason for leaving a delivery out, as a sentence with numbers."""

from data.day.plans import RULE_REASONS
from data.records.fleet import VehicleRow
from data.records.orders import DeliveryRow
from dispatch.core.errors import some
from dispatch.day.model.breaks import most_work_s
from dispatch.day.model.cargo import lacks_capacity
from dispatch.day.model.day import Day
from dispatch.day.model.rides import ride_limit_s
from dispatch.day.model.route import point_of
from dispatch.day.model.units import km, minutes, minutes_over
from dispatch.day.planning.open_problem import OpenProblem
from dispatch.day.views import wording
from dispatch.places.profiles import profile_of
from solver.insertion.reasons import Reason
from solver.model.amounts import fits
from solver.model.problem import HORIZON
from solver.roads.router import OFF_ROAD_M


def sentence(remaining: OpenProblem, row: DeliveryRow, reason: Reason) -> str:
    day, needed, available = remaining.day, reason.needed, reason.available
    vehicle = "" if reason.vehicle is None else remaining.vehicle_ids[reason.vehicle]
    if reason.dimension is not None:
        return _no_room(day, row, reason, day.dimensions[reason.dimension], vehicle)
    if reason.code in RULE_REASONS:
        return _against_a_rule(day, row, reason, vehicle)
    if reason.measure in ("clock", "seconds"):
        return _no_time(day, row, reason, vehicle)
    match reason.code:
        case "missing_skill":
            nobody = f"No vehicle allowed has {', '.join(row.skills)}"
            if reason.skills == {*row.skills}:
                return f"{nobody}."
            return f"{nobody}; {vehicle} lacks only {some(sorted(reason.skills))}."
        case "crew":
            return f"It needs {needed} people, and the largest crew allowed has {available} ({vehicle})."
        case "max_stops":
            return f"With it, {vehicle} would make {needed} stops and may make {available}."
        case "max_distance":
            return f"With it, {vehicle} would drive {km(needed):g} km and may drive {km(available):g}."
        case "unreachable":
            return _no_road(remaining, row)
    return "No vehicle in service may take it."


def _no_room(day: Day, row: DeliveryRow, reason: Reason, dimension: str, vehicle: str) -> str:
    load, room, excess = (
        wording.quantity(dimension, amount)
        for amount in (reason.needed, reason.available, reason.needed - reason.available)
    )
    own = day.cargo.goods(row)[day.dimensions.index(dimension)] == reason.needed
    assumed = "an assumed " if own and dimension == "kg" and row.weight_kg is None else ""
    subject = f"It is {assumed}{load}" if own else f"It has {load} to collect"
    if lacks_capacity(day.vehicles[vehicle], dimension):
        return f"{subject}, and no vehicle allowed has room for that."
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
        after = " after its pickup" if row.awaits_pickup and window == "window" else ""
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


def _against_a_rule(day: Day, row: DeliveryRow, reason: Reason, vehicle: str) -> str:
    if reason.code == "max_ride" and vehicle:
        most, over = reason.available // 60, minutes_over(reason.needed - reason.available)
        return (
            f"Even on a direct run it would ride {most + over} min ({vehicle}), and it may ride {most} min."
        )
    if reason.code == "break" and vehicle:
        return _no_break(day.vehicles[vehicle])
    if reason.code == "sequence" and row.sequence:
        return f"It must be the {row.sequence} stop of its trip, and no trip has that place free in time."
    ride = "another order's ride"
    if ride_limit_s(row) < HORIZON:
        ride = f"its ride (at most {row.max_ride_min:g} min), or another order's,"
    obstacles = {
        "max_ride": f"make {ride} too long",
        "break": "make a driver work too long without a break",
        "sequence": "keep another order from being the first or the last of its trip",
        "deliveries_first": "make a vehicle collect before a delivery, though it must deliver first",
    }
    return f"The best place with room and time for it would {obstacles[reason.code]}."


def _no_break(vehicle: VehicleRow) -> str:
    cannot = f"Even serving it alone, {vehicle.id} could not take its {vehicle.break_min:g} min break"
    if (work := most_work_s(vehicle)) == HORIZON:
        return f"{cannot} within its window. Widen that window to allow it."
    way_out = "a larger break_after_min"
    if vehicle.break_after_min is None:
        way_out = f"a break_after_min above {work // 60}, or a break window with an end"
    return f"{cannot} after at most {work // 60} min of work. To allow it, give {vehicle.id} {way_out}."


def _no_road(remaining: OpenProblem, row: DeliveryRow) -> str:
    day = remaining.day
    ends = [row.at("pickup")] * row.awaits_pickup + [row]
    names = [end.address or "{}, {}".format(*point_of(end)) for end in ends]
    off_road = [
        f"{name} is {metres / 1000:.1f} km from the nearest road, which is at {road[0]}, {road[1]}."
        for name, end in zip(names, ends, strict=True)
        for road, metres in filter(None, [day.records.nearest_road(point_of(end))])
        if metres > OFF_ROAD_M
    ]
    within = " within the area that the map is clipped to" if day.records.road_area() else ""
    leads = f"leads to {' and on to '.join(names)} and back{within}"
    able = _able_to_carry(remaining, row)
    if {profile_of(day.vehicles[each]) for each in able} < {
        profile_of(each) for each in day.vehicles.values()
    }:
        leads = f"that is open to {some(able, 3)} {leads}, and no other vehicle can take it"
    return " ".join(off_road) or f"No road {leads}."


def _able_to_carry(remaining: OpenProblem, row: DeliveryRow) -> list[str]:
    """Return the vehicles that may take the order and are large enough for it."""
    index, problem = remaining.index[row.id], remaining.problem
    return [
        remaining.vehicle_ids[each]
        for each in remaining.solution.takers(index)
        if fits(problem.deliveries[index].room, problem.vehicles[each].capacity)
    ]
