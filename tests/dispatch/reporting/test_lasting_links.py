"""A link belongs to its order or its driver, whatever becomes of the date, the plan or the database."""

from pypdf import PdfReader

from dispatch.office.backups import back_up, restore
from dispatch.records.links import find_link
from dispatch.reporting.applying import forget_the_old
from dispatch.reporting.customer_view import customer_view
from tests.dispatch.reporting.small_day import DATE, RED

NEXT, FRIDAY = "2026-05-05", "2026-05-08"


def opens(day, link):
    return (found := find_link(day.desk, link.key)) and (found.date, found.vehicle_id or found.delivery_id)


def key_on(day, date, delivery_id):
    return day.do("get_links", date=date, delivery_id=delivery_id).deliveries[0].url.rpartition("/")[2]


def test_a_customers_link_follows_the_order_until_some_days_after_its_last_date(day, clock):
    link = day.link("R6")
    day.do("move_delivery", delivery_id="R6", to_date=FRIDAY)
    assert key_on(day, FRIDAY, "R6") == link.key
    clock.set("2026-05-11 12:00")
    forget_the_old(day.desk)
    assert customer_view(day.desk, find_link(day.desk, link.key)).date == FRIDAY
    day.do("update_delivery_status", date=FRIDAY, delivery_id="R6", status="cancelled")
    assert opens(day, link)
    clock.set("2026-05-12 00:01")
    assert not opens(day, link)


def test_the_link_of_a_failed_order_waits_for_its_date_to_be_closed(day, report, clock):
    link = day.link("R1")
    report("failed", "R1", reason="Shop shut")
    clock.set("2026-05-09 12:00")
    forget_the_old(day.desk)
    assert opens(day, link) == (DATE, "R1")


def test_it_works_again_once_a_removal_is_undone_but_never_for_another_customer(day):
    link = day.link("R6")
    day.do("remove_records", kind="deliveries", ids=["R6"])
    assert not opens(day, link)
    day.do(
        "save_deliveries", date=DATE, deliveries=[{"id": "R6", "customer": "New", "lat": 52.1, "lon": 5.1}]
    )
    assert not opens(day, link)
    day.do("undo")
    day.do("undo")
    assert opens(day, link) == (DATE, "R6")


def test_a_regulars_link_outlasts_undoing_its_plan_and_planning_again(day):
    day.do("save_standing_orders", orders=[{"id": "K1", "lat": 52.1, "lon": 5.1, "weekdays": "Tue"}])
    day.do("plan_routes", date=NEXT, engine="savings")
    key = key_on(day, NEXT, "K1")
    day.do("undo")
    day.do("plan_routes", date=NEXT, engine="savings")
    assert find_link(day.desk, key).delivery_id == "K1"


def test_a_drivers_link_ends_when_the_vehicle_gets_another_driver(day):
    rosas = day.link(RED)
    day.do("save_vehicles", vehicles=[{"id": "RED", "driver": "ROSA"}])
    assert opens(day, rosas)
    day.do("save_vehicles", vehicles=[{"id": "RED", "driver": "Sam", "date": DATE}])
    assert find_link(day.desk, rosas.key, also_expired=True) is None
    assert opens(day, day.link(RED)) == (DATE, "RED")


def test_a_revocation_outlasts_a_restore_and_so_does_the_new_link(day, tmp_path):
    revoked = [day.link(RED), day.link("R1")]
    backup = back_up(tmp_path / "before.db")
    day.do("revoke_link", date=DATE, route_id=RED)
    day.do("revoke_link", date=DATE, delivery_id="R1")
    new = [day.link(RED), day.link("R1")]
    restore(backup)
    assert [opens(day, link) for link in revoked + new] == [None, None, (DATE, "RED"), (DATE, "R1")]
    assert [day.link(RED), day.link("R1")] == new


def test_a_proof_has_the_visits_of_one_order_on_all_its_dates(day, report, clock):
    report("failed", "R1", reason="Shop shut")
    other = {"id": "R1", "customer": "Someone else", "lat": 52.1, "lon": 5.1, "pinned_vehicle_id": "RED"}
    day.do("save_deliveries", date=NEXT, deliveries=[other])
    day.do("move_delivery", delivery_id="R1", date=DATE, to_date=NEXT)
    day.do("pin_deliveries", date=NEXT, delivery_ids=[f"R1-{DATE}"], vehicle_id="RED")
    day.do("plan_routes", date=NEXT, engine="savings")
    clock.set(f"{NEXT} 09:30")
    (red,) = day.do("get_links", date=NEXT).routes
    link = find_link(day.desk, red.url.rpartition("/")[2])
    report("delivered", f"R1-{DATE}", by=link, signed_by="Smit")
    report("delivered", "R1", by=link, signed_by="Stranger")

    for date, name in ((DATE, "R1"), (NEXT, f"R1-{DATE}")):
        first, second = PdfReader(day.do("save_proof", date=date, delivery_id=name).path).pages
        assert "Shop shut" in first.extract_text()
        assert "Name given Smit" in " ".join(second.extract_text().split())


def test_the_link_of_an_order_that_was_partly_taken_passes_to_its_rest(day, clock):
    key = day.link("R1").key
    day.do("save_deliveries", date=DATE, deliveries=[{"id": "R1", "units": 3}])
    day.do("update_delivery_status", delivery_id="R1", status="delivered", returned={"units": 1})
    day.do("close_day", date=DATE, leftovers="carry", to_date="2026-05-12")
    assert find_link(day.desk, key).delivery_id == "R1"
    clock.set("2026-05-12 08:00")
    forget_the_old(day.desk)
    assert find_link(day.desk, key)[1:] == ("2026-05-12", None, "R1-rest")
