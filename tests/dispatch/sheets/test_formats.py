import csv
import io
import re
import shutil
import subprocess
from base64 import b64decode
from dataclasses import replace

import pytest
import typst
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from zxingcpp import read_barcode

from dispatch.core.arguments import clean_text
from dispatch.sheets import fonts, pdf
from dispatch.sheets.formats import render
from dispatch.sheets.model import Layout
from tests.dispatch.sheets.made_up import DEPOT, MORNING, line, pages, pause, sheet, shown

AWKWARD = [
    "Apto [/b] 3",
    "=1+1",
    "<b>",
    "a|b",
    "#pagebreak()",
    "{{ 7*7 }}",
    "*x* _y_ $z$",
    "&lt; \\",
    '"q" // c',
]
HOME = (14.63, -90.55)
PARCEL = {"units": 1, "weight_kg": 3}
CASH = (("COD", "62.80"), ("Floor", "3, no lift"))
TWO_TRIPS = sheet(
    [
        line(1, status="delivered", units=1, weight_kg=10),
        line(2, units=2, weight_kg=None, late_min=12),
        pause(3, "break"),
        pause(4, "handover", "VAN-2", DEPOT),
        line(5, loaded_at=4, units=1, weight_kg=1.5),
        line(6, loaded_at=4, units=1, weight_kg=2),
    ]
)
THERE_AND_BACK = sheet(
    [
        pause(0, "start", point=HOME, times=("07:30", "07:30")),
        pause(1, "load", "Bodega", DEPOT),
        line(
            2,
            loaded_at=1,
            units=2,
            weight_kg=90,
            amounts=(("m3", 0.45),),
            collect=(("units", 9),),
            details=CASH,
        ),
        line(
            3,
            stop="pickup",
            kind="shipment",
            id="J-1",
            address="Far End 1",
            pickup_address="Shop 2",
            **PARCEL,
        ),
        line(4, stop="pickup", kind="pickup", customer="Rita", status="collected", units=1, weight_kg=20),
        line(5, kind="shipment", id="J-1", pickup_address="Shop 2", **PARCEL, loaded_at=None),
        line(6, loaded_at=1, status="failed", **PARCEL, collect=(("units", 100),)),
        line(7, loaded_at=1, id="D-006", **PARCEL),
        replace(
            pause(8, "load", "Bodega", DEPOT),
            only_unloads=True,
            unloads=({"units": 9}, {"units": 1, "kg": 20}),
        ),
        pause(9, "end", point=HOME, times=("16:10", "16:10")),
    ],
    returns=False,
)


@pytest.mark.parametrize("format", ["md", "csv", "html", "pdf"])
def test_every_format_has_what_a_driver_needs_in_order(format):
    text = shown(TWO_TRIPS, format)
    stop = line(5, windows=MORNING, notes="Ring twice")
    whole = shown(sheet([stop]), format)
    for fact in (
        "Lucía Peña",
        "VAN-1",
        "2026-08-30",
        stop.eta,
        stop.window,
        stop.name,
        stop.address,
        stop.phone,
    ):
        assert fact in whole
    assert "Ring twice" in whole
    order = ["D-001", "12 min late", "Break", "Take over parcels from VAN-2", "D-005", "D-006"]
    assert sorted(order, key=text.index) == order
    assert "Магазин «Берёзка»" in text


@pytest.mark.parametrize("format", ["md", "html", "pdf"])
def test_the_loading_list_is_in_reverse_for_each_trip(format):
    stops, loading = shown(TWO_TRIPS, format).split("Loading list")
    assert re.findall(r"D-\d+|Stop 4", loading) == ["D-002", "D-001", "Stop 4", "D-006", "D-005"]
    assert "revision 7" in stops
    assert "5 units, over 13.5 kg" in stops
    assert "Weight unknown for 1 of 4 deliveries" in stops


def test_a_sheet_without_any_weight_says_nothing_of_weights():
    assert "Weight" not in shown(sheet([line(1, units=2, weight_kg=None)]), "md")


