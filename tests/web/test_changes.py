"""What a driver's page says when the day does not go to plan, in Chromium."""

import pytest

from tests.dispatch.reporting.small_day import BLUE, DATE, RED


def test_changes_from_the_paper_are_shown_until_the_driver_confirms_them(day, site, phone, clock):
    clock.set(f"{DATE} 07:30")
    day.do("export_route_sheet", route_id=RED)
    day.do("update_delivery_status", delivery_id="R3", status="cancelled", note="Shop shut")
    day.do("save_deliveries", date=DATE, deliveries=[{"id": "R4", "phone": "030 1234567", "cash": 5}])
    clock.set(f"{DATE} 08:17")  # just after the planned departure
    rosa = phone(day.url(RED))
    rosa.sees("3 Cancelled: J. de Vries R3 The office says: Shop shut", "#change")
    rosa.sees(
        "4 Changed: Café Ledig Erf R4 Phone: now 030 1234567, in place of +31 (0)30 555 0104", "#change"
    )
    rosa.sees("Cash to collect: now 5.00", "#change")
    rosa.shot("30-changed-paper")
    site.settle()
    assert day.road().pages[RED] == "not_opened"

    rosa.tap("Got it")
    rosa.sees("Loading list", "section.before")
    rosa.tap("I have left")
    rosa.has_sent_all()
    site.settle()
    assert (day.road().pages[RED], day.route().departure) == ("seen", "08:17")


def test_a_stop_that_is_cancelled_under_an_open_form_passes_nothing_to_the_next(day, site, phone):
    rosa = phone(day.url(RED), ticking=True)
    rosa.tap("I have left")  # without "Got it"
    rosa.has_sent_all()
    site.settle()
    rosa.tap("Delivered", "nav")
    rosa.page.fill("#done [name=signed_by]", "A. Smit")
    day.do("update_delivery_status", delivery_id="R1", status="cancelled", note="Called to cancel")
    urgent = {"id": "U1", "customer": "<b>Spoed</b><script>x()</script>", "lat": 52.09, "lon": 5.17}
    day.do("commit_insertion", date=DATE, vehicle_id="RED", new_delivery=urgent | {"kind": "pickup"})
    rosa.page.clock.fast_forward(15_000)
    rosa.sees("1 Cancelled: Bakkerij Smit R1 The office says: Called to cancel", "#done .warning")
    rosa.sees("Keep its goods aboard and bring them back to the depot.", "#done .warning")
    assert rosa.page.input_value("#done [name=delivery_id]") == "R1"
    rosa.shot("31-cancelled-form")

    rosa.tap("Go back")
    rosa.sees(f"7 New: Collect from {urgent['customer']}", "#change")
    rosa.expect("nav").to_be_hidden()
    rosa.tap("Got it")
    rosa.is_at("2 Hotel Dom")
    rosa.tap("Delivered", "nav")
    assert rosa.page.input_value("#done [name=signed_by]") == ""
    rosa.tap("Delivered", ".last")
    rosa.has_sent_all()
    site.settle()
    assert [day.order(name).status for name in ("R1", "R2")] == ["cancelled", "delivered"]


def test_after_a_breakdown_each_driver_has_the_other_and_a_guess_is_called_a_guess(day, site, phone):
    day.do(
        "save_vehicles",
        vehicles=[{"id": "RED", "phone": "06 111 111"}, {"id": "BLUE", "phone": "06 222 222"}],
    )
    here = {"latitude": 52.0912, "longitude": 5.1301, "accuracy": 20}
    rosa, bram = phone(day.url(RED), geolocation=here, permissions=["geolocation"]), phone(day.url(BLUE))
    for driver in (rosa, bram):
        driver.tap("Got it")
        driver.tap("I have left")
    rosa.deliver()
    rosa.tap("Broken down")
    rosa.page.fill("#broken [name=note]", "Flat tyre by the bridge")
    rosa.shot("32-breakdown")
    rosa.tap("Report breakdown")
    rosa.has_sent_all()
    site.settle()
    day.do("reassign_deliveries", date=DATE, delivery_ids=["R4", "R5"])
    call = next(stop for stop in day.route(BLUE).stops if stop.kind == "handover")
    for driver in (rosa, bram):
        driver.look_for_changes()

    rosa.sees(
        f"BLUE · Bram comes for these parcels at about {call.eta} 4 R4 Café Ledig Erf 5 R5", ".stranded"
    )
    rosa.sees("Call 06 222 222 Nobody comes for these parcels yet. Keep them aboard. 2 R2", ".stranded")
    rosa.shot("33-stranded", full_page=True)
    bram.sees(f"You get its goods at stop {call.number or call.position}.", "#change")
    bram.tap("Got it")
    handover = f"#stop-{call.number or call.position}"
    bram.tap("Take over", handover)
    bram.sees("Biltstraat 10, Utrecht", handover)
    bram.sees("only a guess. Call first and ask where the vehicle is. Its driver says: Flat tyre", handover)
    bram.sees("The other driver has it as number 5.", handover)
    assert bram.button("Call", handover).get_attribute("href") == "tel:06111111"

    rosa.tap("Send my position")
    rosa.sees("Your position will be sent", "#place")
    rosa.tap("Send my position", ".last")
    rosa.has_sent_all()
    site.settle()
    bram.look_for_changes()
    bram.sees("Its place on the map has changed.", "#change")
    bram.sees("This is the vehicle's position, as it was reported.", handover)
    assert "52.09120,5.13010" in bram.button("Navigate", handover).get_attribute("href")
    bram.tap("Got it")
    bram.tap("Do this stop now", handover)
    bram.shot("34-handover", full_page=True)
    bram.deliver("Taken over")
    bram.has_sent_all()
    site.settle()
    assert (day.order("R4").aboard_vehicle_id, day.road().conflicts) == ("BLUE", [])


@pytest.mark.parametrize("language", ["de", "pt"])
def test_the_page_speaks_its_drivers_language_and_still_fits(day, site, phone, language):
    day.do("save_vehicles", vehicles=[{"id": "RED", "language": language}])
    day.do("export_route_sheet", route_id=RED)
    day.do("save_deliveries", date=DATE, deliveries=[{"id": "R1", "cash": 1094.2, "items": {"Rye": 2}}])
    rosa = phone(day.url(RED))
    rosa.sees({"de": "Montag, 4. Mai", "pt": "segunda-feira, 4 de maio"}[language])
    rosa.sees("1.094,20", "#change")
    rosa.shot(f"40-{language}-change")
    for place in ("#change", "nav .before"):
        rosa.tap("", place)
    rosa.shot(f"41-{language}-stop")
    for panel in ("done", "failed", "late", "broken"):
        rosa.page.locator(f"main [href$='#{panel}']").tap()
        rosa.shot(f"42-{language}-{panel}")
        rosa.page.go_back()
    assert rosa.page.input_value("#done [name=cash_received]") == "1094,20"
