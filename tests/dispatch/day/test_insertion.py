import random
import re

import pytest

from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError
from solver.model.travel import StraightTravel
from tests.contents import contents
from tests.dispatch.day.days import DATE, Office, line, minute, order, route_id, van


@pytest.fixture
def office(office):
    """V1 drives 2, 4 and 6 km east with 30 of its 50 kg. V2 is idle."""
    orders = [order("A", 2), order("B", 4), order("C", 6, window_end="08:30")]
    office.set_up([van("V1", capacity_kg=50), van("V2", capacity_kg=100)], orders)
    office.by_hand(V1="ABC")
    return office


def test_what_if_prices_each_vehicle_best_first_and_changes_nothing(office):
    before = contents(office.desk)
    busy, idle = office.evaluate_insertion(
        date=DATE, new_delivery=order("U", 7, window_start="08:25")
    ).options

    assert (busy.vehicle_id, busy.position, busy.added_km, busy.added_min, busy.eta) == (
        "V1",
        4,
        2,
        9,
        "08:29",
    )
    assert (idle.vehicle_id, idle.idle, idle.added_km, idle.feasible) == ("V2", True, 14, True)
    assert contents(office.desk) == before


def test_every_option_can_be_committed_as_it_was_priced(office):
    urgent = order("U", 3, 1)
    for option in office.evaluate_insertion(date=DATE, new_delivery=urgent).options:
        done = office.commit_insertion(
            new_delivery=urgent, route_id=option.route_id, position=option.position
        )
        stop = done.route.stops[option.position - 1]

        assert (stop.delivery_id, stop.eta) == ("U", option.eta)
        assert (done.added_km, done.added_min) == (option.added_km, option.added_min)
        assert office.record("U").vehicle_id == option.vehicle_id
        office.undo()


def test_an_option_that_does_not_fit_says_why(office):
    options = office.evaluate_insertion(date=DATE, new_delivery=order("U", 3, weight_kg=25)).options
    assert [(each.vehicle_id, each.capacity_ok, each.why_not) for each in options] == [
        ("V2", True, None),
        ("V1", False, "V1 is 5 kg over its capacity"),
    ]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"position": 5}, "past the end of route 2026-09-07-V1: the last is 4"),
        ({"position": 0}, "position"),
        ({"position": 1, "new_delivery": order("U", -3)}, "C is 9 min late"),
        ({"new_delivery": order("U", 3, weight_kg=21)}, "1 kg over"),
        ({"new_delivery": order("U", 3, weight_kg=-1)}, "weight_kg"),
        ({"new_delivery": order("A", 3)}, "'A' is taken"),
        ({"new_delivery": {"address": "Nowhere"}}, "no location"),
        ({"new_delivery": None, "delivery_id": "Z"}, "no delivery 'Z'"),
        ({"new_delivery": None}, "either delivery_id or new_delivery"),
        ({"route_id": "R1"}, "no route 'R1'"),
        ({"route_id": route_id("V9")}, "Did you mean"),
        ({"vehicle_id": "V2"}, "belongs to V1"),
        ({"date": "2026-09-09"}, "is on 2026-09-07"),
    ],
)
def test_a_bad_commit_names_its_cause_and_writes_nothing(office, arguments, words):
    before = contents(office.desk)
    with pytest.raises(DispatchError, match=words):
        office.commit_insertion(**{"route_id": route_id("V1"), "new_delivery": order("U", 3)} | arguments)
    assert contents(office.desk) == before


def test_after_departure_the_price_includes_fetching_the_parcel(office):
    office.dispatch_routes(date=DATE)
    options = office.evaluate_insertion(date=DATE, new_delivery=order("U", 5), now="08:02").options
    option = next(each for each in options if each.vehicle_id == "V1")
    assert (option.pickup, option.added_km) == ("depot HUB", 4)

    office.commit_insertion(
        new_delivery=order("U", 5), route_id=option.route_id, position=option.position, now="08:02"
    )
    assert office.steps("V1") == ["A", "load", "B", "C", "U"]
    assert (office.etas("V1")["U"], office.record("U").status) == (option.eta, "assigned")


def test_nothing_goes_before_the_stop_being_driven_to(office):
    office.report("A")
    with pytest.raises(DispatchError, match="The first open one is 3"):
        office.commit_insertion(new_delivery=order("U", 5), route_id=route_id("V1"), position=2)


def test_a_vehicle_that_is_home_again_sets_out_from_now(office):
    office.report(["A", "B", "C"])
    done = office.commit_insertion(new_delivery=order("U", 5), route_id=route_id("V1"), now="11:00")

    assert [(stop.kind, stop.eta) for stop in done.route.stops[3:]] == [
        ("load", "11:00"),
        ("delivery", "11:10"),
    ]
    assert done.route.distance_km == 22


