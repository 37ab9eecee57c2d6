"""Whose address and whose name each column holds: the recipient's, the sender's or the payer's."""

from dispatch.importing.columns.column import ADDRESS_PARTS, UNUSED, Column, Keeping, Layout
from dispatch.importing.columns.header import is_repeated, plain_words, read_header
from dispatch.importing.columns.rivals import (
    choose_street,
    holds_streets,
    keep_addresses_apart,
    keep_sets_apart,
    set_sender_aside,
)
from dispatch.importing.columns.rules import fields_of, fits

GROUPS = (
    "pickup_",
    "billing_",
    "start_",
    "end_",
)  # what a field's name begins with, if it is not the stop's own
PLACE = (*ADDRESS_PARTS, "lat", "lon", "location")
_OF_ANY_ADDRESS = (
    *("address", "street", "house", "number", "name", "city", "postcode", "neutral", "second", "third"),
    *("shipping", "customer", "contact", "location", "stop", "order", "pickup", "billing", "start", "end"),
)
_CONTACT = ("customer", "first_name", "surname", "phone", "email")
_OWNERS = ("shipping", "customer", "contact", "company", "location", "alias")


def settle_places(layout: Layout) -> None:
    if layout.kind == "results":
        return
    if layout.kind == "deliveries" and not layout.filled("address", "pickup_address"):
        headed = any(each.field for each in layout.columns)  # or else the whole layout wants a look
        streets = [each for each in layout.unused() if headed and each.sample.streets]
        if len(streets) == 1 and not streets[0].words.has("pickup", "billing", "depot", "buyer"):
            layout.adopt(streets[0], "address")
    if layout.kind == "deliveries" and not keep_sets_apart(layout):
        choose_street(layout)
    _by_qualifier(layout)
    _by_neighbours(layout)
    if layout.kind == "deliveries":
        _twins(layout)
        _customers_own_address(layout)
        keep_addresses_apart(layout)
        _sender(layout)
    if layout.kind != "vehicles":
        _require_street(layout)


def split_field(field: str | None) -> tuple[str, str]:
    group = next((group for group in GROUPS if (field or "").startswith(group)), "")
    return group, (field or "").removeprefix(group)


def _by_qualifier(layout: Layout) -> None:
    """A word such as "Branch" in a street's header marks the columns that go with it, wherever that goes."""
    leaders = {layout.first(field) for field in ("address", "pickup_address")}
    for street in [each for each in layout.columns if _is_street(layout, each)]:
        marks = {word for word in plain_words(street.header) if _is_qualifier(word)}
        marks = {
            word for word in marks if any(word not in plain_words(each.header) for each in layout.columns)
        }
        for column in layout.columns if marks else ():
            rest = [word for word in plain_words(column.header) if word not in marks]
            if column is street or column.fixed or not marks <= set(plain_words(column.header)):
                continue
            found = [fit.rule for fit in fits(layout.kind, " ".join(rest)) if not fit.loose]
            field = next((rule.field for rule in found if column.sample.passes(rule.check)), "")
            if read_header(" ".join(rest)).says("number") and len(rest) == 1 and column.sample.house_numbers:
                field = "house_number" if abs(column.position - street.position) < 4 else field
            group = split_field(street.field)[0]
            if field in PLACE and street in leaders:
                column.field, column.guess = group + field, None
            elif field in (*PLACE, *_CONTACT) and layout.kind == "deliveries":
                ours = street in leaders and not group
                kept: Keeping | None = None if ours else "details" if group else "office_details"
                column.field, column.kept, column.guess = field if ours else None, kept, None


def _is_street(layout: Layout, column: Column) -> bool:
    held = split_field(column.field)[1] or column.guess
    return column.words.has("address", "street") and (
        held == "address" or (not held and holds_streets(layout, column))
    )


def _is_qualifier(word: str) -> bool:
    header = read_header(word)
    return bool(header.words) and not header.has(*_OF_ANY_ADDRESS)


