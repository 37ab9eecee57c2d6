"""Completions for the arguments of prompts and resource addresses. A name means the same in both."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import mcp_types as types
from mcp import MCPError
from mcp.server import ServerRequestContext

from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError
from mcp_server.prompts import arguments_of
from mcp_server.resources import SOURCES, refusals_as
from mcp_server.workers import Workers

MOST_VALUES = 100  # the protocol's limit


async def complete(
    workers: Workers, context: ServerRequestContext, params: types.CompleteRequestParams
) -> types.CompleteResult:
    argument, typed = params.argument.name, params.argument.value
    others = (params.context and params.context.arguments) or {}
    choices: list[str] = []
    if argument in _arguments_of(params.ref):
        with refusals_as(types.INTERNAL_ERROR):
            choices = await workers.run(context, lambda desk: choices_for(desk, argument, typed, others))
    typed = typed.casefold()
    found = [choice for choice in choices if typed in choice.casefold()]
    found = [choice for choice in found if choice.casefold().startswith(typed)] or found
    completion = types.Completion(
        values=found[:MOST_VALUES], total=len(found), has_more=len(found) > MOST_VALUES
    )
    return types.CompleteResult(completion=completion)


def _arguments_of(reference: types.PromptReference | types.ResourceTemplateReference) -> Iterable[str]:
    if isinstance(reference, types.PromptReference):
        return arguments_of(reference.name)
    for source in SOURCES:
        if source.address == reference.uri:
            return source.template.variable_names
    raise MCPError(types.INVALID_PARAMS, f"There is no resource template '{reference.uri[:200]}'.")


def choices_for(desk: Desk, argument: str, typed: str, others: Mapping[str, str]) -> list[str]:
    from dispatch.day.views.read import route_ids_on
    from dispatch.documents.accounts import account_names
    from dispatch.editing.listing import list_vehicles, nearest_work_date, work_dates
    from dispatch.figures.metrics import METRICS
    from dispatch.figures.periods import DAYS_IN

    match argument:
        case "account":
            return account_names(desk)
        case "filename":
            return _filenames(desk, others.get("account", ""))
        case "metric" | "metric_name":
            return list(METRICS)
        case "period":
            return list(DAYS_IN)
        case "date":
            return sorted((day.date for day in work_dates(desk)), reverse=True)
        case "route_id":
            return route_ids_on(desk, typed[: len("2026-08-30")]) or route_ids_on(
                desk, nearest_work_date(desk)
            )
        case "vehicle_id":
            return [vehicle.id for vehicle in list_vehicles(replace(desk, result_chars=None)).vehicles]
    return []


def _filenames(desk: Desk, account: str) -> list[str]:
    """None until the account is known, so that no account is offered another's."""
    from dispatch.documents.library import filenames_of

    try:
        return filenames_of(desk, account)
    except DispatchError:
        return []
