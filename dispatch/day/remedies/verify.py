"""What would serve unassigned deliveries. An idea becomes a remedy only when the schedule accepts it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from data.day.plans import ReasonRow
from data.records.orders import DeliveryRow
from dispatch.core.errors import DispatchError, some
from dispatch.day.model.day import Day
from dispatch.day.model.units import km
from dispatch.day.planning.apply_solution import retime
from dispatch.day.planning.open_problem import OpenProblem
from dispatch.day.planning.placement import place_anywhere
from dispatch.day.planning.reasons import offerable, reasons_for, unassigned
from dispatch.day.remedies.apply import Alteration, serve
from dispatch.day.remedies.candidates import Idea, extra_vehicles, one_more_trip, splits
from dispatch.day.remedies.relaxations import relaxations
from dispatch.day.views.results import Remedy, Unassigned
from dispatch.day.views.wording import not_planned, when_last_tried
from dispatch.places.travel import RoadsDownError
from solver.budget import Budget

BEYOND_ANY_VEHICLE = ("no_location", "unreachable", "unknown_dimension")
_MOST_FOR_ONE_VEHICLE = 60
_TRIPS_TRIED = 3


class Trial(NamedTuple):
    """An idea that works, the day that it leads to, and the deliveries that it serves."""

    idea: Idea
    day: Day
    served: list[str]


def advise(
    day: Day, rows: Sequence[DeliveryRow], vehicle_ids: Sequence[str], budget: Budget
) -> list[Unassigned]:
    """Each delivery's reason as the routes now stand, with its remedies, for as many as there is time."""
    offered, barred = offerable(day, rows, vehicle_ids)
    retime(day)
    remaining = OpenProblem(day, vehicle_ids, offered) if offered else None
    found = []
    for row in rows:
        if remaining and row.id not in barred:
            advice = _advice(day, row, *_diagnosis(remaining, row, budget))
        else:
            advice = _advice(day, row, barred[row.id], ())
        if budget.ran_out:  # so this advice may be incomplete
            break
        found.append(advice)
    return found


def remedies_for_all(day: Day, left_out: Sequence[Unassigned]) -> list[Remedy] | None:
    """One more trip or vehicle, if it serves several of these deliveries, of which some have own remedies."""
    hopeful = (each for each in left_out if each.reason_code not in (*BEYOND_ANY_VEHICLE, "not_planned"))
    others = [each.delivery_id for each in islice(hopeful, _MOST_FOR_ONE_VEHICLE)]
    own = [(each.delivery_id, remedy) for each in left_out for remedy in each.remedies or ()]
    reloading = {remedy.arguments["vehicle_id"]: name for name, remedy in own if remedy.kind == "extra_trip"}
    trips = [
        trial
        for vehicle_id, name in islice(reloading.items(), _TRIPS_TRIED)
        for trial in _filled(day, day.find([name, *others]), [one_more_trip(day, day.vehicles[vehicle_id])])
    ]
    trials = sorted(trips, key=lambda trial: -len(trial.served))[:1]
    if leader := next((name for name, remedy in own if remedy.kind == "extra_vehicle"), None):
        rows = day.find([leader, *others])
        for ideas in extra_vehicles(day, rows[0]):
            trials += _filled(day, rows, ideas)
    return [
        _remedy(day, idea, trial, served, f"it serves {len(served)} of the {len(left_out)} unassigned")
        for idea, trial, served in trials
        if len(served) > 1
    ] or None


def _filled(day: Day, rows: Sequence[DeliveryRow], ideas: Iterable[Idea]) -> Iterator[Trial]:
    """The first idea that serves the first delivery, with those of the others that then fit its vehicle."""
    for idea, trial, _ in islice(_accepted(day, rows[0], ideas), 1):
        place_anywhere(trial, rows[1:], [trial.serving[rows[0].id]])
        yield Trial(idea, trial, [row.id for row in rows if row.id in trial.serving])


def _diagnosis(remaining: OpenProblem, row: DeliveryRow, budget: Budget) -> tuple[ReasonRow, Iterable[Idea]]:
    if found := remaining.solution.cheapest(remaining.index[row.id], budget=budget):
        vehicle_id = remaining.vehicle_ids[found.vehicle]
        tried = remaining.day.reasons.get(row.id) or remaining.day.records.last_reason(row.id)
        past = when_last_tried(tried.reason) if tried else not_planned(row)
        reason = ReasonRow(row.date, row.id, "not_planned", f"{past} It fits {vehicle_id} now.")
        return reason, [Idea("insert", "Add it as it is", Alteration(vehicle_id))]
    reason = reasons_for(remaining, [remaining.index[row.id]])[row.id]
    return reason, relaxations(remaining, row, reason.reason_code, budget)


def _advice(day: Day, row: DeliveryRow, reason: ReasonRow, ideas: Iterable[Idea]) -> Unassigned:
    advice, accepted = unassigned(day, reason), []
    if reason.reason_code not in BEYOND_ANY_VEHICLE:
        accepted = list(_accepted(day, row, ideas))
        if reason.reason_code in ("too_heavy", "too_many_units", "too_large"):
            accepted += _best_split(day, row)
        if reason.reason_code != "not_planned" and not row.pinned_vehicle_id:
            for vehicles_to_add in extra_vehicles(day, row):
                accepted += islice(_accepted(day, row, vehicles_to_add), 1)
    advice.remedies = []
    for idea, trial, served in accepted:
        vehicle_id = trial.serving[served[0]]
        eta = day.clock.shown(trial.routes[vehicle_id].stop_of(served[0]).eta_s)
        outcome = f"{vehicle_id} serves it at {eta}"
        if parts := idea.change.split_into:
            vehicles = some(sorted({trial.serving[each] for each in served}))
            outcome = f"{'all' if len(served) == parts else len(served)} of them fit, on {vehicles}"
        advice.remedies.append(_remedy(day, idea, trial, [row.id], outcome))
    return advice


def _best_split(day: Day, row: DeliveryRow) -> list[Trial]:
    """The fewest parts that all find a place, or else the split that serves the largest share."""
    tried = []
    for trial in _accepted(day, row, splits(day, row)):
        tried.append((len(trial.served) / (trial.idea.change.split_into or 1), trial))
        if tried[-1][0] == 1:
            break
    return [max(tried, key=lambda pair: pair[0])[1]] if tried else []


def _accepted(day: Day, delivery: DeliveryRow, ideas: Iterable[Idea]) -> Iterator[Trial]:
    for idea in ideas:
        trial = day.fork()
        try:
            served = serve(trial, delivery, idea.change)
        except RoadsDownError:
            raise
        except DispatchError:
            continue
        yield Trial(idea, trial, served)


def _remedy(day: Day, idea: Idea, trial: Day, asked: list[str], outcome: str) -> Remedy:
    before = sum(day.route(each).row.distance_m for each in trial.routes if each in day.vehicles)
    after = sum(route.row.distance_m for route in trial.routes.values())
    return Remedy(
        kind=idea.kind,
        description=f"{idea.words}: {outcome}.",
        added_km=km(after - before),
        tool="apply_remedy",
        arguments=idea.change.call(day, *asked),
        driver_off=idea.driver_off or None,
    )
