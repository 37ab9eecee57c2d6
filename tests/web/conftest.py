import shutil
import threading
from datetime import timedelta

import httpx2
import pytest

from dispatch.core.desk import Desk
from tests.dispatch.reporting.small_day import planned_day
from tests.web.phone import Phone
from web.app import pages
from web.server import listener, server_of

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
# Under a name and without HTTPS a browser allows a page less, as on a depot's own network.
DEPOT = ["--no-proxy-server", "--host-resolver-rules=MAP depot.test 127.0.0.1"]


class Site:
    """The real server, in a thread, on this test's database and clock."""

    def __init__(self, desk, clock):
        self._desk, self._clock, self.port = desk, clock, 0

    def start(self):
        listening = listener("127.0.0.1", self.port)
        self.port = listening.getsockname()[1]
        self._server = server_of(
            pages(lambda: Desk.open(self._desk.path, clock=self._clock, result_chars=None))
        )
        self._server.config.log_config = None
        self._thread = threading.Thread(target=self._server.run, args=[[listening]])
        self._thread.start()

    def stop(self):
        """It applies what it has taken before it ends."""
        if self._thread.is_alive():
            httpx2.get(f"{self.url}/page.css", trust_env=False, timeout=30)  # it has finished starting
        self._server.should_exit = True
        self._thread.join()

    def settle(self):
        self.stop()
        self.start()

    def wait(self, minutes):
        self._clock.now += timedelta(minutes=minutes)

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"


@pytest.fixture
def day(empty_desk, clock):
    return planned_day(empty_desk, clock)


@pytest.fixture
def site(day, clock):
    site = Site(day.desk, clock)
    site.start()
    day.do("update_settings", public_url=site.url)
    yield site
    site.stop()


@pytest.fixture
def http():
    with httpx2.Client(trust_env=False, timeout=30) as client:
        yield client


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium")
    playwright.expect.set_options(timeout=30_000)
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium, args=QUIET + DEPOT)
        yield browser
        browser.close()


@pytest.fixture
def phone(browser, site):
    phones = []

    def opened(url, **options):
        phones.append(Phone(browser, url, **options))
        return phones[-1]

    yield opened
    for each in phones:
        each.context.close()
        assert each.faults == []
        assert all(url.replace("depot.test", "127.0.0.1").startswith(site.url) for url in each.requests)
