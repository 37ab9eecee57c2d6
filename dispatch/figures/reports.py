"""`generate_report`: every metric over a period, by step, depot, vehicle and account."""

import datetime
from typing import Literal, get_args

from data.day.figures import Grouping, Tally
from dispatch.core.arguments import Date, Result, Text
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError
from dispatch.core.messages import Message, Next
from dispatch.core.tools import tool
from dispatch.figures.layout import Findings, Row, Table, to_markdown, to_text
from dispatch.figures.ledger import NO_GROUP, Filters, Ledger
from dispatch.figures.metrics import COSTS, METRICS, MetricName
from dispatch.figures.periods import DAYS_IN, Period, period_of

ReportType = Literal["daily", "weekly", "monthly", "custom"]
ReportFormat = Literal["text", "markdown", "json"]

GROUPS_SHOWN = 12
_DAYS = {"daily": DAYS_IN["today"], "weekly": DAYS_IN["week"], "monthly": DAYS_IN["month"]}


class Report(Result):
    report_type: ReportType
    format: ReportFormat
    start: str
    end: str
    content: str


@tool("Generate a report")
def generate_report(
    desk: Desk,
    report_type: ReportType,
    format: ReportFormat = "markdown",
    include_charts: bool = True,
    date: Date | None = None,
    time_range: Text | None = None,
    filters: Filters | None = None,
) -> Report:
    """All recorded figures of a period, also by depot, vehicle and account. One account's has no costs.

    Args:
        date: Last of the 1, 7 or 30 days; default today
        time_range: For custom, as in query_data
    """
    period = _period(desk, report_type, date, time_range)
    desk.progress(0, f"Reading {period}")
    findings = _findings(desk, f"{report_type.capitalize()} report: {period}", Ledger(desk, period, filters))
    if format == "json":
        content = findings.model_dump_json()
    else:
        content = (to_markdown if format == "markdown" else to_text)(findings, include_charts)
    desk.progress(1, "The report is ready")
    return Report(
        report_type=report_type, format=format, start=str(period.first), end=str(period.last), content=content
    )


def _period(desk: Desk, report_type: ReportType, date: str | None, time_range: str | None) -> Period:
    if report_type == "custom":
        if date or not time_range:
            raise DispatchError(
                "A custom report takes a time_range, such as 2026-08-01..2026-08-15, and no date."
            )
        return period_of(time_range, desk.now().date())
    if time_range:
        raise DispatchError(
            f"A {report_type} report takes its last day as `date`. For a time_range, use custom."
        )
    return Period.ending(datetime.date.fromisoformat(date or desk.today()), _DAYS[report_type])


def _findings(desk: Desk, title: str, ledger: Ledger) -> Findings:
    """A report on one account may go to that customer, so it shows no costs."""
    period, tables = ledger.period, []
    metrics = [name for name in ledger.metrics() if not (ledger.filters.account and name in COSTS)]
    if period.days > 1:
        rows = [_row(first, tally, metrics) for first, tally in ledger.by_step().items()]
        tables.append(Table(by=period.step, rows=rows, total=len(rows)))
    for done, grouping in enumerate(get_args(Grouping), start=1):
        desk.progress(done / 4, f"Summing by {grouping}")
        tables.append(_grouped(desk, ledger, grouping, metrics))
    return Findings(
        title=title,
        filters=ledger.filters.model_dump(exclude_none=True),
        notes=ledger.notes(metrics),
        units={name: METRICS[name].unit_in(ledger.currency) for name in metrics},
        period=_row(str(period), ledger.total, metrics),
        previous=_row(str(period.before), ledger.previous, metrics),
        counts=ledger.counts(),
        tables=[table for table in tables if table.rows and ledger.total != Tally()],
    )


def _grouped(desk: Desk, ledger: Ledger, grouping: Grouping, metrics: list[MetricName]) -> Table:
    groups = ledger.by_group(grouping)
    shown = [] if groups.keys() == {NO_GROUP} else list(groups.items())[:GROUPS_SHOWN]
    table = Table(by=grouping, rows=[_row(name, tally, metrics) for name, tally in shown], total=len(groups))
    if len(groups) > GROUPS_SHOWN:
        rest = Next("see the rest", "query_data", {"group_by": grouping})
        more = Message(f"The {GROUPS_SHOWN} of {len(groups)} with most deliveries.", rest)
        table.more = more.fact if desk.dispatcher else more
    return table


def _row(name: str, tally: Tally, metrics: list[MetricName]) -> Row:
    return Row(name=name, values={metric: METRICS[metric].value(tally) for metric in metrics})
