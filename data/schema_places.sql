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

-- What the last import said of a delivery, so that the next applies only what the sheet has changed.
CREATE TABLE imported_rows (
    date TEXT NOT NULL,
    delivery_id TEXT NOT NULL,
    fields TEXT NOT NULL, -- JSON
    PRIMARY KEY (date, delivery_id),
    FOREIGN KEY (date, delivery_id) REFERENCES deliveries ON DELETE CASCADE
) WITHOUT ROWID;
