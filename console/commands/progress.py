"""A long job's progress on standard error, when that is a terminal."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from dispatch.core.desk import Desk


@contextmanager
def progress_line(desk: "Desk") -> Iterator[None]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    screen = Console(stderr=True)
    columns = (
        SpinnerColumn(),
        BarColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.description}", markup=False),
    )
    with Progress(*columns, console=screen, transient=True, disable=not screen.is_terminal) as bar:
        task, before = bar.add_task("", total=1), desk.progress
        desk.progress = lambda fraction, message: bar.update(task, completed=fraction, description=message)
        try:
            yield
        finally:
            desk.progress = before
