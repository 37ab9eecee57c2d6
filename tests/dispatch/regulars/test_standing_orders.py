from dataclasses import replace

import pytest

from dispatch.core.errors import DispatchError
from dispatch.core.weekdays import codes_of, read_weekdays
from tests.dispatch.day.days import DATE, NEXT, Office, at, order

WEDNESDAY, NEXT_MONDAY = "2026-09-09", "2026-09-14"


def regular(name, km, weekdays="Mon-Sat", **fields):
    return order(name, km, weekdays=weekdays, **{"customer": f"Shop {name}"} | fields)


def orders_on(office, date=DATE):
    return {each.id: each for each in office.list_deliveries(date=date).deliveries}


def standing(office, **arguments):
    return office.list_deliveries(date=DATE, standing=True, **arguments).deliveries


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("Mon,Wed,Fri", "mon wed fri"),
        ("mon – Sat", "mon tue wed thu fri sat"),
        ("Sat-Mon", "mon sat sun"),
        ("Mon-Wed-Fri", "mon wed fri"),
        ("Tuesdays and Thurs.", "tue thu"),
        ("Mon to Wed; Sat", "mon tue wed sat"),
        ("weekdays, Sun", "mon tue wed thu fri sun"),
    ],
)
def test_weekdays_are_read_as_people_type_them(text, days):
    assert codes_of(read_weekdays(text)) == days.split()


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({"weekdays": ["mon", "Funday"]}, "orders.0.weekdays: has 'funday', which is not a weekday"),
        ({"weekdays": "T"}, "has 't'"),
        ({"weekdays": "Mon-"}, "should name weekdays"),
        ({"weekdays": None}, "orders.0.weekdays: is required"),
        ({"from_date": NEXT, "until": DATE}, "orders.0.until"),
        ({"date": DATE}, "orders.0.date"),
        ({"pinned_vehicle_id": "V9"}, "orders.0.pinned_vehicle_id: there is no vehicle 'V9'"),
    ],
)
def test_a_bad_field_is_named_and_nothing_is_saved(office, fields, named):
    with pytest.raises(DispatchError, match=named):
        office.save_standing_orders(orders=[regular("A", 1) | fields, regular("B", 2)])
    assert standing(office) == []


def test_a_date_gets_those_that_are_due(office):
    office.save_standing_orders(
        orders=[
            regular("DUE", 1, from_date=DATE, until=DATE, windows=["09:00-10:00"], collect={"units": 2}),
            regular("TUESDAYS", 2, "Tue"),
            regular("LATER", 3, from_date=NEXT),
            regular("OVER", 4, until="2026-09-06"),
            regular("SKIPPED", 5, skip_dates=[DATE]),
        ]
    )
    assert "1 standing order, which planning adds" in office.list_deliveries(date=DATE).note
    assert office.plan().standing_orders_added == 1
    (copy,) = orders_on(office).values()
    assert (copy.id, copy.status, copy.window_end, copy.collect) == ("DUE", "assigned", "10:00", {"units": 2})
    assert [each["id"] for each in standing(office)] == ["DUE", "LATER", "SKIPPED", "TUESDAYS"]
    assert standing(office, query="shop tuesdays", fields=["weekdays"]) == [
        {"id": "TUESDAYS", "weekdays": ["tue"]}
    ]
    assert office.save_standing_orders(orders=standing(office)).unchanged == 4


def test_planning_adds_them_once_in_its_own_step_and_a_dry_run_adds_none(office):
    office.save_standing_orders(orders=[regular("A", 1), regular("B", 2)])
    assert office.plan(dry_run=True).totals.assigned == 2
    assert not orders_on(office)
    office.plan()
    office.undo()
    assert not orders_on(office)
    assert office.plan().standing_orders_added == 2
    assert office.plan().standing_orders_added is None
    assert list(orders_on(office)) == ["A", "B"]


