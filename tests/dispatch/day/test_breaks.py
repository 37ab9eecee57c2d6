"""Breaks within so many minutes of work, as planned and as a day runs."""

import pytest

from dispatch.core.errors import DispatchError
from tests.dispatch.day.days import DATE, line, order, route_id, van

EVERY_TWO_HOURS = van("V1", break_min=20, break_after_min=120)


def breaks(office):
    return [(stop.eta, stop.status) for stop in office.route("V1").stops if stop.kind == "break"]


@pytest.fixture
def long_day(office):
    """Six stops of 50 minutes, two minutes apart, with a break after the second and after the fourth."""
    office.set_up([EVERY_TWO_HOURS], line(6, service_min=50))
    office.by_hand(V1=[f"D{km}" for km in range(1, 7)])
    return office


def test_a_break_with_no_window_comes_within_six_hours_of_work(office):
    office.set_up([van("V1", shift_end="18:00", break_min=45)], line(5, service_min=100))
    office.plan()

    assert office.steps("V1").index("break") == 3
    assert office.route("V1").duration_min == 5 * 100 + 20 + 45


def test_a_salaried_driver_leaves_when_the_shift_starts(office):
    lunch = van("V1", shift_start="07:00", break_min=60, break_start="12:00", break_end="13:00")
    office.set_up([lunch], [order("LATE", 5, window_start="14:00")])
    office.plan()
    assert office.route("V1").departure == "13:50"

    office.save_vehicles(vehicles=[{"id": "V1", "leave_at_shift_start": True}])

    assert (office.route("V1").departure, office.etas("V1")) == ("07:00", {"break": "12:00", "LATE": "14:00"})


def test_a_route_does_not_start_after_lunch_only_to_save_the_break(office):
    lunch = {"break_min": 60, "break_start": "12:00", "break_end": "13:00", "cost_per_hour": 30}
    office.set_up([van("V1", shift_start="07:00", shift_end="20:00", **lunch)], line(6, service_min=55))
    office.plan()

    assert office.route("V1").departure == "07:13"  # so that the fifth stop ends as lunch begins


def test_a_limit_on_work_needs_the_length_of_the_break_and_goes_with_it(office):
    with pytest.raises(DispatchError, match="break_after_min: needs the length of the break"):
        office.set_up([van("V1", break_after_min=120)], [])
    office.save_vehicles(vehicles=[EVERY_TWO_HOURS])

    office.save_vehicles(vehicles=[{"id": "V1", "break_min": None}])

    assert office.list_vehicles().vehicles[0].break_after_min is None


def test_reports_pass_each_break_in_its_turn_and_a_correction_takes_it_back(long_day, clock):
    office = long_day
    assert breaks(office) == [("09:46", "planned"), ("11:50", "planned")]
    clock.set(f"{DATE} 12:00")

    for name, at in [("D1", "08:52"), ("D2", "09:44"), ("D3", "10:56"), ("D4", "11:48")]:
        office.report(name, at=at)
    assert [status for _, status in breaks(office)] == ["done", "planned"]
    clock.set(f"{DATE} 13:00")
    office.report("D5")
    assert [status for _, status in breaks(office)] == ["done", "done"]

    office.report("D5", "assigned")

    assert [status for _, status in breaks(office)] == ["done", "planned"]
    assert office.route("V1").violations == []


def test_a_skipped_break_stays_due_and_the_next_is_counted_from_it(long_day, clock):
    clock.set(f"{DATE} 10:36")
    for name, at in [("D1", "08:52"), ("D2", "09:44"), ("D3", "10:36")]:
        long_day.report(name, at=at)

    assert long_day.steps("V1") == ["D1", "D2", "D3", "break", "D4", "D5", "break", "D6"]
    assert [each.message for each in long_day.route("V1").violations] == [
        "V1 starts its break 36 min too late"
    ]


def test_an_overdue_vehicle_is_presumed_to_have_rested_and_its_sheet_keeps_its_numbers(long_day, clock):
    long_day.issue(route_id("V1"))
    clock.set(f"{DATE} 09:44")
    long_day.report("D1", at="08:52")
    long_day.report("D2")

    clock.set(f"{DATE} 11:00")

    assert long_day.steps("V1") == ["D1", "D2", "break", "D3", "break", "D4", "D5", "break", "D6"]
    assert breaks(long_day)[0] == ("09:46", "presumed")
    assert (long_day.route("V1").sheet, long_day.route("V1").violations) == ("current", [])


def test_a_long_wait_takes_two_breaks_in_a_row(office, clock):
    orders = [order("D1", 1, window_end="08:10"), order("D2", 2, window_start="13:00"), order("D3", 3)]
    office.set_up([EVERY_TWO_HOURS], orders)
    office.by_hand(V1=["D1", "D2", "D3"])
    assert office.steps("V1") == ["D1", "break", "break", "D2", "D3"]
    clock.set(f"{DATE} 13:05")

    office.report("D1", at="08:07")
    office.report("D2")

    assert [status for _, status in breaks(office)] == ["done", "done"]


def test_a_stop_that_is_longer_than_the_work_allowed_says_so(office):
    office.set_up([EVERY_TWO_HOURS], [order("PIANO", 1, service_min=150)])

    (left_out,) = office.plan().unassigned

    assert (left_out.reason_code, left_out.reason) == (
        "break",
        "Even serving it alone, V1 could not take its 20 min break after at most 120 min of work. "
        "To allow it, give V1 a larger break_after_min.",
    )


@pytest.mark.parametrize(
    ("limit", "now", "rests", "eta"),
    [
        (120, "09:58", [("09:50", "done")], "10:20"),
        (120, "10:05", [("09:50", "done")], "10:20"),
        (120, "10:15", [("09:50", "done")], "10:25"),
        (360, "09:58", [], "10:08"),
    ],
)
def test_a_break_runs_from_the_return_and_holds_up_a_new_order_only_if_it_is_due(
    office, clock, limit, now, rests, eta
):
    office.set_up([van("V1", break_min=20, break_after_min=limit)], [order("D1", 5, service_min=90)])
    office.plan()
    clock.set(f"{DATE} {now}")
    office.report("D1", at="09:40")

    (option,) = office.evaluate_insertion(date=DATE, new_delivery=order("NEW", 5)).options
    change = office.commit_insertion(
        date=DATE, vehicle_id="V1", position=option.position, new_delivery=order("NEW", 5)
    )

    assert (breaks(office), option.eta, office.etas("V1")["NEW"], change.violations) == (rests, eta, eta, [])


def test_every_break_that_is_assumed_for_want_of_reports_is_listed(office, clock):
    office.set_up([EVERY_TWO_HOURS], line(3))
    office.by_hand(V1=["D1", "D2", "D3"])
    clock.set(f"{DATE} 13:00")
    office.report("D1", at="08:07")
    assert breaks(office) == [("10:00", "presumed"), ("12:20", "presumed")]

    office.report("D2")

    assert breaks(office) == [("10:00", "done"), ("12:20", "done")]
