"""An order is the same order on whichever date it is booked."""

import pytest

from dispatch.core.errors import DispatchError
from tests.contents import contents
from tests.dispatch.day.days import DATE, NEXT, at, line, order, route_id

WEDNESDAY, THURSDAY = "2026-09-09", "2026-09-10"


def listed(office, date):
    return {each.id: each.status for each in office.list_deliveries(date=date).deliveries}


def move(office, ids, to_date, **arguments):
    return office.move_delivery(delivery_id=ids, to_date=to_date, **arguments)


@pytest.fixture
def planned(office):
    office.save_deliveries(date=DATE, deliveries=line(3, details={"Door code": "1942"}, ready_at="08:00"))
    office.by_hand(V1=["D1", "D2", "D3"])
    return office


@pytest.fixture
def under_way(planned, clock):
    clock.set(f"{DATE} 08:00")
    planned.dispatch_routes(date=DATE)
    return planned


def test_orders_leave_a_date_to_come_and_its_route_in_one_step_that_undo_reverts(planned):
    before = contents(planned.desk)
    assert move(planned, ["D2", "D3"], NEXT, dry_run=True).added_km == pytest.approx(-4, abs=0.05)
    assert contents(planned.desk) == before

    assert move(planned, ["D2", "D3"], NEXT).summary == f"Moved D2, D3 from {DATE} to {NEXT}"
    assert (listed(planned, DATE), planned.steps("V1")) == ({"D1": "assigned"}, ["D1"])
    moved = planned.record("D2", NEXT)
    assert (moved.status, moved.carried_from, moved.attempt) == ("pending", DATE, 1)
    assert (moved.details, moved.ready_at) == ({"Door code": "1942"}, "08:00")
    planned.undo()
    assert contents(planned.desk) == before


def test_one_that_is_moved_on_and_back_again_is_its_dates_own_order(planned):
    for to_date in (WEDNESDAY, NEXT, DATE):
        move(planned, "D1", to_date)
    assert (planned.record("D1").carried_from, listed(planned, NEXT), listed(planned, WEDNESDAY)) == (
        None,
        {},
        {},
    )


def test_a_loaded_parcel_rides_on_and_the_day_says_where_it_went(under_way):
    result = move(under_way, "D2", NEXT)
    assert "still_aboard" in [note.code for note in result.notes]
    left = under_way.record("D2")
    assert (left.status, left.carried_to, left.aboard_vehicle_id) == ("moved", NEXT, "V1")
    assert under_way.route("V1").stops[-1].aboard_kg == 10
    totals = under_way.get_plan(date=DATE).totals
    assert (totals.deliveries, totals.unassigned) == (2, 0)
    assert (under_way.record("D2", NEXT).depot_id, under_way.record("D2", NEXT).ready_at) == ("HUB", None)
    assert [each.delivery_id for each in under_way.close_day(date=DATE, leftovers="done").carried] == []


def test_moving_it_back_puts_it_on_the_route_of_the_van_that_has_it(under_way):
    move(under_way, "D2", NEXT)
    under_way.save_deliveries(deliveries=[{"id": "D2", "phone": "555"}])
    move(under_way, "D2", DATE)
    back = under_way.record("D2")
    assert (back.status, back.vehicle_id, back.carried_to, back.phone) == ("in_transit", "V1", None, "555")
    assert listed(under_way, NEXT) == {}


def test_a_failed_order_stays_on_its_date_as_it_ended_there(under_way, clock):
    clock.set(f"{DATE} 08:10")
    under_way.report("D1", "failed", note="No such number")
    move(under_way, "D1", NEXT)
    move(under_way, "D1", WEDNESDAY)
    under_way.save_deliveries(deliveries=[{"id": "D1", "address": "D1 Street 7", **at(2, 2)}])

    then, now = under_way.record("D1"), under_way.record("D1", WEDNESDAY)
    assert (then.status, then.address, then.carried_to) == ("failed", "D1 Street", WEDNESDAY)
    assert (now.address, now.attempt, now.carried_from) == ("D1 Street 7", 2, DATE)
    assert now.status_note == "No such number"
    assert [(each.date, each.status, each.at) for each in now.earlier_attempts] == [(DATE, "failed", "08:10")]
    with pytest.raises(DispatchError, match=f"is also on the record of {DATE}"):
        under_way.remove_records(kind="deliveries", ids=["D1"], date=WEDNESDAY)


def test_an_edit_that_names_the_old_date_reaches_the_order(under_way):
    move(under_way, "D2", NEXT)
    saved = under_way.save_deliveries(date=DATE, deliveries=[{"id": "D2", "units": 4}])
    assert (under_way.record("D2").units, under_way.record("D2", NEXT).units) == (1, 4)
    assert f"D2 on {NEXT}" in saved.notes[-1]


