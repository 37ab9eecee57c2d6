"""What the HTML and the PDF template both lay out: a sheet's words, its sketch and its QR codes."""

from collections.abc import Callable
from typing import TypedDict

from zxingcpp import Barcode, BarcodeFormat, create_barcode

from dispatch.sheets.line import SheetLine
from dispatch.sheets.loads import load_words
from dispatch.sheets.model import Sheet
from dispatch.sheets.navigation import Navigation, navigation_link
from dispatch.sheets.sketch import sketch

_NAME_CHARS = 150  # in a heading or a loading list
_WORDS = (
    "label",
    "delivery_id",
    "eta",
    "times",
    "title",
    "address",
    "phone",
    "details",
    "notes",
    "alerts",
    "outcome",
)

Cells = dict[str, object]  # the words of one line, by the names that the templates use, fit for JSON


class LoadingList(TypedDict):
    title: str
    total: str
    parcels: list[Cells]


class Page(TypedDict):
    title: str
    day: str
    edition: str
    facts: list[tuple[str, str]]
    notices: list[str]
    sketch: str
    link: str  # to the route's page, like `code`
    code: str
    doors_title: str
    rows: list[Cells]
    loadings: list[LoadingList]


def page(sheet: Sheet, navigation: Navigation, draw: Callable[[Barcode], str]) -> Page:
    return Page(
        title=_cut(sheet.title),
        day=sheet.day,
        edition=sheet.edition,
        facts=sheet.facts,
        notices=sheet.notices,
        sketch=sketch(sheet),
        link=sheet.url,
        code=draw(create_barcode(sheet.url, BarcodeFormat.QRCode, ec_level="M")) if sheet.url else "",
        doors_title="Deliver or collect" if sheet.has_pickups else "Deliver to",
        rows=[_row(sheet, line, navigation, draw) for line in sheet.lines],
        loadings=[
            LoadingList(title=_cut(each.title), total=each.total, parcels=list(map(_parcel, each.parcels)))
            for each in sheet.loadings
        ],
    )


def _row(sheet: Sheet, line: SheetLine, navigation: Navigation, draw: Callable[[Barcode], str]) -> Cells:
    link = code = ""
    if line.visit.point and not line.outcome:
        link = navigation_link(line.visit.point, navigation, sheet.course.profile)
        code = draw(create_barcode(link, BarcodeFormat.QRCode, ec_level="L"))
    words = {name: getattr(line, name) for name in _WORDS}
    return words | {
        "other_end": sheet.other_end(line),
        "moved": sheet.moved_at(line),
        "link": link,
        "code": code,
    }


def _parcel(line: SheetLine) -> Cells:
    words = {
        "name": _cut(line.name),
        "goods": _cut(line.goods),
        "load": ", ".join(load_words([line.visit.load])),
    }
    return {"label": line.label, "delivery_id": line.delivery_id, **words}


def _cut(name: str) -> str:
    return name if len(name) <= _NAME_CHARS else name[: _NAME_CHARS - 1] + "…"
