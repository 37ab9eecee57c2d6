import pytest

from dispatch.messaging.automatic import Rounds
from dispatch.messaging.oversight import outbox
from dispatch.messaging.setup import change_setup
from tests.dispatch.reporting.small_day import DATE, ORDERS, RED

EVE, TUESDAY = "2026-05-03", "2026-05-05"


@pytest.fixture
def at(day, mailbox, clock):
    """Runs a round at each of these times, and returns the mails that they sent, without name and link."""
    rounds = Rounds(day.desk)

    def at(*times, date=DATE):
        known = len(mailbox.mails)
        for time in times:
            clock.set(f"{date} {time}")
            rounds.run()
        texts = (mail.get_content() for _, mail in mailbox.mails[known:])
        return [text.removeprefix("Smit & Zn: ").partition(" Follow it")[0] for text in texts]

    return at


def test_days_go_on_the_evening_before_once_the_plan_has_settled(day, at):
    assert at("18:00", "18:10", date=EVE) == []
    change_setup(day.desk, on=["day"])
    assert at("17:40", "17:55", "18:00", "18:09", date=EVE) == []
    assert len(at("18:10", "18:30", "18:45", date=EVE)) == 6
    day.do("move_delivery", delivery_id="R6", date=DATE, to_date="2026-05-08")
    assert at("22:00", "22:30", date=EVE) == []
    assert at("07:00", "07:10") == [
        "Your order R6 is due on Friday 8 May. This replaces our earlier message."
    ]


def test_a_route_that_is_dispatched_the_evening_before_is_on_its_way_only_when_it_leaves(day, at, clock):
    change_setup(day.desk, on=["on_its_way"], quiet_from="00:00", quiet_until="00:00")
    same_door = {"id": "R2b", "customer": "Hotel Dom", "email": "r2@example.com", "windows": ["09:00-10:00"]}
    clock.set(f"{EVE} 19:00")
    order = day.order("R2")
    day.do(
        "save_deliveries",
        date=DATE,
        deliveries=[same_door | {"lat": order.lat, "lon": order.lon, "address": order.address}],
    )
    day.do("move_delivery", delivery_id="R2b", date=DATE, vehicle_id="RED")
    day.do("dispatch_routes", date=DATE)
    assert at("19:01", "19:30", date=EVE) == at("00:01", "03:00", "07:30") == []
    sent = at("08:50", "08:51", "08:55", "09:30")
    assert [text.split()[2] for text in sent] == ["R2", "R3", "R4", "R5", "R6"]  # it has passed R1
    assert sent[1] == "Your order R3 is on its way. Expect us between 10:00 and 10:30."


def test_the_rest_of_a_visit_is_not_on_its_way_again_once_a_part_is_reported(day, at, report):
    change_setup(day.desk, on=["on_its_way"])
    day.do("save_deliveries", date=DATE, deliveries=[ORDERS[0] | {"id": "R1b"}])
    day.do("move_delivery", delivery_id="R1b", date=DATE, vehicle_id="RED")
    at("08:20")
    report("left")
    assert sum("R1" in text for text in at("08:21", "08:22")) == 1
    report("delivered", "R1")
    assert at("08:23", "08:25") == []


def test_a_delay_is_told_when_it_matters_and_not_again_for_each_minute(day, at, report):
    change_setup(day.desk, on=["delay"])
    at("08:20")
    report("left")
    report("late", minutes=60)
    first = at("08:21", "08:23")
    assert first[0].startswith(
        "Your order R1 is delayed. We are sorry: the driver is running late. Expect us"
    )
    report("late", minutes=10)
    assert not [text for text in at("08:24", "08:27") if "R1" in text]
    for minute in (30, 35, 40, 45):
        report("late", minutes=40)
        first += at(f"08:{minute}", f"08:{minute + 2}")
    assert sum("R1" in text for text in first) == 3


def test_a_breakdown_is_told_once_though_a_delay_was_told_before(day, at, report):
    change_setup(day.desk, on=["delay"])
    at("08:20")
    report("left")
    report("late", minutes=60)
    at("08:21", "08:23")
    report("broken_down")
    told = [text for text in at("08:24", "08:26", "08:40", "08:50") if "R1" in text]
    assert len(told) == 1 and "the vehicle has broken down. We have no new time yet." in told[0]


def test_the_end_of_a_delay_is_told_so_that_the_customer_is_there(day, at, report):
    change_setup(day.desk, on=["delay"])
    at("08:20")
    report("left")
    report("late", minutes=120)
    assert "R2 is delayed" in at("08:21", "08:23")[1]
    at("08:40")
    report("delivered", "R1")
    assert at("08:41", "08:43", "08:50")[0] == (
        "Your order R2 is due on Monday 4 May between 09:00 and 09:30. This replaces our earlier message."
    )
    assert at("08:55", "08:58") == []


