"""What the HTML and the PDF template both lay out: a sheet's words, its sketch and its QR codes."""

from collections.abc import Callable
from typing import TypedDict

from zxingcpp import Barcode, BarcodeFormat, create_barcode

from dispatch.core.language import _, isolated, pgettext, speaking
from dispatch.sheets.line import SheetLine
from dispatch.sheets.model import Loading, Sheet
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
    "notes",
    "alerts",
    "outcome",
)

Cells = dict[str, object]  # the words of one line, by the names that the templates use, fit for JSON


class LoadingList(TypedDict):
    title: str
    total: str
    products: list[tuple[str, str]]
    parcels: list[Cells]


class Page(TypedDict):
    language: str
    words: dict[str, str]  # the templates' own
    business: str
    title: str
    day: str
    edition: str
    facts: list[tuple[str, str]]
    notices: list[str]
    sketch: str
    link: str  # to the route's page, like `code`
    code: str
    columns: list[str]
    rows: list[Cells]
    closing: list[tuple[str, str]]
    loadings: list[LoadingList]


def page(sheet: Sheet, navigation: Navigation, draw: Callable[[Barcode], str]) -> Page:
    with speaking(sheet.language):
        return _page(sheet, navigation, draw)


def _page(sheet: Sheet, navigation: Navigation, draw: Callable[[Barcode], str]) -> Page:
    return Page(
        language=sheet.language,
        words={
            "sheets": _("Route sheets"),
            "scan": _("Scan to report from your phone"),
            "phone": pgettext("before a phone number", "Tel."),
            "closing": _("At the end of the route"),
            "products": _("In all"),
            "loading_list": _("Loading list"),
            "loading_order": _("Load in this order: the last stop goes in first"),
            "page_number": _("Page {page} of {pages}", page="{page}", pages="{pages}"),
        },
        business=sheet.business_name,
        title=_cut(sheet.title),
        day=sheet.day,
        edition=sheet.edition,
        facts=sheet.facts,
        notices=sheet.notices,
        sketch=sketch(sheet),
        link=sheet.url,
        code=draw(create_barcode(sheet.url, BarcodeFormat.QRCode, ec_level="M")) if sheet.url else "",
        columns=[
            "#",
            _("ETA, window"),
            _("Deliver or collect") if sheet.has_pickups else _("Deliver to"),
            pgettext("goods", "Load"),
            pgettext("above a QR code", "Navigate"),
            _("Outcome"),
        ],
        rows=[_row(sheet, line, navigation, draw) for line in sheet.lines],
        closing=sheet.closing,
        loadings=[_loading_list(sheet, loading) for loading in sheet.loadings],
    )


def _row(sheet: Sheet, line: SheetLine, navigation: Navigation, draw: Callable[[Barcode], str]) -> Cells:
    link = code = ""
    if line.visit.point and not line.outcome:
        link = navigation_link(line.visit.point, navigation, sheet.course.profile)
        code = draw(create_barcode(link, BarcodeFormat.QRCode, ec_level="L"))
    words = {name: getattr(line, name) for name in _WORDS}
    return words | {
        "order": _("Order {order}", order=line.delivery_id) if line.delivery_id else "",
        "details": [(isolated(label), text) for label, text in line.details],
        "boxes": _boxes(line),
        "other_end": sheet.other_end(line),
        "moved": sheet.moved_at(line),
        "link": link,
        "code": code,
    }


def _boxes(line: SheetLine) -> list[list[str]]:
    """Return the rows of boxes in which a driver on paper says how an open stop went."""
    if line.outcome or not line.delivery_id:
        return []
    # Products are written by name, so they get a row of their own. A number fits beside another box.
    labels = [*line.blanks, _("Failed because")]
    last = [[label] for label in labels[-2:]] if line.items else [labels[-2:]]
    return [row for row in ([_("Time"), _("Signature")], labels[:-2], *last) if row]


def _loading_list(sheet: Sheet, loading: Loading) -> LoadingList:
    parcels: list[Cells] = [
        {
            "label": line.label,
            "delivery_id": line.delivery_id,
            "name": _cut(line.name),
            "goods": line.goods,
            "load": sheet.in_words([line.visit.load]),
        }
        for line in loading.parcels
    ]
    return LoadingList(
        title=_cut(loading.title), total=loading.total, products=loading.products, parcels=parcels
    )


def _cut(name: str) -> str:
    return name if len(name) <= _NAME_CHARS else name[: _NAME_CHARS - 1] + "…"
