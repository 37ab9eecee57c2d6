"""The process that serves the drivers' and customers' pages. It ends with the console."""

import asyncio
import os
import sys
from pathlib import Path

from console.background.server import State
from dispatch.core.errors import DispatchError


class PageServer:
    def __init__(self, database: Path) -> None:
        self._database, self.log = database, database.with_name(f"{database.name}.pages.log")
        self._process: asyncio.subprocess.Process | None = None
        self._turning = asyncio.Lock()
        self.address = ""

    @property
    def state(self) -> State:
        if self._process is None:
            return "off"
        if self._process.returncode is not None:
            return "failed"
        return "running" if self.address else "starting"

    async def start(self) -> None:
        async with self._turning:
            if self.state == "running":
                return
            self.address, pipe = "", asyncio.subprocess.PIPE
            with self.log.open("wb") as log:
                environment = os.environ | {"ROUTE_DB": str(self._database)}
                self._process = process = await asyncio.create_subprocess_exec(
                    sys.executable, "-P", "-m", "web", stdin=pipe, stdout=pipe, stderr=log, env=environment
                )
            assert process.stdout
            if line := await process.stdout.readline():
                self.address = line.split()[-1].decode()
                return
            await process.communicate(b"")
            cause = self.log.read_text(encoding="utf-8", errors="replace").strip().rpartition("\n")[2]
            raise DispatchError(cause or "The pages' server ended as it started.")

    async def stop(self) -> None:
        """Returns when it has ended, having applied the reports that it took."""
        async with self._turning:
            if process := self._process:
                assert process.stdin
                process.stdin.close()
                await process.communicate()
            self._process = None
