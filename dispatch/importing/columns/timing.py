"""Which date is the day of delivery, and which times make a window."""

from contextlib import suppress
from datetime import date
from itertools import pairwise

from dispatch.errors import some
from dispatch.importing.columns.column import Column, Layout
from dispatch.importing.columns.rivals import choose_date
from dispatch.importing.columns.sample import MIDNIGHT
from dispatch.importing.values.dates import AmbiguousDateError, read_date, split_moment
from dispatch.importing.values.slots import split_slot
from dispatch.importing.values.states import is_nothing
from dispatch.importing.values.times import read_clock
from dispatch.importing.vocabulary import words
from dispatch.places.folding import fold

WINDOW_FIELDS = ("windows", "window_start", "window_end")
_OF_DELIVERY = ("shipping", "due", "stop", "route", "fulfilment")


def settle_dates(layout: Layout) -> None:
    """A column called only "Date" may be the day of purchase, and "Ship by" is a limit, not the day."""
    choose_date(layout)
    _weigh_other_dates(layout)
    _look_for_given_day(layout)
    for dated in layout.of("date"):
        _fill_blocks(layout, dated)
    column = next(iter(layout.guessed("date")), None)
    if column is None or not column.filled or layout.awaits("date"):
        return
    invoiced = any(each.words.says("billing") for each in layout.columns)  # so "Due date" is the payment's
    due = invoiced and column.words.has("end") and not column.words.has("shipping")
    limit = due or column.words.says("start", "earliest", "end")
    given = layout.answers.given.date
    days = [_readings(value, layout.business.today) for value in column.sample.values]
    if not limit and column.words.has(*_OF_DELIVERY):
        past = given and all(
            readings and given not in readings and min(readings) < given for readings in days
        )
        if past and column.words.has("dispatch") and not all(column.cells):
            layout.ask_about(column, "has only days that are past", "fulfilled", "date")
        return
    if given and all(given in readings for readings in days) and not column.sample.stamped:
        return
    earlier = bool(given) and all(min(readings, default="") <= str(given) for readings in days)
    if limit and not due and not earlier and any(given in each for each in days):
        layout.ask_about(column, "may be only a limit", "date")
    elif given and (limit or (earlier and (layout.is_a_shops or column.sample.stamped))):
        column.field, column.kept = None, "office_details"
        what = "a limit" if limit else "the day of purchase"
        layout.notes.append(f"Column '{column.header}' was taken for {what}. The orders are for {given}.")
    elif not given and column.sample.stamped and layout.is_a_shops:
        column.field, column.kept = None, "office_details"
    elif (
        limit
        or layout.is_a_shops
        or column.sample.stamped
        or (earlier and all(given not in each for each in days))
    ):
        layout.ask_about(column, "may not be the day of delivery", *["office_details"] * earlier, "date")


def _weigh_other_dates(layout: Layout) -> None:
    """Of several dates that no header explains, the earlier ones are not the day of delivery."""
    taken = next((each for each in layout.of("date") if each.filled), None)
    if taken and (taken.fixed or taken.words.has(*_OF_DELIVERY)):
        return
    others = [
        each
        for each in layout.unused()
        if each.sample.written_dates and not each.sample.stamped and not each.words.has("id", "number")
        if not each.words.has(
            "cancelled", "fulfilled", "start", "end", "pickup", "ready", "payment", "created", "cash"
        )
        if not layout.closed_rows or any(layout.open_cells(each))
    ]
    if not others:
        return
    delivery = [each for each in others if each.words.has("shipping") and not each.words.has("dispatch")]
    latest = max([*filter(None, [taken]), *(delivery or others)], key=lambda each: _last_day(layout, each))
    if latest is taken:
        return
    given = layout.answers.given.date
    days = [_readings(value, layout.business.today) for value in latest.sample.values]
    named = latest.guess == "date" and latest.words.has("shipping")
    ahead = all(max(each, default="") >= str(given) for each in days)
    if any(given in each for each in days) and (named or ahead):
        if taken:
            taken.field, taken.kept = None, "office_details"
        layout.adopt(latest, "date")
    elif not latest.sample.clocks:
        layout.ask_about(latest, "looks like a date", *date_fields(layout, latest))


