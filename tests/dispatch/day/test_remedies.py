import pytest

from dispatch.core.errors import DispatchError
from tests.contents import contents
from tests.dispatch.day.checker import State, check
from tests.dispatch.day.days import DATE, NEXT, order, van

CASES = {
    "later_window": ([van("V1")], [order("X", 20, window_end="08:22")], "20 min later, at 08:42"),
    "earlier_shift": ([van("V1")], [order("X", 20, window_end="08:22")], "20 min earlier, at 07:40"),
    "earlier_window": ([van("V1")], [order("X", 5, window_start="16:58")], "15 min earlier, at 16:43"),
    "longer_shift": ([van("V1")], [order("X", 5, window_start="16:58")], "15 min longer, until 17:15"),
    "extra_trip": (
        [van("V1", capacity_kg=100)],
        [order("A", 5, weight_kg=80, priority=1), order("X", 6, weight_kg=80)],
        "Allow V1 a second trip",
    ),
    "extra_vehicle": (
        [van("V1", capacity_kg=100)],
        [order("X", 5, weight_kg=150)],
        "like V1 with room for 150 kg",
    ),
}


def remedy_of(office, kind):
    return next(each for each in office.find_remedies(delivery_id="X").remedies if each.kind == kind)


@pytest.mark.parametrize("kind", CASES)
def test_the_smallest_change_is_offered_and_serves_the_delivery_in_one_step(office, kind):
    vehicles, orders, words = CASES[kind]
    office.set_up(vehicles, orders)
    (waiting,) = office.plan().unassigned
    remedy, before = remedy_of(office, kind), contents(office.desk)
    assert remedy in waiting.remedies and words in remedy.description

    done = office.apply(remedy)
    assert (done.violations, done.added_km, office.record("X").status) == ([], remedy.added_km, "assigned")
    assert remedy.description.endswith(f"at {office.record('X').eta}.")
    check(State.of(office))
    (tomorrow,) = office.list_vehicles(date=NEXT, only_active=True).vehicles
    assert (tomorrow.shift_start, tomorrow.shift_end, tomorrow.max_trips) == ("08:00", "17:00", 1)
    office.undo()
    assert contents(office.desk) == before


def test_a_longest_working_time_is_what_gets_longer_when_it_binds(office):
    office.set_up([van("V1", max_work_min=30)], [order("X", 10)])
    office.plan()
    assert remedy_of(office, "longer_shift").arguments.keys() & {"shift_end", "max_work_min"} == {
        "max_work_min"
    }


def test_it_takes_the_place_of_a_lower_priority_but_not_of_an_equal_one(office):
    office.set_up([van("V1", capacity_kg=20)], [order("LOW", 1), order("HIGH", 2, priority=5)])
    office.plan()
    office.save_deliveries(date=DATE, deliveries=[order("X", 3, priority=5), order("Y", 3)])
    assert "replace" not in [each.kind for each in office.find_remedies(delivery_id="Y").remedies]

    office.apply(remedy_of(office, "replace"))
    assert sorted(office.steps("V1")) == ["HIGH", "X"]


def test_a_spare_vehicle_is_called_in_but_not_a_broken_one(office):
    office.set_up([van("V1", capacity_kg=5), van("BROKEN"), van("SPARE", active=False)], [order("X", 3)])
    office.mark_vehicle_out_of_service(vehicle_id="BROKEN")
    office.plan()
    assert office.apply(remedy_of(office, "extra_vehicle")).route.vehicle_id == "SPARE"


def test_a_remedy_that_no_longer_works_changes_nothing(office):
    office.set_up(*CASES["later_window"][:2])
    remedy, before = remedy_of(office, "later_window"), contents(office.desk)
    with pytest.raises(DispatchError, match=r"X is 28 min late\. .*find_remedies"):
        office.apply(remedy, now="08:30")
    assert contents(office.desk) == before


def test_a_large_plan_is_read_without_remedies_unless_they_are_asked_for(office, monkeypatch):
    office.set_up([van("V1", capacity_kg=5)], [order("X", 3), order("Y", 4)])
    office.plan()
    monkeypatch.setattr("dispatch.week.viewing.ADVICE_BUDGET", 1)
    plan = office.get_plan(date=DATE)
    assert [each.remedies for each in plan.unassigned] == [None, None]
    assert "find_remedies" in plan.notes[0]
    assert all(each.remedies for each in office.get_plan(date=DATE, only="unassigned").unassigned)


def test_advice_that_runs_out_of_time_is_left_for_those_who_ask(office, monkeypatch):
    monkeypatch.setattr("dispatch.day.tools.view._LONG_ROUTES_S", 0)
    office.set_up([van("V1", capacity_kg=410)], [order(f"D{n}", n / 20) for n in range(42)])
    (left_out,) = office.plan(iterations=1).unassigned
    assert (left_out.reason_code, left_out.remedies) == ("fleet_full", None)
    assert office.find_remedies(delivery_id=left_out.delivery_id, date=DATE).remedies


def test_a_second_trip_is_offered_for_several_orders_ahead_of_another_vehicle(office):
    office.set_up([van("V1", capacity_kg=100)], [order(f"D{n}", n, weight_kg=30) for n in range(1, 7)])
    trip, vehicle = office.plan().remedies
    assert (
        trip.description
        == "Allow V1 a second trip, assuming 15 min to reload: it serves 3 of the 3 unassigned."
    )
    assert vehicle.kind == "extra_vehicle"
    done = office.apply(trip)
    assert (done.violations, done.added_km) == ([], trip.added_km)
    assert office.get_plan(date=DATE).unassigned == []


@pytest.mark.parametrize(
    ("absence", "words"),
    [
        ({"date": DATE, "active": False}, "marked off for the day"),
        ({"weekdays": ["tue"]}, "off on that weekday"),
    ],
)
def test_a_driver_who_is_off_is_called_in_last_and_the_remedy_says_so(office, absence, words):
    orders = [order(name, 5, weight_kg=80, priority=int(name == "A")) for name in "AX"]
    office.set_up([van("V1", capacity_kg=100), van("V2", capacity_kg=100, driver="Ana")], orders)
    office.by_hand(V1="A", V2="X")
    office.save_vehicles(vehicles=[{"id": "V2", **absence}])
    office.save_deliveries(date=NEXT, deliveries=[order("B", 5)])
    office.plan(date=NEXT)
    (waiting,) = office.plan().unassigned
    *others, last = waiting.remedies
    assert [each.kind for each in others] == ["extra_trip", "extra_vehicle", "another_day"]
    assert others[1].description.startswith("Add a vehicle like V1")
    assert last.driver_off and last.description.startswith(f"Call in V2, although Ana is {words}: V2 serves")
    office.apply(last)
    assert office.record("X").vehicle_id == "V2"


def test_a_driver_who_is_off_comes_last_among_the_remedies_for_several_orders(office):
    fleet = [van("V1", max_stops=2), van("V2"), van("V2", date=DATE, active=False)]
    office.set_up(fleet, [order(name, 5) for name in "ABCD"])
    assert [each.description.split(":")[0] for each in office.plan().remedies] == [
        "Add a vehicle like V1 for the day",
        "Call in V2, although its driver is marked off for the day",
    ]
