"""Time the store's own work, in process: saving, listing, undoing and backing up.

    python -m benchmarks.time_store [--deliveries 10000] [--history DAYS]

`--history` first stores that many finished days of 1,000 deliveries.
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from datetime import date, timedelta
from pathlib import Path

from benchmarks.days import make_day
from dispatch.backups import back_up
from dispatch.catalog import call, catalog
from dispatch.desk import Desk
from dispatch.listing import nearest_work_date, work_dates

DATE = date(2999, 3, 15)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--deliveries", type=int, default=10_000)
    parser.add_argument("--history", type=int, default=0)
    options = parser.parse_args()
    day = make_day(options.deliveries, DATE.isoformat())
    catalog()
    with tempfile.TemporaryDirectory() as folder, Desk.open(Path(folder, "day.db"), sample=False) as desk:

        def tool(name: str, **arguments: object) -> Callable[[], object]:
            return lambda: call(desk, name, arguments)

        tool("save_depots", depots=day.depots)()
        tool("save_vehicles", vehicles=day.vehicles)()
        done = [
            order | {"date": None, "status": "delivered"} for order in make_day(1000, day.date).deliveries
        ]
        for back in range(options.history, 0, -1):
            tool("save_deliveries", deliveries=done, date=(DATE - timedelta(back)).isoformat())()
        steps = {
            "open the database": lambda: Desk.open(desk.path).close(),
            "save the day": tool("save_deliveries", deliveries=day.deliveries),
            "save it again": tool("save_deliveries", deliveries=day.deliveries),
            "list a page": tool("list_deliveries", date=day.date),
            "search": tool("list_deliveries", date=day.date, query="pena zona"),
            "find the nearest work": lambda: nearest_work_date(desk),
            "count every date": lambda: work_dates(desk),
            "edit a delivery": tool("save_deliveries", deliveries=[{"id": "A1", "notes": "Side door"}]),
            "edit a vehicle": tool("save_vehicles", vehicles=[{"id": "T001", "driver": "Eva"}]),
            "list the activity": tool("list_activity"),
            "undo the earlier edit": tool("undo", event_id=options.history + 4),
            "undo the last edit": tool("undo"),
            "undo the day": tool("undo"),
            "back up": lambda: back_up(database=desk.path),
        }
        print(f"{'':24}{'wall ms':>9}{'CPU ms':>9}")
        for name, step in steps.items():
            wall, cpu = time.perf_counter(), time.process_time()
            step()
            print(
                f"{name:24}{(time.perf_counter() - wall) * 1e3:9.1f}{(time.process_time() - cpu) * 1e3:9.1f}"
            )


if __name__ == "__main__":
    main()
