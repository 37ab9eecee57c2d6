"""Columns that no field took. One that looks like a time, place, load, status or type is asked about, and
the rest are kept as text, for the driver or for the office.
"""

from dispatch.errors import some
from dispatch.importing.columns.column import Column, Keeping, Layout
from dispatch.importing.columns.loads import pieces_column
from dispatch.importing.columns.timing import WINDOW_FIELDS
from dispatch.importing.values.states import STOP_TYPES, role_among, state_of
from dispatch.places.folding import fold

# A column with such a word is bookkeeping, or another planner's result, whatever its values look like.
_OFFICE = ("billing", "payment", "money", "amount", "cost", "created", "plan", "actual", "office", "sku")
_WEIGHTY = ("time", "window", "weight", "volume", "parcels", "quantity", "load", "status", "type", "address")


def settle_leftovers(layout: Layout) -> None:
    if layout.kind == "deliveries":
        _check_fleet(layout)
        _check_words(layout)
        _find_marks(layout)
        for column in layout.of("method", "payment_status"):
            column.kept = "office_details"
        for column in layout.of("product"):
            column.kept = "office_details" if column.sample.priced else "details"
        _hide_the_shops_notes(layout)
    left = [column for column in layout.columns if not (column.use or column.fixed or layout.is_an_export)]
    asking = any(key.startswith("field:") for key in layout.answers.open)
    for column in left:
        if column.filled and not asking and not _is_offices(column) and (doubt := _doubt(layout, column)):
            layout.ask_about(column, *doubt)
        elif layout.kind == "deliveries":
            column.kept = _keeping(layout, column)
    if passed := [f"'{each.header}'" for each in left if each.kept and _looks_weighty(each)]:
        layout.notes.append(f"Kept as text, and not planned with: {some(passed)}.")


def _hide_the_shops_notes(layout: Layout) -> None:
    """Beside the customer's note, a shop's "Order notes" are its log of payments."""
    notes = layout.guessed("notes")
    if layout.is_a_shops and any(column.words.has("customer", "shipping") for column in notes):
        for column in notes:
            if column.words.has("order"):
                column.field, column.kept = None, "office_details"


def _is_offices(column: Column) -> bool:
    return column.words.says(*_OFFICE) and not column.words.has("cash")


def _looks_weighty(column: Column) -> bool:
    weighty = column.words.has(*_WEIGHTY) or bool(column.sample.clocks)
    return column.filled and weighty and not _is_offices(column)


def _check_fleet(layout: Layout) -> None:
    """A vehicle, driver or depot that is not known here is kept as text."""
    business = layout.business
    for column in layout.of("pinned_vehicle_id", "preferred_vehicle_id"):
        unknown = [value for value in dict.fromkeys(column.cells) if value and not business.vehicle(value)]
        if layout.is_an_export and column.header != column.field and not column.fixed:
            column.field = None
        elif unknown:
            column.kept = "office_details"
            layout.notes.append(
                f"Column '{column.header}' names no vehicle or driver here in {some(unknown, 3)}."
            )
        elif column.filled and column.field == "preferred_vehicle_id" and not column.fixed:
            layout.notes.append(f"Column '{column.header}' was read as the vehicle to prefer, not as a must.")
    for column in layout.guessed("depot_id"):
        if column.filled and not any(fold(value) in business.depots for value in column.sample.values):
            column.field, column.kept = None, "office_details"
            layout.notes.append(f"Column '{column.header}' names no depot here, and was kept as text.")


def _check_words(layout: Layout) -> None:
    """A few unknown words are asked about one by one. Many mean that the column is something else."""
    for column in layout.guessed("status", "kind"):
        values = column.sample.values
        known = [
            role_among(value, STOP_TYPES) if column.field == "kind" else state_of(value) for value in values
        ]
        if known.count(None) > max(3, len(values) / 2) and not column.sample.flags:
            layout.ask_about(column, "has words that are not known here", column.field or "")
        elif (
            column.field == "kind"
            and len(set(map(fold, values)) - {"shipment"}) > len(set(known))
            and not column.sample.flags
        ):
            column.kept = "details"  # such as "Installation" beside "Delivery"


