"""Turn the bytes that a client sends into messages, or into the errors that JSON-RPC asks for."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import BinaryIO

from mcp_types import (
    INVALID_PARAMS,
    INVALID_REQUEST,
    PARSE_ERROR,
    PROTOCOL_VERSION_META_KEY,
    ErrorData,
    JSONRPCError,
    JSONRPCMessage,
    JSONRPCNotification,
    JSONRPCRequest,
    JSONRPCResponse,
    RequestId,
)
from pydantic import ValidationError

from dispatch.core.limits import MESSAGE_BYTES

_EDGE_BYTES = 256
_ID = rb'"id"\s*:\s*(-?(?:0|[1-9]\d*)|"[\w .:-]*")\s*'
_ID_FIRST = re.compile(rb'\s*\{(?:\s*"(?:jsonrpc|method)"\s*:\s*"[^"]*"\s*,)*\s*' + _ID + b",")
_ID_LAST = re.compile(_ID + rb'(?:,\s*"jsonrpc"\s*:\s*"2\.0"\s*)?\}\s*\Z')


@dataclass(frozen=True)
class Refusal:
    """A line that is no message, and why."""

    code: int
    reason: str
    request_id: RequestId | None = None

    def answer(self) -> JSONRPCError:
        error = ErrorData(code=self.code, message=self.reason)
        return JSONRPCError(jsonrpc="2.0", id=self.request_id, error=error)


def read_messages(wire: BinaryIO, limit: int = MESSAGE_BYTES) -> Iterator[JSONRPCMessage | Refusal]:
    """At most one item for each line. A line past the limit is never held whole."""
    while line := wire.readline(limit + 1):
        if len(line) > limit and not line.endswith(b"\n"):
            yield _skip_oversized(line, wire, limit)
        elif line.strip() and (message := _decode(line)):
            yield message


def revision_named(request: JSONRPCRequest) -> str | None:
    """The revision of the protocol that a handshake asks for, or that a request without one states."""
    match request.params:
        case {"protocolVersion": str(revision)} if request.method == "initialize":
            return revision
        case {"_meta": dict(meta)}:
            return str(meta.get(PROTOCOL_VERSION_META_KEY, "")) or None
    return None


def _skip_oversized(start: bytes, wire: BinaryIO, limit: int) -> Refusal:
    end = start[-_EDGE_BYTES:]
    while not end.endswith(b"\n") and (more := wire.readline(limit)):
        end = (end + more)[-_EDGE_BYTES:]
    # Without its id the caller would wait for ever. Clients write the id before or after the parameters.
    found = _ID_FIRST.match(start[:_EDGE_BYTES]) or _ID_LAST.search(end)
    reason = f"The message is larger than the limit of {limit / 1e6:g} MB. Send it in parts, or as a file."
    return Refusal(INVALID_REQUEST, reason, json.loads(found[1]) if found else None)


def _decode(line: bytes) -> JSONRPCMessage | Refusal | None:
    try:
        text = line.decode("utf-8-sig")
        fields = json.loads(text)
    except (ValueError, RecursionError) as error:
        return Refusal(PARSE_ERROR, f"Parse error: {error}")
    if not isinstance(fields, dict):
        return Refusal(INVALID_REQUEST, "Invalid request: send one JSON object a line, and no batches.")
    try:
        return _kind_of(fields).model_validate_json(text)
    except ValidationError as error:
        fault, request_id = error.errors()[0], _usable_id(fields.get("id"))
    if fault["loc"] == ("params",) and isinstance(fields["params"], list):
        # Well-formed JSON-RPC, in which a notification is never answered.
        by_position = Refusal(INVALID_PARAMS, "Invalid params: give them by name, in an object.", request_id)
        return by_position if "id" in fields else None
    reason = ": ".join(["Invalid request", *map(str, fault["loc"][:1]), fault["msg"]])
    return Refusal(INVALID_REQUEST, reason, request_id)


def _kind_of(fields: dict[str, object]) -> type[JSONRPCMessage]:
    if "method" in fields:
        return JSONRPCRequest if "id" in fields else JSONRPCNotification
    if "error" in fields:
        return JSONRPCError
    return JSONRPCResponse if "result" in fields else JSONRPCRequest


def _usable_id(value: object) -> RequestId | None:
    if type(value) is int or (isinstance(value, str) and value.isprintable()):
        return value
    return None
