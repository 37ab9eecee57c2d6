"""`show_plan` as hosts get it: a picture, or with MCP Apps a page, which runs here in Chromium."""

import base64
import io
import re
import shutil

import pytest
from mcp import MCPError
from mcp.client.extension import advertise
from mcp.server.apps import APP_MIME_TYPE, EXTENSION_ID
from PIL import Image

from benchmarks.days import make_day
from dispatch.core.catalog import call
from dispatch.core.desk import Desk
from dispatch.day.views.read import read_plan
from dispatch.drawing.tool import show_plan
from mcp_server.plan_app import PAGE
from tests.mcp_server.apps_host import AppsHost, on_the_wire
from tests.mcp_server.clients import connected

DATE, LARGE = "2031-03-17", "2031-03-18"
MARKUP = "<img src=x onerror=alert(1)></script>"
APPS = [advertise(EXTENSION_ID, {"mimeTypes": [APP_MIME_TYPE]})]
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    """Two vans. V1 serves `east`, which lies due east of the middle of the map, and V2 serves `west`."""
    with Desk.open(tmp_path_factory.mktemp("app") / "routedesk.db", sample=False) as desk:
        call(desk, "save_depots", {"depots": [{"id": "D", "name": MARKUP, "lat": 14.6, "lon": -90.5}]})
        vans = [{"id": "V1", "driver": MARKUP, "capacity_kg": 10}, {"id": "V2", "capacity_kg": 10}]
        call(desk, "save_vehicles", {"vehicles": vans})
        orders = [
            {
                "id": "east",
                "lon": -90.45,
                "customer": MARKUP,
                "address": "Calle 1",
                "pinned_vehicle_id": "V1",
            },
            {"id": "west", "lon": -90.55, "customer": "Berta", "pinned_vehicle_id": "V2"},
            {"id": "piano", "lon": -90.48, "weight_kg": 300},
        ]
        deliveries = [{"lat": 14.6, "weight_kg": 1} | order for order in orders]
        call(desk, "save_deliveries", {"date": DATE, "deliveries": deliveries})
        call(desk, "plan_routes", {"date": DATE, "engine": "savings"})
        call(desk, "save_deliveries", {"deliveries": make_day(4000, LARGE).deliveries})
        yield desk


@pytest.fixture(scope="module")
def client(desk):
    with connected(desk.path, extensions=APPS, mode="legacy") as client:
        yield client


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not shutil.which("chromium"):
        pytest.skip("needs chromium")
    playwright.expect.set_options(timeout=30_000)
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        yield browser
        browser.close()


@pytest.fixture
def host(browser, client):
    host = AppsHost(client, browser.new_page(viewport={"width": 760, "height": 700}))
    yield host
    host.page.close()
    assert host.faults == []


def expect(locator):
    return pytest.importorskip("playwright.sync_api").expect(locator)


def test_a_host_without_apps_gets_a_picture_and_few_words(desk):
    with connected(desk.path) as plain:
        words, image = (result := plain.call_tool("show_plan", {"date": LARGE})).content
    assert len(words.text) < 300
    assert "routedesk/chart" not in (result.meta or {})
    picture = Image.open(io.BytesIO(base64.b64decode(image.data)))
    assert (picture.format, image.mime_type) == ("PNG", "image/png")
    assert max(picture.size) <= 1568
    assert len(image.data) < 500_000


def test_a_host_with_apps_gets_the_chart_beside_what_the_model_reads(desk, client):
    with connected(desk.path, extensions=APPS) as of_2026:
        assert "routedesk/chart" in of_2026.call_tool("show_plan", {"date": DATE}).meta
    small, large = (client.call_tool("show_plan", {"date": date}) for date in (DATE, LARGE))
    assert [block.type for block in small.content] == ["text"]
    assert small.meta["routedesk/chart"] == client.read(f"ui://routedesk/charts/{DATE}")
    assert len(str(on_the_wire(large))) < 1000
    assert client.read_resource(PAGE).contents[0].mime_type == APP_MIME_TYPE
    for wrong in ("ui://routedesk/other", "ui://routedesk/charts/soon", f"ui://routedesk/charts/{DATE}-V9"):
        with pytest.raises(MCPError):
            client.read(wrong)


