//! What must hold on every connection, whatever the scenario.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::LazyLock;

use clap::ValueEnum;
use regex::Regex;
use serde::Deserialize;
use serde_json::Value;

use super::{Check, Failure};
use crate::traffic::{Direction, Kind, Message};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Invariant {
    /// Each request gets one reply, and each reply has a request.
    OneReply,
    /// The server says nothing unasked before the handshake.
    HandshakeFirst,
    /// A notification that the client opted out of is not sent.
    OptOutsHonoured,
    /// A turn that starts ends once, with a final status, before its thread's next turn starts.
    OneEnding,
    /// Nothing about an item comes before its turn's start or after its end, but for a background command's output and end.
    ItemsWithinTurn,
    /// An item starts once, before its deltas, its approval and its completion.
    ItemsOpened,
    /// An item that starts completes with a final status, by the end of its turn unless it is a background command.
    ItemsClosed,
    /// A message's deltas add up to its text, unless it completes empty to take them back.
    DeltasAddUp,
    /// Each request of the server is resolved once, by the end of its turn.
    ApprovalsResolved,
}

impl fmt::Display for Invariant {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.to_possible_value().map_or(Ok(()), |value| out.write_str(value.get_name()))
    }
}

use Invariant::*;

/// What may follow a message's deltas, to tell the App that the chat is still at work.
static HEARTBEAT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^\n\n<heartbeat>\s*<decision>DONT_NOTIFY</decision>\s*<message>[^<]*</message>\s*</heartbeat>$")
        .unwrap()
});

/// The notifications that an invariant cannot do without. It is off for a client that opts out of one.
fn needs(invariant: Invariant) -> &'static [&'static str] {
    match invariant {
        OneReply | HandshakeFirst | OptOutsHonoured => &[],
        OneEnding | ItemsWithinTurn => &["turn/started", "turn/completed"],
        ItemsOpened | ItemsClosed | DeltasAddUp => &["turn/started", "item/started", "item/completed"],
        ApprovalsResolved => &["serverRequest/resolved"],
    }
}

/// `ran_to_end` says that nothing may still be open, except on a connection that was cut.
pub fn check_invariants(messages: &[Message], ran_to_end: bool) -> Vec<Failure> {
    let mut clients = BTreeMap::<usize, Observer>::new();
    let mut subagents = vec![];
    for message in messages {
        let (client, thread) = (clients.entry(message.entry.conn).or_default(), &message.params["thread"]);
        client.observe(message);
        match message.method {
            "thread/started" => subagents.push((text(&thread["parentThreadId"]), text(&thread["id"]))),
            "thread/resume" if !message.result().is_null() => {
                client.join(text(&message.params["threadId"]), &subagents)
            }
            _ => {}
        }
    }
    let finish = |mut client: Observer| {
        if ran_to_end && !client.was_cut {
            client.finish();
        }
        client.failures
    };
    clients.into_values().flat_map(finish).collect()
}

/// What one client knows.
#[derive(Default)]
struct Observer {
    failures: Vec<Failure>,
    line: usize,
    initialized: bool,
    /// Whether it is the desktop App, which hides a heartbeat.
    is_app: bool,
    was_cut: bool,
    opted_out: Vec<Value>,
    /// The method of each unanswered request, by id.
    requests: BTreeMap<String, String>,
    /// The turn of each of the server's unresolved requests, by id.
    approvals: BTreeMap<String, String>,
    /// The running turn of each thread.
    turns: BTreeMap<String, Turn>,
    ended_turns: BTreeSet<String>,
    /// The commands that have outlived their turn, as turn and item.
    background: BTreeSet<(String, String)>,
    /// Threads whose past this client has not seen, so that a turn may be under way.
    joined: BTreeSet<String>,
}

#[derive(Default)]
struct Turn {
    id: String,
    /// Whether the client came in after its start.
    is_joined: bool,
    /// The text streamed for each open item.
    open: BTreeMap<String, String>,
    closed: BTreeSet<String>,
    /// The commands that started with a process id, and so may run on after the turn.
    processes: BTreeSet<String>,
}

