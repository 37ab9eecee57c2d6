"""A row's columns put together as its date, windows and shift."""

from datetime import date

from dispatch.core.clock import to_clock
from dispatch.importing.columns.column import Layout
from dispatch.importing.rows.cells import Moment, Spans
from dispatch.importing.rows.draft import Draft
from dispatch.importing.values.times import DAY, Clock, Span, span

Names = tuple[str, str, str]  # the fields of a whole window, its start and its end

_WINDOWS: dict[str, list[Names]] = {
    "windows": [(f"windows{nth}", f"window_start{nth}", f"window_end{nth}") for nth in ("", "_2", "_3")],
    "pickup_windows": [("pickup_windows", "pickup_window_start", "pickup_window_end")],
}


def join_delivery_times(layout: Layout, drafts: list[Draft]) -> None:
    present = {field: [names for names in sets if layout.of(*names)] for field, sets in _WINDOWS.items()}
    dating = [name for sets in present.values() for names in sets for name in names if layout.of(name)]
    for draft in drafts:
        fields = draft.fields
        day = fields.get("date") or next(
            (each.day for name in dating if (each := fields[name]) and each.day), None
        )
        # Until planning chooses, an order with a range stands under a date that each import finds again.
        own = day.isoformat() if day else fields.get("earliest_date") or fields.get("latest_date")
        fields["date"], draft.dated = own or layout.given.date, bool(own)
        for field, sets in present.items():
            if sets:
                spans = [each for names in sets for each in _take_spans(draft, names, day)]
                fields[field] = [{"start": _time(start), "end": _time(end)} for start, end in spans] or None
        if ready := fields.get("ready_at"):
            earlier = day and ready.day and ready.day < day
            fields["ready_at"] = None if earlier else _time(_on(day, ready).minutes)


def join_vehicle_times(drafts: list[Draft]) -> None:
    for draft in drafts:
        fields = draft.fields
        for whole in ("shift", "break"):
            names = whole, f"{whole}_start", f"{whole}_end"
            given = [name for name in names[1:] if name in fields]
            spans = _take_spans(draft, names, None)
            if len(spans) > 1:
                draft.faults[whole] = "has several spans; give one shift, and the pause as a break"
            for name, minutes in zip(names[1:], spans[0] if spans else (None, None), strict=True):
                if name in given or minutes is not None:
                    fields[name] = _time(minutes)
        if day := fields.pop("date", None):
            fields["date"] = day.isoformat()


def join_result_times(layout: Layout, drafts: list[Draft]) -> None:
    """A time under a header such as "Delivered at" is an outcome too."""
    implied = any(column.words.has("fulfilled") or column.settled for column in layout.of("at"))
    for draft in drafts:
        fields = draft.fields
        if implied and fields["at"] and not fields.get("status"):
            fields["status"] = "delivered"
        moments = {name: moment for name in ("at", "arrived_at") if (moment := fields.get(name))}
        day = fields.get("date") or next((each.day for each in moments.values() if each.day), None)
        fields["date"] = day.isoformat() if day else layout.given.date
        for name, moment in moments.items():
            if 0 <= (minutes := _on(day, moment).minutes) < 2 * DAY:
                fields[name] = _time(minutes)
            else:
                draft.faults[name] = f"is not on the delivery's date, {day}"


def _take_spans(draft: Draft, names: Names, day: date | None) -> list[Span]:
    whole: Spans | None = draft.fields.pop(names[0], None)
    opens: Moment | None = draft.fields.pop(names[1], None)
    closes: Moment | None = draft.fields.pop(names[2], None)
    if whole and whole.spans:
        if day and whole.day not in (None, day):
            draft.faults[names[0]] = f"is not on the delivery's date, {day}"
        return whole.spans
    if not opens and not closes:
        return []
    blamed = names[2] if closes else names[1]
    try:
        start, end = span(opens and _on(day, opens), closes and _on(day, closes))
    except ValueError as error:
        draft.faults[blamed] = str(error)
        return []
    if (end or 0) < 0 or (start or 0) >= 2 * DAY:
        draft.faults[blamed] = f"is not on the delivery's date, {day}"
        return []
    # What opened on an earlier day, or closes days later, sets no limit on this one.
    return [(None if (start or 0) < 0 else start, None if (end or 0) >= 2 * DAY else end)]


def _on(day: date | None, moment: Moment) -> Clock:
    days = (moment.day - day).days if day and moment.day else 0
    return moment.clock._replace(minutes=moment.clock.minutes + days * DAY) if days else moment.clock


def _time(minutes: int | None) -> str | None:
    return None if minutes is None else to_clock(minutes * 60)
