"""Items and cash in a table of orders, and what changed hands in a table of results."""

import pytest

from dispatch.editing.deliveries import save_deliveries
from dispatch.importing.tool import import_table
from dispatch.office.exporting import export_day
from dispatch.week.planning.tool import plan_routes
from tests.dispatch.importing.sheets import ACCEPT, DATE, proposals, sheet


@pytest.mark.parametrize(
    ("header", "cells", "cash"),
    [
        ("cash", ("62.80", "0"), [62.8, None]),
        ("COD amount", ("€ 1.094,20", "-"), [1094.2, None]),
        ("Nachnahme (CHF)", ("12,5", ""), [12.5, None]),
        ("Cash", ("yes", "no"), [None, None]),
        ("COD", ("1", "0"), [None, None]),
        ("COD", ("20", "card"), [None, None]),
        ("Balance", ("120.00", "8.00"), [None, None]),
        ("Balance due", ("120.00", ""), [120, None]),
        ("Cód. Cliente", ("900", ""), [None, None]),
        ("COD", ("900", "901"), [None, None]),
        ("COD fee", ("2.00", "2.00"), [None, None]),
        ("Cash deposit", ("20.00", ""), [None, None]),
        ("COD;Deposit", ("yes;20.00", "no;5.00"), [None, None]),
        ("Amount due;Paid", ("20.00;yes", "30.00;no"), [None, 30]),
        ("cash;Payment status", ("20.00;Paid", "30.00;unpaid"), [None, 30]),
        ("To pay;Payment method", ("20.00;prepaid", "30.00;cash", "5.00;Invoice"), [None, 30, None]),
        ("COD;Total;Paid", ("yes;20.00;yes", "yes;30.00;no"), [None, 30]),
        ("Zahlung;Betrag CHF", ("Rechnung;193.50", "bar;43.00"), [None, 43]),
        ("Zahlung;Betrag CHF", ("Rechnung;193", "bar;43"), [None, 43]),
        ("Payment;Amount", ("cash;2", "card;3"), [None, None]),
        ("Payment;Total;Paid", ("cash;20.00;yes", "cash;30.00;no"), [None, 30]),
        ("Paid;Total", ("cash;20.00", "card;30.00"), [None, None]),
    ],
)
def test_only_a_plain_amount_to_collect_becomes_the_cash(take, stored, header, cells, cash):
    assert not take(sheet(header, *cells)).rejected
    assert [amount for _, amount in sorted(stored("customer", "cash"))] == cash


def test_the_driver_sees_no_amount_of_an_order_that_is_paid(take, stored):
    take(sheet("COD amount;Paid", "20.00;yes"))
    assert stored("cash", "details", "office_details") == [
        (None, None, {"COD amount": "20.00", "Paid": "yes"})
    ]


@pytest.mark.parametrize("now", ["70.00", ""])
def test_an_amount_that_was_imported_as_a_text_goes_when_it_is_read_as_cash(take, stored, now):
    take(sheet("COD amount", "62.80", "5.00"), mapping={"COD amount": "details"})
    take(sheet("COD amount", now, "5.00"), mapping={"COD amount": "cash"})
    assert min(stored("customer", "cash", "details")) == ("Name 1", 70 if now else None, None)


def test_cash_and_items_replace_the_texts_that_an_order_had_for_them(take, stored, empty_desk):
    details = {"COD": "62.80", "Items": "6 Rye", "Floor": "3"}
    save_deliveries(empty_desk, [{"id": "1", "address": "1 Mill Lane", "details": details}], DATE)
    take('id,address,COD amount,Items\n1,1 Mill Lane,70.00,"2 Rye, 1 Bun"\n')
    assert stored("cash", "details") == [(70, {"Floor": "3"})]


def test_an_orders_lines_become_its_items_and_its_cash_counts_once(take, stored):
    rows = "1,1 Mill Lane,Rye,2,9.50\n1,1 Mill Lane,Bun,3,9.50\n1,1 Mill Lane,Rye,1,\n"
    rows += "2,2 Mill Lane,Rye,1,4.00\n2,2 Mill Lane,Bun,1,5.00\n"
    result = take(f"Order,Address,Product,Quantity,COD\n{rows}")
    assert stored("items", "cash", "details") == [({"Rye": 3, "Bun": 3}, 9.5, None)]
    assert "differs between the lines" in result.rejected[0].cause


