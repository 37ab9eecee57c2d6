"""The standing orders whose weekdays a period may choose. What it chooses holds from week to week."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from data.records.orders import DeliveryRow
from data.records.standing import (
    StandingRow,
    given_between,
    given_on,
    put_given,
    put_standing_orders,
    with_day_choices,
)
from dispatch.core.clock import dates_from, days_after
from dispatch.core.desk import Desk
from dispatch.core.errors import some
from dispatch.core.messages import Message
from dispatch.core.weekdays import shown_weekdays, week_around
from dispatch.day.following import remove_deliveries
from dispatch.records.fixed_dates import fixed_on, has_begun
from dispatch.records.occurrences import copies_of, is_occurrence
from dispatch.records.order_edits import Key
from dispatch.records.standing import MOST_WEEKS
from dispatch.week.calendar import Calendar
from dispatch.week.messages import Say
from dispatch.week.occurrences import follow_standing_orders, is_untouched
from dispatch.week.planning.choices import Choice, Drafts, let_go

Weekdays = tuple[str, ...]
Dates = frozenset[str]

_WHOLE_WEEK = 5  # a shorter period, which offers only some of the choices, does not have the last word


class Regulars:
    """They are known by their ids. Days that were chosen, or driven, are open again only if `anew`."""

    def __init__(self, desk: Desk, drafts: Drafts, calendar: Calendar, *, anew: bool) -> None:
        self._desk, self._drafts, self._calendar = desk, drafts, calendar
        self._dropped: set[Key] = set()
        self._changed: dict[str, StandingRow] = {}
        self.rows = {row.id: row for row in _open_to_choice(desk, drafts, anew=anew)}
        self._occurrences = {
            (date, row.standing_id): row
            for date, draft in (drafts.items() if self.rows else ())
            for row in draft.day.deliveries.values()
            if is_occurrence(row)
        }
        self.choices = self._offer(self._alternatives()) if self.rows else {}

    def _alternatives(self) -> dict[str, dict[Weekdays, Dates]]:
        """Return the dates of each set of weekdays that a regular can take, if there are several.

        A set must keep the visits that are settled. It must also miss as many of its days as the present one,
        since a set with days outside the period would otherwise look cheaper than it is.
        """
        drafts, settled = self._drafts, self._settled_dates()
        weeks = list(dates_from(week_around(min(drafts))[0], week_around(max(drafts))[-1]))
        taking = {date for date in drafts if self._calendar.is_working_day(date)}
        taking -= {date for date in drafts if has_begun(self._desk, date)}
        found = {}
        for row in self.rows.values():
            present, *_ = sets = list(dict.fromkeys([row.weekdays, *row.day_choices]))
            due = {days: Dates(filter(row._replace(weekdays=days).is_due, weeks)) for days in sets}
            dates = {days: due[days].intersection(drafts) for days in sets}
            missed = {days: _days_due(row, days, weeks) - len(dates[days]) for days in sets}
            possible = {
                days: dates[days]
                for days in sets
                if dates[days] and missed[days] == missed[present] and settled[row.id] <= due[days]
                if dates[days] <= taking | dates[present]
            }
            if present in possible and len(possible) > 1:
                found[row.id] = possible
        return found

    def _settled_dates(self) -> defaultdict[str, set[str]]:
        """Return each regular's visits of these weeks that are past, edited, moved, or counted on."""
        settled, first = defaultdict(set), min(self._drafts)
        for date in dates_from(week_around(first)[0], max(self._drafts)):
            given = self.rows.keys() & given_on(self._desk.db, date)
            rows = [row for name in given if (row := self._occurrences.get((date, name)))]
            fixed = fixed_on(self._desk, date, rows)
            loose = {row.standing_id for row in rows if row.id not in fixed and self._is_loose(row)}
            for name in given - loose:
                settled[name].add(date)
        return settled

    def _is_loose(self, row: DeliveryRow) -> bool:
        usual = self.rows[row.standing_id or ""].order_on(row.date)
        return is_untouched(row, usual) and self._drafts[row.date].may_move(row.id)

    def _offer(self, alternatives: Mapping[str, Mapping[Weekdays, Dates]]) -> dict[str, Choice[Weekdays]]:
        """Put an occurrence on each date of each alternative."""
        for date, draft in self._drafts.items():
            guests = [
                self.rows[name]
                for name, sets in alternatives.items()
                if (date, name) not in self._occurrences and any(date in dates for dates in sets.values())
            ]
            for row in (
                copies_of(self._desk, date, guests, draft.day.deliveries.values()).rows if guests else ()
            ):
                draft.day.put_delivery(row)
                self._occurrences[date, row.standing_id] = row
        choices = {}
        for name, sets in alternatives.items():
            rows = {
                days: [
                    self._occurrences[date, name]
                    for date in sorted(dates)
                    if (date, name) in self._occurrences
                ]
                for days, dates in sets.items()
            }
            for row in (row for visits in rows.values() for row in visits):
                self._drafts[row.date].day.can_wait[row.id] = False
            is_planned = any(row.status == "assigned" for row in rows[self.rows[name].weekdays])
            keys = {days: tuple((row.date, row.id) for row in visits) for days, visits in rows.items()}
            choices[name] = Choice(keys, is_planned)
        return choices

    def chosen(self) -> dict[str, Weekdays]:
        """Return the weekdays that the drafts' routes follow."""
        followed = {name: choice.followed(self._drafts) for name, choice in self.choices.items()}
        return {name: days for name, days in followed.items() if days}

    def settle(self, chosen: Mapping[str, Weekdays]) -> None:
        """Leave each regular on just its chosen days. A choice that it no longer has is passed over."""
        for name, choice in self.choices.items():
            row = self.rows[name]
            days = chosen[name] if chosen.get(name) in choice.visits else row.weekdays
            self._dropped |= choice.passed_over(days)
            had_all = len(choice.visits) == len(row.day_choices) or len(self._drafts) >= _WHOLE_WEEK
            self._changed[name] = row._replace(weekdays=days, days_chosen=row.days_chosen or had_all)
        let_go(self._drafts, self._dropped)
        for date, draft in self._drafts.items():
            day, own = draft.day, {name: self._occurrences.get((date, name)) for name in self.choices}
            new = [row for row in own.values() if row and row.id in day.deliveries and not row.order_key]
            gone = {name for name, row in own.items() if row and (date, row.id) in self._dropped}
            day.copies = [row for row in day.copies if row.standing_id not in own] + new
            day.standing_ids = sorted({*day.standing_ids, *(row.standing_id or "" for row in new)} - gone)

    def store(self) -> list[Message]:
        """Once the drafts are stored, delete the visits that were dropped, and store the new weekdays."""
        desk, notes = self._desk, []
        for date, draft in self._drafts.items():
            stored = draft.day.stored_deliveries
            if rows := [stored[name] for day, name in self._dropped if day == date and name in stored]:
                remove_deliveries(desk, date, [row.id for row in rows])
                put_given(desk.db, date, given_on(desk.db, date) - {row.standing_id for row in rows})
        put_standing_orders(desk.db, self._changed.values())
        moved = {name: row for name, row in self._changed.items() if row.weekdays != self.rows[name].weekdays}
        if moved:
            named = (f"{name} ({shown_weekdays(row.weekdays)})" for name, row in moved.items())
            notes.append(Say.REGULARS_MOVED(ids=some(named, 5)))
            follow_standing_orders(desk, {name: self.rows[name] for name in moved}, moved, notes)
        return notes


def _open_to_choice(desk: Desk, drafts: Drafts, *, anew: bool) -> Iterator[StandingRow]:
    if len(drafts) > 1 and (rows := with_day_choices(desk.db)):
        first = min(drafts)
        driven = set() if anew else given_between(desk.db, days_after(first, -7 * MOST_WEEKS), first)
        yield from (row for row in rows if anew or not (row.days_chosen or row.id in driven))


def _days_due(row: StandingRow, weekdays: Weekdays, dates: list[str]) -> int:
    """Count the dates on which it would be due with these weekdays, if it had no holidays and no end."""
    always = row._replace(weekdays=weekdays, from_date=None, until=None, skip_dates=())
    return sum(map(always.is_due, dates))
