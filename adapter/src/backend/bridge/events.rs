//! A bridge's event stream: when to read its history again, and agentapi's errors, which only come here.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};
use futures_util::TryStreamExt;
use http_body_util::BodyExt;
use parking_lot::Mutex;
use serde::Deserialize;
use tokio::sync::Notify;
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};
use tokio_util::io::StreamReader;

use super::dialect::Endpoint;
use super::{SHORTEST_POLL, http};
use crate::settings::HttpUrl;
use crate::system::lines::{Line, Lines};

/// As many as agentapi replays.
const MAX_ERRORS: usize = 100;
/// Only errors are read, and they are short.
const MAX_LINE_BYTES: usize = 16 << 10;

pub struct Events {
    heard: Arc<Heard>,
    poll: Duration,
    _reader: JoinSet<()>,
}

#[derive(Default)]
struct Heard {
    change: Notify,
    errors: Mutex<VecDeque<AgentError>>,
}

#[derive(Deserialize)]
struct AgentError {
    level: String,
    message: String,
    time: String,
}

impl Events {
    pub fn follow(endpoint: &Endpoint, poll: Duration, is_wanted: bool) -> Self {
        let (heard, mut reader) = (Arc::<Heard>::default(), JoinSet::new());
        let (shared, url) = (heard.clone(), endpoint.url.clone());
        if is_wanted {
            reader.spawn(async move {
                loop {
                    shared.listen(&url).await.unwrap_or_else(|fault| tracing::debug!("the bridge's events: {fault}"));
                    sleep(poll).await;
                }
            });
        }
        Self { heard, poll, _reader: reader }
    }

    /// Waits for an event, or for the next poll. A burst of events counts as one.
    pub async fn next(&self) {
        let _ = tokio::join!(timeout(self.poll, self.heard.change.notified()), sleep(SHORTEST_POLL));
    }

    /// Fails if the agent has reported an error. Each connect replays those of earlier turns.
    pub fn warnings_since(&self, time: &str) -> Result<Vec<String>> {
        let mut errors = std::mem::take(&mut *self.heard.errors.lock());
        errors.retain(|error| in_order(&error.time) >= in_order(time));
        if let Some(error) = errors.iter().find(|error| error.level == "error") {
            bail!("agentapi reports: {}", error.message);
        }
        Ok(errors.into_iter().map(|warning| format!("agentapi warns: {}", warning.message)).collect())
    }
}

impl Heard {
    async fn listen(&self, url: &HttpUrl) -> Result<()> {
        let body = http::open(url, "/events", None).await?.into_body().into_data_stream();
        let mut lines = Lines::new(StreamReader::new(body.map_err(std::io::Error::other)), MAX_LINE_BYTES);
        while let Some(line) = lines.next().await? {
            if let Line::Whole(line) = line
                && let Some(Ok(error)) = line.strip_prefix(b"data:").map(serde_json::from_slice)
            {
                let mut errors = self.errors.lock();
                if errors.len() == MAX_ERRORS {
                    errors.pop_front();
                }
                errors.push_back(error);
            }
            self.change.notify_one();
        }
        Ok(())
    }
}

/// An RFC 3339 time without its zone. Those of one clock then sort as text, whatever their decimals.
fn in_order(time: &str) -> &str {
    let zone = time.rfind(['Z', '+', '-']).filter(|index| time.find('T').is_some_and(|clock| clock < *index));
    &time[..zone.unwrap_or(time.len())]
}

#[test]
fn times_sort_whatever_their_decimals() {
    for zone in ["Z", "+02:00", "-07:00"] {
        let times = ["05", "05.09", "05.1", "06"].map(|seconds| format!("2026-01-02T03:04:{seconds}{zone}"));
        assert!(times.is_sorted_by(|earlier, later| in_order(earlier) < in_order(later)), "{zone}");
    }
}
