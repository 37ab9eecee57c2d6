-- Format 2 kept an order as a row of one date, and carried it by making a copy.
-- Each chain of such copies becomes one order, with a booking for each copy.

DROP VIEW instructions;

-- A proof keeps its order as it is now, since format 2 did not note how it was at the visit.
ALTER TABLE reports ADD COLUMN subject TEXT;
ALTER TABLE reports ADD COLUMN signature_deleted TEXT;
ALTER TABLE reports ADD COLUMN photo_deleted TEXT;
UPDATE reports SET subject = (
    SELECT json_object('kind', d.kind, 'customer', customer, 'address', address, 'pickup_address', pickup_address)
    FROM deliveries d WHERE d.date = reports.date AND d.id = delivery_id
) WHERE kind IN ('collected', 'delivered', 'failed');

-- Closing gave a copy the id that it had before, or that id with the old date and perhaps a number after it.
CREATE TEMP TABLE steps (
    date TEXT, id TEXT, next_date TEXT, next_id TEXT, UNIQUE (date, id), UNIQUE (next_date, next_id)
);

INSERT OR IGNORE INTO steps
SELECT date, id, next_date, next_id FROM (
    SELECT earlier.date, earlier.id, later.date AS next_date, later.id AS next_id, 0 AS rank
    FROM deliveries later CROSS JOIN deliveries earlier
        ON earlier.date = later.carried_from AND earlier.id = later.id
        AND earlier.carried_to IS NOT NULL AND earlier.date < later.date
    UNION ALL
    SELECT earlier.date, earlier.id, later.date, later.id, 1
    FROM deliveries earlier CROSS JOIN deliveries later
        ON later.date = earlier.carried_to AND later.carried_from = earlier.date
        AND later.id BETWEEN substr(earlier.id, 1, 80) || '-' || earlier.date
            AND substr(earlier.id, 1, 80) || '-' || earlier.date || '-:'
) ORDER BY rank, date, id, next_id;

CREATE TEMP TABLE chains (date TEXT, id TEXT, order_key TEXT, own_id TEXT, PRIMARY KEY (date, id)) WITHOUT ROWID;

WITH RECURSIVE chain (date, id, order_key, own_id) AS (
    SELECT date, id, date || '/' || id, id FROM deliveries d
    WHERE NOT EXISTS (SELECT 1 FROM steps WHERE next_date = d.date AND next_id = d.id)
    UNION ALL
    SELECT next_date, next_id, order_key, own_id FROM chain JOIN steps USING (date, id)
)
INSERT INTO chains SELECT * FROM chain;

-- What an order is, for its whole life. `date` and `id` name its latest booking.
CREATE TABLE orders (
    order_key TEXT NOT NULL PRIMARY KEY,
    date TEXT NOT NULL,
    id TEXT NOT NULL,
    address TEXT,
    lat REAL,
    lon REAL,
    weight_kg REAL, -- NULL: unknown
    units INTEGER NOT NULL DEFAULT 1,
    windows TEXT NOT NULL DEFAULT '[]', -- JSON [[opens, closes], ...]; null is an open end
    service_min REAL, -- NULL: the setting
    priority INTEGER NOT NULL DEFAULT 0,
    skills TEXT NOT NULL DEFAULT '[]', -- JSON
    depot_id TEXT REFERENCES depots,
    ready_at INTEGER,
    customer TEXT,
    phone TEXT,
    notes TEXT,
    account TEXT,
    pinned_vehicle_id TEXT REFERENCES vehicles,
    kind TEXT NOT NULL DEFAULT 'delivery', -- or pickup, or shipment
    pickup_address TEXT,
    pickup_lat REAL,
    pickup_lon REAL,
    pickup_windows TEXT NOT NULL DEFAULT '[]',
    pickup_service_min REAL,
    amounts TEXT NOT NULL DEFAULT '[]', -- JSON [[name, value]], like the next three
    collect TEXT NOT NULL DEFAULT '[]',
    details TEXT NOT NULL DEFAULT '[]',
    office_details TEXT NOT NULL DEFAULT '[]',
    email TEXT,
    preferred_vehicle_id TEXT,
    part_of TEXT, -- the id of the order that was split, on each of its parts
    standing_id TEXT, -- the standing order that it is an occurrence of, which may have gone since
    earliest_date TEXT, -- with this or the next, planning chooses its date
    latest_date TEXT,
    weekdays TEXT NOT NULL DEFAULT '[]', -- JSON, such as ["mon","wed"]; none: any
    date_fixed INTEGER NOT NULL DEFAULT 0, -- a person chose its date
    max_ride_min REAL,
    sequence TEXT, -- first or last of its trip
    crew INTEGER NOT NULL DEFAULT 1,
    items TEXT NOT NULL DEFAULT '[]', -- JSON [[product, quantity]]
    cash REAL, -- exact to the cent, like the revenue
    revenue REAL
) WITHOUT ROWID;

