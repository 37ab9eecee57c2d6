"""Tells a subscribed host when a resource has changed, whichever process changed it."""

import hashlib
import logging
from contextlib import suppress
from functools import partial

import anyio
import mcp_types as types
from anyio import to_thread
from mcp import MCPError, ServerSession
from mcp.server import ServerRequestContext
from mcp.server.subscriptions import (
    InMemorySubscriptionBus,
    ListenHandler,
    ResourcesListChanged,
    ResourceUpdated,
)
from mcp_types.version import MODERN_PROTOCOL_VERSIONS

from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError
from mcp_server import resources
from mcp_server.workers import Workers

logger = logging.getLogger(__name__)

LOOK_EVERY_S = 0.2
MOST_SUBSCRIPTIONS = 2000
LIST = ""  # stands for the list of resources among their addresses


class Subscriptions:
    """A resource has changed when reading it gives other content, so no tool has to say what it affects."""

    def __init__(self, workers: Workers) -> None:
        self._workers = workers
        self._bus = InMemorySubscriptionBus()
        self._stream = ListenHandler(self._bus)
        self._listening: list[set[str]] = []  # from 2026-07-28, one for each open `subscriptions/listen`
        self._subscribed: set[str] = set()  # before it, all on one session
        self._session: ServerSession | None = None
        self._digests: dict[str, bytes | None] = {}
        self._wanted = anyio.Event()
        self._seen: tuple[int, str] | None = None

    async def listen(
        self, context: ServerRequestContext, params: types.SubscriptionsListenRequestParams
    ) -> types.SubscriptionsListenResult:
        uris = set(params.notifications.resource_subscriptions or ())
        if params.notifications.resources_list_changed:
            uris.add(LIST)
        self._listening.append(uris)
        try:
            await self._follow(uris)
            return await self._stream(context, params)
        finally:
            self._listening.remove(uris)
            self._forget_unwanted()

    async def subscribe(
        self, context: ServerRequestContext, params: types.SubscribeRequestParams
    ) -> types.EmptyResult:
        resources.locate(context, params.uri)
        await self._subscribe(context, params.uri)
        return types.EmptyResult()

    async def unsubscribe(
        self, context: ServerRequestContext, params: types.UnsubscribeRequestParams
    ) -> types.EmptyResult:
        self._subscribed.discard(params.uri)
        self._forget_unwanted()
        return types.EmptyResult()

    async def list_resources(
        self, context: ServerRequestContext, params: types.PaginatedRequestParams | None
    ) -> types.ListResourcesResult:
        """On the older revisions, a host that has seen the list is told when it changes."""
        if context.protocol_version not in MODERN_PROTOCOL_VERSIONS:
            await self._subscribe(context, LIST)
        return await resources.list_resources(self._workers, context, params)

    async def keep_watching(self) -> None:
        await self._wanted.wait()
        while True:
            # A desk of its own, because SQLite's version number ignores a connection's own writes.
            with (
                suppress(DispatchError),
                await to_thread.run_sync(partial(Desk.open, dispatcher=False)) as desk,
            ):
                while True:
                    await anyio.sleep(LOOK_EVERY_S)
                    for uri, digest in (
                        await to_thread.run_sync(self._look, desk, list(self._digests))
                    ).items():
                        if self._digests.get(uri, digest) != digest:
                            self._digests[uri] = digest
                            await self._announce(uri)
            await anyio.sleep(LOOK_EVERY_S)

    async def _subscribe(self, context: ServerRequestContext, uri: str) -> None:
        self._session = context.session
        await self._follow({uri})
        self._subscribed.add(uri)

    async def _follow(self, uris: set[str]) -> None:
        new = uris - self._digests.keys()
        if len(self._digests) + len(new) > MOST_SUBSCRIPTIONS:
            raise MCPError(types.INVALID_PARAMS, f"The limit is {MOST_SUBSCRIPTIONS:,} subscribed resources.")
        if new:
            with resources.refusals_as(types.INTERNAL_ERROR):
                self._digests |= await self._workers.aside(
                    lambda desk: {uri: _digest(desk, uri) for uri in new}
                )
            self._seen = None  # a write may have come between that reading and now
            self._wanted.set()

    def _forget_unwanted(self) -> None:
        wanted = self._subscribed.union(*self._listening)
        self._digests = {uri: digest for uri, digest in self._digests.items() if uri in wanted}

    def _look(self, desk: Desk, uris: list[str]) -> dict[str, bytes | None]:
        with desk.read():
            before, self._seen = self._seen, (desk.data_version(), desk.today())
            return {uri: _digest(desk, uri) for uri in uris} if self._seen != before else {}

    async def _announce(self, uri: str) -> None:
        await self._bus.publish(ResourcesListChanged() if uri == LIST else ResourceUpdated(uri=uri))
        if self._session and uri in self._subscribed:
            if uri == LIST:
                await self._session.send_resource_list_changed()
            else:
                await self._session.send_resource_updated(uri)


def _digest(desk: Desk, uri: str) -> bytes | None:
    """None for a resource that does not exist yet, or any longer."""
    try:
        content = resources.listing(desk) if uri == LIST else resources.content_of(desk, uri)
    except DispatchError:
        return None
    except Exception:  # no request is waiting to be told, and the server must go on
        logger.exception("%s could not be read", uri or "The list of resources")
        return None
    return hashlib.sha256(repr(content).encode()).digest()
