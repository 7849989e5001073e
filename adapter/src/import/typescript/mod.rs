//! The chats of the TypeScript adapter.

mod items;
mod state;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use serde_json::Value;
use uuid::Uuid;

use super::{Origin, Source, terminal};
use crate::backend::replay::{Transcript, Wanted};
use crate::models::{CodexMenu, is_openai_model};
use crate::protocol::*;
use crate::settings::{Runtime, Settings};
use crate::store::{Bookmark, ChatSettings, ItemRow, ThreadRecord, TurnChange};
use crate::system::surrogates;
use crate::thread::Hub;
use state::{Row, State};

const MAX_RECAP_BYTES: usize = 32 << 10;

pub struct Chat {
    state: Arc<State>,
    id: String,
    row: Row,
}

/// Adds the sessions that its chats have to `owned`.
pub fn sources(
    settings: &Settings,
    owned: &mut HashSet<String>,
    faults: &mut Vec<(String, anyhow::Error)>,
) -> Vec<Source> {
    let file = settings.home().join("state.sqlite");
    if !file.is_file() {
        return vec![];
    }
    let opened = State::open(&file).and_then(|state| Ok((state.threads()?, Arc::new(state))));
    let Ok((rows, state)) = opened.map_err(|error| faults.push((file.display().to_string(), error))) else {
        return vec![];
    };
    // A bridge puts its own name and a colon first.
    owned.extend(rows.iter().filter_map(|row| row.text("claude_session_id")?.rsplit(':').next().map(Into::into)));
    let source = |row: Row| {
        let id = row.text("id").unwrap_or_default().to_owned();
        Source {
            path: format!("{}#{}", file.display(), id.escape_debug()),
            key: format!("typescript:{id}"),
            updated_ms: row.time_ms("updated_at").unwrap_or_default(),
            origin: Origin::TypeScript(Arc::new(Chat { state: state.clone(), id, row })),
        }
    };
    rows.into_iter().filter(|row| !row.is_set("ephemeral") || parent_of(row).is_some()).map(source).collect()
}

fn thread_id(row: &Row, column: &str) -> Option<String> {
    Some(Uuid::parse_str(row.text(column)?).ok()?.to_string())
}

fn parent_of(row: &Row) -> Option<String> {
    thread_id(row, "forked_from_id").filter(|_| row.text("thread_source") == Some("subagent"))
}

impl Chat {
    pub fn read(&self, hub: &Hub, mut chat: super::Chat, skipped: &mut Vec<String>) -> Result<Option<super::Chat>> {
        self.describe(&mut chat.record, hub)?;
        let (mut ids, mut recap) = (HashSet::new(), String::new());
        for row in self.state.turns(&self.id)? {
            let (mut turn, items) = read_turn(&row, &chat.record.state.settings.cwd, skipped);
            if !ids.insert(turn.head.id.clone()) {
                turn.head.id = new_id();
            }
            extend_recap(&mut recap, &items);
            let told = format!("This chat was imported. Its latest messages were:\n\n{recap}");
            turn.bookmark = Some(Bookmark { context: vec![told], ..Bookmark::default() });
            chat.turns.push(turn);
        }
        let session = self.row.text("claude_session_id").filter(|_| self.row.text("runtime_backend") != Some("codex"));
        if let Some(file) = session.and_then(|session| hub.backends.claude.transcript(session)) {
            let transcript = Transcript::read(&file, Wanted::Any, skipped);
            let transcript = transcript.with_context(|| format!("cannot read {}", file.display()))?;
            chat.transcript = transcript.filter(|transcript| mark_turns(&mut chat.turns, transcript, skipped));
        }
        let last = chat.turns.last().and_then(|turn| turn.bookmark.clone()).unwrap_or_default();
        chat.extras.context = last.context;
        Ok(Some(chat))
    }

