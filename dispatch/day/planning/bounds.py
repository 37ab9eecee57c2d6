"""The least that one more delivery can add to each stored route, found without timing any."""

import math
from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from data.records.orders import DeliveryRow
from dispatch.day.model.costs import rates_of
from dispatch.day.model.day import Day
from dispatch.day.model.route import Point, end_of, point_of, start_of
from dispatch.places.networks import Network
from dispatch.places.profiles import profile_of
from solver.model.problem import Rates
from solver.model.travel import Movers, VehicleTravel

_RATES = {"distance": Rates(per_metre=1), "time": Rates(per_second=1)}


def least_prices(day: Day, delivery: DeliveryRow, vehicle_ids: Sequence[str]) -> dict[str, float]:
    """Return a lower bound on the delivery's price on each vehicle, under the plan's objective.

    Loading and fetching are left out, since they only add to the price. The added time may be absorbed by
    waiting, and it shrinks if it moves later legs out of a rush.
    """
    ahead = day.records.paths_ahead()
    paths, open_ended = zip(*(_path(day, each, ahead.get(each, ())) for each in vehicle_ids), strict=True)
    visits = [delivery.at("pickup"), delivery] if delivery.awaits_pickup else [delivery]
    detours = [_detours(day, vehicle_ids, paths, open_ended, point_of(each)) for each in visits]
    metres, seconds = np.max(detours, axis=0)
    service = min(map(day.service_s, visits))
    factors = day.traffic.factors
    least = {}
    for vehicle_id, distance, drive in zip(vehicle_ids, metres.tolist(), seconds.tolist(), strict=True):
        vehicle, row = day.vehicles[vehicle_id], day.stored_rows.get(vehicle_id)
        rates = _RATES.get(day.plan.objective) or rates_of(vehicle, day.settings)
        waiting = sum(stop[2] for stop in ahead.get(vehicle_id, ()))
        lightest, heaviest = (min(factors), max(factors)) if profile_of(vehicle).has_motor else (1, 1)
        delay = drive * lightest + (service if distance else 0)
        work = max(0, delay * lightest / heaviest - waiting)
        least[vehicle_id] = rates.cost(distance, work, fixed=not row)
    return least | dict.fromkeys(day.routes, -math.inf)


def _path(day: Day, vehicle_id: str, stops: Sequence[tuple[float, float, int]]) -> tuple[list[Point], bool]:
    """The places that lie ahead, and whether the route ends at its last stop."""
    row, vehicle = day.stored_rows.get(vehicle_id), day.vehicles[vehicle_id]
    depot = day.depot_point(vehicle_id)
    left, end = row and row.progress, end_of(vehicle, depot)
    origin = (left.from_lat, left.from_lon) if left else start_of(vehicle, depot)
    return [origin, *(stop[:2] for stop in stops), *filter(None, [end])], end is None


def _detours(
    day: Day,
    vehicle_ids: Sequence[str],
    paths: Sequence[list[Point]],
    open_ended: Sequence[bool],
    point: Point,
) -> np.ndarray:
    """Return each vehicle's shortest detour by way of the point, as a row of metres and one of seconds."""
    points = [each for path in paths for each in path]
    owners = np.repeat(np.arange(len(paths)), [len(path) for path in paths])
    networks: dict[Network, int] = {}
    movers = Movers.of(day.movers(vehicle_ids, networks))
    travel = VehicleTravel(day.travel([*points, point], networks), movers.at(owners))
    places, door = np.arange(len(points)), np.array(len(points))
    there, back = np.array(travel.legs(places, door)), np.array(travel.legs(door, places))
    ends = np.array(list(accumulate(map(len, paths))))
    following = places + 1
    following[ends - 1] = ends - 1
    detours = there + back[:, following] - np.array(travel.legs(places, following))
    last_stops = ends[list(open_ended)] - 1
    detours[:, last_stops] = there[:, last_stops]
    return np.minimum.reduceat(detours, [0, *ends[:-1]], axis=1)
