import io
import json
from pathlib import Path

import pytest
from PIL import Image

from console.cli import main
from dispatch.core.catalog import call
from dispatch.core.errors import DispatchError
from dispatch.day.views.read import read_plan
from dispatch.drawing import pen
from dispatch.drawing.colours import ON_LIGHT, TONES
from dispatch.drawing.picture import HEIGHT, WIDTH, picture
from dispatch.drawing.tool import show_plan
from dispatch.files.folders import export_folder

DATE = "2026-08-30"


@pytest.fixture
def plan(desk):
    call(desk, "plan_routes", {"date": DATE, "engine": "savings"})
    return read_plan(desk, DATE)


def marks_of(chart):
    return [mark for lane in chart.lanes for mark in lane.marks]


def shows(png, colour):
    """Whether the map, on the left, has a patch of about that colour."""
    wanted = bytes.fromhex(colour[1:])
    counts = Image.open(io.BytesIO(png)).convert("RGB").crop((30, 100, 650, 740)).getcolors()
    return (
        sum(
            count
            for count, found in counts
            if all(abs(a - b) < 16 for a, b in zip(found, wanted, strict=True))
        )
        > 40
    )


def test_an_unplanned_day_shows_its_orders_by_window(host_desk):
    shown = show_plan(host_desk, DATE)
    total = read_plan(host_desk, DATE).totals.deliveries
    assert shown.summary == f"Sunday {DATE}: {total} deliveries, not planned yet."
    assert list({mark.order: mark.look for mark in marks_of(shown.chart)}.values()) == ["unplanned"] * total
    assert shown.notes == ["Not on the map, for want of a location: 1 delivery."]
    assert {lane.name: lane.spans for lane in shown.chart.lanes}["08:00–12:00"] == [(480, 720)]
    assert shows(picture(shown.chart), TONES["muted"][0])
    assert not export_folder(host_desk).exists()


def test_a_plan_shows_each_stop_at_its_time_and_each_unassigned_order_with_its_reason(host_desk, plan):
    *routes, left = (chart := show_plan(host_desk, DATE).chart).lanes
    for lane, route in zip(routes, plan.routes, strict=True):
        etas = [(mark.order or None, "{:02}:{:02}".format(*divmod(mark.times[1], 60))) for mark in lane.marks]
        assert etas == [(stop.delivery_id, stop.eta) for stop in route.stops]
        assert tuple(lane.ahead[:2]) in [depot.spot for depot in chart.depots]
    assert {mark.order: mark.remark for mark in left.marks} == {
        each.delivery_id: each.reason for each in plan.unassigned
    }
    png = picture(chart)
    assert all(shows(png, ON_LIGHT[lane.colour]) for lane in routes)
    assert not shows(png, TONES["bad"][0])


def test_a_day_under_way_shows_what_is_done_failed_late_and_stranded(host_desk, plan, clock):
    first, second = plan.routes[:2]
    done, failed = [stop.delivery_id for stop in first.stops if stop.delivery_id][:2]
    clock.set(f"{DATE} 09:00")
    call(host_desk, "dispatch_routes", {"date": DATE})
    for order, status in ((done, "delivered"), (failed, "failed")):
        call(host_desk, "update_delivery_status", {"delivery_id": order, "status": status})
    call(host_desk, "report_delay", {"route_id": plan.routes[2].route_id, "minutes": 300})
    call(host_desk, "mark_vehicle_out_of_service", {"vehicle_id": second.vehicle_id, "date": DATE})
    shown, now = show_plan(host_desk, DATE), read_plan(host_desk, DATE)
    looks = {mark.order: mark.look for mark in marks_of(shown.chart)}
    assert (looks[done], looks[failed], shown.chart.now) == ("done", "failed", 9 * 60)
    assert (
        {order for order in looks if looks[order] == "late"}
        == {risk.delivery_id for risk in now.at_risk}
        != set()
    )
    assert "At 09:00: 1 done, 1 failed" in shown.summary
    lane, stranded = shown.chart.lanes[:2]
    assert (
        tuple(lane.driven[-2:])
        == tuple(lane.ahead[:2])
        == next(m.spot for m in lane.marks if m.order == failed)
    )
    assert ("broken down" in stranded.detail, stranded.ahead) == (True, [])
    assert shows(picture(shown.chart), TONES["bad"][0])


