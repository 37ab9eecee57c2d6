"""The settings that differ from their defaults."""

import json
from typing import Any

from data.store.connection import Database
from data.store.rows import upsert


def stored_settings(db: Database) -> tuple[tuple[str, str], ...]:
    """Return the name of each, and its value as JSON."""
    return tuple(db.execute("SELECT name, value FROM settings"))


def put_setting(db: Database, name: str, value: Any) -> None:
    """None brings back the default."""
    if value is None:
        db.execute("DELETE FROM settings WHERE name = ?", (name,))
    else:
        db.execute(upsert("settings", ("name", "value"), ("name",)), (name, json.dumps(value)))
