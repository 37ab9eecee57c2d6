import io
from pathlib import Path

import pytest
import zxingcpp
from PIL import Image, ImageOps
from pypdf import PdfReader

from dispatch.reporting.driver.view import driver_view
from dispatch.reporting.oversight import uses_pages
from tests.dispatch.reporting.small_day import DATE, RED


def printed(day):
    page = PdfReader(
        io.BytesIO(Path(day.do("export_route_sheet", route_id=RED, format="pdf").path).read_bytes())
    ).pages[0]
    images = (ImageOps.expand(each.image.convert("L"), 10, 255) for each in page.images)
    codes = (zxingcpp.read_barcode(each.resize((400, 400), Image.NEAREST)) for each in images)
    return " ".join(page.extract_text().split()), [code.text for code in codes]


def test_a_sheet_has_the_loading_time_the_office_phone_and_boxes_to_fill_in(day):
    text, codes = printed(day)
    assert all(each in text for each in ("Load from 08:00", "Leave 08:15", "Office 030 555 0100"))
    assert text.count("Failed because") == len(codes) == 6
    assert not uses_pages(day.desk, DATE)


def test_with_a_public_address_a_sheet_has_its_routes_code(day):
    day.do("update_settings", public_url="https://routes.example.com")
    assert day.url(RED) in printed(day)[1]
    for format in ("html", "md"):
        assert day.url(RED) in day.do("export_route_sheet", route_id=RED, format=format).content


def test_closing_the_day_asks_for_no_new_sheet(day, report):
    day.do("export_route_sheet", route_id=RED)
    report("delivered", "R1")
    assert day.do("close_day", date=DATE).reprint == []
    assert day.route().sheet == "current"


def test_a_break_that_the_paper_lacks_shifts_no_number(day, spool, report):
    day.do("export_route_sheet", route_id=RED, format="md")
    report("left")
    rest = {"break_min": 20, "break_start": "10:00", "break_end": "10:55"}
    day.do("save_vehicles", vehicles=[{"id": "RED", **rest}])
    stops = driver_view(day.desk, spool, day.link(RED)).stops
    labels = {stop.line.delivery_id or stop.line.visit.kind: stop.line.label for stop in stops}
    assert labels == {f"R{n}": str(n) for n in range(1, 7)} | {"break": "B"}


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [("close_day", {"date": DATE}), ("mark_vehicle_out_of_service", {"vehicle_id": "RED"})],
)
def test_a_route_that_has_ended_has_no_change_to_be_seen(day, spool, report, tool, arguments):
    report("seen", edition=driver_view(day.desk, spool, day.link(RED)).edition)
    report("delivered", "R1")
    day.do(tool, **arguments)
    assert day.road().pages[RED] == "seen"


def test_the_page_tells_the_rules_and_gives_no_number_to_a_new_break(day, spool, report):
    day.do("save_vehicles", vehicles=[{"id": "RED", "crew": 2}])
    day.do("save_deliveries", date=DATE, deliveries=[{"id": "R6", "crew": 2, "max_ride_min": 360}])
    day.do("export_route_sheet", route_id=RED)
    report("delivered", "R1")

    day.do("save_vehicles", vehicles=[{"id": "RED", "break_min": 15, "break_after_min": 120}])

    lines = [stop.line for stop in driver_view(day.desk, spool, day.link(RED)).stops]
    assert [line.label for line in lines if line.title == "Break"] == ["B", "B"]
    assert (lines[-1].label, lines[-1].notes) == (
        "6",
        "Takes 2 people. Deliver by 14:15: it may ride 360 min.",
    )
