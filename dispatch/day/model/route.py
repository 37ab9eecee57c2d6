"""A stored route with its stops: those that are done come first, and the rest lie ahead."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from data.plans import RouteRow, StopRow
from dispatch.day.views.wording import Mark

Point = tuple[float, float]


def route_id_of(date: str, vehicle_id: str) -> str:
    return f"{date}-{vehicle_id}"


def numbered(stops: Iterable[StopRow]) -> list[StopRow]:
    return [stop if stop.position == at else stop._replace(position=at) for at, stop in enumerate(stops, 1)]


@dataclass(frozen=True)
class StoredRoute:
    row: RouteRow
    stops: list[StopRow]

    @property
    def left(self) -> bool:
        return self.row.left_by is not None

    @property
    def exists(self) -> bool:
        """An idle vehicle has a run too, which is not stored."""
        return self.left or bool(self.stops)

    @property
    def origin(self) -> Point:
        """Where the stops ahead start from."""
        return self.row.from_lat, self.row.from_lon

    @property
    def work_s(self) -> int:
        return self.row.return_s - self.row.begin_s

    @property
    def last_known_s(self) -> int:
        """When the vehicle left its last finished stop, or its depot. A break is only presumed."""
        times = (stop.eta_s if stop.kind == "break" else stop.departure_s for stop in self.done)
        return max([self.row.departure_s, *times])

    @cached_property
    def done(self) -> list[StopRow]:
        return [stop for stop in self.stops if stop.done]

    @cached_property
    def ahead(self) -> list[StopRow]:
        return self.stops[len(self.done) :]

    @cached_property
    def steps(self) -> list[StopRow]:
        """The stops ahead without the break, which the schedule places."""
        return [stop for stop in self.ahead if stop.kind != "break"]

    @cached_property
    def open_ids(self) -> list[str]:
        return [stop.delivery_id for stop in self.ahead if stop.delivery_id]

    @property
    def heading_for(self) -> set[str]:
        """The deliveries for whose sake the first stop ahead is made."""
        first = self.steps[0]
        stops = [first] if first.delivery_id else [stop for stop in self.steps if stop.trip == first.trip]
        return {stop.delivery_id for stop in stops if stop.delivery_id}

    @cached_property
    def marks(self) -> list[Mark]:
        """The violations that lie ahead."""
        found: list[Mark] = [(cause, amount, None) for cause, amount in self.row.violations]
        return found + [(*mark, stop.delivery_id) for stop in self.ahead for mark in stop.violations]

    def stop_of(self, delivery_id: str) -> StopRow:
        return next(stop for stop in self.stops if stop.delivery_id == delivery_id)

    def changed(self, stops: list[StopRow] | None = None, **columns: Any) -> Self:
        return type(self)(self.row._replace(**columns), self.stops if stops is None else stops)
