"""Correcting the cash of a closed date, since it is often counted only the next morning."""

from data.records.deliveries import put_deliveries
from data.records.orders import DeliveryRow
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError, refusal_of
from dispatch.core.messages import Message
from dispatch.core.money import shown_money
from dispatch.core.validation import refusal
from dispatch.day.model.day import Day
from dispatch.day.reporting import StatusReport, note_cash, standing, states_only_cash
from dispatch.records.rests import carried_remainder
from dispatch.week.messages import Say
from dispatch.week.remainders import cash_owed


def correct_cash(desk: Desk, day: Day, entries: list[StatusReport], *, listed: bool) -> dict[str, str]:
    """Record the entries' cash, and refuse any other change. Return what each order's record said before."""
    causes, refused = {}, {}
    for index, entry in enumerate(entries):
        if cause := _why_not(day, entry):
            causes[f"reports.{index}.status"] = refused[entry.delivery_id] = cause
    if refused:
        raise refusal(causes, refused) if listed else refusal_of(refused)
    corrected: dict[str, str] = {}
    for entry in entries:
        old = day.deliveries[entry.delivery_id]
        corrected.setdefault(old.id, standing(day, old))
        visit = old.attempts[-1]._replace(cash_received=entry.cash_received)
        day.put_delivery(new := old._replace(attempts=(*old.attempts[:-1], visit)))
        note_cash(day, new)
        if old.attempts[-1].returned and (note := _tell_remainder(desk, old, new)):
            day.notes.append(note)
    return corrected


def _why_not(day: Day, entry: StatusReport) -> Message | None:
    try:
        if not states_only_cash(day, entry):
            return Say.ONLY_CASH(date=day.date, delivery_id=entry.delivery_id)
    except DispatchError as error:
        return error.message
    if day.deliveries[entry.delivery_id].attempts[-1].cash_received == entry.cash_received:
        return Say.SAME_CASH(delivery_id=entry.delivery_id)
    return None


def _tell_remainder(desk: Desk, old: DeliveryRow, new: DeliveryRow) -> Message | None:
    """Let the order's rest collect what is now unpaid, unless it is finished or was given another amount."""
    owed = cash_owed(new)
    if owed == cash_owed(old) or not (rest := carried_remainder(desk, old)) or rest.cash == owed:
        return None
    values = {"rest": rest.id, "date": rest.date, "owed": shown_money(owed or 0, desk.settings.currency)}
    if not rest.unfinished or rest.cash != cash_owed(old):
        return Say.REST_KEEPS_CASH(**values, delivery_id=new.id, cash=shown_money(rest.cash or 0))
    put_deliveries(desk.db, [rest._replace(cash=owed)])
    return Say.REST_OWES(**values)
