"""A bakery's week from one import of its customer list, through the SDK's client."""

from tests.bakery_week import CUSTOMER_LIST, DEPOT, NEXT_MONDAY, VANS, WEEK, due
from tests.mcp_server.clients import connected


def test_a_week_runs_from_one_import(empty_desk):
    with connected(empty_desk.path) as host:
        host.call("save_depots", depots=[DEPOT])
        host.call("save_vehicles", vehicles=VANS)
        assert host.call("import_table", kind="standing_orders", content=CUSTOMER_LIST)["added"] == 12
        host.call("save_standing_orders", orders=[{"id": "K0", "skip_dates": [WEEK[2]]}])
        vans = {}
        for date in WEEK:
            planned = host.call("plan_routes", date=date, iterations=100)
            orders = host.call("list_deliveries", date=date, fields=["vehicle_id"])["deliveries"]
            assert {each["id"] for each in orders} == due(date) - ({"K0"} if date == WEEK[2] else set())
            repeats = [each for each in orders if each["id"] in vans]
            kept = [each for each in repeats if each["vehicle_id"] == vans[each["id"]]]
            assert planned.get("repeat_deliveries", 0) == len(repeats)
            assert len(kept) >= len(repeats) - 1
            vans = {each["id"]: each["vehicle_id"] for each in orders} | vans
            missed = ["K2"] if date == WEEK[-1] else []
            served = [each["id"] for each in orders if each["id"] not in missed]
            host.call(
                "update_delivery_status", delivery_id=served, status="delivered", date=date, now="12:00"
            )
            closed = host.call("close_day", date=date)
            assert [each["delivery_id"] for each in closed["carried"]] == missed
        assert (closed["to_date"], len(closed["carried"])) == (NEXT_MONDAY, 1)
        assert host.call("plan_routes", date=NEXT_MONDAY, iterations=100)["totals"]["assigned"] == 9
