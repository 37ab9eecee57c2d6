"""Commands that concern the whole database: undo, settings, sample data, backup."""

from typing import Literal, get_args, get_origin

from console import entries
from console.dialogs.confirm import Confirm
from console.dialogs.fill import Fill
from console.entries import Clock, Entry, Factors, Flag, Number
from console.keys import Call, command
from console.shell import Shell
from console.themes import WARN
from console.widgets.form import YES_NO, Form
from dispatch.core.errors import DispatchError
from dispatch.core.settings import Settings
from dispatch.editing.sample import clear_sample_data
from dispatch.office.backups import back_up
from dispatch.office.history import Activity, list_activity, undo
from dispatch.office.preferences import SettingsNow, update_settings

_EVERYDAY = (
    *("service_min", "units", "shift_start", "shift_end", "load_min", "detour_factor", "speed_kmh"),
    *("paper", "theme", "export_folder"),
)


@command("u", "Undo", Call("undo"))
async def undo_last(console: Shell) -> None:
    """Revert the last change. If a host made it, you are asked first."""
    recent = (await console.call(list_activity, limit=200)).events
    last = next(
        (event for event in recent if not event.undone and event.tool not in ("undo", "driver_report")), None
    )
    if last and last.actor_kind == "host":
        await undo_event(console, last)
        return
    try:
        console.report(await console.call(undo))
    except DispatchError as error:
        if error.message.code != "sheet_issued":
            raise
        if await console.ask(Confirm("Undo", [(error.message.fact, WARN)], "Undo that change", risky=True)):
            console.report(await console.call(undo, error.message.values["event_id"]))


async def undo_event(console: Shell, event: Activity) -> None:
    await console.call(undo, event.event_id, dry_run=True)
    theirs = event.actor_kind in ("host", "driver")
    whose = (f"{event.actor} made this change at {event.at[11:16]}:", WARN) if theirs else "Revert this?"
    if await console.ask(Confirm("Undo", [whose, "", event.summary], "Undo", risky=theirs)):
        console.report(await console.call(undo, event.event_id))


def _setting_entries(now: Settings) -> list[Entry]:
    form: list[Entry] = []
    for name, field in Settings.model_fields.items():
        choices = get_args(field.annotation) if get_origin(field.annotation) is Literal else ()
        kind: type[Entry] = (
            Number if field.annotation in (int, float) else Clock if name.startswith("shift") else Entry
        )
        said = field.description or ""
        hint, note = (said, "") if field.default is None else ("", said)
        if field.annotation is bool:
            kind, choices = Flag, YES_NO
        elif name == "traffic_by_hour":
            kind, hint, note = Factors, "such as 7: 1.4, 8: 1.6, sat 10: 1.2", ""
        used = name in _EVERYDAY or getattr(now, name) != field.default
        form.append(kind(name, field.title or name, hint, choices, note).folded_unless(used))
    return form


@command("comma", "Settings", Call("update_settings"))
async def settings(console: Shell) -> None:
    """Defaults, speed, paper, folders, costs, currency, time zone, traffic, road server, pages."""
    form = _setting_entries(console.day.settings)

    async def submit(filled: Form) -> SettingsNow:
        values = entries.read(form, filled.changes)
        values = {n: Settings.model_fields[n].default if v is None else v for n, v in values.items()}
        return await console.call(update_settings, **values)

    await console.fill(Fill("Settings", entries.fields(form, console.day.settings), submit))


@command("T", "Light or dark")
async def switch_theme(console: Shell) -> None:
    """Switch between the light and the dark theme."""
    await console.call(update_settings, theme="light" if console.current_theme.dark else "dark")


@command("Z", "Clear sample data", Call("clear_sample_data"), used=lambda day: day.sample)
async def clear_sample(console: Shell) -> None:
    """Remove the made-up fleet, deliveries and documents."""
    trial = await console.call(clear_sample_data, dry_run=True)
    if not (trial.deliveries or trial.vehicles or trial.depots or trial.documents):
        raise DispatchError("There is no sample data.")
    question = (
        "Remove the made-up deliveries, vehicles, depots and documents? Whatever you have edited stays."
    )
    if await console.ask(Confirm("Clear sample data", [question], "Remove")):
        console.report(await console.call(clear_sample_data))


@command("ctrl+b", "Back up")
async def backup(console: Shell) -> None:
    """Save a dated copy of the database beside it."""
    file = await console.call(lambda desk: back_up(database=desk.path))
    console.tell(f"Backed up to {file}")
