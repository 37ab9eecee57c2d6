"""A command on marked rows does what it can, lists the rest, and is one step to undo."""

import pytest

from console.bulk import Bulk
from dispatch.day.tools.departure import dispatch_routes
from dispatch.day.tools.move import pin_deliveries
from dispatch.day.views.read import read_plan
from dispatch.editing.fleet import save_vehicles
from dispatch.editing.listing import list_deliveries, list_vehicles
from dispatch.editing.removal import remove_records
from dispatch.office.history import list_activity, undo
from dispatch.week.moving import move_delivery
from dispatch.week.status import update_delivery_status
from tests.console.user import DATE, at_the_console, stops_of, stored

pytestmark = pytest.mark.anyio

UNASSIGNED = {"D057", "D058", "D059", "D060"}


@pytest.fixture
def running(planned, clock):
    """V1 has left and made its first stop, and V2 is locked."""
    clock.set(f"{DATE} 09:00")
    dispatch_routes(planned, DATE, [f"{DATE}-V1"])
    update_delivery_status(planned, stops_of(planned)["V1"][0], "delivered", date=DATE)
    pin_deliveries(planned, DATE, route_ids=[f"{DATE}-V2"])
    return planned


@pytest.mark.parametrize(
    ("work", "left_out"),
    [
        (lambda desk, ids: update_delivery_status(desk, ids, "delivered", date=DATE), {"done", "unassigned"}),
        (lambda desk, ids: pin_deliveries(desk, DATE, ids), {"done", "unassigned"}),
        (lambda desk, ids: move_delivery(desk, ids, unassign=True, date=DATE), {"V1", "V2"}),
        (lambda desk, ids: remove_records(desk, "deliveries", ids, DATE), {"V1"}),
    ],
)
async def test_a_few_calls_do_however_many_rows_are_refused(running, work, left_out):
    running.result_chars = None
    before, events, calls = list_deliveries(running, DATE).deliveries, list_activity(running).total, []
    groups = stops_of(running) | {"done": stops_of(running)["V1"][:1], "unassigned": UNASSIGNED}

    async def counted(ids):
        calls.append(ids)
        return work(running, ids)

    done = await Bulk([order.id for order in before]).run(counted)
    assert done.refused.keys() == {each for group in left_out for each in groups[group]}
    assert len(calls) <= 3
    assert list_activity(running).total == events + 1
    undo(running)
    assert list_deliveries(running, DATE).deliveries == before


async def test_the_rest_is_listed_with_reasons_and_so_is_a_refusal_of_all(planned):
    async with at_the_console(planned) as user:
        await user.press("ctrl+a k", "Not done for 4", "✓ Pinned", "D057 is on no route", "D060 is on no")
        await user.press("enter 3 ctrl+a s", "Status: D057")
        await user.press("d enter", "✗ D057 cannot become delivered")
        await user.press("escape 1 ctrl+a t", "Not done for 60", "Nothing was changed")
        await user.press("enter u", "Undid")
    assert not stored(planned, "D001").pinned_vehicle_id


async def test_a_vehicle_takes_what_fits_and_the_others_stay_where_they_were(planned):
    save_vehicles(planned, [{"id": "CART", "depot_id": "NORTE", "capacity_units": 6}])
    before = stops_of(planned)
    async with at_the_console(planned) as user:
        await user.press("ctrl+a m", "Driver")
        await user.type("cart")
        await user.press("enter", "Would move", "Would leave out")
        assert stops_of(planned) == before
        await user.press("enter", "Not done for", "does not fit")
    after = stops_of(planned)
    moved = after.pop("CART")
    assert 0 < sum(stored(planned, each).units for each in moved) <= 6
    assert after == {van: [each for each in ids if each not in moved] for van, ids in before.items()}


async def test_commands_on_routes_and_vehicles(running):
    save_vehicles(running, [{"id": "V6", "depot_id": "NORTE", "shift_start": "15:00"}])
    events = list_activity(running).total
    async with at_the_console(running) as user:
        await user.press("6 ctrl+a D", "Not done for 1", "Dispatched V2", "V6 has no route")
        await user.press("enter ctrl+a U", "Not done for 2", "Freed V2", "V1 has finished stops")
        await user.press("enter ctrl+a L", "Delay of V1, V2, V3 and 2 more")
        await user.press("enter", "Not done for 1", "V2 is delayed by 15 min")
        await user.press("enter ctrl+a e", "changes all 6")
        await user.fill(**{"break_min": "30", "break": "", "shift": "8-17"})
        await user.press("enter", "✓ Changed")
        await user.press("ctrl+a delete", "Delete V6?", "Would leave out V1")
        await user.press("enter", "Not done for 5", "Removed vehicle V6")
        await user.press("enter home space space B", "Take V1, V2 out of service")
        await user.press("enter", "Without V1, V2")
        await user.press("escape A", "Would dispatch", "V1 has broken down")
    assert list_activity(running).total == events + 6
    assert [each.id for each in list_vehicles(running, date=DATE).vehicles if not each.active] == ["V1", "V2"]
    undo(running)
    assert "broken_down" not in {route.state for route in read_plan(running, DATE).routes}


async def test_an_edit_that_one_vehicle_cannot_take_changes_the_others(desk):
    save_vehicles(desk, [{"id": "V2", "break_min": 20, "break_start": "12:00", "break_end": "12:30"}])
    async with at_the_console(desk) as user:
        await user.press("6 space space e", "changes all 2")
        await user.fill(break_min="40")
        await user.press("enter", "Not done for 1", "40 minutes do not fit")
    assert [each.break_min for each in list_vehicles(desk).vehicles[:2]] == [40, 20]


async def test_the_background_server_names_what_it_refuses_too(running):
    done = stops_of(running)["V1"][0]
    async with at_the_console(running) as user:
        await user.find(done)
        await user.press("space end space a", "Not done for 1", f"{done} of {DATE} is delivered")
