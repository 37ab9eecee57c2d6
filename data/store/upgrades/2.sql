-- From format 1 to format 2.

CREATE TABLE attempts (
    date TEXT NOT NULL,
    delivery_id TEXT NOT NULL,
    number INTEGER NOT NULL,            -- from 1, in the order of the reports
    status TEXT NOT NULL,               -- delivered or failed; collected, at a shipment's pickup
    finished_s INTEGER,                 -- NULL: entered as finished, on no route
    arrived_s INTEGER,                  -- if it was reported
    time_source TEXT NOT NULL,          -- reported, clock or assumed
    late_s INTEGER,                     -- NULL: not judged, having no window or an assumed time
    vehicle_id TEXT,
    note TEXT,
    reporter TEXT,
    PRIMARY KEY (date, delivery_id, number),
    FOREIGN KEY (date, delivery_id) REFERENCES deliveries ON DELETE CASCADE
) WITHOUT ROWID;

INSERT INTO attempts
SELECT d.date, d.id, 1, d.status, d.finished_at, NULL, iif(d.finished_at IS NULL, 'assumed', 'reported'),
    iif(d.windows = '[]' OR s.route_id IS NULL, NULL, coalesce(json_extract(s.violations, '$[0][1]'), 0)),
    coalesce(r.vehicle_id, d.aboard_vehicle_id), d.status_note, NULL
FROM deliveries d
LEFT JOIN stops s ON s.date = d.date AND s.delivery_id = d.id
LEFT JOIN routes r ON r.id = s.route_id
WHERE d.status IN ('delivered', 'failed');

UPDATE deliveries SET status_note = NULL WHERE status IN ('delivered', 'failed');
ALTER TABLE deliveries DROP COLUMN finished_at;
ALTER TABLE deliveries RENAME COLUMN started_at TO started_s;
ALTER TABLE deliveries ADD COLUMN promised INTEGER NOT NULL DEFAULT 0;
ALTER TABLE deliveries ADD COLUMN not_before_s INTEGER;

ALTER TABLE deliveries ADD COLUMN kind TEXT NOT NULL DEFAULT 'delivery';
ALTER TABLE deliveries ADD COLUMN pickup_address TEXT;
ALTER TABLE deliveries ADD COLUMN pickup_lat REAL;
ALTER TABLE deliveries ADD COLUMN pickup_lon REAL;
ALTER TABLE deliveries ADD COLUMN pickup_windows TEXT NOT NULL DEFAULT '[]';
ALTER TABLE deliveries ADD COLUMN pickup_service_min REAL;
ALTER TABLE deliveries ADD COLUMN amounts TEXT NOT NULL DEFAULT '[]';
ALTER TABLE deliveries ADD COLUMN collect TEXT NOT NULL DEFAULT '[]';
ALTER TABLE deliveries ADD COLUMN details TEXT NOT NULL DEFAULT '[]';
ALTER TABLE deliveries ADD COLUMN office_details TEXT NOT NULL DEFAULT '[]';
ALTER TABLE deliveries ADD COLUMN email TEXT;
ALTER TABLE deliveries ADD COLUMN preferred_vehicle_id TEXT;
ALTER TABLE deliveries ADD COLUMN part_of TEXT;
ALTER TABLE deliveries ADD COLUMN standing_id TEXT;

ALTER TABLE vehicles ADD COLUMN capacities TEXT NOT NULL DEFAULT '[]';
ALTER TABLE vehicles ADD COLUMN cost_fixed REAL;
ALTER TABLE vehicles ADD COLUMN cost_per_km REAL;
ALTER TABLE vehicles ADD COLUMN cost_per_hour REAL;
ALTER TABLE vehicles ADD COLUMN max_stops INTEGER;
ALTER TABLE vehicles ADD COLUMN max_km REAL;
ALTER TABLE vehicles ADD COLUMN speed_factor REAL NOT NULL DEFAULT 1;
ALTER TABLE vehicles ADD COLUMN start_lat REAL;
ALTER TABLE vehicles ADD COLUMN start_lon REAL;
ALTER TABLE vehicles ADD COLUMN end_lat REAL;
ALTER TABLE vehicles ADD COLUMN end_lon REAL;
ALTER TABLE vehicles ADD COLUMN zones TEXT NOT NULL DEFAULT '[]';
ALTER TABLE vehicle_days ADD COLUMN driver TEXT;

