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

CREATE INDEX deliveries_by_account ON deliveries (account, date) WHERE account IS NOT NULL;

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
