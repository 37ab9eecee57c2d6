"""A period's tallies, read once and summed in the ways that figures and reports need."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import date

from data.day.figures import Entry, Grouping, Selection, Tally
from data.documents.library import delivery_accounts
from data.records.fleet import all_depots, all_vehicles
from data.records.sample import sample_dates
from dispatch.core.arguments import Id, Input
from dispatch.core.desk import Desk
from dispatch.core.errors import unknown
from dispatch.core.money import shown_money
from dispatch.core.wording import counted
from dispatch.documents.accounts import account_key, account_names, find_account
from dispatch.figures.metrics import COSTS, METRICS, NEED_REPORTED_TIMES, TAKINGS, MetricName
from dispatch.figures.periods import Period
from dispatch.figures.tallies import remembered_tallies

NO_GROUP = "(none)"


class Filters(Input):
    depot_id: Id | None = None
    vehicle_id: Id | None = None
    account: Id | None = None


class Ledger:
    """Sample days count only in a period that has no real work, and are never compared with real ones."""

    def __init__(self, desk: Desk, period: Period, filters: Filters | None) -> None:
        self.period, self.filters = period, _checked(desk, filters or Filters())
        self.currency, self._desk = desk.settings.currency, desk
        read: dict[str, list[Entry]] = defaultdict(list)
        for entry in remembered_tallies(desk, self._selection(period.before.first)):
            read[entry.date].append(entry)
        samples, days = set(sample_dates(desk.db)), {day for day in read if day >= str(period.first)}
        self._of_samples = bool(days) and days <= samples
        self._left_out = [] if self._of_samples else sorted(days & samples)
        self._days = {day: read[day] for day in read if (day in samples) == self._of_samples}
        self.total = self._within(period)
        self.previous = self._within(period.before)

    def by_step(self) -> dict[str, Tally]:
        return {
            first: _sum((entry for day in days for entry in self._days.get(day, ())), max(days))
            for first, days in self.period.steps().items()
        }

    def by_group(self, grouping: Grouping) -> dict[str, Tally]:
        """Those with most deliveries first, and what belongs to no group last."""
        read: dict[str, list[Entry]] = defaultdict(list)
        accounts = account_names(self._desk) if grouping == "account" else []
        last = str(self.period.last)
        spelt = {account_key(account): account for account in accounts}
        for entry in remembered_tallies(self._desk, self._selection(self.period.first), grouping):
            if entry.date in self._days and _counts(entry, last):
                read[spelt.get(account_key(entry.group), entry.group) if entry.group else NO_GROUP].append(
                    entry
                )
        sums = {group: _sum(read[group], last) for group in sorted(read)}
        return dict(sorted(sums.items(), key=lambda item: (item[0] == NO_GROUP, -item[1].orders)))

    def metrics(self) -> list[MetricName]:
        """Those that need true times or orders with money are listed only where there are any."""
        both = self.total, self.previous
        unused = {name for name in TAKINGS if all(METRICS[name].value(tally) is None for tally in both)}
        timed = any(tally.foretold for tally in both)
        return [name for name in METRICS if name not in unused and (timed or name not in NEED_REPORTED_TIMES)]

    def counts(self) -> dict[str, int]:
        """What became of the period's orders. The late ones are among the delivered."""
        total = self.total
        unfinished = total.orders - total.delivered - total.failed
        return {
            "delivered": total.delivered,
            "late": total.late,
            "failed": total.failed,
            "unfinished": unfinished,
        }

    def notes(self, metrics: Collection[MetricName]) -> list[str]:
        """What a reader of those metrics should know."""
        notes = []
        if self.total == Tally():
            notes.append(f"Nothing was recorded for {self.period}.")
        if self._of_samples:
            notes.append("These are figures of the made-up sample data.")
        if self._left_out:
            notes.append(f"The sample data of {' and '.join(self._left_out)} is left out.")
        if "on_time_rate" in metrics and self.total.assumed:
            orders = counted(self.total.assumed, "order")
            notes.append(f"The on-time rate leaves out {orders} whose time was assumed from the plan.")
        if "hours_over_plan" in metrics and self.total.forecast_s:
            planned, worked = self.total.forecast_s / 3600, self.total.worked_s / 3600
            notes.append(f"Finished routes were planned for {planned:,.1f} h, and took {worked:,.1f} h.")
        if "cash" in metrics and self.total.assumed_cents:
            assumed = shown_money(self.total.assumed_cents / 100, self.currency)
            notes.append(f"Of the cash, {assumed} is assumed from what was due, since nobody reported it.")
        if self.total.default_routes and not COSTS.isdisjoint(metrics):
            share = "The costs" if self.total.default_routes == self.total.routes else "Some of the costs"
            notes.append(f"{share} rest on default rates. Give your own in the settings or for each vehicle.")
        return notes

    def _selection(self, first: date) -> Selection:
        only = self.filters
        chosen = Selection(str(first), str(self.period.last), only.depot_id, only.vehicle_id)
        if only.account is None:
            return chosen
        known = delivery_accounts(self._desk.db)
        alike = (name for name in known if account_key(name) == account_key(only.account))
        return chosen._replace(accounts=(only.account, *alike))

    def _within(self, period: Period) -> Tally:
        first, last = str(period.first), str(period.last)
        return _sum((entry for day in self._days if first <= day <= last for entry in self._days[day]), last)


def _sum(entries: Iterable[Entry], last: str) -> Tally:
    """Add up the entries of a span of dates that ends on `last`."""
    return Tally(*map(sum, zip(*(entry.tally for entry in entries if _counts(entry, last)), strict=True)))


def _counts(entry: Entry, last: str) -> bool:
    """An order counts once in a span of dates, as it stood on the last of its dates there."""
    return entry.carried_to is None or entry.carried_to > last


def _checked(desk: Desk, filters: Filters) -> Filters:
    """A misspelt name must not pass for a period without work."""
    if filters.depot_id and filters.depot_id not in (depots := all_depots(desk.db)):
        raise unknown("depot", filters.depot_id, depots, "filters.depot_id")
    if filters.vehicle_id and filters.vehicle_id not in (vehicles := all_vehicles(desk.db)):
        raise unknown("vehicle", filters.vehicle_id, vehicles, "filters.vehicle_id")
    if filters.account:
        return filters.model_copy(update={"account": find_account(desk, filters.account)})
    return filters
