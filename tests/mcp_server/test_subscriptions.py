import anyio
from mcp.shared.subscriptions import ResourcesListChanged, ResourceUpdated

from benchmarks.wire import PATIENCE_S, request, tool_call, wired
from dispatch.core.catalog import call
from tests.mcp_server.clients import DATE, connected

PLAN, SETTINGS, OTHER_PLAN = f"data://plans/{DATE}", "data://config/settings", "data://plans/2026-01-05"


def updates(wire):
    return [each["params"]["uri"] for each in wire.heard if each.get("method", "").endswith("/updated")]


def test_a_host_of_an_older_revision_hears_of_the_consoles_changes_and_its_own(desk):
    with wired() as wire:
        wire.send(*(request(uri, "resources/subscribe", uri=uri) for uri in (PLAN, SETTINGS, OTHER_PLAN)))
        wire.send(request("list", "resources/list"))
        assert all("result" in wire.answer(each) for each in (PLAN, SETTINGS, OTHER_PLAN, "list"))
        assert wire.answer(0)["result"]["capabilities"]["resources"] == {
            "subscribe": True,
            "listChanged": True,
        }

        call(desk, "plan_routes", {"date": DATE, "engine": "savings"})
        wire.until(lambda _: updates(wire) == [PLAN])

        wire.send(request("leave", "resources/unsubscribe", uri=PLAN))
        wire.answer("leave")
        call(desk, "undo")
        wire.send(tool_call("own", "update_settings", speed_kmh=25))
        wire.until(lambda _: SETTINGS in updates(wire))

        call(desk, "save_document", {"account": "new", "filename": "a.md", "content": "Ring twice."})
        wire.until(lambda each: each.get("method") == "notifications/resources/list_changed")
        wire.rest()
    assert updates(wire) == [PLAN, SETTINGS]


def test_a_listening_host_hears_of_the_consoles_changes(desk, database):
    async def listen(client):
        wanted = client.listen(resource_subscriptions=[PLAN, OTHER_PLAN], resources_list_changed=True)
        with anyio.fail_after(PATIENCE_S):
            async with wanted as events:
                call(desk, "save_deliveries", {"deliveries": [{"id": "D001", "date": DATE, "notes": "Ring"}]})
                first = await anext(events)
                call(desk, "save_document", {"account": "new", "filename": "a.md", "content": "Ring twice."})
                return first, await anext(events)

    with connected(database) as host:
        assert host.client.protocol_version == "2026-07-28"
        assert host.portal.call(listen, host.client) == (ResourceUpdated(uri=PLAN), ResourcesListChanged())
