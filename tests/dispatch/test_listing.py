import pytest

from dispatch.core.errors import DispatchError
from dispatch.core.limits import RESULT_CHARS
from dispatch.core.lookup import find_delivery
from dispatch.editing.deliveries import save_deliveries
from dispatch.editing.fleet import save_vehicles
from dispatch.editing.listing import list_deliveries, list_vehicles, nearest_work_date, work_dates
from dispatch.week.planning.tool import plan_routes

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


def test_pages_of_chosen_fields_run_on_over_several_dates(empty_desk):
    dates = ["2027-03-01", "2027-03-02", "2027-03-04"]
    for date in [*dates, "2027-03-05"]:
        save_deliveries(empty_desk, [{"id": n, "customer": f"C{n}"} for n in (10, 9, 1)], date)
    asked = {"until": dates[-1], "fields": ["customer", "phone"], "limit": 4}
    pages = [list_deliveries(empty_desk, dates[0], offset=offset, **asked) for offset in (0, 4, 8)]
    assert [(page.total, page.next_offset) for page in pages] == [(9, 4), (9, 8), (9, None)]
    assert [each for page in pages for each in page.deliveries] == [
        {"id": str(n), "date": date, "customer": f"C{n}"} for date in dates for n in (1, 9, 10)
    ]


def test_deliveries_are_chosen_by_vehicle_or_by_id(desk):
    route = plan_routes(desk, SAMPLE_DAY, engine="savings").routes[0]
    found = list_deliveries(desk, SAMPLE_DAY, vehicle_id=route.vehicle_id, fields=["vehicle_id"])
    assert [each["vehicle_id"] for each in found.deliveries] == [route.vehicle_id] * route.deliveries
    named = list_deliveries(desk, SAMPLE_DAY, delivery_ids=["D002", "D001", "D999"])
    assert ([each.id for each in named.deliveries], named.note) == (
        ["D001", "D002"],
        "Not among these: D999.",
    )


@pytest.mark.parametrize("query", ["schlüssel", "k-14", "ana@example", "muhlweg", "inv-77"])
def test_a_query_covers_details_email_and_the_pickup_address(empty_desk, query):
    details = {"details": {"Schlüssel": "K-14"}, "office_details": {"Invoice": "INV-77"}}
    order = {"id": "A", "email": "ana@example.com", "pickup_address": "Mühlweg 2", **details}
    save_deliveries(empty_desk, [order, {"id": "B"}], SAMPLE_DAY)
    assert [each.id for each in list_deliveries(empty_desk, SAMPLE_DAY, query=query).deliveries] == ["A"]


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({"until": "2026-08-29"}, "2026-08-30 or later"),
        ({"until": "2036-08-29"}, "at most 366 days"),
        ({"vehicle_id": "v1"}, "Did you mean 'V1'"),
        ({"fields": ["costumer"]}, "Did you mean 'customer'"),
    ],
)
def test_a_wrong_choice_is_refused_with_its_cause(desk, asked, cause):
    with pytest.raises(DispatchError, match=cause):
        list_deliveries(desk, SAMPLE_DAY, **asked)
