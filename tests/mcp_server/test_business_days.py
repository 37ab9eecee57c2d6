"""A courier's day and a bakery's, from planning to closing, through the SDK's client."""

import json

import pytest

from tests import businesses
from tests.mcp_server.clients import connected

DATE = "2099-03-16"


@pytest.fixture
def host(empty_desk):
    with connected(empty_desk.path) as host:
        host.call("save_depots", depots=[businesses.DEPOT])
        yield host


def stops(host, van):
    return host.call("get_route_detail", route_id=f"{DATE}-{van}")["stops"]


def drive(host, van, until="24:00"):
    """Report each stop that is planned to end by then."""
    shipments = {job["id"] for job in (*businesses.COURIER_JOBS, businesses.NEW_JOB)}
    for position in range(len(stops(host, van))):
        stop = stops(host, van)[position]
        if (order := stop.get("delivery_id")) and stop["status"] not in ("collected", "delivered"):
            if stop["departure"] > until:
                return
            status = "in_transit" if stop["kind"] == "pickup" and order in shipments else "delivered"
            time = {"at": stop["departure"], "now": stop["departure"]}
            host.call("update_delivery_status", delivery_id=order, status=status, date=DATE, **time)


def test_a_couriers_day_with_a_new_job_and_a_breakdown(host):
    host.call("save_vehicles", vehicles=businesses.COURIER_VANS)
    host.call("save_deliveries", deliveries=businesses.COURIER_JOBS, date=DATE)
    totals = host.call("plan_routes", date=DATE, time_limit_s=0.2)["totals"]
    assert (totals["assigned"], totals["default_rates"]) == (3, True)
    host.call("dispatch_routes", date=DATE, now="08:00")
    for van in ("C1", "C2"):
        drive(host, van, until="11:00")

    job = {"new_delivery": businesses.NEW_JOB, "now": "11:00"}
    before = host.call("get_plan", date=DATE)["totals"]["cost"]
    best = host.call("evaluate_insertion", date=DATE, **job)["options"][0]
    assert "11:00" <= best["pickup_eta"] < best["eta"]
    host.call("commit_insertion", route_id=best["route_id"], position=best["position"], **job)
    promised = [
        (s["kind"], s["eta"]) for s in stops(host, best["vehicle_id"]) if s.get("delivery_id") == "J4"
    ]
    assert promised == [("pickup", best["pickup_eta"]), ("delivery", best["eta"])]
    cost = json.loads(host.read(f"data://plans/{DATE}"))["totals"]["cost"]
    assert cost - before == pytest.approx(best["added_cost"], abs=0.02)

    outage = host.call("mark_vehicle_out_of_service", vehicle_id="C1", date=DATE, now="11:05")
    orphans = outage["orphaned_deliveries"][DATE]
    assert "J2" in orphans
    assert not host.call("reassign_deliveries", delivery_ids=orphans, date=DATE, now="11:05")["unassigned"]
    rescue = [(s["kind"], s.get("delivery_id") or s.get("from_vehicle_id")) for s in stops(host, "C2")]
    assert rescue.index(("handover", "C1")) < rescue.index(("delivery", "J2"))
    assert ("pickup", "J2") not in rescue

    drive(host, "C2")
    assert host.call("close_day", date=DATE)["carried"] == []
    assert host.call("get_plan", date=DATE)["totals"]["delivered"] == 4


def test_a_day_with_crates_coming_back(host):
    host.call("save_vehicles", vehicles=businesses.BAKERY_VANS)
    host.call("save_deliveries", deliveries=businesses.BAKERY_ORDERS, date=DATE)
    plan = host.call("plan_routes", date=DATE, time_limit_s=0.2)
    assert (plan["totals"]["assigned"], plan["totals"]["default_rates"]) == (4, False)
    route = stops(host, "B1")
    order = [stop.get("delivery_id") for stop in route]
    assert order.index("HOTEL") > max(order.index("CAFE"), order.index("KIOSK"))
    assert max(stop["aboard_units"] for stop in route) == route[-2]["aboard_units"] == 12
    assert (route[-1]["kind"], route[-1]["aboard_units"]) == ("load", 0)  # it unloads, and drives home
    assert "62.80" in host.read(f"data://sheets/{DATE}-B1")

    host.call("dispatch_routes", date=DATE, now="06:00")
    drive(host, "B1")
    assert host.call("close_day", date=DATE)["carried"] == []
    assert host.call("get_plan", date=DATE)["routes"][0]["state"] == "finished"
