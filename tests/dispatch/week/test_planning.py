"""Planning a period: which days the orders get, and what planning again keeps."""

import csv
from pathlib import Path

import pytest

from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError
from dispatch.week.planning import period_draft
from tests.contents import contents
from tests.dispatch.day.days import Office, order, van
from tests.dispatch.week.weeks import (
    FRI,
    MON,
    NEXT_MON,
    SAT,
    SUN,
    THU,
    TUE,
    WED,
    WEEK,
    booked,
    codes,
    flexible,
    plan_week,
)


@pytest.fixture
def two_ways(office):
    """A van goes east on Tuesday and west on Thursday, and an order for each side may go on any day."""
    fixed = [order("EAST", 10, date=TUE), order("WEST", -10, date=THU)]
    office.save_deliveries(deliveries=[*fixed, flexible("E", 9), flexible("W", -9)])
    return office


@pytest.mark.parametrize("engine", ["search", "savings", "ortools"])
def test_each_order_goes_when_a_van_passes_anyway_in_one_step_that_undo_reverts(two_ways, engine):
    before = contents(two_ways.desk)
    tried = plan_week(two_ways, dry_run=True, engine=engine)
    assert contents(two_ways.desk) == before
    planned = plan_week(two_ways, engine=engine)
    assert booked(two_ways) == {"EAST": TUE, "E": TUE, "WEST": THU, "W": THU}
    assert planned.totals.distance_km == tried.totals.distance_km == pytest.approx(40, abs=0.1)
    assert {(each.delivery_id, each.to_date) for each in planned.moved} == {("E", TUE), ("W", THU)}
    read = two_ways.get_plan(date=MON, until=FRI)
    assert (read.totals, read.days) == (planned.totals, planned.days)
    assert [(day.totals.deliveries, day.load_kg, day.flexible) for day in read.days[:2]] == [
        (0, 0, None),
        (2, 20, 1),
    ]
    two_ways.undo()
    assert contents(two_ways.desk) == before


def test_balanced_makes_the_days_even(office):
    office.save_vehicles(vehicles=[van("V2", active=False)])
    office.save_deliveries(deliveries=[flexible(f"D{n}", 1, n / 10, service_min=20) for n in range(20)])
    assert max(day.totals.deliveries for day in plan_week(office).days) > 10
    assert [day.totals.deliveries for day in plan_week(office, objective="balanced").days] == [4] * 5


def test_no_order_goes_to_a_day_off_or_a_closed_date(office):
    office.update_settings(working_days="Mon-Wed,Fri")
    office.save_vehicles(vehicles=[van("V1", capacity_kg=10), van("V2", active=False)])
    office.save_deliveries(date=TUE, deliveries=[order("GIVEN UP", 1)])
    office.close_day(date=TUE, leftovers="write_off")
    office.save_deliveries(deliveries=[flexible(f"D{n}", n, last=SUN) for n in range(1, 5)])
    planned = plan_week(office, until=SUN)
    assert ([route.date for route in planned.routes], len(planned.unassigned)) == ([MON, WED, FRI], 1)


def test_what_has_no_room_but_allows_a_later_week_is_put_off_and_is_not_unassigned(office):
    office.save_vehicles(vehicles=[van("V1", capacity_kg=10), van("V2", active=False)])
    office.save_deliveries(deliveries=[flexible(f"D{n}", n) for n in range(1, 6)])
    office.save_deliveries(deliveries=[flexible("LATER", 0.5, last=NEXT_MON)])
    planned = plan_week(office)
    assert (planned.unassigned, booked(office, [NEXT_MON])) == ([], {"LATER": NEXT_MON})
    assert "put_off" in codes(planned)


def choose_by_hand(office):
    office.move_delivery(delivery_id="E", to_date=MON)
    office.move_delivery(delivery_id="E", to_date=TUE, vehicle_id="V1")


FIXING = {
    "a person chose it": choose_by_hand,
    "the customer has a link": lambda office: office.get_links(date=TUE, delivery_id="E"),
    "its route has a sheet": lambda office: office.issue(f"{TUE}-V1"),
    "its route has left": lambda office: office.dispatch_routes(date=TUE, now="08:00"),
    "its route is locked": lambda office: office.pin_deliveries(date=TUE, route_ids=[f"{TUE}-V1"]),
}


@pytest.mark.parametrize("cause", [*FIXING, None])
def test_a_real_saving_changes_a_date_unless_it_is_fixed(two_ways, cause):
    two_ways.save_vehicles(vehicles=[van("V2", active=False)])
    plan_week(two_ways)
    two_ways.move_delivery(delivery_id="EAST", to_date=FRI)
    if cause:
        FIXING[cause](two_ways)
    planned = plan_week(two_ways)
    assert booked(two_ways)["E"] == (TUE if cause else FRI)
    assert ("new_days" in codes(planned)) == (not cause)


def test_a_small_saving_changes_no_date(two_ways):
    two_ways.save_deliveries(deliveries=[flexible("N", 5, 0.5)])
    plan_week(two_ways)
    two_ways.save_deliveries(deliveries=[order("NORTH", 10, 1, date=FRI)])
    assert (plan_week(two_ways).moved, booked(two_ways)["N"]) == (None, TUE)


