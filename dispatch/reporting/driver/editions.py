"""An edition is what a route still asks of its driver. Comparing two says what the driver has not seen."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple
from zlib import crc32

from pydantic import TypeAdapter

from data.day.sheets import Instruction, printed, without_trip
from data.reporting.reports import ReportRow
from data.store.connection import Database

_DEPARTURE, _LOADS, _AGAIN = "departure", "loads", "again "  # what an edition has beside its lines


class Told(NamedTuple):
    """A line of an edition. A page carries no `text`, which the server adds when the page is confirmed."""

    subject: str
    checksum: int
    text: str = ""


Edition = list[Told]
EDITION = TypeAdapter(Edition)


class Changes(NamedTuple):
    changed: dict[int, Told | None]  # by position, what the driver was told before; None of a new stop
    again: set[int]  # the positions of failed stops that the office wants tried again
    removed: list[Told]
    reordered: bool
    loads: bool  # there are more or fewer calls at depots
    heading: bool  # its driver, depot, start, end or time of departure

    @property
    def any(self) -> bool:
        return any(self)


def edition_of(lines: Sequence[Instruction], *, left: bool) -> Edition:
    """Times drift, so only the departure counts, and only until the route has left."""
    departure = [] if left else [Told(_DEPARTURE, line.minute) for line in lines[:1]]
    again = [Told(_AGAIN + line.subject, visits) for line, visits in _visited_before(lines)]
    return [*departure, *map(_told, _open(lines)), *again, _loads(lines)]


def without_texts(edition: Edition) -> str:
    return EDITION.dump_json([told._replace(text="") for told in edition]).decode()


def with_texts(edition: Edition, lines: Sequence[Instruction]) -> str:
    """Return the edition as JSON, with the text of each line that is still as the driver saw it."""
    texts = {told[:2]: told.text for told in map(_told, lines)}
    return EDITION.dump_json([told._replace(text=texts.get(told[:2], "")) for told in edition]).decode()


def changes_since(
    seen: Edition, lines: Sequence[Instruction], lapsed: set[str], sent: Sequence[ReportRow], *, left: bool
) -> Changes:
    """Return what differs, but for the stops that the driver's own reports, in `sent`, have opened again."""
    since = takewhile(lambda row: not row.edition, reversed(sent))
    reopened = {row.delivery_id for row in since if row.kind in ("retry", "taken_back")}
    retries = Counter(row.delivery_id for row in sent if row.kind == "retry")
    known, before = {told[:2] for told in seen}, {told.subject: told for told in seen}
    # On the road, trips are counted anew after many a report, and each load lists its parcels when it is due.
    but_for_trips = {(told.subject, *without_trip(told.text)) for told in seen if left}

    def is_known(line: Instruction) -> bool:
        return _told(line)[:2] in known or (line.subject, *without_trip(line.text)) in but_for_trips

    changed = {
        line.position: before.get(line.subject)
        for line in _open(lines[1:])
        if not is_known(line) and (line.subject in before or order_of(line.subject) not in reopened)
    }
    again = {
        line.position
        for line, visits in _visited_before(lines)
        if (_AGAIN + line.subject, visits) not in known and visits > retries[order_of(line.subject)]
    }
    present = {line.subject for line in lines} | lapsed | {_DEPARTURE, _LOADS, "route"}
    removed = [told for each, told in before.items() if each not in present and not each.startswith(_AGAIN)]
    doors = (line.subject for line in _open(lines) if line.position not in again)
    ahead = dict.fromkeys(each for each in doors if order_of(each) and order_of(each) not in reopened)
    reordered = [each for each in before if each in ahead] != [each for each in ahead if each in before]
    heading = any(
        told[:2] not in known for told in edition_of(lines[:1], left=left) if told.subject != _LOADS
    )
    loads = _LOADS in before and _loads(lines)[:2] not in known
    return Changes(changed, again, removed, reordered, loads, heading)


def order_of(subject: str) -> str:
    """Return the id of the order that a line is about, or an empty text."""
    kind, _, name = subject.partition(" ")
    return name if kind in ("delivery", "pickup") else ""


def _open(lines: Sequence[Instruction]) -> list[Instruction]:
    return [line for line in lines if not line.done and line.subject != "break"]


def _visited_before(lines: Sequence[Instruction]) -> Iterator[tuple[Instruction, int]]:
    """Yield each open stop at a door that has been visited in vain, and how often."""
    visits = Counter(line.subject for line in lines if line.done and order_of(line.subject))
    return ((line, visits[line.subject]) for line in _open(lines) if visits[line.subject])


def _loads(lines: Sequence[Instruction]) -> Told:
    """Count the calls at depots, whose lines do not tell one from another."""
    return Told(_LOADS, sum(line.subject.startswith("load ") for line in lines))


def _told(line: Instruction) -> Told:
    return Told(line.subject, crc32(line.text.encode()), line.text)


def last_told(db: Database, date: str, vehicle_id: str, sent: Sequence[ReportRow]) -> Edition | None:
    """Return the page that the driver last had, or else their paper."""
    if editions := [row.edition for row in sent if row.edition]:
        return EDITION.validate_json(editions[-1])
    paper = printed(db, date, [vehicle_id]).get(vehicle_id)
    return edition_of(paper, left=False) if paper else None
