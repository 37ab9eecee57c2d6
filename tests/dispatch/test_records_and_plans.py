"""Saving, removing and undoing on a day that has a plan."""

import pytest

from dispatch.core.catalog import call
from dispatch.core.errors import DispatchError
from dispatch.core.lookup import find_delivery
from dispatch.day.views.read import read_plan
from dispatch.editing.deliveries import save_deliveries
from dispatch.editing.fleet import save_depots, save_vehicles
from dispatch.editing.listing import list_deliveries, list_vehicles
from dispatch.editing.removal import remove_records
from dispatch.editing.sample import clear_sample_data
from dispatch.office.history import list_activity, undo
from dispatch.office.preferences import update_settings
from tests.contents import contents

DATE = "2026-08-30"


@pytest.fixture
def routes(desk):
    call(desk, "plan_routes", {"date": DATE, "engine": "savings"})
    return read_plan(desk, DATE).routes


def ids(route):
    return [stop.delivery_id for stop in route.stops if stop.delivery_id]


def listed(desk, delivery_id):
    return list_deliveries(desk, DATE, query=delivery_id).deliveries[0]


def last_event(desk):
    return list_activity(desk).events[0].event_id


def test_a_listed_delivery_has_its_route_and_eta(desk, routes):
    stop = next(stop for stop in routes[0].stops if stop.delivery_id)
    delivery = listed(desk, stop.delivery_id)
    assert (delivery.route_id, delivery.position, delivery.eta) == (
        routes[0].route_id,
        stop.position,
        stop.eta,
    )


@pytest.mark.parametrize(
    "edit",
    [
        lambda desk, route: save_deliveries(desk, [{"id": ids(route)[0], "weight_kg": 5000}], DATE),
        lambda desk, route: save_vehicles(desk, [{"id": route.vehicle_id, "shift_end": "09:30"}]),
        lambda desk, route: save_vehicles(desk, [{"id": route.vehicle_id, "date": DATE, "max_work_min": 20}]),
        lambda desk, route: save_depots(desk, [{"id": route.depot_id, "load_min": 500}]),
        lambda desk, route: update_settings(desk, speed_kmh=2),
    ],
    ids=["weight", "shift", "one date", "depot", "speed"],
)
def test_an_edit_says_what_it_broke_and_undo_mends_it(desk, routes, edit):
    before = contents(desk)
    [change] = edit(desk, routes[0]).affected_plans
    assert change.violations
    assert change.revision == desk.revision(DATE) == 2
    undo(desk)
    assert contents(desk) == before


def test_a_cancelled_or_removed_delivery_leaves_its_route(desk, routes):
    cancelled, removed, *rest = ids(routes[0])
    before = contents(desk)
    save_deliveries(desk, [{"id": cancelled, "status": "cancelled"}], DATE)
    remove_records(desk, "deliveries", [removed], DATE)
    route = read_plan(desk, DATE).routes[0]
    assert ids(route) == rest
    assert [stop.position for stop in route.stops] == list(range(1, len(route.stops) + 1))
    undo(desk)
    undo(desk)
    assert contents(desk) == before


def test_what_has_left_the_depot_is_not_removed(desk, routes):
    call(desk, "dispatch_routes", {"date": DATE})
    with pytest.raises(DispatchError, match="left the depot"):
        remove_records(desk, "deliveries", ids(routes[0])[:1], DATE)
    with pytest.raises(DispatchError, match='"active": false'):
        remove_records(desk, "vehicles", [routes[0].vehicle_id])


def test_a_played_sample_day_is_cleared_whole(desk, routes):
    call(desk, "dispatch_routes", {"date": DATE})
    call(desk, "update_delivery_status", {"date": DATE, "delivery_id": ids(routes[0])[0], "status": "failed"})
    call(desk, "mark_vehicle_out_of_service", {"date": DATE, "vehicle_id": routes[1].vehicle_id})
    before = contents(desk)
    clear_sample_data(desk)
    assert not any(contents(desk).values())
    undo(desk)
    assert contents(desk) == before


