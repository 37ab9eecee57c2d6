"""Columns about what changes hands at a door: the cash that an order owes, and what its result says."""

import re
from functools import lru_cache

from dispatch.core.wording import counted
from dispatch.importing.columns.column import Column, Layout
from dispatch.importing.columns.fields import GOODS
from dispatch.importing.columns.header import header_key, plain_words
from dispatch.importing.columns.profile import Profile
from dispatch.importing.columns.proposals import ask_about
from dispatch.importing.values.numbers import is_an_amount
from dispatch.importing.values.states import is_nothing, is_ticked, role_among
from dispatch.importing.vocabulary import words
from dispatch.places.folding import fold

EXCHANGE = ("cash_received", *GOODS)

# The roles of the words in such a header. The "to" of "To collect" is an end.
_OF_CASH = {"cash", "money", "amount", "total", "collect", "due", "end", "neutral"}
_REMARKS = re.compile(r"[(\[].*?[)\]]|\b[A-Z]{3}$")  # such as a currency


def settle_cash(layout: Layout) -> None:
    """Find the one amount that the driver is to collect. A column of ticks or of balances is not that."""
    for column in layout.inferred("cash", "revenue"):
        if not _has_amounts(column):
            column.field = None
    if layout.is_plan_export or any(column.settled for column in layout.of("cash")):
        return
    free = [each for each in layout.columns if each.filled and not (each.use or each.settled)]
    named = [each for each in free if each.words.has("cash") and not each.words.says("billing")]
    amounts = layout.of("cash") or [each for each in named if _is_cash_due(layout, each)]
    if len(amounts) == 1:
        _take_as_cash(layout, amounts[0], [True] * len(amounts[0].cells))
        return
    sums = [each for each in free if each.words.has("money", "total") and _looks_like_money(each)]
    if len(sums) != 1:
        return
    ticks = [each for each in named if each.profile.flags_in_words]
    if len(ticks) == 1 and (_is_called(sums[0], "cash") or not _is_other_money(sums[0])):
        _take_as_cash(layout, sums[0], list(map(is_ticked, ticks[0].cells)))
    elif way := _way_to_pay(layout, sums[0]):
        _take_as_cash(layout, sums[0], [_is_among(cell, "in_cash") for cell in way.cells])
        layout.notes.append(f"Where '{way.header}' says cash, the driver collects '{sums[0].header}'.")


def _take_as_cash(layout: Layout, column: Column, wanted: list[bool]) -> None:
    """Its amounts are the cash of the `wanted` rows, but for those that another column says are paid."""
    for other in _about_payment(layout):
        paid = {at for at, cell in enumerate(other.cells) if wanted[at] and _says_paid(other, cell)}
        wanted = [each and at not in paid for at, each in enumerate(wanted)]
        if owing := sum(is_ticked(column.cells[at]) for at in paid):
            layout.notes.append(
                f"By column '{other.header}', '{column.header}' is not collected at the door in "
                f"{counted(owing, 'row')}."
            )
    if all(wanted) and (column.field or _is_cash_due(layout, column)):
        column.field = "cash"
    else:
        column.keep_as("office_details")
        layout.derive(column, [cell * each for cell, each in zip(column.cells, wanted, strict=True)], "cash")


def _about_payment(layout: Layout) -> list[Column]:
    return [each for each in layout.columns if each.words.has("payment") and not each.derived]


def _says_paid(column: Column, cell: str) -> bool:
    """Tell whether the order is paid already, or will be in another way than at the door."""
    is_a_tick = _is_among(column.header, "paid") and role_among(cell, ("yes",))
    return bool(is_a_tick) or _is_among(cell, "paid") or _is_among(cell, "not_at_the_door")


def _way_to_pay(layout: Layout, amount: Column) -> Column | None:
    """Return the column that says which orders pay this amount in cash. Not so of an order's lines."""
    ids = layout.first("id")
    one_row_each = ids.profile.unique if ids else not layout.is_itemised
    if layout.is_shop_export or not (
        one_row_each and _is_called(amount, "whole_sum") and _all_amounts(amount)
    ):
        return None
    ways = (each for each in _about_payment(layout) if not _is_among(each.header, "paid"))
    return next((each for each in ways if any(_is_among(cell, "in_cash") for cell in each.cells)), None)


@lru_cache(maxsize=1024)
def _is_among(text: str, role: str) -> bool:
    return fold(text[:80]) in words("exchange", role)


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
    return not ticks and column.profile.most(is_an_amount)


def _looks_like_money(column: Column) -> bool:
    """A workbook's 557.50 reads as 557.5, so the header may have to tell."""
    names_a_currency = Profile([column.header]).money
    is_a_sum = _is_called(column, "whole_sum") and (names_a_currency or not column.profile.whole)
    return column.profile.money or (is_a_sum and _all_amounts(column))


def _all_amounts(column: Column) -> bool:
    return _has_amounts(column) and column.profile.every(is_an_amount)


def _is_other_money(column: Column) -> bool:
    return not words("exchange", "other_cash").isdisjoint(plain_words(column.header))


def _has_gaps(column: Column) -> bool:
    return any(is_nothing(cell) or cell == "0" for cell in column.cells)


def _is_cash_due(layout: Layout, column: Column) -> bool:
    """In several languages "Cod" is short for a code, which every row has."""
    vague = _is_other_money(column)
    if _is_called(column, "cash"):
        vague = layout.is_shop_export
    plain = all(word & _OF_CASH for word in column.words)
    is_code = plain_words(column.header) == ["cod"] and column.profile.whole and not _has_gaps(column)
    if not plain or vague or is_code or _is_called(column, "cash_received"):
        return False
    return _all_amounts(column)
