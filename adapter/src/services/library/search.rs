//! Finding the threads in which something was said.

use std::ops::ControlFlow;

use anyhow::ensure;
use serde::{Deserialize, Serialize};
use tokio::sync::mpsc;

use super::list::{listed, selection};
use super::snippet::Term;
use crate::protocol::*;
use crate::services::Call;
use crate::store::{Message, Reader, ThreadRecord};

/// Early results are a courtesy: past this many unsent ones, the rest are dropped.
const MAX_UNSENT: usize = 16;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SearchParams {
    search_term: String,
    #[serde(flatten)]
    query: ThreadsQuery,
}

#[derive(Serialize)]
pub struct Found {
    thread: Thread,
    snippet: String,
}

notifications! {
    enum SearchNotice<'a>;

    "thread/search/partial" experimental => Partial { request_id: &'a RequestId, data: [Found; 1] }
}

pub async fn search(call: Call, params: SearchParams, _: RequestId) -> RpcResult<Page<Found>> {
    run(call, params, None).await
}

/// Also sends each thread as it is found.
pub async fn stream(call: Call, params: SearchParams, request: RequestId) -> RpcResult<Page<Found>> {
    run(call, params, Some(request)).await
}

/// Dropping this future stops the search at its next thread.
async fn run(call: Call, params: SearchParams, stream: Option<RequestId>) -> RpcResult<Page<Found>> {
    let text = params.search_term.trim().to_owned();
    let term = Term::new("thread/search", &text)?;
    let (filter, window) = selection(params.query, None, false)?;
    let (early, mut early_results) = mpsc::channel(MAX_UNSENT);
    let is_streaming = stream.is_some();
    let search = call.hub.store.search(move |reader: &Reader| {
        let first_match =
            |message: Message| term.first_in(&message.text).map_or(ControlFlow::Continue(()), ControlFlow::Break);
        let examine = |thread| {
            ensure!(!early.is_closed(), "the search was cancelled");
            reader.scan(thread, 0, first_match)
        };
        let found = |record: &ThreadRecord, snippet: &String| {
            if is_streaming {
                let _ = early.try_send((record.clone(), snippet.clone()));
            }
        };
        reader.threads_saying(&text, &filter, window, examine, found)
    });
    let describe = |(record, snippet)| Found { thread: listed(&call, record, false), snippet };
    let relay = async {
        while let Some((result, request_id)) = early_results.recv().await.zip(stream.as_ref()) {
            call.client.notify(&SearchNotice::Partial { request_id, data: [describe(result)] });
        }
    };
    let (page, ()) = tokio::join!(search, relay);
    page?.try_map(|result| Ok(describe(result)))
}
