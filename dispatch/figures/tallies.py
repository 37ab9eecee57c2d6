"""Each date's tallies, remembered until that date changes, so that a long period is summed only once."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from data.day.figures import Entry, Grouping, Selection, tallies
from data.office.events import all_revisions
from data.records.sample import sample_dates
from dispatch.core.desk import Desk

_CHOICES_KEPT = 6  # of filters and grouping


def remembered_tallies(desk: Desk, chosen: Selection, by: Grouping | None = None) -> Iterator[Entry]:
    """As `tallies` gives them. Only the sample's dates can have records and no revision."""
    known = _memory(desk.path, chosen._replace(first="", last=""), by)
    with desk.read():
        every = dict.fromkeys(sample_dates(desk.db), 0) | all_revisions(desk.db)
        kept = {
            date: known.get(date, (-1, [])) for date in sorted(every) if chosen.first <= date <= chosen.last
        }
        for date, (revision, _) in kept.items():
            if revision != every[date]:
                rows = list(tallies(desk.db, chosen._replace(first=date, last=date), by))
                kept[date] = known[date] = every[date], rows
    return (row for _, rows in kept.values() for row in rows)


@lru_cache(maxsize=_CHOICES_KEPT)
def _memory(database: Path, filters: Selection, by: Grouping | None) -> dict[str, tuple[int, list[Entry]]]:
    """By date, a revision and the tallies that it had."""
    return {}
