"""An error is a message on the screen. The traceback of one that nobody foresaw goes to a log."""

import logging
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from console.keys import worded
from dispatch.errors import DispatchError

_log = logging.getLogger(__name__)


@contextmanager
def logged_to(file: Path) -> Iterator[None]:
    """Libraries' complaints go there too, or they would be written over the screen."""
    with closing(logging.FileHandler(file, encoding="utf-8", delay=True)) as handler:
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
    return f"Something went wrong ({cause}). The details are in console.log, beside the database."