def _by_neighbours(layout: Layout) -> None:
    """A bare "No." beside a street is its house number, and a bare "City" belongs to the street before it."""
    columns, group = layout.columns, ""
    for at, column in enumerate(columns):
        streets = [
            each
            for each in (*columns[at - 1 : at], *columns[at + 1 : at + 2])
            if split_field(each.field)[1] == "address"
        ]
        if not column.fixed and streets and _is_house_number(column, streets[0]):
            column.field = f"{split_field(streets[0].field)[0]}house_number"
        own, part = split_field(column.field)
        if part == "address" or part not in PLACE:
            group = own if part == "address" else ""
        elif not own and not column.fixed and not column.words.has("shipping"):
            column.field = group + part
        beside = {
            split_field(each.field)[1] for each in columns[max(at - 2, 0) : at + 3] if each is not column
        }
        if column.field == "region" and not column.fixed and column.words.has("status"):
            column.field = (
                "region" if beside & set(ADDRESS_PARTS[1:]) or layout.kind != "deliveries" else "status"
            )


def _twins(layout: Layout) -> None:
    """Of two columns with one header, each goes with the address of its place in the order."""
    pickup, door = layout.first("pickup_address"), layout.first("address")
    for later in layout.columns if pickup and door else ():
        same = [each for each in layout.columns if plain_words(each.header) == plain_words(later.header)]
        if pickup and door and is_repeated(later.header) and len(same) == 2:
            column = same[pickup.position > door.position]
            field = f"pickup_{split_field(column.field)[1]}"
            if not column.fixed and field in fields_of("deliveries"):
                column.field = field
            elif not column.fixed and column.field in (*_CONTACT, "notes"):
                column.field, column.kept, column.label = None, "details", f"Pickup {same[0].header}"


def _is_house_number(column: Column, street: Column) -> bool:
    bare = column.words.has("number") and all(
        word & {"number", "shipping", "pickup", "billing", *street.words.roles & {"customer"}}
        for word in column.words.words
    )
    follows = street.position < column.position
    if split_field(column.field)[1] == "address2" and follows and street.filled:
        return column.sample.house_numbers and not street.sample.addresses
    return bare and column.sample.house_numbers and (follows or not street.sample.addresses)


def _customers_own_address(layout: Layout) -> None:
    """Beside a delivery address, a plain one is the customer's own, and matters only in its absence."""
    streets = layout.guessed("address")
    shipped = [column for column in streets if column.words.has("shipping") and holds_streets(layout, column)]
    if shipped and any(not column.words.has("shipping") for column in streets):
        for column in layout.guessed(*PLACE):
            own = not column.words.has("shipping") and column.field in ADDRESS_PARTS
            twinned = any(each.words.has("shipping") for each in layout.of(column.field or ""))
            before = [each for each in streets if each.position < column.position]
            street = max(before, key=_position) if before else min(streets, key=_position)
            if own and (twinned or not street.words.has("shipping") or column.words.has("customer")):
                column.field = f"billing_{column.field}"
    billed = layout.first("billing_address")
    placed = layout.of("address", "lat", "location")
    if not billed or all(
        any(each.cells[at] for each in placed) for at, cell in enumerate(billed.cells) if cell
    ):
        for column in layout.guessed(*(f"billing_{part}" for part in PLACE)):
            column.field, column.kept = None, "office_details"
    for column in layout.columns:
        if split_field(column.field)[0] == "billing_":
            column.kept = "office_details"


def _position(column: Column) -> int:
    return column.position


def _sender(layout: Layout) -> None:
    """A sender may only be named for the label, as the business itself or the giver of a present is."""
    street = layout.first("pickup_address")
    timed = layout.filled("ready_at", "pickup_windows", "pickup_window_start", "pickup_window_end")
    if street and street.filled and not street.fixed and street.words.has("sender") and not timed:
        varied = any(each.sample.values[1:] for each in layout.of("address"))
        if varied and all(street.cells) and not street.sample.values[1:]:
            set_sender_aside(layout, street)
        else:
            layout.ask_about(street, "may only say who sends it", "pickup_address")
    if not layout.filled("pickup_address", "pickup_lat", "pickup_location"):
        for column in layout.guessed(*(f"pickup_{part}" for part in PLACE)):
            column.field, column.kept = None, "office_details"


