"""What an unused column looks like. Its values decide, so that an unknown header hides nothing."""

import re

from dispatch.importing.columns.column import Column, Layout
from dispatch.importing.columns.fields import WINDOW_FIELDS
from dispatch.importing.columns.proposals import ask_about
from dispatch.importing.columns.subjects.dates import date_fields
from dispatch.importing.columns.subjects.rival_addresses import within
from dispatch.importing.values.states import hints_at_cancelling, is_nothing, is_ticked, role_among

_Doubt = tuple[str, ...]  # what a column looks like, and then the fields that it may hold


def question_unused(layout: Layout, left: list[Column]) -> None:
    for column in left:
        if column.filled and (doubt := _doubt_about(layout, column)):
            ask_about(layout, column, *doubt)


def _doubt_about(layout: Layout, column: Column) -> _Doubt | None:
    placing = any(key.startswith("field:") for key in layout.answers.open)  # that question lists it
    if layout.has_orders:
        if layout.closed_rows and all(map(is_nothing, layout.open_cells(column))):
            return None
        if doubt := _doubt_of_remark(layout, column) or _doubt_of_state(layout, column):
            return doubt
        if _counts_returns(layout, column):
            return "may count what is to be taken back", "collect.units"
        if column.is_clerical or column.words.has("cash", "door", "cancelled", "fulfilled", "phone"):
            return _doubt_despite_header(layout, column)
        return (
            _doubt_of_time(layout, column)
            or (None if placing else _doubt_of_place(layout, column))
            or _doubt_of_load(layout, column)
        )
    if placing or column.is_clerical:
        return None
    if column.candidate and column.candidate not in ("id", "load") and not layout.filled(column.candidate):
        return "has words that are not known here", column.candidate
    typed = layout.kind == "vehicles" and column.words.has("type", "method") and not layout.filled("profile")
    if typed and column.profile.some_vehicle_types:
        return "names kinds of vehicle, of which some are not known here", "profile"
    times = {
        "vehicles": ("shift_start", "shift_end", "break_start", "break_end"),
        "results": ("at", "arrived_at"),
    }
    free = [field for field in times.get(layout.kind, ()) if not layout.of(field)]
    planned = layout.kind == "results" and column.words.has("start", "end", "window", "due", "ready")
    if column.profile.written_times and free and not planned and not layout.of("shift"):
        return "looks like a time", *free
    return None


def _counts_returns(layout: Layout, column: Column) -> bool:
    words, profile = column.words, column.profile
    named = words.has("collect") and not words.has("cash", "weight", "kg", "volume", "id", "time", "day")
    counted = profile.several and not (profile.zeros or profile.flags)
    return named and counted and not (layout.filled("collect.units") or layout.is_asking_for("collect.units"))


def _doubt_of_state(layout: Layout, column: Column) -> _Doubt | None:
    profile, words = column.profile, column.words
    if words.says("money", "amount", "cost", "billing", "payment", "quantity") or profile.money:
        return None
    if profile.ticked and (profile.marks or not all(column.cells)):
        known = any(each.profile.ticked for each in layout.of("cancelled"))
        if (words.has("cancelled") or hints_at_cancelling(column.header)) and (profile.flags or not known):
            return "may mark cancelled orders", "cancelled"
    if profile.ticked and profile.flags:
        if words.has("fulfilled") and not layout.filled("fulfilled"):
            return "may mark orders that are done", "fulfilled"
        if words.has("held"):
            return "may mark orders on hold", "on_hold"
        if column.candidate == "kind" or role_among(column.header, ("counter",)):
            fields = ("kind", "on_hold") if _marks_pickups(layout, column) else ("on_hold", "kind")
            return "may mark orders that are not delivered", *fields
    if profile.closed_states and not (column.is_clerical and layout.filled("status")):
        return "looks like a status", "status"
    stated = words.has("status") and (words.has("order", "stop") or not words.has("region"))
    if stated and profile.text and profile.varied and not (column.is_clerical or layout.filled("status")):
        return "may be a status", "status"
    if profile.mixed_stops and (profile.pickups or not layout.filled("kind", "method")):
        return "looks like a type of order", "kind", "method"
    return None


def _marks_pickups(layout: Layout, column: Column) -> bool:
    """And not orders that their customers come for, as "Click and collect" does."""
    at_counter = role_among(column.header, ("pickup", "counter")) == "counter"
    return not (at_counter or layout.is_shop_export)


def _doubt_of_remark(layout: Layout, column: Column) -> _Doubt | None:
    """A sum or some words in a few rows, which may mean what a tick would."""
    profile, words = column.profile, column.words
    if words.has("cancelled") and profile.money and _equals_total(layout, column):
        return "may mark orders that were refunded in full", "cancelled"
    if words.has("held") and profile.text and not all(column.cells) and not layout.filled("on_hold"):
        return "may mark orders on hold", "on_hold"
    return None


def _equals_total(layout: Layout, column: Column) -> bool:
    """In each row where it has an amount."""
    rows = [at for at, cell in enumerate(column.cells) if is_ticked(cell)]
    totals = (each for each in layout.columns if each is not column and each.words.has("total"))
    return bool(rows) and any(all(each.cells[at] == column.cells[at] for at in rows) for each in totals)