@pytest.mark.parametrize(
    ("cells", "items"),
    [
        (("16 Rolls, 6 Rye", "2 Rye", "Cake"), [{"Rolls": 16, "Rye": 6}, {"Rye": 2}, None]),
        (("3 Seater sofa", "Bed"), [None, None]),
    ],
)
def test_a_column_of_counted_products_becomes_the_items(take, stored, cells, items):
    take(sheet("Items", *cells))
    assert [each for _, each in sorted(stored("customer", "items"))] == items


@pytest.fixture
def planned(take, fleet, empty_desk, clock):
    rows = "".join(f"{n},47.1{n},9.5,2,20,6,4,3\n" for n in range(1, 6))
    take(f"id,lat,lon,units,cash,items.Rye loaf,items.Bun,collect.units\n{rows}")
    plan_routes(empty_desk, DATE, engine="savings")
    clock.set(f"{DATE} 15:00")


@pytest.mark.parametrize("kind", ["results", "deliveries"])
def test_results_say_what_was_paid_collected_and_returned(take, stored, planned, kind):
    content = (
        "Order;Status;COD;Cash received (CHF);Empties;Not taken\n1;done;20;12,50;2;2 x rye loaf, 1 Bun\n"
        "2;failed;20;0;0;\n3;done;20;;;1\n4;;20;20.-;;\n5;done;20;;;Rye loaf: 6, Bun: 4\n"
    )
    (rejected,) = take(content, kind=kind).rejected
    assert (rejected.line, rejected.cause) == (4, "could count units or items; write it like 1 Rye loaf")
    assert stored("status", "cash_received", "collected", "returned") == [
        ("delivered", 12.5, {"units": 2}, {"Rye loaf": 2, "Bun": 1}),
        ("failed", None, None, None),
        ("in_transit", None, None, None),
        ("delivered", 20, None, None),
        ("failed", None, None, None),
    ]
    assert take(content, kind=kind).unchanged == 4
    assert take(content.replace("12,50", "13"), kind=kind).updated == 1


def test_a_cell_that_may_mean_none_does_not_pass_for_all_that_was_due(take, stored, planned):
    rows = "1,done,n/a,\n2,done,20,none\n3,failed,NaN,-\n4,done,,\n5,,-,-\n"
    result = take(f"Order,Status,Cash received,Empties\n{rows}", kind="results")
    assert [(each.line, each.cause[:12]) for each in result.rejected] == [
        (2, "is no amount"),
        (3, "is no amount"),
    ]
    assert stored("status") == ["in_transit", "in_transit", "failed", "delivered", "in_transit"]


def test_an_order_that_the_sheet_now_has_as_paid_keeps_the_cash_of_its_delivery(take, stored, planned):
    take("id,status\n1,done\n", kind="results")
    take("id,lat,lon,cash,Paid\n1,47.11,9.5,20,yes\n2,47.12,9.5,20,yes\n")
    assert stored("cash", "cash_received")[:2] == [(20, 20), (None, None)]


def test_a_column_that_may_be_the_cash_due_is_asked_about(take, stored, planned):
    content = "Order,Status,Cash\n1,done,15\n"
    assert proposals(take, content, kind="results") == {"column:Cash": "cash_received"}
    take(content, kind="results", answers=ACCEPT)
    assert stored("cash_received")[0] == 15


@pytest.mark.parametrize("kind", ["results", "deliveries"])
def test_an_export_with_outcomes_comes_back_unchanged(take, stored, planned, empty_desk, kind):
    take("id,status,cash_received,collected.units,returned.Bun\n1,done,5,0,2\n2,done,,,\n", kind="results")
    fields = ("items", "cash", "units", "weight_kg", "collect", "cash_assumed", "collected", "returned")
    before = stored(*fields)
    assert before[0][-2:] == ({"units": 0}, {"Bun": 2})
    result = import_table(empty_desk, path=export_day(empty_desk, DATE).path, kind=kind)
    assert (result.rejected, stored(*fields)) == ([], before)
