import random

import pytest

from dispatch.learning.lessons import lessons_for
from dispatch.places.doors import door_at
from tests.dispatch.day.days import DATE, NEXT, at
from tests.dispatch.learning.village import (
    PAST,
    PLACES,
    SLOW_DOOR,
    finish_times,
    open_village,
    run_day,
    save_orders,
)

chance = random.Random(0)


def with_arrivals(reports):
    return reports


def five_at_once(reports):
    reports, first = finish_times(reports), chance.randrange(max(1, len(reports) - 6))
    for each in reports[first : first + 5]:
        each["at"] = reports[first : first + 5][-1]["at"]
    return reports


def one_forgotten(reports):
    reports = finish_times(reports)
    forgotten = reports.pop(chance.randrange(len(reports) - 2))
    return reports + [forgotten | {"at": reports[-1]["at"] + 30}] * chance.randrange(2)


def an_unreported_break(reports):
    reports = finish_times(reports)
    for each in reports[chance.randrange(2, len(reports)) :]:
        each["at"] += 30
    return reports


def door_minutes(estimates, name):
    return estimates.service_s(door_at(**at(*PLACES[name]))) / 60


def learned(office, date=DATE):
    lessons = lessons_for(office.desk, date, "straight_line")[1]
    return lessons and lessons.estimates


def assert_is_the_truth(estimates):
    assert estimates.used
    assert estimates.traffic[8:10] == pytest.approx((2, 1), abs=0.2)
    assert estimates.usual_door_s / 60 == pytest.approx(4, abs=0.7)
    assert door_minutes(estimates, SLOW_DOOR) == pytest.approx(16, abs=2)


def test_finish_times_alone_teach_the_rush_and_the_slow_door(village):
    assert_is_the_truth(learned(village))


@pytest.mark.parametrize("habit", [with_arrivals, five_at_once, one_forgotten, an_unreported_break])
def test_the_way_that_drivers_report_does_not_change_what_is_learned(office, habit):
    chance.seed(0)
    open_village(office.desk)
    for date in PAST:
        run_day(office, date, habit)
    assert_is_the_truth(estimates := learned(office))
    assert (estimates.spread.pause_chance > 0.6) == (habit is an_unreported_break)


def test_waiting_for_a_window_is_not_taken_for_a_slow_door(office):
    open_village(office.desk)
    for date in PAST:
        run_day(office, date, orders={"D1": {"window_start": "12:00"}, "D2": {"window_end": "08:45"}})
    assert_is_the_truth(estimates := learned(office))
    assert door_minutes(estimates, "D1") == pytest.approx(4, abs=1.5)


def test_orders_that_are_served_together_are_one_door(office):
    def sharing(reports):
        reports, shared = (
            finish_times(reports),
            [each for each in reports if each["delivery_id"] in ("D1", "D2")],
        )
        for each in reports:
            each["at"] -= (
                (shared[1]["at"] - shared[0]["at"]) * (each["at"] >= shared[1]["at"]) if shared else 0
            )
        return reports

    open_village(office.desk)
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(PLACES, "D2", PLACES["D1"])
        for date in PAST:
            run_day(office, date, sharing, orders={"D1": {}, "D2": {"customer": "Shop D1"}})
    assert_is_the_truth(estimates := learned(office))
    assert door_minutes(estimates, "D1") == pytest.approx(4, abs=1.5)


def test_assumed_times_teach_nothing(office):
    open_village(office.desk)
    for date in PAST[:6]:
        run_day(
            office,
            date,
            lambda reports: [{"delivery_id": each["delivery_id"], "status": "delivered"} for each in reports],
        )
    assert learned(office) is None
    assert office.get_learning().findings[0] == "There is too little to learn from yet: 0 stops on 0 days."


def test_nothing_is_learned_from_a_cyclist(village):
    village.desk.clock.set(f"{NEXT} 06:00")
    before = learned(village, NEXT)
    village.save_vehicles(vehicles=[{"id": name, "profile": "bicycle"} for name in ("V1", "V2", "V3")])
    run_day(village, DATE, rush=3)
    assert learned(village, NEXT) == before


def test_only_earlier_dates_count(village):
    assert learned(village, PAST[4]) is None
    assert learned(village, PAST[5]).days == 5


def test_a_door_seen_twice_stays_near_the_usual_time(office):
    open_village(office.desk)
    for date in PAST[:6]:
        away = {SLOW_DOOR: {"status": "cancelled"}} if date in PAST[:4] else {}
        run_day(office, date, orders=away, slow=7)
    estimates = learned(office)
    assert door_minutes(estimates, SLOW_DOOR) == pytest.approx(4, abs=1)


def test_with_nothing_to_learn_the_plain_figures_stay(office):
    open_village(office.desk)
    for date in PAST[:7]:
        run_day(office, date, rush=1, door=5, slow=5)
    assert not learned(office).used
    assert "plain figures until" in " ".join(office.get_learning().findings)


def test_learned_figures_are_dropped_once_the_latest_days_belie_them(village, clock):
    clock.set("2026-09-14 06:00")
    for date in ("2026-09-07", "2026-09-08", "2026-09-09", "2026-09-10"):
        run_day(village, date, rush=1, door=5, slow=5)
    assert not learned(village, "2026-09-14").used


def test_another_speed_in_the_settings_gives_the_same_true_times(village):
    village.update_settings(speed_kmh=20)
    assert learned(village).traffic[8:10] == pytest.approx((2 / 1.5, 1 / 1.5), abs=0.15)


def test_the_report_names_the_rush_and_the_slow_door(village):
    village.update_settings(traffic_by_hour={"9": 1.2})
    report = village.get_learning()
    rush, after = report.working_days[:2]
    assert (rush.hour, round(rush.factor), rush.stated, after.stated) == (8, 2, None, 1.2)
    assert [(door.name, door.visits) for door in report.slow_doors] == [("Shop D7", 10)]
    assert not report.weekend


def test_lessons_are_remembered_until_an_earlier_date_or_a_setting_changes(village):
    first = learned(village)
    save_orders(village, DATE)
    assert learned(village) is first
    run_day(village, "2026-09-06")
    assert learned(village).days == first.days + 1
    village.update_settings(learning=False)
    assert learned(village) is None
