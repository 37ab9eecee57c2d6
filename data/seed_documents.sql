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
