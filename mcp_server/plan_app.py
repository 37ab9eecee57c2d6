"""What a host sees of `show_plan`: an interactive page if it has MCP Apps, and otherwise a picture.

The page's chart goes in the result's `_meta`, which the model does not read. One that is too long for a
result is left for the page to read as a resource.
"""

import base64
from typing import Any
from urllib.parse import unquote

import mcp_types as types
from mcp.server import ServerRequestContext
from mcp.server.apps import APP_MIME_TYPE, EXTENSION_ID, client_supports_apps
from pydantic import BaseModel

from dispatch.core.arguments import Date, Input, Text
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError
from dispatch.core.validation import validated
from dispatch.drawing.chart import Chart

EXTENSIONS: dict[str, dict[str, Any]] = {EXTENSION_ID: {}}
PREFIX = "ui://routedesk/"
PAGE = f"{PREFIX}plan.html"
TOOL_META: dict[str, dict[str, Any]] = {"show_plan": {"ui": {"resourceUri": PAGE}}}
MOST_PACKED_CHARS = 100_000  # Claude keeps a result of over 150,000 from the page

_CHARTS = f"{PREFIX}charts/"  # the page adds a date or a route's id


class _ChartName(Input):
    date: Date
    route_id: Text | None


def attach(result: BaseModel, answer: types.CallToolResult, context: ServerRequestContext) -> None:
    """To the answer of any tool that has drawn a chart."""
    if not isinstance(chart := getattr(result, "chart", None), Chart):
        return
    if client_supports_apps(context):
        from dispatch.drawing.page import pack

        if len(packed := pack(chart)) <= MOST_PACKED_CHARS:
            answer.meta = {"routedesk/chart": packed}
    else:
        from dispatch.drawing.picture import picture

        image = types.ImageContent(data=base64.b64encode(picture(chart)).decode(), mime_type="image/png")
        answer.content.append(image)


def read(desk: Desk, uri: str) -> types.ReadResourceResult:
    """These are not listed, since they are of no use to a model."""
    from dispatch.drawing.charting import read_chart
    from dispatch.drawing.page import pack, page

    if uri == PAGE:
        meta = {"ui": {"prefersBorder": True}}
        contents = types.TextResourceContents(uri=uri, mime_type=APP_MIME_TYPE, text=page(), _meta=meta)
    elif uri.startswith(_CHARTS):
        name = unquote(uri.removeprefix(_CHARTS))
        asked = validated(_ChartName, {"date": name[:10], "route_id": name if name[10:] else None})
        packed = pack(read_chart(desk, asked.date, asked.route_id))
        contents = types.TextResourceContents(uri=uri, mime_type="text/plain", text=packed)
    else:
        raise DispatchError(f"There is no resource '{uri[:200]}'. The page of show_plan is {PAGE}.")
    return types.ReadResourceResult(contents=[contents])
