import pytest

from dispatch.core.errors import DispatchError, StaleRevisionError
from dispatch.editing.deliveries import save_deliveries
from dispatch.editing.fleet import save_depots, save_vehicles
from dispatch.editing.listing import list_deliveries, list_vehicles
from dispatch.editing.removal import remove_records
from dispatch.office.history import list_activity
from dispatch.office.preferences import update_settings
from dispatch.records.models import DeliveryInput
from dispatch.records.order_edits import delivery_row

DATE = "2027-03-15"
HERE = {"lat": 47.14, "lon": 9.52}


@pytest.fixture
def desk(empty_desk):
    save_depots(empty_desk, [{"id": "D", **HERE}])
    save_vehicles(empty_desk, [{"id": "V"}])
    return empty_desk


def saved(desk, **fields):
    save_deliveries(desk, [{"id": "1", **fields}], DATE)
    return list_deliveries(desk, DATE).deliveries[0]


def van(desk, date=None, **fields):
    save_vehicles(desk, [{"id": "V", "date": date, **fields}])
    return list_vehicles(desk, date=date).vehicles[0]


def test_a_new_delivery_takes_the_defaults_and_its_weight_stays_unknown(desk):
    delivery = saved(desk, **HERE)
    assert (delivery.units, delivery.service_min, delivery.status) == (1, 5, "pending")
    assert delivery.weight_kg is None
    assert delivery.window_start is None
    update_settings(desk, service_min=8)
    assert saved(desk).service_min == 8


def test_an_update_changes_only_the_fields_given_and_null_clears_one(desk):
    saved(desk, weight_kg=4, notes="Ring", units=3, **HERE)
    delivery = saved(desk, notes=None, units=None)
    assert (delivery.weight_kg, delivery.notes, delivery.units, delivery.lat) == (4, None, 1, 47.14)


def test_saving_the_same_again_is_no_change_and_no_event(desk):
    order = {
        "id": 7,
        "date": DATE,
        "address": "Städtle 1",
        "window_start": "9:00",
        "skills": ["Cold"],
        **HERE,
    }
    save_deliveries(desk, [order])
    events, revision = list_activity(desk).total, desk.revision(DATE)
    again = save_deliveries(desk, [order | {"id": "7"}])
    assert (again.added, again.updated, again.unchanged) == (0, 0, 1)
    assert save_vehicles(desk, [{"id": "V", "shift_start": "08:00", "active": True}]).unchanged == 1
    assert (list_activity(desk).total, desk.revision(DATE)) == (events, revision)


def test_one_id_on_two_dates_is_two_deliveries(desk):
    save_deliveries(desk, [{"id": 1, "date": DATE}, {"id": 1, "date": "2027-03-16"}])
    with pytest.raises(DispatchError, match="2027-03-15, 2027-03-16"):
        save_deliveries(desk, [{"id": 1, "notes": "which?"}])
    saved(desk, status="cancelled")
    save_deliveries(desk, [{"id": 1, "notes": "the unfinished one"}])
    assert list_deliveries(desk, "2027-03-16").deliveries[0].notes == "the unfinished one"


def test_deliveries_without_an_id_get_one_that_is_free(desk):
    assert save_deliveries(desk, [{}, {"id": "NEW-1"}, {}], DATE).new_ids == ["NEW-2", "NEW-3"]
    assert save_deliveries(desk, [{}], DATE).new_ids == ["NEW-4"]