def _look_for_given_day(layout: Layout) -> None:
    """The column taken for the day never has the date given, and another one has it."""
    taken = next((each for each in layout.guessed("date") if each.filled), None)
    if not taken or not layout.answers.given.date or layout.awaits("date") or _has_given_day(layout, taken):
        return
    for other in layout.unused() if not taken.words.has("shipping") else ():
        if other.sample.written_dates and not other.sample.stamped and _has_given_day(layout, other):
            layout.ask_about(other, f"has the date given, which '{taken.header}' has not", "date")
            return


def _has_given_day(layout: Layout, column: Column) -> bool:
    given, today = layout.answers.given.date, layout.business.today
    return any(given in _readings(value, today) for value in column.sample.values)


def date_fields(layout: Layout, column: Column) -> tuple[str, ...]:
    """Beside a date given, other days are proposed only if they are later and their header is of delivery."""
    given = layout.answers.given.date
    later = column.words.has(*_OF_DELIVERY) and _last_day(layout, column) > (given or "")
    return ("date",) if not given or later or _has_given_day(layout, column) else ("office_details", "date")


def _last_day(layout: Layout, column: Column) -> str:
    """Of a date that can be read in two ways, the reading nearer to the day of the import counts."""
    near = date.fromisoformat(layout.answers.given.date or layout.business.today.isoformat())
    days = filter(None, (_readings(value, near) for value in column.sample.values))
    return max((min(each, key=lambda day: abs(date.fromisoformat(day) - near)) for each in days), default="")


def _fill_blocks(layout: Layout, column: Column) -> None:
    """Each date stands once, with empty cells under it: they may mean that date, or none."""
    filled = list(filter(None, column.cells))
    itemised = layout.of("product") or layout.is_a_shops
    if itemised or not column.cells[0] or not 1 < len(set(filled)) == len(filled) < len(column.cells) - 1:
        return
    if not layout.answers.given.no_date:
        options = {"above": "the date above it", "given": "the date given for the import"}
        layout.answers.ask(
            "no_date", f"Which date does an empty cell in column '{column.header}' mean?", options
        )
    if layout.answers.given.no_date != "given":
        for at in range(1, len(column.cells)):
            column.cells[at] = column.cells[at] or column.cells[at - 1]


def _readings(value: str, near: date) -> list[str]:
    with suppress(ValueError):
        try:
            return [read_date(split_slot(value).day or value, None, near).isoformat()]
        except AmbiguousDateError as error:
            return [day.isoformat() for day in error.readings.values()]
    return []


def drop_limits_in_days(layout: Layout) -> None:
    """An earliest or latest date is a window only on the day of delivery, whatever hour a shop gives it."""
    given, today = layout.answers.given.date, layout.business.today
    dated = [
        column
        for column in layout.guessed("window_start", "window_end")
        if column.filled and column.words.has("date") and not column.words.has("time", "window")
    ]
    rows = zip(*(column.cells[:200] for column in dated), strict=True)
    one_day = all(len({split_moment(cell)[0] for cell in row if cell}) < 2 for row in rows)
    for column in dated:
        on_the_day = all(given in _readings(value, today) for value in column.sample.values)
        if not on_the_day and (layout.is_a_shops or not one_day):
            column.field, column.kept = None, "office_details"
    if limits := [f"'{column.header}'" for column in dated if column.kept]:
        layout.notes.append(f"Taken for limits in days, and not for a window: {some(limits)}.")


def _find_windows(layout: Layout) -> None:
    """By their values: a column of spans, or two columns side by side whose times rise in every row."""
    free = [
        each for each in layout.unused() if not each.words.has("pickup", "collect", "ready", "cash", "door")
    ]
    spans = [each for each in free if each.sample.clear_windows and not each.words.has("end", "start")]
    if len(spans) == 1 and not layout.filled(*WINDOW_FIELDS):
        if spans[0].words.has("shipping", "time", "window", "date"):
            layout.adopt(spans[0], "windows")
        return
    for opens, closes in pairwise(layout.columns):
        starts = opens.field == "window_start" or (opens.field == "windows" and not opens.fixed)
        ends = closes.field == "window_end"
        taken = [each for each in layout.of(*WINDOW_FIELDS) if each.filled and each not in (opens, closes)]
        if taken or (starts and ends) or not (starts or opens in free) or not (ends or closes in free):
            continue
        if not _rise(opens, closes):
            continue
        told = starts or ends or opens.words.has("start", "window") or closes.words.has("end")
        if told or not (opens.guess or closes.guess):
            layout.adopt(opens, "window_start")
            layout.adopt(closes, "window_end")
        return


