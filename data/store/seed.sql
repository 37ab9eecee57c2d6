-- A made-up fleet and day in Guatemala City. The last four deliveries cannot be served, each for its own reason.

INSERT INTO depots (id, name, lat, lon, load_min, sample) VALUES
    ('NORTE', 'Bodega Norte, Zona 6', 14.6489, -90.4992, 10, 1),
    ('SUR', 'Bodega Sur, Zona 12', 14.5846, -90.5451, 10, 1);

INSERT INTO vehicles (
    id, depot_id, capacity_kg, capacity_units, shift_start, shift_end, driver, skills,
    break_min, break_start, break_end, capacities, sample
) VALUES
    ('V1', 'NORTE', 400, 50, 8 * 3600, 17 * 3600, 'Ana López', '[]', 30, 12 * 3600, 14 * 3600, '[["m3",3.5]]', 1),
    ('V2', 'NORTE', 350, 45, 8 * 3600, 17 * 3600, 'Luis Peña', '["refrigerated"]', 30, 12 * 3600, 14 * 3600, '[["m3",3.0]]', 1),
    ('V3', 'SUR', 800, 55, 7 * 3600, 16 * 3600, 'Marta Xol', '[]', 30, 12 * 3600, 14 * 3600, '[["m3",8.0]]', 1),
    ('V4', 'SUR', 400, 50, 8 * 3600, 17 * 3600, 'José Cux', '["refrigerated"]', 30, 12 * 3600, 14 * 3600, '[["m3",3.5]]', 1),
    ('V5', 'SUR', 300, 40, 9 * 3600, 18 * 3600, 'Rosa Tzul', '[]', NULL, NULL, NULL, '[["m3",2.5]]', 1);

