"""What columns are usually called, in English, Spanish and German.

Where two columns could be one field, the one whose name comes first here is taken. Case, accents, spaces,
punctuation, units and small words such as "de" do not count.
"""

from typing import Literal

Kind = Literal["deliveries", "vehicles", "depots"]

_PLACE = {
    "address": """address, delivery address, shipping address, full address, street address, address line 1,
        address 1, shipping address 1, ship to address, customer address, destination address,
        shipping street, address line, street and number, street, street name, addr, direccion,
        direccion entrega, direccion envio, direccion 1, direccion completa, domicilio, domicilio entrega,
        calle y numero, calle, destination, destino, ship to, adresse, lieferadresse, anschrift,
        strasse und hausnummer, strasse nr, strasse""",
    "house_number": """house number, house no, street number, street no, numero exterior, no exterior, altura,
        hausnummer, hausnr""",
    "address2": """address line 2, address 2, shipping address 2, apartment, apt, suite, direccion 2,
        piso, numero interior, colonia, barrio, zona""",
    "postcode": """postcode, postal code, zip, zip code, shipping zip, zip postal code, shipping postcode,
        codigo postal, cp, plz, postleitzahl""",
    "city": """city, town, city town, shipping city, delivery city, suburb, ciudad, localidad, poblacion,
        municipio, comuna, ort, stadt, plz ort""",
    "region": "state, province, state province, shipping province, shipping state, provincia, departamento",
    "lat": "lat, latitude, latitud, gps lat, delivery latitude, y, breitengrad",
    "lon": "lon, lng, long, longitude, longitud, gps lon, gps lng, delivery longitude, x, längengrad",
    "location": """coordinates, coords, lat lon, lat lng, lat long, latitude longitude, gps, map link,
        maps link, google maps, google maps link, coordenadas, location, ubicacion, position, map, mapa,
        koordinaten""",
}
_SKILLS = "skills, skill, required skills, vehicle features, features, requirements, habilidades, requisitos"
_DEPOT = "depot id, depot, warehouse, hub, home depot, deposito, almacen, bodega, base, lager"

