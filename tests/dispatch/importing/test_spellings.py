import time
from contextlib import suppress
from datetime import date
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dispatch.core.clock import to_clock
from dispatch.importing.columns.rules import fits
from dispatch.importing.values import dates, numbers, times
from dispatch.importing.values.slots import split_slot
from dispatch.places.coordinates import read_degrees, read_point
from dispatch.places.spelling import address_key


def cases(table):
    return [(text, value) for value, texts in table.items() for text in texts.split(" | ")]


def shown(spans):
    return ", ".join("-".join("" if end is None else to_clock(end * 60) for end in span) for span in spans)


@pytest.mark.parametrize(
    ("text", "expected"),
    cases(
        {
            "08:00": "8 | 8:00 | 08:00:00 | 8am | 8 A.M. | 8h | 0800 | 800 | 8.00 | 0.333333333 | ８：００",
            "14:30": "14:30 | 2:30pm | 2:30 p. m. | 2.30 PM | 14h30 | 1430 | 14:30 hrs | 2:30:00\u202fPM",
            "12:00": "noon | 12pm | mediodía | 12 noon | 0.5",
            "00:30": "12:30am | 0:30",
            "01:00+1": "01:00+1 | 1am +1",
            "00:00+1": "24:00",
        }
    ),
)
def test_times(text, expected):
    assert to_clock(times.read_clock(text).minutes * 60) == expected


@pytest.mark.parametrize("text", ["after lunch", "25:00", "8:75", "8.5", "14am", "8:3", "-8", "12345"])
def test_what_is_no_time_is_refused(text):
    with pytest.raises(ValueError, match="time"):
        times.read_clock(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    cases(
        {
            "08:00-12:00": "8-12 | 08:00 – 12:00 | 8am-12pm | 8 to noon | de 8 a 12 | entre las 8 y las 12 "
            "| between 8 and 12 | 8h-12h | 0800-1200 | 8,00-12,00 | 8 a.m. a 12 p.m. | desde 8 hasta 12 "
            "| von 8 bis 12 Uhr | de 8h à 12h | das 8h às 12h | dalle 8 alle 12 "
            "| tussen 8 en 12 uur | Morning (8-12)",
            "13:00-15:00": "1pm-3pm | 1-3pm | 1pm-3 | 13-15 h",
            "11:00-13:00": "11-1pm | 11-1",
            "09:00-17:00": "9-5 | 9:00-5:00 | 9-5pm",
            "23:30-00:30+1": "23:30-00:30 | 11:30pm-12:30am | 23:30-00:30+1",
            "08:00-00:00+1": "08:00-24:00 | 8am-midnight",
            "08:00-10:00, 14:00-16:00": "8am-10am, 2pm-4pm | 8-10;14-16 | 8-10 y 14-16 | 8-10,14-16 "
            "| 8-10\n14-16 | 8-10, or 14-16",
            "-12:00": "before 12 | by noon | antes de las 12 | -12:00 "
            "| avant midi | entro le 12 | vormittags",
            "14:00-": "after 2pm | a partir de las 14 | desde 14:00 | 14:00-",
            "": "any time | Todo el día",
        }
    ),
)
def test_windows(text, expected):
    assert shown(times.read_windows(text)) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2-4", "am or pm"),
        ("before 3", "am or pm"),
        ("15:00-13:00", "before it starts"),
        ("soon", "window"),
    ],
)
def test_a_doubtful_window_is_refused_with_its_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        times.read_windows(text)


@pytest.mark.parametrize(
    "text",
    [
        "2027-03-15",
        "15/03/2027",
        "3/15/27",
        "15.3.2027",
        "2027/3/15",
        "20270315",
        "15-Mar-27",
        "March 15th, 2027",
        "Mon, 15 Mar 2027",
        "lunes, 15 de marzo de 2027",
        "15. März 2027",
        "lundi 15 mars 2027",
        "segunda-feira, 15 de março de 2027",
        "15 marzo 2027",
        "ma 15 mrt 2027",
        "46461",
        "46461.25",
        "2027-03-15T00:00:00Z",
        "2027-03-15 23:30:00+01:00",
        "3/15/2027 12:00:00 AM",
    ],
)
def test_dates(text):
    assert dates.read_date(text, None) == date(2027, 3, 15)


