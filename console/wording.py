"""How records and changes are put into words."""

from datetime import date

from pydantic import BaseModel

from console.day import Day
from console.themes import ACCENT, BAD, GOOD, MUTED, PLAIN, STRONG, WARN
from console.widgets.text import Line, Span, bar, count, facts, joined, spans
from dispatch.day.results import Change, Route, Stop
from dispatch.errors import some
from dispatch.history import Activity
from dispatch.records import Delivery, Vehicle

STATUSES: dict[str, tuple[str, str]] = {
    "pending": ("○ pending", MUTED),
    "assigned": ("● assigned", PLAIN),
    "in_transit": ("▸ in transit", ACCENT),
    "delivered": ("✓ delivered", GOOD),
    "failed": ("✗ failed", BAD),
    "cancelled": ("– cancelled", MUTED),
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
_MOST_LINES = 12


def long_date(iso: str) -> str:
    return f"{date.fromisoformat(iso):%a} {iso}"


def hours(minutes: float) -> str:
    whole, rest = divmod(round(minutes), 60)
    return f"{whole:,}h{rest:02}"


def number(value: float | None) -> str:
    return "" if value is None else f"{value:,.1f}".removesuffix(".0")


def cost(added_km: float, added_min: float) -> str:
    return f"{added_km:+,.1f} km, {added_min:+,.0f} min"


def between(start: str | None, end: str | None) -> str:
    if start and end:
        return f"{start}–{end}"
    return f"from {start}" if start else f"by {end}" if end else ""


def windows(delivery: Delivery) -> str:
    if delivery.windows:
        return ", ".join(between(window.start, window.end) for window in delivery.windows)
    return between(delivery.window_start, delivery.window_end)


def status(day: Day, delivery: Delivery) -> Span:
    if risk := day.risks.get(delivery.id):
        return f"! late {risk.late_min} min" if risk.late_min < 100 else f"! late {hours(risk.late_min)}", BAD
    if delivery.carried_to:
        return f"→ {delivery.carried_to}", MUTED
    if delivery.status == "pending" and delivery.lat is None:
        return "? no location", WARN
    if day.plan.planned and delivery.id in day.unassigned:
        return "? unassigned", WARN
    return STATUSES[delivery.status]


def vehicle_tag(day: Day, vehicle_id: str | None) -> Span:
    return vehicle_id or "", day.tones.get(vehicle_id or "", PLAIN)


def recipient(delivery: Delivery) -> Line:
    return joined([delivery.customer, (delivery.address or "", MUTED if delivery.customer else PLAIN)])


def stop_name(day: Day, stop: Stop) -> Line:
    if stop.kind == "load":
        return f"▲ Load at {stop.depot_id}", WARN
    if stop.kind == "handover":
        return f"▲ Take parcels from {stop.from_vehicle_id}", WARN
    if delivery := day.deliveries.get(stop.delivery_id or ""):
        return recipient(delivery)
    return "≈ Break", MUTED


def is_past(stop: Stop) -> bool:
    return stop.status in ("delivered", "failed", "done")


def route_state(route: Route) -> Span:
    if route.violations and route.state in ("planned", "underway"):
        return f"! {count(len(route.violations), 'fault')}", BAD
    return _ROUTE_STATES[route.state]


def load_share(vehicle: Vehicle, route: Route | None) -> float | None:
    """Of whichever capacity is fuller."""
    peaks = (route.peak_kg, route.peak_units) if route else (0, 0)
    limits = (vehicle.capacity_kg, vehicle.capacity_units)
    return max((peak / limit for peak, limit in zip(peaks, limits, strict=True) if limit), default=None)


def gauge(share: float | None, tone: str, width: int = 6) -> Line:
    if share is None:
        return "no limit", MUTED
    return [*bar(share, width, BAD if share > 1 else tone), (f"{share:5.0%}", BAD if share > 1 else PLAIN)]


def _load(delivery: Delivery) -> str:
    weight = "weight unknown" if delivery.weight_kg is None else f"{number(delivery.weight_kg)} kg"
    return f"{weight}, {count(delivery.units, 'unit')}"


def _trouble(day: Day, delivery: Delivery) -> Line | None:
    if risk := day.risks.get(delivery.id):
        return f"Expected at {risk.eta}, {risk.late_min} min after its window closes.", BAD
    if day.plan.planned and (unassigned := day.unassigned.get(delivery.id)):
        return unassigned.reason, WARN
    return (delivery.status_note, WARN) if delivery.status_note else None


def _placement(day: Day, delivery: Delivery) -> Line:
    pin = f"pinned to {delivery.pinned_vehicle_id}" if delivery.pinned_vehicle_id else ""
    if delivery.vehicle_id is None:
        return joined([pin, f"parcel in {delivery.aboard_vehicle_id}" if delivery.aboard_vehicle_id else ""])
    time = f"done {delivery.finished_at}" if delivery.finished_at else f"ETA {delivery.eta}"
    return joined([[vehicle_tag(day, delivery.vehicle_id), f" stop {delivery.position}"], time, pin])


def delivery_brief(day: Day, d: Delivery) -> list[Line]:
    """For a narrow screen: three lines."""
    return [
        joined([(d.id, STRONG), d.customer, d.address, d.phone]),
        joined([_placement(day, d), _load(d), windows(d), ", ".join(d.skills), d.account]),
        joined([_trouble(day, d), (d.notes or "", MUTED)]),
    ]


def delivery_card(day: Day, d: Delivery) -> list[Line]:
    needs = [f"priority {d.priority}" if d.priority else "", *d.skills, d.depot_id and f"from {d.depot_id}"]
    needs.append(d.ready_at and f"ready at {d.ready_at}")
    attempt = f"attempt {d.attempt}" if d.attempt > 1 else ""
    pairs: list[tuple[str, Line | None]] = [
        ("Address", d.address),
        ("Contact", joined([d.phone, d.account and f"account {d.account}"])),
        ("Route", _placement(day, d)),
        ("Window", joined([windows(d) or "any time", f"{number(d.service_min)} min at the door"])),
        ("Load", joined([_load(d), *needs])),
        ("Notes", d.notes),
    ]
    return [
        joined([(d.id, STRONG), d.customer, status(day, d), attempt]),
        *facts(pairs),
        _trouble(day, d) or "",
    ]


def vehicle_card(day: Day, vehicle: Vehicle) -> list[Line]:
    """The first three lines are enough for a narrow screen."""
    route = day.routes.get(vehicle.id)
    title = [(vehicle.id, f"bold {day.tones[vehicle.id]}"), vehicle.driver, f"from {vehicle.depot_id}"]
    limits = [
        f"shift {between(vehicle.shift_start, vehicle.shift_end)}",
        vehicle.capacity_kg and f"{number(vehicle.capacity_kg)} kg",
        vehicle.capacity_units and count(vehicle.capacity_units, "unit"),
        vehicle.break_min and f"{number(vehicle.break_min)} min break",
        vehicle.max_trips > 1 and f"up to {vehicle.max_trips} trips",
        *vehicle.skills,
    ]
    lines: list[Line] = [joined([*title, *(limit or None for limit in limits)])]
    if route:
        lines.append(
            joined(
                [
                    between(route.departure, route.return_time),
                    f"{route.finished} of {route.deliveries} done",
                    f"{number(route.distance_km)} km",
                    f"peak {number(route.peak_kg)} kg, {count(route.peak_units, 'unit')}",
                    "locked" if route.locked else "",
                ]
            )
        )
        lines += [(f"! {violation.message}", BAD) for violation in route.violations[:_MOST_LINES]]
    if vehicle.out_of_service_from:
        until = f" to {vehicle.out_of_service_until}" if vehicle.out_of_service_until else ""
        reason = f": {vehicle.out_of_service_reason}" if vehicle.out_of_service_reason else ""
        lines.append((f"Out of service from {vehicle.out_of_service_from}{until}{reason}", WARN))
    return lines


def actor(event: Activity) -> Span:
    return (f"◆ {event.actor}", WARN) if event.actor_kind == "host" else (f"● {event.actor}", ACCENT)


def warnings(change: Change) -> list[Line]:
    """What the dispatcher must not miss about a change."""
    lines: list[Line] = [(f"! {violation.message}", BAD) for violation in change.violations]
    if not lines:
        lines = [
            (f"! {r.delivery_id} is expected at {r.eta}, {r.late_min} min late.", BAD) for r in change.at_risk
        ]
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES:] = [(f"… and {len(lines) - _MOST_LINES} more.", BAD)]
    if change.reprint:
        lines.append((f"Print again: {some(change.reprint)}.", WARN))
    return [*lines, *change.notes]