INSERT INTO orders
SELECT
    order_key, date, id, address, lat, lon, weight_kg, units, windows, service_min, priority, skills,
    depot_id, ready_at, customer, phone, notes, account, pinned_vehicle_id, kind, pickup_address,
    pickup_lat, pickup_lon, pickup_windows, pickup_service_min, amounts, collect, details, office_details,
    email, preferred_vehicle_id, part_of, standing_id, NULL, NULL, '[]', 0, NULL, NULL, 1, '[]', NULL, NULL
FROM deliveries d JOIN chains USING (date, id)
WHERE NOT EXISTS (SELECT 1 FROM steps WHERE date = d.date AND id = d.id);

-- An order on one date, and how it stands or ended there. Other tables call a booking's id `delivery_id`.
CREATE TABLE new_bookings (
    date TEXT NOT NULL,
    id TEXT NOT NULL,
    order_key TEXT NOT NULL REFERENCES orders,
    own_id TEXT, -- the order's own id, if another order holds that on this date
    status TEXT NOT NULL DEFAULT 'pending' CHECK (
        status = 'pending' OR status = 'assigned' OR status = 'in_transit'
        OR status = 'delivered' OR status = 'failed' OR status = 'cancelled' OR status = 'moved'
    ),
    attempt INTEGER NOT NULL DEFAULT 1, -- the number of its first attempt on this date
    started_s INTEGER, -- when it went in transit
    status_note TEXT, -- of a cancellation, or from the date before; an attempt has its own
    aboard_vehicle_id TEXT REFERENCES vehicles, -- NULL: the parcel is at a depot
    forced INTEGER NOT NULL DEFAULT 0, -- placed by hand although it breaks a constraint
    promised INTEGER NOT NULL DEFAULT 0, -- committed, so planning leaves any other out first
    not_before_s INTEGER, -- the promised ETA, while the orders that were to come before it are unplanned
    carried_from TEXT, -- the date from which it was carried or moved here
    carried_to TEXT, -- the date of the order's next booking
    sample INTEGER NOT NULL DEFAULT 0,
    last_vehicle_id TEXT, -- on whose route it was when it was moved, or its date was closed
    as_it_was TEXT, -- JSON: the order's fields when it went on to `carried_to`
    PRIMARY KEY (date, id)
) WITHOUT ROWID;

-- `quote` gives a coordinate with all its digits, where `json_object` alone would round it.
INSERT INTO new_bookings
SELECT
    date, id, order_key, nullif(own_id, id), status, attempt, started_s, status_note, aboard_vehicle_id, forced,
    promised, not_before_s, carried_from, coalesce(next_date, carried_to), sample, NULL,
    iif(carried_to IS NULL, NULL, json_object(
        'address', address, 'lat', json(lower(quote(lat))), 'lon', json(lower(quote(lon))), 'weight_kg', weight_kg,
        'units', units, 'windows', json(windows), 'service_min', service_min, 'priority', priority,
        'skills', json(skills), 'depot_id', depot_id, 'ready_at', ready_at, 'customer', customer,
        'phone', phone, 'notes', notes, 'account', account, 'pinned_vehicle_id', pinned_vehicle_id,
        'kind', kind, 'pickup_address', pickup_address, 'pickup_lat', json(lower(quote(pickup_lat))),
        'pickup_lon', json(lower(quote(pickup_lon))), 'pickup_windows', json(pickup_windows),
        'pickup_service_min', pickup_service_min, 'amounts', json(amounts), 'collect', json(collect),
        'details', json(details), 'office_details', json(office_details), 'email', email,
        'preferred_vehicle_id', preferred_vehicle_id, 'part_of', part_of, 'standing_id', standing_id
    ))
