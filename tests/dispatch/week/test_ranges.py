"""Saving an order that has a range of dates, and what becomes of it on a single date."""

import pytest

from dispatch.core.clock import days_after
from dispatch.core.errors import DispatchError
from tests.contents import contents
from tests.dispatch.day.days import order, van
from tests.dispatch.week.weeks import (
    FRI,
    MON,
    NEXT_FRI,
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


def test_it_needs_no_date_and_waits_on_the_first_day_that_it_allows(office):
    office.save_deliveries(
        deliveries=[
            flexible("A", 1),
            flexible("B", 2, weekdays="Wed, fri"),
            flexible("C", 3, first="2026-09-05"),
        ]
    )
    assert booked(office) == {"A": MON, "B": WED, "C": MON}


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"first": THU, "last": TUE}, "latest_date.*before"),
        ({"first": SAT, "last": SUN}, "no open working day"),
        ({"first": MON, "last": TUE, "weekdays": ["thu"]}, "Thu"),
        ({"date": NEXT_MON}, "range and weekdays do not allow"),
        ({"weekdays": "Mon,Funday"}, "not a weekday"),
    ],
)
def test_a_range_without_a_day_is_refused_and_nothing_is_stored(office, fields, cause):
    office.update_settings(working_days="Mon-Fri")
    before = contents(office.desk)
    with pytest.raises(DispatchError, match=cause):
        office.save_deliveries(deliveries=[flexible("GOOD", 1), flexible("BAD", 2, **fields)])
    assert contents(office.desk) == before


def test_saving_or_importing_it_again_finds_it_on_the_day_that_planning_chose(office):
    sheet = f"id,address,lat,lon,weight_kg,earliest date,latest date\nB,B Street,0.5,30.09,{{}},{MON},{FRI}\n"
    office.save_deliveries(deliveries=[order("FAR", 10, date=THU), flexible("A", 10)])
    office.import_table(content=sheet.format(5))
    plan_week(office)
    office.save_deliveries(deliveries=[flexible("A", 10, weight_kg=30)])
    office.import_table(content=sheet.format(7))
    assert booked(office) == dict.fromkeys(("A", "B", "FAR"), THU)
    assert [office.record(name, THU).weight_kg for name in "AB"] == [30, 7]
    assert office.get_plan(date=MON, until=FRI).totals.deliveries == 3


def test_one_that_shares_its_id_with_another_on_its_new_day_is_still_found(office):
    office.save_deliveries(deliveries=[order("1", 10, date=THU, customer="Inn", address="Far Road 1")])
    shop = flexible("1", 10, 0.1, customer="Shop")
    office.save_deliveries(deliveries=[shop])
    (moved,) = plan_week(office).moved
    office.save_deliveries(deliveries=[shop | {"weight_kg": 30}])
    weights = {each.id: each.weight_kg for each in office.list_deliveries(date=THU).deliveries}
    assert (weights, office.list_deliveries(date=MON).total) == ({"1": 10, moved.delivery_id: 30}, 0)


def test_a_sheet_that_counts_from_one_does_not_overwrite_an_order_that_planning_brought(office):
    office.save_deliveries(deliveries=[order("FAR", 10, date=THU), flexible("1", 10, customer="Inn")])
    plan_week(office)
    office.import_table(
        date=THU, content="id,customer,address,lat,lon,weight_kg\n1,Inn,1 Street,0.5,30.09,77\n"
    )
    assert sorted(each.weight_kg for each in office.list_deliveries(date=THU).deliveries) == [10, 10, 77]


def test_a_row_whose_range_has_shifted_is_asked_about_and_edits_the_order_where_it_is(office):
    def sheet(first, last, **answers):
        text = f"id,address,lat,lon,earliest date,latest date\nA,A Street,0.5,30.09,{first},{last}\n"
        return office.import_table(content=text, answers=answers)

    office.save_deliveries(deliveries=[order("FAR", 10, date=THU)])
    sheet(MON, FRI)
    plan_week(office)
    sheet(TUE, FRI, moved="move")
    assert (booked(office), office.record("A", THU).status) == ({"A": THU, "FAR": THU}, "assigned")
    exported = office.export_day(date=MON, until=FRI).path
    assert office.import_table(path=exported).added == 0
    with pytest.raises(DispatchError, match="Has it moved"):
        sheet(NEXT_MON, NEXT_FRI)
    sheet(NEXT_MON, NEXT_FRI, moved="move")
    assert (booked(office), booked(office, [NEXT_MON])) == ({"FAR": THU}, {"A": NEXT_MON})


@pytest.mark.parametrize(
    ("stored", "again", "note"),
    [
        (flexible("A", 1, last=None), flexible("A", 1, first=WED, last=None), "rescheduled"),
        (order("A", 1, date=WED), flexible("A", 1), None),
        (flexible("A", 1, first=WED), {"id": "A", "date": THU}, "date_not_chosen"),
    ],
)
def test_a_save_whose_days_meet_those_of_a_stored_order_is_an_edit_of_it(office, stored, again, note):
    office.save_deliveries(deliveries=[stored])
    saved = office.save_deliveries(deliveries=[again])
    assert (saved.added, booked(office), codes(saved)) == (0, {"A": WED}, [note] if note else [])


