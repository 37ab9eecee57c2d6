"""What a driver records at a door or a depot, and how a slip is mended, in Chromium."""

from data.reporting.reports import pictures_of, reports_of_order
from tests.dispatch.reporting.small_day import BLUE, DATE, RED


def test_cash_empties_and_refused_goods_reach_the_record_and_the_end_of_the_route(day, site, phone):
    drinks = {"cash": 94.2, "units": 6, "collect": {"units": 4, "kg": 8}, "items": {"Pils": 4, "Cola": 2}}
    orders = [{"id": "B1", "revenue": 777.77, **drinks}, {"id": "B2", "cash": 10.1, "collect": {"units": 2}}]
    day.do("save_deliveries", date=DATE, deliveries=orders)
    day.do("update_settings", currency="EUR", unit_name="crates")
    bram = phone(day.url(BLUE))
    assert "777" not in bram.page.inner_html("body").replace(
        bram.page.input_value("#change [name=edition]"), ""
    )
    bram.sees("2 × Cola, 4 × Pils", "section.before")
    bram.tap("I have left")
    bram.tap("Delivered", "nav")
    bram.sees("Order B1 · 6 crates", "#done")
    bram.page.fill("#done [name='collected.units']", "1")
    bram.tap("did not take everything")
    bram.page.fill("[name='returned.Cola']", "2")
    bram.expect("#done [name=cash_received]").to_have_value("")
    bram.page.fill("#done [name=cash_received]", "50,00")
    bram.page.fill("#done [name=signed_by]", " ")
    bram.shot("20-exchange")
    bram.tap("Delivered", ".last")
    bram.is_at("Blauw 2")
    bram.deliver()
    bram.has_sent_all()
    site.settle()
    bram.look_for_changes()

    bram.sees("Cash due: 104.30 EUR Cash received: 60.10 EUR Blauw 1: 50.00 of 94.20 EUR", "#hand-in")
    bram.sees("Collected: 3 crates, 2 kg Not taken by Blauw 1: 2 × Cola", "#hand-in")
    bram.shot("21-hand-in", full_page=True)
    visits = [day.order(name).outcome for name in ("B1", "B2")]
    assert [(each.cash_received, dict(each.collected), dict(each.returned)) for each in visits] == [
        (50, {"units": 1, "kg": 2}, {"Cola": 2}),
        (10.1, {"units": 2}, {}),
    ]


def test_a_second_tap_or_enter_delivers_nothing_and_a_slip_is_mended(day, site, phone):
    rosa = phone(day.url(RED))
    rosa.tap("I have left")
    rosa.tap("Arrived")
    rosa.tap("I am not there yet")
    site.wait(5)
    rosa.shot("22-next-stop")
    rosa.button("Delivered", "nav").dblclick(delay=60)
    rosa.page.press("#done [name=signed_by]", "Enter")
    rosa.has_sent_all()
    rosa.expect("#done").to_be_visible()
    assert [each.kind for each in day.road().reports if each.kind == "delivered"] == []

    rosa.tap("Delivered", ".last")
    rosa.is_at("Hotel Dom")
    rosa.deliver()
    rosa.tap("Hotel Dom", "#stop-2")
    rosa.tap("That was a mistake", "#stop-2")
    rosa.shot("23-mistake")
    rosa.tap("Take it back")
    rosa.is_at("Hotel Dom")
    rosa.tap("Bakkerij Smit", "#stop-1")
    rosa.tap("Add proof", "#stop-1")
    rosa.sign()
    rosa.tap("Add proof", ".last")
    rosa.has_sent_all()
    site.settle()

    assert [(each.at, each.arrived_at) for each in day.attempts("R1")] == [("08:35", None)]
    assert (day.order("R2").status, day.attempts("R2"), day.road().conflicts) == ("in_transit", [], [])
    proof = reports_of_order(day.desk.db, DATE, "R1")[-1]
    assert (proof.kind, bool(pictures_of(day.desk.db, proof).signature)) == ("proof", True)
    rosa.page.reload()
    rosa.is_at("Hotel Dom")
    rosa.expect("#change.news").to_have_count(0)


def test_a_load_has_its_own_button_and_a_chosen_stop_outlasts_a_reload(day, site, phone, clock):
    clock.set(f"{DATE} 07:00")
    day.do("save_vehicles", vehicles=[{"id": "BLUE", "capacity_kg": 5, "max_trips": 2}])
    day.do("pin_deliveries", date=DATE, delivery_ids=["B1", "B2"], vehicle_id="BLUE")
    day.do("plan_routes", date=DATE, engine="savings")
    last = day.route(BLUE).stops[-1]
    clock.set(f"{DATE} 08:30")
    bram = phone(day.url(BLUE))
    bram.tap("I have left")
    bram.fail("Refused")
    bram.is_at("Load at Utrecht")
    bram.is_at(last.customer)  # on its loading list
    bram.expect(bram.button("Arrived")).to_have_count(0)
    bram.tap("Blauw", "#stop-3")
    bram.expect(bram.button("Do this stop now")).to_have_count(0)  # its parcel is not aboard
    bram.shot("24-load")
    bram.has_sent_all()
    clock.set(f"{DATE} 09:45")
    bram.deliver("Loaded")
    bram.sees(f"Order {last.delivery_id}", "#next")
    bram.tap("Blauw", "#stop-1")
    bram.sees("The office decides when this is tried again.", "#stop-1")  # its parcel stayed at the depot
    bram.has_sent_all()
    site.settle()
    bram.page.reload()
    bram.expect("#stop-1").to_have_attribute("data-state", "tried")
    _, load, last = day.route(BLUE).stops
    assert (load.status, load.departure, last.status) == ("done", "09:45", "in_transit")
    assert "09:45" < last.eta < "09:55"

    rosa = phone(day.url(RED))
    rosa.tap("I have left")
    rosa.tap("Apotheek Oost", ".stop")
    rosa.tap("Do this stop now", "[open]")
    rosa.page.reload()
    rosa.is_at("Apotheek Oost")
    rosa.fail("Nobody there")
    rosa.has_sent_all()
    site.settle()
    day.do(
        "update_delivery_status", delivery_id="R5", status="pending", window_start="15:00", window_end="16:00"
    )
    rosa.look_for_changes()
    rosa.sees("5 Try again: Apotheek Oost", "#change")
    rosa.is_at("Bakkerij Smit")  # the choice ended with its stop
