from pathlib import Path

import pytest

from console.cli import main
from data.records.deliveries import deliveries_on, put_deliveries
from data.records.orders import AttemptRow
from dispatch.core.limits import RESULT_CHARS
from dispatch.editing.deliveries import save_deliveries
from dispatch.importing.tool import import_table
from dispatch.office.history import list_activity, undo
from tests.contents import contents
from tests.dispatch.importing.sheets import DATE

HEADER = "id,address,lat,lon,weight,from\n"
GOOD = [f"{n},Long Road {n},47.{100 + n}1,9.52,{n},08:00\n" for n in range(1, 101)]
BAD = {
    10: "11,Long Road 11,9.52,47.1111,11,08:00\n",
    20: "21,Long Road 21,47.1211,9.52,-4,08:00\n",
    30: "31,Long Road 31,47.1311,9.52,31,after lunch\n",
}
THREE_BAD = HEADER + "".join(BAD.get(index, row) for index, row in enumerate(GOOD))
NO_IDS = "Customer,Address,Boxes\nAnn,Elm St 5,1\nAnn,Elm St 5,2\nBob,Oak St 7,1\nCy,Ash St 9,1\n"


def test_good_rows_go_in_bad_ones_are_listed_and_the_mended_file_adds_no_duplicates(take, stored):
    result = take(THREE_BAD)
    assert (result.added, result.rejected_count) == (97, 3)
    assert [(each.line, each.column, each.value) for each in result.rejected] == [
        (12, "lat", "9.52"),
        (22, "weight", "-4"),
        (32, "from", "after lunch"),
    ]
    assert "swapped; it is probably 47.1111, 9.52" in result.rejected[0].cause
    mended = take(HEADER + "".join(GOOD))
    assert (mended.added, mended.unchanged, len(stored("id"))) == (3, 97, 100)


@pytest.mark.parametrize(
    ("point", "cause"),
    [
        ("0,0", "0, 0"),
        ("-90.51,14.6", "probably 14.6, -90.51"),
        ("95,100", "latitude runs to 90"),
        ("14.6,", "both"),
    ],
)
def test_a_point_that_cannot_be_meant_is_rejected(take, point, cause):
    assert cause in take(f"id,lat,lon\n1,{point}\n").rejected[0].cause


def test_rejected_rows_make_a_file_to_mend(take, stored):
    file = Path(take(THREE_BAD, save_rejected="mend.csv").rejected_file)
    text = file.read_text("utf-8-sig")
    assert text.splitlines()[2] == "weight: is negative,21,Long Road 21,47.1211,9.52,-4,08:00"
    assert take(text.replace("-4", "4")).added == 1
    assert len(stored("id")) == 98


def test_a_mended_second_order_for_one_door_does_not_replace_the_first(take, stored):
    text = Path(take(NO_IDS.replace("5,2", "5,two"), save_rejected="mend.csv").rejected_file).read_text(
        "utf-8-sig"
    )
    take(text.replace("two", "2"))
    assert sorted(stored("customer", "units"))[:2] == [("Ann", 1), ("Ann", 2)]
    assert take(NO_IDS).unchanged == 4


def test_a_repeated_id_is_rejected(take, stored):
    (rejected,) = take("id,address\n1,Elm St 5\n1,Oak St 7\n").rejected
    assert (rejected.line, stored("address")) == (3, ["Elm St 5"])
    assert "line 2" in rejected.cause


def test_importing_again_applies_only_what_the_sheet_changed(take, stored, empty_desk):
    sheet = "id,address,lat,lon,weight,notes\n1,Elm St 5,42.5,-70.9,{},{}\n2,Oak St 7,,,1,\n".format
    take(sheet(3, "Ring"))
    by_hand = [{"id": "1", "lat": 42.6, "lon": -70.8}, {"id": "2", "lat": 42.7, "lon": -70.7, "notes": "Dog"}]
    save_deliveries(empty_desk, by_hand, DATE)
    result = take(sheet(4, ""))
    assert stored("lat", "weight_kg", "notes") == [(42.6, 4, None), (42.7, 1, "Dog")]
    assert "Changes made here to 1 were kept" in result.notes[0]


def alter(desk, **columns):
    with desk.write():
        put_deliveries(desk.db, [row._replace(**columns) for row in deliveries_on(desk.db, DATE)])


def test_importing_again_resets_no_work(take, stored, empty_desk):
    take("id,address,weight,status\n1,Elm St 5,3,pending\n")
    alter(empty_desk, status="delivered", attempts=(AttemptRow("delivered", 36_000),))
    take("id,address,weight,status\n1,Elm St 5,9,pending\n")
    assert stored("status", "finished_at", "weight_kg") == [("delivered", "10:00", 3)]


