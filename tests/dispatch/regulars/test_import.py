import pytest

from dispatch.core.errors import DispatchError
from dispatch.importing.values.weekdays import WeekdayColumn
from tests.dispatch.day.days import DATE

PLACE = "0.5,30.01"


def standing(office):
    return {each["id"]: each for each in office.list_deliveries(date="2026-01-01", standing=True).deliveries}


def bring(office, text, **arguments):
    return office.import_table(kind="standing_orders", content=text.replace("@", PLACE), **arguments)


@pytest.mark.parametrize(
    "cells",
    [
        ("Mon/Thu", "Mon - Sat", "every day"),
        ("Mo, Do", "Montag bis Samstag", "täglich"),
        ("L, J", "de lunes a sábado", "todos los días"),
        ("lun. et jeu.", "du lundi au samedi", "tous les jours"),
        ("lunedì e giovedì", "dal lunedì al sabato", "ogni giorno"),
        ("ma do", "ma t/m za", "dagelijks"),
        ("2ª e 5ª", "segunda-feira a sábado", "todos os dias"),
    ],
)
def test_weekdays_in_each_language(cells):
    week = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
    assert list(map(WeekdayColumn(cells).read, cells)) == [["mon", "thu"], week[:6], week]


def test_a_day_that_differs_by_language_is_read_by_its_column_or_refused():
    assert WeekdayColumn(["Do", "Mo-Fr"]).read("Do") == ["thu"]
    assert WeekdayColumn(["Do", "Lu-Vi"]).read("Do") == ["sun"]
    with pytest.raises(ValueError, match="other languages"):
        WeekdayColumn(["Do"]).read("Do")


def test_a_list_with_periods_and_holidays_and_a_bad_weekday(office):
    imported = bring(
        office,
        """Customer No,Customer,Lat,Lon,Delivery days,Start date,End date,Holidays,Crates,Van
K1,Inn,@,"Mon,Wed,Fri",14.09.2026,31.12.2026,24.12.2026 - 26.12.2026; 1.10.2026,2,V2
K2,Shop,@,Mon-Sat,,,,3,
K3,Café,@,"Mon,Wendsday",,,,1,
""",
    )
    (rejected,) = imported.rejected
    assert (rejected.line, rejected.column) == (4, "Delivery days")
    assert "'wendsday', which is not a weekday" in rejected.cause
    assert imported.summary == "Imported 2 standing orders, with 1 row rejected"
    inn = standing(office)["K1"]
    assert (inn["weekdays"], inn["from_date"], inn["until"]) == (
        ["mon", "wed", "fri"],
        "2026-09-14",
        "2026-12-31",
    )
    assert inn["skip_dates"] == ["2026-10-01", "2026-12-24", "2026-12-25", "2026-12-26"]
    assert (inn["units"], inn["preferred_vehicle_id"]) == (2, "V2")


def test_importing_again_updates_also_without_ids_and_names_those_that_left(office):
    header = "Kunde,Lat,Lon,Liefertage,Kisten\n"
    bring(office, header + "Inn,@,Mo-Fr,2\nInn,@,Sa,5\nShop,@,Di,1\nCafé,@,Mi,1\n")
    again = bring(office, header + "Shop,@,Do,1\nInn,@,Sa,6\nInn,@,Mo-Fr,2\n")
    assert (again.added, again.updated, again.unchanged) == (0, 2, 1)
    assert [(each["weekdays"][0], each["units"]) for each in standing(office).values()] == [
        ("mon", 2), ("sat", 6), ("thu", 1), ("wed", 1),
    ]  # fmt: skip
    assert any("SO-4" in note for note in again.notes)


def test_a_table_without_weekdays_is_refused_and_a_correction_is_remembered(office):
    sheet = "Customer,Lat,Lon,Rhythm\nInn,@,M\n"
    with pytest.raises(DispatchError, match="No column says on which weekdays"):
        bring(office, sheet)
    bring(office, sheet.replace(",M\n", ",F\n"), mapping={"rhythm": "weekdays"})
    assert bring(office, sheet.replace(",M\n", ",F\n")).unchanged == 1
    assert standing(office)["SO-1"]["weekdays"] == ["fri"]


def test_a_days_sheet_that_comes_after_planning_does_not_double_a_standing_order(office):
    bring(office, "Customer,Address,Lat,Lon,Days\nInn,Mill Lane 1,@,daily\n")
    office.plan()
    sheet = {"content": "Order,Customer,Address,Crates\nA-17,Inn,Mill Lane 1,4\n", "date": DATE}
    assert [each.key for each in office.import_table(**sheet, dry_run=True).questions] == ["repeated"]
    office.import_table(**sheet, answers={"repeated": "same"})
    assert [each.units for each in office.list_deliveries(date=DATE).deliveries] == [4]


@pytest.mark.parametrize("dates", ["46279,46387,46380", '14 Sep 2026,31 Dec 2026,"December 24, 2026"'])
def test_its_dates_may_be_serial_numbers_or_have_the_months_name(office, dates):
    bring(office, f"Customer,Lat,Lon,Days,Start date,End date,Holidays\nInn,@,daily,{dates}\n")
    (inn,) = standing(office).values()
    assert (inn["from_date"], inn["until"], inn["skip_dates"]) == ("2026-09-14", "2026-12-31", ["2026-12-24"])


def test_a_list_of_regulars_that_is_imported_for_one_date_says_so(office):
    content = f"Customer,Lat,Lon,Delivery days\nInn,{PLACE},Mon-Fri\nShop,{PLACE},Sat\n"
    imported = office.import_table(content=content, date=DATE)
    assert (imported.added, any("as standing orders" in note for note in imported.notes)) == (2, True)
