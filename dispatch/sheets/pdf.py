"""Sheets as one PDF, set by Typst. Each route starts a page and numbers its own pages."""

import io
import json
import re
from collections.abc import Sequence
from importlib.resources import files
from typing import Any

import segno
import typst

from dispatch.sheets import fonts
from dispatch.sheets.model import Layout, Sheet
from dispatch.sheets.page import page

_NOT_WORDS = "sketch", "code", "link"
_LONG_WORD = re.compile(r"[^\s\u0e00-\u0eff]{30,}")


def to_pdf(sheets: Sequence[Sheet], layout: Layout) -> tuple[bytes, list[str]]:
    """The document, and a warning if it has text that no installed font can print."""
    pages = [_breakable(page(sheet, layout.navigation, _svg)) for sheet in sheets]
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
    template = files(__package__).joinpath("templates/sheet.typ").read_bytes()
    document = typst.compile(
        template, font_paths=fonts.installed(), sys_inputs={"data": data}, pdf_tags=False
    )
    return document, warnings


def _svg(code: segno.QRCode) -> str:
    drawing = io.BytesIO()
    code.save(drawing, kind="svg", border=0, xmldecl=False)
    return drawing.getvalue().decode()


def _breakable(value: Any) -> Any:
    """Typst lets a word that is wider than its column run over the next, so offer it places to break."""
    if isinstance(value, str):
        return _LONG_WORD.sub(lambda word: "\u200b".join(re.findall(".{1,10}", word[0])), value)
    if isinstance(value, dict):
        return {key: item if key in _NOT_WORDS else _breakable(item) for key, item in value.items()}
    return list(map(_breakable, value)) if isinstance(value, list | tuple) else value
