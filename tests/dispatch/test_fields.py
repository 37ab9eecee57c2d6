"""Whatever lists fields agrees with their declarations."""

import csv
from typing import get_args

import pytest

from console.forms.declared import entry_for
from data.day.sheets import instructions
from data.records.deliveries import deliveries_on, put_deliveries
from data.records.fields import MAPPING_TYPES, Field, ValueType
from data.records.fleet import DEPOT_DECLARATIONS, VEHICLE_DECLARATIONS, DepotRow, VehicleRow
from data.records.orders import BOOKING_FIELDS, ORDER_DECLARATIONS, ORDER_FIELDS
from dispatch.importing.columns.rules import DECLARATIONS, fits
from dispatch.records.fields.value_types import CONVERSIONS, labelled_texts, shown_value
from tests.dispatch.day.days import DATE, Office, at, van
from tests.dispatch.write_stub import STUB, classes

STORED = {  # an example of each type, and the type of its column
    "id": ("V2", "TEXT"),
    "text": ("Quince", "TEXT"),
    "choice": (None, "TEXT"),
    "flag": (None, "INTEGER"),
    "integer": (3, "INTEGER"),
    "count": (3, "INTEGER"),
    "positive": (3, "INTEGER"),
    "number": (2.5, "REAL"),
    "weight": (2.5, "REAL"),
    "minutes": (7.5, "REAL"),
    "money": (62.8, "REAL"),
    "cash": (62.8, "REAL"),
    "latitude": (0.51, "REAL"),
    "longitude": (30.02, "REAL"),
    "time": (7 * 3600, "INTEGER"),
    "windows": (((8 * 3600, 16 * 3600),), "TEXT"),
    "date": (DATE, "TEXT"),
    "day_choices": ((("mon", "thu"), ("fri",)), "TEXT"),
    "shifts": ((("mon", 8 * 3600, 12 * 3600),), "TEXT"),
    "dates": (("2027-12-24", "2027-12-31"), "TEXT"),
    "weekdays": (("mon", "thu"), "TEXT"),
    "skills": (("cold", "lift"), "TEXT"),
    "ids": (("N", "S"), "TEXT"),
    "amounts": ((("m3", 0.4),), "TEXT"),
    "load": ((("units", 2),), "TEXT"),
    "quantities": ((("Rye loaf", 2),), "TEXT"),
    "details": ((("Floor", "Quince"),), "TEXT"),
}


def example(field):
    if field.type == "choice":
        return field.choices[-1]
    if field.type == "flag":
        return not field.default
    return "HUB" if field.name == "depot_id" else STORED[field.type][0]


@pytest.fixture
def office(empty_desk):
    office = Office(empty_desk)
    office.set_up([van("V1"), van("V2", active=False)], [])
    return office


@pytest.mark.parametrize(
    ("table", "names", "declarations"),
    [
        ("orders", ("order_key", "date", "id", *ORDER_FIELDS), ORDER_DECLARATIONS),
        ("bookings", (*BOOKING_FIELDS, "as_it_was"), ORDER_DECLARATIONS),
        ("vehicles", VehicleRow._fields, VEHICLE_DECLARATIONS),
        ("depots", DepotRow._fields, DEPOT_DECLARATIONS),
    ],
)
def test_the_schema_has_each_field_with_its_type_and_default(empty_desk, table, names, declarations):
    query = 'SELECT name, type, "notnull", dflt_value FROM pragma_table_info(?)'
    columns = {name: rest for name, *rest in empty_desk.db.execute(query, (table,))}
    assert sorted(columns) == sorted(names)
    for name in columns.keys() & declarations.keys():
        field, (column_type, required, default) = declarations[name], columns[name]
        assert column_type == STORED[field.type][1], name
        assert required == (field.default is not None or field.always_listed), name
        if default is not None:
            (value,) = empty_desk.db.execute(f"SELECT {default}").fetchone()
            assert value == ("[]" if field.default == () else field.default), name


@pytest.mark.parametrize("value_type", get_args(ValueType))
def test_a_form_reads_back_each_type_as_it_shows_it(value_type):
    field = Field(value_type, "Label", name="x_windows", choices=("one", "two") * (value_type == "choice"))
    entry, shown = entry_for(field, DATE), shown_value(field, example(field))
    assert value_type in CONVERSIONS
    if value_type not in (*MAPPING_TYPES, "windows", "weekdays", "day_choices", "shifts"):
        assert entry.read(entry.shown(type("Record", (), {field.name: shown}))) == {field.name: shown}


