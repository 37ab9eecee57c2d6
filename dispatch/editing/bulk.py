"""What acting on many records at once needs beyond the tools."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Generic, TypeVar

from data.day.plans import RULE_REASONS
from dispatch.core.arguments import Result
from dispatch.core.desk import Desk
from dispatch.core.errors import for_each, refusal_of
from dispatch.day.changes import open_day
from dispatch.day.planning.learned import Learner
from dispatch.day.planning.placement import place_anywhere, refuse_misplaced
from dispatch.day.tools.arguments import open_deliveries
from dispatch.day.views.results import Change, ServiceChange

R = TypeVar("R", bound=Change | ServiceChange)

_FORCEABLE = (
    "no_time_left",
    "window_unreachable",
    "pickup_window_unreachable",
    "outside_shift",
    *RULE_REASONS,
)
_MOST_FORCED = 20


class Joined(Result, Generic[R]):
    summary: str
    results: list[R]


def as_one_step(desk: Desk, tool: Callable[..., R], calls: Mapping[str, Mapping[str, Any]]) -> Joined[R]:
    """Call a tool that takes one record with the arguments of each id, as one change to undo."""
    desk = replace(desk, tool=tool.__name__)
    with desk.write() as write:
        results = for_each(calls, lambda each: tool(desk, **calls[each]))
        write.summary = "; ".join(result.summary for result in results)
        return Joined(summary=write.summary, results=results)


def refuse_misfits(desk: Desk, date: str, delivery_ids: Sequence[str], vehicle_id: str) -> None:
    """Refuse those for which the vehicle has no place, once the others have theirs. It stores nothing.

    If only a few do not fit, those that would merely be late or out of turn pass, since a move can be forced.
    """
    with desk.read():
        day = Learner(desk).ready(open_day(desk, date))
        rows = open_deliveries(day, delivery_ids)
        refuse_misplaced(day, rows, vehicle_id)
        coming = [row.id for row in rows if day.serving.get(row.id) != vehicle_id]
        day.take_off(coming)
        place_anywhere(day, day.find(coming), [vehicle_id])
    reasons = [day.reasons[each] for each in coming if each not in day.serving]
    if len(reasons) <= _MOST_FORCED:
        reasons = [each for each in reasons if each.reason_code not in _FORCEABLE]
    if reasons:
        raise refusal_of(
            {each.delivery_id: f"{each.delivery_id} does not fit. {each.reason}" for each in reasons}
        )
