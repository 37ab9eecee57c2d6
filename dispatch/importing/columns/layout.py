"""Which field each column holds: as the user says, or else by its header, values and neighbours."""

from dispatch.importing.columns.assignment import assign_fields, drop_rivals
from dispatch.importing.columns.column import Business, Column, Layout
from dispatch.importing.columns.corrections import Corrections
from dispatch.importing.columns.doubts.gaps import question_gaps
from dispatch.importing.columns.doubts.readings import question_readings
from dispatch.importing.columns.doubts.unused import question_unused
from dispatch.importing.columns.fields import GOODS, KEEPINGS, is_field
from dispatch.importing.columns.subjects.addresses import settle_places
from dispatch.importing.columns.subjects.calendar import find_calendar, note_weekdays
from dispatch.importing.columns.subjects.dates import settle_dates
from dispatch.importing.columns.subjects.details import keep_leftovers, settle_details
from dispatch.importing.columns.subjects.exchanges import settle_cash, settle_exchanges
from dispatch.importing.columns.subjects.fleet import find_vehicles, keep_unknown_names
from dispatch.importing.columns.subjects.ids import question_repeats, settle_id
from dispatch.importing.columns.subjects.loads import settle_loads
from dispatch.importing.columns.subjects.names import settle_names
from dispatch.importing.columns.subjects.states import find_states, question_closings, question_unknown_words
from dispatch.importing.columns.subjects.windows import complete_window, drop_limits_in_days, settle_windows
from dispatch.importing.columns.table import PROBLEM_COLUMN, Table
from dispatch.importing.questions import Answers
from dispatch.importing.vocabulary import Kind, words


def lay_out(
    table: Table, kind: Kind, corrections: Corrections, answers: Answers, business: Business
) -> Layout:
    columns = [Column(at, header, _cells(table, at)) for at, header in enumerate(table.headers)]
    columns += [Column(at, header, cells) for header, (at, cells) in table.inner.items()]
    layout = Layout(kind, columns, answers, business)
    for column in columns:
        column.label = column.header
        _correct(layout, column, corrections)
    if kind == "standing_orders":
        find_calendar(layout)
    assign_fields(layout)
    if layout.has_orders:
        _settle_orders(layout)
    else:
        if kind == "results":
            settle_exchanges(layout)
        settle_places(layout)
        drop_rivals(layout)
        settle_loads(layout)
        question_readings(layout)
        question_unused(layout, _left_over(layout))
    return layout


def _settle_orders(layout: Layout) -> None:
    """Each step builds on what those before it have settled."""
    find_states(layout)
    find_vehicles(layout)
    settle_places(layout)
    drop_limits_in_days(layout)
    drop_rivals(layout)
    settle_loads(layout)
    settle_names(layout)
    complete_window(layout)
    if layout.kind == "deliveries":
        settle_dates(layout)
    settle_windows(layout)
    settle_id(layout)
    question_repeats(layout)
    question_closings(layout)
    question_readings(layout)
    keep_unknown_names(layout)
    question_unknown_words(layout)
    settle_details(layout)
    settle_cash(layout)
    left = _left_over(layout)
    question_unused(layout, left)
    question_gaps(layout, left)
    keep_leftovers(layout, left)
    if layout.kind == "deliveries" and not layout.filled("date"):
        note_weekdays(layout, left)


def _left_over(layout: Layout) -> list[Column]:
    if layout.is_plan_export:
        return []
    return [column for column in layout.columns if not (column.use or column.settled)]


def _cells(table: Table, at: int) -> list[str]:
    """With each ditto mark replaced, in its row too, which may be written out alone if it is rejected."""
    cells = [row.cell(at) for row in table.rows]
    marks = {cell for cell in set(cells) if cell.lower() in words("cell", "ditto")}
    for line in range(1, len(cells)) if marks else ():
        if cells[line] in marks:
            cells[line] = table.rows[line].cells[at] = cells[line - 1]
    return cells


def _is_an_outcome(layout: Layout, name: str) -> bool:
    """Tell whether an export's column says what happened at the door, in a table that is read as orders."""
    return layout.has_orders and name in (*GOODS, "units_taken", "kg_taken")


def _correct(layout: Layout, column: Column, corrections: Corrections) -> None:
    """By the user's word, or by a header such as `details.Floor` that an export wrote."""
    family, _, name = column.header.partition(".")
    if column.header in corrections:
        field = corrections[column.header]
    elif name and family in KEEPINGS and layout.has_orders:
        field, column.label = family, name
    elif name and is_field(layout.kind, column.header):
        field = column.header
    elif column.header == PROBLEM_COLUMN or (layout.is_plan_export and _is_an_outcome(layout, family)):
        field = None
    else:
        return
    column.settled = True
    if field in KEEPINGS:
        column.kept = "details" if field == "details" else "office_details"
    else:
        column.field = field
