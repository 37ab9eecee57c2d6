import pytest

from dispatch.core.errors import DispatchError
from dispatch.editing.listing import list_vehicles


def test_optimoroute(take, stored):
    result = take(
        "Order ID,Date,Priority,Address,Time window from,Time window to,Time windows,Duration,Load #1,Notes\n"
        '1,15/03/2027,C,Long Road 1,,,"8am-10am, 1pm-3pm",10,3,Ring\n'
        "2,15/03/2027,L,Long Road 2,9:00,11:00,,5,1,\n",
        date=None,
    )
    assert stored("priority", "window_start", "window_end", "service_min", "units", "weight_kg") == [
        (2, "08:00", "15:00", 10, 3, None),
        (-1, "09:00", "11:00", 5, 1, None),
    ]
    assert len(stored("windows")[0]) == 2
    assert "'Load #1' has no unit" in result.notes[0]


def test_circuit(take, stored):
    take("Address Line 1,City,Zip,Earliest Time,Latest Time,Time at stop\n5 Elm St,Salem,01970,,2:30 PM,4\n")
    assert stored("address", "window_start", "window_end", "service_min") == [
        ("5 Elm St, 01970 Salem", None, "14:30", 4)
    ]


def test_onfleet_takes_its_date_from_the_window(take, stored):
    take(
        "Recipient_Name,Recipient_Phone,Address_Line1,City/Town,completeAfter,completeBefore,Quantity\n"
        "Ann,+1 555 0100,5 Elm St,Salem,3/15/2027 22:00,3/16/2027 02:00,2\n",
        date=None,
    )
    assert stored("customer", "phone", "window_start", "window_end", "units") == [
        ("Ann", "+1 555 0100", "22:00", "02:00+1", 2)
    ]


def test_route4me(take, stored):
    take(
        "Alias,Address,Lat,Lng,Time,Time_window_start,Time_window_end\nAnn,5 Elm St,42.5,-70.9,15,8:00,9:30\n"
    )
    assert stored("customer", "service_min", "window_end") == [("Ann", 15, "09:30")]


def test_street_and_number_in_two_columns(take, stored):
    take("Pedido;Calle;Número;Ciudad;Estado\n9;Calle Mayor;12;León;Guanajuato\n")
    assert stored("id", "address", "status") == [("9", "Calle Mayor 12, León, Guanajuato", "pending")]


def test_units_in_the_header_are_converted(take, stored):
    take("id,address,Weight (lb),Service (seconds)\n1,A 1,10,90\n2,A 2,2 kg,2 min\n")
    assert stored("weight_kg", "service_min") == [(4.535924, 1.5), (2, 2)]


def test_one_column_of_addresses_and_one_of_links(take, stored):
    take('Address\n"5 Elm St, Salem"\n7 Oak St, Lynn\n')
    assert sorted(stored("address")) == ["5 Elm St, Salem", "7 Oak St, Lynn"]
    take('id,Location\nL,"https://maps.example/?q=42.5,-70.9"\n', date="2027-03-16")
    assert stored("lat", "lon", date="2027-03-16") == [(42.5, -70.9)]


def test_a_vague_header_is_judged_by_its_values(take, stored):
    take("First name,Last name,Address,From,Service,Day\nTotal,Lee,Elm 5,Shop,Express,Monday\n")
    assert stored("customer", "details") == [
        ("Total Lee", {"From": "Shop", "Service": "Express", "Day": "Monday"})
    ]


def test_a_cancelled_order_is_not_left_to_plan(take, stored):
    take("id,address,Status\n1,A 1,Cancelled\n2,A 2,Paid\n")
    assert stored("status") == ["cancelled", "pending"]


def test_a_correction_is_remembered_for_that_header(take, stored):
    sheet = "Tilaus,Osoite,Paino,Notes\n{},Pitkäkatu 1,4,private\n".format
    (question,) = take(sheet(1), dry_run=True).questions
    assert {"column:Osoite", "column:Paino"} <= {doubt.key for doubt in question.doubts}
    take(
        sheet(1),
        mapping={"tilaus": "id", "Paino": "weight_kg", "Notes": None},
        answers={"field:address": "Osoite"},
    )
    assert take(sheet(2)).mapping == {"Tilaus": "id", "Osoite": "address", "Paino": "weight_kg"}
    assert stored("id", "weight_kg", "notes") == [("1", 4, None), ("2", 4, None)]