@pytest.mark.parametrize("saved", [False, True])
def test_when_the_window_cannot_be_met_other_windows_are_offered(office, saved):
    urgent = order("U", 20, window_start="09:00", window_end="09:30")
    if saved:
        office.save_deliveries(date=DATE, deliveries=[urgent])
    subject = {"delivery_id": "U"} if saved else {"new_delivery": urgent}
    priced = office.evaluate_insertion(date=DATE, now="09:15", **subject)

    assert priced.reason_code == "window_unreachable"
    assert [each.window_start for each in priced.other_windows] == ["09:15", "10:00", "11:00", "12:00"]
    for promise in priced.other_windows:
        done = office.apply(promise)
        record = office.record("U")
        assert (record.window_end, record.eta, done.added_km) == (
            promise.window_end,
            promise.eta,
            promise.added_km,
        )
        assert minute(promise.window_start) <= minute(promise.eta) <= minute(promise.window_end)
        office.undo()


def test_positions_count_the_break(office):
    lunch = {"break_min": 30, "break_start": "08:00", "break_end": "09:00"}
    office.save_vehicles(vehicles=[van("V2", cost_per_hour=0, **lunch)])  # so it does not leave after it
    office.save_deliveries(date=DATE, deliveries=line(5, 3, service_min=20))
    office.by_hand(V2=["D1", "D2", "D4", "D5"])
    option = office.evaluate_insertion(date=DATE, delivery_id="D3").options[0]
    stops = office.commit_insertion(
        delivery_id="D3", route_id=option.route_id, position=option.position
    ).route.stops

    assert "break" in [stop.kind for stop in stops[:3]]
    assert (option.position, stops[3].delivery_id) == (4, "D3")


@pytest.mark.parametrize("now", [None, "10:30"])
def test_a_short_list_starts_with_the_same_option_as_the_whole_fleets(office, now):
    chance = random.Random(4)

    def anywhere(name):
        window = chance.choice([{}, {"window_end": "12:00"}, {"window_start": "14:00"}])
        return order(name, chance.uniform(-15, 15), chance.uniform(-15, 15), **window)

    office.save_vehicles(
        vehicles=[van(f"W{n}", capacity_kg=70, returns_to_depot=n % 3 > 0) for n in range(14)]
    )
    office.save_deliveries(date=DATE, deliveries=[anywhere(f"D{n}") for n in range(80)])
    office.plan()
    routes = office.stored().routes
    if now:
        office.report([stop.delivery_id for route in routes for stop in route.stops[: chance.randint(0, 8)]])
    for urgent in map(anywhere, "U" * 12):
        short, whole = (
            office.evaluate_insertion(date=DATE, new_delivery=urgent, now=now, limit=limit)
            for limit in (1, 16)
        )
        assert (len(short.options), len(whole.options), short.total) == (1, 16, 16)
        assert short.options[0].added_km == whole.options[0].added_km


@pytest.mark.parametrize("now", [None, "10:30"])
def test_a_short_list_gives_the_same_reason_and_windows_as_the_whole_fleets(office, now):
    fleet = [
        van(f"W{n}", capacity_kg=60 + n, shift_end=f"{11 + n % 5}:00", skills=[f"s{n % 4}"]) for n in range(9)
    ]
    office.save_vehicles(vehicles=[*fleet, van("V1", capacity_kg=30), van("V2", capacity_kg=10)])
    office.save_deliveries(
        date=DATE, deliveries=[order(f"D{n}", n % 9 - 4, n // 9 - 3, service_min=25) for n in range(70)]
    )
    office.plan()
    if now:
        office.dispatch_routes(date=DATE)
    hard = [
        {"weight_kg": 500},
        {"skills": ["s1", "crane"]},
        {"window_end": "08:05"},
        {"window_start": "19:00"},
        {"weight_kg": 50},
        {"weight_kg": 1, "service_min": 170, "skills": ["s1"]},
    ]
    codes = set()
    for fields in hard:
        short, whole = (
            office.evaluate_insertion(date=DATE, new_delivery=order("U", 6, **fields), now=now, limit=limit)
            for limit in (1, 11)
        )
        assert short.options[0].feasible == whole.options[0].feasible
        numbers = [re.sub(r"\b[VW]\d\b", "", each.reason or "") for each in (short, whole)]  # vans can tie
        assert (short.reason_code, numbers[0]) == (whole.reason_code, numbers[1])
        hours = [[promise.window_start for promise in each.other_windows or ()] for each in (short, whole)]
        assert hours[0] == hours[1]
        codes.add(short.reason_code)
    assert len(codes - {None}) >= (4 if now else 6)


def test_an_order_is_priced_outside_the_write_lock_and_a_change_meanwhile_is_kept(office, monkeypatch):
    legs, locked = StraightTravel.legs, []

    def slow_roads(*values):
        locked.append(office.desk.db.writing)
        if len(locked) == 1:
            with Desk.open(office.desk.path) as other:
                Office(other).report("B", "cancelled")
        return legs(*values)

    monkeypatch.setattr(StraightTravel, "legs", slow_roads)
    office.commit_insertion(new_delivery=order("U", 5), route_id=route_id("V1"))
    assert {"U", "B"} & {*office.steps("V1")} == {"U"}

    locked[:] = [False]
    office.commit_insertion(new_delivery=order("W", 6), route_id=route_id("V1"))
    office.move_delivery(delivery_id="W", vehicle_id="V2")
    office.reassign_deliveries(delivery_ids=["W"])
    assert len(locked) > 1
    assert not any(locked)
