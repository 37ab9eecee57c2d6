"""Copies that earlier formats carried from date to date become one order, and the work goes on."""

import sqlite3
from contextlib import closing

import pytest
from pypdf import PdfReader

from data.day.numbers import numberings_on
from data.day.plans import routes_on, stops_of
from data.day.sheets import printed
from data.records.deliveries import bookings_of, deliveries_on
from dispatch.core.desk import Desk
from dispatch.records.links import find_link
from tests.data.store_format import FORMATS
from tests.dispatch.day.days import Office

MONDAY, TUESDAY, WEDNESDAY, THURSDAY = (f"2027-03-{day}" for day in range(15, 19))
RENAMED = f"K3-{MONDAY}"


@pytest.fixture
def upgraded(database, clock):
    """Opens a released database after running some SQL on it. `sent` has its links' keys as they were."""
    desks = []

    def open_after(name="2-under-way.sql", script=""):
        database.parent.mkdir()
        with closing(sqlite3.connect(database)) as file:
            file.executescript((FORMATS / name).read_text(encoding="utf-8") + script)
            links = "SELECT date, coalesce(delivery_id, vehicle_id), key FROM links"
            sent = {row[:2]: row[2] for row in file.execute(links)} if name.startswith("2") else {}
        clock.set(f"{WEDNESDAY} 08:09")
        desks.append(Desk.open(database, clock=clock))
        office = Office(desks[0])
        office.sent = sent
        return office

    yield open_after
    desks[0].close()


def history(office, date, delivery_id):
    (row,) = deliveries_on(office.desk.db, date, [delivery_id])
    return [
        (each.date, each.id, each.status)
        for each in bookings_of(office.desk.db, [row.order_key])[row.order_key]
    ]


def test_each_chain_of_copies_is_one_order_also_where_it_was_renamed(upgraded):
    office = upgraded()
    assert [status for *_, status in history(office, WEDNESDAY, "K2")] == ["failed", "failed", "in_transit"]
    assert history(office, MONDAY, "K3") == [(MONDAY, "K3", "failed"), (TUESDAY, RENAMED, "delivered")]
    assert history(office, TUESDAY, "K3") == [(TUESDAY, "K3", "delivered")]
    assert office.query_data(metric="deliveries", time_range=f"{MONDAY}..{WEDNESDAY}").value == 6


def test_a_past_date_lists_an_order_as_it_was_there_to_the_last_digit(upgraded):
    office = upgraded(script="UPDATE deliveries SET lat = 47.170000000000016 WHERE id = 'K3';")
    assert [office.record("K2", date).phone for date in (MONDAY, TUESDAY)] == [None, "555 0102"]
    assert office.record("K3", MONDAY).lat == 47.170000000000016


def test_a_chain_of_the_first_format_is_joined_too(upgraded):
    office = upgraded("1.sql")
    assert [(date, name) for date, name, _ in history(office, TUESDAY, "5")] == [
        (MONDAY, "5"),
        (TUESDAY, "5"),
    ]


def test_a_copy_that_was_removed_or_moved_by_its_sheet_loses_nothing(upgraded):
    office = upgraded(
        script=f"""DELETE FROM unassigned WHERE delivery_id = 'BIG';
        DELETE FROM links WHERE delivery_id = 'BIG';
        DELETE FROM deliveries WHERE date = '{TUESDAY}' AND id = 'BIG';
        UPDATE deliveries SET date = '{THURSDAY}' WHERE date = '{WEDNESDAY}' AND id = 'BIG';"""
    )
    assert [office.record("BIG", date).weight_kg for date in (MONDAY, THURSDAY)] == [500, 500]


