"""What `show_plan` shows, which its picture and its page both draw.

Places are metres east and south on a plane, and times are minutes from midnight on the wall clock.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple

Spot = tuple[int, int]
Path = list[int]  # x and y by turns
Span = tuple[int, int]
Look = Literal["open", "done", "failed", "late", "allowed", "unassigned", "unplanned", "load", "break"]


class Sign(NamedTuple):
    """How a stop stands out. Without a tone it has its route's colour."""

    words: str
    tone: str | None = None
    glyph: str = ""  # only a stop that needs attention has one


# A later one covers an earlier one.
SIGNS: dict[Look, Sign] = {
    "break": Sign("break", "muted"),
    "load": Sign("loading", "ink"),
    "done": Sign("done"),
    "unplanned": Sign("not planned", "muted"),
    "open": Sign("stop"),
    "allowed": Sign("late, as allowed", "warn", "+"),
    "unassigned": Sign("unassigned", "warn", "?"),
    "late": Sign("late", "bad", "!"),
    "failed": Sign("failed", "bad", "×"),
}


class ChartMark(NamedTuple):
    """The sign and the words drawn for a visit, or for an order on no route. The page gets it as JSON."""

    look: Look
    spot: Spot | None
    title: str
    order: str = ""
    address: str = ""
    window: str = ""
    remark: str = ""
    number: int | None = None  # by which the driver knows it
    times: tuple[int, int, int] | None = None  # of arriving, starting and leaving


class Lane(NamedTuple):
    """A row of the timeline: a route, or the orders on no route that share their windows."""

    name: str
    detail: str
    spans: list[Span]
    marks: list[ChartMark]
    colour: int | None = None  # of a route
    driven: Path = []  # noqa: RUF012
    ahead: Path = []  # noqa: RUF012


class Place(NamedTuple):
    name: str
    spot: Spot


@dataclass(frozen=True, kw_only=True)
class Chart:
    name: str  # its date, or its route's id
    title: str
    summary: str
    one_route: bool
    lanes: list[Lane]
    hours: Span  # of the timeline
    now: int | None
    bounds: tuple[Spot, Spot]
    depots: list[Place]
    towns: list[Place]  # the largest first
    roads: list[list[Path]]  # by class, from motorways down
    credit: str
    notes: list[str]

    @property
    def looks(self) -> list[Look]:
        """Those that occur, for a legend."""
        found = {mark.look for lane in self.lanes for mark in lane.marks}
        return [look for look in SIGNS if look in found]
