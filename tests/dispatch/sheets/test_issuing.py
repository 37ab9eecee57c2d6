import csv
import io
import os
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import ANY

import pytest
from pypdf import PdfReader

from console.cli import main
from dispatch.core.catalog import call
from dispatch.core.errors import DispatchError
from dispatch.core.limits import RESULT_CHARS
from dispatch.day.views.read import read_plan, read_route
from dispatch.files.folders import export_folder
from dispatch.sheets import formats, issuing, printer
from dispatch.sheets.gather import read_sheet
from dispatch.sheets.issuing import export_route_sheet, print_route_sheets, write_route_sheets
from dispatch.sheets.printer import can_print

DATE = "2026-08-30"


def plan(desk):
    call(desk, "plan_routes", {"date": DATE, "engine": "savings"})
    return read_plan(desk, DATE).routes


def small_day(desk, vehicles, orders):
    call(desk, "save_depots", {"depots": [{"id": "D", "name": "Yard", "lat": 14.6, "lon": -90.5}]})
    call(desk, "save_vehicles", {"vehicles": [{"depot_id": "D"} | vehicle for vehicle in vehicles]})
    places = [
        {"id": f"o{n}", "date": DATE, "lat": 14.61 + n / 1000, "lon": -90.5} for n in range(len(orders))
    ]
    call(desk, "save_deliveries", {"deliveries": [a | b for a, b in zip(places, orders, strict=True)]})
    return plan(desk)


def states(desk):
    return {route.sheet for route in read_plan(desk, DATE).routes}


def add_note(desk, route):
    delivery = next(stop.delivery_id for stop in route.stops if stop.delivery_id)
    call(desk, "save_deliveries", {"deliveries": [{"id": delivery, "date": DATE, "notes": "New gate code"}]})


@pytest.fixture
def routes(desk):
    return plan(desk)


@pytest.fixture
def spool(tmp_path, monkeypatch):
    """A print service that knows one printer, and keeps each job's arguments in a file."""
    if sys.platform == "win32":
        pytest.skip("Windows has no CUPS")
    scripts = {
        "lpstat": "echo office",
        "lp": f'case "$*" in *attic*) echo no such printer >&2; exit 1;; esac; echo "$@" >>"{tmp_path}/jobs"',
    }
    for name, script in scripts.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o700)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    return tmp_path / "jobs"


def test_a_sheet_agrees_with_the_stored_route(desk, routes):
    route = routes[0]
    exported = export_route_sheet(desk, route.route_id, "csv")
    rows = list(csv.DictReader(io.StringIO(exported.content)))
    assert [(row["kind"], row["delivery_id"] or None, row["eta"]) for row in rows] == [
        (stop.kind, stop.delivery_id, stop.eta) for stop in route.stops
    ]
    assert exported.revision == desk.revision(DATE)
    assert "Sample data" in export_route_sheet(desk, route.route_id).content


def test_a_preview_issues_nothing_and_an_export_leaves_the_revision(desk, routes):
    route_id, revision = routes[0].route_id, desk.revision(DATE)
    export_route_sheet(desk, route_id, preview=True)
    assert states(desk) == {"not_issued"}
    export_route_sheet(desk, route_id)
    assert (read_route(desk, route_id).sheet, desk.revision(DATE)) == ("current", revision)


def test_a_break_and_a_second_trip_stand_in_place(empty_desk):
    van = {
        "id": "V",
        "capacity_kg": 100,
        "max_trips": 2,
        "break_min": 30,
        "break_start": "12:00",
        "break_end": "14:00",
    }
    orders = [{"weight_kg": 80, "window_end": "09:00"}, {"weight_kg": 80, "window_start": "15:00"}]
    (route,) = small_day(empty_desk, [van], orders)
    sheet = read_sheet(empty_desk, route.route_id)
    assert sorted(line.title for line in sheet.lines if not line.delivery_id) == [
        "Break",
        "Load at Yard",
    ]
    first, second = sheet.loadings
    assert (first.title, [parcel.delivery_id for parcel in first.parcels]) == ("Before leaving Yard", ["o0"])
    assert second.title.endswith("Load at Yard")
    assert [parcel.delivery_id for parcel in second.parcels] == ["o1"]


