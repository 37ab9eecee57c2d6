"""Columns for the rules of a round, and for the way a vehicle travels."""

from pathlib import Path

import pytest

from data.records.deliveries import deliveries_on
from data.records.fleet import all_vehicles
from dispatch.editing.deliveries import save_deliveries
from dispatch.editing.fleet import save_depots
from dispatch.importing.questions import OpenQuestionsError
from dispatch.importing.tool import import_table
from dispatch.office.exporting import export_day

DATE = "2027-03-15"


def table(start, header, cells):
    return "\n".join([f"{start[0]},{header}", *(f"A{n}{start[1]},{cell}" for n, cell in enumerate(cells))])


@pytest.mark.parametrize(
    ("header", "cells", "field", "values"),
    [
        ("Max minutes in bag", ["60", "45"], "max_ride_min", [60, 45]),
        ("Max ride time (h)", ["1.5", ""], "max_ride_min", [90, None]),
        ("Longest ride", ["60"], "max_ride_min", [60]),
        ("Crew needed", ["2", ""], "crew", [2, 1]),
        ("Crew", ["Team North"], "crew", [1]),
        ("Sequence", ["First", "", "last stop"], "sequence", ["first", None, "last"]),
        ("Sequence", ["1", "2"], "sequence", [None, None]),
    ],
)
def test_a_column_of_orders(empty_desk, header, cells, field, values):
    import_table(empty_desk, content=table(("Order,Address", ",1 Elm Street"), header, cells), date=DATE)
    assert [getattr(row, field) for row in deliveries_on(empty_desk.db, DATE)] == values


@pytest.mark.parametrize(
    ("header", "cells", "field", "values"),
    [
        (
            "Transport",
            ["Car", "Bike", "Cargo bike", "On foot"],
            "profile",
            ["car", "bicycle", "bicycle", "foot"],
        ),
        ("Type", ["7.5t lorry", "Van", "LKW"], "profile", ["truck", "van", "truck"]),
        ("Type", ["Transit", "Pickup truck", "Bike"], "profile", ["van", "van", "bicycle"]),
        ("Type", ["Leased", "Owned"], "profile", ["van", "van"]),
        ("profile", ["foot", ""], "profile", ["foot", "van"]),
        ("Available days", ['"Mon, Wed"'], "weekdays", [("mon", "wed")]),
        ("Crew", ["2", "1"], "crew", [2, 1]),
        ("Crew", ["Marco and Urs"], "crew", [1]),
        ("Height m", ["3.5"], "height_m", [3.5]),
        ("height_m", ["3.5"], "height_m", [3.5]),
        ("Height (cm)", ["350"], "height_m", [3.5]),
        ("Height", ["350 cm", "2.6"], "height_m", [3.5, 2.6]),
        ("Height", ["260", "380"], "height_m", [2.6, 3.8]),
        ("Gross weight t", ["7.5"], "gross_weight_t", [7.5]),
        ("gross_weight_t", ["7.5"], "gross_weight_t", [7.5]),
        ("GVW (kg)", ["3500"], "gross_weight_t", [3.5]),
        ("Gross weight kg", ["3500"], "gross_weight_t", [3.5]),
        ("Gross weight", ["3500"], "gross_weight_t", [None]),
        ("Break minutes,Break after", ["30,270"], "break_after_min", [270]),
        ("Break minutes,Break after (h)", ["30,4.5"], "break_after_min", [270]),
        ("Break minutes,Break after", ["30,4:30", "30,6 h", "30,4.5 h"], "break_after_min", [270, 360, 270]),
        ("Break from", ["4:30"], "break_start", [16200]),
        ("break_min,break_after_min", ["30,270"], "break_after_min", [270]),
        ("Break between", ["11:30-13:30"], "break_end", [48600]),
        ("Break after", ["11:30"], "break_start", [41400]),
        ("Leaves at shift start", ["yes", "no"], "leave_at_shift_start", [True, False]),
        ("leave_at_shift_start", ["true"], "leave_at_shift_start", [True]),
        ("Deliveries first", ["yes", "no"], "deliveries_first", [True, False]),
    ],
)
def test_a_column_of_vehicles(empty_desk, header, cells, field, values):
    save_depots(empty_desk, [{"id": "D", "lat": 47.1, "lon": 9.5}])
    import_table(empty_desk, content=table(("Vehicle", ""), header, cells), kind="vehicles")
    assert [getattr(row, field) for row in all_vehicles(empty_desk.db).values()] == values


def test_an_unknown_kind_of_vehicle_is_asked_about_and_then_rejects_only_its_row(empty_desk):
    save_depots(empty_desk, [{"id": "D", "lat": 47.1, "lon": 9.5}])
    fleet = {"content": table(("Vehicle", ""), "Type", ["Ducato", "Lorry", "Bike"]), "kind": "vehicles"}
    with pytest.raises(OpenQuestionsError, match="names kinds of vehicle"):
        import_table(empty_desk, **fleet)

    import_table(empty_desk, **fleet, answers={"column:Type": "profile"})

    assert [row.profile for row in all_vehicles(empty_desk.db).values()] == ["truck", "bicycle"]


def test_an_order_takes_the_largest_crew_and_the_shortest_ride_of_its_items(empty_desk):
    rows = ["Order,Address,Item,Qty,Crew needed,Max minutes in bag", "S1,1 Elm Street,Chair,4,1,90"]
    import_table(empty_desk, content="\n".join([*rows, "S1,1 Elm Street,Sofa,1,2,60"]), date=DATE)
    assert [(row.crew, row.max_ride_min) for row in deliveries_on(empty_desk.db, DATE)] == [(2, 60)]


def test_an_export_brings_the_rules_back(empty_desk):
    rules = {"max_ride_min": 45, "sequence": "last", "crew": 2}
    save_deliveries(empty_desk, [{"id": "A", "address": "1 Elm Street", **rules}], DATE)
    exported = export_day(empty_desk, DATE).path
    save_deliveries(empty_desk, [{"id": "A", "clear": list(rules)}], DATE)
    import_table(empty_desk, content=Path(exported).read_text("utf-8-sig"))
    (row,) = deliveries_on(empty_desk.db, DATE)
    assert {name: getattr(row, name) for name in rules} == rules
