"""A vehicle's phone and language belong to its driver."""

import pytest

from data.day.plans import routes_on
from data.records.fleet import vehicles_on
from tests.dispatch.reporting.small_day import DATE

ROSA, BRAM = ("Rosa", "06 1111 1111", "es"), ("Bram", "06 2222 2222", "nl")


@pytest.fixture
def save(day):
    """Saves vehicles, and returns who drives RED on the date."""

    def save(*vehicles):
        day.do("save_vehicles", vehicles=list(vehicles))
        red, planned = vehicles_on(day.desk.db, DATE)["RED"], routes_on(day.desk.db, DATE)["RED"].vehicle
        assert (planned.driver, planned.phone, planned.language) == (red.driver, red.phone, red.language)
        return red.driver, red.phone, red.language

    save(
        {"id": "RED", "phone": ROSA[1], "language": "es"}, {"id": "BLUE", "phone": BRAM[1], "language": "nl"}
    )
    return save


def test_a_stand_in_has_their_own_phone_and_language_or_none(save):
    today = {"id": "RED", "date": DATE}
    assert save(today | {"driver": "Kim"}) == ("Kim", None, None)
    assert save(today | {"phone": "06 3333 3333", "language": "de"}) == ("Kim", "06 3333 3333", "de")
    assert save(today | {"driver": "Bram"}) == BRAM
    assert save(today | {"driver": None}) == ROSA


def test_a_fleets_file_gives_them(day, save):
    table = "Fahrzeug;Fahrer;Handy Fahrer;Sprache\nRED;Kim;0171 1234567;Portugiesisch\nBLUE;Jo;;en"
    day.do("import_table", content=table, kind="vehicles")
    assert save({"id": "RED"}) == ("Kim", "0171 1234567", "pt")


def test_a_language_that_is_not_spoken_loses_no_vehicle(day):
    table = 'Van,Driver email,Language\nRED,rosa@example.com,Turkish\nBLUE,,"Polish, de-CH"'
    imported = day.do("import_table", content=table, kind="vehicles")
    fleet = vehicles_on(day.desk.db, DATE)
    assert (fleet["RED"].email, fleet["RED"].language, fleet["BLUE"].language) == (
        "rosa@example.com",
        None,
        "de",
    )
    assert "does not speak Turkish" in str(imported.notes)


def test_a_new_driver_inherits_nothing_and_two_who_swap_keep_their_own(save):
    assert save({"id": "RED", "driver": "ROSA"}) == ("ROSA", *ROSA[1:])
    assert save({"id": "BLUE", "driver": "Rosa"}, {"id": "RED", "driver": "Bram"}) == BRAM
    assert save({"id": "RED", "date": DATE, "phone": "06 4444 4444"}) == ("Bram", "06 4444 4444", "nl")
    assert save({"id": "RED", "driver": "Kim"}) == ("Kim", None, None)
