"""Every tool through MCP, from request to answer: as a host, and as the console's own server.

A search runs for 1,000 iterations, but for the one with the default time limit.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from typing import Any

from benchmarks.days import ACCOUNTS, Record, make_day, mixed
from benchmarks.download_server import serving_extracts
from benchmarks.timing import files
from benchmarks.timing.history import BRIEFLY, ORDERS_A_DAY, standing_orders, usual_day
from benchmarks.timing.setting import HOUR, Setting, require
from benchmarks.timing.table import DEFAULT_PLAN, MEMORY, OUTSIDE_THE_SEARCH, SHIPMENT
from benchmarks.timing.tour import tour
from benchmarks.wire import Message, Wire, request, tool_call, wired
from dispatch.core.clock import days_after
from mcp_server.tools import listed_tools
from solver.budget import default_seconds

_ON_STREETS = 1000


class Server:
    def __init__(self, setting: Setting, wire: Wire) -> None:
        self.setting, self.wire = setting, wire

    def __call__(self, tool: str, variant: str = "", /, **arguments: Any) -> Record:
        return self.ask(f"{tool} ({variant})" if variant else tool, tool_call(1, tool, **arguments))

    def ask(self, row: str, message: Message) -> Record:
        self.wire.heard.clear()
        with self.setting.timing(row):
            self.wire.send(message)
            answer = self.wire.answer(message["id"])
        assert "error" not in answer and not answer["result"].get("isError"), f"{row}: {answer}"
        return answer["result"].get("structuredContent", answer["result"])


def time_tools(setting: Setting) -> None:
    with setting.copy_of(setting.past) as database, _started(setting, database) as host:
        (inbox := database.with_name("inbox")).mkdir()
        setting.day(2).write_csv(inbox / "day.csv")
        tour(host, setting.day(2), "day.csv", **BRIEFLY)
        _resources(host, setting.day(2).date)
        _planning(host, setting)
        status = Path(f"/proc/{host.wire.process.pid}/status").read_text()
        setting.figures[MEMORY].append(int(status.split("VmHWM:")[1].split()[0]) / 1024)
    with setting.copy_of(setting.running) as database:
        with _started(setting, database) as host:
            _running_day(host, setting)
        with _started(setting, database, "--dispatcher") as dispatcher:
            _office(dispatcher, setting, database.parent)
            _road(dispatcher, setting)
            _on_streets(dispatcher, setting, database.parent)
    every = (tool.name for tool in listed_tools(dispatcher=True))
    require("tools", every, (row.split()[0] for row in setting.figures))


@contextmanager
def _started(setting: Setting, database: Path, *flags: str) -> Iterator[Server]:
    with wired(*flags, environment=files.without_a_desktop(database)) as wire:
        with setting.timing("initialize"):
            wire.answer(0)
        (server := Server(setting, wire)).ask("tools/list", request(1, "tools/list"))
        yield server
        wire.rest()


def _resources(call: Server, date: str) -> None:
    call.ask("resources/list", request(1, "resources/list"))
    for name, uri in (("plan", f"data://plans/{date}"), ("overview", "data://metrics/overview")):
        call.ask(f"resources/read ({name})", request(1, "resources/read", uri=uri))
    update = request(1, "prompts/get", name="draft_status_update", arguments={"account": ACCOUNTS[0]})
    call.ask("prompts/get (status update)", update)
    dates = {"ref": {"type": "ref/prompt", "name": "plan_day"}, "argument": {"name": "date", "value": "2"}}
    call.ask("completion/complete (date)", request(1, "completion/complete", **dates))


def _planning(call: Server, setting: Setting) -> None:
    """Days with no plan to start from, on a server that has loaded the solver."""
    day = setting.day(3)
    call("save_deliveries", "all, new", deliveries=day.deliveries)
    call.ask(DEFAULT_PLAN, tool_call(1, "plan_routes", date=day.date))
    searched = 1000 * default_seconds(setting.size + setting.year * len(standing_orders(ORDERS_A_DAY)))
    setting.figures[OUTSIDE_THE_SEARCH].append(setting.figures[DEFAULT_PLAN][0] - searched)
    off = {"name": "A driver off", "without_vehicle_ids": [day.vehicles[0]["id"]]}
    call("compare_plans", date=day.date, scenarios=[off], iterations=BRIEFLY["iterations"])
    call("undo", "a plan")
    ids, later = [order["id"] for order in day.deliveries], days_after(day.date, 2)
    call("move_delivery", "one, to another date", delivery_id=ids[0], date=day.date, to_date=later)
    call("move_delivery", "all, to another date", delivery_id=ids[1:], date=day.date, to_date=later)

    day = mixed(make_day(setting.size, setting.day(4).date))
    call("save_vehicles", "all, with planned days", vehicles=day.vehicles)
    call("save_deliveries", "all, of mixed kinds", deliveries=day.deliveries)
    call("plan_routes", "mixed kinds", date=day.date, **BRIEFLY)
    for first, second in pairwise(day.deliveries[:6]):
        ends = {
            "pickup_lat": first["lat"],
            "pickup_lon": first["lon"],
            "lat": second["lat"],
            "lon": second["lon"],
        }
        call.ask(SHIPMENT, tool_call(1, "evaluate_insertion", date=day.date, new_delivery=ends))


def _running_day(call: Server, setting: Setting) -> None:
    date, day = setting.today, setting.day()
    for _ in range(3):
        route = call("get_plan", "under way", date=date)["routes"][0]
    call("get_plan", "at risk", date=date, only="at_risk")
    call("get_route_detail", "under way", route_id=route["route_id"])
    call("list_deliveries", "a vehicle's", date=date, vehicle_id=route["vehicle_id"])
    call("list_deliveries", "a month, search", date=days_after(date, -30), until=date, query="peña")
    call("list_deliveries", "standing", date=date, standing=True)
    listed = call("list_deliveries", "ids", date=date, status="in_transit", fields=["id"], limit=21)
    again, *others = (order["id"] for order in listed["deliveries"])
    call("update_delivery_status", "failed", delivery_id=again, status="failed", note="Nobody there")
    call("update_delivery_status", "try again", delivery_id=again, status="pending")
    reports = [{"delivery_id": each, "status": "delivered", "at": f"{HOUR}:00"} for each in others]
    call("update_delivery_status", "20 reports", date=date, reports=reports)
    order = {name: day.deliveries[0][name] for name in ("lat", "lon")}
    call("evaluate_insertion", "slots of a week", date=date, new_delivery=order, until=days_after(date, 6))
    edited = [each | {"notes": "Rear gate"} for each in standing_orders(setting.size)]
    call("save_standing_orders", "all", orders=edited)
    call("plan_routes", "standing orders", date=days_after(date, 1), **BRIEFLY)
    call("save_zones", "polygons", zones=files.quarters())
    call("save_vehicles", "one, kept to zones", vehicles=[{"id": route["vehicle_id"], "zones": ["NE", "NW"]}])
    call("undo")
    for metric in ("cost", "eta_error"):
        call("query_data", "year, by vehicle", metric=metric, time_range="year", group_by="vehicle")
    for export_format in ("csv", "geojson"):
        call("export_day", export_format, date=date, format=export_format)
    call("close_day", "done as planned, dry run", date=date, leftovers="done", dry_run=True)


def _office(call: Server, setting: Setting, folder: Path) -> None:
    learned = call("get_learning")
    assert learned["used"] == setting.year, learned["findings"]
    call("add_documents", account="notes", paths=[str(files.write_notes(folder))])
    call("remove_documents", account="notes", filenames=["notes.md"])
    call("import_chroma", path=str(files.write_chroma_store(folder / "chroma")))
    call("stop_planning")
    off = {"name": "A driver off", "without_vehicle_ids": [setting.day().vehicles[-1]["id"]]}
    call("adopt_scenario", date=days_after(setting.today, 1), scenario=off | BRIEFLY)


def _road(call: Server, setting: Setting) -> None:
    date = setting.today
    for _ in range(3):
        road = call("list_reports", date=date)
    conflict, route_ids = road["conflicts"][0], list(road["pages"])
    call("save_proof", date=date, delivery_id=conflict["delivery_id"])
    call("settle_report", report_id=conflict["report_id"], accept=True)
    call("export_links", date=date)
    call("revoke_link", date=date, route_id=route_ids[0])
    call("write_route_sheets", "all, as CSV", date=date, format="csv")
    call("print_route_sheets", "one", date=date, route_ids=route_ids[:1])
    call("finish_routes", "one", date=date, route_ids=route_ids[:1])
    call("finish_routes", "all", date=date, route_ids=route_ids)


def _on_streets(call: Server, setting: Setting, folder: Path) -> None:
    """The orders are at most `_ON_STREETS`, since a table of road distances grows with their square."""
    day = usual_day(min(setting.size, _ON_STREETS), setting.day(2).date)
    call(
        "build_map",
        f"around up to {_ON_STREETS:,} orders",
        path=str(files.write_streets(folder / "streets.osm.pbf", day)),
    )
    call("save_deliveries", "for the streets", deliveries=day.deliveries)
    remark = f"on streets, up to {_ON_STREETS:,} orders"
    route = call("plan_routes", remark, date=day.date, **BRIEFLY)["routes"][0]
    call("export_route_sheet", f"pdf, {remark}", route_id=route["route_id"], format="pdf")
    call("show_plan", remark, date=day.date)
    call("export_day", f"geojson, {remark}", date=day.date, format="geojson")
    call("get_map")
    assert call("find_address", address=files.STREET_ADDRESS)["candidates"]
    call("widen_map", "nothing to do")
    with serving_extracts() as server:
        server.add("world", "World", (-90, -180, 90, 180), (folder / "streets.osm.pbf").read_bytes())
        call("update_settings", "a mirror for maps", map_index_url=server.url)
        call("find_maps")
        call("download_map", "addresses only", region="world", roads=False)
    call("remove_map")
