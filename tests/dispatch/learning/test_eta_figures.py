from tests.dispatch.day.days import DATE, line, van


def figure(office, metric):
    return office.query_data(metric=metric, time_range=f"{DATE}..{DATE}")


def test_errors_are_against_the_etas_from_before_the_vehicle_left(office, clock):
    office.set_up([van("V1")], line(3))
    office.by_hand(V1=["D1", "D2", "D3"])
    assert office.etas("V1") == {"D1": "08:02", "D2": "08:09", "D3": "08:16"}
    clock.set(f"{DATE} 08:17")
    office.report("D1")
    assert figure(office, "hours_over_plan").value is None
    clock.set(f"{DATE} 08:48")
    office.report("D2", arrived_at="08:29", at="08:31")
    office.report("D3")
    assert figure(office, "eta_error").value == (10 + 20 + 27) / 3
    over = figure(office, "hours_over_plan")
    assert round(over.value) == 100
    assert over.notes == ["Finished routes were planned for 0.5 h, and took 0.9 h."]


def test_assumed_times_give_no_figure(office):
    office.set_up([van("V1")], line(3))
    office.plan()
    office.report(["D1", "D2", "D3"], now="12:00")
    assert figure(office, "eta_error").value is figure(office, "hours_over_plan").value is None


def test_a_vehicle_that_is_called_back_leaves_with_new_etas(office):
    office.set_up([van("V1")], line(1))
    office.plan()
    office.dispatch_routes(date=DATE)
    office.dispatch_routes(date=DATE, left=False)
    office.save_vehicles(vehicles=[{"id": "V1", "shift_start": "09:00"}])
    office.report("D1", at="09:10", now="09:10")
    assert figure(office, "eta_error").value == 3
