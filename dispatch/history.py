"""`list_activity` and `undo`: one history for the dispatcher and every host."""

from itertools import islice
from typing import Literal, Self

from data import events
from data.events import Event
from data.journal import Changes
from data.reverting import ChangedSinceError, RowKey, keys_of, records_in, revert
from dispatch.desk import CONSOLE, Desk
from dispatch.errors import DispatchError
from dispatch.fields import Count, Date, Positive, Result
from dispatch.paging import Page, fitting, next_offset
from dispatch.saving.delivery_rows import PLANNED_FIELDS
from dispatch.saving.plans import follow_edits
from dispatch.settings import DISPATCHER_ONLY, TIMING
from dispatch.tools import tool
from dispatch.validation import refusal

_DATES_SHOWN = 20
_EVENTS_NAMED = 5
_EVENTS_IN_A_PAGE = 1_000


class Activity(Result):
    event_id: int
    at: str
    actor: str
    actor_kind: Literal["console", "command line", "host"]
    tool: str
    summary: str
    dates: list[str]  # the latest, if it touched very many
    undone: bool
    undoable: bool  # unless later work depends on it

    @classmethod
    def of(cls, event: Event) -> Self:
        return cls(
            event_id=event.id,
            at=event.at,
            actor=event.actor,
            actor_kind="host" if event.by_host else "console" if event.actor == CONSOLE else "command line",
            tool=event.tool,
            summary=event.summary,
            dates=sorted(event.dates)[-_DATES_SHOWN:],
            undone=event.undone_by is not None,
            undoable=event.journalled and event.undone_by is None,
        )


class ActivityList(Page):
    events: list[Activity]


class Undone(Result):
    summary: str
    dry_run: bool
    undid: Activity
    revisions: dict[str, int]  # by date


@tool()
def list_activity(
    desk: Desk, date: Date | None = None, limit: Positive = 30, offset: Count = 0
) -> ActivityList:
    """Who changed what, newest first. With `date`: the changes to that delivery day."""
    recent = events.recent_events(desk.db, date, min(limit, _EVENTS_IN_A_PAGE), offset)
    shown, total = fitting(desk, map(Activity.of, recent)), events.count_events(desk.db, date)
    return ActivityList(events=shown, total=total, next_offset=next_offset(offset, len(shown), total))


@tool(writes=True, destructive=True)
def undo(
    desk: Desk,
    event_id: Positive | None = None,
    dry_run: bool = False,
    expected_revision: Count | None = None,
) -> Undone:
    """Revert the last change if it is yours, or any `event_id` on which nothing since depends.

    Undoing an undo brings the change back.
    """
    with desk.write(dry_run=dry_run) as change:
        event = _chosen(desk, event_id) if event_id else _own_last(desk)
        if expected_revision is not None:
            if len(event.dates) != 1:
                raise refusal({"expected_revision": "belongs to one date, and this change does not."})
            desk.expect_revision(event.dates[0], expected_revision)
        _revert(desk, event)
        desk.touch(*event.dates)
        change.undoes = event.id
        original = events.get_event(desk.db, event.undoes) if event.undoes else None
        if original:
            events.mark_undone(desk.db, original.id, None)
        whose = "" if _is_own(desk, event) else f" a change by {event.actor}"
        change.summary = f"Redid: {original.summary}" if original else f"Undid{whose}: {event.summary}"
        undid = Activity.of(event).model_copy(update={"undone": not dry_run, "undoable": dry_run})
        revisions = {date: desk.revision(date) for date in undid.dates}
        return Undone(summary=change.summary, dry_run=dry_run, undid=undid, revisions=revisions)


def _own_last(desk: Desk) -> Event:
    event = events.last_standing_event(desk.db)
    if event is None:
        raise DispatchError("There is nothing to undo.")
    if not _is_own(desk, event):
        raise DispatchError(
            f"The last change is not yours: {_named(event)}. To revert it all the same, give "
            f"event_id={event.id}; list_activity shows the ids of your own."
        )
    return event


def _chosen(desk: Desk, event_id: int) -> Event:
    event = events.get_event(desk.db, event_id)
    if event is None:
        raise DispatchError(f"There is no event {event_id}. list_activity shows the ids.")
    if event.undone_by:
        raise DispatchError(f"Event {event_id} has been undone already, by event {event.undone_by}.")
    undid = events.get_event(desk.db, event.undoes) if event.undoes else None
    if undid and undid.undoes:  # a redo: reverting it is undoing the change itself once more
        return _chosen(desk, undid.undoes)
    return event


def _is_own(desk: Desk, event: Event) -> bool:
    """The console and the command line are one person."""
    return not event.by_host if desk.dispatcher else bool(event.by_host) and event.actor == desk.name


def _revert(desk: Desk, event: Event) -> None:
    changes = events.journal_of(desk.db, event.id)
    if not changes:
        why = "restore another backup instead" if event.tool == "restore" else "it is too old"
        raise DispatchError(f"Event {event.id} cannot be undone: {why}.")
    settings = {(old or new)["name"] for old, new in records_in(desk.db, changes, "settings")}
    if not desk.dispatcher and settings & DISPATCHER_ONLY:
        raise DispatchError(
            f"Event {event.id} changed a folder or a server. Only the dispatcher can undo it."
        )
    later = [each for each in events.events_after(desk.db, event.id) if _takes_effect_after(each, event)]
    try:
        revert(desk.db, changes, latest=not later)
        if any(set(each.dates) & set(event.dates) for each in later):
            _check_plans(desk, changes, settings)
    except ChangedSinceError as error:
        blockers = _blockers(desk, event, later, error.rows)
        lines = [f"Event {event.id} cannot be undone, because later work depends on it. Undo that first:"]
        raise DispatchError("\n".join(lines + [f"- {_named(each)}" for each in blockers])) from None


def _takes_effect_after(later: Event, event: Event) -> bool:
    """Not so a change that has been undone, nor the undo of a change that itself came after `event`."""
    return later.undone_by is None and (later.undoes is None or later.undoes < event.id)


def _check_plans(desk: Desk, changes: Changes, settings: set[str]) -> None:
    """Later work can rest on a record without having changed it: a route on a longer shift, say."""

    def ids(table: str, column: str = "id") -> list[str]:
        return [(old or new)[column] for old, new in records_in(desk.db, changes, table)]

    deliveries = list(records_in(desk.db, changes, "deliveries"))
    if any(old.get("sample") and not new for old, new in deliveries):
        raise ChangedSinceError(set())  # the sample would come back among the user's own
    plans = follow_edits(
        desk,
        deliveries=[
            (old["date"], old["id"])
            for old, new in deliveries
            if old and any(old[name] != new.get(name) for name in PLANNED_FIELDS)
        ],
        vehicles=ids("vehicles") + ids("vehicle_days", "vehicle_id") + ids("outages", "vehicle_id"),
        depots=ids("depots"),
        all_plans=bool(settings & TIMING) or "maps" in changes,
    )
    if any(plan.violations or any(route.lost for route in plan.changed_routes) for plan in plans):
        raise ChangedSinceError(set())


def _blockers(desk: Desk, event: Event, later: list[Event], rows: set[RowKey]) -> list[Event]:
    touching = (each for each in later if rows & keys_of(desk.db, events.journal_of(desk.db, each.id)))
    same_day = [each for each in later if set(each.dates) & set(event.dates)]
    return (list(islice(touching, _EVENTS_NAMED)) if rows else []) or (same_day or later)[:_EVENTS_NAMED]


def _named(event: Event) -> str:
    return f"event {event.id}, by {event.actor} at {event.at[11:16]} ({event.summary})"
