-- Dates are ISO text. A record's times of day are seconds on the wall clock. Those of a plan, and any other
-- whose name ends in _s, are seconds that have passed since the midnight that begins the row's date.
-- A change to any table is journalled for undo, and raises the revision of the row's `date` if it has one.
-- A table opts out with the comment "not undoable" inside its definition.

CREATE TABLE depots (
    id TEXT NOT NULL PRIMARY KEY,
    name TEXT,
    lat REAL NOT NULL,
    lon REAL NOT NULL,
    load_min REAL NOT NULL DEFAULT 0,
    sample INTEGER NOT NULL DEFAULT 0,
    assumed_reload_min REAL
);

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
    sample INTEGER NOT NULL DEFAULT 0,
    weekdays TEXT NOT NULL DEFAULT '[]', -- JSON, such as ["mon","wed"]; none: it works on any
    weekday_shifts TEXT NOT NULL DEFAULT '[]', -- JSON [[weekday, start, end]]
    leave_at_shift_start INTEGER NOT NULL DEFAULT 0,
    break_after_min REAL,
    profile TEXT NOT NULL DEFAULT 'van',
    height_m REAL,
    gross_weight_t REAL,
    crew INTEGER NOT NULL DEFAULT 1,
    deliveries_first INTEGER NOT NULL DEFAULT 0,
    phone TEXT, -- of the driver, like the email and the language
    email TEXT,
    language TEXT
);

-- A place is in a zone if it is in one of its polygons or has one of its postcodes.
CREATE TABLE zones (
    id TEXT NOT NULL PRIMARY KEY,
    polygons TEXT NOT NULL, -- JSON: each an outline and then its holes, as [[lat, lon]]
    postcodes TEXT NOT NULL -- JSON
);

-- What differs for one date. NULL means as usual.
CREATE TABLE vehicle_days (
    date TEXT NOT NULL,
    vehicle_id TEXT NOT NULL REFERENCES vehicles ON DELETE CASCADE,
    shift_start INTEGER,
    shift_end INTEGER,
    active INTEGER,
    max_work_min REAL,
    max_trips INTEGER,
    driver TEXT,
    crew INTEGER,
    phone TEXT, -- of whoever drives on that date, like the email and the language
    email TEXT,
    language TEXT,
    PRIMARY KEY (date, vehicle_id)
) WITHOUT ROWID;

-- Out of service from `since` to `until`, both included. An outage outranks `active`.
CREATE TABLE outages (
    vehicle_id TEXT NOT NULL REFERENCES vehicles ON DELETE CASCADE,
    since TEXT NOT NULL,
    until TEXT, -- NULL: until put back
    reason TEXT,
    PRIMARY KEY (vehicle_id, since)
) WITHOUT ROWID;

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

-- An order on one date, and how it stands or ended there. Other tables call a booking's id `delivery_id`.
CREATE TABLE bookings (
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

-- Each report of a visit to a door.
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
    doors_skipped INTEGER NOT NULL DEFAULT 0, -- the open stops that were to come before it
    claimed_s INTEGER,                  -- the time that was reported, if no vehicle could have kept it
    cash_received REAL,                 -- NULL: nobody has said, so what was due is assumed
    collected TEXT NOT NULL DEFAULT '[]', -- JSON [[name, value]], like the next; none: as ordered
    returned TEXT NOT NULL DEFAULT '[]', -- what the customer did not take
    returned_units INTEGER NOT NULL DEFAULT 0,
    returned_share REAL NOT NULL DEFAULT 0, -- of the order's weight and revenue
    made_calls INTEGER NOT NULL DEFAULT 0, -- only this report showed a load or handover
    PRIMARY KEY (date, delivery_id, number),
    FOREIGN KEY (date, delivery_id) REFERENCES bookings ON DELETE CASCADE
) WITHOUT ROWID;

-- An order that repeats. `fields` holds those of a delivery that are not at their defaults.
CREATE TABLE standing_orders (
    id TEXT NOT NULL PRIMARY KEY,
    weekdays TEXT NOT NULL, -- JSON, such as ["mon","wed"]
    from_date TEXT,
    until TEXT,
    skip_dates TEXT NOT NULL, -- JSON
    fields TEXT NOT NULL, -- JSON
    every_weeks INTEGER NOT NULL DEFAULT 1,
    week_of TEXT, -- a date in one of the weeks in which it is due, if it is not due in all
    day_choices TEXT NOT NULL DEFAULT '[]', -- JSON: the sets of weekdays of which `weekdays` is one
    days_chosen INTEGER NOT NULL DEFAULT 0, -- by planning or by a person; until then they are provisional
    by_weekday TEXT NOT NULL DEFAULT '[]', -- JSON [[weekday, [[field, value]]]]
    kept_weeks TEXT NOT NULL DEFAULT '[]' -- JSON [[number of a week, the weekdays that it has in that week]]
) WITHOUT ROWID;

