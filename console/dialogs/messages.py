"""Messages in a list, with the whole text of the one under the cursor."""

from collections.abc import Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType

from console.dialogs.choose import Choose
from console.message_wording import fate_of
from console.themes import MUTED, WARN
from console.widgets.table import Column
from console.widgets.text import Line
from dispatch.messaging.oversight import MessageRow
from dispatch.messaging.sending import LeftOut, Preview
from dispatch.messaging.setup import KINDS

_Previewed = MessageRow | LeftOut

_PREVIEW_COLUMNS: list[Column[_Previewed]] = [
    Column("For", lambda row: row.name, 6, fit=16),
    Column("Who", lambda row: row.person or "", 12, fit=24),
    Column("To", lambda row: (row.cause, WARN) if isinstance(row, LeftOut) else row.recipient, 24, grow=1),
]
_LIST_COLUMNS: list[Column[MessageRow]] = [
    Column("When", lambda row: row.at[5:16].replace("T", " "), 11),
    Column("Message", lambda row: KINDS[row.kind], 13),
    Column("For", lambda row: row.name, 6, fit=16),
    Column("Who", lambda row: row.person or row.recipient, 12, grow=1),
    Column("", fate_of, 12),
]


class MessagePreview(Choose[_Previewed]):
    """Any answer means that all are to be sent, whichever the search shows."""

    PROMPT = "Type to look for one"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+s", "send", "Send them all")]

    def __init__(self, heading: str, preview: Preview) -> None:
        intro: list[Line] = [f"{preview.summary}.", *((note, WARN) for note in preview.notes)]
        rows: list[_Previewed] = [*preview.messages, *preview.left_out]
        super().__init__(
            heading, _PREVIEW_COLUMNS, rows, intro=intro, detail=_previewed, classes="large texts"
        )
        self._messages = preview.messages

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Neither Enter nor a click sends, so that it is not done out of habit."""
        return action != "choose" and (action != "send" or bool(self._messages))

    def action_choose(self) -> None:
        pass

    def action_send(self) -> None:
        self.answer(self._messages[0])


def choose_message(heading: str, rows: Sequence[MessageRow]) -> Choose[MessageRow]:
    return Choose(heading, _LIST_COLUMNS, rows, detail=described, classes="large texts")


def described(row: MessageRow) -> list[Line]:
    cause: list[Line] = [(row.cause, WARN)] if row.cause else []
    return [*cause, [(f"To {row.recipient}: ", MUTED), row.text]]


def _previewed(row: _Previewed) -> list[Line]:
    return [(f"{row.person or row.name} {row.cause}.", WARN)] if isinstance(row, LeftOut) else [row.text]
