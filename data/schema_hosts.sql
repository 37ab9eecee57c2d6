-- The MCP hosts that have used this database, each under the name that it gave.
CREATE TABLE hosts ( -- not undoable
    name TEXT NOT NULL PRIMARY KEY,
    version TEXT NOT NULL,
    protocol TEXT NOT NULL,
    last_seen TEXT NOT NULL, -- local date and time
    calls INTEGER NOT NULL
) WITHOUT ROWID;
