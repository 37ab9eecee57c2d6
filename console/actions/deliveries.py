"""What drivers report about deliveries, and where a delivery is."""

from typing import Any, get_args

from console import entries, wording
from console.dialogs.choose import choose_text
from console.dialogs.fill import Fill
from console.dialogs.locate import Locate
from console.keys import Call, command
from console.shell import Shell
from console.widgets.form import Form
from dispatch.day.tools.status import StatusReport, update_delivery_status
from dispatch.day.views.results import Change
from dispatch.errors import DispatchError, some
from dispatch.records import Delivery, Status
from dispatch.saving.locating import Located, set_location

STATUS = [
    entries.Entry("status", "Status", choices=get_args(Status)),
    entries.Clock("at", "At", "now"),
    entries.Entry("note", "Note"),
]


def ids_of(deliveries: list[Delivery]) -> list[str]:
    return [delivery.id for delivery in deliveries]


@command("d", "Done")
async def delivered(console: Shell) -> None:
    """Record it as delivered or collected, now. A shipment is first picked up, and then delivered."""
    steps = _next_statuses(console)
    report: dict[str, Any] = {"delivery_id": list(steps), "status": next(iter(steps.values()))}
    if len(set(steps.values())) > 1:
        report = {"reports": [StatusReport(delivery_id=id, status=status) for id, status in steps.items()]}
    console.report(await console.call(update_delivery_status, date=console.day.date, **report))


def _next_statuses(console: Shell) -> dict[str, Status]:
    """Among a route's stops, a shipment's pickup and its delivery each stand for themselves."""
    lines, steps = console.day.board.deliveries, dict[str, Status]()
    chosen = {stop.delivery_id: stop for stop in console.selection.chosen_stops()}  # the later of two
    for delivery in console.deliveries():
        stop = chosen.get(delivery.id) if delivery.kind == "shipment" else None
        if not (stop and stop.status == "collected"):
            at_pickup = stop.kind == "pickup" if stop else lines[delivery.id].awaits_pickup
            steps[delivery.id] = "in_transit" if at_pickup else "delivered"
    if not steps:
        raise DispatchError("That has been picked up already. To report it delivered, go to its other stop.")
    return steps


@command("f", "Failed")
async def failed(console: Shell) -> None:
    """Record that the delivery could not be made, and why."""
    form = [entries.Entry("note", "Why", "nobody there, refused, …"), STATUS[1]]
    await _ask_status(console, "Failed", form, "failed")


@command("t", "Try again", Call("update_delivery_status", status="pending"))
async def try_again(console: Shell) -> None:
    """Put a failed delivery back on the route of the vehicle that holds it, in a new window if you like."""
    deliveries, date = console.deliveries(), console.day.date
    if others := [delivery.id for delivery in deliveries if delivery.status != "failed"]:
        raise DispatchError(f"Only a failed delivery can be tried again, and not {some(others, 3)}.")
    ids, form = (
        ids_of(deliveries),
        [entries.Period("window", "New window", "as before; or 14-16, after 15:00")],
    )

    async def submit(filled: Form) -> Change:
        window = entries.given(form, filled.values)
        return await console.call(update_delivery_status, ids, "pending", date=date, **window)

    intro = [f"Its window was {wording.windows(deliveries[0]) or 'any time'}."] * (len(ids) == 1)
    await console.fill(
        Fill(f"Try {some(ids, 3)} again", entries.fields(form), submit, "Try again", intro=intro)
    )


@command("s", "Status", Call("update_delivery_status"))
async def set_status(console: Shell) -> None:
    """Give the delivery any status, with a time and a note. This is also how it is cancelled."""
    await _ask_status(console, "Status", STATUS, console.deliveries()[0].status)


async def _ask_status(console: Shell, heading: str, form: list[entries.Entry], status: str) -> None:
    ids, date = ids_of(console.deliveries()), console.day.date

    async def submit(filled: Form) -> Change:
        values = {"status": status, **entries.given(form, filled.values)}
        return await console.call(update_delivery_status, ids, date=date, **values)

    await console.fill(
        Fill(f"{heading}: {some(ids, 3)}", entries.fields(form, status=status), submit, "Record")
    )


@command("l", "Locate", Call("set_location"), Call("find_address"))
async def locate(console: Shell) -> None:
    """Give the delivery a location: look its address up, or paste coordinates or a map link."""
    delivery = console.delivery()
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
    """Look up the address of every delivery of the day that has no location."""
    if located := await console.job("Locating", "locate_deliveries", {"date": console.date}, Located):
        console.report(located)
