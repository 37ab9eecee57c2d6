"""What users stored in any format opens whole."""

import re
import sqlite3
from contextlib import closing

import pytest

from data.records.deliveries import deliveries_on
from data.store.database import connect
from data.store.format import current_version
from data.store.rows import from_json
from dispatch.core.catalog import call
from dispatch.core.desk import Desk
from dispatch.day.model.breaks import still_due
from dispatch.day.repository import load_day
from tests.data.store_format import DATE, FORMATS, NEXT_DATE, columns_of, tables_of

# Columns whose contents have moved or been restated. The tests of each upgrade show that nothing is lost.
RECAST = {
    "deliveries": {"status_note"},
    "routes": {"left_by"},
    "stops": {"violations"},
    "imported_rows": {"fields"},
}


@pytest.fixture(params=range(1, current_version() + 1))
def stored(request, database):
    """A connection to a copy in memory of the database at ROUTE_DB."""
    database.parent.mkdir()
    with closing(sqlite3.connect(":memory:")) as original, closing(sqlite3.connect(database)) as file:
        original.executescript((FORMATS / f"{request.param}.sql").read_text(encoding="utf-8"))
        original.backup(file)
        yield original


def shape(db):
    others = db.execute("SELECT name, sql FROM sqlite_master WHERE type != 'table' AND sql IS NOT NULL")
    columns = 'SELECT name, type, "notnull", dflt_value, pk FROM pragma_table_info(?)'
    links = 'SELECT "table", "from", on_delete FROM pragma_foreign_key_list(?)'
    return {name: re.sub(r"--.*", "", sql).split() for name, sql in others} | {
        table: {*db.execute(columns, (table,)), *db.execute(links, (table,))} for table in tables_of(db)
    }


def test_it_opens_with_the_tables_of_a_new_database(stored, tmp_path):
    with closing(connect()) as opened, closing(connect(tmp_path / "new.db", sample=False)) as new:
        assert shape(opened) == shape(new), "add a migration, or before a release run tests.data.store_format"


def test_every_row_is_still_there(stored):
    with closing(connect()) as opened:
        for table in tables_of(stored).keys() - {"journals", "deliveries"}:
            kept = set(columns_of(stored, table)) & set(columns_of(opened, table)) - RECAST.get(table, set())
            query = f"SELECT [{'], ['.join(kept)}] FROM {table}"
            assert set(opened.execute(query)) == set(stored.execute(query)) != set()


@pytest.mark.parametrize("stored", [1, 2], indirect=True)
def test_every_copy_of_an_order_is_read_as_it_was_stored(stored):
    columns = [name for name in columns_of(stored, "deliveries") if name not in RECAST["deliveries"]]
    with closing(connect()) as opened:
        for date, name, *values in stored.execute(f"SELECT date, id, {', '.join(columns)} FROM deliveries"):
            (row,) = deliveries_on(opened, date, [name])
            for column, value in zip(columns, values, strict=True):
                if column in row._fields:
                    now = getattr(row, column)
                    assert now == (from_json(value) if isinstance(now, tuple) else value), column


def test_the_tools_read_it_and_the_work_goes_on(stored):
    with Desk.open() as desk:
        past = {each.id: each for each in call(desk, "list_deliveries", {"date": DATE}).deliveries}
        assert (past["night"].window_end, past["full"].notes) == ("00:30+1", "It's 東; [/b]")
        plan = call(desk, "get_plan", {"date": DATE})
        assert (plan.closed, plan.totals.failed > 0, plan.totals.delivered) == (True, True, 1)
        found = call(desk, "search_delivery_docs", {"account": "müller", "query": "rear gate"})
        assert "rear gate" in found.passages[0].text
        assert desk.settings.speed_kmh == 35
        assert call(desk, "list_activity", {}).total > 15
        assert call(desk, "plan_routes", {"date": NEXT_DATE, "engine": "savings"}).routes


@pytest.mark.parametrize(("stored", "due"), [(1, [False, True, True]), (2, [False] * 3)], indirect=["stored"])
def test_a_break_that_was_taken_is_not_due_again(stored, due):
    with Desk.open() as desk:
        days = [load_day(desk, date) for date in (DATE, NEXT_DATE)]
        found = [still_due(day.route(each), day.break_of(each)) for day in days for each in day.stored_rows]
    assert list(map(bool, found)) == due