def test_a_table_without_a_header_loses_no_row(take, stored):
    sheet = "Ann,5 Elm St,42.51,-70.91\nBob,7 Oak St,42.52,-70.92\n"
    with pytest.raises(DispatchError, match="5 Elm St; 7 Oak St"):
        take(sheet)
    take(sheet, mapping={"1": "customer", "Column 2": "address", "3": "lat", "4": "lon"})
    assert sorted(stored("customer", "lat")) == [("Ann", 42.51), ("Bob", 42.52)]


@pytest.mark.parametrize(
    ("mapping", "cause"),
    [({"adress": "notes"}, "Did you mean 'address'"), ({"x": "weight"}, "Did you mean 'weight_kg'")],
)
def test_a_wrong_mapping_is_refused_with_the_nearest_name(take, mapping, cause):
    with pytest.raises(DispatchError, match=cause):
        take("id,address,x\n1,A 1,2\n", mapping=mapping)


@pytest.mark.parametrize(
    ("column", "cell", "key", "answer", "field", "value"),
    [
        ("Date", "3/9/2027", "date_order", "dmy", "date", "2027-09-03"),
        ("Date", "9/3/2027", "date_order", "mdy", "date", "2027-09-03"),
        ("Weight", "1.250", "decimal", ",", "weight_kg", 1250),
        ("Weight", "1,250", "decimal", ",", "weight_kg", 1.25),
        ("Delivery time", "10:30", "single_time", "by", "window_end", "10:30"),
        ("Date", "2027-09-03 14:00", "single_time", "from", "window_start", "14:00"),
        ("Start time", "10:30", "single_time", "at", "window_end", "10:30"),
        ("Weight", "2500", "weight_unit", "g", "weight_kg", 2.5),
        ("Tempus", "10:30", "column:Tempus", "window_end", "window_end", "10:30"),
        ("Tempus", "9-11", "column:Tempus", "windows", "window_end", "11:00"),
        ("Pondus", "4 kg", "column:Pondus", "weight_kg", "weight_kg", 4),
        ("Stand", "cancelled", "column:Stand", "status", "status", "cancelled"),
        ("Genus", "Pickup", "column:Genus", "kind", "kind", "pickup"),
        ("Locus", "9 Mill Road", "column:Locus", "pickup_address", "kind", "shipment"),
        ("Status", "Blue", "value:Blue", "deliver", "status", "pending"),
        ("Load", "2,5", "load", "kg", "weight_kg", 2.5),
        ("Notes", "x", "date", "2027-09-03", "date", "2027-09-03"),
    ],
)
def test_what_is_ambiguous_is_asked_and_never_guessed(take, stored, column, cell, key, answer, field, value):
    sheet, date = f"id;address;{column}\n1;A 1;{cell}\n", None if field == "date" else "2027-09-03"
    (question,) = take(sheet, date, dry_run=True).questions
    assert (question.doubts or [question])[0].key == key
    with pytest.raises(DispatchError, match="Nothing was imported"):
        take(sheet, date)
    take(sheet, date, answers={key: answer})
    assert stored(field, date="2027-09-03") == [value]


@pytest.mark.parametrize(
    ("sheet", "date"),
    [
        ("id;address;date\n1;A 1;3/9/2027\n2;A 2;14/9/2027\n", None),
        ("id;address;Date (dd/mm/yyyy)\n1;A 1;3/9/2027\n", None),
        ("id;address;date\n1;A 1;3/9/2027\n", "2027-09-03"),
    ],
)
def test_what_the_table_settles_is_not_asked(take, stored, sheet, date):
    take(sheet, date)
    assert stored("id", date="2027-09-03") == ["1"]


def test_coordinates_settle_the_decimal_mark(take, stored):
    take("id;lat;lon;weight\n1;14,6012;-90,5123;1.250\n")
    assert stored("weight_kg") == [1250]


