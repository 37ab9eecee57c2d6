"""What a host can read by address: figures, settings, plans, route sheets, documents and exported files."""

import json
from base64 import b64encode
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

import mcp_types as types
from mcp import MCPError, UriTemplate
from mcp.server import ServerRequestContext
from mcp_types.version import MODERN_PROTOCOL_VERSIONS

from dispatch.core.catalog import call
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError
from mcp_server import exports, plan_app
from mcp_server.workers import Workers

PAGE = 200
JSON, MARKDOWN = "application/json", "text/markdown"
_NOT_FOUND_BEFORE_2026 = -32002


@dataclass(frozen=True)
class Source:
    """A resource, or a family of them. `read` takes a desk and the address's variables."""

    address: str
    name: str
    description: str
    mime_type: str | Callable[[str], str]  # or how it follows from the address
    read: Callable[..., str | bytes]

    @cached_property
    def template(self) -> UriTemplate:
        return UriTemplate.parse(self.address)

    def listed(self, name: str | None = None, /, **variables: str) -> types.Resource:
        uri = self.template.expand(variables)
        return types.Resource(
            uri=uri, name=name or self.name, description=self.description, mime_type=self.mime_type_of(uri)
        )

    def mime_type_of(self, uri: str) -> str:
        return self.mime_type if isinstance(self.mime_type, str) else self.mime_type(uri)


def _overview(desk: Desk) -> str:
    from dispatch.figures.overview import overview

    periods = {period: overview(desk, period) for period in ("today", "week", "month")}
    summary = {
        period: figures[0].model_dump(include={"start", "end", "counts", "notes"})
        | {
            "metrics": {
                each.metric: each.model_dump(include={"value", "previous", "unit"}) for each in figures
            }
        }
        for period, figures in periods.items()
    }
    return json.dumps(summary, ensure_ascii=False)


def _metric(desk: Desk, metric_name: str) -> str:
    return call(desk, "query_data", {"metric": metric_name, "time_range": "month"}).model_dump_json()


def _settings(desk: Desk) -> str:
    from dispatch.office.preferences import visible_settings

    return visible_settings(desk).model_dump_json()


def _learning(desk: Desk) -> str:
    from dispatch.learning.report import get_learning

    return get_learning(desk).model_dump_json(exclude_none=True)


def _plan(desk: Desk, date: str) -> str:
    return call(desk, "get_plan", {"date": date}).model_dump_json(exclude_none=True)


def _sheet(desk: Desk, route_id: str) -> str:
    """Reading it does not count as giving it to the driver."""
    from dispatch.sheets.gather import read_sheet
    from dispatch.sheets.plain import to_markdown

    return to_markdown([read_sheet(desk, route_id)])


def _document(desk: Desk, account: str, filename: str) -> str:
    from dispatch.documents.library import read_document

    return read_document(desk, account, filename)


def _document_type(uri: str) -> str:
    """A document is kept as text, whatever kind of file it came from."""
    return MARKDOWN if uri.lower().endswith((".md", ".markdown")) else "text/plain"


OVERVIEW = Source("data://metrics/overview", "Figures", "Every metric: today, 7 and 30 days", JSON, _overview)
METRIC = Source("data://metrics/{metric_name}", "Metric", "One metric, day by day for 30 days", JSON, _metric)
SETTINGS = Source("data://config/settings", "Settings", "The settings, without credentials", JSON, _settings)
LEARNING = Source("data://learning", "Learning", "What past days teach of traffic and doors", JSON, _learning)
PLAN = Source("data://plans/{date}", "Plan", "The stored plan of a date, or of `today`", JSON, _plan)
SHEET = Source("data://sheets/{route_id}", "Route sheet", "A driver's sheet as it stands", MARKDOWN, _sheet)
DOCUMENT = Source(
    "delivery://{account}/{filename}", "Document", "An account's document, whole", _document_type, _document
)
EXPORT = Source(
    exports.ADDRESS, "File", "A file, by the link that a tool gave", exports.mime_type_of, exports.read_export
)
SOURCES = (OVERVIEW, METRIC, SETTINGS, LEARNING, PLAN, SHEET, DOCUMENT, EXPORT)