def test_a_sheet_that_reuses_yesterdays_numbers_leaves_yesterday_alone(take, stored):
    take("id,address\n1,Elm St 5\n")
    take("id,address\n1,Oak St 7\n", date="2027-03-16")
    assert (stored("address"), stored("address", date="2027-03-16")) == (["Elm St 5"], ["Oak St 7"])


def test_an_order_carried_over_keeps_its_number_against_a_new_sheet(take, stored, empty_desk):
    save_deliveries(empty_desk, [{"id": "1", "address": "Elm St 5"}], DATE)
    alter(empty_desk, carried_from="2027-03-14", attempt=2)
    for _ in range(2):
        take("id,address\n1,Oak St 7\n")
        assert stored("id", "address") == [("1", "Elm St 5"), ("1-new", "Oak St 7")]


@pytest.mark.parametrize(
    ("again", "added", "updated"),
    [
        ("Customer,Address,Boxes\nCy,Ash St 9,1\nAnn,Elm St 5,2\nBob,Oak St 7,1\nAnn,Elm St 5,1\n", 0, 0),
        (NO_IDS.replace("7,1", "7,6"), 0, 1),
        (NO_IDS.replace("Oak St 7", "Pine Road 70"), 0, 1),
        (NO_IDS.replace("Bob", "Robert"), 0, 1),
        (NO_IDS.replace("Oak St", "OAK STREET"), 0, 1),
        (NO_IDS + "Bob,Fir St 1,1\n", 1, 0),
        ("Customer,Address,Boxes\nBob,Fir St 1,1\n", 1, 0),
    ],
    ids=["sorted", "load", "address", "customer", "spelling", "another branch", "another sheet"],
)
def test_rows_without_ids_are_recognised_when_they_come_again(take, stored, again, added, updated):
    take(NO_IDS)
    result = take(again)
    assert (result.added, result.updated, len(stored("id"))) == (added, updated, 4 + added)


def test_a_slip_mended_in_a_bare_address_list_is_the_same_delivery(take, stored):
    take("Address\nElm Street 5\nOka Street 7\nAsh Street 9\n")
    take("Address\nElm Street 5\nOak Street 7\nAsh Street 9\nAsh Street 11\n")
    assert sorted(stored("address")) == ["Ash Street 11", "Ash Street 9", "Elm Street 5", "Oak Street 7"]


def test_the_first_import_removes_the_sample_in_one_undoable_step(desk):
    before, events = contents(desk), list_activity(desk).total
    result = import_table(desk, content=THREE_BAD, date=DATE)
    assert any(note.startswith("Removed the sample data") for note in result.notes)
    assert list_activity(desk).total == events + 1
    undo(desk)
    assert contents(desk) == before


@pytest.mark.parametrize(
    "arguments",
    [
        {"content": THREE_BAD, "dry_run": True},
        {"content": HEADER + BAD[20]},
        {"content": "Name,Address\nMain,Elm St 5\n", "kind": "depots"},
    ],
)
def test_a_dry_run_or_a_sheet_of_only_bad_rows_changes_nothing(desk, arguments):
    before = contents(desk)
    assert import_table(desk, date=DATE, **arguments).rejected
    assert contents(desk) == before


def test_a_host_gets_a_result_that_it_can_hold(host_desk):
    sheet = "id,address,weight\n" + "".join(f"{n},Long Road {n},heavy\n" for n in range(2000))
    result = import_table(host_desk, content=sheet, date=DATE, dry_run=True)
    assert result.rejected_count == 2000
    assert len(result.model_dump_json()) < RESULT_CHARS
    assert any("Only the first of 2,000" in note for note in result.notes)


def test_the_command_asks_by_naming_its_options_and_then_reports(tmp_path, capsys):
    file = tmp_path / "day.csv"
    file.write_text("Ref,Date,Where,Weight,Colour\n1,3/9/2027,Elm St 5,2,red\n2,3/9/2027,Oak St 7,x,red\n")
    command = ["import", str(file), "--column", "Where=address"]
    assert main(command) == 1
    assert "--date-order dmy  (3 September 2027)" in capsys.readouterr().err
    assert main([*command, "--date-order", "dmy", "--rejected", str(tmp_path / "mend.csv")]) == 0
    printed = capsys.readouterr().out
    assert "Imported 1 delivery for 2027-09-03, with 1 row rejected" in printed
    assert "Line 3, column 'Weight', value 'x': is not a number" in printed
    assert "Kept for the driver (details): Colour" in printed
    assert "Oak St 7" in (tmp_path / "mend.csv").read_text("utf-8")
