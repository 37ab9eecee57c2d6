"""`list_activity` and `undo`: one history for the dispatcher and every host."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import Any, Literal, Self

from data.day import sheets
from data.day.plans import ids_aboard, routes_on
from data.office import events
from data.office.events import Event
from data.records.deliveries import deliveries_on
from data.records.orders import PLANNED_FIELDS
from data.store.journal import Changes
from data.store.reverting import ChangedSinceError, RowKey, keys_of, records_in, revert
from dispatch.core.arguments import Count, Date, Positive, Result
from dispatch.core.dates import keeping_the_past
from dispatch.core.desk import CONSOLE, Desk
from dispatch.core.errors import DispatchError, some
from dispatch.core.messages import Message, Next
from dispatch.core.paging import Page, fitting, next_offset
from dispatch.core.settings import DISPATCHER_ONLY, TIMING
from dispatch.core.tools import tool
from dispatch.core.validation import refusal
from dispatch.core.wording import did
from dispatch.day.following import follow_edits

ActorKind = Literal["console", "command line", "host", "driver"]

_DATES_SHOWN = 20
_EVENTS_NAMED = 5
_EVENTS_IN_A_PAGE = 1_000
_FOR_EVERY_DATE = {"vehicles", "outages", "depots", "settings", "maps"}  # also for one that is planned later


class Activity(Result):
    event_id: int
    at: str
    actor: str
    actor_kind: ActorKind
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
            actor_kind=_actor_kind(event),
            tool=event.tool,
            summary=event.summary,
            dates=sorted(event.dates)[-_DATES_SHOWN:],
            undone=event.undone_by is not None,
            undoable=event.journalled and event.undone_by is None,
        )


def _actor_kind(event: Event) -> ActorKind:
    if event.tool == events.DRIVER_REPORT:
        return "driver"
    return "host" if event.by_host else "console" if event.actor == CONSOLE else "command line"


class ActivityList(Page):
    events: list[Activity]


class Undone(Result):
    summary: str
    dry_run: bool
    undid: Activity
    revisions: dict[str, int]  # by date


@tool("List activity")
def list_activity(
    desk: Desk, date: Date | None = None, limit: Positive = 30, offset: Count = 0
) -> ActivityList:
    """Who changed what, newest first.

    Args:
        date: Only the changes to this delivery day
    """
    recent = events.recent_events(desk.db, date, min(limit, _EVENTS_IN_A_PAGE), offset)
    shown, total = fitting(desk, map(Activity.of, recent)), events.count_events(desk.db, date)
    return ActivityList(events=shown, total=total, next_offset=next_offset(offset, len(shown), total))


@tool("Undo a change", writes=True, open_world=True)
def undo(
    desk: Desk,
    event_id: Positive | None = None,
    dry_run: bool = False,
    expected_revision: Count | None = None,
) -> Undone:
    """Revert the last change if it is yours. Undoing an undo brings the change back.

    Args:
        event_id: From list_activity: any change on which nothing since depends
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
        deed = did("redo", dry_run) if original else did("undo", dry_run) + whose
        change.summary = f"{deed}: {(original or event).summary}"
        undid = Activity.of(event).model_copy(update={"undone": not dry_run, "undoable": dry_run})
        revisions = {date: desk.revision(date) for date in undid.dates}
        return Undone(summary=change.summary, dry_run=dry_run, undid=undid, revisions=revisions)


def _own_last(desk: Desk) -> Event:
    event = events.last_standing_event(desk.db)
    if event is None:
        raise DispatchError("There is nothing to undo.")
    all_the_same = Next("revert that all the same", "undo", {"event_id": event.id})
    if issued := sheets.issued_last(desk.db, desk.host):
        fact = (
            f"Issuing a sheet cannot be undone ({some(issued, 3)}). The change before it is {_named(event)}."
        )
        raise DispatchError(Message(fact, all_the_same, "sheet_issued", {"event_id": event.id}))
    if not _is_own(desk, event):
        raise DispatchError(Message(f"The last change is not yours: {_named(event)}.", all_the_same))
    return event


