//! One client: it sends, and reads only while it waits for something, so that its traffic
//! comes out in the same order every time.

use std::collections::VecDeque;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use crate::stack::Link;
use crate::traffic::{Direction, Entry, Kind};

/// Starts the id of each request that the harness makes for itself.
const OWN_ID: &str = "harness-";

pub struct Connection {
    pub name: String,
    number: usize,
    link: Link,
    requests: u64,
    /// Whether the handshake is the harness's doing, and so left out of transcripts.
    pub hides_handshake: bool,
    /// What has been read since the last message that a step waited for.
    unclaimed: VecDeque<Value>,
    /// The ids of the server's requests that this client has not answered.
    unanswered: VecDeque<Value>,
}

/// The traffic of all connections.
#[derive(Default)]
pub struct Log {
    pub traffic: Vec<Entry>,
    pub line: usize,
    /// The methods and reply ids that a `racing` step named.
    pub racing: Vec<Value>,
}

impl Log {
    fn is_racing(&self, message: &Value) -> bool {
        match Kind::of(message) {
            Kind::Notification => self.racing.contains(&message["method"]),
            Kind::Reply => self.racing.contains(&message["id"]),
            _ => false,
        }
    }

    /// Shows a racing message, as if it had only just come.
    fn reveal(&mut self, conn: usize, message: &Value) {
        let is_it = |entry: &Entry| entry.hidden && entry.conn == conn && entry.msg == *message;
        let place = (self.traffic.len(), self.traffic.iter().filter(|entry| entry.shown_at.is_some()).count());
        if let Some(entry) = self.traffic.iter_mut().find(|entry| is_it(entry)) {
            (entry.hidden, entry.line, entry.shown_at) = (false, self.line, Some(place));
        }
    }
}

impl Connection {
    pub fn new(name: String, number: usize, link: Link) -> Self {
        Self {
            name,
            number,
            link,
            requests: 0,
            hides_handshake: false,
            unclaimed: VecDeque::new(),
            unanswered: VecDeque::new(),
        }
    }

    /// A string goes out as it is.
    pub async fn send(&mut self, log: &mut Log, message: Value) -> Result<()> {
        let text = message.as_str().map_or_else(|| message.to_string(), Into::into);
        if Kind::of(&message) == Kind::Reply {
            self.unanswered.retain(|id| *id != message["id"]);
        }
        self.note(log, Direction::In, parse(&text));
        self.link.send(text).await.context("the server closed the connection")
    }

    /// Returns the whole reply.
    pub async fn call(&mut self, log: &mut Log, method: &str, params: Option<Value>, is_own: bool) -> Result<Value> {
        self.requests += u64::from(!is_own);
        let id = if is_own { json!(format!("{OWN_ID}{}", log.traffic.len())) } else { json!(self.requests) };
        let mut request = json!({ "id": id, "method": method });
        if let Some(params) = params {
            request["params"] = params;
        }
        self.send(log, request).await?;
        loop {
            let message = self.read(log).await?;
            if Kind::of(&message) == Kind::Reply && message["id"] == id {
                return Ok(message);
            }
            self.unclaimed.push_back(message);
        }
    }

    /// Finds the next message that is wanted, and passes over those before it for good, unless
    /// they are racing.
    pub async fn claim(&mut self, log: &mut Log, is_wanted: impl Fn(&Value) -> bool) -> Result<Value> {
        let mut kept = 0;
        loop {
            let message = match self.unclaimed.remove(kept) {
                Some(message) => message,
                None => self.read(log).await?,
            };
            match (is_wanted(&message), log.is_racing(&message)) {
                (true, is_racing) => {
                    if is_racing {
                        log.reveal(self.number, &message);
                    }
                    return Ok(message);
                }
                (false, true) => {
                    self.unclaimed.insert(kept, message);
                    kept += 1;
                }
                (false, false) => {}
            }
        }
    }

    /// The id of the oldest request that the server has made of this client.
    pub async fn next_request(&mut self, log: &mut Log) -> Result<Value> {
        loop {
            if let Some(id) = self.unanswered.pop_front() {
                return Ok(id);
            }
            let message = self.read(log).await?;
            self.unclaimed.push_back(message);
        }
    }

    /// Reads all that the server has sent so far, by asking it something harmless.
    pub async fn drain(&mut self, log: &mut Log) -> Result<()> {
        self.call(log, "thread/loaded/list", Some(json!({})), true).await.map(drop)
    }

    /// Cuts the connection, and notes why.
    pub fn end(self, log: &mut Log, how: &str) {
        self.note(log, Direction::End, how.into());
    }

    async fn read(&mut self, log: &mut Log) -> Result<Value> {
        let message = parse(&self.link.receive().await.context("the server closed the connection")?);
        if Kind::of(&message) == Kind::Request {
            self.unanswered.push_back(message["id"].clone());
        }
        self.note(log, Direction::Out, message.clone());
        Ok(message)
    }

    fn note(&self, log: &mut Log, dir: Direction, msg: Value) {
        let is_handshake = msg["method"] == "initialized" || msg["method"] == "remoteControl/status/changed";
        let hidden = msg["id"].as_str().is_some_and(|id| id.starts_with(OWN_ID))
            || (is_handshake && self.hides_handshake)
            || (dir == Direction::Out && log.is_racing(&msg));
        log.traffic.push(Entry { conn: self.number, dir, msg, line: log.line, hidden, shown_at: None });
    }
}

fn parse(text: &str) -> Value {
    serde_json::from_str(text).ok().filter(Value::is_object).unwrap_or_else(|| text.into())
}