@pytest.mark.parametrize("left", [False, True])
def test_an_order_committed_on_the_sample_day_stays_with_its_vehicle(desk, routes, left):
    order = {"date": DATE, "new_delivery": {"id": "mine", "lat": 14.6, "lon": -90.52}}
    best = call(desk, "evaluate_insertion", order).options[0]
    call(desk, "commit_insertion", order | {"route_id": best.route_id, "position": best.position})
    assert list_deliveries(desk, DATE).total == 61
    if left:
        call(desk, "dispatch_routes", {"date": DATE})
        done = [ids(route)[0] for route in routes]
        call(desk, "update_delivery_status", {"date": DATE, "delivery_id": done, "status": "delivered"})
    clear_sample_data(desk)
    assert [vehicle.id for vehicle in list_vehicles(desk).vehicles] == [best.vehicle_id]
    [route] = read_plan(desk, DATE).routes
    assert ids(route) == ["mine"]
    assert [stop.position for stop in route.stops] == list(range(1, len(route.stops) + 1))


def test_a_slip_on_one_route_is_undone_after_reports_from_another(desk, routes):
    call(desk, "dispatch_routes", {"date": DATE})
    slip, other = ids(routes[0])[0], ids(routes[1])[0]
    for delivery_id in (slip, other):
        call(
            desk, "update_delivery_status", {"date": DATE, "delivery_id": delivery_id, "status": "delivered"}
        )
    undo(desk, last_event(desk) - 1)
    assert [find_delivery(desk, each, DATE).status for each in (slip, other)] == ["in_transit", "delivered"]
    with pytest.raises(DispatchError, match="depends on it"):
        undo(desk, 2)


def test_a_longer_shift_that_a_later_plan_uses_is_not_undone(desk):
    save_vehicles(desk, [{"id": "V5", "date": DATE, "shift_end": "23:00"}])
    call(desk, "plan_routes", {"date": DATE, "engine": "savings"})
    assert listed(desk, "D058").vehicle_id == "V5"
    before = contents(desk)
    with pytest.raises(DispatchError, match="event 2"):
        undo(desk, 1)
    assert contents(desk) == before


@pytest.mark.parametrize("edit", [{"active": False}, {"capacity_kg": 1}])
def test_a_route_does_not_come_back_to_a_vehicle_that_can_no_longer_drive_it(desk, routes, edit):
    call(desk, "move_delivery", {"date": DATE, "delivery_id": ids(routes[0]), "unassign": True})
    save_vehicles(desk, [{"id": routes[0].vehicle_id, **edit}])
    with pytest.raises(DispatchError, match="event 3"):
        undo(desk, 2)


def test_the_depot_of_a_finished_route_stays_when_its_vehicle_moves(empty_desk):
    desk = empty_desk
    save_depots(desk, [{"id": name, "lat": 14.6, "lon": -90.5} for name in ("OLD", "NEW")])
    save_vehicles(desk, [{"id": "V", "depot_id": "OLD"}])
    save_deliveries(desk, [{"id": "1", "lat": 14.61, "lon": -90.5}], DATE)
    call(desk, "plan_routes", {"date": DATE, "engine": "savings"})
    call(desk, "update_delivery_status", {"delivery_id": "1", "status": "delivered", "now": "10:00"})
    save_vehicles(desk, [{"id": "V", "depot_id": "NEW"}])
    with pytest.raises(DispatchError, match=f"on {DATE} use depot 'OLD'"):
        remove_records(desk, "depots", ["OLD"])


def test_a_vehicle_that_handed_its_parcels_over_stays(empty_desk):
    desk = empty_desk
    save_depots(desk, [{"id": "HOME", "lat": 14.6, "lon": -90.5}])
    save_vehicles(desk, [{"id": "V"}, {"id": "W"}])
    save_deliveries(desk, [{"id": "1", "lat": 14.65, "lon": -90.5}], DATE)
    call(desk, "plan_routes", {"date": DATE, "engine": "savings", "vehicle_ids": ["V"]})
    call(desk, "dispatch_routes", {"date": DATE, "now": "08:00"})
    call(desk, "mark_vehicle_out_of_service", {"vehicle_id": "V", "date": DATE, "now": "08:01"})
    call(desk, "reassign_deliveries", {"delivery_ids": ["1"], "date": DATE, "now": "08:02"})
    call(desk, "update_delivery_status", {"delivery_id": "1", "status": "delivered", "now": "10:00"})
    with pytest.raises(DispatchError, match="its record stays"):
        remove_records(desk, "vehicles", ["V"])