ALTER TABLE plans ADD COLUMN ended INTEGER NOT NULL DEFAULT 0;
ALTER TABLE plans ADD COLUMN max_late_s INTEGER NOT NULL DEFAULT 0;
ALTER TABLE plans ADD COLUMN max_overtime_s INTEGER NOT NULL DEFAULT 0;
ALTER TABLE routes ADD COLUMN cost REAL NOT NULL DEFAULT 0;
ALTER TABLE routes ADD COLUMN default_rates INTEGER NOT NULL DEFAULT 1;
ALTER TABLE routes ADD COLUMN peak_amounts TEXT NOT NULL DEFAULT '[]';
UPDATE routes SET cost = 20 + 0.4 * distance_m / 1000 + 25.0 * (return_s - begin_s) / 3600;

ALTER TABLE stops ADD COLUMN state TEXT NOT NULL DEFAULT 'ahead';
ALTER TABLE stops ADD COLUMN attempt INTEGER;
UPDATE stops SET state = 'done', attempt = iif(delivery_id IS NULL, NULL, 1), violations = '[]' WHERE done;
ALTER TABLE stops DROP COLUMN done;

ALTER TABLE routes ADD COLUMN fullness REAL;
ALTER TABLE routes ADD COLUMN start_lat REAL NOT NULL DEFAULT 0;
ALTER TABLE routes ADD COLUMN start_lon REAL NOT NULL DEFAULT 0;
ALTER TABLE routes ADD COLUMN vehicle TEXT NOT NULL DEFAULT '{}';
ALTER TABLE routes ADD COLUMN depot TEXT NOT NULL DEFAULT '{}';
ALTER TABLE routes ADD COLUMN setbacks TEXT NOT NULL DEFAULT '[]';
UPDATE routes SET
    (start_lat, start_lon) = (SELECT lat, lon FROM depots WHERE id = routes.depot_id),
    fullness = iif(capacity_g > 0 OR capacity_units > 0, max(
        coalesce(1.0 * peak_g / capacity_g, 0), coalesce(1.0 * peak_units / capacity_units, 0)
    ), NULL),
    vehicle = (
        SELECT json_object(
            'id', v.id, 'depot_id', routes.depot_id, 'driver', routes.driver,
            'capacity_kg', routes.capacity_g / 1000.0, 'capacity_units', routes.capacity_units,
            'shift_start', v.shift_start, 'shift_end', v.shift_end, 'skills', json(v.skills),
            'break_min', v.break_min, 'break_start', v.break_start, 'break_end', v.break_end,
            'max_work_min', v.max_work_min, 'max_trips', v.max_trips, 'returns_to_depot', v.returns_to_depot,
            'sample', v.sample
        ) FROM vehicles v WHERE v.id = routes.vehicle_id
    ),
    depot = (
        SELECT json_object('id', id, 'name', name, 'lat', lat, 'lon', lon, 'load_min', load_min, 'sample', sample)
        FROM depots WHERE id = routes.depot_id
    ),
    setbacks = (
        SELECT json_group_array(json_array(iif(tool = 'report_delay', 'delay', 'breakdown'), summary))
        FROM event_dates e JOIN events ON events.id = e.event_id
        WHERE e.date = routes.date AND undone_by IS NULL AND (
            tool = 'report_delay' AND instr(summary, routes.vehicle_id || ' is delayed by') = 1
            OR tool = 'mark_vehicle_out_of_service' AND left_by IS NOT NULL
            AND instr(summary, routes.vehicle_id || ' is out of service from') = 1
        )
    ),
    left_by = CASE
        WHEN stranded OR EXISTS (SELECT 1 FROM stops WHERE route_id = routes.id AND state = 'done' AND kind != 'break')
        THEN 'reported' WHEN left_by = 'reported' THEN 'dispatched' ELSE left_by
    END;
