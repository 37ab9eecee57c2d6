import socket
import sys

import pytest

from data.day import plans
from data.office import events
from data.office.backups import restore
from data.store.copies import back_up
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError, StaleRevisionError
from dispatch.day.views.read import read_plan
from dispatch.places.travel import RoadsDownError
from dispatch.reporting.applying import apply_waiting
from dispatch.reporting.driver.view import driver_view
from dispatch.reporting.recording import take_in
from tests.dispatch.reporting.small_day import BLUE, DATE, RED

MINUTE_MS = 60_000


def states(day):
    return [each.state for each in reversed(day.road().reports)]


def test_a_report_becomes_an_attempt_with_its_true_times_and_the_drivers_name(day, report):
    report("arrived", "R1", age_ms=12 * MINUTE_MS)
    report("failed", "R1", age_ms=5 * MINUTE_MS, reason="Refused", note="wrong\ncolour")
    (attempt,) = day.attempts("R1")
    assert (attempt.arrived_at, attempt.at, attempt.time_source) == ("08:18", "08:25", "reported")
    assert (attempt.reporter, attempt.note) == ("Rosa", "Refused: wrong colour")
    event = day.do("list_activity").events[0]
    assert (event.actor, event.actor_kind) == ("Rosa", "driver")


@pytest.mark.parametrize("age_ms", [-5 * MINUTE_MS, 10**15])
def test_a_clock_that_was_set_while_a_report_waited_gives_the_time_of_its_arrival(day, report, age_ms):
    report("delivered", "R1", age_ms=age_ms)
    assert day.attempts("R1")[0].at == "08:30"


def test_a_report_counts_once_however_often_it_is_sent_or_taken_in(day, report, spool, monkeypatch):
    report("left")
    before = day.route().stops[0].eta
    report("late", minutes=10, id="same", held=True)
    report("late", minutes=10, id="same", held=True)
    with monkeypatch.context() as patch, pytest.raises(SystemExit):  # it ends between the two files
        patch.setattr(spool, "remove_through", sys.exit)
        take_in(day.desk, spool)
    apply_waiting(day.desk)
    report("late", minutes=10, id="same")
    assert states(day) == ["applied", "applied"]
    assert (before, day.route().stops[0].eta) == ("08:32", "08:42")


def test_recording_waits_for_no_writer_and_the_driver_sees_it_at_once(day, report, spool, clock):
    link = day.link(RED)
    with Desk.open(day.desk.path, clock=clock) as other, other.write():
        report("delivered", "R1", by=link, held=True)
        view = driver_view(day.desk, spool, link)
    assert (view.left, view.next_stop().line.delivery_id) == (True, "R2")
    assert day.order("R1").status == "assigned"


def test_a_report_in_the_spool_outlasts_a_restore(day, report, spool, tmp_path):
    link = day.link(RED)
    back_up(day.desk.path, tmp_path / "morning.db")
    report("delivered", "R1", by=link, held=True)
    restore(tmp_path / "morning.db", day.desk.path, "console")
    take_in(day.desk, spool)
    apply_waiting(day.desk)
    assert (states(day), day.order("R1").status) == (["applied"], "delivered")


def test_a_report_waits_while_the_road_server_is_down(day, report, monkeypatch):
    plan = plans.get_plan(day.desk.db, DATE)
    with socket.create_server(("127.0.0.1", 0)) as ours:
        port = ours.getsockname()[1]
    monkeypatch.setenv("OSRM_URL", f"http://127.0.0.1:{port}")
    plans.put_plan(day.desk.db, plan._replace(distance_source="osrm"))
    with pytest.raises(RoadsDownError):
        report("delivered", "R1")
    assert states(day) == ["waiting"]
    assert day.road().reports[0].cause

    monkeypatch.delenv("OSRM_URL")
    plans.put_plan(day.desk.db, plan)
    apply_waiting(day.desk)
    assert (states(day), day.order("R1").status) == (["applied"], "delivered")


