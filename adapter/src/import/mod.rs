//! Bringing in the chats of the TypeScript adapter and the sessions of Claude Code's terminal.

mod terminal;
mod typescript;

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use tokio::task::spawn_blocking;

use crate::backend::replay::Transcript;
use crate::protocol::{Item, ItemBody, UserInput};
use crate::store::{Extras, ItemKind, ThreadRecord, ThreadState, TurnChange};
use crate::thread::{Hub, initial_settings, preview};

/// A chat that may be imported.
#[derive(Clone)]
pub struct Source {
    /// Names it to users and clients.
    pub path: String,
    pub updated_ms: i64,
    /// Names it in the store, wherever it moves.
    key: String,
    origin: Origin,
}

#[derive(Clone)]
enum Origin {
    Terminal(PathBuf),
    TypeScript(Arc<typescript::Chat>),
}

#[derive(Default)]
pub struct Survey {
    /// Oldest first.
    pub new: Vec<Source>,
    pub imported: Vec<Source>,
    /// What could not be looked into, and why.
    pub faults: Vec<(String, anyhow::Error)>,
}

/// A chat that has been read, and not yet stored.
pub struct Chat {
    pub record: ThreadRecord,
    key: String,
    extras: Extras,
    turns: Vec<TurnChange>,
    transcript: Option<Transcript>,
}

/// What came of reading a source.
pub struct Reading {
    /// `None` if it holds no chat of the user's.
    pub chat: Result<Option<Chat>>,
    /// The parts that were left out.
    pub skipped: Vec<String>,
}

/// `has_store` is false where the database must not be created.
pub async fn survey(hub: &Arc<Hub>, has_store: bool) -> Result<Survey> {
    let (imported, threads) = match has_store {
        true => hub.store.run(|database| Ok((database.imported()?, database.threads_with_session()?))).await?,
        false => Default::default(),
    };
    let settings = hub.settings.clone();
    let look = move || {
        let mut survey = Survey::default();
        let mut owned: HashSet<_> = threads.into_iter().filter_map(|thread| thread.state.session).collect();
        let mut sources = typescript::sources(&settings, &mut owned, &mut survey.faults);
        sources.extend(terminal::sources(&settings, &owned, &mut survey.faults));
        sources.sort_by_key(|source| source.updated_ms);
        (survey.imported, survey.new) = sources.into_iter().partition(|source| imported.contains(&source.key));
        survey
    };
    Ok(spawn_blocking(look).await?)
}

impl Source {
    pub async fn read(&self, hub: &Arc<Hub>) -> Reading {
        let (source, hub) = (self.clone(), hub.clone());
        let read = move || {
            let (settings, mut skipped) = (&hub.settings, vec![]);
            let state = ThreadState::new(initial_settings(settings), "claude-codex".into(), settings.version.clone());
            let record = ThreadRecord::new(state, None);
            let blank = Chat { record, key: source.key, extras: Extras::default(), turns: vec![], transcript: None };
            let chat = match source.origin {
                Origin::Terminal(file) => terminal::read(&file, source.updated_ms, blank, &mut skipped),
                Origin::TypeScript(chat) => chat.read(&hub, blank, &mut skipped),
            };
            Reading { chat: chat.map(|chat| chat.filter(|chat| !chat.turns.is_empty()).map(Chat::summed_up)), skipped }
        };
        spawn_blocking(read).await.unwrap_or_else(|error| Reading { chat: Err(error.into()), skipped: vec![] })
    }
}

impl Chat {
    fn summed_up(mut self) -> Self {
        let state = &mut self.record.state;
        let first = self.turns.iter().flat_map(|turn| &turn.items).find(|row| row.kind == ItemKind::User);
        if let Some(Ok(Item { body: ItemBody::UserMessage { content, .. }, .. })) =
            first.map(|row| serde_json::from_str(row.body.get()))
        {
            state.preview = preview(&UserInput::typed(&content));
        }
        let last_start = self.turns.last().and_then(|turn| turn.head.started_at);
        state.recency_ms = last_start.map_or(state.updated_ms, |seconds| seconds.saturating_mul(1000));
        self
    }

    /// Stores it with a transcript of its own. Returns false if another import has been quicker.
    pub async fn keep(self, hub: &Arc<Hub>) -> Result<bool> {
        let Self { mut record, key, extras, turns, transcript } = self;
        let session = spawn_blocking(move || transcript.as_ref().map(Transcript::copy).transpose()).await??;
        record.state.session = session.clone();
        let outcome = hub.store.run(move |database| database.import(&key, &record, &extras, &turns)).await;
        if let (Some(session), Ok(false) | Err(_)) = (session, &outcome) {
            hub.backends.claude.forget(&session);
        }
        outcome
    }
}

/// A chat's name or first words, as one short line that is safe to print.
pub fn title(record: &ThreadRecord) -> String {
    const MAX_CHARS: usize = 80;
    let text = record.name.as_deref().unwrap_or(&record.state.preview);
    text.chars().take(MAX_CHARS).map(|c| if c.is_control() { ' ' } else { c }).collect()
}