def test_one_that_is_saved_during_the_search_is_in_the_plan(office, empty_desk):
    office.save_standing_orders(orders=[regular("A", 1)])
    late = [regular("B", 2)]

    def meanwhile(*_):
        while late:
            office.save_standing_orders(orders=[late.pop()])

    assert Office(replace(empty_desk, progress=meanwhile)).plan().totals.assigned == 2


def test_what_is_changed_or_removed_for_one_date_stays_so(office):
    office.save_standing_orders(orders=[regular(name, km) for km, name in enumerate("ABC", 1)])
    office.plan()
    office.save_deliveries(date=DATE, deliveries=[{"id": "A", "units": 7}])
    office.remove_records(kind="deliveries", ids=["B"], date=DATE)
    saved = office.save_standing_orders(orders=[{"id": name, "units": 3} for name in "ABC"])
    office.plan()
    office.plan(date=NEXT)
    assert {name: each.units for name, each in orders_on(office).items()} == {"A": 7, "C": 3}
    assert [each.units for each in orders_on(office, NEXT).values()] == [3, 3, 3]
    assert [note.values["ids"] for note in saved.notes if note.code == "left_as_they_are"] == ["A"]


def test_an_edit_reaches_coming_dates_and_never_the_past_or_a_loaded_parcel(office, clock):
    office.save_standing_orders(orders=[regular("A", 1), regular("B", 2), regular("C", 3)])
    for date in (DATE, NEXT, WEDNESDAY):
        office.plan(date=date)
    clock.set(f"{NEXT} 08:01")
    office.dispatch_routes(date=NEXT)
    office.save_standing_orders(
        orders=[{"id": "A", **at(9)}, {"id": "B", "skip_dates": [DATE, NEXT, WEDNESDAY]}, regular("NEW", 4)]
    )
    office.remove_records(kind="standing_orders", ids=["C"])
    for date in (DATE, NEXT):
        assert {name: each.lon for name, each in orders_on(office, date).items()} == {
            name: at(km)["lon"] for km, name in enumerate("ABC", 1)
        }
    assert list(orders_on(office, WEDNESDAY)) == ["A", "NEW"]
    assert office.get_plan(date=WEDNESDAY).totals.distance_km == pytest.approx(18, abs=0.1)
    assert office.plan().standing_orders_added is None

    office.save_standing_orders(orders=[{"id": "B", "skip_dates": None}])
    assert list(orders_on(office, WEDNESDAY)) == ["A", "B", "NEW"]


def test_they_replace_no_order_and_only_one_with_their_id_replaces_them(office):
    office.save_standing_orders(orders=[regular(name, km) for km, name in enumerate("ABCD", 1)])
    sheet = "id,customer,address,units\nA,Shop A,A Street,5\n77,SHOP B,B St.,6\n"
    office.import_table(content=sheet, date=DATE)
    own = [
        order("C", 8, customer="A stranger", address="Far Road"),
        order("X", 4, customer="Shop D", units=9),
    ]
    office.save_deliveries(date=DATE, deliveries=own)
    notes = {note.code: note.values.get("ids") for note in office.plan().notes}
    assert {name: (each.customer, each.units) for name, each in orders_on(office).items()} == {
        "77": ("SHOP B", 6),
        "A": ("Shop A", 5),
        "B": ("Shop B", 1),
        "C": ("A stranger", 1),
        "C-standing": ("Shop C", 1),
        "D": ("Shop D", 1),
        "X": ("Shop D", 9),
    }
    assert notes["second_order"] == "B and 77, D and X"


def test_a_what_if_counts_those_that_are_not_added_yet(office):
    office.save_vehicles(vehicles=[{"id": "V1", "capacity_kg": 25}, {"id": "V2", "active": False}])
    office.save_standing_orders(orders=[regular("A", 1), regular("B", 2)])
    assert not office.evaluate_insertion(date=DATE, new_delivery=order("U", 3)).options[0].feasible
    light = order("U", 3, weight_kg=5)
    (offer,) = office.evaluate_insertion(date=DATE, new_delivery=light).options
    assert offer.added_km == pytest.approx(2, abs=0.05)
    assert not orders_on(office)

    office.commit_insertion(date=DATE, new_delivery=light, vehicle_id="V1")
    assert office.record("U").eta == offer.eta
    assert office.plan().totals.assigned == 3


