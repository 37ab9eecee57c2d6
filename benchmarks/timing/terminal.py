"""The real console in a pseudo-terminal."""

import os
import pty
import re
import select
import subprocess
import termios
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from benchmarks.wire import PATIENCE_S, ROUTEDESK

COLUMNS, ROWS = 200, 50
_SEQUENCES = {
    "escape": "\x1b[27u",
    "enter": "\r",
    "tab": "\t",
    "delete": "\x1b[3~",
    "comma": ",",
    "greater_than_sign": ">",
    "up": "\x1b[A",
    "down": "\x1b[B",
    "right": "\x1b[C",
    "home": "\x1b[H",
    "end": "\x1b[F",
    "shift+up": "\x1b[1;2A",
    "shift+down": "\x1b[1;2B",
    "ctrl+a": "\x01",
    "ctrl+b": "\x02",
    "ctrl+l": "\x0c",
    "left_square_bracket": "[",
    "right_square_bracket": "]",
    "left_curly_bracket": "{",
    "right_curly_bracket": "}",
}
_CODES = re.compile(rb"\x1b\[[0-?]*[ -/]*[@-~]")
_LOOK_S, _IDLE_LOOKS, _MOST_LOOKS = 0.02, 5, 150


class Terminal:
    def __init__(self, line: int, process: subprocess.Popen[bytes]) -> None:
        self._line, self._process = line, process

    def press(self, *keys: str) -> None:
        """Each is a key's name, or text to type."""
        os.write(self._line, "".join(_SEQUENCES.get(key, key) for key in keys).encode())

    def wait_for(self, pattern: str) -> None:
        """Until it is drawn."""
        deadline, drawn, text = time.monotonic() + PATIENCE_S, b"", ""
        while not re.search(pattern, text):
            if time.monotonic() > deadline:
                raise TimeoutError(
                    f"The console never showed {pattern!r}, but: {' '.join(text.split())[-3000:]}"
                )
            if news := self._read(1):
                drawn = drawn[-30_000:] + news
                text = _CODES.sub(b"", drawn).decode(errors="ignore")

    def settle(self) -> None:
        """Until, for a tenth of a second, it has drawn nothing and no thread of it was seen running."""
        idle = 0
        for _ in range(_MOST_LOOKS):
            idle = 0 if self._read(_LOOK_S) or self._is_running() else idle + 1
            if idle == _IDLE_LOOKS:
                return

    def _read(self, seconds: float) -> bytes:
        return os.read(self._line, 1 << 20) if select.select([self._line], [], [], seconds)[0] else b""

    def _is_running(self) -> bool:
        with suppress(OSError):  # a thread has just ended
            return any(
                ") R " in each.read_text() for each in Path(f"/proc/{self._process.pid}").glob("task/*/stat")
            )
        return True


@contextmanager
def opened(environment: dict[str, str], folder: Path) -> Iterator[Terminal]:
    line, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (ROWS, COLUMNS))
    environment = environment | {"TERM": "xterm-256color", "COLORTERM": "truecolor"}
    with subprocess.Popen(
        ROUTEDESK, stdin=theirs, stdout=theirs, stderr=theirs, env=environment, cwd=folder
    ) as app:
        os.close(theirs)
        try:
            yield Terminal(line, app)
        finally:
            app.kill()
            os.close(line)
