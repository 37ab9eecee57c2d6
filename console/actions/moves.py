"""Putting deliveries on routes, taking them off, and changing their order."""

from collections.abc import Callable
from typing import Any

from console import wording
from console.actions.changes import preview_and_make
from console.actions.postponing import ask_for_another_day
from console.actions.remedies import offer_remedies
from console.bulk import Bulk, Done
from console.day import Day
from console.dialogs.choose import Choose
from console.dialogs.places import choose_place, choose_slot
from console.keys import Call, command
from console.shell import Shell
from console.themes import MUTED
from console.widgets.table import Column
from console.widgets.text import Line, joined
from dispatch.core import catalog
from dispatch.core.clock import days_after
from dispatch.core.errors import DispatchError, some
from dispatch.day.tools.insert import commit_insertion, evaluate_insertion
from dispatch.day.tools.move import pin_deliveries
from dispatch.day.views.results import Change, Option, Promise, Reassigned, Route, Stop
from dispatch.editing.bulk import refuse_misfits
from dispatch.editing.deliveries import save_deliveries
from dispatch.editing.outcome import Saved
from dispatch.records.models import Delivery, DeliveryInput, Vehicle
from dispatch.week.moving import move_delivery

_MOST_SLOTS = 100
_ANOTHER_DAY = "Another day…"


@command("a", "Assign", Call("evaluate_insertion"), Call("commit_insertion"), Call("reassign_deliveries"))
async def assign(console: Shell) -> None:
    """See what the delivery would cost on each route, and pick one. Marked ones go where they fit best."""
    bulk, day = console.delivery_ids(), console.day
    if len(bulk.ids) > 1:
        await reassign(console, day.date, bulk)
    elif change := await offer_places(console, day.date, console.delivery()):
        console.report(change)


async def reassign(console: Shell, date: str, bulk: Bulk) -> None:
    result, ids, refused = await bulk.run(
        lambda ids: console.job(
            "Reassigning", "reassign_deliveries", {"delivery_ids": ids, "date": date}, Reassigned
        )
    )
    if result:
        console.report(Done(result, ids, refused))
        if result.remedies:
            await offer_remedies(console, result.remedies, [each.delivery_id for each in result.unassigned])


async def offer_places(
    console: Shell, date: str, delivery: Delivery | DeliveryInput
) -> Change | Saved | None:
    new = isinstance(delivery, DeliveryInput)
    subject: dict[str, Any] = {"new_delivery": delivery} if new else {"delivery_id": delivery.id}
    found = await console.call(evaluate_insertion, date, **subject)
    place = await console.ask(choose_place(console.day, found, new=new))
    if place == "slots":
        week = await console.call(
            evaluate_insertion, date, **subject, until=days_after(date, 6), limit=_MOST_SLOTS
        )
        if not week.slots:
            raise DispatchError(f"It fits in no slot of these seven days. {week.reason or ''}".strip())
        place = await console.ask(choose_slot(console.day, week.slots))
    if isinstance(place, Option):
        if not place.feasible:
            raise DispatchError(f"{place.vehicle_id} cannot take it. {place.why_not}")
        where: dict[str, Any] = {"route_id": place.route_id, "position": place.position}
        return await console.call(commit_insertion, **subject, **where, expected_revision=found.revision)
    if isinstance(place, Promise):
        promised = await console.call(catalog.call, place.tool, place.arguments)
        assert isinstance(promised, Change)
        return promised
    if place and isinstance(delivery, DeliveryInput):
        return await console.call(save_deliveries, [delivery], date)
    return None


@command("m", "Move", Call("move_delivery"))
async def move(console: Shell) -> None:
    """Move the delivery to another vehicle, position or day. You see the cost, and what it breaks, first."""
    bulk, day = console.delivery_ids(awaited_too=True), console.day
    if not day.board.awaited.isdisjoint(bulk.ids):  # no vehicle can take these yet
        await ask_for_another_day(console, bulk.ids)
        return
    first, heading = day.deliveries[bulk.ids[0]], f"Move {some(bulk.ids, 3)}"
    vehicles = [vehicle for vehicle in day.vehicles.values() if vehicle.active]
    own = next((i for i, vehicle in enumerate(vehicles) if vehicle.id == first.vehicle_id), 0)
    targets: list[Vehicle | str] = [*vehicles, _ANOTHER_DAY]
    vehicle = await console.ask(Choose(f"{heading} to", _target_columns(day), targets, start=own))
    if vehicle is None:
        return
    if isinstance(vehicle, str):
        await ask_for_another_day(console, bulk.ids)
        return
    position = None
    if len(bulk.ids) == 1 and (route := day.routes.get(vehicle.id)):
        gap = await console.ask(_choose_gap(day, f"{heading} to {vehicle.id}", route, first))
        if gap is None:
            return
        position = gap[0]
    await _move(console, day.date, bulk, vehicle.id, position)


