import pytest

from dispatch.core.errors import DispatchError
from tests.dispatch.day.days import DATE, NEXT, order, van

NEW = order("NEW", 10, 1)


@pytest.fixture
def week(office):
    """The van goes west on one day, and on the next passes the new door at about 10:00."""
    office.set_up([van("V1", shift_end="14:00")], [order("WEST", -10)])
    office.save_deliveries(date=NEXT, deliveries=[order("EAST", 10, windows=["10:20-10:40"])])
    office.plan()
    return office


def slots(office, **arguments):
    return office.evaluate_insertion(
        **{"date": DATE, "until": "2026-09-09", "new_delivery": NEW} | arguments
    ).slots


@pytest.mark.parametrize("planned", [True, False])
def test_the_cheapest_slot_is_when_a_van_passes_anyway_and_is_kept_as_offered(week, planned):
    if planned:
        week.plan(date=NEXT)
    found = slots(week, limit=20)
    assert [each.added_cost for each in found] == sorted(each.added_cost for each in found)
    assert len(found) == 9 and found[-1].date != DATE
    best = found[0]
    assert (best.date, best.window_start, best.window_end) == (NEXT, "10:00", "12:00") and best.added_km < 1.1
    committed = week.apply(best)
    record = week.record("NEW", NEXT)
    assert (record.eta, record.window_start, record.window_end) == (best.eta, "10:00", "12:00")
    assert not planned or committed.added_cost == pytest.approx(best.added_cost, abs=0.011)


def test_slots_keep_within_the_orders_own_windows_and_after_now(week):
    found = slots(week, new_delivery=NEW | {"windows": ["09:00-11:30"]}, until=DATE, slot_min=60, now="10:10")
    assert {(each.window_start, each.window_end) for each in found} == {
        ("10:10", "11:00"),
        ("11:00", "11:30"),
    }


def test_a_closed_date_has_none(week):
    week.close_day(date=NEXT)
    assert {each.date for each in slots(week, limit=20)} == {DATE, "2026-09-09"}


def test_a_stored_order_has_slots_on_its_own_date(week):
    stored = {"new_delivery": None, "delivery_id": "WEST"}
    best = slots(week, **stored, until=DATE)[0]
    week.apply(best)
    assert week.record("WEST").eta == best.eta
    with pytest.raises(DispatchError, match="its own date"):
        slots(week, **stored)


def test_too_many_dates_are_refused(week):
    with pytest.raises(DispatchError, match="at most 14 days"):
        slots(week, until="2026-09-21")


def test_among_idle_vans_the_one_that_differs_or_is_named_is_still_offered(office):
    fleet = [van("V1"), van("V2"), van("V3", skills=["cold"])]
    office.set_up(fleet, [order("DONE", 1, status="cancelled")])
    for fields, taker in (({}, "V1"), ({"pinned_vehicle_id": "V2"}, "V2"), ({"skills": ["cold"]}, "V3")):
        assert {each.vehicle_id for each in slots(office, new_delivery=NEW | fields, until=DATE)} == {taker}
