"""Rows that may be a date's occurrence of a standing order.

A row takes the place of an occurrence only if it has its id, or if the user says so. Any other row for the
same customer is one more order.
"""

from dispatch.core.desk import Desk
from dispatch.importing.questions import Given
from dispatch.importing.store.matches import Match, by_date
from dispatch.records.identity import Likeness, likeness, who_and_where
from dispatch.records.occurrences import awaited_orders, book_occurrences


def book_those_meant(desk: Desk, matches: list[Match], given: Given) -> None:
    """Book the awaited occurrences that the rows may mean, so that they are matched like any stored order.

    Without an answer, rows that only share a customer and door count if they make up most of their date's
    sheet. That sheet looks like the round itself, and matching will ask.
    """
    for date, rows in by_date(matches).items():
        if not (awaited := awaited_orders(desk, date)):
            continue
        by_id = {} if given.moved == "move" else {match.given_id: match.fields for match in rows}
        doors = {who_and_where(match.fields) for match in rows}
        named, alike = [], []
        for standing in awaited:
            fields = standing.order._asdict()
            if standing.id in by_id and likeness(fields, by_id[standing.id]) >= Likeness.SAME:
                named.append(standing)
            elif who_and_where(fields) in doors:
                alike.append(standing)
        is_the_round = len(alike) > max(1, len(rows) // 2)
        book_occurrences(
            desk, date, named + alike if "same" in (given.repeated, given.regulars) or is_the_round else named
        )