def test_a_save_says_when_an_order_may_be_a_double_or_is_overdue_from_the_start(office):
    office.save_deliveries(deliveries=[flexible("A", 1)])
    orders = [
        flexible("A", 1, first=NEXT_MON, last=NEXT_FRI),
        flexible("B", 1, first=None, last="2026-08-21"),
    ]
    assert codes(office.save_deliveries(deliveries=orders)) == ["already_overdue", "also_open"]
    assert booked(office, ["2026-08-21"]) == {"B": "2026-08-21"}


def test_a_narrower_range_moves_it_unless_its_date_is_fixed(office):
    office.save_deliveries(deliveries=[flexible("A", 1), flexible("B", 2, date=MON, date_fixed=True)])
    saved = office.save_deliveries(deliveries=[{"id": name, "earliest_date": WED} for name in "AB"])
    assert booked(office) == {"A": WED, "B": MON}
    assert {"rescheduled", "fixed_outside"} <= set(codes(saved))


def test_one_date_serves_what_must_go_and_puts_off_what_can_wait(office):
    office.save_vehicles(vehicles=[van("V1", capacity_kg=20), van("V2", active=False)])
    waits = flexible("WAITS", 1, weekdays=["mon", "thu"], priority=5)
    office.save_deliveries(date=MON, deliveries=[order("MUST", 9), flexible("LAST", -9, last=MON), waits])
    before = contents(office.desk)
    planned = office.plan_routes(date=MON, iterations=100)
    assert (planned.unassigned, planned.totals.assigned) == ([], 2)
    assert booked(office) == {"MUST": MON, "LAST": MON, "WAITS": THU}
    office.undo()
    assert contents(office.desk) == before


def test_one_that_no_vehicle_could_ever_take_stays_in_sight_with_its_reason(office):
    office.save_deliveries(deliveries=[flexible("A", 1, skills=["crane"])])
    (left,) = office.plan_routes(date=MON, iterations=10).unassigned
    assert (left.date, left.reason_code) == (MON, "missing_skill")


def test_closing_carries_each_to_its_own_next_day_and_past_its_last_it_is_overdue(office, clock):
    orders = [order("PLAIN", 1), flexible("THURSDAYS", 2, weekdays="Mon,Thu"), flexible("DUE", 3, last=MON)]
    office.save_deliveries(date=MON, deliveries=orders)
    clock.set(f"{MON} 18:00")
    office.close_day(date=MON)
    assert booked(office, WEEK[1:]) == {"PLAIN": TUE, "DUE": TUE, "THURSDAYS": THU}
    assert f"Overdue: DUE (due by {MON})." in office.get_plan(date=TUE).notes


def test_writing_a_day_off_spares_what_only_waited_there(office):
    office.save_deliveries(date=MON, deliveries=[order("PLAIN", 1), flexible("WAITS", 2)])
    assert office.close_day(date=MON, leftovers="write_off").written_off == ["PLAIN"]
    assert booked(office, [TUE]) == {"WAITS": TUE}


def test_a_quiet_weekday_is_still_used_before_an_order_becomes_overdue(office):
    worked = [days_after(date, -7 * weeks) for date in (TUE, THU) for weeks in (1, 2)]
    office.save_deliveries(deliveries=[order("OLD", 1, date=date) for date in worked])
    office.save_deliveries(date=THU, deliveries=[flexible("A", 1, first=THU)])
    office.close_day(date=THU)
    assert booked(office, [FRI]) == {"A": FRI}


def test_a_plan_of_a_past_date_or_of_some_vehicles_moves_no_order(office, clock):
    clock.set(f"{WED} 06:00")
    office.save_vehicles(vehicles=[van("V1", capacity_kg=5)])
    office.save_deliveries(deliveries=[flexible("A", 1)])
    office.plan_routes(date=MON, iterations=10)
    office.plan_routes(date=WED, vehicle_ids=["V1"], iterations=10)
    assert booked(office) == {"A": WED}


def test_a_vehicle_works_its_rota_with_that_days_shift_unless_it_is_called_in(office):
    saturdays = {"weekdays": "Fri-Sat", "weekday_shifts": {"Sat": "10:00-12:00"}}
    office.save_vehicles(vehicles=[van("V1", weekdays="Mon-Thu"), van("V2", **saturdays)])
    office.save_deliveries(deliveries=[order(f"D{day}", 1, date=date) for day, date in enumerate(WEEK)])
    plan = plan_week(office, until=SUN)
    assert [route.vehicle_id for route in plan.routes] == ["V1"] * 4 + ["V2"] * 2
    assert (plan.routes[-1].departure, [each.date for each in plan.unassigned]) == ("10:00", [SUN])
    office.save_vehicles(vehicles=[{"id": "V2", "date": SUN, "active": True}])
    assert not plan_week(office, until=SUN).unassigned
