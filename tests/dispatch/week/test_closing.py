import pytest

from dispatch.core.clock import days_after
from dispatch.core.errors import DispatchError
from tests.dispatch.day.days import DATE, NEXT, at, line, order, route_id, van

FRIDAY, SATURDAY, SUNDAY, MONDAY = "2026-09-11", "2026-09-12", "2026-09-13", "2026-09-14"


@pytest.fixture
def evening(office, clock):
    """D1 has failed, D2 to D4 are on the route with no report, and FAR is on none."""
    office.save_deliveries(date=DATE, deliveries=[*line(4), order("FAR", 9)])
    office.by_hand(V1=["D1", "D2", "D3", "D4"])
    clock.set(f"{DATE} 18:00")
    office.report("D1", "failed", now="08:07")
    return office


def test_each_leftover_is_carried_written_off_or_done_as_planned(evening):
    closed = evening.close_day(
        date=DATE, leftovers="done", choices={"D1": "write_off", "D2": "write_off", "D3": "carry"}
    )
    assert closed.summary.endswith(
        f"2 deliveries carried to {NEXT}, 2 deliveries written off, 1 delivery done as planned"
    )
    assert [each.id for each in evening.list_deliveries(date=NEXT).deliveries] == ["D3", "FAR"]
    assert [evening.record(name).status for name in ("D1", "D2", "D4")] == [
        "failed",
        "cancelled",
        "delivered",
    ]
    assert [each.time_source for each in evening.record("D4").attempts] == ["assumed"]
    assert evening.record("D4").eta == "08:23"  # as it followed from the last report
    assert evening.close_day(date=DATE).carried == []


def test_undo_takes_back_every_choice(evening):
    before = evening.list_deliveries(date=DATE).deliveries
    evening.close_day(date=DATE, leftovers="write_off", choices={"D3": "done"})
    evening.undo()
    assert evening.list_deliveries(date=DATE).deliveries == before


def test_a_closing_is_not_redone_over_an_order_that_came_in_since(evening):
    evening.close_day(date=DATE)
    evening.undo()
    reopening = evening.list_activity().events[0].event_id
    evening.save_deliveries(date=DATE, deliveries=[order("NEW", 1)])
    with pytest.raises(DispatchError, match="Added delivery NEW"):
        evening.undo(event_id=reopening)
    evening.undo()
    evening.undo(event_id=reopening)
    assert evening.stored().closed


@pytest.mark.parametrize(
    ("name", "cause"), [("D1", "it failed"), ("FAR", "it is on no route"), ("D9", "is no delivery")]
)
def test_only_an_open_stop_can_be_done_as_planned(evening, name, cause):
    with pytest.raises(DispatchError, match=f"choices.{name}: .*{cause}"):
        evening.close_day(date=DATE, choices={name: "done"})


def test_the_next_working_day_is_a_weekday_until_something_shows_otherwise(office):
    def after(date):
        return office.close_day(date=date, dry_run=True).to_date

    def work(monday):
        for day in range(5):
            office.save_deliveries(date=days_after(monday, day), deliveries=line(1))

    work(DATE)
    assert after(FRIDAY) == MONDAY
    office.save_deliveries(date="2026-09-05", deliveries=line(1))
    assert after(FRIDAY) == SATURDAY
    office.update_settings(working_days="sunday to friday")
    assert after(FRIDAY) == SUNDAY
    office.save_deliveries(date=SATURDAY, deliveries=line(1))
    assert after(FRIDAY) == SATURDAY


def test_a_sunday_is_no_working_day_until_one_was_worked(office):
    office.save_deliveries(date=SATURDAY, deliveries=line(1))
    assert office.close_day(date=SATURDAY, dry_run=True).to_date == MONDAY
    office.save_deliveries(date=days_after(SUNDAY, -7), deliveries=line(1))
    assert office.close_day(date=SATURDAY, dry_run=True).to_date == SUNDAY


def test_standing_orders_show_the_week_only_if_they_are_most_of_the_work(office):
    office.save_standing_orders(orders=[order("A", 1, weekdays="Mon,Fri")])
    office.plan()
    assert office.close_day(date=DATE, dry_run=True).to_date == FRIDAY
    office.save_deliveries(date=DATE, deliveries=line(2))
    assert office.close_day(date=DATE, dry_run=True).to_date == NEXT


