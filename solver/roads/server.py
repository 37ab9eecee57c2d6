"""An OSRM server, asked in pieces that its default limits allow."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager, nullcontext
from pathlib import Path
from typing import Any, NamedTuple

import httpx2
import numpy as np

from solver.roads.fetch import GAP_S, new_client, retry_after_s, run_with_pulse, take_turn
from solver.roads.router import (
    NO_WAY,
    Drive,
    Legs,
    Point,
    RoadError,
    Snap,
    read_drive,
    read_legs,
    read_snaps,
    tiles,
)

MAX_LEGS = 10_000  # osrm-routed's default for one table
MAX_POINTS = 300  # keeps an address under the 8 KB that proxies accept
PARALLEL = 4
PATIENCE_S = 15.0  # without any usable answer
PAUSES_S = (0.1, 0.5)  # after the first and the second failure; the third is final
LONGEST_QUIET_S = 300  # a server that asks for a longer wait is tried again after this
TOO_MANY_REQUESTS = 429
FAILING = {500, 502, 503, 504}
PUBLIC_HOSTS = {"router.project-osrm.org", "routing.openstreetmap.de"}
LEAST_M, LEAST_S = -5, -0.5  # OSRM's rounding takes a leg between two close spots a little below zero


class Piece(NamedTuple):
    origins: Sequence[Point]
    destinations: Sequence[Point]


class Answer(NamedTuple):
    legs: Legs
    snaps: list[Snap]  # of the origins
    empty: bool  # every leg is null


class OsrmServer:
    def __init__(
        self, url: str, stamp: Path, anchors: Sequence[Point] = (), patience_s: float = PATIENCE_S
    ) -> None:
        """`stamp` is the file by which processes take turns at a public server. See `Router` for anchors."""
        try:
            address = httpx2.URL(url)
        except httpx2.InvalidURL:
            address = httpx2.URL()
        if address.scheme not in ("http", "https") or not address.host:
            raise RoadError("The road server's address must look like http://127.0.0.1:5000")
        self._name = f"The road server at {address.netloc.decode()}"  # without any password or key
        self._address = address
        self._stamp = stamp if address.host in PUBLIC_HOSTS else None
        self._anchors = anchors
        self._patience_s = patience_s
        self._quiet_until = 0.0  # as the server asked

    def table(
        self, origins: Sequence[Point], destinations: Sequence[Point], pulse: Callable[[], None]
    ) -> Legs:
        legs = np.empty((2, len(origins), len(destinations)), np.int32)
        parts = list(tiles(*legs.shape[1:], *_tile_size(*legs.shape[1:])))
        pieces = [Piece(origins[rows], destinations[columns]) for rows, columns in parts]
        for (rows, columns), answer in zip(parts, run_with_pulse(self._ask_all(pieces), pulse), strict=True):
            legs[:, rows, columns] = answer.legs
        return legs

    def around(self, point: Point, others: Sequence[Point], pulse: Callable[[], None]) -> tuple[Legs, Legs]:
        return self.table([point], others, pulse), self.table(others, [point], pulse)

    def snap(self, points: Sequence[Point], pulse: Callable[[], None]) -> list[Snap]:
        starts = range(0, len(points), MAX_POINTS)
        pieces = [Piece(points[start : start + MAX_POINTS], points[start : start + 1]) for start in starts]
        return [snap for answer in run_with_pulse(self._ask_all(pieces), pulse) for snap in answer.snaps]

    def drive(self, points: Sequence[Point], pulse: Callable[[], None]) -> Drive | None:
        async def ask() -> httpx2.Response:
            query = "overview=full&geometries=polyline6&continue_straight=false"
            async with self._session() as (client, limit):
                return await self._get(client, self._url("route", points, query), limit)

        with self._answer(run_with_pulse(ask(), pulse), expected=NO_WAY) as answer:
            if answer["code"] in NO_WAY:
                return None
            if len(answer["waypoints"]) != len(points):
                raise RoadError(f"{self._name} does not answer as OSRM does: its route has other stops")
            return read_drive(answer)

    @asynccontextmanager
    async def _session(self) -> AsyncIterator[tuple[httpx2.AsyncClient, asyncio.Timeout]]:
        try:
            async with new_client() as client, asyncio.timeout(self._patience_s) as limit:
                yield client, limit
        except TimeoutError:
            raise RoadError(f"{self._name} gave no answer within {self._patience_s:g} s") from None

    async def _ask_all(self, pieces: list[Piece]) -> list[Answer]:
        lanes = asyncio.Semaphore(1 if self._stamp else PARALLEL)

        async def ask(piece: Piece) -> Answer:
            async with lanes:
                answer = self._read(await self._get(client, self._table_url(piece), limit), piece)
                # An island has no legs either, but a sound server finds the way from a point to itself.
                if answer.empty:
                    control = Piece(piece.origins[:1], piece.origins[:1])
                    if self._read(await self._get(client, self._table_url(control), limit), control).empty:
                        raise RoadError(f"{self._name} finds no road between any two points")
            limit.reschedule(asyncio.get_running_loop().time() + self._patience_s)
            return answer

        try:
            async with self._session() as (client, limit), asyncio.TaskGroup() as group:
                tasks = [group.create_task(ask(piece)) for piece in pieces]
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None
        return [task.result() for task in tasks]

    def _table_url(self, piece: Piece) -> httpx2.URL:
        origins, destinations = piece
        numbers = [str(number) for number in range(len(origins) + len(destinations))]
        query = (
            f"sources={';'.join(numbers[: len(origins)])}&destinations={';'.join(numbers[len(origins) :])}"
        )
        points = [*origins, *destinations, *self._anchors]
        return self._url("table", points, f"{query}&annotations=distance,duration")

    def _url(self, service: str, points: Sequence[Point], query: str) -> httpx2.URL:
        places = ";".join(f"{lon:.6f},{lat:.6f}" for lat, lon in points)
        return self._address.copy_with(
            path=f"{self._address.path.rstrip('/')}/{service}/v1/driving/{places}",
            query=b"&".join(filter(None, [self._address.query, f"{query}&generate_hints=false".encode()])),
        )

    async def _get(
        self, client: httpx2.AsyncClient, url: httpx2.URL, limit: asyncio.Timeout
    ) -> httpx2.Response:
        pauses = iter(PAUSES_S)
        while True:
            await self._keep_quiet(limit)
            try:
                async with take_turn(self._stamp) if self._stamp else nullcontext():
                    response = await asyncio.wait_for(client.get(url), self._patience_s * 2 / 3)
            except TimeoutError:
                trouble = "gives no answer"
            except (httpx2.HTTPError, OSError) as error:
                trouble = f"cannot be reached ({error})"
            else:
                if response.status_code not in {*FAILING, TOO_MANY_REQUESTS}:
                    return response
                told = retry_after_s(response)
                if told is not None or response.status_code == TOO_MANY_REQUESTS:
                    self._quiet_until = max(self._quiet_until, time.monotonic() + max(GAP_S, told or 0))
                    continue
                trouble = f"is failing (HTTP {response.status_code})"
            if (pause := next(pauses, None)) is None:
                raise RoadError(f"{self._name} {trouble}")
            await asyncio.sleep(pause)

    async def _keep_quiet(self, limit: asyncio.Timeout) -> None:
        """Wait as long as the server has asked, or refuse at once if that would pass the limit."""
        while (wait_s := self._quiet_until - time.monotonic()) > 0:
            if asyncio.get_running_loop().time() + wait_s >= (limit.when() or 0):
                self._quiet_until = min(self._quiet_until, time.monotonic() + LONGEST_QUIET_S)
                raise RoadError(f"{self._name} has too many requests, and asks to wait {wait_s:,.0f} s")
            await asyncio.sleep(wait_s)

    def _read(self, response: httpx2.Response, piece: Piece) -> Answer:
        with self._answer(response) as answer:
            tables = np.array([answer["distances"], answer["durations"]], np.float64)
            if fault := _fault(answer, tables, piece):
                raise RoadError(f"{self._name} does not answer as OSRM does: {fault}")
            return Answer(read_legs(answer), read_snaps(answer), bool(np.isnan(tables.sum(0)).all()))

    @contextmanager
    def _answer(self, response: httpx2.Response, expected: Sequence[str] = ()) -> Iterator[Any]:
        """Its JSON. What cannot be read in it is the server's fault, as is a refusal that is not expected."""
        try:
            answer = response.json()
            if answer["code"] not in ("Ok", *expected):
                raise RoadError(f"{self._name} refused: {answer['code']}, {answer.get('message', '')!s:.200}")
            yield answer
        except (ValueError, LookupError, TypeError, AttributeError):
            status = response.status_code
            raise RoadError(f"{self._name} does not answer as OSRM does (HTTP {status})") from None


def _fault(answer: Any, tables: np.ndarray, piece: Piece) -> str | None:
    size = len(piece.origins), len(piece.destinations)
    if tables.shape != (2, *size) or (len(answer["sources"]), len(answer["destinations"])) != size:
        return "its table is not of the size asked for"
    if (tables[0] < LEAST_M).any() or (tables[1] < LEAST_S).any():
        return "its table has negative legs"
    return None


def _tile_size(origins: int, destinations: int) -> tuple[int, int]:
    short = min(origins, destinations, int(MAX_LEGS**0.5))
    long = min(MAX_LEGS // short, MAX_POINTS - short)
    return (short, long) if origins <= destinations else (long, short)
