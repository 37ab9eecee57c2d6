"""A real mail server and a mock SMS gateway on this computer, for tests and timings."""

import asyncio
import json
from collections.abc import Iterator
from contextlib import contextmanager
from email import message_from_bytes, policy
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from ssl import SSLContext
from threading import Event, Thread
from typing import Any

from aiosmtpd.smtp import SMTP, AuthResult

PASSWORD, TOKEN = "hunter2-of-the-office", "tok3n-of-the-gateway"


class Mailbox:
    """`answers` has, by recipient, `refuse`, `fail`, `hang`, or `hang up` to end the connection after it."""

    def __init__(self) -> None:
        self.port, self.logins = 0, 0
        self.mails: list[tuple[list[str], Message]] = []
        self.answers: dict[str, str] = {}
        self.hanging = Event()

    def texts(self, recipient: str) -> list[str]:
        return [mail.get_content().strip() for recipients, mail in self.mails if recipient in recipients]

    def authenticate(self, server: SMTP, session: Any, envelope: Any, way: str, login: Any) -> AuthResult:
        self.logins += 1
        return AuthResult(success=login.password.decode() == PASSWORD, handled=False)

    async def handle_RCPT(self, server: SMTP, session: Any, envelope: Any, to: str, options: Any) -> str:  # noqa: N802
        if self.answers.get(to) == "refuse":
            return "550 No such user"
        envelope.rcpt_tos.append(to)
        return "250 OK"

    async def handle_DATA(self, server: SMTP, session: Any, envelope: Any) -> str:  # noqa: N802
        answer = self.answers.get(envelope.rcpt_tos[0])
        if answer == "fail":
            return "451 Try again later"
        self.mails.append((envelope.rcpt_tos, message_from_bytes(envelope.content, policy=policy.default)))
        if answer == "hang":
            self.hanging.set()
            await asyncio.Event().wait()
        if answer == "hang up":
            asyncio.get_running_loop().call_soon(server.transport.close)
        return "250 OK"


@contextmanager
def mail_server(*, starttls: SSLContext | None = None, tls: SSLContext | None = None) -> Iterator[Mailbox]:
    mailbox, ready, stop = Mailbox(), Event(), Event()

    def session() -> SMTP:
        options = {"tls_context": starttls, "authenticator": mailbox.authenticate, "auth_require_tls": False}
        sessions.append(SMTP(mailbox, hostname="localhost", **options))
        return sessions[-1]

    async def serve() -> None:
        server = await asyncio.get_running_loop().create_server(session, "127.0.0.1", 0, ssl=tls)
        mailbox.port = server.sockets[0].getsockname()[1]
        ready.set()
        await asyncio.to_thread(stop.wait)
        server.close()
        for each in sessions:
            if each.transport:
                each.transport.abort()
        await asyncio.sleep(0)

    sessions: list[SMTP] = []
    thread = Thread(target=asyncio.run, args=[serve()])
    thread.start()
    ready.wait()
    try:
        yield mailbox
    finally:
        stop.set()
        thread.join()


class Gateway(ThreadingHTTPServer):
    """It speaks as an SMSEagle does. `answers` has, by number, `refuse`, `fail` or `hang`."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Request)
        self.address = f"smseagle://{TOKEN}@127.0.0.1:{self.server_port}"
        self.taken: list[tuple[str, str]] = []
        self.answers: dict[str, str] = {}
        self.hanging, self.released = Event(), Event()


class _Request(BaseHTTPRequestHandler):
    server: Gateway

    def do_POST(self) -> None:
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["params"]
        answer = self.server.answers.get(asked.get("to"))
        if answer == "refuse":
            self._reply(400, f"Number barred for {asked['access_token']}")
        elif answer == "fail":
            self._reply(500, None)
        else:
            self.server.taken.append((asked.get("to"), asked["message"]))
            if answer == "hang":
                self.server.hanging.set()
                self.server.released.wait()
            else:
                self._reply(200, {"status": "ok"})

    def _reply(self, status: int, result: object) -> None:
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps({"result": result}).encode())

    def log_message(self, *line: object) -> None:
        pass


@contextmanager
def sms_gateway() -> Iterator[Gateway]:
    with Gateway() as gateway:
        Thread(target=gateway.serve_forever, args=[0.01]).start()
        try:
            yield gateway
        finally:
            gateway.released.set()
            gateway.shutdown()
