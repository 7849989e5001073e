//! `fuzzyFileSearch`, and the sessions that walk a tree once for many queries.

mod index;
mod rank;

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tokio::sync::watch;
use tokio::task::{JoinHandle, spawn_blocking};

use super::blocking;
use super::registry::Registry;
use crate::client::{Client, Replied, Reply};
use crate::protocol::{Empty, RpcError, RpcResult, new_id, notifications};
use crate::services::Call;
use index::Index;
use rank::Match;

/// How often a session shows what it has found so far, while its walk goes on.
const PROGRESS: Duration = Duration::from_millis(50);

/// A search goes on for as long as the sender of its query is here.
pub type Searches = Registry<Key, watch::Sender<String>, 64>;

#[derive(PartialEq, Eq, Hash)]
pub enum Key {
    Token(String),
    Session(String),
}

notifications! {
    enum Notification<'a>;

    "fuzzyFileSearch/sessionUpdated" => Updated { session_id: &'a str, query: &'a str, files: &'a [Match] }
    "fuzzyFileSearch/sessionCompleted" => Completed { session_id: &'a str }
}

struct Search {
    index: Arc<Index>,
    query: watch::Receiver<String>,
    walk: JoinHandle<()>,
}

impl Search {
    /// Ends any search that has the same key.
    fn start(call: &Call, key: Key, roots: Vec<String>) -> RpcResult<Self> {
        call.host.searches.retain(|query| !query.is_closed());
        let query = call.host.searches.add("file searches", key, || Ok(watch::channel(String::new())))?;
        let index = Arc::new(Index::new(roots));
        let (filling, alive) = (index.clone(), query.clone());
        Ok(Self { index, query, walk: spawn_blocking(move || filling.fill(&|| alive.has_changed().is_ok())) })
    }

    fn best(&self, query: String) -> impl Future<Output = RpcResult<Vec<Match>>> + use<> {
        let index = self.index.clone();
        blocking(move || Ok(rank::best(&index, &query)))
    }

    /// Answers each query. Of those that come faster than that, it answers the last.
    async fn serve(mut self, client: Arc<Client>, session_id: &str) -> Option<()> {
        let (mut is_walking, mut shown) = (true, None);
        loop {
            tokio::select! {
                _ = &mut self.walk, if is_walking => is_walking = false,
                () = tokio::time::sleep(PROGRESS), if is_walking => {}
                changed = self.query.changed() => {
                    changed.ok()?;
                    shown = None;
                }
            }
            let query = self.query.borrow_and_update().clone();
            let files = self.best(query.clone()).await.ok()?;
            if self.query.has_changed().ok()? {
                continue;
            }
            if shown.as_ref() != Some(&files) {
                client.notify(&Notification::Updated { session_id, query: &query, files: &files });
                shown = Some(files);
            }
            if !is_walking {
                client.notify(&Notification::Completed { session_id });
            }
        }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SearchParams {
    query: String,
    roots: Vec<String>,
    cancellation_token: Option<String>,
}

#[derive(Serialize)]
pub struct Found {
    files: Vec<Match>,
}

/// A later search with the same token cancels this one, which then finds nothing.
pub async fn search(call: Call, SearchParams { query, roots, cancellation_token }: SearchParams) -> RpcResult<Found> {
    check(&query)?;
    let roots = if query.is_empty() { vec![] } else { roots };
    let mut search = Search::start(&call, Key::Token(cancellation_token.unwrap_or_else(new_id)), roots)?;
    (&mut search.walk).await.map_err(anyhow::Error::from)?;
    let is_cancelled = search.query.has_changed().is_err();
    Ok(Found { files: if is_cancelled { vec![] } else { search.best(query).await? } })
}

fn check(query: &str) -> RpcResult<()> {
    if query.len() > rank::MAX_QUERY_BYTES {
        return Err(RpcError::invalid(format!("query may be at most {} bytes", rank::MAX_QUERY_BYTES)));
    }
    Ok(())
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StartParams {
    session_id: String,
    roots: Vec<String>,
}

pub async fn start_session(call: Call, params: StartParams, reply: Reply<Empty>) -> RpcResult<Replied> {
    let StartParams { session_id, roots } = params;
    if session_id.is_empty() {
        return Err(RpcError::invalid("sessionId must not be empty"));
    }
    if roots.is_empty() {
        let reason = "failed to start fuzzy file search session: at least one search directory is required";
        return Err(RpcError::internal(reason));
    }
    let search = Search::start(&call, Key::Session(session_id.clone()), roots)?;
    let replied = reply.send(&Empty {});
    tokio::spawn(async move { search.serve(call.client, &session_id).await });
    Ok(replied)
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct UpdateParams {
    session_id: String,
    query: String,
}

pub async fn update_session(call: Call, UpdateParams { session_id, query }: UpdateParams) -> RpcResult<Empty> {
    check(&query)?;
    let updated = call.host.searches.with(&Key::Session(session_id.clone()), |session| session.send_replace(query));
    updated.ok_or_else(|| RpcError::invalid(format!("fuzzy file search session not found: {session_id}")))?;
    Ok(Empty {})
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StopParams {
    session_id: String,
}

pub async fn stop_session(call: Call, params: StopParams) -> RpcResult<Empty> {
    call.host.searches.remove(&Key::Session(params.session_id));
    Ok(Empty {})
}