-- The standing orders that a date has been given. It gets none of them again, whatever became of the copy.
CREATE TABLE standing_days (
    date TEXT NOT NULL PRIMARY KEY,
    standing_ids TEXT NOT NULL -- JSON
) WITHOUT ROWID;

CREATE TABLE settings (
    name TEXT NOT NULL PRIMARY KEY,
    value TEXT NOT NULL -- JSON
) WITHOUT ROWID;

CREATE TABLE revisions ( -- not undoable
    date TEXT NOT NULL PRIMARY KEY,
    revision INTEGER NOT NULL
) WITHOUT ROWID;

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

-- The revision to which an event brought each date that it touched.
CREATE TABLE event_dates ( -- not undoable
    event_id INTEGER NOT NULL REFERENCES events ON DELETE CASCADE,
    date TEXT NOT NULL,
    revision INTEGER NOT NULL,
    PRIMARY KEY (event_id, date)
) WITHOUT ROWID;

CREATE INDEX event_dates_by_date ON event_dates (date, revision);

-- The rows that a recent event changed, before and after, as compressed JSON.
CREATE TABLE journals ( -- not undoable
    event_id INTEGER PRIMARY KEY REFERENCES events ON DELETE CASCADE,
    changes BLOB NOT NULL
);

-- Plans. Distances are metres and weights grams.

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

CREATE TABLE routes (
    id TEXT NOT NULL PRIMARY KEY,
    date TEXT NOT NULL REFERENCES plans (date) ON DELETE CASCADE,
    vehicle_id TEXT NOT NULL REFERENCES vehicles (id) ON DELETE CASCADE,
    begin_s INTEGER NOT NULL,           -- work begins, with the first loading
    departure_s INTEGER NOT NULL,
    return_s INTEGER NOT NULL,
    distance_m INTEGER NOT NULL,
    dimensions TEXT NOT NULL DEFAULT '["kg","units"]', -- JSON: the fleet's when the route was last stored
    start_load TEXT NOT NULL DEFAULT '[0,0]', -- JSON, by dimension: grams, units, and thousandths of any other
    peak TEXT NOT NULL DEFAULT '[0,0]', -- the same, of the greatest load
    fullness REAL,                      -- the greatest load as a share of the capacity, if there is one
    start_lat REAL NOT NULL DEFAULT 0,
    start_lon REAL NOT NULL DEFAULT 0,
    cost REAL NOT NULL DEFAULT 0,
    default_rates INTEGER NOT NULL DEFAULT 1, -- the cost rests on a rate that the user has not given
    depot_id TEXT NOT NULL REFERENCES depots,
    vehicle TEXT NOT NULL DEFAULT '{}', -- JSON, like `depot`: the record when the route was last timed
    depot TEXT NOT NULL DEFAULT '{}',
    setbacks TEXT NOT NULL DEFAULT '[]', -- JSON [[kind, text]]
    late_start_s INTEGER NOT NULL DEFAULT 0, -- the delays that were reported before it left
    violations TEXT NOT NULL,           -- JSON [[cause, amount, dimension, allowed]], those that belong to no one stop
    locked INTEGER NOT NULL,
    void_issue INTEGER NOT NULL,        -- sheets up to this issue no longer mean that the route has left
    -- Once the route has left: why that is known, and where and when the rest of it starts.
    left_by TEXT,                       -- dispatched, reported or sheet
    from_lat REAL NOT NULL,
    from_lon REAL NOT NULL,
    from_s INTEGER NOT NULL,
    from_m INTEGER NOT NULL,            -- driven between the last finished stop and that place
    rested_s INTEGER,                   -- the end of the last break that was taken and has no stop
    stranded INTEGER NOT NULL,
    UNIQUE (date, vehicle_id)
) WITHOUT ROWID;

CREATE INDEX routes_by_vehicle ON routes (vehicle_id);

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

CREATE INDEX stops_by_delivery ON stops (date, delivery_id);
CREATE INDEX stops_by_source ON stops (source_id) WHERE source_id IS NOT NULL;

CREATE TABLE unassigned (
    date TEXT NOT NULL,
    delivery_id TEXT NOT NULL,
    reason_code TEXT NOT NULL,
    reason TEXT NOT NULL,
    stale INTEGER NOT NULL,             -- room or vehicles have changed since it was found
    PRIMARY KEY (date, delivery_id),
    FOREIGN KEY (date, delivery_id) REFERENCES bookings ON DELETE CASCADE
) WITHOUT ROWID;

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
    FOREIGN KEY (date, delivery_id) REFERENCES bookings ON DELETE CASCADE
) WITHOUT ROWID;

CREATE INDEX forecasts_by_delivery ON forecasts (date, delivery_id);

-- What had been learned from earlier dates when this one was planned.
CREATE TABLE estimates (
    date TEXT NOT NULL PRIMARY KEY REFERENCES plans (date) ON DELETE CASCADE,
    figures TEXT NOT NULL -- JSON
) WITHOUT ROWID;

