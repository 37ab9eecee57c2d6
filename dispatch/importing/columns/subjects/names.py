"""Which of several names, phones and emails is the customer's."""

from dispatch.importing.columns.column import Column, Layout

_OWNERS = ("shipping", "customer", "contact", "company", "location", "alias")


def settle_names(layout: Layout) -> None:
    for prefix in ("", "billing_"):
        _join_names(layout, prefix)
    for column in layout.columns:
        if column.candidate == "address" and _holds_names(column) and layout.of("address"):
            column.adopt("customer")  # a contact, under the name of its address
            column.rank = () if column.words.has("shipping") and column.words.understood else (2,)
    for column in layout.inferred("customer")[1:]:
        bare = len(column.words) == 1 and column.words.has("name")
        if bare and any(each.words.has("sku") for each in layout.around(column)):
            column.field = "product"
    for field in ("customer", "phone", "email"):
        _keep_further_contacts(layout, field)
    for column in layout.of("pickup_name"):
        column.kept = "details"


def _holds_names(column: Column) -> bool:
    return column.profile.text and not column.profile.addresses and not column.words.has("street")


def _keep_further_contacts(layout: Layout, field: str) -> None:
    """The first in rank that a row has is its own, and the others are kept as text."""
    billed = layout.is_shop_export or layout.has_billing
    for column in layout.of(field)[1:]:
        leader = layout.of(field)[0]
        at_door = column.words.has("contact", "company") and abs(column.position - leader.position) < 12
        payer = leader.words.has("shipping") and not (at_door or column.words.has("shipping"))
        hidden = field == "email" or (payer and (billed or column.words.has("buyer")))
        column.kept = "office_details" if hidden else "details"
        if all(first or not cell for first, cell in zip(leader.cells, column.cells, strict=True)):
            column.field = None


def _join_names(layout: Layout, prefix: str) -> None:
    """Each surname joins the first name of its owner. Beside either, a bare "Name" is the other half."""
    firsts, lasts = layout.of(f"{prefix}first_name"), layout.of(f"{prefix}surname")
    bare = [each for each in layout.of(f"{prefix}customer") if each.settled or each.words.has("name")]
    while firsts or lasts:
        is_first = bool(firsts)
        half = (firsts or lasts).pop(0)
        other = next(
            (each for each in [*lasts * is_first, *bare] if half.settled or _owner(each) == _owner(half)),
            None,
        )
        # A "Name" that holds this half already is the whole name.
        if other is None or all(one in two for one, two in zip(half.cells, other.cells, strict=True)):
            half.field = f"{prefix}customer"
            continue
        (lasts if other in lasts else bare).remove(other)
        given, family = (half, other) if is_first else (other, half)
        given.cells = [f"{one} {two}".strip() for one, two in zip(given.cells, family.cells, strict=True)]
        given.field, given.label = f"{prefix}customer", "Billed to" if prefix else "Contact"
        given.rank = min(given.rank, family.rank)
        family.field, family.kept = f"{prefix}surname", None


def _owner(column: Column) -> tuple[bool, ...]:
    return tuple(column.words.has(role) for role in _OWNERS)
