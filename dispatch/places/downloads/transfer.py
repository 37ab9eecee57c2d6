"""Asking the download server for files. An extract is resumed where it broke off, and verified."""

import asyncio
import hashlib
import re
import shutil
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import NamedTuple, TypeVar

import httpx2

from dispatch.core.errors import DispatchError
from solver.roads.fetch import new_client, retry_after_s, run_with_pulse

STALL_S = 30.0  # without a byte
PAUSE_S = 2.0  # before the next try
TRIES = 3  # in a row that bring nothing new
_LONGEST_WAIT_S = 60
_AS_IT_IS = {"Accept-Encoding": "identity"}  # so that sizes and ranges count the file's own bytes
_ROOM_TO_BUILD = 1.0  # the address index and the roads take about as much disk again as the extract

Result = TypeVar("Result")


class Remote(NamedTuple):
    """A file as the server has it now."""

    url: httpx2.URL  # after redirects
    size: int
    md5: str


class _PassingError(Exception):
    """A failure that another try may not meet."""

    def __init__(self, cause: str, wait_s: float | None = None) -> None:
        super().__init__(cause)
        self.wait_s = wait_s


def megabytes(size: float) -> str:
    if size >= 1e9:
        return f"{size / 1e9:,.1f} GB"
    return f"{size / 1e6:.0f} MB" if size >= 1e7 else f"{max(size / 1e6, 0.1):.1f} MB"


class DownloadServer:
    def __init__(self, pulse: Callable[[], object]) -> None:
        self._pulse = pulse
        self.received = self.size = 0  # of the file that is being downloaded

    def read(self, url: httpx2.URL) -> bytes:
        async def get(client: httpx2.AsyncClient) -> bytes:
            return _accepted(await client.get(url)).content

        return self._run(url, get)

    def size_of(self, url: httpx2.URL) -> int:
        return self._run(url, lambda client: _locate(client, url))[1]

    def download(self, url: httpx2.URL, folder: Path, name: str) -> Path:
        """Return the verified file. The folder holds only the latest download, whole or in part.

        That lies in a subfolder named after its checksum, so that two versions of a file are never joined.
        """

        async def fetch(client: httpx2.AsyncClient) -> Path | None:
            remote = await _describe(client, url)
            file = folder / remote.md5 / name
            for other in set(folder.glob("*")) - {file.parent}:
                shutil.rmtree(other, ignore_errors=True)
            if file.exists():
                return file
            file.parent.mkdir(parents=True, exist_ok=True)
            part = file.with_name(f"{name}.part")
            await self._complete(client, remote, part)
            if await _md5_of(part) == remote.md5:
                return part.rename(file)
            part.unlink()
            return None

        # The second go is for a damaged part, and for a file that was replaced while it was being fetched.
        if file := self._run(url, fetch) or self._run(url, fetch):
            return file
        raise DispatchError(
            f"{_named(url)} was fetched twice and did not match its MD5 checksum, so it was deleted. "
            "The server may be renewing its files; try again later."
        )

    async def _complete(self, client: httpx2.AsyncClient, remote: Remote, part: Path) -> None:
        with part.open("ab") as file:
            self.received, self.size = file.tell(), remote.size
            if self.received >= remote.size:
                return
            _check_room(part.parent, remote.size * (1 + _ROOM_TO_BUILD) - self.received)
            rest = {"Range": f"bytes={self.received}-"} if self.received else {}
            async with client.stream("GET", remote.url, headers=_AS_IT_IS | rest) as response:
                if _accepted(response).status_code != httpx2.codes.PARTIAL_CONTENT:
                    self.received = file.truncate(0)
                async for piece in response.aiter_bytes():
                    self.received += file.write(piece)
                    if self.received > remote.size:  # the checksum will refuse it
                        return
        if self.received < remote.size:
            raise _PassingError("the connection closed early")

    def _run(self, url: httpx2.URL, job: Callable[[httpx2.AsyncClient], Awaitable[Result]]) -> Result:
        return run_with_pulse(self._keep_trying(url, job), self._pulse)

    async def _keep_trying(
        self, url: httpx2.URL, job: Callable[[httpx2.AsyncClient], Awaitable[Result]]
    ) -> Result:
        tries = farthest = self.received = 0
        async with new_client() as client:
            client.follow_redirects, client.timeout = True, httpx2.Timeout(STALL_S)
            while True:
                try:
                    return await job(client)
                except _PassingError as error:
                    cause, wait_s = str(error), error.wait_s or PAUSE_S
                except httpx2.TimeoutException:
                    cause, wait_s = f"nothing arrived for {STALL_S:g} s", PAUSE_S
                except (httpx2.HTTPError, httpx2.InvalidURL) as error:
                    cause, wait_s = str(error).rstrip(".") or "the connection broke", PAUSE_S
                tries = 1 if self.received > farthest else tries + 1
                farthest = max(farthest, self.received)
                if tries >= TRIES or wait_s > _LONGEST_WAIT_S:
                    advice = "The next try goes on from there" if self.received else "Try again later"
                    after = f" after {megabytes(self.received)}" if self.received else ""
                    raise DispatchError(f"Fetching {_named(url)} failed{after}: {cause}. {advice}.")
                await asyncio.sleep(wait_s)


async def _locate(client: httpx2.AsyncClient, url: httpx2.URL) -> tuple[httpx2.URL, int]:
    """Return where the address leads, and the size of the file there."""
    response = _accepted(await client.head(url, headers=_AS_IT_IS))
    if not (size := response.headers.get("Content-Length", "")).isdecimal():
        raise DispatchError(f"The server does not say how large {_named(url)} is.")
    return response.url, int(size)


async def _describe(client: httpx2.AsyncClient, url: httpx2.URL) -> Remote:
    """The checksum beside the dated file comes first, since the one for `-latest` changes every day."""
    final, size = await _locate(client, url)
    for each in (final, url):
        response = await client.get(each.copy_with(path=f"{each.path}.md5"))
        if response.is_success and (found := re.match(r"[0-9a-f]{32}\b", response.text.lower())):
            return Remote(final, size, found[0])
    if response.status_code != httpx2.codes.NOT_FOUND:
        _accepted(response)
    raise DispatchError(f"The server has no MD5 checksum for {_named(url)}, so it cannot be verified.")


async def _md5_of(part: Path) -> str:
    digest = hashlib.md5(usedforsecurity=False)
    with part.open("rb") as file:
        while piece := file.read(2**22):
            digest.update(piece)
            await asyncio.sleep(0)  # lets a cancel through
    return digest.hexdigest()


def _accepted(response: httpx2.Response) -> httpx2.Response:
    if response.is_success:
        return response
    if response.is_server_error or response.status_code == httpx2.codes.TOO_MANY_REQUESTS:
        raise _PassingError(f"the server answered HTTP {response.status_code}", retry_after_s(response))
    raise DispatchError(f"The server answered HTTP {response.status_code} for {_named(response.url)}.")


def _check_room(folder: Path, needed: float) -> None:
    if (free := shutil.disk_usage(folder).free) < needed:
        raise DispatchError(
            f"The map needs about {megabytes(needed)} on the disk of {folder.parent}, "
            f"which has {megabytes(free)} free. Make room, or choose a smaller region."
        )


def _named(url: httpx2.URL) -> str:
    """Leave out the rest of the address, which may hold a password or a key."""
    return f"{url.path.rpartition('/')[2] or 'the index'} on {url.netloc.decode()}"