def _require_street(layout: Layout) -> None:
    for group in ("", "pickup_"):
        for has, lacks, word in (("lat", "lon", "longitude"), ("lon", "lat", "latitude")):
            if layout.filled(group + has) and not layout.of(group + lacks):
                _ask_for(layout, group + lacks, f"Which column holds the {word}?", layout.of(group + has))
    if layout.filled("address", "lat", "location", "pickup_address", "pickup_lat", "billing_address"):
        return
    if layout.awaits("address"):
        return
    towns = [column for column in layout.of("postcode", "city") if column.filled]
    unknown = any(not column.field and not column.fixed and column.sample.text for column in layout.columns)
    if towns or (unknown and not layout.of("address")) or not layout.of("id", "name"):
        optional = bool(towns or layout.of("id", "name"))
        _ask_for(layout, "address", "Which column holds the street address?", [], optional)


def _ask_for(
    layout: Layout, field: str, question: str, needless: list[Column], optional: bool = True
) -> None:
    """Answered with "unused", the `needless` columns go too."""
    if layout.answers.about("field").get(field) == UNUSED and optional:
        for column in needless:
            column.field = None
        return
    likely = "addresses" if field == "address" else "degrees"
    columns = sorted(
        (column for column in layout.columns if column.filled and not column.fixed),
        key=lambda each: (not each.sample.passes(likely), each.words.says("billing"), bool(each.field)),
    )
    if columns and columns[0].sample.passes(likely) and not columns[0].field:
        layout.ask_about(columns[0], "may say where it is", field)
        return
    options = {column.header: f"{column.header}: {column.sample.values[0][:40]}" for column in columns[:20]}
    layout.answers.ask(f"field:{field}", question, options | ({UNUSED: "none of them"} if optional else {}))


def settle_names(layout: Layout) -> None:
    """The first name in rank that a row has is its customer, and the others are kept as text."""
    for group in ("", "billing_"):
        _join_names(layout, group)
    for column in layout.columns:
        named = column.sample.text and not column.sample.addresses and not column.words.has("street")
        if column.guess == "address" and named and layout.of("address"):
            layout.adopt(column, "customer")  # a contact, under the name of its address
            column.rank = () if column.words.has("shipping") and all(column.words.words) else (2,)
    for name in layout.guessed("customer")[1:]:
        beside = layout.columns[max(name.position - 1, 0) : name.position + 2]
        if (
            len(name.words.words) == 1
            and name.words.has("name")
            and any(each.words.has("sku") for each in beside)
        ):
            name.field = "product"
    billed = layout.is_a_shops or any(column.words.says("billing") for column in layout.columns)
    for field in ("customer", "phone", "email"):
        for column in layout.of(field)[1:]:
            leader = layout.of(field)[0]
            at_door = column.words.has("contact", "company") and abs(column.position - leader.position) < 12
            payer = leader.words.has("shipping") and not (at_door or column.words.has("shipping"))
            hidden = field == "email" or (payer and (billed or column.words.has("buyer")))
            column.kept = "office_details" if hidden else "details"
            if all(first or not cell for first, cell in zip(leader.cells, column.cells, strict=True)):
                column.field = None
    for column in layout.of("pickup_name"):
        column.kept = "details"


def _join_names(layout: Layout, group: str) -> None:
    """Each surname joins the first name of its owner. Beside either, a bare "Name" is the other half."""
    firsts, lasts = layout.of(f"{group}first_name"), layout.of(f"{group}surname")
    bare = [each for each in layout.of(f"{group}customer") if each.fixed or each.words.has("name")]
    while firsts or lasts:
        is_first = bool(firsts)
        half = (firsts or lasts).pop(0)
        other = next(
            (each for each in [*lasts * is_first, *bare] if half.fixed or _owner(each) == _owner(half)), None
        )
        # A "Name" that holds this half already is the whole name.
        if other is None or all(one in two for one, two in zip(half.cells, other.cells, strict=True)):
            half.field = f"{group}customer"
            continue
        (lasts if other in lasts else bare).remove(other)
        given, family = (half, other) if is_first else (other, half)
        given.cells = [f"{one} {two}".strip() for one, two in zip(given.cells, family.cells, strict=True)]
        given.field, given.label = f"{group}customer", "Billed to" if group else "Contact"
        given.rank = min(given.rank, family.rank)
        family.field, family.kept = f"{group}surname", None


def _owner(column: Column) -> tuple[bool, ...]:
    return tuple(column.words.has(role) for role in _OWNERS)
