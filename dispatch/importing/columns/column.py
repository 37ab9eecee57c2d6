"""A table's columns, and what has been settled about each."""

import dataclasses
from dataclasses import dataclass
from datetime import date, tzinfo
from functools import cached_property
from itertools import pairwise
from typing import Literal

from dispatch.importing.columns.header import Header, plain_words, read_header
from dispatch.importing.columns.sample import Sample
from dispatch.importing.questions import Answers
from dispatch.importing.values import numbers, states
from dispatch.importing.vocabulary import Kind
from dispatch.places.folding import fold

Keeping = Literal["details", "office_details"]

UNUSED = "unused"
ADDRESS_PARTS = ("address", "house_number", "address2", "postcode", "city", "region", "street_type")
# A column with such a word is bookkeeping, or another planner's result.
_CLERICAL = ("billing", "payment", "money", "amount", "cost", "created", "plan", "actual", "office", "sku")
_LABELS = {
    "details": "only text, for the driver",
    "office_details": "only text, for the office",
    UNUSED: "nothing: leave it out",
    "date": "the day of delivery",
    "windows": "the time of delivery",
    "window_start": "the earliest time",
    "window_end": "the latest time",
    "windows_2": "a second window",
    "window_start_2": "the start of a second window",
    "window_end_2": "the end of a second window",
    "ready_at": "when the goods are ready",
    "service_min": "the minutes at the door",
    "address": "where to deliver",
    "pickup_address": "where to collect the goods first",
    "weight_kg": "the weight in kg",
    "units": "the number of parcels",
    "amounts.m3": "the volume in m³",
    "collect.units": "the number of empties to collect",
    "collect.kg": "the weight to collect, in kg",
    "amounts.pallets": "the number of pallets",
    "customer": "the recipient's name",
    "city": "the town",
    "id": "the order's number",
    "cancelled": "a mark on cancelled orders",
    "fulfilled": "a mark on delivered orders",
    "on_hold": "a mark on orders to leave out",
    "method": "the shipping method, such as collection by the customer",
    "status": "the order's status",
    "payment_status": "the state of the sale: only cancelled and failed orders are left out",
    "weight_unit": "the unit of the weight",
    "is_wanted": "a mark on the orders to deliver",
    "address2": "a part of the address",
    "preferred_vehicle_id": "the vehicle to prefer",
    "kind": "whether it is a delivery or a pickup",
}


def units_of(field: str) -> numbers.Units:
    ending = field.replace(".", "_").rpartition("_")[2]
    known = {"kg": numbers.KILOGRAMS, "min": numbers.MINUTES, "m3": numbers.CUBIC_METRES}
    return numbers.KILOMETRES if field == "max_km" else known.get(ending, {})


@dataclass(eq=False)
class Column:
    position: int
    header: str
    cells: list[str]
    field: str | None = None
    kept: Keeping | None = None  # as text, under `label`; it may have a field besides
    label: str = ""
    rank: tuple[int, ...] = ()  # among the columns of its field, the lowest leads
    fixed: bool = False  # by the user, or by an open question
    is_twin: bool = False  # a second reading of another column: the times in a column of dates
    told_unit: str | None = None  # by the user
    guess: str | None = None  # a field that it may hold, but was not given
    doubt: str | None = None  # why its field is not certain

    @cached_property
    def words(self) -> Header:
        return read_header(self.header)

    @cached_property
    def sample(self) -> Sample:
        return Sample(self.cells)

    @property
    def filled(self) -> bool:
        return bool(self.sample.values)

    @property
    def is_clerical(self) -> bool:
        return self.words.says(*_CLERICAL) and not self.words.has("cash")

    @property
    def use(self) -> str | None:
        return self.field or self.kept

    @property
    def unit(self) -> str | None:
        units = units_of(self.field or "")
        words = plain_words(self.header)
        words = [*words, *map("".join, pairwise(words))]  # "cu ft"
        return next((word for word in reversed(words) if word in units), self.told_unit)


