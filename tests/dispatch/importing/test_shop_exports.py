"""A shop's export has payers, prices, and orders that are not to be delivered."""

import pytest

from tests.dispatch.importing.sheets import keys

SHOP = """\
order_no,order_status,billing_name,billing_phone,billing_street,billing_town,ship_name,ship_street,\
ship_town,product,qty,card,cash on delivery,order_notes,customer_note
71,processing,Pia Payer,555 0100,3 Bank Row,Hull,Gus Guest,8 Fern Walk,Ely,Jam,2,**** 4242,12.50,Paid,Knock
71,processing,Pia Payer,555 0100,3 Bank Row,Hull,Gus Guest,8 Fern Walk,Ely,Tea,1,**** 4242,12.50,Paid,Knock
72,refunded,Ray Own,555 0101,4 Bank Row,Hull,Ray Own,4 Bank Row,Hull,Jam,1,,,,
73,completed,Ray Own,555 0101,4 Bank Row,Hull,Ray Own,4 Bank Row,Hull,Jam,1,,,,
74,on-hold,Ray Own,555 0101,4 Bank Row,Hull,Ray Own,4 Bank Row,Hull,Jam,1,,,,
"""


def test_a_shops_order_goes_to_its_recipient_and_the_driver_has_only_the_payers_phone(take, stored):
    result = take(SHOP)
    assert (result.added, result.set_aside) == (1, {"cancelled": 1, "delivered": 1, "held": 1})
    assert stored("id", "status") == [("71", "pending"), ("72", "cancelled")]
    assert stored("customer", "address", "phone", "units", "notes", "items", "cash", "details")[0] == (
        *("Gus Guest", "8 Fern Walk, Ely", "555 0100", 3, "Knock"),
        *({"Jam": 2, "Tea": 1}, 12.5, None),
    )
    assert {"Pia Payer", "3 Bank Row", "**** 4242"} <= set(stored("office_details")[0].values())


def test_the_user_chooses_what_the_driver_sees_once_for_a_layout(take, stored):
    take(SHOP, mapping={"billing_name": "details", "product": "office_details"})
    take(SHOP, date="2027-03-16")
    assert stored("details", "items", date="2027-03-16")[0] == ({"billing_name": "Pia Payer"}, None)


@pytest.mark.parametrize(
    ("answer", "expected"), [("billing", [("Pia Payer", "3 Bank Row, Hull")]), ("skip", [])]
)
def test_the_payers_address_is_used_only_when_the_user_says_so(take, stored, answer, expected):
    content = "\n".join(SHOP.splitlines()[:3]).replace("Gus Guest,8 Fern Walk,Ely", ",,")
    assert keys(take, content) == ["no_address"]
    take(content, answers={"no_address": answer})
    assert stored("customer", "address") == expected


def test_an_order_that_the_shop_cancels_later_is_cancelled_here(take, stored):
    take(SHOP)
    take(
        SHOP.replace("processing", "cancelled").replace("Jam,2", "Jam,none left"),
        answers={"layout": "accept"},
    )
    assert stored("status", "units")[0] == ("cancelled", 3)


@pytest.mark.parametrize(
    ("column", "open_value", "closed_value", "reason"),
    [
        ("Payment status", "completed", "voided", "cancelled"),
        ("Financial status", "partially_refunded", "refunded", "cancelled"),
        ("Canceled on", "", "2027-03-12 09:14", "cancelled"),
        ("Date shipped", "", "03/13/27", "delivered"),
        ("Estado del envío", "No entregado", "Entregado", "delivered"),
        ("État", "Paiement accepté", "Brouillon", "held"),
        ("Versandart", "Kurier", "Selbstabholung", "not_shipped"),
        ("Item requires shipping", "true", "false", "not_shipped"),
        ("Withdrawn", "", "x", "cancelled"),
        ("Notes", "Not cancelled", "CANCELLED", "cancelled"),
        ("Active", "yes", "no", "held"),
        ("Stop type", "drop-off", "depot", "depot"),
        ("isDepot", "0", "1", "depot"),
    ],
)
def test_what_is_no_open_order_is_counted_and_not_planned(
    take, stored, column, open_value, closed_value, reason
):
    result = take(f"id,address,{column}\n1,Elm St 5,{open_value}\n2,Oak St 7,{closed_value}\n")
    assert result.set_aside == {reason: 1}
    assert [name for name, status in stored("id", "status") if status == "pending"] == ["1"]


def test_a_refunded_amount_of_nothing_cancels_nothing(take, stored):
    take("id,address,Refunded amount\n1,Elm St 5,0.00\n")
    assert stored("status", "details") == [("pending", None)]


def test_a_purchase_date_is_not_the_day_of_delivery(take, stored):
    take("Venda;Data;Endereço;Número;Produto;Qtd\n5;11/03/2027 18:23;Rua Sete;90;Mel;1\n;;;;Chá;4\n")
    assert stored("address", "units") == [("Rua Sete 90", 5)]
    assert keys(take, "id,Date,address\n6,2027-03-11,Elm St 5\n") == ["column:Date"]
    assert keys(take, "id,Order date,address\n6,2027-03-11,Elm St 5\n", date=None) == ["date"]


def test_a_shops_promise_in_days_is_no_window(take, stored):
    take(
        "id,address,earliest-ship-date,latest-ship-date\n1,Elm St 5,2027-03-13T08:00:00,2027-03-17T06:59:59\n"
    )
    assert stored("window_start", "window_end") == [(None, None)]


def test_a_date_and_a_slot_are_found_among_an_orders_attributes(take, stored):
    take('id,address,Attributes\n1,Elm St 5,"Delivery date: 2027/03/18\nDelivery slot: 1-3pm"\n')
    assert stored("window_start", date="2027-03-18") == ["13:00"]


def test_a_customers_type_and_an_invoices_due_date_are_not_the_orders(take, stored):
    take("Invoice no,Customer type,Address,Due date\n1,P,Elm St 5,2027-04-20\n")
    assert stored("kind") == ["delivery"]
