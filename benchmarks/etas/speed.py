"""The CPU time that learning from a year of 1,000-stop days adds to a plan, and to reading one.

python -m benchmarks.etas.speed
"""

import datetime
import tempfile
import time
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.days import make_day
from benchmarks.timing.history import write_history
from dispatch.core.catalog import call
from dispatch.core.desk import Desk
from dispatch.learning.lessons import learn


def cpu_seconds(work: Any) -> float:
    """The least of three."""
    times = []
    for _ in range(3):
        started = time.process_time()
        work()
        times.append(time.process_time() - started)
    return min(times)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        write_history(database := Path(folder, "year.db"))
        with Desk.open(database, result_chars=None) as desk:
            make_day(1000, today := str(datetime.date.today()), seed=1).save(desk)
            for learning in (False, True):
                call(desk, "update_settings", {"learning": learning})
                history, lessons = learn(desk, today, "straight_line")
                seconds = cpu_seconds(partial(learn, desk, today, "straight_line"))
                call(desk, "plan_routes", {"date": today, "engine": "search", "time_limit_s": 1})
                read = cpu_seconds(partial(call, desk, "get_plan", {"date": today, "only": "routes"}))
                used = f"{history.timed_stops:,} stops, used: {lessons.estimates.used}" if lessons else "off"
                print(f"Learning ({used}) {seconds:.2f} s; get_plan {read:.3f} s")
            year = partial(call, desk, "query_data", {"metric": "eta_error", "time_range": "year"})
            print(f"A year's figures {cpu_seconds(year):.2f} s")


if __name__ == "__main__":
    main()
