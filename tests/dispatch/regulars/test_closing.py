import pytest

from dispatch.core.clock import days_after
from dispatch.core.errors import DispatchError
from tests.dispatch.day.days import DATE, NEXT, line, order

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
    eta = evening.record("D4").eta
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
    assert evening.record("D4").eta == eta
    assert evening.close_day(date=DATE).carried == []


def test_undo_takes_back_every_choice(evening):
    before = evening.list_deliveries(date=DATE).deliveries
    evening.close_day(date=DATE, leftovers="write_off", choices={"D3": "done"})
    evening.undo()
    assert evening.list_deliveries(date=DATE).deliveries == before


@pytest.mark.parametrize(
    ("name", "cause"), [("D1", "it failed"), ("FAR", "it is on no route"), ("D9", "is no delivery")]
)
def test_only_an_open_stop_can_be_done_as_planned(evening, name, cause):
    with pytest.raises(DispatchError, match=f"choices.{name}: .*{cause}"):
        evening.close_day(date=DATE, choices={name: "done"})


def test_the_next_working_day_is_the_next_date_until_something_shows_otherwise(office):
    def after(date):
        return office.close_day(date=date, dry_run=True).to_date

    def work(monday):
        for day in range(5):
            office.save_deliveries(date=days_after(monday, day), deliveries=line(1))

    work(DATE)
    assert after(FRIDAY) == SATURDAY
    work("2026-08-31")
    assert after(FRIDAY) == MONDAY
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
    office.plan(date=FRIDAY)
    assert office.close_day(date=FRIDAY, dry_run=True).to_date == MONDAY
    office.save_deliveries(date=FRIDAY, deliveries=line(2))
    assert office.close_day(date=FRIDAY, dry_run=True).to_date == SATURDAY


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
