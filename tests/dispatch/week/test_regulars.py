"""Regulars that come every few weeks, have a choice of days, or differ by weekday."""

from collections import Counter

import pytest

from dispatch.core.clock import days_after
from dispatch.core.errors import DispatchError
from tests.contents import contents
from tests.dispatch.day.days import order
from tests.dispatch.week.weeks import FRI, MON, NEXT_FRI, NEXT_MON, THU, TUE, WED, codes, plan_week

ANY_DAY = "Mon or Tue or Wed or Thu or Fri"


def visits(office, first=MON, last=FRI):
    plan = office.get_plan(date=first, until=last)
    return sorted((stop.delivery_id, route.date) for route in plan.routes for stop in route.stops)


@pytest.fixture
def with_a_choice(office):
    """The east has a visit on Tuesdays and Fridays anyway."""
    twice = order("TWICE", 9, day_choices="Mon,Thu or Tue,Fri")
    office.save_standing_orders(orders=[order("EAST", 10, weekdays="Tue,Fri"), twice])
    return office


def test_a_regular_takes_a_whole_set_of_days_and_keeps_it_until_asked(with_a_choice):
    office, before = with_a_choice, contents(with_a_choice.desk)
    plan_week(office)
    office.undo()
    assert contents(office.desk) == before
    assert "regulars_moved" in codes(plan_week(office))
    assert visits(office) == [("EAST", TUE), ("EAST", FRI), ("TWICE", TUE), ("TWICE", FRI)]

    office.save_standing_orders(orders=[{"id": "EAST", "weekdays": "Mon,Thu"}])
    plan_week(office, NEXT_MON, NEXT_FRI)
    assert ("TWICE", NEXT_FRI) in visits(office, NEXT_MON, NEXT_FRI)
    plan_week(office, NEXT_MON, NEXT_FRI, choose_days=True)
    assert {date for _, date in visits(office, NEXT_MON, NEXT_FRI)} == {NEXT_MON, days_after(THU, 7)}


def test_a_visit_that_was_made_this_week_binds_the_rest_of_the_week(with_a_choice, clock):
    office = with_a_choice
    office.plan_routes(date=MON, iterations=10)
    clock.set(f"{MON} 18:00")
    office.close_day(date=MON, leftovers="done")
    plan_week(office, TUE, choose_days=True)
    assert [date for name, date in visits(office) if name == "TWICE"] == [MON, THU]


@pytest.fixture
def on_thursdays(office):
    """It would rather go on Mondays, when the east has a visit anyway."""
    office.save_standing_orders(orders=[order("K", 9, day_choices="Mon or Thu", weekdays="Thu")])
    office.save_deliveries(deliveries=[order("EAST", 10, date=date) for date in (MON, NEXT_MON)])
    return office


def days_of(office, name):
    """Plan three weeks without choosing again, and return the dates of its visits."""
    plan_week(office, until=days_after(MON, 20))
    return [date for each, date in visits(office, last=days_after(MON, 20)) if each == name]


def test_choosing_for_one_week_leaves_the_weeks_that_somebody_counts_on(on_thursdays):
    office, third_thursday = on_thursdays, days_after(THU, 14)
    plan_week(office)
    office.issue(f"{THU}-{office.record('K', THU).vehicle_id}")
    office.save_deliveries(date=third_thursday, deliveries=[{"id": "K", "units": 3}])
    assert "weeks_kept" in codes(plan_week(office, NEXT_MON, NEXT_FRI, choose_days=True))
    assert days_of(office, "K") == [THU, NEXT_MON, third_thursday]


def test_a_day_that_is_over_is_never_exchanged_for_one_to_come(on_thursdays, clock):
    clock.set(f"{WED} 06:00")
    plan_week(on_thursdays, WED, days_after(NEXT_MON, 1), choose_days=True)
    on_thursdays.save_standing_orders(orders=[{"id": "K", "weekdays": "Mon"}])
    assert days_of(on_thursdays, "K") == [THU, NEXT_MON, days_after(NEXT_MON, 7)]