def _rise(opens: Column, closes: Column) -> bool:
    return opens.sample.round_times and closes.sample.round_times and _in_order(opens, closes)


def complete_window(layout: Layout) -> None:
    """Beside half a window, times that keep their order with it in every row are its other half."""
    for nth in ("", "_2"):
        start, end = f"window_start{nth}", f"window_end{nth}"
        for opens, closes in pairwise(layout.columns):
            for half, other, has, lacks in ((opens, closes, start, end), (closes, opens, end, start)):
                free = other in layout.unused() or other in layout.guessed("windows", f"windows{nth}")
                timed = half.field == has and free and other.sample.clocks and not other.sample.stamped
                if timed and not layout.filled(lacks) and _in_order(opens, closes):
                    layout.adopt(other, lacks)


def _in_order(opens: Column, closes: Column) -> bool:
    with suppress(ValueError):
        pairs = {
            pair for pair in zip(opens.cells, closes.cells, strict=True) if not any(map(is_nothing, pair))
        }
        clocks = [[read_clock(split_moment(cell)[1] or cell).minutes for cell in pair] for pair in pairs]
        return bool(clocks) and all(one < two for one, two in clocks)
    return False


def _close_further_windows(layout: Layout) -> None:
    for nth in ("_2", "_3"):
        for column in layout.guessed(f"windows{nth}") if layout.filled(f"window_start{nth}") else ():
            if column.sample.times and not layout.filled(f"window_end{nth}"):
                layout.adopt(column, f"window_end{nth}")


def settle_times(layout: Layout) -> None:
    _find_windows(layout)
    _close_further_windows(layout)
    for column in layout.guessed("windows"):
        before = layout.columns[column.position - 1]
        bought = len(column.words.words) == 1 and before.sample.written_dates and not before.field
        if column.sample.times and (
            bought or (layout.filled("window_start") and layout.filled("window_end"))
        ):
            column.field, column.guess = None, "windows"
    for column in layout.of("windows"):
        if any(fold(value) in words("time", "soon") for value in column.sample.values):
            column.kept = "details"  # "ASAP" sets no limit, but the driver should know
    start = next(iter(layout.guessed("window_start")), None)
    if (
        start
        and start.filled
        and not layout.filled("window_end", "windows")
        and not start.words.has("earliest")
    ):
        start.field = "windows"  # half a window, or an appointment: one time in a cell is asked about
    if not layout.filled("pickup_address", "pickup_lat", "pickup_location") and not layout.awaits(
        "pickup_address"
    ):
        for column in layout.guessed(*(f"pickup_{field}" for field in (*WINDOW_FIELDS, "service_min"))):
            column.guess, column.field = (column.field or "").removeprefix("pickup_"), None
    day = layout.first("date")
    group = "pickup_" if day and day.words.says("pickup") and layout.filled("pickup_address") else ""
    timed = layout.filled(*(group + field for field in WINDOW_FIELDS)) or (
        group and layout.filled("ready_at")
    )
    if day and day.sample.clocks and not timed:
        if day.sample.stamped:
            layout.notes.append(f"Column '{day.header}' also holds times. Only its dates were read.")
            return
        slots = {cell: split_slot(cell) for cell in set(day.cells)}
        cells = [
            cell if slots[cell].day and not MIDNIGHT.fullmatch(slots[cell].times) else ""
            for cell in day.cells
        ]
        for empty in layout.of(f"{group}windows"):
            empty.field = None
        layout.columns.append(
            Column(day.position, day.header, cells, f"{group}windows", fixed=True, is_twin=True)
        )