def test_a_rescuers_sheet_lists_what_to_take_over(empty_desk, clock):
    vans = [{"id": "A", "driver": "Ana"}, {"id": "B", "shift_start": "10:00"}]
    (route,) = small_day(empty_desk, vans, [{"window_end": "09:00"}, {}, {}])
    clock.set(f"{DATE} 08:30")
    call(empty_desk, "dispatch_routes", {"date": DATE})
    call(empty_desk, "update_delivery_status", {"delivery_id": "o0", "status": "delivered"})
    call(empty_desk, "mark_vehicle_out_of_service", {"vehicle_id": route.vehicle_id})
    call(empty_desk, "reassign_deliveries", {"date": DATE, "delivery_ids": ["o1", "o2"]})
    (loading,) = read_sheet(empty_desk, f"{DATE}-B").loadings
    assert loading.title == "Stop 1: Take over parcels from A (Ana)"
    assert {parcel.delivery_id for parcel in loading.parcels} == {"o1", "o2"}
    assert "This vehicle is out of service." in read_sheet(empty_desk, route.route_id).notices


def test_a_hosts_file_stays_in_the_export_folder_and_a_long_sheet_goes_there(empty_desk):
    (route,) = small_day(empty_desk, [{"id": "../../van"}], [{"notes": "word " * 390}] * 12)
    empty_desk.dispatcher = False
    for format in ("md", "csv", "html", "pdf"):
        exported = export_route_sheet(empty_desk, route.route_id, format)
        assert Path(exported.path).parent == export_folder(empty_desk).resolve()
        assert len(exported.model_dump_json()) < RESULT_CHARS
        assert bool(exported.notes) == (format != "pdf")


def test_only_changed_routes_are_written_again(desk, routes):
    whole = write_route_sheets(desk, DATE, "md")
    assert whole.route_ids == [route.route_id for route in routes]
    assert "D057" in whole.notes[0]
    assert write_route_sheets(desk, DATE, "md", only_changed=True).paths == []
    add_note(desk, routes[1])
    again = write_route_sheets(desk, DATE, "md", only_changed=True)
    assert again.route_ids == [routes[1].route_id]
    assert again.paths != whole.paths
    assert "New gate code" in Path(again.paths[0]).read_text(encoding="utf-8")
    assert states(desk) == {"current"}


def test_a_route_that_changes_while_its_sheet_is_set_needs_a_new_one(desk, routes, monkeypatch):
    def render_slowly(*arguments):
        add_note(desk, routes[0])
        return formats.render(*arguments)

    monkeypatch.setattr(issuing, "render", render_slowly)
    write_route_sheets(desk, DATE, "md")
    assert [route.sheet for route in read_plan(desk, DATE).routes[:2]] == ["changed", "current"]


def test_the_sheet_of_a_route_that_is_gone_is_called_back(empty_desk):
    (route,) = small_day(empty_desk, [{"id": "A"}, {"id": "B"}], [{}])
    write_route_sheets(empty_desk, DATE, "md")
    call(empty_desk, "mark_vehicle_out_of_service", {"vehicle_id": route.vehicle_id, "date": DATE})
    plan(empty_desk)
    assert f"Take back the sheet of {route.vehicle_id}" in write_route_sheets(empty_desk, DATE, "md").notes[0]


def test_refusals_name_their_cause_and_issue_nothing(desk, tmp_path):
    with pytest.raises(DispatchError, match="Plan the day first"):
        write_route_sheets(desk, DATE)
    plan(desk)
    with pytest.raises(DispatchError, match="no route 'V9'"):
        write_route_sheets(desk, DATE, route_ids=["V9"])
    (tmp_path / "file").touch()
    with pytest.raises(DispatchError, match="cannot be written"):
        write_route_sheets(desk, DATE, "md", folder=str(tmp_path / "file"))
    assert states(desk) == {"not_issued"}


