"""A customer's page in Chromium, on a phone 320 px wide whose text is twice the usual size."""

import os
from pathlib import Path

import pytest
from starlette.requests import Request

from tests.dispatch.reporting.small_day import BLUE, DATE, ORDERS
from tests.web.phone import BROKEN_WORDS
from web.languages import browser_language

PRIVATE = [order[name] for order in ORDERS for name in ("customer", "address", "phone") if name in order]


@pytest.fixture
def read(browser, day, site):
    """Gives the text of an order's page, once it is seen to fit the screen and to give nothing away."""
    day.do("update_settings", business_name="Brood & Co")
    urls = {each.delivery_id: each.url for each in day.do("get_links", date=DATE).deliveries}
    context = browser.new_context(viewport={"width": 320, "height": 568}, locale="en-GB")
    page = context.new_page()

    def read(name):
        page.goto(urls[name])
        page.evaluate("document.documentElement.style.fontSize = '200%'")
        assert page.evaluate(BROKEN_WORDS) == []
        assert not any(words in page.content() for words in (*PRIVATE, "Rosa", "Shop shut"))
        text = " ".join(page.inner_text("body").split())
        assert text.startswith(f"Brood & Co Order {name}")
        if folder := os.environ.get("ROUTE_SCREENSHOTS"):
            page.screenshot(path=Path(folder, f"customer-{name}.png"), full_page=True)
        return text

    yield read
    context.close()


def test_the_page_says_what_is_so_through_a_day_that_goes_wrong(day, clock, read):
    def at(time, status, name, **more):
        clock.set(f"{DATE} {time}")
        day.do("update_delivery_status", date=DATE, delivery_id=name, status=status, **more)

    clock.set("2026-05-03 18:00")
    day.do("dispatch_routes", date=DATE, route_ids=[f"{DATE}-RED"])
    assert "Monday 4 May Planned Expected between 10:00 and 10:30" in read("R3")

    at("08:55", "delivered", "R1")
    assert "Delivered Delivered on Monday 4 May at 08:55." in read("R1")
    assert "On its way Expected between 10:00 and 10:30 1 stop before yours." in read("R3")

    clock.set(f"{DATE} 10:45")
    assert (
        "Delayed We have not heard from the driver for a while, so this time is uncertain. "
        "Expected between 10:45 and 11:20 1 stop before yours."
    ) in read("R3")

    at("10:50", "failed", "R2", note="Shop shut")
    assert "An attempt on Monday 4 May at 10:50 did not succeed. No new attempt is planned yet." in read("R2")
    day.do("report_delay", route_id=f"{DATE}-RED", minutes=60)
    assert "Delayed We are sorry: the driver is running late. Expected between 11:30 and 12:30" in read("R4")

    day.do("mark_vehicle_out_of_service", vehicle_id="RED")
    assert "Delayed We are sorry: the vehicle has broken down. A new time will be shown here." in read("R5")

    day.do("close_day", date=DATE)
    clock.set("2026-05-05 07:00")
    assert "We will try again on Tuesday 5 May. It has no time yet. Call us: 030 555 0100" in read("R2")


def test_a_route_on_paper_is_under_way_from_its_departure(day, clock, read):
    clock.set(f"{DATE} 07:00")
    day.do("export_route_sheet", route_id=BLUE)
    assert "Planned" in read("B2")
    clock.set(f"{DATE} 08:59")
    assert (day.route(BLUE).state, "On its way" in read("B2")) == ("underway", True)


def test_the_page_and_its_refusal_follow_the_browser_or_else_the_setting(day, site, http):
    day.do("update_settings", language="nl")
    url = day.url("R1")
    for address, status in ((url, 200), (url + "x", 404)):
        for accepted, language in (("de-CH,en;q=0.8", "de"), ("ja", "nl")):
            answer = http.get(address, headers={"Accept-Language": accepted})
            assert (answer.status_code, f'lang="{language}"' in answer.text) == (status, True)
            assert "Accept-Language" in answer.headers["Vary"]
    assert "Montag, 4. Mai" in http.get(url, headers={"Accept-Language": "de"}).text


@pytest.mark.parametrize(
    ("accepted", "language"),
    [("en;q=0.5, PT-br;q=0.9", "pt"), ("fr, it", "fr"), ("de;q=0, *", None), ("fry, es;q=x, ;", None)],
)
def test_the_browsers_language_is_the_one_that_it_weighs_highest(accepted, language):
    request = Request({"type": "http", "headers": [(b"accept-language", accepted.encode())]})
    assert browser_language(request) == language
