"""Plans keep their promises, say what would help, and look right to a driver."""

import math
import time
from urllib.parse import parse_qs

import pytest

from tests.dispatch.day.days import DATE, KM_PER_DEGREE, line, minute, order, van
from tests.dispatch.places.conftest import mock  # noqa: F401


def search(office, **arguments):
    return office.plan_routes(date=DATE, iterations=300, **arguments)


def left_out(plan):
    return [each.delivery_id for each in plan.unassigned]


def straight_table(request):
    """An OSRM table of straight lines at 30 km/h."""
    path, query = request.path.split("?")
    points = [[float(each) for each in point.split(",")] for point in path.rsplit("/", 1)[1].split(";")]
    sources, destinations = (
        [points[int(index)] for index in parse_qs(query)[side][0].split(";")]
        for side in ("sources", "destinations")
    )
    metres = [[1000 * KM_PER_DEGREE * math.dist(a, b) for b in destinations] for a in sources]
    return {
        "code": "Ok",
        "distances": metres,
        "durations": [[0.12 * leg for leg in row] for row in metres],
        "sources": [{"location": point, "distance": 0} for point in sources],
        "destinations": [{"location": point, "distance": 0} for point in destinations],
    }


def test_waiting_for_the_road_server_is_not_taken_from_the_search(office, mock, monkeypatch):  # noqa: F811
    limit_s, shares_used = 2, []

    def reply(request):
        table = straight_table(request)
        if not shares_used and len(table["sources"]) > 1 < len(table["destinations"]):
            time.sleep(limit_s)
        return 200, table

    def stop_at_the_first_sign_of_search(fraction, message):
        if fraction and mock.requests:
            shares_used.append(fraction)
        return bool(shares_used)

    office.set_up([van("V1")], line(6) + line(6, 3, "E"))
    mock.reply, office.desk.progress = reply, stop_at_the_first_sign_of_search
    monkeypatch.setenv("OSRM_URL", mock.url)
    assert office.plan_routes(date=DATE, time_limit_s=limit_s).distance_source == "osrm"
    assert shares_used and shares_used[0] < 0.9


class TestAPromise:
    def test_the_price_counts_the_orders_that_are_not_planned_yet(self, office):
        office.set_up([van("V1")], line(3))
        best = office.evaluate_insertion(date=DATE, new_delivery=order("U", 4)).options[0]
        assert best.added_km == pytest.approx(2, abs=0.02)

    def test_what_is_offered_on_a_day_with_more_than_fits_survives_planning(self, office):
        office.set_up([van("V1", capacity_kg=100)], line(12))
        urgent = order("U", -20, windows=["09:00-10:00"])
        best = office.evaluate_insertion(date=DATE, new_delivery=urgent).options[0]
        if best.feasible:
            office.commit_insertion(route_id=best.route_id, position=best.position, new_delivery=urgent)
        plan = search(office)
        assert (plan.totals.assigned, "U" in left_out(plan)) == (10, False)

    @pytest.mark.parametrize("engine", ["search", "savings"])
    def test_later_orders_do_not_push_out_a_committed_one(self, office, engine):
        office.set_up([van("V1", capacity_kg=30)], line(1))
        office.plan()
        office.commit_insertion(date=DATE, vehicle_id="V1", new_delivery=order("U", -20, weight_kg=20))
        office.save_deliveries(date=DATE, deliveries=line(4))
        search(office, engine=engine)
        assert office.record("U").status == "assigned"

    @pytest.mark.parametrize("planned", [False, True])
    def test_the_eta_committed_is_the_one_offered(self, office, planned):
        office.set_up([van("V1"), van("V2")], line(3, windows=["10:00-12:00"]))
        if planned:
            office.plan()
        urgent = order("U", 2, 1, windows=["09:00-11:00"])
        options = office.evaluate_insertion(date=DATE, new_delivery=urgent).options
        assert [option.feasible for option in options] == [True, True]
        for option in options:
            office.commit_insertion(route_id=option.route_id, position=option.position, new_delivery=urgent)
            assert office.record("U").eta == option.eta
            office.undo()

    def test_so_it_is_when_the_order_joins_a_reload_that_lies_ahead(self, office, clock):
        office.set_up([van("V1", returns_to_depot=False)], line(1), load_min=10)
        office.plan()
        clock.set(f"{DATE} 08:20")
        office.report("D1")
        office.commit_insertion(date=DATE, vehicle_id="V1", new_delivery=order("E", 3))
        (option,) = office.evaluate_insertion(date=DATE, new_delivery=order("U", 5)).options
        office.commit_insertion(
            route_id=option.route_id, position=option.position, new_delivery=order("U", 5)
        )
        assert office.record("U").eta == option.eta

    def test_so_it_is_when_the_order_joins_the_visit_that_is_being_driven_to(self, office, clock):
        office.set_up([van("V1")], [order("A", 5)])
        office.plan()
        clock.set(f"{DATE} 08:00")
        office.dispatch_routes(date=DATE)
        empties = order("U", 5, kind="pickup", address="A Street")
        (option,) = office.evaluate_insertion(date=DATE, new_delivery=empties).options
        done = office.commit_insertion(
            route_id=option.route_id, position=option.position, new_delivery=empties
        )
        assert (option.eta, option.added_min, option.added_cost) == ("08:10", done.added_min, done.added_cost)
        assert office.record("U").eta == "08:10"

    def test_so_it_is_for_another_window_that_is_offered(self, office, clock):
        orders = [order("A", 5), order("B", 7, 3, windows=["15:00-16:00"])]
        office.set_up([van("V1", shift_end="16:00")], orders)
        office.by_hand(V1="AB")
        clock.set(f"{DATE} 08:00")
        office.dispatch_routes(date=DATE)
        urgent = order("U", 2, 3, windows=["17:00-18:00"])
        offers = office.evaluate_insertion(date=DATE, new_delivery=urgent).other_windows
        assert offers
        for offer in offers:
            office.apply(offer)
            assert office.record("U").eta == offer.eta
            office.undo()


