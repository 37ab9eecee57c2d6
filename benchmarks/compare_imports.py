"""Import each file of a folder that holds one day in several forms, and compare it with the reference.

    python -m benchmarks.compare_imports FOLDER --date DATE [--reference clean.csv] [--map FILE.osm.pbf]

Deliveries are paired by customer, and compared in the fields that both files have.
"""

import argparse
from pathlib import Path

from benchmarks.days import scratch_desk
from data.records.deliveries import deliveries_on
from data.records.orders import DeliveryRow
from dispatch.core.desk import Desk
from dispatch.editing.maps import build_map
from dispatch.importing.report import Imported
from dispatch.importing.tool import import_table
from dispatch.office.history import undo
from dispatch.places.plausibility import metres_between
from dispatch.places.spelling import address_key

ALWAYS = {"windows"}
WHEN_MAPPED = {"id", "weight_kg", "units", "service_min", "priority", "phone", "notes"}
SAME_HOUSE_M = 30


def imported(desk: Desk, file: Path, date: str) -> tuple[Imported, dict[str | None, DeliveryRow]]:
    result = import_table(desk, path=str(file), date=date)
    rows = {row.customer: row for row in deliveries_on(desk.db, date)}
    undo(desk)
    return result, rows


def differences(row: DeliveryRow | None, expected: DeliveryRow, fields: set[str]) -> list[str]:
    if row is None:
        return ["missing"]
    wrong = [name for name in sorted(fields) if getattr(row, name) != getattr(expected, name)]
    if address_key(row.address or "") != address_key(expected.address or ""):
        wrong.append("address")
    if row.lat is None or metres_between((row.lat, row.lon), (expected.lat, expected.lon)) > SAME_HOUSE_M:
        wrong.append("location")
    return wrong


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--date", required=True)
    parser.add_argument("--reference", default="clean.csv")
    parser.add_argument("--map")
    options = parser.parse_args()
    with scratch_desk() as desk:
        if options.map:
            build_map(desk, options.map, roads=False)
        _, reference = imported(desk, options.folder / options.reference, options.date)
        for file in sorted(filter(Path.is_file, options.folder.iterdir())):
            result, rows = imported(desk, file, options.date)
            fields = ALWAYS | (WHEN_MAPPED & set(result.mapping.values()))
            wrong = {row.id: differences(rows.get(name), row, fields) for name, row in reference.items()}
            same = sum(not names for names in wrong.values())
            print(f"{file.name}: {same} of {len(reference)} as in the reference, {len(rows)} stored")
            for name in filter(wrong.get, wrong):
                print(f"  {name} differs in {', '.join(wrong[name])}")
            for each in result.rejected:
                print(f"  rejected line {each.line}, {each.column} '{each.value}': {each.cause}")


if __name__ == "__main__":
    main()
