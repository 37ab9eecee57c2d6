"""What is kept as text, and whether the driver sees it or only the office."""

import re

from dispatch.core.errors import some
from dispatch.importing.columns.column import Column, Layout
from dispatch.importing.columns.fields import Keeping
from dispatch.importing.columns.header import read_header
from dispatch.importing.columns.subjects.loads import pieces_column
from dispatch.importing.vocabulary import any_of
from dispatch.places.folding import fold

_ENTRY = re.compile(r"\b([^\W\d][\w ]{0,30})[:=] ?(?:[^,;|\n]|,(?=\d))*,? ?")
_PRICE = re.compile(r" ?[-@(]? ?(?:[$€£] ?\d[\d.,]{0,12}(?<=\d)|\b\d[\d.,]{0,12} ?[$€£])\)?")
_DOOR_CODE = re.compile(
    rf"\b({any_of('cell', 'access')})\b[^\d.,;]{{1,8}}?([#*]?[a-z]?\d[\w#*]*(?:[- ]\d+)*)"
)
_OF_PLANS = ("time", "window", "weight", "volume", "parcels", "quantity", "load", "status", "type", "address")


def settle_details(layout: Layout) -> None:
    """Of the columns that have a field."""
    for column in layout.of("method", "payment_status"):
        column.kept = "office_details"
    for column in layout.of("product"):
        column.kept = "office_details" if column.profile.priced else "details"
        if column.profile.priced:
            _list_products(layout, column)
    if layout.is_shop_export:
        _hide_bookkeeping(layout)


def keep_leftovers(layout: Layout, left: list[Column]) -> None:
    for column in left:
        column.kept = None if column.settled else _keeping(layout, column)
        if column.kept == "office_details" and column.words.has("notes"):
            _show_door_codes(layout, column)
    if passed := [f"'{each.header}'" for each in left if each.kept and _may_affect_plan(each)]:
        layout.notes.append(f"Kept as text, and not planned with: {some(passed)}.")


def _list_products(layout: Layout, column: Column) -> None:
    """The driver gets a list such as "Name: Tea, Qty: 2, Price: 4.50" without its bookkeeping."""

    def unpriced(entry: re.Match[str]) -> str:
        return "" if read_header(entry[1]).has("money", "sku", "id", "weight", "total") else entry[0]

    cells = [_PRICE.sub("", _ENTRY.sub(unpriced, cell[:2000])).strip(" ,;") for cell in column.cells]
    if any(cells) and not any(re.search(r"\d[.,]\d\d\b|[$€£]", cell) for cell in cells):
        layout.derive(column, cells, label="Products")


def _show_door_codes(layout: Layout, column: Column) -> None:
    """Private notes stay in the office, but without a code in them the driver cannot get in."""
    found = {cell: _DOOR_CODE.findall(fold(cell[:2000])) for cell in set(column.cells)}
    if any(found.values()):
        cells = ["; ".join(f"{what} {code.upper()}" for what, code in found[cell]) for cell in column.cells]
        layout.derive(column, cells, label="To get in")
        layout.notes.append(f"Of column '{column.header}', the driver sees only the door codes.")


def _hide_bookkeeping(layout: Layout) -> None:
    """Beside the customer's note, a shop's "Order notes" log its payments. Its one account is a ledger's."""
    notes = layout.inferred("notes")
    if any(column.words.has("customer", "shipping") for column in notes):
        for column in notes:
            if column.words.has("order"):
                column.keep_as("office_details")
    for column in layout.inferred("account"):
        if column.profile.whole and not column.profile.varied:
            column.keep_as("office_details")


def _may_affect_plan(column: Column) -> bool:
    named = column.words.has(*_OF_PLANS) or bool(column.profile.clocks)
    return column.filled and named and not column.is_clerical


def _keeping(layout: Layout, column: Column) -> Keeping:
    """Of a shop's export the driver sees only what is known to help; of another sheet, what is not money."""
    words = column.words
    owed = words.has("collect") and column.profile.money and not words.has("return", "payment", "money")
    if (words.has("cash") or owed) and not words.says("billing"):
        return "details"
    if column.is_clerical or words.has("payment", "money", "billing", "buyer") or column.profile.money:
        return "office_details"
    if column is pieces_column(layout):
        return "office_details" if layout.filled("product") else "details"  # or else it is with its product
    if (
        words.has("door", "portions")
        or (column.candidate == "units" and words.has("parcels") and not layout.is_shop_export)
        or column.candidate in ("notes", "product")
        or (words.has("pickup") and not layout.is_shop_export)
    ):
        return "details"
    clerical = words.says(
        "id", "reference", "tracking", "total", "status", "date", "email", "type", "fulfilment"
    )
    unexplained = column.profile.flags and not words.has("item", "collect", "skills", "service", "parcels")
    goods = words.has(
        "parcels", "pallets", "quantity", "weight", "volume", "collect", "phone", "flat", "house"
    )
    if unexplained or (column.profile.maybe_money and not goods):  # "yes" may say that it is paid
        return "office_details"
    rival = column.candidate is not None and words.understood
    known = words.understood and clerical and not words.has("item", "vehicle")
    return "office_details" if layout.is_shop_export or known or rival else "details"
