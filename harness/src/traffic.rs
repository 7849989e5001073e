//! What passed between the clients and a server, in the order in which the clients saw it.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Entry {
    /// Connections count from 1.
    #[serde(default = "first_connection")]
    pub conn: usize,
    pub dir: Direction,
    /// A string is a line that is not JSON.
    pub msg: Value,
    /// The scenario's line that was being played.
    #[serde(skip)]
    pub line: usize,
    /// The harness's own business, which is checked but left out of transcripts.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub hidden: bool,
    /// Where a transcript shows a racing message: before the entry at this index, and in which order there.
    #[serde(skip)]
    pub shown_at: Option<(usize, usize)>,
}

fn first_connection() -> usize {
    1
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    /// From the client to the server.
    In,
    Out,
    /// The connection ended. `msg` says how.
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Request,
    Reply,
    Notification,
    /// Not a JSON-RPC message.
    Other,
}

impl Kind {
    pub fn of(message: &Value) -> Self {
        let has_id = message["id"].is_string() || message["id"].is_i64();
        match (message["method"].is_string(), has_id) {
            (true, true) => Self::Request,
            (true, false) if message.get("id").is_none() => Self::Notification,
            (false, _) if message.get("result").is_some() || message.get("error").is_some() => Self::Reply,
            _ => Self::Other,
        }
    }
}

/// An entry, with the request that it answers.
#[derive(Clone, Copy)]
pub struct Message<'a> {
    pub entry: &'a Entry,
    pub kind: Kind,
    /// A reply has its request's method. It is empty if there was no such request.
    pub method: &'a str,
    /// A reply has its request's params.
    pub params: &'a Value,
    /// Where in the traffic a reply's request is.
    pub request: Option<usize>,
}

impl<'a> Message<'a> {
    pub fn is_from_server(&self) -> bool {
        self.entry.dir == Direction::Out
    }

    /// Null unless this is a successful reply.
    pub fn result(&self) -> &'a Value {
        &self.entry.msg["result"]
    }
}

pub fn messages<'a>(traffic: &'a [Entry]) -> Vec<Message<'a>> {
    let mut open = HashMap::new();
    let pair = |(index, entry): (usize, &'a Entry)| {
        let Entry { conn, dir, msg, .. } = entry;
        let kind = Kind::of(msg);
        let key = |asker_is_server| (*conn, asker_is_server, msg["id"].to_string());
        if kind == Kind::Request {
            open.insert(key(*dir == Direction::Out), index);
        }
        let request = if kind == Kind::Reply { open.remove(&key(*dir == Direction::In)) } else { None };
        let source = request.map_or(msg, |request| &traffic[request].msg);
        Message {
            entry,
            kind,
            method: source["method"].as_str().unwrap_or_default(),
            params: &source["params"],
            request,
        }
    };
    traffic.iter().enumerate().map(pair).collect()
}

pub fn to_json_lines(traffic: &[Entry]) -> String {
    traffic.iter().map(|entry| serde_json::to_string(entry).expect("an entry is plain JSON") + "\n").collect()
}