@pytest.mark.parametrize(
    ("fields", "field", "cause"),
    [
        ({"weight_kg": -1}, "weight_kg", "greater than or equal to 0"),
        ({"weight_kg": float("nan")}, "weight_kg", "(got nan)"),
        ({"units": True}, "units", "should be a number"),
        ({"units": 1.5}, "units", "integer"),
        ({"lat": 95, "lon": 9}, "lat", "-90 to 90"),
        ({"lat": 47}, "lon", "both lat and lon"),
        ({"lat": 0, "lon": 0}, "lat", "0, 0"),
        ({"lat": 9.52, "lon": 47.14}, "lat", "probably 47.14, 9.52"),
        ({"date": "2027-02-30"}, "date", "calendar"),
        ({"window_start": "14:00", "window_end": "10:00"}, "window_end", "10:00+1"),
        ({"window_end": "25:00"}, "window_end", "01:30+1"),
        ({"windows": ["09:00-10:00"], "window_end": "12:00"}, "windows", "disagree"),
        ({"depot_id": "d"}, "depot_id", "Did you mean 'D'"),
        ({"weight": 3}, "weight", "Did you mean 'weight_kg'"),
        ({"id": "good"}, "id", "repeats the id of deliveries.0"),
        ({"id": " "}, "id", "at least 1 character"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_written(desk, fields, field, cause):
    with pytest.raises(DispatchError) as refusal:
        save_deliveries(desk, [{"id": "good", **HERE}, {"id": "bad", **fields}], DATE)
    assert list(refusal.value.fields) == [f"deliveries.1.{field}"]
    assert cause in str(refusal.value)
    assert list_deliveries(desk, DATE).total == 0


def test_every_bad_row_is_in_the_fields_but_the_message_stays_short(desk):
    with pytest.raises(DispatchError) as refusal:
        save_deliveries(desk, [{"lat": 47}] * 500, DATE)
    assert len(refusal.value.fields) == 500
    assert str(refusal.value).endswith("and 490 more.")


def test_windows_are_ordered_joined_and_may_cross_midnight(desk):
    delivery = saved(desk, windows=["23:30-00:30", ["09:00", "11:00"], {"start": "10:00", "end": "12:00"}])
    assert [(each.start, each.end) for each in delivery.windows] == [("09:00", "12:00"), ("23:30", "00:30+1")]
    assert saved(desk, window_start="09:00", window_end="00:30+1").windows == delivery.windows
    assert saved(desk, window_end="01:00").windows[1].end == "01:00+1"
    delivery = saved(desk, window_start="13:00", window_end=None)
    assert (delivery.window_start, delivery.window_end, delivery.windows) == ("13:00", None, None)
    assert saved(desk, windows=None).window_start is None


def test_control_characters_are_dropped_and_markup_stays_text(desk):
    assert saved(desk, address="\x1b[31mApto [/b] 3\r\n=1+1\x00\u202e").address == "Apto [/b] 3 =1+1"


def test_saving_never_reopens_or_rewrites_finished_work(desk):
    saved(desk, status="delivered", weight_kg=2, **HERE)
    result = save_deliveries(desk, [{"id": 1, "status": "pending", "weight_kg": 9, "notes": "Paid"}], DATE)
    delivery = saved(desk)
    assert (delivery.status, delivery.weight_kg, delivery.notes) == ("delivered", 2, "Paid")
    assert len(result.notes) == 2


def test_another_address_never_keeps_the_old_location(desk):
    saved(desk, address="Städtle 1", **HERE)
    assert saved(desk, address="Städtle 1, second floor").lat == 47.14
    assert saved(desk, address="Austrasse 40").lat is None
    assert saved(desk, address="STÄDTLE 1").lat == 47.14  # from the address book


def test_a_dry_run_and_a_stale_save_write_nothing(desk):
    assert save_deliveries(desk, [{"id": 1}], DATE, dry_run=True).added == 1
    assert (list_deliveries(desk, DATE).total, desk.revision(DATE)) == (0, 0)
    save_deliveries(desk, [{"id": 1}], DATE, expected_revision=0)
    with pytest.raises(StaleRevisionError, match="console: Added delivery 1"):
        save_deliveries(desk, [{"id": 2}], DATE, expected_revision=0)
    assert list_deliveries(desk, DATE).total == 1


def test_a_row_for_a_what_if_is_checked_but_not_stored(desk):
    assert delivery_row(desk, DeliveryInput(window_end="12:00", **HERE), DATE).windows == ((None, 43200),)
    assert list_deliveries(desk, DATE).total == 0
    with pytest.raises(DispatchError, match=r"new_delivery\.lon: is missing"):
        delivery_row(desk, DeliveryInput(lat=47), DATE)


def test_a_night_shift_and_its_break_run_into_the_next_day(desk):
    night = van(desk, shift_start="22:00", shift_end="06:00", break_start="02:00", break_end="02:30")
    assert (night.shift_end, night.break_start, night.break_min) == ("06:00+1", "02:00+1", 30)
    early = van(desk, shift_start="01:00")
    assert (early.shift_end, early.break_start) == ("06:00", "02:00")


def test_a_shift_can_differ_for_one_date(desk):
    assert van(desk, DATE, shift_end="19:00").shift_end == "19:00"
    assert van(desk, DATE, active=False).shift_end == "19:00"
    assert not list_vehicles(desk, only_active=True, date=DATE).vehicles
    assert list_vehicles(desk, only_active=True, date="2027-03-16").vehicles[0].shift_end == "17:00"
    assert van(desk, DATE, shift_end=None).shift_end == "17:00"


def test_a_new_vehicle_with_a_date_works_only_on_that_date(desk):
    save_vehicles(desk, [{"id": "hired", "date": DATE, "capacity_kg": 900}])
    assert list_vehicles(desk, only_active=True, date=DATE).total == 2
    assert list_vehicles(desk, only_active=True, date="2027-03-16").total == 1


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"shift_start": "17:00"}, "17:00\\+1"),
        ({"shift_start": "18:00"}, "before it starts"),
        ({"break_min": 90, "break_start": "12:00", "break_end": "13:00"}, "do not fit"),
        ({"break_start": "13:00", "break_end": "12:00"}, "not after"),
        ({"depot_id": "nowhere"}, "no depot 'nowhere'"),
        ({"capacity_kg": 5, "date": DATE}, "cannot differ for one date"),
        ({"max_trips": 0}, "max_trips"),
    ],
)
def test_an_impossible_vehicle_is_refused(desk, fields, cause):
    with pytest.raises(DispatchError, match=cause):
        save_vehicles(desk, [{"id": "first"}, {"id": "V", **fields}])
    assert list_vehicles(desk).total == 1


