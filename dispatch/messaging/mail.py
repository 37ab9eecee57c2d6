"""Mail by SMTP, over one connection for many messages."""

import smtplib
import ssl
from contextlib import suppress
from email import policy, utils
from email.headerregistry import Address
from email.message import EmailMessage

from dispatch.core.arguments import clean_text
from dispatch.messaging import carrier
from dispatch.messaging.carrier import NotSentError, quoted
from dispatch.messaging.setup import Setup

_PORTS = {"starttls": 587, "tls": 465, "none": 25}
_POLICY = policy.SMTP.clone(cte_type="7bit")
_ACCEPTED = 250, 251
_CLOSING = 421


class MailServer:
    def __init__(self, setup: Setup, business: str) -> None:
        self._setup, self._business, self._sender = setup, business, setup.mail_from or ""
        self._domain = self._sender.partition("@")[2]
        self._smtp: smtplib.SMTP | None = None

    def send(self, recipient: str, subject: str, text: str) -> None:
        content = self._content(recipient, subject, text)
        try:
            smtp = self._addressed(recipient)
        except OSError as error:
            self.close()
            raise NotSentError("failed", self._cause(error), outage=True) from None
        try:
            code, reply = smtp.data(content)
        except smtplib.SMTPDataError as error:
            code, reply = error.smtp_code, b"it takes no message now"
        except OSError:
            self.close()
            cause = "The mail server took the message, but did not confirm it."
            raise NotSentError("unknown", cause, outage=True) from None
        self._check(code, reply, "the message")

    def close(self) -> None:
        """Say goodbye without waiting for an answer, since the server may hang."""
        if smtp := self._smtp:
            self._smtp = None
            with suppress(OSError):
                smtp.putcmd("quit")
            smtp.close()

    def _addressed(self, recipient: str) -> smtplib.SMTP:
        """Return a connection on which the server has accepted the sender and the recipient."""
        if self._smtp:
            with suppress(smtplib.SMTPServerDisconnected):  # servers end a connection after so many messages
                if self._smtp.mail(self._sender)[0] in _ACCEPTED:
                    self._check(*self._smtp.rcpt(recipient), "the recipient")
                    return self._smtp
            self.close()
        smtp = self._connect()
        self._check(*smtp.mail(self._sender), "the sender", outage=True)
        self._check(*smtp.rcpt(recipient), "the recipient")
        return smtp

    def _connect(self) -> smtplib.SMTP:
        setup = self._setup
        server = setup.mail_server or "", setup.mail_port or _PORTS[setup.mail_security], self._domain
        if setup.mail_security == "tls":
            context = ssl.create_default_context()
            self._smtp = smtplib.SMTP_SSL(*server, timeout=carrier.PATIENCE_S, context=context)
        else:
            self._smtp = smtplib.SMTP(*server, timeout=carrier.PATIENCE_S)
        if setup.mail_security == "starttls":
            self._smtp.starttls(context=ssl.create_default_context())
        self._smtp.ehlo_or_helo_if_needed()
        if setup.mail_user and setup.mail_password:
            self._smtp.login(setup.mail_user, setup.mail_password.get_secret_value())
        return self._smtp

    def _check(self, code: int, reply: bytes, what: str, *, outage: bool = False) -> None:
        if code in _ACCEPTED:
            return
        try:
            if self._smtp:
                self._smtp.rset()
        except OSError:
            self.close()
        words = self._quoted(f"{code} {reply.decode(errors='replace')}")
        cause = f"The mail server refused {what}: {words}."
        raise NotSentError("failed", cause, outage=outage or code == _CLOSING)

    def _cause(self, error: OSError) -> str:
        if isinstance(error, smtplib.SMTPAuthenticationError):
            return f"The mail server refused the user or the password (code {error.smtp_code})."
        if isinstance(error, ssl.SSLCertVerificationError):
            return f"The mail server's certificate cannot be trusted: {error.verify_message.rstrip('.')}."
        if isinstance(error, smtplib.SMTPNotSupportedError | ssl.SSLError):
            words = self._quoted(str(error))
            return f"The mail server's port or its security is not as it was set up: {words}."
        return f"The mail server cannot be reached: {self._quoted(error.strerror or str(error))}."

    def _quoted(self, reply: str) -> str:
        password = self._setup.mail_password
        return quoted(reply, [password.get_secret_value()] if password else [])

    def _content(self, recipient: str, subject: str, text: str) -> bytes:
        mail = EmailMessage(_POLICY)
        mail["From"] = Address(_header_text(self._business), addr_spec=self._sender)
        mail["To"] = Address(addr_spec=recipient)
        mail["Subject"] = _header_text(subject)
        mail["Date"] = utils.formatdate(localtime=True)
        mail["Message-ID"] = utils.make_msgid(domain=self._domain)
        mail["Auto-Submitted"] = "auto-generated"  # so that nobody's absence note answers it
        mail.set_content(text)
        return mail.as_bytes()


def _header_text(text: str) -> str:
    """Keep the text on one line. The library would decode `=?...?=`, which can spell a line break."""
    return clean_text(text).replace("=?", "= ?")