ALTER TABLE routes DROP COLUMN driver;
ALTER TABLE routes DROP COLUMN capacity_g;
ALTER TABLE routes DROP COLUMN capacity_units;

ALTER TABLE plans ADD COLUMN settings TEXT NOT NULL DEFAULT '[]';
ALTER TABLE plans ADD COLUMN traffic TEXT NOT NULL DEFAULT '[]';
ALTER TABLE plans ADD COLUMN night TEXT NOT NULL DEFAULT '[]';
ALTER TABLE plans ADD COLUMN clock_change TEXT NOT NULL DEFAULT '[]';
UPDATE plans SET
    settings = (
        SELECT json_group_array(json_array(name, json(coalesce(value, standard))))
        FROM (
            SELECT 'service_min' AS name, '5' AS standard UNION SELECT 'detour_factor', '1.3'
            UNION SELECT 'speed_kmh', '30'
        ) LEFT JOIN settings USING (name)
    ),
    night = (
        SELECT iif(max(ends) > 86400, json_array(min(starts), min(ends), max(ends)), '[]')
        FROM (
            SELECT coalesce(x.shift_start, v.shift_start) AS starts, coalesce(x.shift_end, v.shift_end) AS ends
            FROM vehicles v LEFT JOIN vehicle_days x ON x.vehicle_id = v.id AND x.date = plans.date
            WHERE coalesce(x.active, v.active) OR v.id IN (SELECT vehicle_id FROM routes WHERE date = plans.date)
        )
    );

CREATE VIEW instructions (date, vehicle_id, position, subject, done, minute, text) AS
    SELECT date, vehicle_id, 0, 'route', 0, departure_s / 60, json_array(
        json_extract(vehicle, '$.driver'), json_extract(vehicle, '$.returns_to_depot'),
        CAST(start_lat * 1e6 AS INTEGER), CAST(start_lon * 1e6 AS INTEGER),
        CAST(json_extract(vehicle, '$.end_lat') * 1e6 AS INTEGER),
        CAST(json_extract(vehicle, '$.end_lon') * 1e6 AS INTEGER),
        coalesce(json_extract(depot, '$.name'), depot_id),
        CAST(json_extract(depot, '$.lat') * 1e6 AS INTEGER), CAST(json_extract(depot, '$.lon') * 1e6 AS INTEGER)
    ) FROM routes
    UNION ALL
    SELECT r.date, r.vehicle_id, s.position, s.kind || coalesce(' ' || s.delivery_id, ' ' || s.source_id, ''),
        s.state = 'done', s.eta_s / 60, json_array(
            CAST(s.lat * 1e6 AS INTEGER), CAST(s.lon * 1e6 AS INTEGER), s.trip, d.address, d.customer, d.phone,
            d.notes, d.windows, d.skills, CAST(d.weight_kg * 1000 AS INTEGER), d.units, d.amounts, d.collect,
            d.details, d.pickup_address, d.pickup_windows, d.kind, iif(s.kind = 'pickup', d.ready_at, NULL)
        )
    FROM routes r JOIN stops s ON s.route_id = r.id
    LEFT JOIN deliveries d ON d.date = s.date AND d.id = s.delivery_id;

-- A sheet that was current holds today's instructions. One that was not holds none, and so stays changed.
ALTER TABLE sheets ADD COLUMN instructions TEXT NOT NULL DEFAULT '[]';
ALTER TABLE sheets ADD COLUMN after_event INTEGER NOT NULL DEFAULT 0;
ALTER TABLE sheets ADD COLUMN host TEXT;
UPDATE sheets SET instructions = (
    SELECT json_group_array(json_array(position, subject, done, minute, text || ''))
    FROM instructions i WHERE i.date = sheets.date AND i.vehicle_id = sheets.vehicle_id
) WHERE edition = (SELECT edition FROM routes WHERE date = sheets.date AND vehicle_id = sheets.vehicle_id);
ALTER TABLE sheets DROP COLUMN edition;
ALTER TABLE routes DROP COLUMN edition;

