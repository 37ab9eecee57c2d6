"""Taking a report from a driver's page. It is safe once it is in the spool, and reaches the day later."""

import json
from typing import Annotated, Self

from pydantic import Field, Json, model_validator

from data.day.sheets import instructions
from data.records.deliveries import deliveries_on
from data.records.fleet import vehicles_on
from data.reporting import reports
from data.reporting.reports import ReportKind, ReportRow
from data.reporting.spool import Spool
from dispatch.core.arguments import Id, Input, Latitude, Load, Longitude, Positive, Quantities, Text
from dispatch.core.clock import DAY, midnight_of
from dispatch.core.dates import OVERRUN_S, is_over
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError, store_errors
from dispatch.core.money import typed_money
from dispatch.records.exchange import to_collect
from dispatch.records.links import LATE_DAYS, Link
from dispatch.reporting.driver.editions import Edition, with_texts
from dispatch.reporting.pictures import encoded_anew
from dispatch.reporting.proofs.visits import keep_subject

__all__ = ["DriverReport", "NotStoredError", "Spool", "record_report", "take_in"]

REPORTS_OF_A_ROUTE = 5_000

_BATCH = 100
_OLDEST_MS = (LATE_DAYS + 1) * 86_400_000


class NotStoredError(Exception):
    """The report is sound, and should be sent again."""


class DriverReport(Input):
    id: Id
    kind: ReportKind
    age_ms: int = 0  # from the tap to the sending, which a phone knows even if its clock is wrong
    delivery_id: Id | None = None
    reason: Id | None = None
    note: Annotated[Text, Field(max_length=500)] | None = None
    minutes: Annotated[int, Field(ge=1, le=600)] | None = None
    signed_by: Id | None = None
    edition: Annotated[Json[Edition], Field(max_length=2_000)] | None = None
    cash_received: Id | None = None  # as typed. This and the next two are as ordered if they are left out
    collected: Load | None = None
    returned: Quantities | None = None
    stop: Positive | None = None
    parcels: Annotated[Json[list[Id]], Field(max_length=2_000)] | None = None
    lat: Latitude | None = None
    lon: Longitude | None = None

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if (self.kind in reports.AT_A_DOOR) != bool(self.delivery_id):
            raise ValueError("should name an order if it is about a stop, and otherwise none")
        if (self.kind == "late") != bool(self.minutes):
            raise ValueError("should give minutes if it is about a delay, and otherwise none")
        if (self.kind == "loaded") != bool(self.stop):
            raise ValueError("should give a stop's number if it is about a loading, and otherwise none")
        if self.kind == "seen" and self.edition is None:
            raise ValueError("should give the edition of the route that was seen")
        return self


def record_report(
    desk: Desk,
    spool: Spool,
    link: Link,
    report: DriverReport,
    signature: bytes | None = None,
    photo: bytes | None = None,
) -> None:
    """It only reads the database, so it waits for no writer and no road server."""
    assert link.vehicle_id
    age = report.age_ms // 1000 if 0 <= report.age_ms <= _OLDEST_MS else 0  # else the clock was set meanwhile
    made_at = int(desk.now().timestamp()) - age
    if reports.count_reports(desk.db, link.date, link.vehicle_id) >= REPORTS_OF_A_ROUTE:
        raise DispatchError(f"A route takes at most {REPORTS_OF_A_ROUTE:,} reports.")
    row = ReportRow(
        link.date,
        link.vehicle_id,
        report.id,
        report.kind,
        made_at,
        report.delivery_id,
        ": ".join(filter(None, (report.reason, report.note))) or None,
        report.minutes,
        report.signed_by,
        collected=tuple((report.collected or {}).items()),
        returned=tuple((report.returned or {}).items()),
        stop=report.stop,
        parcels=None if report.parcels is None else json.dumps(report.parcels),
        lat=report.lat,
        lon=report.lon,
    )
    if report.edition is not None:
        lines = instructions(desk.db, link.date, [link.vehicle_id])[link.vehicle_id]
        row = row._replace(edition=with_texts(report.edition, lines))
    row = _without_needless_noughts(desk, _with_cash(row, report.cash_received))
    if is_over(desk, link.date) and made_at > _end_of_work(desk, link.date, link.vehicle_id):
        if report.kind in reports.ONLY_NOTED:
            row = row._replace(state="applied")
        else:
            row = row._replace(state="conflict", cause="It was made after its day was over.")
    pictures = encoded_anew(signature, photo)
    try:
        with store_errors():
            spool.add(row, pictures)
    except DispatchError as error:
        raise NotStoredError(error) from error


def _with_cash(row: ReportRow, typed: str | None) -> ReportRow:
    """An amount that cannot be read makes a conflict, so that the visit is not lost over it."""
    try:
        return row._replace(cash_received=typed_money(typed)) if typed else row
    except ValueError as error:
        return row._replace(state="conflict", cause=f"Its cash, '{typed}', {error}.")


def _without_needless_noughts(desk: Desk, row: ReportRow) -> ReportRow:
    """A form that asks for no cash or goods says 0, which counts only if the office has since added some."""
    no_cash, no_goods = row.cash_received == 0, row.collected == (("units", 0),)
    for order in deliveries_on(desk.db, row.date, [row.delivery_id or ""]) if no_cash or no_goods else ():
        if no_cash and not order.cash:
            row = row._replace(cash_received=None)
        if no_goods and not any(to_collect(order).values()):
            row = row._replace(collected=())
    return row


def _end_of_work(desk: Desk, date: str, vehicle_id: str) -> float:
    """Return the Unix time at which the date ended, or the vehicle's night shift with its overrun."""
    shift_end = vehicles_on(desk.db, date)[vehicle_id].shift_end
    return midnight_of(date, desk.settings.zone).timestamp() + max(DAY, shift_end + OVERRUN_S)


def take_in(desk: Desk, spool: Spool) -> None:
    """Move the spool's reports to the database. One that a kill leaves in both is not added again."""
    with store_errors():
        while batch := spool.oldest(_BATCH):
            with desk.db.transaction():
                for row, pictures in batch.values():
                    vehicle = vehicles_on(desk.db, row.date, only=[row.vehicle_id]).get(row.vehicle_id)
                    driver = (vehicle and vehicle.driver) or f"Driver of {row.vehicle_id}"
                    added = reports.add_report(desk.db, row._replace(driver=driver), pictures)
                    keep_subject(desk, row._replace(id=added))
            spool.remove_through(max(batch))
