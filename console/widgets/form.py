"""Labelled fields with their errors. One editor moves over them, so that a long form opens at once."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from textwrap import shorten, wrap
from typing import NamedTuple

from rich.cells import set_cell_size
from textual import events
from textual.app import ComposeResult
from textual.content import Content
from textual.geometry import Region, Size
from textual.message import Message
from textual.suggester import SuggestFromList
from textual.widget import Widget
from textual.widgets import Input

from console.themes import BAD, FAINT, KEY, MUTED, PLAIN, STRONG
from console.widgets.text import Line, content, cut, printable, spans

YES_NO = ("yes", "no")
_SHORT = 11
_LONGEST_LABEL = 22
_MORE = -1  # in place of a field: the line that stands for the folded ones
_TURNS = {"right": 1, "space": 1, "left": -1}


class Completion(NamedTuple):
    """The values that a field knows, and what each means for the other fields."""

    known: Sequence[str]
    implied: Callable[[str], Mapping[str, str]]


@dataclass(frozen=True)
class Field:
    name: str
    label: str
    value: str = ""
    hint: str = ""
    """Shown while the field is empty."""
    choices: Sequence[str] = ()
    note: str = ""
    """Shown beside a short value."""
    answers_for: Sequence[str] = ()
    """Other names whose errors are shown at this field."""
    folded: bool = False
    """It comes after the others, out of sight until the cursor gets there."""
    only_if: tuple[str, str] | None = None
    """It is part of the form only while that other field has that value."""
    completion: Completion | None = None
    secret: bool = False
    """Its value is shown as dots."""

    @property
    def note_column(self) -> int:
        """Return where the note starts, which is after the longest choice and its arrows."""
        return max([_SHORT, *(len(f"‹ {choice} ›  ") for choice in self.choices)])


class Editor(Input):
    def __init__(self, form: "Form") -> None:
        super().__init__(compact=True)
        self._form = form
        self.cursor_blink = False

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Enter is the dialog's, and a choice is not text to edit."""
        return action != "submit" and not self._form.field.choices

    def on_key(self, event: events.Key) -> None:
        if self._form.handle(event):
            event.stop()
            event.prevent_default()


