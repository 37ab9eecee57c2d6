"""Where one account stands: its figures, its orders that need attention, and what its documents say."""

from collections import Counter
from dataclasses import replace

from data.records.deliveries import deliveries_on
from dispatch.core.arguments import Result
from dispatch.core.desk import Desk
from dispatch.core.messages import Message, Next
from dispatch.core.paging import fitting
from dispatch.day.views.read import read_plan
from dispatch.documents.accounts import account_key, find_account
from dispatch.documents.library import list_documents, read_document
from dispatch.documents.search import Passage, search_delivery_docs
from dispatch.editing.listing import nearest_work_date
from dispatch.figures.ledger import Filters
from dispatch.figures.metrics import shown
from dispatch.figures.overview import overview

_SHARED_WITH_CUSTOMERS = ("deliveries", "on_time_rate", "failure_rate", "unassigned")
_DOCUMENT_CHARS = 8_000
_TOPICS = "status, risks, actions, service level, on-time target, penalty"


class Trouble(Result):
    delivery_id: str
    what: str


class AccountDay(Result):
    date: str
    planned: bool
    orders: dict[str, int]  # by status
    troubles: list[Trouble]
    total: int  # of troubles


class WholeDocument(Result):
    source: str
    text: str


class AccountStatus(Result):
    account: str
    period: str
    figures: dict[str, str]
    notes: list[str]
    days: list[AccountDay]
    documents: list[WholeDocument]  # whole, the newest that fit
    passages: list[Passage]  # from the others


def account_status(desk: Desk, account: str) -> AccountStatus:
    """It is for the customer: it holds no cost, and nothing of any other account."""
    with desk.read():
        account = find_account(desk, account)
        month = overview(desk, "month", Filters(account=account))
        days = [_day(desk, account, date) for date in sorted({desk.today(), nearest_work_date(desk)})]
        documents, left_out = _newest_documents(desk, account)
        found = search_delivery_docs(desk, account, _TOPICS, limit=10).passages if left_out else []
    whole = {document.source for document in documents}
    figures = [each for each in month if each.metric in _SHARED_WITH_CUSTOMERS]
    notes = list(dict.fromkeys(note for each in figures for note in each.notes))
    if left_out:
        step = Next("find more in them", "search_delivery_docs")
        notes.append(Message(f"{left_out} documents are not here whole.", step))
    return AccountStatus(
        account=account,
        period=f"{figures[0].start} to {figures[0].end}",
        figures={
            each.metric: f"{shown(each.value, each.unit)} (before: {shown(each.previous, each.unit)})"
            for each in figures
            if each.value is not None
        },
        notes=notes,
        days=[day for day in days if day.orders],
        documents=documents,
        passages=fitting(desk, (passage for passage in found if passage.source not in whole), share=0.25),
    )


def _day(desk: Desk, account: str, date: str) -> AccountDay:
    key = account_key(account)
    own = {row.id: row for row in deliveries_on(desk.db, date) if account_key(row.account or "") == key}
    plan = read_plan(desk, date, stops_up_to=0)
    causes = {row.id: f"failed: {row.note or 'no note'}" for row in own.values() if row.status == "failed"}
    causes |= {risk.delivery_id: f"due by {risk.window_end}, expected at {risk.eta}" for risk in plan.at_risk}
    if plan.planned:
        causes |= {each.delivery_id: f"on no route: {each.reason_code}" for each in plan.unassigned}
    troubles = [Trouble(delivery_id=order, what=what) for order, what in causes.items() if order in own]
    return AccountDay(
        date=date,
        planned=plan.planned,
        orders=Counter(row.status for row in own.values()),
        troubles=fitting(desk, troubles, share=0.1),
        total=len(troubles),
    )


def _newest_documents(desk: Desk, account: str) -> tuple[list[WholeDocument], int]:
    """Those that fit, and how many do not."""
    listed, room, texts = list_documents(replace(desk, result_chars=None), account), _DOCUMENT_CHARS, []
    for document in sorted(listed.documents, key=lambda document: document.saved_at, reverse=True):
        size = document.characters + len(document.filename) + len('{"source":"","text":""},')
        if size <= room:
            room -= size
            text = read_document(desk, account, document.filename)
            texts.append(WholeDocument(source=document.filename, text=text))
    return texts, listed.total - len(texts)
