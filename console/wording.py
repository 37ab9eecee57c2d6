"""How records and changes are put into words."""

from collections.abc import Iterable, Mapping
from datetime import date

from pydantic import BaseModel

from console.day import Day
from console.keys import worded
from console.themes import ACCENT, BAD, GOOD, MUTED, PLAIN, WARN
from console.widgets.text import Line, Span, bar, joined, spans
from dispatch.core.clock import window_in_words
from dispatch.core.errors import some
from dispatch.core.messages import Message
from dispatch.core.paging import LEFT_OUT
from dispatch.core.weekdays import shown_weekdays
from dispatch.core.wording import capped, counted
from dispatch.day.views.results import (
    Change,
    Planned,
    Reassigned,
    Route,
    ServiceChange,
    Stop,
    Totals,
    Violation,
)
from dispatch.editing.bulk import Joined
from dispatch.office.history import Activity
from dispatch.records.models import Delivery, Vehicle
from dispatch.reporting.oversight import Road, RoadReport

_FIELDS = {
    "windows": "time window",
    "window_start": "earliest time",
    "window_end": "latest time",
    "address2": "address, second line",
    "street_type": "kind of street",
    "lat": "latitude",
    "lon": "longitude",
    "location": "coordinates or map link",
    "depot_id": "depot",
    "capacity_kg": "capacity by weight",
    "capacity_units": "capacity in units",
    "service_min": "service time",
    "load_min": "loading time",
    "active": "available",
}
STATUSES: dict[str, tuple[str, str]] = {
    "pending": ("○ pending", MUTED),
    "assigned": ("● assigned", PLAIN),
    "in_transit": ("▸ in transit", ACCENT),
    "delivered": ("✓ delivered", GOOD),
    "collected": ("✓ collected", GOOD),
    "failed": ("✗ failed", BAD),
    "cancelled": ("– cancelled", MUTED),
    "moved": ("→ moved", MUTED),
}
_ROUTE_STATES = {
    "planned": ("○ planned", PLAIN),
    "underway": ("▸ underway", ACCENT),
    "finished": ("✓ finished", GOOD),
    "broken_down": ("✗ broken", BAD),
}
SHEETS = {"not_issued": ("", MUTED), "current": ("✓ issued", MUTED), "changed": ("! reprint", WARN)}
SERVER_STATES: dict[str, tuple[str, str]] = {
    "off": ("○ off", MUTED),
    "starting": ("◌ starting", WARN),
    "running": ("● running", GOOD),
    "failed": ("✗ failed", BAD),
}
PAGES_STATES = SERVER_STATES | {"off": ("○ off here", MUTED)}  # `routedesk serve` may have them
OBJECTIVES = {
    "cost": "least cost",
    "vehicles": "fewest vehicles",
    "distance": "least distance",
    "time": "least time",
    "balanced": "balanced work",
}
PICKUP, HOME, ESTIMATE = "↑", "⌂", "~"
_KINDS = {"delivery": "", "pickup": f"{PICKUP} ", "shipment": "↔ "}
_MOST_LINES = 12
# The panes show all that a result leaves out, and mark each cost that rests on default rates. A preview's
# button says that a move needs force.
_FOR_HOSTS = (LEFT_OUT, "default_rates", "would_need_force")


def long_date(iso: str) -> str:
    return f"{date.fromisoformat(iso):%a} {iso}"


def short_date(iso: str) -> str:
    """Return a text such as `Mon 4 Jan`."""
    day = date.fromisoformat(iso)
    return f"{day:%a} {day.day} {day:%b}"


def period(date: str, until: str | None = None) -> str:
    return f"{short_date(date)} to {short_date(until)}" if until else long_date(date)


