"""Commands for a whole day: going to it, and closing it."""

from console import wording
from console.dialogs.dates import ChooseDate
from console.dialogs.leftovers import MOST_LISTED, CloseDay
from console.entries import Date, Values
from console.keys import Call, command
from console.shell import Shell
from console.themes import WARN
from console.widgets.text import Line
from dispatch.core.clock import days_after
from dispatch.core.errors import DispatchError, StaleRevisionError, some
from dispatch.core.wording import in_counting_order
from dispatch.day.views.results import Closed
from dispatch.editing.listing import work_dates
from dispatch.week.closing import close_day
from dispatch.week.messages import Say


@command("left_square_bracket", "Day before")
async def previous_day(console: Shell) -> None:
    """Go to the day before."""
    console.go_to(days_after(console.date, -1))


@command("right_square_bracket", "Next day")
async def next_day(console: Shell) -> None:
    """Go to the next day."""
    console.go_to(days_after(console.date, 1))


@command("left_curly_bracket", "Week before", used=lambda day: day.plans_weeks)
async def previous_week(console: Shell) -> None:
    """Go to the same day of the week before."""
    console.go_to(days_after(console.date, -7))


@command("right_curly_bracket", "Next week", used=lambda day: day.plans_weeks)
async def next_week(console: Shell) -> None:
    """Go to the same day of the next week."""
    console.go_to(days_after(console.date, 7))


@command("g", "Go to date")
async def go_to_date(console: Shell) -> None:
    """Pick one of the dates that have deliveries, such as one with overdue orders, or type any other."""
    overdue = [each.date for each in console.day.overdue]
    dates = await console.call(work_dates)
    if chosen := await console.ask(ChooseDate(dates, console.today, console.date, overdue)):
        console.go_to(chosen.date)


@command("C", "Close the day", Call("close_day"))
async def close(console: Shell) -> None:
    """End the day. What failed or was not served is carried on, written off, or done as planned."""
    outcome = await _ask_to_close(console, [])
    while isinstance(outcome, StaleRevisionError):
        news = [
            "The day changed meanwhile, so it was not closed.",
            *(f"- {each}" for each in outcome.changes),
        ]
        outcome = await _ask_to_close(console, [(line, WARN) for line in news])
    if outcome:
        console.report(outcome)


async def _ask_to_close(console: Shell, news: list[Line]) -> Closed | StaleRevisionError | None:
    day = console.day
    question = None
    try:
        trial = await console.call(close_day, day.date, dry_run=True)
    except DispatchError as error:
        if error.message.code != Say.WHAT_HAPPENED.code:
            raise
        question = error.message.fact
        trial = await console.call(close_day, day.date, dry_run=True, leftovers="carry")

    async def close_with(arguments: Values) -> Closed | StaleRevisionError:
        try:
            return await console.call(close_day, day.date, expected_revision=trial.revision, **arguments)
        except StaleRevisionError as error:
            return error

    left = sorted((each.delivery_id for each in trial.carried), key=in_counting_order)
    lines = day.board.deliveries
    undone = [each for each in left if each in lines and lines[each].status in ("failed", "pending")]
    intro = [*news, f"Failed or not served: {some(left)}." if left else "Every delivery is finished."]
    if question:
        intro = [*news, (question, WARN)]
        if undone:
            intro.append(f"Failed or on no route, and never counted as done: {some(undone, 3)}.")
    rests = [each.delivery_id for each in trial.remainders or ()]
    if rests:
        intro.append(f"Partly taken, so that their rest is left: {some(rests)}.")
    heading = f"Close {wording.long_date(day.date)}"
    to_date = Date("to_date", "Move them to", today=console.today, after=day.date)
    listed = list(dict.fromkeys([*undone, *rests, *left]))[:MOST_LISTED]
    orders = [day.deliveries[each] for each in listed if each in day.deliveries]
    return await console.ask(
        CloseDay(day, heading, to_date, trial, orders, close_with, intro, must_choose=bool(question))
    )
