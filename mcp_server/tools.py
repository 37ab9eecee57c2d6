"""`tools/list` and `tools/call`, from the declarations in `dispatch`."""

import json
import logging
from functools import cache
from typing import Any

import mcp_types as types
from anyio import to_thread
from mcp import MCPError
from mcp.server import ServerRequestContext
from mcp_types.version import is_version_at_least

from dispatch.core.catalog import call, catalog
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError, UnknownToolError
from dispatch.core.settings import DISPATCHER_ONLY
from dispatch.core.tools import Tool
from dispatch.core.validation import Refusal
from mcp_server import exports, plan_app
from mcp_server.schemas import InputSchemas, output_schema
from mcp_server.workers import Workers

logger = logging.getLogger(__name__)

_LINKS_SINCE = "2025-06-18"
# Arguments that would only lengthen a host's list: it may not change them, or has little use for them there.
# A record that lacks some says which tool lists them all, and it still takes them.
_UNLISTED = {
    *DISPATCHER_ONLY,
    "theme",
    *("vehicles.email", "scenarios.vehicles.email"),
    *(f"new_delivery.{name}" for name in ("date", "date_fixed", "status", "clear")),
    *(f"new_delivery.{name}" for name in ("email", "office_details", "revenue", "preferred_vehicle_id")),
    *(f"orders.pickup_{name}" for name in ("address", "lat", "lon", "windows", "service_min")),
    *(f"orders.{name}" for name in ("office_details", "max_ride_min", "sequence", "crew", "ready_at")),
    *(f"orders.{name}" for name in ("email", "pinned_vehicle_id", "depot_id", "amounts", "priority")),
    *(f"scenarios.{name}" for name in ("engine", "seed", "time_limit_s", "iterations")),
    *(f"scenarios.vehicles.{name}" for name in ("date", "driver", "phone", "language", "weekday_shifts")),
    *(f"scenarios.vehicles.{name}" for name in ("start_lat", "start_lon", "end_lat", "end_lon", "clear")),
    *(f"scenarios.vehicles.{name}" for name in ("height_m", "gross_weight_t", "leave_at_shift_start")),
    *(f"scenarios.vehicles.{name}" for name in ("break_start", "break_end", "deliveries_first", "crew")),
}

# Records that a host has just given to another tool, which lists their fields.
_PASSED_ON = {"commit_insertion": "new_delivery"}

# It acts on this server's jobs, not on the desk, so it has no declaration in `dispatch`.
STOP_PLANNING = types.Tool(
    name="stop_planning",
    title="Stop planning",
    description="End the running plan_routes now. It stores the best plan found so far.",
    input_schema={"type": "object", "properties": {}},
    output_schema={"type": "object", "properties": {"stopped": {"type": "integer"}}, "required": ["stopped"]},
    annotations=types.ToolAnnotations(
        read_only_hint=False, destructive_hint=True, idempotent_hint=True, open_world_hint=False
    ),
)


@cache
def listed_tools(*, dispatcher: bool) -> list[types.Tool]:
    schemas, unlisted = InputSchemas(), () if dispatcher else _UNLISTED
    # In a tool that takes a record's fields, one left out keeps its value and does not take its default.
    declared = [
        _listed(tool, schemas.of(tool.arguments, unlisted, defaults=not tool.model))
        for tool in catalog(dispatcher=dispatcher).values()
    ]
    return [*declared, STOP_PLANNING] if dispatcher else declared


def _listed(tool: Tool, input_schema: dict[str, Any]) -> types.Tool:
    if passed_on := _PASSED_ON.get(tool.name):
        record = input_schema["properties"][passed_on]
        del record["properties"]
        record["additionalProperties"] = True
    return types.Tool(
        name=tool.name,
        title=tool.title,
        description=tool.description,
        input_schema=input_schema,
        output_schema=output_schema(tool.result),
        _meta=plan_app.TOOL_META.get(tool.name),
        annotations=types.ToolAnnotations(
            read_only_hint=not tool.writes,
            destructive_hint=tool.destructive,
            idempotent_hint=tool.idempotent,
            open_world_hint=tool.open_world,
        ),
    )


async def list_tools(
    workers: Workers, context: ServerRequestContext, params: types.PaginatedRequestParams | None
) -> types.ListToolsResult:
    tools = await to_thread.run_sync(lambda: listed_tools(dispatcher=workers.dispatcher))
    return types.ListToolsResult(tools=tools)


async def call_tool(
    workers: Workers, context: ServerRequestContext, params: types.CallToolRequestParams
) -> types.CallToolResult:
    if workers.dispatcher and params.name == STOP_PLANNING.name:
        return _answer(json.dumps({"stopped": workers.stop_jobs()}))

    def run(desk: Desk) -> types.CallToolResult:
        result = call(desk, params.name, params.arguments)
        answer = _answer(workers.json_of(result))
        plan_app.attach(result, answer, context)
        if not workers.dispatcher and is_version_at_least(context.protocol_version, _LINKS_SINCE):
            answer.content += exports.links(desk, answer.structured_content or {})
        return answer

    try:
        return await workers.run(context, run)
    except UnknownToolError as error:
        raise MCPError(types.INVALID_PARAMS, str(error)) from None
    except DispatchError as error:
        data = json.loads(workers.json_of(Refusal.of(error))) if workers.dispatcher else None
        text = types.TextContent(text=str(error))
        return types.CallToolResult(content=[text], structured_content=data, is_error=True)
    except Exception as error:
        logger.exception("%s failed", params.name)
        message = (
            f"{params.name} met a fault in routedesk ({type(error).__name__}). The server's log has more."
        )
        raise MCPError(types.INTERNAL_ERROR, message) from None


def _answer(result: str) -> types.CallToolResult:
    structured: dict[str, Any] = json.loads(result)
    return types.CallToolResult(content=[types.TextContent(text=result)], structured_content=structured)
