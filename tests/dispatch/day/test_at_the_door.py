"""Cash, what was collected and what was not taken: the record, the load, closing and the figures."""

import csv

import pytest

from dispatch.core.errors import DispatchError
from dispatch.core.money import typed_money
from dispatch.day.views.board import Board
from tests.dispatch.day.days import DATE, NEXT, figure, order, van

BREAD = {"units": 5, "items": {"Rye loaf": 6, "Baguette": 4}, "cash": 62.8, "revenue": 50.05}


@pytest.fixture
def bakery(office, clock):
    """V1 has left with A, which gives back crates, and B. C is a pickup. Each weighs 10 kg."""
    orders = [
        order("A", 2, collect={"units": 4, "kg": 8}, details={"Floor": "3", "COD": "62.80"}, **BREAD),
        order("B", 4, units=2, cash=0.1, revenue=0.2),
        order("C", 6, kind="pickup", units=2, cash=0.2),
    ]
    office.set_up([van("V1", capacity_units=8)], orders)
    office.by_hand(V1="ABC")
    clock.set(f"{DATE} 08:00")
    office.dispatch_routes(date=DATE)
    clock.set(f"{DATE} 08:10")
    return office


def aboard(office):
    return [(stop.aboard_units, stop.aboard_kg) for stop in office.route("V1").stops]


def hand_in(office):
    return office.get_plan(date=DATE).routes[0].hand_in.model_dump(exclude_none=True, exclude={"vehicle_id"})


@pytest.mark.parametrize(
    ("typed", "amount"),
    [("62,8", 62.8), ("62.-", 62), ("1.094,20", 1094.2), ("1'094.20", 1094.2), ("1 200", 1200), (".5", 0.5)],
)
def test_cash_is_read_as_people_type_it(typed, amount):
    assert typed_money(typed) == amount


@pytest.mark.parametrize("cash", [62.805, "12.345", "1.2.3", "1.234.5", "-5", ".", True])
def test_an_amount_that_is_not_whole_cents_is_refused(office, cash):
    with pytest.raises(DispatchError, match="cash"):
        office.set_up([van("V1")], [order("A", 1, cash=cash)])


def test_what_stays_aboard_is_what_was_collected_and_what_was_not_taken(bakery):
    assert aboard(bakery) == [(6, 18), (4, 8), (6, 18)]
    change = bakery.report("A", cash_received="40,00", collected={"units": 3}, returned={"rye LOAF": 4})
    assert (
        change.summary == "A delivered at 08:10 [cash 40.00; collected 3 units, 6 kg; not taken 4 Rye loaf]"
    )
    assert "A: 40.00 was received, and 62.80 was due." in change.notes
    assert aboard(bakery) == [(7, 20), (5, 10), (7, 20)]
    first = bakery.route("V1").stops[0]
    assert (first.cumulative_units, first.cumulative_kg, first.returned) == (3, 6, {"Rye loaf": 4})
    fetched = {"date": DATE, "new_delivery": order("N", 5, kind="pickup", units=2)}
    assert bakery.evaluate_insertion(**fetched).options[0].added_km == 8  # by way of the depot

    earlier = Board(bakery.desk, DATE)
    bakery.report("A", cash_received=62.8)
    assert Board(bakery.desk, DATE, earlier).plan.routes[0].hand_in.cash_received == 62.8
    with pytest.raises(DispatchError, match="already"):
        bakery.report("A", cash_received=62.8)
    bakery.report("A", returned={}, collected={})
    assert aboard(bakery) == [(6, 18), (4, 8), (6, 18)]
    bakery.report("A", "failed")
    assert (aboard(bakery)[0], bakery.record("A").attempts[0].cash_received) == ((7, 20), None)
    assert hand_in(bakery) == {"cash_due": 0.3, "cash_received": 0, "cash_to_come": 0.3, "undelivered": ["A"]}


