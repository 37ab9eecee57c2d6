"""A table's columns, and what has been settled about each."""

import dataclasses
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, tzinfo
from functools import cached_property
from itertools import pairwise

from dispatch.importing.columns.fields import Keeping, units_of
from dispatch.importing.columns.header import Header, plain_words, read_header
from dispatch.importing.columns.profile import Profile
from dispatch.importing.columns.rules import Fit
from dispatch.importing.questions import Answers, Given
from dispatch.importing.values import states
from dispatch.importing.values.slots import possible_days
from dispatch.importing.vocabulary import Kind
from dispatch.places.folding import fold

# A column with such a word is bookkeeping, or another planner's result.
_CLERICAL = ("billing", "payment", "money", "amount", "cost", "created", "plan", "actual", "office", "sku")


@dataclass(eq=False)
class Column:
    position: int
    header: str
    cells: list[str]
    field: str | None = None
    kept: Keeping | None = None  # as text, under `label`; it may have a field besides
    label: str = ""
    rank: tuple[int, ...] = ()  # among the columns of its field, the lowest leads
    settled: bool = False  # by the user, or by an open question
    derived: bool = False  # from the cells of another column, as the times in a column of dates are
    answered_unit: str | None = None
    candidate: str | None = None  # a field that it may hold, but was not given
    doubt: str | None = None  # why its field is not certain

    @cached_property
    def words(self) -> Header:
        return read_header(self.header)

    @cached_property
    def profile(self) -> Profile:
        return Profile(self.cells)

    @property
    def filled(self) -> bool:
        return bool(self.profile.values)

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
        return next((word for word in reversed(words) if word in units), self.answered_unit)

    def first_fit(self, found: Iterable[Fit]) -> str:
        """The field of the first rule that its values pass, or else nothing."""
        return next((fit.rule.field for fit in found if self.profile.passes(fit.rule.check)), "")

    def keep_as(self, keeping: Keeping) -> None:
        """Only as text."""
        self.field, self.kept = None, keeping

    def adopt(self, field: str) -> None:
        """By its values, and so not for certain."""
        self.field, self.candidate, self.doubt = field, None, "was read by its values"


@dataclass(frozen=True)
class Business:
    """What the store knows that helps to read a table. Names are folded."""

    today: date
    zone: tzinfo
    vehicles: dict[str, str]  # ids, by id and by driver
    depots: dict[str, str]  # ids, by id and by name
    dimensions: set[str] | None  # that some vehicle has a capacity in; None without vehicles
    most_kg: float  # that a vehicle is known to carry

    def vehicle(self, name: str) -> str | None:
        return self.vehicles.get(fold(name))


@dataclass
class Layout:
    kind: Kind
    columns: list[Column]
    answers: Answers
    business: Business
    notes: list[str] = dataclasses.field(default_factory=list)

    @property
    def given(self) -> Given:
        return self.answers.given

    @property
    def has_orders(self) -> bool:
        return self.kind in ("deliveries", "standing_orders")

    @property
    def day(self) -> date:
        """The date given for the import, or else today."""
        return date.fromisoformat(self.given.date) if self.given.date else self.business.today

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
            each
            for each in self.columns
            if each.filled and not (each.use or each.settled or each.is_clerical)
        ]

    def inferred(self, *fields: str) -> list[Column]:
        """Those that the user has not settled."""
        return [column for column in self.of(*fields) if not column.settled]

    def first_inferred(self, field: str) -> Column | None:
        return next(iter(self.inferred(field)), None)

    def keep_in_office(self, *fields: str) -> None:
        for column in self.inferred(*fields):
            column.keep_as("office_details")

    def around(self, column: Column, before: int = 1, after: int = 1) -> list[Column]:
        """Its neighbours."""
        near = self.columns[max(column.position - before, 0) : column.position + after + 1]
        return [each for each in near if each is not column]

    def days_in(self, column: Column) -> list[list[str]]:
        """For each of its values, the dates that it may mean."""
        return [possible_days(value, self.business.today) for value in column.profile.values]

    def last_day(self, column: Column) -> str:
        """Of a date that can be read in two ways, the reading nearer to the day of the import counts."""
        days = filter(None, (possible_days(value, self.day) for value in column.profile.values))
        nearer = (min(each, key=lambda day: abs(date.fromisoformat(day) - self.day)) for each in days)
        return max(nearer, default="")

    def derive(self, column: Column, cells: list[str], field: str | None = None, label: str = "") -> None:
        """Add a column made from that one: for a field, or else as text for the driver."""
        kept: Keeping | None = None if field else "details"
        self.columns.append(
            Column(column.position, column.header, cells, field, kept, label, settled=True, derived=True)
        )

    @cached_property
    def has_billing(self) -> bool:
        return any(column.words.says("billing") for column in self.columns)

    @cached_property
    def is_shop_export(self) -> bool:
        """An export with the bookkeeping of a sale in it, rather than a sheet made for the round."""
        billing = sum(column.words.says("billing") for column in self.columns)
        others = sum(column.words.says("payment", "money", "amount", "created") for column in self.columns)
        return billing >= 3 or (billing + others >= 3 and len(self.columns) >= 20)

    @property
    def is_itemised(self) -> bool:
        return any(column.words.has("item", "sku") or column.field == "product" for column in self.columns)

    @cached_property
    def is_plan_export(self) -> bool:
        """Of a plan made here. Its routes, times and reasons are no part of the orders."""
        return {"route_id", "eta", "reason_code"} <= {column.header for column in self.columns}

    @cached_property
    def closed_rows(self) -> set[int]:
        """Those that are plainly cancelled or delivered. What only they hold needs no question."""
        closed: set[int] = set()
        marks = ("cancelled",) if self.of("item_status") else ("cancelled", "fulfilled")
        for column in self.of("status", *marks) if self.has_orders else ():
            closes = states.is_closed if column.field == "status" else states.is_ticked
            found = set(filter(closes, set(column.cells))) - self.answers.about("value").keys()
            closed.update(at for at, cell in enumerate(column.cells) if cell in found)
        return closed

    def open_cells(self, column: Column) -> set[str]:
        return {cell for at, cell in enumerate(column.cells) if at not in self.closed_rows}

    def is_asking_for(self, *fields: str) -> bool:
        """An open question may yet give one of these a column."""
        return any(column.settled and column.candidate in fields for column in self.columns)
