import csv
import json
import zipfile
from pathlib import Path

import pytest
from python_calamine import load_workbook

from console.cli import main
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError
from dispatch.editing.deliveries import save_deliveries
from dispatch.editing.fleet import save_depots, save_vehicles
from dispatch.editing.listing import list_deliveries
from dispatch.files.folders import write_file
from dispatch.importing.tool import import_table
from dispatch.office.exporting import export_day
from dispatch.week.planning.tool import plan_routes
from dispatch.week.status import update_delivery_status

DATE = "2027-03-15"
ORDERS = [
    {
        "id": "007",
        "customer": "=1+1",
        "phone": "+502 5555",
        "lat": 14.61,
        "lon": -90.51,
        "window_start": "10:00",
    },
    {"id": "B", "customer": "Peña", "lat": 14.62, "lon": -90.52, "windows": ["08:00-09:00", "09:15-09:30"]},
    {"id": "C", "address": "{=2+2}", "weight_kg": 1.125, "skills": ["cold", "lift"]},
]
MIXED = [
    {
        "id": "R",
        "lat": 14.63,
        "lon": -90.5,
        "email": "r@example.com",
        "pinned_vehicle_id": "V",
        "amounts": {"m3": 0.405, "kegs": 2},
        "collect": {"units": 9, "kg": 1.125, "kegs": 1},
        "details": {"COD": "62.80", "=A1": "=2+2", "Key no.": "007", "Address": "+ rear door"},
        "office_details": {"COD": "paid, 1.000", "Status": "cancelled"},
    },
    {"id": "P", "kind": "pickup", "lat": 14.64, "lon": -90.5, "units": 2, "preferred_vehicle_id": "V"},
    {
        "id": "S",
        "address": "Calle 2",
        "lat": 14.65,
        "lon": -90.5,
        "details": {"Floor": "3"},
        "pickup_address": "Calle 1",
        "pickup_lat": 14.66,
        "pickup_lon": -90.51,
        "pickup_windows": ["09:00-10:00", "11:00-"],
        "pickup_service_min": 2.5,
    },
]


def orders(desk):
    planned = {"status", "route_id", "vehicle_id", "position", "eta", "pickup_eta"}
    return [each.model_dump(exclude=planned) for each in list_deliveries(desk, DATE).deliveries]


@pytest.fixture
def day(empty_desk):
    save_depots(empty_desk, [{"id": "D", "lat": 14.6, "lon": -90.5}])
    save_vehicles(empty_desk, [{"id": "V"}])
    save_deliveries(empty_desk, ORDERS, DATE)
    plan_routes(empty_desk, DATE, engine="savings")
    return empty_desk


def test_csv_has_the_plan_and_its_results_in_driving_order(day):
    update_delivery_status(day, "B", "delivered", at="08:20", date=DATE)
    rows = list(csv.DictReader(Path(export_day(day, DATE).path).read_text("utf-8-sig").splitlines()))
    assert [(row["id"], row["position"], row["finished_at"], row["reason_code"]) for row in rows] == [
        ("B", "1", "08:20", ""),
        ("007", "2", "", ""),
        ("C", "", "", "no_location"),
    ]
    assert (rows[1]["eta"], rows[1]["customer"], rows[1]["lon"]) == ("10:00", "'=1+1", "-90.51")


def test_a_workbook_holds_no_formula(day):
    path = export_day(day, DATE, "xlsx").path
    with load_workbook(path) as book, zipfile.ZipFile(path) as archive:
        assert book.sheet_names == ["Deliveries", "Routes"]
        assert b"<f" not in archive.read("xl/worksheets/sheet1.xml")


def test_geojson_has_longitude_first(day):
    features = json.loads(Path(export_day(day, DATE, path="day.geojson").path).read_bytes())["features"]
    assert [each["properties"]["kind"] for each in features] == ["delivery"] * 3 + ["depot", "route"]
    assert features[2]["geometry"] is None
    assert features[4]["geometry"]["coordinates"] == [
        [-90.5, 14.6],
        [-90.52, 14.62],
        [-90.51, 14.61],
        [-90.5, 14.6],
    ]