class TestOneMoreVehicle:
    @pytest.fixture
    def plan(self, office):
        office.set_up([van("V1", capacity_kg=40)], line(8))
        return search(office)

    def test_taking_each_orders_remedy_hires_one_van(self, office, plan):
        assert len(plan.unassigned) == 4
        for each in plan.unassigned:
            office.apply(next(remedy for remedy in each.remedies if remedy.kind == "extra_vehicle"))
        totals = office.stored().totals
        assert (totals.vehicles_used, totals.unassigned) == (2, 0)

    def test_each_remedy_for_the_whole_day_helps_and_one_serves_everything(self, office, plan):
        assert office.get_plan(date=DATE).remedies
        outcomes = []
        for remedy in plan.remedies:
            office.apply(remedy)
            outcomes.append(office.stored().totals)
            office.undo()
        assert all(totals.unassigned < 4 and totals.vehicles_used <= 2 for totals in outcomes)
        assert any(totals.unassigned == 0 for totals in outcomes)


class TestASickDriver:
    def reassigned(self, office, weight_kg):
        """V1 and V2 are half full, and C has lost its van."""
        orders = [
            order("A", 1, weight_kg=50),
            order("B", 2, weight_kg=50),
            order("C", 3, weight_kg=weight_kg),
        ]
        office.set_up([van("V1", capacity_kg=100), van("V2", capacity_kg=100), van("V3")], orders)
        office.by_hand(V1="A", V2="B", V3="C")
        office.mark_vehicle_out_of_service(vehicle_id="V3", date=DATE)
        return office.reassign_deliveries(delivery_ids=["C"], date=DATE)

    def test_reassigning_offers_to_plan_again_if_that_serves_more(self, office):
        result = self.reassigned(office, 100)
        assert left_out(result) == ["C"]
        assert result.notes
        (offer,) = (remedy for remedy in result.remedies if remedy.tool == "plan_routes")
        assert left_out(office.apply(offer)) == []

    def test_it_does_not_if_planning_would_do_no_better(self, office):
        result = self.reassigned(office, 101)
        assert left_out(result) == ["C"]
        assert "plan_routes" not in [remedy.tool for remedy in result.remedies or ()]


class TestSharedVisits:
    def test_sharing_does_not_cost_more_vans_than_keeping_orders_apart(self, office):
        orders = [
            order(f"{door}{hour}", *place, address=door, customer=door, windows=[f"{hour}:00-{hour + 1}:00"])
            for door, place in {"A": (3, 0), "B": (3, 1), "C": (3, -1)}.items()
            for hour in (9, 10)
        ]
        office.set_up([van("V1"), van("V2"), van("V3")], orders)
        totals = search(office).totals
        assert (totals.vehicles_used, totals.unassigned) == (1, 0)
        assert totals.distance_km < 11

    @pytest.mark.parametrize(("customers", "minutes"), [("ABC", 135), ("AAA", 45)])
    def test_only_one_customers_orders_share_a_visit(self, office, customers, minutes):
        orders = [
            order(f"D{number}", 2, address="The tower", customer=customer, service_min=45)
            for number, customer in enumerate(customers)
        ]
        office.set_up([van("V1")], orders)
        assert search(office).totals.duration_min == 4 + minutes + 4


class TestAmongPlansOfEqualCost:
    @pytest.mark.parametrize("seed", range(3))
    def test_a_street_that_is_passed_twice_is_served_at_the_first_pass(self, office, seed):
        houses = [order("19", 2.5), order("21", 2.51)]
        office.set_up([van("V1")], houses + line(6))
        search(office, seed=seed)
        assert office.steps("V1") == ["D1", "D2", "19", "21", "D3", "D4", "D5", "D6"]

    @pytest.mark.parametrize("capacities", [(100, 1000), (1000, 100)])
    def test_the_smaller_vehicle_goes(self, office, capacities):
        office.set_up([van(f"V{n}", capacity_kg=kg) for n, kg in enumerate(capacities)], line(2))
        assert [route.vehicle_id for route in search(office).routes] == [f"V{capacities.index(100)}"]

    def test_a_van_that_would_idle_delivers_before_its_break(self, office):
        orders = [
            order("A", 3, windows=["10:00-10:00"], service_min=10),
            order("B", 4.5, windows=["08:00-12:00"]),
            order("C", 6, windows=["14:00-15:00"]),
        ]
        office.set_up([van("V1", break_min=30, break_start="11:30", break_end="13:30")], orders)
        search(office)
        assert office.steps("V1") == ["A", "B", "break", "C"]
        assert minute(office.etas("V1")["B"]) == minute("10:13")


class TestTheMargin:
    def planned(self, office, window):
        """Every minute by which the van leaves later is a minute less to wait for B."""
        office.set_up([van("V1")], [order("A", 2, windows=[window]), order("B", 4, windows=["12:00-13:00"])])
        search(office, objective="time")
        return office.etas("V1")["A"]

    def test_a_departure_is_put_off_only_while_ten_minutes_of_each_window_are_left(self, office):
        assert self.planned(office, "08:00-09:00") == "08:50"

    @pytest.mark.parametrize(("margin_min", "eta"), [(0, "09:00"), (25, "08:35")])
    def test_it_is_a_setting(self, office, margin_min, eta):
        office.update_settings(margin_min=margin_min)
        assert self.planned(office, "08:00-09:00") == eta

    def test_it_leaves_no_order_out(self, office):
        assert self.planned(office, "08:00-08:06") == "08:04"
