//! Two views of a thread that are read from its newest turn back: its timeline, and the facts about each turn.

use std::path::PathBuf;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::invalid_cursor;
use crate::protocol::*;
use crate::services::Call;
use crate::services::history::stored_key;
use crate::store::{Database, StoredTurn, ThreadKey};

/// A position is a turn's key times this, plus a place in the turn.
const PLACES: i64 = 1 << 24;
const MAX_LIMIT: usize = 128;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Params {
    thread_id: String,
    turn_id: Option<String>,
    cursor: Option<String>,
    limit: Option<usize>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    position: i64,
    turn_id: String,
    #[serde(flatten)]
    event: Event,
}

/// Codex's schema spells the fields of a turn's start and end in snake case, but it sends them like this.
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Event {
    TurnStarted {
        started_at: Option<i64>,
    },
    Item {
        item: Box<RawValue>,
    },
    TurnCompleted {
        status: TurnStatus,
        error: Option<TurnError>,
        started_at: Option<i64>,
        completed_at: Option<i64>,
        duration_ms: Option<i64>,
    },
}

/// Pages go back in time, and each reads forwards.
pub async fn list(call: Call, params: Params) -> RpcResult<List<Entry>> {
    let thread = stored_key(&call, &params.thread_id, "thread/timeline/list").await?;
    let walk = Walk::new(thread, &params).map_err(|_| RpcError::invalid("invalid thread timeline cursor"))?;
    let mut page =
        call.hub.store.run(move |database| walk.page(database, |turn| Ok(entries_newest_first(turn)))).await?;
    page.data.reverse();
    Ok(page)
}

fn entries_newest_first(StoredTurn { key, head, items }: StoredTurn) -> Vec<(i64, Entry)> {
    let TurnHead { status, error, started_at, completed_at, duration_ms, .. } = head;
    let start = std::iter::once(Event::TurnStarted { started_at });
    let mut events: Vec<_> = (0..).zip(start.chain(items.into_iter().map(|item| Event::Item { item }))).collect();
    if status != TurnStatus::InProgress {
        events.push((PLACES - 1, Event::TurnCompleted { status, error, started_at, completed_at, duration_ms }));
    }
    let entry = |(place, event)| {
        let position = key * PLACES + place;
        (position, Entry { position, turn_id: head.id.clone(), event })
    };
    events.into_iter().rev().map(entry).collect()
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Facts {
    #[serde(flatten)]
    page: List<Fact>,
    /// Facts come from a turn's items, so every turn has them.
    unavailable_turn_ids: [(); 0],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Fact {
    turn_id: String,
    source_item_id: String,
    first_seen_ordinal: i64,
    record: Record,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Record {
    Attachment { path: PathBuf },
    Steer { client_id: Option<String>, content_index: usize, input: UserInput },
    SteerInlineImage { client_id: Option<String>, content_index: usize },
}

/// Serves `thread/metadata/list`: what a turn's summary leaves out.
pub async fn facts(call: Call, params: Params) -> RpcResult<Facts> {
    let thread = stored_key(&call, &params.thread_id, "thread/metadata/list").await?;
    let mut walk = Walk::new(thread, &params)?;
    if let Some(turn) = params.turn_id {
        let missing = RpcError::invalid(format!("turn not found: {turn}"));
        let key = call.hub.store.run(move |database| database.turn_key(thread, &turn)).await?.ok_or(missing)?;
        (walk.from, walk.oldest_turn) = (walk.from.min((key + 1) * PLACES - 1), key);
    }
    let page = call.hub.store.run(move |database| walk.page(database, facts_of)).await?;
    Ok(Facts { page, unavailable_turn_ids: [] })
}

fn facts_of(turn: StoredTurn) -> Result<Vec<(i64, Fact)>> {
    let (mut facts, mut is_steer) = (vec![], false);
    for (position, item) in (turn.key * PLACES + 1..).zip(&turn.items) {
        let Item { id, body: ItemBody::UserMessage { mut client_id, content } } = serde_json::from_str(item.get())?
        else {
            continue;
        };
        for (content_index, input) in content.into_iter().enumerate() {
            let client_id = client_id.take();
            let record = match input {
                UserInput::Image { .. } if is_steer => Record::SteerInlineImage { client_id, content_index },
                input if is_steer => Record::Steer { client_id, content_index, input },
                UserInput::LocalImage { path, .. } => Record::Attachment { path },
                _ => continue,
            };
            let turn_id = turn.head.id.clone();
            facts.push(Fact { turn_id, source_item_id: id.clone(), first_seen_ordinal: position, record });
        }
        is_steer = true;
    }
    // A turn's facts read forwards, so their positions in the walk count down.
    Ok((0..(turn.key + 1) * PLACES).rev().zip(facts).collect())
}

/// Reads entries in the order of falling positions.
struct Walk {
    thread: ThreadKey,
    from: i64,
    oldest_turn: i64,
    limit: usize,
}

impl Walk {
    fn new(thread: ThreadKey, params: &Params) -> RpcResult<Self> {
        let parse = |cursor: &str| cursor.parse().map_err(|_| invalid_cursor(cursor));
        let from = params.cursor.as_deref().map_or(Ok(i64::MAX), parse)?;
        Ok(Self { thread, from, oldest_turn: 0, limit: params.limit.unwrap_or(MAX_LIMIT).clamp(1, MAX_LIMIT) })
    }

    fn page<T>(&self, database: &Database, entries: impl Fn(StoredTurn) -> Result<Vec<(i64, T)>>) -> Result<List<T>> {
        let (mut data, mut newest) = (vec![], self.from / PLACES);
        while let Some(turn) = database.turn_up_to(self.thread, newest)?.filter(|turn| turn.key >= self.oldest_turn) {
            newest = turn.key - 1;
            for (position, entry) in entries(turn)?.into_iter().filter(|(position, _)| *position <= self.from) {
                if data.len() == self.limit {
                    return Ok(List { data, next_cursor: Some(position.to_string()) });
                }
                data.push(entry);
            }
        }
        Ok(List { data, next_cursor: None })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json, to_value};

    use super::*;

    #[test]
    fn a_turn_is_its_start_its_items_and_its_end() {
        let head = json!({ "id": "t", "rootTurnId": "t", "status": "completed", "startedAt": 5, "completedAt": 6, "durationMs": 900 });
        let items = vec![RawValue::from_string("7".into()).unwrap()];
        let entries = entries_newest_first(StoredTurn { key: 1, head: from_value(head).unwrap(), items });
        assert_eq!(
            to_value(entries.into_iter().map(|(_, entry)| entry).collect::<Vec<_>>()).unwrap(),
            json!([
                {
                    "type": "turnCompleted", "position": 2 * PLACES - 1, "turnId": "t", "status": "completed",
                    "error": null, "startedAt": 5, "completedAt": 6, "durationMs": 900,
                },
                { "type": "item", "position": PLACES + 1, "turnId": "t", "item": 7 },
                { "type": "turnStarted", "position": PLACES, "turnId": "t", "startedAt": 5 },
            ])
        );
    }
}
