"""The expected values are worked out from the month's story in conftest.py, not from what is stored.

Van A, on 22 days: 60 km, 60 of its 100 kg. It leaves at 08:00 and is home 30 minutes after its last report:
90 minutes, or 150 on the 4 Fridays, when `far` is late. On two other days `far` fails.
Van B, on Fridays: 30 km, 50 of its 200 kg, 60 minutes, one order without a window. The piano never fits.
"""

from datetime import datetime

import pytest

from dispatch.core.catalog import call
from dispatch.core.errors import DispatchError
from dispatch.day.views.read import read_plan
from dispatch.figures.metrics import shown
from dispatch.figures.overview import overview, query_data
from tests.dispatch.figures.conftest import order

DATE = "2026-03-02"
MARCH = {
    "deliveries": 22 * 2 + 4 * 2,
    "on_time_rate": 100 * (42 - 4) / 42,
    "failure_rate": 100 * 2 / (44 + 4),
    "km": 22 * 60 + 4 * 30,
    "km_per_stop": (22 * 60 + 4 * 30) / 48,
    "hours": (18 * 90 + 4 * 150 + 4 * 60) / 60,
    "utilisation": (22 * 60 + 4 * 25) / 26,
    "unassigned": 4,
    "cost": (COST := 26 * 20 + 1440 * 0.4 + 41 * 25),
    "cost_per_order": COST / 48,
}
# `near` every day and `far` on Fridays: half of van A's route on 18 days, and all of it on 4.
ACME = {
    "deliveries": 26,
    "on_time_rate": 100 * 22 / 26,
    "failure_rate": 0,
    "km": 18 * 30 + 4 * 60,
    "km_per_stop": 30,
    "hours": (18 * 45 + 4 * 150) / 60,
    "utilisation": 60,
    "cost": (18 / 2 + 4) * 20 + 780 * 0.4 + 23.5 * 25,
    "unassigned": 0,
}
VAN_B = {
    "deliveries": 4,
    "on_time_rate": None,
    "failure_rate": 0,
    "km": 120,
    "km_per_stop": 30,
    "hours": 4,
    "utilisation": 25,
    "unassigned": 0,
}


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        (None, MARCH),
        ({"account": "Acme"}, ACME),
        ({"vehicle_id": "B"}, VAN_B),
        ({"depot_id": "EAST"}, VAN_B | {"deliveries": 8, "unassigned": 4}),
        ({"depot_id": "EAST", "account": "acme"}, dict.fromkeys(MARCH) | {"deliveries": 0}),
    ],
)
def test_the_months_figures(month, filters, expected):
    found = {metric: query_data(month, metric, "2026-03", filters).value for metric in expected}
    assert found == pytest.approx(expected, abs=0.051)


@pytest.mark.parametrize(
    ("group_by", "km"),
    [
        ("vehicle", {"a": 1320, "b": 120}),
        ("depot", {"west": 1320, "east": 120}),
        ("account", {"acme": 780, "bolt": 660}),
    ],
)
def test_groups_share_the_whole(month, group_by, km):
    figure = query_data(month, "km", "2026-03", group_by=group_by)
    assert {group.name.lower(): group.value for group in figure.groups if group.value} == km
    orders = query_data(month, "deliveries", "2026-03", group_by=group_by)
    assert sum(group.value for group in orders.groups) == MARCH["deliveries"]


def test_groups_come_in_pages(month):
    first = query_data(month, "deliveries", "2026-03", group_by="vehicle", limit=1)
    rest = query_data(month, "deliveries", "2026-03", group_by="vehicle", offset=first.next_offset)
    assert [group.name for group in first.groups + rest.groups] == ["A", "B", "(none)"]
    assert (rest.total, rest.next_offset) == (3, None)


@pytest.mark.parametrize(
    ("time_range", "start", "step", "points", "deliveries"),
    [
        ("today", "2026-03-31", "day", 1, 2),
        ("Week", "2026-03-25", "day", 7, 12),
        ("month", "2026-03-02", "day", 30, 52),
        ("quarter", "2026-01-01", "week", 14, 52),
        ("year", "2025-04-01", "month", 12, 52),
        ("2026-03-06", "2026-03-06", "day", 1, 4),
        ("2026-03-05..2026-03-09", "2026-03-05", "day", 5, 8),
        ("2026-03-05 to 2026-03-09", "2026-03-05", "day", 5, 8),
    ],
)
def test_periods_and_their_series(month, time_range, start, step, points, deliveries):
    figure = query_data(month, "deliveries", time_range)
    assert (figure.start, figure.step, len(figure.series), figure.value) == (start, step, points, deliveries)
    assert figure.series[0].date == start
    assert sum(point.value for point in figure.series) == deliveries


def test_a_day_without_work_is_a_gap_and_the_period_before_is_as_long(month):
    figure = query_data(month, "km", "2026-03-06..2026-03-09")
    assert [point.value for point in figure.series] == [90, None, None, 60]
    assert figure.previous == 4 * 60
    assert figure.counts == {"delivered": 5, "late": 1, "failed": 0, "unfinished": 1}


