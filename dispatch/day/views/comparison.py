"""What `compare_plans` returns."""

from typing import Any

from dispatch.core.arguments import Result
from dispatch.core.messages import Message
from dispatch.day.views.results import Totals


class Call(Result):
    tool: str
    arguments: dict[str, Any]


class Outcome(Result):
    name: str
    totals: Totals
    added_cost: float  # beside `unchanged`, like the next
    within_noise: bool  # it serves as many, and differs by no more than chance could
    calls: list[Call]  # in order; on the same day they give this very plan
    notes: list[Message]


class Comparison(Result):
    date: str
    until: str | None = None
    revision: int
    stored: Totals | None = None  # absent until the date is planned
    unchanged: Outcome  # the day as it is, planned with the same effort as the scenarios
    scenarios: list[Outcome]
    notes: list[Message]