FROM deliveries JOIN chains USING (date, id) LEFT JOIN steps USING (date, id);

ALTER TABLE imported_rows RENAME TO old_imported_rows;

-- What a sheet's row for that date last said of an order, so that the next import applies only what changed.
CREATE TABLE imported_rows (
    date TEXT NOT NULL,
    order_key TEXT NOT NULL REFERENCES orders ON DELETE CASCADE,
    fields TEXT NOT NULL, -- JSON
    sheet TEXT NOT NULL, -- the same for the rows that last came together
    given_id TEXT NOT NULL, -- the sheet's own id, which another order of that date may have held
    PRIMARY KEY (date, order_key)
) WITHOUT ROWID;

CREATE INDEX imported_rows_by_order ON imported_rows (order_key);

-- Format 1 kept neither the sheet nor its id, and renamed an order by adding "-new".
INSERT INTO imported_rows
SELECT
    old.date, order_key, json_remove(fields, '$._sheet', '$._id'),
    coalesce(json_extract(fields, '$._sheet'), old.date),
    coalesce(json_extract(fields, '$._id'), iif(id GLOB '*-new', substr(id, 1, length(id) - 4), id))
FROM old_imported_rows old JOIN chains ON chains.date = old.date AND id = delivery_id;

ALTER TABLE links RENAME TO old_links;

-- The key to the page of one driver's route, or of one order. It refers to nothing by a foreign key, so that
-- it works again when an undo brings its order back. A revoked one is kept, so that a restore cannot revive it.
CREATE TABLE links ( -- not undoable
    key TEXT NOT NULL PRIMARY KEY,
    date TEXT NOT NULL, -- of the route, or of the order when the link was issued
    vehicle_id TEXT,
    driver TEXT,
    order_key TEXT,
    revoked INTEGER NOT NULL DEFAULT 0
) WITHOUT ROWID;

CREATE INDEX links_by_date ON links (date, vehicle_id);
CREATE INDEX links_by_order ON links (order_key) WHERE order_key IS NOT NULL;

INSERT INTO links
SELECT key, old.date, vehicle_id, coalesce(
        (SELECT driver FROM vehicle_days WHERE date = old.date AND vehicle_id = old.vehicle_id),
        (SELECT driver FROM vehicles WHERE id = old.vehicle_id)
    ), order_key, 0
FROM old_links old LEFT JOIN chains ON chains.date = old.date AND chains.id = delivery_id;

DROP TABLE old_imported_rows;
DROP TABLE old_links;
DROP TABLE steps;
DROP TABLE chains;

-- Renaming the old table first makes the stops, attempts, forecasts and reasons refer to `bookings`.
ALTER TABLE deliveries RENAME TO bookings;
DROP TABLE bookings;
ALTER TABLE new_bookings RENAME TO bookings;

CREATE INDEX orders_by_account ON orders (account, date) WHERE account IS NOT NULL;
CREATE INDEX orders_by_depot ON orders (depot_id) WHERE depot_id IS NOT NULL;
CREATE INDEX orders_by_range ON orders (coalesce(latest_date, '9999'))
    WHERE coalesce(earliest_date, latest_date) IS NOT NULL;
CREATE INDEX orders_pinned ON orders (pinned_vehicle_id) WHERE pinned_vehicle_id IS NOT NULL;
CREATE INDEX orders_with_money ON orders (date) WHERE coalesce(cash, revenue) IS NOT NULL;
CREATE INDEX bookings_by_date ON bookings (date); -- narrow, for counting
CREATE INDEX bookings_by_id ON bookings (id);
CREATE INDEX bookings_by_order ON bookings (order_key);
CREATE INDEX bookings_unfinished ON bookings (date)
    WHERE status IN ('pending', 'assigned', 'in_transit') AND carried_to IS NULL;
CREATE INDEX bookings_failed ON bookings (date) WHERE status = 'failed' AND carried_to IS NULL;
CREATE INDEX bookings_sample ON bookings (date) WHERE sample;
CREATE INDEX bookings_aboard ON bookings (aboard_vehicle_id) WHERE aboard_vehicle_id IS NOT NULL;