def _chosen(desk: Desk, event_id: int) -> Event:
    event = events.get_event(desk.db, event_id)
    if event is None:
        raise DispatchError(Message(f"There is no event {event_id}.", Next("see the ids", "list_activity")))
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
    every_date = not _FOR_EVERY_DATE.isdisjoint(changes)
    same_days = [each for each in later if any(every_date or date in event.dates for date in each.dates)]
    try:
        written = (new for _, new in records_in(desk.db, changes, "plans") if new)
        with keeping_the_past(desk, [plan["date"] for plan in written if not plan["ended"]]):
            revert(desk.db, changes, latest=not later)
        if same_days:
            _check_plans(desk, changes, [events.journal_of(desk.db, each.id) for each in same_days])
    except ChangedSinceError as error:
        blockers = _touching(desk, later, error.rows) or (same_days or later)[:_EVENTS_NAMED]
        lines = [f"Event {event.id} cannot be undone, because later work depends on it. Undo that first:"]
        raise DispatchError("\n".join(lines + [f"- {_named(each)}" for each in blockers])) from None


def _takes_effect_after(later: Event, event: Event) -> bool:
    """Not so a change that has been undone, nor the undo of a change that itself came after `event`."""
    return later.undone_by is None and (later.undoes is None or later.undoes < event.id)


def _check_plans(desk: Desk, undone: Changes, since: list[Changes]) -> None:
    """Two changes can rest on each other without sharing a row: a route, say, and the shift that it needs."""
    if any(old.get("sample") and not new for old, new in records_in(desk.db, undone, "bookings")):
        raise ChangedSinceError(set())  # the sample would come back among the user's own
    dates = _dates_worked_on(desk, [undone])
    if closed := dates & _dates_set_to(desk, since, closed=True):
        raise ChangedSinceError({("plans", date) for date in closed})
    if _dates_set_to(desk, [undone], closed=False) & _dates_worked_on(desk, since):
        raise ChangedSinceError(set())  # closing the date again would hide what has been opened on it since
    if any(_has_parcel_without_stop(desk, date) for date in dates) or _breaks_routes(desk, [undone, *since]):
        raise ChangedSinceError(set())


def _dates_worked_on(desk: Desk, journals: list[Changes]) -> set[str]:
    tables = ("orders", "bookings", "routes")
    rows = (pair for changes in journals for table in tables for pair in records_in(desk.db, changes, table))
    return {(old or new)["date"] for old, new in rows}


def _dates_set_to(desk: Desk, journals: list[Changes], *, closed: bool) -> set[str]:
    """Return the dates that these changes closed, or those that they opened again."""
    rows = (pair for changes in journals for pair in records_in(desk.db, changes, "plans"))
    pairs = rows if closed else ((new, old) for old, new in rows)
    return {shut["date"] for other, shut in pairs if shut.get("closed") and not other.get("closed")}


def _has_parcel_without_stop(desk: Desk, date: str) -> bool:
    """An open parcel in a vehicle that drives belongs on its route."""
    routes = routes_on(desk.db, date).values()
    driving = [row.vehicle_id for row in routes if row.progress and not row.progress.stranded]
    return any(
        row.status == "pending" for row in deliveries_on(desk.db, date, ids_aboard(desk.db, date, driving))
    )


def _breaks_routes(desk: Desk, journals: list[Changes]) -> bool:
    """Times the routes again that rest on the records which these changed."""

    def rows(table: str) -> Iterator[tuple[dict[str, Any], dict[str, Any]]]:
        return chain.from_iterable(records_in(desk.db, changes, table) for changes in journals)

    def ids(table: str, column: str = "id") -> list[str]:
        return [(old or new)[column] for old, new in rows(table)]

    edited = {
        (old["date"], old["id"])
        for old, new in rows("orders")
        if old and new and any(old[name] != new[name] for name in PLANNED_FIELDS)
    }
    plans = follow_edits(
        desk,
        deliveries=[(date, each) for date, each in edited if deliveries_on(desk.db, date, [each])],
        vehicles=ids("vehicles") + ids("outages", "vehicle_id"),
        vehicle_days=list(zip(ids("vehicle_days", "date"), ids("vehicle_days", "vehicle_id"), strict=True)),
        depots=ids("depots"),
        all_plans=bool(TIMING.intersection(ids("settings", "name")) or ids("maps", "folder")),
    )
    return any(plan.violations or any(route.lost for route in plan.changed_routes) for plan in plans)


def _touching(desk: Desk, later: list[Event], rows: set[RowKey]) -> list[Event]:
    found = (each for each in later if rows and rows & keys_of(desk.db, events.journal_of(desk.db, each.id)))
    return list(islice(found, _EVENTS_NAMED))


def _named(event: Event) -> str:
    return f"event {event.id}, by {event.actor} at {event.at[11:16]} ({event.summary})"
