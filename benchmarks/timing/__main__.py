"""Time every tool, command, page and console action, on days of each size and with a year of history.

    python -m benchmarks.timing [--sizes 100 1000 10000] [--year 1000] [--parts tools commands pages console]

Figures are wall-clock milliseconds: the median, where a thing is done several times. Each part has fresh
processes, so the first use of a library is in its figures. `!` marks a missed target. The worst rows are
printed, and all are written to build/timing.md. It fails if anything is refused, or is not timed. It needs
Linux, and the extras `roads` and `chroma`.
"""

import argparse
import subprocess
import sys
import time
import traceback
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.phones import morning_zone
from benchmarks.timing.commands import time_commands
from benchmarks.timing.console import time_console
from benchmarks.timing.history import write_history
from benchmarks.timing.pages import time_pages
from benchmarks.timing.setting import HOUR, Setting
from benchmarks.timing.table import table
from benchmarks.timing.tools import time_tools
from benchmarks.wire import ROUTEDESK, own_environment
from dispatch.core.desk import Desk
from dispatch.office.preferences import update_settings

PARTS = {"tools": time_tools, "commands": time_commands, "pages": time_pages, "console": time_console}
_BEGAN = time.monotonic()


def say(news: str) -> None:
    print(f"{time.monotonic() - _BEGAN:4.0f} s: {news}", file=sys.stderr)


def settings_for(sizes: list[int], with_a_year: list[int], folder: Path) -> list[Setting]:
    sample, empty, year = (folder / f"{name}.db" for name in ("sample", "empty", "year"))
    say("compiling the search, unless it is")
    planning = [*ROUTEDESK, "plan", "2026-08-30", "--engine", "search"]
    subprocess.run(planning, env=own_environment(sample), stdout=subprocess.DEVNULL, check=True)
    with Desk.open(empty, sample=False) as desk:
        update_settings(desk, timezone=(zone := morning_zone(HOUR)))
    if with_a_year:
        say("writing a year")
        write_history(year, zone)
    wanted = [(size, empty) for size in sizes] + [(size, year) for size in with_a_year]
    return [Setting(size, past, folder, year=past == year) for size, past in wanted]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--sizes", type=int, nargs="*", default=[100, 1000, 10_000], help="with no history")
    parser.add_argument("--year", type=int, nargs="*", default=[1000], help="sizes with a year of history")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--worst", type=int, default=8, help="rows to print of each part")
    parser.add_argument("--out", type=Path, default=Path("build/timing.md"))
    options = parser.parse_args()
    options.out.parent.mkdir(exist_ok=True)
    timings, failures = {part: {} for part in options.parts}, []

    def tables(worst: int | None) -> str:
        return "\n\n".join("\n".join(table(part.capitalize(), timings[part], worst)) for part in timings)

    with TemporaryDirectory() as folder:
        for setting in settings_for(options.sizes, options.year, Path(folder)):
            for part in options.parts:
                say(f"{part} at {setting.title}")
                setting.figures = timings[part][setting] = defaultdict(list)
                try:
                    PARTS[part](setting)
                except Exception as error:  # the other parts are still worth their time
                    traceback.print_exc()
                    failures.append(f"FAILED: {part} at {setting.title}: {str(error)[:200]}")
                options.out.write_text(tables(None) + "\n", encoding="utf-8")
    say("done")
    print(tables(options.worst), *failures, sep="\n\n")
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())
