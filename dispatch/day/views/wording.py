"""Violations, windows and lists of ids, in the words that people read."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from data.records.fleet import VehicleRow
from data.records.orders import DeliveryRow
from dispatch.core.clock import optional_clock, window_in_words
from dispatch.core.errors import some
from dispatch.core.messages import Message
from dispatch.core.wording import counted
from dispatch.day.messages import Say
from dispatch.day.model.cargo import lacks_capacity, parts_of
from dispatch.day.model.route import RouteViolation
from dispatch.day.model.units import km, minutes_over
from dispatch.day.views.results import Violation

TIME_CAUSES = frozenset({"late", "late_pickup", "shift", "max_work", "break", "max_ride"})
TURN_CAUSES = frozenset({"sequence", "deliveries_first"})
FORCEABLE_CAUSES = TIME_CAUSES | TURN_CAUSES | {"under_way"}
_SENTENCES = {
    "late": "{who} {late} {amount} min late",
    "late_pickup": "the pickup of {who} {late} {amount} min late",
    "overweight": "{vehicle} is {amount} kg over its capacity",
    "too_many_units": "{vehicle} is {amount} over its capacity in units",
    "overload": "{vehicle} is {amount} {dimension} over its capacity",
    "no_capacity": "{vehicle} has {amount} {dimension} to carry, and no capacity in {dimension}",
    "max_stops": "{vehicle} makes more stops than it may, by {amount}",
    "max_km": "{vehicle} drives {amount} km more than it may",
    "not_delivered": "{vehicle} picks up {who} and does not deliver it",
    "not_unloaded": "{vehicle} does not bring what it collects to the depot",
    "shift": "{vehicle} ends {amount} min after its shift",
    "max_work": "{vehicle} works {amount} min more than it may",
    "break": "{vehicle} starts its break {amount} min too late",
    "max_ride": "{who} {rides} {amount} min too long",
    "sequence": "{who} {be} out of turn, and must be {dimension} on {their} trip",
    "after_last": "{who} {be} after the stop that must be last on the trip",
    "deliveries_first": "{who} {be} before a delivery, and {vehicle} must make its deliveries first",
    "crew": "{vehicle} needs {amount} more {people} for {who}",
    "trips": "{vehicle} makes more trips than it may, by {amount}",
    "skill": "{vehicle} lacks a skill for {who}",
    "zone": "{who} {be} outside the zones of {vehicle}",
    "wrong_vehicle": "{who} may not go on {vehicle}, being tied to another vehicle or depot",
    "not_aboard": "{vehicle} does not pick up {who} first",
    "unreachable": "{vehicle} has no road to {who}",
    "under_way": "{vehicle} is already driving to its next stop",
}
_CAUSES = {
    ("overload", "kg"): "overweight",
    ("overload", "units"): "too_many_units",
    ("max_distance", None): "max_km",
}


def figure(number: float) -> str:
    return f"{number:.3f}".rstrip("0").rstrip(".")


def named(delivery_ids: Iterable[str]) -> str:
    """The first few ids. A bare number would read as an amount, so it gets a `#`."""
    return some((f"#{each}" if each.isdigit() else each for each in delivery_ids), 3)


def windows_of(delivery: DeliveryRow) -> str | None:
    return ", ".join(window_in_words(*map(optional_clock, window)) for window in delivery.windows) or None


def printed_windows(place: DeliveryRow) -> str:
    return (windows_of(place) or "").replace("-", "–")


def collecting(order: DeliveryRow, name: str | None) -> str:
    """Return the title of a pickup. A shipment is collected for its customer, not from them."""
    return f"Collect {'for' if order.kind == 'shipment' else 'from'} {name}" if name else "Collect"


def quantity(dimension: str, amount: int) -> str:
    """One of the solver's amounts."""
    return (
        counted(amount, "unit")
        if dimension == "units"
        else f"{figure(amount / parts_of(dimension))} {dimension}"
    )


def notes_on_missing_capacities(vehicles: Sequence[VehicleRow], dimensions: Iterable[str]) -> list[Message]:
    notes = []
    for name in dimensions:
        if lacking := [row.id for row in vehicles if lacks_capacity(row, name)]:
            them = "it" if len(lacking) == 1 else "them"
            notes.append(Say.MISSING_CAPACITY(dimension=name, vehicles=some(lacking, 3), them=them))
    return notes


def no_location(delivery: DeliveryRow) -> str:
    subject = "It" if delivery.lat is None else "Its pickup"
    return f"{subject} has no location. Give it coordinates or a map link, or look up its address."


def not_planned(delivery: DeliveryRow) -> str:
    if delivery.aboard_vehicle_id:
        return f"Its parcel is in {delivery.aboard_vehicle_id}, which has broken down."
    return "It was added or taken off its route after the day was planned."


def when_last_tried(reason: str) -> str:
    return f"When last tried: {reason}"


def violations(vehicle_id: str, found: Iterable[RouteViolation]) -> list[Violation]:
    """One for each cause, with its largest amount."""
    groups: dict[tuple[str, str | None, bool], list[RouteViolation]] = defaultdict(list)
    for violation in found:
        groups[violation.cause, violation.dimension, bool(violation.allowed)].append(violation)
    return [_violation(vehicle_id, alike) for alike in groups.values()]


def _violation(vehicle_id: str, alike: list[RouteViolation]) -> Violation:
    own_cause, largest, dimension, allowed, _ = max(alike, key=lambda each: each.amount)
    cause = _CAUSES.get((own_cause, dimension), own_cause)
    amount = (
        minutes_over(largest)
        if cause in TIME_CAUSES
        else km(largest)
        if cause == "max_km"
        else largest / parts_of(dimension if dimension and cause != "sequence" else "units")
    )
    message = _SENTENCES["after_last" if cause == "sequence" and not dimension else cause].format(
        vehicle=vehicle_id,
        who=named(each.delivery_id for each in alike if each.delivery_id) or "its depot or handover",
        late="is" if len(alike) == 1 else "are up to",
        rides="rides" if len(alike) == 1 else "ride up to",
        be="is" if len(alike) == 1 else "are",
        their="its" if len(alike) == 1 else "their",
        people="person" if amount == 1 else "people",
        amount=figure(amount),
        dimension=dimension,
    )
    cause = "overload" if cause == "no_capacity" else cause
    return Violation(
        cause=cause, amount=amount, message=message + ", as allowed" * allowed, allowed=allowed or None
    )


def sentence(vehicle_id: str, found: Iterable[RouteViolation]) -> str:
    return "; ".join(violation.message for violation in violations(vehicle_id, found))
