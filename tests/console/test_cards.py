import pytest

from console.day import Day
from console.panes.cards import delivery_brief, delivery_card, vehicle_card
from console.widgets.text import plain
from dispatch.core.catalog import call
from dispatch.records.models import Attempt
from tests.console.user import DATE, WIDE, at_the_console

NEXT_DATE = "2026-08-31"


def test_a_card_tells_of_moves_earlier_attempts_and_fields_without_a_place_of_their_own(desk, clock):
    clock.set(f"{DATE} 06:00")
    call(
        desk, "save_deliveries", {"date": DATE, "deliveries": [{"id": "D001", "preferred_vehicle_id": "V2"}]}
    )
    call(desk, "move_delivery", {"delivery_id": "D001", "date": DATE, "to_date": NEXT_DATE})
    before, after = Day(desk, DATE), Day(desk, NEXT_DATE)
    failed = Attempt(date=DATE, status="failed", at="09:10", time_source="reported", note="shut")
    moved = after.deliveries["D001"].model_copy(update={"earlier_attempts": [failed]})
    for lines in (delivery_card, delivery_brief):
        assert f"moved to {NEXT_DATE}" in " ".join(map(plain, lines(before, before.deliveries["D001"])))
        text = " ".join(map(plain, lines(after, moved)))
        assert f"moved from {DATE}" in text
        assert f"failed {DATE} 09:10 (shut)" in text
        assert "Usual vehicle V2" in text


@pytest.mark.anyio
async def test_a_mixed_fleet_shows_each_profile(planned):
    async with at_the_console(planned, WIDE) as user:
        await user.press("6", "Worked")
        assert "Profile" not in user.screen
        await user.press("e", "Profile")
        await user.fill(profile="t")
        await user.press("enter", "· truck ·")
        assert (" truck " in user.line("▌ V1"), " van " in user.line("  V2 ")) == (True, True)
        await user.press("2", "Done")
        assert " truck " in user.line("▌ V1")


def test_cards_name_the_rules_only_of_those_who_have_some(desk):
    rules = {"crew": 2, "sequence": "last", "max_ride_min": 45}
    call(desk, "save_deliveries", {"date": DATE, "deliveries": [{"id": "D001", **rules}]})
    call(
        desk,
        "save_vehicles",
        {"vehicles": [{"id": "V1", "crew": 2, "break_min": 30, "break_after_min": 240}]},
    )
    day = Day(desk, DATE)
    ruled, free = (
        " ".join(map(plain, delivery_card(day, day.deliveries[each]))) for each in ("D001", "D002")
    )
    assert "2 people, last, ride ≤ 45 min" in ruled and "Rules" not in free
    van = " ".join(map(plain, vehicle_card(day, day.vehicles["V1"])))
    assert "2 people" in van and "30 min break after at most 240 min of work" in van