def test_a_shipment_has_both_its_ends_planned_or_not_and_the_timeline_covers_a_night(empty_desk):
    call(empty_desk, "save_depots", {"depots": [{"id": "D", "lat": 14.6, "lon": -90.5}]})
    call(
        empty_desk, "save_vehicles", {"vehicles": [{"id": "V", "shift_start": "00:00", "shift_end": "06:00"}]}
    )
    job = {"id": "J", "customer": "Ben", "lat": 14.6, "lon": -90.1, "pickup_lat": 14.7, "pickup_lon": -90.1}
    call(empty_desk, "save_deliveries", {"date": DATE, "deliveries": [job]})
    empty_desk.dispatcher = False
    before = show_plan(empty_desk, DATE).chart
    call(empty_desk, "plan_routes", {"date": DATE, "engine": "savings"})
    after = show_plan(empty_desk, DATE).chart
    for chart in (before, after):
        ends = [(mark.title, mark.spot) for mark in marks_of(chart)]
        assert ends == [("Collect for Ben", (0, -11120)), ("Ben", (0, 0))]
    assert (before.hours, after.hours[0]) == ((8 * 60, 17 * 60), 0)


def test_each_van_has_its_own_line_and_its_colour_in_counting_order(empty_desk):
    vans = ["T1", "T2", "T10"]
    call(empty_desk, "save_depots", {"depots": [{"id": "D", "lat": 14.6, "lon": -90.5}]})
    call(empty_desk, "save_vehicles", {"vehicles": [{"id": van} for van in vans]})
    orders = [
        {"id": van, "lat": 14.6 + place / 100, "lon": -90.4, "pinned_vehicle_id": van}
        for place, van in enumerate(vans)
    ]
    call(empty_desk, "save_deliveries", {"date": DATE, "deliveries": orders})
    call(empty_desk, "plan_routes", {"date": DATE, "engine": "savings"})
    empty_desk.dispatcher = False
    lanes = show_plan(empty_desk, DATE).chart.lanes
    assert [tuple(lane.ahead[2:4]) for lane in lanes] == [lane.marks[0].spot for lane in lanes]
    assert {lane.name: lane.colour for lane in lanes} == {"T1": 0, "T2": 1, "T10": 2}


def test_one_route_is_shown_alone(host_desk, plan):
    route = plan.routes[1]
    shown = show_plan(host_desk, DATE, route.route_id)
    assert f"{route.deliveries} deliveries, {route.distance_km:.1f} km, {route.departure} to" in shown.summary
    png = picture(shown.chart)
    assert (shows(png, ON_LIGHT[1]), shows(png, ON_LIGHT[0])) == (True, False)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"date": "2026-09-20"}, "no deliveries on 2026-09-20"),
        ({"date": DATE, "route_id": f"{DATE}-V99"}, "no route"),
        ({"date": "2026-09-20", "route_id": f"{DATE}-V1"}, f"is on {DATE}"),
    ],
)
def test_what_cannot_be_shown_is_refused_with_its_cause(host_desk, plan, arguments, cause):
    with pytest.raises(DispatchError, match=cause):
        call(host_desk, "show_plan", arguments)


@pytest.mark.parametrize("fonts", [True, False])
def test_orders_with_no_place_no_depot_and_awkward_names_are_drawn(empty_desk, monkeypatch, fonts):
    if not fonts:
        monkeypatch.setattr(pen, "_installed", lambda bold: [])
    orders = [{"id": "1", "address": "Nowhere 1", "customer": "北京 Берёзка " * 100}]
    call(empty_desk, "save_deliveries", {"date": DATE, "deliveries": orders})
    with Image.open(show_plan(empty_desk, DATE).picture_path) as drawn:
        assert drawn.size == (WIDTH, HEIGHT)


def test_the_command_line_gets_a_picture_and_a_page(plan, capsys):
    assert main(["call", "show_plan", json.dumps({"date": DATE})]) == 0
    shown = json.loads(capsys.readouterr().out)
    assert shows(Path(shown["picture_path"]).read_bytes(), ON_LIGHT[0])
    assert f"<title>Sunday {DATE}</title>" in Path(shown["page_path"]).read_text("utf-8")