@pytest.mark.parametrize(
    ("name", "status", "stated", "words"),
    [
        ("A", "delivered", {"returned": {"Rye loaf": 7}}, "only 6 Rye loaf, so 7 cannot"),
        ("A", "delivered", {"returned": {"Bun": 1}}, "no 'Bun' to return. It has Rye loaf, Baguette"),
        ("B", "delivered", {"returned": {"units": 0.5}}, "whole ones"),
        ("C", "delivered", {"returned": {"units": 1}}, "is a pickup"),
        ("A", "delivered", {"collected": {"kegs": 1}}, "not in 'kegs'"),
        ("A", "failed", {"cash_received": 5}, "would be failed"),
        ("A", "cancelled", {"returned": {"units": 1}}, "would be cancelled"),
        (["A", "B"], "delivered", {"cash_received": 5}, "about one order"),
    ],
)
def test_what_cannot_be_true_is_refused(bakery, name, status, stated, words):
    with pytest.raises(DispatchError, match=words):
        bakery.report(name, status, **stated)


def test_a_delivery_of_which_everything_is_returned_has_failed(bakery):
    change = bakery.report("A", returned={"Rye loaf": 6, "Baguette": 4}, cash_received=0)
    assert change.summary == "A failed at 08:10: Nothing was taken"


def test_cash_that_nobody_reported_is_told_apart_and_sums_are_exact(bakery, tmp_path):
    bakery.update_settings(unit_name="crates")
    reports = [{"delivery_id": "A", "status": "delivered", "cash_received": 60, "collected": {"crates": 0}}]
    bakery.update_delivery_status(date=DATE, reports=reports)
    bakery.finish_routes(date=DATE, route_ids=[f"{DATE}-V1"])
    bakery.report("C", collected={"units": 3})
    assert hand_in(bakery) == {
        "cash_due": 63.1,
        "cash_received": 60.3,
        "cash_assumed": 0.3,
        "cash_short": {"A": 2.8},
        "collected": {"units": 3, "kg": 15},
    }
    assert (aboard(bakery)[-1], bakery.record("B").cash_assumed) == ((3, 15), True)
    cash = figure(bakery, "cash")
    assert (cash.value, cash.notes[0][:27]) == (60.3, "Of the cash, 0.30 is assume")
    bakery.export_day(date=DATE, path=str(tmp_path / "day.csv"))
    with (tmp_path / "day.csv").open(encoding="utf-8-sig") as file:
        rows = [(row["cash_received"], row["cash_assumed"]) for row in csv.DictReader(file)]
    assert rows == [("60.0", ""), ("", "0.1"), ("", "0.2")]


def test_closing_carries_the_rest_once_and_nothing_counts_twice(bakery, clock):
    bakery.report("A", cash_received=40, returned={"Rye loaf": 4, "Baguette": 1})
    bakery.report("B", returned={"units": 1})
    closed = bakery.close_day(date=DATE, choices={"B": "write_off"})
    assert closed.summary == (
        f"Closed {DATE}: 1 delivery carried to {NEXT}, the rest of A carried to {NEXT}, "
        "the rest of B written off"
    )
    assert [(each.delivery_id, each.new_id) for each in closed.remainders] == [("A", "A-rest"), ("B", None)]
    assert (closed.hand_ins[0].cash_due, closed.hand_ins[0].cash_received) == (62.9, 40.1)
    assert bakery.close_day(date=DATE).remainders is None
    rest = bakery.record("A-rest", NEXT)
    assert (rest.items, rest.units, rest.weight_kg) == ({"Rye loaf": 4, "Baguette": 1}, 3, 5)
    assert (rest.cash, rest.revenue, rest.collect, rest.details) == (22.8, 25.03, None, {"Floor": "3"})
    assert (bakery.record("A").status, bakery.record("C", NEXT).cash) == ("delivered", 0.2)

    clock.set(f"{NEXT} 07:00")
    bakery.plan(date=NEXT)
    clock.set(f"{NEXT} 12:00")
    bakery.update_delivery_status(delivery_id="A-rest", status="delivered", date=NEXT)
    both_days = f"{DATE}..{NEXT}"
    assert [figure(bakery, name, both_days).value for name in ("revenue", "cash")] == [50.15, 62.9]


