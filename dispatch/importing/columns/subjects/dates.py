"""Which column holds the day of delivery."""

from dispatch.importing.columns.column import Column, Layout
from dispatch.importing.columns.proposals import ask_about
from dispatch.importing.values.slots import split_slot

_OF_DELIVERY = ("shipping", "due", "stop", "route", "fulfilment")
_OF_OTHER_EVENTS = ("cancelled", "fulfilled", "start", "end", "pickup", "ready", "payment", "created", "cash")


def settle_dates(layout: Layout) -> None:
    _choose_among_rivals(layout)
    _weigh_other_dates(layout)
    _look_for_given_day(layout)
    for dated in layout.of("date"):
        _fill_blocks(layout, dated)
    if (column := layout.first_inferred("date")) and column.filled and not layout.is_asking_for("date"):
        _check_day_of_delivery(layout, column)


def _check_day_of_delivery(layout: Layout, column: Column) -> None:
    """A column called only "Date" may be the day of purchase, and "Ship by" is a limit, not the day."""
    words, given, days = column.words, layout.given.date, layout.days_in(column)
    due = layout.has_billing and words.has("end") and not words.has("shipping")  # the payment's "Due date"
    limit = due or words.says("start", "earliest", "end")
    on_given = [given in each for each in days]
    earlier = bool(given) and all(min(each, default="") <= str(given) for each in days)
    past = earlier and not any(on_given)
    if not limit and words.has(*_OF_DELIVERY):
        if past and all(days) and words.has("dispatch") and not all(column.cells):
            ask_about(layout, column, "has only days that are past", "fulfilled", "date")
        return
    if all(on_given) and not column.profile.timestamps:
        return
    of_a_sale = layout.is_shop_export or column.profile.timestamps
    if limit and not due and not earlier and any(on_given):
        ask_about(layout, column, "may be only a limit", "date")
    elif given and (limit or (earlier and of_a_sale)):
        column.keep_as("office_details")
        what = "a limit" if limit else "the day of purchase"
        layout.notes.append(f"Column '{column.header}' was taken for {what}. The orders are for {given}.")
    elif not given and column.profile.timestamps and layout.is_shop_export:
        column.keep_as("office_details")
    elif limit or of_a_sale or past:
        fields = ("office_details", "date") if earlier else ("date",)
        ask_about(layout, column, "may not be the day of delivery", *fields)


def _weigh_other_dates(layout: Layout) -> None:
    """Of several dates that no header explains, the earlier ones are not the day of delivery."""
    taken = next((each for each in layout.of("date") if each.filled), None)
    if taken and (taken.settled or taken.words.has(*_OF_DELIVERY)):
        return
    others = [
        each
        for each in layout.unused()
        if each.profile.written_dates and not each.profile.timestamps and not each.words.has("id", "number")
        if not each.words.has(*_OF_OTHER_EVENTS)
        if not layout.closed_rows or any(layout.open_cells(each))
    ]
    if not others:
        return
    delivery = [each for each in others if each.words.has("shipping") and not each.words.has("dispatch")]
    latest = max([*filter(None, [taken]), *(delivery or others)], key=layout.last_day)
    if latest is taken:
        return
    named = latest.candidate == "date" and latest.words.has("shipping")
    ahead = all(max(each, default="") >= str(layout.given.date) for each in layout.days_in(latest))
    if _has_given_day(layout, latest) and (named or ahead):
        if taken:
            taken.keep_as("office_details")
        latest.adopt("date")
    elif not latest.profile.clocks:
        ask_about(layout, latest, "looks like a date", *date_fields(layout, latest))


def _look_for_given_day(layout: Layout) -> None:
    """The column taken for the day never has the date given, and another one has it."""
    taken = next((each for each in layout.inferred("date") if each.filled), None)
    if not taken or not layout.given.date or layout.is_asking_for("date") or _has_given_day(layout, taken):
        return
    for other in layout.unused() if not taken.words.has("shipping") else ():
        if other.profile.written_dates and not other.profile.timestamps and _has_given_day(layout, other):
            ask_about(layout, other, f"has the date given, which '{taken.header}' has not", "date")
            return


def _has_given_day(layout: Layout, column: Column) -> bool:
    return any(layout.given.date in days for days in layout.days_in(column))


def date_fields(layout: Layout, column: Column) -> tuple[str, ...]:
    """Beside a date given, other days are proposed only if they are later and their header is of delivery."""
    given = layout.given.date
    later = column.words.has(*_OF_DELIVERY) and layout.last_day(column) > (given or "")
    return ("date",) if not given or later or _has_given_day(layout, column) else ("office_details", "date")


def _fill_blocks(layout: Layout, column: Column) -> None:
    """Each date stands once, with empty cells under it: they may mean that date, or none."""
    filled = list(filter(None, column.cells))
    itemised = layout.of("product") or layout.is_shop_export
    if itemised or not column.cells[0] or not 1 < len(set(filled)) == len(filled) < len(column.cells) - 1:
        return
    if layout.of("earliest_date") or layout.of("latest_date"):  # a row with a range needs no date
        return
    if not layout.given.no_date:
        options = {"above": "the date above it", "given": "the date given for the import"}
        layout.answers.ask(
            "no_date", f"Which date does an empty cell in column '{column.header}' mean?", options
        )
    if layout.given.no_date != "given":
        for at in range(1, len(column.cells)):
            column.cells[at] = column.cells[at] or column.cells[at - 1]


def _choose_among_rivals(layout: Layout) -> None:
    """The day of delivery outranks the day of dispatch. Of two days of delivery, neither does."""
    chosen = next((each for each in layout.of("date") if each.settled), None)
    for rival in layout.unused():
        if chosen and rival.words.has("date") and _precedence(rival) == 2 and rival.profile.written_dates:
            chosen.cells = [one or two for one, two in zip(chosen.cells, rival.cells, strict=True)]
        taken = next((each for each in layout.inferred("date") if each.filled), None)
        if (
            not taken
            or not rival.profile.written_dates
            or rival.profile.timestamps
            or _same_days(taken, rival)
        ):
            continue
        if rival.candidate != "date" or rival.words.has("start", "end", "fulfilled"):
            if not (rival.words.understood or all(rival.cells) or layout.is_shop_export) and _precedence(
                taken
            ):
                _ask_if_open(layout, rival, taken)  # such as "Moved to"
        elif _precedence(rival) > _precedence(taken) > 0 and rival.words.understood:
            taken.keep_as("office_details")
            rival.field, rival.candidate = "date", None
        elif _precedence(rival) >= _precedence(taken) > 0:
            _ask_if_open(layout, rival, taken)


def _ask_if_open(layout: Layout, rival: Column, taken: Column) -> None:
    if any(layout.open_cells(rival)):
        ask_about(layout, rival, f"has other days than '{taken.header}'", "date")


def _precedence(column: Column) -> int:
    """2 for a day of delivery, 1 for a day of dispatch or a due date, and 0 for any other."""
    if column.words.has("shipping", "stop", "route", "fulfilment"):
        return 1 if column.words.has("dispatch") else 2
    return int(column.words.has("due"))


def _same_days(taken: Column, rival: Column) -> bool:
    pairs = set(zip(taken.cells, rival.cells, strict=True))
    return all(not two or (split_slot(one).day or one) == (split_slot(two).day or two) for one, two in pairs)