WITH dates (date) AS (SELECT '2026-08-30' UNION SELECT date('now', 'localtime', '+1 day')),
day (id, customer, address, lat, lon, weight_kg, units, windows, service_min, priority, skills, account, notes)
AS (VALUES
    ('D001', 'Ferretería Las Jacarandas', '1a Avenida 3-82, Zona 1', 14.6447, -90.5183, 4, 4, '[]', 10, 1, '[]', 'acme', NULL),
    ('D002', 'Café El Quetzal', '13a Avenida 3-12, Zona 10', 14.6042, -90.5066, 45, 1, '[[28800,43200]]', 8, 0, '[]', NULL, NULL),
    ('D003', 'Ferretería Los Volcanes', '2a Avenida 16-58, Zona 17', 14.6374, -90.4662, 60, 4, '[[46800,61200]]', 5, 0, '[]', NULL, NULL),
    ('D004', 'Óptica Los Volcanes', '7a Avenida 9-53, Zona 9', 14.6036, -90.5227, 4, 3, '[[36000,46800]]', 5, 0, '["refrigerated"]', 'andina', 'Keep below 8 °C'),
    ('D005', 'Farmacia Los Volcanes', '14a Avenida 4-27, Zona 16', 14.6146, -90.476, 8, 1, '[]', 5, 0, '[]', NULL, NULL),
    ('D006', 'Floristería Las Jacarandas', '15a Avenida 16-32, Zona 7', 14.6294, -90.5484, 45, 5, '[[28800,43200]]', 10, 0, '[]', NULL, NULL),
    ('D007', 'Óptica Las Jacarandas', '17a Avenida 7-26, Zona 15', 14.5968, -90.4852, 18, 4, '[]', 10, 0, '[]', 'acme', 'Use the side door'),
    ('D008', 'Floristería Los Volcanes', '14a Avenida 7-10, Zona 6', 14.6538, -90.493, 12, 5, '[[32400,43200]]', 5, 0, '[]', NULL, NULL),
    ('D009', 'Librería Los Volcanes', '7a Avenida 6-60, Zona 14', 14.5824, -90.5142, 35, 5, '[[28800,36000],[50400,57600]]', 5, 0, '[]', NULL, 'Closed from 10:00 to 14:00'),
    ('D010', 'Floristería La Ceiba', '5a Avenida 7-66, Zona 5', 14.6248, -90.5034, 12, 1, '[[39600,54000]]', 10, 0, '[]', NULL, NULL),
    ('D011', 'Panadería El Quetzal', '10a Avenida 13-19, Zona 13', 14.5772, -90.5324, 4, 1, '[[28800,43200]]', 12, 0, '[]', 'andina', NULL),
    ('D012', 'Panadería La Milpa', '8a Avenida 1-86, Zona 4', 14.6259, -90.5171, 15, 3, '[[39600,54000]]', 10, 0, '[]', NULL, NULL),
    ('D013', 'Óptica La Milpa', '5a Avenida 19-71, Zona 12', 14.5826, -90.5494, 35, 2, '[[46800,61200]]', 8, 1, '[]', 'acme', NULL),
    ('D014', 'Ferretería El Mirador', '5a Avenida 10-39, Zona 2', 14.656, -90.5139, 35, 2, '[[28800,43200]]', 8, 0, '[]', NULL, NULL),
    ('D015', 'Comedor La Ceiba', '18a Avenida 7-59, Zona 11', 14.6108, -90.5506, 22, 5, '[]', 10, 0, '[]', NULL, NULL),
    ('D016', 'Panadería Las Jacarandas', '2a Avenida 4-23, Zona 1', 14.6441, -90.5177, 2.5, 5, '[[32400,43200]]', 8, 0, '[]', NULL, NULL),
    ('D017', 'Óptica El Mirador', '13a Avenida 9-63, Zona 10', 14.6006, -90.5066, 35, 4, '[[32400,43200]]', 12, 0, '[]', NULL, NULL),
    ('D018', 'Librería Las Jacarandas', '6a Avenida 3-26, Zona 17', 14.6452, -90.4638, 8, 4, '[[28800,43200]]', 15, 0, '["refrigerated"]', 'andina', 'Keep below 8 °C'),
    ('D019', 'Panadería El Mirador', '3a Avenida 9-37, Zona 9', 14.6036, -90.5251, 8, 1, '[]', 10, 0, '[]', 'acme', NULL),
    ('D020', 'Papelería Los Volcanes', '14a Avenida 15-41, Zona 16', 14.608, -90.476, 2.5, 1, '[]', 10, 0, '[]', NULL, NULL),
    ('D021', 'Ferretería La Ceiba', '12a Avenida 17-83, Zona 7', 14.6288, -90.5502, 6, 1, '[[36000,46800]]', 8, 0, '[]', NULL, 'Call on arrival'),
    ('D022', 'Ferretería La Milpa', '15a Avenida 11-76, Zona 15', 14.5944, -90.4864, 35, 2, '[[39600,54000]]', 5, 0, '[]', NULL, NULL),
    ('D023', 'Comedor Los Volcanes', '1a Avenida 16-55, Zona 6', 14.6484, -90.5008, 60, 3, '[]', 5, 0, '[]', NULL, NULL),
    ('D024', 'Panadería Los Volcanes', '3a Avenida 16-18, Zona 14', 14.5764, -90.5166, 60, 3, '[[36000,46800]]', 8, 0, '[]', NULL, NULL),
    ('D025', 'Librería La Ceiba', '3a Avenida 3-67, Zona 5', 14.6272, -90.5046, 30, 3, '[]', 15, 1, '[]', 'acme', NULL),
    ('D026', 'Café Las Jacarandas', '5a Avenida 11-55, Zona 13', 14.5784, -90.5354, 4, 4, '[]', 10, 0, '[]', NULL, NULL),
    ('D027', 'Comedor La Milpa', '1a Avenida 16-83, Zona 4', 14.6169, -90.5213, 2.5, 5, '[[46800,61200]]', 10, 0, '[]', NULL, NULL),
    ('D028', 'Farmacia El Quetzal', '1a Avenida 20-19, Zona 12', 14.582, -90.5518, 4, 1, '[]', 10, 0, '[]', NULL, NULL),
    ('D029', 'Papelería Las Jacarandas', '14a Avenida 11-59, Zona 2', 14.6554, -90.5085, 60, 5, '[[50400,59400]]', 10, 0, '[]', NULL, NULL),
    ('D030', 'Óptica El Quetzal', '15a Avenida 18-20, Zona 11', 14.6042, -90.5524, 30, 5, '[]', 10, 0, '[]', NULL, NULL),
    ('D031', 'Tienda El Quetzal', '3a Avenida 16-12, Zona 1', 14.6369, -90.5171, 8, 1, '[[50400,59400]]', 12, 0, '[]', 'acme', NULL),
    ('D032', 'Tienda Las Jacarandas', '16a Avenida 9-11, Zona 10', 14.6006, -90.5048, 15, 3, '[]', 15, 0, '["refrigerated"]', 'andina', 'Keep below 8 °C'),
    ('D033', 'Tienda El Mirador', '7a Avenida 17-31, Zona 17', 14.6368, -90.4632, 15, 4, '[[50400,59400]]', 8, 0, '[]', NULL, NULL),
    ('D034', 'Tienda La Ceiba', '11a Avenida 13-42, Zona 9', 14.6012, -90.5203, 8, 4, '[[28800,43200]]', 8, 0, '[]', NULL, NULL),
    ('D035', 'Farmacia El Mirador', '13a Avenida 8-84, Zona 16', 14.6122, -90.4766, 15, 2, '[]', 8, 0, '[]', NULL, NULL),
    ('D036', 'Óptica La Ceiba', '16a Avenida 12-15, Zona 7', 14.6318, -90.5478, 60, 1, '[[32400,43200]]', 8, 0, '[]', NULL, NULL),
    ('D037', 'Librería El Quetzal', '4a Avenida 15-70, Zona 15', 14.592, -90.493, 12, 2, '[[46800,61200]]', 10, 0, '[]', 'acme', 'Ask for a stamped receipt'),
    ('D038', 'Tienda Los Volcanes', '17a Avenida 16-50, Zona 6', 14.6484, -90.4912, 60, 5, '[[50400,59400]]', 10, 0, '[]', NULL, NULL),
    ('D039', 'Café El Mirador', '3a Avenida 2-45, Zona 14', 14.5848, -90.5166, 35, 1, '[[32400,43200]]', 12, 0, '[]', 'andina', NULL),
    ('D040', 'Tienda La Milpa', '12a Avenida 10-82, Zona 5', 14.623, -90.4992, 2.5, 2, '[[46800,61200]]', 10, 0, '[]', NULL, NULL),
    ('D041', 'Farmacia Las Jacarandas', '7a Avenida 1-44, Zona 13', 14.5844, -90.5342, 8, 2, '[]', 15, 0, '[]', NULL, NULL),
    ('D042', 'Farmacia Las Jacarandas', '7a Avenida 1-44, Zona 13', 14.5844, -90.5342, 45, 5, '[]', 5, 0, '[]', NULL, 'Second order for this door'),
    ('D043', 'Floristería La Milpa', '7a Avenida 7-70, Zona 12', 14.5898, -90.5482, 12, 2, '[]', 10, 0, '[]', 'acme', NULL),
    ('D044', 'Farmacia La Ceiba', '18a Avenida 2-32, Zona 2', 14.6608, -90.5061, 8, 3, '[[36000,46800]]', 12, 0, '[]', NULL, NULL),
    ('D045', 'Papelería El Mirador', '17a Avenida 17-88, Zona 11', 14.6048, -90.5512, 6, 4, '[[28800,43200]]', 5, 0, '[]', NULL, NULL),
    ('D046', 'Comedor Las Jacarandas', '14a Avenida 13-26, Zona 1', 14.6387, -90.5105, 22, 4, '[[28800,43200]]', 15, 0, '[]', 'andina', NULL),
    ('D047', 'Comedor El Mirador', '1a Avenida 13-80, Zona 10', 14.5982, -90.5138, 35, 5, '[[36000,46800]]', 10, 0, '[]', NULL, NULL),
    ('D048', 'Café La Ceiba', '11a Avenida 7-22, Zona 17', 14.6428, -90.4608, 60, 1, '[[28800,43200]]', 8, 0, '[]', NULL, NULL),
    ('D049', 'Floristería El Mirador', '13a Avenida 3-49, Zona 9', 14.6072, -90.5191, 30, 3, '[[32400,43200]]', 15, 0, '[]', 'acme', NULL),
    ('D050', 'Farmacia La Milpa', '1a Avenida 12-74, Zona 16', 14.6098, -90.4838, 4, 1, '[[50400,59400]]', 10, 0, '[]', NULL, NULL),
    ('D051', 'Panadería La Ceiba', '18a Avenida 14-45, Zona 7', 14.6306, -90.5466, 22, 1, '[[28800,43200]]', 5, 0, '[]', NULL, NULL),
    ('D052', 'Comedor El Quetzal', '14a Avenida 2-32, Zona 15', 14.5998, -90.487, 30, 3, '[]', 10, 0, '[]', NULL, NULL),
    ('D053', 'Café Los Volcanes', '5a Avenida 17-76, Zona 6', 14.6478, -90.4984, 45, 4, '[[50400,59400]]', 12, 0, '[]', 'andina', NULL),
    ('D054', 'Papelería La Milpa', '3a Avenida 8-66, Zona 14', 14.5812, -90.5166, 30, 5, '[[32400,43200]]', 15, 0, '[]', NULL, NULL),
    ('D055', 'Librería La Milpa', '18a Avenida 6-76, Zona 5', 14.6254, -90.4956, 30, 5, '[[32400,43200]]', 10, 0, '[]', 'acme', NULL),
    ('D056', 'Floristería El Quetzal', '13a Avenida 20-36, Zona 13', 14.573, -90.5306, 12, 2, '[[28800,43200]]', 12, 0, '[]', NULL, NULL),
    ('D057', 'Papelería La Ceiba', '9a Avenida 19-73, Zona 4', 14.6151, -90.5165, 1450, 1, '[]', 5, 0, '[]', NULL, 'Generator on a pallet'),
    ('D058', 'Café La Milpa', '17a Avenida 1-87, Zona 12', 14.5934, -90.5422, 18, 1, '[[75600,79200]]', 5, 0, '[]', 'acme', 'Receives only after closing'),
    ('D059', 'Papelería El Quetzal', '17a Avenida 13-79, Zona 2', 14.6542, -90.5067, 180, 1, '[]', 5, 0, '["crane"]', NULL, 'Water tank for the roof'),
    ('D060', 'Librería El Mirador', 'Callejón del Pino, casa verde, Zona 18', NULL, NULL, 22, 4, '[]', 10, 0, '[]', 'andina', NULL)
)
INSERT INTO orders (
    date, id, customer, address, lat, lon, weight_kg, units, windows, service_min, priority, skills, account, notes,
    phone, order_key
)
SELECT date, day.*, '555-0' || (100 + substr(id, 2)), date || '/' || id FROM dates, day;