@pytest.mark.parametrize("format", ["csv", "xlsx", "geojson"])
def test_an_export_imports_as_the_same_orders(day, tmp_path, format):
    with Desk.open(tmp_path / "other.db", sample=False) as other:
        assert import_table(other, path=export_day(day, DATE, format).path).rejected == []
        assert orders(other) == orders(day)


def test_an_empty_date_writes_no_file(day):
    with pytest.raises(DispatchError, match="no deliveries on 2027-03-16"):
        export_day(day, "2027-03-16")


def test_a_host_writes_only_to_the_export_folder(host_desk):
    with pytest.raises(DispatchError, match="only to the export folder"):
        export_day(host_desk, "2026-08-30", path="../day.csv")


def test_the_command_takes_the_format_from_the_files_name(day, tmp_path):
    assert main(["export", DATE, "--out", str(tmp_path / "day.xlsx")]) == 0
    assert zipfile.is_zipfile(tmp_path / "day.xlsx")


def test_a_host_does_not_overwrite_another_kind_of_file(host_desk):
    kept = write_file(host_desk, "contract.docx", b"mine")
    with pytest.raises(DispatchError, match=r"should end in \.csv"):
        export_day(host_desk, "2026-08-30", path=kept.name)
    assert kept.read_bytes() == b"mine"


def test_a_name_and_a_format_that_disagree_are_refused(day):
    with pytest.raises(DispatchError, match=r"should end in \.csv"):
        export_day(day, DATE, "csv", "day.xlsx")


def table(desk):
    with Path(export_day(desk, DATE).path).open(encoding="utf-8-sig", newline="") as file:
        return {row["id"]: row for row in csv.DictReader(file)}


def test_a_plain_day_has_the_usual_columns_and_its_costs(day):
    header = list(table(day)["B"])
    assert ",".join(header) == (
        "date,id,route_id,vehicle_id,driver,position,eta,status,finished_at,status_note,attempt,customer,"
        "address,lat,lon,windows,weight_kg,units,service_min,priority,skills,depot_id,ready_at,phone,notes,"
        "account,violations,reason_code,reason,cost_share"
    )


@pytest.mark.parametrize("format", ["csv", "xlsx", "geojson"])
def test_kinds_amounts_and_details_import_back_exactly(day, tmp_path, format):
    save_vehicles(day, [{"id": "V", "capacities": {"m3": 8, "kegs": 9}}])
    save_deliveries(day, MIXED, DATE)
    plan_routes(day, DATE, engine="savings")
    with Desk.open(tmp_path / "other.db", sample=False) as other:
        save_depots(other, [{"id": "D", "lat": 14.6, "lon": -90.5}])
        save_vehicles(other, [{"id": "V", "capacities": {"m3": 8, "kegs": 9}}])
        assert import_table(other, path=export_day(day, DATE, format).path).rejected == []
        assert orders(other) == orders(day)


def test_labels_and_details_are_no_formulas(day):
    save_deliveries(day, MIXED, DATE)
    assert table(day)["R"]["details.=A1"] == "'=2+2"
    with zipfile.ZipFile(export_day(day, DATE, "xlsx").path) as archive:
        assert b"<f" not in archive.read("xl/worksheets/sheet1.xml")


def test_too_many_labels_for_a_table_are_refused(day):
    many = [{"id": n, "details": {f"{n}-{label}": "x" for label in range(500)}} for n in range(5)]
    save_deliveries(day, many, DATE)
    with pytest.raises(DispatchError, match="The limit is 2,000"):
        export_day(day, DATE)


def test_a_result_says_how_its_time_is_known(day):
    update_delivery_status(day, "B", "delivered", at="09:45", date=DATE)
    row = table(day)["B"]
    assert (row["time_source"], row["late_min"]) == ("reported", "10")
