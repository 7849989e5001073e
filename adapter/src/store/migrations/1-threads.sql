-- Keys are never reused: cursors and claims hold them.
CREATE TABLE threads (
    key        INTEGER PRIMARY KEY AUTOINCREMENT,
    id         TEXT NOT NULL UNIQUE,
    name       TEXT,
    archived   INTEGER NOT NULL DEFAULT 0,
    state      TEXT NOT NULL,
    created_ms INTEGER AS (state ->> 'created_ms') STORED,
    updated_ms INTEGER AS (state ->> 'updated_ms') STORED,
    recency_ms INTEGER AS (state ->> 'recency_ms') STORED,
    preview    TEXT AS (state ->> 'preview') STORED,
    originator TEXT AS (state ->> 'originator') STORED,
    cwd        TEXT AS (state ->> '$.settings.cwd') STORED
) STRICT;
CREATE INDEX threads_by_created ON threads (archived, created_ms);
CREATE INDEX threads_by_updated ON threads (archived, updated_ms);
CREATE INDEX threads_by_recency ON threads (archived, recency_ms);

CREATE TABLE turns (
    key     INTEGER PRIMARY KEY AUTOINCREMENT,
    thread  INTEGER NOT NULL REFERENCES threads ON DELETE CASCADE,
    id      TEXT NOT NULL,
    head    TEXT NOT NULL,
    running INTEGER AS (head ->> 'status' = 'inProgress') STORED,
    UNIQUE (thread, id)
) STRICT;
CREATE INDEX turns_by_thread ON turns (thread);
CREATE INDEX running_turns ON turns (thread) WHERE running;

CREATE TABLE items (
    key          INTEGER PRIMARY KEY AUTOINCREMENT,
    thread       INTEGER NOT NULL,
    turn         INTEGER NOT NULL REFERENCES turns ON DELETE CASCADE,
    id           TEXT NOT NULL,
    kind         TEXT NOT NULL,
    started_ms   INTEGER NOT NULL,
    completed_ms INTEGER,
    body         TEXT NOT NULL,
    UNIQUE (turn, id)
) STRICT;
CREATE INDEX items_by_thread ON items (thread);
CREATE INDEX items_by_kind ON items (turn, kind);