INSERT INTO bookings (date, id, order_key, sample) SELECT date, id, order_key, 1 FROM orders;

-- Beside plain deliveries: a return, crates that come back, a shipment between two shops, volumes and details.

UPDATE orders SET kind = 'pickup', notes = 'Returns a wrong delivery' WHERE id = 'D051';

UPDATE orders SET collect = '[["kg",6.0],["units",4.0]]', notes = 'Take back the empty crates'
WHERE id = 'D056';

UPDATE orders SET
    kind = 'shipment', pickup_address = '12a Avenida 9-20, Zona 7', pickup_lat = 14.6324, pickup_lon = -90.5464,
    details = '[["Sender","Vivero La Milpa"]]'
WHERE id = 'D006';

UPDATE orders SET amounts = '[["m3",1.2]]', details = '[["Goods","Display shelves"],["Cash to collect","Q 450.00"]]'
WHERE id IN ('D003', 'D023');

-- Made-up documents of the two sample accounts: one writes English, the other Spanish.

WITH samples (account, filename, content) AS (VALUES
('acme', 'statement-of-work.md', '# Statement of work: Acme Supplies

## Scope

We collect boxed hardware and stationery from Acme and deliver it to shops in Guatemala City, Monday to Sunday. Towns outside the city limits are quoted separately.

## Service level

At least 95% of each month''s deliveries arrive inside the agreed window. A delivery counts as late once service starts after the window has closed.

## Service credits

For each full point below the monthly target, Acme receives a credit of 2% of that month''s invoice, up to 10%.

## Notice of delay

When a delivery is expected more than 15 minutes late, the dispatcher tells Acme''s logistics desk before the window closes, with the cause and a new ETA.

## Failed deliveries

If nobody receives the goods, the driver waits ten minutes and phones the shop. A second attempt on the next day is free. After that the parcel goes back to Acme.

## Urgent orders

Orders placed before 11:00 can go out on the same day for a surcharge of Q75 each.

## Liability

We cover loss of or damage to goods up to Q5,000 a parcel. Claims need photographs and must be filed within three working days.

## Payment

Invoices are issued on the first of the month and are due in 30 days. Overdue amounts bear interest of 1.5% a month.

## Term

The agreement runs until 31 December 2027. Either party may terminate it with 60 days'' written notice.
'),
('acme', 'site-instructions.md', '# Site instructions

## Ferretería Las Jacarandas, Zona 1

Do not park on the avenue, where vehicles are clamped. Use the yard behind the building; the gate code is 4071.

## Óptica Las Jacarandas, Zona 15

Use the side door. Boxes of lenses are fragile and must stay upright, with nothing stacked on them.

## Librería El Quetzal, Zona 15

Ask for a stamped receipt. Only the manager may sign for goods.

## Café La Milpa, Zona 12

Receives only after closing, from 21:00 to 22:00. No regular shift covers this, so agree on overtime or another time first.

## All sites

Drivers wear a high-visibility vest and show their badge. They never accept cash, and they take empty pallets and packaging away.
'),
('acme', 'status-report-2026-07.md', '# Status report, July 2026

## Results

Of 412 deliveries, 386 were on time (93.7%), which is below the target. Acme was credited 2% of the July invoice.

## Causes

Most late arrivals were in Zona 1, where roadworks closed two avenues for three weeks. Van V3 also lost a morning to a flat tyre.

## Complaints

Two shops reported crushed cartons. Both had been loaded under heavier goods.

## Next steps

Zona 1 is served first from August. The next quarterly review is on 15 September at Acme''s office.
'),
('acme', 'risk-register.md', '# Risk register

## Rainy season

From May to October, afternoon storms flood the underpasses. Plan with a traffic factor of 1.3 on those days.

## Theft

Parcels have been stolen from unattended vans in the city. Drivers lock the cargo door at every stop.

## December peak

Volume doubles in the two weeks before Christmas. Two rented vans and temporary drivers are reserved.

## Fuel price

If diesel rises by more than 10% in a quarter, the rates are renegotiated.
'),
('andina', 'contrato.md', '# Contrato de servicio: Distribuidora Andina

## Alcance

Entregamos los productos frescos y refrigerados de Andina a comercios de la Ciudad de Guatemala.

## Cadena de frío

La mercadería refrigerada viaja entre 2 y 8 °C, solo en vehículos con refrigeración. El piloto anota la temperatura en cada entrega.

## Nivel de servicio

El 98% de las entregas del mes debe llegar dentro de su ventana. Cada entrega tardía tiene una penalización de Q50.

## Avisos

Todo retraso de más de 20 minutos se comunica por teléfono a la mesa de pedidos de Andina.
'),
('andina', 'notas-de-revision.md', '# Revisión trimestral, julio de 2026

## Resultados

Llegaron a tiempo 287 de 290 entregas. Un pedido fue rechazado por llegar a 11 °C tras una falla del equipo de frío.

## Acuerdos

Los equipos de frío se revisan cada lunes. Andina enviará la ubicación de la Librería El Mirador, en la Zona 18, que no tiene dirección exacta.
'))
INSERT INTO documents (account, filename, saved_at, characters, sample, content)
SELECT account, filename, '2026-08-03T09:00:00', length(content), 1, content FROM samples;
