"""Exporting the day."""

from typing import get_args

from console.dialogs.choose import choose_text
from console.keys import Call, command
from console.shell import Shell
from dispatch.office.exporting import Exported, Format


@command("x", "Export", Call("export_day"))
async def export(console: Shell) -> None:
    """Write the day's deliveries, with their routes, ETAs and outcomes, as CSV, Excel or GeoJSON."""
    period = console.selection.chosen_period()
    heading = f"Export {' to '.join(period.values())}"
    if (format := await console.ask(choose_text(heading, "As", get_args(Format)))) and (
        exported := await console.job("Exporting", "export_day", period | {"format": format}, Exported)
    ):
        await console.show_files(exported.summary, [exported.path], exported.notes)
