"""A driver's day in Chromium, with and without a signal."""

from data.reporting.reports import pictures_of, reports_of_order
from tests.dispatch.reporting.small_day import BLUE, DATE, RED, picture


def test_a_driver_works_a_whole_route(day, site, phone):
    rosa = phone(day.url(RED), roomy=True)
    rosa.sees("Loading list")
    rosa.sees("load from 08:00")
    rosa.shot("01-loading")
    rosa.tap("I have left")
    rosa.is_at("Bakkerij Smit")
    rosa.sees("COD: 62.80", "#next")
    assert rosa.page.locator("#next a", has_text="Call").get_attribute("href") == "tel:+31305550101"
    rosa.shot("02-next-stop")

    rosa.tap("Arrived")
    rosa.has_sent_all()
    site.wait(7)
    rosa.tap("Delivered")
    rosa.page.fill("#done [name=signed_by]", "A. Smit")
    rosa.sign()
    rosa.shot("03-proof")
    rosa.tap("Delivered")
    rosa.is_at("Hotel Dom")

    rosa.tap("Failed")
    rosa.tap("Nobody there")
    rosa.shot("04-failure")
    rosa.tap("Report failure")
    rosa.is_at("J. de Vries")

    rosa.tap("Delivered")
    photo = {"name": "door.jpg", "mimeType": "image/jpeg", "buffer": picture((2000, 1500))}
    rosa.page.set_input_files("#done [name=photo]", photo)
    rosa.tap("Delivered")
    rosa.is_at("Café Ledig Erf")

    rosa.tap("Running late")
    rosa.tap("20 min")
    rosa.shot("05-late")
    rosa.tap("Report delay")
    rosa.sees("You have reported a delay of 20 min in all.")
    rosa.tap("Running late")
    rosa.sees("You have already reported 20 min.", "#late")
    rosa.tap("10 min")
    rosa.tap("Report delay")
    rosa.sees("a delay of 30 min in all")
    rosa.sees("Bakkerij Smit 08:37", "#stop-1 summary")
    rosa.tap("Hotel Dom")
    rosa.shot("06-all-stops")
    rosa.tap("Try again")
    for customer in ("Hotel Dom", "Café Ledig Erf", "Apotheek Oost", "Fietsen Bos"):
        rosa.is_at(customer)
        rosa.deliver()
    rosa.sees("No stops are left")
    rosa.shot("07-finished")
    rosa.has_sent_all()
    site.settle()

    assert (day.route().state, day.road().conflicts) == ("finished", [])
    (first,) = day.attempts("R1")
    assert (first.arrived_at, first.at, first.reporter) == ("08:30", "08:37", "Rosa")
    assert [(each.status, each.note) for each in day.attempts("R2")] == [
        ("failed", "Nobody there"),
        ("delivered", None),
    ]
    signed, photographed = (reports_of_order(day.desk.db, DATE, each)[-1] for each in ("R1", "R3"))
    assert signed.signed_by == "A. Smit"
    assert [list(map(bool, pictures_of(day.desk.db, each))) for each in (signed, photographed)] == [
        [True, False],
        [False, True],
    ]


