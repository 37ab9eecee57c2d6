"""What callers and customers are told on a day with history."""

import pytest
from starlette.testclient import TestClient

from dispatch.core.desk import Desk
from tests.dispatch.day.days import DATE, NEXT, at, minute
from tests.dispatch.learning.village import (
    PLACES,
    SLOW_DOOR,
    driven,
    finish_times,
    run_day,
    save_orders,
    send,
)
from web.app import pages

NEW = {"id": "U1", **at(*PLACES[SLOW_DOOR])}


@pytest.mark.parametrize("traffic", [{}, {"8": 3, "9": 0.7}])
@pytest.mark.parametrize("state", ["empty", "unplanned", "planned"])
def test_the_eta_committed_is_the_one_offered(village, state, traffic):
    village.update_settings(traffic_by_hour=traffic)
    if state != "empty":
        save_orders(village, DATE, **{SLOW_DOOR: {"status": "cancelled"}})
    if state == "planned":
        village.plan()
    offer = village.evaluate_insertion(date=DATE, new_delivery=NEW).options[0]
    village.commit_insertion(date=DATE, new_delivery=NEW, vehicle_id=offer.vehicle_id)
    assert village.record("U1").eta == offer.eta
    assert "learned from 10 days" in village.stored().timed_with


def test_a_what_if_on_a_date_without_a_plan_gives_the_eta_that_planning_does(village):
    village.save_deliveries(date=DATE, deliveries=[NEW])
    offer = village.evaluate_insertion(date=DATE, delivery_id="U1").options[0]
    assert village.plan().routes[0].stops[0].eta == offer.eta


def test_todays_reports_do_not_change_a_slot_between_its_offer_and_its_commit(village, clock):
    slots = village.evaluate_insertion(date=DATE, until=NEXT, new_delivery=NEW, limit=20).slots
    slot = min((each for each in slots if each.date == NEXT), key=lambda each: each.eta)
    clock.set(f"{DATE} 07:00")
    run_day(village, DATE, habit=lambda reports: clock.set(f"{DATE} 18:00") or reports, rush=3, slow=25)
    village.apply(slot)
    assert village.record("U1", NEXT).eta == slot.eta


def test_an_order_is_listed_with_the_time_at_its_door_that_the_plan_uses(village):
    save_orders(village, DATE, D1={"service_min": 2})
    village.plan()
    assert village.record(SLOW_DOOR).service_min == pytest.approx(16, abs=2)
    assert village.record("D1").service_min == 2
    village.update_settings(learning=False)
    assert village.record(SLOW_DOOR).service_min == village.desk.settings.service_min


def test_the_range_of_an_overdue_vehicle_begins_now_and_does_not_grow_with_the_wait(village, clock):
    save_orders(village, DATE)
    route = village.plan().routes[0]
    clock.set(f"{DATE} 12:00")
    send(village, DATE, finish_times(driven(route))[:1])
    following = village.route(route.vehicle_id).stops[1]
    assert following.eta_from == following.eta == "12:00"
    assert minute(following.eta_to) - minute("12:00") <= 3


def test_a_customers_page_shows_the_learned_range(village, clock):
    village.update_settings(public_url="http://127.0.0.1:8000")
    save_orders(village, DATE)
    stop = village.plan().routes[0].stops[-1]
    links = village.get_links(date=DATE).deliveries
    url = next(each.url for each in links if each.delivery_id == stop.delivery_id)
    with TestClient(pages(lambda: Desk.open(village.desk.path, clock=clock, result_chars=None))) as client:
        assert f"{stop.eta_from} and {stop.eta_to}" in client.get(url).text
    assert stop.eta_from < stop.eta_to
