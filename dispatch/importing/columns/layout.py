"""Which field each column holds: as the user says, or else by its header, values and neighbours."""

from collections.abc import Iterator

from dispatch.importing.columns.certainty import question_readings
from dispatch.importing.columns.closing import drop_status_codes, question_closings
from dispatch.importing.columns.column import Business, Column, Layout
from dispatch.importing.columns.corrections import KEEPINGS, SHARED, Corrections, is_field
from dispatch.importing.columns.header import is_repeated, plain_words
from dispatch.importing.columns.ids import question_repeats, settle_id
from dispatch.importing.columns.leftovers import settle_leftovers
from dispatch.importing.columns.loads import settle_loads
from dispatch.importing.columns.parties import settle_names, settle_places, split_field
from dispatch.importing.columns.rules import LIKELY, Fit, fits
from dispatch.importing.columns.table import PROBLEM_COLUMN, Table
from dispatch.importing.columns.timing import complete_window, drop_limits_in_days, settle_dates, settle_times
from dispatch.importing.questions import Answers
from dispatch.importing.values.states import role_among
from dispatch.importing.vocabulary import Kind, words

# With an unknown word in its header, a column gets one of these only if its values have that property.
_SURE_IF = {
    "address": "addresses",
    "location": "points",
    "lat": "degrees",
    "lon": "degrees",
    "windows": "windows",
    "status": "closed_states",
    "kind": "pickups",
    "weight_kg": "weights",
    "phone": "phones",
    "email": "emails",
}


def lay_out(
    table: Table, kind: Kind, corrections: Corrections, answers: Answers, business: Business
) -> Layout:
    columns = [Column(at, header, _cells(table, at)) for at, header in enumerate(table.headers)]
    columns += [Column(at, header, cells) for header, (at, cells) in table.inner.items()]
    layout = Layout(kind, columns, answers, business)
    for column in columns:
        column.label = column.header
        _correct(column, kind, corrections)
    _assign(layout)
    if kind == "deliveries":
        _find_marks(layout)
        drop_status_codes(layout)
        _find_vehicles(layout)
    settle_places(layout)
    if kind == "deliveries":
        drop_limits_in_days(layout)
    _drop_rivals(layout)
    settle_loads(layout)
    if kind == "deliveries":
        settle_names(layout)
        complete_window(layout)
        settle_dates(layout)
        settle_times(layout)
        settle_id(layout)
        question_repeats(layout)
        question_closings(layout)
    question_readings(layout)
    settle_leftovers(layout)
    return layout


def _cells(table: Table, at: int) -> list[str]:
    """With each ditto mark replaced, in its row too, which may be written out alone if it is rejected."""
    cells = [row.cells[at] if at < len(row.cells) else "" for row in table.rows]
    marks = {cell for cell in set(cells) if cell.lower() in words("cell", "ditto")}
    for line in range(1, len(cells)) if marks else ():
        if cells[line] in marks:
            cells[line] = table.rows[line].cells[at] = cells[line - 1]
    return cells


def _correct(column: Column, kind: Kind, corrections: Corrections) -> None:
    """By the user's word, or by a header such as `details.Floor` that an export wrote."""
    family, _, name = column.header.partition(".")
    if column.header in corrections:
        field = corrections[column.header]
    elif name and family in KEEPINGS and kind == "deliveries":
        field, column.label = family, name
    elif name and is_field(kind, column.header):
        field = column.header
    elif column.header == PROBLEM_COLUMN:
        field = None
    else:
        return
    column.fixed = True
    if field == "details" or field == "office_details":
        column.kept = "details" if field == "details" else "office_details"
    else:
        column.field = field


