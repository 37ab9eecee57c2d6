"""What a sheet says of cash, products and names, and in which language."""

import csv
import io
import re

import pytest

from dispatch.core.catalog import call
from dispatch.core.language import speaking
from dispatch.day.views.read import read_route
from dispatch.sheets.formats import render
from dispatch.sheets.gather import read_sheet
from dispatch.sheets.model import Layout
from tests.dispatch.sheets.made_up import line, pages, sheet, shown
from tests.dispatch.sheets.test_issuing import DATE, small_day

BREAD = {"units": 2, "weight_kg": 1200.5, "items": {"Rye loaf": 12, "Bun": 1000}, "revenue": 777.77}


@pytest.fixture
def bakery(empty_desk):
    settings = {"business_name": "Crust & Co", "currency": "CHF", "unit_name": "crates", "language": "fr"}
    call(empty_desk, "update_settings", settings)
    vans = [{"id": "A", "language": "en"}, {"id": "B", "language": "de"}, {"id": "C"}]
    orders = [
        BREAD | {"cash": 0.1, "collect": {"units": 9}, "pinned_vehicle_id": "A"},
        {"units": 1, "weight_kg": 1, "items": {"rye loaf": 0.5}, "cash": 1094.1, "pinned_vehicle_id": "A"},
        BREAD | {"cash": 62.8, "window_end": "12:00", "pinned_vehicle_id": "B"},
        {"pinned_vehicle_id": "C"},
    ]
    small_day(empty_desk, vans, orders)
    return empty_desk


def sheet_of(desk, vehicle_id):
    return read_sheet(desk, f"{DATE}-{vehicle_id}")


@pytest.mark.parametrize("format", ["md", "html", "pdf"])
def test_a_sheet_has_the_cash_the_products_and_room_for_what_happened(bakery, format):
    stops, loading = shown(sheet_of(bakery, "A"), format).replace(":", "").split("Loading list")
    stops, closing = stops.split("At the end of the route")
    for words in (
        "Crust & Co",
        "3 crates",
        "1 × crates",
        "Cash due 1,094.20 CHF",
        "Cash to collect 0.10 CHF",
    ):
        assert words in stops
    assert [stops.count(label) for label in ("Cash received", "Collected", "Not taken")] == [2, 1, 2]
    assert re.search("Cash due 1,094.20 CHF Cash received.* Bring back 9 crates Brought back", closing)
    assert "12 × Rye loaf" in stops
    assert "12 × Rye loaf" in loading
    assert re.search("12.5 rye loaf|rye loaf 12.5", loading, re.IGNORECASE)
    assert "777" not in stops + closing + loading


def test_a_failed_order_owes_nothing_and_a_plain_sheet_has_no_closing(bakery, clock):
    clock.set(f"{DATE} 11:00")
    call(bakery, "dispatch_routes", {"date": DATE})
    call(bakery, "update_delivery_status", {"delivery_id": "o1", "status": "failed"})
    assert sheet_of(bakery, "A").closing[0] == ("Cash due", "0.10 CHF")
    assert sheet_of(bakery, "C").closing == []


def test_a_shipment_is_paid_for_where_it_is_delivered():
    pickup, door = (line(1, stop=stop, kind="shipment", cash=5, units=1) for stop in ("pickup", "delivery"))
    assert (pickup.cash, pickup.blanks, door.cash, door.blanks) == ("", [], "5.00", ["Cash received"])


def test_each_sheet_of_a_file_is_in_its_drivers_language(bakery):
    sheets = [sheet_of(bakery, vehicle_id) for vehicle_id in "ABC"]
    english, german, french = (" ".join(page.extract_text().split()) for page in pages(*sheets))
    assert "Sunday 2026-08-30" in english
    for words in ("Sonntag, 30. August 2026", "bis 12:00", "1.200,5 kg", "62,80 CHF", "Seite 1 von 1"):
        assert words in german
    assert "Liste de chargement" in french
    assert re.findall('<article lang="(..)"', render(sheets, "html", Layout()).text) == ["en", "de", "fr"]
    assert re.findall("^## (L.*)", render(sheets, "md", Layout()).text, re.MULTILINE) == [
        *("Loading list", "Ladeliste", "Liste de chargement")
    ]


def test_csv_keeps_its_header_codes_and_numbers_in_any_language(bakery, clock):
    clock.set(f"{DATE} 11:00")
    call(bakery, "dispatch_routes", {"date": DATE})
    call(bakery, "update_delivery_status", {"delivery_id": "o2", "status": "delivered"})
    (row,) = csv.DictReader(io.StringIO(render([sheet_of(bakery, "B")], "csv", Layout()).text))
    names = "kind", "status", "weight_kg", "cash", "cash_received", "items.Rye loaf"
    assert [row[name] for name in names] == ["delivery", "delivered", "1200.5", "62.80", "", "12.0"]
    assert "777.77" not in row.values()


def test_a_broken_constraint_is_translated_for_the_driver_and_not_for_the_desk(bakery):
    call(bakery, "save_deliveries", {"deliveries": [{"id": "o2", "date": DATE, "windows": ["06:00-07:00"]}]})
    with speaking("de"):
        made, route = sheet_of(bakery, "B"), read_route(bakery, f"{DATE}-B")
        (violation,) = route.violations
        assert violation.message == f"o2 is {violation.amount:g} min late"
        assert made.lines[0].alerts == [f"o2: {violation.amount:g} Min. zu spät"]


@pytest.mark.parametrize(
    ("vehicle_id", "driver", "title"),
    [
        ("Anna", "anna", "Anna"),
        ("Anna", "Anna Meier", "Anna Meier"),
        ("Anna's van", "Anna", "Anna's van"),
        ("A", "A. Meier", "A · A. Meier"),
        ("Van", "Ivan", "Van · Ivan"),
    ],
)
def test_a_heading_names_the_driver_once(vehicle_id, driver, title):
    assert sheet(1, vehicle_id=vehicle_id, driver=driver).title == title


def test_a_hebrew_address_reads_from_the_right_and_programs_get_it_without_marks():
    made = sheet([line(1, stop="pickup", kind="shipment", pickup_address="12 הרצל", address="34 אלנבי")])
    html = render([made], "html", Layout()).text
    assert "<bdi>12 הרצל</bdi>" in html
    assert "To: \u206834 אלנבי\u2069" in html
    for format in ("md", "csv"):
        assert "To: 34 אלנבי" in render([made], format, Layout()).text

    lefts = {}
    pages(made)[0].extract_text(
        visitor_text=lambda text, matrix, *_: lefts.setdefault(text.strip(), matrix[4])
    )
    assert lefts["הרצל"] < lefts["12"]
    assert lefts["To:"] < lefts["אלנבי"] < lefts["34"]
