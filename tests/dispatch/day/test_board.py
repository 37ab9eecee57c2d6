"""A board that is made from the one before is the same as one that is read afresh."""

import pytest

from dispatch.day.views.board import Board
from tests.dispatch.day.days import DATE, line, van
from tests.dispatch.day.player import Player
from tests.dispatch.day.referee import Referee
from tests.dispatch.day.test_several_days import FIRST_DATES, GAMES


def contents(board):
    stops = [board.stops(route.vehicle_id) for route in board.plan.routes]
    return (
        board.plan,
        list(board.deliveries.items()),
        board.late,
        [*map(board.delivery, board.deliveries)],
        stops,
    )


class Watcher(Referee):
    """In place of the rules, it compares each date's two boards after every call."""

    def __init__(self, desk, clock):
        super().__init__(desk, clock)
        self.boards = {}

    def judge(self):
        for date in self.dates:
            self.boards[date] = board = Board(self.office.desk, date, self.boards.get(date))
            assert contents(board) == contents(Board(self.office.desk, date)), self.calls[-1]


@pytest.mark.parametrize("seed", range(1, 1 + GAMES // 2))
def test_it_is_the_same_after_every_call_of_a_random_day(empty_desk, clock, seed):
    empty_desk.db.execute("PRAGMA synchronous = OFF")
    Player(Watcher(empty_desk, clock), FIRST_DATES[seed % len(FIRST_DATES)], seed).play(hours=16)


def test_only_the_route_that_changed_is_read_again(office):
    office.set_up([van("V1"), van("V2")], line(2))
    office.by_hand(V1=["D1"], V2=["D2"])
    before = Board(office.desk, DATE)
    office.save_deliveries(date=DATE, deliveries=[{"id": "D2", "customer": "Ana"}])
    after = Board(office.desk, DATE, before)
    assert after.deliveries["D1"] is before.deliveries["D1"]
    assert after.deliveries["D2"].customer == "Ana"
