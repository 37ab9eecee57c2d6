"""Under a header that no vocabulary has, values that matter are used or asked about."""

import pytest

from dispatch.editing.fleet import save_depots, save_vehicles
from tests.dispatch.importing.sheets import ACCEPT, keys, sheet


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("Zork", ("09.00", "13.30")),
        ("Zork", ("0900", "1330")),
        ("Zork", ("9-11am", "after 2pm")),
        ("Tags", ("09:00-11:00", "")),
        ("Zork", ("2027-03-16", "2027-03-17")),
        ("Zork", ("12,5", "7")),
        ("Zork", ("12 kg", "7 kg")),
        ("Zork", ("Del", "Coll")),
        ("Zork", ("L", "A")),
        ("Zork", ("Delivery", "Fetch")),
        ("Zork", ("", "Cancelled")),
        ("Stornowunsch Zork", ("nein", "ja")),
        ("Cancellation reason", ("", "moved house")),
        ("Zork delivered", ("no", "yes")),
        ("Zork", ("Our truck", "Will call")),
        ("Zork status", ("Live", "Dead")),
        ("Visit", ("2027-03-16", "2027-03-17")),
    ],
)
def test_a_column_that_may_matter_is_asked_about(take, header, cells):
    assert keys(take, sheet(header, *cells))[0] == f"column:{header}"


def test_a_pair_of_rising_times_takes_one_answer(take, stored):
    content = sheet("Zork;Blip", "9;12", "13;17")
    assert keys(take, content) == ["column:Zork", "column:Blip"]
    take(content, answers={"layout": "accept"})
    assert sorted(stored("window_start", "window_end")) == [
        ("09:00", "12:00"),
        ("13:00", "17:00"),
    ]


def test_the_time_beside_a_start_is_the_end(take, stored):
    take(sheet("Between;and", "08.30;10.00"), answers={"layout": "accept"})
    assert stored("window_start", "window_end") == [("08:30", "10:00")]


def test_streets_and_the_later_of_two_dates_need_no_header(take, stored):
    take(
        "Name;Zork;Date;Blip\nAda;1 Mill Lane;2027-03-08;2027-03-15\nBo;2 Park Road;2027-03-09;2027-03-16",
        answers={"layout": "accept"},
    )
    assert stored("customer", "address") == [("Ada", "1 Mill Lane")]


def test_initials_under_a_type_are_kinds(take, stored):
    take(sheet("Tipo", "C", "R"))
    assert sorted(stored("kind")) == ["delivery", "pickup"]


@pytest.mark.parametrize(
    ("header", "cell"),
    [
        ("Notes", "Cancelled by phone on Friday"),
        ("Notes", "Ne pas livrer!"),
        ("Status", "Awaiting payment"),
        ("Status", "Cancelled - no stock"),
        ("Status", "Label done"),
        ("Status", "Not home"),
    ],
)
def test_words_that_may_call_an_order_off_are_asked_about(take, stored, header, cell):
    content = sheet(header, "", cell)
    assert keys(take, content) == [f"value:{cell}"]
    take(content, answers={f"value:{cell}": "skip"})
    assert stored("customer") == ["Name 1"]


def test_a_line_number_is_not_the_id(take, stored):
    content = "No;Zork;Address;Item;Qty\n1;X501;1 Elm St;Tea;2\n2;X501;1 Elm St;Jam;3\n1;X502;2 Oak St;Tea;1"
    assert keys(take, content) == ["column:Zork"]
    take(content, answers={"column:Zork": "id"})
    assert stored("id", "units") == [("X501", 5), ("X502", 1)]


def test_stop_numbers_that_start_again_on_each_route_lose_no_order(take, stored):
    take("Route;No;Address\nA;1;1 Mill Lane\nA;2;2 Mill Lane\nB;1;3 Park Road")
    assert len(stored("address")) == 3


def test_totals_with_a_currency_are_no_order(take):
    assert not take(sheet("COD", "4,50 €") + "\nTotal;;4,50 €").rejected


@pytest.mark.parametrize("cell", ["410,5", "45", "CB", "yes", "owes £4", "Visa 4242"])
def test_what_may_be_money_stays_in_the_office(take, stored, cell):
    take(sheet("Kg;Zork", f"3;{cell}"))
    assert stored("details", "office_details") == [(None, {"Zork": cell})]


def test_the_driver_sees_what_is_to_be_done_at_the_door(take, stored):
    take(sheet("Take old unit;Zork", "yes;Tulips"))
    assert stored("details") == [{"Take old unit": "yes", "Zork": "Tulips"}]


def test_an_amount_that_no_vehicle_carries_is_named_even_when_the_user_chose_it(take, empty_desk):
    save_depots(empty_desk, [{"id": "D", "lat": 47.1, "lon": 9.5}])
    save_vehicles(empty_desk, [{"id": "V"}])
    notes = take(sheet("Kegs", "2"), mapping={"Kegs": "amounts.kegs"}).notes
    assert any("'Kegs' stay unassigned" in note for note in notes)


def test_a_code_that_joins_items_is_asked_about_where_there_is_no_id(take):
    assert keys(take, "Zork;Address;Item\nX501;1 Elm St;Tea\nX501;1 Elm St;Jam") == ["column:Zork"]


def test_a_tick_under_return_cancels_nothing(take, stored):
    take(sheet("Retour", "ja"))
    assert stored("status") == ["pending"]


@pytest.mark.parametrize("header", ["Raciones", "Portionen", "Meals"])
def test_portions_are_parcels_only_when_the_user_says_so(take, stored, header):
    content = sheet(header, "120")
    assert keys(take, content) == [f"column:{header}"]
    take(content, answers=ACCEPT)
    assert stored("units", "details") == [(1, {header: "120"})]
    take(content, answers={f"column:{header}": "units"})
    assert stored("units") == [120]


def test_portions_beside_parcels_are_text_for_the_driver(take, stored):
    take(sheet("Raciones;Bandejas", "120;4"))
    assert stored("units", "details") == [(4, {"Raciones": "120"})]


@pytest.mark.parametrize(
    ("header", "note", "shown"),
    [
        ("Private Notes", "Slow payer. Gate code is 4411#, owes 300", {"To get in": "gate code 4411#"}),
        ("Interne Bemerkung", "Türcode: B1290", {"To get in": "turcode B1290"}),
        ("Private Notes", "Asked for the gate code, owes 300", None),
    ],
)
def test_of_private_notes_the_driver_sees_only_a_door_code(take, stored, header, note, shown):
    take(sheet(header, note))
    assert stored("details", "office_details") == [(shown, {header: note})]
    take(sheet(header, note), mapping={header: "office_details"})
    assert stored("details") == [None]
