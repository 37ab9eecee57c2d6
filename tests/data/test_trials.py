"""Quick forms of the trials in benchmarks/."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from benchmarks.trials import kills, many_writers
from benchmarks.trials.audit import faults_in
from dispatch.core.catalog import call


def test_a_console_hosts_and_drivers_that_write_at_once_lose_nothing(database):
    writers, _, faults = many_writers.trial(database, seconds=1, size=40, hosts=2)
    assert faults == []
    assert all(writer.done for writer in writers)


@pytest.mark.skipif(not shutil.which("ps"), reason="finds child processes with ps")
def test_a_killed_server_console_or_page_server_loses_nothing(database):
    database.parent.mkdir()
    work = kills.Workload(database, size=40, seed=0)
    assert kills.trial(work, kills=3)[1] == []
    with closing(sqlite3.connect(database)) as db, db:
        db.execute("DELETE FROM reports WHERE client_id = '0'")
    assert work.drivers.faults(undisturbed=True)[0] == "report 0 or its photo is lost"


def test_the_audit_notices_a_half_done_write(desk):
    call(desk, "plan_routes", {"date": "2026-08-30", "engine": "savings"})
    assert faults_in(desk.path) == []
    desk.db.execute("DELETE FROM stops WHERE position = 1")
    assert len(faults_in(desk.path)) == 2
