-- Keys are never reused: cursors and claims hold them.
CREATE TABLE projects (
    key        INTEGER PRIMARY KEY AUTOINCREMENT,
    id         TEXT NOT NULL UNIQUE,
    position   INTEGER NOT NULL,
    created_ms INTEGER NOT NULL,
    updated_ms INTEGER NOT NULL,
    details    TEXT NOT NULL
) STRICT;

-- These outlive their projects, so that a late retry cannot bring one back.
CREATE TABLE project_requests (
    idempotency_key TEXT PRIMARY KEY,
    project         TEXT NOT NULL
) STRICT;

CREATE TABLE sections (
    key  INTEGER PRIMARY KEY AUTOINCREMENT,
    body TEXT NOT NULL,
    id   TEXT AS (body ->> 'id') STORED UNIQUE
) STRICT;
INSERT INTO sections (body) VALUES ('{"id":"01984de2-8f74-7c91-a3b2-5c5e937cf318","name":"Pinned"}');

CREATE TABLE threads (
    key        INTEGER PRIMARY KEY AUTOINCREMENT,
    id         TEXT NOT NULL UNIQUE,
    name       TEXT,
    archived   INTEGER NOT NULL DEFAULT 0,
    project    TEXT REFERENCES projects (id) ON DELETE SET NULL,
    section    TEXT REFERENCES sections (id) ON DELETE SET NULL,
    position   INTEGER,
    entered_ms INTEGER,
    git        TEXT,
    daybreak   INTEGER,
    read_state TEXT,
    state      TEXT NOT NULL,
    created_ms INTEGER AS (state ->> 'created_ms') STORED,
    updated_ms INTEGER AS (state ->> 'updated_ms') STORED,
    recency_ms INTEGER AS (state ->> 'recency_ms') STORED,
    preview    TEXT AS (state ->> 'preview') STORED,
    originator TEXT AS (state ->> 'originator') STORED,
    cwd        TEXT AS (state ->> '$.settings.cwd') STORED,
    parent     TEXT AS (state ->> '$.parent.parent_thread_id') STORED
) STRICT;
CREATE INDEX threads_by_created ON threads (archived, created_ms);
CREATE INDEX threads_by_updated ON threads (archived, updated_ms);
CREATE INDEX threads_by_recency ON threads (archived, recency_ms);
CREATE INDEX threads_by_project ON threads (project, archived, recency_ms) WHERE project NOTNULL;
CREATE INDEX threads_by_section ON threads (section, position) WHERE section NOTNULL;
CREATE INDEX threads_by_parent ON threads (parent) WHERE parent NOTNULL;

-- What is too big for each listing of threads to read.
CREATE TABLE extras (
    thread INTEGER PRIMARY KEY REFERENCES threads ON DELETE CASCADE,
    body   TEXT NOT NULL
) STRICT;

CREATE TABLE attachments (
    key        INTEGER PRIMARY KEY AUTOINCREMENT,
    thread     INTEGER NOT NULL REFERENCES threads ON DELETE CASCADE,
    id         TEXT NOT NULL,
    type       TEXT NOT NULL,
    identity   TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    payload    TEXT NOT NULL,
    UNIQUE (thread, type, identity)
) STRICT;
CREATE INDEX attachments_by_identity ON attachments (type, identity);

CREATE TABLE turns (
    key      INTEGER PRIMARY KEY AUTOINCREMENT,
    thread   INTEGER NOT NULL REFERENCES threads ON DELETE CASCADE,
    id       TEXT NOT NULL,
    head     TEXT NOT NULL,
    running  INTEGER AS (head ->> 'status' = 'inProgress') STORED,
    bookmark TEXT,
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
    indexed      INTEGER NOT NULL DEFAULT 0,
    body         TEXT NOT NULL,
    UNIQUE (turn, id)
) STRICT;
CREATE INDEX items_by_thread ON items (thread);
CREATE INDEX items_by_kind ON items (turn, kind);
CREATE INDEX open_items ON items (thread) WHERE completed_ms IS NULL;
CREATE INDEX unindexed_messages ON items (thread) WHERE kind != 'other' AND NOT indexed;

-- Its row ids are the keys of items. The adapter folds case itself.
CREATE VIRTUAL TABLE message_index USING fts5 (
    text, content = '', contentless_delete = 1, tokenize = 'trigram case_sensitive 1'
);
CREATE TRIGGER forget_message AFTER DELETE ON items WHEN old.kind != 'other' BEGIN
    DELETE FROM message_index WHERE rowid = old.key;
END;

-- These outlive their threads, so that an import cannot bring a deleted chat back.
CREATE TABLE imported (source TEXT PRIMARY KEY) STRICT;

CREATE TABLE import_histories (key INTEGER PRIMARY KEY, body TEXT NOT NULL) STRICT;
