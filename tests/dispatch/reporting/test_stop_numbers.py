import pytest

from dispatch.sheets.gather import read_sheet
from tests.dispatch.reporting.small_day import DATE, RED

URGENT = {"id": "U1", "lat": 52.09, "lon": 5.14, "windows": ["09:00-11:00"]}


def numbers(day):
    return {stop.delivery_id: stop.number or stop.position for stop in day.route().stops}


def on_paper(day):
    day.do("export_route_sheet", route_id=RED)
    return {line.delivery_id: int(line.label) for line in read_sheet(day.desk, RED).lines}


@pytest.mark.parametrize("give", [on_paper, lambda day: day.url(RED)])
def test_a_stop_keeps_its_number_all_day_and_no_number_is_given_twice(day, give):
    give(day)
    day.do("update_delivery_status", delivery_id="R6", status="cancelled")
    day.do("update_delivery_status", delivery_id="R2", status="delivered")
    day.do("update_delivery_status", delivery_id="R1", status="failed")
    day.do("update_delivery_status", delivery_id="R1", status="pending")
    day.do("save_deliveries", date=DATE, deliveries=[{"id": "R4", "phone": "030 1"}])
    for name in ("U1", "U2"):
        urgent = URGENT | {"id": name, "kind": "pickup"}
        day.do("commit_insertion", date=DATE, vehicle_id="RED", new_delivery=urgent)
        if name == "U1":
            assert numbers(day)["U1"] == 7
            day.do("undo")

    expected = {"R1": 1, "R2": 2, "R3": 3, "R4": 4, "R5": 5, "U2": 8}
    assert numbers(day) == on_paper(day) == expected


def test_numbers_follow_the_positions_while_no_driver_has_them(day):
    day.do("update_delivery_status", delivery_id="R1", status="cancelled")
    assert [(stop.position, stop.number) for stop in day.route().stops] == [(n, None) for n in range(1, 6)]


def test_only_new_paper_for_a_new_order_of_stops_numbers_them_again_and_only_well_before_loading(day, clock):
    def put_last(delivery_id):
        day.do("move_delivery", delivery_id=delivery_id, vehicle_id="RED", position=5, force=True)

    clock.set(f"{DATE} 06:30")
    on_paper(day)
    day.do("update_delivery_status", delivery_id="R3", status="cancelled")
    assert on_paper(day) == {"R1": 1, "R2": 2, "R4": 4, "R5": 5, "R6": 6}

    put_last("R4")
    assert numbers(day) == {"R1": 1, "R2": 2, "R4": 4, "R5": 5, "R6": 6}
    assert on_paper(day) == numbers(day) == {"R1": 1, "R2": 2, "R5": 3, "R6": 4, "R4": 5}

    clock.set(f"{DATE} 07:30")
    put_last("R5")
    assert on_paper(day) == {"R1": 1, "R2": 2, "R5": 3, "R6": 4, "R4": 5}
