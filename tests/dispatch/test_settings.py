from pathlib import Path

import pytest

from dispatch.core.errors import DispatchError
from dispatch.core.settings import DISPATCHER_ONLY, Settings
from dispatch.office.history import list_activity, undo
from dispatch.office.preferences import update_settings


def test_without_arguments_it_returns_the_settings_and_changes_nothing(desk):
    settings = update_settings(desk).settings
    assert (settings.speed_kmh, settings.inbox_folder) == (30, str(desk.path.parent / "inbox"))
    assert update_settings(desk, **settings.model_dump()).changed == []
    assert list_activity(desk).total == 0


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"speed_kmh": 0}, "speed_kmh: should be greater"),
        ({"speed": 40}, "Did you mean 'speed_kmh'"),
        ({"shift_start": "17:00"}, "shift_end"),
        ({"osrm_url": "file:///map"}, "such as http"),
        ({"osrm_url": "http://127.0.0.1:port"}, "such as http"),
    ],
)
def test_a_bad_setting_is_refused(desk, given, cause):
    with pytest.raises(DispatchError, match=cause):
        update_settings(desk, units=3, **given)
    assert desk.settings.units == 1


@pytest.mark.parametrize("name", sorted(DISPATCHER_ONLY))
def test_a_host_cannot_set_clear_or_undo_a_folder_or_a_server(desk, host_desk, tmp_path, name):
    value = str(tmp_path) if name.endswith("folder") else "http://127.0.0.1:9"
    value = {"listen_on": "127.0.0.1:9", "proof_days": 1}.get(name, value)
    with pytest.raises(DispatchError, match="only the dispatcher"):
        update_settings(host_desk, **{name: value})
    update_settings(desk, **{name: value})
    with pytest.raises(DispatchError, match="only the dispatcher"):
        update_settings(host_desk, **{name: Settings.model_fields[name].default})
    with pytest.raises(DispatchError, match="Only the dispatcher"):
        undo(host_desk, event_id=1)
    assert getattr(desk.settings, name) == value


def test_a_servers_password_or_key_is_never_shown(desk, host_desk):
    url = "http://user:secret@127.0.0.1:9/secret?key=secret"
    update_settings(desk, geocoder_url=url)
    shown = update_settings(host_desk).model_dump_json() + list_activity(host_desk).model_dump_json()
    assert "127.0.0.1:9" in shown
    assert "secret" not in shown
    update_settings(desk, **update_settings(desk).settings.model_dump())
    assert desk.settings.geocoder_url == url


def test_every_setting_is_documented():
    page = (Path(__file__).parents[2] / "docs" / "data.md").read_text(encoding="utf-8")
    assert [name for name in Settings.model_fields if f"`{name}`" not in page] == []
