import io
import shutil

import pytest
from pypdf import PdfReader

from dispatch.sheets.formats import render
from dispatch.sheets.model import Layout
from tests.dispatch.sheets.made_up import line, sheet

playwright = pytest.importorskip("playwright.sync_api")
pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")

QUIET = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]


def test_every_printed_page_names_its_route_also_in_a_long_loading_list():
    made = sheet([line(1, items=tuple((f"P{number}", 1) for number in range(45)))], language="de")
    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET).new_page()
        page.set_content(render([made], "html", Layout()).text)
        page.add_style_tag(content="@page { size: 210mm 105mm; }")  # so that a short list fills two pages
        document = page.pdf(prefer_css_page_size=True)
    printed = [each.extract_text() for each in PdfReader(io.BytesIO(document)).pages]
    assert sum("Ladeliste" in text for text in printed) > 1
    assert "Unterschrift" not in printed[-1]
    for number, text in enumerate(printed, 1):
        assert "VAN-1" in text
        assert f"Seite {number} von {len(printed)}" in text
