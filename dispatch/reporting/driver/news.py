"""What a driver is told of a change: who it concerns, what differs, and what to do with the goods."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from data.day import plans
from data.day.sheets import order_as_told
from data.records.deliveries import deliveries_on
from data.records.fleet import all_depots, vehicles_on
from data.records.orders import DeliveryRow
from dispatch.core.desk import Desk
from dispatch.core.language import _, local_day, pgettext
from dispatch.core.wording import vehicle_and_driver
from dispatch.reporting.driver.editions import Changes, Told, order_of
from dispatch.sheets.line import SheetLine
from dispatch.sheets.model import Sheet


class News(NamedTuple):
    what: str  # such as `New` or `Cancelled`
    label: str  # of the stop, if it has one
    name: str
    delivery_id: str
    sentences: list[str]


def news_of(desk: Desk, sheet: Sheet, changes: Changes, *, left: bool) -> list[News]:
    """Return the stops that were taken off, and then the new and changed ones, in the spoken language."""
    news = list(_taken_off(desk, sheet, changes.removed, left=left))
    for line in sheet.lines:
        at = line.visit.position
        sentences = list(_differences(sheet, line, told)) if (told := changes.changed.get(at)) else []
        if at in changes.again:
            what = _("Try again")
            sentences[:0] = _("The office asks you to try this stop again."), *_office_note(line.visit.order)
        elif told:
            what = _("Changed")
        elif at in changes.changed:
            what, sentences = pgettext("stop", "New"), list(_introduction(sheet, line))
        else:
            continue
        news.append(News(what, line.label, line.title or line.address, line.delivery_id, sentences))
    return news


def _introduction(sheet: Sheet, line: SheetLine) -> Iterator[str]:
    if line.title and line.address:
        yield line.address
    if line.visit.kind == "delivery":
        yield from _where_loaded(sheet, line)


def _where_loaded(sheet: Sheet, line: SheetLine) -> Iterator[str]:
    if line.loaded_at == 0:
        yield _("Its goods are loaded at the start of the route.")
    for call in sheet.lines:
        if call.visit.source_id and not call.visit.done and call.visit.position == line.loaded_at:
            yield _("You get its goods at stop {stop}.", stop=call.label)


def _differences(sheet: Sheet, line: SheetLine, told: Told) -> Iterator[str]:
    visit = line.visit
    point, fields = order_as_told(told.text) if told.text else (None, {})
    before, now = {}, _particulars(sheet, line) if visit.order else {}
    if visit.order and fields:  # else all that is known is how it is now
        order = visit.order._replace(**fields)
        before = _particulars(
            sheet, replace(line, visit=visit._replace(order=order, place=order.at(visit.kind)))
        )
    for label in before | now:
        old, new = before.get(label), now.get(label)
        if old and new and old != new:
            yield _("{label}: now {new}, in place of {old}", label=label, new=new, old=old)
        elif new and not old:
            yield _("{label}: now {new}", label=label, new=new)
        elif old and not new:
            yield _("{label}: no longer {old}", label=label, old=old)
    if before == now and visit.kind == "delivery":
        yield from _where_loaded(sheet, line)
    if point and visit.point and max(abs(a - b) for a, b in zip(point, visit.point, strict=True)) > 1e-5:
        yield _("Its place on the map has changed. Tap Navigate again.")


def _particulars(sheet: Sheet, line: SheetLine) -> dict[str, str]:
    """Return, by label, what the line tells the driver of its order."""
    return {
        _("Customer"): line.name,
        _("Address"): line.address,
        _("Window"): line.window,
        _("Phone"): line.phone,
        pgettext("goods", "Load"): sheet.in_words([line.visit.load]),
        pgettext("before an amount", "Collect"): sheet.in_words(filter(None, [line.visit.collect])),
        _("Notes"): line.notes,
        **dict(line.details),
    }


def _taken_off(desk: Desk, sheet: Sheet, removed: list[Told], *, left: bool) -> Iterator[News]:
    date, by_order = str(sheet.date), dict[str, Told]()
    for told in removed:
        if name := order_of(told.subject):
            by_order.setdefault(name, told)
        else:
            yield _call_off(desk, told)
    orders = {row.id: row for row in deliveries_on(desk.db, date, by_order)} if by_order else {}
    for name, told in by_order.items():
        kind = told.subject.partition(" ")[0]
        number = sheet.numbering and sheet.numbering.of_door(kind, name)
        as_told = order_as_told(told.text)[1] if told.text else {}
        order = DeliveryRow(date, name, status="cancelled", **as_told)
        if number or as_told:  # else only the phone says that it was ever on this route
            order = orders.get(name, order)
        what, why = _fate(desk, order)
        sentences = [*why, *_office_note(order), _goods(order, kind, sheet.vehicle_id, left=left)]
        yield News(what, str(number or ""), order.customer or order.address or name, name, sentences)


def _call_off(desk: Desk, told: Told) -> News:
    kind, _space, source = told.subject.partition(" ")
    if kind == "handover":
        title = _("Take over parcels from {vehicle}", vehicle=source)
    else:
        depot = all_depots(desk.db).get(source)
        title = _("Load at {depot}", depot=(depot and depot.name) or source)
    return News(_("Taken off"), "", title, "", [])


def _fate(desk: Desk, order: DeliveryRow) -> tuple[str, list[str]]:
    if order.carried_to:
        return _("Taken off"), [_("It is moved to {day}.", day=local_day(order.carried_to))]
    if order.status == "cancelled":
        return _("Cancelled"), []
    for vehicle_id in plans.vehicles_serving(desk.db, order.date, [order.id]):
        names = vehicle_and_driver(vehicle_id, vehicles_on(desk.db, order.date)[vehicle_id].driver)
        return _("Taken off"), [_("It goes with {vehicle}.", vehicle=" · ".join(names))]
    return _("Taken off"), []


def _office_note(order: DeliveryRow | None) -> list[str]:
    return [_("The office says: {note}", note=order.status_note)] if order and order.status_note else []


def _goods(order: DeliveryRow, kind: str, vehicle_id: str, *, left: bool) -> str:
    if kind == "pickup" and order.aboard_vehicle_id != vehicle_id:
        return _("Do not go there. There is nothing to collect.")
    if not left:
        return _("Leave its goods at the depot. If you have loaded them, take them out.")
    if order.aboard_vehicle_id == vehicle_id:
        return _("Do not deliver it. Keep its goods aboard and bring them back to the depot.")
    return _("Do not deliver it or load it. If you have its goods, bring them back to the depot.")