def test_a_choice_by_hand_after_this_weeks_visit_begins_next_week(with_a_choice, clock):
    with_a_choice.plan_routes(date=MON, iterations=10)
    clock.set(f"{MON} 18:00")
    with_a_choice.close_day(date=MON, leftovers="done")
    with_a_choice.save_standing_orders(orders=[{"id": "TWICE", "weekdays": "Tue,Fri"}])
    assert days_of(with_a_choice, "TWICE")[:4] == [MON, THU, days_after(TUE, 7), NEXT_FRI]


def test_confirming_the_provisional_days_keeps_them(with_a_choice):
    with_a_choice.save_standing_orders(orders=[{"id": "TWICE", "weekdays": "Mon,Thu"}])
    assert days_of(with_a_choice, "TWICE")[:2] == [MON, THU]


@pytest.mark.parametrize(("off", "days"), [(MON, [TUE, FRI]), (FRI, [MON, THU])])
def test_days_on_which_every_visit_can_be_made_come_first(with_a_choice, off, days):
    with_a_choice.save_vehicles(
        vehicles=[{"id": name, "date": off, "active": False} for name in ("V1", "V2")]
    )
    assert days_of(with_a_choice, "TWICE")[:2] == days


def test_regulars_are_spread_over_their_weeks_and_each_comes_at_its_own_interval(office):
    rhythms = {f"R{n}": weeks for n, weeks in enumerate([1] * 2 + [2] * 6 + [4] * 4)}
    office.save_standing_orders(
        orders=[
            order(name, n - 6, n % 3, every_weeks=weeks, day_choices=ANY_DAY)
            for n, (name, weeks) in enumerate(rhythms.items())
        ]
    )
    last = days_after(MON, 27)
    plan_week(office, until=last)
    made = visits(office, last=last)
    week_of = {days_after(MON, day): day // 7 for day in range(28)}
    assert Counter(week_of[date] for _, date in made) == dict.fromkeys(range(4), 6)
    for name, weeks in rhythms.items():
        dates = [date for each, date in made if each == name]
        assert dates == [days_after(dates[0], 7 * weeks * visit) for visit in range(4 // weeks)]


def test_a_weekday_can_have_its_own_amounts_and_times(office):
    friday = {"Fri": {"units": 9, "window_end": "09:00"}}
    office.save_standing_orders(orders=[order("INN", 1, weekdays="Wed,Fri", units=2, by_weekday=friday)])
    plan_week(office)
    assert [office.record("INN", date).units for date in (WED, FRI)] == [2, 9]
    office.save_standing_orders(orders=[{"id": "INN", "units": 3}])
    assert [
        (each.units, each.window_end) for each in (office.record("INN", WED), office.record("INN", FRI))
    ] == [
        (3, None),
        (9, "09:00"),
    ]


def test_a_day_off_is_never_chosen(office):
    office.update_settings(working_days="Tue-Fri")
    office.save_standing_orders(orders=[order("INN", 1, day_choices="Mon or Wed")])
    assert office.plan_routes(date=MON).totals.deliveries == 0
    plan_week(office)
    assert visits(office) == [("INN", WED)]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({}, "weekdays: is required"),
        ({"weekdays": "Wed", "day_choices": "Mon or Tue"}, "the choices are Mon or Tue"),
        ({"weekdays": "Mon", "by_weekday": {"Fri": {"units": 2}}}, "never due"),
        ({"weekdays": "Mon", "by_weekday": {"Mon": {"address": "Elsewhere"}}}, "cannot differ"),
        ({"weekdays": "Mon", "every_weeks": 0}, "every_weeks"),
    ],
)
def test_a_calendar_that_makes_no_sense_is_refused(office, fields, cause):
    with pytest.raises(DispatchError, match=cause):
        office.save_standing_orders(orders=[order("INN", 1, **fields)])
