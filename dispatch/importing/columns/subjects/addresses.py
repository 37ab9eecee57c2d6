"""Whose address each column holds: the recipient's, the sender's or the payer's."""

from operator import attrgetter

from dispatch.importing.columns.column import Column, Layout
from dispatch.importing.columns.fields import (
    ADDRESS_PARTS,
    PICKUP_PLACES,
    PLACE,
    UNUSED,
    Keeping,
    split_field,
)
from dispatch.importing.columns.header import is_repeated, plain_words, read_header
from dispatch.importing.columns.proposals import ask_about
from dispatch.importing.columns.rules import fields_of, fits
from dispatch.importing.columns.subjects.rival_addresses import (
    choose_street,
    holds_streets,
    keep_addresses_apart,
    keep_sets_apart,
    set_sender_aside,
)

_OF_ANY_ADDRESS = (
    *("address", "street", "house", "number", "name", "city", "postcode", "neutral", "second", "third"),
    *("shipping", "customer", "contact", "location", "stop", "order", "pickup", "billing", "start", "end"),
)
_CONTACT = ("customer", "first_name", "surname", "phone", "email")


def settle_places(layout: Layout) -> None:
    if layout.kind == "results":
        return
    if layout.has_orders and not layout.filled("address", "pickup_address"):
        headed = any(each.field for each in layout.columns)  # or else the whole layout wants a look
        streets = [each for each in layout.unused() if headed and each.profile.streets]
        if len(streets) == 1 and not streets[0].words.has("pickup", "billing", "depot", "buyer"):
            streets[0].adopt("address")
    if layout.has_orders and not keep_sets_apart(layout):
        choose_street(layout)
    _group_by_qualifier(layout)
    _group_by_neighbours(layout)
    if layout.has_orders:
        _pair_repeated_headers(layout)
        _settle_billing_address(layout)
        keep_addresses_apart(layout)
        _settle_sender(layout)
    if layout.kind != "vehicles":
        _require_street(layout)


def _group_by_qualifier(layout: Layout) -> None:
    """A word such as "Branch" in a street's header marks the columns that go with it, wherever that goes."""
    leaders = {layout.first(field) for field in ("address", "pickup_address")}
    for street in [each for each in layout.columns if _is_street(layout, each)]:
        marks = {word for word in plain_words(street.header) if _is_qualifier(word)}
        marks = {
            word for word in marks if any(word not in plain_words(each.header) for each in layout.columns)
        }
        for column in layout.columns if marks else ():
            rest = [word for word in plain_words(column.header) if word not in marks]
            if column is street or column.settled or not marks <= set(plain_words(column.header)):
                continue
            field = column.first_fit(fit for fit in fits(layout.kind, " ".join(rest)) if not fit.loose)
            if read_header(" ".join(rest)).says("number") and len(rest) == 1 and column.profile.house_numbers:
                field = "house_number" if abs(column.position - street.position) < 4 else field
            prefix = split_field(street.field)[0]
            if field in PLACE and street in leaders:
                column.field, column.candidate = prefix + field, None
            elif field in (*PLACE, *_CONTACT) and layout.has_orders:
                ours = street in leaders and not prefix
                kept: Keeping | None = None if ours else "details" if prefix else "office_details"
                column.field, column.kept, column.candidate = field if ours else None, kept, None


def _is_street(layout: Layout, column: Column) -> bool:
    held = split_field(column.field)[1] or column.candidate
    return column.words.has("address", "street") and (
        held == "address" or (not held and holds_streets(layout, column))
    )


def _is_qualifier(word: str) -> bool:
    header = read_header(word)
    return bool(header) and not header.has(*_OF_ANY_ADDRESS)


def _group_by_neighbours(layout: Layout) -> None:
    """A bare "No." beside a street is its house number, and a bare "City" belongs to the street before it."""
    prefix = ""
    for column in layout.columns:
        streets = [each for each in layout.around(column) if split_field(each.field)[1] == "address"]
        if not column.settled and streets and _is_house_number(column, streets[0]):
            column.field = f"{split_field(streets[0].field)[0]}house_number"
        own, part = split_field(column.field)
        if part == "address" or part not in PLACE:
            prefix = own if part == "address" else ""
        elif not own and not column.settled and not column.words.has("shipping"):
            column.field = prefix + part
        if (
            column.field == "region"
            and layout.has_orders
            and not column.settled
            and column.words.has("status")
        ):
            beside = {split_field(each.field)[1] for each in layout.around(column, 2, 2)}
            column.field = "status" if beside.isdisjoint(ADDRESS_PARTS[1:]) else "region"  # "State"


