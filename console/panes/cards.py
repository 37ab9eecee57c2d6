"""The selected delivery or vehicle in full: a card for a wide screen, a few lines for a narrow one."""

from collections.abc import Mapping

from console.day import Day
from console.hand_ins import cash_of_order, cash_of_route, goods_of_order, goods_of_route
from console.keys import worded
from console.themes import ACCENT, BAD, MUTED, STRONG, WARN
from console.widgets.text import Line, facts, joined, spans
from console.wording import (
    HOME,
    PICKUP,
    allowed_days,
    amounts,
    between,
    cost,
    detail_lines,
    details,
    number,
    rules,
    status,
    vehicle_tag,
    violation,
    windows,
)
from dispatch.core.wording import counted
from dispatch.records.fields.declarations import ORDER_DECLARATIONS, VEHICLE_DECLARATIONS, Field
from dispatch.records.fields.value_types import in_words
from dispatch.records.models import Attempt, Delivery, Vehicle

# A card words these fields itself, or leaves them to the form. Any other is shown with its label.
_PLACED_OF_ORDER = {
    *("customer", "kind", "address", "lat", "lon", "phone", "email", "account", "notes", "details"),
    *("pickup_address", "pickup_lat", "pickup_lon", "pickup_windows", "pickup_service_min", "windows"),
    *("service_min", "weight_kg", "units", "amounts", "collect", "priority", "skills", "depot_id"),
    *("ready_at", "pinned_vehicle_id", "office_details", "earliest_date", "latest_date", "date_fixed"),
    *("crew", "sequence", "max_ride_min", "items", "cash"),
}
_PLACED_OF_VEHICLE = {
    *("driver", "depot_id", "capacity_kg", "capacity_units", "capacities", "max_stops", "max_km"),
    *("max_trips", "skills", "shift_start", "shift_end", "break_min", "break_start", "break_end", "active"),
    *("start_lat", "start_lon", "end_lat", "end_lon", "returns_to_depot", "speed_factor", "profile"),
    *("cost_fixed", "cost_per_km", "cost_per_hour"),
    *("crew", "deliveries_first", "break_after_min", "leave_at_shift_start"),
}


def _further(record: Delivery | Vehicle, fields: Mapping[str, Field], placed: set[str]) -> Line:
    return joined(
        [(f"{field.label} ", MUTED), in_words(field, value)]
        for name, field in fields.items()
        if name not in placed and (value := getattr(record, name)) is not None
    )


def _load(day: Day, d: Delivery) -> Line:
    unknown = "weight unknown" * ("weight_kg" in day.board.used)
    weight = unknown if d.weight_kg is None else f"{number(d.weight_kg)} kg"
    unit_name = day.settings.unit_name
    load = ", ".join(filter(None, [weight, amounts({"units": d.units, **(d.amounts or {})}, unit_name)]))
    back = (f"collect {amounts(d.collect, unit_name)}", ACCENT) if d.collect else None
    return joined([(f"collect {load}", ACCENT) if d.kind == "pickup" else load, back])


def _pickup(d: Delivery) -> Line:
    if d.kind != "shipment":
        return ""
    return joined([d.pickup_address or f"{d.pickup_lat}, {d.pickup_lon}", windows(d, pickup=True)])


def _attempts(d: Delivery) -> Line:
    """Word the attempts before the one that its status shows, on earlier dates too."""
    today = (d.attempts or [])[: -1 if d.finished_at else None]
    return joined(map(_attempt, [*(d.earlier_attempts or ()), *today]))


def _attempt(attempt: Attempt) -> str:
    note = attempt.note and f"({attempt.note})"
    return " ".join(filter(None, [attempt.status, attempt.date, attempt.at, note]))


def _moves(d: Delivery) -> str:
    dates = {"from": d.carried_from, "to": d.carried_to}
    return ", ".join(f"moved {way} {date}" for way, date in dates.items() if date)


def _days(day: Day, d: Delivery) -> Line:
    if d.id in day.flexible:
        return [("may go ", MUTED), allowed_days(day, d)]
    span = [f"{word} {date}" for word, date in (("from", d.earliest_date), ("by", d.latest_date)) if date]
    return f"date fixed; asked for {' '.join(span)}" if span else ""


