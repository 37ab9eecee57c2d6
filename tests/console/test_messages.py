"""Messages as the dispatcher reads them."""

import pytest

from console.day import Day
from console.forms.orders import order_entries
from console.keys import OFFERED, worded
from console.wording import notes
from dispatch.core.catalog import catalog
from dispatch.core.errors import DispatchError
from dispatch.core.messages import Message, Next
from dispatch.core.paging import LEFT_OUT
from dispatch.day.messages import Say
from dispatch.day.views.overdue_orders import overdue_note
from dispatch.day.views.results import Overdue, Planned
from dispatch.editing.deliveries import save_deliveries
from dispatch.records.models import DeliveryInput
from dispatch.week.messages import Say as Week
from dispatch.week.status import update_delivery_status
from tests.console.user import DATE, WIDE, at_the_console, stops_of

LATER = "2026-09-01"
GO_THERE = f"A has gone on to {LATER}. To change it there, use Go to date (g)."


@pytest.mark.parametrize(
    ("tool", "arguments", "advice"),
    [
        ("plan_routes", {"date": DATE}, " To mend it, use Plan (p)."),
        ("dispatch_routes", {}, " To mend it, use Dispatch (D)."),
        ("dispatch_routes", {"left": False}, " To mend it, use Not left yet (U)."),
        ("pin_deliveries", {"route_ids": ["R"], "pinned": False}, " To mend it, use Lock (K)."),
        ("undo", {}, " To mend it, use Undo (u)."),
        ("undo", {"event_id": 7}, " To mend it, use Activity (7)."),
        ("update_settings", {}, " To mend it, use Settings (,)."),
        ("locate_deliveries", {}, " To mend it, use Locate all (^l)."),
        ("list_accounts", {}, ""),
    ],
)
def test_a_next_step_becomes_its_command_or_goes_unsaid(tool, arguments, advice):
    assert worded(Message("It is amiss.", Next("mend it", tool, arguments))) == f"It is amiss.{advice}"


@pytest.mark.parametrize(
    ("message", "ending"),
    [
        (Week.GONE_ON(delivery_id="A", date=DATE, to_date=LATER), GO_THERE),
        (Say.CARRIED(delivery_id="A", status="failed", date=LATER), GO_THERE),
        (Week.TO_PLACE(date=LATER, ids="A"), "use Assign (a) or Plan (p) on that date."),
        (Week.IS_ELSEWHERE(delivery_id="A", dates=LATER), "To move it, use Move (m)."),
        (overdue_note([Overdue(date=DATE, deliveries=1, delivery_ids=["A"])]), "use Go to date (g)."),
        (Say.REHEARSED(date=LATER), "To take a report back, use Status (s)."),
        (
            Say.ALREADY(delivery_id="A", status="failed", now="failed"),
            "time or note, use Status (s).",
        ),
    ],
)
def test_a_message_about_another_date_or_a_wrong_report_names_the_key_that_helps(message, ending):
    assert worded(message).endswith(ending)


def test_users_words_are_never_taken_for_a_tool():
    assert worded("Call plan_routes about get_plan") == "Call plan_routes about get_plan"


def test_every_call_that_a_command_stands_for_is_a_real_one():
    for call in OFFERED:
        assert call.arguments.keys() <= catalog()[call.tool].arguments.model_fields.keys(), call.tool


@pytest.mark.anyio
async def test_a_refusal_says_what_to_do_in_the_console(planned):
    update_delivery_status(planned, stops_of(planned)["V1"][0], "delivered", date=DATE)
    async with at_the_console(planned) as user:
        await user.press("6", "vehicles")
        await user.press("delete", "unavailable", "(e)")
        assert "save_vehicles" not in user.screen


@pytest.mark.anyio
async def test_refusals_and_notes_of_the_background_server_arrive_as_data(planned):
    update_delivery_status(planned, stops_of(planned)["V1"][0], "delivered", date=DATE)
    async with at_the_console(planned) as user:
        with pytest.raises(DispatchError) as refusal:
            await user.app.server.call("remove_records", {"kind": "vehicles", "ids": ["V1"]})
        assert refusal.value.message.next.arguments == {"vehicles": [{"id": "V1", "active": False}]}
        with pytest.raises(DispatchError) as refusal:
            await user.app.server.call("plan_routes", {"date": "soon"})
        assert list(refusal.value.fields) == ["date"]

        save_deliveries(planned, [{"id": number, "lat": 14.6, "lon": -90.5} for number in range(150)], DATE)
        done = await user.app.job("Planning", "plan_routes", {"date": DATE, "engine": "savings"}, Planned)
        assert LEFT_OUT in [note.code for note in done.notes]
        user.app.report(done)
        await user.sees("✓ Planned")
        assert "left out" not in user.screen


@pytest.mark.anyio
async def test_a_locked_route_points_to_the_key_that_unlocks_it(planned):
    async with at_the_console(planned, WIDE) as user:
        await user.press("2 K", "Locked the route")
        await user.press("enter r", "is locked", "(K)")


def test_no_fact_of_a_day_names_a_tool():
    facts = " ".join(each.value if isinstance(each.value, str) else each.value[0] for each in (*Say, *Week))
    assert [name for name in catalog() if "_" in name and name in facts] == []


def test_many_notes_of_one_kind_take_one_line():
    given = [Message(f"V{n} starts early.", code="early") for n in range(5)] + ["Plain.", "Other."]
    assert notes(given) == ["V0 starts early. (And 4 more like it.)", "Plain.", "Other."]


def test_priority_is_described_as_what_it_does(desk):
    (hint,) = [entry.hint for entry in order_entries(Day(desk, DATE), DATE) if entry.name == "priority"]
    for said in (hint, DeliveryInput.model_fields["priority"].description):
        assert "higher one is the last to be left out" in said