def test_cash_that_is_counted_after_closing_is_corrected_and_the_rest_follows(bakery, clock):
    bakery.report("A", returned={"Rye loaf": 4})
    bakery.close_day(date=DATE, leftovers="done")
    clock.set(f"{NEXT} 07:00")
    route = bakery.route("V1").model_dump(include={"return_time", "distance_km", "cost"})
    notes = bakery.report("A", cash_received=40).notes
    assert f"A-rest, on {NEXT}, now has 22.80 to collect." in notes[1]
    assert (bakery.record("A-rest", NEXT).cash, hand_in(bakery)["cash_short"]) == (22.8, {"A": 22.8})
    assert bakery.route("V1").model_dump(include=set(route)) == route
    bakery.undo()
    assert (bakery.record("A-rest", NEXT).cash, bakery.record("A").cash_assumed) == (None, True)

    bakery.save_deliveries(date=NEXT, deliveries=[{"id": "A-rest", "cash": 5}])
    counted = "id,status,time,cash_received,returned\nA,done,08:10,60,4 Rye loaf\nB,failed,,0,\nC,done,,0,\n"
    result = bakery.import_table(content=counted, kind="results", date=DATE)
    assert [(each.line, "only the cash" in each.cause) for each in result.rejected] == [(3, True)]
    assert (figure(bakery, "cash").value, bakery.record("A-rest", NEXT).cash) == (60.1, 5)
    with pytest.raises(DispatchError, match="only the cash"):
        bakery.report("A", cash_received=61, returned={})
    with pytest.raises(DispatchError, match="already"):
        bakery.report("A", cash_received=60)


@pytest.fixture
def reloaded(office, clock):
    """V1 has delivered A and B, called at the depot, and delivered C. Each gave back one unit."""
    orders = [order(name, 2, units=2, collect={"units": 1}) for name in "ABC"]
    office.set_up([van("V1", capacity_units=5, max_trips=2)], orders)
    office.by_hand(V1="ABC")
    for minute, name in enumerate("ABC", 1):
        clock.set(f"{DATE} 08:{minute}9")
        office.report(name)
    assert office.steps("V1") == ["A", "B", "load", "C"]
    return office


def test_a_parcel_whose_report_is_taken_back_was_aboard_through_a_later_reload(reloaded):
    reloaded.report("A", "assigned")
    assert aboard(reloaded) == [(3, 10), (4, 20), (3, 10), (2, 0)]


def test_what_was_collected_is_aboard_again_if_the_reload_is_taken_back_with_a_report(reloaded, clock):
    clock.set(f"{DATE} 08:30")
    reloaded.report("C", "assigned")
    assert [reloaded.record(name).aboard_vehicle_id for name in "ABC"] == ["V1", "V1", None]


def test_the_parts_of_a_split_order_add_up_to_it(office):
    office.set_up([van("V1", capacity_units=2, max_trips=3)], [order("A", 1, weight_kg=10.001, **BREAD)])
    office.apply(next(each for each in office.plan().unassigned[0].remedies if each.kind == "split"))
    parts = office.list_deliveries(date=DATE).deliveries
    assert [each.weight_kg for each in parts] == [4, 4.001, 2]
    assert [(each.items, each.cash, each.revenue) for each in parts] == [
        ({"Rye loaf": 2, "Baguette": 2}, 62.8, 20.02),
        ({"Rye loaf": 3, "Baguette": 1}, None, 20.02),
        ({"Rye loaf": 1, "Baguette": 1}, None, 10.01),
    ]
