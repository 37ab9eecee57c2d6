"""`update_settings`."""

from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from data.office.settings import put_setting
from dispatch.core.arguments import Result
from dispatch.core.clock import to_seconds
from dispatch.core.dates import touch_open_dates
from dispatch.core.desk import Desk
from dispatch.core.errors import some
from dispatch.core.settings import DISPATCHER_ONLY, FURTHER_SERVERS, TIMING, Settings
from dispatch.core.tools import tool
from dispatch.core.validation import refusal
from dispatch.day.following import follow_edits
from dispatch.day.views.results import Change
from dispatch.editing.fleet import checked_shift_end
from dispatch.files.folders import export_folder, inbox_folder
from dispatch.records.fields.merging import FieldError


class SettingsNow(Result):
    settings: Settings
    changed: list[str]
    affected_plans: list[Change]


@tool("Update settings", writes=True, idempotent=True, open_world=True, arguments=Settings)
def update_settings(desk: Desk, /, **given: Any) -> SettingsNow:
    """Change the settings given, if any, and return them all. Folders and servers are the dispatcher's."""
    with desk.write() as change:
        before, shown = desk.settings, visible_settings(desk)
        try:
            values = {
                name: _checked(desk, name, value)
                for name, value in given.items()
                if value not in (getattr(before, name), getattr(shown, name))
            }
            after = before.model_copy(update=values)
            checked_shift_end(to_seconds(after.shift_start), to_seconds(after.shift_end))
        except FieldError as fault:
            raise refusal({fault.field: fault.cause}) from None
        changed = sorted(name for name in values if values[name] != getattr(before, name))
        for name in changed:
            put_setting(desk.db, name, values[name])
        change.summary = f"Changed the settings: {some(changed)}"
        plans = []
        if TIMING.intersection(changed):
            touch_open_dates(desk)
            plans = follow_edits(desk, all_plans=True)
        return SettingsNow(settings=visible_settings(desk), changed=changed, affected_plans=plans)


def visible_settings(desk: Desk) -> Settings:
    """With the folders in effect, and of each server only its name: the rest may hold a password or a key."""
    settings = desk.settings
    return settings.model_copy(
        update={
            "inbox_folder": str(inbox_folder(desk)),
            "export_folder": str(export_folder(desk)),
            "osrm_url": _server_name(settings.road_server),
            **{name: _server_name(getattr(settings, name)) for name in FURTHER_SERVERS.values()},
            "geocoder_url": _server_name(settings.geocoder_url),
            "map_index_url": _server_name(settings.map_index_url),
        }
    )


def _server_name(url: str | None) -> str | None:
    if not url:
        return None
    try:
        parts = urlsplit(url)
    except ValueError:
        return "(not a valid address)"
    name = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"
    return name if name == url else f"{name}/…"


def _checked(desk: Desk, name: str, value: Any) -> Any:
    if name not in DISPATCHER_ONLY:
        return value
    if not desk.dispatcher:
        raise FieldError(name, "only the dispatcher can change this, in the console or on the command line.")
    if not value:
        return None
    if name == "public_url" and set(value) & set("@?# "):  # it goes to every customer
        raise FieldError(name, "should be a plain address such as https://routes.example.com.")
    if name.endswith("_folder"):
        return _folder(name, value)
    return _url(name, value) if name.endswith("_url") else value


def _folder(name: str, text: str) -> str:
    try:
        folder = Path(text).expanduser().resolve()
        if folder.exists() and not folder.is_dir():
            raise FieldError(name, f"{folder} is a file, not a folder.")
    except (OSError, RuntimeError) as error:
        raise FieldError(name, f"is not a usable folder: {error}.") from None
    return str(folder)


def _url(name: str, text: str) -> str:
    try:
        parts = urlsplit(text)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return text
    except ValueError:
        pass
    raise FieldError(name, "should be an address such as http://127.0.0.1:5000.")