-- Format 2 kept grams and units in columns of their own, and of any other dimension only a route's peak.
ALTER TABLE routes ADD COLUMN dimensions TEXT NOT NULL DEFAULT '["kg","units"]';
ALTER TABLE routes ADD COLUMN start_load TEXT NOT NULL DEFAULT '[0,0]';
ALTER TABLE routes ADD COLUMN peak TEXT NOT NULL DEFAULT '[0,0]';

UPDATE routes SET start_load = json_array(start_g, start_units), (dimensions, peak) = (
    SELECT json_group_array(name), json_group_array(amount) FROM (
        SELECT 'kg' AS name, peak_g AS amount
        UNION ALL SELECT 'units', peak_units
        UNION ALL SELECT json_extract(value, '$[0]'), CAST(round(1000 * json_extract(value, '$[1]')) AS INTEGER)
        FROM json_each(peak_amounts)
    )
);

ALTER TABLE routes DROP COLUMN start_g;
ALTER TABLE routes DROP COLUMN start_units;
ALTER TABLE routes DROP COLUMN peak_g;
ALTER TABLE routes DROP COLUMN peak_units;
ALTER TABLE routes DROP COLUMN peak_amounts;

ALTER TABLE stops RENAME TO old_stops;

CREATE TABLE stops (
    date TEXT NOT NULL,
    route_id TEXT NOT NULL REFERENCES routes (id) ON DELETE CASCADE,
    position INTEGER NOT NULL,
    kind TEXT NOT NULL,                 -- delivery, pickup, load, handover or break
    delivery_id TEXT,
    source_id TEXT,                     -- the depot of a load, or the vehicle of a handover
    lat REAL,
    lon REAL,
    arrival_s INTEGER NOT NULL,
    eta_s INTEGER NOT NULL,
    departure_s INTEGER NOT NULL,
    distance_m INTEGER NOT NULL,        -- from the stop before
    cumulative TEXT NOT NULL,           -- JSON, like the route's loads: what has been handed over so far
    aboard TEXT NOT NULL,               -- the same, of what is aboard on leaving
    trip INTEGER NOT NULL,              -- 1 is loaded before departure; each load or handover starts the next.
                                        -- 0: nothing for this stop is loaded at a depot or handover
    state TEXT NOT NULL DEFAULT 'ahead', -- done; presumed, when it was due and nothing is reported; or ahead
    attempt INTEGER,                    -- the number of the attempt that a done stop shows
    violations TEXT NOT NULL,           -- JSON, as in routes
    PRIMARY KEY (route_id, position),
    FOREIGN KEY (date, delivery_id) REFERENCES bookings ON DELETE CASCADE
) WITHOUT ROWID;

INSERT INTO stops
SELECT
    date, route_id, position, kind, delivery_id, source_id, lat, lon, arrival_s, eta_s, departure_s, distance_m,
    json_array(cumulative_g, cumulative_units), json_array(aboard_g, aboard_units), trip, state, attempt, violations
FROM old_stops;

DROP TABLE old_stops;

CREATE INDEX stops_by_delivery ON stops (date, delivery_id);
CREATE INDEX stops_by_source ON stops (source_id) WHERE source_id IS NOT NULL;

-- Format 2 knew only whether a route's one break had been taken.
ALTER TABLE routes ADD COLUMN rested_s INTEGER;

UPDATE routes SET rested_s = from_s WHERE rested AND NOT EXISTS (
    SELECT 1 FROM stops WHERE route_id = routes.id AND kind = 'break' AND state != 'ahead'
);

ALTER TABLE routes DROP COLUMN rested;
ALTER TABLE routes ADD COLUMN late_start_s INTEGER NOT NULL DEFAULT 0;

-- The number of each stop, from when its driver has a sheet or a link. No undo may give a number out again.
CREATE TABLE stop_numbers ( -- not undoable
    date TEXT NOT NULL,
    vehicle_id TEXT NOT NULL,
    numbers TEXT NOT NULL,              -- JSON, by the names that data/day/numbers.py gives to stops
    in_order INTEGER NOT NULL,          -- the numbers up to this one were given in the order of the route
    PRIMARY KEY (date, vehicle_id)
) WITHOUT ROWID;

