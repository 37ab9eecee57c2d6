"""Sheets made without a plan, for the tests of the formats."""

import datetime
import math
import random
from dataclasses import replace

from dispatch.sheets.model import Line, Point, Sheet

DEPOT = Point(14.6, -90.53)
CUSTOMERS = (
    "Farmacia La Ceiba",
    "Peña & Hijos",
    "Магазин «Берёзка»",
    "Café Añoranza",
    "Ferretería El Martillo",
)


def line(position, **fields):
    rng = random.Random(position)
    minute = 8 * 60 + 7 * position
    angle, reach = position / 20, 0.02 + 0.012 * math.sin(position / 3) + rng.uniform(0, 0.005)
    made = Line(
        position=position,
        eta=f"{minute // 60:02}:{minute % 60:02}",
        departure=f"{(minute + 5) // 60:02}:{(minute + 5) % 60:02}",
        point=Point(DEPOT.lat + reach * math.sin(angle), DEPOT.lon + 1.5 * reach * math.cos(angle)),
        name=CUSTOMERS[position % len(CUSTOMERS)],
        delivery_id=f"D-{position:03}",
        window=rng.choice(["", "08:00–12:00", "08:00–10:00, 14:00–23:00"]),
        address=f"{position} Avenida {rng.randint(1, 20)}-{rng.randint(10, 99)}, Zona 10",
        phone=f"+502 5555 {position:04}",
        notes=rng.choice(["", "", "Ring twice; goods entrance is at the back"]),
        load={"kg": rng.randint(5, 400) / 10, "units": rng.randint(1, 4)},
        status="assigned",
    )
    return replace(made, **fields)


def pause(position, kind, name="", point=None):
    return Line(position=position, kind=kind, eta="12:00", departure="12:30", name=name, point=point)


def sheet(lines, **fields):
    made = Sheet(
        route_id="R-1",
        date=datetime.date(2026, 8, 30),
        revision=7,
        vehicle_id="VAN-1",
        driver="Lucía Peña",
        depot="Bodega Central",
        depot_point=DEPOT,
        departure="08:00",
        end="16:10",
        returns=True,
        distance_km=48.26,
        duration_min=490,
        lines=tuple(map(line, range(1, lines + 1)) if isinstance(lines, int) else lines),
        course=(),
    )
    made = replace(made, **fields)
    start = [made.depot_point] * all(each.kind != "start" for each in made.lines)
    points = [each.point for each in made.lines if each.point]
    return replace(made, course=(*start, *points, *[made.depot_point] * made.returns))