def allowed_days(day: Day, order: Delivery) -> Span:
    """Return a text such as `by 8 Jan Mon,Wed`, or `fixed` once planning may no longer choose among them."""
    first, last = (each and date.fromisoformat(each) for each in (order.earliest_date, order.latest_date))
    if last and str(last) < order.date:
        return f"was due {last.day} {last:%b}", BAD
    if order.id not in day.flexible:
        return "fixed" if first or last else "", MUTED
    if first and last:
        span = f"{first.day}{'' if first.month == last.month else first.strftime(' %b')}–{last.day} {last:%b}"
    else:
        span = f"from {first.day} {first:%b}" if first else f"by {last.day} {last:%b}" if last else ""
    return " ".join(filter(None, [span, shown_weekdays(order.weekdays or ())])), PLAIN


def hours(minutes: float) -> str:
    whole, rest = divmod(round(minutes), 60)
    return f"{whole:,}h{rest:02}"


def number(value: float | None) -> str:
    return "" if value is None else f"{value:,.1f}".removesuffix(".0")


def money(totals: Totals, value: float, form: str = ",.0f") -> str:
    """Marked where the day's cost rests on rates that the user has not given."""
    return f"{ESTIMATE * totals.default_rates}{value:{form}}"


def cost(totals: Totals, value: float, form: str = ",.0f") -> str:
    """`412 CHF`, or without a currency `cost 412`."""
    figure = money(totals, value, form)
    return f"{figure} {totals.currency}" if totals.currency else f"cost {figure}"


def cost_title(totals: Totals) -> str:
    return ESTIMATE * totals.default_rates + (totals.currency or "Cost")


def between(start: str | None, end: str | None) -> str:
    return window_in_words(start, end).replace("-", "–")


def windows(delivery: Delivery, *, pickup: bool = False) -> str:
    if listed := delivery.pickup_windows if pickup else delivery.windows:
        return ", ".join(between(window.start, window.end) for window in listed)
    return "" if pickup else between(delivery.window_start, delivery.window_end)


def window_cell(delivery: Delivery, *, pickup: bool = False) -> str:
    count = len((delivery.pickup_windows if pickup else delivery.windows) or ())
    return counted(count, "window") if count > 1 else windows(delivery, pickup=pickup)


def amount(value: float | None) -> str:
    """Of a dimension such as m3, where hundredths matter."""
    return "" if value is None else f"{value:,.3f}".rstrip("0").rstrip(".")


def amounts(by_name: Mapping[str, float] | None, unit_name: str | None = None) -> str:
    """`9 units, 0.4 m3`."""

    def called(name: str, value: float) -> str:
        return unit_name or ("unit" if value == 1 else name) if name == "units" else name

    return ", ".join(f"{amount(value)} {called(name, value)}" for name, value in (by_name or {}).items())


def details(delivery: Delivery) -> Line:
    return joined(detail_lines(delivery))


def detail_lines(delivery: Delivery) -> list[Line]:
    """The shortest first, so that a list of products does not push a sum of cash out of sight."""
    pairs = sorted((delivery.details or {}).items(), key=lambda pair: len(pair[1]))
    return [[(f"{label} ", MUTED), text] for label, text in pairs]


def rules(delivery: Delivery) -> str:
    """Say in a few words which of the rules of a round the order has."""
    parts = [
        f"{delivery.crew} people" if delivery.crew else None,
        delivery.sequence,
        f"ride ≤ {number(delivery.max_ride_min)} min"
        if delivery.max_ride_min and delivery.kind != "pickup"
        else None,
    ]
    return ", ".join(filter(None, parts))


def lateness(minutes: int, *, allowed: bool) -> Span:
    length = f"{minutes} min" if minutes < 100 else hours(minutes)
    return (f"+ {length} late", WARN) if allowed else (f"! late {length}", BAD)


def status(day: Day, delivery: Delivery) -> Span:
    if late := day.board.late.get(delivery.id):
        return lateness(late.minutes, allowed=late.allowed)
    return doubt(day.doubtful[delivery.id]) if delivery.id in day.doubtful else progress(day, delivery)


def doubt(on_time_chance: float) -> Span:
    return f"~ {on_time_chance:.0%} on time", WARN


