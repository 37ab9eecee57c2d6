"""What earlier days have taught, in words and a chart."""

from collections.abc import Iterator

from console import wording
from console.dialogs.confirm import Confirm
from console.keys import Call, command
from console.shell import Shell
from console.themes import ACCENT, MUTED, STRONG, WARN
from console.widgets.text import Line, bar
from dispatch.core.wording import counted
from dispatch.learning.report import Hour, Learning, get_learning

_BAR_WIDTH = 36


@command("E", "What was learned", Call("get_learning"), used=lambda day: day.plan.timed_with)
async def learning(console: Shell) -> None:
    """The traffic and the door times that reports have shown, and how much better they make ETAs."""
    day = console.day
    learned = await console.call(get_learning, day.date)
    lines = list(_lines(learned))
    if day.plan.planned:
        lines[1:1] = ["", [("This date's plan: ", STRONG), day.plan.timed_with or "The plain figures."]]
    await console.ask(Confirm(f"Learned before {wording.long_date(day.date)}", lines))


def _lines(learned: Learning) -> Iterator[Line]:
    yield " ".join(learned.findings)
    top = max((hour.factor for hour in learned.working_days + learned.weekend), default=1)
    for days, hours in (("working days", learned.working_days), ("the weekend", learned.weekend)):
        if hours:
            yield from ("", (f"Driving time on {days}", STRONG), *(_hour(hour, top) for hour in hours))
    if learned.slow_doors:
        yield from ("", ("The slowest doors", STRONG))
    for door in learned.slow_doors:
        yield [f"{door.minutes:5.1f} min  {door.name}", (f"  {counted(door.visits, 'visit')}", MUTED)]


def _hour(hour: Hour, top: float) -> Line:
    stated = f" your {hour.stated:g} is used" if hour.stated else ""
    drawn = bar(hour.factor / top, _BAR_WIDTH, ACCENT)
    return [(f"{hour.hour:02}:00 ", MUTED), f"× {hour.factor:.2f} ", *drawn, (stated, WARN)]
