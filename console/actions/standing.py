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
from dispatch.core.weekdays import CODES, NAMES, shown_weekdays
from dispatch.editing.listing import list_deliveries
from dispatch.editing.outcome import Saved
from dispatch.editing.standing_calendar import SAME_EVERY_DAY
from dispatch.editing.standing_orders import save_standing_orders
from dispatch.records.models import Delivery
from dispatch.records.standing import CALENDAR, OF_ONE_DATE, STANDING_DECLARATIONS, StandingOrderInput

_EVER = "1970-01-01"
_FOR_EVERY_DATE, _FOR_A_WEEKDAY = "Edit it for every date", "Edit it for one weekday"
_RHYTHM = ("day_choices", "every_weeks", "week_of")


def _days(order: Values) -> str:
    """Return a text such as `Tue`, or `Tue / 2 weeks`."""
    weeks = f" / {order['every_weeks']} weeks" if "every_weeks" in order else ""
    return shown_weekdays(order["weekdays"]) + weeks


def _period(order: Values) -> str:
    ends = [
        f"{word} {order[name]}" for word, name in (("from", "from_date"), ("until", "until")) if name in order
    ]
    return " ".join(ends)


_COLUMNS: list[Column[Values]] = [
    Column("Id", lambda order: order["id"], 8),
    Column("Customer", lambda order: order.get("customer") or order.get("address", ""), 16, grow=2),
    Column("Days", _days, 15, fit=24),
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
    about = " · ".join(filter(None, [order.get("customer"), _days(order)]))
    weekdays = [
        day
        for day in CODES
        if any(day in days for days in (order["weekdays"], *order.get("day_choices", ())))
    ]
    choices = [_FOR_EVERY_DATE, *FOR_ONE_DATE, *([_FOR_A_WEEKDAY] if weekdays[1:] else [])]
    choice = await console.ask(choose_text(f"Standing order {order['id']}", "", choices, intro=[about]))
    if choice == _FOR_EVERY_DATE:
        await _edit(console, order)
    elif choice == _FOR_A_WEEKDAY:
        await _edit_a_weekday(console, order, weekdays)
    elif choice:
        await change_one_date(console, order["id"], choice, about)


def _form(console: Shell, order: Delivery | None = None) -> list[Entry]:
    customer, *others = order_entries(console.day, console.today, order)
    calendar = (
        entry_for(STANDING_DECLARATIONS[name], console.today).folded_unless(
            name not in _RHYTHM or console.day.plans_weeks
        )
        for name in CALENDAR
    )
    return [customer, *calendar, *(each for each in others if each.name not in (*CALENDAR, *OF_ONE_DATE))]


async def _add(console: Shell, taken: Sequence[str]) -> None:
    form = [*_form(console), Entry("id", "Id", "the next free one")]

    async def submit(filled: Form) -> Saved:
        new = validated(StandingOrderInput, entries.given(form, filled.values))
        refuse_taken(new.id, new.id in taken)
        refuse_placeless(new)
        return await console.call(save_standing_orders, [new])

    await console.fill(Fill("New standing order", await completing(console, form), submit))


def _as_shown(console: Shell, order: Values) -> tuple[SimpleNamespace, list[Entry]]:
    """Return the standing order as the entries read it, and its form."""
    fields = {name: value for name, value in order.items() if name not in (*CALENDAR, "by_weekday")}
    usual = {"date": console.date, "status": "pending", "attempt": 1, "skills": [], "service_min": 0}
    delivery = Delivery.model_validate(usual | fields)
    record = SimpleNamespace(
        **dict(delivery) | {name: order.get(name) for name in (*CALENDAR, "service_min")}
    )
    return record, _form(console, delivery)


async def _edit(console: Shell, order: Values) -> None:
    record, form = _as_shown(console, order)

    async def submit(filled: Form) -> Saved:
        changes = entries.read(form, filled.changes, record)
        if wanted := changes.get("skip_dates"):
            changes["unskip_dates"] = [date for date in order.get("skip_dates", ()) if date not in wanted]
        edit = validated(StandingOrderInput, {"id": order["id"], **changes})
        return await console.call(save_standing_orders, [edit])

    start = entries.fields(form, record)
    await console.fill(Fill(f"Standing order {order['id']}", start, submit))


async def _edit_a_weekday(console: Shell, order: Values, weekdays: Sequence[str]) -> None:
    """Ask which, and edit what may differ on it. A field that is given the usual value follows that again."""
    by_weekday = order.get("by_weekday", {})
    names = {f"{day.title()}{' (differs)' if day in by_weekday else ''}": day for day in weekdays}
    if not (name := await console.ask(choose_text(f"Standing order {order['id']}", "On", list(names)))):
        return
    day, usual = names[name], _as_shown(console, order)[0]
    own = {"window_start": None, "window_end": None} if "windows" in by_weekday.get(day, ()) else {}
    record, form = _as_shown(console, order | own | by_weekday.get(day, {}))
    form = [each for each in form if not {*SAME_EVERY_DAY, *CALENDAR}.intersection(each.names())]

    async def submit(filled: Form) -> Saved:
        differing = {
            each.name: text for each in form if (text := filled.values[each.name]) != each.shown(usual)
        }
        edit = {"id": order["id"], "by_weekday": by_weekday | {day: entries.read(form, differing, record)}}
        return await console.call(save_standing_orders, [validated(StandingOrderInput, edit)])

    heading = f"Standing order {order['id']} on {NAMES[CODES.index(day)].title()}s"
    await console.fill(Fill(heading, entries.fields(form, record), submit))
