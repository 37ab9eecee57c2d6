"""Several days as one problem, in which orders choose their days, and its plan as the routes of each day."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import NamedTuple

from solver.model.problem import Choice, Delivery, Load, Pattern, Pickup, Problem, Route, Step


class Visit(NamedTuple):
    """A delivery of one day's problem."""

    day: int
    delivery: int


class DayChoice(NamedTuple):
    """The sets of visits from which a plan takes one. The first is the one that the order has now."""

    patterns: Sequence[Sequence[Visit]]
    is_planned: bool = False  # another pattern must then bring a real saving
    ruled_out: Collection[Visit] = ()  # on offer in their days' problems, but in none of the patterns


class OneDay:
    """A period of one day, which is that day's problem as it stands."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem

    def joined(self, routes: Sequence[Sequence[Route]]) -> list[Route]:
        return list(routes[0])

    def by_day(self, routes: Sequence[Route]) -> list[list[Route]]:
        return [list(routes)]


class Period:
    """The days must number places, doors, sources and roads alike, and each must know those before it.

    An order that may go on several days is a delivery in each of them, and a `DayChoice` ties these together.
    The objective and the allowances are those of the last day.
    """

    def __init__(self, days: Sequence[Problem], choices: Iterable[DayChoice]) -> None:
        self._days = days
        self._first_vehicles = list(accumulate((len(day.vehicles) for day in days), initial=0))
        self._deliveries: list[Delivery] = []
        self._index: dict[Visit, int] = {}
        self._ruled_out: set[Visit] = set()
        self._choices: list[Choice] = []
        for choice in choices:
            self._add_choice(choice)
        for day, problem in enumerate(days):
            for visit in (Visit(day, each) for each in range(len(problem.deliveries))):
                if visit not in self._index and visit not in self._ruled_out:
                    self._add(self._on_its_day(visit), [visit])
        self._own = {(index, visit.day): visit.delivery for visit, index in self._index.items()}
        self.problem = replace(
            days[-1],
            vehicles=[replace(each, day=day) for day, own in enumerate(days) for each in own.vehicles],
            deliveries=self._deliveries,
            traffic_by_day={day: own.traffic for day, own in enumerate(days)},
            choices=self._choices,
        )

    def joined(self, routes: Sequence[Sequence[Route]]) -> list[Route]:
        """Return the period's routes for those of each day."""
        return [tuple(self._period_steps(day, route)) for day, own in enumerate(routes) for route in own]

    def by_day(self, routes: Sequence[Route]) -> list[list[Route]]:
        """Return each day's routes for those of the period."""
        return [
            [tuple(self._day_step(day, step) for step in route) for route in routes[first:last]]
            for day, (first, last) in enumerate(pairwise(self._first_vehicles))
        ]

    def _add_choice(self, choice: DayChoice) -> None:
        """Visits that differ in nothing but their day become one delivery, which is quicker to search."""
        self._ruled_out.update(choice.ruled_out)
        present = choice.patterns[0]
        planned_day = present[0].day if choice.is_planned and present else None
        visits = list(dict.fromkeys(visit for pattern in choice.patterns for visit in pattern))
        if all(len(pattern) == 1 for pattern in choice.patterns) and self._are_alike(visits):
            days = frozenset(visit.day for visit in visits)
            self._add(replace(self._delivery(visits[0]), days=days, planned_day=planned_day), visits)
            return
        for visit in visits:
            self._add(self._on_its_day(visit, None if visit in present else planned_day), [visit])
        if len(choice.patterns) > 1:
            self._choices.append(
                tuple(Pattern(map(self._index.__getitem__, each)) for each in choice.patterns)
            )

    def _are_alike(self, visits: Sequence[Visit]) -> bool:
        first, *others = map(self._delivery, visits)
        return first.vehicle is None and first.preferred is None and all(each == first for each in others)

    def _add(self, delivery: Delivery, visits: Iterable[Visit]) -> None:
        self._index.update(dict.fromkeys(visits, len(self._deliveries)))
        self._deliveries.append(delivery)

    def _delivery(self, visit: Visit) -> Delivery:
        return self._days[visit.day].deliveries[visit.delivery]

    def _on_its_day(self, visit: Visit, planned_day: int | None = None) -> Delivery:
        order, first = self._delivery(visit), self._first_vehicles[visit.day]
        pinned, preferred = (
            None if each is None else first + each for each in (order.vehicle, order.preferred)
        )
        days = frozenset([visit.day])
        return replace(order, vehicle=pinned, preferred=preferred, days=days, planned_day=planned_day)

    def _period_steps(self, day: int, route: Route) -> Iterator[Step]:
        for step in route:
            if isinstance(step, Load):
                yield step
            elif (visit := Visit(day, step if isinstance(step, int) else step.delivery)) in self._index:
                yield self._index[visit] if isinstance(step, int) else Pickup(self._index[visit])

    def _day_step(self, day: int, step: Step) -> Step:
        if isinstance(step, Pickup):
            return Pickup(self._own[step.delivery, day])
        return self._own[step, day] if isinstance(step, int) else step