def test_what_the_desk_has_recorded_already_is_no_conflict(day, report):
    day.do("update_delivery_status", delivery_id="R1", status="delivered", at="08:20")
    report("delivered", "R1", signed_by="Smit")
    report("retry", "R2")
    assert (states(day), len(day.attempts("R1")), day.order("R2").status) == (
        ["applied"] * 2,
        1,
        "in_transit",
    )


def test_a_shipments_pickup_is_reported_as_collected(day, report, spool):
    shipment = {"id": "S", "pickup_lat": 52.09, "pickup_lon": 5.12, "lat": 52.09, "lon": 5.15}
    day.do("commit_insertion", date=DATE, vehicle_id="RED", new_delivery=shipment)
    stops = driver_view(day.desk, spool, day.link(RED)).stops
    assert [stop.finish for stop in stops if stop.line.delivery_id == "S"] == ["collected", "delivered"]
    report("collected", "S")
    report("collected", "S")
    assert (day.order("S").status, [each.status for each in day.attempts("S")]) == (
        "in_transit",
        ["collected"],
    )
    report("delivered", "S")
    assert (day.order("S").status, states(day)) == ("delivered", ["applied"] * 3)


def test_a_pickup_that_fails_hours_behind_the_plan_leaves_no_parcel_aboard(day, report, clock):
    shipment = {"id": "S", "pickup_lat": 52.09, "pickup_lon": 5.12, "lat": 52.09, "lon": 5.15}
    day.do("commit_insertion", date=DATE, vehicle_id="RED", new_delivery=shipment)
    report("left")
    clock.set(f"{DATE} 15:00")
    report("failed", "S")
    assert ([each.status for each in day.attempts("S")], day.order("S").aboard_vehicle_id) == (
        ["failed"],
        None,
    )


def test_a_pickup_order_is_reported_as_collected(day, report, spool):
    pickup = {"id": "P", "kind": "pickup", "lat": 52.09, "lon": 5.15}
    day.do("commit_insertion", date=DATE, vehicle_id="RED", new_delivery=pickup)
    stops = driver_view(day.desk, spool, day.link(RED)).stops
    for _ in range(2):
        report(next(stop.finish for stop in stops if stop.line.delivery_id == "P"), "P")
    assert [(each.summary, each.state) for each in day.road().reports] == [("P collected", "applied")] * 2
    assert (day.order("P").status, len(day.attempts("P"))) == ("delivered", 1)


def test_a_breakdown_reaches_only_the_links_date(day, report):
    day.do("save_deliveries", date="2026-05-05", deliveries=[{"id": "T", "lat": 52.1, "lon": 5.1}])
    day.do("pin_deliveries", date="2026-05-05", delivery_ids=["T"], vehicle_id="RED")
    day.do("plan_routes", date="2026-05-05", engine="savings")
    report("left")
    report("broken_down", note="Flat tyre")
    assert day.route().state == "broken_down"
    assert [route.vehicle_id for route in read_plan(day.desk, "2026-05-05").routes] == ["RED"]


CHANGES = {
    "R6 is cancelled.": ("update_delivery_status", {"status": "cancelled"}),
    "R6 is on the route of BLUE.": ("move_delivery", {"vehicle_id": "BLUE", "force": True}),
    "R6 is on no route.": ("move_delivery", {"unassign": True}),
}


