from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dispatch.core.catalog import call, catalog
from dispatch.core.clock import DAY, to_clock, to_seconds
from dispatch.core.errors import DispatchError, StaleRevisionError, UnknownToolError
from dispatch.editing.deliveries import save_deliveries
from dispatch.editing.fleet import save_vehicles
from dispatch.office.history import list_activity, undo
from tests.contents import contents

DATE = "2026-08-30"


class CancelledError(Exception):
    pass


def test_every_tool_has_a_description_and_both_schemas():
    for name, tool in catalog().items():
        assert tool.description, name
        assert tool.arguments.model_json_schema()["additionalProperties"] is False
        assert tool.result.model_json_schema()["type"] == "object"


def test_a_host_cannot_call_the_dispatchers_tools(host_desk):
    for name in catalog().keys() - catalog(dispatcher=False).keys():
        with pytest.raises(UnknownToolError):
            call(host_desk, name)


@pytest.mark.parametrize(
    ("name", "arguments", "cause"),
    [
        ("list_delivery", {}, "Did you mean 'list_deliveries'"),
        ("list_deliveries", {}, "date: is required"),
        ("list_deliveries", {"date": "30/08/2026"}, "such as 2026-08-30 (got '30/08/2026')"),
        ("list_deliveries", {"date": DATE, "staus": "pending"}, "Did you mean 'status'"),
        ("list_deliveries", {"date": DATE, "status": "done"}, "'delivered'"),
        ("list_deliveries", {"date": DATE, "offset": 10**30}, "offset"),
        ("list_deliveries", [DATE], "should be an object"),
        ("list_vehicles", {"depot_id": "norte"}, "Did you mean 'NORTE'"),
    ],
)
def test_a_wrong_call_names_its_cause(desk, name, arguments, cause):
    with pytest.raises(DispatchError) as refusal:
        call(desk, name, arguments)
    assert cause in str(refusal.value)


def test_a_call_cancelled_before_its_commit_stores_nothing(desk):
    def cancel():
        raise CancelledError

    before = contents(desk)
    with pytest.raises(CancelledError):
        save_deliveries(replace(desk, check_cancelled=cancel), [{"id": 1}], DATE)
    assert (contents(desk), desk.revision(DATE), list_activity(desk).total) == (before, 0, 0)


def test_tools_inside_a_write_are_one_event_and_one_undo(desk):
    before = contents(desk)
    with desk.write() as change:
        save_vehicles(desk, [{"id": "V1", "capacity_kg": 1}])
        save_deliveries(desk, [{"id": 1}], DATE)
        change.summary, promised = "Both", desk.revision(DATE)
    assert [event.summary for event in list_activity(desk).events] == ["Both"]
    assert desk.revision(DATE) == promised == 1
    undo(desk)
    assert contents(desk) == before


def test_a_stale_revision_is_refused_with_what_changed(desk, host_desk):
    for number in range(10):
        save_deliveries(host_desk, [{"id": number}], DATE)
    with pytest.raises(StaleRevisionError) as refusal:
        save_deliveries(desk, [{"id": "x"}], DATE, expected_revision=1)
    lines = str(refusal.value).splitlines()
    assert "1 earlier" in lines[1]
    assert lines[-2] == f"- 07:00 Test Host: Added delivery 9 on {DATE}"
    assert "save_deliveries with expected_revision=10" in lines[-1]
    assert refusal.value.changes[-1] == f"07:00 Test Host: Added delivery 9 on {DATE}"


@given(st.integers(0, 3 * DAY))
def test_a_time_reads_back_to_the_minute(seconds):
    assert to_seconds(to_clock(seconds)) == seconds - seconds % 60


@given(st.text("0123456789:+ -٣", max_size=9))
def test_any_text_is_a_time_or_is_refused(text):
    try:
        seconds = to_seconds(text)
    except ValueError as error:
        assert "such as 14:30" in str(error)
    else:
        assert to_seconds(to_clock(seconds)) == seconds
