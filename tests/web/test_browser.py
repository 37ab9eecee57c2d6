"""A driver's day in Chromium, at the size of a phone. ROUTE_SCREENSHOTS names a folder for pictures of it."""

import os
import shutil
import time
from pathlib import Path

import pytest

from data.reporting.reports import pictures_of, reports_of_order
from tests.dispatch.reporting.small_day import BLUE, DATE, RED, picture

playwright = pytest.importorskip("playwright.sync_api")
pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")
expect = playwright.expect

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
# Under a name and without HTTPS a browser allows a page less, as on a depot's own network.
DEPOT = ["--no-proxy-server", "--host-resolver-rules=MAP depot.test 127.0.0.1"]
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=30_000)
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET + DEPOT)
        yield browser
        browser.close()


@pytest.fixture
def phone(browser, site):
    phones = []

    def opened(url, ticking=False, **options):
        phones.append(Phone(browser.new_context(**PHONE, **options), url, ticking))
        return phones[-1]

    yield opened
    for each in phones:
        each.context.close()
        assert each.faults == []
        assert all(url.replace("depot.test", "127.0.0.1").startswith(site.url) for url in each.requests)


class Phone:
    def __init__(self, context, url, ticking):
        self.context, self.page, self.faults, self.requests = context, context.new_page(), [], []
        self.page.on("pageerror", lambda error: self.faults.append(error.message))
        self.page.on(
            "console", lambda line: "Content Security" in line.text and self.faults.append(line.text)
        )
        self.page.on("request", lambda request: self.requests.append(request.url))
        if ticking:
            self.page.clock.install()
        self.page.goto(url)

    def tap(self, words):
        target = self.page.locator(".panel:target, body:not(:has(.panel:target)) main")
        target.locator("a, button, label, summary").filter(has_text=words, visible=True).first.tap()

    def sees(self, words, where="body"):
        expect(self.page.locator(where)).to_contain_text(words, use_inner_text=True)

    def is_at(self, customer):
        self.sees(customer, "#next")

    def deliver(self):
        self.tap("Delivered")
        self.tap("Delivered")
        expect(self.page.locator("#done")).to_be_hidden()

    def sign(self):
        box = self.page.locator("canvas").bounding_box()
        self.page.mouse.move(box["x"] + 20, box["y"] + 80)
        self.page.mouse.down()
        for x, y in ((60, 20), (90, 90), (140, 30), (220, 70)):
            self.page.mouse.move(box["x"] + x, box["y"] + y)
        self.page.mouse.up()

    def look_for_changes(self):
        self.page.clock.fast_forward(15_000)

    def has_sent_all(self):
        self.until("import('../outbox.js').then((it) => it.all()).then((all) => all.every((it) => it.sent))")

    def until(self, promise):
        deadline = time.monotonic() + 30
        while not self.page.evaluate(promise):
            assert time.monotonic() < deadline
            self.page.wait_for_timeout(50)

    def shot(self, name, **options):
        assert self.page.evaluate("document.documentElement.scrollWidth") <= PHONE["viewport"]["width"]
        sizes = self.page.locator("a, button, summary").evaluate_all(
            "(all) => all.map((it) => [it.offsetHeight, it.scrollWidth - it.clientWidth])"
        )
        assert all(height >= 48 and not overflow for height, overflow in sizes if height)
        if folder := os.environ.get("ROUTE_SCREENSHOTS"):
            self.page.screenshot(path=Path(folder, f"{name}.png"), **options)