-- Format 2 printed each stop's position. A line of a sheet is [position, subject, ...].
INSERT INTO stop_numbers
SELECT date, vehicle_id, json_group_object(subject || iif(is_door, '', ' ' || repeat), position), max(position)
FROM (
    SELECT *, subject GLOB 'delivery *' OR subject GLOB 'pickup *' AS is_door,
        row_number() OVER (PARTITION BY date, vehicle_id, subject ORDER BY position) AS repeat
    FROM (
        SELECT date, vehicle_id, json_extract(value, '$[0]') AS position, json_extract(value, '$[1]') AS subject
        FROM sheets, json_each(instructions)
    ) WHERE position > 0
) GROUP BY date, vehicle_id;

ALTER TABLE vehicle_days ADD COLUMN crew INTEGER;
ALTER TABLE vehicle_days ADD COLUMN phone TEXT;
ALTER TABLE vehicle_days ADD COLUMN email TEXT;
ALTER TABLE vehicle_days ADD COLUMN language TEXT;

ALTER TABLE attempts ADD COLUMN doors_skipped INTEGER NOT NULL DEFAULT 0;
ALTER TABLE attempts ADD COLUMN claimed_s INTEGER;
ALTER TABLE attempts ADD COLUMN cash_received REAL;
ALTER TABLE attempts ADD COLUMN collected TEXT NOT NULL DEFAULT '[]';
ALTER TABLE attempts ADD COLUMN returned TEXT NOT NULL DEFAULT '[]';
ALTER TABLE attempts ADD COLUMN returned_units INTEGER NOT NULL DEFAULT 0;
ALTER TABLE attempts ADD COLUMN returned_share REAL NOT NULL DEFAULT 0;
ALTER TABLE attempts ADD COLUMN made_calls INTEGER NOT NULL DEFAULT 0;

ALTER TABLE reports ADD COLUMN cash_received REAL;
ALTER TABLE reports ADD COLUMN collected TEXT NOT NULL DEFAULT '[]';
ALTER TABLE reports ADD COLUMN returned TEXT NOT NULL DEFAULT '[]';
ALTER TABLE reports ADD COLUMN stop INTEGER;
ALTER TABLE reports ADD COLUMN parcels TEXT;
ALTER TABLE reports ADD COLUMN lat REAL;
ALTER TABLE reports ADD COLUMN lon REAL;

-- A customer's location that a person has corrected. A list that still has it does not bring it back.
CREATE TABLE wrong_points (
    customer TEXT NOT NULL,
    address TEXT NOT NULL,
    lat REAL NOT NULL,
    lon REAL NOT NULL,
    PRIMARY KEY (customer, address, lat, lon)
) WITHOUT ROWID;

ALTER TABLE depots ADD COLUMN assumed_reload_min REAL;
ALTER TABLE vehicles ADD COLUMN weekdays TEXT NOT NULL DEFAULT '[]';
ALTER TABLE vehicles ADD COLUMN weekday_shifts TEXT NOT NULL DEFAULT '[]';
ALTER TABLE vehicles ADD COLUMN leave_at_shift_start INTEGER NOT NULL DEFAULT 0;
ALTER TABLE vehicles ADD COLUMN break_after_min REAL;
ALTER TABLE vehicles ADD COLUMN profile TEXT NOT NULL DEFAULT 'van';
ALTER TABLE vehicles ADD COLUMN height_m REAL;
ALTER TABLE vehicles ADD COLUMN gross_weight_t REAL;
ALTER TABLE vehicles ADD COLUMN crew INTEGER NOT NULL DEFAULT 1;
ALTER TABLE vehicles ADD COLUMN deliveries_first INTEGER NOT NULL DEFAULT 0;
ALTER TABLE vehicles ADD COLUMN phone TEXT;
ALTER TABLE vehicles ADD COLUMN email TEXT;
ALTER TABLE vehicles ADD COLUMN language TEXT;

ALTER TABLE standing_orders ADD COLUMN every_weeks INTEGER NOT NULL DEFAULT 1;
ALTER TABLE standing_orders ADD COLUMN week_of TEXT;
ALTER TABLE standing_orders ADD COLUMN day_choices TEXT NOT NULL DEFAULT '[]';
ALTER TABLE standing_orders ADD COLUMN days_chosen INTEGER NOT NULL DEFAULT 0;
ALTER TABLE standing_orders ADD COLUMN by_weekday TEXT NOT NULL DEFAULT '[]';
ALTER TABLE standing_orders ADD COLUMN kept_weeks TEXT NOT NULL DEFAULT '[]';
