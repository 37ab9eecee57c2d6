-- Dates are ISO text. Times of day are seconds from the midnight that begins the row's date.
-- A change to any table is journalled for undo, and raises the revision of the row's `date` if it has one.
-- A table opts out with the comment "not undoable" inside its definition.

CREATE TABLE depots (
    id TEXT NOT NULL PRIMARY KEY,
    name TEXT,
    lat REAL NOT NULL,
    lon REAL NOT NULL,
    load_min REAL NOT NULL DEFAULT 0,
    sample INTEGER NOT NULL DEFAULT 0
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
    sample INTEGER NOT NULL DEFAULT 0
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
    started_at INTEGER, -- when it went in transit
    finished_at INTEGER, -- when it was delivered or failed
    status_note TEXT,
    pinned_vehicle_id TEXT REFERENCES vehicles,
    aboard_vehicle_id TEXT REFERENCES vehicles, -- NULL: the parcel is at a depot
    forced INTEGER NOT NULL DEFAULT 0, -- placed by hand although it breaks a constraint
    carried_from TEXT, -- the date of the attempt before
    carried_to TEXT, -- the date to which closing the day carried it
    sample INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (date, id)
) WITHOUT ROWID;

CREATE INDEX deliveries_by_date ON deliveries (date); -- narrow, for counting
CREATE INDEX deliveries_by_id ON deliveries (id);
CREATE INDEX deliveries_unfinished ON deliveries (date)
    WHERE status IN ('pending', 'assigned', 'in_transit') AND carried_to IS NULL;
CREATE INDEX deliveries_sample ON deliveries (date) WHERE sample;
CREATE INDEX deliveries_by_depot ON deliveries (depot_id) WHERE depot_id IS NOT NULL;
CREATE INDEX deliveries_pinned ON deliveries (pinned_vehicle_id) WHERE pinned_vehicle_id IS NOT NULL;
CREATE INDEX deliveries_aboard ON deliveries (aboard_vehicle_id) WHERE aboard_vehicle_id IS NOT NULL;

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