def test_three_stops_without_signal_arrive_once_each_with_their_true_times(day, site, phone, clock):
    rosa = phone(day.url(RED))
    rosa.tap("I have left")
    rosa.has_sent_all()
    rosa.until("caches.match(location.pathname).then(Boolean)")
    site.stop()
    rosa.context.set_offline(True)
    for minute, customer in ((10, "Bakkerij Smit"), (20, "Hotel Dom"), (30, "J. de Vries")):
        rosa.page.clock.set_fixed_time(f"2019-01-01 03:{minute}:00")  # the phone's clock is years out
        rosa.is_at(customer)
        rosa.deliver()
        if minute == 20:
            rosa.page.reload()
    rosa.sees("Reports on this phone: 3. The route is as it was at 08:30")
    rosa.is_at("Café Ledig Erf")
    rosa.shot("08-no-signal")

    day.do("update_delivery_status", delivery_id="R3", status="cancelled")
    day.do("save_deliveries", date=DATE, deliveries=[{"id": "R2", "cash": 80, "collect": {"units": 6}}])
    rosa.page.clock.set_fixed_time("2019-01-01 04:00:00")
    clock.set(f"{DATE} 10:00")
    site.start()
    rosa.context.set_offline(False)
    rosa.has_sent_all()
    site.settle()
    rosa.page.reload()
    rosa.sees("The office is checking")
    rosa.shot("09-conflict", full_page=True)
    assert [[each.at for each in day.attempts(order)] for order in ("R1", "R2")] == [["09:10"], ["09:20"]]
    assert [
        (each.cash_received, dict(each.collected))
        for each in (day.order("R1").outcome, day.order("R2").outcome)
    ] == [
        (None, {}),
        (0, {"units": 0}),  # the driver was never asked for them
    ]
    assert [(each.at, each.summary) for each in day.road().conflicts] == [("09:30", "R3 delivered")]


def test_a_report_that_a_revoked_link_refuses_goes_through_the_new_link(day, site, phone):
    rosa = phone(day.url(RED))
    rosa.tap("I have left")
    rosa.has_sent_all()
    rosa.tap("Delivered")
    day.do("revoke_link", date=DATE, route_id=RED)
    rosa.page.set_input_files(
        "#done [name=photo]", {"name": "a.jpg", "mimeType": "image/jpeg", "buffer": b"?"}
    )
    rosa.tap("Delivered")
    rosa.sees("Not available")
    rosa.sees("Tell the office: R1 Delivered")
    rosa.shot("14-revoked")
    rosa.page.goto(day.url(RED))
    rosa.sees("sent without its picture")
    site.settle()
    assert day.order("R1").status == "delivered"


def test_plain_reports_work_without_javascript(day, site, phone):
    rosa = phone(day.url(RED), java_script_enabled=False)
    rosa.tap("I have left")
    rosa.is_at("Bakkerij Smit")
    rosa.tap("J. de Vries")
    rosa.tap("Do this stop now")
    rosa.is_at("J. de Vries")
    rosa.deliver()
    rosa.is_at("Bakkerij Smit")
    site.settle()
    assert [day.order(each).status for each in ("R1", "R3")] == ["in_transit", "delivered"]


def test_without_signal_the_page_shows_what_the_driver_did(day, site, phone):
    sender = {"pickup_address": "Oudegracht 1", "pickup_lat": 52.09, "pickup_lon": 5.109}
    for name in ("S1", "S2"):
        job = {"id": name, "customer": name, "lat": 52.0, "lon": 5.1, "pickup_windows": ["08:00-08:50"]}
        day.do("commit_insertion", date=DATE, vehicle_id="BLUE", new_delivery=job | sender)
    first, second = (stop.delivery_id for stop in day.route(BLUE).stops[:2])
    door = next(stop.position for stop in day.route(BLUE).stops[2:] if stop.delivery_id == first)
    bram = phone(day.url(BLUE))
    bram.tap("I have left")
    bram.sees("2 orders at this door", "#next")
    bram.shot("15-shared-door")
    bram.fail("Not ready")
    bram.has_sent_all()
    site.stop()
    site.start()
    bram.page.reload()  # the office has dropped the delivery by now
    bram.until("caches.match(location.pathname).then(Boolean)")
    bram.context.set_offline(True)
    site.stop()

    bram.sees(f"Order {second}", "#next")
    bram.fail("Not ready")
    bram.expect(".stop[data-finish=delivered]:visible").to_have_count(2)
    for name in (first, second):
        bram.tap(f"{name}", f".stop[data-order={name}][data-finish=collected]")
        bram.tap("Try again", "[open]")
        bram.sees(f"Order {name}", "#next")
        bram.deliver("Collected")
    bram.expect(f"#stop-{door}").to_be_visible()
    bram.expect(".stop[data-finish=delivered]:visible").to_have_count(4)
    bram.tap("Broken down")
    bram.page.fill("#broken [name=note]", "Flat tyre")
    bram.tap("Report breakdown")
    bram.expect("#broken").to_be_hidden()
    bram.page.reload()
    bram.sees("Your vehicle is out of service The office does not have all your reports yet")
    bram.expect("nav").to_be_hidden()

    site.start()
    bram.context.set_offline(False)
    bram.has_sent_all()
    site.settle()
    assert [[each.status for each in day.attempts(name)] for name in ("S1", "S2")] == [
        ["failed", "collected"]
    ] * 2
    assert (day.route(BLUE).state, day.road().conflicts) == ("broken_down", [])


