"""Columns that say whether a row is an open order. They are also judged by how many rows they keep out."""

from dispatch.importing.columns.column import Column, Layout
from dispatch.importing.columns.proposals import ask_about
from dispatch.importing.values.states import (
    STOP_TYPES,
    is_nothing,
    is_ticked,
    mentions,
    role_among,
    state_of,
    sure_state,
)
from dispatch.places.folding import fold

_MARKS = ("cancelled", "fulfilled", "on_hold", "is_depot")
_WISHES = ("is_wanted", "needs_shipping")
_STATES = ("status", "item_status")


def find_states(layout: Layout) -> None:
    """A header that is itself a state, such as "Withdrawn", over ticks, or any header over plain states."""
    marks = {"cancelled": "cancelled", "delivered": "fulfilled", "held": "on_hold"}
    for column in layout.columns:
        state = role_among(column.header, tuple(marks))
        if state and not column.use and not column.settled and column.profile.flags:
            column.field = marks[state]
    stated = [each for each in layout.unused() if each.profile.plain_states]
    if len(stated) == 1 and not layout.filled("status", "item_status"):
        stated[0].adopt("status")
    _drop_status_codes(layout)


def _drop_status_codes(layout: Layout) -> None:
    """Beside a status in words, one in numbers only repeats it."""
    if any(each.profile.text for each in layout.of("status")):
        for column in layout.inferred("status"):
            if column.profile.whole:
                column.keep_as("office_details")


def question_unknown_words(layout: Layout) -> None:
    """A few unknown words are asked about one by one. Many mean that the column is something else."""
    for column in layout.inferred("status", "kind"):
        values = [] if column.profile.initials else column.profile.values
        known = [
            role_among(value, STOP_TYPES) if column.field == "kind" else state_of(value) for value in values
        ]
        if known.count(None) > max(3, len(values) / 2) and not column.profile.flags:
            ask_about(layout, column, "has words that are not known here", column.field or "")
        elif (
            column.field == "kind"
            and len(set(map(fold, values)) - {"shipment"}) > len(set(known))
            and not column.profile.flags
        ):
            column.kept = "details"  # such as "Installation" beside "Delivery"


def question_closings(layout: Layout) -> None:
    """One is in doubt if it closes two rows in three, or calls delivered what another calls open."""
    if not layout.filled("address", "lat", "location") or layout.is_plan_export:
        return
    for column in layout.inferred(*_MARKS, *_WISHES, *_STATES, "method"):
        field, closed = column.field or "", _closed(layout, column)
        rows = [at for at, cell in enumerate(column.cells) if cell in closed]
        whole = len(rows) == len(column.cells) > 1
        # Read as the payment's, a status still keeps cancelled orders out.
        other = "payment_status" if field in _STATES else "office_details"
        if rival := _contradiction(layout, column, rows):
            outranked = _is_of_delivery(rival) and not _is_of_delivery(column)
            fields = (other, field) if outranked else (field, other)
            ask_about(layout, column, f"calls orders done that '{rival.header}' calls open", *fields)
        elif rows[1:] and 3 * len(rows) >= 2 * len(column.cells):
            if field in _STATES and (held := sorted(cell for cell in closed if sure_state(cell) == "held")):
                _ask_about_held(layout, column, held)
                continue
            vague = all(mentions(cell, "vague") for cell in closed) if field in _STATES else field != "method"
            fields = (other, field) if whole and vague else (field, other)
            ask_about(layout, column, f"would keep {len(rows)} of {len(column.cells)} rows out", *fields)


def _ask_about_held(layout: Layout, column: Column, cells: list[str]) -> None:
    """Where most rows are out, "Draft" may only mean that no label is printed yet."""
    options = {"skip": "leave them out", "deliver": "deliver them"}
    for cell in cells:
        question = (
            f"Column '{column.header}' keeps most rows out. What is to be done with those that say {cell}?"
        )
        layout.answers.ask(f"value:{cell[:60]}", question, options, f"{column.header}: {cell}")


def _closed(layout: Layout, column: Column) -> set[str]:
    cells = {cell for cell in set(column.cells) if not is_nothing(cell)}
    cells -= layout.answers.about("value").keys()
    if column.field in _STATES:
        return {cell for cell in cells if sure_state(cell) in ("cancelled", "delivered", "held")}
    if column.field == "method":
        return {cell for cell in cells if mentions(cell, "counter") and not mentions(cell, "door")}
    return {cell for cell in cells if is_ticked(cell) == (column.field in _MARKS)}


def _contradiction(layout: Layout, column: Column, rows: list[int]) -> Column | None:
    """An order may stay open in the books after its delivery, and that is no contradiction."""
    if column.field == "status":
        rows = [at for at in rows if sure_state(column.cells[at]) == "delivered"]
    elif column.field != "fulfilled" or layout.of("item_status"):
        return None
    for other in layout.of(*_STATES):
        heard = _is_of_delivery(other) or not _is_of_delivery(column)
        if heard and any(
            sure_state(cell) in ("open", "undelivered") for cell in {other.cells[at] for at in rows}
        ):
            return other
    return None


def _is_of_delivery(column: Column) -> bool:
    return column.words.has("shipping", "dispatch", "fulfilment", "fulfilled", "stop")
