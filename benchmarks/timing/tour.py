"""One day, from its import to its close, that calls every tool a host has."""

from typing import Any, Protocol

from benchmarks.days import ACCOUNTS, Day, Record
from dispatch.core.clock import days_after

_ACCOUNT = ACCOUNTS[0]
_CONTRACT = "\n\n".join(
    f"## Clause {n}\n\nA delivery {n} minutes late costs {n * 3} quetzales." for n in range(200)
)


class Caller(Protocol):
    """Calls a tool and returns its result. `variant` tells apart several uses of one tool."""

    def __call__(self, tool: str, variant: str = "", /, **arguments: Any) -> Record: ...


def tour(call: Caller, day: Day, table: str, **planning: Any) -> None:
    """`table` is the day's CSV file in the inbox, and `planning` goes to plan_routes."""
    _take_in(call, day, table)
    call("plan_routes", date=day.date, **planning)
    routes = sorted(call("get_plan", date=day.date)["routes"], key=lambda route: -route["deliveries"])
    _before_departure(call, day, routes[0])
    _on_the_road(call, day, routes[0], routes[1])
    call("plan_routes", "again, under way", date=day.date, now="11:00", **planning)
    _look_back(call, day)
    _look_ahead(call, day)


def _take_in(call: Caller, day: Day, table: str) -> None:
    call("clear_sample_data")
    call("update_settings", paper="letter")
    call("save_depots", depots=day.depots)
    call("save_vehicles", vehicles=day.vehicles)
    call("import_table", path=table)
    call("import_table", "unchanged", path=table)
    call("save_deliveries", "all, unchanged", deliveries=day.deliveries)
    awkward = [
        {"id": "NOWHERE", "address": "Callejón sin nombre 1"},
        _order(day, "EARLY") | {"window_start": "06:00", "window_end": "06:50"},
    ]
    call("save_deliveries", "two", deliveries=awkward, date=day.date)
    call("locate_deliveries", date=day.date)
    call("set_location", delivery_id="NOWHERE", date=day.date, location="14.6201, -90.5202")
    call("remove_records", kind="deliveries", ids=["NOWHERE"], date=day.date)
    call("list_vehicles")
    call("get_plan", "not planned", date=day.date)
    call("show_plan", "not planned", date=day.date)


def _before_departure(call: Caller, day: Day, route: Record) -> None:
    date, route_id = day.date, route["route_id"]
    call("list_deliveries", date=date)
    call("list_deliveries", "search", date=date, query="peña")
    first, *_, last = _deliveries_on(call, route_id)
    if remedies := call("find_remedies", delivery_id="EARLY", date=date)["remedies"]:
        call(remedies[0]["tool"], **remedies[0]["arguments"])
    for number in range(3):
        _insert(call, day, f"LATE{number}")
    for number in range(3):
        call("move_delivery", delivery_id=last, route_id=route_id, force=True)
        call(
            "save_deliveries",
            "one, planned",
            deliveries=[{"id": first, "notes": f"Gate {number}"}],
            date=date,
        )
        call("undo")
    call("pin_deliveries", date=date, delivery_ids=[first])
    for sheet_format in ("md", "csv", "html", "pdf"):
        call("export_route_sheet", sheet_format, route_id=route_id, format=sheet_format)
    call("write_route_sheets", date=date, route_ids=[route_id], format="md")


def _on_the_road(call: Caller, day: Day, route: Record, broken: Record) -> None:
    date = day.date
    call("get_links", date=date)
    call("dispatch_routes", date=date)
    for minute, order in enumerate(_deliveries_on(call, route["route_id"])[:5]):
        at = f"10:{minute * 10:02}"
        call("update_delivery_status", delivery_id=order, status="delivered", date=date, at=at, now=at)
    when = {"date": date, "now": "10:45"}
    call("report_delay", route_id=route["route_id"], minutes=20, now=when["now"])
    call("show_plan", date=date)
    call("show_plan", "one route", date=date, route_id=route["route_id"])
    _insert(call, day, "URGENT", "under way", now=when["now"])
    change = call("mark_vehicle_out_of_service", vehicle_id=broken["vehicle_id"], until=date, **when)
    call("reassign_deliveries", delivery_ids=change["orphaned_deliveries"][date], **when)
    call("return_vehicle_to_service", vehicle_id=broken["vehicle_id"], **when)


def _look_back(call: Caller, day: Day) -> None:
    date = day.date
    call("list_activity")
    call("save_document", account=_ACCOUNT, filename="contract.md", content=_CONTRACT)
    call("list_accounts")
    call("list_documents", account=_ACCOUNT)
    call("search_delivery_docs", account=_ACCOUNT, query="what does a late delivery cost")
    call("query_data", "the day, by vehicle", metric="km", time_range=date, group_by="vehicle")
    call("query_data", "month", metric="on_time_rate", time_range="month")
    call("query_data", "year", metric="on_time_rate", time_range="year")
    call("generate_report", "daily", report_type="daily", date=date)
    call("generate_report", "monthly", report_type="monthly", date=date)
    call("export_day", date=date, format="xlsx")
    call("list_reports", date=date)
    call("close_day", date=date, leftovers="carry")
    call("undo", "a closed day")


def _look_ahead(call: Caller, day: Day) -> None:
    """On a later date that has one standing order."""
    date = days_after(day.date, 7)
    weekly = _order(day, "WEEKLY") | {"weekdays": ["mon", "tue", "wed", "thu", "fri", "sat", "sun"]}
    call("save_standing_orders", orders=[weekly | {"from_date": date, "until": date}])
    call("save_zones", zones=[{"id": "Centre", "postcodes": ["01001"]}])
    off = {"name": "A driver off", "without_vehicle_ids": [day.vehicles[0]["id"]]}
    call("compare_plans", "one order", date=date, scenarios=[off], iterations=100)


def _insert(call: Caller, day: Day, order_id: str, variant: str = "", **when: str) -> None:
    order = _order(day, order_id)
    best = call("evaluate_insertion", variant, date=day.date, new_delivery=order, **when)["options"][0]
    if best["feasible"]:
        place = {"route_id": best["route_id"], "position": best["position"]}
        call("commit_insertion", variant, new_delivery=order, **place, **when)


def _order(day: Day, order_id: str) -> Record:
    depot = day.depots[0]
    return {"id": order_id, "lat": depot["lat"] + 0.004, "lon": depot["lon"] - 0.003, "weight_kg": 2}


def _deliveries_on(call: Caller, route_id: str) -> list[str]:
    stops = call("get_route_detail", route_id=route_id)["stops"]
    return [stop["delivery_id"] for stop in stops if stop["kind"] == "delivery"]
