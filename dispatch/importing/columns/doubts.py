"""What an unused column looks like. Its values decide, so that an unknown header hides nothing."""

import re

from dispatch.importing.columns.column import Column, Layout
from dispatch.importing.columns.rivals import within
from dispatch.importing.columns.timing import WINDOW_FIELDS, date_fields
from dispatch.importing.values.states import hints_at_cancelling, is_nothing, is_ticked, role_among


def doubt_about(layout: Layout, column: Column) -> tuple[str, ...] | None:
    """What it looks like, and the fields that it may hold."""
    placing = any(key.startswith("field:") for key in layout.answers.open)  # that question lists it
    if layout.kind == "deliveries":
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
    if column.guess and column.guess not in ("id", "load") and not layout.filled(column.guess):
        return "has words that are not known here", column.guess
    times = {
        "vehicles": ("shift_start", "shift_end", "break_start", "break_end"),
        "results": ("at", "arrived_at"),
    }
    free = [field for field in times.get(layout.kind, ()) if not layout.of(field)]
    planned = layout.kind == "results" and column.words.has("start", "end", "window", "due", "ready")
    if column.sample.written_times and free and not planned and not layout.of("shift"):
        return "looks like a time", *free
    return None


def _counts_returns(layout: Layout, column: Column) -> bool:
    words, sample = column.words, column.sample
    named = words.has("collect") and not words.has("cash", "weight", "kg", "volume", "id", "time", "day")
    counted = sample.several and not (sample.zeros or sample.flags)
    return named and counted and not (layout.filled("collect.units") or layout.awaits("collect.units"))


def _doubt_of_state(layout: Layout, column: Column) -> tuple[str, ...] | None:
    sample, words = column.sample, column.words
    if words.says("money", "amount", "cost", "billing", "payment", "quantity") or sample.money:
        return None
    if sample.ticked and (sample.marks or not all(column.cells)):
        known = any(each.sample.ticked for each in layout.of("cancelled"))
        if (words.has("cancelled") or hints_at_cancelling(column.header)) and (sample.flags or not known):
            return "may mark cancelled orders", "cancelled"
    if sample.ticked and sample.flags:
        if words.has("fulfilled") and not layout.filled("fulfilled"):
            return "may mark orders that are done", "fulfilled"
        if words.has("held"):
            return "may mark orders on hold", "on_hold"
        if column.guess == "kind" or role_among(column.header, ("counter",)):
            return "may mark orders that are not delivered", "kind", "on_hold"
    if sample.closed_states and not (column.is_clerical and layout.filled("status")):
        return "looks like a status", "status"
    stated = words.has("status") and (words.has("order", "stop") or not words.has("region"))
    if stated and sample.text and sample.values[1:] and not (column.is_clerical or layout.filled("status")):
        return "may be a status", "status"
    if sample.mixed_stops and (sample.pickups or not layout.filled("kind", "method")):
        return "looks like a type of order", "kind", "method"
    return None


def _doubt_of_remark(layout: Layout, column: Column) -> tuple[str, ...] | None:
    """A sum or some words in a few rows, which may mean what a tick would."""
    sample, words = column.sample, column.words
    if words.has("cancelled") and sample.money and _equals_total(layout, column):
        return "may mark orders that were refunded in full", "cancelled"
    if words.has("held") and sample.text and not all(column.cells) and not layout.filled("on_hold"):
        return "may mark orders on hold", "on_hold"
    return None


def _equals_total(layout: Layout, column: Column) -> bool:
    """In each row where it has an amount."""
    rows = [at for at, cell in enumerate(column.cells) if is_ticked(cell)]
    totals = (each for each in layout.columns if each is not column and each.words.has("total"))
    return bool(rows) and any(all(each.cells[at] == column.cells[at] for at in rows) for each in totals)


def _doubt_despite_header(layout: Layout, column: Column) -> tuple[str, ...] | None:
    """Values that no bookkeeping has."""
    sample = column.sample
    if sample.clear_windows and not layout.filled(*WINDOW_FIELDS):
        return "looks like a window", "windows"
    if sample.weights and not layout.filled("weight_kg") and not column.words.has("door", "sku", "item"):
        return "looks like a weight", "weight_kg"
    if sample.points and not sample.money and not layout.filled("lat", "location"):
        return "looks like a location", "location"
    return None


