"""Saving imported results: what happened at each door, as a driver's filled-in sheet has it."""

from collections import defaultdict
from typing import Any

from data.records.fleet import all_vehicles
from data.records.orders import DeliveryRow
from dispatch.core.clock import date_clock
from dispatch.core.errors import DispatchError
from dispatch.core.lookup import find_delivery
from dispatch.day.exchanges import ExchangeCheck
from dispatch.day.model.cargo import dimensions_of
from dispatch.editing.outcome import Saved
from dispatch.importing.columns.fields import GOODS
from dispatch.importing.rows.cells import NO_AMOUNT
from dispatch.importing.rows.draft import Draft
from dispatch.importing.store.batch import Batch, reject_repeats
from dispatch.importing.values.goods import UNNAMED
from dispatch.records.exchange import Exchange


def store_results(batch: Batch) -> Saved:
    from dispatch.week.status import update_delivery_status

    found = {id(draft): row for draft in batch.wanted if (row := _order_of(batch, draft))}
    _set_pickups_aside(batch.wanted, found)
    reject_repeats(batch.wanted)
    news, unchanged, zone = defaultdict(list), 0, batch.desk.settings.zone
    dimensions, unit_name = (
        dimensions_of(all_vehicles(batch.desk.db).values()),
        batch.desk.settings.units_called,
    )
    for draft in batch.wanted:
        fields, row = draft.fields, found[id(draft)]
        if fields.get("note") == row.notes:  # the instructions, as the sheet printed them
            fields["note"] = None
        said = row.outcome and row.outcome.finished_s
        at = date_clock(row.date, zone).shown(said) if said else None
        check, stated = ExchangeCheck(row, dimensions, unit_name), _exchange(fields)
        status = "failed" if check.means_failure(stated) else fields["status"]
        same = row.status == status and (status == "in_transit" or fields.get("at") in (None, at))
        if same and not (status == "delivered" and check.adds_anything(stated)):
            unchanged += 1
        else:
            news[row.date].append(draft)
    changes = []
    for date, drafts in sorted(news.items()):
        batch.sent = drafts
        changes.append(update_delivery_status(batch.desk, date=date, reports=list(map(_report, drafts))))
    batch.sent = batch.wanted
    updated = sum(map(len, news.values()))
    return Saved(
        summary="",
        dry_run=False,
        added=0,
        updated=updated,
        unchanged=unchanged,
        notes=[],
        affected_plans=changes,
    )


def _order_of(batch: Batch, draft: Draft) -> DeliveryRow | None:
    """None for a row that reports nothing, such as a break's, or that names no order here."""
    fields = draft.fields
    unclear = [name for name in Exchange._fields if fields.get(name) == NO_AMOUNT]
    fields |= dict.fromkeys(unclear)
    if fields.get("status") in (None, "open") and _tells_of_a_visit(_exchange(fields)):
        fields["status"] = "delivered"
    if fields.get("status") in (None, "open", "skipped") or not fields.get("id"):
        draft.aside = "unreported"
        return None
    try:
        row = find_delivery(batch.desk, fields["id"], fields["date"])
    except DispatchError as error:
        draft.faults["id"] = error.message.fact.removesuffix(".")
        return None
    fields["date"], draft.order_id = row.date, row.id
    _name_bare_numbers(draft, row)
    if row.kind == "shipment" and fields.get("kind") == "pickup" and fields["status"] == "delivered":
        fields["status"] = "in_transit"
    if fields["status"] == "delivered" and unclear:
        _refuse_unclear(draft, row, unclear)
    return row


def _refuse_unclear(draft: Draft, row: DeliveryRow, names: list[str]) -> None:
    """Where something was due, a cell such as "n/a" must not pass for all of it."""
    if ExchangeCheck(row, (), "units").means_failure(_exchange(draft.fields)):
        return
    due = {"cash_received": row.cash, "collected": any(amount for _, amount in row.collect)}
    for name in filter(due.get, names):
        draft.faults[name] = "is no amount; write 0 for none, or leave it empty if it was as ordered"


def _exchange(fields: dict[str, Any]) -> Exchange:
    goods = (tuple(fields[name].items()) if fields.get(name) else None for name in GOODS)
    return Exchange(fields.get("cash_received"), *goods)


def _tells_of_a_visit(said: Exchange) -> bool:
    return said.brings_anything or any(amount for _, amount in said.returned or ())


def _name_bare_numbers(draft: Draft, row: DeliveryRow) -> None:
    """A number alone counts units, unless the order has items that it might as well count."""
    for name in GOODS:
        if UNNAMED not in (goods := draft.fields.get(name) or {}):
            continue
        amount = goods[UNNAMED]
        if name == "returned" and amount and row.items and sum(dict(row.items).values()) != row.units:
            draft.faults[name] = f"could count units or items; write it like {amount:g} {row.items[0][0]}"
        draft.fields[name] = {key or "units": each for key, each in goods.items()}


def _set_pickups_aside(drafts: list[Draft], found: dict[int, DeliveryRow]) -> None:
    """A shipment's pickup needs no report once its delivery has one."""
    ended = {found[id(draft)][:2] for draft in drafts if draft.fields["status"] != "in_transit"}
    for draft in drafts:
        row = found[id(draft)]
        if draft.fields["status"] == "in_transit" and (row[:2] in ended or not row.unfinished):
            draft.aside = "collected"


def _report(draft: Draft) -> Any:
    given = {
        name: value
        for name in ("status", "at", "arrived_at", "note", "cash_received", *GOODS)
        if (value := draft.fields.get(name)) not in (None, "", {})
    }
    return {"delivery_id": draft.order_id, **given}