@pytest.mark.parametrize("planned_ahead", [False, True])
def test_a_carried_standing_order_beside_tomorrows_copy_is_pointed_out(office, planned_ahead):
    office.save_standing_orders(orders=[order("A", 1, weekdays="daily"), order("B", 2, weekdays="Mon")])
    office.plan()
    if planned_ahead:
        office.plan(date=NEXT)
    notes = {note.code: note.values.get("ids") for note in office.close_day(date=DATE).notes}
    assert notes["carried_beside_standing"] == "A"
    office.plan(date=NEXT)
    tomorrow = office.list_deliveries(date=NEXT).deliveries
    assert {each.id: each.carried_from for each in tomorrow} == {"A": None, f"A-{DATE}": DATE, "B": DATE}


def test_a_day_that_is_closed_late_carries_past_the_dates_closed_since(evening):
    evening.save_deliveries(date=NEXT, deliveries=line(1, prefix="N"))
    evening.close_day(date=NEXT, leftovers="write_off")
    assert evening.close_day(date=DATE).to_date == days_after(NEXT, 1)


def test_standing_orders_that_were_never_added_are_counted_at_closing(office):
    office.save_standing_orders(orders=[order("A", 1, weekdays="Mon"), order("B", 2, weekdays="Mon")])
    office.save_deliveries(date=DATE, deliveries=[order("EXTRA", 3)])
    notes = {note.code: note.values for note in office.close_day(date=DATE).notes}
    assert notes["never_added"]["orders"] == "2 standing orders"


@pytest.mark.parametrize("closed_at", [f"{DATE} 18:00", f"{NEXT} 13:00"])
def test_closing_asks_what_became_of_a_route_that_went_out_on_paper(office, clock, closed_at):
    office.save_deliveries(date=DATE, deliveries=[*line(2), order("HOME", 5)])
    office.by_hand(V1=["D1", "D2"], V2=["HOME"])
    office.issue(route_id("V1"))
    clock.set(closed_at)
    with pytest.raises(DispatchError, match="Nothing was reported of V1, which went out with 2 orders"):
        office.close_day(date=DATE)
    assert not office.get_plan(date=DATE).closed
    assert office.close_day(date=DATE, choices={"D1": "done", "D2": "carry"}, dry_run=True).done == ["D1"]
    assert set(office.close_day(date=DATE, leftovers="done").done) == {"D1", "D2", "HOME"}


def test_a_failed_parcel_is_loaded_where_it_is_and_keeps_its_pin(office, clock):
    office.save_depots(depots=[{"id": "FAR", **at(3)}])
    office.save_vehicles(vehicles=[van("V2", depot_id="FAR")])
    orders = [order("LOOSE", 3, 1), order("PINNED", 3, 2, pinned_vehicle_id="V1", ready_at="09:00")]
    office.save_deliveries(date=DATE, deliveries=orders)
    office.by_hand(V1=["LOOSE", "PINNED"])
    clock.set(f"{DATE} 18:00")
    office.report(["LOOSE", "PINNED"], "failed")
    office.close_day(date=DATE)

    office.save_vehicles(vehicles=[{"id": "V1", "date": NEXT, "active": False}])
    assert office.plan(date=NEXT).totals.assigned == 0
    office.save_vehicles(vehicles=[van("V3")])
    office.plan(date=NEXT)
    loose, pinned = office.record("LOOSE", NEXT), office.record("PINNED", NEXT)
    assert (loose.vehicle_id, pinned.vehicle_id, pinned.pinned_vehicle_id) == ("V3", None, "V1")
    assert (office.record("PINNED").ready_at, pinned.ready_at) == ("09:00", None)


def test_a_period_counts_an_order_once_however_often_it_was_carried(office, clock):
    office.save_vehicles(vehicles=[{"id": "V1", "max_stops": 2}, {"id": "V2", "active": False}])
    office.save_deliveries(date=DATE, deliveries=line(9, account="acme"))
    dates = [days_after(DATE, days) for days in range(3)]
    for date in dates:
        office.plan(date=date)
        clock.set(f"{date} 18:00")
        office.close_day(date=date, leftovers="done")

    def figure(metric, first, last, **arguments):
        return office.query_data(metric=metric, time_range=f"{first}..{last}", **arguments)

    assert [figure("deliveries", date, date).value for date in dates] == [9, 7, 5]
    assert [figure(metric, DATE, dates[-1]).value for metric in ("deliveries", "unassigned")] == [9, 3]
    assert figure("deliveries", DATE, SUNDAY).value == 9
    assert [group.value for group in figure("deliveries", DATE, SUNDAY, group_by="account").groups] == [9]