def progress(day: Day, delivery: Delivery) -> Span:
    if delivery.carried_to:
        return f"→ {short_date(delivery.carried_to)}", MUTED
    line = day.board.deliveries[delivery.id]
    if delivery.status == "pending" and not line.located:
        return "? no location", WARN
    if delivery.id in day.board.awaited:
        return "↻ standing", MUTED
    if day.plan.planned and delivery.id in day.unassigned:
        return "? unassigned", WARN
    if delivery.kind == "pickup" and delivery.status == "delivered":
        return STATUSES["collected"]
    if delivery.kind == "shipment" and delivery.status == "in_transit" and not line.awaits_pickup:
        return "▸ picked up", ACCENT
    return STATUSES[delivery.status]


def vehicle_tag(day: Day, vehicle_id: str | None) -> Span:
    return vehicle_id or "", day.tones.get(vehicle_id or "", PLAIN)


def profile_tag(day: Day, vehicle_id: str) -> str:
    """It is blank in a fleet that has only vans."""
    mixed = any(vehicle.profile for vehicle in day.vehicles.values())
    return (day.vehicles[vehicle_id].profile or "van") if mixed else ""


def _door(delivery: Delivery) -> list[Span]:
    came_from = (f"from {short_date(delivery.carried_from)}", ACCENT) if delivery.carried_from else None
    overdue = ("overdue", BAD) if (delivery.latest_date or delivery.date) < delivery.date else None
    address = (delivery.address or "", MUTED if delivery.customer else PLAIN)
    return joined([overdue, came_from, delivery.customer, address])


def recipient(delivery: Delivery) -> Line:
    origin = (f" ← {delivery.pickup_address or 'its pickup'}" * (delivery.kind == "shipment"), MUTED)
    return [(_KINDS[delivery.kind], ACCENT), *_door(delivery), origin]


def stop_name(day: Day, stop: Stop) -> Line:
    if stop.kind == "load":
        return f"▲ Load at {stop.depot_id}", WARN
    if stop.kind == "handover":
        return f"▲ Take parcels from {stop.from_vehicle_id}", WARN
    if not (delivery := day.deliveries.get(stop.delivery_id or "")):
        return "≈ Break", MUTED
    if fetches(stop, delivery):
        purpose = (f"for {delivery.customer or delivery.address or delivery.id}", MUTED)
        return [(f"{PICKUP} ", ACCENT), *joined([delivery.pickup_address, purpose])]
    return [(f"{PICKUP} " * (stop.kind == "pickup"), ACCENT), *_door(delivery)]


def fetches(stop: Stop, delivery: Delivery) -> bool:
    """Whether it is the first of a shipment's two stops."""
    return stop.kind == "pickup" and delivery.kind == "shipment"


def is_past(stop: Stop) -> bool:
    return stop.status in ("delivered", "collected", "failed", "done")


def route_state(route: Route) -> Span:
    if route.state not in ("planned", "underway") or not route.violations:
        return _ROUTE_STATES[route.state]
    if faults := breaches(route.violations):
        return f"! {counted(len(faults), 'fault')}", BAD
    return "+ late" if any(each.cause.startswith("late") for each in route.violations) else "+ overtime", WARN


def breaches(violations: Iterable[Violation]) -> list[Violation]:
    return [each for each in violations if not each.allowed]


def violation(found: Violation) -> Span:
    return (f"+ {found.message}", WARN) if found.allowed else (f"! {found.message}", BAD)


def load_share(vehicle: Vehicle, route: Route | None) -> float | None:
    """Of whichever capacity is fullest."""
    peaks = {"kg": route.peak_kg, "units": route.peak_units, **(route.peak_amounts or {})} if route else {}
    limits = {"kg": vehicle.capacity_kg, "units": vehicle.capacity_units, **(vehicle.capacities or {})}
    return max((peaks.get(name, 0) / limit for name, limit in limits.items() if limit), default=None)


def gauge(share: float | None, tone: str, width: int = 6) -> Line:
    if share is None:
        return "no limit", MUTED
    return [*bar(share, width, BAD if share > 1 else tone), (f"{share:5.0%}", BAD if share > 1 else PLAIN)]


