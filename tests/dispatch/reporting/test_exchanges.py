"""The cash and the goods in drivers' reports."""

import pytest

from tests.dispatch.reporting.small_day import DATE, RED


@pytest.fixture(autouse=True)
def bread(day):
    day.do("save_deliveries", date=DATE, deliveries=[{"id": "R1", "cash": 20, "items": {"Rye": 4, "Bun": 4}}])


def visit(day):
    (attempt,) = day.attempts("R1")
    return attempt.cash_received, attempt.collected, attempt.returned


def test_one_tap_confirms_the_cash_that_was_due(day, report):
    report("delivered", "R1")
    assert visit(day) == (20, None, None)


def test_the_facts_reach_the_day_and_the_list_of_reports(day, report):
    report("delivered", "R1", cash_received="12,5", collected={"units": 2}, returned={"Rye": 3})
    assert visit(day) == (12.5, {"units": 2}, {"Rye": 3})
    assert day.road().reports[0].summary == "R1 delivered (cash 12.50; collected 2 units; not taken 3 Rye)"


@pytest.mark.parametrize(
    ("stated", "cause", "accepted"),
    [
        ({"returned": {"Rye": 5, "Pie": 1}}, "only 4 Rye", (None, None, {"Rye": 4})),
        ({"cash_received": "2o"}, "'2o'", (None, None, None)),
    ],
)
def test_a_report_that_does_not_fit_its_order_is_a_conflict_that_can_be_accepted(
    day, report, stated, cause, accepted
):
    report("delivered", "R1", **stated)
    (conflict,) = day.road().conflicts
    assert cause in conflict.cause
    day.do("settle_report", report_id=conflict.report_id, accept=True)
    assert visit(day) == accepted


def test_a_report_adds_to_a_delivery_that_was_phoned_in_but_does_not_contradict_it(day, report):
    day.do("update_delivery_status", delivery_id="R1", status="delivered")
    report("delivered", "R1", cash_received="15")
    report("delivered", "R1", cash_received="16")
    assert (visit(day)[0], day.road().conflicts[0].cause) == (15, "R1 is recorded with cash 15.00.")


def test_only_the_rest_stays_on_the_next_date_when_a_partial_delivery_is_reported_late(day, report, clock):
    link = day.link(RED)
    clock.set(f"{DATE} 18:00")
    next_date = day.do("close_day", date=DATE, leftovers="carry").to_date
    report("delivered", "R1", by=link, age_ms=9 * 3_600_000, cash_received="15", returned={"Bun": 2})
    due = {each.id: (each.items, each.cash) for each in day.do("list_deliveries", date=next_date).deliveries}
    assert ("R1" in due, due["R1-rest"]) == (False, ({"Bun": 2}, 5))
