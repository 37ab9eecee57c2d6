"""Ride limits, first and last stops, crews, and routes that end at another depot."""

import pytest

from dispatch.core.errors import DispatchError
from tests.dispatch.day.days import DATE, NEXT, at, line, order, route_id, van


def shipment(name, from_km, to_km, **fields):
    pickup = {f"pickup_{axis}": degrees for axis, degrees in at(from_km).items()}
    return order(name, to_km, kind="shipment", **pickup, **fields)


def remedies(office):
    (left_out,) = office.get_plan(date=DATE).unassigned
    return left_out, {remedy.kind: remedy for remedy in left_out.remedies}


def sheet(office):
    return office.export_route_sheet(route_id=route_id("V1"), format="md", preview=True).content


def test_a_ride_that_is_too_long_on_a_direct_run_says_by_how_much_and_can_be_lengthened(office):
    office.set_up([van("V1")], [order("MEAL", 19, max_ride_min=30)])
    office.plan()
    left_out, offered = remedies(office)
    assert left_out.reason == "Even on a direct run it would ride 38 min (V1), and it may ride 30 min."
    assert (
        offered["longer_ride"].description
        == "Raise its longest ride by 10 min, to 40 min: V1 serves it at 08:38."
    )

    assert office.apply(offered["longer_ride"]).summary.startswith("With its longest ride set to 40 min, ")

    assert "Deliver by 08:40: it may ride 40 min." in sheet(office)


@pytest.mark.parametrize("rule", [{"max_ride_min": 30, "window_start": "12:00"}, {"ready_at": "11:20"}])
def test_a_driver_who_starts_with_the_shift_is_told_when_the_loading_really_begins(office, rule):
    office.set_up([van("V1", leave_at_shift_start=True)], [order("MEAL", 5, **rule)], load_min=10)
    office.plan()
    assert "**Start work:** 08:00\n- **Load from:** 11:20\n- **Leave:** 11:30" in sheet(office)


@pytest.mark.parametrize(("late", "verb"), [(shipment("MEAL", 2, 5), "collect"), (order("MEAL", 5), "load")])
def test_a_pickup_or_reload_that_is_put_off_for_a_ride_tells_the_driver_to_wait(office, late, verb):
    meal = late | {"max_ride_min": 30, "window_start": "12:00"}
    office.set_up([van("V1", max_trips=2)], [order("D1", 1, window_end="08:30"), meal])
    office.plan()
    waiting = office.route("V1").stops[1]
    assert waiting.departure == "11:30"
    assert sheet(office).count("Do not") == 1 and f"Do not {verb} before {waiting.eta}." in sheet(office)


def test_meals_that_cannot_ride_together_get_a_second_trip(office):
    office.set_up([van("V1")], [order("EAST", 10, max_ride_min=30), order("WEST", -10, max_ride_min=30)])
    office.plan()
    left_out, offered = remedies(office)
    assert (left_out.reason_code, left_out.reason) == (
        "max_ride",
        "The best place with room and time for it would make its ride (at most 30 min), or another order's, "
        "too long.",
    )
    assert office.evaluate_insertion(date=DATE, delivery_id=left_out.delivery_id).reason == left_out.reason

    office.apply(offered["extra_trip"])

    assert (office.steps("V1")[1], office.route("V1").violations) == ("load", [])


def test_a_ride_counts_from_the_loading_on_a_running_day_and_only_force_lengthens_it(office, clock):
    office.set_up([van("V1")], [*line(2), order("MEAL", 5, max_ride_min=30), order("FAR", 12)])
    office.by_hand(V1=["D1", "D2", "MEAL", "FAR"])
    clock.set(f"{DATE} 08:07")
    office.report("D1")
    move = {"delivery_id": "FAR", "position": 3}
    with pytest.raises(DispatchError, match="MEAL rides 23 min too long"):
        office.move_delivery(**move)
    assert [each.cause for each in office.move_delivery(**move, force=True).violations] == ["max_ride"]
    office.undo()

    clock.set(f"{DATE} 08:29")  # with no report of D2

    (risk,) = office.stored().at_risk
    assert (risk.delivery_id, risk.window_end, risk.eta, risk.ride) == ("MEAL", "08:30", "08:40", True)


