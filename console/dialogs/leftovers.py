"""Closing a day: what is to become of each order that is left."""

from collections.abc import Awaitable, Callable, Sequence

from console import entries
from console.dialogs.fill import Fill
from console.entries import Entry, Values
from console.widgets.form import Field, Form
from console.widgets.text import Line
from dispatch.day.views.results import Closed
from dispatch.errors import StaleRevisionError
from dispatch.records import Delivery

FATES = {"carry": "carry", "write off": "write_off", "done as planned": "done"}
MOST_LISTED = 300  # any others follow the choice for all
_LIKE_ALL = "as above"


class CloseDay(Fill[Closed | StaleRevisionError]):
    """One choice for all, and under it a line for each order that may differ."""

    def __init__(
        self,
        heading: str,
        date: Entry,
        trial: Closed,
        left: Sequence[Delivery],
        close: Callable[[Values], Awaitable[Closed | StaleRevisionError]],
        intro: Sequence[Line],
    ) -> None:
        named = {f"order {number}": order for number, order in enumerate(left)}
        fields = entries.fields([date], trial)
        fields += [Field("leftovers", "What is left", "carry", choices=list(FATES))] * bool(left)
        fields += [_line(name, order) for name, order in named.items()]

        async def submit(filled: Form) -> Closed | StaleRevisionError:
            typed = filled.values
            choices = {order.id: FATES[typed[name]] for name, order in named.items() if typed[name] in FATES}
            usual = FATES[typed.get("leftovers", "carry")]
            return await close(entries.given([date], typed) | {"leftovers": usual, "choices": choices})

        super().__init__(heading, fields, submit, "Close the day", intro=intro)


def _line(name: str, order: Delivery) -> Field:
    on_a_route = order.status in ("assigned", "in_transit")
    choices = [_LIKE_ALL, *(label for label, fate in FATES.items() if on_a_route or fate != "done")]
    label = f"{'✗' if order.status == 'failed' else ' '} {order.id} {order.customer or ''}"
    return Field(name, label, _LIKE_ALL, choices=choices, answers_for=[order.id])
