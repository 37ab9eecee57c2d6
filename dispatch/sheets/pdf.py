"""Sheets as one PDF, set by Typst. Each route starts a page and numbers its own pages."""

import io
import json
import re
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import typst
from zxingcpp import Barcode

from dispatch.core.errors import some
from dispatch.core.language import isolated, speaking
from dispatch.sheets import fonts
from dispatch.sheets.model import Layout, Sheet
from dispatch.sheets.page import page

_NOT_WORDS = "sketch", "code", "link"
_LONG_WORD = re.compile(r"[^\s\u0e00-\u0eff]{30,}")
# Typst needs about 0.3 MB a stop and keeps its last ten documents, so a large day is set in small parts.
_STOPS_AT_ONCE = 2500
_STOPS_A_PART = 200


def to_pdf(sheets: Sequence[Sheet], layout: Layout) -> tuple[bytes, list[str]]:
    """The document, and a warning if it has text that no installed font can print."""
    stops = sum(len(sheet.lines) for sheet in sheets)
    step = len(sheets) if stops <= _STOPS_AT_ONCE else max(1, len(sheets) * _STOPS_A_PART // stops)
    parts = [_typeset(sheets[start : start + step], layout) for start in range(0, len(sheets), step)]
    warnings = []
    if missing := sorted({character for _, unprintable in parts for character in unprintable}):
        warnings.append(
            f"No installed font has {some(missing, 12)}, so the PDF says [no font] in their place. Install "
            "a font for that script (Noto has most) and start routedesk again, or print the HTML sheet on "
            "another computer."
        )
    return _joined([document for document, _ in parts]), warnings


def _typeset(sheets: Sequence[Sheet], layout: Layout) -> tuple[bytes, set[str]]:
    pixels = bytearray()

    def draw(code: Barcode) -> str:
        """Its start and side in one file of pixels, which Typst takes in much faster than SVG."""
        image, start = code.to_image(scale=2, add_quiet_zones=False), len(pixels)
        pixels.extend(memoryview(image))
        return f"{start} {image.shape[0]}"

    pages = [page(sheet, layout.navigation, draw) for sheet in sheets]
    with speaking(sheets[0].language):
        texts = prepared(pages)
    data = json.dumps(
        {
            "title": f"{pages[0]['words']['sheets']} · {pages[0]['day']}",
            "paper": {"a4": "a4", "letter": "us-letter"}[layout.paper],
            "fonts": fonts.families(),
            "pages": texts,
        },
        ensure_ascii=False,
    )
    if missing := fonts.unprintable(set(data)):
        data = re.sub(f"[{''.join(missing)}]+", "[no font]", data)
    with TemporaryDirectory() as root:
        source = Path(root, "sheet.typ")
        source.write_bytes(files("dispatch.sheets").joinpath("templates/sheet.typ").read_bytes())
        Path(root, "codes").write_bytes(pixels)
        document = typst.compile(
            source, font_paths=fonts.installed(), sys_inputs={"data": data}, pdf_tags=False
        )
    return document, missing


def _joined(documents: list[bytes]) -> bytes:
    if len(documents) == 1:
        return documents[0]
    from pypdf import PdfWriter

    writer, file = PdfWriter(), io.BytesIO()
    for document in documents:
        writer.append(io.BytesIO(document))
    writer.write(file)
    return file.getvalue()


def prepared(value: Any) -> Any:
    """Give each text its own direction. Let a long word break, or Typst runs it over the next column."""
    if isinstance(value, str):
        return isolated(_LONG_WORD.sub(lambda word: "\u200b".join(re.findall(".{1,10}", word[0])), value))
    if isinstance(value, dict):
        return {key: item if key in _NOT_WORDS else prepared(item) for key, item in value.items()}
    return list(map(prepared, value)) if isinstance(value, list | tuple) else value
