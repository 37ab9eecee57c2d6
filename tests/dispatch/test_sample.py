import pytest

from dispatch.editing.deliveries import save_deliveries
from dispatch.editing.fleet import save_depots, save_vehicles
from dispatch.editing.listing import list_deliveries, list_vehicles, work_dates
from dispatch.editing.sample import clear_sample_data
from dispatch.office.history import undo
from tests.contents import contents

SAMPLE_DAY = "2026-08-30"
OWN = {"address": "Städtle 1", "lat": 47.14, "lon": 9.52}


def fleet(desk, **filters):
    listed = list_vehicles(desk, **filters)
    return [vehicle.id for vehicle in listed.vehicles], [depot.id for depot in listed.depots]


def test_a_new_database_has_the_sample_day_twice(desk):
    assert [(day.deliveries, day.sample) for day in work_dates(desk)] == [(60, True)] * 2
    assert fleet(desk) == (["V1", "V2", "V3", "V4", "V5"], ["NORTE", "SUR"])


def test_clearing_is_one_step_that_can_be_undone(desk):
    before = contents(desk)
    removed = clear_sample_data(desk)
    assert (removed.deliveries, removed.vehicles, removed.depots) == (120, 5, 2)
    assert not any(contents(desk).values())
    assert clear_sample_data(desk).summary == "There is no sample data"
    undo(desk)
    assert contents(desk) == before


def test_an_own_delivery_replaces_the_sample_of_its_date_only(desk):
    result = save_deliveries(desk, [{"id": "mine", **OWN}], SAMPLE_DAY)
    assert result.notes == [f"Removed the 60 sample deliveries of {SAMPLE_DAY}."]
    assert sorted(day.deliveries for day in work_dates(desk)) == [1, 60]


def test_an_own_delivery_inherits_nothing_from_a_sample_of_the_same_id(desk):
    save_deliveries(desk, [{"id": "D001", **OWN}], SAMPLE_DAY)
    clear_sample_data(desk)
    [own] = list_deliveries(desk, SAMPLE_DAY).deliveries
    assert (own.address, own.weight_kg, own.customer, own.sample) == ("Städtle 1", None, None, False)


@pytest.mark.parametrize(
    "edit", [{"id": "D057", "weight_kg": 90}, {"id": "D060", "lat": 14.66, "lon": -90.47}]
)
def test_trying_an_edit_on_a_sample_delivery_keeps_the_sample_day(desk, edit):
    assert save_deliveries(desk, [edit], SAMPLE_DAY).updated == 1
    assert list_deliveries(desk, SAMPLE_DAY).total == 60


def test_an_edited_vehicle_stays_with_its_depot(desk):
    save_vehicles(desk, [{"id": "V1", "driver": "Me"}, {"id": "V3", "date": SAMPLE_DAY, "max_trips": 2}])
    clear_sample_data(desk)
    assert fleet(desk) == (["V1"], ["NORTE"])
    assert not list_vehicles(desk).depots[0].sample


def test_a_depot_that_an_own_delivery_names_stays(desk):
    save_deliveries(desk, [{"id": 1, "depot_id": "SUR"}], "2020-01-01")
    assert "kept SUR" in clear_sample_data(desk).summary
    assert fleet(desk) == ([], ["SUR"])


def test_sample_vehicles_sit_out_real_days_once_the_user_has_a_fleet(desk):
    save_depots(desk, [{"id": "home", "lat": 47.14, "lon": 9.52}])
    save_vehicles(desk, [{"id": "mine"}])
    assert fleet(desk, only_active=True, date="2020-01-01")[0] == ["mine"]
    assert len(fleet(desk, only_active=True, date=SAMPLE_DAY)[0]) == 6
