"""Kinds of layout that shops, planners and people write. Each goes in rightly, without a question."""

import pytest

from dispatch.day.tools.plan import plan_routes
from dispatch.errors import DispatchError
from dispatch.exporting import export_day
from dispatch.importing.columns.profile import Profile
from dispatch.importing.columns.rules import fits, rules
from dispatch.importing.questions import OpenQuestionsError
from dispatch.importing.tool import import_table
from dispatch.importing.vocabulary import roles_by_word
from dispatch.listing import list_vehicles
from dispatch.saving.deliveries import save_deliveries
from dispatch.saving.fleet import save_depots, save_vehicles

DATE = "2027-03-15"


@pytest.fixture
def fleet(empty_desk):
    save_depots(empty_desk, [{"id": "D", "lat": 47.1, "lon": 9.5}])
    save_vehicles(empty_desk, [{"id": "007", "driver": "Mia Roth"}, {"id": "Van 2", "driver": "Tom Gray"}])


def keys(take, sheet, **more):
    return [question.key for question in take(sheet, dry_run=True, **more).questions]


@pytest.mark.parametrize(
    ("field", "headers"),
    {
        "id": "Order ID | ORDER_NO. | Nº de pedido | orderId | Order # | Bestellnummer | N° de commande",
        "address": "Address_Line1 | DIRECCIÓN | Adress | Address* | Afleveradres | Morada",
        "window_start": "Window from | completeAfter | From (HH:MM) | Zeitfensterbeginn | Heure de début",
        "window_end_2": "time_window_end_2 | Hora final 2",
        "weight_kg": "Weight (lbs) | Peso en kg | KG | Load (kg) | Bruttogewicht | Poids total",
        "service_min": "Time at stop | Minutos de servicio | Duration (seconds) | Standzeit | Durata sosta",
        "lat": "Latitud | location.lat | dest_latitude",
        "pickup_postcode": "Origin ZIP | Absender PLZ | Code postal d'enlèvement",
        "billing_city": "Billing City | City (Billing) | Rechnungsort",
        None: "Height | Created at | Total | Order date | IP address | Key no",
    }.items(),
)
def test_a_header_is_read_by_its_words(field, headers):
    for header in headers.split(" | "):
        allowed = [fit.rule.field for fit in fits("deliveries", header) if not fit.loose]
        assert field in allowed[:4] if field else not allowed, header


@pytest.mark.parametrize("kind", ["deliveries", "vehicles", "depots", "results"])
def test_every_rule_names_real_roles_and_checks(kind):
    known = {"count", "kg", "minutes", "m3"}.union(*roles_by_word("header").values())
    for rule in rules(kind):
        assert rule.allows <= known, rule
        assert not rule.check or hasattr(Profile, rule.check.removeprefix("not_")), rule


@pytest.mark.parametrize(
    "header",
    [
        "Job no;Delivery day;Consignee;Street;No;Postcode;Town;Not before;Not after;Cartons;Kilos;Remarks",
        "Albarán;Fecha de reparto;Cliente;Calle;Nº;C.P.;Población;Desde;Hasta;Nº bultos;Kilos;Obs.",
        "Beleg;Liefertag;Kunde;Str.;Nr.;PLZ;Ort;Uhrzeit von;Uhrzeit bis;Anz. Kisten;Gewicht;Hinweise",
        "N° BL;Date;Client;Rue;N°;CP;Ville;Heure de début;Heure de fin;Nb de colis;Poids;Consignes",
        "Pedido;Data da entrega;Cliente;Rua;Número;CEP;Cidade;Hora início;Hora fim;Volumes;Peso;Observações",
        "N. ordine;Data consegna;Cliente;Via;Civico;CAP;Comune;Dalle;Alle;N. colli;Peso;Annotazioni",
        "Ordernr;Bezorgdatum;Klant;Straat;Huisnr;Postcode;Plaats;Van;Tot;Aantal dozen;Gewicht;Opmerkingen",
    ],
)
def test_one_order_reads_alike_in_seven_languages(take, stored, header):
    take(f"{header}\nR7;15/03/2027;Nora;Mühlweg;4;9490;Vaduz;09:00;11:00;3;2,5;Dog\n", date=None)
    assert stored(
        "id", "customer", "address", "window_start", "window_end", "units", "weight_kg", "notes"
    ) == [("R7", "Nora", "Mühlweg 4, 9490 Vaduz", "09:00", "11:00", 3, 2.5, "Dog")]