@pytest.mark.parametrize(
    "text", ["2027-02-30", "15/15/2027", "15 March", "tomorrow", "1/2/1027", "7", "10:30:00"]
)
def test_what_is_no_date_is_refused(text):
    with pytest.raises(ValueError, match="not a date"):
        dates.read_date(text, None)


@pytest.mark.parametrize("text", ["2027-03-16T02:00:00Z", "1805162400", "1805162400000"])
def test_an_instant_becomes_the_time_of_the_desks_zone(text):
    assert dates.split_moment(text, ZoneInfo("America/Guatemala")) == ("2027-03-15", "20:00:00")


@pytest.mark.parametrize(
    "text",
    [
        "2027-03-15 09:00 - 2027-03-15 11:00",
        "2027-03-15T09:00:00+01:00/2027-03-15T11:00:00+01:00",
        "15/03/2027 09:00-11:00",
        "Mar 15, 2027, 9:00 AM - 11:00 AM",
        "Mo, 15.03.2027 9-11 Uhr",
    ],
)
def test_a_window_may_come_with_its_date(text):
    slot = split_slot(text)
    assert (dates.read_date(slot.day, None), shown(times.read_windows(slot.times))) == (
        date(2027, 3, 15),
        "09:00-11:00",
    )


@pytest.mark.parametrize(
    ("text", "kilograms"),
    cases(
        {
            1234.5: "1234.5 | 1234,5 | 1,234.5 | 1.234,5 | 1 234,5 | 1'234.5 | 1.2345e3 | 1234.5 Kg "
            "| 1234500 g",
            0.125: "0.125 | 0,125 | .125 | 125g",
            4.535924: "10 lb | 10lbs",
        }
    ),
)
def test_weights(text, kilograms):
    assert numbers.read_quantity(text, None, numbers.KILOGRAMS) == kilograms


@pytest.mark.parametrize(
    "text", ["about 4", "4-5", "1,2,3", "4 m", "inf", "1e999", ".", "12 5", "(4)", "-4", "−4"]
)
def test_what_is_no_weight_is_refused(text):
    with pytest.raises(ValueError, match=r"number|unit|large|negative"):
        numbers.read_quantity(text, None, numbers.KILOGRAMS)


@pytest.mark.parametrize(("text", "minutes"), cases({90: "90 | 1:30 | 1h30 | 1,5 h | 5400s | 01:30:00"}))
def test_durations(text, minutes):
    assert numbers.read_minutes(text, None) == minutes


@given(st.integers(0, 1439), st.integers(1, 600), st.sampled_from(["%H:%M", "%I:%M %p", "%Hh%M", "%H%M"]))
def test_any_window_reads_back(start, length, style):
    start_text, end_text = (time.strftime(style, time.gmtime(at * 60)) for at in (start, start + length))
    assert times.read_windows(f"{start_text} - {end_text}") == [(start, start + length)]


PIECES = "0 1 2 9 12 24 59 2027 99999 : . , - / ; + +1 am pm h e T Z ° ' N de to mar kg ² ٣ ( ) #"
ODD_TEXT = st.lists(st.sampled_from([*PIECES.split(), " ", "\n"]), max_size=12).map("".join) | st.text(
    max_size=30
)


@settings(max_examples=400)
@given(ODD_TEXT)
def test_odd_text_is_read_within_bounds_or_refused(text):
    with suppress(ValueError):
        for start, end in times.read_windows(text):
            assert 0 <= (start or 0) <= (end or 3 * times.DAY) <= 3 * times.DAY
    with suppress(ValueError):
        assert 2000 <= dates.read_date(text, "dmy").year < 2100
    with suppress(ValueError):
        assert abs(numbers.read_minutes(text, ",")) <= 1e12
    for read in (read_degrees, read_point):
        with suppress(ValueError):
            read(text)
    assert split_slot(text).times or not text
    assert all(fit.rule.field for fit in fits("deliveries", text))
    assert address_key(text) == address_key(f" {text} ")