def test_a_shipment_rides_from_its_reported_pickup_even_through_a_breakdown(office, clock):
    office.set_up([van("V1"), van("V2")], [shipment("BLOOD", 10, 15, max_ride_min=30)])
    office.by_hand(V1=["BLOOD"])
    clock.set(f"{DATE} 08:40")
    office.report("BLOOD", "in_transit", at="08:35")
    office.mark_vehicle_out_of_service(vehicle_id="V1")

    (left_out,) = office.reassign_deliveries(delivery_ids=["BLOOD"]).unassigned

    assert left_out.reason == "Even on a direct run it would ride 40 min (V2), and it may ride 30 min."


def test_a_pickup_that_is_being_driven_to_starts_the_ride_for_a_new_order(office, clock):
    office.set_up([van("V1")], [shipment("BLOOD", 10, 15, max_ride_min=12)])
    office.by_hand(V1=["BLOOD"])
    clock.set(f"{DATE} 08:00")
    office.dispatch_routes(date=DATE)

    (option,) = office.evaluate_insertion(date=DATE, new_delivery=order("BOX", 12, kind="pickup")).options

    assert (option.feasible, option.position) == (True, 3)


def test_first_and_last_stops_are_kept_and_a_second_first_one_has_remedies(office):
    orders = [order("D1", 1, sequence="last"), order("D2", 2), order("D3", 3, sequence="first", priority=1)]
    office.set_up([van("V1")], [*orders, order("D4", 4, sequence="first")])
    office.plan()
    assert office.steps("V1") == ["D3", "D2", "D1"]
    assert "First stop of its trip." in sheet(office)
    with pytest.raises(DispatchError, match="D3 is out of turn, and must be first on its trip"):
        office.move_delivery(delivery_id="D2", position=1, date=DATE)
    left_out, offered = remedies(office)
    assert (
        left_out.reason == "It must be the first stop of its trip, and no trip has that place free in time."
    )
    assert {"drop_sequence", "extra_trip"} <= offered.keys()

    office.apply(offered["drop_sequence"])

    assert office.steps("V1") == ["D3", "D4", "D2", "D1"]


@pytest.mark.parametrize(("made", "new"), [({"sequence": "last"}, {}), ({}, {"sequence": "first"})])
def test_a_trip_that_has_ended_or_begun_goes_by_the_depot_for_a_pickup_out_of_turn(office, clock, made, new):
    office.set_up([van("V1")], [order("D1", 5, **made)])
    office.plan()
    clock.set(f"{DATE} 08:00")
    office.dispatch_routes(date=DATE)

    office.commit_insertion(date=DATE, vehicle_id="V1", new_delivery=order("BOX", 6, kind="pickup", **new))

    assert (office.steps("V1"), office.route("V1").violations) == (["D1", "load", "BOX"], [])


def test_a_vehicle_that_delivers_first_says_when_that_leaves_a_pickup_out(office):
    orders = [
        order("D1", 1, window_start="10:00", priority=1),
        order("BOX", 2, kind="pickup", window_end="09:00"),
    ]
    office.set_up([van("V1", deliveries_first=True)], orders)
    office.plan()

    left_out, offered = remedies(office)

    assert left_out.reason_code == "deliveries_first"
    office.apply(offered["later_window"])
    assert office.steps("V1") == ["D1", "BOX"]