SHOP = """\
order_no,order_status,billing_name,billing_phone,billing_street,billing_town,ship_name,ship_street,\
ship_town,product,qty,card,cash on delivery,order_notes,customer_note
71,processing,Pia Payer,555 0100,3 Bank Row,Hull,Gus Guest,8 Fern Walk,Ely,Jam,2,**** 4242,12.50,Paid,Knock
71,processing,Pia Payer,555 0100,3 Bank Row,Hull,Gus Guest,8 Fern Walk,Ely,Tea,1,**** 4242,12.50,Paid,Knock
72,refunded,Ray Own,555 0101,4 Bank Row,Hull,Ray Own,4 Bank Row,Hull,Jam,1,,,,
73,completed,Ray Own,555 0101,4 Bank Row,Hull,Ray Own,4 Bank Row,Hull,Jam,1,,,,
74,on-hold,Ray Own,555 0101,4 Bank Row,Hull,Ray Own,4 Bank Row,Hull,Jam,1,,,,
"""


def test_a_shops_order_goes_to_its_recipient_and_the_driver_has_only_the_payers_phone(take, stored):
    result = take(SHOP)
    assert (result.added, result.set_aside) == (1, {"cancelled": 1, "delivered": 1, "held": 1})
    assert stored("id", "status") == [("71", "pending"), ("72", "cancelled")]
    assert stored("customer", "address", "phone", "units", "notes", "details")[0] == (
        *("Gus Guest", "8 Fern Walk, Ely", "555 0100", 3, "Knock"),
        {"product": "2 × Jam; 1 × Tea", "cash on delivery": "12.50"},
    )
    assert {"Pia Payer", "3 Bank Row", "**** 4242"} <= set(stored("office_details")[0].values())


def test_the_user_chooses_what_the_driver_sees_once_for_a_layout(take, stored):
    take(SHOP, mapping={"billing_name": "details", "product": "office_details"})
    take(SHOP, date="2027-03-16")
    assert stored("details", date="2027-03-16")[0] == {
        "billing_name": "Pia Payer",
        "cash on delivery": "12.50",
    }


@pytest.mark.parametrize(
    ("answer", "expected"), [("billing", [("Pia Payer", "3 Bank Row, Hull")]), ("skip", [])]
)
def test_the_payers_address_is_used_only_when_the_user_says_so(take, stored, answer, expected):
    sheet = "\n".join(SHOP.splitlines()[:3]).replace("Gus Guest,8 Fern Walk,Ely", ",,")
    assert keys(take, sheet) == ["no_address"]
    take(sheet, answers={"no_address": answer})
    assert stored("customer", "address") == expected


def test_an_order_that_the_shop_cancels_later_is_cancelled_here(take, stored):
    take(SHOP)
    take(
        SHOP.replace("processing", "cancelled").replace("Jam,2", "Jam,none left"),
        answers={"layout": "accept"},
    )
    assert stored("status", "units")[0] == ("cancelled", 3)


@pytest.mark.parametrize(
    ("column", "open_value", "closed_value", "reason"),
    [
        ("Payment status", "completed", "voided", "cancelled"),
        ("Financial status", "partially_refunded", "refunded", "cancelled"),
        ("Canceled on", "", "2027-03-12 09:14", "cancelled"),
        ("Date shipped", "", "03/13/27", "delivered"),
        ("Estado del envío", "No entregado", "Entregado", "delivered"),
        ("État", "Paiement accepté", "Brouillon", "held"),
        ("Versandart", "Kurier", "Selbstabholung", "not_shipped"),
        ("Item requires shipping", "true", "false", "not_shipped"),
        ("Withdrawn", "", "x", "cancelled"),
        ("Notes", "Not cancelled", "CANCELLED", "cancelled"),
        ("Active", "yes", "no", "held"),
        ("Stop type", "drop-off", "depot", "depot"),
        ("isDepot", "0", "1", "depot"),
    ],
)
def test_what_is_no_open_order_is_counted_and_not_planned(
    take, stored, column, open_value, closed_value, reason
):
    result = take(f"id,address,{column}\n1,Elm St 5,{open_value}\n2,Oak St 7,{closed_value}\n")
    assert result.set_aside == {reason: 1}
    assert [name for name, status in stored("id", "status") if status == "pending"] == ["1"]