@pytest.mark.parametrize("cause", CHANGES)
def test_a_conflict_is_kept_until_the_dispatcher_settles_it(day, report, cause):
    tool, arguments = CHANGES[cause]
    day.do(tool, delivery_id="R6", **arguments)
    before = day.order("R6")
    report("delivered", "R6", age_ms=MINUTE_MS)
    (conflict,) = day.road().conflicts
    assert (conflict.cause, day.order("R6")) == (cause, before)

    day.do("settle_report", report_id=conflict.report_id, accept=False)
    assert (states(day), day.road().conflicts, day.order("R6")) == (["dismissed"], [], before)
    day.do("settle_report", report_id=conflict.report_id, accept=True)
    assert [(each.at, each.vehicle_id, each.reporter) for each in day.attempts("R6")] == [
        ("08:29", "RED", "Rosa")
    ]
    with pytest.raises(DispatchError, match="no report"):
        day.do("settle_report", report_id=conflict.report_id, accept=True)
    day.do("undo")
    assert (states(day), day.order("R6")) == (["undone"], before)


def test_a_driver_cannot_bring_back_what_the_desk_has_cancelled(day, report):
    report("failed", "R1")
    day.do("update_delivery_status", delivery_id="R1", status="pending")
    day.do("update_delivery_status", delivery_id="R1", status="cancelled")
    report("retry", "R1")
    assert (states(day)[-1], day.order("R1").status) == ("conflict", "cancelled")


def test_a_report_for_a_day_to_come_is_a_conflict(day, report, clock):
    link = day.link(RED)
    clock.set("2026-05-03 20:00")
    report("delivered", "R1", by=link)
    assert states(day) == ["conflict"]


def test_closing_a_day_names_the_orders_whose_reports_are_not_settled(day, report):
    day.do("move_delivery", delivery_id="R6", unassign=True)
    report("delivered", "R6")
    notes = day.do("close_day", date=DATE, dry_run=True).notes
    assert [note.values["ids"] for note in notes if note.code == "reports_unsettled"] == ["R6"]


def test_an_undone_report_stays_listed_and_is_not_applied_again(day, report):
    report("delivered", "R1", id="one")
    undone = day.do("list_activity").events[0].event_id
    day.do("undo", event_id=undone)
    report("delivered", "R1", id="one")
    assert (states(day), day.attempts("R1")) == (["undone"], [])
    day.do("undo", event_id=undone + 1)
    assert (states(day), len(day.attempts("R1"))) == (["applied"], 1)


def test_reports_leave_the_dispatchers_last_change_within_reach(day, report, monkeypatch):
    monkeypatch.setattr(events, "JOURNALS_KEPT", 2)
    revision = day.do("update_delivery_status", delivery_id="B2", status="cancelled").revision
    for order in ("R1", "R2", "R3"):
        report("delivered", order)
    day.do("undo", expected_revision=revision)
    assert (day.order("B2").status, states(day)) == ("assigned", ["applied"] * 3)


URGENT = {"id": "U", "lat": 52.09, "lon": 5.13}
OVERTAKEN = {
    "a parcel for a van that has left": (("left",), "commit_insertion", {"vehicle_id": "RED"}),
    "a move on a route that has gone on": (("delivered", "R2"), "move_delivery", {"position": 4}),
    "writing off what has failed since": (("failed", "R1"), "close_day", {"leftovers": "write_off"}),
}


@pytest.mark.parametrize("case", OVERTAKEN)
def test_a_preview_from_before_a_report_cannot_change_that_route(day, report, case):
    sent, tool, arguments = OVERTAKEN[case]
    arguments = {
        "commit_insertion": {"new_delivery": URGENT},
        "move_delivery": {"delivery_id": "R6", "force": True},
    }.get(tool, {}) | arguments
    revision = day.do(tool, date=DATE, dry_run=True, **arguments).revision
    report(*sent)
    before = day.route()
    with pytest.raises(StaleRevisionError, match="Rosa"):
        day.do(tool, date=DATE, expected_revision=revision, **arguments)
    assert day.route() == before
    day.do(tool, date=DATE, expected_revision=revision + 1, **arguments)


def test_reports_from_other_routes_leave_a_preview_good(day, report):
    arguments = {"date": DATE, "vehicle_id": "BLUE", "new_delivery": URGENT}
    revision = day.do("commit_insertion", dry_run=True, **arguments).revision
    report("delivered", "R1")
    report("late", minutes=10)
    day.do("commit_insertion", expected_revision=revision, **arguments)
    assert "U" in [stop.delivery_id for stop in day.route(BLUE).stops]


