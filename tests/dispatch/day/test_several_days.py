"""Random days in a row, played through the tools, with every rule checked after each call.

`ROUTE_GAMES=200 pytest tests/dispatch/day/test_several_days.py` plays more games. A failure prints a few
calls that break the same rule; `replay(tmp_path, clock, calls)` makes a test of them.
"""

import itertools
import os
import time
from contextlib import contextmanager

import pytest

from dispatch.core.desk import CONSOLE, Desk
from tests.dispatch.day.player import Player
from tests.dispatch.day.referee import BrokenRuleError, Referee

GAMES = int(os.environ.get("ROUTE_GAMES", "2"))
FIRST_DATES = ["2026-03-27", "2026-10-23", "2026-03-28", "2026-10-24", "2026-12-30"]  # with clock changes
HOURS = 54
SHORTENING_S = 10

_databases = itertools.count()


@contextmanager
def new_referee(folder, clock):
    with Desk.open(folder / f"{next(_databases)}.db", sample=False, actor=CONSOLE, clock=clock) as desk:
        desk.db.execute("PRAGMA synchronous = OFF")
        yield Referee(desk, clock)


def replay(folder, clock, calls):
    """Judges the last three calls: enough for an offer and its commit, or a change and its undo."""
    with new_referee(folder, clock) as referee:
        for call in calls[:-3]:
            referee.play(*call, judged=False)
        referee.look()
        for call in calls[-3:]:
            referee.play(*call)


def shortened(folder, clock, calls, rule):
    """Leaves out ever smaller stretches of the calls, where the rule breaks without them."""

    def breaks(fewer):
        try:
            replay(folder, clock, fewer)
        except BrokenRuleError as error:
            return error.args[0] == rule
        return False

    deadline = time.process_time() + SHORTENING_S
    for size in (64, 32, 16, 8, 4, 2, 1, 1):
        for start in range(len(calls) - 1 - size, 1, -size):  # the first two set the clock and its zone
            if time.process_time() < deadline and breaks(fewer := calls[:start] + calls[start + size :]):
                calls = fewer
    return calls


@pytest.mark.parametrize("seed", range(GAMES))
def test_every_rule_holds_after_every_call_and_most_calls_succeed(tmp_path, clock, seed):
    with new_referee(tmp_path, clock) as referee:
        player = Player(referee, FIRST_DATES[seed % len(FIRST_DATES)], seed)
        try:
            player.play(HOURS)
            player.catch_up()
        except BrokenRuleError as error:
            calls = shortened(tmp_path, clock, referee.calls, *error.args)
            error.add_note("\n".join(["calls = [", *(f"    {call}," for call in calls), "]"]))
            raise

    kinds = {aim.split()[0] for aim in player.achieved}
    assert kinds >= {"postpone", "close"}, player.achieved
    assert player.plain or "period" in kinds
    assert player.tried["phone"]  # a late report may rightly end as a conflict
    assert player.succeeded.total() > 0.75 * player.tried.total(), player.tried - player.succeeded
    assert player.succeeded["update_delivery_status"] > 0.6 * player.tried["update_delivery_status"] > 0
