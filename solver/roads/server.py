"""An OSRM server, asked in pieces that its default limits allow."""

import json
import time
import weakref
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import httpx2
import numpy as np

from solver.roads.router import Legs, Point, RoadError, Snap, Tile, read_legs, read_snaps, tiles

MAX_LEGS = 10_000  # osrm-routed's default for one table
MAX_POINTS = 300  # keeps an address under the 8 KB that proxies accept
PARALLEL = 4
PATIENCE_S = 15.0  # for one piece, over all attempts
PAUSES_S = (0.1, 0.5)
TRY_AGAIN = {429, 500, 502, 503, 504}

Read = TypeVar("Read")


class OsrmServer:
    def __init__(self, url: str, patience_s: float = PATIENCE_S) -> None:
        try:
            address = httpx2.URL(url)
        except httpx2.InvalidURL:
            address = httpx2.URL()
        if address.scheme not in ("http", "https") or not address.host:
            raise RoadError("The road server's address must look like http://127.0.0.1:5000")
        self._name = f"The road server at {address.netloc.decode()}"  # without any password or key
        self._address = address
        self._patience_s = patience_s
        self._client = httpx2.Client()
        weakref.finalize(self, self._client.close)

    def table(
        self, origins: Sequence[Point], destinations: Sequence[Point], pulse: Callable[[], None]
    ) -> Legs:
        legs = np.empty((2, len(origins), len(destinations)), np.int32)

        def fill(tile: Tile) -> None:
            rows, columns = tile
            legs[:, rows, columns] = self._ask(origins[rows], destinations[columns], read_legs)

        pool = ThreadPoolExecutor(PARALLEL)
        try:
            for _ in pool.map(fill, tiles(*legs.shape[1:], *_tile_size(*legs.shape[1:]))):
                pulse()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
        return legs

    def around(self, point: Point, others: Sequence[Point], pulse: Callable[[], None]) -> tuple[Legs, Legs]:
        return self.table([point], others, pulse), self.table(others, [point], pulse)

    def snap(self, points: Sequence[Point]) -> list[Snap]:
        pieces = (points[start : start + MAX_POINTS] for start in range(0, len(points), MAX_POINTS))
        return [snap for piece in pieces for snap in self._ask(piece, piece[:1], read_snaps)]

    def _ask(
        self, origins: Sequence[Point], destinations: Sequence[Point], read: Callable[[Any], Read]
    ) -> Read:
        points = ";".join(f"{lon:.6f},{lat:.6f}" for lat, lon in (*origins, *destinations))
        numbers = [str(number) for number in range(len(origins) + len(destinations))]
        query = (
            f"sources={';'.join(numbers[: len(origins)])}&destinations={';'.join(numbers[len(origins) :])}"
            "&annotations=distance,duration&generate_hints=false"
        )
        url = self._address.copy_with(
            path=f"{self._address.path.rstrip('/')}/table/v1/driving/{points}",
            query=b"&".join(filter(None, [self._address.query, query.encode()])),
        )
        status, body = self._get(url)
        try:
            answer = json.loads(body)
            if answer["code"] != "Ok":
                raise RoadError(f"{self._name} refused: {answer['code']}, {answer.get('message', '')!s:.200}")
            if (len(answer["sources"]), len(answer["destinations"])) != (len(origins), len(destinations)):
                raise ValueError
            return read(answer)
        except (ValueError, LookupError, TypeError):
            raise RoadError(f"{self._name} does not answer as OSRM does (HTTP {status})") from None

    def _get(self, url: httpx2.URL) -> tuple[int, bytes]:
        deadline = time.monotonic() + self._patience_s
        for pause in (0, *PAUSES_S):
            if time.monotonic() + pause >= deadline:
                break
            time.sleep(pause)
            try:
                status, body = self._attempt(url, deadline)
            except httpx2.TimeoutException:
                trouble = f"gave no answer within {self._patience_s:g} s"
            except httpx2.HTTPError as error:
                trouble = f"cannot be reached ({error})"
            else:
                if status not in TRY_AGAIN:
                    return status, body
                trouble = f"is failing (HTTP {status})"
        raise RoadError(f"{self._name} {trouble}")

    def _attempt(self, url: httpx2.URL, deadline: float) -> tuple[int, bytes]:
        """The client's time-out is for each read, so an answer that trickles in needs the deadline too."""
        timeout = min(self._patience_s * 2 / 3, max(deadline - time.monotonic(), 0.01))
        body = bytearray()
        with self._client.stream("GET", url, timeout=timeout) as response:
            for chunk in response.iter_bytes():
                if time.monotonic() > deadline:
                    raise httpx2.ReadTimeout("too slow")
                body += chunk
        return response.status_code, bytes(body)


def _tile_size(origins: int, destinations: int) -> tuple[int, int]:
    short = min(origins, destinations, int(MAX_LEGS**0.5))
    long = min(MAX_LEGS // short, MAX_POINTS - short)
    return (short, long) if origins <= destinations else (long, short)
