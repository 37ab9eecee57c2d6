"""What would serve an unassigned delivery. An idea becomes a remedy only when the schedule accepts it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from data.deliveries import DeliveryRow
from data.plans import ReasonRow
from dispatch.clock import to_clock
from dispatch.day.model.day import Day
from dispatch.day.planning.open_problem import OpenProblem, eta_of
from dispatch.day.planning.reasons import reasons_for, screened, unassigned
from dispatch.day.remedies.apply import Alteration, alter
from dispatch.day.remedies.candidates import Idea, extra_vehicles, relaxations
from dispatch.day.views.read import not_planned
from dispatch.day.views.results import Remedy, Unassigned
from dispatch.day.views.wording import km

_BEYOND_ANY_VEHICLE = ("no_location", "unreachable")


def advised(day: Day, rows: Sequence[DeliveryRow], vehicle_ids: Sequence[str]) -> list[Unassigned]:
    """Each delivery's reason as the routes now stand, with its remedies."""
    offered, barred = screened(day, rows, vehicle_ids)
    advice = {row.id: _advice(day, row, barred[row.id], ()) for row in rows if row.id in barred}
    if offered:
        rest = OpenProblem(day, vehicle_ids, offered)
        advice |= {row.id: _advice(day, row, *_diagnosis(rest, row)) for row in offered}
    return [advice[row.id] for row in rows]


def _diagnosis(rest: OpenProblem, row: DeliveryRow) -> tuple[ReasonRow, Iterable[Idea]]:
    if found := rest.fleet.cheapest(rest.index[row.id]):
        vehicle_id = rest.vehicle_ids[found.vehicle]
        reason = ReasonRow(row.date, row.id, "not_planned", f"{not_planned(row)} It fits {vehicle_id}.")
        return reason, [Idea("insert", "Add it as it is", Alteration(vehicle_id))]
    reason = reasons_for(rest, [rest.index[row.id]])[row.id]
    return reason, relaxations(rest, row, reason.reason_code)


def _advice(day: Day, row: DeliveryRow, reason: ReasonRow, ideas: Iterable[Idea]) -> Unassigned:
    advice = unassigned(reason)
    advice.remedies = []
    if reason.reason_code not in _BEYOND_ANY_VEHICLE:
        advice.remedies += _verified(day, row, ideas)
        if reason.reason_code != "not_planned" and not row.pinned_vehicle_id:
            advice.remedies += islice(_verified(day, row, extra_vehicles(day, row)), 1)
    return advice


def _verified(day: Day, delivery: DeliveryRow, ideas: Iterable[Idea]) -> Iterator[Remedy]:
    for idea in ideas:
        trial = day.fork()
        vehicle_id = alter(trial, delivery, idea.change)
        rest = OpenProblem(trial, [vehicle_id], [trial.deliveries[delivery.id]])
        if found := rest.fleet.cheapest(rest.offered[0], [0]):
            rest.adopt(0, found.schedule.route)
            before = day.runs[vehicle_id].row.distance_m if vehicle_id in day.runs else 0
            eta = to_clock(eta_of(found, rest.offered[0]))
            yield Remedy(
                kind=idea.kind,
                description=f"{idea.words}: {vehicle_id} serves it at {eta}.",
                added_km=km(trial.runs[vehicle_id].row.distance_m - before),
                tool="apply_remedy",
                arguments=idea.change.call(day, delivery.id),
            )