def test_sheets_are_issued_only_once_the_printer_took_them(desk, routes, spool):
    assert can_print()
    with pytest.raises(DispatchError, match="Nothing was printed: no such printer"):
        print_route_sheets(desk, DATE, printer="attic")
    assert states(desk) == {"not_issued"}
    printed = print_route_sheets(desk, DATE, paper="letter")
    print_route_sheets(desk, DATE, only_changed=True)
    assert spool.read_text() == f"-o media=Letter -o sides=one-sided {printed.paths[0]}\n"
    assert states(desk) == {"current"}


def test_without_a_print_service_the_pdf_is_offered(desk, routes, spool, monkeypatch):
    monkeypatch.setenv("PATH", str(spool))
    assert not can_print()
    with pytest.raises(DispatchError, match=r"no print service.*\.pdf"):
        print_route_sheets(desk, DATE, [routes[0].vehicle_id])


def on_windows(monkeypatch, winerror):
    """Returns what was done with PDFs. Printing fails with that error, if there is one."""
    done = []

    def startfile(path, verb="open", arguments=""):
        if winerror and verb != "open":
            error = OSError("It cannot be done")
            error.winerror = winerror
            raise error
        done.append((verb, arguments))

    monkeypatch.setattr(printer, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(os, "startfile", startfile, raising=False)
    return done


def test_windows_prints_through_the_pdf_reader_or_else_opens_the_sheets(desk, routes, monkeypatch):
    first = [routes[0].route_id]
    done = on_windows(monkeypatch, winerror=5)
    with pytest.raises(DispatchError, match="Nothing was printed"):
        print_route_sheets(desk, DATE, first)
    assert (done, states(desk)) == ([], {"not_issued"})
    done = on_windows(monkeypatch, winerror=1155)
    opened = print_route_sheets(desk, DATE, first)
    assert (done, opened.summary) == ([("open", "")], f"Opened 1 route sheet for {DATE}.")
    assert any("Ctrl+P" in note for note in opened.notes)
    done = on_windows(monkeypatch, winerror=None)
    assert print_route_sheets(desk, DATE, first, printer="Back office").summary.startswith("Sent")
    assert done == [("printto", '"Back office"')]


def test_vans_whose_names_differ_only_in_case_get_files_that_differ_in_more(empty_desk):
    small_day(empty_desk, [{"id": name, "capacity_units": 1} for name in "aA"], [{}, {}])
    paths = write_route_sheets(empty_desk, DATE, "md", separate=True).paths
    assert len({path.casefold() for path in paths}) == 2


def test_the_sheets_command_writes_the_day_or_each_route(routes, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["sheets", DATE, "--out", "day"]) == 0
    assert f"Wrote {len(routes)} route sheets" in capsys.readouterr().out
    text = " ".join(page.extract_text() for page in PdfReader(f"day/route-sheets-{DATE}.pdf").pages)
    assert all(route.driver in text for route in routes)
    assert main(["sheets", DATE, "--format", "html", "--separate", "--out", "each"]) == 0
    assert {file.stem for file in Path("each").iterdir()} == {route.route_id for route in routes}


def report(desk, order, status, at):
    call(desk, "update_delivery_status", {"delivery_id": order, "status": status, "at": at, "date": DATE})


def test_a_van_from_home_loads_collects_and_unloads(empty_desk):
    home = {"start_lat": 14.5, "start_lon": -90.4, "end_lat": 14.5, "end_lon": -90.4}
    orders = [
        {"units": 2, "amounts": {"m3": 0.5}, "collect": {"units": 9}, "window_end": "10:00"},
        {"kind": "pickup", "customer": "Rita", "units": 3, "window_start": "10:00", "window_end": "11:00"},
        {"address": "Door", "pickup_address": "Shop", "pickup_lat": 14.7, "pickup_lon": -90.5, "phone": "5"},
    ]
    orders[2] |= {"customer": "Ben", "pickup_windows": ["12:00-13:00"]}
    (route,) = small_day(empty_desk, [{"id": "V", "capacities": {"m3": 4}, **home}], orders)
    sheet = read_sheet(empty_desk, route.route_id)
    told = [(line.title, line.phone, sheet.other_end(line), sheet.load_at(line)) for line in sheet.lines]
    assert sorted(told) == sorted(
        [
            ("Start", "", "", []),
            ("Load at Yard", "", "", ["2 units, 0.5 m³"]),
            ("", "", "", ["2 units, 0.5 m³", "Collect 9 units"]),
            ("Collect from Rita", "", "", ["Collect 3 units"]),
            ("Collect for Ben", "", ANY, ["Collect 1 unit"]),
            ("Ben", "5", ANY, ["1 unit"]),
            ("Unload at Yard", "", "", ["Unload 12 units"]),
            ("End", "", "", []),
        ]
    )
    ends = [(line.address, sheet.other_end(line).partition(": ")[2], line.window) for line in sheet.lines]
    assert [each for each in ends if each[1]] == [("Shop", "Door", "12:00–13:00"), ("Door", "Shop", "")]
    assert [(title, [each.delivery_id for each in parcels]) for title, parcels, *_ in sheet.loadings] == [
        ("Stop 1: Load at Yard", ["o0"])
    ]
    report(empty_desk, "o1", "delivered", "10:10")
    done = [line.outcome for line in read_sheet(empty_desk, route.route_id).lines if line.delivery_id == "o1"]
    assert done == ["Collected"]


def test_an_order_tried_again_has_two_stops_and_one_parcel(empty_desk):
    (route,) = small_day(empty_desk, [{"id": "V"}], [{"units": 2}, {"window_start": "11:00"}])
    report(empty_desk, "o0", "failed", "09:00")
    report(empty_desk, "o0", "pending", None)
    call(empty_desk, "plan_routes", {"date": DATE, "engine": "savings"})
    report(empty_desk, "o0", "delivered", "12:00")
    sheet = read_sheet(empty_desk, route.route_id)
    tried = [(line.outcome, line.notes) for line in sheet.lines if line.delivery_id == "o0"]
    assert tried == [("Failed", ""), ("Delivered", "Attempt 2.")]
    assert {("Deliveries", "2"), ("Load", "3 units")} <= set(sheet.facts)


@pytest.mark.parametrize("format", ["md", "csv", "html"])
def test_a_sheet_has_the_stand_in_and_the_drivers_details_but_not_the_offices(empty_desk, format):
    order = {"details": {"COD": "62.80"}, "office_details": {"Card": "4111"}}
    (route,) = small_day(empty_desk, [{"id": "V", "driver": "Usual"}], [order])
    call(empty_desk, "save_vehicles", {"vehicles": [{"id": "V", "date": DATE, "driver": "Stand-in"}]})
    content = export_route_sheet(empty_desk, route.route_id, format).content
    assert [word in content for word in ("Stand-in", "62.80", "Usual", "Card")] == [True, True, False, False]


def test_lateness_that_the_plan_allows_is_marked_so(empty_desk):
    small_day(empty_desk, [{"id": "V"}], [{"lat": 14.7, "window_end": "08:10"}])
    planned = call(empty_desk, "plan_routes", {"date": DATE, "engine": "savings", "max_late_min": 30})
    ((alert,),) = (line.alerts for line in read_sheet(empty_desk, planned.routes[0].route_id).lines)
    assert "min late" in alert
    assert "allow" in alert


@pytest.mark.parametrize("format", ["md", "html", "pdf"])
def test_a_loading_list_says_what_the_goods_are(empty_desk, format):
    details = [{"Product": "Dryer", "Floor": "third"}, {"Artikel": "2 × Herd", "Size": "60 × 85"}]
    small_day(empty_desk, [{"id": "A"}], [{"details": each} for each in details])
    file = Path(write_route_sheets(empty_desk, DATE, format).paths[0])
    text = PdfReader(file).pages[0].extract_text() if format == "pdf" else file.read_text(encoding="utf-8")
    listed = text.partition("Loading list")[2]
    assert [each in listed for each in ("Dryer", "2 × Herd", "third", "60 × 85")] == [1, 1, 0, 0]


def test_sheets_come_in_counting_order(empty_desk):
    small_day(empty_desk, [{"id": van, "max_stops": 1} for van in ("T10", "T2")], [{}, {}])
    assert write_route_sheets(empty_desk, DATE, "md").route_ids == [f"{DATE}-T2", f"{DATE}-T10"]
