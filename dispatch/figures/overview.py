"""Metrics over a period: one of them, as `query_data`, or all at once."""

from itertools import islice
from typing import Annotated

from pydantic import Field

from data.day.figures import Grouping
from dispatch.core.arguments import Count, Positive, Result, Text
from dispatch.core.desk import Desk
from dispatch.core.paging import fitting, next_offset
from dispatch.core.tools import tool
from dispatch.figures.ledger import NO_GROUP, Filters, Ledger
from dispatch.figures.metrics import COSTS, METRICS, MetricName
from dispatch.figures.periods import SPELLINGS, Step, period_of

_OF_ROUTES = ("km", "km_per_stop", "hours", "hours_over_plan", *COSTS)
_ACCOUNT_SHARE = "An account has the share of each route's km, hours and cost that it has of its orders."


class Point(Result):
    date: str  # the first of its step
    value: int | float | None = None


class Group(Result):
    name: str
    value: int | float | None = None


class Figure(Result):
    metric: MetricName
    label: str
    unit: str
    definition: str
    start: str
    end: str
    value: int | float | None = None  # absent if nothing was recorded from which to compute it
    previous: int | float | None = None  # over as many days before `start`
    counts: dict[str, int]  # of orders
    step: Step
    series: list[Point]
    groups: list[Group] | None = None
    total: int | None = None  # of groups
    next_offset: int | None = None
    notes: list[str]


@tool("Get a figure")
def query_data(
    desk: Desk,
    metric: MetricName,
    time_range: Annotated[Text, Field(description=SPELLINGS)],
    filters: Filters | None = None,
    group_by: Grouping | None = None,
    limit: Positive | None = None,
    offset: Count = 0,
) -> Figure:
    """One recorded figure over a period, with its series and the period before. No `value` means no data."""
    ledger = Ledger(desk, period_of(time_range, desk.now().date()), filters)
    figure = _figure(ledger, metric)
    if group_by:
        tallies = ledger.by_group(group_by)
        if NO_GROUP in tallies and METRICS[metric].value(tallies[NO_GROUP]) is None:
            del tallies[NO_GROUP]
        groups = (Group(name=name, value=METRICS[metric].value(tally)) for name, tally in tallies.items())
        figure.groups = fitting(desk, islice(groups, offset, None), limit, share=0.8)
        figure.total = len(tallies)
        figure.next_offset = next_offset(offset, len(figure.groups), len(tallies))
    if metric in _OF_ROUTES and (group_by == "account" or ledger.filters.account):
        figure.notes.append(_ACCOUNT_SHARE)
    return figure


def overview(desk: Desk, time_range: str = "week", filters: Filters | None = None) -> list[Figure]:
    """Every metric, from one pass over the records."""
    with desk.read():
        ledger = Ledger(desk, period_of(time_range, desk.now().date()), filters)
    return [_figure(ledger, name) for name in ledger.metrics()]


def _figure(ledger: Ledger, name: MetricName) -> Figure:
    metric, total = METRICS[name], ledger.total
    return Figure(
        metric=name,
        label=metric.label,
        unit=metric.unit_in(ledger.currency),
        definition=metric.definition,
        start=str(ledger.period.first),
        end=str(ledger.period.last),
        value=metric.value(total),
        previous=metric.value(ledger.previous),
        counts=ledger.counts(),
        step=ledger.period.step,
        series=[Point(date=first, value=metric.value(tally)) for first, tally in ledger.by_step().items()],
        notes=ledger.notes([name]),
    )
