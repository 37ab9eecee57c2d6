"""Comparing scenarios for a day, and adopting one."""

from console import entries, wording
from console.dialogs.comparison import Compare
from console.dialogs.fill import Fill
from console.entries import Entry, Flag, Names, Number, Values
from console.keys import Call, command
from console.scenarios import scenarios_for
from console.shell import Shell
from console.widgets.form import YES_NO, Form
from dispatch.core.errors import DispatchError, some
from dispatch.day.views.comparison import Comparison
from dispatch.day.views.results import Planned

_NO_OTHER = "no other"


@command("I", "Compare plans", Call("compare_plans"), used=lambda day: day.left_out)
async def compare(console: Shell) -> None:
    """See what another van, an earlier start or a driver off would do to the day, and adopt one."""
    day, period = console.day, console.selection.chosen_period()
    if not (day.deliveries or "until" in period) or not day.vehicles:
        raise DispatchError(f"There is nothing to compare on {day.date}: it needs deliveries and vehicles.")
    others = [name for name in wording.OBJECTIVES if name not in ("vehicles", day.plan.objective)]
    form = [
        Names("add_like", "Another van like", f"such as {next(iter(day.vehicles))}; or several"),
        Number("earlier_min", "Start earlier (min)", "such as 30, for every van"),
        Names("without", "Without", f"any of {some(day.vehicles, 3)}"),
        Flag("fewest", "Fewest vehicles", choices=YES_NO),
        Entry("objective", "Another aim", choices=[_NO_OTHER, *others]),
        Number("max_late_min", "Allow late (min)", "such as 15"),
    ]

    async def submit(filled: Form) -> list[Values]:
        asked = entries.given(form, filled.values)
        aims = ["vehicles"] * asked.pop("fewest") + [asked.pop("objective")]
        return scenarios_for(day.vehicles, objectives=[aim for aim in aims if aim != _NO_OTHER], **asked)

    start = entries.fields(form, fewest=YES_NO[1], objective=_NO_OTHER)
    intro = ["Each line that you fill in is a scenario of its own."]
    heading = f"Compare plans of {wording.period(**period)}"
    if not (scenarios := await console.ask(Fill(heading, start, submit, "Compare", intro=intro))):
        return
    found = await console.job("Comparing", "compare_plans", {**period, "scenarios": scenarios}, Comparison)
    if found and (chosen := await console.ask(Compare(found))) and chosen.outcome:
        scenario: Values = {"name": chosen.name}
        for call in chosen.outcome.calls:
            scenario |= {name: value for name, value in call.arguments.items() if name not in period}
        arguments = {**period, "scenario": scenario, "expected_revision": found.revision}
        if planned := await console.job("Adopting", "adopt_scenario", arguments, Planned):
            console.report(planned)
