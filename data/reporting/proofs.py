"""What a proof rests on besides its report: the order as it was then, and which pictures were deleted."""

import json
from typing import NamedTuple

from data.records.orders import Kind
from data.store.connection import Database
from data.store.rows import Amounts, frozen


class Subject(NamedTuple):
    """What a report of a visit was about, as it stood when the report came in."""

    order_key: str | None = None  # None in a report that is older than format 3
    kind: Kind = "delivery"
    customer: str | None = None
    address: str | None = None
    pickup_address: str | None = None
    goods: Amounts = ()
    items: Amounts = ()
    to_collect: Amounts = ()
    cash: float | None = None
    currency: str | None = None
    unit_name: str | None = None
    business_name: str | None = None


class Kept(NamedTuple):
    subject: Subject
    signature_deleted: str | None  # the date on which it was
    photo_deleted: str | None


def put_subject(db: Database, report_id: int, subject: Subject) -> None:
    fields = {name: value for name, value in subject._asdict().items() if value}
    db.execute("UPDATE reports SET subject = ? WHERE id = ?", (json.dumps(fields), report_id))


def kept_for(db: Database, report_id: int | None) -> Kept:
    query = "SELECT subject, signature_deleted, photo_deleted FROM reports WHERE id = ?"
    text, *deleted = db.execute(query, (report_id,)).fetchone()
    fields = {name: frozen(value) for name, value in json.loads(text or "{}").items()}
    return Kept(Subject(**fields), *deleted)


def delete_pictures_before(db: Database, date: str, today: str) -> None:
    """Delete those of the reports of earlier dates, and note on each report which it had."""
    old = "FROM proofs WHERE (SELECT date FROM reports r WHERE r.id = report_id) < :date"
    for name in ("signature", "photo"):
        had_one = f"SELECT report_id {old} AND length({name})"
        query = f"UPDATE reports SET {name}_deleted = :today WHERE id IN ({had_one})"
        db.execute(query, {"date": date, "today": today})
    db.execute(f"DELETE {old}", {"date": date})
