"""The standing orders whose weekdays a period may choose. What it chooses holds from week to week."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from data.records.standing import (
    StandingRow,
    given_between,
    given_on,
    put_given,
    put_standing_orders,
    with_day_choices,
)
from data.records.weekdays import week_number
from dispatch.core.clock import dates_from, days_after
from dispatch.core.dates import first_open_date
from dispatch.core.desk import Desk
from dispatch.core.errors import some
from dispatch.core.messages import Message
from dispatch.core.weekdays import shown_weekdays, week_around
from dispatch.day.following import remove_deliveries
from dispatch.day.model.day import Day
from dispatch.records.fixed_dates import has_begun
from dispatch.records.occurrences import copies_of, is_occurrence
from dispatch.records.order_edits import Key
from dispatch.records.standing import MOST_WEEKS
from dispatch.week.calendar import Calendar
from dispatch.week.kept_weeks import loose_on, with_kept_weeks
from dispatch.week.messages import Say
from dispatch.week.occurrences import follow_standing_orders
from dispatch.week.planning.choices import Choice, Drafts, let_go

Weekdays = tuple[str, ...]
Dates = frozenset[str]

_WHOLE_WEEK = 5  # a shorter period, which offers only some of the choices, does not have the last word


class Regulars:
    """They are known by their ids. Days that were chosen, or driven, are open again only if `anew`."""

    def __init__(self, desk: Desk, drafts: Drafts, calendar: Calendar, *, anew: bool) -> None:
        self._desk, self._drafts, self._calendar = desk, drafts, calendar
        self._today = first_open_date(desk)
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

        A set must keep the visits that are settled, and its new dates must be able to take a visit.
        """
        drafts, found = self._drafts, {}
        weeks = list(dates_from(week_around(min(drafts))[0], week_around(max(drafts))[-1]))
        settled = self._settled_dates(weeks)
        taking = {date for date in drafts if self._calendar.is_working_day(date)}
        taking -= {date for date in drafts if has_begun(self._desk, date)}
        for row in self.rows.values():
            present, missed = Dates(filter(row.is_due, drafts)), self._missed(row, weeks)
            possible = {}
            for days in dict.fromkeys([row.weekdays, *row.day_choices]):
                other = row._replace(weekdays=days)
                dates, keeps_settled = (
                    Dates(filter(other.is_due, drafts)),
                    all(map(other.is_due, settled[row.id])),
                )
                if (
                    dates
                    and dates <= taking | present
                    and keeps_settled
                    and self._missed(other, weeks) == missed
                ):
                    possible[days] = dates
            if row.weekdays in possible and len(set(possible.values())) > 1:
                found[row.id] = possible
        return found

    def _missed(self, row: StandingRow, weeks: list[str]) -> Counter[tuple[int, bool]]:
        """Count its days that are not being planned or that it skips, by week and by whether they are over.

        Only sets that are alike in this can be compared: another would seem cheaper, or lose a visit.
        """
        always = row._replace(from_date=None, until=None, skip_dates=())
        missed = (
            date for date in filter(always.is_due, weeks) if not (date in self._drafts and row.is_due(date))
        )
        return Counter((week_number(date), date < self._today) for date in missed)

    def _settled_dates(self, weeks: list[str]) -> defaultdict[str, set[str]]:
        """Return each regular's visits of these weeks that this plan may not move."""
        settled = defaultdict(set)
        for date in weeks:
            given, draft = self.rows.keys() & given_on(self._desk.db, date), self._drafts.get(date)
            if given and draft:
                loose = loose_on(self._desk, date, self.rows)
                given -= {name for name, visit in loose.items() if draft.may_move(visit)}
            for name in given:
                settled[name].add(date)
        return settled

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
        for draft in self._drafts.values():
            self._note_given(draft.day)

    def _note_given(self, day: Day) -> None:
        """Correct the day's list of the standing orders that this plan adds to it."""
        visits = {name: row for name in self.choices if (row := self._occurrences.get((day.date, name)))}
        added = {name: row for name, row in visits.items() if row.id in day.deliveries and not row.order_key}
        dropped = {name for name, row in visits.items() if (day.date, row.id) in self._dropped}
        day.copies = [row for row in day.copies if row.standing_id not in self.choices] + [*added.values()]
        day.standing_ids = sorted({*day.standing_ids, *added} - dropped)

    def store(self) -> list[Message]:
        """Once the drafts are stored, delete the visits that were dropped, and store the new weekdays."""
        desk, notes = self._desk, []
        for date, draft in self._drafts.items():
            stored = draft.day.stored_deliveries
            if rows := [stored[name] for day, name in self._dropped if day == date and name in stored]:
                remove_deliveries(desk, date, [row.id for row in rows])
                put_given(desk.db, date, given_on(desk.db, date) - {row.standing_id for row in rows})
        old = {
            name: self.rows[name]
            for name, row in self._changed.items()
            if row.weekdays != self.rows[name].weekdays
        }
        if old:
            named = (f"{name} ({shown_weekdays(self._changed[name].weekdays)})" for name in old)
            notes.append(Say.REGULARS_MOVED(ids=some(named, 5)))
        new = with_kept_weeks(desk, old, self._changed, notes, planned=self._drafts)
        put_standing_orders(desk.db, new.values())
        if old:
            follow_standing_orders(desk, old, {name: new[name] for name in old}, notes)
        return notes


def _open_to_choice(desk: Desk, drafts: Drafts, *, anew: bool) -> Iterator[StandingRow]:
    if len(drafts) > 1 and (rows := with_day_choices(desk.db)):
        first = min(drafts)
        driven = set() if anew else given_between(desk.db, days_after(first, -7 * MOST_WEEKS), first)
        yield from (row for row in rows if anew or not (row.days_chosen or row.id in driven))