class Form(Widget):
    ALLOW_SELECT = False

    class Changed(Message):
        """Another choice was made."""

    def __init__(self, fields: Sequence[Field]) -> None:
        super().__init__()
        self.fields = sorted(fields, key=lambda field: field.folded)
        self.errors: Mapping[str, str] = {}
        self.place = 0
        self._values = {field.name: field.value for field in fields}
        self._indent = min(max(len(field.label) for field in fields), _LONGEST_LABEL) + 3
        self._unfolded = False
        self._editor = Editor(self)
        self._opened_with = ""
        self._typed = ""  # into a choice
        self._implied: dict[str, str] = {}

    def compose(self) -> ComposeResult:
        yield self._editor

    def on_mount(self) -> None:
        self._editor.styles.margin = (0, 0, 0, self._indent)
        self._open(0)

    @property
    def field(self) -> Field:
        return self.fields[self.place]

    @property
    def values(self) -> dict[str, str]:
        values = {field.name: self._values[field.name] for field in self.fields if self._applies(field)}
        if self._editor.value != self._opened_with:  # text that was only looked at keeps its line breaks
            values[self.field.name] = self._editor.value.strip()
        return values

    @property
    def changes(self) -> dict[str, str]:
        values = self.values
        return {f.name: values[f.name] for f in self.fields if values.get(f.name, f.value) != f.value}

    def _applies(self, field: Field) -> bool:
        return field.only_if is None or self._values[field.only_if[0]] == field.only_if[1]

    def _in_sight(self) -> list[int]:
        return [i for i, f in enumerate(self.fields) if self._applies(f) and (self._unfolded or not f.folded)]

    def show_errors(self, errors: Mapping[str, str]) -> None:
        self.errors = errors
        self._unfolded |= any(field.folded and field.name in errors for field in self.fields)
        self.move_to(next((i for i, field in enumerate(self.fields) if field.name in errors), self.place))
        self.refresh(layout=True)

    def move_to(self, place: int) -> None:
        """Or to the first field after it that is part of the form."""
        self._values |= self.values
        place = next((i for i in range(place, len(self.fields)) if self._applies(self.fields[i])), 0)
        unfolds = self.fields[place].folded and not self._unfolded
        self._unfolded |= unfolds
        self._open(place)
        self.refresh(layout=unfolds)

    def _open(self, place: int) -> None:
        self.place, self._typed = place, ""
        value = self._values[self.field.name]
        self._opened_with = f"‹ {_one_line(value)} ›" if self.field.choices else _one_line(value)
        completion = self.field.completion
        self._editor.suggester = completion and SuggestFromList(completion.known, case_sensitive=False)
        self._editor.value, self._editor.password = self._opened_with, self.field.secret
        self._editor.placeholder = self.field.hint
        self._editor.restrict = "" if self.field.choices else None
        self._editor.styles.max_width = self.field.note_column - 1 if self.field.note else None
        self._editor.select_all()
        self._place_editor()
        self.refresh()

    def _place_editor(self) -> None:
        rows = self._rows(self.size.width)
        top = rows.index(self.place)
        self._editor.styles.offset = (0, top)
        if isinstance(self.parent, Widget) and self.size.height:
            region = Region(0, self.virtual_region.y + top, 1, rows.count(self.place) + 1)
            self.parent.scroll_to_region(region, animate=False)

    def on_input_changed(self) -> None:
        """What a known value implies goes into the empty fields, and goes again with that value."""
        if completion := self.field.completion:
            self._values |= {name: "" for name, text in self._implied.items() if self._values[name] == text}
            implied = completion.implied(self._editor.value).items()
            self._implied = {
                name: text for name, text in implied if name != self.field.name and not self._values[name]
            }
            self._values |= self._implied
            self.refresh()

    def on_resize(self) -> None:
        self._place_editor()

    def handle(self, event: events.Key) -> bool:
        """Whether the key was one for the form and not for the text."""
        if event.key in ("down", "tab"):
            self.move_to(self.place + 1)
        elif event.key in ("up", "shift+tab"):
            places = self._in_sight()
            self.move_to(places[places.index(self.place) - 1])
        elif not self.field.choices:
            return False
        elif event.is_printable and (event.key != "space" or self._begins(f"{self._typed} ")):
            self._type(event.character or "")
        elif event.key in _TURNS:
            self._choose(self._following(_TURNS[event.key])[0])
        else:
            return False
        return True

    def _following(self, step: int) -> list[str]:
        """The choices in turn, ending with the present one."""
        choices, value = list(self.field.choices)[::step], self._values[self.field.name]
        after = choices.index(value) + 1 if value in choices else 0
        return choices[after:] + choices[:after]

    def _begins(self, typed: str) -> list[str]:
        return [choice for choice in self.field.choices if choice.lower().startswith(typed)]

    def _type(self, letter: str) -> None:
        """Letters spell a choice. A second one that spells none goes to the next choice with that initial."""
        typed = self._typed + letter.lower()
        if self._typed and (spelt := self._begins(typed)):
            self._choose(min(spelt, key=len))
        elif len(typed) <= 2 and (alike := self._begins(typed[-1])):
            self._choose(next(choice for choice in self._following(1) if choice in alike))
            typed = typed[-1]
        self._typed = typed

    def _choose(self, choice: str) -> None:
        self._values[self.field.name] = choice
        self.errors = {name: error for name, error in self.errors.items() if name != self.field.name}
        self._open(self.place)
        self.refresh(layout=True)
        self.post_message(self.Changed())

    def on_click(self, event: events.Click) -> None:
        rows = self._rows(self.size.width)
        place = rows[min(event.screen_y - self.region.y, len(rows) - 1)]
        if place == _MORE:
            self.move_to(self._in_sight()[-1] + 1)
        elif place != self.place:
            self.move_to(place)
        elif self.field.choices:
            self._choose(self._following(-1 if event.screen_x <= self._editor.region.x + 1 else 1)[0])
        self._editor.focus()

    def _error_lines(self, field: Field, width: int) -> list[str]:
        error = self.errors.get(field.name)
        return wrap(f"✗ {error}", max(width - self._indent, 20)) if error else []

    def _rows(self, width: int) -> list[int]:
        """For each line on the screen, the field that it belongs to."""
        rows = [i for i in self._in_sight() for _ in range(1 + len(self._error_lines(self.fields[i], width)))]
        return rows + [_MORE] * bool(self._folded())

    def _folded(self) -> list[Field]:
        return [] if self._unfolded else [each for each in self.fields if each.folded and self._applies(each)]

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._rows(width))

    def render(self) -> Content:
        lines: list[Line] = []
        room = max(self.size.width - self._indent, 1)
        for field in (self.fields[place] for place in self._in_sight()):
            active = field is self.field
            value = (
                "•" * len(self._values[field.name]) if field.secret else _one_line(self._values[field.name])
            )
            tone = BAD if field.name in self.errors else STRONG if active else MUTED
            shown = f"‹ {value} ›" if field.choices else value or field.hint or "·"
            lines.append(
                [
                    ("▌" if active else " ", KEY),
                    (set_cell_size(_one_line(field.label), self._indent - 3) + "  ", tone),
                    (
                        set_cell_size(shown, field.note_column if field.note else room),
                        PLAIN if value else f"italic {MUTED}" if field.hint else FAINT,
                    ),
                    *spans(cut((field.note, MUTED), max(room - field.note_column, 0))),
                ]
            )
            lines += [(" " * self._indent + text, BAD) for text in self._error_lines(field, self.size.width)]
        if folded := self._folded():
            labels = ", ".join(dict.fromkeys(field.label.partition(" (")[0].lower() for field in folded))
            more = shorten(labels, max(room, 20), placeholder=" …")
            lines.append([(" ↓ More".ljust(self._indent), KEY), (more, MUTED)])
        return content(*lines)


def _one_line(text: str) -> str:
    return printable(text).replace("\n", " ")
