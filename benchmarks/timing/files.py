"""Made-up files for the tools and commands that read one."""

import csv
import json
import os
from itertools import pairwise
from pathlib import Path

from benchmarks.days import CENTRE, Day, Record
from benchmarks.wire import own_environment
from tests.tiny_map import MapWriter

NOTES = "Deliveries go to the rear gate, before noon."
STREET_ADDRESS = "Calle 7 3"
_BLOCK = 0.01  # degrees, or about a kilometre
_CORNERS = 4  # points that a street has between two crossings


def write_streets(path: Path, day: Day) -> Path:
    """A grid that covers the day, with every fifth street a main road, and a house at each crossing."""
    lats, lons = (_lines([order[name] for order in day.deliveries]) for name in ("lat", "lon"))
    streets = MapWriter()
    for name, across, along, turn in (("Calle", lats, lons, 1), ("Avenida", lons, lats, -1)):
        for number, line in enumerate(across, 1):
            points = [
                (round(line + 1e-4 * (step % 2), 6), round(start + _BLOCK * step / _CORNERS, 6))[::turn]
                for start, _ in pairwise(along)
                for step in range(_CORNERS)
            ]
            tags = {"highway": "residential" if number % 5 else "primary", "name": f"{name} {number}"}
            streets.way([*points, (line, along[-1])[::turn]], tags)
    for street, lat in enumerate(lats, 1):
        for house, lon in enumerate(lons, 1):
            address = {"addr:street": f"Calle {street}", "addr:housenumber": str(house)}
            streets.node((lat + 2e-4, lon + 2e-4), address)
    return streets.write(path)


def quarters() -> list[Record]:
    """Four zones that meet at the centre, as `save_zones` takes them."""
    lat, lon = CENTRE
    return [
        {
            "id": name,
            "polygon": [[lat, lon], [lat + north, lon], [lat + north, lon + east], [lat, lon + east]],
        }
        for name, north, east in (("NE", 1, 1), ("NW", 1, -1), ("SE", -1, 1), ("SW", -1, -1))
    ]


def write_zones(path: Path) -> Path:
    features = [
        {
            "type": "Feature",
            "properties": {"name": zone["id"]},
            "geometry": {
                "type": "Polygon",
                "coordinates": [[corner[::-1] for corner in [*zone["polygon"], zone["polygon"][0]]]],
            },
        }
        for zone in quarters()
    ]
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    return path


def write_rows(path: Path, rows: list[Record], *columns: str) -> Path:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, columns, extrasaction="ignore")
        writer.writeheader()
        writer.writerows(rows)
    return path


def write_notes(folder: Path) -> Path:
    (path := folder / "notes.md").write_text(NOTES)
    return path


def write_chroma_store(folder: Path) -> Path:
    import chromadb

    with chromadb.PersistentClient(folder, chromadb.Settings(anonymized_telemetry=False)) as client:
        ids = [f"terms.md::{number}" for number in range(50)]
        client.create_collection("delivery_docs__chroma", embedding_function=None).add(
            ids=ids, documents=[f"{each}. {NOTES}" for each in ids], embeddings=[[0.0, 1.0]] * len(ids)
        )
    return folder


def write_instance(path: Path, day: Day) -> Path:
    """The day's places and units as a VRPLIB instance."""
    places = [day.depots[0] | {"units": 0}, *day.deliveries]
    lines = [
        *("NAME: day", "TYPE: CVRP", f"DIMENSION: {len(places)}", "EDGE_WEIGHT_TYPE: EUC_2D", "CAPACITY: 60"),
        "NODE_COORD_SECTION",
        *(f"{at} {each['lon'] * 1e4:.0f} {each['lat'] * 1e4:.0f}" for at, each in enumerate(places, 1)),
        "DEMAND_SECTION",
        *(f"{at} {each['units']}" for at, each in enumerate(places, 1)),
        *("DEPOT_SECTION", "1", "-1", "EOF"),
    ]
    path.write_text("\n".join(lines))
    return path


def without_a_desktop(database: Path) -> dict[str, str]:
    """An environment with no screen to open a file on, and a print command that prints nothing."""
    (programs := database.with_name("bin")).mkdir(exist_ok=True)
    (programs / "lp").write_text("#!/bin/sh\n")
    (programs / "lp").chmod(0o755)
    path = f"{programs}{os.pathsep}{os.environ['PATH']}"
    return own_environment(database) | {"PATH": path, "DISPLAY": "", "WAYLAND_DISPLAY": ""}


def _lines(degrees: list[float]) -> list[float]:
    first = min(degrees) - _BLOCK
    return [round(first + _BLOCK * step, 6) for step in range(int((max(degrees) - first) / _BLOCK) + 3)]