def _pair_repeated_headers(layout: Layout) -> None:
    """Of two columns with one header, each goes with the address of its place in the order."""
    pickup, door = layout.first("pickup_address"), layout.first("address")
    if not pickup or not door:
        return
    for later in (each for each in layout.columns if is_repeated(each.header)):
        same = [each for each in layout.columns if plain_words(each.header) == plain_words(later.header)]
        if len(same) != 2 or (column := same[pickup.position > door.position]).settled:
            continue
        if (field := f"pickup_{split_field(column.field)[1]}") in fields_of("deliveries"):
            column.field = field
        elif column.field in (*_CONTACT, "notes"):
            column.keep_as("details")
            column.label = f"Pickup {same[0].header}"


def _is_house_number(column: Column, street: Column) -> bool:
    bare = column.words.has("number") and all(
        word & {"number", "shipping", "pickup", "billing", *street.words.roles & {"customer"}}
        for word in column.words
    )
    follows = street.position < column.position
    if split_field(column.field)[1] == "address2" and follows and street.filled:
        return column.profile.house_numbers and not street.profile.addresses
    return bare and column.profile.house_numbers and (follows or not street.profile.addresses)


def _settle_billing_address(layout: Layout) -> None:
    """Beside a delivery address, a plain one is the customer's own, and matters only in its absence."""
    streets = sorted(layout.inferred("address"), key=attrgetter("position"))
    shipped = [column for column in streets if column.words.has("shipping") and holds_streets(layout, column)]
    if shipped and any(not column.words.has("shipping") for column in streets):
        for column in layout.inferred(*PLACE):
            own = not column.words.has("shipping") and column.field in ADDRESS_PARTS
            twinned = any(each.words.has("shipping") for each in layout.of(column.field or ""))
            before = [each for each in streets if each.position < column.position]
            street = before[-1] if before else streets[0]
            if own and (twinned or not street.words.has("shipping") or column.words.has("customer")):
                column.field = f"billing_{column.field}"
    billed = layout.first("billing_address")
    placed = layout.of("address", "lat", "location")
    if not billed or all(
        any(each.cells[at] for each in placed) for at, cell in enumerate(billed.cells) if cell
    ):
        layout.keep_in_office(*(f"billing_{part}" for part in PLACE))
    for column in layout.columns:
        if split_field(column.field)[0] == "billing_":
            column.kept = "office_details"


def _settle_sender(layout: Layout) -> None:
    """A sender may only be named for the label, as the business itself or the giver of a present is."""
    street = layout.first("pickup_address")
    timed = layout.filled("ready_at", "pickup_windows", "pickup_window_start", "pickup_window_end")
    if street and street.filled and not street.settled and street.words.has("sender") and not timed:
        varied = any(each.profile.varied for each in layout.of("address"))
        if varied and all(street.cells) and not street.profile.varied:
            set_sender_aside(layout, street)
        else:
            ask_about(layout, street, "may only say who sends it", "pickup_address")
    if not layout.filled(*PICKUP_PLACES):
        layout.keep_in_office(*(f"pickup_{part}" for part in PLACE))


def _require_street(layout: Layout) -> None:
    for prefix in ("", "pickup_"):
        for has, lacks, word in (("lat", "lon", "longitude"), ("lon", "lat", "latitude")):
            if layout.filled(prefix + has) and not layout.of(prefix + lacks):
                _ask_for(layout, prefix + lacks, f"Which column holds the {word}?", layout.of(prefix + has))
    if layout.filled("address", "lat", "location", "pickup_address", "pickup_lat", "billing_address"):
        return
    if layout.is_asking_for("address"):
        return
    towns = [column for column in layout.of("postcode", "city") if column.filled]
    unknown = any(
        not column.field and not column.settled and column.profile.text for column in layout.columns
    )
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
        (column for column in layout.columns if column.filled and not column.settled),
        key=lambda each: (not each.profile.passes(likely), each.words.says("billing"), bool(each.field)),
    )
    if columns and columns[0].profile.passes(likely) and not columns[0].field:
        ask_about(layout, columns[0], "may say where it is", field)
        return
    options = {column.header: f"{column.header}: {column.profile.values[0][:40]}" for column in columns[:20]}
    layout.answers.ask(f"field:{field}", question, options | ({UNUSED: "none of them"} if optional else {}))
