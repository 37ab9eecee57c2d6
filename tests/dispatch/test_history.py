import os
from dataclasses import replace

import pytest

from data.office import events
from dispatch.core.errors import DispatchError, StaleRevisionError
from dispatch.editing.deliveries import save_deliveries
from dispatch.editing.fleet import save_depots, save_vehicles
from dispatch.editing.listing import list_deliveries
from dispatch.editing.removal import remove_records
from dispatch.office.history import list_activity, undo
from tests.contents import contents

DATE = "2026-08-30"


def note(desk, delivery_id, text):
    save_deliveries(desk, [{"id": delivery_id, "notes": text}], DATE)


def notes(desk, delivery_id):
    return list_deliveries(desk, DATE, query=delivery_id).deliveries[0].notes


def test_activity_says_who_changed_what_newest_first(desk, host_desk):
    note(desk, "D001", "a")
    save_vehicles(
        replace(host_desk, actor="console"), [{"id": "V9", "date": "2020-01-01", "depot_id": "SUR"}]
    )
    newest, oldest = list_activity(desk).events
    assert (newest.actor_kind, newest.tool) == ("host", "save_vehicles")
    assert (oldest.actor_kind, oldest.summary) == (
        "console",
        f"Changed delivery D001 on {DATE}: notes from none to a",
    )
    assert list_activity(desk, DATE).events == [oldest]
    assert list_activity(desk, limit=1).next_offset == 1


def test_undo_walks_back_through_exact_states_while_revisions_rise(desk):
    states = [contents(desk)]
    note(desk, "D001", "a")
    states.append(contents(desk))
    save_deliveries(desk, [{"id": "own", "address": "Aquí", "lat": 14.1 + 0.2, "lon": -90 - 1 / 3}], DATE)
    states.append(contents(desk))
    save_deliveries(desk, [{"id": "own", "lat": 14.5}], DATE)
    for revision, state in enumerate(reversed(states), start=4):
        assert undo(desk).revisions == {DATE: revision}
        assert contents(desk) == state
    with pytest.raises(DispatchError, match="nothing to undo"):
        undo(desk)


def test_someone_elses_change_is_undone_only_by_its_id(desk, host_desk):
    note(host_desk, "D001", "from the host")
    for other in (desk, replace(host_desk, actor="Another Host")):
        with pytest.raises(DispatchError, match=r"not yours.*Test Host.*event_id=1"):
            undo(other)
    assert undo(desk, 1).summary.startswith("Undid a change by Test Host")
    with pytest.raises(DispatchError, match="undone already"):
        undo(desk, 1)


def test_an_earlier_change_is_undone_if_nothing_depends_on_it(desk):
    note(desk, "D001", "a")
    note(desk, "D002", "b")
    note(desk, "D002", "c")
    undo(desk, 1)
    assert (notes(desk, "D001"), notes(desk, "D002")) == (None, "c")
    with pytest.raises(DispatchError, match=r"depends on it.*\n- event 3, by console"):
        undo(desk, 2)
    assert notes(desk, "D002") == "c"


@pytest.mark.parametrize("dry_run", [False, True])
def test_a_record_that_later_ones_refer_to_is_not_undone(desk, dry_run):
    save_depots(desk, [{"id": "X", "lat": 14.6, "lon": -90.5}])
    save_vehicles(desk, [{"id": "W", "depot_id": "X"}])
    save_vehicles(desk, [{"id": "W", "date": DATE, "max_trips": 2}])
    before = contents(desk)
    for event_id in (1, 2):
        with pytest.raises(DispatchError, match=f"event {event_id + 1}"):
            undo(desk, event_id, dry_run=dry_run)
    assert contents(desk) == before


def test_a_record_does_not_come_back_without_what_it_refers_to(desk):
    remove_records(desk, "vehicles", ["V1", "V2"])
    remove_records(desk, "depots", ["NORTE"])
    with pytest.raises(DispatchError, match="event 2"):
        undo(desk, 1)


def test_the_sample_does_not_come_back_among_own_deliveries(desk):
    save_deliveries(desk, [{"id": 1}], DATE)
    save_deliveries(desk, [{"id": 2}], DATE)
    with pytest.raises(DispatchError, match="depends on it"):
        undo(desk, 1)


def test_undoing_an_undo_brings_the_change_back(desk):
    note(desk, "D001", "a")
    undo(desk)
    assert undo(desk, 2).summary.startswith("Redid")
    assert notes(desk, "D001") == "a"
    undo(desk, 3)
    assert notes(desk, "D001") is None


def test_a_dry_or_stale_undo_changes_nothing(desk):
    note(desk, "D001", "a")
    assert not undo(desk, dry_run=True).undid.undone
    with pytest.raises(StaleRevisionError):
        undo(desk, expected_revision=0)
    assert (notes(desk, "D001"), list_activity(desk).total) == ("a", 1)


def test_any_table_is_undoable_blobs_and_unique_columns_included(desk):
    desk.db.execute("CREATE TABLE seats (name TEXT PRIMARY KEY, seat INTEGER UNIQUE, photo BLOB)")
    desk.db.execute("INSERT INTO seats VALUES ('a', 1, x'00ff'), ('b', 2, NULL)")
    before = contents(desk)
    with desk.write():
        desk.db.execute("REPLACE INTO seats VALUES ('a', 2, x'')")
        desk.db.execute("INSERT INTO seats VALUES ('b', 1, NULL)")
    undo(desk)
    assert contents(desk) == before


def test_the_log_is_bounded_in_events_and_in_journals(desk, monkeypatch):
    monkeypatch.setattr(events, "EVENTS_KEPT", 5)
    monkeypatch.setattr(events, "JOURNALS_KEPT", 3)
    for number in range(8):
        note(desk, "D001", str(number))
    assert [event.undoable for event in list_activity(desk).events] == [True] * 3 + [False] * 2
    with pytest.raises(DispatchError, match="too old"):
        undo(desk, 4)


def test_the_log_is_bounded_in_bytes_but_keeps_the_last_change(desk, monkeypatch):
    monkeypatch.setattr(events, "JOURNAL_BYTES_KEPT", 500)
    for _ in range(3):
        note(desk, "D001", os.urandom(900).hex())
    assert [event.undoable for event in list_activity(desk).events] == [True, False, False]
