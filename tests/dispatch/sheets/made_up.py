"""Sheets made without a plan, and what a reader sees of a sheet in each format."""

import csv
import datetime
import io
import math
import random
import re
from dataclasses import replace
from html import unescape

from markdown_it import MarkdownIt
from pypdf import PdfReader

from data.records.orders import DeliveryRow
from dispatch.core.clock import to_seconds
from dispatch.day.model.route import RouteViolation
from dispatch.day.views.route_view import Course, Visit
from dispatch.sheets.formats import render
from dispatch.sheets.line import SheetLine
from dispatch.sheets.model import Layout, Sheet

DEPOT = 14.6, -90.53
MORNING = ((8 * 3600, 12 * 3600),)
CUSTOMERS = (
    "Farmacia La Ceiba",
    "Peña & Hijos",
    "Магазин «Берёзка»",
    "Café Añoranza",
    "Ferretería El Martillo",
)


def line(position, *, stop="delivery", point=None, status="assigned", late_min=0, loaded_at=0, **fields):
    """A line at a door. The `fields` are those of its order."""
    rng = random.Random(position)
    eta = (8 * 60 + 7 * position) * 60
    angle, reach = position / 20, 0.02 + 0.012 * math.sin(position / 3) + rng.uniform(0, 0.005)
    point = point or (DEPOT[0] + reach * math.sin(angle), DEPOT[1] + 1.5 * reach * math.cos(angle))
    order = DeliveryRow(
        "2026-08-30",
        f"D-{position:03}",
        customer=CUSTOMERS[position % len(CUSTOMERS)],
        windows=rng.choice([(), MORNING, ((8 * 3600, 10 * 3600), (14 * 3600, 23 * 3600))]),
        address=f"{position} Avenida {rng.randint(1, 20)}-{rng.randint(10, 99)}, Zona 10",
        phone=f"+502 5555 {position:04}",
        notes=rng.choice(["", "", "Ring twice; goods entrance is at the back"]),
        weight_kg=rng.randint(5, 400) / 10,
        units=rng.randint(1, 4),
    )._replace(**fields)
    broken = [RouteViolation("late", late_min * 60, delivery_id=order.id)] if late_min else []
    visit = Visit(
        "VAN-1", position, stop, *point, eta, eta, eta + 300, order, order.at(stop), number=position
    )
    return SheetLine(visit._replace(status=status, broken=broken), loaded_at=loaded_at)


def pause(position, kind, source="", point=(None, None), times=("12:00", "12:30")):
    eta, departure = map(to_seconds, times)
    return SheetLine(
        Visit("VAN-1", position, kind, *point, eta, eta, departure, number=position), source=source
    )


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
        course=Course(()),
    )
    made = replace(made, **fields)
    start = [made.depot_point] * all(each.visit.kind != "start" for each in made.lines)
    points = [each.visit.point for each in made.lines if each.visit.point]
    return replace(made, course=Course((*start, *points, *[made.depot_point] * made.returns)))


def pages(*sheets, **layout):
    return PdfReader(io.BytesIO(render(sheets, "pdf", Layout(**layout)).file)).pages


def shown(made, format):
    """The words that a reader of that format sees."""
    if format == "pdf":
        text = " ".join(page.extract_text() for page in pages(made))
    elif format == "csv":
        text = " ".join(
            cell for row in csv.reader(io.StringIO(render([made], "csv", Layout()).text)) for cell in row
        )
    else:
        text = render([made], format, Layout()).text
        if format == "md":
            text = MarkdownIt().enable(["table", "strikethrough"]).render(text)
        text = unescape(re.sub(r"<style>.*</style>|<[^>]*>", " ", text, flags=re.DOTALL))
    return " ".join(text.split())
