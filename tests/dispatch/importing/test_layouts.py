"""Kinds of layout that shops, planners and people write. Each goes in rightly, without a question."""

import pytest

from dispatch.editing.listing import list_vehicles
from tests.dispatch.importing.sheets import keys, proposals


@pytest.mark.parametrize(
    "header",
    [
        "Origin street,Origin town,Collect after,Dest. street,Dest. town,Deliver by",
        "From,From city,Ready at,To,To city,Latest",
        "Pickup address,City,Pickup from,Drop-off address,City,Deadline",
    ],
)
def test_two_addresses_make_a_shipment(take, stored, header):
    take(f"{header}\n1 Mill Rd,Ely,9:00,5 Elm St,Hull,11:00\n")
    ((kind, pickup, windows, address, end),) = stored(
        "kind", "pickup_address", "pickup_windows", "address", "window_end"
    )
    assert (kind, pickup, windows[0].start) == ("shipment", "1 Mill Rd, Ely", "09:00")
    assert (address, end) == ("5 Elm St, Hull", "11:00")


def test_a_word_that_marks_one_address_marks_its_other_columns(take, stored):
    content = "Branch address,Branch city,Customer address,Customer city\n1 Mill Rd,Ely,5 Elm St,Hull\n"
    assert proposals(take, content) == {"column:Branch address": "office_details"}
    take(content, answers={"column:Branch address": "pickup_address"})
    assert stored("pickup_address", "address") == [("1 Mill Rd, Ely", "5 Elm St, Hull")]


def test_a_senders_address_is_a_pickup_only_when_the_user_says_so(take):
    content = "Address,Sender address\n5 Elm St,1 Mill Rd\n"
    assert proposals(take, content) == {"column:Sender address": "pickup_address"}


def test_whole_numbers_may_be_written_with_a_point(take, stored):
    take("id,address,Empties,Depot\n1,Elm St 5,1.0,0.0\n2,Oak St 7,,1.0\n")
    assert stored("collect") == [{"units": 1}]


def test_a_unit_may_be_two_words(take, stored):
    take("Address,Volume (cu ft),No. of items\n5 Elm St,100,3\n")
    assert stored("amounts", "units") == [({"m3": pytest.approx(2.832, abs=0.001)}, 3)]


def test_an_address_without_a_street_is_asked_about_or_rejected(take, stored):
    assert keys(take, "Name,Postcode,Town\nAnn,CB7 4DL,Ely\n") == ["field:address"]
    (rejected,) = take("Name,Street,Town\nAnn,5 Elm St,Ely\nBob,,Ely\n").rejected
    assert (rejected.line, stored("customer")) == (3, ["Ann"])


def test_an_order_names_its_vehicle_or_driver(take, stored, fleet):
    result = take("id,address,Courier,Van\n1,Elm St 5,mia,\n2,Oak St 7,007,\n3,Ash St 9,Zed,van 2\n")
    assert stored("pinned_vehicle_id", "preferred_vehicle_id") == [
        ("007", None),
        ("007", None),
        (None, "Van 2"),
    ]
    assert any("Zed" in note for note in result.notes)


def test_two_loads_without_units_take_one_question(take, stored):
    content = "id,address,Demand 1,Demand 2\n1,Elm St 5,40,3\n"
    assert keys(take, content) == ["load"]
    take(content, answers={"load": "kg"})
    take(content.replace("40", "41"))
    assert stored("weight_kg", "units") == [(41, 3)]


def test_further_loads_and_what_comes_back(take, stored):
    take(
        "id;address;Volume (l);Pallets;Trays;Empty trays to return;Loaves\n1;Elm St 5;250;0,5;4;6;30\n",
        answers={"layout": "accept"},
    )
    assert stored("amounts", "units", "collect", "details") == [
        ({"m3": 0.25, "pallets": 0.5}, 4, {"units": 6}, {"Loaves": "30"})
    ]


def test_a_load_that_no_vehicle_has_a_capacity_for_is_asked_about(take, stored, fleet):
    assert keys(take, "id,address,m3\n1,Elm St 5,0.4\n") == ["amounts"]
    take("id,address,m3\n1,Elm St 5,0.4\n", answers={"amounts": "text"})
    assert stored("amounts", "details") == [(None, {"m3": "0.4"})]


def test_dates_that_head_a_block_of_rows_are_asked_about(take, stored):
    content = "Date,Address\n2027-03-15,Elm St 5\n,Elm St 6\n2027-03-16,Elm St 7\n,Elm St 8\n"
    assert keys(take, content) == ["no_date"]
    take(content, answers={"no_date": "above"})
    assert sorted(stored("address", date="2027-03-16")) == ["Elm St 7", "Elm St 8"]


def test_a_second_window_and_a_shops_name_beside_its_contact(take, stored):
    take(
        "Location name,Forename,Surname,Address,Open,Close,Open 2,Close 2\n"
        "Kiosk,Al,Ott,Elm St 5,8:00,9:00,14:00,15:00\n"
    )
    ((customer, windows, details),) = stored("customer", "windows", "details")
    assert (customer, [each.start for each in windows], details) == (
        "Kiosk",
        ["08:00", "14:00"],
        {"Contact": "Al Ott"},
    )


def test_headings_and_remarks_are_no_orders_and_a_date_holds_for_the_rows_under_it(take, stored):
    result = take(
        "Name;Street;Boxes\nAnn;Elm St 5;1\nBob;Oak St 7;idem\n"
        "Tue 16.03.2027;;\nCy;Ash St 9;2\n;Mind the gaps;\n"
    )
    assert result.set_aside == {"remark": 2}
    assert (stored("units"), stored("customer", date="2027-03-16")) == ([1, 1], ["Cy"])


@pytest.mark.parametrize(
    "content",
    [
        "id,lat,lon\n1,-97.74,30.27\n2,-84.39,33.75\n3,-80.19,25.76\n",
        'id,"Drop (lng, lat)"\n1,"-97.74, 30.27"\n2,"-84.39, 33.75"\n',
    ],
)
def test_coordinates_that_are_all_the_other_way_round_are_put_right(take, stored, content):
    take(content)
    assert stored("lat", "lon")[:2] == [(30.27, -97.74), (33.75, -84.39)]


def test_a_depot_shows_that_a_table_is_swapped(take, stored, fleet):
    take("id,lat,lon\n1,9.51,47.11\n2,9.52,47.12\n")
    assert stored("lat") == [47.11, 47.12]


def test_a_fleet_with_its_further_limits_and_costs(take, empty_desk):
    take("codice_magazzino;nome;latitudine;longitudine\nM1;Nord;45,5;9,2\n", kind="depots")
    take(
        "Mezzo;Targa;ID deposito;Portata (kg);Volume (m³);Max casse;Pausa;"
        "Costo al km;Costo fisso;Max fermate;Attrezzatura\n"
        "F1;AB123CD;M1;900;7,5;60;12:00-12:30;0,45 €;30;25;frigo\n",
        kind="vehicles",
    )
    (van,) = list_vehicles(empty_desk).vehicles
    assert (van.id, van.depot_id, van.capacity_kg, van.capacity_units) == ("F1", "M1", 900, 60)
    assert (van.capacities, van.break_start, van.skills) == ({"m3": 7.5}, "12:00", ["frigo"])
    assert (van.cost_per_km, van.cost_fixed, van.max_stops) == (0.45, 30, 25)
