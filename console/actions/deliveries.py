"""What drivers report about deliveries, and where a delivery is."""

from collections.abc import Sequence
from typing import get_args

from console import entries, wording
from console.actions.corrections import correct_report, last_report
from console.actions.postponing import gone_on
from console.bulk import Bulk, Done
from console.dialogs.accept_matches import AcceptMatches
from console.dialogs.choose import choose_text
from console.dialogs.fill import Fill
from console.dialogs.locate import Locate
from console.entries import Clock, Entry, Period
from console.forms.exchange import exchange_entries, exchange_typed
from console.keys import Call, command
from console.shell import Shell
from console.widgets.form import Form
from console.widgets.text import Line
from dispatch.core.errors import some
from dispatch.day.views.board import DeliveryLine
from dispatch.day.views.results import Change
from dispatch.editing.locating import Located, set_location
from dispatch.records.models import Delivery, Status
from dispatch.week.status import StatusReport, update_delivery_status

_AT = Clock("at", "At", "now")


@command("d", "Done")
async def delivered(console: Shell) -> None:
    """Record it as delivered or collected, now. A shipment is first picked up, and then delivered."""
    bulk, day, date = console.delivery_ids(), console.day, console.day.date
    steps = _next_statuses(console, bulk.rest())

    async def record(ids: list[str]) -> Change:
        if len(ids) == 1 and day.deliveries[ids[0]].status == "failed":
            # With a time it is a second visit. Without one it would correct the report of the first.
            return await console.call(update_delivery_status, ids, "delivered", day.plan.now, date=date)
        if len({steps[each] for each in ids}) == 1:
            return await console.call(update_delivery_status, ids, steps[ids[0]], date=date)
        reports = [StatusReport.model_validate({"delivery_id": each, "status": steps[each]}) for each in ids]
        return await console.call(update_delivery_status, date=date, reports=reports)

    over = (each for each, status in steps.items() if status is None)
    picked_up = {each: f"{each} has been picked up already. Its delivery is its other stop." for each in over}
    console.report(await Bulk(bulk.ids, {**bulk.refused, **picked_up}).run(record))


def _next_statuses(console: Shell, ids: Sequence[str]) -> dict[str, Status | None]:
    """Among a route's stops, a shipment's pickup and its delivery each stand for themselves."""
    stops = {stop.delivery_id: stop for stop in console.selection.chosen_stops()}  # the later of two

    def next_status(line: DeliveryLine) -> Status | None:
        stop = stops.get(line.id) if line.kind == "shipment" else None
        if stop and stop.status == "collected":
            return None
        return "in_transit" if (stop.kind == "pickup" if stop else line.awaits_pickup) else "delivered"

    return {each: next_status(console.day.board.deliveries[each]) for each in ids}


@command("f", "Failed")
async def failed(console: Shell) -> None:
    """Record that the delivery could not be made, and why."""
    form = [Entry("note", "Why", "nobody there, refused, …"), _AT]
    await _ask_status(console, "Failed", console.delivery_ids(), form, "failed")


@command(
    "t",
    "Try again",
    Call("update_delivery_status", status="pending"),
    used=lambda day: day.plan.totals.failed,
)
async def try_again(console: Shell) -> None:
    """Put a failed delivery back on the route of the vehicle that holds it, in a new window if you like."""
    ids, day = console.delivery_ids().ids, console.day
    others = (each for each in ids if day.board.deliveries[each].status != "failed")
    bulk = Bulk(ids, {each: f"Only a failed delivery can be tried again, and not {each}." for each in others})
    first, *more = bulk.rest()
    intro = [] if more else [f"Its window was {wording.windows(day.deliveries[first]) or 'any time'}."]
    form = [Period("window", "New window", "as before; or 14-16, after 15:00")]
    await _ask_status(console, "Try again", bulk, form, "pending", intro)


@command("s", "Status", Call("update_delivery_status"))
async def set_status(console: Shell) -> None:
    """Cancel the delivery, correct a wrong report, or give it any status with its time, cash and goods."""
    bulk, day = console.delivery_ids(awaited_too=True), console.day
    first = day.deliveries[bulk.ids[0]]
    if day.board.awaited.issuperset(bulk.ids):
        await ask_to_cancel(console, bulk)
    elif len(bulk.ids) == 1 and (report := last_report(first, console.selection.chosen_stops())):
        await correct_report(console, first, report)
    else:
        bulk = Bulk(bulk.ids, gone_on(day, bulk.ids))
        form = [Entry("status", "Status", choices=get_args(Status)), _AT, Entry("note", "Note")]
        exchange = exchange_entries(day, first) if len(bulk.ids) == 1 else []
        await _ask_status(console, "Status", bulk, form, day.deliveries[bulk.rest()[0]].status, (), exchange)


async def ask_to_cancel(console: Shell, bulk: Bulk) -> None:
    """Cancel standing orders on the date that is shown."""
    intro = [f"Only on {wording.long_date(console.day.date)}. The standing order stays as it is."]
    await _ask_status(
        console, "Cancel", bulk, [Entry("note", "Why", "closed that day, …")], "cancelled", intro
    )


async def _ask_status(
    console: Shell,
    heading: str,
    bulk: Bulk,
    form: Sequence[Entry],
    status: str,
    intro: Sequence[Line] = (),
    exchange: Sequence[Entry] = (),
) -> None:
    date = console.day.date

    async def submit(filled: Form) -> Done[Change]:
        values = {"status": status, **entries.given(form, filled.values), **exchange_typed(exchange, filled)}
        return await bulk.run(lambda ids: console.call(update_delivery_status, ids, date=date, **values))

    start = entries.fields([*form, *exchange], status=status)
    await console.fill(Fill(f"{heading}: {some(bulk.rest(), 3)}", start, submit, "Record", intro=intro))


@command("l", "Locate", Call("set_location"), Call("find_address"))
async def locate(console: Shell) -> None:
    """Give the delivery a location: look its address up, or paste coordinates or a map link."""
    delivery = console.delivery(awaited_too=True)
    for pickup in await _places_to_locate(console, delivery):
        if not (place := await console.ask(Locate(delivery, console.call, pickup=pickup))):
            return
        point = f"{place.lat:.7f}, {place.lon:.7f}"
        console.report(await console.call(set_location, delivery.id, point, delivery.date, pickup=pickup))


async def _places_to_locate(console: Shell, delivery: Delivery) -> list[bool]:
    """For each, whether it is a shipment's pickup: those that lack a location, or else the one chosen."""
    if not console.day.board.deliveries[delivery.id].awaits_pickup:
        return [False]
    if missing := [True] * (delivery.pickup_lat is None) + [False] * (delivery.lat is None):
        return missing
    places = [f"The pickup: {delivery.pickup_address or ''}", f"The delivery: {delivery.address or ''}"]
    chosen = await console.ask(choose_text(f"Locate {delivery.id}", "", places))
    return [chosen == places[0]] if chosen else []


@command("ctrl+l", "Locate all", Call("locate_deliveries"))
async def locate_all(console: Shell) -> None:
    """Look up the address of every delivery of the day that has no location, and accept offered matches."""
    on_date: dict[str, object] = {"date": console.date}
    if not (located := await console.job("Locating", "locate_deliveries", on_date, Located)):
        return
    console.report(located)
    offered = [each for each in located.unlocated if each.candidates]
    if offered and (ids := await console.ask(AcceptMatches(offered))):
        accepting = on_date | {"accept": ids}
        if accepted := await console.job("Locating", "locate_deliveries", accepting, Located):
            console.report(accepted)
