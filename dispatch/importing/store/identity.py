"""Which order of its date a row is. An id alone does not say: many sheets count from 1 each time."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable

from dispatch.importing.questions import Answers
from dispatch.importing.store.matches import (
    KnownOrders,
    Match,
    Order,
    by_date,
    content_key,
    other_lines,
    unchanged,
)
from dispatch.places.doors import Fields, door_key, same_door
from dispatch.records.identity import (
    Likeness,
    customer_key,
    likeness,
    same_customer,
    same_load,
    who_and_where,
)
from dispatch.week.namesakes import span_of

Pairs = dict[Match, Order]

MOST_COMPARED = 300  # leftover rows, each with every leftover order


def row_likeness(order: Order, fields: Fields) -> Likeness:
    """Compare a row with the order's last row, and with the order, which may have been corrected here."""
    if unchanged(order.fields, fields):
        return Likeness.IDENTICAL
    like = likeness(order.fields, fields)
    return like if like >= Likeness.RENAMED else max(like, likeness(order.row._asdict(), fields))


def match_rows(matches: list[Match], known: KnownOrders, answers: Answers) -> None:
    carried: Pairs = {}
    repeated: Pairs = {}
    regulars: Pairs = {}
    for date, rows in by_date(matches).items():
        if orders := known[date]:
            day = _Day(rows, orders)
            carried |= day.carried
            repeated |= day.doubtful
            regulars |= day.regulars
    _settle(carried, "carried", "carried over from another day", answers.given.carried, answers)
    _settle(repeated, "repeated", "stored for that date already", answers.given.repeated, answers)
    if regulars and answers.given.repeated:
        answers.keep("regulars", answers.given.repeated)
    _settle(regulars, "repeated", "a standing order of that date", answers.given.regulars, answers)


def _settle(doubts: Pairs, key: str, which: str, answer: str | None, answers: Answers) -> None:
    if answer == "same":
        for match, order in doubts.items():
            match.take(order)
    elif not answer and (open_rows := [match for match in doubts if match.draft.valid]):
        row = doubts[open_rows[0]].row
        whose = ", ".join(filter(None, (row.id, row.customer, row.address)))
        first, more = open_rows[0].draft.row.line, other_lines(open_rows)
        answers.ask(
            key,
            f"Line {first} may be an order that is {which} ({whose}).{more} Is it the same order?",
            {"same": "the same: update it", "new": "another: keep both"},
        )
        for match in open_rows:
            match.draft.waiting = True


