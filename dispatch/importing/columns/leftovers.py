"""Columns that no field took. One that looks like a time, place, load, status or type is asked about, and
the rest are kept as text, for the driver or for the office.
"""

import re

from dispatch.errors import some
from dispatch.importing.columns.certainty import question_gaps
from dispatch.importing.columns.column import Column, Keeping, Layout
from dispatch.importing.columns.doubts import doubt_about
from dispatch.importing.columns.header import read_header
from dispatch.importing.columns.loads import pieces_column
from dispatch.importing.values.states import STOP_TYPES, is_ticked, role_among, state_of
from dispatch.places.folding import fold

_ENTRY = re.compile(r"\b([^\W\d][\w ]{0,30})[:=] ?(?:[^,;|\n]|,(?=\d))*,? ?")
_PRICE = re.compile(r" ?[-@(]? ?(?:[$€£] ?\d[\d.,]{0,12}(?<=\d)|\b\d[\d.,]{0,12} ?[$€£])\)?")
_WEIGHTY = ("time", "window", "weight", "volume", "parcels", "quantity", "load", "status", "type", "address")


def settle_leftovers(layout: Layout) -> None:
    if layout.kind == "deliveries":
        _check_fleet(layout)
        _check_words(layout)
        for column in layout.of("method", "payment_status"):
            column.kept = "office_details"
        for column in layout.of("product"):
            column.kept = "office_details" if column.sample.priced else "details"
            if column.sample.priced:
                _list_products(layout, column)
        _hide_the_shops_notes(layout)
        _show_cash(layout)
    left = [column for column in layout.columns if not (column.use or column.fixed or layout.is_an_export)]
    for column in left:
        if column.filled and (doubt := doubt_about(layout, column)):
            layout.ask_about(column, *doubt)
    if layout.kind == "deliveries":
        question_gaps(layout, left)
        for column in left:
            column.kept = None if column.fixed else _keeping(layout, column)
    if passed := [f"'{each.header}'" for each in left if each.kept and _looks_weighty(each)]:
        layout.notes.append(f"Kept as text, and not planned with: {some(passed)}.")


def _list_products(layout: Layout, column: Column) -> None:
    """The driver gets a list such as "Name: Tea, Qty: 2, Price: 4.50" without its bookkeeping."""

    def unpriced(entry: re.Match[str]) -> str:
        return "" if read_header(entry[1]).has("money", "sku", "id", "weight", "total") else entry[0]

    cells = [_PRICE.sub("", _ENTRY.sub(unpriced, cell[:2000])).strip(" ,;") for cell in column.cells]
    twin = Column(
        column.position, column.header, cells, None, "details", "Products", fixed=True, is_twin=True
    )
    if twin.filled and not twin.sample.priced and not any(re.search(r"\d[.,]\d\d\b", cell) for cell in cells):
        layout.columns.append(twin)


def _show_cash(layout: Layout) -> None:
    """Where a tick says to collect cash, the driver needs the sheet's one amount."""
    free = [each for each in layout.columns if each.filled and not (each.use or each.fixed)]
    ticks = [each for each in free if each.words.has("cash") and each.sample.flags_in_words]
    sums = [each for each in free if each.words.has("money", "total") and each.sample.money]
    if len(ticks) == len(sums) == 1:
        cells = [amount * is_ticked(tick) for tick, amount in zip(ticks[0].cells, sums[0].cells, strict=True)]
        at, header = sums[0].position, sums[0].header
        layout.columns.append(
            Column(at, header, cells, None, "details", "To collect", fixed=True, is_twin=True)
        )


def _hide_the_shops_notes(layout: Layout) -> None:
    """Beside the customer's note, a shop's "Order notes" are its log of payments."""
    notes = layout.guessed("notes")
    if layout.is_a_shops and any(column.words.has("customer", "shipping") for column in notes):
        for column in notes:
            if column.words.has("order"):
                column.field, column.kept = None, "office_details"


def _looks_weighty(column: Column) -> bool:
    weighty = column.words.has(*_WEIGHTY) or bool(column.sample.clocks)
    return column.filled and weighty and not column.is_clerical


def _check_fleet(layout: Layout) -> None:
    """A vehicle, driver or depot that is not known here is kept as text."""
    business = layout.business
    for column in layout.of("pinned_vehicle_id", "preferred_vehicle_id"):
        unknown = [value for value in dict.fromkeys(column.cells) if value and not business.vehicle(value)]
        if layout.is_an_export and column.header != column.field and not column.fixed:
            column.field = None
        elif unknown:
            column.kept = "office_details"
            layout.notes.append(
                f"Column '{column.header}' names no vehicle or driver here in {some(unknown, 3)}."
            )
        elif column.filled and column.field == "preferred_vehicle_id" and not column.fixed:
            layout.notes.append(f"Column '{column.header}' was read as the vehicle to prefer, not as a must.")
    for column in layout.guessed("account") if layout.is_a_shops else ():
        if len(column.sample.values) == 1 and column.sample.whole:  # the ledger's, and not the customer's
            column.field, column.kept = None, "office_details"
    for column in layout.guessed("depot_id"):
        if column.filled and not any(fold(value) in business.depots for value in column.sample.values):
            column.field, column.kept = None, "office_details"
            layout.notes.append(f"Column '{column.header}' names no depot here, and was kept as text.")


def _check_words(layout: Layout) -> None:
    """A few unknown words are asked about one by one. Many mean that the column is something else."""
    for column in layout.guessed("status", "kind"):
        values = [] if column.sample.initials else column.sample.values
        known = [
            role_among(value, STOP_TYPES) if column.field == "kind" else state_of(value) for value in values
        ]
        if known.count(None) > max(3, len(values) / 2) and not column.sample.flags:
            layout.ask_about(column, "has words that are not known here", column.field or "")
        elif (
            column.field == "kind"
            and len(set(map(fold, values)) - {"shipment"}) > len(set(known))
            and not column.sample.flags
        ):
            column.kept = "details"  # such as "Installation" beside "Delivery"


def _keeping(layout: Layout, column: Column) -> Keeping:
    """Of a shop's export the driver sees only what is known to help; of another sheet, what is not money."""
    words = column.words
    owed = words.has("collect") and column.sample.money and not words.has("return", "payment", "money")
    if (words.has("cash") or owed) and not words.says("billing"):
        return "details"
    if column.is_clerical or words.has("payment", "money", "billing", "buyer") or column.sample.money:
        return "office_details"
    if column is pieces_column(layout):
        return "office_details" if layout.filled("product") else "details"  # or else it is with its product
    if (
        words.has("door")
        or (column.guess == "units" and words.has("parcels") and not layout.is_a_shops)
        or column.guess in ("notes", "product")
        or (words.has("pickup") and not layout.is_a_shops)
    ):
        return "details"
    clerical = words.says(
        "id", "reference", "tracking", "total", "status", "date", "email", "type", "fulfilment"
    )
    unexplained = column.sample.flags and not words.has("item", "collect", "skills", "service", "parcels")
    goods = words.has(
        "parcels", "pallets", "quantity", "weight", "volume", "collect", "phone", "flat", "house"
    )
    if unexplained or (column.sample.maybe_money and not goods):  # "yes" may say that it is paid
        return "office_details"
    rival = column.guess is not None and all(words.words)
    known = all(words.words) and clerical and not words.has("item", "vehicle")
    return "office_details" if layout.is_a_shops or known or rival else "details"
