"""Accounts: the customers that documents belong to and that deliveries may name."""

import unicodedata
from collections import Counter

from data.documents import library
from dispatch.core.arguments import Count, Positive, Result
from dispatch.core.desk import Desk
from dispatch.core.errors import unknown
from dispatch.core.paging import Page, fitting, next_offset
from dispatch.core.tools import tool


class Account(Result):
    account: str
    documents: int
    open_deliveries: int
    sample: bool = False


class Accounts(Page):
    accounts: list[Account]


@tool("List accounts")
def list_accounts(desk: Desk, limit: Positive | None = None, offset: Count = 0) -> Accounts:
    """List the accounts (customers whose goods are delivered) that have documents or deliveries."""
    open_deliveries: Counter[str] = Counter()
    for name, count in library.open_deliveries_by_account(desk.db).items():
        open_deliveries[account_key(name)] += count
    names = account_names(desk)
    accounts = (
        Account(
            account=name,
            documents=len(library.documents_of(desk.db, name)),
            open_deliveries=open_deliveries[account_key(name)],
            sample=library.has_samples(desk.db, name),
        )
        for name in names[offset:]
    )
    shown = fitting(desk, accounts, limit)
    return Accounts(accounts=shown, total=len(names), next_offset=next_offset(offset, len(shown), len(names)))


def account_key(name: str) -> str:
    """The same for two spellings that differ only in letter case or in how an accent is encoded."""
    return unicodedata.normalize("NFC", name).lower()


def account_names(desk: Desk) -> list[str]:
    """Each account once, spelt as its documents have it."""
    documented = library.document_accounts(desk.db)
    others = {account_key(name): name for name in library.delivery_accounts(desk.db)}
    for name in documented:
        others.pop(account_key(name), None)
    return sorted([*documented, *others.values()], key=account_key)


def same_account(name: str, known: list[str]) -> str | None:
    if name in known:
        return name
    return next((other for other in known if account_key(other) == account_key(name)), None)


def find_account(desk: Desk, name: str) -> str:
    known = account_names(desk)
    if account := same_account(name, known):
        return account
    raise unknown("account", name, known, "account")
