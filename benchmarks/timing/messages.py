"""How long a day's mail takes, and one round of the automatic messages, with a mail server on this computer.

python -m benchmarks.timing.messages [DELIVERIES ...]
"""

import statistics
import sys
import time
from collections.abc import Callable
from datetime import datetime
from typing import TypeVar

from benchmarks.days import make_day, scratch_desk
from benchmarks.message_servers import mail_server
from dispatch.core.catalog import call
from dispatch.messaging.automatic import Rounds
from dispatch.messaging.sending import preview_messages, send_messages
from dispatch.messaging.setup import KINDS, change_setup

R = TypeVar("R")

DATE = "2031-03-17"
_ROUNDS = 9


def timed(what: str, work: Callable[[], R], times: int = 1) -> R:
    seconds = []
    for _ in range(times):
        start = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - start)
    print(f"{1000 * statistics.median(seconds):9,.2f} ms  {what}")
    return result


def measure(size: int) -> None:
    now = f"{DATE} 05:00"
    with scratch_desk(clock=lambda: datetime.fromisoformat(now)) as desk, mail_server() as mailbox:
        day, rounds = make_day(size, DATE), Rounds(desk)
        for number, order in enumerate(day.deliveries):
            order["email"] = f"customer{number}@example.com"
        day.save(desk)
        call(desk, "update_settings", {"business_name": "Vans", "public_url": "https://vans.example"})
        call(desk, "plan_routes", {"date": DATE, "engine": "savings"})
        print(f"A day of {size:,}")
        timed("a round before anything is set up", rounds.run, _ROUNDS)
        server = {"mail_server": "127.0.0.1", "mail_port": mailbox.port, "mail_security": "none"}
        change_setup(desk, **server, mail_from="office@vans.example", on=KINDS)
        preview = timed("the preview of its days", lambda: preview_messages(desk, "day", DATE))
        timed(f"sending {len(preview.messages):,} mails", lambda: send_messages(desk, preview))
        assert len(mailbox.mails) == len(preview.messages)
        call(desk, "dispatch_routes", {"date": DATE})
        now = f"{DATE} 09:00"
        rounds.run()
        now = f"{DATE} 09:01"
        print(f"{'':14}{timed('a round as the vans are under way', rounds.run):,} mails")
        timed("a round with every kind on, and nothing to send", rounds.run, _ROUNDS)


if __name__ == "__main__":
    for size in map(int, sys.argv[1:] or [1000]):
        measure(size)
