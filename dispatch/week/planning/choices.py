"""An order or a regular that has a choice of days. It is on offer on each, and stays where it is planned."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Generic, NamedTuple, TypeVar

from dispatch.records.order_edits import Key
from dispatch.week.planning.drafts import Draft
from solver.period import DayChoice, Visit

Drafts = Mapping[str, Draft]  # by date
Days = TypeVar("Days")  # a date, or a set of weekdays


class Choice(NamedTuple, Generic[Days]):
    visits: dict[Days, tuple[Key, ...]]  # the orders that each alternative comes to, the present one first
    is_planned: bool  # another must then bring a real saving

    def followed(self, drafts: Drafts) -> Days | None:
        """Return the alternative of which the routes serve the most, if they serve any."""
        served = {
            days: sum(name in drafts[date].day.serving for date, name in keys)
            for days, keys in self.visits.items()
        }
        return max(served, key=served.__getitem__) if any(served.values()) else None

    def passed_over(self, chosen: Days | None) -> set[Key]:
        kept = self.visits.get(chosen, ()) if chosen else ()
        return {key for keys in self.visits.values() for key in keys}.difference(kept)


def for_the_solver(choices: Iterable[Choice[Days]], drafts: Sequence[Draft]) -> list[DayChoice]:
    """A visit that its date bars, as for want of a vehicle, is in no problem and so is left out."""
    visits = {
        (draft.date, name): Visit(day, delivery)
        for day, draft in enumerate(drafts)
        for delivery, name in enumerate(draft.remaining.ids[: len(draft.remaining.problem.deliveries)])
        if name in draft.day.can_wait
    }
    return [found for choice in choices if (found := _numbered(choice, visits))]


def _numbered(choice: Choice[Days], visits: Mapping[Key, Visit]) -> DayChoice | None:
    """A pattern that lacks a visit would seem cheaper, so only those that lack the fewest are offered."""
    patterns = [
        (sum(key not in visits for key in keys), [visits[key] for key in keys if key in visits])
        for keys in choice.visits.values()
    ]
    if not any(pattern for _, pattern in patterns):
        return None
    fewest = min(lacking for lacking, pattern in patterns if pattern)
    kept = [pattern for lacking, pattern in patterns if pattern and lacking == fewest]
    ruled_out = {visit for _, pattern in patterns for visit in pattern}.difference(*kept)
    return DayChoice(kept, choice.is_planned and kept[0] == patterns[0][1], ruled_out)


def let_go(drafts: Drafts, keys: Collection[Key]) -> None:
    ids = defaultdict(list)
    for date, name in sorted(keys):
        ids[date].append(name)
    for date, names in ids.items():
        drafts[date].let_go(names)
