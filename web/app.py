"""All that the server offers: a route's page, its reports, an order's page, and a few fixed files."""

import hashlib
from collections.abc import AsyncIterator, Callable
from contextlib import ExitStack, asynccontextmanager, closing, suppress
from importlib.resources import files
from typing import Any

from starlette.applications import Starlette
from starlette.datastructures import FormData, UploadFile
from starlette.exceptions import HTTPException
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from dispatch.core.arguments import MOST_KEYS
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError
from dispatch.core.language import _, speaking
from dispatch.core.validation import validated
from dispatch.records.links import Link, find_link
from dispatch.reporting import customer_words
from dispatch.reporting.customer_view import customer_view
from dispatch.reporting.driver.view import driver_view
from dispatch.reporting.pictures import UPLOAD_BYTES
from dispatch.reporting.recording import DriverReport, NotStoredError, Spool, record_report
from web.guards import RateLimit, with_headers
from web.languages import VARIES, browser_language
from web.reach import check_route
from web.rendering import render
from web.workers import Applier, Lane, Messenger

_FILES = {
    "page.css": "text/css",
    "customer.css": "text/css",
    **{f"{name}.js": "text/javascript" for name in ("driver", "route", "panels", "outbox", "worker")},
}
_PICTURES = "signature", "photo"
_BY_NAME = "collected", "returned"  # a form has a field for each amount, such as `collected.units`
_FIELDS, _FIELD_BYTES = MOST_KEYS + 20, 300_000
_KEY_CHARS = 64


def pages(open_desk: Callable[[], Desk]) -> ASGIApp:
    site = _Site(open_desk)
    app = Starlette(
        routes=[
            Route("/r/{key}", site.route_page),
            Route("/r/{key}", site.report, methods=["POST"], max_body_size=UPLOAD_BYTES),
            Route("/d/{key}", site.order_page),
            check_route(lambda: site.database),
            *(Route(f"/{name}", _file(name, kind)) for name, kind in _FILES.items()),
        ],
        exception_handlers=dict.fromkeys(
            (HTTPException, DispatchError, NotStoredError, ClientDisconnect), site.refusal
        ),
        lifespan=site.running,
    )
    app.router.redirect_slashes = False
    return with_headers(GZipMiddleware(app, compresslevel=4))


