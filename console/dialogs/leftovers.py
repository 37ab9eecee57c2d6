"""Closing a day: what is to become of each order that is left."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from textual import work

from console import entries, wording
from console.day import Day
from console.dialogs.fill import Fill
from console.entries import Entry, Values
from console.hand_ins import hand_in_lines
from console.widgets.card import Card
from console.widgets.form import Field
from console.widgets.text import Line
from dispatch.core.errors import DispatchError, StaleRevisionError
from dispatch.day.views.results import Closed
from dispatch.records.models import Delivery

FATES = {"carry": "carry", "write off": "write_off", "done as planned": "done"}
MOST_LISTED = 300  # any others follow the choice for all
_LIKE_ALL = "as above"
_UNCHOSEN = "choose"
_ASKED = ["done as planned", "carry", "write off"]
_FEW = 4  # more may not fit under the notes, so they scroll


class CloseDay(Fill[Closed | StaleRevisionError]):
    """One choice for all, and a line for each order that may differ. The notes follow the choices."""

    def __init__(
        self,
        day: Day,
        heading: str,
        date: Entry,
        trial: Closed,
        left: Sequence[Delivery],
        close: Callable[[Values], Awaitable[Closed | StaleRevisionError]],
        intro: Sequence[Line],
        *,
        must_choose: bool,
    ) -> None:
        """With `must_choose` the choice for all comes first, and the day stays open until it is made."""
        self._day, self._date, self._close, self._opening = day, date, close, intro
        self._named = {f"order {number}": order for number, order in enumerate(left)}
        if any(each.to_date for each in trial.carried):
            date = replace(date, label="Move most to")
            intro = self._opening = [*intro, "Those that do not allow that day go to their own next one."]
        fields = entries.fields([date], to_date=wording.long_date(trial.to_date))
        if must_choose:
            note = "← → shows the answers"
            fields.insert(0, Field("leftovers", "What happened", _UNCHOSEN, choices=_ASKED, note=note))
        elif left:
            note = "or write off, done as planned"
            fields.append(Field("leftovers", "What is left", "carry", choices=list(FATES), note=note))
        fields += [_line(name, order) for name, order in self._named.items()]
        lines = [*intro, *([] if must_choose else self._remarks(trial))]
        super().__init__(heading, fields, lambda _: close(self._chosen()), "Close the day", intro=lines)
        self.set_class(len(left) > _FEW, "tall")

    def _remarks(self, trial: Closed) -> list[Line]:
        return [*hand_in_lines(self._day, trial.hand_ins or ()), *wording.notes(trial.notes)]

    def _chosen(self) -> Values:
        typed = self.form.values
        choices = {each.id: FATES[typed[name]] for name, each in self._named.items() if typed[name] in FATES}
        if not (usual := FATES.get(typed.get("leftovers", "carry"))):
            raise DispatchError("", {"leftovers": "Choose one first. Single orders can differ, below."})
        # Without a date, each order goes to the next working day that it allows.
        return entries.given([self._date], self.form.changes) | {"leftovers": usual, "choices": choices}

    @work(exclusive=True, group="trial")
    async def on_form_changed(self) -> None:
        notes: list[Line] = []
        with suppress(DispatchError):  # Enter shows it, beside its field
            if isinstance(trial := await self._close(self._chosen() | {"dry_run": True}), Closed):
                notes = self._remarks(trial)
        for card in self.query(".intro").results(Card):
            card.show(*self._opening, *notes)


def _line(name: str, order: Delivery) -> Field:
    on_a_route = order.status in ("assigned", "in_transit")
    choices = [_LIKE_ALL, *(label for label, fate in FATES.items() if on_a_route or fate != "done")]
    mark = {"failed": "✗", "delivered": "Rest of"}.get(order.status, " ")
    label = f"{mark} {order.id} {order.customer or ''}"
    return Field(name, label, _LIKE_ALL, choices=choices, answers_for=[order.id])
