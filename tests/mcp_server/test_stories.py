"""A host's stories, through the SDK's client, which checks each result against its schema."""

from base64 import b64decode
from pathlib import Path

import pytest
from mcp import MCPError

from tests.mcp_server.clients import DATE, connected

URGENT = {"id": "RUSH", "address": "6a Avenida 9-50, zona 9", "lat": 14.606, "lon": -90.519, "weight_kg": 4}


@pytest.fixture(scope="module", params=["legacy", "auto"])
def server(request, tmp_path_factory):
    with connected(tmp_path_factory.mktemp("stories") / "routedesk.db", mode=request.param) as host:
        assert host.client.protocol_version == {"legacy": "2025-11-25", "auto": "2026-07-28"}[request.param]
        yield host


@pytest.fixture
def host(server):
    """On a day that it has just planned. All that it does is undone afterwards."""
    before = server.call("list_deliveries", date=DATE)["deliveries"]
    start = server.call("list_activity")["total"]
    server.call("plan_routes", date=DATE, engine="savings")
    yield server
    activity = server.call("list_activity")
    for event in activity["events"][: activity["total"] - start]:
        server.call("undo", event_id=event["event_id"])
    assert server.call("list_deliveries", date=DATE)["deliveries"] == before


def whereabouts(host):
    """The vehicle of each delivery on a route."""
    routes = [
        host.call("get_route_detail", route_id=route["route_id"])
        for route in host.call("get_plan", date=DATE)["routes"]
    ]
    pairs = [
        (stop["delivery_id"], route["vehicle_id"])
        for route in routes
        for stop in route["stops"]
        if stop["kind"] == "delivery" or stop.get("delivery_id") == "D051"  # the sample's pickup
    ]
    assert len(pairs) == len(dict(pairs))
    assert not any(route["violations"] for route in routes)
    return dict(pairs)


def test_plan_the_fleets_day(host):
    plan = host.call("get_plan", date=DATE)
    reasons = {each["delivery_id"]: each["reason_code"] for each in plan["unassigned"]}
    assert reasons.items() >= {"D057": "too_heavy", "D059": "missing_skill", "D060": "no_location"}.items()
    assert sorted([*whereabouts(host), *reasons]) == [f"D{number:03}" for number in range(1, 61)]

    fleet = {vehicle["id"]: vehicle for vehicle in host.call("list_vehicles")["vehicles"]}
    for route in plan["routes"]:
        vehicle = fleet[route["vehicle_id"]]
        assert route["peak_kg"] <= vehicle["capacity_kg"]
        assert vehicle["shift_start"] <= route["departure"] < route["return_time"] <= vehicle["shift_end"]

    sheet = host.call("export_route_sheet", route_id=route["route_id"], format="csv")["content"]
    assert all(order in sheet for order, van in whereabouts(host).items() if van == route["vehicle_id"])
    assert host.call("list_activity")["events"][0]["actor"] == "Test Host"


def test_price_an_urgent_order_and_commit_it(host):
    before = host.call("get_plan", date=DATE)
    best = host.call("evaluate_insertion", date=DATE, new_delivery=URGENT)["options"][0]
    assert best["feasible"]
    assert host.call("get_plan", date=DATE) == before

    place = {"route_id": best["route_id"], "position": best["position"]}
    assert "past the end" in host.refusal("commit_insertion", new_delivery=URGENT, **place | {"position": 99})
    host.call("commit_insertion", new_delivery=URGENT, expected_revision=before["revision"], **place)

    stop = host.call("get_route_detail", route_id=best["route_id"])["stops"][best["position"] - 1]
    assert (stop["delivery_id"], stop["eta"]) == ("RUSH", best["eta"])
    added_km = host.call("get_plan", date=DATE)["totals"]["distance_km"] - before["totals"]["distance_km"]
    assert added_km == pytest.approx(best["added_km"], abs=0.11)


def test_take_a_vehicle_out_of_service_and_reassign_its_deliveries(host):
    before = whereabouts(host)
    broken = before["D001"]
    change = host.call("mark_vehicle_out_of_service", vehicle_id=broken, reason="flat tyre", date=DATE)
    orphans = change["orphaned_deliveries"][DATE]
    assert set(orphans) == {order for order, van in before.items() if van == broken}

    rescue = host.call("reassign_deliveries", delivery_ids=orphans, date=DATE)
    assigned = {each["delivery_id"]: each["vehicle_id"] for each in rescue["assigned"]}
    assert assigned
    assert broken not in assigned.values()
    assert sorted([*assigned, *(each["delivery_id"] for each in rescue["unassigned"])]) == sorted(orphans)
    assert whereabouts(host) == {order: van for order, van in before.items() if van != broken} | assigned


def test_sheets_and_exports_come_as_links_that_can_be_read(host):
    sheets = host.call_tool("write_route_sheets", {"date": DATE, "format": "pdf"})
    link, (path,) = sheets.content[1], sheets.structured_content["paths"]
    (pdf,) = host.read_resource(link.uri).contents
    assert link.mime_type == pdf.mime_type == "application/pdf"
    assert b64decode(pdf.blob) == Path(path).read_bytes()

    link = host.call_tool("export_day", {"date": DATE, "path": "für Ana/día #1.csv"}).content[1]
    assert (link.name, link.mime_type) == ("día #1.csv", "text/csv")
    assert host.read(link.uri).startswith("date,id,")


def test_a_link_opens_only_the_file_that_it_was_given_for(host):
    export = host.call_tool("export_day", {"date": DATE})
    file, uri = Path(export.structured_content["path"]), export.content[1].uri
    stem = uri.rpartition("/")[0]
    (file.parent / "wages.csv").write_text("private")
    (file.parent.parent / "copy.csv").write_bytes(file.read_bytes())
    file.write_text("changed")
    for address, words in [
        (uri, "has changed or is gone"),
        (f"{stem}/wages.csv", "has changed or is gone"),
        (f"{stem}/..%2Fcopy.csv", "only from the export folder"),
    ]:
        with pytest.raises(MCPError, match=words):
            host.read(address)
