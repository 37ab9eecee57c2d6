"""A host gives up on a slow call, so the long tools do what they can by the desk's `answer_by`."""

import time
from unittest.mock import Mock

import pytest

from dispatch.core.errors import DispatchError
from dispatch.scenarios import compare
from solver.search.loader import Loader
from tests.dispatch.day.days import DATE, NEXT, line, order, van

OFF = {"name": "off", "without_vehicle_ids": ["V2"]}


@pytest.fixture
def office(office):
    office.set_up([van("V1"), van("V2")], line(7))
    return office


@pytest.fixture
def endless_compile(monkeypatch):
    monkeypatch.setattr(Loader, "is_compiling", lambda self: True)


@pytest.fixture
def large_day(office):
    office.save_deliveries(
        deliveries=[order(f"M{n}", n / 50, 1, service_min=1) for n in range(150)], date=DATE
    )


def test_the_search_takes_over_if_it_is_compiled_in_time(office, large_day, monkeypatch):
    looks = iter([True] * 3)
    monkeypatch.setattr(Loader, "is_compiling", lambda self: next(looks, False))
    office.desk.answer_by = time.perf_counter() + 45
    plan = office.plan_routes(date=DATE)
    assert (plan.engine, plan.totals.unassigned) == ("search", 0)


def test_another_engine_takes_over_if_the_search_then_cannot_be_loaded(office, large_day, monkeypatch):
    looks = iter([True] * 3)
    monkeypatch.setattr(Loader, "is_compiling", lambda self: next(looks, False))
    monkeypatch.setattr(Loader, "start_loading", Mock(side_effect=ImportError("numba is broken")))
    office.desk.answer_by = time.perf_counter() + 45
    plan = office.plan_routes(date=DATE)
    assert (plan.engine, plan.totals.unassigned) == ("ortools", 0)
    assert any("numba is broken" in note for note in plan.notes)


def test_a_day_that_would_wait_too_long_is_planned_without_it(office, large_day, endless_compile):
    office.desk.answer_by = time.perf_counter() + 3
    plan = office.plan_routes(date=DATE)
    assert (plan.engine, plan.totals.unassigned) == ("savings", 0)
    assert any("still being compiled" in note for note in plan.notes)


@pytest.mark.parametrize(
    ("own", "hurried"), [({}, True), ({"time_limit_s": 0.1}, False), ({"iterations": 9}, False)]
)
def test_only_a_search_of_default_length_is_cut_short(office, own, hurried):
    office.desk.answer_by = time.perf_counter()
    plan = office.plan_routes(date=DATE, **own)
    assert plan.totals.unassigned == 0
    assert any("To answer in time" in note for note in plan.notes) == hurried


def test_a_comparison_that_falls_behind_starts_again_by_the_clock(office, monkeypatch):
    monkeypatch.setattr(compare, "_FEWEST_ITERATIONS", 10**9)
    monkeypatch.setattr(compare, "_MOST_ITERATIONS", 10**9)
    monkeypatch.setattr(compare, "_SETTING_UP_SHARE", 0.001)
    office.desk.answer_by = time.perf_counter() + 45
    found = office.compare_plans(date=DATE, scenarios=[OFF])
    assert "the same seconds" in found.notes[0]
    assert found.scenarios[0].totals.assigned == 7
    assert "iterations" not in found.scenarios[0].calls[-1].arguments


def test_a_comparison_is_not_made_by_a_lesser_engine(office, endless_compile):
    office.desk.answer_by = time.perf_counter()
    with pytest.raises(DispatchError, match="still being compiled"):
        office.compare_plans(date=DATE, scenarios=[OFF])


def test_slots_say_from_which_date_none_were_sought(office):
    office.desk.answer_by = time.perf_counter()
    found = office.evaluate_insertion(date=DATE, until=NEXT, new_delivery=order("U", 1))
    assert {slot.date for slot in found.slots} == {DATE}
    assert f"To answer in time, no slots were sought from {NEXT} on." in found.notes