def test_an_id_has_a_suffix_only_while_another_order_of_the_date_holds_it(planned):
    planned.save_deliveries(date=NEXT, deliveries=[order("D1", 7, address="Elsewhere")])
    assert move(planned, "D1", NEXT, date=DATE).moved[0].new_id == f"D1-{DATE}"
    assert move(planned, f"D1-{DATE}", WEDNESDAY).moved[0].new_id == "D1"
    assert [planned.record("D1", date).address for date in (NEXT, WEDNESDAY)] == ["Elsewhere", "D1 Street"]


def test_an_id_keeps_its_suffix_on_a_further_date_that_needs_one(planned):
    for date in (NEXT, WEDNESDAY):
        planned.save_deliveries(date=date, deliveries=[order("D1", 7, address="Elsewhere")])
    move(planned, "D1", NEXT, date=DATE)
    assert move(planned, f"D1-{DATE}", WEDNESDAY).moved[0].new_id is None
    assert list(listed(planned, WEDNESDAY)) == ["D1", f"D1-{DATE}"]


def test_one_that_comes_back_to_a_planned_today_is_said_to_need_a_route(planned, clock):
    clock.set(f"{DATE} 06:00")
    move(planned, "D1", NEXT)
    assert (
        f"{DATE} is planned, and these are on no route there yet: D1." in move(planned, "D1", DATE).notes[0]
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"delivery_id": ["D2", "D1"]}, "D1 of 2026-09-07 is delivered"),
        ({"to_date": DATE}, "on 2026-09-07 already"),
        ({"to_date": "2026-09-04"}, "2026-09-04 is over"),
        ({"to_date": THURSDAY}, "2026-09-10 is closed"),
        ({"route_id": "V2"}, "or else to_date"),
    ],
)
def test_a_move_that_cannot_be_made_names_its_cause_and_changes_nothing(under_way, arguments, cause):
    under_way.report("D1")
    under_way.save_deliveries(date=THURSDAY, deliveries=[order("X", 1)])
    under_way.close_day(date=THURSDAY, leftovers="write_off")
    before = contents(under_way.desk)
    with pytest.raises(DispatchError, match=cause):
        under_way.move_delivery(**{"delivery_id": "D2", "to_date": NEXT} | arguments)
    assert contents(under_way.desk) == before


@pytest.mark.parametrize("now", ["2026-05-01 09:00", f"{DATE} 06:00"])
def test_importing_its_sheet_again_reaches_a_part_that_was_moved(office, clock, now):
    def sheet(weight_kg, phone):
        place = "{lat},{lon}".format(**at(2))
        content = f"id,address,lat,lon,weight_kg,units,phone\nBIG,Quay 1,{place},{weight_kg},10,{phone}"
        office.import_table(date=DATE, content=content)

    clock.set(now)
    office.save_vehicles(vehicles=[{"id": name, "capacity_kg": 100} for name in ("V1", "V2")])
    sheet(150, "555 0100")
    office.plan()
    office.apply_remedy(date=DATE, delivery_id="BIG", vehicle_id="V1", split_into=2)
    move(office, "BIG-2", NEXT)
    sheet(120, "555 0199")
    parts = office.record("BIG"), office.record("BIG-2", NEXT)
    assert [(each.weight_kg, each.phone) for each in parts] == [(60, "555 0199")] * 2


def test_a_locked_route_gives_none(planned):
    planned.pin_deliveries(route_ids=[route_id("V1")])
    with pytest.raises(DispatchError, match="is locked"):
        move(planned, "D1", NEXT)


def test_saving_an_id_with_another_date_makes_no_blank_twin(planned):
    with pytest.raises(DispatchError, match=f"'D1' is on {DATE}.*move_delivery"):
        planned.save_deliveries(deliveries=[{"id": "D1", "date": NEXT}])
    assert listed(planned, NEXT) == {}


@pytest.mark.parametrize("moved_at", ["2026-09-01 12:00", f"{DATE} 07:00"])
def test_importing_its_sheet_again_edits_a_moved_order_where_it_is(office, clock, moved_at):
    sheet = "id,customer,address,lat,lon,units\nA,Inn,Mill Lane 1,0.5,30.01,2\nB,Shop,Quay 2,0.5,30.02,3\n"
    office.import_table(content=sheet, date=DATE)
    clock.set(moved_at)
    move(office, "A", NEXT)
    assert office.import_table(content=sheet, date=DATE).unchanged == 2
    office.import_table(content=sheet.replace("30.01,2", "30.01,5"), date=DATE)
    assert [name for name, status in listed(office, DATE).items() if status == "pending"] == ["B"]
    assert (listed(office, NEXT), office.record("A", NEXT).units) == ({"A": "pending"}, 5)
