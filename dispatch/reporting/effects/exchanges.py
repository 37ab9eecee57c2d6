"""The cash and the goods in a driver's report, where the record has to read more into it than it says."""

from data.records.fleet import vehicles_on
from data.records.orders import DeliveryRow
from data.reporting.reports import ReportRow
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError
from dispatch.day.exchanges import ExchangeCheck
from dispatch.day.model.cargo import dimensions_of
from dispatch.records.exchange import Exchange, exchange_in_words
from dispatch.week.status import update_delivery_status


def cash_confirmed(report: ReportRow, order: DeliveryRow) -> float | None:
    """A driver who confirms a whole delivery and names no other amount has received what was due.

    That is not so of a conflict that is accepted, whose amount may have been unreadable.
    """
    whole = (report.kind, report.state) == ("delivered", "waiting") and not report.returned
    return order.cash if whole and report.cash_received is None else report.cash_received


def add_exchange(desk: Desk, report: ReportRow, order: DeliveryRow) -> None:
    """Add what a report states to a delivery that is already recorded, as one that was phoned in is.

    If it contradicts what is recorded, or adds goods to a closed date, that is for the dispatcher to settle.
    """
    said, unit_name = Exchange.of(report), desk.settings.units_called
    dimensions = dimensions_of(vehicles_on(desk.db, order.date).values())
    check = ExchangeCheck(order, dimensions, unit_name, lenient=report.state != "waiting")
    cash, collected, returned = said = check.checked(said)
    if not check.adds_anything(said):
        return
    recorded = Exchange.of(order.attempts[-1])
    differs = (None not in pair and pair[0] != pair[1] for pair in zip(said, recorded, strict=True))
    if report.state == "waiting" and any(differs):
        raise DispatchError(f"{order.id} is recorded with {exchange_in_words(recorded, unit_name)}.")
    update_delivery_status(
        desk,
        [order.id],
        "delivered",
        date=order.date,
        cash_received=cash,
        collected=dict(collected) if collected else None,
        returned=dict(returned) if returned else None,
    )
