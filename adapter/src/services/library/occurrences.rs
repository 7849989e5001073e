//! Finding text in one thread, as a client shows it.

use std::ops::ControlFlow;

use pulldown_cmark::{Event, Parser, TagEnd};
use serde::{Deserialize, Serialize};

use super::invalid_cursor;
use super::snippet::{Snippet, Term, one_line};
use crate::protocol::*;
use crate::services::Call;
use crate::services::history::stored_key;
use crate::store::{ItemKind, Message, Reader};

const METHOD: &str = "thread/searchOccurrences";
const DEFAULT_LIMIT: usize = 50;
const MAX_LIMIT: usize = 250;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct OccurrencesParams {
    thread_id: String,
    search_term: String,
    cursor: Option<String>,
    limit: Option<usize>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Occurrence {
    turn_id: String,
    item_id: String,
    #[serde(flatten)]
    snippet: Snippet,
    turn_cursor: String,
}

pub async fn list(call: Call, params: OccurrencesParams) -> RpcResult<List<Occurrence>> {
    let term = Term::new(METHOD, &params.search_term)?;
    let thread = stored_key(&call, &params.thread_id, METHOD).await?;
    // A cursor is a message's key, and how many of its matches were shown.
    let parse = |cursor: &str| cursor.split_once(':').and_then(|(key, shown)| key.parse().ok().zip(shown.parse().ok()));
    let (from, shown) =
        params.cursor.map_or(Ok((0, 0)), |cursor| parse(&cursor).ok_or_else(|| invalid_cursor(&cursor)))?;
    let limit = params.limit.unwrap_or(DEFAULT_LIMIT).clamp(1, MAX_LIMIT);
    let search = move |reader: &Reader| {
        let mut data = vec![];
        let next_cursor = reader.scan(thread, from, |message| {
            let text = visible_text(&message);
            for (index, place) in term.places_in(&text).enumerate().skip(if message.key == from { shown } else { 0 }) {
                if data.len() == limit {
                    return ControlFlow::Break(format!("{}:{index}", message.key));
                }
                data.push(Occurrence {
                    turn_id: message.turn_id.clone(),
                    item_id: message.id.clone(),
                    snippet: Snippet::around(&text, place),
                    turn_cursor: message.turn_cursor(),
                });
            }
            ControlFlow::Continue(())
        })?;
        Ok(List { data, next_cursor })
    };
    Ok(call.hub.store.search(search).await?)
}

/// Clients draw an answer's Markdown, and fold commentary away.
fn visible_text(message: &Message) -> String {
    let shown = |event| match event {
        Event::Text(text) | Event::Code(text) | Event::Html(text) | Event::InlineHtml(text) => text.into_string(),
        Event::Start(_) | Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link | TagEnd::Image) => String::new(),
        _ => " ".into(),
    };
    match message.kind {
        ItemKind::User => message.text.clone(),
        ItemKind::Agent => one_line(&Parser::new(&message.text).map(shown).collect::<String>()),
        ItemKind::Commentary | ItemKind::Other => String::new(),
    }
}
