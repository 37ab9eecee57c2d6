"""Rows that belong to one order."""

import pytest

from tests.dispatch.importing.sheets import keys

SHOPIFY = """\
Name,Id,Lineitem quantity,Lineitem name,Shipping Name,Shipping Address1,Shipping City,Billing City
#1001,5501,2,Tea,Ann,5 Elm St,Salem,Boston
#1001,,3,Cups,,,,
#1002,5502,1,Tea,Bob,7 Oak St,Salem,Boston
"""


def test_shopify_items_add_up_to_orders(take, stored):
    assert take(SHOPIFY).mapping["Billing City"] == "office_details"
    assert stored("id", "customer", "address", "units") == [
        ("#1001", "Ann", "5 Elm St, Salem", 5),
        ("#1002", "Bob", "7 Oak St, Salem", 1),
    ]


def test_an_orders_total_repeated_on_its_items_counts_once(take, stored):
    take("Order,SKU,Quantity,Total weight,Address\n1,tea,2,9,Elm 5\n1,cup,3,9,Elm 5\n")
    assert stored("units", "weight_kg") == [(5, 9)]


def test_a_bad_item_keeps_its_whole_order_out(take, stored):
    assert take(SHOPIFY.replace(",3,", ",some,")).rejected_count == 2
    assert stored("id") == ["#1002"]


def test_an_item_that_has_gone_is_not_loaded_again(take, stored):
    take("Order,Address,Item,Item quantity,Item status\n1,Elm St 5,Jam,2,fulfilled\n1,,Tea,3,pending\n")
    assert stored("address", "units", "items") == [("Elm St 5", 3, {"Tea": 3})]


def test_a_pickup_and_a_delivery_with_one_id_are_one_order(take, stored):
    take(
        "id,type,address,boxes\n1,P,1 Mill Rd,2\n1,D,5 Elm St,2\n"
        "2,D,7 Oak St,4\n2,P,7 Oak St,9\n3,P,9 Ash St,1\n"
    )
    assert stored("kind", "pickup_address", "units", "collect") == [
        ("shipment", "1 Mill Rd", 2, None),
        ("delivery", None, 4, {"units": 9}),
        ("pickup", None, 1, None),
    ]


def test_items_unite_their_skills_notes_times_and_products(take, stored):
    take(
        "Ref,Address,Article,Quantity,kg,Minutes on site,Requires,Comment\n"
        "9,Elm St 5,Sofa,1,60,25,lift,Third floor\n9,Elm St 5,Lamp,2,4,5,wiring,Test it\n"
    )
    assert stored("weight_kg", "service_min", "skills", "notes", "items") == [
        (64, 30, ["lift", "wiring"], "Third floor; Test it", {"Sofa": 1, "Lamp": 2})
    ]


@pytest.mark.parametrize(("answer", "weight"), [("piece", 25), ("line", 10), ("order", 5)])
def test_a_weight_that_is_the_same_on_every_item_is_asked_about(take, stored, answer, weight):
    content = "id,address,product,qty,weight\n1,Elm St 5,Jam,2,5\n1,Elm St 5,Tea,3,5\n"
    assert keys(take, content) == ["per"]
    take(content, answers={"per": answer})
    assert stored("weight_kg") == [weight]


def test_a_weight_for_each_box_is_asked_about(take, stored):
    content = "id,address,Boxes,Weight per box\n1,Elm St 5,3,8\n"
    assert keys(take, content) == ["per"]
    take(content, answers={"per": "piece"})
    assert stored("weight_kg") == [24]


def test_a_summary_row_is_not_added_to_its_items(take, stored):
    take("Order;Address;Item;Qty;Line kg\nA1;1 Mill Lane;;5;9\nA1;;Tea;2;4\nA1;;Jam;3;5")
    assert stored("units", "weight_kg") == [(5, 9)]


def test_details_keep_the_order_of_their_columns_however_many_items_there_are(take, stored):
    take("Order,Address,Product,Floor\nA,Elm 5,Oven,2\nA,Elm 5,Hob,2\nB,Oak 7,Oven,3\n")
    assert [list(details) for details in stored("details")] == [["Product", "Floor"]] * 2