def test_a_driver_works_a_whole_route(day, site, phone):
    rosa = phone(day.url(RED))
    rosa.sees("Loading list")
    rosa.sees("load from 08:00")
    rosa.shot("01-loading")
    rosa.tap("I have left")
    rosa.is_at("Bakkerij Smit")
    rosa.sees("COD: 62.80", "#next")
    assert rosa.page.locator("#next a", has_text="Call").get_attribute("href") == "tel:+31305550101"
    rosa.shot("02-next-stop")

    rosa.tap("Arrived")
    rosa.has_sent_all()
    site.wait(7)
    rosa.tap("Delivered")
    rosa.page.fill("#done [name=signed_by]", "A. Smit")
    rosa.sign()
    rosa.shot("03-proof")
    rosa.tap("Delivered")
    rosa.is_at("Hotel Dom")

    rosa.tap("Failed")
    rosa.tap("Nobody there")
    rosa.shot("04-failure")
    rosa.tap("Report failure")
    rosa.is_at("J. de Vries")

    rosa.tap("Delivered")
    photo = {"name": "door.jpg", "mimeType": "image/jpeg", "buffer": picture((2000, 1500))}
    rosa.page.set_input_files("#done [name=photo]", photo)
    rosa.tap("Delivered")
    rosa.is_at("Café Ledig Erf")

    rosa.tap("Running late")
    rosa.tap("20 min")
    rosa.shot("05-late")
    rosa.tap("Report delay")
    rosa.tap("Hotel Dom")
    rosa.shot("06-all-stops")
    rosa.tap("Try again")
    for customer in ("Hotel Dom", "Café Ledig Erf", "Apotheek Oost", "Fietsen Bos"):
        rosa.is_at(customer)
        rosa.deliver()
    rosa.sees("No stops are left")
    rosa.shot("07-finished")
    rosa.has_sent_all()
    site.settle()

    assert (day.route().state, day.road().conflicts) == ("finished", [])
    (first,) = day.attempts("R1")
    assert (first.arrived_at, first.at, first.reporter) == ("08:30", "08:37", "Rosa")
    assert [(each.status, each.note) for each in day.attempts("R2")] == [
        ("failed", "Nobody there"),
        ("delivered", None),
    ]
    signed, photographed = (reports_of_order(day.desk.db, DATE, each)[-1] for each in ("R1", "R3"))
    assert signed.signed_by == "A. Smit"
    assert [list(map(bool, pictures_of(day.desk.db, each))) for each in (signed, photographed)] == [
        [True, False],
        [False, True],
    ]


def test_three_stops_without_signal_arrive_once_each_with_their_true_times(day, site, phone, clock):
    rosa = phone(day.url(RED))
    rosa.tap("I have left")
    rosa.has_sent_all()
    rosa.until("caches.match(location.pathname).then(Boolean)")
    site.stop()
    rosa.context.set_offline(True)
    for minute, customer in ((10, "Bakkerij Smit"), (20, "Hotel Dom"), (30, "J. de Vries")):
        rosa.page.clock.set_fixed_time(f"2019-01-01 03:{minute}:00")  # the phone's clock is years out
        rosa.is_at(customer)
        rosa.deliver()
        if minute == 20:
            rosa.tap("Failed")
            rosa.page.reload()
    rosa.sees("3 reports wait")
    rosa.is_at("Café Ledig Erf")
    rosa.shot("08-no-signal")

    day.do("update_delivery_status", delivery_id="R3", status="cancelled")
    rosa.page.clock.set_fixed_time("2019-01-01 04:00:00")
    clock.set(f"{DATE} 10:00")
    site.start()
    rosa.context.set_offline(False)
    rosa.has_sent_all()
    site.settle()
    rosa.page.reload()
    rosa.sees("The office is checking")
    rosa.shot("09-conflict", full_page=True)
    assert [[each.at for each in day.attempts(order)] for order in ("R1", "R2")] == [["09:10"], ["09:20"]]
    assert [(each.at, each.summary) for each in day.road().conflicts] == [("09:30", "R3 delivered")]


