import pytest

from dispatch.core.errors import DispatchError
from tests.dispatch.day.days import DATE, order, van


def drive_30_km(office, traffic, date=DATE, start="08:00", **planning):
    """It takes an hour on an empty road."""
    office.set_up([van("V1", shift_start=start, shift_end="20:00")], [])
    office.save_deliveries(date=date, deliveries=[order("D1", 29.995)])
    office.update_settings(traffic_by_hour=traffic, timezone="Europe/Zurich")
    return office.plan(date=date, objective="distance", **planning).routes[0].stops[0].eta


@pytest.mark.parametrize(
    ("traffic", "eta"),
    [
        ({"8": 2}, "09:30"),
        ({"08:00": 2, "9": 3}, "10:10"),
        ({"Monday 8": 1, "mon-fri 8": 4, "8": 2}, "09:00"),
        ({"sat-mon 8": 2}, "09:30"),
        ({"tue 8": 2}, "09:00"),
        ({"mon": {"8": 2}}, "09:30"),
    ],
)
def test_a_vehicle_changes_speed_as_the_hour_turns(office, traffic, eta):
    assert drive_30_km(office, traffic) == eta


def test_it_multiplies_the_traffic_factor(office):
    assert drive_30_km(office, {"8": 2}, traffic_factor=1.51) == "10:00"


def test_its_hours_are_on_the_wall_clock_when_the_clocks_change(office):
    assert drive_30_km(office, {"8": 2}, "2026-10-25") == "09:30"


@pytest.mark.parametrize(("date", "eta"), [("2026-10-25", "03:00"), ("2027-03-28", "03:30")])
def test_an_hour_that_is_repeated_or_left_out_has_its_traffic_twice_or_never(office, date, eta):
    assert drive_30_km(office, {"2": 4}, date, start="01:30") == eta


def test_a_night_shift_meets_the_next_weekdays_traffic(office):
    office.set_up([van("V1", shift_start="23:30", shift_end="06:00")], [order("D1", 29.995)])
    office.update_settings(traffic_by_hour={"tue 0": 2})
    assert office.plan(objective="distance").routes[0].stops[0].eta == "01:00+1"


def test_a_new_setting_times_the_stored_routes_again(office):
    drive_30_km(office, {"8": 2})
    office.update_settings(traffic_by_hour={})
    assert office.etas("V1") == {"D1": "09:00"}


def test_an_overdue_vehicle_is_expected_now_also_in_a_rush(office):
    office.set_up([van("V1")], [order("D1", 1), order("D2", 10), order("D3", 11)])
    office.update_settings(traffic_by_hour={"8": 2, "9": 2, "10": 2})
    office.by_hand(V1=["D1", "D2", "D3"])
    office.report("D1", at="08:10", now="10:00")
    assert office.etas("V1")["D2"] == "10:00"


@pytest.mark.parametrize(
    ("traffic", "cause"),
    [
        ({"24": 2}, "one hour from 0 to 23"),
        ({"7-9": 2}, "one hour from 0 to 23"),
        ({"7:30": 2}, "one hour from 0 to 23"),
        ({"mittwoch 8": 2}, "one of mon, tue"),
        ({"8": 0}, "from 0.1 to 10 for 8"),
        ({"8": 40}, "from 0.1 to 10 for 8"),
        ({"8": "slow"}, "from 0.1 to 10 for 8"),
        ({"8": 2, "08": 3}, "two factors for 8"),
        ({"mon-wed 8": 2, "wed-fri 8": 3}, "two factors for wed 8"),
        ({"8": float("nan")}, "from 0.1 to 10 for 8"),
        ([1.4], "a factor for each hour"),
    ],
)
def test_a_bad_setting_names_its_cause(office, traffic, cause):
    with pytest.raises(DispatchError, match=cause):
        office.update_settings(traffic_by_hour=traffic)


@pytest.mark.parametrize(
    ("profile", "plain", "in_a_rush"),
    [
        ("van", "08:10", "08:40"),
        ("car", "08:09", "08:36"),
        ("truck", "08:11", "08:47"),
        ("bicycle", "08:20", "08:20"),
        ("foot", "09:00", "09:00"),
    ],
)
def test_each_profile_has_its_speed_and_only_motor_vehicles_meet_traffic(office, profile, plain, in_a_rush):
    office.set_up([van("V1", profile=profile)], [order("D1", 5)])
    office.by_hand(V1=["D1"])
    assert office.etas("V1")["D1"] == plain
    office.update_settings(traffic_by_hour={"8": 2})
    office.plan(traffic_factor=2, objective="distance")
    assert office.etas("V1")["D1"] == in_a_rush


def test_an_overdue_cyclist_is_not_slowed_by_a_rush(office):
    office.set_up([van("V1", profile="bicycle")], [order("D1", 1), order("D2", 2), order("D3", 7)])
    office.update_settings(traffic_by_hour={"10": 3})
    office.by_hand(V1=["D1", "D2", "D3"])
    office.report("D1", at="08:10", now="08:10")
    office.desk.clock.set(f"{DATE} 10:00")
    assert office.etas("V1")["D3"] == "10:25"
