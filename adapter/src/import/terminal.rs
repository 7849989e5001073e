//! The sessions that the user began in Claude Code itself.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::Path;
use std::time::UNIX_EPOCH;

use anyhow::{Context, Result};
use uuid::Uuid;

use super::{Chat, Origin, Source};
use crate::backend::replay::{self, PastTurn, Transcript, Wanted};
use crate::backend::{Event, Outcome};
use crate::models;
use crate::protocol::*;
use crate::settings::Settings;
use crate::store::{Bookmark, ItemRow, TurnChange};
use crate::system::files;

pub fn sources(settings: &Settings, owned: &HashSet<String>, faults: &mut Vec<(String, anyhow::Error)>) -> Vec<Source> {
    let mut found = BTreeMap::<String, (u64, Source)>::new();
    let folders = BTreeSet::from_iter(models::shared_folders(settings));
    for project in folders.iter().flat_map(|folder| replay::projects(folder).read_dir()).flatten().flatten() {
        let listed = files::in_folder(&project.path(), "jsonl");
        let listed = listed.map_err(|error| faults.push((project.path().display().to_string(), error.into())));
        for file in listed.into_iter().flatten() {
            let session = file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            let Some(about) = file.metadata().ok().filter(|about| about.is_file()) else { continue };
            // Of a session in several folders, the longest copy has got furthest.
            let is_behind = found.get(&session).is_some_and(|(length, _)| *length >= about.len());
            if is_behind || owned.contains(&session) || Uuid::parse_str(&session).is_err() {
                continue;
            }
            let age = about.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok()).unwrap_or_default();
            let (path, key) = (file.display().to_string(), format!("claude:{session}"));
            let source = Source { path, key, updated_ms: age.as_millis() as i64, origin: Origin::Terminal(file) };
            found.insert(session, (about.len(), source));
        }
    }
    found.into_values().map(|(_, source)| source).collect()
}

pub fn read(file: &Path, modified_ms: i64, mut chat: Chat, skipped: &mut Vec<String>) -> Result<Option<Chat>> {
    let Some(transcript) = Transcript::read(file, Wanted::UsersOwn, skipped)? else { return Ok(None) };
    let turns = transcript.turns(skipped);
    if turns.is_empty() {
        return Ok(None);
    }
    let state = &mut chat.record.state;
    state.settings.cwd = transcript.cwd.clone().context("it names no working folder")?;
    let mut times = turns.iter().flatten().map(|(time_ms, _)| *time_ms).filter(|time_ms| *time_ms > 0);
    state.created_ms = times.next().unwrap_or(modified_ms);
    state.updated_ms = times.next_back().unwrap_or(state.created_ms);
    chat.turns = turns.into_iter().map(|turn| stored(turn, &mut state.usage)).collect();
    chat.record.name = transcript.title.clone().filter(|title| !title.trim().is_empty());
    Ok(Some(Chat { transcript: Some(transcript), ..chat }))
}

/// `usage` runs on from turn to turn.
pub fn stored(events: PastTurn, usage: &mut Option<(String, TokenUsage)>) -> TurnChange {
    let [started_ms, ended_ms] = [events.first(), events.last()].map(|event| event.map_or(0, |(time_ms, _)| *time_ms));
    let id = new_id();
    let mut head = TurnHead {
        root_turn_id: id.clone(),
        id,
        status: TurnStatus::Completed,
        error: None,
        started_at: Some(started_ms / 1000),
        completed_at: Some(ended_ms / 1000),
        duration_ms: Some((ended_ms - started_ms).max(0)),
    };
    let (mut items, mut open, mut bookmark) = (Vec::<(Item, i64, i64)>::new(), HashMap::new(), Bookmark::default());
    for (time_ms, event) in events {
        match event {
            // It has failed, unless it completes.
            Event::ItemStarted(mut item) => {
                item.set_status(ItemStatus::Failed);
                open.insert(item.id.clone(), items.len());
                items.push((item, time_ms, time_ms));
            }
            Event::ItemCompleted(mut item) => match open.remove(&item.id).map(|place| &mut items[place]) {
                Some((started, since_ms, until_ms)) => {
                    item.set_duration((time_ms - *since_ms).max(0));
                    (*started, *until_ms) = (item, time_ms);
                }
                None => items.push((item, time_ms, time_ms)),
            },
            Event::Checkpoint(checkpoint) => bookmark.checkpoints = vec![checkpoint],
            Event::Usage { call, .. } => {
                let (turn, usage) = usage.get_or_insert_default();
                usage.total += call;
                (*turn, usage.last) = (head.id.clone(), call);
            }
            Event::Finished(Outcome::Interrupted) => head.status = TurnStatus::Interrupted,
            Event::Finished(Outcome::Failed(error)) => (head.status, head.error) = (TurnStatus::Failed, Some(error)),
            _ => {}
        }
    }
    let items = items.iter().map(|(item, since_ms, until_ms)| ItemRow::new(item, *since_ms, Some(*until_ms))).collect();
    TurnChange { head, bookmark: Some(Bookmark { usage: usage.clone(), ..bookmark }), dropped: vec![], items }
}
