"""A row paired with the stored order that it is, and what is remembered of it for the next import."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import count

from data.records.deliveries import bookings_of, deliveries_on, keys_of_parts, order_keys
from data.records.imports import ImportedRow, imported_rows, put_imported_rows
from data.records.orders import DeliveryRow
from data.store.connection import Database
from dispatch.core.errors import some
from dispatch.importing.rows.draft import Draft
from dispatch.places.doors import Fields
from dispatch.records.identity import who_and_where

# These do not tell one order from another: they change as an order goes its way, or by the user's choice.
_INCIDENTAL = frozenset({"id", "date", "status", "details", "office_details"})


@dataclass(eq=False)
class Order:
    row: DeliveryRow
    imported: ImportedRow | None
    taken: bool = False  # by a row of this import

    @cached_property
    def fields(self) -> Fields:
        """As its sheet had it, or else as it is stored."""
        return (
            self.imported.fields if self.imported else self.row._asdict() | {"windows": None, "skills": None}
        )

    @property
    def given_id(self) -> str:
        return self.imported.given_id if self.imported else self.row.id

    @property
    def sheet(self) -> str | None:
        return self.imported.sheet if self.imported else None


@dataclass(eq=False)
class Match:
    draft: Draft
    order: Order | None = None  # None: it is new

    def take(self, order: Order) -> None:
        self.order, order.taken = order, True

    @property
    def fields(self) -> Fields:
        return self.draft.fields

    @property
    def date(self) -> str:
        return str(self.draft.fields["date"])

    @property
    def given_id(self) -> str | None:
        return self.draft.fields.get("id")

    @property
    def order_id(self) -> str:
        return self.draft.order_id or ""

    @property
    def moves(self) -> bool:
        return self.order is not None and self.order.row.date != self.date

    @property
    def last_time(self) -> Fields:
        return self.order.imported.fields if self.order and self.order.imported else {}


class KnownOrders(dict[str, list[Order]]):
    """The stored orders by date, each date read when it is first asked for.

    An order that a sheet brought to a date still counts there after it was moved away by hand. Importing that
    sheet again then edits the order where it is, and does not bring it a second time.
    """

    def __init__(self, db: Database) -> None:
        self._db = db

    def __missing__(self, date: str) -> list[Order]:
        imported, rows = imported_rows(self._db, date), deliveries_on(self._db, date)
        gone = {*imported, *keys_of_parts(self._db, date)} - {row.order_key for row in rows}
        for *_, latest in bookings_of(self._db, gone).values():
            rows.append(as_gone_from(date, latest))
        self[date] = [Order(row, imported.get(row.order_key)) for row in rows]
        return self[date]

    def as_booked_now(self, row: DeliveryRow) -> DeliveryRow:
        """Return the order on its present date, which is another if it has gone on."""
        return bookings_of(self._db, [row.order_key])[row.order_key][-1] if row.carried_to else row


def as_gone_from(date: str, row: DeliveryRow) -> DeliveryRow:
    """Return the order as if that date listed it as moved, so that a row edits it where it is."""
    return row._replace(date=date, status="moved", carried_from=None, carried_to=row.date)


def by_date(matches: Iterable[Match]) -> dict[str, list[Match]]:
    dates = defaultdict(list)
    for match in matches:
        dates[match.date].append(match)
    return dates


def content_key(fields: Fields) -> str:
    return repr(sorted(item for item in fields.items() if item[1] is not None and item[0] not in _INCIDENTAL))


def unchanged(old: Fields, new: Fields) -> bool:
    """In what both give, so that a column more or less makes no difference."""
    return all(
        value is None or old.get(name) in (None, value) or name in _INCIDENTAL for name, value in new.items()
    )


def other_lines(matches: Iterable[Match]) -> str:
    """A sentence for a question that is about the first of them."""
    lines = [str(match.draft.row.line) for match in matches][1:]
    return f" So it is with line {some(lines, 5)}." if lines else ""


def give_ids(matches: list[Match], known: KnownOrders) -> list[str]:
    """Set each draft's `order_id`. Returns those that differ from the sheet's, since it was taken."""
    renamed = []
    for date, rows in by_date(matches).items():
        taken = {order.row.id for order in known[date]}
        given = {match.given_id for match in rows}
        names: dict[str, Iterator[str]] = {}
        for match in rows:
            wanted = match.given_id or (match.order.row.id if match.order else None)
            if match.order and not match.moves:
                name = match.order.row.id
            elif wanted and wanted not in taken:
                name = wanted
            else:
                base = f"{wanted[:90]}-new" if wanted else _made_up_id(match)
                free = names.setdefault(base, _numbered(base))
                name = next(name for name in free if name not in taken and name not in given)
                renamed += [name] * bool(wanted and match.draft.valid)
            match.draft.order_id = name
            if match.draft.valid or not wanted:
                taken.add(name)
    return renamed


def _made_up_id(match: Match) -> str:
    return f"S-{_digest(repr((match.date, who_and_where(match.fields))))[:6].upper()}"


def _numbered(base: str) -> Iterator[str]:
    return (base if number == 1 else f"{base}-{number}" for number in count(1))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def remember_rows(db: Database, matches: list[Match]) -> None:
    """A sheet is known by the orders in it, so importing it again unchanged writes nothing."""
    sheet = _digest(repr(sorted((match.date, match.order_id) for match in matches)))[:10]
    keys = {
        date: order_keys(db, date, (each.order_id for each in rows if not each.order))
        for date, rows in by_date(matches).items()
    }
    rows = []
    for match in matches:
        given = {**match.last_time, **match.fields}.items()
        fields = {name: value for name, value in given if value is not None and name not in ("date", "id")}
        key = match.order.row.order_key if match.order else keys[match.date][match.order_id]
        row = ImportedRow(match.date, key, fields, sheet, match.given_id or match.order_id)
        if match.order is None or row != match.order.imported:
            rows.append(row)
    put_imported_rows(db, rows)
