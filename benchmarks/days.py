"""Made-up but realistic delivery days of any size, as the records that the `save_` tools take.

    day = make_day(1000, "2027-03-15", seed=1)
    day.save(desk)            # or day.write_csv(path), or day.deliveries for a call of your own

Customers cluster in neighbourhoods, some doors get several orders, most orders have a window, weights are
skewed, and the fleet is mixed and nearly full.
"""

import csv
import math
import random
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from dispatch.core.catalog import call
from dispatch.core.desk import Desk

Record = dict[str, Any]

CENTRE = (14.62, -90.52)
ACCOUNTS = ("norte-foods", "farmacia-luz", "casa-hogar", None)
STOPS_PER_VEHICLE = 30
_KM_PER_DEGREE = 111.2
_WINDOWS = {
    (None, None): 35,
    ("08:00", "12:00"): 20,
    ("12:00", "17:00"): 20,
    ("09:00", "11:00"): 8,
    ("10:00", "13:00"): 9,
    ("14:00", "16:00"): 8,
}
_SPLIT_WINDOWS = (
    ["08:00-12:00", "14:00-17:00"],
    ["08:00-10:00", "15:00-17:00"],
    ["09:00-11:00", "13:00-14:30"],
)
_GIVEN_NAMES = ("Ana", "Luis", "Marta", "José", "Sofía", "Iván", "Noemí", "Pedro", "Lucía", "Óscar", "Elena")
_SURNAMES = ("Peña", "López", "García", "Muñoz", "Castillo", "Ramírez", "Ortiz", "Méndez", "Cruz", "Barrios")
_NOTES = ("Ring twice", "Leave with the guard at the gate", "Call ten minutes before", "Rear entrance")
_CSV_COLUMNS = (
    *("id", "date", "customer", "phone", "address", "lat", "lon", "weight_kg", "units", "window_start"),
    *("window_end", "service_min", "priority", "skills", "account", "notes"),
)


@dataclass(frozen=True)
class Day:
    date: str
    depots: list[Record]
    vehicles: list[Record]
    deliveries: list[Record]

    def save(self, desk: Desk) -> None:
        for kind in ("depots", "vehicles", "deliveries"):
            call(desk, f"save_{kind}", {kind: getattr(self, kind)})

    def write_csv(self, path: Path) -> Path:
        """The deliveries, under the product's own column names."""
        with path.open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, _CSV_COLUMNS)
            writer.writeheader()
            writer.writerows(
                order | {"skills": ",".join(order.get("skills", []))} for order in self.deliveries
            )
        return path


@contextmanager
def scratch_desk(**options: Any) -> Iterator[Desk]:
    """On an empty database, in a folder that is removed at the end."""
    with (
        TemporaryDirectory() as folder,
        Desk.open(Path(folder, "routedesk.db"), sample=False, **options) as desk,
    ):
        yield desk


