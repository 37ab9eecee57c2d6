"""The hosts seen lately."""

from typing import NamedTuple

from data.store.connection import Database

HOSTS_KEPT = 20


class HostRow(NamedTuple):
    name: str
    version: str
    protocol: str
    last_seen: str
    calls: int


def note_host(db: Database, host: HostRow) -> None:
    """Its `calls` are added to those counted before."""
    db.execute(
        """INSERT INTO hosts VALUES (?, ?, ?, ?, ?) ON CONFLICT (name) DO UPDATE SET
            version = excluded.version, protocol = excluded.protocol, last_seen = excluded.last_seen,
            calls = calls + excluded.calls""",
        host,
    )
    db.execute(
        "DELETE FROM hosts WHERE name NOT IN (SELECT name FROM hosts ORDER BY last_seen DESC LIMIT ?)",
        (HOSTS_KEPT,),
    )


def recent_hosts(db: Database) -> list[HostRow]:
    return [HostRow._make(row) for row in db.execute("SELECT * FROM hosts ORDER BY last_seen DESC, name")]
