"""Several addresses that could each be the delivery's. Evidence chooses, or the user."""

from dispatch.importing.columns.column import Column, Layout
from dispatch.importing.columns.fields import ADDRESS_PARTS
from dispatch.importing.columns.header import UNKNOWN, is_repeated, plain_words, read_header
from dispatch.importing.columns.proposals import ask_about
from dispatch.importing.columns.rules import fits
from dispatch.places.folding import fold

_OWNERS = {"shipping", "customer", "contact", "company", "stop", "fulfilment"}


def holds_streets(layout: Layout, column: Column) -> bool:
    """With their house numbers, or with those in a column nearby."""
    nearby = [column, *layout.around(column, after=2)]
    numbered = any(each.words.has("house", "number") and each.profile.house_numbers for each in nearby)
    return column.profile.addresses or (column.profile.text and (numbered or column.words.has("street")))


def within(one: Column, other: Column) -> bool:
    """The same text in each row, or a part of it."""
    pairs = (sorted(map(fold, pair), key=len) for pair in set(zip(one.cells, other.cells, strict=True)))
    return all(shorter in longer and (shorter or not longer) for shorter, longer in pairs)


def choose_street(layout: Layout) -> None:
    """A street that is the same in every row, beside one that is not, is the sender's."""
    streets = [each for each in _streets(layout) if not each.settled]
    if not streets or any(each.settled for each in layout.of("address")):
        return
    varied = [each for each in streets if each.profile.varied]
    for street in list(streets) if len(varied) == 1 and all(varied[0].cells) else ():
        told = street.words.has("shipping") or (varied[0].words.has("shipping") and street.words.understood)
        if street not in varied and all(street.cells) and not told:
            set_sender_aside(layout, street)
            streets.remove(street)
    leader, *others = sorted(streets, key=lambda each: (not each.field, each.rank))
    if not others and not leader.field and len(_streets(layout)) > 1:
        leader.adopt("address")
    shipped = leader.field and leader.words.has("shipping")
    for other in others:
        if within(leader, other) or (shipped and not other.words.has("shipping") and other.words.understood):
            continue
        # The first of two is more often the payer's or the sender's, and then one answer settles both.
        asked, rest = (
            (other, leader) if shipped or others[1:] or leader.position > other.position else (leader, other)
        )
        ask_about(layout, asked, f"is an address, as '{rest.header}' is", "address", "pickup_address")
        if asked is leader:
            other.field, other.candidate = "address", None


def keep_sets_apart(layout: Layout) -> bool:
    """Street 1, City 1, Street 2 and City 2 are two addresses, not one. False if there are no such sets."""
    sets: dict[str, dict[str, Column]] = {"1": {}, "2": {}, "3": {}}
    for column in layout.columns:
        parts = plain_words(column.header)
        if column.filled and (number := next((word for word in parts if word in sets), None)):
            found = fits("deliveries", " ".join(word for word in parts if word != number))
            if (field := column.first_fit(found)) in (*ADDRESS_PARTS, "lat", "lon"):
                sets[number].setdefault(field, column)
    whole = [each for each in sets.values() if "address" in each and each.keys() & {"city", "postcode"}]
    if not whole or whole == [sets["1"]]:
        return False
    door = layout.first("address")
    others_vary = any(each["address"].profile.varied for each in whole[1:])
    for each in whole:
        street = each.pop("address")
        if not street.settled:
            varied = door and street.profile.varied and not door.profile.varied
            likely = (street is door and (street.profile.varied or not others_vary)) or varied
            fields = ("address", "office_details") if likely else ("office_details", "address")
            ask_about(layout, street, "is one of several addresses", *fields, "pickup_address")
        for field, part in each.items():
            if not part.settled:
                part.field = street.field and street.field.replace("address", field)
                part.kept, part.settled = None if part.field else "office_details", True
    return True


def set_sender_aside(layout: Layout, street: Column) -> None:
    street.field, street.candidate, street.kept = None, None, "office_details"
    layout.notes.append(f"Column '{street.header}' is the same in every row, and was taken for the sender's.")


def keep_addresses_apart(layout: Layout) -> None:
    """A part goes with the street of its owner, or else with the last such street before it."""
    door = layout.first("address")
    streets = _streets(layout)
    if not door or door not in streets:
        return
    for part in layout.inferred(*ADDRESS_PARTS[1:]):
        owned = [each for each in streets if _owner(each) == _owner(part)]
        street = next((each for each in reversed(owned) if each.position < part.position), None)
        street = street or next(iter(owned), door)
        replaced = _owner(part) or len(layout.of(part.field or "")) > 1
        foreign = part.field == "city" and _owner(part) - _owner(door) - {"shipping"}
        second_town = foreign and any(_owner(each) == _owner(door) for each in layout.of("city"))
        if second_town or (street is not door and replaced and not within(street, door)):
            part.keep_as("office_details")
    seconds = [plain_words(each.header) for each in layout.columns if is_repeated(each.header)]
    for first in layout.inferred("customer", "first_name", "surname", "phone"):
        if (
            is_repeated(door.header)
            and not is_repeated(first.header)
            and plain_words(first.header) in seconds
        ):
            first.keep_as("office_details")


def _streets(layout: Layout) -> list[Column]:
    return [
        each
        for each in layout.columns
        if "address" in (each.field, each.candidate) or (not each.field and _names_a_street(each))
        if each.filled and holds_streets(layout, each)
    ]


def _names_a_street(column: Column) -> bool:
    plain = (
        column.profile.streets and not column.is_clerical and not column.words.has("depot", "pickup", "buyer")
    )
    return column.words.has("address", "street") and bool(column.kept or plain)


def _owner(column: Column) -> frozenset[str]:
    unknown = {word for word in plain_words(column.header) if read_header(word) == (UNKNOWN,)}
    return (column.words.roles & _OWNERS) | (set() if column.words.understood else unknown)