def test_nothing_is_invented_for_an_empty_period(month):
    figures = overview(month, "2025-06")
    assert [figure.value for figure in figures] == [0, *[None] * 9]
    assert figures[0].notes == ["Nothing was recorded for 2025-06-01 to 2025-06-30."]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"metric": "speed"}, "on_time_rate"),
        ({"time_range": "fortnight"}, "not a period"),
        ({"time_range": "2026-13"}, "not in the calendar"),
        ({"time_range": "0001-01-01"}, "not a period"),
        ({"time_range": "2026-03-09..2026-03-05"}, "before it starts"),
        ({"time_range": "2020-01-01..2026-01-01"}, "three years"),
        ({"filters": {"depot_id": "WETS"}}, "Did you mean 'WEST'"),
        ({"filters": {"vehicle_id": "C"}}, "no vehicle 'C'"),
        ({"filters": {"account": "bolts"}}, "Did you mean 'bolt'"),
        ({"filters": {"vehicle": "A"}}, "Did you mean 'vehicle_id'"),
    ],
)
def test_bad_input_is_named(month, arguments, words):
    with pytest.raises(DispatchError, match=words):
        call(month, "query_data", {"metric": "km", "time_range": "week"} | arguments)


def test_sample_days_are_marked_and_never_mix_with_real_work(desk):
    sample = query_data(desk, "deliveries", "2026-08")
    assert (sample.value, sample.notes) == (60, ["These are figures of the made-up sample data."])
    assert query_data(desk, "unassigned", "2026-08").value is None  # not planned yet

    call(desk, "save_deliveries", {"deliveries": [{"id": "1", "date": "2026-08-31", "address": "Zona 1"}]})
    real = query_data(desk, "deliveries", "2026-08")
    assert (real.value, real.notes) == (1, ["The sample data of 2026-08-30 is left out."])
    assert query_data(desk, "deliveries", "2026-08-31").previous == 0


@pytest.fixture
def courier(empty_desk):
    """A van that costs 90 a day, with a delivery, a pickup, and a shipment that takes 3 of its 4 m³."""
    empty_desk.clock = lambda: datetime(2026, 3, 1)
    van = {"id": "A", "capacities": {"m3": 4}, "cost_fixed": 90, "cost_per_km": 0, "cost_per_hour": 0}
    shipment = {"pickup_lat": 10.1, "pickup_lon": 20, "pickup_windows": ["10:00-11:00"], "amounts": {"m3": 3}}
    orders = [
        order("near", "A", 1, 1, "acme"),
        order("back", "A", 2, 1, "acme") | {"kind": "pickup"},
        order("across", "A", 3, 1, "bolt") | shipment,
    ]
    call(empty_desk, "update_settings", {"currency": "CHF"})
    call(empty_desk, "save_depots", {"depots": [{"id": "WEST", "lat": 10, "lon": 20}]})
    call(empty_desk, "save_vehicles", {"vehicles": [van]})
    call(empty_desk, "save_deliveries", {"deliveries": orders, "date": DATE})
    call(empty_desk, "plan_routes", {"date": DATE, "engine": "savings"})
    return empty_desk


def test_costs_have_the_currency_and_say_when_they_rest_on_default_rates(courier):
    figure = query_data(courier, "cost", DATE)
    assert (figure.value, figure.unit, figure.notes) == (90, "CHF", [])
    assert shown(figure.value, figure.unit) == "90.00 CHF"
    call(courier, "save_vehicles", {"vehicles": [{"id": "A", "cost_per_km": None}]})
    assert "default rates" in query_data(courier, "cost", DATE).notes[0]
    assert query_data(courier, "km", DATE).notes == []


def test_a_shipment_and_an_order_tried_twice_each_count_once(courier):
    def report(name, status, at=None):
        call(
            courier, "update_delivery_status", {"delivery_id": name, "status": status, "at": at, "date": DATE}
        )

    report("near", "failed", "08:15")
    report("near", "pending")
    call(courier, "plan_routes", {"date": DATE, "engine": "savings"})
    assert sum(bool(stop.delivery_id) for stop in read_plan(courier, DATE).routes[0].stops) == 5
    figures = {figure.metric: figure.value for figure in overview(courier, DATE)}
    assert [figures[name] for name in ("deliveries", "cost_per_order", "utilisation")] == [3, 30, 75]
    shares = query_data(courier, "cost", DATE, group_by="account").groups
    assert {group.name: group.value for group in shares} == {"acme": 60, "bolt": 30}


def test_assumed_times_are_outside_the_on_time_rate_and_are_counted(courier):
    courier.clock = lambda: datetime(2026, 3, 5)
    call(
        courier,
        "update_delivery_status",
        {"delivery_id": ["near", "back"], "status": "delivered", "date": DATE},
    )
    figure = query_data(courier, "on_time_rate", DATE)
    assert figure.value is None
    assert figure.notes == ["The on-time rate leaves out 2 orders whose time was assumed from the plan."]
