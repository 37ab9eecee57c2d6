"""What a business does not use is out of sight, and can be found."""

import pytest

from dispatch.editing.zones import save_zones
from dispatch.office.preferences import update_settings
from tests.console.user import at_the_console

pytestmark = pytest.mark.anyio

ROOMY = 160, 45


async def test_no_cost_shows_until_a_rate_or_a_currency_is_given(planned):
    async with at_the_console(planned, ROOMY) as user:
        for keys, text in [
            ("2", "5 routes"),
            ("enter shift+down", "In all"),
            ("escape a", "fits"),
            ("escape 8", "Trend"),
        ]:
            await user.press(keys, text)
            assert "cost" not in user.screen.casefold().replace("least cost", "")
        update_settings(planned, currency="CHF")
        await user.sees("Cost", "CHF")
        await user.press("2", "~CHF", "at default rates")


async def test_the_help_lists_a_feature_once_it_is_used_and_finds_it_before(planned):
    def listed():
        return [each.binding.description for each in user.app.screen.table.rows]

    async with at_the_console(planned) as user:
        await user.press("question_mark", "Type to find more")
        assert "Plan" in listed()
        assert {"Zones", "Standing orders", "Drivers' reports", "Try again", "Cancel the job"}.isdisjoint(
            listed()
        )
        await user.type("driver")
        await user.press("enter", "Press d to serve the pages")
        save_zones(planned, [{"id": "Centre", "postcodes": ["01001"]}])
        await user.until(lambda: user.app.day.zones)
        await user.press("ctrl+p", "Type a command")
        assert "Zones" in listed()


async def test_forms_fold_what_is_not_in_use(planned):
    update_settings(planned, office_phone="555-0100")
    async with at_the_console(planned, ROOMY) as user:
        await user.press("comma", "Detour factor", "555-0100", "↓ More")
        assert not any(label in user.screen for label in ("Cost per km", "Serve pages on", "Learning"))
        await user.press("escape p", "Aim for", "allow late, overtime")
        assert not {"engine", "seed"} & user.app.screen.form.values.keys()
