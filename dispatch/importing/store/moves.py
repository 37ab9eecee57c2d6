"""Orders whose date has changed in their sheet, told apart from ids and customers that come again daily."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from datetime import date, timedelta

from data.records.deliveries import unfinished_dates
from data.records.imports import forget_imported_row
from data.records.orders import DeliveryRow
from dispatch.core.desk import Desk
from dispatch.core.errors import some
from dispatch.core.messages import Message, Next
from dispatch.day.following import set_out
from dispatch.importing.questions import Answers
from dispatch.importing.store.identity import row_likeness
from dispatch.importing.store.matches import KnownOrders, Match, Order, as_gone_from, other_lines
from dispatch.records.identity import Likeness, who_and_where
from dispatch.week.bookings import Rebooking, replace_bookings
from dispatch.week.namesakes import Namesakes, span_of

DAYS_BACK = 7  # how far back an open order is looked for, on dates that the sheet does not name


def match_moves(
    desk: Desk, matches: list[Match], known: KnownOrders, answers: Answers, notes: list[str]
) -> None:
    """A row moves an order for sure only in the sheet that brought it, from whose date it has gone."""
    postponed = _with_other_ranges(desk, matches)
    today, covered = desk.today(), {match.date for match in matches}
    sheets = {match.order.sheet for match in matches if match.order}
    found, recurring = _candidates(desk, [match for match in matches if match not in postponed], known)
    sizes = Counter((day, order.sheet) for day, orders in known.items() for order in orders)
    on_the_road = _on_the_road(desk, [order.row for order in found.values()])
    doubts = {}
    for match, order in found.items():
        identical = row_likeness(order, match.fields) == Likeness.IDENTICAL
        left_its_date = order.sheet in sheets and order.row.date in covered
        was_alone = order.sheet in sheets and sizes[order.row.date, order.sheet] == 1
        named = bool(match.given_id) and not recurring
        if obstacle := _obstacle(order.row, match.date, today, order.row[:2] in on_the_road):
            if left_its_date and (named or (identical and order.row.status != "delivered")):
                match.draft.faults["date"] = obstacle
        elif order.row.status == "pending" and (
            (named and (left_its_date or was_alone)) or (left_its_date and identical and not recurring)
        ):
            match.take(order)
        elif left_its_date or (named and (identical or was_alone)):
            doubts[match] = order
    if not sheets and len(doubts) == len(matches) > 1 and not answers.given.moved:
        dates = some(sorted({order.row.date for order in doubts.values()}))
        step = Next(
            "move them instead, undo this and import again", "import_table", {"answers": {"moved": "move"}}
        )
        notes.append(Message(f"Every row repeats an order of {dates}, and was taken for a new day's.", step))
    else:
        _settle(doubts | postponed, answers)


def _with_other_ranges(desk: Desk, matches: list[Match]) -> dict[Match, Order]:
    """Pair each new row that has a range with the open order of its id and door, if that has a range too.

    Its range may have shifted. But sheets often count from 1, so it may as well be the customer's next order.
    """
    new = [
        match for match in matches if not match.order and match.draft.wanted and any(span_of(match.fields))
    ]
    if not new:
        return {}
    namesakes, doubts = Namesakes(desk, [match.fields for match in new]), {}
    taken = {match.order.row.order_key for match in matches if match.order}
    for match in (match for match in new if not match.draft.waiting):
        if (row := namesakes.open_on_other_days(match.fields)) and row.order_key not in taken:
            taken.add(row.order_key)
            doubts[match] = Order(row, None)
    return doubts


def _take(match: Match, order: Order) -> None:
    """An order with a range is edited where it is. Saving moves it, if its new range rules that date out."""
    is_elsewhere = order.row.has_range and any(span_of(match.fields)) and order.row.date != match.date
    match.take(Order(as_gone_from(match.date, order.row), None) if is_elsewhere else order)


def _candidates(desk: Desk, matches: list[Match], known: KnownOrders) -> tuple[dict[Match, Order], bool]:
    """The one order of another date that each new row may be, and whether such names recur daily."""
    new = [match for match in matches if not match.order and match.draft.dated and match.draft.wanted]
    if not new:
        return {}, False
    with_ids = all(match.given_id for match in new)
    earliest = (date.fromisoformat(desk.today()) - timedelta(DAYS_BACK)).isoformat()
    dates = {match.date for match in matches} | {day for day in unfinished_dates(desk.db) if day >= earliest}
    named: dict[Hashable, list[Order]] = defaultdict(list)
    for order in (order for day in dates for order in known[day] if order.imported):
        named[order.given_id if with_ids else who_and_where(order.fields)].append(order)
    if not named:
        return {}, False
    names = {match: match.given_id if with_ids else who_and_where(match.fields) for match in matches}
    in_sheet = Counter(name for name, _ in {(name, match.date) for match, name in names.items()})
    sheets = {match.order.sheet for match in matches if match.order}
    recurring = with_ids and max(in_sheet.values()) > 1
    found: dict[Order, Match] = {}
    for match in new:
        others = [order for order in named.get(names[match], ()) if order.row.date != match.date]
        own = [order for order in others if order.sheet in sheets]
        if with_ids and not own:
            changed = any(row_likeness(order, match.fields) < Likeness.IDENTICAL for order in others)
            recurring = recurring or changed or len(others) > 1
        free = [order for order in own or others if not order.taken and order.row.status != "cancelled"]
        if len(free) == 1 and row_likeness(free[0], match.fields) >= Likeness.RENAMED:
            found.setdefault(free[0], match)
    return {match: order for order, match in found.items()}, recurring


def _on_the_road(desk: Desk, rows: list[DeliveryRow]) -> set[tuple[str, str]]:
    """Return the date and id of those that have set out. Of an assigned order only the clock can tell."""
    gone = {
        (row.date, row.id) for row in rows if row.aboard_vehicle_id or any(a.vehicle_id for a in row.attempts)
    }
    waiting = [row for row in rows if row.status == "assigned" and (row.date, row.id) not in gone]
    for day in {row.date for row in waiting}:
        gone.update(
            (day, name) for name in set_out(desk, day, [row.id for row in waiting if row.date == day])
        )
    return gone


def _obstacle(row: DeliveryRow, to_date: str, today: str, on_the_road: bool) -> str | None:
    """Why the order cannot move, as the cause of its row's rejection."""
    if row.status == "delivered":
        why = f"was delivered on {row.date}; a new order needs an id of its own"
    elif row.carried_to:
        why = f"was carried over from {row.date} to {row.carried_to}"
    elif row.attempts or row.status == "failed" or row.date < today:
        why = f"is on the record of {row.date}; close that day to carry it over"
    elif row.carried_from and to_date <= row.carried_from:
        why = f"came from {row.carried_from}; move it by hand"
    elif on_the_road:
        why = f"is aboard {row.aboard_vehicle_id or 'a vehicle'} on {row.date}; report it first"
    else:
        return None
    return f"has changed, but order {row.id} {why}"