def test_a_vehicle_names_its_depot_when_there_are_several(desk):
    save_depots(desk, [{"id": "E", **HERE}])
    with pytest.raises(DispatchError, match="one of D, E"):
        save_vehicles(desk, [{"id": "W"}])
    with pytest.raises(DispatchError, match="needs lat and lon"):
        save_depots(desk, [{"id": "F"}])


def test_a_change_to_the_fleet_raises_the_revision_of_open_dates(desk):
    saved(desk)
    van(desk, capacity_kg=100)
    assert desk.revision(DATE) == 2


def test_records_are_removed_only_when_nothing_refers_to_them(desk):
    saved(desk, depot_id="D")
    with pytest.raises(DispatchError, match="base of V"):
        remove_records(desk, "depots", ["D"])
    remove_records(desk, "vehicles", ["V"])
    with pytest.raises(DispatchError, match=DATE):
        remove_records(desk, "depots", ["D"])
    with pytest.raises(DispatchError, match="no delivery '2'"):
        remove_records(desk, "deliveries", ["1", "2"], DATE)
    assert remove_records(desk, "deliveries", ["1"]).deliveries == 1
    remove_records(desk, "depots", ["D"])
    assert list_vehicles(desk).depots == []


def test_too_many_records_are_refused_before_any_is_read(desk):
    with pytest.raises(DispatchError, match="limit is 500,000 records"):
        save_deliveries(desk, [{"not even": "a delivery"}] * 500_001, DATE)


@pytest.mark.parametrize(
    ("before", "after", "kept"),
    [
        ("12 Long Road", "12 Long Rd, flat 3", True),
        ("12 Long Road, Leeds", "Rear door, 12 Long Road, Leeds, UK", True),
        ("Landstrasse 15", "Landstrasse 15 Schaan", True),
        ("12 Long Road", "12 Long Road North", False),
        ("12 Long Road", "112 Long Road, flat 3", False),
    ],
)
def test_an_address_that_only_gains_a_detail_keeps_its_location(desk, before, after, kept):
    save_deliveries(desk, [{"id": "A", "address": before, "lat": 14.6, "lon": -90.5}], "2026-09-07")
    save_deliveries(desk, [{"id": "A", "address": after}], "2026-09-07")
    assert list_deliveries(desk, "2026-09-07").deliveries[0].lat == (14.6 if kept else None)
