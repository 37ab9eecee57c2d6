"""Sheets as one self-contained HTML page that prints like the PDF."""

import base64
import io
from collections.abc import Sequence
from functools import cache

import jinja2
from PIL import Image
from zxingcpp import Barcode

from dispatch.sheets.model import Layout, Sheet
from dispatch.sheets.page import page


def to_html(sheets: Sequence[Sheet], layout: Layout) -> str:
    pages = [page(sheet, layout.navigation, _png) for sheet in sheets]
    return _template().render(pages=pages, paper=layout.paper)


def _png(code: Barcode) -> str:
    """A sixth of the size of SVG, so that a short sheet fits in a tool's result."""
    file = io.BytesIO()
    Image.fromarray(code.to_image(scale=4, add_quiet_zones=False)).convert("1").save(file, "png")
    return f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"


@cache
def _template() -> jinja2.Template:
    loader = jinja2.PackageLoader("dispatch.sheets")
    environment = jinja2.Environment(
        loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )
    return environment.get_template("sheet.html")