def test_links_that_were_sent_open_the_order_where_it_is_now(upgraded):
    office = upgraded()
    opened = {name: find_link(office.desk, key) for name, key in office.sent.items()}
    assert opened[MONDAY, "K2"][1:] == opened[WEDNESDAY, "K2"][1:] == (WEDNESDAY, None, "K2")
    assert opened[MONDAY, "K3"][1:] == (TUESDAY, None, RENAMED)
    assert opened[WEDNESDAY, "A"][1:] == (WEDNESDAY, "A", None)


def test_a_proof_has_the_visits_of_its_own_order(upgraded):
    pages = PdfReader(upgraded().save_proof(date=MONDAY, delivery_id="K3").path).pages
    assert [("Shop shut" in text, "Cleo" in text) for text in (page.extract_text() for page in pages)] == [
        (True, False),
        (False, True),
    ]
    assert len(pages[1].images) == 1


def test_the_day_under_way_runs_on_and_its_sheet_stays_current(upgraded):
    office = upgraded()
    assert office.get_route_detail(route_id=f"{WEDNESDAY}-A").sheet == "current"
    office.update_delivery_status(delivery_id="K2", status="failed")
    carried = office.close_day(date=WEDNESDAY).carried
    assert {each.delivery_id: each.attempt for each in carried} == {"BIG": 1, "K2": 4}
    assert office.plan(date=THURSDAY).totals.assigned == 2


def test_stops_keep_the_numbers_of_a_sheet_that_was_printed_before_the_upgrade(upgraded):
    office = upgraded()
    for vehicle_id, paper in printed(office.desk.db, WEDNESDAY, ["A", "B"]).items():
        given = numberings_on(office.desk.db, WEDNESDAY)[vehicle_id]
        doors = {line.subject: line.position for line in paper if line.subject.startswith("delivery")}
        assert doors.items() <= given.numbers.items()
        assert given.in_order == paper[-1].position
    assert doors


def test_what_a_sheet_had_said_is_still_remembered(upgraded):
    office = upgraded(script="UPDATE imported_rows SET fields = json_remove(fields, '$._sheet', '$._id');")
    sheet = "id,customer,address,lat,lon,weight_kg\nK3,Garage,Ring 9,47.12,9.52,7\n"
    assert office.import_table(date=TUESDAY, content=sheet).unchanged == 1


@pytest.mark.parametrize("name", ["1.sql", "1-under-way.sql", "2.sql", "2-under-way.sql"])
def test_every_load_of_a_route_and_its_stops_is_kept(upgraded, name):
    with closing(sqlite3.connect(":memory:")) as old:
        old.executescript((FORMATS / name).read_text(encoding="utf-8"))
        routes = old.execute(
            "SELECT date, id, start_g, start_units, peak_g, peak_units FROM routes"
        ).fetchall()
        loads = "route_id, position, cumulative_g, cumulative_units, aboard_g, aboard_units"
        stops = set(old.execute(f"SELECT {loads} FROM stops"))
    db = upgraded(name).desk.db
    rows = [row for date in {route[0] for route in routes} for row in routes_on(db, date).values()]
    assert {(row.date, row.id, *row.start_load, *row.peak) for row in rows} == set(routes)
    kept = (stop for route in stops_of(db, (row.id for row in rows)).values() for stop in route)
    assert {(stop.route_id, stop.position, *stop.cumulative, *stop.aboard) for stop in kept} == stops != set()


def test_the_peak_of_a_further_dimension_is_kept_while_the_route_goes_on(upgraded):
    script = """UPDATE routes SET peak_amounts = '[["m3",1.001],["pallets",2.0]]';
        UPDATE vehicles SET capacities = '[["cages",1.0],["m3",4.0],["pallets",3.0]]';"""
    office = upgraded(script=script)

    def peaks():
        return [route.peak_amounts for route in office.get_plan(date=WEDNESDAY).routes]

    assert peaks() == [{"m3": 1.001, "pallets": 2}]
    office.update_delivery_status(date=WEDNESDAY, delivery_id="K2", status="delivered")
    assert peaks() == [{"m3": 1.001, "pallets": 2}]
