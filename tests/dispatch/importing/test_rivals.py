"""Columns that compete for one field, and questions that need not be asked."""

import pytest

from tests.dispatch.importing.sheets import keys

SETS = "Ref;QQ Name;QQ Street;QQ No;QQ City;ZZ Name;ZZ Street;ZZ No;ZZ City\n"
DOORS = [("Ann", "Mill Lane 4, Leeds"), ("Bob", "Park Lane 5, Hull")]


def sheet(header, *cells):
    rows = [f"J{at};Name {at};{at} Mill Lane;{cell}" for at, cell in enumerate(cells, 1)]
    return "\n".join([f"Job;Customer;Address;{header}", *rows])


@pytest.mark.parametrize("owner", ["QQ", "Sender"])
def test_the_address_that_never_changes_is_the_senders(take, stored, owner):
    rows = "R101;Us;Yard Road;1;York;Ann;Mill Lane;4;Leeds\nR102;Us;Yard Road;1;York;Bob;Park Lane;5;Hull"
    take(SETS.replace("QQ", owner) + rows, answers={"layout": "accept"})
    assert stored("customer", "address") == DOORS


def test_two_addresses_of_unknown_owners_are_one_question(take, stored):
    rows = "R101;Pat;Bank Road;1;York;Ann;Mill Lane;4;Leeds\nR102;Sam;Cash Road;2;Ely;Bob;Park Lane;5;Hull"
    assert len(take(SETS + rows, dry_run=True).questions) == 1
    take(SETS + rows, answers={"column:QQ Street": "office_details", "column:ZZ Street": "address"})
    assert stored("customer", "address") == DOORS


@pytest.mark.parametrize(
    "content",
    [
        "Customer street;Customer no;Customer city;Delivery street;Delivery no;Delivery city\n"
        "Bank Road;1;York;Mill Lane;4;Leeds",
        "Customer address;Town;Postcode;Delivery address\nBank Road 1;York;YO1;Mill Lane 4, Leeds",
        "Customer address;Customer town;Delivery address;Town\nBank Road 1;York;Mill Lane 4;Leeds",
        "Address;City;Customer city;County\nMill Lane 4;Leeds;York;NULL",
    ],
)
def test_the_parts_of_two_addresses_are_not_mixed(take, stored, content):
    take(content)
    assert stored("address") == ["Mill Lane 4, Leeds"]


def test_the_day_of_delivery_outranks_the_day_of_dispatch(take, stored):
    take(sheet("Ship date;Delivery date", "2027-03-15;", "2027-03-15;2027-03-16"))
    assert (stored("id"), stored("id", date="2027-03-16")) == (["J1"], ["J2"])


@pytest.mark.parametrize("header", ["New delivery date", "Zorked"])
def test_a_second_date_on_some_rows_is_asked_about_and_leaves_the_others(take, stored, header):
    content = sheet(f"Delivery date;{header}", "2027-03-16;", "2027-03-16;2027-03-17")
    assert keys(take, content) == [f"column:{header}"]
    take(content, answers={f"column:{header}": "date"})
    assert (stored("id", date="2027-03-16"), stored("id", date="2027-03-17")) == (["J1"], ["J2"])


def test_what_only_closed_rows_hold_is_not_asked_about(take):
    header = "Status;Type;Zork"
    assert keys(take, sheet(header, "Open;Delivery;", "Cancelled;Blip;09:30")) == []
    assert len(keys(take, sheet(header, "Open;Delivery;", "Open;Blip;09:30"))) == 3


@pytest.mark.parametrize(("header", "cell", "kg"), [("Weight;UOM", "500;g", 0.5), ("Peso (q.li)", "2", 200)])
def test_a_weight_takes_the_unit_beside_or_above_it(take, stored, header, cell, kg):
    take(sheet(header, cell))
    assert stored("weight_kg") == [kg]


def test_the_driver_sees_products_without_their_prices(take, stored):
    take(sheet("Products", "Name: Tea, Qty: 2, Unit Price: 4.50"))
    assert stored("details") == [{"Products": "Name: Tea, Qty: 2"}]


def test_the_driver_sees_an_amount_only_where_it_is_to_be_collected(take, stored):
    take(sheet("Amount;COD", "12.50;yes", "8.00;no"))
    assert stored("details", "cash") == [({"COD": "yes"}, 12.5), ({"COD": "no"}, None)]


def test_a_shipping_code_after_the_town_is_no_id(take, stored):
    take("Order Number;Shipping Address;Shipping City;Shipping Code\nS1;4 Mill Lane;Leeds;LS6")
    assert stored("id", "address") == [("S1", "4 Mill Lane, LS6 Leeds")]
