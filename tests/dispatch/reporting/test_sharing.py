import csv
from dataclasses import replace
from pathlib import Path

import pytest

from dispatch.core.catalog import call
from dispatch.core.clock import DateClock, to_seconds
from dispatch.core.errors import DispatchError
from dispatch.day.model.clock import DayClock
from dispatch.day.views.route_view import Chance, Visit
from dispatch.records.links import find_link
from dispatch.reporting.arrival_ranges import arrival_range
from dispatch.reporting.customer_view import customer_view
from dispatch.reporting.oversight import uses_pages
from tests.dispatch.reporting.small_day import DATE, RED


def test_links_stay_the_same_and_leave_no_trace_in_the_history(day):
    assert not uses_pages(day.desk, DATE)
    revision, first = day.desk.revision(DATE), day.do("get_links", date=DATE)
    day.do("plan_routes", date=DATE, engine="savings", dry_run=True)
    assert day.do("get_links", date=DATE) == first
    assert len({each.url for each in [*first.routes, *first.deliveries]}) == 10
    assert "No public address" in first.notes[0]
    assert (day.desk.revision(DATE), uses_pages(day.desk, DATE)) == (revision, True)


def test_a_host_pages_through_the_links(day):
    host, urls, offset = replace(day.desk, dispatcher=False, result_chars=1_800), [], 0
    while offset is not None:
        page = call(host, "get_links", {"date": DATE, "offset": offset})
        urls += [each.url for each in [*page.routes, *page.deliveries]]
        assert len(page.routes) + len(page.deliveries) < 10
        offset = page.next_offset
    assert len(set(urls)) == len(urls) == 10


def test_the_export_has_each_customers_phone_email_link_and_message(day):
    day.do("update_settings", public_url="https://example.com/vans/")
    text = Path(day.do("export_links", date=DATE).path).read_text(encoding="utf-8-sig")
    row = next(row for row in csv.DictReader(text.splitlines()) if row["delivery_id"] == "R2")
    assert (row["phone"], row["email"]) == ("'+31 (0)30 555 0102", "r2@example.com")
    assert row["url"].startswith("https://example.com/vans/d/")
    assert (
        row["message"]
        == f"Your order R2 is due on Monday 4 May between 09:00 and 09:30. Follow it at {row['url']}"
    )


def test_a_public_address_with_a_password_is_refused(day):
    with pytest.raises(DispatchError, match="plain address"):
        day.do("update_settings", public_url="https://me:secret@example.com")


def test_the_link_of_a_deleted_order_does_not_open_its_successor(day):
    link = day.link("R6")
    day.do("remove_records", kind="deliveries", date=DATE, ids=["R6"])
    day.do("save_deliveries", date=DATE, deliveries=[{"id": "R6", "lat": 52.1, "lon": 5.1}])
    assert find_link(day.desk, link.key) is None


def test_a_link_lasts_past_midnight_while_its_route_is_out(day, report, clock):
    key = day.link(RED).key
    day.do("save_vehicles", vehicles=[{"id": "RED", "date": DATE, "shift_end": "23:30"}])
    report("left")
    clock.set("2026-05-05 01:00")
    assert find_link(day.desk, key)
    clock.set("2026-05-05 12:00")
    assert not find_link(day.desk, key)
    with pytest.raises(DispatchError, match="is over"):
        day.do("get_links", date=DATE)


def visit_at(eta, **fields):
    return Visit("V", 1, "delivery", 0, 0, *[to_seconds(eta)] * 3, **fields)


def test_a_stops_own_range_is_the_customers(day):
    stop = visit_at("10:10", chance=Chance(to_seconds("10:04"), to_seconds("10:19"), None))
    assert arrival_range(stop, day.order("R3"), DayClock(DateClock()), 0) == ("10:04", "10:19")


@pytest.mark.parametrize(
    ("eta", "expected"),
    [("10:45", ("10:15", "11:00")), ("11:00", ("10:30", "11:00")), ("11:05", ("10:35", "11:35"))],
)
def test_a_range_runs_past_the_window_only_if_the_eta_does(day, eta, expected):
    stop = visit_at(eta)
    assert arrival_range(stop, day.order("R3"), DayClock(DateClock()), 0) == expected


def test_a_stop_that_the_van_has_passed_is_before_nobody_and_is_not_next(day, report, clock):
    report("left")
    clock.set(f"{DATE} 09:50")
    report("delivered", "R2")
    passed, coming = (customer_view(day.desk, day.link(name)) for name in ("R1", "R3"))
    assert (passed.stops_before, passed.overdue) == (None, True)
    assert (coming.stops_before, coming.overdue) == (0, False)


def test_a_customer_follows_their_order(day, report, clock):
    link = day.link("R3")

    def seen():
        view = customer_view(day.desk, link)
        return view.stage, view.between, view.stops_before

    assert seen() == ("planned", ("10:00", "10:30"), None)
    report("left")
    assert seen() == ("on_its_way", ("10:00", "10:30"), 2)
    clock.set(f"{DATE} 10:30")
    report("delivered", "R1")
    assert seen() == ("on_its_way", ("10:30", "11:10"), 1)
    report("failed", "R3", note="Rude")
    assert seen() == ("failed", None, None)
    day.do("close_day", date=DATE)
    assert seen() == ("failed", None, None)


def test_one_orders_link_comes_alone(day):
    *_, last = day.do("get_links", date=DATE).deliveries
    alone = day.do("get_links", date=DATE, delivery_id=last.delivery_id)
    assert (alone.routes, alone.deliveries, alone.total) == ([], [last], 1)


def test_a_shipment_is_on_its_way_only_once_it_is_collected(day, report):
    shipment = {"id": "S", "pickup_lat": 52.09, "pickup_lon": 5.16, "lat": 52.09, "lon": 5.17}
    day.do("commit_insertion", date=DATE, vehicle_id="RED", new_delivery=shipment)
    report("left")
    report("delivered", "R1")
    assert customer_view(day.desk, day.link("S")).stage == "awaiting_pickup"
    report("collected", "S")
    assert customer_view(day.desk, day.link("S")).stage == "on_its_way"


@pytest.mark.parametrize(
    ("host", "warned"),
    [("127.0.0.1:8765", True), ("localhost", True), ("[::1]:8765", True), ("routes.example.com", False)],
)
def test_links_that_only_this_computer_can_open_say_so(day, host, warned):
    day.do("update_settings", public_url=f"http://{host}")
    notes = day.do("get_links", date=DATE).notes
    assert ["only on this computer" in note for note in notes] == [True] * warned
