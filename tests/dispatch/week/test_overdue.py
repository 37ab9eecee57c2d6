"""No open order is out of sight of the next plan."""

from tests.dispatch.day.days import DATE, NEXT, Office, line, order

WEDNESDAY, FRIDAY, SATURDAY, MONDAY = "2026-09-09", "2026-09-11", "2026-09-12", "2026-09-14"


def overdue(plan):
    return {each.date: each.delivery_ids for each in plan.overdue or ()}


def fail_one(office, clock, date):
    office.save_deliveries(date=date, deliveries=line(2))
    office.plan(date=date)
    clock.set(f"{date} 17:00")
    for name, status in (("D1", "failed"), ("D2", "delivered")):
        office.update_delivery_status(delivery_id=name, status=status)


def test_the_first_fridays_failure_is_planned_on_monday(office, clock):
    fail_one(office, clock, FRIDAY)
    assert office.close_day(date=FRIDAY).to_date == MONDAY
    assert office.plan(date=MONDAY).totals.assigned == 1


def test_a_date_that_is_not_closed_is_named_and_closing_it_late_carries_to_today(office, clock):
    fail_one(office, clock, DATE)
    assert overdue(office.get_plan(date=NEXT)) == {}
    clock.set(f"{WEDNESDAY} 07:00")
    plan = office.plan(date=WEDNESDAY)
    assert overdue(plan) == {DATE: ["D1"]}
    (note,) = [note for note in plan.notes if note.code == "overdue_orders"]
    assert (note.next.tool, note.next.arguments) == ("close_day", {"date": DATE})

    assert office.close_day(date=DATE).to_date == WEDNESDAY
    plan = office.plan(date=WEDNESDAY)
    assert (plan.totals.assigned, plan.overdue) == (1, None)


def test_one_that_was_written_off_is_not_overdue(office, clock):
    fail_one(office, clock, DATE)
    office.close_day(date=DATE, leftovers="write_off")
    clock.set(f"{NEXT} 13:00")
    assert office.get_plan(date=NEXT).overdue is None


def test_an_order_that_is_saved_on_a_closed_date_goes_to_the_next_working_day(office, clock):
    fail_one(office, clock, FRIDAY)
    office.close_day(date=FRIDAY, leftovers="write_off")
    for _ in range(2):
        office.save_deliveries(date=FRIDAY, deliveries=[order("LATE", 3)])
    assert [each.id for each in office.list_deliveries(date=MONDAY).deliveries] == ["LATE"]


def test_one_that_waits_alone_on_a_day_that_nobody_plans_is_named_in_advance(office, clock):
    fail_one(office, clock, FRIDAY)
    office.close_day(date=FRIDAY, to_date=SATURDAY)
    assert overdue(office.get_plan(date=MONDAY)) == {SATURDAY: ["D1"]}
    office.plan(date=SATURDAY)
    assert overdue(office.get_plan(date=MONDAY)) == {}


def test_the_sample_is_never_overdue(desk, clock):
    office = Office(desk)
    office.plan(date="2026-08-30")
    clock.set(f"{DATE} 07:00")
    assert office.get_plan(date=DATE).overdue is None