def _trouble(day: Day, delivery: Delivery) -> Line | None:
    if late := day.board.late.get(delivery.id):
        when = f"Pickup expected at {delivery.pickup_eta}" if late.pickup else f"Expected at {delivery.eta}"
        limit = "its longest ride ends" if late.ride else "its window closes"
        text = f"{when}, {late.minutes} min after {limit}"
        return (f"{text}, as the plan allows.", WARN) if late.allowed else (f"{text}.", BAD)
    if (chance := day.doubtful.get(delivery.id)) is not None:
        return f"Going by earlier days, it has a {chance:.0%} chance of being on time.", WARN
    if day.plan.planned and (unassigned := day.unassigned.get(delivery.id)):
        return worded(unassigned.reason), WARN
    return joined([(delivery.status_note or "", WARN), (_what_can_be_done(day, delivery), MUTED)]) or None


def _what_can_be_done(day: Day, delivery: Delivery) -> str:
    if day.plan.closed or delivery.carried_to:
        return ""
    if delivery.id in day.board.awaited:
        return "For this date only: > moves it, e edits it, s cancels it."
    advice = {"failed": "Press t to try again, or s to correct it.", "delivered": "Press s to correct it."}
    return advice.get(delivery.status, "")


def _placement(day: Day, delivery: Delivery) -> Line:
    pin = f"pinned to {delivery.pinned_vehicle_id}" if delivery.pinned_vehicle_id else ""
    if delivery.vehicle_id is None:
        return joined([pin, f"parcel in {delivery.aboard_vehicle_id}" if delivery.aboard_vehicle_id else ""])
    awaited = day.board.deliveries[delivery.id].awaits_pickup
    pickup = f"pickup {delivery.pickup_eta}" if delivery.pickup_eta and awaited else ""
    time = f"done {delivery.finished_at}" if delivery.finished_at else f"ETA {delivery.eta}"
    number = day.board.number(delivery.vehicle_id, delivery.position or 1)
    return joined([[vehicle_tag(day, delivery.vehicle_id), f" stop {number}"], pickup, time, pin])


def delivery_brief(day: Day, d: Delivery) -> list[Line]:
    pickup: Line | None = [(f"{PICKUP} ", ACCENT), *spans(_pickup(d))] if d.kind == "shipment" else None
    exchange = cash_of_order(day, d, "cash "), goods_of_order(day, d)
    return [
        joined([(d.id, STRONG), d.customer, d.address, d.phone]),
        joined(
            [_placement(day, d), _load(day, d), windows(d), _days(day, d), ", ".join(d.skills), d.account]
        ),
        joined([*exchange, _trouble(day, d), pickup, _moves(d), _attempts(d), (d.notes or "", MUTED)]),
        joined([rules(d), details(d), amounts(d.items), _further(d, ORDER_DECLARATIONS, _PLACED_OF_ORDER)]),
    ]


def delivery_card(day: Day, d: Delivery) -> list[Line]:
    needs = [f"priority {d.priority}" if d.priority else "", *d.skills, d.depot_id and f"from {d.depot_id}"]
    needs.append(d.ready_at and f"ready at {d.ready_at}")
    attempt = f"attempt {d.attempt}" if d.attempt > 1 else ""
    pairs: list[tuple[str, Line | None]] = [
        ("Pickup", _pickup(d)),
        ("Address", d.address),
        ("Contact", joined([d.phone, d.email, d.account and f"account {d.account}"])),
        ("Route", joined([_placement(day, d), _moves(d)])),
        ("Window", joined([windows(d) or "any time", f"{number(d.service_min)} min at the door"])),
        ("Days", _days(day, d)),
        ("Load", joined([_load(day, d), *needs])),
        ("Items", amounts(d.items)),
        ("Cash", cash_of_order(day, d)),
        ("Back", goods_of_order(day, d)),
        ("Rules", rules(d)),
        ("Also", _further(d, ORDER_DECLARATIONS, _PLACED_OF_ORDER)),
        ("Earlier", _attempts(d)),
        ("Notes", d.notes),
        *(("" if place else "Details", line) for place, line in enumerate(detail_lines(d))),
    ]
    return [
        joined([(d.id, STRONG), d.customer, status(day, d), attempt]),
        *filter(None, [_trouble(day, d)]),
        *facts(pairs),
    ]


