"""What is said of a new plan."""

from collections.abc import Iterator, Sequence
from itertools import chain

from data.records.fleet import all_outages
from dispatch.core.desk import Desk
from dispatch.core.errors import some
from dispatch.core.messages import Message
from dispatch.core.settings import RATES
from dispatch.core.wording import counted, did
from dispatch.day.messages import Say
from dispatch.day.model.day import Day
from dispatch.day.model.units import kg, km
from dispatch.day.views.wording import figure, notes_on_missing_capacities
from dispatch.places.road_area import outside_notes
from dispatch.places.served_places import fleet_places, order_places


def remarks_on(desk: Desk, day: Day) -> Iterator[Message]:
    planned_before = day.find(each for route in day.stored_routes.values() for each in route.open_ids)
    if dropped := [row.id for row in planned_before if row.id not in day.serving and row.unfinished]:
        yield Say.DROPPED(ids=some(dropped))
    out = {outage.vehicle_id for outage in all_outages(desk.db) if outage.covers(day.date)}
    if out and any(each.reason_code != "no_location" for each in day.reasons.values()):
        yield Say.PLANNED_WITHOUT(date=day.date, vehicles=some(sorted(out)))
    fleet = fleet_places(day.depots.values(), (row for row in day.vehicles.values() if row.active))
    yield from outside_notes(desk, chain(fleet, order_places(day.deliveries.values())))
    unknown = sum(day.deliveries[each].weight_kg is None for each in day.serving)
    if unknown and (day.plan.assumed_g or any(row.capacity_kg for row in day.vehicles.values())):
        mean = f"counted as {figure(kg(day.plan.assumed_g))} kg each, the day's mean"
        how = mean if day.plan.assumed_g else "so capacity in kg was not checked"
        weights = f"{counted(unknown, 'weight')} {'is' if unknown == 1 else 'are'}"
        yield Say.UNKNOWN_WEIGHTS(weights=weights, treatment=how)
    if not any(row.sample for row in day.deliveries.values()) and any(
        day.vehicles[each].sample and day.routes[each].stops for each in day.routes
    ):
        yield Say.SAMPLE_VEHICLES()
    yield from _on_assumed_reloads(day)
    orders = (row for row in day.deliveries.values() if row.unfinished)
    in_use = {name for row in orders for name, value in row.amounts + row.collect if value}
    working = [day.vehicles[each] for each in day.working()]
    yield from notes_on_missing_capacities(working, [name for name in day.dimensions if name in in_use])


def _on_assumed_reloads(day: Day) -> Iterator[Message]:
    depots = {
        route.row.depot
        for route in day.routes.values()
        if route.row.depot.assumed_for(route.row.vehicle) and any(stop.kind == "load" for stop in route.steps)
    }
    if depots:
        minutes = max(depot.assumed_reload_min or 0 for depot in depots)
        yield Say.ASSUMED_RELOAD(depots=some(sorted(depot.id for depot in depots)), minutes=minutes)


def default_rates(days: Sequence[Day]) -> str:
    """Name the rates that a vehicle with a route has none of its own for."""
    vehicles = [route.row.vehicle for day in days for route in day.routes.values() if route.exists]
    return ", ".join(
        f"{getattr(days[0].settings, name):g} {unit}"
        for name, unit in zip(RATES, ("for a vehicle", "per km", "per hour"), strict=True)
        if any(getattr(vehicle, name) is None for vehicle in vehicles)
    )


def summary_of(dates: Sequence[str], days: Sequence[Day], kept: int, repeats: int, *, dry_run: bool) -> str:
    """Of `repeats` orders that have a usual driver, `kept` are with them."""
    routes = [route for day in days for route in day.routes.values() if route.exists]
    served = {(stop.date, stop.delivery_id) for route in routes for stop in route.stops if stop.delivery_id}
    period = dates[0] if len(dates) == 1 else f"{dates[0]} to {dates[-1]}"
    parts = [
        f"{did('plan', dry_run)} {period}: {counted(len(served), 'delivery')} on "
        f"{counted(len(routes), 'route')}, {km(sum(route.row.distance_m for route in routes)):.1f} km, "
        f"{sum(len(day.waiting()) for day in days)} unassigned"
    ]
    if added := sum(len(day.copies) for day in days):
        parts.append(f"{counted(added, 'standing order')} added")
    if repeats:
        parts.append(f"{kept:,} of {repeats:,} with their usual driver")
    return "; ".join(parts)
