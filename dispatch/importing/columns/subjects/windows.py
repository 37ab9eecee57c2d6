"""Which columns of times make a window."""

from contextlib import suppress
from itertools import pairwise

from dispatch.core.errors import some
from dispatch.importing.columns.column import Column, Layout
from dispatch.importing.columns.fields import PICKUP_PLACES, WINDOW_FIELDS, split_field
from dispatch.importing.columns.profile import MIDNIGHT
from dispatch.importing.values.dates import split_moment
from dispatch.importing.values.slots import split_slot
from dispatch.importing.values.states import is_nothing
from dispatch.importing.values.times import read_clock
from dispatch.importing.vocabulary import words
from dispatch.places.folding import fold


def drop_limits_in_days(layout: Layout) -> None:
    """An earliest or latest date is a window only on the day of delivery, whatever hour a shop gives it."""
    dated = [
        column
        for column in layout.inferred("window_start", "window_end")
        if column.filled and column.words.has("date") and not column.words.has("time", "window")
    ]
    rows = zip(*(column.cells[:200] for column in dated), strict=True)
    one_day = all(len({split_moment(cell)[0] for cell in row if cell}) < 2 for row in rows)
    for column in dated:
        on_the_day = all(layout.given.date in days for days in layout.days_in(column))
        if not on_the_day and (layout.is_shop_export or not one_day):
            column.keep_as("office_details")
    if limits := [f"'{column.header}'" for column in dated if column.kept]:
        layout.notes.append(f"Taken for limits in days, and not for a window: {some(limits)}.")


def complete_window(layout: Layout) -> None:
    """Beside half a window, times that keep their order with it in every row are its other half."""
    for nth in ("", "_2"):
        start, end = f"window_start{nth}", f"window_end{nth}"
        for opens, closes in pairwise(layout.columns):
            for half, other, has, lacks in ((opens, closes, start, end), (closes, opens, end, start)):
                free = other in layout.unused() or other in layout.inferred("windows", f"windows{nth}")
                timed = half.field == has and free and other.profile.clocks and not other.profile.timestamps
                if timed and not layout.filled(lacks) and _in_order(opens, closes):
                    other.adopt(lacks)


def settle_windows(layout: Layout) -> None:
    _find_windows(layout)
    _close_further_windows(layout)
    both_ends = layout.filled("window_start") and layout.filled("window_end")
    for column in layout.inferred("windows"):
        before = layout.columns[column.position - 1]
        of_purchase = len(column.words) == 1 and before.profile.written_dates and not before.field
        if column.profile.times and (of_purchase or both_ends):
            column.field, column.candidate = None, "windows"
    for column in layout.of("windows"):
        if any(fold(value) in words("time", "soon") for value in column.profile.values):
            column.kept = "details"  # "ASAP" sets no limit, but the driver should know
    start = layout.first_inferred("window_start")
    if start and start.filled and not (layout.filled("window_end", "windows") or start.words.has("earliest")):
        start.field = "windows"  # half a window, or an appointment: one time in a cell is asked about
    if not (layout.filled(*PICKUP_PLACES) or layout.is_asking_for("pickup_address")):
        for column in layout.inferred(*(f"pickup_{field}" for field in (*WINDOW_FIELDS, "service_min"))):
            column.field, column.candidate = None, split_field(column.field)[1]
    if (day := layout.first("date")) and day.profile.clocks:
        _use_times_in_dates(layout, day)


def _use_times_in_dates(layout: Layout, day: Column) -> None:
    """They are the window, if no other column gives one."""
    prefix = "pickup_" if day.words.says("pickup") and layout.filled("pickup_address") else ""
    if layout.filled(*(prefix + field for field in WINDOW_FIELDS)) or (prefix and layout.filled("ready_at")):
        return
    if day.profile.timestamps:
        layout.notes.append(f"Column '{day.header}' also holds times. Only its dates were read.")
        return
    slots = {cell: split_slot(cell) for cell in set(day.cells)}
    timed = {cell for cell, slot in slots.items() if slot.day and not MIDNIGHT.fullmatch(slot.times)}
    for empty in layout.of(f"{prefix}windows"):
        empty.field = None
    layout.derive(day, [cell if cell in timed else "" for cell in day.cells], f"{prefix}windows")


def _find_windows(layout: Layout) -> None:
    """By their values: a column of spans, or two columns side by side whose times rise in every row."""
    free = [
        each for each in layout.unused() if not each.words.has("pickup", "collect", "ready", "cash", "door")
    ]
    spans = [each for each in free if each.profile.clear_windows and not each.words.has("end", "start")]
    if len(spans) == 1 and not layout.filled(*WINDOW_FIELDS):
        if spans[0].words.has("shipping", "time", "window", "date"):
            spans[0].adopt("windows")
        return
    for opens, closes in pairwise(layout.columns):
        starts = opens.field == "window_start" or (opens.field == "windows" and not opens.settled)
        ends = closes.field == "window_end"
        taken = [each for each in layout.of(*WINDOW_FIELDS) if each.filled and each not in (opens, closes)]
        if taken or (starts and ends) or not (starts or opens in free) or not (ends or closes in free):
            continue
        if not (opens.profile.round_times and closes.profile.round_times and _in_order(opens, closes)):
            continue
        told = starts or ends or opens.words.has("start", "window") or closes.words.has("end")
        if told or not (opens.candidate or closes.candidate):
            opens.adopt("window_start")
            closes.adopt("window_end")
        return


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
        for column in layout.inferred(f"windows{nth}") if layout.filled(f"window_start{nth}") else ():
            if column.profile.times and not layout.filled(f"window_end{nth}"):
                column.adopt(f"window_end{nth}")