-- An order that repeats. `fields` holds those of a delivery that are not at their defaults.
CREATE TABLE standing_orders (
    id TEXT NOT NULL PRIMARY KEY,
    weekdays TEXT NOT NULL, -- JSON, such as ["mon","wed"]
    from_date TEXT,
    until TEXT,
    skip_dates TEXT NOT NULL, -- JSON
    fields TEXT NOT NULL -- JSON
) WITHOUT ROWID;

-- The standing orders that a date has been given. It gets none of them again, whatever became of the copy.
CREATE TABLE standing_days (
    date TEXT NOT NULL PRIMARY KEY,
    standing_ids TEXT NOT NULL -- JSON
) WITHOUT ROWID;

-- The key to one route's page, or to one order's. Revoking it deletes it.
CREATE TABLE links ( -- not undoable
    key TEXT NOT NULL PRIMARY KEY,
    date TEXT NOT NULL,
    vehicle_id TEXT REFERENCES vehicles ON DELETE CASCADE,
    delivery_id TEXT,
    UNIQUE (vehicle_id, date),
    UNIQUE (date, delivery_id),
    FOREIGN KEY (date, delivery_id) REFERENCES deliveries ON DELETE CASCADE
) WITHOUT ROWID;

-- What a driver's page sent. It stays whatever becomes of the route, the order or the change that it made.
CREATE TABLE reports ( -- not undoable
    id INTEGER PRIMARY KEY,
    date TEXT NOT NULL,
    vehicle_id TEXT NOT NULL,
    client_id TEXT NOT NULL,
    kind TEXT NOT NULL,
    made_at INTEGER NOT NULL,           -- Unix time
    delivery_id TEXT,
    note TEXT,
    minutes INTEGER,
    signed_by TEXT,
    edition TEXT,                       -- JSON: the route as the driver saw it
    driver TEXT NOT NULL,
    state TEXT NOT NULL,                -- waiting, applied, conflict or dismissed
    cause TEXT,
    event_id INTEGER,                   -- the change that it made, if any
    UNIQUE (date, vehicle_id, client_id)
);

CREATE INDEX reports_by_delivery ON reports (date, delivery_id);
CREATE INDEX reports_waiting ON reports (id) WHERE state = 'waiting';
CREATE INDEX reports_in_conflict ON reports (id) WHERE state = 'conflict';

CREATE TABLE proofs ( -- not undoable
    report_id INTEGER PRIMARY KEY REFERENCES reports ON DELETE CASCADE,
    signature BLOB,                     -- PNG
    photo BLOB                          -- JPEG
);

-- Each route as it was planned when its vehicle left. ETAs are judged against it, and learning reads it.
CREATE TABLE forecasts (
    date TEXT NOT NULL,
    route_id TEXT NOT NULL REFERENCES routes (id) ON DELETE CASCADE,
    position INTEGER NOT NULL,          -- 0 is the start, from the first loading to the departure
    kind TEXT NOT NULL,                 -- start, end, or that of a stop
    eta_s INTEGER NOT NULL,
    departure_s INTEGER NOT NULL,
    drive_s INTEGER NOT NULL,           -- from the row before, without the hour's traffic
    opens_s INTEGER NOT NULL,           -- of the window that it aims at
    delivery_id TEXT,
    door TEXT,
    stated INTEGER NOT NULL,            -- the order has a service time of its own
    PRIMARY KEY (route_id, position),
    FOREIGN KEY (date, delivery_id) REFERENCES deliveries ON DELETE CASCADE
) WITHOUT ROWID;

CREATE INDEX forecasts_by_delivery ON forecasts (date, delivery_id);

-- What had been learned from earlier dates when this one was planned.
CREATE TABLE estimates (
    date TEXT NOT NULL PRIMARY KEY REFERENCES plans (date) ON DELETE CASCADE,
    figures TEXT NOT NULL -- JSON
) WITHOUT ROWID;

-- A place is in a zone if it is in one of its polygons or has one of its postcodes.
CREATE TABLE zones (
    id TEXT NOT NULL PRIMARY KEY,
    polygons TEXT NOT NULL, -- JSON: each an outline and then its holes, as [[lat, lon]]
    postcodes TEXT NOT NULL -- JSON
);
