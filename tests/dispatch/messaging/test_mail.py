"""Real mail, to a server on this computer."""

import ipaddress
import ssl
from datetime import UTC, datetime

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from benchmarks.message_servers import PASSWORD, mail_server
from dispatch.core.errors import DispatchError
from dispatch.messaging import carrier
from dispatch.messaging.oversight import dismiss_messages, outbox
from dispatch.messaging.sending import preview_again, preview_messages, send_messages, send_test
from dispatch.messaging.setup import change_setup
from tests.dispatch.reporting.small_day import DATE

# The mail server's own library warns of a field that it sets itself.
pytestmark = pytest.mark.filterwarnings("ignore:Session.login_data:DeprecationWarning")


def test_what_is_sent_is_what_was_previewed_and_what_the_links_say(day, mailbox):
    preview = preview_messages(day.desk, "day", DATE)
    assert preview.summary == "6 mails to send; 2 left out" and not mailbox.mails
    assert preview.left_out[0] == ("B1", "Blauw 1", "is not reachable: has no mail address")
    assert send_messages(day.desk, preview).summary == "Sent 6 messages"
    recipients, mail = mailbox.mails[1]
    assert (recipients, mail["To"], mail["From"]) == (
        ["r2@example.com"],
        "r2@example.com",
        "Smit & Zn <office@vans.example>",
    )
    assert mail["Subject"] == "Smit & Zn: Your order R2 is due on Monday 4 May"
    text = "Smit & Zn: Your order R2 is due on Monday 4 May between 09:00 and 09:30. Follow it at "
    assert preview.messages[1].text == f"{text}https://vans.example/d/…"
    link = day.do("get_links", date=DATE, delivery_id="R2").deliveries[0]
    assert mailbox.texts("r2@example.com") == [link.message] == [text + link.url]


def test_users_text_adds_no_header_and_no_recipient(day, mailbox, send):
    sly = "=?utf-8?q?=0D=0ABcc:_b@x.example?="
    day.do("update_settings", business_name=f'Bä", <a@x.example>\r\n{sly}')
    orders = [
        {"id": sly, "lat": 52.1, "lon": 5.1, "email": "new@example.com"},
        {"id": "N2", "lat": 52.1, "lon": 5.1, "email": "n2@example.com\r\nBcc: b@x.example"},
    ]
    day.do("save_deliveries", date="2026-05-05", deliveries=orders)
    assert send("day", "2026-05-05").sent == 1
    [(recipients, mail)] = mailbox.mails
    assert recipients == ["new@example.com"] and "Bcc" not in mail and not mail.defects
    assert [each.addr_spec for each in mail["From"].addresses] == ["office@vans.example"]


def test_failures_are_listed_with_their_causes_and_go_again_only_when_asked(day, mailbox, send, monkeypatch):
    monkeypatch.setattr(carrier, "PATIENCE_S", 0.4)
    answers = {"r1": "refuse", "r2": "fail", "r3": "hang up", "r5": "hang"}
    mailbox.answers = {f"{name}@example.com": answer for name, answer in answers.items()}
    assert send("day").notes == ["3 messages failed.", "The fate of 1 message is unknown."]
    unsent = {row.name: row for row in outbox(day.desk).unsent}
    assert {name: (row.state, row.cause[:56]) for name, row in unsent.items()} == {
        "R1": ("failed", "The mail server refused the recipient: 550 No such user."),
        "R2": ("failed", "The mail server refused the message: 451 Try again later"),
        "R5": ("unknown", "The mail server took the message, but did not confirm it"),
        "R6": ("failed", "It was not tried, after this happened to another: The ma"),
    }
    mailbox.answers = {}
    day.do("save_deliveries", date=DATE, deliveries=[{"id": "R1", "email": "right@example.com"}])
    day.do("update_delivery_status", delivery_id="R2", status="cancelled")
    again = preview_again(day.desk, [unsent["R1"].id, unsent["R2"].id])
    assert again.left_out == [("R2", "Hotel Dom", "no longer needs this message")]
    assert send_messages(day.desk, again).sent == len(mailbox.texts("right@example.com")) == 1
    dismiss_messages(day.desk, [unsent["R2"].id])
    assert send("day").sent == len(mailbox.texts("r6@example.com")) == 1
    assert [row.name for row in outbox(day.desk).unsent] == ["R5"]
    assert send_messages(day.desk, preview_again(day.desk, [unsent["R5"].id])).sent == 1
    with pytest.raises(DispatchError, match="has been sent"):
        preview_again(day.desk, [unsent["R5"].id])


@pytest.fixture
def certificate(tmp_path):
    """A file with a key, and a certificate for 127.0.0.1 that nobody has vouched for."""
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=test")
    years = datetime(2020, 1, 1, tzinfo=UTC), datetime(2120, 1, 1, tzinfo=UTC)
    address = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    signed = x509.CertificateBuilder(name, name, key.public_key(), 1, *years).add_extension(address, False)
    pem, file = serialization.Encoding.PEM, tmp_path / "server.pem"
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    file.write_bytes(private + signed.sign(key, hashes.SHA256()).public_bytes(pem))
    return file


@pytest.mark.parametrize("security", ["starttls", "tls"])
def test_a_password_goes_only_to_a_server_that_proves_who_it_is(day, certificate, monkeypatch, security):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate)
    with mail_server(**{security: context}) as mailbox:
        server = {"mail_server": "127.0.0.1", "mail_port": mailbox.port, "mail_security": security}
        change_setup(day.desk, **server, mail_from="o@vans.example", mail_user="o", mail_password="wrong")
        with pytest.raises(DispatchError, match="certificate cannot be trusted"):
            send_test(day.desk, "me@vans.example")
        assert mailbox.logins == 0
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        with pytest.raises(DispatchError, match="refused the user or the password"):
            send_test(day.desk, "me@vans.example")
        change_setup(day.desk, mail_password=PASSWORD)
        send_test(day.desk, "me@vans.example")
        assert mailbox.texts("me@vans.example") == ["Smit & Zn: This is a test message."]


def test_a_server_without_encryption_gets_no_password_by_default(day, mailbox):
    change_setup(day.desk, mail_security="", mail_user="o", mail_password=PASSWORD)
    with pytest.raises(DispatchError, match="STARTTLS"):
        send_test(day.desk, "me@vans.example")
    assert mailbox.logins == 0


def test_a_driver_without_a_gateway_gets_the_link_by_mail_but_not_a_stand_ins(day, mailbox, send):
    day.do("save_vehicles", vehicles=[{"id": "RED", "phone": "06 1111 1111", "email": "rosa@example.com"}])
    assert send("link").sent == 1
    assert mailbox.texts("rosa@example.com")[0].endswith(day.url(f"{DATE}-RED"))
    day.do("save_vehicles", vehicles=[{"id": "RED", "date": DATE, "driver": "Kim"}])
    assert send("link").sent == 0