impl Observer {
    fn fail(&mut self, invariant: Invariant, message: String) {
        if !needs(invariant).iter().any(|method| self.opted_out.contains(&(*method).into())) {
            self.failures.push(Failure { check: Check::Invariant(invariant), line: Some(self.line), message });
        }
    }

    fn observe(&mut self, message: &Message) {
        self.line = message.entry.line;
        let id = message.entry.msg["id"].to_string();
        match (message.entry.dir, message.kind) {
            (Direction::End, _) => self.was_cut = true,
            (Direction::In, Kind::Request) => drop(self.requests.insert(id, message.method.into())),
            (Direction::Out, Kind::Reply) => self.reply(id, message),
            (Direction::Out, Kind::Request | Kind::Notification) => self.event(id, message),
            _ => {}
        }
    }

    fn reply(&mut self, id: String, message: &Message) {
        // An error without an id is about a message that could not be read.
        let is_about_unreadable = id == "null" && message.entry.msg.get("error").is_some();
        if self.requests.remove(&id).is_none() && !is_about_unreadable {
            self.fail(OneReply, format!("a reply with the id {id} answers no open request"));
        }
        let thread = text(&message.params["threadId"]);
        match message.method {
            _ if message.result().is_null() => {}
            "initialize" => {
                self.initialized = true;
                self.is_app =
                    matches!(message.params["clientInfo"]["name"].as_str(), Some("codex_desktop" | "Codex Desktop"));
                self.opted_out =
                    message.params["capabilities"]["optOutNotificationMethods"].as_array().cloned().unwrap_or_default();
            }
            "thread/unsubscribe" => {
                let left = self.turns.remove(&thread);
                self.approvals.retain(|_, turn| left.as_ref().is_none_or(|left| left.id != *turn));
            }
            _ => {}
        }
    }

    /// A client that resumes a thread also joins its subagents, each given as parent and child.
    fn join(&mut self, thread: String, subagents: &[(String, String)]) {
        let mut family = BTreeSet::from([thread]);
        for (parent, child) in subagents {
            family.extend(family.contains(parent).then(|| child.clone()));
        }
        self.joined.extend(family.into_iter().filter(|thread| !self.turns.contains_key(thread)));
    }

    fn event(&mut self, id: String, message: &Message) {
        let (method, params) = (message.method, message.params);
        if !self.initialized {
            self.fail(HandshakeFirst, format!("{method} came before the reply to initialize"));
        }
        if message.kind == Kind::Notification && self.opted_out.contains(&method.into()) {
            self.fail(OptOutsHonoured, format!("{method} was sent to a client that opted out of it"));
        }
        if message.kind == Kind::Request {
            self.approvals.insert(id, text(&params["turnId"]));
        }
        match method {
            "turn/started" => self.start_turn(text(&params["threadId"]), text(&params["turn"]["id"])),
            "turn/completed" => self.end_turn(text(&params["threadId"]), &params["turn"]),
            "serverRequest/resolved" if self.approvals.remove(&params["requestId"].to_string()).is_none() => {
                self.fail(
                    ApprovalsResolved,
                    format!("the request {} was resolved but is not open", params["requestId"]),
                );
            }
            // Questions and tool calls name an item that clients are never shown.
            _ if method.starts_with("item/")
                && !method.starts_with("item/tool/")
                && !method.starts_with("item/permissions/") =>
            {
                self.item_event(method, params);
            }
            _ => {}
        }
    }

    fn start_turn(&mut self, thread: String, id: String) {
        self.joined.remove(&thread);
        if self.ended_turns.contains(&id) {
            self.fail(OneEnding, format!("turn {id} started again after its end"));
        }
        if let Some(running) = self.turns.insert(thread, Turn { id: id.clone(), ..Turn::default() }) {
            self.fail(OneEnding, format!("turn {id} started while turn {} was running", running.id));
        }
    }

    /// Takes a turn out of `turns` if it is running, or may have been when this client came in.
    fn take_turn(&mut self, thread: &str, id: &str) -> Option<Turn> {
        if self.turns.get(thread).is_some_and(|turn| turn.id == id) {
            return self.turns.remove(thread);
        }
        let is_joined = !self.ended_turns.contains(id) && self.joined.remove(thread);
        is_joined.then(|| Turn { id: id.into(), is_joined, ..Turn::default() })
    }

