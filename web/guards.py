"""What every answer carries, and how often a link may be used."""

import time
from collections import OrderedDict

from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

REQUESTS_AT_ONCE = 300  # enough for the reports of a whole day without signal
REQUESTS_A_SECOND = 2

_LINKS_REMEMBERED = 20_000
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; worker-src 'self'; "
        "img-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex, nofollow",
    "X-Routedesk": "1",  # by which a page tells our answer from a proxy's or a hotspot's
}


def with_headers(app: ASGIApp) -> ASGIApp:
    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        async def sending(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                headers.setdefault("Cache-Control", "no-store")
            await send(message)

        await app(scope, receive, sending)

    return guarded


class RateLimit:
    """By link and not by address, since many phones share one behind a proxy or a mobile network."""

    def __init__(self) -> None:
        self._clear_at: OrderedDict[str, float] = OrderedDict()  # when each has its whole allowance again

    def allows(self, key: str) -> bool:
        now = time.monotonic()
        clear_at = max(self._clear_at.get(key, now), now) + 1 / REQUESTS_A_SECOND
        if clear_at - now > REQUESTS_AT_ONCE / REQUESTS_A_SECOND:
            return False
        self._clear_at[key] = clear_at
        self._clear_at.move_to_end(key)
        if len(self._clear_at) > _LINKS_REMEMBERED:
            self._clear_at.popitem(last=False)
        return True
