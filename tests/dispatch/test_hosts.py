from data.office.hosts import HOSTS_KEPT
from dispatch.office.history import list_activity
from dispatch.office.hosts import HostContact, hosts_seen, record_visit


def test_visits_add_up_by_name_newest_first_and_are_no_events(desk, clock):
    record_visit(desk, HostContact("One", "1", "2025-06-18", calls=2))
    clock.set("2026-08-29 08:00")
    record_visit(desk, HostContact("Two\x1b[31m", "1", "2026-07-28"))
    clock.set("2026-08-29 09:00")
    record_visit(desk, HostContact("One", "2", "2025-11-25", calls=3))
    assert [(host.name, host.version, host.calls, host.last_seen.hour) for host in hosts_seen(desk)] == [
        ("One", "2", 5, 9),
        ("Two", "1", 0, 8),
    ]
    assert list_activity(desk).total == 0


def test_only_the_latest_hosts_are_kept(desk, clock):
    for minute in range(HOSTS_KEPT + 5):
        clock.set(f"2026-08-29 08:{minute:02}")
        record_visit(desk, HostContact(f"Host {minute}", "1", "2025-06-18"))
    assert [host.last_seen.minute for host in hosts_seen(desk)] == list(range(HOSTS_KEPT + 4, 4, -1))