    fn end_turn(&mut self, thread: String, turn: &Value) {
        let id = text(&turn["id"]);
        if turn["status"] == "inProgress" {
            self.fail(OneEnding, format!("turn {id} completed with the status inProgress"));
        }
        match self.take_turn(&thread, &id) {
            None => self.fail(OneEnding, format!("turn {id} completed but is not running")),
            Some(turn) => {
                for item in turn.open.into_keys() {
                    if turn.processes.contains(&item) {
                        self.background.insert((id.clone(), item));
                    } else {
                        self.fail(ItemsClosed, format!("item {item} was open when its turn ended"));
                    }
                }
            }
        }
        for (request, _) in self.approvals.clone().iter().filter(|(_, turn)| **turn == id) {
            self.fail(ApprovalsResolved, format!("the request {request} was open when its turn ended"));
        }
        self.ended_turns.insert(id);
    }

    fn item_event(&mut self, method: &str, params: &Value) {
        let (thread, item) = (text(&params["threadId"]), &params["item"]);
        let id = text(params.get("itemId").unwrap_or(&item["id"]));
        let key = (text(&params["turnId"]), id.clone());
        match method {
            "item/commandExecution/outputDelta" if self.background.contains(&key) => return,
            "item/completed" if self.background.remove(&key) => return self.complete_item(item, String::new()),
            _ => {}
        }
        let Some(mut turn) = self.take_turn(&thread, &key.0) else {
            return self.fail(ItemsWithinTurn, format!("{method} for item {id} came outside its turn"));
        };
        let is_known = turn.open.contains_key(&id) || turn.closed.contains(&id);
        match method {
            "item/started" if is_known => self.fail(ItemsOpened, format!("item {id} started twice")),
            "item/started" => {
                turn.processes.extend(item["processId"].is_string().then(|| id.clone()));
                turn.open.insert(id, String::new());
            }
            _ if id.is_empty() || (turn.is_joined && !is_known) => {}
            _ if !turn.open.contains_key(&id) => {
                self.fail(ItemsOpened, format!("{method} came for item {id}, which is not open"))
            }
            "item/completed" => {
                self.complete_item(item, turn.open.remove(&id).unwrap_or_default());
                turn.closed.insert(id);
            }
            "item/agentMessage/delta" | "item/plan/delta" | "item/reasoning/summaryTextDelta" => {
                turn.open.entry(id).or_default().push_str(&text(&params["delta"]));
            }
            _ => {}
        }
        self.turns.insert(thread, turn);
    }

    fn complete_item(&mut self, item: &Value, streamed: String) {
        let id = text(&item["id"]);
        if item["status"] == "inProgress" {
            self.fail(ItemsClosed, format!("item {id} completed with the status inProgress"));
        }
        let whole: String =
            item["summary"].as_array().map_or_else(|| text(&item["text"]), |parts| parts.iter().map(text).collect());
        let is_quietened = self.is_app && whole.strip_prefix(&streamed).is_some_and(|rest| HEARTBEAT.is_match(rest));
        if !streamed.is_empty() && !whole.is_empty() && streamed != whole && !is_quietened {
            self.fail(DeltasAddUp, format!("item {id} streamed {streamed:?} but completed as {whole:?}"));
        }
    }

    fn finish(&mut self) {
        for (id, method) in std::mem::take(&mut self.requests) {
            self.fail(OneReply, format!("{method} with the id {id} got no reply"));
        }
        for turn in std::mem::take(&mut self.turns).into_values() {
            self.fail(OneEnding, format!("turn {} never completed", turn.id));
        }
        for (_, item) in std::mem::take(&mut self.background) {
            self.fail(ItemsClosed, format!("the background command {item} never completed"));
        }
        for request in std::mem::take(&mut self.approvals).into_keys() {
            self.fail(ApprovalsResolved, format!("the request {request} was never resolved"));
        }
    }
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().into()
}

#[cfg(test)]
mod tests;