def test_over_plain_http_a_discarded_tab_comes_back_offline_with_its_form(day, site, phone):
    rosa = phone(day.url(RED).replace("127.0.0.1", "depot.test"))
    rosa.tap("I have left")
    rosa.deliver()
    rosa.until("import('../outbox.js').then((it) => it.all()).then((all) => !all.length)")
    site.stop()
    rosa.tap("Delivered", "nav")
    rosa.page.fill("#done [name=signed_by]", "Porter")
    rosa.sign()
    rosa.page.goto("about:blank")
    rosa.page.go_back()
    rosa.sees("Hotel Dom", "#done:target")
    rosa.expect("#done canvas[data-signed]").to_be_visible()
    rosa.tap("Delivered", ".last")
    rosa.is_at("J. de Vries")
    site.start()
    rosa.look_for_changes()
    rosa.has_sent_all()
    site.settle()
    (report,) = reports_of_order(day.desk.db, DATE, "R2")
    assert (report.signed_by, bool(pictures_of(day.desk.db, report).signature)) == ("Porter", True)


def test_a_report_outlasts_closed_storage_a_hanging_network_and_a_lost_body(day, site, phone, http):
    rosa = phone(day.url(RED), service_workers="block")
    rosa.page.add_init_script("""
        window.opened = [];
        const open = indexedDB.open.bind(indexedDB);
        indexedDB.open = (name) => (opened.push(open(name)), opened.at(-1));
    """)
    rosa.page.reload()
    rosa.tap("I have left")
    rosa.has_sent_all()
    rosa.page.evaluate(
        "opened.forEach((each) => each.readyState === 'done' && each.result.close())"
    )  # as iOS does
    held = []
    rosa.page.route("**/r/*", lambda it: held.append(it) if it.request.method == "POST" else it.continue_())
    rosa.tap("Delivered", "nav")
    rosa.sign()
    rosa.tap("Delivered", ".last")
    rosa.is_at("Hotel Dom")
    rosa.sees("Sending. Reports on this phone: 1.", "#waiting")

    empty = http.post(held[0].request.url, headers=held[0].request.headers)  # as Safari does: no body
    held[0].fulfill(status=empty.status_code, headers={"X-Routedesk": "1"}, body=empty.text)
    rosa.sees("No connection", "#waiting")
    rosa.page.unroute("**/r/*")
    rosa.look_for_changes()
    rosa.has_sent_all()
    site.settle()
    (report,) = reports_of_order(day.desk.db, DATE, "R1")
    assert pictures_of(day.desk.db, report).signature
    rosa.expect("#refused").to_be_empty()


def test_an_old_tab_without_signal_shows_what_a_newer_one_has_heard(day, site, phone):
    rosa = phone(day.url(RED).replace("127.0.0.1", "depot.test"))
    rosa.tap("I have left")
    rosa.until("import('../outbox.js').then((it) => it.all()).then((all) => !all.length)")
    old, rosa.page = rosa.page, rosa.context.new_page()
    rosa.page.goto(old.url)
    rosa.deliver()
    rosa.until("import('../outbox.js').then((it) => it.all()).then((all) => !all.length)")
    site.stop()
    rosa.page = old
    rosa.look_for_changes()
    rosa.is_at("Hotel Dom")