def test_an_urgent_order_appears_marked_and_the_desk_learns_that_it_was_seen(day, site, phone):
    url = day.url(BLUE).replace("127.0.0.1", "depot.test")
    assert day.road().pages[BLUE] == "not_opened"
    bram = phone(url, ticking=True)
    assert not bram.page.evaluate("isSecureContext")
    expect(bram.page.locator("#change")).to_have_count(0)
    bram.tap("I have left")
    bram.has_sent_all()
    site.settle()
    assert day.road().pages[BLUE] == "seen"

    urgent = {"id": "U1", "customer": "<b>Spoed</b><script>x()</script>", "lat": 52.08, "lon": 5.1}
    day.do("commit_insertion", date=DATE, vehicle_id="BLUE", new_delivery=urgent | {"kind": "pickup"})
    assert day.road().pages[BLUE] == "changed"
    bram.look_for_changes()
    bram.sees("Your route has changed")
    bram.sees(urgent["customer"], "#change")
    bram.shot("10-changed")
    bram.tap("Got it")
    expect(bram.page.locator("#change")).to_have_count(0)
    bram.has_sent_all()
    site.settle()
    assert day.road().pages[BLUE] == "seen"

    bram.tap("Broken down")
    bram.page.fill("#broken [name=note]", "Flat tyre on the A12")
    bram.shot("11-breakdown")
    bram.tap("Report breakdown")
    bram.has_sent_all()
    site.settle()
    bram.page.reload()
    bram.sees("Your vehicle is out of service")
    bram.shot("12-broken-down")


def test_a_report_that_a_revoked_link_refuses_goes_through_the_new_link(day, site, phone):
    customer = phone(day.url("R3"))
    customer.sees("10:00 and 10:30")
    customer.shot("13-customer")
    rosa = phone(day.url(RED))
    rosa.tap("I have left")
    rosa.has_sent_all()
    rosa.tap("Delivered")
    day.do("revoke_link", date=DATE, route_id=RED)
    rosa.page.set_input_files(
        "#done [name=photo]", {"name": "a.jpg", "mimeType": "image/jpeg", "buffer": b"?"}
    )
    rosa.tap("Delivered")
    rosa.sees("Not available")
    rosa.sees("Tell the office: R1 delivered")
    rosa.shot("14-revoked")
    rosa.page.goto(day.url(RED))
    rosa.sees("sent without its picture")
    site.settle()
    assert day.order("R1").status == "delivered"


def test_a_courier_sees_what_shares_a_door_and_reports_a_parcel_that_is_not_ready(day, site, phone):
    sender = {"pickup_address": "Oudegracht 1", "pickup_lat": 52.09, "pickup_lon": 5.109}
    for name in ("S1", "S2"):
        job = {"id": name, "customer": name, "lat": 52.0, "lon": 5.1, "pickup_windows": ["08:00-08:50"]}
        day.do("commit_insertion", date=DATE, vehicle_id="BLUE", new_delivery=job | sender)
    bram = phone(day.url(BLUE))
    bram.sees("Oudegracht 1", "#stop-1 summary")
    bram.tap("I have left")
    bram.sees("2 orders at this door", "#next")
    bram.shot("15-shared-door")
    failing = bram.page.input_value("#failed [name=delivery_id]")
    bram.tap("Failed")
    bram.tap("Not ready")
    bram.shot("16-not-ready")
    bram.tap("Report failure")
    expect(bram.page.locator("#failed")).to_be_hidden()
    bram.has_sent_all()
    site.settle()
    assert [(each.status, each.note) for each in day.attempts(failing)] == [("failed", "Not ready")]


def test_plain_reports_work_without_javascript(day, site, phone):
    rosa = phone(day.url(RED), java_script_enabled=False)
    rosa.tap("I have left")
    rosa.is_at("Bakkerij Smit")
    rosa.tap("J. de Vries")
    rosa.tap("Do this stop now")
    rosa.is_at("J. de Vries")
    rosa.deliver()
    rosa.is_at("Bakkerij Smit")
    site.settle()
    assert [day.order(each).status for each in ("R1", "R3")] == ["in_transit", "delivered"]
