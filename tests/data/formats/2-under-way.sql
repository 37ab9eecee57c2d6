-- Written by routedesk 0.2.0: two closed days with carried orders and proofs, and a third under way. It must not change.
PRAGMA application_id = 1380209483;
PRAGMA user_version = 2;
CREATE TABLE depots (
    id TEXT NOT NULL PRIMARY KEY,
    name TEXT,
    lat REAL NOT NULL,
    lon REAL NOT NULL,
    load_min REAL NOT NULL DEFAULT 0,
    sample INTEGER NOT NULL DEFAULT 0
);
INSERT INTO depots VALUES ('D', NULL, 47.141, 9.521, 0.0, 0);
CREATE TABLE vehicles (
    id TEXT NOT NULL PRIMARY KEY,
    depot_id TEXT NOT NULL REFERENCES depots,
    capacity_kg REAL,
    capacity_units INTEGER,
    shift_start INTEGER NOT NULL,
    shift_end INTEGER NOT NULL,
    active INTEGER NOT NULL DEFAULT 1,
    driver TEXT,
    skills TEXT NOT NULL DEFAULT '[]', -- JSON
    break_min REAL,
    break_start INTEGER,
    break_end INTEGER,
    max_work_min REAL,
    max_trips INTEGER NOT NULL DEFAULT 1,
    returns_to_depot INTEGER NOT NULL DEFAULT 1,
    capacities TEXT NOT NULL DEFAULT '[]', -- JSON [[name, value]]
    cost_fixed REAL, -- NULL: the setting, like the next two
    cost_per_km REAL,
    cost_per_hour REAL,
    max_stops INTEGER,
    max_km REAL,
    speed_factor REAL NOT NULL DEFAULT 1,
    start_lat REAL, -- NULL: the depot
    start_lon REAL,
    end_lat REAL,
    end_lon REAL,
    zones TEXT NOT NULL DEFAULT '[]', -- JSON; none: it may go anywhere
    sample INTEGER NOT NULL DEFAULT 0
);
INSERT INTO vehicles VALUES ('A', 'D', 100.0, NULL, 28800, 61200, 1, 'Iván', '[]', NULL, NULL, NULL, NULL, 1, 1, '[]', NULL, NULL, NULL, NULL, NULL, 1.0, NULL, NULL, NULL, NULL, '[]', 0);
CREATE TABLE zones (
    id TEXT NOT NULL PRIMARY KEY,
    polygons TEXT NOT NULL, -- JSON: each an outline and then its holes, as [[lat, lon]]
    postcodes TEXT NOT NULL -- JSON
);
CREATE TABLE vehicle_days (
    date TEXT NOT NULL,
    vehicle_id TEXT NOT NULL REFERENCES vehicles ON DELETE CASCADE,
    shift_start INTEGER,
    shift_end INTEGER,
    active INTEGER,
    max_work_min REAL,
    max_trips INTEGER,
    driver TEXT,
    PRIMARY KEY (date, vehicle_id)
) WITHOUT ROWID;
CREATE TABLE outages (
    vehicle_id TEXT NOT NULL REFERENCES vehicles ON DELETE CASCADE,
    since TEXT NOT NULL,
    until TEXT, -- NULL: until put back
    reason TEXT,
    PRIMARY KEY (vehicle_id, since)
) WITHOUT ROWID;
CREATE TABLE deliveries (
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
    status TEXT NOT NULL DEFAULT 'pending' CHECK (
        status = 'pending' OR status = 'assigned' OR status = 'in_transit'
        OR status = 'delivered' OR status = 'failed' OR status = 'cancelled'
    ),
    attempt INTEGER NOT NULL DEFAULT 1,
    started_s INTEGER, -- when it went in transit
    status_note TEXT, -- of a cancellation, or from the date before; an attempt has its own
    pinned_vehicle_id TEXT REFERENCES vehicles,
    aboard_vehicle_id TEXT REFERENCES vehicles, -- NULL: the parcel is at a depot
    forced INTEGER NOT NULL DEFAULT 0, -- placed by hand although it breaks a constraint
    carried_from TEXT, -- the date of the attempt before
    carried_to TEXT, -- the date to which closing the day carried it
    sample INTEGER NOT NULL DEFAULT 0,
    promised INTEGER NOT NULL DEFAULT 0, -- committed, so planning leaves any other out first
    not_before_s INTEGER, -- the promised ETA, while the orders that were to come before it are unplanned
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
    standing_id TEXT, -- the standing order that it is a copy of, which may have gone since
    PRIMARY KEY (date, id)
) WITHOUT ROWID;
INSERT INTO deliveries VALUES ('2027-03-15', 'BIG', 'Weir 4', 47.18, 9.51, 500.0, 1, '[]', NULL, 0, '[]', NULL, NULL, 'Mill', NULL, NULL, NULL, 'pending', 1, NULL, NULL, NULL, NULL, 0, NULL, '2027-03-16', 0, 0, NULL, 'delivery', NULL, NULL, NULL, '[]', NULL, '[]', '[]', '[]', '[]', NULL, NULL, NULL, NULL);
INSERT INTO deliveries VALUES ('2027-03-15', 'K1', 'Mill Lane 1', 47.15, 9.51, 5.0, 1, '[]', NULL, 0, '[]', NULL, NULL, 'Inn', NULL, NULL, NULL, 'delivered', 1, 28800, NULL, NULL, NULL, 0, NULL, NULL, 0, 0, NULL, 'delivery', NULL, NULL, NULL, '[]', NULL, '[]', '[]', '[]', '[]', NULL, NULL, NULL, NULL);
INSERT INTO deliveries VALUES ('2027-03-15', 'K2', 'Quay 2', 47.16, 9.51, 5.0, 1, '[]', NULL, 0, '[]', NULL, NULL, 'School', NULL, NULL, NULL, 'failed', 1, 28800, NULL, NULL, NULL, 0, NULL, '2027-03-16', 0, 0, NULL, 'delivery', NULL, NULL, NULL, '[]', NULL, '[]', '[]', '[]', '[]', NULL, NULL, NULL, NULL);
INSERT INTO deliveries VALUES ('2027-03-15', 'K3', 'Square 3', 47.17, 9.51, 5.0, 1, '[]', NULL, 0, '[]', NULL, NULL, 'Café', NULL, NULL, NULL, 'failed', 1, 28800, NULL, NULL, NULL, 0, NULL, '2027-03-16', 0, 0, NULL, 'delivery', NULL, NULL, NULL, '[]', NULL, '[]', '[]', '[]', '[]', NULL, NULL, NULL, NULL);
INSERT INTO deliveries VALUES ('2027-03-16', 'BIG', 'Weir 4', 47.18, 9.51, 500.0, 1, '[]', NULL, 0, '[]', NULL, NULL, 'Mill', NULL, NULL, NULL, 'pending', 1, NULL, NULL, NULL, NULL, 0, '2027-03-15', '2027-03-17', 0, 0, NULL, 'delivery', NULL, NULL, NULL, '[]', NULL, '[]', '[]', '[]', '[]', NULL, NULL, NULL, NULL);
INSERT INTO deliveries VALUES ('2027-03-16', 'K2', 'Quay 2', 47.16, 9.51, 5.0, 1, '[]', NULL, 0, '[]', NULL, NULL, 'School', '555 0102', NULL, NULL, 'failed', 2, 28800, NULL, NULL, NULL, 0, '2027-03-15', '2027-03-17', 0, 0, NULL, 'delivery', NULL, NULL, NULL, '[]', NULL, '[]', '[]', '[]', '[]', NULL, NULL, NULL, NULL);
INSERT INTO deliveries VALUES ('2027-03-16', 'K3', 'Ring 9', 47.12, 9.52, 7.0, 1, '[]', NULL, 0, '[]', NULL, NULL, 'Garage', NULL, NULL, NULL, 'delivered', 1, 28800, NULL, NULL, NULL, 0, NULL, NULL, 0, 0, NULL, 'delivery', NULL, NULL, NULL, '[]', NULL, '[]', '[]', '[]', '[]', NULL, NULL, NULL, NULL);
INSERT INTO deliveries VALUES ('2027-03-16', 'K3-2027-03-15', 'Square 3', 47.17, 9.51, 5.0, 1, '[]', NULL, 0, '[]', NULL, NULL, 'Café', NULL, NULL, NULL, 'delivered', 2, 28800, NULL, NULL, NULL, 0, '2027-03-15', NULL, 0, 0, NULL, 'delivery', NULL, NULL, NULL, '[]', NULL, '[]', '[]', '[]', '[]', NULL, NULL, NULL, NULL);
INSERT INTO deliveries VALUES ('2027-03-17', 'BIG', 'Weir 4', 47.18, 9.51, 500.0, 1, '[]', NULL, 0, '[]', NULL, NULL, 'Mill', NULL, NULL, NULL, 'pending', 1, NULL, NULL, NULL, NULL, 0, '2027-03-16', NULL, 0, 0, NULL, 'delivery', NULL, NULL, NULL, '[]', NULL, '[]', '[]', '[]', '[]', NULL, NULL, NULL, NULL);
INSERT INTO deliveries VALUES ('2027-03-17', 'K2', 'Quay 2', 47.16, 9.51, 5.0, 1, '[]', NULL, 0, '[]', NULL, NULL, 'School', '555 0102', NULL, NULL, 'in_transit', 3, 28800, 'Closed again', NULL, 'A', 0, '2027-03-16', NULL, 0, 0, NULL, 'delivery', NULL, NULL, NULL, '[]', NULL, '[]', '[]', '[]', '[]', NULL, NULL, NULL, NULL);
INSERT INTO deliveries VALUES ('2027-03-17', 'R', 'Hill 5', 47.145, 9.52, 3.0, 1, '[]', NULL, 0, '[]', NULL, NULL, 'Hotel', NULL, NULL, NULL, 'delivered', 1, 28800, NULL, NULL, NULL, 0, NULL, NULL, 0, 0, NULL, 'delivery', NULL, NULL, NULL, '[]', NULL, '[]', '[]', '[]', '[]', NULL, NULL, NULL, 'R');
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
INSERT INTO attempts VALUES ('2027-03-15', 'K1', 1, 'delivered', 30600, NULL, 'reported', NULL, 'A', NULL, 'Iván');
INSERT INTO attempts VALUES ('2027-03-15', 'K2', 1, 'failed', 31500, NULL, 'reported', NULL, 'A', 'Closed', 'Iván');
INSERT INTO attempts VALUES ('2027-03-15', 'K3', 1, 'failed', 32400, NULL, 'reported', NULL, 'A', 'Shop shut', 'Iván');
INSERT INTO attempts VALUES ('2027-03-16', 'K2', 1, 'failed', 31800, NULL, 'reported', NULL, 'A', 'Closed again', 'Iván');
INSERT INTO attempts VALUES ('2027-03-16', 'K3', 1, 'delivered', 30600, NULL, 'reported', NULL, 'A', NULL, 'Iván');
INSERT INTO attempts VALUES ('2027-03-16', 'K3-2027-03-15', 1, 'delivered', 33000, NULL, 'reported', NULL, 'A', NULL, 'Iván');
INSERT INTO attempts VALUES ('2027-03-17', 'R', 1, 'delivered', 29280, NULL, 'reported', NULL, 'A', NULL, 'Iván');
CREATE TABLE standing_orders (
    id TEXT NOT NULL PRIMARY KEY,
    weekdays TEXT NOT NULL, -- JSON, such as ["mon","wed"]
    from_date TEXT,
    until TEXT,
    skip_dates TEXT NOT NULL, -- JSON
    fields TEXT NOT NULL -- JSON
) WITHOUT ROWID;
INSERT INTO standing_orders VALUES ('R', '["wed","thu"]', NULL, NULL, '[]', '{"address":"Hill 5","lat":47.145,"lon":9.52,"weight_kg":3.0,"customer":"Hotel"}');
CREATE TABLE standing_days (
    date TEXT NOT NULL PRIMARY KEY,
    standing_ids TEXT NOT NULL -- JSON
) WITHOUT ROWID;
INSERT INTO standing_days VALUES ('2027-03-17', '["R"]');
CREATE TABLE settings (
    name TEXT NOT NULL PRIMARY KEY,
    value TEXT NOT NULL -- JSON
) WITHOUT ROWID;
INSERT INTO settings VALUES ('timezone', '"Europe/Vaduz"');
CREATE TABLE revisions ( -- not undoable
    date TEXT NOT NULL PRIMARY KEY,
    revision INTEGER NOT NULL
) WITHOUT ROWID;
INSERT INTO revisions VALUES ('2027-03-15', 6);
INSERT INTO revisions VALUES ('2027-03-16', 8);
INSERT INTO revisions VALUES ('2027-03-17', 3);
CREATE TABLE events ( -- not undoable
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at TEXT NOT NULL, -- local date and time
    actor TEXT NOT NULL,
    by_host INTEGER NOT NULL,
    tool TEXT NOT NULL,
    summary TEXT NOT NULL,
    undoes INTEGER, -- the event that this one reverted
    undone_by INTEGER
);
INSERT INTO events VALUES (1, '2027-03-15T07:00:00', 'console', 0, 'update_settings', 'Changed the settings: timezone', NULL, NULL);
INSERT INTO events VALUES (2, '2027-03-15T07:00:00', 'console', 0, 'save_depots', 'Added depot D', NULL, NULL);
INSERT INTO events VALUES (3, '2027-03-15T07:00:00', 'console', 0, 'save_vehicles', 'Added vehicle A', NULL, NULL);
INSERT INTO events VALUES (4, '2027-03-15T07:00:00', 'console', 0, 'import_table', 'Imported 4 deliveries for 2027-03-15', NULL, NULL);
INSERT INTO events VALUES (5, '2027-03-15T07:00:00', 'console', 0, 'plan_routes', 'Planned 2027-03-15: 3 deliveries on 1 route, 8.9 km, 1 unassigned', NULL, NULL);
INSERT INTO events VALUES (6, '2027-03-15T08:30:00', 'Iván', 1, 'driver_report', 'K1 delivered, signed by Ida', NULL, NULL);
INSERT INTO events VALUES (7, '2027-03-15T08:45:00', 'Iván', 1, 'driver_report', 'K2 failed: Closed', NULL, NULL);
INSERT INTO events VALUES (8, '2027-03-15T09:00:00', 'Iván', 1, 'driver_report', 'K3 failed: Shop shut', NULL, NULL);
INSERT INTO events VALUES (9, '2027-03-15T09:00:00', 'console', 0, 'import_table', 'Imported 1 delivery for 2027-03-16', NULL, NULL);
INSERT INTO events VALUES (10, '2027-03-15T18:00:00', 'console', 0, 'close_day', 'Closed 2027-03-15: 3 deliveries carried to 2027-03-16', NULL, NULL);
INSERT INTO events VALUES (11, '2027-03-15T18:00:00', 'console', 0, 'save_deliveries', 'Changed delivery K2 on 2027-03-16', NULL, NULL);
INSERT INTO events VALUES (12, '2027-03-15T18:00:00', 'console', 0, 'plan_routes', 'Planned 2027-03-16: 3 deliveries on 1 route, 14.7 km, 1 unassigned; 2 of 2 with their usual driver', NULL, NULL);
INSERT INTO events VALUES (13, '2027-03-16T08:30:00', 'Iván', 1, 'driver_report', 'K3 delivered, signed by Gus', NULL, NULL);
INSERT INTO events VALUES (14, '2027-03-16T08:50:00', 'Iván', 1, 'driver_report', 'K2 failed: Closed again', NULL, NULL);
INSERT INTO events VALUES (15, '2027-03-16T09:10:00', 'Iván', 1, 'driver_report', 'K3-2027-03-15 delivered, signed by Cleo', NULL, NULL);
INSERT INTO events VALUES (16, '2027-03-16T18:00:00', 'console', 0, 'close_day', 'Closed 2027-03-16: 2 deliveries carried to 2027-03-17', NULL, NULL);
INSERT INTO events VALUES (17, '2027-03-16T18:00:00', 'console', 0, 'save_standing_orders', 'Added standing order R', NULL, NULL);
INSERT INTO events VALUES (18, '2027-03-16T18:00:00', 'console', 0, 'plan_routes', 'Planned 2027-03-17: 2 deliveries on 1 route, 5.9 km, 1 unassigned; 1 standing order added; 1 of 1 with their usual driver', NULL, NULL);
INSERT INTO events VALUES (19, '2027-03-17T08:08:00', 'Iván', 1, 'driver_report', 'R delivered', NULL, NULL);
CREATE TABLE event_dates ( -- not undoable
    event_id INTEGER NOT NULL REFERENCES events ON DELETE CASCADE,
    date TEXT NOT NULL,
    revision INTEGER NOT NULL,
    PRIMARY KEY (event_id, date)
) WITHOUT ROWID;
INSERT INTO event_dates VALUES (4, '2027-03-15', 1);
INSERT INTO event_dates VALUES (5, '2027-03-15', 2);
INSERT INTO event_dates VALUES (6, '2027-03-15', 3);
INSERT INTO event_dates VALUES (7, '2027-03-15', 4);
INSERT INTO event_dates VALUES (8, '2027-03-15', 5);
INSERT INTO event_dates VALUES (10, '2027-03-15', 6);
INSERT INTO event_dates VALUES (9, '2027-03-16', 1);
INSERT INTO event_dates VALUES (10, '2027-03-16', 2);
INSERT INTO event_dates VALUES (11, '2027-03-16', 3);
INSERT INTO event_dates VALUES (12, '2027-03-16', 4);
INSERT INTO event_dates VALUES (13, '2027-03-16', 5);
INSERT INTO event_dates VALUES (14, '2027-03-16', 6);
INSERT INTO event_dates VALUES (15, '2027-03-16', 7);
INSERT INTO event_dates VALUES (16, '2027-03-16', 8);
INSERT INTO event_dates VALUES (16, '2027-03-17', 1);
INSERT INTO event_dates VALUES (18, '2027-03-17', 2);
INSERT INTO event_dates VALUES (19, '2027-03-17', 3);
CREATE TABLE journals ( -- not undoable
    event_id INTEGER PRIMARY KEY REFERENCES events ON DELETE CASCADE,
    changes BLOB NOT NULL
);
CREATE TABLE plans (
    date TEXT NOT NULL PRIMARY KEY,
    objective TEXT NOT NULL,
    traffic_factor REAL NOT NULL,
    engine TEXT NOT NULL,
    distance_source TEXT NOT NULL,
    extra_m INTEGER NOT NULL,           -- what the balanced objective added
    assumed_g INTEGER NOT NULL,         -- stands in for an unknown weight until the day is planned again
    planned_revision INTEGER NOT NULL,  -- of the latest plan_routes
    closed INTEGER NOT NULL,
    ended INTEGER NOT NULL DEFAULT 0,   -- it was changed as a past date, so it is never in progress again
    max_late_s INTEGER NOT NULL DEFAULT 0,
    max_overtime_s INTEGER NOT NULL DEFAULT 0,
    settings TEXT NOT NULL DEFAULT '[]', -- JSON [[name, value]]: those that its times rest on
    traffic TEXT NOT NULL DEFAULT '[]', -- JSON: the factor of each hour that passes, stated or learned
    night TEXT NOT NULL DEFAULT '[]',   -- JSON: the shifts by which windows in the small hours were settled
    clock_change TEXT NOT NULL DEFAULT '[]' -- JSON [when, by how much], if the clocks change
) WITHOUT ROWID;
INSERT INTO plans VALUES ('2027-03-15', 'cost', 1.0, 'savings', 'straight_line', 0, 128750, 2, 1, 0, 0, 0, '[["cost_fixed",20],["cost_per_km",0.4],["cost_per_hour",25],["detour_factor",1.3],["learning",true],["service_min",5],["speed_kmh",30]]', '[]', '[]', '[]');
INSERT INTO plans VALUES ('2027-03-16', 'cost', 1.0, 'savings', 'straight_line', 0, 129250, 4, 1, 0, 0, 0, '[["cost_fixed",20],["cost_per_km",0.4],["cost_per_hour",25],["detour_factor",1.3],["learning",true],["service_min",5],["speed_kmh",30]]', '[]', '[]', '[]');
INSERT INTO plans VALUES ('2027-03-17', 'cost', 1.0, 'savings', 'straight_line', 0, 169334, 2, 0, 0, 0, 0, '[["cost_fixed",20],["cost_per_km",0.4],["cost_per_hour",25],["detour_factor",1.3],["learning",true],["service_min",5],["speed_kmh",30]]', '[]', '[]', '[]');
CREATE TABLE routes (
    id TEXT NOT NULL PRIMARY KEY,
    date TEXT NOT NULL REFERENCES plans (date) ON DELETE CASCADE,
    vehicle_id TEXT NOT NULL REFERENCES vehicles (id) ON DELETE CASCADE,
    begin_s INTEGER NOT NULL,           -- work begins, with the first loading
    departure_s INTEGER NOT NULL,
    return_s INTEGER NOT NULL,
    distance_m INTEGER NOT NULL,
    start_g INTEGER NOT NULL,
    start_units INTEGER NOT NULL,
    peak_g INTEGER NOT NULL,
    peak_units INTEGER NOT NULL,
    fullness REAL,                      -- the greatest load as a share of the capacity, if there is one
    start_lat REAL NOT NULL DEFAULT 0,
    start_lon REAL NOT NULL DEFAULT 0,
    cost REAL NOT NULL DEFAULT 0,
    default_rates INTEGER NOT NULL DEFAULT 1, -- the cost rests on a rate that the user has not given
    peak_amounts TEXT NOT NULL DEFAULT '[]', -- JSON [[name, value]]
    depot_id TEXT NOT NULL REFERENCES depots,
    vehicle TEXT NOT NULL DEFAULT '{}', -- JSON, like `depot`: the record when the route was last timed
    depot TEXT NOT NULL DEFAULT '{}',
    setbacks TEXT NOT NULL DEFAULT '[]', -- JSON [[kind, text]]
    violations TEXT NOT NULL,           -- JSON [[cause, amount, dimension, allowed]], those that belong to no one stop
    locked INTEGER NOT NULL,
    void_issue INTEGER NOT NULL,        -- sheets up to this issue no longer mean that the route has left
    -- Once the route has left: why that is known, and where and when the rest of it starts.
    left_by TEXT,                       -- dispatched, reported or sheet
    from_lat REAL NOT NULL,
    from_lon REAL NOT NULL,
    from_s INTEGER NOT NULL,
    from_m INTEGER NOT NULL,            -- driven between the last finished stop and that place
    rested INTEGER NOT NULL,
    stranded INTEGER NOT NULL,
    UNIQUE (date, vehicle_id)
) WITHOUT ROWID;
INSERT INTO routes VALUES ('2027-03-15-A', '2027-03-15', 'A', 28800, 28800, 32920, 8913, 15000, 3, 15000, 3, 0.15, 47.141, 9.521, 52.18, 1, '[]', 'D', '{"id": "A", "depot_id": "D", "capacity_kg": 100.0, "capacity_units": null, "shift_start": 28800, "shift_end": 61200, "active": 1, "driver": "Iv\u00e1n", "skills": [], "break_min": null, "break_start": null, "break_end": null, "max_work_min": null, "max_trips": 1, "returns_to_depot": 1, "sample": 0, "capacities": [], "cost_fixed": null, "cost_per_km": null, "cost_per_hour": null, "max_stops": null, "max_km": null, "speed_factor": 1.0, "start_lat": null, "start_lon": null, "end_lat": null, "end_lon": null, "zones": []}', '{"id": "D", "name": null, "lat": 47.141, "lon": 9.521, "load_min": 0.0, "sample": 0}', '[]', '[]', 0, 0, 'reported', 47.17, 9.51, 32400, 0, 0, 0);
INSERT INTO routes VALUES ('2027-03-16-A', '2027-03-16', 'A', 28800, 28800, 33520, 14677, 17000, 3, 17000, 3, 0.17, 47.141, 9.521, 58.65, 1, '[]', 'D', '{"id": "A", "depot_id": "D", "capacity_kg": 100.0, "capacity_units": null, "shift_start": 28800, "shift_end": 61200, "active": 1, "driver": "Iv\u00e1n", "skills": [], "break_min": null, "break_start": null, "break_end": null, "max_work_min": null, "max_trips": 1, "returns_to_depot": 1, "sample": 0, "capacities": [], "cost_fixed": null, "cost_per_km": null, "cost_per_hour": null, "max_stops": null, "max_km": null, "speed_factor": 1.0, "start_lat": null, "start_lon": null, "end_lat": null, "end_lon": null, "zones": []}', '{"id": "D", "name": null, "lat": 47.141, "lon": 9.521, "load_min": 0.0, "sample": 0}', '[]', '[]', 0, 0, 'reported', 47.17, 9.51, 33000, 0, 0, 0);
INSERT INTO routes VALUES ('2027-03-17-A', '2027-03-17', 'A', 28800, 28800, 30221, 5920, 8000, 2, 8000, 2, 0.08, 47.141, 9.521, 32.24, 1, '[]', 'D', '{"id": "A", "depot_id": "D", "capacity_kg": 100.0, "capacity_units": null, "shift_start": 28800, "shift_end": 61200, "active": 1, "driver": "Iv\u00e1n", "skills": [], "break_min": null, "break_start": null, "break_end": null, "max_work_min": null, "max_trips": 1, "returns_to_depot": 1, "sample": 0, "capacities": [], "cost_fixed": null, "cost_per_km": null, "cost_per_hour": null, "max_stops": null, "max_km": null, "speed_factor": 1.0, "start_lat": null, "start_lon": null, "end_lat": null, "end_lon": null, "zones": []}', '{"id": "D", "name": null, "lat": 47.141, "lon": 9.521, "load_min": 0.0, "sample": 0}', '[]', '[]', 0, 0, 'reported', 47.145, 9.52, 29280, 0, 0, 0);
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
    cumulative_g INTEGER NOT NULL,
    cumulative_units INTEGER NOT NULL,
    aboard_g INTEGER NOT NULL,
    aboard_units INTEGER NOT NULL,
    trip INTEGER NOT NULL,              -- 1 is loaded before departure; each load or handover starts the next.
                                        -- 0: nothing for this stop is loaded at a depot or handover
    state TEXT NOT NULL DEFAULT 'ahead', -- done; presumed, when it was due and nothing is reported; or ahead
    attempt INTEGER,                    -- the number of the attempt that a done stop shows
    violations TEXT NOT NULL,           -- JSON, as in routes
    PRIMARY KEY (route_id, position),
    FOREIGN KEY (date, delivery_id) REFERENCES deliveries ON DELETE CASCADE
) WITHOUT ROWID;
INSERT INTO stops VALUES ('2027-03-15', '2027-03-15-A', 1, 'delivery', 'K1', NULL, 47.15, 9.51, 30300, 30300, 30600, 1692, 5000, 1, 10000, 2, 1, 'done', 1, '[]');
INSERT INTO stops VALUES ('2027-03-15', '2027-03-15-A', 2, 'delivery', 'K2', NULL, 47.16, 9.51, 31200, 31200, 31500, 1446, 5000, 1, 10000, 2, 1, 'done', 1, '[]');
INSERT INTO stops VALUES ('2027-03-15', '2027-03-15-A', 3, 'delivery', 'K3', NULL, 47.17, 9.51, 32100, 32100, 32400, 1446, 5000, 1, 10000, 2, 1, 'done', 1, '[]');
INSERT INTO stops VALUES ('2027-03-16', '2027-03-16-A', 1, 'delivery', 'K3', NULL, 47.12, 9.52, 30300, 30300, 30600, 3037, 7000, 1, 10000, 2, 1, 'done', 1, '[]');
INSERT INTO stops VALUES ('2027-03-16', '2027-03-16-A', 2, 'delivery', 'K2', NULL, 47.16, 9.51, 31500, 31500, 31800, 5865, 7000, 1, 10000, 2, 1, 'done', 1, '[]');
INSERT INTO stops VALUES ('2027-03-16', '2027-03-16-A', 3, 'delivery', 'K3-2027-03-15', NULL, 47.17, 9.51, 32700, 32700, 33000, 1446, 12000, 2, 5000, 1, 1, 'done', 1, '[]');
INSERT INTO stops VALUES ('2027-03-17', '2027-03-17-A', 1, 'delivery', 'R', NULL, 47.145, 9.52, 28980, 28980, 29280, 587, 3000, 1, 5000, 1, 1, 'done', 1, '[]');
INSERT INTO stops VALUES ('2027-03-17', '2027-03-17-A', 2, 'delivery', 'K2', NULL, 47.16, 9.51, 29566, 29566, 29866, 2381, 8000, 2, 0, 0, 1, 'ahead', NULL, '[]');
CREATE TABLE unassigned (
    date TEXT NOT NULL,
    delivery_id TEXT NOT NULL,
    reason_code TEXT NOT NULL,
    reason TEXT NOT NULL,
    stale INTEGER NOT NULL,             -- room or vehicles have changed since it was found
    PRIMARY KEY (date, delivery_id),
    FOREIGN KEY (date, delivery_id) REFERENCES deliveries ON DELETE CASCADE
) WITHOUT ROWID;
INSERT INTO unassigned VALUES ('2027-03-15', 'BIG', 'too_heavy', 'It is 500 kg, 400 kg more than the largest vehicle allowed takes (A, 100 kg).', 0);
INSERT INTO unassigned VALUES ('2027-03-16', 'BIG', 'too_heavy', 'It is 500 kg, 400 kg more than the largest vehicle allowed takes (A, 100 kg).', 0);
INSERT INTO unassigned VALUES ('2027-03-17', 'BIG', 'too_heavy', 'It is 500 kg, 400 kg more than the largest vehicle allowed takes (A, 100 kg).', 0);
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
INSERT INTO forecasts VALUES ('2027-03-15', '2027-03-15-A', 0, 'start', 28800, 28800, 0, 0, NULL, NULL, 0);
INSERT INTO forecasts VALUES ('2027-03-15', '2027-03-15-A', 1, 'delivery', 29004, 29304, 204, 0, 'K1', '47.1500,9.5100', 0);
INSERT INTO forecasts VALUES ('2027-03-15', '2027-03-15-A', 2, 'delivery', 29478, 29778, 174, 0, 'K2', '47.1600,9.5100', 0);
INSERT INTO forecasts VALUES ('2027-03-15', '2027-03-15-A', 3, 'delivery', 29952, 30252, 174, 0, 'K3', '47.1700,9.5100', 0);
INSERT INTO forecasts VALUES ('2027-03-15', '2027-03-15-A', 4, 'end', 30772, 30772, 0, 0, NULL, NULL, 0);
INSERT INTO forecasts VALUES ('2027-03-16', '2027-03-16-A', 0, 'start', 28800, 28800, 0, 0, NULL, NULL, 0);
INSERT INTO forecasts VALUES ('2027-03-16', '2027-03-16-A', 1, 'delivery', 29165, 29465, 365, 0, 'K3', '47.1200,9.5200', 0);
INSERT INTO forecasts VALUES ('2027-03-16', '2027-03-16-A', 2, 'delivery', 30169, 30469, 704, 0, 'K2', '47.1600,9.5100', 0);
INSERT INTO forecasts VALUES ('2027-03-16', '2027-03-16-A', 3, 'delivery', 30643, 30943, 174, 0, 'K3-2027-03-15', '47.1700,9.5100', 0);
INSERT INTO forecasts VALUES ('2027-03-16', '2027-03-16-A', 4, 'end', 31463, 31463, 0, 0, NULL, NULL, 0);
INSERT INTO forecasts VALUES ('2027-03-17', '2027-03-17-A', 0, 'start', 28800, 28800, 0, 0, NULL, NULL, 0);
INSERT INTO forecasts VALUES ('2027-03-17', '2027-03-17-A', 1, 'delivery', 28871, 29171, 71, 0, 'R', '47.1450,9.5200', 0);
INSERT INTO forecasts VALUES ('2027-03-17', '2027-03-17-A', 2, 'delivery', 29457, 29757, 286, 0, 'K2', '47.1600,9.5100', 0);
INSERT INTO forecasts VALUES ('2027-03-17', '2027-03-17-A', 3, 'end', 30112, 30112, 0, 0, NULL, NULL, 0);
CREATE TABLE estimates (
    date TEXT NOT NULL PRIMARY KEY REFERENCES plans (date) ON DELETE CASCADE,
    figures TEXT NOT NULL -- JSON
) WITHOUT ROWID;
CREATE TABLE sheets ( -- not undoable
    date TEXT NOT NULL,
    vehicle_id TEXT NOT NULL,
    issue INTEGER NOT NULL,             -- counts the times that the sheet went out
    instructions TEXT NOT NULL DEFAULT '[]', -- JSON: the rows of that view, as they were printed
    after_event INTEGER NOT NULL DEFAULT 0,  -- the newest event at the time
    host TEXT,                          -- who issued it; NULL is the dispatcher
    PRIMARY KEY (date, vehicle_id)
) WITHOUT ROWID;
INSERT INTO sheets VALUES ('2027-03-17', 'A', 1, '[[0, "route", 0, 480, "[\"Iv\u00e1n\",1,47141000,9521000,null,null,\"D\",47141000,9521000]"], [1, "delivery R", 0, 481, "[47145000,9520000,1,\"Hill 5\",\"Hotel\",null,null,\"[]\",\"[]\",3000,1,\"[]\",\"[]\",\"[]\",null,\"[]\",\"delivery\",null]"], [2, "delivery K2", 0, 490, "[47160000,9510000,1,\"Quay 2\",\"School\",\"555 0102\",null,\"[]\",\"[]\",5000,1,\"[]\",\"[]\",\"[]\",null,\"[]\",\"delivery\",null]"]]', 18, NULL);
CREATE TABLE maps (
    folder TEXT NOT NULL PRIMARY KEY,
    name TEXT NOT NULL,
    roads INTEGER NOT NULL, -- 0: only its addresses were indexed
    addresses INTEGER NOT NULL,
    south REAL NOT NULL,
    west REAL NOT NULL,
    north REAL NOT NULL,
    east REAL NOT NULL
) WITHOUT ROWID;
CREATE TABLE address_book (
    key TEXT NOT NULL PRIMARY KEY, -- the address without case, accents, punctuation or abbreviations
    address TEXT NOT NULL,
    lat REAL NOT NULL,
    lon REAL NOT NULL
) WITHOUT ROWID;
INSERT INTO address_book VALUES ('hill 5', 'Hill 5', 47.145, 9.52);
INSERT INTO address_book VALUES ('milllane 1', 'Mill Lane 1', 47.15, 9.51);
INSERT INTO address_book VALUES ('quay 2', 'Quay 2', 47.16, 9.51);
INSERT INTO address_book VALUES ('ring 9', 'Ring 9', 47.12, 9.52);
INSERT INTO address_book VALUES ('square 3', 'Square 3', 47.17, 9.51);
INSERT INTO address_book VALUES ('weir 4', 'Weir 4', 47.18, 9.51);
CREATE TABLE geocoder_answers ( -- not undoable
    server TEXT NOT NULL,
    key TEXT NOT NULL,
    answer TEXT NOT NULL, -- JSON
    PRIMARY KEY (server, key)
) WITHOUT ROWID;
CREATE TABLE column_mappings (
    kind TEXT NOT NULL,
    header TEXT NOT NULL,
    mapping TEXT NOT NULL, -- JSON
    PRIMARY KEY (kind, header)
) WITHOUT ROWID;
CREATE TABLE imported_rows (
    date TEXT NOT NULL,
    delivery_id TEXT NOT NULL,
    fields TEXT NOT NULL, -- JSON
    PRIMARY KEY (date, delivery_id),
    FOREIGN KEY (date, delivery_id) REFERENCES deliveries ON DELETE CASCADE
) WITHOUT ROWID;
INSERT INTO imported_rows VALUES ('2027-03-15', 'BIG', '{"customer":"Mill","lat":47.18,"lon":9.51,"weight_kg":500.0,"address":"Weir 4","_sheet":"3bbc101b56","_id":"BIG"}');
INSERT INTO imported_rows VALUES ('2027-03-15', 'K1', '{"customer":"Inn","lat":47.15,"lon":9.51,"weight_kg":5.0,"address":"Mill Lane 1","_sheet":"3bbc101b56","_id":"K1"}');
INSERT INTO imported_rows VALUES ('2027-03-15', 'K2', '{"customer":"School","lat":47.16,"lon":9.51,"weight_kg":5.0,"address":"Quay 2","_sheet":"3bbc101b56","_id":"K2"}');
INSERT INTO imported_rows VALUES ('2027-03-15', 'K3', '{"customer":"Café","lat":47.17,"lon":9.51,"weight_kg":5.0,"address":"Square 3","_sheet":"3bbc101b56","_id":"K3"}');
INSERT INTO imported_rows VALUES ('2027-03-16', 'K3', '{"customer":"Garage","lat":47.12,"lon":9.52,"weight_kg":7.0,"address":"Ring 9","_sheet":"0b6eaef63a","_id":"K3"}');
CREATE TABLE documents (
    account TEXT NOT NULL,
    filename TEXT NOT NULL,
    saved_at TEXT NOT NULL, -- local date and time
    characters INTEGER NOT NULL,
    sample INTEGER NOT NULL DEFAULT 0,
    content TEXT NOT NULL, -- last, so that a listing does not read it
    PRIMARY KEY (account, filename)
);
CREATE TABLE unindexed_documents ( -- not undoable
    account TEXT NOT NULL,
    filename TEXT NOT NULL,
    PRIMARY KEY (account, filename)
) WITHOUT ROWID;
CREATE TABLE passages ( -- not undoable
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    account TEXT NOT NULL,
    filename TEXT NOT NULL,
    number INTEGER NOT NULL, -- from 1 in its document
    english INTEGER NOT NULL,
    section TEXT NOT NULL,
    text TEXT NOT NULL
);
CREATE VIRTUAL TABLE passage_terms USING fts5(terms, tokenize = 'porter ascii');
CREATE TABLE passage_vectors ( -- not undoable
    account TEXT NOT NULL,
    passage_id INTEGER NOT NULL,
    vector BLOB NOT NULL, -- one signed byte a dimension
    PRIMARY KEY (account, passage_id)
) WITHOUT ROWID;
CREATE TABLE hosts ( -- not undoable
    name TEXT NOT NULL PRIMARY KEY,
    version TEXT NOT NULL,
    protocol TEXT NOT NULL,
    last_seen TEXT NOT NULL, -- local date and time
    calls INTEGER NOT NULL
) WITHOUT ROWID;
CREATE TABLE links ( -- not undoable
    key TEXT NOT NULL PRIMARY KEY,
    date TEXT NOT NULL,
    vehicle_id TEXT REFERENCES vehicles ON DELETE CASCADE,
    delivery_id TEXT,
    UNIQUE (vehicle_id, date),
    UNIQUE (date, delivery_id),
    FOREIGN KEY (date, delivery_id) REFERENCES deliveries ON DELETE CASCADE
) WITHOUT ROWID;
INSERT INTO links VALUES ('0GaorKln9VagTrhoi4VGJaXi', '2027-03-16', 'A', NULL);
INSERT INTO links VALUES ('8qoJ2bRb9V7NAS6S3CyH6DGN', '2027-03-17', NULL, 'K2');
INSERT INTO links VALUES ('8zGr0Md4k2I0qvvZwRaK2haa', '2027-03-16', NULL, 'K2');
INSERT INTO links VALUES ('ApVQ6EFM0qa7nfFEp7ZEiqye', '2027-03-15', NULL, 'BIG');
INSERT INTO links VALUES ('FXj0VSBTpZFRyxbaoE98GFaD', '2027-03-15', 'A', NULL);
INSERT INTO links VALUES ('Jmem1EDqYMD0TGFZuVZa2jdb', '2027-03-17', 'A', NULL);
INSERT INTO links VALUES ('LAxirGKNGP4QzuTk7kQObKL1', '2027-03-16', NULL, 'K3');
INSERT INTO links VALUES ('W65dIMAJbJEMdqOXoentSHm5', '2027-03-15', NULL, 'K3');
INSERT INTO links VALUES ('WGk1MhVfriJO1soQZmCNA7gx', '2027-03-16', NULL, 'BIG');
INSERT INTO links VALUES ('aAdTAabuKsnkXSfye5bL85wL', '2027-03-16', NULL, 'K3-2027-03-15');
INSERT INTO links VALUES ('cxZypVyRhUaMabBKRYDV5owR', '2027-03-15', NULL, 'K1');
INSERT INTO links VALUES ('l7jbtSriXvJM85sePRFpAAa1', '2027-03-17', NULL, 'BIG');
INSERT INTO links VALUES ('nh99FN9TpbZoy5fcJMDVg0wF', '2027-03-15', NULL, 'K2');
INSERT INTO links VALUES ('rJoEbc4DYGJjZ8xWCPyVmvbS', '2027-03-17', NULL, 'R');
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
INSERT INTO reports VALUES (1, '2027-03-15', 'A', '1', 'delivered', 1805095800, 'K1', NULL, NULL, 'Ida', NULL, 'Iván', 'applied', NULL, 6);
INSERT INTO reports VALUES (2, '2027-03-15', 'A', '2', 'failed', 1805096700, 'K2', 'Closed', NULL, NULL, NULL, 'Iván', 'applied', NULL, 7);
INSERT INTO reports VALUES (3, '2027-03-15', 'A', '3', 'failed', 1805097600, 'K3', 'Shop shut', NULL, NULL, NULL, 'Iván', 'applied', NULL, 8);
INSERT INTO reports VALUES (4, '2027-03-16', 'A', '4', 'delivered', 1805182200, 'K3', NULL, NULL, 'Gus', NULL, 'Iván', 'applied', NULL, 13);
INSERT INTO reports VALUES (5, '2027-03-16', 'A', '5', 'failed', 1805183400, 'K2', 'Closed again', NULL, NULL, NULL, 'Iván', 'applied', NULL, 14);
INSERT INTO reports VALUES (6, '2027-03-16', 'A', '6', 'delivered', 1805184600, 'K3-2027-03-15', NULL, NULL, 'Cleo', NULL, 'Iván', 'applied', NULL, 15);
INSERT INTO reports VALUES (7, '2027-03-17', 'A', '7', 'delivered', 1805267280, 'R', NULL, NULL, NULL, NULL, 'Iván', 'applied', NULL, 19);
CREATE TABLE proofs ( -- not undoable
    report_id INTEGER PRIMARY KEY REFERENCES reports ON DELETE CASCADE,
    signature BLOB,                     -- PNG
    photo BLOB                          -- JPEG
);
INSERT INTO proofs VALUES (1, X'89504E470D0A1A0A0000000D494844520000000800000004080000000096A6212C0000001049444154789C63FCCF00014C0C381900239101074D4B8D2E0000000049454E44AE426082', NULL);
INSERT INTO proofs VALUES (4, X'89504E470D0A1A0A0000000D494844520000000800000004080000000096A6212C0000001049444154789C63FCCF00014C0C381900239101074D4B8D2E0000000049454E44AE426082', NULL);
INSERT INTO proofs VALUES (6, X'89504E470D0A1A0A0000000D494844520000000800000004080000000096A6212C0000001049444154789C63FCCF00014C0C381900239101074D4B8D2E0000000049454E44AE426082', NULL);
CREATE INDEX deliveries_by_date ON deliveries (date);
CREATE INDEX deliveries_by_id ON deliveries (id);
CREATE INDEX deliveries_unfinished ON deliveries (date)
    WHERE status IN ('pending', 'assigned', 'in_transit') AND carried_to IS NULL;
