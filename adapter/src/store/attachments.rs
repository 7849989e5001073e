//! The `attachments` table.

use anyhow::Result;
use rusqlite::{OptionalExtension, Row, named_params, params};

use super::paging::Select;
use super::{Database, ThreadKey, Window, from_json};
use crate::protocol::{Attachment, AttachmentIdentity, AttachmentOwner, Page};

const COLUMNS: &str = "id, type, identity, payload, created_at";
const THE_ONE: &str = "thread = ? AND type = ? AND identity = ?";

impl Database {
    pub fn attachment(&self, thread: ThreadKey, identity: &AttachmentIdentity) -> Result<Option<Attachment>> {
        let mut select = self.sql.prepare_cached(&format!("SELECT {COLUMNS} FROM attachments WHERE {THE_ONE}"))?;
        let values = params![thread, identity.attachment_type, identity.identity_key];
        select.query_and_then(values, read_attachment)?.next().transpose()
    }

    pub fn count_attachments(&self, thread: ThreadKey) -> Result<u32> {
        Ok(self.sql.query_row("SELECT count(*) FROM attachments WHERE thread = ?", [thread], |row| row.get(0))?)
    }

    pub fn add_attachment(&self, thread: ThreadKey, attachment: &Attachment) -> Result<()> {
        let Attachment { id, identity: AttachmentIdentity { attachment_type, identity_key }, payload, created_at } =
            attachment;
        self.sql.execute(
            "INSERT INTO attachments (thread, id, type, identity, payload, created_at) VALUES (?, ?, ?, ?, ?, ?)",
            params![thread, id, attachment_type, identity_key, payload.get(), created_at],
        )?;
        Ok(())
    }

    /// Returns its id, if it was there.
    pub fn remove_attachment(&self, thread: ThreadKey, identity: &AttachmentIdentity) -> Result<Option<String>> {
        let delete = format!("DELETE FROM attachments WHERE {THE_ONE} RETURNING id");
        let values = params![thread, identity.attachment_type, identity.identity_key];
        Ok(self.sql.query_row(&delete, values, |row| row.get(0)).optional()?)
    }

    pub fn attachments(&self, thread: &str, window: Window) -> Result<Page<Attachment>> {
        let select = Select {
            columns: COLUMNS,
            table: "attachments",
            filter: "thread = (SELECT key FROM threads WHERE id = :thread)",
            rank: "key",
            params: named_params! { ":thread": thread },
        };
        window.read(&self.sql, select, read_attachment)
    }

    pub fn attachment_owners(
        &self,
        identity: &AttachmentIdentity,
        archived: Option<bool>,
        window: Window,
    ) -> Result<Page<AttachmentOwner>> {
        let select = Select {
            columns: "id, archived",
            table: "threads",
            filter: "key IN (SELECT thread FROM attachments WHERE type = :type AND identity = :identity)
                AND archived = coalesce(:archived, archived)",
            rank: "key",
            params: named_params! {
                ":type": identity.attachment_type, ":identity": identity.identity_key, ":archived": archived,
            },
        };
        window.read(&self.sql, select, |row| Ok(AttachmentOwner { thread_id: row.get(0)?, archived: row.get(1)? }))
    }
}

fn read_attachment(row: &Row) -> Result<Attachment> {
    Ok(Attachment {
        id: row.get(0)?,
        identity: AttachmentIdentity { attachment_type: row.get(1)?, identity_key: row.get(2)? },
        payload: from_json(row, 3)?,
        created_at: row.get(4)?,
    })
}