def test_a_failure_that_was_phoned_in_and_tried_again_does_not_count_twice(day, report, clock):
    day.do("update_delivery_status", delivery_id="R1", status="failed")
    day.do("update_delivery_status", delivery_id="R1", status="pending")
    clock.set(f"{DATE} 08:50")
    report("failed", "R1", age_ms=22 * MINUTE_MS)
    assert (states(day), len(day.attempts("R1")), day.order("R1").unfinished) == (["applied"], 1, True)
    report("failed", "R1")
    report("retry", "R1")
    report("failed", "R1")
    assert len(day.attempts("R1")) == 3


def test_undo_does_not_take_a_report_with_it(day, report):
    day.do("move_delivery", delivery_id="B2", vehicle_id="RED", force=True)
    report("delivered", "B2")
    with pytest.raises(DispatchError, match="by Rosa"):
        day.do("undo")
    assert day.order("B2").status == "delivered"


def test_a_change_is_marked_until_that_very_route_has_been_seen(day, report, spool):
    def view():
        return driver_view(day.desk, spool, day.link(RED))

    report("seen", edition=view().edition)
    report("left")
    report("delivered", "R2")
    report("late", minutes=30)
    assert (view().changes.any, day.road().pages) == (False, {BLUE: "not_opened", RED: "seen"})

    day.do("save_deliveries", date=DATE, deliveries=[{"id": "R4", "notes": "Side door"}])
    first = view()
    day.do("update_delivery_status", delivery_id="R5", status="cancelled")
    assert [(each.delivery_id, each.sentences) for each in first.news] == [("R4", ["Notes: now Side door"])]
    report("seen", edition=first.edition)
    assert ([each[:4] for each in view().news], day.road().pages[RED]) == (
        [("Cancelled", "5", "Apotheek Oost", "R5")],
        "changed",
    )
    report("seen", edition=view().edition)
    day.do("move_delivery", delivery_id="R6", position=3, force=True)
    assert view().changes.reordered


@pytest.mark.parametrize("reported", [[], ["R1", "R2", "R3", "R4", "R5"]])
def test_a_route_done_as_planned_has_assumed_times(day, clock, reported):
    clock.set(f"{DATE} 17:00")
    planned = day.route().stops[-1].departure
    for order, stop in zip(reported, day.route().stops, strict=False):
        day.do("update_delivery_status", delivery_id=order, status="failed", at=stop.departure)
    day.do("finish_routes", date=DATE, route_ids=[RED])
    assert [(each.status, each.at, each.time_source) for each in day.attempts("R6")] == [
        ("delivered", planned, "assumed")
    ]
    assert (day.route().state, day.route(BLUE).state) == ("finished", "planned")
    assert day.order("R1").status == ("failed" if reported else "delivered")


@pytest.mark.parametrize("told", [False, True])
def test_a_failed_pickup_is_no_news_to_its_driver_but_a_cancelled_parcel_is(day, report, spool, told):
    shipment = {"id": "S", "pickup_lat": 52.09, "pickup_lon": 5.12, "lat": 52.09, "lon": 5.15}
    day.do("commit_insertion", date=DATE, vehicle_id="RED", new_delivery=shipment)
    day.do("export_route_sheet", route_id=RED, format="md")
    report("left")
    report("seen", edition=driver_view(day.desk, spool, day.link(RED)).edition)
    report("collected" if told else "failed", "S")
    if told:
        day.do("update_delivery_status", delivery_id="S", status="cancelled")
    view = driver_view(day.desk, spool, day.link(RED))
    assert ([each.delivery_id for each in view.news], day.road().pages[RED], day.route().sheet) == (
        (["S"], "changed", "changed") if told else ([], "seen", "current")
    )
