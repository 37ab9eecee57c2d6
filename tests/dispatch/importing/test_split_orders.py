import pytest

from tests.dispatch.day.days import DATE, NEXT, Office, at, van


def sheet(office, kg, units=6, phone="111", date=DATE, **arguments):
    row = f"BIG,{date},Mill Lane 1,{at(1)['lat']},{at(1)['lon']},{kg},{units},{phone}"
    return office.import_table(content=f"id,date,address,lat,lon,weight_kg,units,phone\n{row}", **arguments)


def orders(office, date=DATE):
    return office.list_deliveries(date=date).deliveries


@pytest.fixture
def office(empty_desk):
    """An imported order of 150 kg, split in two."""
    office = Office(empty_desk)
    office.set_up([van("V1", capacity_kg=100, max_trips=4)], [])
    sheet(office, 150)
    office.apply_remedy(delivery_id="BIG", vehicle_id="V1", split_into=2)
    return office


def test_a_changed_row_is_shared_among_the_parts(office):
    sheet(office, 180, units=7, phone="222")
    assert [(each.weight_kg, each.phone) for each in orders(office)] == [(90, "222"), (90, "222")]
    assert sum(each.units for each in orders(office)) == 7


def test_an_unchanged_row_leaves_the_parts_alone(office):
    imported = sheet(office, 150)
    assert [each.weight_kg for each in orders(office)] == [75, 75]
    assert (imported.unchanged, imported.notes) == (1, [])


def test_a_part_that_is_delivered_keeps_its_load(office):
    office.report("BIG", at="09:00")
    sheet(office, 160)
    assert [each.weight_kg for each in orders(office)] == [75, 85]


def test_the_parts_move_to_another_date_together(office):
    sheet(office, 150, date=NEXT, answers={"moved": "move"})
    assert not orders(office) and [each.weight_kg for each in orders(office, NEXT)] == [75, 75]


def test_a_part_that_is_split_again_has_one_label_and_all_are_counted_anew(office):
    office.apply_remedy(delivery_id="BIG", vehicle_id="V1", split_into=3)
    assert [each.details for each in orders(office)] == [{"Part": f"{n} of 4 of BIG"} for n in (1, 2, 3, 4)]
    sheet(office, 120)
    assert [each.weight_kg for each in orders(office)] == [20, 60, 20, 20]
