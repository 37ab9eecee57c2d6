"""What the HTML and the PDF template both lay out: a sheet's words, its sketch and its QR codes."""

from collections.abc import Callable
from typing import TypedDict

from zxingcpp import Barcode, BarcodeFormat, create_barcode

from dispatch.sheets.model import Line, Navigation, Sheet, load_of
from dispatch.sheets.sketch import sketch

_LINKS: dict[Navigation, str] = {
    "google": "https://www.google.com/maps/dir/?api=1&destination={}",
    "apple": "https://maps.apple.com/?daddr={}",
    "waze": "https://waze.com/ul?ll={}&navigate=yes",
    "geo": "geo:{0}?q={0}",
}


class Row(TypedDict):
    position: str
    delivery: bool
    eta: str
    times: list[str]
    title: str
    order: str
    address: str
    phone: str
    notes: str
    alerts: list[str]
    load: list[str]
    outcome: str
    link: str
    code: str


class Parcel(TypedDict):
    position: str
    order: str
    name: str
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
    rows: list[Row]
    loadings: list[LoadingList]


def page(sheet: Sheet, navigation: Navigation, draw: Callable[[Barcode], str]) -> Page:
    return Page(
        title=sheet.title,
        day=sheet.day,
        edition=sheet.edition,
        facts=[(label, value) for label, value in sheet.facts if value],
        notices=sheet.notices,
        sketch=sketch(sheet),
        rows=[_row(sheet, line, navigation, draw) for line in sheet.lines],
        loadings=[
            LoadingList(title=title, total=", ".join(load_of(parcels)), parcels=list(map(_parcel, parcels)))
            for title, parcels in sheet.loadings
        ],
    )


def _row(sheet: Sheet, line: Line, navigation: Navigation, draw: Callable[[Barcode], str]) -> Row:
    delivery = line.kind == "delivery"
    link = code = ""
    if line.point and not line.outcome:
        link = _LINKS[navigation].format("{:.5f},{:.5f}".format(*line.point))
        code = draw(create_barcode(link, BarcodeFormat.QRCode, ec_level="L"))
    return Row(
        position=str(line.position),
        delivery=delivery,
        eta=line.eta,
        times=line.window.split(", ") if delivery else [f"until {line.departure}"],
        title=line.title,
        order=line.delivery_id,
        address=line.address,
        phone=line.phone,
        notes=line.notes,
        alerts=list(line.alerts),
        load=sheet.load_at(line),
        outcome=line.outcome,
        link=link,
        code=code,
    )


def _parcel(line: Line) -> Parcel:
    load = ", ".join(load_of([line]))
    return Parcel(position=str(line.position), order=line.delivery_id, name=line.name, load=load)