def _doubt_despite_header(layout: Layout, column: Column) -> _Doubt | None:
    """Values that no bookkeeping has."""
    profile = column.profile
    if profile.clear_windows and not layout.filled(*WINDOW_FIELDS):
        return "looks like a window", "windows"
    if profile.weights and not layout.filled("weight_kg") and not column.words.has("door", "sku", "item"):
        return "looks like a weight", "weight_kg"
    if profile.points and not profile.money and not layout.filled("lat", "location"):
        return "looks like a location", "location"
    return None


def _doubt_of_time(layout: Layout, column: Column) -> _Doubt | None:
    profile, candidate, timed = column.profile, column.candidate or "", layout.filled(*WINDOW_FIELDS)
    if column.words.says("duration", "minutes") and profile.elapsed and not column.words.has("plan", "day"):
        return None if layout.filled("service_min") else ("looks like a duration", "service_min")
    if profile.timestamps or (profile.clocks and timed and _is_a_plan(layout)):
        return None  # recorded or worked out by a program, and not asked for by the customer
    if profile.written_dates and not (profile.clocks and (candidate in WINDOW_FIELDS or not timed)):
        dated = layout.filled("date") or layout.is_asking_for("date")
        return None if dated else ("looks like a date", *date_fields(layout, column))
    ranges = profile.every(lambda value: value.replace("-", "").isdigit())  # such as a size or a door's code
    if profile.windows and not (ranges and timed and not candidate):
        return "looks like a window", "windows_2" if timed else "windows"
    if (
        profile.clocks
        or (not timed and _has_bare_times(layout, column))
        or (profile.times and candidate.startswith(("window", "ready")))
    ):
        halves = [field for field in ("window_start", "window_end") if not layout.filled(field)]
        second = [field for field in ("window_start_2", "window_end_2") if not layout.filled(field)]
        fields = [*["windows"] * (not timed), *(halves or second), "ready_at"]
        fields += ["date"] if profile.written_dates and not layout.filled("date") else []
        return "looks like a time", *sorted(fields, key=lambda field: field != candidate)
    if column.words.has("duration", "window", "time") and profile.numbers and not column.words.has("day"):
        free = [*["service_min"] * (not layout.filled("service_min")), *["windows"] * (not timed)]
        return ("looks like a time", *free) if free else None
    return None


def _has_bare_times(layout: Layout, column: Column) -> bool:
    """Such as 9.30 or 0930."""
    profile, words = column.profile, column.words
    one_number = len(profile.values) == 1 and profile.values[0].isdigit()
    fee = layout.is_shop_export and not words.has("time", "window")
    measure = words.has("weight", "volume", "quantity", "total", "id", "number")
    return (
        profile.round_times
        and profile.most(lambda value: len(value) > 3)
        and not (one_number or fee or measure)
    )


def _is_a_plan(layout: Layout) -> bool:
    """Another planner's result, with its sequence, distances and arrivals."""
    return any(column.words.has("plan") and not column.field for column in layout.columns)


def _doubt_of_place(layout: Layout, column: Column) -> _Doubt | None:
    profile, street = column.profile, layout.first("address")
    if (
        profile.degrees
        and not column.words.has("total", "weight", "volume")
        and profile.most(lambda value: len(value) > 6)
        and not (layout.filled("lat") and layout.filled("lon"))
    ):
        return "looks like a coordinate", "lat", "lon"
    if profile.points and not layout.filled("lat", "location"):
        return "looks like a location", "location"
    if street and within(column, street):
        return None  # the same address in another form
    if column.words.says("time", "date"):
        return None
    if profile.streets or (column.candidate == "address" and profile.addresses):
        told = bool(street and street.filled and street.words.has("shipping"))
        fields = [*["office_details"] * told, *["address"] * (not (street and street.settled))]
        return "looks like an address", *fields, "pickup_address"
    if column.candidate == "house_number" and not layout.filled(column.candidate):
        return "looks like part of an address", column.candidate
    return None


def _is_bare_number(column: Column) -> bool:
    """Under a header that says nothing, and too short for a code."""
    profile = column.profile
    short = profile.every(lambda value: re.fullmatch(r"\d{1,3}([.,]\d{1,3})?", value))
    return short and not (
        column.field or column.words.roles - {"total", "neutral"} or profile.money or profile.flags
    )


def _doubt_of_load(layout: Layout, column: Column) -> _Doubt | None:
    profile, candidate = column.profile, column.candidate or ""
    if candidate in ("skills", "priority") and not layout.filled(candidate):
        return "has words that are not known here", candidate
    if profile.weights and not layout.filled("weight_kg"):
        return "looks like a weight", "weight_kg"
    if column.words.says("dimension"):
        return None
    if column.words.has("portions") and profile.counts and not layout.filled("units"):
        return "counts portions, which may not be parcels", "details", "units"
    loads = candidate in ("weight_kg", "units", "load") or candidate.startswith(("amounts.", "collect."))
    if loads and profile.numbers and not profile.zeros and not layout.filled(candidate):
        fields = ("units", "weight_kg") if candidate == "load" else (candidate,)
        return None if all(map(layout.filled, fields)) else ("looks like a load", *fields)
    if (
        _is_bare_number(column)
        and not layout.is_shop_export
        and not layout.is_asking_for("weight_kg", "units")
    ):
        if not profile.whole and not layout.filled("weight_kg"):
            return "may be a load", "weight_kg", "amounts.m3"
        if not layout.filled("weight_kg", "units"):
            return "may be a load", "units", "weight_kg"
    return None
