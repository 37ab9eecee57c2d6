"""What planning does about a loading time or a capacity that nobody gave."""

import pytest

from dispatch.core.errors import DispatchError
from tests.dispatch.day.days import DATE, NEXT, at, order, van

TWO_LOADS = [order("A", 2, weight_kg=900, window_end="08:04"), order("B", 2, weight_kg=900)]
LORRY = van("V1", capacity_kg=1000, max_trips=2)


def notes(result, code):
    return [note.fact for note in result.notes if note.code == code]


@pytest.mark.parametrize("engine", ["savings", "search"])
def test_a_reload_takes_an_assumed_time_that_the_plan_names_and_the_first_trip_none(office, engine):
    office.set_up([LORRY], TWO_LOADS)
    plan = office.plan(engine=engine, iterations=50)
    assert office.etas("V1") == {"A": "08:04", "load": "08:13", "B": "08:32"}
    assert notes(plan, "assumed_reload") == [
        "No loading time is given for HUB, so each reload there counts as 15 min."
    ]


def test_a_plan_without_a_reload_does_not_speak_of_it(office):
    office.set_up([LORRY], TWO_LOADS[:1])
    assert notes(office.plan(), "assumed_reload") == []


def test_a_van_with_a_single_trip_loads_in_no_time_even_if_it_starts_from_home(office):
    home = {"start_lat": at(1)["lat"], "start_lon": at(1)["lon"]}
    office.set_up([van("V1", **home)], [order("A", 2)])
    assert notes(office.plan(), "assumed_reload") == []
    assert office.etas("V1") == {"load": "08:02", "A": "08:06"}


def test_the_assumed_time_lasts_until_a_loading_time_is_given_even_if_that_is_zero(office):
    office.set_up([LORRY], TWO_LOADS)
    office.plan()
    (listed,) = office.list_vehicles().depots
    assert (listed.load_min, listed.assumed_reload_min) == (0, 15)
    office.save_depots(depots=[listed.model_dump() | {"name": "Yard"}])
    assert office.etas("V1")["B"] == "08:32"
    office.save_depots(depots=[{"id": "HUB", "load_min": 0}])
    assert office.etas("V1")["B"] == "08:17"
    assert notes(office.plan(), "assumed_reload") == []


def test_an_imported_depot_has_the_assumed_time_and_the_setting_takes_its_place(office):
    office.import_table(content="Depot,Lat,Lon,Loading time\nA,0.5,30,\nB,0.5,30,0\n", kind="depots")
    office.update_settings(load_min=5)
    office.save_depots(depots=[{"id": "C", **at(0)}])
    found = [(each.load_min, each.assumed_reload_min) for each in office.list_vehicles().depots]
    assert found == [(0, 15), (0, None), (5, None)]


@pytest.fixture
def bulky(office):
    orders = [order("A", 2, amounts={"m3": 6}, priority=1), order("X", 3, amounts={"m3": 5}), order("B", 4)]
    office.set_up([van("V1", capacities={"m3": 8}, max_stops=1), van("V2")], orders)
    return office.plan(engine="search", iterations=50)


def test_a_vehicle_without_a_capacity_in_m3_takes_no_volume_and_the_plan_says_why(office, bulky):
    assert (office.steps("V1"), office.steps("V2")) == (["A"], ["B"])
    assert bulky.unassigned[0].reason == (
        "It is 5 m3, and the most room left on a vehicle that could take it is 2 m3 (V1). "
        "Give V2 a capacity in m3: a vehicle without one takes no m3."
    )
    note = "No capacity in m3 is given for V2, so orders with m3 are kept off it."
    assert notes(bulky, "missing_capacity") == [note]
    with pytest.raises(DispatchError, match="V2 has 5 m3 to carry, and no capacity in m3"):
        office.by_hand(V2="X")
    assert notes(office.save_vehicles(vehicles=[van("V2", capacities={"m3": 5})]), "missing_capacity") == []
    assert office.plan().unassigned == []


def test_saving_a_fleet_names_the_vehicles_that_lack_a_capacity(office, bulky):
    assert notes(office.save_vehicles(vehicles=[van("V3")]), "missing_capacity") == [
        "No capacity in m3 is given for V2, V3, so orders with m3 are kept off them."
    ]


def test_with_the_only_vehicle_for_volume_off_one_can_be_hired_that_has_the_capacity(office, bulky):
    office.save_vehicles(vehicles=[{"id": "V1", "date": DATE, "active": False}])
    waiting = office.find_remedies(delivery_id="X")
    assert waiting.reason.startswith("It is 5 m3, and no vehicle allowed has room for that. Give V2 a")
    assert waiting.remedies[0].description.startswith("Add a vehicle like V2 with room for 5 m3")
    assert office.apply(waiting.remedies[0]).violations == []


def test_a_past_route_is_not_faulted_for_a_capacity_that_its_vehicle_never_had(office, bulky, clock):
    office.save_deliveries(date=DATE, deliveries=[{"id": "B", "amounts": {"m3": 1}}])
    assert [each.cause for each in office.route("V2").violations] == ["overload"]
    clock.set(f"{NEXT} 12:00")
    office.save_deliveries(date=DATE, deliveries=[{"id": "B", "weight_kg": 12}])
    assert office.route("V2").violations == []