def test_a_job_for_two_never_goes_to_a_lone_driver_unless_a_second_person_joins_for_the_day(office):
    office.set_up([van("V1")], [order("SOFA", 3, crew=2)])
    office.plan()
    left_out, offered = remedies(office)
    assert left_out.reason == "It needs 2 people, and the largest crew allowed has 1 (V1)."
    assert offered["extra_vehicle"].description.startswith("Add a vehicle like V1 with 2 people for the day")
    with pytest.raises(DispatchError, match="V1 needs 1 more person for SOFA"):
        office.move_delivery(delivery_id="SOFA", vehicle_id="V1", date=DATE, force=True)

    office.apply(offered["larger_crew"])

    assert [office.list_vehicles(date=date).vehicles[0].crew for date in (DATE, NEXT)] == [2, None]
    assert "Takes 2 people." in sheet(office)


def test_nobody_joins_the_crew_of_a_vehicle_that_has_left(office, clock):
    office.set_up([van("V1")], [order("D1", 1), order("SOFA", 3, crew=2)])
    office.plan()
    clock.set(f"{DATE} 08:00")
    office.dispatch_routes(date=DATE)
    with pytest.raises(DispatchError, match="V1 has left, so nobody can join its crew"):
        office.apply_remedy(delivery_id="SOFA", vehicle_id="V1", date=DATE, crew=2)


def test_a_job_of_over_six_hours_names_the_ways_round_the_usual_break(office):
    office.set_up([van("V1", break_min=45)], [order("KITCHEN", 1, service_min=400)])
    assert (
        office.plan()
        .unassigned[0]
        .reason.endswith("give V1 a break_after_min above 360, or a break window with an end.")
    )
    office.save_vehicles(vehicles=[{"id": "V1", "break_start": "08:00", "break_end": "16:00"}])
    assert not office.plan().unassigned


def test_a_route_that_ends_at_another_depot_unloads_there_for_as_long_as_that_exists(office):
    end = {f"end_{axis}": round(degrees, 4) for axis, degrees in at(12).items()}
    office.set_up([van("V1", **end)], [order("BOX", 11, kind="pickup")], depots=[{"id": "FAR", **at(12)}])
    office.plan()
    assert (office.steps("V1"), round(office.route("V1").distance_km)) == (["BOX"], 12)
    assert "End at FAR" in sheet(office) and "Unload 1 unit, 10 kg" in sheet(office)

    office.remove_records(kind="depots", ids=["FAR"])
    assert (office.steps("V1"), round(office.route("V1").distance_km)) == (["BOX", "load"], 34)
    office.save_depots(depots=[{"id": "FAR", **at(12)}])

    assert office.steps("V1") == ["BOX"]


def test_a_regulars_rules_hold_over_a_period_in_slots_and_in_what_ifs(office):
    office.set_up([van("V1"), van("LORRY", crew=2, weekdays=["tue"], cost_fixed=500)], [])
    office.save_deliveries(deliveries=[order("SOFA", 3, crew=2, earliest_date=DATE, latest_date=NEXT)])
    office.save_standing_orders(orders=[order("MEAL", 9, sequence="first", weekdays=["mon", "tue"])])

    office.plan(until=NEXT)

    tuesday = {route.vehicle_id: route for route in office.get_plan(date=NEXT).routes}
    assert [stop.delivery_id for stop in tuesday["LORRY"].stops] == ["MEAL", "SOFA"]
    slots = office.evaluate_insertion(date=DATE, until=NEXT, new_delivery=order("BED", 4, crew=2)).slots
    assert {(slot.date, slot.vehicle_id) for slot in slots} == {(NEXT, "LORRY")}
    alone = {"name": "Mate is ill", "vehicles": [{"id": "LORRY", "crew": 1}]}
    assert office.compare_plans(date=NEXT, scenarios=[alone]).scenarios[-1].totals.unassigned == 1


def test_cancelling_the_last_parcel_of_a_reload_keeps_the_drive_to_the_depot(office, clock):
    orders = [
        order("D1", 15, sequence="last"),
        order("D2", 5, ready_at="09:00"),
        order("BOX", 6, kind="pickup"),
    ]
    office.set_up([van("V1", max_trips=2)], orders, load_min=10)
    office.by_hand(V1=["D1"])
    clock.set(f"{DATE} 08:45")
    office.report("D1")
    office.move_delivery(delivery_id=["D2", "BOX"], vehicle_id="V1")
    assert office.steps("V1")[:2] == ["D1", "load"] and office.etas("V1")["load"] == "09:15"
    clock.set(f"{DATE} 09:13")

    office.report("D2", "cancelled")

    assert office.etas("V1") == {"D1": "08:40", "load": "09:15", "BOX": "09:37"}


