"""Sheets as one PDF, set by Typst. Each route starts a page and numbers its own pages."""

import json
import re
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import typst
from zxingcpp import Barcode

from dispatch.sheets import fonts
from dispatch.sheets.model import Layout, Sheet
from dispatch.sheets.page import page

_NOT_WORDS = "sketch", "code", "link"
_LONG_WORD = re.compile(r"[^\s\u0e00-\u0eff]{30,}")


def to_pdf(sheets: Sequence[Sheet], layout: Layout) -> tuple[bytes, list[str]]:
    """The document, and a warning if it has text that no installed font can print."""
    pixels = bytearray()

    def draw(code: Barcode) -> str:
        """Its start and side in one file of pixels, which Typst takes in much faster than SVG."""
        image, start = code.to_image(scale=2, add_quiet_zones=False), len(pixels)
        pixels.extend(memoryview(image))
        return f"{start} {image.shape[0]}"

    pages = [_breakable(page(sheet, layout.navigation, draw)) for sheet in sheets]
    data = json.dumps(
        {
            "title": f"Route sheets · {sheets[0].day}",
            "paper": {"a4": "a4", "letter": "us-letter"}[layout.paper],
            "fonts": fonts.families(),
            "pages": pages,
        },
        ensure_ascii=False,
    )
    warnings = []
    if missing := "".join(sorted(fonts.unprintable(set(data)))):
        data = re.sub(f"[{missing}]+", "[no font]", data)
        warnings.append(
            f"No installed font has {' '.join(missing[:12])}{' and more' * (len(missing) > 12)}, so the PDF "
            "says [no font] in their place. Install a font for that script (Noto has them all) and start "
            "routedesk again, or print the HTML sheet on another computer."
        )
    return _typeset(data, pixels), warnings


def _typeset(data: str, pixels: bytearray) -> bytes:
    with TemporaryDirectory() as root:
        source = Path(root, "sheet.typ")
        source.write_bytes(files("dispatch.sheets").joinpath("templates/sheet.typ").read_bytes())
        Path(root, "codes").write_bytes(pixels)
        return typst.compile(source, font_paths=fonts.installed(), sys_inputs={"data": data}, pdf_tags=False)


def _breakable(value: Any) -> Any:
    """Typst lets a word that is wider than its column run over the next, so offer it places to break."""
    if isinstance(value, str):
        return _LONG_WORD.sub(lambda word: "\u200b".join(re.findall(".{1,10}", word[0])), value)
    if isinstance(value, dict):
        return {key: item if key in _NOT_WORDS else _breakable(item) for key, item in value.items()}
    return list(map(_breakable, value)) if isinstance(value, list | tuple) else value
