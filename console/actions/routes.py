"""Routes on the road: leaving, running late, breaking down."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from console import entries
from console.actions.changes import preview_and_make
from console.actions.moves import reassign
from console.bulk import Bulk, Done
from console.day import Day
from console.dialogs.confirm import Confirm
from console.dialogs.fill import Fill
from console.entries import Date, Entry, Location, Number
from console.keys import Call, command
from console.shell import Shell
from console.widgets.form import Form
from console.widgets.text import Line
from dispatch.core.errors import DispatchError, some
from dispatch.core.wording import counted
from dispatch.day.tools.departure import dispatch_routes, report_delay
from dispatch.day.tools.finish import finish_routes
from dispatch.day.tools.move import pin_deliveries
from dispatch.day.tools.outage import mark_vehicle_out_of_service, return_vehicle_to_service
from dispatch.day.views.results import Change
from dispatch.editing.bulk import Joined, R, as_one_step

_OVER = {"finished": "has finished", "broken_down": "has broken down"}


def _on_routes(console: Shell, tool: Callable[..., Change], **fixed: Any) -> Callable[..., Awaitable[Change]]:
    """The tool as work for the ids of vehicles."""
    day = console.day

    def work(ids: list[str], **how: Any) -> Awaitable[Change]:
        route_ids = [day.routes[each].route_id for each in ids]
        return console.call(tool, date=day.date, route_ids=route_ids, **fixed, **how)

    return work


def _not_over(day: Day, bulk: Bulk) -> Bulk:
    states = ((each, day.routes[each].state) for each in bulk.rest())
    over = {each: f"{each} {_OVER[state]}." for each, state in states if state in _OVER}
    return Bulk(bulk.ids, {**bulk.refused, **over})


@command("D", "Dispatch", Call("dispatch_routes"))
async def dispatch(console: Shell) -> None:
    """The route is loaded and has left. From now on its parcels stay in its vehicle."""
    bulk = _not_over(console.day, console.routed_vehicle_ids())
    console.report(await bulk.run(_on_routes(console, dispatch_routes)))


@command("A", "Dispatch all")
async def dispatch_all(console: Shell) -> None:
    """Every route of the day is loaded and has left."""
    day = console.day
    if not day.routes:
        raise DispatchError(f"{day.date} has no routes yet. Press p to plan it.")
    bulk, work = _not_over(day, Bulk(list(day.routes))), _on_routes(console, dispatch_routes)
    await preview_and_make(console, "Dispatch all routes", "Dispatch", bulk, work)


@command("U", "Not left yet", Call("dispatch_routes", left=False))
async def call_back(console: Shell) -> None:
    """The route has not left after all, so planning may change it freely."""
    console.report(await console.routed_vehicle_ids().run(_on_routes(console, dispatch_routes, left=False)))


@command("F", "Done as planned", Call("finish_routes"), used=lambda day: day.under_way)
async def finish(console: Shell) -> None:
    """Every open stop of the route succeeded, at about its planned time. Report any failures first."""
    bulk = _not_over(console.day, console.routed_vehicle_ids())
    await preview_and_make(console, "Done as planned", "Record", bulk, _on_routes(console, finish_routes))


@command("K", "Lock", Call("pin_deliveries", route_ids=...), Call("pin_deliveries", pinned=False))
async def lock(console: Shell) -> None:
    """Keep the route as it is when the day is planned again, or unlock it."""
    bulk = console.routed_vehicle_ids()
    locked = not all(console.day.routes[each].locked for each in bulk.rest())
    console.report(await bulk.run(_on_routes(console, pin_deliveries, pinned=locked)))


def _for_each(
    console: Shell,
    bulk: Bulk,
    form: Sequence[Entry],
    tool: Callable[..., R],
    subject: Callable[[str], dict[str, str]],
) -> Callable[[Form], Awaitable[Done[Joined[R]]]]:
    """Submits a form to a tool that takes one vehicle or route, which `subject` names as that tool wants."""

    async def submit(filled: Form) -> Done[Joined[R]]:
        given = entries.given(form, filled.values)
        return await bulk.run(
            lambda ids: console.call(as_one_step, tool, {each: subject(each) | given for each in ids})
        )

    return submit


@command("L", "Late", Call("report_delay"))
async def delay(console: Shell) -> None:
    """Report that the route is running late, and see which windows that puts at risk."""
    day, form = console.day, [Number("minutes", "Minutes late")]
    bulk = _not_over(day, console.routed_vehicle_ids())
    submit = _for_each(
        console, bulk, form, report_delay, lambda each: {"route_id": day.routes[each].route_id}
    )
    start = entries.fields(form, minutes="15")
    await console.fill(Fill(f"Delay of {some(bulk.rest(), 3)}", start, submit, "Report"))


@command("B", "Breakdown", Call("mark_vehicle_out_of_service"), Call("return_vehicle_to_service"))
async def out_of_service(console: Shell) -> None:
    """Take the vehicle out of service and give its deliveries to the others, or put it back in service."""
    ids, fleet = console.vehicle_ids().ids, console.day.vehicles
    out = {each: f"{each} is out of service already." for each in ids if fleet[each].out_of_service_from}
    await (_put_back(console, Bulk(ids)) if len(out) == len(ids) else _take_out(console, Bulk(ids, out)))


async def _take_out(console: Shell, bulk: Bulk) -> None:
    names, today = some(bulk.rest(), 3), console.today
    form = [Entry("reason", "Reason"), Date("date", "From", "now", today=today)]
    form.append(Date("until", "Until", "it is put back", today=today))
    if len(bulk.rest()) == 1:
        form.append(Location("location", "It stands at", "its last stop; or coordinates, a map link"))
    submit = _for_each(console, bulk, form, mark_vehicle_out_of_service, lambda each: {"vehicle_id": each})
    start = entries.fields(form, date=console.day.date if console.day.date > today else "")
    done = await console.fill(Fill(f"Take {names} out of service", start, submit, "Take out"))
    orphans: dict[str, list[str]] = {}
    for outage in done.result.results if done else ():
        for date, ids in outage.orphaned_deliveries.items():
            orphans.setdefault(date, []).extend(ids)
    for date, ids in orphans.items():
        left = f"Without {names}, {counted(len(ids), 'delivery')} of {date} would not be made: {some(ids)}."
        lines: list[Line] = [left, "", "Give them to the other vehicles now? Other stops keep their vehicle."]
        if await console.ask(Confirm("Reassign", lines, "Reassign")):
            await reassign(console, date, Bulk(ids))


async def _put_back(console: Shell, bulk: Bulk) -> None:
    form = [Date("date", "From", "now", today=console.today)]
    submit = _for_each(console, bulk, form, return_vehicle_to_service, lambda each: {"vehicle_id": each})
    await console.fill(
        Fill(f"Put {some(bulk.ids, 3)} back in service", entries.fields(form), submit, "Put back")
    )
