//! What the clients do, and what is checked on the way.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::parse_by_first_key;

pub const MAIN_SERVER: &str = "main";

#[derive(Clone, Debug)]
pub struct Step {
    pub line: usize,
    pub action: Action,
}

/// Names for values, each with the JSON pointer at which it is found.
pub type Saves = BTreeMap<String, String>;

#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
pub enum Action {
    /// Opens a connection, shakes hands, and makes it the current one.
    Connect {
        connect: String,
        #[serde(default = "main_server")]
        server: String,
        client: Option<String>,
        capabilities: Option<Value>,
        #[serde(default = "yes")]
        handshake: bool,
    },
    Use {
        r#use: String,
    },
    Disconnect {
        disconnect: String,
    },
    /// Ends every server. The next step starts one again on the same home.
    Restart {
        #[serde(default)]
        restart: Ending,
    },
    /// `thread/start` in the workspace, and its `thread/started`.
    Thread {
        #[serde(default)]
        thread: serde_json::Map<String, Value>,
        #[serde(default)]
        save: Saves,
    },
    /// `turn/start` on `$thread`, and the notification named by `until`.
    Turn {
        turn: Value,
        #[serde(default)]
        params: serde_json::Map<String, Value>,
        #[serde(default = "turn_completed")]
        until: String,
        expect: Option<Value>,
        #[serde(default)]
        save: Saves,
    },
    /// A request and its reply, which must be a result unless `error` is given.
    Call {
        call: String,
        #[serde(default, deserialize_with = "present")]
        params: Option<Value>,
        expect: Option<Value>,
        error: Option<Value>,
        #[serde(default)]
        save: Saves,
        /// Notifications that follow from the request, in any order.
        #[serde(default)]
        then: Vec<String>,
    },
    /// Sends a message, or a string as a raw line, and waits for nothing.
    Send {
        send: Value,
    },
    /// Waits for a notification or request with this method, or for the reply with this id.
    /// A request's id becomes `$request`.
    Await {
        r#await: Value,
        r#where: Option<Value>,
        /// Accepts each approval that is asked for on the way, for servers that differ in what they ask.
        #[serde(default)]
        accepting: bool,
        expect: Option<Value>,
        #[serde(default)]
        save: Saves,
    },
    /// Waits for the server's next request, and answers with a decision or a whole result.
    Answer {
        answer: Value,
        #[serde(default)]
        as_error: bool,
    },
    /// Lets a paused or held model stream go on.
    Release {},
    /// Checks the model's latest request.
    ModelGot {
        model_got: ModelCheck,
    },
    /// Checks a file. Without `is` it must be absent.
    File {
        file: String,
        is: Option<String>,
    },
    /// Runs a script in the workspace, with the server's environment and without the server.
    Shell {
        shell: String,
    },
    /// Names the notifications, and the ids of the replies, whose number or place varies between
    /// right runs. From here on the transcript shows only those that a step waits for, at that step.
    Racing {
        racing: Vec<Value>,
    },
    /// Waits until a command has written this file.
    AwaitFile {
        await_file: String,
    },
    /// Waits until the process whose id is in this file has ended.
    AwaitExit {
        await_exit: String,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    #[default]
    Stop,
    Kill,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ModelCheck {
    /// Texts that it holds, in this order.
    pub has: Vec<String>,
    pub lacks: Vec<String>,
    /// Part of the model's name.
    pub model: Option<String>,
    pub effort: Option<String>,
    pub images: Option<usize>,
    /// Whether each of these tools is on offer.
    pub tools: BTreeMap<String, bool>,
}

impl Step {
    pub fn parse(line: usize, entry: &Value) -> Result<Self> {
        Ok(Self { line, action: parse_by_first_key(entry)? })
    }
}

fn present<'de, D: Deserializer<'de>>(field: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(field).map(Some)
}

fn main_server() -> String {
    MAIN_SERVER.into()
}

fn turn_completed() -> String {
    "turn/completed".into()
}

fn yes() -> bool {
    true
}
