"""What a customer is told about each kind of order, as a day goes wrong in each way."""

import pytest

from dispatch.day.views.read import Reading
from dispatch.records.links import Link, find_link
from dispatch.reporting import customer_words as words
from dispatch.reporting.customer_view import customer_view, customer_views
from tests.dispatch.reporting.small_day import DATE, RED

NEXT = "2026-05-05"
NEAR = {"lat": 52.1, "lon": 5.12, "weight_kg": 1}


@pytest.fixture
def told(day):
    """Gives an order's view through its link, and checks that the whole date's views have the same."""
    keys = {}

    def told(name):
        keys[name] = keys.get(name) or day.link(name).key
        view = customer_view(day.desk, link := find_link(day.desk, keys[name]))
        assert customer_views(day.desk, Reading(day.desk, link.date))[link.delivery_id] == view
        return view

    return told


def test_a_parcel_for_the_second_trip_is_on_its_way_only_once_it_is_loaded(day, told, report, clock):
    day.do("save_vehicles", vehicles=[{"id": "BLUE", "max_trips": 2}])
    report("left", by=f"{DATE}-BLUE")
    day.do("commit_insertion", date=DATE, vehicle_id="BLUE", new_delivery={"id": "X", **NEAR})
    assert (told("X").stage, told("X").stops_before) == ("planned", None)
    for time, name in (("09:00", "B1"), ("09:20", "B2")):
        clock.set(f"{DATE} {time}")
        report("delivered", name, by=f"{DATE}-BLUE")
    assert told("X").stage == "planned"
    clock.set(f"{DATE} 09:44")
    assert (told("X").stage, told("X").stops_before) == ("on_its_way", 0)


@pytest.mark.parametrize("when", ["2026-05-03 18:00", f"{DATE} 06:00"])
def test_a_route_that_is_dispatched_early_is_not_under_way_before_its_departure(day, told, clock, when):
    clock.set(when)
    day.do("dispatch_routes", date=DATE)
    assert told("R2").stage == "planned"
    clock.set(f"{DATE} 08:58")
    assert told("R2").stage == "on_its_way"


def test_a_delay_that_a_later_window_takes_up_is_none_for_that_customer(day, told, report):
    report("left")
    report("late", minutes=60)
    assert [told(name).delay for name in ("R1", "R2", "R6")] == ["late", "late", None]


def test_a_late_start_is_a_delay_before_and_after_the_vehicle_leaves(day, told, report, clock):
    day.do("report_delay", route_id=RED, minutes=60)
    assert (told("R1").stage, told("R1").delay, told("R6").delay) == ("planned", "late", None)
    clock.set(f"{DATE} {day.route().departure}")
    report("left")
    assert (told("R1").stage, told("R1").delay) == ("on_its_way", "late")


def test_a_later_window_that_the_customer_asked_for_is_no_delay(day, told, report):
    report("left")
    day.do("save_deliveries", date=DATE, deliveries=[{"id": "R6", "windows": ["15:00-16:00"]}])
    assert (told("R6").between, told("R6").delay) == (("15:00", "15:30"), None)


def test_after_a_breakdown_the_parcel_is_on_its_way_again_once_it_is_handed_over(day, told, report, clock):
    report("left")
    clock.set(f"{DATE} 12:40")
    report("broken_down")
    assert (told("R6").stage, told("R6").delay, told("R6").between) == ("booked", "breakdown", None)
    day.do("save_deliveries", date=DATE, deliveries=[{"id": "R6", "windows": ["14:00-16:00"]}])
    day.do("move_delivery", delivery_id="R6", vehicle_id="BLUE", date=DATE, force=True)
    assert (told("R6").stage, told("R6").between[0]) == ("planned", "14:00")
    day.do("dispatch_routes", date=DATE, route_ids=[f"{DATE}-BLUE"])
    clock.set(f"{DATE} 14:02")
    assert told("R6").stage == "on_its_way"


def test_a_failure_is_followed_through_a_retry_and_to_the_next_day(day, told, report, clock):
    def story():
        view = told("R1")
        return view.stage, words.visit_sentence(view), words.next_step_sentence(view)

    told("R1")
    report("failed", "R1", reason="Shop shut")
    failure = "An attempt on Monday 4 May at 08:30 did not succeed."
    assert story() == ("failed", failure, "No new attempt is planned yet. Please contact us to arrange one.")
    report("retry", "R1")
    assert (*story(), told("R1").delay) == ("on_its_way", failure, "The driver will try again today.", None)
    clock.set(f"{DATE} 11:00")
    report("failed", "R1", reason="Shop shut")
    day.do("close_day", date=DATE)
    assert story() == ("booked", failure.replace("08:30", "11:00"), "We will try again on Tuesday 5 May.")
    ended = customer_views(day.desk, Reading(day.desk, DATE))
    assert [(ended[name].stage, ended[name].next_date) for name in ("R1", "R6")] == [
        ("failed", NEXT),
        ("moved", NEXT),
    ]


def test_a_collection_has_its_own_words(day, told, report, clock):
    pickup = {"id": "P", "kind": "pickup", **NEAR}
    day.do("commit_insertion", date=DATE, vehicle_id="RED", new_delivery=pickup)
    report("left")
    assert words.headline(told("P")) == "The driver is on the way"
    clock.set(f"{DATE} 09:10")
    report("collected", "P")
    assert words.visit_sentence(told("P")) == "Collected on Monday 4 May at 09:10."


def test_a_partly_delivered_order_says_when_the_rest_comes(day, told):
    day.do("save_deliveries", date=DATE, deliveries=[{"id": "R1", "units": 4}])
    told("R1")
    day.do("update_delivery_status", delivery_id="R1", status="delivered", returned={"units": 1})
    assert (words.headline(told("R1")), told("R1").next_date) == ("Partly delivered", None)
    day.do("close_day", date=DATE)
    assert words.next_step_sentence(told("R1")) == "The rest is booked for Tuesday 5 May."


def test_an_assumed_time_is_not_shown(day, told, clock):
    told("R1")
    clock.set(f"{DATE} 17:00")
    day.do("finish_routes", date=DATE, route_ids=[RED])
    assert words.visit_sentence(told("R1")) == "Delivered on Monday 4 May."


def test_an_order_whose_day_may_still_change_is_promised_no_day(day):
    flexible = {"id": "F", "earliest_date": NEXT, "latest_date": "2026-05-07", **NEAR}
    day.do("save_deliveries", deliveries=[flexible])
    day.do("plan_routes", date=NEXT, engine="savings")
    view = customer_view(day.desk, link := Link("", NEXT, None, "F"))
    assert view.between is None
    assert "from Tuesday 5 May to Thursday 7 May. It is not fixed yet." in words.outlook_sentence(view)
    day.do("get_links", date=NEXT)
    assert customer_view(day.desk, link).stage == "planned"


def test_nothing_is_on_its_way_once_its_day_is_over(day, told, report, clock):
    day.do("save_deliveries", date=DATE, deliveries=[{"id": "X", **NEAR}])
    report("left")
    assert (told("R2").stage, told("X").stage) == ("on_its_way", "booked")
    clock.set(f"{NEXT} 13:00")
    assert (told("R2").stage, told("R2").between, told("X").stage) == ("unconfirmed", None, "missed")
