"""What is not certain about a layout is one question, with a proposal for each doubt."""

import pytest

from dispatch.importing.questions import OpenQuestionsError

ACCEPT = {"layout": "accept"}


def sheet(header, *cells):
    rows = [f"Name {at};{at} Mill Lane;{cell}" for at, cell in enumerate(cells, 1)]
    return "\n".join([f"Customer;Address;{header}", *rows])


def proposals(take, content):
    (question,) = take(content, dry_run=True).questions
    return {doubt.key: doubt.options[0].value for doubt in question.doubts or [question]}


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
