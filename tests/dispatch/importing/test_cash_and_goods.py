"""Items and cash in a table of orders, and what changed hands in a table of results."""

import pytest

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
    ],
)
def test_only_a_plain_amount_to_collect_becomes_the_cash(take, stored, header, cells, cash):
    assert not take(sheet(header, *cells)).rejected
    assert [amount for _, amount in sorted(stored("customer", "cash"))] == cash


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