def listing(desk: Desk) -> list[types.Resource]:
    """Plans and sheets are listed for the nearest day with work. Those of other dates can be read too."""
    from dispatch.day.views.read import route_ids_on
    from dispatch.documents.accounts import account_names
    from dispatch.documents.library import filenames_of
    from dispatch.editing.listing import nearest_work_date

    with desk.read():
        date = nearest_work_date(desk)
        return [
            OVERVIEW.listed(),
            SETTINGS.listed(),
            LEARNING.listed(),
            PLAN.listed("Today's plan", date="today"),
            PLAN.listed(f"Plan of {date}", date=date),
            *(SHEET.listed(f"Route sheet {route}", route_id=route) for route in route_ids_on(desk, date)),
            *(
                DOCUMENT.listed(f"{account}: {filename}", account=account, filename=filename)
                for account in account_names(desk)
                for filename in filenames_of(desk, account)
            ),
        ]


def content_of(desk: Desk, uri: str) -> str | bytes:
    source, variables = _source_of(uri)
    with desk.read():
        return source.read(desk, **variables)


def locate(context: ServerRequestContext, uri: str) -> Source:
    with refusals_as(_not_found(context), uri=uri):
        return _source_of(uri)[0]


@contextmanager
def refusals_as(code: int, **details: str) -> Iterator[None]:
    try:
        yield
    except DispatchError as error:
        raise MCPError(code, str(error), details or None) from None


async def list_resources(
    workers: Workers, context: ServerRequestContext, params: types.PaginatedRequestParams | None
) -> types.ListResourcesResult:
    cursor = (params and params.cursor) or "0"
    if not (cursor.isdecimal() and len(cursor) < 10):
        raise MCPError(types.INVALID_PARAMS, "That cursor did not come from this server.")
    with refusals_as(types.INTERNAL_ERROR):
        everything = await workers.run(context, listing)
    end = int(cursor) + PAGE
    following = str(end) if end < len(everything) else None
    return types.ListResourcesResult(resources=everything[int(cursor) : end], next_cursor=following)


async def list_templates(
    context: ServerRequestContext, params: types.PaginatedRequestParams | None
) -> types.ListResourceTemplatesResult:
    templates = [
        types.ResourceTemplate(
            uri_template=source.address,
            name=source.name,
            description=source.description,
            mime_type=source.mime_type if isinstance(source.mime_type, str) else None,
        )
        for source in SOURCES
        if source.template.variables
    ]
    return types.ListResourceTemplatesResult(resource_templates=templates)


async def read_resource(
    workers: Workers, context: ServerRequestContext, params: types.ReadResourceRequestParams
) -> types.ReadResourceResult:
    uri = params.uri
    if uri.startswith(plan_app.PREFIX):
        with refusals_as(_not_found(context), uri=uri):
            return await workers.run(context, lambda desk: plan_app.read(desk, uri))
    mime_type = locate(context, uri).mime_type_of(uri)
    with refusals_as(_not_found(context), uri=uri):
        content = await workers.run(context, lambda desk: content_of(desk, uri))
    return types.ReadResourceResult(
        contents=[
            types.TextResourceContents(uri=uri, mime_type=mime_type, text=content)
            if isinstance(content, str)
            else types.BlobResourceContents(uri=uri, mime_type=mime_type, blob=b64encode(content).decode())
        ]
    )


def _source_of(uri: str) -> tuple[Source, dict[str, str | list[str]]]:
    for source in SOURCES:
        if (variables := source.template.match(uri)) is not None:
            return source, variables
    addresses = ", ".join(source.address for source in SOURCES)
    raise DispatchError(f"There is no resource '{uri[:200]}'. The addresses are {addresses}.")


def _not_found(context: ServerRequestContext) -> int:
    modern = context.protocol_version in MODERN_PROTOCOL_VERSIONS
    return types.INVALID_PARAMS if modern else _NOT_FOUND_BEFORE_2026
