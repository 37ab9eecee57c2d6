"""Several addresses, or several dates, that could each be the delivery's. Evidence chooses, or the user."""

from dispatch.importing.columns.column import ADDRESS_PARTS, Column, Layout
from dispatch.importing.columns.header import is_repeated, plain_words, read_header
from dispatch.importing.columns.rules import fits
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
    if not streets or any(each.fixed for each in layout.of("address")):
        return
    varied = [each for each in streets if each.sample.values[1:]]
    for street in list(streets) if len(varied) == 1 and all(varied[0].cells) else ():
        told = street.words.has("shipping") or (varied[0].words.has("shipping") and all(street.words.words))
        if street not in varied and all(street.cells) and not told:
            set_sender_aside(layout, street)
            streets.remove(street)
    leader, *others = sorted(streets, key=lambda each: (not each.field, each.rank))
    if not others and not leader.field and len(_streets(layout)) > 1:
        layout.adopt(leader, "address")
    shipped = leader.field and leader.words.has("shipping")
    for other in others:
        if within(leader, other) or (shipped and not other.words.has("shipping") and all(other.words.words)):
            continue
        # The first of two is more often the payer's or the sender's, and then one answer settles both.
        asked, rest = (
            (other, leader) if shipped or others[1:] or leader.position > other.position else (leader, other)
        )
        layout.ask_about(asked, f"is an address, as '{rest.header}' is", "address", "pickup_address")
        if asked is leader:
            other.field, other.guess = "address", None


def keep_sets_apart(layout: Layout) -> bool:
    """Street 1, City 1, Street 2 and City 2 are two addresses, not one. False if there are no such sets."""
    sets: dict[str, dict[str, Column]] = {"1": {}, "2": {}, "3": {}}
    for column in layout.columns:
        parts = plain_words(column.header)
        if column.filled and (number := next((word for word in parts if word in sets), None)):
            found = fits("deliveries", " ".join(word for word in parts if word != number))
            fields = (fit.rule.field for fit in found if column.sample.passes(fit.rule.check))
            if (field := next(fields, "")) in (*ADDRESS_PARTS, "lat", "lon"):
                sets[number].setdefault(field, column)
    whole = [each for each in sets.values() if "address" in each and each.keys() & {"city", "postcode"}]
    if not whole or whole == [sets["1"]]:
        return False
    door = layout.first("address")
    for each in whole:
        street = each.pop("address")
        if not street.fixed:
            varied = door and street.sample.values[1:] and not door.sample.values[1:]
            fields_in_order = ["address"] * bool(street is door or varied) + ["office_details", "address"]
            if street is door and any(other["address"].sample.values[1:] for other in whole[1:]):
                fields_in_order = fields_in_order[not street.sample.values[1:] :]
            layout.ask_about(street, "is one of several addresses", *fields_in_order, "pickup_address")
        for field, part in each.items():
            if not part.fixed:
                part.field = street.field and street.field.replace("address", field)
                part.kept, part.fixed = None if part.field else "office_details", True
    return True


def set_sender_aside(layout: Layout, street: Column) -> None:
    street.field, street.guess, street.kept = None, None, "office_details"
    layout.notes.append(f"Column '{street.header}' is the same in every row, and was taken for the sender's.")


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
        foreign = part.field == "city" and _owner(part) - _owner(door) - {"shipping"}
        second_town = foreign and any(_owner(each) == _owner(door) for each in layout.of("city"))
        if second_town or (street is not door and replaced and not within(street, door)):
            part.field, part.kept = None, "office_details"
    seconds = [plain_words(each.header) for each in layout.columns if is_repeated(each.header)]
    for first in (
        layout.guessed("customer", "first_name", "surname", "phone") if is_repeated(door.header) else ()
    ):
        if not is_repeated(first.header) and plain_words(first.header) in seconds:
            first.field, first.kept = None, "office_details"


def _streets(layout: Layout) -> list[Column]:
    return [
        each
        for each in layout.columns
        if "address" in (each.field, each.guess) or (not each.field and _names_a_street(each))
        if each.filled and holds_streets(layout, each)
    ]


def _names_a_street(column: Column) -> bool:
    plain = (
        column.sample.streets and not column.is_clerical and not column.words.has("depot", "pickup", "buyer")
    )
    return column.words.has("address", "street") and bool(column.kept or plain)


def _owner(column: Column) -> frozenset[str]:
    unknown = {word for word in plain_words(column.header) if read_header(word).words == (frozenset(),)}
    return (column.words.roles & _OWNERS) | (set() if all(column.words.words) else unknown)


def choose_date(layout: Layout) -> None:
    """The day of delivery outranks the day of dispatch. Of two days of delivery, neither does."""
    chosen = next((each for each in layout.of("date") if each.fixed), None)
    for rival in layout.unused():
        if chosen and rival.words.has("date") and _standing(rival) == 2 and rival.sample.written_dates:
            chosen.cells = [one or two for one, two in zip(chosen.cells, rival.cells, strict=True)]
        taken = next((each for each in layout.guessed("date") if each.filled), None)
        if not taken or not rival.sample.written_dates or rival.sample.stamped or _same_days(taken, rival):
            continue
        if rival.guess != "date" or rival.words.has("start", "end", "fulfilled"):
            if not (all(rival.words.words) or all(rival.cells) or layout.is_a_shops) and _standing(taken):
                _ask_if_open(layout, rival, taken)  # such as "Moved to"
        elif _standing(rival) > _standing(taken) > 0 and all(rival.words.words):
            taken.field, taken.kept = None, "office_details"
            rival.field, rival.guess = "date", None
        elif _standing(rival) >= _standing(taken) > 0:
            _ask_if_open(layout, rival, taken)


def _ask_if_open(layout: Layout, rival: Column, taken: Column) -> None:
    if any(layout.open_cells(rival)):
        layout.ask_about(rival, f"has other days than '{taken.header}'", "date")


def _standing(column: Column) -> int:
    if column.words.has("shipping", "stop", "route", "fulfilment"):
        return 1 if column.words.has("dispatch") else 2
    return int(column.words.has("due"))


def _same_days(taken: Column, rival: Column) -> bool:
    pairs = set(zip(taken.cells, rival.cells, strict=True))
    return all(not two or (split_slot(one).day or one) == (split_slot(two).day or two) for one, two in pairs)