@pytest.mark.parametrize("format", ["md", "html", "pdf"])
def test_a_sheet_says_what_to_collect_and_where_it_goes(format):
    stops, loading = shown(THERE_AND_BACK, format).replace(",", "").split("Loading list")
    for words in (
        "Deliveries 3 Pickups 2",
        "Load 3 units 93 kg 0.45 m³ Bring back 10 units over 20 kg",
        "Collect 9 units",
        "COD 62.80",
        "Floor 3 no lift",
        "To stop 5 Far End 1",
        "From stop 3 Shop 2",
        "Collect from Rita",
        "Collected",
        "Unload at Bodega",
        "Unload 10 units over 20 kg",
    ):
        assert words in stops.replace(":", "")
    assert re.findall(r"[DJ]-\d+|Stop \d", loading) == ["Stop 1", "D-006", "D-002"]


@pytest.mark.parametrize("format", ["md", "csv", "html", "pdf"])
def test_a_plain_day_has_no_word_of_collecting(format):
    assert not re.search("collect|pickup|bring back|unload|details|amounts", shown(TWO_TRIPS, format).lower())


def test_csv_adds_columns_for_what_is_used_after_the_usual_ones():
    rows = list(csv.DictReader(io.StringIO(render([THERE_AND_BACK], "csv", Layout()).text)))
    assert list(rows[2].items())[-7:] == [
        *(("signature", ""), ("number", "2"), ("amounts.m3", "0.45"), ("collect.units", "9")),
        *(("details.COD", "62.80"), ("details.Floor", "3, no lift"), ("collected", "")),
    ]
    assert [row["kind"] for row in rows[:4]] == ["start", "load", "delivery", "pickup"]


def test_a_start_and_an_end_away_from_the_depot_have_links():
    assert render([THERE_AND_BACK], "html", Layout()).text.count("destination=14.63000,-90.55000") == 2


@pytest.mark.parametrize("format", ["md", "csv", "html", "pdf"])
@pytest.mark.parametrize("text", AWKWARD)
def test_users_text_stays_text(format, text):
    fields = ("customer", "id", "address", "phone", "notes")
    details = ((f"{text} label", f"{text} value"),)
    stop = line(1, details=details, **{field: f"{text} {field}" for field in fields})
    seen = shown(sheet([stop], driver=f"{text} driver", vehicle_id=f"{text} van"), format)
    for field in (*fields, "driver", "van", "label", "value"):
        assert f"{text} {field}" in seen


@given(st.text(" ab1_*`[]()<>|~&;#!\\$-", min_size=1).map(clean_text).filter(bool))
def test_markdown_shows_any_text_as_it_is(text):
    seen = shown(sheet([line(1, address=text, phone="PHONE", customer="NAME")], driver=text), "md")
    assert " ".join(f"NAME {text} PHONE".split()) in seen
    assert " ".join(f"{text} Sunday".split()) in seen


def test_csv_gives_a_spreadsheet_no_formula_and_keeps_numbers():
    rendered = render([sheet([line(1, customer="=1+1", notes="@x", address="-2+3")])], "csv", Layout())
    (row,) = csv.DictReader(io.StringIO(rendered.file.decode("utf-8-sig")))
    assert [row[name] for name in ("customer", "notes", "address")] == ["'=1+1", "'@x", "'-2+3"]
    assert row["phone"] == "'+502 5555 0001"
    assert float(row["lon"]) < 0
    assert rendered.file.startswith(b"\xef\xbb\xbf")


@pytest.mark.parametrize("in_parts", [False, True])
def test_each_route_has_its_own_pages_with_headers_and_numbers(in_parts, monkeypatch):
    if in_parts:
        monkeypatch.setattr(pdf, "_STOPS_AT_ONCE", 10)
        monkeypatch.setattr(pdf, "_STOPS_A_PART", 10)
    texts = [page.extract_text() for page in pages(sheet(30), sheet(2, vehicle_id="VAN-2"))]
    *long, short = texts
    assert len(long) > 2
    for number, text in enumerate(long, 1):
        assert f"Page {number} of {len(long)}" in text
        assert "VAN-1" in text
        assert "Signature" in text or "Tel." not in text
    assert "VAN-2" in short
    assert "Page 1 of 1" in short


@pytest.mark.parametrize(("paper", "points"), [("a4", (595, 842)), ("letter", (612, 792))])
def test_paper_sizes(paper, points):
    box = pages(sheet(1), paper=paper)[0].mediabox
    assert (round(box.width), round(box.height)) == points
    assert f"size: {paper};" in render([sheet(1)], "html", Layout(paper)).text


