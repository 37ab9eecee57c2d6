"""Whether the column taken for the id tells the orders apart, or only numbers lines or stops."""

from collections.abc import Sequence

from dispatch.importing.columns.column import Column, Layout
from dispatch.importing.columns.proposals import ask_about


def settle_id(layout: Layout) -> None:
    column = layout.first_inferred("id")
    doors = doors_of(layout)
    if not column or not doors or not column.profile.every(lambda value: value.isdigit() and len(value) < 7):
        return
    numbers = [int(cell) for cell in column.cells if cell.isdecimal() and len(cell) < 7]
    if not numbers or min(numbers) > 10:
        return
    first = str(min(numbers))
    scoped = list(zip(column.cells, *(each.cells for each in layout.of("date", "kind")), strict=True))
    lowest = [(key, door) for key, door in zip(scoped, doors, strict=True) if key[0].lstrip("0") == first]
    doubled = len(set(numbers)) < len(numbers) and not _names_one_door(lowest)
    rivals = [each for each in layout.unused() if may_be_id(each, doors)]
    grouping = [each for each in rivals if len(set(each.cells)) < len(set(column.cells))]
    parts = layout.of("pinned_vehicle_id", "preferred_vehicle_id", "product")
    if doubled and (rivals or parts):
        column.keep_as("office_details")
        layout.notes.append(f"Column '{column.header}' starts again at other addresses, so it is not the id.")
        if rivals:
            ask_about(layout, rivals[0], "may tell the orders apart", "id")
    elif grouping and numbers == sorted(set(numbers)):
        ask_about(layout, grouping[0], f"joins rows that '{column.header}' only counts", "id")


def question_repeats(layout: Layout) -> None:
    """Rows with one id are one order, unless they differ in what an order has only one of."""
    column = layout.first_inferred("id")
    if not column or column.profile.unique or layout.filled("kind") or layout.is_asking_for("id", "kind"):
        return
    keys = list(zip(column.cells, *(each.cells for each in layout.of("date")), strict=True))

    def splits(other: Column) -> bool:
        pairs = zip(keys, other.cells, strict=True)
        return not _names_one_door([(key, (cell,)) for key, cell in pairs if key[0]])

    totals = [
        each
        for each in layout.of("weight_kg", "units")
        if each.words.has("total", "order") and not each.words.has("item", "quantity")
    ]
    parties = filter(None, map(layout.first, ("address", "customer")))
    differing = next(filter(splits, [*parties, *totals]), None)
    doors = doors_of(layout)
    rivals = (each for each in layout.unused() if _may_number_orders(each) and splits(each))
    rival = next((each for each in rivals if tells_orders_apart(each, doors) and all(each.cells)), None)
    of_party = column.words.has("customer", "recipient", "account", "billing")
    if rival and (of_party or (differing and differing not in totals)):
        ask_about(layout, rival, f"tells apart rows that '{column.header}' would join", "id")
    elif other := rival or (differing if layout.is_itemised else None):
        fields = ("office_details", "id") if of_party else ("id",)
        ask_about(layout, column, f"is the same in rows that differ in '{other.header}'", *fields)


def _may_number_orders(column: Column) -> bool:
    words, profile = column.words, column.profile
    if words.has("item", "sku", "plan", "phone", "door", "cash", "postcode") or column.candidate == "product":
        return False
    named = words.has("id", "number", "reference", "order", "docket", "stop", "tracking") or not words.roles
    return named and profile.serials and profile.unique and not (profile.money or profile.degrees)


def doors_of(layout: Layout) -> list[tuple[str, ...]]:
    places = layout.of("address", "house_number", "lat", "location")
    return list(zip(*(each.cells for each in places), strict=True))


def tells_orders_apart(column: Column, doors: list[tuple[str, ...]]) -> bool:
    return bool(doors) and _names_one_door(list(zip(column.cells, doors, strict=True)))


def may_be_id(column: Column, doors: list[tuple[str, ...]]) -> bool:
    profile = column.profile
    other = column.words.has("customer", "recipient", "phone", "item", "door", "postcode", "account", "cash")
    coded = profile.serials and not (
        profile.written_dates or profile.money or profile.degrees or profile.windows
    )
    return coded and not other and all(column.cells) and tells_orders_apart(column, doors)


def _names_one_door(rows: Sequence[tuple[object, tuple[str, ...]]]) -> bool:
    placed = {(key, door) for key, door in rows if any(door)}
    return len(placed) == len({key for key, _ in placed})
