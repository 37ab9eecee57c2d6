"""A dispatcher's office in a town. It reaches routedesk only through the public tools."""

import datetime
import random
from pathlib import Path
from statistics import fmean
from typing import Any

from benchmarks.etas.drivers import DEPOT, Record, Trip, clock_of, drive, reports
from benchmarks.etas.towns import SHIFT, Customer, Town, around_one, lat_lon
from dispatch.core.catalog import call
from dispatch.core.desk import Desk

_FIRST_MONDAY = datetime.date(2027, 1, 4)
_EVENING = "23:59"
_LUNCH = {"break_min": 30, "break_start": "11:00", "break_end": "13:30"}


def working_day(number: int) -> str:
    return str(_FIRST_MONDAY + datetime.timedelta(weeks=number // 5, days=number % 5))


class Office:
    """One that is `informed` states the town's true traffic by the hour, and each door's true mean."""

    def __init__(self, town: Town, database: Path, *, learning: bool = True, informed: bool = False) -> None:
        self.town, self.informed, self.date, self.time = town, informed, working_day(0), "06:00"
        self.customers: dict[str, Customer] = {}
        self.desk = Desk.open(database, sample=False, result_chars=None, clock=self._now)
        hours = range(5, 21) if informed else ()
        traffic = {str(h): round(fmean(town.traffic(60 * h + m) for m in range(60)), 2) for h in hours}
        self.call("update_settings", timezone="UTC", learning=learning, traffic_by_hour=traffic)
        self.call("save_depots", depots=[{"id": "HUB", **lat_lon(DEPOT)}])
        van = {"shift_start": clock_of(SHIFT[0]), "shift_end": clock_of(SHIFT[1])} | (
            _LUNCH if town.lunch else {}
        )
        self.call("save_vehicles", vehicles=[{"id": f"V{n}", **van} for n in range(town.orders // 8)])

    def call(self, tool: str, **arguments: Any) -> Record:
        return call(self.desk, tool, arguments).model_dump()

    def plan(self, date: str, **search: Any) -> Record:
        self.date, self.time = date, "06:00"
        self.customers = {f"D{n}": each for n, each in enumerate(self.town.customers_on(date))}
        self.call(
            "save_deliveries", date=date, deliveries=[self._order(*each) for each in self.customers.items()]
        )
        return self.call("plan_routes", date=date, engine="search", **search)

    def drive(self, plan: Record, chance: random.Random) -> list[Trip]:
        weather = around_one(chance, self.town.day_noise)
        return [drive(self.town, route, self.customers, weather, chance) for route in plan["routes"]]

    def send_out(self, plan: Record, chance: random.Random) -> tuple[list[Trip], list[list[Record]]]:
        """What really happens on each route, and what the office will hear of it."""
        self.call("dispatch_routes", date=self.date)
        trips = self.drive(plan, chance)
        return trips, [list(reports(self.town, trip.calls, chance)) for trip in trips]

    def hear(self, heard: list[list[Record]], after: str = "", until: str = _EVENING) -> None:
        """A route's reports are entered together, at the time of the last."""
        for route in heard:
            if due := [each for each in route if after < each.get("at", _EVENING) <= until]:
                self.time = max(each.get("at", _EVENING) for each in due)
                self.call("update_delivery_status", date=self.date, reports=due)
        self.time = until

    def _order(self, order_id: str, customer: Customer) -> Record:
        order = {"id": order_id, "customer": customer.name, **lat_lon(customer.place)}
        order |= {"windows": ["-".join(map(clock_of, customer.window))]} if customer.window else {}
        return order | ({"service_min": round(customer.minutes, 1)} if self.informed else {})

    def _now(self) -> datetime.datetime:
        return datetime.datetime.fromisoformat(f"{self.date} {self.time}")
