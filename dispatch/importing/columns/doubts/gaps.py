"""A field that matters and has no column, where an unused one could hold it."""

import re
from collections.abc import Callable

from dispatch.importing.columns.column import Column, Layout
from dispatch.importing.columns.fields import ADDRESS_PARTS, WINDOW_FIELDS
from dispatch.importing.columns.proposals import ask_about
from dispatch.importing.columns.subjects.ids import doors_of, may_be_id, tells_orders_apart

_MONEY = ("money", "amount", "cost", "billing", "payment", "cash")

_OTHERS = ("billing", "payment", "pickup", "depot", "buyer", "driver", "vehicle", "created")

_NOT_OURS = (*_OTHERS, "office")
# For each field that matters: the words that suggest it, those against it, and what its values are.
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


def question_gaps(layout: Layout, left: list[Column]) -> None:
    """Of the columns that could fill an empty field, the one with the fewest other words is proposed."""
    for field, (roles, against, check) in _GAPS.items():
        fields = WINDOW_FIELDS if field == "windows" else (field,)
        if layout.filled(*fields) or layout.is_asking_for(*fields) or not _is_missed(layout, field):
            continue
        free = [each for each in left if each.filled and not each.settled]
        free = [each for each in free if not each.words.has(*against, "dimension")]
        free = [each for each in free if each.profile.passes(check) and suits(layout, each, field)]
        named = sorted((each for each in free if each.words.has(*roles)), key=_strangeness)
        silent = {"neutral", "shipping", "number", *["office"] * (field == "city")}
        unknown = (each for each in free if each.words.roles <= silent)
        if found := named or list(filter(_looks(layout, field), unknown)):
            ask_about(layout, found[0], "may hold what no other column does", field)


def _strangeness(column: Column) -> tuple[bool, bool, int]:
    return column.words.has("volume"), not column.words.has("shipping", "order"), len(column.words)


def _is_missed(layout: Layout, field: str) -> bool:
    street, number = layout.first("address"), layout.first("id")
    if field in ("postcode", "city"):
        return bool(street and street.filled)
    if field == "product":  # without it, the lines of an order are taken for repeats
        return bool(number and not number.profile.unique and not layout.filled("kind"))
    return bool(layout.of("address", "lat", "location"))


def suits(layout: Layout, column: Column, field: str) -> bool:
    profile = column.profile
    if field == "id":
        other = column.words.has("customer", "item", "door", "phone", "date", "time", "route", *_NOT_OURS)
        numbered = profile.every(lambda value: re.search(r"\d", value)) and not profile.written_dates
        return numbered and not other and all(column.cells) and tells_orders_apart(column, doors_of(layout))
    if field == "customer" and layout.filled("billing_customer"):
        return column.words.has("shipping", "recipient")
    if field == "customer" and column.words.says("id", "number"):
        return False
    return not (profile.zeros or profile.timestamps or profile.emails or (field == "units" and profile.flags))


def _is_long_code(column: Column) -> bool:
    return column.profile.varied and column.profile.document_numbers and not column.profile.phones


def _looks(layout: Layout, field: str) -> Callable[[Column], bool]:
    """Whether a column under an unknown header has the values of that field, in a likely place."""
    street = layout.first("address")
    at = street.position if street else 0
    bare = bool(street and not street.profile.most(lambda value: "," in value))
    for_town = {each.position + step for each in layout.of("postcode") for step in (-1, 1)}
    if not for_town:
        for_town = {each.position + 1 for each in layout.of(*ADDRESS_PARTS) if not layout.of("lat")}
    tests: dict[str, Callable[[Column], bool]] = {
        "id": lambda each: (
            (each.position < at or layout.filled("product") or _is_long_code(each))
            and may_be_id(each, doors_of(layout))
        ),
        "customer": lambda each: each.position < at and each.profile.proper_names,
        "postcode": lambda each: bare and 0 < each.position - at < 4 and each.profile.postcodes,
        "city": lambda each: bare and each.position in for_town and each.profile.proper_names,
    }
    return tests.get(field, lambda _: False)