@dataclass(frozen=True)
class Business:
    """What the store knows that helps to read a table. Names are folded."""

    today: date
    zone: tzinfo
    vehicles: dict[str, str]  # ids, by id and by driver
    depots: dict[str, str]  # ids, by id and by name
    dimensions: set[str] | None  # that some vehicle has a capacity in; None without vehicles

    def vehicle(self, name: str) -> str | None:
        return self.vehicles.get(fold(name))


@dataclass
class Layout:
    kind: Kind
    columns: list[Column]
    answers: Answers
    business: Business
    notes: list[str] = dataclasses.field(default_factory=list)

    def of(self, *fields: str) -> list[Column]:
        return sorted(
            (column for column in self.columns if column.field in fields), key=lambda each: each.rank
        )

    def first(self, *fields: str) -> Column | None:
        return next(iter(self.of(*fields)), None)

    def filled(self, *fields: str) -> bool:
        return any(column.filled for column in self.of(*fields))

    def unused(self) -> list[Column]:
        """Those with values that nothing has settled, and that are not plainly the office's."""
        return [
            each for each in self.columns if each.filled and not (each.use or each.fixed or each.is_clerical)
        ]

    def adopt(self, column: Column, field: str) -> None:
        """By its values, and so not for certain."""
        column.field, column.guess, column.doubt = field, None, "was read by its values"

    def guessed(self, *fields: str) -> list[Column]:
        """Those that the user has not settled."""
        return [column for column in self.of(*fields) if not column.fixed]

    @cached_property
    def is_a_shops(self) -> bool:
        """An export with the bookkeeping of a sale in it, rather than a sheet made for the round."""
        billing = sum(column.words.says("billing") for column in self.columns)
        others = sum(column.words.says("payment", "money", "amount", "created") for column in self.columns)
        return billing >= 3 or (billing + others >= 3 and len(self.columns) >= 20)

    @property
    def is_itemised(self) -> bool:
        return any(column.words.has("item", "sku") or column.field == "product" for column in self.columns)

    @cached_property
    def is_an_export(self) -> bool:
        """Of a plan made here. Its routes, times and reasons are no part of the orders."""
        return {"route_id", "eta", "reason_code"} <= {column.header for column in self.columns}

    @cached_property
    def closed_rows(self) -> set[int]:
        """Those that are plainly cancelled or delivered. What only they hold needs no question."""
        closed: set[int] = set()
        marks = ("cancelled",) if self.of("item_status") else ("cancelled", "fulfilled")
        for column in self.of("status", *marks) if self.kind == "deliveries" else ():
            if column.field == "status":
                found = {
                    cell
                    for cell in set(column.cells)
                    if states.sure_state(cell) in ("cancelled", "delivered")
                }
            else:
                found = {cell for cell in set(column.cells) if states.is_ticked(cell)}
            found -= self.answers.about("value").keys()
            closed.update(at for at, cell in enumerate(column.cells) if cell in found)
        return closed

    def open_cells(self, column: Column) -> set[str]:
        return {cell for at, cell in enumerate(column.cells) if at not in self.closed_rows}

    def ask_about(self, column: Column, doubt: str, *fields: str) -> None:
        """The first field is proposed. The answer comes back as a correction of that column."""
        others = ("details", "office_details") if self.kind == "deliveries" else (UNUSED,)
        placed = fields[0].removeprefix("pickup_") in (*ADDRESS_PARTS, "date")
        shipped = [
            each for each in self.columns if {"shipping", "address"} <= each.words.roles and each.filled
        ]
        outranked = fields[0] == "address" and not column.words.has("shipping") and not column.field
        if (placed and column.words.says("billing")) or (
            outranked and any(each.sample.streets for each in shipped)
        ):
            fields = (others[-1], *fields)
        options = {name: _LABELS.get(name, name.replace("_", " ")) for name in (*fields, *others)}
        samples = "; ".join(value[:30] for value in column.sample.values[:3])
        example = f" (such as {samples})" if samples else ""
        question = f"Column '{column.header}'{example} {doubt}. What does it hold?"
        self.answers.ask(f"column:{column.header}", question, options, f"{column.header} ({samples[:24]})")
        column.field, column.fixed, column.guess = None, True, fields[0]

    def awaits(self, *fields: str) -> bool:
        """An open question may yet give one of these a column."""
        return any(column.fixed and column.guess in fields for column in self.columns)
