"""How well typed addresses are found on each map in a folder, through `import_table`.

    python -m benchmarks.locate_addresses FOLDER [--seed K] [--sheets FOLDER]

A location is wrong if it is over 50 m from every house that the map gives that very address. The last two
rows are addresses that the map does not have, so every one located is wrong.
"""

import argparse
import random
from collections import defaultdict
from pathlib import Path

from benchmarks.addresses import TYPINGS, Address, addresses_in
from benchmarks.days import scratch_desk
from data.records.deliveries import deliveries_on
from dispatch.core.desk import Desk
from dispatch.editing.maps import build_map
from dispatch.files.spreadsheet import csv_text
from dispatch.importing.tool import import_table
from dispatch.office.history import undo
from dispatch.places.plausibility import metres_between

DATE = "2027-03-15"
ORDERS = 300
SAME_HOUSE_M = 50

Point = tuple[float, float]
Order = tuple[str, list[Point]]  # as typed, and where it truly is


def sheet(orders: list[Order]) -> str:
    return csv_text([("Order", "Address"), *enumerate(typed for typed, _ in orders)])


def score(desk: Desk, orders: list[Order]) -> str:
    import_table(desk, content=sheet(orders), date=DATE)
    found = [(orders[int(row.id)], (row.lat, row.lon)) for row in deliveries_on(desk.db, DATE) if row.lat]
    undo(desk)
    wrong = [
        typed
        for (typed, truth), point in found
        if all(metres_between(point, at) > SAME_HOUSE_M for at in truth)
    ]
    return f"{len(found) / len(orders):7.1%} {len(wrong) / len(orders):6.1%}  {'; '.join(wrong[:2])}"


def trials(addresses: list[Address], chance: random.Random) -> dict[str, list[Order]]:
    truth = defaultdict(list)
    for each in addresses:
        truth[each[:3]].append(each.point)

    def some() -> list[Address]:
        return chance.sample(addresses, min(ORDERS, len(addresses)))

    typings = list(TYPINGS.values())
    cases = {"mixed": [(chance.choice(typings)(each, chance), truth[each[:3]]) for each in some()]}
    for name, typing in TYPINGS.items():
        cases[name] = [(typing(each, chance), truth[each[:3]]) for each in some()]
    cases["a number that is absent"] = [
        (f"{each.street} 9{each.number}1, {each.town}", []) for each in some()
    ]
    cases["a town that is absent"] = [(f"{each.street} {each.number}, Winterthur", []) for each in some()]
    return cases


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--sheets", type=Path, help="a folder in which to keep each map's mixed sheet")
    options = parser.parse_args()
    for osm_file in sorted(options.folder.glob("*.osm.pbf")):
        cases = trials(addresses_in(osm_file), random.Random(options.seed))
        if options.sheets:
            (options.sheets / f"{osm_file.name}.csv").write_text(sheet(cases["mixed"]), "utf-8", newline="")
        with scratch_desk() as desk:
            build_map(desk, str(osm_file), roads=False)
            print(f"\n{osm_file.name:32}located  wrong")
            for name, orders in cases.items():
                print(f"{name:32}{score(desk, orders)}")


if __name__ == "__main__":
    main()
