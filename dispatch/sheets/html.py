"""Sheets as one self-contained HTML page that prints like the PDF."""

from collections.abc import Sequence
from functools import cache

import jinja2

from dispatch.sheets.model import Layout, Sheet
from dispatch.sheets.page import page


def to_html(sheets: Sequence[Sheet], layout: Layout) -> str:
    pages = [
        page(sheet, layout.navigation, lambda code: code.png_data_uri(scale=4, border=0)) for sheet in sheets
    ]
    return _template().render(pages=pages, paper=layout.paper)


@cache
def _template() -> jinja2.Template:
    loader = jinja2.PackageLoader("dispatch.sheets")
    environment = jinja2.Environment(
        loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )
    return environment.get_template("sheet.html")
