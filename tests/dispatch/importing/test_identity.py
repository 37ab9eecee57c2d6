"""No order replaces another, and none is doubled."""

import pytest

from dispatch.core.errors import DispatchError
from dispatch.editing.deliveries import save_deliveries
from dispatch.editing.fleet import save_depots, save_vehicles
from dispatch.importing.questions import OpenQuestionsError
from dispatch.office.history import undo
from dispatch.week.closing import close_day
from dispatch.week.planning.tool import plan_routes
from dispatch.week.status import update_delivery_status
from tests.contents import contents

MONDAY, TUESDAY, WEDNESDAY = "2027-03-15", "2027-03-16", "2027-03-17"
DOORS = {"Ann": 1, "Bob": 2, "Cy": 3, "Dee": 4, "Eve": 5}


def sheet(*rows, header="id,customer,weight"):
    """Each row gets its customer's address and location."""
    at = header.split(",").index("customer")
    lines = (f"{row},Elm St {(n := DOORS[row.split(',')[at]])},47.1{n},9.52" for row in rows)
    return "\n".join([f"{header},address,lat,lon", *lines])


def unnumbered(*rows):
    return sheet(*rows, header="customer,weight")


def dated(*rows):
    return sheet(*rows, header="id,customer,weight,date")


def asked(take, *arguments):
    with pytest.raises(OpenQuestionsError) as refusal:
        take(*arguments)
    return [question.key for question in refusal.value.questions]


@pytest.fixture
def plan(empty_desk):
    save_depots(empty_desk, [{"id": "D", "lat": 47.1, "lon": 9.5}])
    save_vehicles(empty_desk, [{"id": "V"}])
    return lambda: plan_routes(empty_desk, MONDAY, engine="savings")


@pytest.fixture
def carry(take, plan, empty_desk, clock):
    def carry():
        take(sheet("1,Ann,10"))
        plan()
        clock.set(f"{MONDAY} 11:00")
        update_delivery_status(empty_desk, delivery_id="1", status="failed", date=MONDAY)
        close_day(empty_desk, MONDAY)

    return carry


def test_a_carried_order_stays_beside_the_next_days_order_of_its_number(take, stored, carry):
    carry()
    for weight in (25, 25, 26):
        take(sheet(f"1,Ann,{weight}"), TUESDAY)
        assert stored("id", "weight_kg", "attempt", date=TUESDAY) == [("1", 10, 2), ("1-new", weight, 1)]


def test_orders_carried_twice_leave_room_for_a_third(take, stored, carry, empty_desk):
    carry()
    take(sheet("1,Ann,25"), TUESDAY)
    close_day(empty_desk, TUESDAY)
    for _ in range(2):
        take(sheet("1,Ann,40"), WEDNESDAY)
        assert stored("weight_kg", date=WEDNESDAY) == [10, 25, 40]


def test_a_carried_order_that_was_renamed_stays_apart(take, stored, carry):
    take(sheet("1,Ann,25"), TUESDAY)
    carry()
    take(sheet("1,Ann,26"), TUESDAY)
    assert stored("id", "weight_kg", date=TUESDAY) == [("1", 26), ("1-2027-03-15", 10)]


@pytest.mark.parametrize(("answer", "weights"), [("same", [10]), ("new", [10, 10])])
def test_a_row_just_like_a_carried_order_is_asked_about_once(take, stored, carry, answer, weights):
    carry()
    assert asked(take, sheet("1,Ann,10"), TUESDAY) == ["carried"]
    take(sheet("1,Ann,10"), TUESDAY, answers={"carried": answer})
    take(sheet("1,Ann,10"), TUESDAY)
    assert stored("weight_kg", date=TUESDAY) == weights


def test_a_save_cannot_make_an_order_another_customers(stored, carry, empty_desk):
    carry()
    with pytest.raises(DispatchError, match=r"deliveries\.0\.id: .*Ann.*carried"):
        save_deliveries(empty_desk, [{"id": "1", "customer": "Bob", "address": "Oak St 7"}], TUESDAY)
    with pytest.raises(DispatchError, match="another id"):
        save_deliveries(empty_desk, [{"id": "1", "address": "Oak St 7", "weight_kg": 25}], TUESDAY)
    save_deliveries(empty_desk, [{"id": "1", "address": "Oak St 7"}], TUESDAY)
    save_deliveries(empty_desk, [{"id": "1", "customer": "Ann Lee", "address": "Ash St 9"}], TUESDAY)
    assert stored("customer", "address", "weight_kg", date=TUESDAY) == [("Ann Lee", "Ash St 9", 10)]


@pytest.mark.parametrize("weight", [1, 25])
@pytest.mark.parametrize("delivered", [False, True])
def test_a_customer_on_a_morning_and_an_afternoon_sheet_is_asked_about(
    take, stored, plan, empty_desk, clock, weight, delivered
):
    morning, afternoon = unnumbered("Ann,1", "Bob,2"), unnumbered(f"Ann,{weight}", "Cy,3")
    take(morning)
    if delivered:
        plan()
        clock.set(f"{MONDAY} 11:00")
        update_delivery_status(empty_desk, stored("id"), "delivered", date=MONDAY)
    assert asked(take, afternoon) == ["repeated"]
    take(afternoon, answers={"repeated": "new"})
    assert (take(morning).unchanged, take(afternoon).unchanged) == (2, 2)
    assert sorted(stored("customer", "weight_kg")) == [("Ann", 1), ("Ann", weight), ("Bob", 2), ("Cy", 3)]