class _Site:
    def __init__(self, open_desk: Callable[[], Desk]) -> None:
        self._open_desk, self._rate = open_desk, RateLimit()

    @asynccontextmanager
    async def running(self, app: Starlette) -> AsyncIterator[None]:
        with ExitStack() as stack:
            desk = self._open_desk()
            self.database = desk.path
            self._spool = stack.enter_context(closing(Spool(desk.path)))
            self._applier = stack.enter_context(closing(Applier(desk, self._spool)))
            stack.enter_context(closing(Messenger(self._open_desk())))
            self._reading, self._recording, self._decoding = (
                stack.enter_context(closing(Lane(self._open_desk, width))) for width in (1, 2, 1)
            )
            yield

    async def route_page(self, request: Request) -> Response:
        key, chosen = self._key(request), request.query_params.get("stop")

        def page(desk: Desk) -> Response:
            link = find_link(desk, key)
            if not link or not link.vehicle_id:
                raise HTTPException(404)
            view = driver_view(desk, self._spool, link)
            with speaking(view.language):
                html = render("driver/page.html", view=view, chosen=view.stop(chosen))
            # The browser may keep it, so that a tab which the camera has discarded opens without a signal.
            headers = {
                "Cache-Control": "private, no-cache",
                "X-Routedesk-Clock": f"{desk.now():%Y-%m-%dT%H:%M:%S}",
            }
            return _unless_held(request, HTMLResponse(html, headers=headers))

        return await self._reading(page)

    async def order_page(self, request: Request) -> Response:
        key = self._key(request)

        def page(desk: Desk) -> str:
            link = find_link(desk, key)
            if not (view := link and link.delivery_id and customer_view(desk, link)):
                raise HTTPException(404)
            with speaking(browser_language(request) or desk.settings.language):
                return render("customer.html", view=view, words=customer_words, settings=desk.settings)

        return HTMLResponse(await self._reading(page), headers=VARIES)

    async def refusal(self, request: Request, error: Exception) -> Response:
        """Refuse in the browser's language, since the link may be unknown, or else in the business's."""
        language = browser_language(request)
        if not language and isinstance(error, HTTPException):
            with suppress(DispatchError):
                language = await self._reading(lambda desk: desk.settings.language)
        with speaking(language):
            response = _refusal(request, error)
        response.headers.update(VARIES)
        return response

    async def report(self, request: Request) -> Response:
        """The link is checked before any of the body is read."""
        link = await self._recording(find_link, self._key(request), also_expired=True)
        if not link or not link.vehicle_id:
            raise HTTPException(404)
        async with request.form(
            max_files=len(_PICTURES), max_fields=_FIELDS, max_part_size=_FIELD_BYTES
        ) as form:
            await self._record(link, form)
        self._applier.wake()
        if _from_script(request):
            return Response(status_code=204)
        return RedirectResponse(f"./{link.key}#top", 303)

    async def _record(self, link: Link, form: FormData) -> None:
        if not form:  # Safari sometimes leaves out the body, and the page then sends the report again
            raise HTTPException(408)
        uploads = [
            await each.read() if isinstance(each, UploadFile) else None for each in map(form.get, _PICTURES)
        ]
        try:
            lane = self._decoding if any(uploads) else self._recording
            await lane(record_report, self._spool, link, validated(DriverReport, _fields(form)), *uploads)
        except DispatchError as error:
            raise HTTPException(422, error.message.fact) from None

    def _key(self, request: Request) -> str:
        key: str = request.path_params["key"][:_KEY_CHARS]
        if not self._rate.allows(key):
            raise HTTPException(429, headers={"Retry-After": "60"})
        return key


def _fields(form: FormData) -> dict[str, Any]:
    """Return the fields that are not blank, with those of amounts gathered under their names."""
    fields: dict[str, Any] = {}
    for name, value in form.items():
        group, dot, part = name.partition(".")
        if name in _PICTURES or not str(value).strip():
            continue
        if dot and group in _BY_NAME and group not in form:
            fields.setdefault(group, {})[part] = value
        else:
            fields[name] = value
    return fields


def _file(name: str, kind: str) -> Callable[[Request], Response]:
    content = files("web").joinpath("static", name).read_bytes()
    return lambda request: _unless_held(request, Response(content, 200, {"Cache-Control": "no-cache"}, kind))


def _unless_held(request: Request, response: Response) -> Response:
    response.headers["ETag"] = tag = f'W/"{hashlib.sha256(response.body).hexdigest()[:20]}"'
    if request.headers.get("If-None-Match") == tag:
        kept = {name: value for name, value in response.headers.items() if not name.startswith("content-")}
        return Response(status_code=304, headers=kept)
    return response


def _from_script(request: Request) -> bool:
    return request.headers.get("Accept") == "text/plain"


def _refusal(request: Request, error: Exception) -> Response:
    """A fault of the database names the office's files, so it is not passed on."""
    known = error if isinstance(error, HTTPException) else HTTPException(503)
    text = {
        404: _("This link opens nothing. It may be mistyped, withdrawn, or for a day that is over."),
        408: _("The report arrived empty. Send it again."),
        413: _("A report with its photo may have {size} MB at most.", size=UPLOAD_BYTES // 10**6),
        429: _("This link has been used too often. Wait a minute."),
        503: _("The office's computer cannot do that just now. Try again in a minute."),
    }.get(known.status_code, known.detail)
    if _from_script(request):
        return PlainTextResponse(text, known.status_code, known.headers)
    page = render("refusal.html", text=text, unsent=request.method == "POST")
    return HTMLResponse(page, known.status_code, known.headers)
