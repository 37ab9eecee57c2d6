"""The messages that go by themselves. The pages' server runs a round of them every 20 seconds.

Nothing is queued. Each round drafts what is true at that moment, so a pause leaves no stale news behind.
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from datetime import datetime, timedelta

from data.messaging.log import Channel, Kind, MessageLog
from data.messaging.senders import signed_on
from data.records.deliveries import bookings_of
from dispatch.core.clock import dates_from, days_after, midnight_of
from dispatch.core.dates import first_open_date, seconds_on
from dispatch.core.desk import Desk
from dispatch.messaging.drafts import Draft, Drafter
from dispatch.messaging.oversight import AUTOMATIC
from dispatch.messaging.posting import open_log, post
from dispatch.messaging.sending import obstacle_to
from dispatch.messaging.setup import Setup, read_setup
from dispatch.records.links import LATE_DAYS

# For how many minutes a message must have been due before it goes, which leaves time to take back a slip or
# to plan again. Where an order has several, the first of these kinds goes.
SETTLING_MIN: dict[Kind, int] = {"failure": 5, "delay": 2, "on_its_way": 1, "day": 10, "link": 10}
MOST_A_DAY = 8  # about one order or route, however often it changes
RETRY_AFTER = timedelta(minutes=2)  # for this long after an outage, its server is left alone
FRESH_S = 2 * 3600  # after that, a failed visit is no longer news
BEFORE_LEAVING_S = 2 * 3600  # from then on, a driver gets their link in the quiet hours too


class Rounds:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._due_since: dict[object, float] = {}

    def on_duty(self) -> AbstractContextManager[object]:
        """Let the desk know, while this block lasts, that somebody runs the rounds."""
        return signed_on(self._desk.path, AUTOMATIC)

    def run(self, stopping: Callable[[], bool] = lambda: False) -> int:
        """Run one round, and return how many messages it sent."""
        desk, setup = self._desk, read_setup(self._desk)
        if not setup.automatic or not desk.settings.business_name:
            self._due_since = {}
            return 0
        with open_log(desk) as log:
            with desk.read():
                drafts = self._settled(list(_due(desk, setup, log)))
            down = _channels_down(desk, log)
            if not (drafts := [draft for draft in drafts if draft.row.channel not in down]):
                return 0

            def stop(done: int) -> bool:
                return stopping() or read_setup(desk) != setup

            outcomes, _ = post(desk, setup, log, drafts, stop, recurring=True)
            return outcomes["sent"]

    def _settled(self, drafts: list[Draft]) -> list[Draft]:
        """Return those that have been due for long enough, and at most one on each topic."""
        now, before = self._desk.now().timestamp(), self._due_since
        self._due_since = {gist: before.get(gist, now) for gist in map(_gist, drafts)}
        first: dict[str, Draft] = {}
        for draft in sorted(drafts, key=lambda draft: list(SETTLING_MIN).index(draft.row.kind)):
            first.setdefault(draft.row.topic, draft)
        return [
            draft
            for draft in first.values()
            if now - self._due_since[_gist(draft)] >= 60 * SETTLING_MIN[draft.row.kind]
        ]


def _gist(draft: Draft) -> object:
    """Return what must stay the same while a draft settles. On the road, a range moves all the time."""
    row = draft.row
    range_end = row.told_to if row.kind == "day" else None
    return row.kind, row.topic, row.recipient, row.attempt, row.told_date, range_end


def _channels_down(desk: Desk, log: MessageLog) -> set[Channel]:
    now, rows = desk.now().replace(tzinfo=None), log.unsettled_since(first_open_date(desk))
    return {
        row.channel for row in rows if row.outage and abs(now - datetime.fromisoformat(row.at)) < RETRY_AFTER
    }


def _due(desk: Desk, setup: Setup, log: MessageLog) -> Iterator[Draft]:
    clock = f"{desk.now():%H:%M}"
    is_quiet = setup.is_quiet_at(clock)
    kinds = [kind for kind in setup.automatic if kind == "link" or not is_quiet]
    moving = [kind for kind in kinds if kind in ("day", "failure")]
    dates: dict[str, set[str] | None] = dict.fromkeys(
        dates_from(first_open_date(desk), days_after(desk.today(), clock >= setup.evening))
    )
    for date, ids in _moved_since_told(desk, log).items() if moving else ():
        dates.setdefault(date, ids)
    for date, only in dates.items():
        wanted = moving if only else kinds
        if wanted := [kind for kind in wanted if not obstacle_to(desk, kind, date)]:
            drafter = Drafter(desk, setup, log, date, automatic=True)
            for kind in wanted:
                drafts = drafter.drafts(kind, only)
                yield from (each for each in drafts if _is_timely(desk, setup, drafter, each, is_quiet))


def _moved_since_told(desk: Desk, log: MessageLog) -> dict[str, set[str]]:
    """Return, by their new date, the ids of the orders that have left the one that was told."""
    moved: dict[str, set[str]] = {}
    told = log.dates_told(days_after(desk.today(), -LATE_DAYS))
    for *_, latest in bookings_of(desk.db, told).values():
        if latest.date != told[latest.order_key]:
            moved.setdefault(latest.date, set()).add(latest.id)
    return moved


def _is_timely(desk: Desk, setup: Setup, drafter: Drafter, draft: Draft, is_quiet: bool) -> bool:
    row, today = draft.row, desk.today()
    if sum(each.at.startswith(today) and each.state != "failed" for each in draft.earlier) >= MOST_A_DAY:
        return False
    if row.kind == "link":
        leaves_in_s = drafter.reading.rows[row.name].departure_s - seconds_on(desk, row.date)
        return not is_quiet or leaves_in_s <= BEFORE_LEAVING_S
    if row.kind == "day":  # once a vehicle is under way, its other messages take over
        return bool(draft.view and draft.view.stage in ("booked", "planned") and not draft.view.delay)
    if row.kind != "failure":
        return True
    if any(each.kind == "failure" and each.attempt >= row.attempt for each in draft.earlier):
        return True  # the news is that visit's next step, or that it was a mistake
    attempts = drafter.reading.deliveries[row.name].attempts
    failed_s = next(each.finished_s for each in reversed(attempts) if each.status == "failed")
    if failed_s is None:
        return False
    failed_by = midnight_of(row.date, desk.settings.zone).timestamp() + failed_s + 60  # it is cut to a minute
    return failed_by > max(setup.automatic["failure"], desk.now().timestamp() - FRESH_S)
