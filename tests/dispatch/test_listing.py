import pytest

from dispatch.errors import DispatchError
from dispatch.limits import RESULT_CHARS
from dispatch.listing import list_deliveries, list_vehicles, nearest_work_date, work_dates
from dispatch.lookup import find_delivery
from dispatch.saving.deliveries import save_deliveries
from dispatch.saving.fleet import save_vehicles

SAMPLE_DAY = "2026-08-30"


def test_pages_stay_small_and_together_hold_every_delivery_in_counting_order(empty_desk):
    save_deliveries(empty_desk, [{"id": n, "notes": "x" * (n % 700)} for n in range(1, 301)], SAMPLE_DAY)
    seen, offset = [], 0
    while offset is not None:
        page = list_deliveries(empty_desk, SAMPLE_DAY, offset=offset)
        assert page.total == 300
        assert len(page.model_dump_json(exclude_none=True)) < RESULT_CHARS
        seen += [int(delivery.id) for delivery in page.deliveries]
        offset = page.next_offset
    assert seen == list(range(1, 301))
    empty_desk.result_chars = None
    assert len(list_deliveries(empty_desk, SAMPLE_DAY).deliveries) == 300


def test_a_large_fleet_is_paged(desk):
    save_vehicles(desk, [{"id": n, "depot_id": "SUR"} for n in range(400)])
    page = list_vehicles(desk)
    assert len(page.model_dump_json(exclude_none=True)) < RESULT_CHARS
    assert (page.total, page.next_offset) == (405, len(page.vehicles))
    assert list_vehicles(desk, "NORTE").total == 2


def test_a_query_forgives_case_accents_and_word_order(desk):
    found = list_deliveries(desk, SAMPLE_DAY, query="ceiba PANADERIA").deliveries
    assert [delivery.customer for delivery in found] == ["Panadería La Ceiba"]
    assert list_deliveries(desk, SAMPLE_DAY, query="%").total == 0
    assert list_deliveries(desk, SAMPLE_DAY, status="delivered").total == 0


def test_an_empty_date_says_where_the_work_is(desk):
    assert SAMPLE_DAY in list_deliveries(desk, "2026-08-31").note


def test_the_nearest_work_is_the_users_own_before_the_sample(desk):
    assert nearest_work_date(desk) == SAMPLE_DAY
    save_deliveries(desk, [{"id": 1}, {"id": 2, "status": "cancelled"}], "2020-01-01")
    assert nearest_work_date(desk) == "2020-01-01"
    assert work_dates(desk)[0] == ("2020-01-01", 2, 1, False)


def test_an_id_without_a_date_is_the_one_unfinished_delivery(empty_desk):
    save_deliveries(empty_desk, [{"id": "A1", "date": f"2027-03-0{day}"} for day in (1, 2)])
    with pytest.raises(DispatchError, match="2027-03-02, 2027-03-01"):
        find_delivery(empty_desk, "A1")
    save_deliveries(empty_desk, [{"id": "A1", "status": "cancelled"}], "2027-03-02")
    assert find_delivery(empty_desk, "A1").date == "2027-03-01"
    with pytest.raises(DispatchError, match="Did you mean 'A1'"):
        find_delivery(empty_desk, "a1", "2027-03-01")
