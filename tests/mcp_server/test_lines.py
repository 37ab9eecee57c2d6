import json
import tracemalloc
from io import BytesIO

import pytest
from hypothesis import given
from hypothesis import strategies as st
from mcp_types import JSONRPCNotification, JSONRPCRequest

from mcp_server.lines import Refusal, read_messages

PING = b'{"jsonrpc":"2.0","id":"last","method":"ping"}'
CALL = b'{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":"get_plan","arguments":{"n":[1,2]}}}'


def read(wire, **options):
    return list(read_messages(BytesIO(wire), **options))


@pytest.mark.parametrize(
    ("line", "code", "request_id"),
    [
        (b"{nope", -32700, None),
        (b'{"jsonrpc":"2.0","id":1,"method":"\xff"}', -32700, None),
        (b"[" * 200_000, -32700, None),
        (b"42", -32600, None),
        (b"[]", -32600, None),
        (b"[" + PING + b"]", -32600, None),
        (b'{"jsonrpc":"2.0","id":3}', -32600, 3),
        (b'{"jsonrpc":"1.0","id":"a","method":"ping"}', -32600, "a"),
        (b'{"id":3,"method":"ping"}', -32600, 3),
        (b'{"jsonrpc":"2.0","id":3,"method":5}', -32600, 3),
        (b'{"jsonrpc":"2.0","id":null,"method":"ping"}', -32600, None),
        (b'{"jsonrpc":"2.0","id":true,"method":"ping"}', -32600, None),
        (b'{"jsonrpc":"2.0","id":1.5,"method":"ping"}', -32600, None),
        (b'{"jsonrpc":"2.0","id":3,"method":"ping","params":"x"}', -32600, 3),
        (b'{"jsonrpc":"2.0","id":3,"method":"ping","params":{"a":"\\ud800"}}', -32600, 3),
        (b'{"jsonrpc":"2.0","id":3,"method":"tools/call","params":["get_plan"]}', -32602, 3),
    ],
    ids=lambda value: repr(value)[:60],
)
def test_a_line_that_is_no_message_is_refused_with_its_code(line, code, request_id):
    (refusal,) = read(line)
    assert (refusal.code, refusal.request_id) == (code, request_id)


def test_blank_lines_a_byte_order_mark_and_windows_line_ends_do_no_harm():
    messages = read(b"\xef\xbb\xbf" + PING + b'\r\n\r\n  \n{"jsonrpc":"2.0","method":"x"}')
    assert [type(message) for message in messages] == [JSONRPCRequest, JSONRPCNotification]


def test_a_notification_with_positional_parameters_is_not_answered():
    assert read(b'{"jsonrpc":"2.0","method":"x","params":[1]}') == []


def test_the_limit_itself_passes_and_one_byte_more_does_not():
    assert read(CALL + b"\n", limit=len(CALL))[0].id == 7
    assert read(CALL + b"\n", limit=len(CALL) - 1)[0].code == -32600


@pytest.mark.parametrize(
    "order", [("jsonrpc", "id", "method", "params"), ("method", "params", "jsonrpc", "id")]
)
def test_an_oversized_request_is_refused_under_its_own_id_without_being_held(order):
    fields = {"jsonrpc": "2.0", "id": 9, "method": "tools/call", "params": {"text": "x" * 5_000_000, "id": 1}}
    wire = BytesIO(json.dumps({key: fields[key] for key in order}).encode() + b"\n" + PING)
    tracemalloc.start()
    refusal, ping = read_messages(wire, limit=100_000)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert (refusal.request_id, ping.id) == (9, "last")
    assert "0.1 MB" in refusal.reason
    assert peak < 1_000_000


any_text = st.text(st.characters(), max_size=8)
json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | any_text,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(any_text, inner, max_size=3),
    max_leaves=5,
)
near_messages = st.fixed_dictionaries(
    {"jsonrpc": st.just("2.0") | json_values},
    optional=dict.fromkeys(["id", "method", "params", "result", "error"], json_values),
).map(lambda fields: json.dumps(fields).encode())
damaged_calls = st.builds(
    lambda start, length, patch: CALL[:start] + patch + CALL[start + length :],
    st.integers(0, len(CALL)),
    st.integers(0, 10),
    st.binary(max_size=4),
)


@given(st.lists(st.binary() | near_messages | damaged_calls, max_size=5), st.sampled_from([60, 100, 10_000]))
def test_whatever_comes_each_refusal_can_be_sent_and_the_next_line_is_read(lines, limit):
    noise = b"\n".join(lines)
    *before, last = read(noise + b"\n" + PING, limit=limit)
    assert last.id == "last"
    assert len(before) <= noise.count(b"\n") + 1
    for refusal in (item for item in before if isinstance(item, Refusal)):
        answer = json.loads(refusal.answer().model_dump_json(by_alias=True, exclude_unset=True))
        assert answer["error"]["code"] in (-32700, -32600, -32602)
        assert answer["id"] is None or type(answer["id"]) in (int, str)
