"""Saving imported results: what happened at each door, as a driver's filled-in sheet has it."""

from collections import defaultdict
from typing import Any

from data.deliveries import DeliveryRow
from dispatch.clock import date_clock
from dispatch.errors import DispatchError
from dispatch.importing.rows.draft import Draft
from dispatch.importing.store.attempt import Attempt, reject_repeats
from dispatch.lookup import find_delivery
from dispatch.saving.outcome import Saved


def store_outcomes(attempt: Attempt) -> Saved:
    """A row with a time and no outcome was delivered, and one with neither is left alone."""
    from dispatch.day.tools.status import update_delivery_status

    reject_repeats(attempt.drafts)
    news, unchanged, zone = defaultdict(list), 0, attempt.desk.settings.zone
    for draft in attempt.wanted:
        fields = draft.fields
        fields["status"] = fields.get("status") or ("delivered" if fields.get("at") else "open")
        if fields["status"] in ("open", "skipped"):
            draft.aside = "unreported"
        elif row := _order_of(attempt, draft):
            fields["date"], draft.order_id = row.date, row.id
            said = row.outcome and row.outcome.finished_s
            at = date_clock(row.date, zone).shown(said) if said else None
            if row.status == fields["status"] and fields.get("at") in (None, at):
                unchanged += 1
            else:
                news[row.date].append(draft)
    changes = []
    for date, attempt.sent in sorted(news.items()):
        changes.append(
            update_delivery_status(attempt.desk, date=date, reports=list(map(_report, attempt.sent)))
        )
    attempt.sent = attempt.wanted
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


def _order_of(attempt: Attempt, draft: Draft) -> DeliveryRow | None:
    try:
        return find_delivery(attempt.desk, draft.fields.get("id") or "", draft.fields["date"])
    except DispatchError as error:
        draft.faults["id"] = error.message.fact.removesuffix(".")
        return None


def _report(draft: Draft) -> Any:
    given = {
        name: value for name in ("status", "at", "arrived_at", "note") if (value := draft.fields.get(name))
    }
    return {"delivery_id": draft.order_id, **given}