class _Day:
    """Pairs one date's rows with its orders. What cannot be told is left in three kinds of doubt."""

    def __init__(self, rows: list[Match], orders: list[Order]) -> None:
        self._rows, self._orders = rows, orders
        self.carried: Pairs = {}
        self.doubtful: Pairs = {}
        holders = self._holders()
        found = Counter(like for _, like in holders.values())
        clashes = found[Likeness.OTHER] + found[Likeness.UNCLEAR]
        another_sheet = clashes * 2 >= len(holders) and clashes > found[Likeness.IDENTICAL]
        for match, (order, like) in holders.items():
            if like >= (Likeness.IDENTICAL if another_sheet else Likeness.RENAMED):
                match.take(order)
        # Once ids clash they may be mere row numbers, so those rows too are known by their content.
        self._by_content([match for match in self._free() if clashes or not match.given_id])
        claimed = set(self.doubtful.values())
        for match, (order, like) in holders.items():
            if match.order or order.taken or order in claimed or match in self.doubtful:
                continue
            if like == Likeness.UNCLEAR and not another_sheet:
                match.take(order)
            elif like != Likeness.OTHER or not another_sheet:
                self.doubtful[match] = order
        self.regulars = self._beside_standing_orders()

    def _beside_standing_orders(self) -> Pairs:
        """A row for the customer and door of a standing order may be that order under another id."""
        claimed = set(self.doubtful.values())
        copies = [
            order
            for order in _untaken(self._orders)
            if order.row.standing_id and not (order.imported or order.row.carried_from or order in claimed)
        ]
        if not copies:
            return {}
        return _pair_up(
            [match for match in self._free() if match not in self.doubtful], copies, loosely=False
        )

    def _free(self) -> list[Match]:
        return [match for match in self._rows if not match.order and match not in self.carried]

    def _holders(self) -> dict[Match, tuple[Order, Likeness]]:
        """For each row, the order with its id that is most like it."""
        named = defaultdict(list)
        for order in self._orders:
            for name in {order.given_id, order.row.id}:
                named[name].append(order)
        found = [
            (row_likeness(order, match.fields), match, order)
            for match in self._rows
            for order in named.get(match.given_id or "", ())
        ]
        found.sort(
            key=lambda each: (_is_guest(each[2], each[1]), -each[0], each[1].given_id != each[2].row.id)
        )
        holders: dict[Match, tuple[Order, Likeness]] = {}
        held = set()
        for like, match, order in found:
            if match in holders or order in held:
                continue
            if not _is_guest(order, match) or who_and_where(match.fields) == ("", ""):
                holders[match] = order, like
            elif like >= Likeness.RENAMED and same_load(order.fields, match.fields):
                self.carried[match] = order
            held.add(order)
        return holders

    def _by_content(self, rows: list[Match]) -> None:
        """A row that differs was edited only in a sheet that is mostly one imported before."""
        if not rows:
            return
        sheets = defaultdict(list)
        for order in self._orders:
            if order.imported:
                sheets[order.sheet].append(order)
        contents = {content_key(match.fields) for match in rows}
        for orders in sorted(sheets.values(), key=lambda each: -_share_among(each, contents)):
            pairs = _pair_up([match for match in rows if not match.order], _untaken(orders))
            earlier = {m: m.order for m in self._rows if m.order and m.order.sheet == orders[0].sheet}
            if self._is_same_sheet(earlier | pairs, len(orders)):
                for match, order in pairs.items():
                    match.take(order)
        rest = _untaken([order for orders in sheets.values() for order in orders])
        self.doubtful = _pair_up([match for match in rows if not match.order], rest, loosely=False)

    def _is_same_sheet(self, pairs: Pairs, earlier_rows: int) -> bool:
        if sum(unchanged(order.fields, match.fields) for match, order in pairs.items()) * 2 < len(pairs):
            return False
        if len(pairs) == earlier_rows and any(match.order and match not in pairs for match in self._rows):
            return True  # two sheets made one
        if len(pairs) == len(self._rows):
            return len(pairs) * 2 > earlier_rows
        return len(pairs) > 1 and len(pairs) * 4 >= earlier_rows * 3


def _is_guest(order: Order, match: Match) -> bool:
    """Whether it was carried here or has another range than the row, and is on no sheet of this date."""
    row = order.row
    has_other_range = row.has_range and span_of(match.fields) != (row.earliest_date, row.latest_date)
    return bool(row.carried_from or has_other_range) and not order.imported


def _untaken(orders: list[Order]) -> list[Order]:
    return [order for order in orders if not order.taken]


def _share_among(orders: list[Order], contents: set[str]) -> float:
    """Ranks an earlier sheet by how many of its rows have come again, and then by how few have not."""
    found = sum(content_key(order.fields) in contents for order in orders)
    return found + found / len(orders)


def _pair_up(rows: list[Match], orders: list[Order], loosely: bool = True) -> Pairs:
    """Identical rows first. `loosely` also pairs the few whose customer or address alone has changed."""
    pairs: Pairs = {}

    def pair_by(key: Callable[[Fields], Hashable], only_one: bool = False) -> None:
        used = set(pairs.values())
        alike: dict[Hashable, tuple[list[Match], list[Order]]] = defaultdict(lambda: ([], []))
        for order in orders:
            if order not in used:
                alike[key(order.fields)][1].append(order)
        for match in rows if alike else ():
            if match not in pairs:
                alike[key(match.fields)][0].append(match)
        for value, (new, old) in alike.items():
            if not only_one or (value and len(new) == len(old) == 1):
                pairs.update(zip(new, old, strict=False))

    pair_by(content_key)
    pair_by(who_and_where)
    if loosely and len(pairs) * 2 >= len(rows):
        pair_by(customer_key, only_one=True)
        pair_by(door_key, only_one=True)
    used = set(pairs.values())
    left = [order for order in orders if order not in used]
    if len(left) > MOST_COMPARED:
        return pairs
    for match in [row for row in rows if row not in pairs][:MOST_COMPARED]:
        close = [order for order in left if _is_respelt(order.fields, match.fields)]
        if len(close) == 1:
            pairs[match] = close[0]
            left.remove(close[0])
    return pairs


def _is_respelt(old: Fields, new: Fields) -> bool:
    return same_customer(old, new) is not False and bool(same_door(old, new))
