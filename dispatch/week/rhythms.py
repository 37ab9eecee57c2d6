"""Spreading new regulars over the weeks and the weekdays, so that each is due somewhere from the start.

The weeks stay as they are given here. The weekdays are provisional until a period is planned.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

from data.records.fleet import all_depots
from data.records.standing import StandingRow
from data.records.weekdays import code_on, week_number
from dispatch.core.clock import dates_from, days_after
from dispatch.core.desk import Desk
from dispatch.week.calendar import Calendar

Point = tuple[float, float]


def with_rhythms(
    desk: Desk, rows: Sequence[StandingRow], others: Collection[StandingRow]
) -> list[StandingRow]:
    """Return the rows with the weekdays and the week that they lack. `others` are the other regulars."""
    if all(row.weekdays and row.every_weeks == 1 for row in rows):
        return list(rows)
    today, depots = desk.today(), sorted(all_depots(desk.db).values(), key=lambda depot: depot.sample)
    centre = (depots[0].lat, depots[0].lon) if depots else (0, 0)
    coming = list(dates_from(today, days_after(today, 6)))
    calendar = Calendar.of_period(desk, coming)
    days_off = {code_on(date) for date in coming if not calendar.is_working_day(date)}
    rows = list(_with_weekdays(rows, others, days_off))
    starts = Counter((row.every_weeks, row.from_date) for row in (*rows, *others))
    rows = [_from_its_start(row) if starts[row.every_weeks, row.from_date] == 1 else row for row in rows]
    weekless = [row for row in rows if row.every_weeks > 1 and not row.week_of]
    spread = {row.id: row for row in _with_weeks(weekless, [*rows, *others], today, centre)}
    return [spread.get(row.id, row) for row in rows]


def _with_weekdays(
    rows: Sequence[StandingRow], others: Iterable[StandingRow], days_off: Iterable[str]
) -> Iterator[StandingRow]:
    """Each takes the choice whose days are worked, and have the fewest visits so far."""
    visits = defaultdict(float, dict.fromkeys(days_off, math.inf))

    def count(row: StandingRow) -> None:
        for weekday in row.weekdays:
            visits[weekday] += 1 / row.every_weeks

    for row in (*rows, *others):
        count(row)
    for row in rows:
        if not row.weekdays:
            row = row._replace(
                weekdays=min(row.day_choices, key=lambda days: max(visits[day] for day in days))
            )
            count(row)
        yield row


def _from_its_start(row: StandingRow) -> StandingRow:
    """A first date of its own says when a customer's visits begin. One that many share does not."""
    if row.week_of or row.every_weeks == 1 or not row.from_date:
        return row
    return row._replace(week_of=_first_visits(row, row.from_date)[0])


def _first_visits(row: StandingRow, today: str) -> list[str]:
    """Return the date of its first visit for each of the weeks that it could have."""
    first = max(row.from_date or today, today)
    in_any_week = row._replace(week_of=None, until=None, skip_dates=())
    visit = next(filter(in_any_week.is_due, dates_from(first, days_after(first, 6))))
    return [days_after(visit, 7 * weeks) for weeks in range(row.every_weeks)]


def _with_weeks(
    rows: Iterable[StandingRow], known: Iterable[StandingRow], today: str, centre: Point
) -> Iterator[StandingRow]:
    """Give the weeks even shares. Each share is a slice of the map, seen from the centre."""
    groups: dict[tuple[int, tuple[str, ...]], list[StandingRow]] = defaultdict(list)
    for row in sorted(rows, key=lambda row: _bearing(row, centre)):
        groups[_group(row)].append(row)
    of_group = Counter((_group(row), _phase(row, row.week_of)) for row in known if row.week_of)
    in_all = Counter((row.every_weeks, _phase(row, row.week_of)) for row in known if row.week_of)
    for group, members in groups.items():
        phases, shares = [_phase(members[0], date) for date in _first_visits(members[0], today)], []
        for _ in members:
            shares.append(min(phases, key=lambda phase: (of_group[group, phase], in_all[group[0], phase])))
            of_group[group, shares[-1]] += 1
            in_all[group[0], shares[-1]] += 1
        for row, phase in zip(members, sorted(shares), strict=True):
            yield row._replace(week_of=next(d for d in _first_visits(row, today) if _phase(row, d) == phase))


def _group(row: StandingRow) -> tuple[int, tuple[str, ...]]:
    """Those with fixed weekdays are spread among their like, so that each weekday is even too."""
    return row.every_weeks, () if row.day_choices else row.weekdays


def _phase(row: StandingRow, date: str) -> int:
    return week_number(date) % row.every_weeks


def _bearing(row: StandingRow, centre: Point) -> float:
    return math.atan2((row.order.lat or centre[0]) - centre[0], (row.order.lon or centre[1]) - centre[1])
