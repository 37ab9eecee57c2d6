"""What is not certain about a layout is one question, with a proposal for each doubt."""

import pytest

from dispatch.core.errors import DispatchError
from dispatch.editing.fleet import save_vehicles
from dispatch.importing.questions import OpenQuestionsError
from tests.dispatch.importing.sheets import ACCEPT, proposals, sheet


@pytest.mark.parametrize(
    ("header", "cells", "column", "proposed"),
    [
        ("Service", ("031", "031"), "Service", "office_details"),
        ("Delivery time max", ("3", "2"), "Delivery time max", "office_details"),
        ("Qty", ("0", "0"), "Qty", "office_details"),
        ("Order", ("77", "77", "77"), "Order", "office_details"),
        ("Order ID;Order number", ("9001;S-101", "9002;S-102"), "Order number", "id"),
        ("ActualZorkWeight", ("4", "7"), "ActualZorkWeight", "weight_kg"),
        ("Assembly (min)", ("30", "90"), "Assembly (min)", "service_min"),
        ("Zip;Zork", ("9494;Schaan", "9490;Vaduz"), "Zork", "city"),
    ],
)
def test_a_reading_that_is_not_certain_is_proposed(take, header, cells, column, proposed):
    assert proposals(take, sheet(header, *cells)) == {f"column:{column}": proposed}


def test_one_answer_accepts_and_corrects_and_is_remembered(take, stored):
    content = sheet("Zork kg;Status", "4;Pending Billing", "5;Blip", "6;Cancelled on Friday", "7;Pending")
    assert proposals(take, content) == {
        "column:Zork kg": "weight_kg",
        "value:Pending Billing": "skip",
        "value:Blip": "deliver",
        "value:Cancelled on Friday": "cancel",
    }
    with pytest.raises(OpenQuestionsError):
        take(content)
    assert stored("id") == []
    take(content, answers=ACCEPT | {"value:Blip": "skip"})
    assert sorted(stored("weight_kg", "status")) == [(6, "cancelled"), (7, "pending")]
    assert take(content).set_aside == {"cancelled": 1, "skipped": 2}


def test_numbered_addresses_are_never_merged(take, stored):
    content = (
        "Name;Street 1;City 1;Street 2;City 2\nAnn;1 Elm St;Ely;9 Oak St;Hull\nBo;2 Elm St;Ely;8 Oak St;York"
    )
    assert proposals(take, content) == {"column:Street 1": "address", "column:Street 2": "office_details"}
    take(content, answers={"column:Street 1": "pickup_address", "column:Street 2": "address"})
    assert sorted(stored("pickup_address", "address"))[0] == ("1 Elm St, Ely", "9 Oak St, Hull")


def test_certain_columns_and_harmless_text_need_no_answer(take, stored):
    take(sheet("Kg;Zork;Status", "4;Tulips;Not delivered", "5;Roses;Open"))
    assert sorted(stored("weight_kg")) == [4, 5]


def test_one_customer_may_have_many_addresses(take, stored):
    take("Customer;Address\nCoop;1 Elm St\nCoop;2 Oak St\nCoop;3 Ash St")
    assert stored("customer") == ["Coop"] * 3


def test_accepting_does_not_cover_what_a_correction_brings_up(take, stored):
    content = sheet("Zork;Blip;Status", "4;7;Flub", "5;8;Open")
    assert proposals(take, content) == {"column:Zork": "units", "value:Flub": "deliver"}
    answers = ACCEPT | {"column:Zork": "details"}
    with pytest.raises(OpenQuestionsError, match="column:Blip"):
        take(content, answers=answers)
    assert stored("id") == []
    (question,) = take(content, answers={"column:Zork": "details"}, dry_run=True).questions
    take(content, answers=answers | {"layout": question.options[0].value})
    assert sorted(stored("units")) == [7, 8]


def test_a_standing_acceptance_does_not_cover_a_later_files_doubts(take):
    take(sheet("Status", "Flub", "Blip"), answers=ACCEPT)
    with pytest.raises(OpenQuestionsError, match="value:Zork"):
        take(sheet("Status", "Flub", "Zork"), answers=ACCEPT)


def test_an_answer_that_is_no_option_is_refused(take):
    with pytest.raises(OpenQuestionsError, match="'value:Blue' with 'deliver'"):
        take("id,address,status\n1,Elm St 5,Blue\n")
    with pytest.raises(DispatchError, match="cannot be 'perhaps'"):
        take("id,address,status\n1,Elm St 5,Blue\n", answers={"value:Blue": "perhaps"})


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("Zork", ("9 Bank Road", "8 Cash Road")),
        ("Old address", ("9 Bank Road", "8 Cash Road")),
        ("Delivery date;Zork", ("2027-03-15;2026-01-20", "2027-03-15;")),
        ("Window;Zork", ("08:00-10:00;09:15", "08:00-10:00;09:30")),
        ("Window;Zork", ("08:00-10:00;14:00-16:00", "08:00-10:00;")),
        ("Zork", ("Done", "")),
        ("Label done", ("yes", "no")),
        ("Holiday hamper", ("yes", "no")),
        ("Cancellation zork", ("24 hours", "")),
        ("Zork cancelled", ("yes", "yes")),
        ("Notes", ("Ring first if the lift is cancelled", "Do not cancel")),
    ],
)
def test_proposals_that_are_accepted_unread_leave_plain_orders_as_they_are(take, stored, header, cells):
    take(sheet(header, *cells), answers=ACCEPT)
    assert sorted(stored("address", "kind", "status")) == [
        (f"{number} Mill Lane", "delivery", "pending") for number in (1, 2)
    ]
    assert set(stored("window_end")) == {"10:00" if "Window" in header else None}


@pytest.mark.parametrize("header", ["Zork;Name;Address", "Zork address;Name;Shipping address"])
def test_an_address_before_the_customers_does_not_replace_it(take, stored, header):
    take(f"{header}\n9 Bank Road;Ann;1 Mill Lane\n8 Cash Road;Bo;2 Mill Lane", answers=ACCEPT)
    assert sorted(stored("address", "kind")) == [("1 Mill Lane", "delivery"), ("2 Mill Lane", "delivery")]


def test_no_van_is_sent_to_collect_from_a_customer_who_collects(take, stored):
    take(sheet("Click and collect", "yes", "no", "no"), answers=ACCEPT)
    assert sorted(stored("customer", "kind")) == [("Name 2", "delivery"), ("Name 3", "delivery")]


@pytest.mark.parametrize("note", ["Customer cancelled on Friday", "Do not deliver!"])
def test_a_note_that_calls_an_order_off_is_proposed_so(take, note):
    assert proposals(take, sheet("Notes", "", note)) == {f"value:{note}": "skip"}


@pytest.mark.parametrize(("capacity", "unit"), [(900, "g"), (12_000, "kg")])
def test_a_weight_that_a_vehicle_can_carry_is_not_proposed_as_grams(take, fleet, empty_desk, capacity, unit):
    save_vehicles(empty_desk, [{"id": "007", "capacity_kg": capacity}])
    assert proposals(take, sheet("Weight", "2400", "3100")) == {"weight_unit": unit}
