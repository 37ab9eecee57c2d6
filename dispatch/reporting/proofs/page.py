"""One visit as a page of a proof, in the language that is being spoken."""

from collections.abc import Iterator
from datetime import date, datetime
from typing import NamedTuple

from data.reporting import proofs, reports
from data.reporting.reports import ReportRow
from data.store.rows import Amounts
from dispatch.core.clock import date_clock
from dispatch.core.desk import Desk
from dispatch.core.language import _, isolated, local_date, local_money
from dispatch.reporting.customer_words import in_words
from dispatch.reporting.proofs.visits import ReportedVisit
from dispatch.sheets.loads import item_words, load_words

Fact = tuple[str, str | None]


class Picture(NamedTuple):
    name: str  # `signature` or `photo`
    content: bytes
    caption: str


class ProofPage(NamedTuple):
    business: str
    title: str
    facts: list[Fact]
    pictures: list[Picture]


def proof_page(desk: Desk, visit: ReportedVisit) -> ProofPage:
    report, subject, remark = visit.report, visit.subject, _remark(visit)
    at_sender = subject.kind == "shipment" and report.kind == "collected"
    facts = [
        (_("Order"), report.delivery_id),
        (_("Customer"), subject.customer),
        (_("Address"), subject.pickup_address if at_sender else subject.address),
        *_times(desk, visit),
        (_("Driver"), f"{isolated(report.driver)} ({isolated(report.vehicle_id)})"),
        *_goods(visit, at_sender=at_sender),
        *((_("Name given"), _name(desk, visit, each)) for each in (report, *visit.added)),
        (_("Note"), report.note),
        *((_("Deleted"), text) for each in (report, *visit.added) for text in _deletions(desk, each)),
        (_("Remark"), remark),
    ]
    pictures = [
        Picture(name, content, "" if each is report else _("Added on {time}", time=_moment(desk, each)))
        for each in (report, *visit.added)
        for name, content in reports.pictures_of(desk.db, each)._asdict().items()
        if content
    ]
    business = subject.business_name or desk.settings.business_name or ""
    return ProofPage(business, _title(visit, stands=not remark), [f for f in facts if f[1]], pictures)


def _title(visit: ReportedVisit, *, stands: bool) -> str:
    if (visit.attempt.status if visit.attempt else visit.report.kind) == "failed":
        return _("Failed attempt") if stands else _("Not on the record: reported as failed")
    if visit.report.kind == "collected" or visit.subject.kind == "pickup":
        return _("Proof of collection") if stands else _("Not on the record: reported as collected")
    return _("Proof of delivery") if stands else _("Not on the record: reported as delivered")


def _remark(visit: ReportedVisit) -> str | None:
    """Say why the record does not have the visit, if it does not."""
    if visit.taken_back:
        return _("The driver took this report back.")
    if visit.attempt or (visit.order_removed and visit.report.state == "applied"):
        return None
    return {
        "waiting": _("This report has not been applied yet."),
        "applied": _("This report was corrected afterwards, or repeats another."),
        "conflict": _("This report conflicts with the day, and is not settled."),
        "dismissed": _("The office dismissed this report."),
        "undone": _("The office undid this report."),
    }[visit.report.state]


def _times(desk: Desk, visit: ReportedVisit) -> list[Fact]:
    """The moment of the report is given as that of the visit only if the record has no doubt of it."""
    report, attempt, zone = visit.report, visit.attempt, desk.settings.zone
    made = _moment(desk, report)
    if attempt and attempt.claimed_s is not None:
        return [(_("Reported"), made), (_("Time"), _("Not known. It was not reported at the door."))]
    if attempt and attempt.finished_s is not None and attempt.time_source != "assumed":
        recorded = date_clock(report.date, zone).shown(attempt.finished_s)
        if not recorded.startswith(f"{datetime.fromtimestamp(report.made_at, zone):%H:%M}"):
            return [(_("Reported"), made), (_("Office's time"), in_words(recorded))]
    return [(_("Time"), made)]


def _goods(visit: ReportedVisit, *, at_sender: bool) -> Iterator[Fact]:
    """Yield what was ordered, and what the driver said of it. Whatever a report omits was as ordered."""
    report, subject = visit.report, visit.subject

    def money(amount: float | None) -> str | None:
        return None if amount is None else local_money(amount, subject.currency)

    def load(goods: Amounts) -> str:
        return ", ".join(load_words([dict(goods)], subject.unit_name)) if goods else ""

    def not_taken(goods: Amounts) -> str:
        units = tuple(pair for pair in goods if pair[0] == "units")
        products = item_words(pair for pair in goods if pair[0] != "units")
        return ", ".join(filter(None, (load(units), products)))

    yield _("Goods"), load(subject.goods)
    yield _("Items"), item_words(subject.items)
    if report.kind == "failed" or at_sender:
        return
    cash = subject.cash if report.cash_received is None and not report.returned else report.cash_received
    yield _("Not taken"), not_taken(report.returned)
    yield _("Collected"), load(report.collected or subject.to_collect)
    yield _("Cash due"), money(subject.cash)
    yield _("Cash received"), money(cash)
    if (attempt := visit.attempt) and attempt.reporter != report.driver:
        differences = {
            _("Office: not taken"): attempt.returned != report.returned
            and (not_taken(attempt.returned) or "–"),
            _("Office: collected"): attempt.collected != report.collected and load(attempt.collected),
            _("Office: cash received"): attempt.cash_received != cash and money(attempt.cash_received),
        }
        yield from ((label, text) for label, text in differences.items() if text)


def _name(desk: Desk, visit: ReportedVisit, report: ReportRow) -> str | None:
    if report is visit.report or not report.signed_by:
        return report.signed_by
    return _("{name}, added on {time}", name=report.signed_by, time=_moment(desk, report))


def _deletions(desk: Desk, report: ReportRow) -> Iterator[str]:
    kept = proofs.kept_for(desk.db, report.id)
    if kept.signature_deleted:
        day = local_date(date.fromisoformat(kept.signature_deleted))
        yield _("The signature was deleted on {day}, when the time for keeping it was over.", day=day)
    if kept.photo_deleted:
        day = local_date(date.fromisoformat(kept.photo_deleted))
        yield _("The photo was deleted on {day}, when the time for keeping it was over.", day=day)


def _moment(desk: Desk, report: ReportRow) -> str:
    made_at = datetime.fromtimestamp(report.made_at, desk.settings.zone)
    return f"{local_date(made_at.date())}, {made_at:%H:%M %Z}"