def test_a_route_is_chosen_and_a_stop_is_pointed_at_and_picked(host, desk):
    app = host.show({"date": DATE})
    expect(app.locator(".lane b")).to_have_text([f"V1 · {MARKUP}", "V2", "Unassigned"])
    expect(app.locator(".stop")).to_contain_text(["300 kg"])
    expect(app.locator("#scale")).to_have_text("2 km")
    canvas, card = app.locator("canvas"), app.locator("#card")
    box = canvas.bounding_box()
    east = {"x": box["width"] - 30, "y": box["height"] / 2}
    canvas.hover(position=east)
    expect(card).to_contain_text(f"{MARKUP}Calle 1{read_plan(desk, DATE).routes[0].stops[0].eta}")
    canvas.click(position=east)
    expect(app.locator(".stop[aria-current]")).to_contain_text(MARKUP)
    assert app.locator("img").count() == 0
    app.get_by_role("button", name="‹ All").click()
    expect(card).to_be_hidden()
    app.get_by_role("button", name="V2").click()
    expect(app.locator(".stop .cut").first).to_have_text("Berta")
    expect(app.locator("#scale")).to_have_text("1 km")
    app.locator(".stop").click()
    expect(card).to_contain_text("Order west · stop 1 of V2")


def test_the_map_zooms_and_pans(host):
    app, mouse = host.show({"date": DATE}), host.page.mouse
    canvas, scale, card = app.locator("canvas"), app.locator("#scale"), app.locator("#card")
    expect(scale).to_have_text("2 km")
    box = canvas.bounding_box()
    x, y = box["x"] + box["width"] - 30, box["y"] + box["height"] / 2
    mouse.move(x, y)
    mouse.wheel(0, -600)
    expect(scale).to_have_text("200 m")
    mouse.down()
    mouse.move(x - 150, y + 40, steps=3)
    mouse.up()
    mouse.move(x, y)
    expect(card).to_be_hidden()
    mouse.move(x - 150, y + 40)
    expect(card).to_contain_text("Order east")
    canvas.press("Home")
    expect(scale).to_have_text("2 km")
    app.get_by_role("button", name="Zoom in").click()
    expect(scale).to_have_text("1 km")


def test_the_page_follows_its_hosts_theme_and_room(host):
    context = {
        "theme": "dark",
        "containerDimensions": {"maxHeight": 480},
        "availableDisplayModes": ["fullscreen"],
    }
    app, frame = host.show({"date": DATE}, context=context), host.page.locator("iframe")
    expect(frame).to_have_css("height", "480px")
    expect(app.locator("body")).to_have_css("background-color", "rgb(23, 27, 34)")
    host.send(method="ui/notifications/host-context-changed", params={"theme": "light"})
    expect(app.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
    app.get_by_role("button", name="Full screen").click()
    expect(app.locator("body")).to_have_css("height", "700px")
    host.send(id="bye", method="ui/resource-teardown", params={})
    host.page.wait_for_function("() => heard.some(({ id, result }) => id === 'bye' && result)")


def test_a_large_day_is_read_as_a_resource_and_can_be_refreshed(host, desk):
    app = host.show({"date": LARGE})
    expect(app.locator("#summary")).to_have_text("4,000 deliveries, not planned yet.")
    call(desk, "save_deliveries", {"date": LARGE, "deliveries": [{"id": "A1", "status": "cancelled"}]})
    app.get_by_role("button", name="Refresh").click()
    expect(app.locator("#summary")).to_have_text("3,999 deliveries, not planned yet.")


@pytest.mark.parametrize(
    ("arguments", "options", "words"),
    [
        ({"date": DATE, "route_id": f"{DATE}-V2"}, {"keeps_meta": False}, "^1 delivery, "),
        ({"date": LARGE}, {"reads": False}, "not planned yet. This host did not pass on its map"),
        ({"date": "2031-01-01"}, {}, "There are no deliveries"),
    ],
)
def test_the_page_makes_the_best_of_what_a_host_passes_on(host, arguments, options, words):
    expect(host.show(arguments, **options).locator("#summary")).to_have_text(re.compile(words))


def test_the_saved_page_needs_no_host(host, desk):
    path = show_plan(desk, DATE).page_path
    host.page.goto(f"file://{path}")
    expect(host.page.locator(".lane")).to_have_count(3)
    host.faults.remove(f"file://{path}")
