"""Sheets in the format that was asked for. Each format's libraries load only when it is used."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from dispatch.sheets.model import Layout, Sheet
from dispatch.sheets.plain import to_csv, to_markdown

Format = Literal["md", "csv", "html", "pdf"]


class Rendered(NamedTuple):
    file: bytes
    text: str | None = None  # a PDF has none
    warnings: Sequence[str] = ()


def render(sheets: Sequence[Sheet], format: Format, layout: Layout) -> Rendered:
    if format == "pdf":
        from dispatch.sheets.pdf import to_pdf

        document, warnings = to_pdf(sheets, layout)
        return Rendered(document, None, warnings)
    if format == "html":
        from dispatch.sheets.html import to_html

        text = to_html(sheets, layout)
    else:
        text = to_markdown(sheets) if format == "md" else to_csv(sheets)
    # Without the byte-order mark, Excel takes UTF-8 for the system's old code page.
    return Rendered(text.encode("utf-8-sig" if format == "csv" else "utf-8"), text)