CREATE INDEX deliveries_sample ON deliveries (date) WHERE sample;
CREATE INDEX deliveries_by_depot ON deliveries (depot_id) WHERE depot_id IS NOT NULL;
CREATE INDEX deliveries_pinned ON deliveries (pinned_vehicle_id) WHERE pinned_vehicle_id IS NOT NULL;
CREATE INDEX deliveries_aboard ON deliveries (aboard_vehicle_id) WHERE aboard_vehicle_id IS NOT NULL;
CREATE INDEX event_dates_by_date ON event_dates (date, revision);
CREATE INDEX routes_by_vehicle ON routes (vehicle_id);
CREATE INDEX stops_by_delivery ON stops (date, delivery_id);
CREATE INDEX stops_by_source ON stops (source_id) WHERE source_id IS NOT NULL;
CREATE INDEX forecasts_by_delivery ON forecasts (date, delivery_id);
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
CREATE INDEX deliveries_by_account ON deliveries (account, date) WHERE account IS NOT NULL;
CREATE INDEX passages_by_document ON passages (account, filename);
CREATE INDEX passages_by_account ON passages (account, id, english);
CREATE TRIGGER document_added AFTER INSERT ON documents BEGIN
    INSERT INTO unindexed_documents VALUES (new.account, new.filename);
END;
CREATE TRIGGER document_changed AFTER UPDATE OF content ON documents WHEN old.content != new.content BEGIN
    DELETE FROM passages WHERE account = old.account AND filename = old.filename;
    INSERT INTO unindexed_documents VALUES (new.account, new.filename) ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER document_removed AFTER DELETE ON documents BEGIN
    DELETE FROM passages WHERE account = old.account AND filename = old.filename;
    DELETE FROM unindexed_documents WHERE account = old.account AND filename = old.filename;
END;
CREATE TRIGGER passage_removed AFTER DELETE ON passages BEGIN
    DELETE FROM passage_terms WHERE rowid = old.id;
    DELETE FROM passage_vectors WHERE account = old.account AND passage_id = old.id;
END;
CREATE INDEX reports_by_delivery ON reports (date, delivery_id);
CREATE INDEX reports_waiting ON reports (id) WHERE state = 'waiting';
CREATE INDEX reports_in_conflict ON reports (id) WHERE state = 'conflict';