def test_a_refunded_amount_of_nothing_cancels_nothing(take, stored):
    take("id,address,Refunded amount\n1,Elm St 5,0.00\n")
    assert stored("status", "details") == [("pending", None)]


def test_an_item_that_has_gone_is_not_loaded_again(take, stored):
    take("Order,Address,Item,Item quantity,Item status\n1,Elm St 5,Jam,2,fulfilled\n1,,Tea,3,pending\n")
    assert stored("address", "units", "details") == [("Elm St 5", 3, {"Item": "3 × Tea"})]


def test_a_purchase_date_is_not_the_day_of_delivery(take, stored):
    take("Venda;Data;Endereço;Número;Produto;Qtd\n5;11/03/2027 18:23;Rua Sete;90;Mel;1\n;;;;Chá;4\n")
    assert stored("address", "units") == [("Rua Sete 90", 5)]
    assert keys(take, "id,Date,address\n6,2027-03-11,Elm St 5\n") == ["column:Date"]
    assert keys(take, "id,Order date,address\n6,2027-03-11,Elm St 5\n", date=None) == ["date"]


def test_a_shops_promise_in_days_is_no_window(take, stored):
    take(
        "id,address,earliest-ship-date,latest-ship-date\n1,Elm St 5,2027-03-13T08:00:00,2027-03-17T06:59:59\n"
    )
    assert stored("window_start", "window_end") == [(None, None)]


def test_a_date_and_a_slot_are_found_among_an_orders_attributes(take, stored):
    take('id,address,Attributes\n1,Elm St 5,"Delivery date: 2027/03/18\nDelivery slot: 1-3pm"\n')
    assert stored("window_start", date="2027-03-18") == ["13:00"]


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


def test_a_pickup_and_a_delivery_with_one_id_are_one_order(take, stored):
    take(
        "id,type,address,boxes\n1,P,1 Mill Rd,2\n1,D,5 Elm St,2\n"
        "2,D,7 Oak St,4\n2,P,7 Oak St,9\n3,P,9 Ash St,1\n"
    )
    assert stored("kind", "pickup_address", "units", "collect") == [
        ("shipment", "1 Mill Rd", 2, None),
        ("delivery", None, 4, {"units": 9}),
        ("pickup", None, 1, None),
    ]


def test_a_word_that_marks_one_address_marks_its_other_columns(take, stored):
    sheet = "Branch address,Branch city,Customer address,Customer city\n1 Mill Rd,Ely,5 Elm St,Hull\n"
    assert keys(take, sheet) == ["layout"]
    take(sheet, answers={"column:Branch address": "pickup_address"})
    assert stored("pickup_address", "address") == [("1 Mill Rd, Ely", "5 Elm St, Hull")]


def test_a_senders_address_is_a_pickup_only_when_the_user_says_so(take):
    assert keys(take, "Address,Sender address\n5 Elm St,1 Mill Rd\n") == ["column:Sender address"]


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
    sheet = "id,address,Demand 1,Demand 2\n1,Elm St 5,40,3\n"
    assert keys(take, sheet) == ["load"]
    take(sheet, answers={"load": "kg"})
    take(sheet.replace("40", "41"))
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


def test_items_unite_their_skills_notes_times_and_products(take, stored):
    take(
        "Ref,Address,Article,Quantity,kg,Minutes on site,Requires,Comment\n"
        "9,Elm St 5,Sofa,1,60,25,lift,Third floor\n9,Elm St 5,Lamp,2,4,5,wiring,Test it\n"
    )
    assert stored("weight_kg", "service_min", "skills", "notes", "details") == [
        (64, 30, ["lift", "wiring"], "Third floor; Test it", {"Article": "1 × Sofa; 2 × Lamp"})
    ]


@pytest.mark.parametrize(("answer", "weight"), [("piece", 25), ("line", 10), ("order", 5)])
def test_a_weight_that_is_the_same_on_every_item_is_asked_about(take, stored, answer, weight):
    sheet = "id,address,product,qty,weight\n1,Elm St 5,Jam,2,5\n1,Elm St 5,Tea,3,5\n"
    assert keys(take, sheet) == ["per"]
    take(sheet, answers={"per": answer})
    assert stored("weight_kg") == [weight]


