"""Validate what the server writes against the protocol's own JSON schemas, on each revision.

    python -m benchmarks.check_wire FOLDER

FOLDER holds the specification's schemas as schema-2025-06-18.json, schema-2025-11-25.json and
schema-2026-07-28.json.
"""

import argparse
import json
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from jsonschema import validators

from benchmarks.wire import Message, Wire, own_environment, request, wired

STATELESS = "2026-07-28"
REVISIONS = ("2025-06-18", "2025-11-25", STATELESS)
DATE = "2026-08-30"
PLAN = f"data://plans/{DATE}"
RESULTS = {
    "initialize": "InitializeResult",
    "server/discover": "DiscoverResult",
    "tools/list": "ListToolsResult",
    "tools/call": "CallToolResult",
    "resources/list": "ListResourcesResult",
    "resources/templates/list": "ListResourceTemplatesResult",
    "resources/read": "ReadResourceResult",
    "prompts/list": "ListPromptsResult",
    "prompts/get": "GetPromptResult",
    "completion/complete": "CompleteResult",
}
CALLS: list[tuple[str, Message]] = [
    ("list_deliveries", {"date": DATE}),
    ("plan_routes", {"date": DATE}),
    ("get_route_detail", {"route_id": f"{DATE}-V1"}),
    ("evaluate_insertion", {"date": DATE, "new_delivery": {"lat": 14.6, "lon": -90.51}}),
    ("export_route_sheet", {"route_id": f"{DATE}-V1", "format": "md"}),
    ("write_route_sheets", {"date": DATE}),
    ("export_day", {"date": DATE}),
    ("search_delivery_docs", {"account": "acme", "query": "late deliveries"}),
    ("save_document", {"account": "new", "filename": "a.md", "content": "Ring twice."}),
    ("query_data", {"metric": "km", "time_range": DATE}),
    ("generate_report", {"report_type": "weekly", "date": DATE}),
    ("list_deliveries", {"date": "2026-02-30"}),
    ("no_such_tool", {}),
]
PROMPT_ARGUMENTS = {"account": "acme", "metric": "km", "period": "week", "order": "5 kg", "vehicle_id": "V1"}


class Conversation:
    """Sends one request at a time, in the form that the revision asks for."""

    def __init__(self, revision: str, wire: Wire) -> None:
        self.revision, self.wire = revision, wire
        self.methods = {0: "initialize"}

    def begin(self, method: str, **params: Any) -> int:
        request_id = len(self.methods)
        self.methods[request_id] = method
        meta: Message = {"progressToken": request_id}
        if self.revision == STATELESS:
            meta["io.modelcontextprotocol/protocolVersion"] = self.revision
            meta["io.modelcontextprotocol/clientCapabilities"] = {}
        self.wire.send(request(request_id, method, **params, _meta=meta))
        return request_id

    def ask(self, method: str, **params: Any) -> Any:
        return self.wire.answer(self.begin(method, **params)).get("result")

    def hear(self, method: str) -> None:
        self.wire.until(lambda message: message.get("method") == f"notifications/{method}")


def use_everything(talk: Conversation) -> None:
    if talk.revision == STATELESS:
        talk.ask("server/discover")
        wanted = {"resourceSubscriptions": [PLAN], "resourcesListChanged": True}
        talk.begin("subscriptions/listen", notifications=wanted)
        talk.hear("subscriptions/acknowledged")
    else:
        talk.ask("resources/subscribe", uri=PLAN)
    for method in ("ping", "no/such/method", "tools/list", "resources/list", "resources/templates/list"):
        talk.ask(method)
    for name, arguments in CALLS:
        for block in (talk.ask("tools/call", name=name, arguments=arguments) or {}).get("content", []):
            if block["type"] == "resource_link":
                talk.ask("resources/read", uri=block["uri"])
    if talk.revision != REVISIONS[0]:  # whose schema admits no answer to a line without an id
        talk.wire.send(b"{not json")
    for method in ("progress", "resources/updated", "resources/list_changed"):
        talk.hear(method)
    listed = [resource["uri"] for resource in talk.ask("resources/list")["resources"]]
    for uri in (*listed, "data://metrics/km", "data://nothing"):
        talk.ask("resources/read", uri=uri)
    for prompt in talk.ask("prompts/list")["prompts"]:
        needed = [argument["name"] for argument in prompt["arguments"] if argument["required"]]
        talk.ask(
            "prompts/get", name=prompt["name"], arguments={name: PROMPT_ARGUMENTS[name] for name in needed}
        )
        reference = {"type": "ref/prompt", "name": prompt["name"]}
        talk.ask(
            "completion/complete",
            ref=reference,
            argument={"name": prompt["arguments"][0]["name"], "value": ""},
        )


def faults(talk: Conversation, schema: Message) -> Iterator[str]:
    section = "$defs" if "$defs" in schema else "definitions"
    for message in talk.wire.heard:
        checks = [("JSONRPCMessage", message)]
        if "result" in message:
            checks.append((RESULTS.get(talk.methods[message["id"]], "EmptyResult"), message["result"]))
        elif "method" in message:
            checks.append(("ServerNotification", message))
        for kind, value in checks:
            validator = validators.validator_for(schema)({**schema, "$ref": f"#/{section}/{kind}"})
            yield from (
                f"{kind} at {error.json_path}: {error.message[:200]}"
                for error in validator.iter_errors(value)
            )


def recorded(revision: str) -> Conversation:
    handshake = None if revision == STATELESS else revision
    with (
        tempfile.TemporaryDirectory() as folder,
        wired(environment=own_environment(Path(folder, "a.db")), revision=handshake) as wire,
    ):
        talk = Conversation(revision, wire)
        use_everything(talk)
        wire.rest()
    return talk


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    folder, failed = parser.parse_args().folder, False
    for revision in REVISIONS:
        talk = recorded(revision)
        found = list(faults(talk, json.loads((folder / f"schema-{revision}.json").read_bytes())))
        errors = sorted(message["error"]["code"] for message in talk.wire.heard if "error" in message)
        print(
            f"{revision}: {len(talk.wire.heard)} messages, {len(found)} faults; error codes {errors}",
            *found,
            sep="\n  ",
        )
        failed |= bool(found)
    return failed


if __name__ == "__main__":
    raise SystemExit(main())