def _away(vehicle: Vehicle) -> str:
    ends = ["starts"] * (vehicle.start_lat is not None) + ["ends"] * (vehicle.end_lat is not None)
    return f"{HOME} {' and '.join(ends)} away from the depot" if ends else ""


def _vehicle_facts(day: Day, vehicle: Vehicle) -> tuple[Line, dict[str, Line], list[Line]]:
    """A title, labelled facts, and what is amiss."""
    title = joined(
        [
            (vehicle.id, f"bold {day.tones[vehicle.id]}"),
            vehicle.driver,
            vehicle.profile,
            f"from {vehicle.depot_id}",
        ]
    )
    takes = [
        vehicle.capacity_kg is not None and f"{number(vehicle.capacity_kg)} kg",
        vehicle.capacity_units is not None
        and amounts({"units": vehicle.capacity_units}, day.settings.unit_name),
        amounts(vehicle.capacities),
        vehicle.max_stops is not None and counted(vehicle.max_stops, "stop"),
        vehicle.max_km is not None and f"{number(vehicle.max_km)} km",
        vehicle.max_trips > 1 and f"{vehicle.max_trips} trips",
        vehicle.crew and f"{vehicle.crew} people",
        vehicle.deliveries_first and "deliveries first",
        *vehicle.skills,
    ]
    rest = f"{number(vehicle.break_min)} min break" if vehicle.break_min else None
    if rest and vehicle.break_after_min:
        rest = f"{rest} after at most {number(vehicle.break_after_min)} min of work"
    start = "leaves as it starts" if vehicle.leave_at_shift_start else None
    speed = f"speed × {vehicle.speed_factor:g}" if vehicle.speed_factor else None
    pairs: dict[str, Line] = {
        "Takes": joined(part or None for part in takes),
        "Shift": joined(
            [between(vehicle.shift_start, vehicle.shift_end), start, rest, _away(vehicle), speed]
        ),
    }
    amiss: list[Line] = []
    if route := day.routes.get(vehicle.id):
        out = between(route.departure, route.return_time)
        done = f"{route.finished} of {route.deliveries} done"
        price = cost(day.plan.totals, route.cost) if day.has_rates else None
        pairs["Route"] = joined(
            [out, f"{number(route.distance_km)} km", price, done, "locked" * route.locked]
        )
        weight = {"kg": round(route.peak_kg, 1)} if "weight_kg" in day.board.used else {}
        peak = {**weight, "units": route.peak_units, **(route.peak_amounts or {})}
        pairs["Peak"] = f"{amounts(peak, day.settings.unit_name)} aboard"
        if route.hand_in:
            pairs |= {"Cash": cash_of_route(day, route.hand_in), "Back": goods_of_route(day, route.hand_in)}
        amiss += map(violation, route.violations)
    if vehicle.out_of_service_from:
        until = f" to {vehicle.out_of_service_until}" if vehicle.out_of_service_until else ""
        reason = f": {vehicle.out_of_service_reason}" if vehicle.out_of_service_reason else ""
        amiss.insert(0, (f"Out of service from {vehicle.out_of_service_from}{until}{reason}", WARN))
    return title, pairs, amiss


def vehicle_brief(day: Day, vehicle: Vehicle) -> list[Line]:
    title, pairs, amiss = _vehicle_facts(day, vehicle)
    return [
        joined([title, pairs.get("Cash"), pairs["Takes"]]),
        *amiss,
        *filter(None, [pairs.get("Back")]),
        joined([pairs.get("Route", pairs["Shift"]), pairs.get("Peak")]),
    ]


def vehicle_card(day: Day, vehicle: Vehicle) -> list[Line]:
    title, pairs, amiss = _vehicle_facts(day, vehicle)
    further = _further(vehicle, VEHICLE_DECLARATIONS, _PLACED_OF_VEHICLE)
    return [title, *facts([*pairs.items(), ("Also", further)]), *amiss]
