"""A reading is certain if its header is understood whole, its values suit it and it has no rival.

Every other reading is asked about, and so is an unused column that could fill a role that none has.
"""

import re
from collections.abc import Callable, Iterator

from dispatch.importing.columns.column import ADDRESS_PARTS, Column, Layout
from dispatch.importing.columns.ids import doors_of, may_be_id, tells_orders_apart
from dispatch.importing.columns.rules import fits
from dispatch.importing.columns.timing import WINDOW_FIELDS

_HARMLESS = ("phone", "email")
_MONEY = ("money", "amount", "cost", "billing", "payment", "cash")
_OTHERS = ("billing", "payment", "pickup", "depot", "buyer", "driver", "vehicle", "created")
_NOT_OURS = (*_OTHERS, "office")
_OWNERS = {
    "order",
    "stop",
    "docket",
    "shipping",
    "parcels",
    "pallets",
    "total",
    "gross",
    "net",
    "item",
    "own",
}
# For each role that matters: the words that suggest it, those that speak against it, and what its values are.
_GAPS: dict[str, tuple[tuple[str, ...], tuple[str, ...], str]] = {
    "weight_kg": (("weight", "kg"), (*_MONEY, "collect"), "numbers"),
    "units": (("quantity", "parcels"), (*_MONEY, "weight", "kg", "id", "type", "collect", "door"), "counts"),
    "service_min": (("duration", "minutes", "fitting"), (*_MONEY, "plan", "pickup", "day"), "elapsed"),
    "windows": (("window", "time"), (*_NOT_OURS, "plan", "fulfilled", "cancelled", "date"), "only_times"),
    "customer": (("recipient", "customer", "contact", "company", "name"), (*_NOT_OURS, "item"), "names"),
    "postcode": (("postcode",), _NOT_OURS, ""),
    "city": (("city",), _OTHERS, "text"),  # the office's word for a country may mean a town: "Paese"
    "id": (("order", "docket", "stop", "id", "reference", "tracking"), (*_MONEY, "plan", "sku"), "codes"),
    "product": (("item", "sku", "title", "description"), _NOT_OURS, "text"),
}


def question_readings(layout: Layout) -> None:
    for column in [each for each in layout.columns if each.field and each.filled and not each.fixed]:
        field = column.field or ""
        if layout.kind == "deliveries" and (why := _implausible(layout, column)):
            layout.ask_about(column, why, "office_details", field)
        elif column.doubt and not field.endswith(_HARMLESS) and not field.startswith("billing_"):
            layout.ask_about(column, column.doubt, field)
        elif layout.kind == "deliveries" and _strays(layout, column):
            layout.ask_about(column, "stands apart from the address that it would join", field)
        elif layout.kind == "deliveries" and (rival := next(_rivals(layout, column), None)):
            # Beside its own key, a program shows people the order's number.
            if field == "id" and rival.words.has("number") and not column.words.has("number"):
                column, rival = rival, column
            layout.ask_about(
                column, f"has a rival in '{rival.header}' ({rival.sample.values[0][:30]})", field
            )


def _strays(layout: Layout, column: Column) -> bool:
    """A word such as "Unit" or "Zone" is a part of the address for certain only beside the other parts."""
    if column.field not in ("address2", "house_number") or column.words.has("address", "street", "house"):
        return False
    beside = layout.columns[max(column.position - 1, 0) : column.position + 2]
    parts = [each for each in beside if each is not column and (each.field or each.guess) in ADDRESS_PARTS]
    return not parts and not column.words.has("shipping")


def _implausible(layout: Layout, column: Column) -> str | None:
    field, sample = column.field or "", column.sample
    if field == "service_min" and sample.most(lambda value: re.fullmatch(r"0\d+", value)):
        return "looks like a code, and not like minutes"
    if field.startswith("window") and sample.every(lambda value: re.fullmatch(r"[0-5]", value)):
        return "looks like a count of days, and not like a time"
    if field == "units" and sample.zeros:
        return "counts nothing"
    if field not in ("id", "customer") or len(sample.values) > 3 or column is not layout.first(field):
        return None
    # A shipment has two doors, and a chain of shops has many.
    explained = layout.filled("kind") if field == "id" else column.words.has("customer", "recipient")
    if len(set(doors_of(layout))) >= 3 * len(sample.values) and all(column.cells) and not explained:
        return "is the same at many addresses"
    return None


