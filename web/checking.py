"""`routedesk serve --check`: ask the public address as a phone would, and say what stands in the way."""

import socket
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Thread
from uuid import UUID, uuid4

import httpx2
from starlette.applications import Starlette
from starlette.responses import Response

from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError
from dispatch.reporting.sharing import is_own_host, is_this_computer
from web import reach
from web.guards import with_headers
from web.server import address_of, listener, server_of

WAIT_S = 10
_EVERY_ADDRESS = {"0.0.0.0": "127.0.0.1", "[::]": "[::1]"}  # each with the one at which this computer asks

_NO_ADDRESS = (
    "No public address is set. Set one with: "
    """routedesk call update_settings '{"public_url": "https://routes.example.com"}'"""
)


def check(host: str | None = None, port: int | None = None) -> list[str]:
    """Return lines that say that the address works, or raise with the cause.

    If the pages are not being served, the check itself listens in their place for a moment.
    """
    with Desk.open() as desk:
        database, settings = desk.path, desk.settings
    if not (url := (settings.public_url or "").rstrip("/")):
        raise DispatchError(_NO_ADDRESS)
    host, port = address_of(settings, host, port)
    with _marked(database) as token:
        if not (fault := _fault(url, token)):
            return [f"{url} reaches this server, which is running.", _caution(url)]
        try:
            listening = listener(host.strip("[]"), port)
        except DispatchError as refusal:
            own = _EVERY_ADDRESS.get(host, host)
            if _fault(f"http://{own}:{port}", token):
                raise DispatchError(f"{refusal} This database's pages are not served there.") from None
        else:
            with _standing_in(listening, database):
                fault = _fault(url, token)
    if fault:
        raise DispatchError(
            f"{url} does not reach this server on {host}:{port}. {fault}{hint(url, host, port)}"
        )
    return [f"{url} will reach this server on {host}:{port}. Start it with: routedesk serve", _caution(url)]


def hint(url: str, host: str, port: int) -> str:
    """Return a further sentence if phones are to come straight to a server that listens only to itself."""
    is_direct = url.lower().startswith("http:") and url.endswith(f":{port}") and not is_this_computer(url)
    if is_direct and is_own_host(host) and host not in _EVERY_ADDRESS:
        return " The pages listen only on this computer. Without a proxy, set listen_on to its address."
    return ""


@contextmanager
def _marked(database: Path) -> Iterator[UUID]:
    marker = reach.marker_of(database, token := uuid4())
    marker.touch()
    try:
        yield token
    finally:
        marker.unlink()


@contextmanager
def _standing_in(listening: socket.socket, database: Path) -> Iterator[None]:
    """Answer nothing but the check. A phone that calls meanwhile is told to try again."""
    later = {404: lambda request, error: Response(status_code=503)}
    app = Starlette(routes=[reach.check_route(lambda: database)], exception_handlers=later)
    server = server_of(with_headers(app))
    thread = Thread(target=server.run, args=[[listening]])
    with listening:
        thread.start()
        try:
            yield
        finally:
            server.should_exit = True
            thread.join()


def _fault(url: str, token: UUID) -> str | None:
    """Return why the address does not lead to this database's server. A phone uses no proxy of ours."""
    try:
        with httpx2.stream(
            "GET", f"{url}/check/{token}", timeout=WAIT_S, trust_env=False, verify=httpx2.create_ssl_context()
        ) as answer:
            return _fault_of_answer(answer)
    except httpx2.TimeoutException:
        return (
            f"Nothing answered in {WAIT_S} seconds. A firewall or a router may be holding the request back."
        )
    except (httpx2.HTTPError, httpx2.InvalidURL, UnicodeError) as error:
        return _fault_of_connection(error)


def _fault_of_answer(answer: httpx2.Response) -> str | None:
    status = answer.status_code
    if "X-Routedesk" in answer.headers:
        return {
            reach.FOUND: None,
            reach.UNDER_A_PATH: "The proxy passes on the path of the address. It should take that off.",
        }.get(status, "It reaches another routedesk: one with another database, or an older version.")
    if status == reach.FOUND:
        return "Its answer lacks the header X-Routedesk, which the proxy must pass on."
    if answer.has_redirect_location:
        target = answer.headers["Location"].partition("?")[0].partition("/check/")[0]
        return f"It redirects to {target or '/'}. Set the final address, and let it open without a login."
    if status in (401, 403, 407):
        return f"Something in front of it asks for a login or turns visitors away (HTTP {status})."
    if answer.is_server_error:
        return (
            f"A proxy or a tunnel answers, but cannot get through (HTTP {status}). Check where it forwards."
        )
    return f"Something else answers there (HTTP {status})."


def _fault_of_connection(error: BaseException) -> str:
    cause: BaseException | None = error
    while cause:
        match cause:
            case socket.gaierror():
                return "Its name is not known. Check the spelling, and the name's DNS record."
            case ConnectionRefusedError():
                return "Nothing listens at that address. Check its port, and that the proxy or tunnel runs."
            case ssl.SSLCertVerificationError():
                return f"Phones will not trust its certificate: {cause.verify_message.rstrip('.')}."
            case ssl.SSLError():
                return "It does not speak HTTPS. routedesk needs a proxy or a tunnel for that."
        cause = cause.__cause__ or cause.__context__
    return f"The connection failed: {str(error).rstrip('.')}."


def _caution(url: str) -> str:
    if is_this_computer(url):
        return "That address opens only on this computer, so phones cannot use it."
    if url.lower().startswith("http:"):
        return "It is plain HTTP, so nothing is encrypted. Use it only on a network that you trust."
    return "This was tried from this computer. To be sure, open a link on a phone with Wi-Fi off."
