"""Columns about what changes hands at a door: the cash that an order owes, and what its result says."""

import re

from dispatch.importing.columns.column import Column, Layout
from dispatch.importing.columns.fields import GOODS
from dispatch.importing.columns.header import header_key, plain_words
from dispatch.importing.columns.proposals import ask_about
from dispatch.importing.values.numbers import read_money
from dispatch.importing.values.states import is_nothing, is_ticked
from dispatch.importing.vocabulary import words

EXCHANGE = ("cash_received", *GOODS)

# The roles of the words in such a header. The "to" of "To collect" is an end.
_OF_CASH = {"cash", "money", "amount", "total", "collect", "due", "end", "neutral"}
_REMARKS = re.compile(r"[(\[].*?[)\]]|\b[A-Z]{3}$")  # such as a currency


def settle_cash(layout: Layout) -> None:
    """Find the one amount that the driver is to collect. A column of ticks or of balances is not that."""
    for column in layout.inferred("cash", "revenue"):
        if not _has_amounts(column):
            column.field = None
    free = [each for each in layout.columns if each.filled and not (each.use or each.settled)]
    if layout.of("cash") or layout.is_plan_export:
        return
    named = [each for each in free if each.words.has("cash") and not each.words.says("billing")]
    ticks = [each for each in named if each.profile.flags_in_words]
    sums = [each for each in free if each.words.has("money", "total") and each.profile.money]
    amounts = [each for each in named if _is_cash_due(layout, each)]
    if len(amounts) == 1:
        amounts[0].field = "cash"
    elif len(ticks) == len(sums) == 1:
        cells = [amount * is_ticked(tick) for tick, amount in zip(ticks[0].cells, sums[0].cells, strict=True)]
        layout.derive(sums[0], cells, "cash")


def settle_exchanges(layout: Layout) -> None:
    """Find the columns of a table of results that say what was paid, collected and returned."""
    for column in layout.columns:
        field = next((name for name in EXCHANGE if _is_called(column, name)), None)
        ticks_or_times = column.profile.flags_in_words or column.profile.written_times
        if field and not (column.settled or ticks_or_times or layout.of(field)):
            column.field, column.candidate, column.doubt = field, None, None
    is_our_own = any(column.header == "route_id" for column in layout.columns)  # its `cash` is what was due
    if not (layout.of("cash_received") or is_our_own):
        for column in (each for each in layout.unused() if each.words.has("cash") and _has_amounts(each)):
            ask_about(
                layout, column, "may be the cash that was received, or only what was due", "cash_received"
            )


def _is_called(column: Column, role: str) -> bool:
    names = {header_key(name) for name in words("exchange", role)}
    return not names.isdisjoint(header_key(text) for text in (column.header, _REMARKS.sub("", column.header)))


def _has_amounts(column: Column) -> bool:
    """Tell whether it is empty, or mostly has sums of money. Ones and zeros alone are ticks."""
    if all(map(is_nothing, column.profile.values)):
        return True
    ticks = column.profile.flags and "1" in column.profile.values
    return not ticks and column.profile.most(lambda value: read_money(value, ".") >= 0)


def _has_gaps(column: Column) -> bool:
    return any(is_nothing(cell) or cell == "0" for cell in column.cells)


def _is_cash_due(layout: Layout, column: Column) -> bool:
    """In several languages "Cod" is short for a code, which every row has."""
    vague = not words("exchange", "other_cash").isdisjoint(plain_words(column.header))
    if _is_called(column, "cash"):
        vague = layout.is_shop_export
    plain = all(word & _OF_CASH for word in column.words)
    is_code = plain_words(column.header) == ["cod"] and column.profile.whole and not _has_gaps(column)
    if not plain or vague or is_code or _is_called(column, "cash_received"):
        return False
    return _has_amounts(column) and column.profile.every(lambda value: read_money(value, ".") >= 0)