def _rivals(layout: Layout, column: Column) -> Iterator[Column]:
    """Unused columns with other values, whose headers claim the field for the same thing."""
    field = column.field or ""
    if field not in ("id", "units", "weight_kg", "service_min", *WINDOW_FIELDS):
        return
    for other in layout.unused():
        if other.words.roles & _OWNERS != column.words.roles & _OWNERS or other.cells == column.cells:
            continue
        if field == "id":
            named = any(fit.rule.field == field for fit in fits("deliveries", other.header))
            claims = named and len(set(other.cells)) <= len(set(column.cells))
        else:
            claims = other.guess == field
        if claims and _suits(layout, other, field):
            yield other


def question_gaps(layout: Layout, left: list[Column]) -> None:
    """Of the columns that could fill an empty role, the one with the fewest other words is proposed."""
    for field, (roles, against, check) in _GAPS.items():
        fields = WINDOW_FIELDS if field == "windows" else (field,)
        if layout.filled(*fields) or layout.awaits(*fields) or not _is_missed(layout, field):
            continue
        free = [each for each in left if each.filled and not each.fixed]
        free = [each for each in free if not each.words.has(*against, "dimension")]
        free = [each for each in free if each.sample.passes(check) and _suits(layout, each, field)]
        named = sorted((each for each in free if each.words.has(*roles)), key=_strangeness)
        silent = {"neutral", "shipping", "number", *["office"] * (field == "city")}
        unknown = (each for each in free if each.words.roles <= silent)
        if found := named or list(filter(_looks(layout, field), unknown)):
            layout.ask_about(found[0], "may hold what no other column does", field)


def _strangeness(column: Column) -> tuple[bool, bool, int]:
    return column.words.has("volume"), not column.words.has("shipping", "order"), len(column.words.words)


def _is_missed(layout: Layout, field: str) -> bool:
    street, number = layout.first("address"), layout.first("id")
    if field in ("postcode", "city"):
        return bool(street and street.filled)
    if field == "product":  # without it, the lines of an order are taken for repeats
        return bool(number and not number.sample.unique and not layout.filled("kind"))
    return bool(layout.of("address", "lat", "location"))


def _suits(layout: Layout, column: Column, field: str) -> bool:
    sample = column.sample
    if field == "id":
        other = column.words.has("customer", "item", "door", "phone", "date", "time", "route", *_NOT_OURS)
        numbered = sample.every(lambda value: re.search(r"\d", value)) and not sample.written_dates
        return numbered and not other and all(column.cells) and tells_orders_apart(column, doors_of(layout))
    if field == "customer" and layout.filled("billing_customer"):
        return column.words.has("shipping", "recipient")
    if field == "customer" and column.words.says("id", "number"):
        return False
    return not (sample.zeros or sample.stamped or sample.emails or (field == "units" and sample.flags))


def _is_long_code(column: Column) -> bool:
    return bool(column.sample.values[1:]) and column.sample.document_numbers and not column.sample.phones


def _looks(layout: Layout, field: str) -> Callable[[Column], bool]:
    """Whether a column under an unknown header has the values of that field, in a likely place."""
    street = layout.first("address")
    at = street.position if street else 0
    bare = bool(street and not street.sample.most(lambda value: "," in value))
    for_town = {each.position + step for each in layout.of("postcode") for step in (-1, 1)}
    if not for_town:
        for_town = {each.position + 1 for each in layout.of(*ADDRESS_PARTS) if not layout.of("lat")}
    tests: dict[str, Callable[[Column], bool]] = {
        "id": lambda each: (
            (each.position < at or layout.filled("product") or _is_long_code(each))
            and may_be_id(each, doors_of(layout))
        ),
        "customer": lambda each: each.position < at and each.sample.proper_names,
        "postcode": lambda each: bare and 0 < each.position - at < 4 and each.sample.postcodes,
        "city": lambda each: bare and each.position in for_town and each.sample.proper_names,
    }
    return tests.get(field, lambda _: False)