def actor(event: Activity) -> Span:
    if event.actor_kind == "driver":
        return f"▸ {event.actor}", GOOD
    return (f"◆ {event.actor}", WARN) if event.actor_kind == "host" else (f"● {event.actor}", ACCENT)


def alarms(before: Road | None, now: Road | None) -> list[str]:
    """The conflicts and breakdowns that have just been reported from the road."""

    def urgent(road: Road | None) -> dict[int, RoadReport]:
        breakdowns = (each for each in road.reports if each.kind == "broken_down") if road else ()
        return {each.report_id: each for each in (*breakdowns, *(road.conflicts if road else ()))}

    known = urgent(before)
    new = [report for report_id, report in urgent(now).items() if report_id not in known]
    return [f"{each.driver}: {each.summary}. {each.cause or ''} Press P to see it." for each in new[-3:]]


def notes(given: Iterable[str]) -> list[str]:
    """Of three or more of one kind, the first stands for the others."""
    alike: dict[str, list[Message]] = {}
    for note in map(Message.of, given):
        if note.code not in _FOR_HOSTS:
            alike.setdefault(note.code or note, []).append(note)
    return [
        line
        for each in alike.values()
        for line in (
            map(worded, each)
            if len(each) < 3
            else [f"{worded(each[0])} (And {len(each) - 1:,} more like it.)"]
        )
    ]


def warnings(change: Change) -> list[Line]:
    """What the dispatcher must not miss about a change."""
    lines: list[Line] = [violation(each) for each in change.violations]
    if not lines:
        lines = [
            (f"! {r.delivery_id} is expected at {r.eta}, {r.late_min} min late.", BAD) for r in change.at_risk
        ]
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES:] = [(f"… and {len(lines) - _MOST_LINES} more.", BAD)]
    if change.reprint:
        vehicles = some(route_id.removeprefix(f"{change.date}-") for route_id in change.reprint)
        lines.append((f"{'Would need a new sheet' if change.dry_run else 'Print again'}: {vehicles}.", WARN))
    return [*lines, *notes(change.notes)]


def would_leave_out(refused: Mapping[str, str]) -> list[Line]:
    causes = capped(list(dict.fromkeys(Message.of(cause).fact for cause in refused.values())), 3)
    return [(line, WARN) for line in (f"Would leave out {some(refused, 5)}:", *causes)] if refused else []


def done(line: Line) -> Line:
    return [("✓ ", GOOD), *spans(line)]


def field(name: str) -> str:
    """What an imported column is read as."""
    return _FIELDS.get(name) or name.removesuffix("_kg").removesuffix("_min").replace("_", " ")


def _left_out(result: Planned | Reassigned) -> list[Line]:
    count = result.totals.unassigned if isinstance(result, Planned) else len(result.unassigned)
    where = "Go to their day and press 3" if getattr(result, "until", None) else "Press 3"
    lines: list[Line] = [f"No route takes {counted(count, 'delivery')}. {where} to see why."] if count else []
    if isinstance(result, Planned) and not result.until:
        lines += (f"{remedy.description} Press Y for that." for remedy in result.remedies or ())
    return lines


def outcome(result: BaseModel) -> tuple[str, list[Line]]:
    """The summary of what a tool did, and the warnings about every plan that it touched."""
    if isinstance(result, Joined):
        return result.summary, [line for each in result.results for line in outcome(each)[1]][:_MOST_LINES]
    if isinstance(result, Planned | Reassigned):
        return result.summary, [*_left_out(result), *warnings(result)]
    if isinstance(result, Change):
        return result.summary, warnings(result)
    changes = result.changes if isinstance(result, ServiceChange) else getattr(result, "affected_plans", [])
    lines = [
        *notes(getattr(result, "notes", [])),
        *notes(getattr(result, "skipped", [])),
        *(line for change in changes for line in warnings(change)),
    ]
    return worded(getattr(result, "summary", "Saved")), lines
