"""Several addresses, or several dates, that could each be the delivery's. Evidence chooses, or the user."""

from dispatch.importing.columns.column import ADDRESS_PARTS, Column, Layout
from dispatch.importing.columns.header import plain_words, read_header
from dispatch.importing.values.slots import split_slot
from dispatch.places.folding import fold

_OWNERS = {"shipping", "customer", "contact", "company", "stop", "fulfilment"}


def holds_streets(layout: Layout, column: Column) -> bool:
    """With their house numbers, or with those in a column nearby."""
    nearby = layout.columns[max(column.position - 1, 0) : column.position + 3]
    numbered = any(each.words.has("house", "number") and each.sample.house_numbers for each in nearby)
    return column.sample.addresses or (column.sample.text and (numbered or column.words.has("street")))


def within(one: Column, other: Column) -> bool:
    """The same text in each row, or a part of it."""
    pairs = (sorted(map(fold, pair), key=len) for pair in set(zip(one.cells, other.cells, strict=True)))
    return all(shorter in longer and (shorter or not longer) for shorter, longer in pairs)


def choose_street(layout: Layout) -> None:
    """A street that is the same in every row, beside one that is not, is the sender's."""
    streets = [each for each in _streets(layout) if not each.fixed]
    if len(streets) < 2 or any(each.fixed for each in layout.of("address")):
        return
    varied = [each for each in streets if each.sample.values[1:]]
    for street in list(streets) if len(varied) == 1 else ():
        if street not in varied and all(street.cells) and not street.words.has("shipping"):
            street.field, street.guess, street.kept = None, None, "office_details"
            layout.notes.append(f"Column '{street.header}' is the same in every row, so it is not the stop.")
            streets.remove(street)
    streets.sort(key=lambda each: (not each.field, each.rank))
    leader, *others = streets
    if not others and not leader.field:
        layout.adopt(leader, "address")
    for other in others if leader.field else ():
        outranked = (
            leader.words.has("shipping") and not other.words.has("shipping") and all(other.words.words)
        )
        if not outranked and not within(leader, other):
            layout.ask_about(other, f"is an address, as '{leader.header}' is", "address", "pickup_address")


def keep_addresses_apart(layout: Layout) -> None:
    """A part goes with the street of its owner, or else with the last such street before it."""
    door = layout.first("address")
    streets = _streets(layout)
    if not door or door not in streets:
        return
    for part in layout.guessed(*ADDRESS_PARTS[1:]):
        owned = [each for each in streets if _owner(each) == _owner(part)]
        street = next((each for each in reversed(owned) if each.position < part.position), None)
        street = street or next(iter(owned), door)
        replaced = _owner(part) or len(layout.of(part.field or "")) > 1
        if street is not door and replaced and not within(street, door):
            part.field, part.kept = None, "office_details"


def _streets(layout: Layout) -> list[Column]:
    return [
        each
        for each in layout.columns
        if "address" in (each.field, each.guess) or (each.kept and each.words.has("address", "street"))
        if each.filled and holds_streets(layout, each)
    ]


def _owner(column: Column) -> set[str]:
    unknown = {word for word in plain_words(column.header) if read_header(word).words == (frozenset(),)}
    return (column.words.roles & _OWNERS) | (set() if all(column.words.words) else unknown)


def choose_date(layout: Layout) -> None:
    """The day of delivery outranks the day of dispatch. Of two days of delivery, neither does."""
    for rival in layout.unused():
        taken = next((each for each in layout.guessed("date") if each.filled), None)
        dated = rival.guess == "date" and rival.sample.written_dates and not rival.sample.stamped
        if not taken or not dated or rival.words.has("start", "end", "fulfilled") or _same_days(taken, rival):
            continue
        if _standing(rival) > _standing(taken) > 0 and all(rival.words.words):
            taken.field, taken.kept = None, "office_details"
            layout.adopt(rival, "date")
        elif _standing(rival) >= _standing(taken) > 0:
            layout.ask_about(rival, f"has other days than '{taken.header}'", "date")


def _standing(column: Column) -> int:
    if column.words.has("shipping", "stop", "route", "fulfilment"):
        return 1 if column.words.has("dispatch") else 2
    return int(column.words.has("due"))


def _same_days(taken: Column, rival: Column) -> bool:
    pairs = set(zip(taken.cells, rival.cells, strict=True))
    return all(not two or (split_slot(one).day or one) == (split_slot(two).day or two) for one, two in pairs)
