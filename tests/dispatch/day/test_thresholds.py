"""Limits that decide a plan, each tried just below and just above. One km takes 120 seconds."""

import pytest

from tests.dispatch.day.days import DATE, order, route_id, van


def late_by(seconds):
    """Return an order that a van leaving at 08:00 reaches so long after its window has closed."""
    return order("A", (600 + seconds) / 120, window_end="08:10")


@pytest.mark.parametrize("engine", ["search", "savings"])
@pytest.mark.parametrize(
    ("allowed_min", "late_s", "served"), [(0, -5, 1), (0, 5, 0), (5, 295, 1), (5, 305, 0)]
)
def test_planning_is_never_later_than_it_is_allowed_to_be(office, engine, allowed_min, late_s, served):
    office.set_up([van("V1")], [late_by(late_s)])
    assert office.plan(engine=engine, iterations=100, max_late_min=allowed_min).totals.assigned == served


@pytest.mark.parametrize(("late_s", "allowed"), [(295, True), (305, False)])
def test_lateness_forced_by_hand_is_marked_as_allowed_only_within_the_allowance(office, late_s, allowed):
    office.set_up([van("V1")], [late_by(late_s)])
    office.plan(max_late_min=5)
    office.move_delivery(delivery_id="A", vehicle_id="V1", position=1, date=DATE, force=True)
    (late,) = office.route("V1").stops[0].violations
    assert (late.cause, bool(late.allowed)) == ("late", allowed)


def test_the_remedy_allows_no_more_lateness_than_it_says(office):
    office.set_up([van("V1")], [late_by(295), late_by(305) | {"id": "B"}])
    office.save_vehicles(vehicles=[van("V2")])
    offers = office.find_remedies(delivery_id="A", date=DATE).remedies
    (offer,) = (each for each in offers if each.arguments.get("max_late_min") == 5)
    office.apply(offer)
    assert [each.delivery_id for each in office.plan().unassigned] == ["B"]


@pytest.mark.parametrize(
    ("objective", "farthest_km", "too_little_km", "enough_km"),
    [
        pytest.param("distance", 50, 1.9, 2.2, id="2% of 102 km"),
        pytest.param("time", 50, 2.0, 2.4, id="2% of 220 minutes"),
        pytest.param("distance", 5, 0.45, 0.55, id="at least 500 m"),
        pytest.param("time", 5, 0.9, 1.1, id="at least 2 minutes"),
    ],
)
def test_a_driver_who_has_a_sheet_is_disturbed_only_for_a_real_gain(
    office, objective, farthest_km, too_little_km, enough_km
):
    def is_mended(wasted_km, *, has_sheet):
        """Plan again a route that drives past A to B, and turns back for A before it goes on to C."""
        office.set_up([van("V1")], [order("A", 1), order("B", 1 + wasted_km / 2), order("C", farthest_km)])
        office.by_hand(V1="BAC")
        if has_sheet:
            office.issue(route_id("V1"))
        office.plan(engine="search", iterations=200, objective=objective)
        return office.steps("V1") != list("BAC")

    assert is_mended(too_little_km, has_sheet=False)
    assert not is_mended(too_little_km, has_sheet=True)
    assert is_mended(enough_km, has_sheet=True)
