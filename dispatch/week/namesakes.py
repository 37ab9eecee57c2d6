"""Finding the stored order that a saved or imported one repeats, wherever planning has put it since."""

from collections import defaultdict
from collections.abc import Sequence

from data.records.deliveries import open_orders_with_ids, orders_with_ranges
from data.records.orders import DeliveryRow
from dispatch.core.desk import Desk
from dispatch.places.doors import Fields
from dispatch.records.identity import Likeness, likeness

_NO_END = "9999"


class Namesakes:
    """The stored orders that have the id of a given one, where either of the two has a range of dates."""

    def __init__(self, desk: Desk, given: Sequence[Fields]) -> None:
        with_ids = [fields for fields in given if fields.get("id")]
        with_ranges = [fields["id"] for fields in with_ids if any(span_of(fields))]
        rows = orders_with_ranges(desk.db, [fields["id"] for fields in with_ids])
        rows += (row for row in open_orders_with_ids(desk.db, with_ranges) if not row.has_range)
        self._by_id = defaultdict(list)
        for row in sorted(rows, reverse=True, key=lambda row: row.date):
            self._by_id[row.own_id or row.id].append(row)

    def _at_its_door(self, given: Fields) -> list[DeliveryRow]:
        rows = self._by_id.get(given.get("id") or "", ())
        return [row for row in rows if likeness(row._asdict(), given) >= Likeness.SAME]

    def same_order(self, given: Fields, date: str | None) -> DeliveryRow | None:
        """Return an open one whose days meet the given range or date, or one with that very range."""
        earliest, latest = span = span_of(given)
        for row in self._at_its_door(given):
            own_first, own_last = (
                (row.earliest_date or "", row.latest_date) if row.has_range else (row.date,) * 2
            )
            if earliest or latest:
                meets = own_first <= (latest or _NO_END) and (earliest or "") <= (own_last or _NO_END)
            else:
                meets = row.has_range and date is not None and own_first <= date <= (own_last or row.date)
            if (meets and row.unfinished) or (row.has_range and span == (row.earliest_date, row.latest_date)):
                return row
        return None

    def open_on_other_days(self, given: Fields) -> DeliveryRow | None:
        """Return one that the given order may be a postponement of, unless it is that id's next order."""
        return next((row for row in self._at_its_door(given) if row.has_range and row.unfinished), None)


def span_of(given: Fields) -> tuple[str | None, str | None]:
    return given.get("earliest_date"), given.get("latest_date")
