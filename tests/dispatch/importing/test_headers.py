"""A header is read as words, in seven languages."""

import pytest

from dispatch.importing.columns.profile import Profile
from dispatch.importing.columns.rules import fits, rules
from dispatch.importing.vocabulary import roles_by_word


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
