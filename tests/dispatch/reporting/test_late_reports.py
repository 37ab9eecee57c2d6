"""Reports that the phones send after their day was closed, or their order was moved."""

import pytest

from dispatch.core.errors import DispatchError
from tests.contents import contents
from tests.dispatch.reporting.small_day import BLUE, DATE, RED

NEXT = "2026-05-05"


def ago(hours):
    return {"age_ms": int(hours * 3_600_000)}


def standing(day, date):
    return {each.id: each.status for each in day.do("list_deliveries", date=date).deliveries}


def states(day):
    return [each.state for each in reversed(day.road().reports)]


@pytest.fixture
def next_morning(day, report, clock):
    """RED reported only R1, and BLUE nothing. The day was closed, and the next is planned. It is 07:00."""
    day.links = {RED: day.link(RED), BLUE: day.link(BLUE)}
    report("delivered", "R1")
    clock.set(f"{DATE} 18:00")
    day.do("close_day", date=DATE)
    day.do("plan_routes", date=NEXT, engine="savings")
    clock.set(f"{NEXT} 07:00")
    return day


def test_what_was_delivered_leaves_todays_plan_and_counts_on_its_own_date(next_morning, report):
    day, before = next_morning, contents(next_morning.desk)
    report("late", by=day.links[RED], minutes=5, **ago(22))
    report("delivered", "R3", by=day.links[RED], **ago(20.5))
    day.do("undo", event_id=day.do("list_activity").events[0].event_id)
    assert contents(day.desk) == before
    report("delivered", "R2", by=day.links[RED], **ago(21.5))
    report("failed", "R4", by=day.links[RED], reason="Nobody there", **ago(19.5))

    assert states(day) == ["applied", "applied", "undone", "applied", "applied"]
    assert [(stop.delivery_id, stop.status, stop.departure) for stop in day.route().stops] == [
        ("R1", "delivered", "08:30"),
        ("R2", "delivered", "09:30"),
        ("R4", "failed", "11:30"),
    ]
    assert day.do("get_plan", date=DATE).closed
    assert (day.order("R2").carried_to, day.order("R4").carried_to) == (None, NEXT)
    today = {each.id: each for each in day.do("list_deliveries", date=NEXT).deliveries}
    assert ("R2" in today, today["R4"].attempt, today["R4"].status_note) == (False, 2, "Nobody there")
    assert day.do("get_plan", date=NEXT).totals.assigned == 6


def test_a_route_that_closing_removed_comes_back_with_its_whole_load(next_morning, report):
    day = next_morning
    report("delivered", "B1", by=day.links[BLUE], **ago(22.5))
    assert (standing(day, DATE)["B2"], day.order("B2").carried_to) == ("pending", NEXT)
    report("delivered", "B2", by=day.links[BLUE], **ago(21.5))
    route = day.route(BLUE)
    assert (route.state, route.finished, route.peak_kg) == ("finished", 2, 10)
    assert not {"B1", "B2"} & standing(day, NEXT).keys()


def test_the_desk_is_told_if_the_order_has_gone_out_again_and_can_accept(next_morning, report, clock):
    day = next_morning
    clock.set(f"{NEXT} 08:00")
    day.do("dispatch_routes", date=NEXT)
    report("delivered", "R2", by=day.links[RED], **ago(22.5))
    (conflict,) = day.do("list_reports", date=NEXT).conflicts
    assert (conflict.cause, standing(day, NEXT)["R2"]) == (
        f"R2 was carried to {NEXT}, and has gone out again.",
        "in_transit",
    )
    day.do("settle_report", report_id=conflict.report_id, accept=True)
    assert (standing(day, DATE)["R2"], "R2" in standing(day, NEXT)) == ("delivered", False)


def test_one_that_was_visited_again_since_stays_a_conflict(next_morning, report, clock):
    day = next_morning
    clock.set(f"{NEXT} 09:30")
    day.do("update_delivery_status", delivery_id="R2", status="failed")
    report("delivered", "R2", by=day.links[RED], **ago(24))
    with pytest.raises(DispatchError, match="tried again"):
        day.do("settle_report", report_id=day.road().conflicts[0].report_id, accept=True)


def test_neither_another_routes_order_nor_a_tap_on_the_next_day_is_applied(next_morning, report):
    day, before = next_morning, contents(next_morning.desk)
    report("delivered", "R2", by=day.links[BLUE], **ago(21.5))
    report("delivered", "R3", by=day.links[RED])
    assert (states(day)[1:], contents(day.desk)) == (["conflict", "conflict"], before)


def test_a_written_off_order_was_delivered_after_all(day, report, clock):
    link = day.link(RED)
    report("failed", "R1")
    clock.set(f"{DATE} 18:00")
    day.do("close_day", date=DATE, leftovers="write_off")
    for kind, name, hours in (("retry", "R1", 9), ("delivered", "R1", 8.8), ("delivered", "R2", 8.5)):
        report(kind, name, by=link, **ago(hours))
    assert [each.status for each in day.attempts("R1") + day.attempts("R2")] == ["failed", *["delivered"] * 2]


def test_a_date_that_is_over_but_not_closed_takes_them_too(day, report, clock):
    link = day.link(RED)
    clock.set(f"{NEXT} 13:00")
    report("delivered", "R1", by=link, **ago(28.5))
    assert [(each.status, each.at) for each in day.attempts("R1")] == [("delivered", "08:30")]


def test_a_driver_who_delivers_a_postponed_order_all_the_same_takes_it_off_its_new_date(day, report, clock):
    report("delivered", "R1")
    day.do("move_delivery", delivery_id="R2", to_date=NEXT)
    clock.set(f"{DATE} 09:10")
    report("delivered", "R2")
    assert (standing(day, DATE)["R2"], standing(day, NEXT)) == ("delivered", {})
    assert [stop.status for stop in day.route().stops[:3]] == ["delivered", "delivered", "in_transit"]
