import json
import re
from dataclasses import replace
from pathlib import Path

import pytest

from dispatch.core.catalog import call, catalog
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError
from dispatch.scenarios.scenario import Scenario
from dispatch.week.planning import period_draft
from tests.dispatch.day.days import DATE, NEXT, Office, line, order, van

MORE = {"name": "more", "vehicles": [van("V3", capacity_kg=30)]}
OFF = {"name": "off", "without_vehicle_ids": ["V2"]}


@pytest.fixture
def full(office):
    """Two vans that hold six of seven orders."""
    office.set_up([van("V1", capacity_kg=30), van("V2", capacity_kg=30)], line(7))
    office.plan()
    return office


def compare(office, *scenarios):
    return office.compare_plans(date=DATE, scenarios=scenarios, iterations=500)


def fleet(office, date):
    return [each.id for each in office.list_vehicles(date=date, only_active=True).vehicles]


def test_scenarios_stand_beside_the_stored_plan_and_nothing_is_stored(full):
    before = list(full.desk.db.iterdump())
    found = compare(full, MORE, OFF, {"name": "early", "vehicles": [{"id": "V1", "shift_start": "07:00"}]})
    assert list(full.desk.db.iterdump()) == before
    assert found.stored == full.stored().totals and found.unchanged.totals.assigned == 6
    more, off, early = found.scenarios
    assert [(each.totals.assigned, each.totals.vehicles_used) for each in (more, off)] == [(7, 3), (3, 1)]
    assert more.added_cost == round(more.totals.cost - found.unchanged.totals.cost, 2) > 0
    assert [each.within_noise for each in found.scenarios] == [False, False, True]
    assert "It leaves out" in off.notes[0] and early.added_cost == 0


def test_its_calls_give_the_plan_that_was_compared_and_change_that_date_only(full):
    (both,) = compare(full, MORE | {"without_vehicle_ids": ["V2"]}).scenarios
    for each in both.calls:
        full.apply(each)
    assert full.stored().totals == both.totals
    assert (fleet(full, DATE), fleet(full, NEXT)) == (["V1", "V3"], ["V1", "V2"])


def test_adopting_is_one_step_that_can_be_undone(full):
    before = full.stored().routes
    assert full.adopt_scenario(date=DATE, scenario=MORE).totals.assigned == 7 == full.stored().totals.assigned
    full.undo()
    assert full.stored().routes == before and len(full.list_vehicles().vehicles) == 2


def test_a_change_that_cannot_be_for_one_date_says_so(full):
    (larger,) = compare(full, {"name": "larger", "vehicles": [{"id": "V1", "capacity_kg": 40}]}).scenarios
    assert larger.totals.assigned == 7 and larger.notes == ["Adopting it changes V1 for other dates too."]


def test_standing_orders_count_and_are_not_added(full):
    full.save_standing_orders(orders=[order("WEEKLY", 2, weekdays=["tue"])])
    found = full.compare_plans(date=NEXT, scenarios=[OFF], iterations=100)
    assert found.stored is None and found.scenarios[0].totals.assigned == 1
    assert not full.list_deliveries(date=NEXT).deliveries


def test_a_scenario_takes_every_planning_argument():
    others = set(catalog()["plan_routes"].arguments.model_fields) - set(Scenario.model_fields)
    assert others == {"date", "until", "now", "dry_run", "expected_revision"}


@pytest.mark.parametrize(
    ("scenario", "words"),
    [
        ({"name": "slip", "without_vehicle_ids": ["V22"]}, "slip: There is no vehicle 'V22'. Did you mean"),
        ({"name": "slip", "vehicles": [{"id": "V9", "depot_id": "X"}]}, "slip: vehicles.0.depot_id"),
        ({"name": "slip", "vehicle_ids": ["V9"]}, "slip: There is no vehicle 'V9'"),
        (MORE, "scenarios.1.name: repeats"),
    ],
)
def test_a_bad_scenario_is_named(full, scenario, words):
    with pytest.raises(DispatchError, match=words):
        compare(full, MORE, scenario)


def test_others_can_write_while_it_searches_and_it_says_that_they_did(full, monkeypatch):
    def search(desk, *arguments, **options):
        assert not desk.db.in_transaction
        with Desk.open(desk.path, clock=desk.clock) as other:
            Office(other).save_deliveries(date=DATE, deliveries=[order("LATE", 1, 1)])
        return real(desk, *arguments, **options)

    real = period_draft.search
    monkeypatch.setattr(period_draft, "search", search)
    assert "changed meanwhile" in compare(full, MORE).notes[0]


def test_it_reports_progress_and_can_be_cancelled(full):
    def progress(fraction, text):
        heard.append(text)
        raise KeyboardInterrupt

    heard, revision = [], full.desk.revision(DATE)
    endless = {"date": DATE, "scenarios": [MORE, OFF], "iterations": 10**9}
    with pytest.raises(KeyboardInterrupt):
        call(replace(full.desk, progress=progress), "compare_plans", endless)
    assert heard == ["0 of 3 plans made"] and full.desk.revision(DATE) == revision


def test_the_manuals_examples_run_for_a_host(host_desk):
    page = (Path(__file__).parents[3] / "docs/what-if.md").read_text(encoding="utf-8")
    slots, comparing = map(json.loads, re.findall(r"```json\n(.*?)```", page, re.DOTALL))
    assert len(call(host_desk, "compare_plans", comparing | {"iterations": 200}).scenarios) == 4
    assert call(host_desk, "evaluate_insertion", slots).slots