def done(line: Line) -> Line:
    return [("✓ ", GOOD), *spans(line)]


def outcome(result: BaseModel) -> tuple[str, list[Line]]:
    """The summary of what a tool did, and the warnings about every plan that it touched."""
    if isinstance(result, Change):
        return result.summary, warnings(result)
    changes = [*getattr(result, "affected_plans", []), *getattr(result, "changes", [])]
    lines = [
        *getattr(result, "notes", []),
        *getattr(result, "skipped", []),
        *(line for change in changes for line in warnings(change)),
    ]
    return getattr(result, "summary", "Saved"), lines


def difference(change: Change) -> list[Line]:
    """What a dry run found."""
    routes: list[tuple[str, Line | None]] = [
        (
            route.vehicle_id,
            joined(
                [
                    cost(route.added_km, route.added_min),
                    count(route.deliveries, "delivery", "deliveries"),
                    f"back at {route.return_time}" if route.return_time else "stays in",
                ]
            ),
        )
        for route in change.changed_routes[:_MOST_LINES]
    ]
    total: tuple[str, Line] = ("In all", (cost(change.added_km, change.added_min), STRONG))
    verdict = warnings(change) if change.violations else [("✓ Breaks no rule.", GOOD), *warnings(change)]
    return [[("If you confirm: ", MUTED), change.summary], "", *facts([*routes, total]), "", *verdict]