def test_a_location_that_is_chosen_on_one_date_holds_for_later_ones(office):
    office.save_standing_orders(
        orders=[regular("A", 1), {"id": "B", "address": "Lost 1", "weekdays": "daily"}]
    )
    office.plan()
    for name, km in (("A", 5), ("B", 6)):
        office.set_location(delivery_id=name, date=DATE, location="{lat}, {lon}".format(**at(km)))
    office.plan(date=NEXT)
    assert [each.lon for each in orders_on(office, NEXT).values()] == pytest.approx(
        [at(5)["lon"], at(6)["lon"]]
    )


def test_it_also_holds_for_the_dates_that_have_their_copy_already(office):
    office.save_standing_orders(orders=[regular("A", 1)])
    for date in (DATE, NEXT):
        office.plan(date=date)
    office.set_location(delivery_id="A", date=DATE, location="{lat}, {lon}".format(**at(5)))
    assert office.record("A", NEXT).lon == pytest.approx(at(5)["lon"])


@pytest.mark.parametrize(
    ("edit", "address", "km"),
    [
        ({"units": 3}, "A Street", 1),
        (at(7), "A Street", 7),
        ({"address": "A Street, back door"}, "A Street, back door", 1),
        ({"address": "New Road", **at(7)}, "A Street", 7),
    ],
)
def test_no_edit_overwrites_a_point_that_was_moved_for_one_date(office, edit, address, km):
    office.save_standing_orders(orders=[regular("A", 1)])
    for date in (DATE, NEXT):
        office.plan(date=date)
    office.save_deliveries(date=DATE, deliveries=[{"id": "A", **at(5)}])
    office.save_standing_orders(orders=[{"id": "A", **edit}])
    moved = office.record("A")
    assert (moved.address, moved.lon, moved.units) == (address, at(5)["lon"], edit.get("units", 1))
    assert office.record("A", NEXT).lon == at(km)["lon"]


def test_a_vehicle_that_has_gone_does_not_stop_planning(office):
    office.save_standing_orders(orders=[regular("A", 1, pinned_vehicle_id="V2")])
    office.remove_records(kind="vehicles", ids=["V2"])
    assert office.plan().totals.assigned == 1


def test_a_new_one_with_the_id_of_a_removed_one_is_added_beside_the_copy_that_stayed(office):
    office.save_standing_orders(orders=[regular("A", 1) | {"id": None}])
    office.plan()
    office.save_deliveries(date=DATE, deliveries=[{"id": "SO-1", "units": 7}])
    office.remove_records(kind="standing_orders", ids=["SO-1"])
    office.save_standing_orders(orders=[regular("B", 2) | {"id": None}])
    office.plan()
    assert [each.customer for each in orders_on(office).values()] == ["Shop A", "Shop B"]


def test_one_that_is_removed_and_entered_again_is_not_doubled(office):
    office.save_standing_orders(orders=[regular("A", 1)])
    office.plan()
    office.save_deliveries(date=DATE, deliveries=[{"id": "A", "units": 7}])
    office.remove_records(kind="standing_orders", ids=["A"])
    office.save_standing_orders(orders=[regular("A", 1)])
    office.plan()
    assert {name: each.units for name, each in orders_on(office).items()} == {"A": 7}


def test_a_copy_that_its_sheet_moves_to_another_date_is_not_doubled_there(office):
    office.save_standing_orders(orders=[regular("A", 1)])
    office.plan()
    for date in (DATE, NEXT):
        sheet = f"id,customer,address,date\nA,Shop A,A Street,{date}\n"
        office.import_table(content=sheet, answers={"moved": "move"})
    office.plan(date=NEXT)
    assert not orders_on(office)
    assert list(orders_on(office, NEXT)) == ["A"]
