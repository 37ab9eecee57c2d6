import os
from dataclasses import replace

import pytest

from benchmarks.message_servers import PASSWORD, TOKEN, mail_server
from data.records.deliveries import deliveries_on
from dispatch.core.catalog import call
from dispatch.core.errors import DispatchError
from dispatch.files.folders import exported_file, readable_file, write_file
from dispatch.messaging.automatic import Rounds
from dispatch.messaging.oversight import list_messages
from dispatch.messaging.sending import preview_messages, send_messages, send_test
from dispatch.messaging.setup import KINDS, change_setup, read_setup
from dispatch.office.backups import back_up
from dispatch.office.preferences import update_settings
from tests.dispatch.reporting.small_day import DATE

# These are only stored or refused. Nothing is ever sent with them.
_ELSEWHERE = {"mail_server": "mail.invalid", "mail_from": "o@vans.example", "mail_user": "o"}


def test_nothing_is_sent_or_stored_until_it_is_set_up(day):
    with pytest.raises(DispatchError, match="First set up"):
        preview_messages(day.desk, "day", DATE)
    with pytest.raises(DispatchError, match="before you switch"):
        change_setup(day.desk, on=["day"])
    assert Rounds(day.desk).run() == 0
    assert not [file for file in day.desk.path.parent.iterdir() if file.suffix in (".secrets", ".messages")]
    assert change_setup(day.desk, **_ELSEWHERE, mail_password=PASSWORD).automatic == {}


def test_the_sample_data_never_sends(desk, clock):
    update_settings(desk, business_name="Vans")
    with mail_server() as mailbox:
        change_setup(
            desk, mail_server="127.0.0.1", mail_port=mailbox.port, mail_from="o@vans.example", on=KINDS
        )
        with pytest.raises(DispatchError, match="has sample data"):
            preview_messages(desk, "day", "2026-08-30")
        first = deliveries_on(desk.db, "2026-08-30")[0]
        call(
            desk,
            "save_deliveries",
            {"date": first.date, "deliveries": [{"id": first.id, "email": "a@example.com"}]},
        )
        call(desk, "plan_routes", {"date": first.date, "engine": "savings"})
        rounds = Rounds(desk)
        for time in ("18:00", "18:30"):
            clock.set(f"2026-08-29 {time}")
            rounds.run()
        assert list_messages(desk, first.date) == []


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"mail_security": "none"}, "would cross the network readable"),
        ({"mail_server": "other.invalid"}, "again when the user or the server changes"),
        (
            {"sms_gateway": f"smseagle://{TOKEN}@sms.invalid", "country": "NL"},
            "would cross the network readable",
        ),
        ({"sms_gateway": f"nonsense {TOKEN}", "country": "NL"}, "Apprise address"),
        ({"sms_gateway": f"smseagles://{TOKEN}@sms.invalid"}, "country: is required"),
        ({"mail_server": f"smtp://o:{PASSWORD}@mail.invalid"}, "only the server's name"),
        ({"mail_password": f"ü{PASSWORD}"}, "ASCII"),
    ],
)
def test_a_refusal_names_its_cause_keeps_the_setup_and_quotes_no_secret(empty_desk, change, cause, caplog):
    before = change_setup(empty_desk, **_ELSEWHERE, mail_password=PASSWORD)
    with pytest.raises(DispatchError, match=cause) as refused:
        change_setup(empty_desk, **change)
    assert read_setup(empty_desk) == before
    assert not any(secret in f"{refused.value} {before!r} {caplog.text}" for secret in (PASSWORD, TOKEN))


def test_secrets_are_in_one_private_file_that_no_host_reaches(day, mailbox, gateway, send):
    send("day")
    change_setup(day.desk, mail_user="o", mail_password=PASSWORD)
    back_up()
    folder = day.desk.path.parent
    secrets = folder / "routedesk.db.secrets"
    for secret in (PASSWORD, TOKEN):
        assert [f for f in folder.rglob("*") if f.is_file() and secret.encode() in f.read_bytes()] == [
            secrets
        ]
    assert os.name == "nt" or secrets.stat().st_mode & 0o077 == 0
    day.do("update_settings", inbox_folder=str(folder), export_folder=str(folder))
    host, preview = replace(day.desk, dispatcher=False), preview_messages(day.desk, "day", DATE)
    for name in (secrets.name, "routedesk.db.messages", "routedesk.db.senders/automatic-1"):
        for reach in (readable_file, exported_file, lambda desk, path: write_file(desk, path, b"")):
            with pytest.raises(DispatchError, match="passwords or the record of messages"):
                reach(host, name)
    for attempt in (
        lambda: change_setup(host, on=["day"]),
        lambda: send_messages(host, preview),
        lambda: send_test(host, "a@example.com"),
        lambda: list_messages(host, DATE),
    ):
        with pytest.raises(DispatchError, match="Only the dispatcher"):
            attempt()