def test_a_row_that_is_said_to_be_the_same_order_updates_it(take, stored):
    take(unnumbered("Ann,1", "Bob,2"))
    take(unnumbered("Ann,5"), answers={"repeated": "same"})
    assert sorted(stored("customer", "weight_kg")) == [("Ann", 5), ("Bob", 2)]


def test_a_sheet_that_grows_through_the_day_asks_nothing(take, stored):
    take(unnumbered("Ann,1", "Bob,2"))
    take(unnumbered("Ann,1", "Bob,7", "Cy,3", "Dee,4", "Eve,5"))
    assert sorted(stored("weight_kg")) == [1, 3, 4, 5, 7]


def test_a_second_sheet_that_also_counts_from_one_replaces_nothing(take, stored):
    morning, afternoon = sheet("1,Ann,1", "2,Bob,2"), sheet("1,Cy,3", "2,Dee,4")
    for each in (morning, afternoon, morning, afternoon.replace("Dee,4", "Dee,9")):
        take(each)
    assert sorted(stored("customer", "weight_kg")) == [("Ann", 1), ("Bob", 2), ("Cy", 3), ("Dee", 9)]


def test_rows_that_were_numbered_afresh_are_the_same_orders(take, stored):
    take(sheet("1,Ann,1", "2,Bob,2", "3,Cy,3"))
    take(sheet("1,Dee,4", "2,Ann,1", "3,Bob,2", "4,Cy,3"))
    assert sorted(stored("customer")) == ["Ann", "Bob", "Cy", "Dee"]


def test_one_row_with_another_customer_and_address_is_asked_about(take, stored):
    take(sheet("1,Ann,1", "2,Bob,2", "3,Cy,3"))
    again = sheet("1,Ann,1", "2,Bob,2", "3,Dee,3")
    assert asked(take, again) == ["repeated"]
    take(again, answers={"repeated": "same"})
    assert stored("customer") == ["Ann", "Bob", "Dee"]


@pytest.mark.parametrize("header", ["id,customer,weight,date", "colour,customer,weight,date"])
def test_an_order_whose_date_changed_moves_with_what_was_typed_here(take, stored, empty_desk, header):
    rows = [f"1,Ann,1,{MONDAY}", f"2,Bob,2,{MONDAY}", f"3,Cy,3,{MONDAY}"]
    take(sheet(*rows, header=header))
    save_deliveries(empty_desk, [{"id": dict(stored("customer", "id"))["Cy"], "notes": "Dog"}], MONDAY)
    before, again = contents(empty_desk), sheet(*rows[:2], f"3,Cy,3,{TUESDAY}", header=header)
    assert take(again, dry_run=True).notes[0].startswith(f"Would move from {MONDAY} to {TUESDAY}")
    result = take(again)
    assert (result.added, result.updated, take(again).unchanged) == (0, 1, 3)
    assert sorted(stored("customer")) == ["Ann", "Bob"]
    assert stored("customer", "notes", date=TUESDAY) == [("Cy", "Dog")]
    undo(empty_desk)
    assert contents(empty_desk) == before


def test_ids_that_repeat_daily_are_no_move(take, stored):
    take(dated(f"1,Ann,1,{MONDAY}", f"2,Bob,2,{MONDAY}"))
    tuesday = f"1,Ann,1,{TUESDAY}", f"2,Bob,5,{TUESDAY}"
    take(dated(*tuesday))
    take(dated(*tuesday, f"1,Ann,1,{WEDNESDAY}", f"2,Bob,2,{WEDNESDAY}"))
    take(sheet("1,Ann,1", "2,Bob,2"), "2027-03-18")
    assert [len(stored("id", date=f"2027-03-{day}")) for day in range(15, 19)] == [2, 2, 2, 2]


@pytest.mark.parametrize(("answer", "left"), [("move", []), ("new", ["1"])])
def test_a_sheet_that_differs_only_in_its_date_is_asked_about(take, stored, answer, left):
    take(dated(f"1,Ann,1,{MONDAY}"))
    assert asked(take, dated(f"1,Ann,1,{TUESDAY}")) == ["moved"]
    take(dated(f"1,Ann,1,{TUESDAY}"), answers={"moved": answer})
    assert (stored("id"), stored("id", date=TUESDAY)) == (left, ["1"])


def test_an_order_leaves_its_route_only_when_the_user_says_so(take, stored, plan):
    take(dated(f"1,Ann,1,{MONDAY}", f"2,Bob,2,{MONDAY}"))
    plan()
    again = dated(f"1,Ann,1,{MONDAY}", f"2,Bob,2,{TUESDAY}")
    assert asked(take, again) == ["moved"]
    take(again, answers={"moved": "move"})
    assert stored("id", "position") == [("1", 1)]
    assert stored("id", "status", date=TUESDAY) == [("2", "pending")]


@pytest.mark.parametrize(
    ("status", "cause"),
    [("in_transit", "is aboard V"), ("delivered", "was delivered"), ("failed", "close"), (None, "close")],
)
def test_what_is_aboard_finished_or_past_does_not_move(take, stored, plan, empty_desk, clock, status, cause):
    take(dated(f"1,Ann,1,{MONDAY}", f"2,Bob,2,{MONDAY}"))
    plan()
    clock.set(f"{MONDAY} 09:00" if status else f"{WEDNESDAY} 09:00")
    if status:
        update_delivery_status(empty_desk, delivery_id="2", status=status, date=MONDAY)
    (rejected,) = take(dated(f"1,Ann,1,{MONDAY}", f"2,Bob,2,{WEDNESDAY}")).rejected
    assert (rejected.column, cause in rejected.cause) == ("date", True)
    assert (sorted(stored("id")), stored("id", date=WEDNESDAY)) == (["1", "2"], [])