    fn describe(&self, record: &mut ThreadRecord, hub: &Hub) -> Result<()> {
        let (row, state) = (&self.row, &mut record.state);
        let text = |column| row.text(column).map(String::from);
        // Clients keep pins and drafts by a thread's id.
        record.id = thread_id(row, "id").unwrap_or_else(new_id);
        (record.name, record.archived) = (text("name"), row.is_set("archived"));
        state.preview = text("preview").unwrap_or_default();
        state.created_ms = row.time_ms("created_at").unwrap_or(state.created_ms);
        state.updated_ms = row.time_ms("updated_at").unwrap_or(state.created_ms);
        state.root = parent_of(row);
        state.forked_from = thread_id(row, "forked_from_id").filter(|_| state.root.is_none());
        state.parent = parent_of(row).map(|parent_thread_id| Parent {
            parent_thread_id,
            depth: 1,
            agent_nickname: text("agent_nickname"),
            agent_role: text("agent_role"),
        });

        let mut model = text("model");
        if row.text("runtime_backend") == Some("codex") || model.as_deref().is_some_and(is_openai_model) {
            let (codex, route) = (CodexMenu::load(&hub.settings, &hub.config), hub.route()?.selected());
            model = model.filter(|model| codex.has(model) && codex.is_open_beside(route));
            state.runtime = if model.is_some() { Runtime::CodexProxy } else { state.runtime };
        }
        let sandbox: SandboxMode = row.named("sandbox_mode").unwrap_or_default();
        let cwd = row.text("cwd").map(PathBuf::from).filter(|cwd| cwd.is_absolute());
        state.settings = ChatSettings {
            cwd: cwd.context("it names no working folder")?,
            model: model.unwrap_or_else(|| state.settings.model.clone()),
            effort: text("reasoning_effort"),
            approval_policy: row.named("approval_policy").unwrap_or_default(),
            sandbox: sandbox.policy(),
            profile: Some(sandbox.profile().into()),
            base_instructions: text("base_instructions"),
            developer_instructions: text("developer_instructions"),
            ..state.settings.clone()
        };
        Ok(())
    }
}

fn read_turn(row: &Row, cwd: &Path, skipped: &mut Vec<String>) -> (TurnChange, Vec<Item>) {
    let id = row.text("id").map_or_else(new_id, Into::into);
    let mut skip = |what| skipped.push(format!("{what} of turn {} cannot be read", id.escape_debug()));
    let old: Vec<Value> = surrogates::parse(row.text("items_json").unwrap_or("[]").as_bytes())
        .map_err(|_| skip("the list of items"))
        .unwrap_or_default();
    let (mut items, mut ids) = (vec![], HashSet::new());
    for item in old {
        match items::read(item, cwd) {
            Some(item) if ids.insert(item.id.clone()) => items.push(item),
            Some(item) => items.push(Item::new(item.body)),
            None => skip("an item"),
        }
    }
    let status =
        row.named("status").filter(|status| *status != TurnStatus::InProgress).unwrap_or(TurnStatus::Interrupted);
    let error: Value = row.text("error_json").and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default();
    let message = error["message"].as_str().or(error.as_str()).unwrap_or("The turn failed.");
    let head = TurnHead {
        root_turn_id: id.clone(),
        id,
        status,
        error: (status == TurnStatus::Failed).then(|| TurnError::other(message)),
        started_at: row.number("started_at"),
        completed_at: row.number("completed_at"),
        duration_ms: row.number("duration_ms"),
    };
    let time_ms = row.time_ms("started_at").unwrap_or_default();
    let rows = items.iter().map(|item| ItemRow::new(item, time_ms, Some(time_ms))).collect();
    (TurnChange { head, bookmark: None, dropped: vec![], items: rows }, items)
}

/// What an agent is told of a chat that has no transcript.
fn extend_recap(recap: &mut String, items: &[Item]) {
    for item in items {
        match &item.body {
            ItemBody::UserMessage { content, .. } => *recap += &format!("User: {}\n\n", UserInput::typed(content)),
            ItemBody::AgentMessage { text, .. } => *recap += &format!("Assistant: {text}\n\n"),
            _ => {}
        }
    }
    recap.drain(..recap.ceil_char_boundary(recap.len().saturating_sub(MAX_RECAP_BYTES)));
}

/// Finds where in the transcript each turn ended, which only the times tell. Returns false if it has no turns.
fn mark_turns(turns: &mut [TurnChange], transcript: &Transcript, skipped: &mut Vec<String>) -> bool {
    let past: Vec<_> = transcript.turns(skipped).into_iter().map(|turn| terminal::stored(turn, &mut None)).collect();
    let mut next_start = None;
    for turn in turns.iter_mut().rev() {
        let last = past.iter().rfind(|past| next_start.is_none() || past.head.started_at < next_start);
        if let Some(bookmark) = last.and_then(|past| past.bookmark.clone()) {
            turn.bookmark = Some(Bookmark { usage: None, ..bookmark });
        }
        next_start = turn.head.started_at.or(next_start);
    }
    !past.is_empty()
}
