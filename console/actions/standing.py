"""Standing orders: looking through them, and adding, editing and deleting one."""

from collections.abc import Sequence
from types import SimpleNamespace
from typing import ClassVar

from textual.binding import Binding, BindingType

from console import entries, wording
from console.actions.records import delete, refuse_placeless, refuse_taken
from console.actions.regular_dates import FOR_ONE_DATE, change_one_date
from console.dialogs.choose import Choose, choose_text
from console.dialogs.fill import Fill
from console.entries import Entry, Values
from console.forms.customers import completing
from console.forms.declared import entry_for
from console.forms.orders import order_entries
from console.keys import Call, command
from console.shell import Shell
from console.widgets.form import Form
from console.widgets.table import Column
from dispatch.core.validation import validated
from dispatch.core.weekdays import shown_weekdays
from dispatch.editing.listing import list_deliveries
from dispatch.editing.outcome import Saved
from dispatch.editing.standing_orders import save_standing_orders
from dispatch.records.models import Delivery
from dispatch.records.standing import CALENDAR, STANDING_DECLARATIONS, StandingOrderInput

_EVER = "1970-01-01"
_FOR_EVERY_DATE = "Edit it for every date"


def _period(order: Values) -> str:
    ends = [
        f"{word} {order[name]}" for word, name in (("from", "from_date"), ("until", "until")) if name in order
    ]
    return " ".join(ends)


_COLUMNS: list[Column[Values]] = [
    Column("Id", lambda order: order["id"], 8),
    Column("Customer", lambda order: order.get("customer") or order.get("address", ""), 16, grow=2),
    Column("Days", lambda order: shown_weekdays(order["weekdays"]), 15),
    Column("Window", lambda order: wording.between(order.get("window_start"), order.get("window_end")), 12),
    Column("In force", _period, 10, grow=1),
]


class StandingOrders(Choose[Values]):
    """Answers the order, or an empty one for a new one. `deleting` says whether it is to go."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "choose", "Change it, or one date"),
        Binding("ctrl+n", "new", "New"),
        Binding("ctrl+d", "delete", "Delete", priority=True),
    ]
    deleting = False

    def action_new(self) -> None:
        self.answer({})

    def action_delete(self) -> None:
        self.deleting = self.table.current is not None
        self.action_choose()


@command(
    "N",
    "Standing orders",
    Call("save_standing_orders"),
    Call("remove_records", kind="standing_orders"),
    used=lambda day: day.awaited or "standing_id" in day.board.used,
)
async def standing_orders(console: Shell) -> None:
    """List, add, change or delete the orders that repeat each week. Move, edit or cancel one date."""
    listed = (await console.call(list_deliveries, _EVER, standing=True)).deliveries
    orders = [order for order in listed if isinstance(order, dict)]
    dialog = StandingOrders(f"Standing orders ({len(orders):,})", _COLUMNS, orders)
    if (chosen := await console.ask(dialog) if orders else {}) is None:
        return
    if dialog.deleting:
        await delete(console, "standing_orders", [chosen["id"]])
    elif chosen:
        await _change(console, chosen)
    else:
        await _add(console, [order["id"] for order in orders])


async def _change(console: Shell, order: Values) -> None:
    """Ask whether the change is for every date or for one, and make it."""
    about = " · ".join(filter(None, [order.get("customer"), shown_weekdays(order["weekdays"])]))
    choices = [_FOR_EVERY_DATE, *FOR_ONE_DATE]
    choice = await console.ask(choose_text(f"Standing order {order['id']}", "", choices, intro=[about]))
    if choice == _FOR_EVERY_DATE:
        await _edit(console, order)
    elif choice:
        await change_one_date(console, order["id"], choice, about)


def _form(console: Shell, order: Delivery | None = None) -> list[Entry]:
    customer, *others = order_entries(console.day, console.today, order)
    calendar = (entry_for(STANDING_DECLARATIONS[name], console.today) for name in CALENDAR)
    return [customer, *calendar, *(entry for entry in others if entry.name not in CALENDAR)]


async def _add(console: Shell, taken: Sequence[str]) -> None:
    form = [*_form(console), Entry("id", "Id", "the next free one")]

    async def submit(filled: Form) -> Saved:
        new = validated(StandingOrderInput, entries.given(form, filled.values))
        refuse_taken(new.id, new.id in taken)
        refuse_placeless(new)
        return await console.call(save_standing_orders, [new])

    await console.fill(Fill("New standing order", await completing(console, form), submit))


async def _edit(console: Shell, order: Values) -> None:
    fields = {name: value for name, value in order.items() if name not in CALENDAR}
    usual = {"date": console.date, "status": "pending", "attempt": 1, "skills": [], "service_min": 0}
    delivery = Delivery.model_validate(usual | fields)
    record = SimpleNamespace(
        **dict(delivery) | {name: order.get(name) for name in (*CALENDAR, "service_min")}
    )
    form = _form(console, delivery)

    async def submit(filled: Form) -> Saved:
        changes = entries.read(form, filled.changes, record)
        if wanted := changes.get("skip_dates"):
            changes["unskip_dates"] = [date for date in order.get("skip_dates", ()) if date not in wanted]
        edit = validated(StandingOrderInput, {"id": order["id"], **changes})
        return await console.call(save_standing_orders, [edit])

    start = entries.fields(form, record)
    await console.fill(Fill(f"Standing order {order['id']}", start, submit))
