"""Violations, windows and lists of ids, in the words that people read."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from data.records.fleet import VehicleRow
from data.records.orders import DeliveryRow
from dispatch.core.clock import optional_clock, window_in_words
from dispatch.core.errors import some
from dispatch.core.language import (
    _,
    isolated,
    local_number,
    ngettext,
    pgettext,
    speaking,
    translatable,
    translatable_forms,
)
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
# Drivers read these too. Of two forms, the first is for one order, or for `crew` one person.
_SENTENCES: dict[str, str | tuple[str, str]] = {
    "late": translatable_forms("{who} is {amount} min late", "{who} are up to {amount} min late"),
    "late_pickup": translatable_forms(
        "the pickup of {who} is {amount} min late", "the pickups of {who} are up to {amount} min late"
    ),
    "overweight": translatable("{vehicle} is {amount} kg over its capacity"),
    "too_many_units": translatable("{vehicle} is {amount} over its capacity in units"),
    "overload": translatable("{vehicle} is {amount} {dimension} over its capacity"),
    "no_capacity": translatable(
        "{vehicle} has {amount} {dimension} to carry, and no capacity in {dimension}"
    ),
    "max_stops": translatable("{vehicle} makes more stops than it may, by {amount}"),
    "max_km": translatable("{vehicle} drives {amount} km more than it may"),
    "not_delivered": translatable("{vehicle} picks up {who} and does not deliver it"),
    "not_unloaded": translatable("{vehicle} does not bring what it collects to the depot"),
    "shift": translatable("{vehicle} ends {amount} min after its shift"),
    "max_work": translatable("{vehicle} works {amount} min more than it may"),
    "break": translatable("{vehicle} starts its break {amount} min too late"),
    "max_ride": translatable_forms(
        "{who} rides {amount} min too long", "{who} ride up to {amount} min too long"
    ),
    "not_first": translatable_forms(
        "{who} is out of turn, and must be first on its trip",
        "{who} are out of turn, and must be first on their trip",
    ),
    "not_last": translatable_forms(
        "{who} is out of turn, and must be last on its trip",
        "{who} are out of turn, and must be last on their trip",
    ),
    "after_last": translatable_forms(
        "{who} is after the stop that must be last on the trip",
        "{who} are after the stop that must be last on the trip",
    ),
    "deliveries_first": translatable_forms(
        "{who} is before a delivery, and {vehicle} must make its deliveries first",
        "{who} are before a delivery, and {vehicle} must make its deliveries first",
    ),
    "crew": translatable_forms(
        "{vehicle} needs {amount} more person for {who}", "{vehicle} needs {amount} more people for {who}"
    ),
    "trips": translatable("{vehicle} makes more trips than it may, by {amount}"),
    "skill": translatable("{vehicle} lacks a skill for {who}"),
    "zone": translatable_forms(
        "{who} is outside the zones of {vehicle}", "{who} are outside the zones of {vehicle}"
    ),
    "wrong_vehicle": translatable("{who} may not go on {vehicle}, being tied to another vehicle or depot"),
    "not_aboard": translatable("{vehicle} does not pick up {who} first"),
    "unreachable": translatable("{vehicle} has no road to {who}"),
    "under_way": translatable("{vehicle} is already driving to its next stop"),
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
    names = [f"#{each}" if each.isdigit() else each for each in delivery_ids]
    first = ", ".join(map(isolated, names[:3]))
    return _("{names} and {more} more", names=first, more=len(names) - 3) if names[3:] else first


def windows_of(delivery: DeliveryRow) -> str | None:
    return ", ".join(window_in_words(*map(optional_clock, window)) for window in delivery.windows) or None


def printed_windows(place: DeliveryRow) -> str:
    return ", ".join(filter(None, (_printed_window(*map(optional_clock, each)) for each in place.windows)))


def _printed_window(start: str | None, end: str | None) -> str:
    if start and end:
        return f"{start}–{end}"
    return _("from {time}", time=start) if start else _("by {time}", time=end) if end else ""


def collecting(order: DeliveryRow, name: str | None) -> str:
    """Return the title of a pickup. A shipment is collected for its customer, not from them."""
    if not name:
        return pgettext("title of a pickup", "Collect")
    return (
        _("Collect for {name}", name=name)
        if order.kind == "shipment"
        else _("Collect from {name}", name=name)
    )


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
    """Return one for each cause, with its largest amount, in the desk's words."""
    with speaking(None):
        return spoken_violations(vehicle_id, found)


def spoken_violations(vehicle_id: str, found: Iterable[RouteViolation]) -> list[Violation]:
    groups: dict[tuple[str, str | None, bool], list[RouteViolation]] = defaultdict(list)
    for violation in found:
        groups[violation.cause, violation.dimension, bool(violation.allowed)].append(violation)
    return [_violation(vehicle_id, alike) for alike in groups.values()]


def _violation(vehicle_id: str, alike: list[RouteViolation]) -> Violation:
    own_cause, largest, dimension, allowed, _order = max(alike, key=lambda each: each.amount)
    cause = _CAUSES.get((own_cause, dimension), own_cause)
    amount = (
        minutes_over(largest)
        if cause in TIME_CAUSES
        else km(largest)
        if cause == "max_km"
        else largest / parts_of(dimension if dimension and cause != "sequence" else "units")
    )
    forms = _SENTENCES[(f"not_{dimension}" if dimension else "after_last") if cause == "sequence" else cause]
    values = {
        "vehicle": vehicle_id,
        "who": named(each.delivery_id for each in alike if each.delivery_id) or _("its depot or handover"),
        "amount": local_number(amount, "0.###"),
        "dimension": dimension,
    }
    count = amount if cause == "crew" else len(alike)
    message = _(forms, **values) if isinstance(forms, str) else ngettext(*forms, count, **values)
    if allowed:
        message = _("{violation}, as allowed", violation=message)
    cause = "overload" if cause == "no_capacity" else cause
    return Violation(cause=cause, amount=amount, message=message, allowed=allowed or None)


def sentence(vehicle_id: str, found: Iterable[RouteViolation]) -> str:
    return "; ".join(violation.message for violation in violations(vehicle_id, found))
