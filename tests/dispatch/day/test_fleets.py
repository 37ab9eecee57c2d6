"""Further dimensions, the costs and limits of vehicles, and the objectives that use them."""

import pytest

from dispatch.core.errors import DispatchError
from tests.dispatch.day.days import DATE, NEXT, at, line, order, van


def remedy(left_out, kind):
    return next(each for each in left_out.remedies if each.kind == kind)


class TestDimensions:
    def test_a_volume_fills_a_van_however_it_is_spelled(self, office):
        office.set_up([van("V1", capacities={"M³": 1})], line(3, amounts={"m3": 0.4}))
        plan = office.plan()
        assert plan.routes[0].peak_amounts == {"m3": 0.8}
        assert "It is 0.4 m3, and the most room left on a vehicle that could take it is 0.2 m3" in (
            plan.unassigned[0].reason
        )
        with pytest.raises(DispatchError, match=r"V1 is 0\.2 m3 over its capacity"):
            office.move_delivery(delivery_id=plan.unassigned[0].delivery_id, vehicle_id="V1", force=True)

    def test_one_that_no_vehicle_names_is_a_reason(self, office):
        office.set_up([van("V1", capacities={"m3": 1})], [order("A", 1, amounts={"cbm": 0.4})])
        (left_out,) = office.plan().unassigned
        assert (left_out.reason_code, "no vehicle has a capacity in cbm" in left_out.reason) == (
            "unknown_dimension",
            True,
        )

    def test_an_order_that_no_vehicle_holds_can_be_split(self, office):
        large = order("A", 1, weight_kg=250, units=5, details={"COD": "90"})
        office.set_up([van("V1", capacity_kg=100, max_trips=3)], [large])
        office.apply(remedy(office.plan().unassigned[0], "split"))

        parts = office.list_deliveries(date=DATE).deliveries
        assert [(each.id, each.weight_kg, each.units, each.status) for each in parts] == [
            ("A", 100, 2, "assigned"),
            ("A-2", 100, 2, "assigned"),
            ("A-3", 50, 1, "assigned"),
        ]
        assert ["COD" in each.details for each in parts] == [True, False, False]


class TestCosts:
    def test_a_route_costs_its_vehicle_its_km_and_its_hours(self, office):
        office.set_up([van("V1")], [order("A", 6, service_min=36)])
        plan = office.plan()
        assert (plan.objective, plan.routes[0].cost, plan.totals.cost) == ("cost", 49.8, 49.8)
        assert plan.totals.default_rates and plan.notes[-1].code == "default_rates"

        rates = {"cost_fixed": 0, "cost_per_km": 1, "cost_per_hour": 10}
        (change,) = office.save_vehicles(vehicles=[van("V1", **rates)]).affected_plans
        assert (change.added_cost, office.stored().totals.default_rates) == (-27.8, False)

    def test_the_cheaper_vehicle_goes(self, office):
        office.set_up([van("V1", cost_per_km=2), van("V2", cost_fixed=25)], [order("A", 6)])
        assert [route.vehicle_id for route in office.plan(engine="auto").routes] == ["V2"]

    def test_the_default_does_not_pay_a_driver_to_wait_and_vehicles_does(self, office):
        orders = [order("A", 1, window_end="08:30"), order("B", 2, window_start="16:00")]
        office.set_up([van("V1"), van("V2")], orders)
        assert office.plan(engine="auto").totals.vehicles_used == 2
        assert office.plan(engine="auto", objective="vehicles").totals.vehicles_used == 1

    def test_a_past_day_keeps_its_cost_when_the_rates_change(self, office, clock):
        office.set_up([van("V1")], [order("A", 6, service_min=36)])
        office.plan()
        clock.set(f"{NEXT} 13:00")
        office.update_settings(cost_per_hour=50)
        office.report("A")
        assert office.route("V1").cost == 49.8

    def test_a_what_if_in_a_large_fleet_finds_the_cheapest(self, office):
        fleet = [van(f"V{n}", cost_per_km=0.1 if n == 7 else 3) for n in range(1, 10)]
        office.set_up(fleet, [order(f"D{n}", 5, n) for n in range(1, 9)])
        office.by_hand(**{f"V{n}": [f"D{n}"] for n in range(1, 9)})
        few, every = (
            office.evaluate_insertion(date=DATE, new_delivery=order("U", 7, 0), limit=limit).options[0]
            for limit in (1, 9)
        )
        assert few == every and few.vehicle_id == "V7"


