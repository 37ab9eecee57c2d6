"""An error is a message on the screen. The traceback of one that nobody foresaw goes to a log."""

import logging
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from rich.text import Text

from console.keys import worded
from dispatch.core.errors import DispatchError

_log = logging.getLogger(__name__)
_SEE_THE_LOG = "The details are in console.log, beside the database."


@contextmanager
def logged_to(file: Path) -> Iterator[None]:
    """Libraries' complaints go there too, or they would be written over the screen."""
    file.touch(0o600)  # a traceback may quote customers
    with closing(logging.FileHandler(file, encoding="utf-8")) as handler:
        handler.setFormatter(logging.Formatter("%(asctime)s %(name)s: %(message)s"))
        logging.root.addHandler(handler)
        logging.captureWarnings(True)
        try:
            yield
        finally:
            logging.root.removeHandler(handler)


def explain(error: BaseException) -> str:
    if isinstance(error, DispatchError):
        return worded(error.message)
    _log.error("unexpected", exc_info=error)
    cause = f"{type(error).__name__}: {error}"
    return f"Something went wrong ({cause}). {_SEE_THE_LOG}"


def stopped(traceback: str) -> DispatchError:
    """For an error that has ended the console."""
    _log.error("fatal\n%s", Text.from_ansi(traceback).plain)
    return DispatchError(f"The console had to stop. Every change was saved. {_SEE_THE_LOG}")
