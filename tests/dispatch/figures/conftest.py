"""March 2026, run through the real tools, on a map simple enough to work out on paper.

Each van's orders lie on the meridian north of its depot, at whole kilometres, and vans drive at a kilometre
a minute. So a route is twice as long as its farthest order is away.
"""

from datetime import datetime

import pytest

from dispatch.core.catalog import call
from dispatch.core.desk import Desk

DEGREES_A_KM = 1 / 111.195
DEPOTS = {"WEST": (10.0, 20.0), "EAST": (10.0, 21.0)}
VANS = {"A": ("WEST", 100), "B": ("EAST", 200)}  # depot and kg
WEEKDAYS = [day for day in range(1, 32) if datetime(2026, 3, day).weekday() < 5]  # 22, and 4 are Fridays


def order(name, van, km, weight_kg, account, closes="12:00"):
    lat, lon = DEPOTS[VANS[van][0]]
    place = {"lat": lat + km * DEGREES_A_KM, "lon": lon, "depot_id": VANS[van][0]}
    return {"id": name, "weight_kg": weight_kg, "account": account, "window_end": closes, **place}


def run_day(desk, day):
    date, friday = f"2026-03-{day:02}", datetime(2026, 3, day).weekday() == 4
    orders = [
        order("near", "A", 10, 20, "acme", closes="08:30"),
        order("far", "A", 30, 40, "ACME" if friday else "bolt", closes="09:15"),
        order("cancelled", "A", 5, 1, "acme"),
    ]
    if friday:
        orders += [order("east", "B", 15, 50, "bolt", closes=None), order("piano", "B", 1, 900, "bolt")]
    call(desk, "save_deliveries", {"deliveries": orders, "date": date})

    def report(name, status, at=None):
        call(desk, "update_delivery_status", {"delivery_id": name, "status": status, "at": at, "date": date})

    report("cancelled", "cancelled")
    call(desk, "plan_routes", {"date": date, "engine": "savings"})
    call(desk, "dispatch_routes", {"date": date})
    report("near", "delivered", "08:15")
    report("far", "failed" if day in (3, 17) else "delivered", "10:00" if friday else "09:00")
    if friday:
        report("east", "delivered", "08:45")


@pytest.fixture(scope="package")
def month(tmp_path_factory):
    """The desk on the evening of 31 March. Tests only read it."""
    database = tmp_path_factory.mktemp("month") / "routedesk.db"
    with Desk.open(database, sample=False, clock=lambda: datetime(2026, 2, 1)) as desk:
        call(desk, "update_settings", {"detour_factor": 1, "speed_kmh": 60})
        depots = [{"id": name, "lat": lat, "lon": lon} for name, (lat, lon) in DEPOTS.items()]
        vans = [{"id": name, "depot_id": depot, "capacity_kg": kg} for name, (depot, kg) in VANS.items()]
        call(desk, "save_depots", {"depots": depots})
        call(desk, "save_vehicles", {"vehicles": vans})
        for day in WEEKDAYS:
            run_day(desk, day)
        desk.clock = lambda: datetime(2026, 3, 31, 22)
        yield desk