def test_a_sheet_gets_the_label_and_text_of_each_field_that_is_not_at_its_default():
    van = VehicleRow("V", "HUB", 12.5, active=False, break_start=12 * 3600, cost_fixed=62.8, zones=("N", "S"))
    assert dict(labelled_texts(VEHICLE_DECLARATIONS.values(), van)) == {
        "Depot": "HUB",
        "Capacity": "12.5 kg",
        "Available": "no",
        "Break start": "12:00",
        "Cost a day": "62.80",
        "Zones": "N, S",
    }


def test_the_type_checkers_stub_says_nothing_that_the_declarations_do_not():
    stubbed = [block.strip().splitlines() for block in STUB.read_text("utf-8").split("\n\n")]
    for (heading, *fields), (derived_heading, *derived) in zip(stubbed[-6:], classes(), strict=True):
        assert heading == derived_heading
        assert set(fields) <= set(derived)


@pytest.mark.parametrize("kind", ["deliveries", "vehicles", "depots"])
def test_a_header_with_a_fields_name_or_label_is_that_field(kind):
    for name, field in DECLARATIONS[kind].items():
        for header in () if field.type in MAPPING_TYPES else (name, field.title):
            assert name in [fit.rule.field for fit in fits(kind, header) if not fit.loose], header


def test_a_sheet_is_outdated_and_a_search_is_met_by_just_the_fields_that_declare_it(office):
    office.save_deliveries(date=DATE, deliveries=[{"id": "A", "kind": "pickup", **at(1, 0)}])
    office.plan_routes(date=DATE, engine="savings")
    db = office.desk.db
    (row,), printed = deliveries_on(db, DATE), instructions(db, DATE, ["V1"])
    for name, field in ORDER_DECLARATIONS.items():
        with office.desk.write(dry_run=True):
            put_deliveries(db, [row._replace(**{name: example(field)})])
            assert (instructions(db, DATE, ["V1"]) != printed) == field.on_sheet, name
            if field.type in ("text", "details"):
                assert office.list_deliveries(date=DATE, query="quince").total == field.searched, name


def test_a_line_is_compared_by_the_text_that_sheets_were_first_stored_with(office):
    order = {
        "id": "A",
        "customer": "Inn",
        "weight_kg": 1.5,
        "details": {"Floor": "3"},
        "lat": 0.5,
        "lon": 30.25,
    }
    office.save_deliveries(date=DATE, deliveries=[order])
    office.plan_routes(date=DATE, engine="savings")
    heading, *_, line = instructions(office.desk.db, DATE, ["V1"])["V1"]
    assert heading.text == '[null,1,500000,30000000,null,null,"HUB",500000,30000000]'
    assert line.text == (
        '[500000,30250000,1,null,"Inn",null,null,"[]","[]",1500,1,"[]","[]",'
        r'"[[\"Floor\",\"3\"]]",null,"[]","delivery",null]'
    )


def test_every_field_of_an_order_survives_an_export_and_an_import(office, tmp_path):
    given = {name: shown_value(field, example(field)) for name, field in ORDER_DECLARATIONS.items()}
    office.save_deliveries(date=DATE, deliveries=[{"id": "A", **given}])
    (row,) = deliveries_on(office.desk.db, DATE)
    assert {name: getattr(row, name) for name in given} == {
        name: example(field) for name, field in ORDER_DECLARATIONS.items()
    }
    path = office.export_day(date=DATE, path=str(tmp_path / "day.csv")).path
    with (tmp_path / "day.csv").open(encoding="utf-8-sig") as file:
        assert {column.partition(".")[0] for column in next(csv.reader(file))} >= given.keys()
    office.remove_records(kind="deliveries", ids=["A"], date=DATE)
    office.import_table(path=path)
    (again,) = deliveries_on(office.desk.db, DATE)
    # An import takes the time at which a shipment is ready for the opening of its pickup window.
    assert again._asdict() == row._replace(ready_at=None)._asdict()