def test_cancelling_the_stop_being_driven_to_makes_the_next_no_later(office, clock):
    office.set_up([van("V1")], [order("D1", 15), order("D2", 16)])
    office.by_hand(V1=["D1", "D2"])
    clock.set(f"{DATE} 08:00")
    office.dispatch_routes(date=DATE)
    clock.set(f"{DATE} 08:28")

    office.report("D1", "cancelled")

    assert office.etas("V1") == {"D2": "08:37"}


@pytest.mark.parametrize(
    ("vehicle", "ahead", "refusal"),
    [({}, {"sequence": "last"}, "out of turn"), ({"deliveries_first": True}, {"kind": "pickup"}, "before a")],
)
def test_a_loaded_parcel_needs_force_to_go_out_of_turn_behind_the_next_stop(
    office, clock, vehicle, ahead, refusal
):
    office.set_up([van("V1", **vehicle)], [order("D1", 5), order("D2", 15, **ahead)])
    office.by_hand(V1=["D1", "D2"])
    clock.set(f"{DATE} 08:00")
    office.dispatch_routes(date=DATE)
    clock.set(f"{DATE} 08:25")

    with pytest.raises(DispatchError, match=f"Not moved: D2 is {refusal}"):
        office.move_delivery(delivery_id="D1", vehicle_id="V1")
    office.move_delivery(delivery_id="D1", vehicle_id="V1", force=True)

    assert office.steps("V1") == ["D2", "D1"]


def test_a_ride_that_was_too_long_stays_marked_unless_its_time_is_assumed_or_corrected(office, clock):
    def marks():
        return [each.message for stop in office.route("V1").stops for each in stop.violations]

    office.set_up([van("V1")], [order("D1", 1), order("MEAL", 5, max_ride_min=30)])
    office.by_hand(V1=["D1", "MEAL"])
    clock.set(f"{DATE} 09:05")
    office.report(["D1", "MEAL"], at="09:05")
    assert marks() == []
    office.undo()

    notes = office.report("MEAL", at="09:05").notes

    assert "MEAL rode 30 min longer than the 30 min that it may ride." in map(str, notes)
    assert marks() == ["MEAL rides 30 min too long"]
    office.report("MEAL", at="08:35")
    assert marks() == []


def test_an_early_dispatch_says_when_to_load_and_leaves_an_earlier_break_to_come(office, clock):
    vehicle = van("V1", break_min=30, break_after_min=180, leave_at_shift_start=True)
    office.set_up([vehicle], [order("MEAL", 5, max_ride_min=30, window_start="12:00")], load_min=10)
    office.plan()
    clock.set(f"{DATE} 08:10")

    (note,) = office.dispatch_routes(date=DATE).notes

    assert "leaving at 11:30, as planned. Do not load MEAL before 11:20" in str(note)
    assert [stop.status for stop in office.route("V1").stops if stop.kind == "break"] == ["planned"]
    clock.set(f"{DATE} 08:30")
    office.report("MEAL")
    assert (office.steps("V1"), office.route("V1").duration_min) == (["MEAL"], 40)


def test_a_second_attempt_on_the_same_trip_need_not_be_first(office, clock):
    meals = [order("M1", 5, max_ride_min=35), order("M2", 10, max_ride_min=35)]
    office.set_up([van("V1")], [order("D1", 2, sequence="first"), *meals])
    office.by_hand(V1=["D1", "M1", "M2"])
    clock.set(f"{DATE} 08:09")
    office.report("D1", "failed")

    office.report("D1", "pending")

    assert (office.steps("V1"), office.route("V1").violations) == (["D1", "M1", "M2", "D1"], [])
