"""Mail and SMS from the console and the command line."""

import io
import sys
from functools import partial

import pytest

from benchmarks.message_servers import TOKEN
from console.cli import main
from dispatch.core.desk import Desk
from dispatch.messaging.setup import change_setup, read_setup
from tests.console.user import at_the_console
from tests.dispatch.messaging.conftest import day, gateway, mailbox

__all__ = ["day", "gateway", "mailbox"]


@pytest.mark.anyio
async def test_messages_are_set_up_previewed_sent_and_sent_again(day, mailbox, gateway):
    change_setup(day.desk, mail_server="", sms_gateway="")
    mailbox.answers = {"r2@example.com": "refuse"}
    async with at_the_console(day.desk) as user:
        await user.press("P m", "Set up messages")
        await user.fill(mail_server="127.0.0.1", sms_gateway=gateway.address, delay="y")
        assert TOKEN not in user.screen and "•••" in user.screen
        await user.press("enter", "not sending", "only while the pages")
        await user.press("m enter", "6 mails to send; 2 left out", "Your order R1 is due on Monday 4 May")
        await user.press("enter")
        assert not mailbox.mails
        await user.press("ctrl+s", "Sent 5 messages", "1 not sent")
        mailbox.answers = {}
        await user.press("m enter", "550 No such user")
        await user.press("enter enter", "1 mail to send")
        await user.press("ctrl+s", "Sent 1 message")
        await user.no_longer_sees("not sent")
    assert len(mailbox.mails) == 6


def test_the_command_line_shows_a_preview_and_sends_only_when_told(
    day, mailbox, gateway, monkeypatch, capsys
):
    def run(words, status=0):
        assert main(["messages", *words.split()]) == status
        return capsys.readouterr().out

    monkeypatch.setattr(Desk, "open", partial(Desk.open, clock=day.desk.clock))
    monkeypatch.setattr(sys, "stdin", io.StringIO(f"{gateway.address}?flash=no\n"))
    assert TOKEN not in run("setup --ask-gateway --on delay failure")
    assert list(read_setup(day.desk).automatic) == ["delay", "failure"]
    assert "6 mails to send; 2 left out.\nNothing was sent." in run("send day") and not mailbox.mails
    mailbox.answers = {"r2@example.com": "refuse"}
    assert "Sent 5 messages.\n1 message failed." in run("send day today --yes", 1)
    assert "R2 (Hotel Dom), to r2@example.com\n       The mail server refused" in run("list")
    mailbox.answers = {}
    assert "Sent 1 message." in run("again --yes")
    assert "Nothing to send; 6 told already" in run("send day --yes")