def make_day(size: int, date: str, seed: int = 0) -> Day:
    """The depots and vehicles depend on `size` alone. Ids start from 1 each day, as many users' do."""
    radius_km = 4 + size**0.25 * 1.6
    depots = _depots(1 + (size >= 500) + 2 * (size >= 5000), radius_km)
    vehicles = [_vehicle(number, depots) for number in range(max(2, math.ceil(size / STOPS_PER_VEHICLE)))]
    chance = random.Random(f"{size} {date} {seed}")
    neighbourhoods = [
        _moved(CENTRE, radius_km * math.sqrt(chance.random()), chance.uniform(0, math.tau))
        for _ in range(4 + size // 150)
    ]
    doors: list[Record] = []
    for number in range(size):
        again = doors and chance.random() < 0.06
        doors.append(chance.choice(doors) if again else _door(number, neighbourhoods, chance))
    orders = [
        {"id": f"A{number}", "date": date, **door, **_parcel(chance)} for number, door in enumerate(doors, 1)
    ]
    return Day(date, depots, vehicles, orders)


def mixed(day: Day) -> Day:
    """The day with volumes, and a tenth each of shipments, pickups and deliveries with a return."""
    chance = random.Random(day.date)

    def order(plain: Record) -> Record:
        lat, lon = _moved((plain["lat"], plain["lon"]), chance.uniform(0.3, 3), chance.uniform(0, math.tau))
        kinds: list[Record] = [
            {"pickup_lat": lat, "pickup_lon": lon},
            {"kind": "pickup"},
            {"collect": {"units": 2}},
            {},
        ]
        (kind,) = chance.choices(kinds, (1, 1, 1, 7))
        return plain | kind | {"amounts": {"m3": round(chance.lognormvariate(-2.2, 0.7), 2)}}

    vehicles = [
        vehicle
        | {"capacities": {"m3": vehicle["capacity_kg"] / 100}, "cost_per_km": vehicle["capacity_kg"] / 1500}
        for vehicle in day.vehicles
    ]
    return Day(day.date, day.depots, vehicles, [*map(order, day.deliveries)])


def with_rounds(day: Day) -> Day:
    """The day with half as much room and up to three trips, a lunch closure at a fifth of the doors, and
    empties to take back from a third."""

    def order(plain: Record) -> Record:
        chance = random.Random(plain["address"])
        if chance.random() < 0.2:
            plain = {name: value for name, value in plain.items() if not name.startswith("window_")}
            plain["windows"] = chance.choice(_SPLIT_WINDOWS)
        return plain | ({"collect": {"units": chance.randint(1, 4)}} if chance.random() < 1 / 3 else {})

    vehicles = [
        van
        | {
            "capacity_kg": van["capacity_kg"] / 2,
            "capacity_units": van["capacity_units"] // 2,
            "max_trips": 3,
        }
        for van in day.vehicles
    ]
    return Day(day.date, day.depots, vehicles, [*map(order, day.deliveries)])


def _depots(count: int, radius_km: float) -> list[Record]:
    places = [_moved(CENTRE, radius_km * 0.45, math.tau * number / count) for number in range(count)]
    return [
        {"id": f"HUB{number}", "name": f"Hub {number}", "lat": lat, "lon": lon, "load_min": 10}
        for number, (lat, lon) in enumerate(places, 1)
    ]


def _vehicle(number: int, depots: list[Record]) -> Record:
    kind = number // len(depots)
    return {
        "id": f"T{number + 1:03}",
        "depot_id": depots[number % len(depots)]["id"],
        "driver": f"{_GIVEN_NAMES[number % 11]} {_SURNAMES[number % 10]}",
        "capacity_kg": (600, 450, 900)[kind % 3],
        "capacity_units": (90, 70, 120)[kind % 3],
        "shift_start": ("08:00", "07:00")[kind % 2],
        "shift_end": ("17:30", "16:30")[kind % 2],
        "skills": ["cold"] if kind % 4 == 0 else [],
        "break_min": 30,
        "break_start": "11:30",
        "break_end": "14:30",
    }


def _door(number: int, neighbourhoods: list[tuple[float, float]], chance: random.Random) -> Record:
    zone = chance.randrange(len(neighbourhoods))
    spread_km = 0.9 if chance.random() < 0.8 else 3
    lat, lon = _moved(neighbourhoods[zone], abs(chance.gauss(0, spread_km)), chance.uniform(0, math.tau))
    ((opens, closes),) = chance.choices(list(_WINDOWS), list(_WINDOWS.values()))
    avenue, block = chance.randint(1, 40), chance.randint(1, 30)
    door = {
        "customer": f"{chance.choice(_GIVEN_NAMES)} {chance.choice(_SURNAMES)}",
        "phone": f"5555-{number % 10_000:04}",
        "address": f"{avenue} Avenida {block}-{number % 97:02}, zona {zone + 1}",
        "lat": lat,
        "lon": lon,
    }
    return door | ({"window_start": opens, "window_end": closes} if opens else {})


def _parcel(chance: random.Random) -> Record:
    parcel = {
        "weight_kg": round(min(150, chance.lognormvariate(2.3, 0.9)), 1) if chance.random() < 0.98 else None,
        "units": chance.choices((1, 2, 3, 6), (60, 22, 12, 6))[0],
        "service_min": chance.choices((4, 6, 10, 20), (40, 35, 20, 5))[0],
        "priority": int(chance.random() < 0.05),
        "skills": ["cold"] if chance.random() < 0.03 else None,
        "account": chance.choice(ACCOUNTS),
        "notes": chance.choice(_NOTES) if chance.random() < 0.2 else None,
    }
    return {name: value for name, value in parcel.items() if value is not None}


def _moved(start: tuple[float, float], km: float, bearing: float) -> tuple[float, float]:
    north, east = km * math.cos(bearing) / _KM_PER_DEGREE, km * math.sin(bearing) / _KM_PER_DEGREE
    return round(start[0] + north, 6), round(start[1] + east / math.cos(math.radians(start[0])), 6)