def _assign(layout: Layout) -> None:
    """Each column takes the first field that fits. One that loses the id takes its next."""
    ids = []
    for column in layout.columns:
        found = [] if column.fixed else list(_candidates(layout.kind, column))
        if found and found[0].rule.field == "id" and _ends_an_address(layout, column):
            column.field = "postcode"
        elif found and found[0].rule.field == "id":
            ids.append((_rank(column, found[0]), column.position, found))
        elif found:
            _take(column, found[0])
    for _, position, found in sorted(ids):
        rest = [fit for fit in found if fit.rule.field != "id"] if layout.of("id") else found
        if rest:
            _take(layout.columns[position], rest[0])


def _ends_an_address(layout: Layout, column: Column) -> bool:
    """A "Shipping code" just after the shipping town, where nothing else is its postcode."""
    before = [each.field for each in layout.columns[max(column.position - 3, 0) : column.position]]
    coded = plain_words(column.header)[-1:] == ["code"] and column.words.has("shipping")
    return coded and "city" in before and not any(each.words.has("postcode") for each in layout.columns)


def _find_marks(layout: Layout) -> None:
    """A header that is itself a state, such as "Withdrawn", over ticks, or any header over plain states."""
    marks = {"cancelled": "cancelled", "delivered": "fulfilled", "held": "on_hold"}
    for column in layout.columns:
        state = role_among(column.header, tuple(marks))
        if state and not column.use and not column.fixed and column.sample.flags:
            column.field = marks[state]
    stated = [each for each in layout.unused() if each.sample.plain_states]
    if len(stated) == 1 and not layout.filled("status", "item_status"):
        layout.adopt(stated[0], "status")


def _find_vehicles(layout: Layout) -> None:
    """Values that all name vehicles are no part of an address, whatever their header."""
    for column in [*layout.guessed("address2", "house_number"), *layout.unused()]:
        named = column.sample.text and column.sample.every(layout.business.vehicle)
        if named and not layout.filled("pinned_vehicle_id", "preferred_vehicle_id"):
            layout.adopt(column, "preferred_vehicle_id")


def _candidates(kind: Kind, column: Column) -> Iterator[Fit]:
    found = fits(kind, column.header)
    if not column.filled:
        yield from (fit for fit in found if not fit.loose and fit.rule.check in LIKELY)
        return
    for fit in found:
        field = fit.rule.field
        if column.sample.passes(fit.rule.check):
            sure_if = _SURE_IF.get(split_field(field)[1])
            in_kg = field.endswith("_kg") and column.words.has("kg")
            street = field.endswith("address") and column.words.has("street")
            if not fit.loose or in_kg or street or (sure_if and column.sample.passes(sure_if)):
                yield fit
            else:
                column.guess = column.guess or field


def _take(column: Column, fit: Fit) -> None:
    column.field, column.guess, column.rank = fit.rule.field, None, _rank(column, fit)
    column.doubt = "has words that are not known here" if fit.loose else None


def _rank(column: Column, fit: Fit) -> tuple[int, ...]:
    field = fit.rule.field
    no_street = field.endswith("address") and not column.sample.addresses
    no_name = field == "customer" and column.sample.whole
    no_id = field == "id" and len(column.sample.values) == 1 and not column.sample.most(_has_digit)
    no_id = no_id or (field == "id" and column.words.has("recipient"))
    shipped = field not in ("id", "units") and column.words.has("shipping")
    return (
        not column.filled,
        no_id or column.sample.zeros,
        fit.loose,
        no_street or no_name,
        not shipped,
        fit.rule.rank,
        len(column.words.words),
    )


def _has_digit(value: str) -> bool:
    return any(map(str.isdigit, value))


def _drop_rivals(layout: Layout) -> None:
    """Most fields have one column. A header that comes twice gives a second window."""
    for field in dict.fromkeys(column.field for column in layout.columns if column.field):
        if split_field(field)[1] in SHARED or field == "load":
            continue
        winner, *rivals = layout.of(field)
        for rival in rivals:
            rival.field, rival.guess = None, None if winner.fixed else field
            if (
                field in ("windows", "window_start", "window_end")
                and is_repeated(rival.header)
                and not layout.of(f"{field}_2")
            ):
                rival.field, rival.guess = f"{field}_2", None
