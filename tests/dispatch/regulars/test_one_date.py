"""One date of a standing order is edited, cancelled or moved, whether or not that date is planned."""

import pytest

from dispatch.core.errors import DispatchError
from tests.dispatch.day.days import DATE, NEXT, order, route_id

BREAD = order("K1", 1, customer="Inn", units=4, weekdays="daily")
CAKE = {name: BREAD[name] for name in ("customer", "address", "lat", "lon")} | {"id": "CAKE"}


@pytest.fixture(params=["unplanned", "planned"])
def bakery(office, request):
    office.save_standing_orders(orders=[BREAD, order("K2", 2, weekdays="Mon")])
    if request.param == "planned":
        office.plan()
    return office


def served(office, date=DATE):
    office.plan(date=date)
    return {each.id: each for each in office.list_deliveries(date=date, status="assigned").deliveries}


def test_it_is_edited_for_that_date_alone(bakery):
    saved = bakery.save_deliveries(date=DATE, deliveries=[{"id": "K1", "weight_kg": 120}])
    assert (saved.added, saved.updated) == (0, 1)
    orders = served(bakery)
    assert (list(orders), orders["K1"].weight_kg, orders["K1"].units) == (["K1", "K2"], 120, 4)
    assert served(bakery, NEXT)["K1"].weight_kg == 10


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("update_delivery_status", {"delivery_id": "K1", "status": "cancelled"}),
        ("save_deliveries", {"deliveries": [{"id": "K1", "status": "cancelled"}]}),
        ("remove_records", {"kind": "deliveries", "ids": ["K1"]}),
    ],
)
def test_it_is_called_off_for_that_date_alone_until_that_is_undone(bakery, tool, arguments):
    getattr(bakery, tool)(date=DATE, **arguments)
    assert bakery.plan(dry_run=True).totals.assigned == 1
    assert bakery.plan(date=NEXT, dry_run=True).totals.assigned == 1
    bakery.undo()
    assert list(served(bakery)) == ["K1", "K2"]


def test_it_is_moved_and_goes_beside_the_other_dates_own(bakery):
    bakery.move_delivery(delivery_id=["K1", "K2"], date=DATE, to_date=NEXT)
    assert list(served(bakery)) == []
    assert list(served(bakery, NEXT)) == ["K1", f"K1-{DATE}", "K2"]


def test_it_is_located_by_hand_for_the_later_dates_too(bakery):
    bakery.set_location(delivery_id="K1", date=DATE, location="0.02, 30.03")
    assert [served(bakery, date)["K1"].lat for date in (DATE, NEXT)] == [0.02, 0.02]


def test_a_date_on_which_it_is_not_due_gets_no_blank_order(bakery):
    with pytest.raises(DispatchError, match=f"'K2' is a standing order that has no order on {NEXT}"):
        bakery.save_deliveries(date=NEXT, deliveries=[{"id": "K2", "units": 2}])


@pytest.mark.parametrize("status", ["pending", "cancelled"])
def test_another_order_for_the_same_customer_never_takes_its_place(bakery, status):
    bakery.save_deliveries(date=DATE, deliveries=[CAKE | {"status": status, "weight_kg": 10, "units": 4}])
    assert list(served(bakery)) == ["CAKE"] * (status == "pending") + ["K1", "K2"]


def test_what_has_left_on_paper_stays_as_it_was(office, clock):
    office.save_standing_orders(orders=[BREAD, order("K2", 2, weekdays="daily")])
    office.save_deliveries(date=DATE, deliveries=[order("ONCE", 3), order("RETURN", 4, kind="pickup")])
    office.plan()
    office.issue(route_id(office.record("K1").vehicle_id))
    clock.set(f"{DATE} 14:00")

    office.save_standing_orders(orders=[{"id": "K1", "units": 15}])
    office.remove_records(kind="standing_orders", ids=["K2"])
    assert (office.record("K1").units, office.record("K2").vehicle_id) == (4, office.record("K1").vehicle_id)
    for moment in (f"{DATE} 14:00", f"{NEXT} 14:00"):
        clock.set(moment)
        for name in ("ONCE", "RETURN"):
            with pytest.raises(DispatchError, match="has left the depot"):
                office.remove_records(kind="deliveries", ids=[name], date=DATE)


def test_an_imported_row_for_the_same_customer_is_one_more_order(office):
    office.save_standing_orders(orders=[BREAD])
    office.import_table(date=DATE, content="id,customer,address\nCAKE,Inn,K1 Street\n")
    assert list(served(office)) == ["CAKE", "K1"]


@pytest.mark.parametrize(("answer", "units"), [("same", [7, 8]), ("new", [1, 4, 7, 8])])
def test_a_sheet_that_looks_like_the_round_is_asked_about_once(office, answer, units):
    office.save_standing_orders(orders=[BREAD, order("K2", 2, customer="Shop", weekdays="daily")])
    sheet = "id,customer,address,units\n{0}-1,Inn,K1 Street,7\n{0}-2,Shop,K2 Street,8\n"
    with pytest.raises(DispatchError, match="may be an order that is a standing order of that date"):
        office.import_table(date=DATE, content=sheet.format("MON"))
    office.import_table(date=DATE, content=sheet.format("MON"), answers={"repeated": answer})
    office.import_table(date=NEXT, content=sheet.format("TUE"))
    for date in (DATE, NEXT):
        assert sorted(each.units for each in served(office, date).values()) == units