def test_a_weight_for_each_box_is_asked_about(take, stored):
    sheet = "id,address,Boxes,Weight per box\n1,Elm St 5,3,8\n"
    assert keys(take, sheet) == ["per"]
    take(sheet, answers={"per": "piece"})
    assert stored("weight_kg") == [24]


def test_a_customers_type_and_an_invoices_due_date_are_not_the_orders(take, stored):
    take("Invoice no,Customer type,Address,Due date\n1,P,Elm St 5,2027-04-20\n")
    assert stored("kind") == ["delivery"]


def test_dates_that_head_a_block_of_rows_are_asked_about(take, stored):
    sheet = "Date,Address\n2027-03-15,Elm St 5\n,Elm St 6\n2027-03-16,Elm St 7\n,Elm St 8\n"
    assert keys(take, sheet) == ["no_date"]
    take(sheet, answers={"no_date": "above"})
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
    "sheet",
    [
        "id,lat,lon\n1,-97.74,30.27\n2,-84.39,33.75\n3,-80.19,25.76\n",
        'id,"Drop (lng, lat)"\n1,"-97.74, 30.27"\n2,"-84.39, 33.75"\n',
    ],
)
def test_coordinates_that_are_all_the_other_way_round_are_put_right(take, stored, sheet):
    take(sheet)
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


@pytest.fixture
def planned(take, fleet, empty_desk, clock):
    take("id,lat,lon\n" + "".join(f"{n},47.1{n},9.5\n" for n in range(1, 5)))
    plan_routes(empty_desk, DATE, engine="savings")
    clock.set(f"{DATE} 15:00")


@pytest.mark.parametrize("kind", ["results", "deliveries"])
def test_a_drivers_filled_in_sheet_reports_each_order_at_its_time(take, stored, planned, kind):
    sheet = "Order,Outcome,Done at,Remark\n1,done,8:20,\n2,not home,8:45,dog\n3,,9:10,\n4,,,\n9,done,9:30,\n"
    result = take(sheet, kind=kind)
    assert (result.updated, result.set_aside, result.rejected[0].line) == (3, {"unreported": 1}, 6)
    assert sorted(stored("id", "status", "finished_at", "status_note"))[:3] == [
        ("1", "delivered", "08:20", None),
        ("2", "failed", "08:45", "dog"),
        ("3", "delivered", "09:10", None),
    ]
    assert take(sheet, kind=kind).unchanged == 3


def test_a_planned_time_or_a_printed_instruction_is_no_report(take, stored, planned, empty_desk):
    save_deliveries(empty_desk, [{"id": "1", "notes": "Ring"}], DATE)
    take(
        "kind,delivery_id,Time,Deliver by,notes,status\nload,,7:50,,,\ndelivery,1,8:20,12:00,Ring,delivered\n"
        "delivery,2,8:45,12:00,,\n",
        kind="results",
    )
    assert sorted(stored("id", "finished_at", "status_note"))[:2] == [("1", "08:20", None), ("2", None, None)]


def test_a_shipments_two_rows_report_its_pickup_and_then_its_delivery(take, stored, fleet, empty_desk, clock):
    take("id,pickup_lat,pickup_lon,lat,lon\n1,47.11,9.5,47.12,9.5\n2,47.13,9.5,47.14,9.5\n")
    plan_routes(empty_desk, DATE, iterations=50)
    clock.set(f"{DATE} 15:00")
    rows = "1,pickup,collected,8:10\n1,delivery,delivered,8:30\n2,pickup,collected,8:50\n2,delivery,,\n"
    assert take(f"id,kind,status,at\n{rows}", kind="results").rejected == []
    assert sorted(stored("id", "status")) == [("1", "delivered"), ("2", "in_transit")]


def test_an_exported_plan_comes_back_without_a_question_or_a_pin(stored, planned, empty_desk):
    import_table(empty_desk, path=export_day(empty_desk, DATE).path)
    assert set(stored("pinned_vehicle_id", "preferred_vehicle_id", "details")) == {(None, None, None)}


def test_an_answer_that_is_no_option_is_refused(take):
    with pytest.raises(OpenQuestionsError, match="'value:Blue' with 'deliver'"):
        take("id,address,status\n1,Elm St 5,Blue\n")
    with pytest.raises(DispatchError, match="cannot be 'perhaps'"):
        take("id,address,status\n1,Elm St 5,Blue\n", answers={"value:Blue": "perhaps"})
