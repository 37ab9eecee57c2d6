"""Commands. Each is declared once, for its key, the footer, the help, the palette and messages."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from typing import Any

from textual.binding import ActiveBinding, Binding, BindingType
from textual.keys import format_key
from textual.screen import Screen
from textual.widgets import Input

from console.day import Day
from console.themes import KEY
from console.widgets.links import Link
from dispatch.core.messages import Message, Next

Run = Callable[[Any], Awaitable[None]]  # it is given the shell
Used = Callable[[Day], object]


class Call:
    """A tool, with the arguments that set this use of it apart. `...` stands for any value."""

    def __init__(self, tool: str, **arguments: Any) -> None:
        self.tool, self.arguments = tool, arguments

    def covers(self, step: Next) -> bool:
        return step.tool == self.tool and all(
            name in step.arguments and value in (..., step.arguments[name])
            for name, value in self.arguments.items()
        )


@dataclass(frozen=True)
class Command:
    name: str
    key: str
    label: str
    help: str
    run: Run


COMMANDS: dict[str, Command] = {}
USED: dict[str, Used] = {}
"""By a binding's id, whether the day has a use for it. If not, its key works, but only a search lists it."""
OFFERED: dict[Call, str] = {}
"""How the dispatcher makes a call, such as `Plan (p)`."""

# By code, the messages whose next step is another one here. A key acts on the date that is shown, so a
# message about another date must first lead there. `use` has each command's label and key.
_OWN_WORDS = {
    "gone_on": "{delivery_id} has gone on to {to_date}. To change it there, use {use[go_to_date]}.",
    "carried": "{delivery_id} has gone on to {date}. To change it there, use {use[go_to_date]}.",
    "to_place": "{fact} To place them, use {use[assign]} or {use[plan]} on that date.",
    "overdue_orders": "{fact} To close that day or move them, use {use[go_to_date]}.",
    "rehearsed": "{fact} To take a report back, use {use[set_status]}.",
}


def command(key: str, label: str, *calls: Call, used: Used = lambda day: True) -> Callable[[Run], Command]:
    """Declare a command. Its docstring is its help. A message that asks for one of `calls` names it."""
    offer(key, label, calls)

    def declare(run: Run) -> Command:
        COMMANDS[run.__name__] = Command(run.__name__, key, label, run.__doc__ or "", run)
        USED[run.__name__] = used
        return COMMANDS[run.__name__]

    return declare


def offer(key: str, label: str, calls: Iterable[Call]) -> None:
    OFFERED.update(dict.fromkeys(calls, _named(key, label)))


def _named(key: str, label: str) -> str:
    return f"{label} ({format_key(key).replace('ctrl+', '^')})"


def worded(text: str) -> str:
    """A message for the dispatcher: its fact, and its next step if the console has a key for that."""
    message = Message.of(text)
    if own_words := _OWN_WORDS.get(message.code or ""):
        use = {name: _named(each.key, each.label) for name, each in COMMANDS.items()}
        return own_words.format(fact=message.fact, use=use, **message.values)
    if (step := message.next) and (calls := [call for call in OFFERED if call.covers(step)]):
        closest = max(calls, key=lambda call: len(call.arguments))
        return f"{message.fact} To {step.purpose}, use {OFFERED[closest]}."
    return message.fact


def action_of(name: str) -> str:
    return f"app.command('{name}')"


def bind(*commands: Command, show: bool = False) -> list[BindingType]:
    """Bindings for the commands; with `show` they are in the footer."""
    return [
        Binding(c.key, action_of(c.name), c.label, show=show, tooltip=c.help, id=c.name) for c in commands
    ]


def distinct(bindings: list[ActiveBinding]) -> list[ActiveBinding]:
    """The first key of each action."""
    first = {active.binding.action: active for active in reversed(bindings)}
    return [active for active in bindings if first[active.binding.action] is active]


def key_links(screen: Screen[Any], verb: str = "") -> list[Link]:
    """The footer: the keys of whatever has the focus come first and are the last to give way.

    `verb` is the label of a binding whose own is blank.
    """
    shown = [active for active in screen.active_bindings.values() if active.binding.show and active.enabled]
    shown.sort(key=lambda active: active.binding.key != "enter")
    if isinstance(screen.focused, Input):  # it takes letters and signs as text
        shown = [active for active in shown if not _is_typed(screen.app.get_key_display(active.binding))]
    return [
        Link(
            [(screen.app.get_key_display(binding), KEY), " " + (binding.description.strip() or verb)],
            f"app.simulate_key('{binding.key}')",
            spare=int(binding.group is None),
            right=binding.group is not None,
        )
        for _, binding, *_ in distinct(shown)
    ]


def _is_typed(key: str) -> bool:
    return len(key) == 1 and key.isascii()


ALWAYS = Binding.Group("always")
"""Keys of this group stay at the right end of the footer however narrow it is."""