-- Paper that has gone out cannot be undone, so this table stands outside the history and outlives its route.
CREATE TABLE sheets ( -- not undoable
    date TEXT NOT NULL,
    vehicle_id TEXT NOT NULL,
    issue INTEGER NOT NULL,             -- counts the times that the sheet went out
    instructions TEXT NOT NULL DEFAULT '[]', -- JSON: what each line told the driver when it was printed
    after_event INTEGER NOT NULL DEFAULT 0,  -- the newest event at the time
    host TEXT,                          -- who issued it; NULL is the dispatcher
    PRIMARY KEY (date, vehicle_id)
) WITHOUT ROWID;

-- The number of each stop, from when its driver has a sheet or a link. No undo may give a number out again.
CREATE TABLE stop_numbers ( -- not undoable
    date TEXT NOT NULL,
    vehicle_id TEXT NOT NULL,
    numbers TEXT NOT NULL,              -- JSON, by the names that data/day/numbers.py gives to stops
    in_order INTEGER NOT NULL,          -- the numbers up to this one were given in the order of the route
    PRIMARY KEY (date, vehicle_id)
) WITHOUT ROWID;

-- The map in use, if any. Its files are in `folder`, beside the database.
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

-- A customer's location that a person has corrected. A list that still has it does not bring it back.
CREATE TABLE wrong_points (
    customer TEXT NOT NULL,
    address TEXT NOT NULL,
    lat REAL NOT NULL,
    lon REAL NOT NULL,
    PRIMARY KEY (customer, address, lat, lon)
) WITHOUT ROWID;

-- What a geocoding server answered, so that it is asked nothing twice.
CREATE TABLE geocoder_answers ( -- not undoable
    server TEXT NOT NULL,
    key TEXT NOT NULL,
    answer TEXT NOT NULL, -- JSON
    PRIMARY KEY (server, key)
) WITHOUT ROWID;

-- The user's corrections to how the columns under one header row are read.
CREATE TABLE column_mappings (
    kind TEXT NOT NULL,
    header TEXT NOT NULL,
    mapping TEXT NOT NULL, -- JSON
    PRIMARY KEY (kind, header)
) WITHOUT ROWID;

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

-- Account documents. Only `documents` holds users' work: the other tables are an index, rebuilt from it.

CREATE TABLE documents (
    account TEXT NOT NULL,
    filename TEXT NOT NULL,
    saved_at TEXT NOT NULL, -- local date and time
    characters INTEGER NOT NULL,
    sample INTEGER NOT NULL DEFAULT 0,
    content TEXT NOT NULL, -- last, so that a listing does not read it
    PRIMARY KEY (account, filename)
);

-- Documents that were saved, seeded or brought back by undo, and have no passages yet.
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

CREATE INDEX passages_by_document ON passages (account, filename);
CREATE INDEX passages_by_account ON passages (account, id, english);

-- The rowid is the passage's id. Terms arrive split and folded, so the tokenizer only cuts at spaces and stems.
CREATE VIRTUAL TABLE passage_terms USING fts5(terms, tokenize = 'porter ascii');

CREATE TABLE passage_vectors ( -- not undoable
    account TEXT NOT NULL,
    passage_id INTEGER NOT NULL,
    vector BLOB NOT NULL, -- one signed byte a dimension
    PRIMARY KEY (account, passage_id)
) WITHOUT ROWID;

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

-- The MCP hosts that have used this database, each under the name that it gave.
CREATE TABLE hosts ( -- not undoable
    name TEXT NOT NULL PRIMARY KEY,
    version TEXT NOT NULL,
    protocol TEXT NOT NULL,
    last_seen TEXT NOT NULL, -- local date and time
    calls INTEGER NOT NULL
) WITHOUT ROWID;

-- The key to the page of one driver's route, or of one order. It refers to nothing by a foreign key, so that
-- it works again when an undo brings its order back. A revoked one is kept, so that a restore cannot revive it.
CREATE TABLE links ( -- not undoable
    key TEXT NOT NULL PRIMARY KEY,
    date TEXT NOT NULL, -- of the route, or that the order had when the link was last given out
    vehicle_id TEXT,
    driver TEXT,
    order_key TEXT,
    revoked INTEGER NOT NULL DEFAULT 0
) WITHOUT ROWID;

CREATE INDEX links_by_date ON links (date, vehicle_id);
CREATE INDEX links_by_order ON links (order_key) WHERE order_key IS NOT NULL;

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
    subject TEXT,                       -- JSON: the order as it was, for the proof of a visit
    signature_deleted TEXT,             -- the date on which that was, like `photo_deleted`
    photo_deleted TEXT,
    cash_received REAL,
    collected TEXT NOT NULL DEFAULT '[]', -- JSON [[name, value]], like the next
    returned TEXT NOT NULL DEFAULT '[]',
    stop INTEGER,                       -- the number of a load or handover
    parcels TEXT,                       -- JSON: the ids on the loading list that the driver had
    lat REAL,                           -- with `lon`, where the phone was at a breakdown
    lon REAL,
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
