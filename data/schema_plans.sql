-- Plans. Times are whole seconds from the date's midnight; distances are metres and weights grams.

CREATE TABLE plans (
    date TEXT NOT NULL PRIMARY KEY,
    objective TEXT NOT NULL,
    traffic_factor REAL NOT NULL,
    engine TEXT NOT NULL,
    distance_source TEXT NOT NULL,
    extra_m INTEGER NOT NULL,           -- what the balanced objective added
    assumed_g INTEGER NOT NULL,         -- stands in for an unknown weight until the day is planned again
    planned_revision INTEGER NOT NULL,  -- of the latest plan_routes
    closed INTEGER NOT NULL
) WITHOUT ROWID;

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
    depot_id TEXT NOT NULL,             -- the vehicle's, like the next three, when the route was last timed
    driver TEXT,
    capacity_g INTEGER,
    capacity_units INTEGER,
    violations TEXT NOT NULL,           -- JSON [[cause, amount]], those that belong to no one stop
    locked INTEGER NOT NULL,
    edition INTEGER NOT NULL,           -- the revision at which the driver's sheet last changed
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

CREATE INDEX routes_by_vehicle ON routes (vehicle_id);

CREATE TABLE stops (
    date TEXT NOT NULL,
    route_id TEXT NOT NULL REFERENCES routes (id) ON DELETE CASCADE,
    position INTEGER NOT NULL,
    kind TEXT NOT NULL,                 -- delivery, load, handover or break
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
    trip INTEGER NOT NULL,              -- 1 is loaded before departure; each load or handover starts the next
    done INTEGER NOT NULL,
    violations TEXT NOT NULL,           -- JSON [[cause, amount]]
    PRIMARY KEY (route_id, position),
    FOREIGN KEY (date, delivery_id) REFERENCES deliveries ON DELETE CASCADE
) WITHOUT ROWID;

CREATE INDEX stops_by_delivery ON stops (date, delivery_id);

CREATE TABLE unassigned (
    date TEXT NOT NULL,
    delivery_id TEXT NOT NULL,
    reason_code TEXT NOT NULL,
    reason TEXT NOT NULL,
    stale INTEGER NOT NULL,             -- room or vehicles have changed since it was found
    PRIMARY KEY (date, delivery_id),
    FOREIGN KEY (date, delivery_id) REFERENCES deliveries ON DELETE CASCADE
) WITHOUT ROWID;

-- Paper that has gone out cannot be undone, so this table stands outside the history and outlives its route.
CREATE TABLE sheets ( -- not undoable
    date TEXT NOT NULL,
    vehicle_id TEXT NOT NULL,
    edition INTEGER NOT NULL,
    issue INTEGER NOT NULL,             -- counts the times that the sheet went out
    PRIMARY KEY (date, vehicle_id)
) WITHOUT ROWID;
