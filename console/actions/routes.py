"""Routes on the road: leaving, running late, breaking down."""

from typing import Any

from console import entries
from console.actions.changes import preview_and_make
from console.actions.moves import reassign
from console.dialogs.confirm import Confirm
from console.dialogs.fill import Fill
from console.entries import Date, Entry, Location, Number
from console.keys import Call, command
from console.shell import Shell
from console.widgets.form import Form
from console.widgets.text import Line
from dispatch.day.tools.departure import dispatch_routes, report_delay
from dispatch.day.tools.finish import finish_routes
from dispatch.day.tools.move import pin_deliveries
from dispatch.day.tools.outage import mark_vehicle_out_of_service, return_vehicle_to_service
from dispatch.day.views.results import Change, ServiceChange
from dispatch.errors import some
from dispatch.records import Vehicle
from dispatch.wording import counted


def _route_ids(console: Shell) -> list[str]:
    return [route.route_id for route in console.routes()]


@command("D", "Dispatch", Call("dispatch_routes"))
async def dispatch(console: Shell) -> None:
    """The route is loaded and has left. From now on its parcels stay in its vehicle."""
    console.report(await console.call(dispatch_routes, console.day.date, _route_ids(console)))


@command("A", "Dispatch all")
async def dispatch_all(console: Shell) -> None:
    """Every route of the day is loaded and has left."""
    waiting = [route.vehicle_id for route in console.day.plan.routes if route.state == "planned"]
    intent = f"dispatch {some(waiting) or 'nothing: every route has left'}"
    await preview_and_make(console, "Dispatch all routes", intent, dispatch_routes, date=console.day.date)


@command("U", "Not left yet", Call("dispatch_routes", left=False))
async def call_back(console: Shell) -> None:
    """The route has not left after all, so planning may change it freely."""
    console.report(await console.call(dispatch_routes, console.day.date, _route_ids(console), left=False))


@command("F", "Done as planned", Call("finish_routes"))
async def finish(console: Shell) -> None:
    """Every open stop of the route succeeded, at about its planned time. Report any failures first."""
    routes = console.routes()
    stops = counted(sum(route.deliveries - route.finished for route in routes), "open order")
    intent = f"record the {stops} of {some(route.vehicle_id for route in routes)} as done"
    arguments: dict[str, Any] = {"date": console.day.date, "route_ids": _route_ids(console)}
    await preview_and_make(console, "Done as planned", intent, finish_routes, **arguments)


@command("L", "Late", Call("report_delay"))
async def delay(console: Shell) -> None:
    """Report that the route is running late, and see which windows that puts at risk."""
    route, form = console.routes()[0], [Number("minutes", "Minutes late")]

    async def submit(filled: Form) -> Change:
        return await console.call(report_delay, route.route_id, **entries.given(form, filled.values))

    await console.fill(
        Fill(f"Delay of {route.vehicle_id}", entries.fields(form, minutes="15"), submit, "Report")
    )


@command("K", "Lock", Call("pin_deliveries", route_ids=...), Call("pin_deliveries", pinned=False))
async def lock(console: Shell) -> None:
    """Keep the route as it is when the day is planned again, or unlock it."""
    locked = not all(route.locked for route in console.routes())
    date, route_ids = console.day.date, _route_ids(console)
    console.report(await console.call(pin_deliveries, date, route_ids=route_ids, pinned=locked))


@command("B", "Breakdown", Call("mark_vehicle_out_of_service"), Call("return_vehicle_to_service"))
async def out_of_service(console: Shell) -> None:
    """Take the vehicle out of service and give its deliveries to the others, or put it back in service."""
    vehicle = console.vehicle()
    if vehicle.out_of_service_from:
        await _put_back(console, vehicle)
        return

    asked = [
        Entry("reason", "Reason"),
        Date("date", "From", "now", today=console.today),
        Date("until", "Until", "it is put back", today=console.today),
        Location("location", "It stands at", "its last stop; or coordinates, a map link"),
    ]

    async def submit(filled: Form) -> ServiceChange:
        return await console.call(
            mark_vehicle_out_of_service, vehicle.id, **entries.given(asked, filled.values)
        )

    ahead = console.day.date if console.day.date > console.today else ""
    form = Fill(f"Take {vehicle.id} out of service", entries.fields(asked, date=ahead), submit, "Take it out")
    outage = await console.fill(form)
    for date, ids in outage.orphaned_deliveries.items() if outage else ():
        if not ids:
            continue
        left = f"{vehicle.id} leaves {counted(len(ids), 'delivery')} on {date}: {some(ids)}."
        lines: list[Line] = [left, "", "Give them to the other vehicles now? Other stops keep their vehicle."]
        if await console.ask(Confirm("Reassign", lines, "Reassign")):
            await reassign(console, date, ids)


async def _put_back(console: Shell, vehicle: Vehicle) -> None:
    form = [Date("date", "From", "now", today=console.today)]

    async def submit(filled: Form) -> ServiceChange:
        return await console.call(return_vehicle_to_service, vehicle.id, **entries.given(form, filled.values))

    await console.fill(Fill(f"Put {vehicle.id} back in service", entries.fields(form), submit, "Put it back"))