def test_a_dry_run_shows_columns_and_rows_as_they_would_be_stored(take, stored):
    preview = take(
        "Pedido;Peso (g);Horario;Color\n1;1500;1-3pm;rojo\n",
        dry_run=True,
        answers={"field:address": "unused"},
    ).preview
    assert [tuple(each.model_dump().values()) for each in preview.columns][1::2] == [
        ("Peso (g)", "1500", "weight_kg", "g", None),
        ("Color", "rojo", "details", None, "details"),
    ]
    assert preview.rows[0].values == {
        "id": "1",
        "weight_kg": "1.5",
        "windows": "13:00-15:00",
        "date": "2027-03-15",
        "details": "Color: rojo",
    }
    assert stored("id") == []


def test_depots_and_vehicles(take, empty_desk):
    take("Nombre;Latitud;Longitud;Tiempo de carga\nBodega Sur;14,55;-90,55;15 min\n", kind="depots")
    sheet = (
        "Placa,Bodega,Capacidad,Turno,Piloto,Activo,Skills\nP-1,bodega sur,800,10pm-6am,Ana,sí,cold; lift\n"
    )
    with pytest.raises(DispatchError, match="'Capacidad' has no unit"):
        take(sheet, kind="vehicles")
    take(sheet, kind="vehicles", answers={"load": "kg"})
    assert take(sheet, kind="vehicles").unchanged == 1
    fleet = list_vehicles(empty_desk)
    assert [(depot.id, depot.load_min) for depot in fleet.depots] == [("Bodega Sur", 15)]
    assert [
        (van.id, van.depot_id, van.capacity_kg, van.shift_start, van.shift_end, van.driver, van.skills)
        for van in fleet.vehicles
    ] == [("P-1", "Bodega Sur", 800, "22:00", "06:00+1", "Ana", ["cold", "lift"])]


@pytest.mark.parametrize(
    ("sheet", "address"),
    [
        ("id;address;city\n1;Weg 1, Hinterhaus;Au", "Weg 1, Hinterhaus, Au"),
        ("id;address;zip;city\n1;Weg 1, 9434 AU;9434;Au", "Weg 1, 9434 AU"),
        ("id;address;city;state\n1;5 Elm St, back entrance;Salem;NC", "5 Elm St, back entrance, Salem, NC"),
        ("id;street;house no;zip;city\n1;Weg;7.0;9,434;Au", "Weg 7, 9434 Au"),
        ("id;address;zip;city\n1;Weg 7;'0434;Au", "Weg 7, 0434 Au"),
        ("Auftrag;Straße;Nr.;Ort\n1;Weg;7;Au", "Weg 7, Au"),
    ],
)
def test_an_address_has_each_of_its_parts_once(take, stored, sheet, address):
    take(sheet)
    assert stored("address") == [address]


@pytest.mark.parametrize(("cell", "end"), [("10:30:00", "10:30"), ("01:30+1", "01:30+1")])
def test_a_time_of_three_numbers_is_no_date(take, stored, cell, end):
    take(f"Address,From,To\nElm St 5,08:00,{cell}\n")
    assert stored("window_end") == [end]


def test_a_depot_that_has_only_an_address_leads_to_the_map(take):
    (note,) = take("Name,Address\nMain,Elm St 5\n", kind="depots").notes
    assert note.next.tool == "build_map"


def test_the_rules_of_a_round_are_read_but_not_another_plans_numbers_or_teams(take, stored):
    take("Id,Address,Crew needed,Sequence,Max minutes in bag\n1,Long Road 1,2,First,60\n")
    take("Id,Address,Crew,Sequence\n2,Long Road 2,Team A,1\n")
    assert stored("crew", "sequence", "max_ride_min") == [(2, "first", 60), (None, None, None)]


def test_a_fleets_crews_and_the_window_of_its_break(take, fleet, empty_desk):
    take("Vehicle,Crew,Break minutes,Break between\nL1,2,45,11:30-13:30\n", kind="vehicles", date=None)
    lorry = next(each for each in list_vehicles(empty_desk).vehicles if each.id == "L1")
    assert (lorry.crew, lorry.break_min, lorry.break_start, lorry.break_end) == (2, 45, "11:30", "13:30")