def test_a_committed_slot_is_kept_before_a_flexible_order_of_higher_priority(office):
    office.save_vehicles(vehicles=[van("V1", capacity_kg=10), van("V2", active=False)])
    office.commit_insertion(date=TUE, vehicle_id="V1", new_delivery=flexible("BOOKED", 20))
    office.save_deliveries(deliveries=[flexible(f"D{n}", n, priority=9) for n in range(1, 6)])
    planned = plan_week(office)
    assert (office.record("BOOKED", TUE).status, len(planned.unassigned)) == ("assigned", 1)


def test_a_range_of_one_day_is_a_booking_that_no_flexible_order_displaces(office):
    office.save_vehicles(vehicles=[van("V1", capacity_kg=10), van("V2", active=False)])
    orders = [flexible(f"D{n}", n) for n in range(1, 6)]
    office.save_deliveries(deliveries=[*orders, flexible("BOOKED", 20, first=TUE, last=TUE)])
    assert [each.delivery_id for each in plan_week(office).unassigned] == ["D5"]


def test_in_mid_week_what_is_over_stays_and_a_failed_order_joins_the_best_day_left(two_ways, clock):
    two_ways.save_deliveries(deliveries=[order("EAST AGAIN", 10, date=FRI, window_end="12:00")])
    two_ways.save_deliveries(deliveries=[flexible("F", 9.5, date=TUE, date_fixed=True)])
    two_ways.move_delivery(delivery_id="E", to_date=TUE)
    plan_week(two_ways)
    clock.set(f"{TUE} 17:00")
    two_ways.update_delivery_status(delivery_id="F", status="failed", at="08:30")
    two_ways.close_day(date=TUE, leftovers="done")
    tuesday = two_ways.get_plan(date=TUE).totals
    clock.set(f"{WED} 06:00")
    planned = plan_week(two_ways)
    assert (booked(two_ways)["F"], two_ways.record("F", TUE).carried_to) == (FRI, FRI)
    assert (planned.days[1].totals, planned.totals.deliveries) == (tuesday, 6)


def test_an_order_that_its_day_has_no_room_for_is_told_where_it_fits(two_ways):
    two_ways.save_vehicles(vehicles=[van("V1", capacity_kg=10), van("V2", active=False)])
    two_ways.save_deliveries(
        deliveries=[order("EXTRA", 11, date=TUE, priority=-1), order("MID", 1, date=WED)]
    )
    (left,) = plan_week(two_ways).unassigned
    assert left.delivery_id == "EXTRA" and "It fits on" not in left.reason
    two_ways.save_vehicles(vehicles=[{"id": "V2", "date": THU, "active": True}])
    left = two_ways.find_remedies(delivery_id="EXTRA")
    assert left.reason.endswith("It fits on Thursday 10 September.")
    two_ways.apply(left.remedies[-1])
    assert two_ways.record("EXTRA", THU).status == "assigned"


def test_what_others_change_during_the_search_is_kept(two_ways, monkeypatch):
    def search(desk, *arguments, **options):
        with Desk.open(desk.path, clock=desk.clock) as other:
            Office(other).save_deliveries(deliveries=[order("NEW", 1, date=WED), flexible("LOOSE", 2)])
            Office(other).move_delivery(delivery_id="E", to_date=FRI)
        return real(desk, *arguments, **options)

    real = period_draft.search
    monkeypatch.setattr(period_draft, "search", search)
    planned = plan_week(two_ways)
    assert {"E": FRI, "W": THU, "NEW": WED}.items() <= booked(two_ways).items()
    assert (planned.totals.deliveries, planned.totals.assigned) == (6, 6)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"until": "2026-10-05"}, "at most 28 days"),
        ({"date": FRI, "until": MON}, f"should be {FRI} or later"),
        ({"date": SAT, "until": SUN}, "no open working day"),
        ({"until": None, "choose_days": True}, "needs a period"),
    ],
)
def test_a_period_that_cannot_be_planned_is_refused_and_nothing_is_stored(two_ways, arguments, cause):
    before = contents(two_ways.desk)
    with pytest.raises(DispatchError, match=cause):
        plan_week(two_ways, **arguments)
    assert contents(two_ways.desk) == before


def test_a_period_is_compared_adopted_and_exported_whole(two_ways):
    without = {"name": "One van", "without_vehicle_ids": ["V1"]}
    (outcome,) = two_ways.compare_plans(date=MON, until=FRI, scenarios=[without], iterations=300).scenarios
    for call in outcome.calls:
        planned = two_ways.apply(call)
    assert planned.totals == outcome.totals
    assert [route.route_id for route in planned.routes] == [f"{TUE}-V2", f"{THU}-V2"]
    text = Path(two_ways.export_day(date=MON, until=FRI).path).read_text("utf-8-sig")
    assert {row["id"]: row["date"] for row in csv.DictReader(text.splitlines())} == booked(two_ways, WEEK)
