"""The day's deliveries."""

from collections.abc import Callable, Iterable
from math import inf
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.widget import Widget

from console import wording
from console.actions import deliveries, moves, postponing, records, routes
from console.day import Day
from console.dialogs.choose import Choose
from console.hand_ins import cash_cell
from console.keys import Call, bind
from console.panes.pane import DayPane, entitle, framed
from console.themes import KEY, MUTED, STRONG
from console.widgets.links import Link, Links
from console.widgets.search import Search
from console.widgets.table import Column, Table
from console.widgets.text import Line, joined
from dispatch.core.wording import counted
from dispatch.day.views.board import DeliveryLine
from dispatch.records.models import Delivery

FILTERS: dict[str, Callable[[Day, DeliveryLine], bool]] = {
    "All": lambda day, d: True,
    "Open": lambda day, d: d.unfinished,
    "Unassigned": lambda day, d: d.id in day.unassigned,
    "At risk": lambda day, d: d.id in day.risks,
    "No location": lambda day, d: not d.located,
    "Allowed late": lambda day, d: d.id in day.allowed_late,
    "Doubtful": lambda day, d: d.id in day.doubtful,
    "Done": lambda day, d: d.status == "delivered",
    "Failed": lambda day, d: d.status == "failed",
    "Cancelled": lambda day, d: d.status == "cancelled",
    "Moved": lambda day, d: d.status == "moved",
}
_ALWAYS_OFFERED = ("All", "Open", "Unassigned", "At risk", "No location")
_NO_DELIVERIES = (
    "No deliveries on this date.\n\nPress i to import a sheet, n to add one, or g to go to another date."
)
_NO_MATCH = "No delivery matches. Press Esc to see them all."


DELIVERY_KEYS: list[BindingType] = [
    *bind(records.edit_delivery, moves.move, deliveries.delivered, postponing.move_to_another_day, show=True),
    *bind(
        deliveries.failed,
        deliveries.try_again,
        deliveries.set_status,
        moves.assign,
        moves.unassign,
        moves.pin,
    ),
    *bind(deliveries.locate, records.delete_deliveries),
    Binding(
        "R",
        "screen.follow('Routes')",
        "Show on its route",
        show=False,
        tooltip="Go to the delivery among its route's stops.",
    ),
    Binding(
        "M", "screen.follow('Map')", "Show on the map", show=False, tooltip="Go to the delivery on the map."
    ),
]
ROUTE_KEYS = bind(
    routes.dispatch, routes.delay, routes.lock, routes.out_of_service, routes.call_back, routes.finish
)


