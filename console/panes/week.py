"""The days of a week side by side, and the orders of one of them."""

from collections.abc import Callable, Iterable
from typing import ClassVar

from textual import on
from textual.binding import Binding, BindingType
from textual.widget import Widget

from console import wording
from console.actions import days, deliveries, postponing, records
from console.keys import bind
from console.panes.pane import DayPane, entitle, framed
from console.themes import ACCENT, BAD, GOOD, MUTED, PLAIN, WARN
from console.widgets.table import Column, Table
from console.widgets.text import Line, joined
from dispatch.core.weekdays import week_around
from dispatch.core.wording import counted
from dispatch.day.views.board import DeliveryLine
from dispatch.day.views.results import DayOfPeriod, Plan
from dispatch.records.models import Delivery
from dispatch.week.periods import read_period


class DayTable(Table[DayOfPeriod]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "screen.open('Deliveries')", "Open the day", tooltip="List the day's deliveries."),
        Binding("tab,right", "app.focus_next", "Its orders", tooltip="Go to the day's orders, to move one."),
        *bind(days.previous_week, days.next_week, show=True),
    ]


class OrderTable(Table[DeliveryLine]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("tab,left,escape", "app.focus_previous", "Days"),
        *bind(postponing.move_to_another_day, records.edit_delivery, show=True),
        *bind(deliveries.set_status, records.delete_deliveries, days.previous_week, days.next_week),
    ]


class WeekPane(DayPane):
    """The week of the date that is shown. Here p plans it as one, and I and x compare and export it."""

    TITLE = "Week"
    PARTS = (DayTable, OrderTable)
    HINT = "Press p to plan the week, Enter to open a day, or Tab and > to move one of its orders."

    def __init__(self) -> None:
        super().__init__()
        self.days = framed(DayTable([], lambda day: day.date), classes="days")
        columns: list[Column[DeliveryLine]] = [
            Column("Id", lambda row: row.id, 6, fit=14),
            Column("Customer and address", lambda row: wording.recipient(self._order(row)), 20, grow=1),
            Column("May go", lambda row: wording.allowed_days(self.day, self._order(row)), 6, fit=24),
            Column("kg", lambda row: wording.number(row.weight_kg), 6, right=True, spare=2, optional=True),
            Column("Van", lambda row: wording.vehicle_tag(self.day, row.vehicle_id), 4, fit=10, spare=1),
            Column("Status", lambda row: wording.status(self.day, self._order(row)), 13),
        ]
        self.orders = framed(OrderTable(columns, lambda row: row.id, empty="No orders.", markable=True))
        self._week: Plan | None = None
        self._read_as_of: object = None

    def main(self) -> Iterable[Widget]:
        yield from (self.days, self.orders)

    def _order(self, row: DeliveryLine) -> Delivery:
        return self.day.deliveries[row.id]

    def show(self) -> None:
        day, left_out = self.day, set(self.day.left_out)
        self.orders.show(
            sorted(day.lines, key=lambda row: (row.id not in left_out, row.id not in day.flexible))
        )
        entitle(self.orders, wording.long_date(day.date))
        self._list_days()
        dates = week_around(day.date)
        if self._read_as_of != (dates, day.latest):
            self._read_as_of = dates, day.latest
            self.load(lambda: self._read(dates))

    async def _read(self, dates: list[str]) -> None:
        self._week = await self.console.call(read_period, dates, stops_up_to=0)
        self._list_days()

    def _list_days(self) -> None:
        """A day off is left out while it has no orders, unless it is the date that is shown."""
        if not (week := self._week):
            return
        shown = self.console.date
        rows = [day for day in week.days or () if _orders_of(day) or not day.day_off or day.date == shown]
        with self.days.prevent(Table.Highlighted):
            self.days.set_columns(self._day_columns(week))
            self.days.show(rows)
            self.days.find(shown)
        self.days.styles.height = len(rows) + 3
        entitle(self.days, self._title(week))

    def _day_columns(self, week: Plan) -> list[Column[DayOfPeriod] | None]:
        def figure(
            title: str, value: Callable[[DayOfPeriod], float | None], spare: int = 0
        ) -> Column[DayOfPeriod]:
            def cell(day: DayOfPeriod) -> str:
                return f"{found:,.0f}" if (found := value(day)) else ""

            return Column(title, cell, len(title), right=True, fit=9, spare=spare, optional=bool(spare))

        return [
            Column("Day", self._date_cell, 10),
            figure("Orders", _orders_of),
            figure("Flexible", lambda day: day.flexible, spare=2),
            figure("Vans", lambda day: day.totals.vehicles_used),
            figure("kg", lambda day: day.load_kg, spare=1),
            figure("Units", lambda day: day.load_units, spare=4),
            figure("km", lambda day: day.totals.distance_km),
            figure("Hours", lambda day: day.totals.duration_min / 60, spare=3),
            figure(wording.cost_title(week.totals), lambda day: day.totals.cost),
            Column("", _state, 14, grow=1),
        ]

    def _date_cell(self, day: DayOfPeriod) -> Line:
        return wording.short_date(day.date), ACCENT if day.date == self.console.today else PLAIN

    def _title(self, week: Plan) -> Line:
        totals, orders = week.totals, sum(day.standing_orders_awaited or 0 for day in week.days or ())
        parts: list[Line] = [
            f"Week of {wording.short_date(week.date)}",
            counted(totals.deliveries + orders, "order"),
        ]
        if totals.vehicles_used:
            parts += [f"{totals.distance_km:,.0f} km", wording.cost(totals, totals.cost)]
        return joined(parts)

    def current(self) -> tuple[str | None, Delivery | None]:
        order = self.day.deliveries.get(self.orders.current.id) if self.orders.current else None
        return (order.vehicle_id, order) if order and self.screen.focused is self.orders else (None, None)

    def chosen_ids(self) -> list[str]:
        return [row.id for row in self.orders.chosen] if self.screen.focused is self.orders else []

    def chosen_vehicles(self) -> list[str]:
        return []

    def chosen_period(self) -> dict[str, str]:
        dates = week_around(self.console.date)
        return {"date": dates[0], "until": dates[-1]}

    def select(self, delivery_id: str) -> None:
        self.orders.find(delivery_id)
        self.orders.focus()

    @on(Table.Highlighted, ".days")
    def _follow_the_cursor(self) -> None:
        if self.days.current:
            self.console.go_to(self.days.current.date)

    async def on_table_chosen(self, event: Table.Chosen) -> None:
        if event.table is self.days:
            await self.screen.run_action("open('Deliveries')")
        else:
            await self.console.start(postponing.move_to_another_day)


def _orders_of(day: DayOfPeriod) -> int:
    return day.totals.deliveries + (day.standing_orders_awaited or 0)


def _state(day: DayOfPeriod) -> Line:
    if day.closed:
        return "closed", MUTED
    if not day.planned:
        return ("not planned", WARN) if _orders_of(day) else ("day off" if day.day_off else "free", MUTED)
    if left := day.totals.unassigned + (day.standing_orders_awaited or 0):
        return f"{left:,} left over", WARN
    return (f"{day.totals.at_risk:,} at risk", BAD) if day.totals.at_risk else ("✓ planned", GOOD)
