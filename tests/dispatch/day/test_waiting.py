import pytest

from tests.dispatch.day.days import DATE, order, van

JOB = order("NEW", 12, 3, kind="pickup", windows=["10:00-12:00"])


def waiting(office, **vehicle):
    """V1 reports A at 08:10, is at B by 08:28, and waits there until 13:00."""
    orders = [order("A", 3, windows=["08:00-08:30"]), order("B", 12, windows=["13:00-16:00"])]
    office.set_up([van("V1", **vehicle)], orders)
    office.plan()
    office.dispatch_routes(date=DATE)
    office.report("A", at="08:10")


@pytest.mark.parametrize(
    "vehicle",
    [
        {},
        {"break_min": 30, "break_start": "12:00", "break_end": "13:00"},
        {"break_min": 30, "break_start": "09:00", "break_end": "10:00"},
    ],
)
def test_a_van_that_waits_at_its_next_door_takes_a_job_from_there(office, vehicle):
    waiting(office, **vehicle)
    best = office.evaluate_insertion(date=DATE, new_delivery=JOB, now="11:00").options[0]
    assert best.feasible and (best.eta, best.added_km) == ("11:06", 6)
    done = office.commit_insertion(
        date=DATE, new_delivery=JOB, vehicle_id="V1", position=best.position, now="11:00"
    )
    assert done.added_km == 6 and not done.violations
    assert (office.etas("V1")["NEW"], office.etas("V1")["B"]) == ("11:06", "13:00")
    office.report("NEW", at="11:11")
    assert office.route("V1").distance_km == 30 and office.steps("V1").count("break") == len(vehicle) // 3


def test_it_first_drives_on_to_that_door(office):
    waiting(office)
    job = JOB | {"windows": ["08:00-12:00"]}
    assert office.evaluate_insertion(date=DATE, new_delivery=job, now="08:15").options[0].eta == "08:34"


def test_a_short_wait_does_not_free_it(office):
    waiting(office)
    job = JOB | {"windows": ["12:00-12:55"]}
    assert not office.evaluate_insertion(date=DATE, new_delivery=job, now="12:35").options[0].feasible