class DeliveriesPane(DayPane):
    """The day's deliveries. Mark several with Space to act on them at once."""

    TITLE = "Deliveries"
    CALLS = (Call("list_deliveries"),)
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("slash", "search", "Search", tooltip="Find by id, name, address, vehicle, notes or details."),
        Binding(
            "v",
            "filter",
            "Filter",
            show=False,
            tooltip="Show only the open, unassigned, late or failed ones.",
        ),
        Binding(
            "o", "sort", "Sort", show=False, tooltip="Order by a column; the same one again reverses it."
        ),
        Binding("escape", "clear", "Clear", show=False, tooltip="Drop the marks, the search and the filter."),
        Binding("enter", "to_table", "Done searching"),
        *DELIVERY_KEYS,
        *ROUTE_KEYS,
    ]

    def __init__(self) -> None:
        super().__init__()
        self.filter = "All"
        self.filters = Links(self._filter_links, acting_on=self)
        self.table: Table[DeliveryLine] = Table([], lambda d: d.id, markable=True, sortable=True)
        self.search = Search("/ Search", self.table)
        self.frame = framed(Vertical(Horizontal(self.search, self.filters, classes="bar"), self.table))

    def _columns(self) -> list[Column[DeliveryLine] | None]:
        """Only those that the day uses."""
        board, used = self.day.board, self.day.board.used

        def whole(cell: Callable[[Delivery], Line]) -> Callable[[DeliveryLine], Line]:
            return lambda row: cell(self.day.deliveries[row.id])

        def part(field: str, name: str, title: str) -> Column[DeliveryLine]:
            cell = whole(lambda delivery: wording.amount((getattr(delivery, field) or {}).get(name)))
            return Column(
                title,
                cell,
                max(len(title), 4),
                right=True,
                spare=3,
                order=lambda r: board.part(r.id, field, name),
            )

        units = self.day.settings.units_called.capitalize()
        details = Column("Details", whole(wording.details), 26, grow=1, spare=5)
        rules = Column("Rules", whole(wording.rules), 5, fit=16, spare=2)
        kg: Column[DeliveryLine] = Column(
            "kg",
            lambda r: wording.number(r.weight_kg),
            6,
            right=True,
            spare=2,
            order=lambda r: r.weight_kg or 0,
        )
        priority: Column[DeliveryLine] = Column(
            "Prio", lambda r: str(r.priority or ""), 4, right=True, spare=3, order=lambda r: -r.priority
        )
        pickup_window = whole(lambda delivery: wording.window_cell(delivery, pickup=True))
        pickup = Column("Pickup", pickup_window, 11, spare=2 if board.usual_kind == "shipment" else 6)
        return [
            Column("Id", lambda row: row.id, 6, fit=14, order=lambda row: (len(row.id), row.id)),
            Column("Customer and address", whole(wording.recipient), 26, grow=2, order=_by_recipient),
            pickup if board.kinds["shipment"] else None,
            Column("Window", whole(wording.window_cell), 11, spare=1, order=_by_window),
            rules if used & {"crew", "sequence", "max_ride_min"} else None,
            details if "details" in used else None,
            kg if "weight_kg" in used else None,
            Column(
                units, lambda row: str(row.units), len(units), right=True, spare=4, order=lambda r: r.units
            ),
            Column("Cash", whole(cash_cell), 6, fit=12, right=True, spare=3) if "cash" in used else None,
            *(part("amounts", name, name) for name in board.names("amounts")),
            *(
                part("collect", name, wording.PICKUP + (units.lower() if name == "units" else name))
                for name in board.names("collect")
            ),
            priority if "priority" in used else None,
            Column(
                "Van",
                whole(lambda d: wording.vehicle_tag(self.day, d.vehicle_id)),
                4,
                fit=10,
                order=_by_route,
            ),
            Column(
                "ETA",
                whole(lambda delivery: delivery.finished_at or delivery.eta or ""),
                5,
                fit=7,
                order=_by_eta,
            ),
            Column(
                "Status",
                whole(lambda delivery: wording.status(self.day, delivery)),
                13,
                order=self._by_status,
            ),
        ]

    def _by_status(self, row: DeliveryLine) -> str:
        return "" if row.id in self.day.board.late else row.status

    def main(self) -> Iterable[Widget]:
        yield self.frame

    def _filter_links(self) -> list[Link]:
        names = list(_ALWAYS_OFFERED) if self.wide else []
        names += [self.filter] * (self.filter not in names)
        shown = [
            Link((n, STRONG if n == self.filter else MUTED), f"filter('{n}')", right=True) for n in names
        ]
        return [*shown, Link([("v", KEY), " Filter"], "filter", right=True)]

    def show(self) -> None:
        day = self.day
        rows = day.search(self.search.value)
        if self.filter != "All":
            rows = [delivery for delivery in rows if FILTERS[self.filter](day, delivery)]
        self.table.empty = _NO_MATCH if day.deliveries else _NO_DELIVERIES
        self.table.set_columns(self._columns())
        self.table.show(rows)
        self.filters.refresh()

    def describe(self) -> None:
        super().describe()
        shown, total, marked = len(self.table.rows), len(self.day.deliveries), len(self.table.marks)
        amount = ("" if shown == total else f"{shown:,} of ") + counted(total, "delivery")
        moved = f"{self.day.moved:,} moved away" if self.day.moved else ""
        entitle(self.frame, joined([amount, moved, f"{marked:,} marked" if marked else ""]))

    def current(self) -> tuple[str | None, Delivery | None]:
        delivery = self.day.deliveries.get(self.table.current.id) if self.table.current else None
        return delivery.vehicle_id if delivery else None, delivery

    def chosen_ids(self) -> list[str]:
        return [row.id for row in self.table.chosen]

    def select(self, delivery_id: str) -> None:
        if all(delivery.id != delivery_id for delivery in self.table.rows):
            self.action_clear()
        self.table.find(delivery_id)

    def on_input_changed(self) -> None:
        self.show()
        if self.search.value:
            self.table.move_to(0)
        self.describe()

    def action_to_table(self) -> None:
        self.table.focus()

    async def on_table_chosen(self) -> None:
        await self.console.start(records.edit_delivery)

    def action_search(self) -> None:
        self.search.focus()

    def action_clear(self) -> None:
        self.filter = "All"
        self.search.clear()
        self.table.marks.clear()
        self.table.focus()
        self.show()

    def action_filter(self, name: str | None = None) -> None:
        if name:
            self.filter = name
            self.show()
            return
        day = self.day
        counts = {name: sum(kept(day, d) for d in day.lines) for name, kept in FILTERS.items()}
        columns: list[Column[str]] = [
            Column("Deliveries", lambda name: name, 12, grow=1),
            Column("", lambda name: f"{counts[name]:,}", 7, right=True),
        ]
        names = [name for name in FILTERS if counts[name] or name in (*_ALWAYS_OFFERED, self.filter)]
        dialog = Choose("Show", columns, names, start=names.index(self.filter), classes="small")
        self.app.push_screen(dialog, lambda name: self.action_filter(name) if name else None)

    def action_sort(self) -> None:
        by_address: Column[DeliveryLine] = Column(
            "Address", lambda row: "", 0, order=lambda row: (row.address or "").casefold()
        )
        titles: list[Column[Column[DeliveryLine]]] = [
            Column("Column", lambda column: column.title, 12, grow=1)
        ]
        dialog = Choose("Sort by", titles, [*self.table.columns, by_address], classes="small")
        self.app.push_screen(dialog, lambda column: self.table.sort(column) if column else None)


def _by_recipient(row: DeliveryLine) -> str:
    return (row.customer or row.address or "").casefold()


def _by_window(row: DeliveryLine) -> float:
    return row.closes_s or inf


def _by_route(row: DeliveryLine) -> tuple[float, str, int]:
    return (len(row.vehicle_id), row.vehicle_id, row.position or 0) if row.vehicle_id else (inf, "", 0)


def _by_eta(row: DeliveryLine) -> float:
    return inf if row.eta_s is None else row.eta_s