def test_a_failure_that_was_told_and_is_taken_back_is_corrected_once(day, at, report):
    change_setup(day.desk, on=["failure"])
    mistake = "Our message about a failed attempt for order R2 was a mistake."
    at("08:55")
    report("delivered", "R1")
    report("failed", "R2", reason="Nobody there")
    assert len(at("08:55", "09:00")) == 1
    report("taken_back", "R2")
    [told] = at("09:01", "09:06", "09:07")
    assert told.startswith(f"{mistake} Expect us between")
    report("failed", "R2", reason="Nobody there")
    assert "at 09:07 did not succeed" in at("09:08", "09:13")[0]
    report("taken_back", "R2")
    report("delivered", "R2")
    assert at("09:14", "09:19", "09:30", "09:40") == [f"{mistake} Delivered on Monday 4 May at 09:13."]


def test_a_second_try_is_told_in_one_message(day, at, report):
    change_setup(day.desk, on=["failure", "on_its_way"])
    at("08:55")
    report("failed", "R1", reason="Nobody there")
    at("08:55", "09:00")
    report("retry", "R1")
    [told] = [text for text in at("09:01", "09:06", "09:07", "09:09") if "R1" in text]
    assert "The driver will try again today. Expect us between" in told


def test_the_next_attempt_is_told_though_the_date_is_closed_only_the_next_day(day, at, report):
    change_setup(day.desk, on=["failure"])
    at("09:00")
    report("failed", "R1", reason="Nobody there")
    assert len(at("09:01", "09:06")) == 1
    at("08:00", date=TUESDAY)
    day.do("close_day", date=DATE, to_date="2026-05-07", leftovers="carry")
    [told] = at("08:01", "08:06", "08:20", "08:30", date=TUESDAY)
    assert "at 09:00 did not succeed. We will try again on Thursday 7 May." in told


def test_a_failure_is_told_with_its_next_step_unless_it_is_taken_back(day, at, report):
    change_setup(day.desk, on=["failure"])
    at("09:00")
    day.do("update_delivery_status", delivery_id="R2", status="failed")
    assert at("09:01") == []
    day.do("undo")
    report("failed", "R1", reason="Nobody there")
    [told] = at("09:02", "09:07", "09:30")
    assert told.startswith("We could not deliver your order R1. An attempt on Monday 4 May at 09:01 did not")
    assert "You can reach us on 030 555 0100." in told
    at("17:00")
    day.do("close_day", date=DATE)
    [told] = at("17:01", "17:06", "17:30")
    assert "We will try again on Tuesday 5 May." in told
    day.do("move_delivery", delivery_id="R1", date=TUESDAY, to_date="2026-05-07")
    [told] = at("17:31", "17:36", "17:50", "17:56")
    assert "We will try again on Thursday 7 May." in told


def test_neither_switching_on_nor_a_long_pause_sends_stale_news(day, at, report, clock):
    clock.set(f"{DATE} 08:55")
    report("failed", "R1", reason="Nobody there")
    clock.set(f"{DATE} 09:10")
    change_setup(day.desk, on=["failure"])
    assert at("09:10", "09:20") == []
    report("failed", "R2", reason="Nobody there")
    change_setup(day.desk, on=["day", "on_its_way", "delay"])
    assert at("15:00", "15:15") == at("13:00", "13:15", date=TUESDAY) == []


def test_messages_outlast_an_outage_and_a_refused_one_is_not_tried_again(day, at, mailbox):
    change_setup(day.desk, on=["day"], mail_security="starttls")  # which this server does not offer
    assert at("07:00", "07:10", "07:12", "07:14") == []
    assert [row.name for row in outbox(day.desk).unsent] == ["R1"]
    change_setup(day.desk, mail_security="none")
    mailbox.answers = {"r2@example.com": "refuse"}
    assert (len(at("07:15")), len(at("07:16"))) == (0, 5)
    mailbox.answers = {}
    assert at("07:30", "07:40") == []
    assert [row.name for row in outbox(day.desk).unsent] == ["R2"]


def test_a_driver_who_leaves_early_gets_the_link_in_the_quiet_hours(day, at, gateway):
    change_setup(day.desk, on=["link"], quiet_until="08:00")
    day.do("save_vehicles", vehicles=[{"id": "RED", "phone": "06 1111 1111"}])
    at("03:00", "03:10")
    assert gateway.taken == []
    at("07:00", "07:10", "07:30")
    assert [text.split()[-1] for _, text in gateway.taken] == [day.url(RED)]


def test_the_desk_says_so_while_nobody_sends_them(day, mailbox):
    assert outbox(day.desk).stalled is None
    change_setup(day.desk, on=["delay"])
    with Rounds(day.desk).on_duty():
        assert outbox(day.desk).stalled is None
    assert "only while the pages are served" in outbox(day.desk).stalled
