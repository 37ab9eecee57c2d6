"""Numbers of the solver as the units and sentences that people read."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from data.deliveries import DeliveryRow
from dispatch.clock import optional_clock
from dispatch.day.views.results import Violation
from dispatch.errors import some

Mark = tuple[str, int, str | None]  # a violation's cause, its amount, and the delivery that it concerns

# How the summaries of these events begin, given the vehicle.
DELAYED, OUT_OF_SERVICE = "{} is delayed by", "{} is out of service from"

TIME_CAUSES = frozenset({"late", "shift", "max_work", "break"})
_SENTENCES = {
    "late": "{who} {late} {amount} min late",
    "overweight": "{vehicle} is {amount} kg over its capacity",
    "too_many_units": "{vehicle} is {amount} over its capacity in units",
    "shift": "{vehicle} ends {amount} min after its shift",
    "max_work": "{vehicle} works {amount} min more than it may",
    "break": "{vehicle} starts its break {amount} min too late",
    "trips": "{vehicle} makes more trips than it may, by {amount}",
    "skill": "{vehicle} lacks a skill for {who}",
    "wrong_vehicle": "{who} may not go on {vehicle}, being tied to another vehicle or depot",
    "not_aboard": "{vehicle} does not pick up {who} first",
    "unreachable": "{vehicle} has no road to {who}",
    "under_way": "{vehicle} is already driving to its next stop",
}


def km(metres: float) -> float:
    return round(metres / 1000, 2)


def kg(grams: int) -> float:
    return grams / 1000


def minutes(seconds: int) -> int:
    return round(seconds / 60)


def minutes_over(seconds: int) -> int:
    """An excess, which agrees with the clock times shown beside it but never reads as 0."""
    return max(1, seconds // 60)


def figure(number: float) -> str:
    return f"{number:.3f}".rstrip("0").rstrip(".")


def named(delivery_ids: Iterable[str]) -> str:
    """The first few ids. A bare number would read as an amount, so it gets a `#`."""
    return some((f"#{each}" if each.isdigit() else each for each in delivery_ids), 3)


def windows_of(delivery: DeliveryRow) -> str | None:
    spans = []
    for window in delivery.windows:
        opens, closes = map(optional_clock, window)
        spans.append(
            f"{opens}-{closes}" if opens and closes else f"from {opens}" if opens else f"by {closes}"
        )
    return ", ".join(spans) or None


def worsened(before: Iterable[Mark], after: Iterable[Mark]) -> list[Mark]:
    """The marks that are new or larger."""
    growth: Counter[tuple[str, str | None]] = Counter()
    after = list(after)
    for sign, marks in ((-1, before), (1, after)):
        for cause, amount, delivery_id in marks:
            growth[cause, delivery_id] += sign * amount
    return [mark for mark in after if growth[mark[0], mark[2]] > 0]


def violations(vehicle_id: str, marks: Iterable[Mark]) -> list[Violation]:
    """One for each cause, with its largest amount."""
    by_cause: dict[str, list[Mark]] = defaultdict(list)
    for mark in marks:
        by_cause[mark[0]].append(mark)
    return [_violation(vehicle_id, cause, found) for cause, found in by_cause.items()]


def _violation(vehicle_id: str, cause: str, marks: list[Mark]) -> Violation:
    largest = max(mark[1] for mark in marks)
    amount = (
        minutes_over(largest) if cause in TIME_CAUSES else kg(largest) if cause == "overweight" else largest
    )
    message = _SENTENCES[cause].format(
        vehicle=vehicle_id,
        who=named(mark[2] for mark in marks if mark[2]) or "its depot or handover",
        late="is" if len(marks) == 1 else "are up to",
        amount=figure(amount),
    )
    return Violation(cause=cause, amount=amount, message=message)


def sentence(found: Iterable[Violation]) -> str:
    return "; ".join(violation.message for violation in found)
