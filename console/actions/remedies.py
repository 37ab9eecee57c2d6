"""Changes that would serve unassigned deliveries."""

from console.dialogs.choose import Choose
from console.keys import command
from console.shell import Shell
from console.themes import WARN
from console.widgets.table import Column
from dispatch.core import catalog
from dispatch.core.errors import DispatchError, some
from dispatch.day.views.results import Planned, Remedy
from dispatch.week.viewing import get_plan

_COLUMNS: list[Column[Remedy]] = [
    Column("Remedy", lambda remedy: remedy.description, 40, grow=1),
    Column("km", lambda remedy: f"{remedy.added_km:+,.1f}", 7, right=True),
]


@command("Y", "Remedies for all", used=lambda day: day.left_out[1:])
async def day_remedies(console: Shell) -> None:
    """See the changes that would serve several unassigned deliveries at once, and apply one."""
    if not console.day.left_out:
        raise DispatchError("Remedies are for the deliveries that a plan leaves unassigned. There are none.")
    plan = await console.call(get_plan, console.day.date, only="unassigned")
    if not plan.remedies:
        raise DispatchError("No one change would serve several. Press 3 for the remedies of each delivery.")
    await offer_remedies(console, plan.remedies, console.day.left_out)


async def offer_remedies(console: Shell, remedies: list[Remedy], left_out: list[str]) -> None:
    intro = [(f"Unassigned: {some(left_out)}.", WARN)]
    choice = Choose("Serve more", _COLUMNS, remedies, intro=intro, detail=lambda remedy: [remedy.description])
    if remedy := await console.ask(choice):
        await apply(console, remedy)


async def apply(console: Shell, remedy: Remedy) -> None:
    if remedy.kind != "plan_again":
        console.report(await console.call(catalog.call, remedy.tool, remedy.arguments))
    elif planned := await console.job("Planning", remedy.tool, remedy.arguments, Planned):
        console.report(planned)
