"""What format 1 kept in other places than format 2 does."""

import sqlite3
from contextlib import closing

import pytest

from dispatch.core.catalog import call
from dispatch.core.desk import Desk
from tests.data.store_format import DATE, FORMATS, NEXT_DATE


@pytest.fixture
def upgraded(database, clock):
    """Opens the released format's database after running some SQL on it, and calls tools there."""
    desks = []

    def open_after(script=""):
        database.parent.mkdir()
        with closing(sqlite3.connect(database)) as file:
            file.executescript((FORMATS / "1.sql").read_text(encoding="utf-8") + script)
        clock.set(f"{NEXT_DATE} 08:12")
        desks.append(desk := Desk.open(database, clock=clock))
        return lambda tool, **arguments: call(desk, tool, arguments)

    yield open_after
    desks[0].close()


def test_outcomes_become_attempts(upgraded):
    late = """UPDATE deliveries SET windows = '[[null,30000]]' WHERE id = '7';
        UPDATE stops SET violations = '[["late",1200]]' WHERE delivery_id = '7';"""
    do = upgraded(late)
    orders = {each.id: each for each in do("list_deliveries", date=DATE).deliveries}

    (made,), (tried,) = orders["7"].attempts, orders["5"].attempts
    assert (made.status, made.at, made.late_min, made.vehicle_id) == ("delivered", "08:40", 20, "A")
    assert (tried.status, tried.note, orders["5"].finished_at, orders["5"].status_note) == (
        *("failed", "Closed"),
        *("09:10", "Closed"),
    )
    first = do("get_route_detail", route_id=f"{DATE}-A").stops[0]
    assert (first.status, first.violations[0].message) == ("delivered", "#7 is 20 min late")
    assert do("query_data", metric="on_time_rate", time_range=DATE).value == 0


def test_a_route_keeps_its_driver_its_fullness_and_its_breakdown(upgraded):
    do = upgraded("UPDATE vehicles SET driver = 'Other', capacity_kg = 4000;")

    assert do("get_route_detail", route_id=f"{DATE}-A").driver == "Iván"
    assert do("query_data", metric="utilisation", time_range=DATE).value == 75
    assert "Flat tyre" in do("get_route_detail", route_id=f"{NEXT_DATE}-B").setbacks[0]


@pytest.mark.parametrize(("edition", "state"), [(6, "current"), (5, "changed")])
def test_a_sheet_stays_as_current_as_it_was(upgraded, edition, state):
    do = upgraded(f"INSERT INTO sheets VALUES ('{NEXT_DATE}', 'B', {edition}, 1);")
    assert do("get_route_detail", route_id=f"{NEXT_DATE}-B").sheet == state


def test_a_day_under_way_runs_on_to_its_close(upgraded):
    do = upgraded()
    ids = [stop.delivery_id for stop in do("get_route_detail", route_id=f"{NEXT_DATE}-B").stops]
    do("update_delivery_status", delivery_id=ids[0], status="failed")
    do("update_delivery_status", delivery_id=ids[0], status="pending", window_start="15:00")
    do("update_delivery_status", delivery_id=list(filter(None, ids)), status="delivered", now="17:00")

    assert do("get_route_detail", route_id=f"{NEXT_DATE}-B").state == "finished"
    assert {each.delivery_id for each in do("close_day", date=NEXT_DATE).carried} == {"last", "lost", "night"}