class TestVehicles:
    def test_a_van_kept_at_home_loads_at_its_depot(self, office):
        home = {f"{end}_{axis}": value for end in ("start", "end") for axis, value in at(-3).items()}
        office.set_up([van("V1", **home)], [order("A", 2)])
        office.plan()
        assert (office.etas("V1"), office.route("V1").distance_km) == ({"load": "08:06", "A": "08:10"}, 10)
        office.dispatch_routes(date=DATE)
        assert office.record("A").status == "assigned"
        office.report("A")
        assert [stop.status for stop in office.route("V1").stops] == ["done", "delivered"]

    def test_a_slow_one_takes_longer(self, office):
        office.set_up([van("V1", speed_factor=0.5)], [order("A", 2)])
        assert office.plan().routes[0].stops[0].eta == "08:08"

    @pytest.mark.parametrize(("limit", "code"), [({"max_stops": 2}, "max_stops"), ({"max_km": 5}, "max_km")])
    def test_a_limit_holds_and_counts_what_was_already_done(self, office, limit, code):
        office.set_up([van("V1", **limit)], line(2))
        office.plan()
        office.report(office.steps("V1")[0])
        assert (
            office.evaluate_insertion(date=DATE, new_delivery=order("U", 3, kind="pickup")).reason_code
            == code
        )

    def test_a_stand_in_drives_on_one_date(self, office):
        office.set_up([van("V1", driver="Ana")], [order("A", 1)])
        office.plan()
        office.save_vehicles(vehicles=[{"id": "V1", "date": DATE, "driver": "Bo"}])
        assert (office.route("V1").driver, office.list_vehicles(date=NEXT).vehicles[0].driver) == (
            "Bo",
            "Ana",
        )

    def test_a_saved_pin_moves_the_order(self, office):
        office.set_up([van("V1"), van("V2")], line(2))
        office.by_hand(V1=["D1", "D2"])
        office.save_deliveries(date=DATE, deliveries=[{"id": "D2", "pinned_vehicle_id": "V2"}])
        assert office.steps("V2") == ["D2"]

    @pytest.mark.parametrize(
        ("fields", "words"),
        [
            ({"cost_per_km": -1}, "cost_per_km"),
            ({"capacities": {"kg": 5}}, "field of its own"),
            ({"capacities": dict.fromkeys("abcd", 1)}, "5 further dimensions"),
            ({"start_lat": 0.5}, "start_lon"),
            ({"end_lat": 30, "end_lon": 0.5}, "swapped"),
        ],
    )
    def test_an_impossible_one_is_refused(self, office, fields, words):
        office.set_up([van("V1", capacities={"m3": 1})], line(1))
        with pytest.raises(DispatchError, match=words):
            office.save_vehicles(vehicles=[van("V2", **fields)])


class TestAllowances:
    @pytest.fixture
    def office(self, office):
        """Either can be on time, and the other is then 3 minutes late."""
        office.set_up([van("V1")], [order(name, 2, window_end="08:06") for name in "AB"])
        return office

    def test_lateness_serves_one_more_and_is_marked(self, office):
        assert office.plan(engine="auto").totals.unassigned == 1
        plan = office.plan(engine="auto", max_late_min=30)
        (late,) = plan.routes[0].stops[1].violations
        assert (plan.totals.unassigned, late.cause, late.amount, late.allowed) == (0, "late", 3, True)
        assert (plan.max_late_min, office.plan().totals.unassigned) == (30, 0)

    def test_a_smaller_allowance_also_judges_the_routes_that_are_not_planned_again(self, office):
        office.plan(engine="auto", max_late_min=30)
        office.save_vehicles(vehicles=[van("V2")])
        office.plan(vehicle_ids=["V2"], max_late_min=0)
        (late,) = office.route("V1").stops[1].violations
        assert not late.allowed

    def test_it_is_not_used_to_save_money(self, office):
        office.save_vehicles(vehicles=[van("V2")])
        assert office.plan(engine="auto", max_late_min=30).at_risk == []

    def test_allowing_it_is_a_remedy(self, office):
        offer = remedy(office.plan().unassigned[0], "allow_late")
        assert (offer.arguments["max_late_min"], office.apply(offer).at_risk[0].late_min) == (5, 3)

    def test_overtime_is_marked_on_the_route(self, office):
        office.save_deliveries(date=DATE, deliveries=[order("B", 2, windows=["16:55-18:00"])])
        (over,) = office.plan(engine="auto", max_overtime_min=30).routes[0].violations
        assert (over.cause, over.amount, over.allowed) == ("shift", 4, True)


def test_new_rates_reach_a_route_of_today_that_is_back_already(office, clock):
    office.set_up([van("V1")], [order("A", 5)])
    office.plan()
    clock.set(f"{DATE} 15:00")
    office.report("A", at="08:15")
    office.update_settings(cost_fixed=100, cost_per_hour=0)
    office.save_vehicles(vehicles=[{"id": "V1", "cost_per_km": 2}])
    totals = office.stored().totals
    assert (totals.cost, totals.default_rates) == (pytest.approx(120, abs=0.02), False)


def test_new_rates_stay_with_a_route_that_was_overdue_when_they_were_set(office, clock):
    office.set_up([van("V1")], line(2))
    office.plan()
    clock.set(f"{DATE} 08:10")
    office.report("D1")
    cost = office.stored().totals.cost
    clock.set(f"{DATE} 15:00")
    (change,) = office.update_settings(cost_fixed=office.desk.settings.cost_fixed + 100).affected_plans
    clock.set(f"{NEXT} 15:00")
    assert (change.added_cost, office.stored().totals.cost) == pytest.approx((100, cost + 100))


def test_a_planned_vehicle_that_gets_a_start_of_its_own_loads_first_until_it_loses_it(office):
    office.set_up([van("V1")], [order("A", 5)])
    office.plan()
    office.save_vehicles(vehicles=[{"id": "V1", "start_lat": 0.5, "start_lon": 29.9}])
    assert (office.steps("V1"), office.route("V1").violations) == (["load", "A"], [])
    office.save_vehicles(vehicles=[{"id": "V1", "start_lat": None, "start_lon": None}])
    assert office.steps("V1") == ["A"]
