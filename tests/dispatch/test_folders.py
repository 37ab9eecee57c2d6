import os
from itertools import product
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dispatch.core.catalog import call
from dispatch.core.errors import DispatchError
from dispatch.files.folders import export_folder, file_name, inbox_folder, readable_file, write_file
from dispatch.office.preferences import update_settings

DATE = "2026-08-30"


@pytest.fixture
def outside(tmp_path, desk):
    """A file beside the two folders, each of which holds a link to it and a link to its folder."""
    file = tmp_path / "home" / "inbox-private" / "wages.csv"
    file.parent.mkdir()
    file.write_text("private")
    for folder in (inbox_folder(desk), export_folder(desk)):
        folder.mkdir()
        (folder / "link.csv").symlink_to(file)
        (folder / "linked").symlink_to(file.parent, target_is_directory=True)
    return file


@pytest.mark.skipif(os.name != "posix", reason="links need a privilege")
@pytest.mark.parametrize(
    "path",
    [
        "../inbox-private/wages.csv",
        "a/../../inbox-private/wages.csv",
        "{}",
        "link.csv",
        "linked/wages.csv",
        ".",
    ],
)
def test_a_host_cannot_leave_its_folders(host_desk, outside, path):
    with pytest.raises(DispatchError, match="read only from the inbox"):
        readable_file(host_desk, path.format(outside))
    with pytest.raises(DispatchError, match="write only to the export"):
        write_file(host_desk, path.format(outside), b"overwritten")
    assert outside.read_text() == "private"


def test_a_host_is_not_told_whether_a_file_outside_exists(host_desk):
    with pytest.raises(DispatchError, match="read only from the inbox"):
        readable_file(host_desk, "../no-such-file")


def test_a_host_reads_its_inbox_and_writes_its_exports(host_desk):
    inbox_folder(host_desk).mkdir()
    (file := inbox_folder(host_desk) / "orders.csv").write_text("id\n1")
    assert readable_file(host_desk, "orders.csv") == readable_file(host_desk, file) == file
    written = write_file(host_desk, "day/sheet.md", b"sheet")
    assert written == export_folder(host_desk) / "day" / "sheet.md"
    assert [each.read_bytes() for each in written.parent.iterdir()] == [b"sheet"]


def test_the_dispatcher_may_use_any_file_within_the_limit(desk, tmp_path):
    file = write_file(desk, tmp_path / "anywhere.csv", b"x" * 2_000_001)
    assert readable_file(desk, file) == file
    with pytest.raises(DispatchError, match="the limit is 2 MB"):
        readable_file(desk, file, 2_000_000)


def test_the_database_is_out_of_reach_even_inside_the_folders(desk, host_desk):
    update_settings(desk, inbox_folder=str(desk.path.parent), export_folder=str(desk.path.parent))
    with pytest.raises(DispatchError, match="database itself"):
        readable_file(host_desk, "routedesk.db")
    for writer, ending in product((desk, host_desk), ("-wal", ".spool", ".SPOOL-wal", "::$DATA")):
        with pytest.raises(DispatchError, match="database itself"):
            write_file(writer, f"routedesk.db{ending}", b"")


def test_a_file_that_another_program_holds_is_named_and_kept(desk, monkeypatch):
    def as_on_windows(*paths):
        raise PermissionError(13, "Access is denied")

    file = write_file(desk, "day.csv", b"old")
    monkeypatch.setattr(Path, "replace", as_on_windows)
    with pytest.raises(DispatchError, match=r"day\.csv cannot be replaced. Close it"):
        write_file(desk, "day.csv", b"new")
    assert [each.read_bytes() for each in file.parent.iterdir()] == [b"old"]


def test_a_draft_takes_its_folders_rights_and_a_denied_folder_is_tried_once(desk, tmp_path, monkeypatch):
    """Windows gives a folder made with the mode 0o700, and all that is made in it, to its owner alone."""
    modes = []

    def denied(path, mode):
        modes.append(mode)
        raise PermissionError(13, "Access is denied")

    monkeypatch.setattr(os, "mkdir", denied)
    with pytest.raises(DispatchError, match="Access is denied"):
        write_file(desk, tmp_path / "day.csv", b"")
    assert modes == [0o777]


@pytest.mark.parametrize("path", ["a\x00b", "x" * 5000, "\ud800"], ids=["null", "long", "surrogate"])
def test_an_impossible_name_is_a_message(host_desk, path):
    with pytest.raises(DispatchError):
        readable_file(host_desk, path)
    with pytest.raises(DispatchError):
        write_file(host_desk, path, b"")


@given(st.lists(st.text("/\\.:_ aV1é\x00~") | st.text(), min_size=2, max_size=2, unique=True))
def test_ids_become_distinct_plain_file_names(ids):
    names = list(map(file_name, ids))
    assert names[0] != names[1]
    assert all(0 < len(name.encode()) < 230 and not set(name) & set("/\\.:~\x00 ") for name in names)


def test_the_tools_keep_a_host_to_its_folders(desk, host_desk, tmp_path):
    (secret := tmp_path / "secret.csv").write_text("id,date\n1,2030-01-01\n")
    with pytest.raises(DispatchError, match="read only from the inbox"):
        call(host_desk, "import_table", {"path": str(secret)})
    bad_row = {"content": "id,date,weight_kg\n1,2030-01-01,-1\n2,2030-01-01,1\n", "dry_run": True}
    with pytest.raises(DispatchError, match="write only to the export"):
        call(host_desk, "import_table", bad_row | {"save_rejected": "../../secret.csv"})

    vehicle = "/../../../van"
    call(host_desk, "save_vehicles", {"vehicles": [{"id": vehicle, "depot_id": "SUR", "capacity_units": 5}]})
    plan = call(host_desk, "plan_routes", {"date": DATE, "vehicle_ids": [vehicle], "engine": "savings"})
    sheet = call(host_desk, "export_route_sheet", {"route_id": plan.routes[0].route_id, "format": "pdf"})
    assert Path(sheet.path).is_relative_to(export_folder(desk))
    assert sorted(tmp_path.iterdir()) == [desk.path.parent, secret]
    assert secret.read_text().startswith("id,date\n")


@pytest.mark.skipif(os.name != "posix", reason="file modes")
def test_every_folder_made_for_a_file_is_private(host_desk):
    file = write_file(host_desk, "march/monday/day.csv", b"")
    assert [folder.stat().st_mode & 0o777 for folder in file.parents[:3]] == [0o700] * 3
