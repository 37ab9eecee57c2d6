"""What the HTML and the PDF template both lay out: a sheet's words, its sketch and its QR codes."""

from collections.abc import Callable
from typing import TypedDict

from zxingcpp import Barcode, BarcodeFormat, create_barcode

from data.records.orders import Details
from dispatch.sheets.loads import load_words
from dispatch.sheets.model import Line, Moved, Navigation, Sheet, navigation_link
from dispatch.sheets.sketch import sketch

_NAME_CHARS = 150  # in a heading or a loading list


class Row(TypedDict):
    position: str
    door: bool
    eta: str
    times: list[str]
    title: str
    order: str
    address: str
    other_end: str
    phone: str
    details: Details
    notes: str
    alerts: list[str]
    moved: list[Moved]
    outcome: str
    link: str
    code: str


class Parcel(TypedDict):
    position: str
    order: str
    name: str
    goods: str
    load: str


class LoadingList(TypedDict):
    title: str
    total: str
    parcels: list[Parcel]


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
    rows: list[Row]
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


def _row(sheet: Sheet, line: Line, navigation: Navigation, draw: Callable[[Barcode], str]) -> Row:
    link = code = ""
    if line.point and not line.outcome:
        link = navigation_link(line.point, navigation)
        code = draw(create_barcode(link, BarcodeFormat.QRCode, ec_level="L"))
    return Row(
        position=line.label,
        door=bool(line.delivery_id),
        eta=line.eta,
        times=line.times,
        title=line.title,
        order=line.delivery_id,
        address=line.address,
        other_end=sheet.other_end(line),
        phone=line.phone,
        details=line.details,
        notes=line.notes,
        alerts=list(line.alerts),
        moved=sheet.moved_at(line),
        outcome=line.outcome,
        link=link,
        code=code,
    )


def _parcel(line: Line) -> Parcel:
    load = ", ".join(load_words([line.load]))
    return Parcel(
        position=line.label, order=line.delivery_id, name=_cut(line.name), goods=_cut(line.goods), load=load
    )


def _cut(name: str) -> str:
    return name if len(name) <= _NAME_CHARS else name[: _NAME_CHARS - 1] + "…"