def _find_marks(layout: Layout) -> None:
    """A header that is itself a state, such as "Withdrawn", over ticks."""
    marks = {"cancelled": "cancelled", "delivered": "fulfilled", "held": "on_hold"}
    for column in layout.columns:
        state = role_among(column.header, tuple(marks))
        if state and not column.use and not column.fixed and column.sample.flags:
            column.field = marks[state]


def _doubt(layout: Layout, column: Column) -> tuple[str, ...] | None:
    """What it looks like, and the fields that it may hold."""
    if layout.kind == "deliveries":
        if column.words.has("cash", "door", "cancelled", "fulfilled", "phone"):
            return None
        return (
            _doubt_of_time(layout, column)
            or _doubt_of_place(layout, column)
            or _doubt_of_load(layout, column)
        )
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


def _doubt_of_time(layout: Layout, column: Column) -> tuple[str, ...] | None:
    sample, guess, timed = column.sample, column.guess or "", layout.filled(*WINDOW_FIELDS)
    if sample.stamped or (sample.clocks and timed and _is_a_plan(layout)):
        return None  # recorded or worked out by a program, and not asked for by the customer
    if sample.written_dates and not (sample.clocks and (guess in WINDOW_FIELDS or not timed)):
        return None if layout.filled("date") or layout.awaits("date") else ("looks like a date", "date")
    ranges = sample.every(lambda value: value.replace("-", "").isdigit())  # such as a size or a door's code
    if sample.windows and not (ranges and timed and not guess):
        return "looks like a window", "windows_2" if timed else "windows"
    if sample.clocks or (sample.times and guess.startswith(("window", "ready"))):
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
        and sample.most(lambda value: len(value) > 6)
        and not (layout.filled("lat") and layout.filled("lon"))
    ):
        return "looks like a coordinate", "lat", "lon"
    if sample.points and not layout.filled("lat", "location"):
        return "looks like a location", "location"
    if street and _within(column, street):
        return None  # the same address in another form
    if sample.streets or (column.guess == "address" and sample.addresses):
        return "looks like an address", "address", "pickup_address"
    if column.guess in ("house_number", "postcode", "city") and not layout.filled(column.guess):
        return "looks like part of an address", column.guess
    return None


def _within(one: Column, other: Column) -> bool:
    pairs = (sorted(map(fold, pair), key=len) for pair in zip(one.cells[:50], other.cells[:50], strict=True))
    return all(shorter in longer and (shorter or not longer) for shorter, longer in pairs)


def _doubt_of_load(layout: Layout, column: Column) -> tuple[str, ...] | None:
    sample, guess = column.sample, column.guess or ""
    if sample.closed_states:
        return "looks like a status", "status"
    if sample.pickups:
        return "looks like a type of order", "kind", "method"
    if guess in ("skills", "priority") and not layout.filled(guess):
        return "has words that are not known here", guess
    if sample.weights and not layout.filled("weight_kg"):
        return "looks like a weight", "weight_kg"
    loads = guess in ("weight_kg", "units", "load") or guess.startswith(("amounts.", "collect."))
    if loads and sample.numbers and not layout.filled(guess):
        fields = ("units", "weight_kg") if guess == "load" else (guess,)
        return None if all(map(layout.filled, fields)) else ("looks like a load", *fields)
    return None


def _keeping(layout: Layout, column: Column) -> Keeping:
    """Of a shop's export the driver sees only what is known to help; of a home-made sheet, nearly all."""
    words = column.words
    if words.has("cash") and not words.says("billing"):
        return "details"
    if _is_offices(column) or words.has("payment", "money", "billing") or column.sample.money:
        return "office_details"
    if column is pieces_column(layout):
        return "office_details" if layout.filled("product") else "details"  # or else it is with its product
    if (
        words.has("door")
        or column.guess in ("notes", "product")
        or (words.has("pickup") and not layout.is_a_shops)
    ):
        return "details"
    clerical = words.says(
        "id", "reference", "tracking", "total", "status", "date", "email", "type", "fulfilment"
    )
    rival = column.guess is not None and all(words.words)
    known = all(words.words) and clerical and not words.has("item", "vehicle")
    return "office_details" if layout.is_a_shops or known or rival else "details"
