"""The loads of stored stops: how a stop changes them, and how they follow a change of the dimensions."""

from itertools import zip_longest
from typing import NamedTuple

from data.day.plans import StopRow
from dispatch.day.model.route import StoredRoute
from solver.model.amounts import Amount, total


class LoadChange(NamedTuple):
    """What a stop hands over at the door, and what it takes aboard less what it leaves at a depot."""

    dropped: Amount = ()
    loaded: Amount = ()


NO_CHANGE = LoadChange()


def less(amount: Amount, taken: Amount) -> Amount:
    """Subtract in each dimension. The result may be negative."""
    return tuple(had - gone for had, gone in zip_longest(amount, taken, fillvalue=0))


def left_of(amount: Amount, taken: Amount) -> Amount:
    """Subtract in each dimension, but not below nothing."""
    return tuple(max(0, part) for part in less(amount, taken))


def loaded_like(stop: StopRow, before: StopRow, change: LoadChange = NO_CHANGE) -> StopRow:
    """Return the stop with the loads of `before`, after this change."""
    return stop._replace(
        cumulative=total([before.cumulative, change.dropped]),
        aboard=left_of(total([before.aboard, change.loaded]), change.dropped),
    )


def change_between(before: StopRow, stop: StopRow) -> LoadChange:
    """Return the change that leads from the loads of one stop to those of the next."""
    dropped = less(stop.cumulative, before.cumulative)
    return LoadChange(dropped, less(total([stop.aboard, dropped]), before.aboard))


def in_dimensions(route: StoredRoute, dimensions: tuple[str, ...]) -> StoredRoute:
    """Return the route with its amounts in these dimensions. It has nothing of one that is new to it."""
    row = route.row
    if row.dimensions == dimensions:
        return route

    def restated(amount: Amount) -> Amount:
        by_name = dict(zip(row.dimensions, amount, strict=False))
        return tuple(by_name.get(name, 0) for name in dimensions)

    return StoredRoute(
        row._replace(dimensions=dimensions, start_load=restated(row.start_load), peak=restated(row.peak)),
        [
            stop._replace(cumulative=restated(stop.cumulative), aboard=restated(stop.aboard))
            for stop in route.stops
        ],
    )