async def _move(console: Shell, date: str, bulk: Bulk, vehicle_id: str | None, position: int | None) -> None:
    async def work(ids: list[str], **how: Any) -> Change:
        if vehicle_id and len(bulk.ids) > 1 and how.get("dry_run"):
            await console.call(refuse_misfits, date, ids, vehicle_id)
        return await console.call(move_delivery, ids, None, position, vehicle_id, date=date, **how)

    await preview_and_make(console, f"Move {some(bulk.ids, 3)}", "Move", bulk, work, forcible=True)


def _target_columns(day: Day) -> list[Column[Vehicle | str]]:
    """A row is a vehicle, or the text of another choice."""

    def of_vehicle(cell: Callable[[Vehicle], Line]) -> Callable[[Vehicle | str], Line]:
        return lambda row: "" if isinstance(row, str) else cell(row)

    def load(vehicle: Vehicle) -> Line:
        return wording.gauge(wording.load_share(vehicle, day.routes.get(vehicle.id)), day.tones[vehicle.id])

    def work(vehicle: Vehicle) -> Line:
        if route := day.routes.get(vehicle.id):
            return f"{route.deliveries - route.finished} to go, ends {route.return_time}"
        return "idle", MUTED

    return [
        Column(
            "Van", lambda row: row if isinstance(row, str) else wording.vehicle_tag(day, row.id), 4, fit=12
        ),
        Column(
            "Driver", of_vehicle(lambda v: joined([v.driver, *((s, MUTED) for s in v.skills)])), 10, grow=1
        ),
        Column("Load", of_vehicle(load), 12),
        Column("Route", of_vehicle(work), 23),
    ]


Gap = tuple[int | None, Stop | None]
"""A position, and the stop that it comes before. Without a position it is wherever is best."""


def _choose_gap(day: Day, heading: str, route: Route, delivery: Delivery) -> Choose[Gap]:
    others = [
        stop
        for stop in day.board.stops(route.vehicle_id)
        if stop.delivery_id != delivery.id or wording.is_past(stop)
    ]
    ahead = [
        (place, stop)
        for place, stop in enumerate(others, 1)
        if stop.delivery_id and not wording.is_past(stop)
    ]

    def where(gap: Gap) -> Line:
        position, stop = gap
        if stop is None:
            return "At the end" if position else "Wherever it costs least"
        return joined([("before", MUTED), stop.delivery_id, wording.stop_name(day, stop)], " ")

    columns: list[Column[Gap]] = [
        Column("#", lambda gap: (str(gap[0] or ""), MUTED), 3, right=True),
        Column("Position", where, 30, grow=1),
        Column("ETA", lambda gap: gap[1].eta if gap[1] else "", 5, fit=7),
    ]
    window = [f"Its window: {wording.windows(delivery)}"] if wording.windows(delivery) else []
    return Choose(heading, columns, [(None, None), *ahead, (len(others) + 1, None)], intro=window)


@command("shift+up", "Earlier")
async def earlier(console: Shell) -> None:
    """Move the stop one place up its route."""
    await _shift(console, -1)


@command("shift+down", "Later")
async def later(console: Shell) -> None:
    """Move the stop one place down its route."""
    await _shift(console, 1)


async def _shift(console: Shell, places: int) -> None:
    delivery = console.delivery()
    unfetched = console.day.board.deliveries[delivery.id].awaits_pickup
    if any(wording.fetches(stop, delivery) for stop in console.selection.chosen_stops()):
        raise DispatchError("A pickup goes to the best place before its delivery. Move that stop instead.")
    position = max((delivery.position or 1) - unfetched + places, 1)  # counted without its own pickup
    await _move(console, delivery.date, Bulk([delivery.id]), delivery.vehicle_id, position)


@command("r", "Take off route", Call("move_delivery", unassign=True))
async def unassign(console: Shell) -> None:
    """Take the delivery off its route."""
    bulk, date = console.delivery_ids(), console.day.date
    console.report(await bulk.run(lambda ids: console.call(move_delivery, ids, unassign=True, date=date)))


@command("k", "Pin", Call("pin_deliveries"))
async def pin(console: Shell) -> None:
    """Keep the delivery on its vehicle when the day is planned again, or let it go."""
    bulk, day = console.delivery_ids(), console.day
    lines = map(day.board.deliveries.__getitem__, bulk.ids)
    pinnable = [line.id for line in lines if line.unfinished and line.vehicle_id] or bulk.ids
    pinned = not all(day.deliveries[each].pinned_vehicle_id for each in pinnable)
    console.report(await bulk.run(lambda ids: console.call(pin_deliveries, day.date, ids, pinned=pinned)))
