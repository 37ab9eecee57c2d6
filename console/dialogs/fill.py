"""A form that stays open, with the errors beside its fields, until what it was given to do succeeds."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from typing import ClassVar, TypeVar

from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widget import Widget

from console.dialogs.dialog import Dialog
from console.faults import explain
from console.keys import worded
from console.widgets.card import Card
from console.widgets.form import Field, Form
from console.widgets.text import Line
from dispatch.core.errors import DispatchError

Answer = TypeVar("Answer")


class Fill(Dialog[Answer]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "submit", " "),
        Binding("down", "next", "Next field", key_display="↑↓"),
    ]

    def __init__(
        self,
        heading: str,
        fields: Sequence[Field],
        submit: Callable[[Form], Awaitable[Answer | None]],
        verb: str = "Save",
        *,
        intro: Sequence[Line] = (),
    ) -> None:
        """When `submit` gives None, the form stays open."""
        super().__init__(heading, verb)
        self.form = Form(fields)
        self.submit = submit
        self.intro = intro
        self.busy = False

    def body(self) -> Iterable[Widget]:
        if self.intro:
            yield Card(*self.intro, classes="intro")
        yield VerticalScroll(self.form, classes="body", can_focus=False)

    def action_next(self) -> None:
        self.form.move_to(self.form.place + 1)

    def action_cancel(self) -> None:
        if not self.busy:  # or the outcome of a write would go unreported
            super().action_cancel()

    def action_submit(self) -> None:
        if not self.busy:
            self.busy = True
            self.run_worker(self._submit())

    async def _submit(self) -> None:
        try:
            self.form.show_errors({})
            self.complain("")
            if (answer := await self.submit(self.form)) is not None:
                self.answer(answer)
        except DispatchError as error:
            self._show(error)
        except Exception as error:
            self.complain(explain(error))
        finally:
            self.busy = False

    def _show(self, error: DispatchError) -> None:
        owners = {name: field.name for field in self.form.fields for name in (field.name, *field.answers_for)}
        found = {
            path: next((owners[part] for part in reversed(path.split(".")) if part in owners), "")
            for path in error.fields
        }
        self.form.show_errors({name: worded(error.fields[path]) for path, name in found.items() if name})
        if not found or not all(found.values()):
            self.complain(explain(error))