WORDS = " ".join(f"W{number}" for number in range(400))
LONGEST = {
    "one stop": sheet(
        [line(1, customer=WORDS, address=WORDS, phone=WORDS, notes=f"{WORDS} {'x' * 200} END")]
    ),
    "customer": sheet([line(1, customer="WWWWWWWWWWW " * 160, notes="END")]),
    "details": sheet([line(1, details=(*((f"L{number}", "1") for number in range(90)), ("L", "END")))]),
    "heading": sheet([line(1, notes="END")], driver=WORDS, depot=WORDS),
    "loading list": sheet([line(n, id=f"{n} {WORDS[:95]}", notes="END") for n in range(1, 41)]),
}


@pytest.mark.parametrize("font", [None, "Libertinus Serif", "DejaVu Sans Mono"])
@pytest.mark.parametrize("long", LONGEST)
def test_the_longest_texts_stay_on_the_paper(long, font, monkeypatch):
    """In the system's font, and in a narrow and a wide one that come with Typst."""
    if font:
        monkeypatch.setattr(fonts, "families", lambda: [font])
    heights = []

    def note(text, matrix, *_):
        if text.strip():
            heights.append(matrix[5])

    assert "END" in " ".join(page.extract_text(visitor_text=note) for page in pages(LONGEST[long]))
    assert 15 < min(heights) < max(heights) < 830


@pytest.mark.parametrize("lines", [[], [line(1, point=DEPOT)], [pause(1, "break")]])
def test_a_route_without_extent_still_prints(lines):
    assert len(pages(sheet(lines))) == 1


def test_without_system_fonts_cyrillic_prints_and_chinese_is_reported(monkeypatch):
    monkeypatch.setattr(fonts, "installed", lambda: typst.Fonts(include_system_fonts=False))
    made = sheet([line(1, customer="北京 Берёзка", notes="ok น้ำ")])
    (warning,) = render([made], "pdf", Layout()).warnings
    assert all(character in warning for character in "北京น้")
    assert "[no font] Берёзка" in shown(made, "pdf")


def test_marks_of_direction_and_french_spaces_need_no_system_font(monkeypatch):
    monkeypatch.setattr(fonts, "installed", lambda: typst.Fonts(include_system_fonts=False))
    made = sheet([line(1, address="הרצל 12", weight_kg=1200)], language="fr")
    assert render([made], "pdf", Layout()).warnings == []


def test_with_a_system_font_chinese_prints():
    if not any("CJK" in family for family in fonts.installed().families()):
        pytest.skip("no CJK font is installed")
    made = sheet([line(1, customer="北京烤鸭店")])
    assert render([made], "pdf", Layout()).warnings == []
    assert "北京烤鸭店" in shown(made, "pdf")


@pytest.mark.skipif(
    not (shutil.which("pdftoppm") and shutil.which("zbarimg")), reason="needs poppler and zbar"
)
def test_the_printed_codes_scan_to_the_stops_still_ahead(tmp_path):
    (tmp_path / "sheet.pdf").write_bytes(render([TWO_TRIPS], "pdf", Layout()).file)
    subprocess.run(
        ["pdftoppm", "-r", "250", "-gray", "-singlefile", "sheet.pdf", "page"], cwd=tmp_path, check=True
    )
    scanned = subprocess.run(
        ["zbarimg", "-q", "--raw", "page.pgm"], cwd=tmp_path, capture_output=True, text=True
    )
    ahead = [stop.visit.point for stop in TWO_TRIPS.lines[1:] if stop.visit.point]
    links = {f"https://www.google.com/maps/dir/?api=1&destination={lat:.5f},{lon:.5f}" for lat, lon in ahead}
    assert set(scanned.stdout.split()) == links


def test_the_link_and_the_code_in_html_open_the_chosen_app():
    html = render([sheet([line(1, point=DEPOT)])], "html", Layout(navigation="waze")).text
    assert 'href="https://waze.com/ul?ll=14.60000,-90.53000&amp;navigate=yes"' in html
    image = Image.open(io.BytesIO(b64decode(re.search(r'base64,([^"]*)', html)[1])))
    assert read_barcode(image).text == "https://waze.com/ul?ll=14.60000,-90.53000&navigate=yes"
