"""A date's board as a dispatcher expects it: with the standing orders that planning has yet to add."""

from dispatch.core.desk import Desk
from dispatch.day.views.board import Board
from dispatch.records.occurrences import awaited_among, awaited_orders


class BoardWithRegulars(Board):
    """It lists the awaited occurrences like stored orders. The plan and its totals leave them out."""

    def __init__(self, desk: Desk, date: str, earlier: "BoardWithRegulars | None" = None) -> None:
        with desk.read():
            super().__init__(desk, date, None if earlier and earlier.awaited else earlier)
            due = awaited_orders(desk, date)
            unbooked = awaited_among(desk, date, (row.id for row in due)) if due else []
        rows = {row.id: row.order._replace(date=date, standing_id=row.id) for row in unbooked}
        self.awaited: frozenset[str] = frozenset(rows)
        """The ids of those that are listed but not stored."""
        if rows:
            self._stored.deliveries = self._stored.deliveries | rows
            self._place(None)
