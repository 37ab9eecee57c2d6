"""A report in words, the same for the driver, the desk and the history."""

from datetime import datetime, tzinfo

from data.reporting.reports import ReportKind, ReportRow
from dispatch.records.exchange import Exchange, exchange_in_words

_WORDS: dict[ReportKind, str] = {
    "seen": "{vehicle_id} has seen its route",
    "left": "{vehicle_id} has left",
    "left_earlier": "{vehicle_id} left some time ago",
    "arrived": "Arrived at {delivery_id}",
    "not_arrived": "Not at {delivery_id} after all",
    "collected": "{delivery_id} collected",
    "delivered": "{delivery_id} delivered",
    "failed": "{delivery_id} failed",
    "retry": "{delivery_id} to be tried again",
    "late": "{vehicle_id} is delayed by {minutes} min",
    "broken_down": "{vehicle_id} has broken down",
    "loaded": "{vehicle_id} has finished at stop {stop}",
    "taken_back": "The report on {delivery_id} is taken back",
    "proof": "Proof added to {delivery_id}",
}


def described(report: ReportRow) -> str:
    text = _WORDS[report.kind].format(**report._asdict())
    if exchange := exchange_in_words(Exchange.of(report)):
        text += f" ({exchange})"
    signed = f", signed by {report.signed_by}" if report.signed_by else ""
    return text + signed + (f": {report.note}" if report.note else "")


def time_of(report: ReportRow, zone: tzinfo) -> str:
    return f"{datetime.fromtimestamp(report.made_at, zone):%H:%M}"