def _doubt_of_time(layout: Layout, column: Column) -> tuple[str, ...] | None:
    sample, guess, timed = column.sample, column.guess or "", layout.filled(*WINDOW_FIELDS)
    if column.words.says("duration", "minutes") and sample.elapsed and not column.words.has("plan", "day"):
        return None if layout.filled("service_min") else ("looks like a duration", "service_min")
    if sample.stamped or (sample.clocks and timed and _is_a_plan(layout)):
        return None  # recorded or worked out by a program, and not asked for by the customer
    if sample.written_dates and not (sample.clocks and (guess in WINDOW_FIELDS or not timed)):
        dated = layout.filled("date") or layout.awaits("date")
        return None if dated else ("looks like a date", *date_fields(layout, column))
    ranges = sample.every(lambda value: value.replace("-", "").isdigit())  # such as a size or a door's code
    if sample.windows and not (ranges and timed and not guess):
        return "looks like a window", "windows_2" if timed else "windows"
    dotted = sample.round_times and not timed and sample.most(lambda value: len(value) > 3)
    dotted = dotted and not (sample.whole and len(sample.values) == 1 and sample.values[0].isdigit())
    dotted = dotted and not column.words.has("weight", "volume", "quantity", "total", "id", "number")
    dotted = dotted and (not layout.is_a_shops or column.words.has("time", "window"))  # or else it is a fee
    if sample.clocks or dotted or (sample.times and guess.startswith(("window", "ready"))):
        halves = [field for field in ("window_start", "window_end") if not layout.filled(field)]
        second = [field for field in ("window_start_2", "window_end_2") if not layout.filled(field)]
        fields = [*["windows"] * (not timed), *(halves or second), "ready_at"]
        fields += ["date"] if sample.written_dates and not layout.filled("date") else []
        return "looks like a time", *sorted(fields, key=lambda field: field != guess)
    if column.words.has("duration", "window", "time") and sample.numbers and not column.words.has("day"):
        free = [*["service_min"] * (not layout.filled("service_min")), *["windows"] * (not timed)]
        return ("looks like a time", *free) if free else None
    return None


def _is_a_plan(layout: Layout) -> bool:
    """Another planner's result, with its sequence, distances and arrivals."""
    return any(column.words.has("plan") and not column.field for column in layout.columns)


def _doubt_of_place(layout: Layout, column: Column) -> tuple[str, ...] | None:
    sample, street = column.sample, layout.first("address")
    if (
        sample.degrees
        and not column.words.has("total", "weight", "volume")
        and sample.most(lambda value: len(value) > 6)
        and not (layout.filled("lat") and layout.filled("lon"))
    ):
        return "looks like a coordinate", "lat", "lon"
    if sample.points and not layout.filled("lat", "location"):
        return "looks like a location", "location"
    if street and within(column, street):
        return None  # the same address in another form
    if column.words.says("time", "date"):
        return None
    if sample.streets or (column.guess == "address" and sample.addresses):
        told = bool(street and street.filled and street.words.has("shipping"))
        fields = [*["office_details"] * told, *["address"] * (not (street and street.fixed))]
        return "looks like an address", *fields, "pickup_address"
    if column.guess == "house_number" and not layout.filled(column.guess):
        return "looks like part of an address", column.guess
    return None


def _is_bare_number(column: Column) -> bool:
    """Under a header that says nothing, and too short for a code."""
    sample = column.sample
    short = sample.every(lambda value: re.fullmatch(r"\d{1,3}([.,]\d{1,3})?", value))
    return short and not (
        column.field or column.words.roles - {"total", "neutral"} or sample.money or sample.flags
    )


def _doubt_of_load(layout: Layout, column: Column) -> tuple[str, ...] | None:
    sample, guess = column.sample, column.guess or ""
    if guess in ("skills", "priority") and not layout.filled(guess):
        return "has words that are not known here", guess
    if sample.weights and not layout.filled("weight_kg"):
        return "looks like a weight", "weight_kg"
    if column.words.says("dimension"):
        return None
    loads = guess in ("weight_kg", "units", "load") or guess.startswith(("amounts.", "collect."))
    if loads and sample.numbers and not sample.zeros and not layout.filled(guess):
        fields = ("units", "weight_kg") if guess == "load" else (guess,)
        return None if all(map(layout.filled, fields)) else ("looks like a load", *fields)
    if _is_bare_number(column) and not layout.is_a_shops and not layout.awaits("weight_kg", "units"):
        if not sample.whole and not layout.filled("weight_kg"):
            return "may be a load", "weight_kg", "amounts.m3"
        if not layout.filled("weight_kg", "units"):
            return "may be a load", "units", "weight_kg"
    return None
