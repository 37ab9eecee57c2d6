"""A reading is also judged by what it would do to the file."""

import pytest

from tests.dispatch.importing.sheets import ACCEPT, proposals, sheet


@pytest.mark.parametrize(
    ("header", "cells", "column", "proposed"),
    [
        ("Ship", ("false", "false"), "Ship", "office_details"),
        ("Status", ("shipped", "shipped", "open"), "Status", "status"),
        ("Status;Shipping status", ("closed;unshipped", "open;unshipped"), "Status", "payment_status"),
        ("Kg;Building", ("4;North", "5;South"), "Building", "address2"),
        ("Date", ("2027-03-09", "2027-03-10"), "Date", "office_details"),
        ("Ship date", ("2027-03-09", "", ""), "Ship date", "fulfilled"),
        ("Zork sales to take back", ("4", "2"), "Zork sales to take back", "collect.units"),
    ],
)
def test_a_reading_with_a_doubtful_effect_is_asked_about(take, header, cells, column, proposed):
    assert proposals(take, sheet(header, *cells)) == {f"column:{column}": proposed}


def test_rows_that_another_column_tells_apart_are_not_joined_unasked(take, stored):
    content = "ID;Name;Address;Item;Zork\nA7;Ann;1 Elm St;Tea;Z-501\nA7;Ann;1 Elm St;Jam;Z-502"
    assert proposals(take, content) == {"column:ID": "id"}
    take(content, answers={"column:Zork": "id"})
    assert stored("id") == ["Z-501", "Z-502"]


def test_words_for_no_limit_reject_no_row(take, stored):
    take(sheet("Priority;Window start;Window end", "ASAP;Now;Anytime", "Normal;09:00;11:00"))
    assert sorted(stored("priority")) == [0, 1]


def test_cash_and_directions_reach_the_driver_and_a_length_is_no_count(take, stored):
    take(sheet("To collect €;Tips how to find;Item length", "20;Red gate;30"))
    (details,) = stored("details")
    assert (stored("cash"), details["Tips how to find"]) == ([20], "Red gate")
    assert stored("units") != [30]


@pytest.mark.parametrize(
    ("header", "cells", "key", "proposed"),
    [
        ("Service", ("03", "03"), "column:Service", "office_details"),
        ("Weight;Note;Zork", ("22;Ring;LB", "5;;LB"), "column:Zork", "weight_unit"),
        ("Zork;Deliver by", ("2027-03-15 09:00;2027-03-15 12:00",), "column:Zork", "window_start"),
        ("Zork (seconds)", ("1200", "600"), "column:Zork (seconds)", "service_min"),
        ("Zork", ("Schaan", "Vaduz"), "column:Zork", "city"),
        ("Due date;Zork", ("2027-03-26;2027-03-15",), "column:Zork", "date"),
        ("Total;Refunded amount", ("$9.50;$9.50", "$4.00;$0.00"), "column:Refunded amount", "cancelled"),
        ("Pause?", ("Away until May", ""), "column:Pause?", "on_hold"),
        ("Status", ("Draft", "Draft", "Open"), "value:Draft", "skip"),
    ],
)
def test_values_that_change_the_plan_are_not_passed_over(take, header, cells, key, proposed):
    assert proposals(take, sheet(header, *cells)) == {key: proposed}


def test_an_address_that_says_the_customer_collects_is_asked_about(take):
    assert proposals(take, "Name,Address\nAnn,1 Elm St\nBo,Will call") == {"value:Will call": "skip"}


def test_a_charge_is_no_parcel_and_a_time_may_have_lost_its_zero(take, stored):
    take("Order,Address,Product,Qty,Earliest time\nA1,1 Elm St,Tea,2,8.3\nA1,1 Elm St,Freight,1,8.3")
    ((units, start),) = stored("units", "window_start")
    assert (units, start) == (2, "08:30")


def test_the_time_in_a_pickups_date_is_the_pickups(take, stored):
    content = "Pickup date,Pickup address,Address\n2027-03-15 09:30,2 Oak St,1 Elm St"
    take(content, answers=ACCEPT)
    ((windows, start),) = stored("pickup_windows", "window_start")
    assert (windows[0].start, start) == ("09:30", None)


@pytest.mark.parametrize(
    ("content", "address"),
    [
        ("Tipo de vía;Nombre vía;Número;Población\nPaseo;del Río;8;Soria", "Paseo del Río 8, Soria"),
        ("Tipo de vía;Calle;Número;Población\nPaseo;Paseo del Río;8;Soria", "Paseo del Río 8, Soria"),
        ("House number;Street name;Street type;City\n8;Elm;Road;Perth", "8 Elm Road, Perth"),
    ],
)
def test_the_kind_of_street_joins_its_name(take, stored, content, address):
    take(content)
    assert stored("address") == [address]


def test_a_shops_fee_is_not_proposed_as_a_time(take, stored):
    take(sheet("Billing name;Billing city;Billing phone;Shipping", "Ann;Ely;;6.00", "Bo;Ely;;6.00"))
    assert stored("window_end") == [None, None]


def test_cash_to_collect_is_not_taken_for_billing(take, stored):
    take(sheet("Valor da cobrança", "12,50"))
    assert stored("cash") == [12.5]


@pytest.mark.parametrize("header", ["Verschickt am", "Geliefert am", "Storniert am", "Shipped on"])
def test_an_order_with_a_day_of_closing_is_not_planned_again(take, stored, header):
    take(sheet(header, "2027-03-09", "", ""))
    pending = {name for name, status in stored("customer", "status") if status == "pending"}
    assert pending == {"Name 2", "Name 3"}
