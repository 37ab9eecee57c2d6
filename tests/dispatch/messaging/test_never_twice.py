import subprocess
import sys

import pytest

from data.records.deliveries import deliveries_on
from dispatch.core.errors import DispatchError
from dispatch.messaging import posting
from dispatch.messaging.oversight import outbox
from dispatch.messaging.sending import preview_messages, send_messages
from dispatch.office.backups import back_up, restore
from dispatch.records.fixed_dates import flexible_on
from tests.dispatch.reporting.small_day import DATE

TUESDAY = "2026-05-05"
_SENDER = f"""
from datetime import datetime
from dispatch.core.desk import Desk
from dispatch.messaging.sending import preview_messages, send_messages
desk = Desk.open(clock=lambda: datetime.fromisoformat("{DATE} 07:00"))
send_messages(desk, preview_messages(desk, "day", "{DATE}"))
"""


def test_after_a_kill_one_is_of_unknown_fate_and_the_rest_are_still_due(day, mailbox, send):
    mailbox.answers = {"r3@example.com": "hang"}
    with subprocess.Popen([sys.executable, "-c", _SENDER]) as sender:
        try:
            assert mailbox.hanging.wait(60)
            assert outbox(day.desk).unsent == []
        finally:
            sender.kill()
    [cut_off] = outbox(day.desk).unsent
    assert (cut_off.name, cut_off.state) == ("R3", "unknown")
    assert send("day").sent == 3
    assert [to for (to,), _ in mailbox.mails] == [f"r{n}@example.com" for n in range(1, 7)]


def test_two_senders_at_once_send_each_message_once(day, mailbox, send):
    def overtake(fraction, message):
        day.desk.progress = lambda *_: False
        assert send("day", only=["R2", "R5"]).sent == 2

    day.desk.progress = overtake
    assert send("day").sent == 4 and len(mailbox.mails) == 6


def test_neither_an_undo_nor_a_restore_sends_one_again(day, mailbox, send):
    backup, order = back_up(), {"id": "N1", "lat": 52.1, "lon": 5.1, "email": "n@example.com"}
    day.do("save_deliveries", date=TUESDAY, deliveries=[order])
    assert (send("day").sent, send("day", TUESDAY).sent) == (6, 1)
    for go_back in (lambda: day.do("undo"), lambda: restore(backup)):
        go_back()
        day.do("save_deliveries", date=TUESDAY, deliveries=[order])
        assert (send("day").sent, send("day", TUESDAY).sent) == (0, 0)
    assert mailbox.texts("r1@example.com")[0].endswith(day.url("R1"))


def test_another_date_is_news_and_so_is_the_way_back(day, mailbox, send):
    send("day")
    day.do("move_delivery", delivery_id="R6", date=DATE, to_date=TUESDAY)
    assert send("day", TUESDAY).sent == 1
    day.do("undo")
    assert (send("day").sent, send("day").sent) == (1, 0)
    _, moved, back = mailbox.texts("r6@example.com")
    assert "is due on Tuesday 5 May. This replaces our earlier message." in moved
    assert "Monday 4 May between 13:00 and 13:30. This replaces" in back


def test_what_has_stopped_being_true_since_the_preview_is_held_back(day, mailbox):
    preview = preview_messages(day.desk, "day", DATE, ["R1", "R6"])
    day.do("update_delivery_status", delivery_id="R6", status="cancelled")
    sent = send_messages(day.desk, preview)
    assert sent.sent == len(mailbox.mails) == 1 and "Held back 1 message" in sent.notes[0]


def test_so_is_what_stops_being_true_during_a_long_batch(day, mailbox, send, monkeypatch):
    def cancel_the_last(fraction, message):
        if message == "Sending 2 of 3" and day.order("R6").unfinished:
            day.do("update_delivery_status", delivery_id="R6", status="cancelled")

    monkeypatch.setattr(posting, "FRESH_FOR_S", 0)
    day.desk.progress = cancel_the_last
    assert send("day", only=["R1", "R2", "R6"]).sent == len(mailbox.mails) == 2


def test_sending_a_day_fixes_it_and_a_preview_does_not(day, mailbox, send):
    order = {"id": "F1", "lat": 52.1, "lon": 5.1, "email": "f@example.com", "latest_date": "2026-05-08"}
    day.do("save_deliveries", date=TUESDAY, deliveries=[order | {"earliest_date": TUESDAY}])
    day.do("plan_routes", date=TUESDAY, engine="savings")
    rows = deliveries_on(day.desk.db, TUESDAY)
    assert "Tuesday 5 May between" in preview_messages(day.desk, "day", TUESDAY).messages[0].text
    assert flexible_on(day.desk, TUESDAY, rows) == {"F1"}
    send("day", TUESDAY)
    assert flexible_on(day.desk, TUESDAY, rows) == set()


def test_a_past_date_never_sends(day, mailbox, clock):
    preview = preview_messages(day.desk, "day", DATE)
    clock.set(f"{TUESDAY} 13:00")
    assert send_messages(day.desk, preview).sent == 0
    with pytest.raises(DispatchError, match="is over"):
        preview_messages(day.desk, "day", DATE)