def _settle(doubts: dict[Match, Order], answers: Answers) -> None:
    if answers.given.moved == "move":
        for match, order in doubts.items():
            _take(match, order)
    elif doubts and not answers.given.moved:
        match, order = next(iter(doubts.items()))
        first, more = match.draft.row.line, other_lines(doubts)
        state = "stored" if order.row.status == "pending" else "on a route"
        answers.ask(
            "moved",
            f"Line {first} is for {match.date}, and order {order.row.id} is {state} for {order.row.date}."
            f"{more} Has it moved?",
            {"move": "yes: take it off the old date", "new": "no, it is another order: keep both"},
        )
        for match in doubts:
            match.draft.waiting = True


def move_orders(desk: Desk, matches: list[Match]) -> dict[tuple[str, str], list[str]]:
    """Each takes along what was typed here. Returns their ids by old and new date."""
    moved, bookings = defaultdict(list), []
    for match in matches:
        if match.order and match.moves:
            old = match.order.row
            moved[old.date, match.date].append(match.order_id)
            new = old._replace(date=match.date, id=match.order_id, status="pending", forced=False)
            bookings.append(Rebooking(old, new._replace(standing_id=None)))  # it is the new date's own order
            forget_imported_row(desk.db, old.date, old.order_key)
    replace_bookings(desk, bookings)
    return moved
