"""The record of every message that was handed to a mail server or an SMS gateway, or was about to be.

It is a SQLite file of its own, so it outlasts a restore, and writing it never waits for the database.
"""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Literal, NamedTuple

from data.store.connection import open_file
from data.store.errors import explained
from data.store.location import beside
from data.store.rows import IN_LIST

Kind = Literal["day", "on_its_way", "delay", "failure", "link"]
Channel = Literal["mail", "sms"]
State = Literal["sending", "sent", "failed", "unknown"]  # `failed`: it certainly did not go out


class MessageRow(NamedTuple):
    kind: Kind
    date: str
    topic: str  # an order's key, or a route's id
    name: str  # the order's id, or the vehicle's
    person: str | None
    channel: Channel
    recipient: str
    subject: str = ""
    text: str = ""
    told_date: str | None = None  # the date and the range on which the customer now counts
    told_from: str | None = None
    told_to: str | None = None
    attempt: int = 1  # the number of the coming visit, or for a failure the number of those that have failed
    shared_with: str = "[]"  # in JSON, the keys of the other orders of the same visit
    link_key: str | None = None
    follows: int = 0  # the id of the topic's last message, as the author of this one knew it
    state: State = "sending"
    cause: str | None = None
    outage: bool = False  # the cause lay with the server, not with this message
    settled: Literal["dismissed", "replaced"] | None = None  # of one that failed, or whose fate is unknown
    at: str = ""
    sender: str = ""  # see `senders.py`
    id: int = 0


_WRITTEN = MessageRow._fields[:-1]
_TROUBLE = "state != 'sent' AND settled IS NULL"
_SCHEMA = (
    f"""CREATE TABLE IF NOT EXISTS messages (
        {", ".join(_WRITTEN)}, id INTEGER PRIMARY KEY AUTOINCREMENT, UNIQUE (topic, follows)
    )""",
    "CREATE INDEX IF NOT EXISTS by_date ON messages (date)",
    "CREATE INDEX IF NOT EXISTS by_told_date ON messages (told_date)",
    f"CREATE INDEX IF NOT EXISTS in_trouble ON messages (date) WHERE {_TROUBLE}",
    "PRAGMA user_version = 1",
)


class MessageLog:
    """A connection for one thread at a time."""

    def __init__(self, database: Path) -> None:
        self._db = db = open_file(beside(database, "messages"))
        try:
            with explained(db.path):
                db.share()
                if not db.execute("PRAGMA user_version").fetchone()[0]:
                    with db.transaction():
                        for statement in _SCHEMA:
                            db.execute(statement)
        except BaseException:
            db.close()
            raise

    def close(self) -> None:
        self._db.close()

    def about(self, topics: Iterable[str]) -> list[MessageRow]:
        return self._select(f"topic {IN_LIST}", json.dumps(list(topics)))

    def on(self, date: str) -> list[MessageRow]:
        return self._select("date = ?", date)

    def with_ids(self, ids: Iterable[int]) -> list[MessageRow]:
        return self._select(f"id {IN_LIST}", json.dumps(list(ids)))

    def unsettled_since(self, date: str) -> list[MessageRow]:
        """Return those that have not been sent, and that nobody has dismissed or sent again."""
        return self._select(f"{_TROUBLE} AND date >= ?", date)

    def dates_told(self, since: str) -> dict[str, str | None]:
        """Return, by an order's key, the last date from `since` on that its customer was told.

        It is None after a failure that had no next attempt yet.
        """
        query = "SELECT topic, told_date FROM messages WHERE told_date >= :day OR date >= :day ORDER BY +id"
        with explained(self._db.path):
            return dict(self._db.execute(query, {"day": since}))

    def claim(self, row: MessageRow, replacing: Iterable[int]) -> int | None:
        """Store the row and return its id, or return None if another message on its topic came first."""
        marks = ", ".join("?" * len(_WRITTEN))
        insert = f"INSERT OR IGNORE INTO messages ({', '.join(_WRITTEN)}) VALUES ({marks})"
        with self._db.transaction():
            if not (cursor := self._db.execute(insert, row[:-1])).rowcount:
                return None
            self._settle(replacing, "replaced")
            return cursor.lastrowid

    def finish(self, message_id: int, state: State, cause: str | None, *, outage: bool) -> None:
        update = "UPDATE messages SET state = ?, cause = ?, outage = ? WHERE id = ?"
        self._write(update, state, cause, outage, message_id)

    def give_up_on(self, sender: str, cause: str) -> None:
        """Note that nobody will learn what became of the message that this sender was handing over."""
        update = "UPDATE messages SET state = 'unknown', cause = ? WHERE state = 'sending' AND sender = ?"
        self._write(update, cause, sender)

    def dismiss(self, ids: Iterable[int]) -> None:
        with self._db.transaction():
            self._settle(ids, "dismissed")

    def forget_before(self, date: str) -> None:
        self._write("DELETE FROM messages WHERE date < ?", date)

    def _settle(self, ids: Iterable[int], how: str) -> None:
        self._db.execute(f"UPDATE messages SET settled = ? WHERE id {IN_LIST}", (how, json.dumps(list(ids))))

    def _select(self, condition: str, value: str) -> list[MessageRow]:
        """Return the rows with the earliest first."""
        query = f"SELECT {', '.join(MessageRow._fields)} FROM messages WHERE {condition}"
        with explained(self._db.path):
            return sorted(map(MessageRow._make, self._db.execute(query, (value,))), key=lambda row: row.id)

    def _write(self, statement: str, *values: object) -> None:
        with self._db.transaction():
            self._db.execute(statement, values)