_DELIVERIES = {
    "id": """routedesk id, delivery id, order id, order number, order no, order nr, order num, order #, id,
        numero orden, no orden, n orden, numero pedido, no pedido, n pedido, num pedido, id pedido, id orden,
        pedido, orden, order, order ref, order reference, tracking number, tracking id, external id, job id,
        stop id, shipment id, reference, ref, guia, numero guia, folio, albaran, invoice, invoice number,
        factura, codigo, numero, number, no, #, auftragsnummer, auftragsnr, auftrag, bestellnummer, bestellnr,
        lieferschein, nr""",
    "date": """delivery date, date, fecha entrega, fecha, scheduled date, schedule date, due date,
        service date, dia entrega, day, dia, lieferdatum, liefertag, datum""",
    **_PLACE,
    "weight_kg": """weight, total weight, gross weight, order weight, peso, peso total, peso bruto, mass,
        load weight, lineitem weight, gewicht""",
    "units": """units, packages, parcels, boxes, pieces, bultos, paquetes, cajas, unidades, piezas, quantity,
        qty, cantidad, cant, lineitem quantity, number packages, number parcels, numero bultos, package count,
        cartons, pallets, items, pcs, pakete, colli, anzahl, menge, stück""",
    "window_start": """window start, time window start, time window from, window from, tw start, tw from,
        earliest time, earliest, earliest arrival, complete after, deliver after, deliver from, delivery from,
        delivery window start, start time, time from, from time, window open, ventana inicio, inicio ventana,
        ventana desde, hora inicio, hora desde, horario desde, horario inicio, entrega desde, desde, inicio,
        from, start, opens, open, apertura, frühestens, von""",
    "window_end": """window end, time window end, time window to, window to, tw end, tw to, latest time,
        latest, latest arrival, complete before, deliver before, deliver by, delivery to, delivery window end,
        end time, time to, to time, due time, deadline, window close, ventana fin, fin ventana, ventana hasta,
        hora fin, hora hasta, hora limite, horario hasta, horario fin, entrega hasta, hasta, fin, to, until,
        end, closes, close, cierre, spätestens, bis""",
    "windows": """windows, time windows, time window, window, delivery window, time slot, delivery slot, slot,
        horario, horario entrega, ventana, ventanas, ventana horaria, ventana entrega, franja, franja horaria,
        delivery time, hora entrega, opening hours, time, hora, zeitfenster, lieferfenster, lieferzeit""",
    "service_min": """service, service time, service duration, time at stop, stop time, stop duration,
        duration, unloading time, dwell time, tiempo servicio, servicio, duracion, tiempo descarga,
        tiempo parada, standzeit, abladezeit""",
    "priority": "priority, prio, prioridad, urgent, urgente, priorität",
    "skills": _SKILLS,
    "depot_id": _DEPOT,
    "ready_at": "ready at, ready time, ready, available from, listo, hora listo",
    "customer": """customer, customer name, recipient name, recipient, shipping name, ship to name, client,
        client name, cliente, nombre cliente, destinatario, consignee, location name, alias, contact name,
        name, full name, nombre, nombre completo, razon social, company, shipping company, empresa, contact,
        contacto, first name, kunde, kundenname, empfänger, firma, vorname""",
    "surname": "surname, last name, apellido, apellidos, nachname",
    "phone": """recipient phone, shipping phone, phone, phone number, customer phone, contact phone,
        telephone, tel, mobile, cell, telefono, numero telefono, telefono contacto, celular, movil, whatsapp,
        telefon, telefonnummer""",
    "notes": """notes, note, delivery notes, instructions, delivery instructions, special instructions,
        recipient notes, task details, driver notes, comments, comment, remarks, notas, nota, observaciones,
        comentarios, instrucciones, indicaciones, referencias, bemerkung, bemerkungen, hinweis, notiz""",
    "account": "account, account id, account name, cuenta",
    "status": "status, delivery status, order status, estado, estatus, estado pedido",
}
_VEHICLES = {
    "id": """vehicle id, id, vehicle, vehicle name, vehicle number, van, truck, vehiculo, id vehiculo, unidad,
        camion, furgoneta, plate, license plate, licence plate, registration, placa, placas, matricula,
        patente, external id, codigo, name, nombre, fahrzeug, kennzeichen""",
    "depot_id": _DEPOT,
    "capacity_kg": """weight capacity, capacity weight, max weight, payload, max payload, max load,
        capacidad peso, peso maximo, carga maxima, carga util, weight, peso, nutzlast""",
    "capacity_units": """capacity units, unit capacity, capacity boxes, capacity parcels,
        capacity packages, capacity pallets, max units, max parcels, max packages, capacidad unidades,
        capacidad bultos, capacidad cajas, units, unidades, bultos, cajas, boxes""",
    "shift_start": """shift start, start time, work start, work time from, inicio turno, hora inicio,
        inicio jornada, hora entrada, entrada, inicio, start, from, desde""",
    "shift_end": """shift end, end time, work end, work time to, fin turno, hora fin, fin jornada, fin,
        end, to, hasta, hora salida, salida""",
    "shift": "shift, working hours, turno, jornada, horario, schicht, arbeitszeit",
    "active": "active, available, enabled, in service, activo, disponible",
    "driver": "driver, driver name, conductor, chofer, piloto, repartidor, fahrer",
    "skills": _SKILLS,
    "break_min": "break, break duration, lunch, descanso, duracion descanso, almuerzo, pausa",
    "break_start": "break start, break from, lunch start, inicio descanso, inicio almuerzo",
    "break_end": "break end, break to, lunch end, fin descanso, fin almuerzo",
    "max_work_min": "max work, max working time, max work time, max duration, jornada maxima",
    "max_trips": "max trips, trips, viajes, max viajes, viajes maximos",
    "returns_to_depot": "returns to depot, return to depot, round trip, regresa al deposito, regresa, vuelve",
    "date": "date, fecha",
}
_DEPOTS = {
    "id": f"id, {_DEPOT}, code, codigo",
    "name": "name, depot name, warehouse name, nombre",
    **_PLACE,
    "load_min": "load, load time, loading time, loading, tiempo carga, carga",
}

NAMES: dict[Kind, dict[str, str]] = {"deliveries": _DELIVERIES, "vehicles": _VEHICLES, "depots": _DEPOTS}

# Columns that may count kilograms or units.
LOADS: dict[Kind, str] = {
    "deliveries": "load, load 1, load # 1, carga, demand, demanda",
    "vehicles": "capacity, capacity 1, capacity # 1, load capacity, capacidad, capacidad carga",
    "depots": "",
}
# With one of these, the rows that share an id are the items of one order.
ITEMS = "lineitem quantity, lineitem name, sku, product, product name, item name, producto, articulo"
SHEETS: dict[Kind, str] = {
    "deliveries": "deliveries orders stops entregas pedidos ordenes",
    "vehicles": "vehicles fleet vans vehiculos flota",
    "depots": "depots warehouses depositos almacenes bodegas",
}

YES = {"yes", "y", "true", "1", "x", "si", "s", "ja", "verdadero", "active", "activo"}
NO = {"no", "n", "nein", "false", "0", "falso", "inactive", "inactivo"}
NOTHING = {"", "-", "--", "n/a", "na", "null", "none", "nan", "nat", "n/d", "s/d"}
PRIORITIES = {
    word: level
    for level, words in {
        -1: "l low baja",
        0: "m medium normal standard media no false",
        1: "h high alta express rush yes si true x",
        2: "c critical urgent critica urgente",
    }.items()
    for word in words.split()
}
STATUSES = {
    word: status
    for status, words in {
        "cancelled": "cancelled canceled cancelado cancelada anulado anulada void storniert",
        "delivered": "delivered entregado entregada geliefert",
    }.items()
    for word in words.split()
}
