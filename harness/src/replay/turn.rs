//! One recorded turn: the model script that brings it about, and the steps that see it through.
//!
//! A turn is played to its end before anything else that clients did meanwhile, so that the
//! script's order is certain. Only what bears on the turn stays inside it.

mod span;

use std::mem::take;

use serde_json::{Value, json};

use super::params::inert_data;
use super::recording::{entries, is_client_request, text};
use super::session::{Permissions, Session};
use super::tools;
use crate::check::Invariant;
use crate::traffic::Message;
use span::{Item, QUESTION, Span};

pub const STARTERS: [&str; 3] = ["turn/start", "review/start", "thread/compact/start"];

/// Stands where the model must say something, and the recording has nothing.
const FILLER: &str = "(not recorded)";
const UNFINISHED: &str = "It never completes a message or a file change that is stopped.";

struct Turn<'s, 'a> {
    session: &'s mut Session<'a>,
    span: &'s Span<'a>,
    /// The variable that has the thread's id.
    thread: String,
    /// Where the turn's messages are awaited.
    conn: usize,
    /// The model's reply so far, and the steps that wait for its messages.
    reply: Vec<Value>,
    checks: Vec<Value>,
    standing: Standing<'s, 'a>,
    was_stopped: bool,
}

/// Where the replayed turn will be when the steps so far have run.
enum Standing<'s, 'a> {
    Running,
    /// The reply's last part is this message.
    Saying(&'s Item<'a>),
    /// The model's stream waits for a `release`.
    Held,
    /// The model has called a tool. It says whether a step has waited for the server to ask about it.
    Using(&'s Item<'a>, bool),
}

/// Plays the request at `start`, and the turn that it leads to.
pub fn play(session: &mut Session, start: usize) {
    let Some(reply) = session.call(start) else { return };
    let Some(thread) = session.draft.variable(text(&reply.params["threadId"])) else { return };
    let span = Span::new(session.timeline, start);
    let (conn, standing) = (reply.entry.conn, Standing::Running);
    let mut turn =
        Turn { session, span: &span, thread, conn, reply: vec![], checks: vec![], standing, was_stopped: false };
    let structured = span.last_text().and_then(|text| serde_json::from_str(text).ok()).filter(Value::is_object);
    match (reply.method, structured) {
        ("thread/compact/start", _) => turn.reply.push(json!({ "say": FILLER })),
        ("review/start", _) => turn.review(),
        (_, Some(answer)) if reply.params["outputSchema"].is_object() && span.ending.is_some() => {
            turn.reply.push(json!({ "json": inert_data(&answer) }));
        }
        _ => span.events.iter().for_each(|(place, message)| turn.event(*place, message)),
    }
    turn.finish(&reply);
}

impl<'s, 'a> Turn<'s, 'a> {
    fn event(&mut self, place: usize, message: &Message<'a>) {
        if self.was_stopped {
            return;
        }
        if is_client_request(message) {
            return self.client_acts(place, message);
        }
        self.go_on();
        match self.span.item_of(message) {
            _ if self.was_stopped => {}
            Some(item) => self.item(item, message),
            None => self.call_tool(tools::checklist(message.params)),
        }
    }

    fn item(&mut self, item: &'s Item<'a>, start: &Message) {
        match text(&item.last["type"]) {
            "userMessage" => {}
            _ if item.was_refused() => {
                self.session.draft.leave_out(start.entry.line, "tool calls that the server refused")
            }
            "agentMessage" => {
                let pieces = item.pieces(text(&item.last["text"]));
                let said = json!({ "type": "agentMessage", "text": pieces.concat() });
                if !pieces.is_empty() {
                    self.checks.extend(item.end.map(|_| self.awaiting("item/completed", json!({ "item": said }))));
                    self.reply.push(json!({ "say": pieces }));
                    self.standing = Standing::Saying(item);
                }
            }
            "reasoning" => {
                let pieces = item.pieces(&entries(&item.last["summary"]).iter().map(text).collect::<String>());
                self.reply.extend((!pieces.is_empty()).then(|| json!({ "think": pieces })));
            }
            "plan" => self.reply.push(tools::plan(item.last)),
            "commandExecution" | "fileChange" => self.use_tool(item),
            _ if start.method == QUESTION => self.use_tool(item),
            other => self.session.draft.leave_out(start.entry.line, &format!("items of the type {other}")),
        }
    }

    fn use_tool(&mut self, item: &'s Item<'a>) {
        self.call_stand_in(item, 0);
        self.standing = Standing::Using(item, false);
    }

    /// A change of several files becomes one call for each, and `index` is the file.
    fn call_stand_in(&mut self, item: &Item, index: usize) {
        let Permissions { is_untrusted, is_read_only } =
            self.session.permissions.get(self.span.thread).copied().unwrap_or_default();
        // An untrusted thread asks about everything, and there Codex refuses to escalate.
        let ask = item.ask().filter(|_| !is_untrusted);
        let part = match text(&item.last["type"]) {
            "commandExecution" => {
                let reason = ask.map(|ask| ask.params["reason"].as_str().unwrap_or(FILLER));
                tools::command(&mut self.session.draft, item.last, reason)
            }
            "fileChange" => {
                tools::change(&mut self.session.draft, &item.last["changes"][index], ask.is_some() && !is_read_only)
            }
            _ => tools::question(item.last),
        };
        self.call_tool(part);
    }

    /// Answers as the recorded client did, and waits for the item's end.
    fn see_through(&mut self, item: &Item, was_awaited: bool) {
        let decision = item.decision();
        let calls = if decision == "accept" { entries(&item.last["changes"]).len().max(1) } else { 1 };
        for index in 0..calls {
            if index > 0 {
                self.call_stand_in(item, index);
            }
            if let Some(ask) = item.ask() {
                if index > 0 || !was_awaited || ask.entry.conn != self.conn {
                    self.conn = ask.entry.conn;
                    self.add(self.awaiting(ask.method, json!({})));
                }
                self.add(json!({ "send": { "id": "$request", "result": item.result() } }));
            }
            if decision != "cancel" {
                self.await_end_of(item, decision == "accept");
            }
        }
        self.session.played.extend(item.answered.map(|(_, place, _)| place));
        self.was_stopped = decision == "cancel";
        if self.was_stopped && item.last["type"] == "fileChange" {
            self.codex_breaks(Invariant::ItemsClosed, UNFINISHED);
        }
    }

    fn await_end_of(&mut self, item: &Item, was_allowed: bool) {
        let (kind, code) = (text(&item.last["type"]), tools::exit_code(item.last));
        let expected = match kind {
            "commandExecution" | "fileChange" if !was_allowed => json!({ "status": "declined" }),
            "commandExecution" => json!({ "exitCode": code }),
            "fileChange" => json!({ "status": "completed" }),
            _ => return,
        };
        let mut step = self.awaiting("item/completed", json!({ "item": { "type": kind } }));
        step["expect"] = json!({ "item": expected });
        // Servers differ in what they ask about, and every stand-in is harmless.
        step["accepting"] = true.into();
        self.add(step);
    }

    /// Each call of a tool ends a reply.
    fn call_tool(&mut self, part: Value) {
        self.reply.push(part);
        self.end_reply();
    }

    fn end_reply(&mut self) {
        self.session.draft.replies.push(take(&mut self.reply));
        take(&mut self.checks).into_iter().for_each(|check| self.add(check));
    }

    /// Lets the turn go on from where it was kept for a client.
    fn go_on(&mut self) {
        match self.standing {
            Standing::Held => self.session.draft.steps.push("release".into()),
            Standing::Using(item, was_awaited) => self.see_through(item, was_awaited),
            Standing::Running | Standing::Saying(_) => {}
        }
        self.standing = Standing::Running;
    }

    fn client_acts(&mut self, place: usize, request: &Message) {
        self.keep_still(place);
        match self.session.call(place).map(|_| request.method) {
            Some("turn/interrupt") => self.interrupted(),
            Some("turn/steer" | "turn/start") => {
                self.session.has_steer = true;
                if matches!(self.standing, Standing::Held) {
                    self.go_on();
                    self.end_reply();
                }
            }
            _ => {}
        }
    }

    /// Brings the turn to a point where it waits, as the recorded turn was still going on at `place`.
    fn keep_still(&mut self, place: usize) {
        match self.standing {
            Standing::Held => return,
            Standing::Using(item, was_awaited) if item.is_asking_at(place) => {
                if !was_awaited {
                    self.add(self.awaiting(item.asks[0].1.method, json!({})));
                }
                return self.standing = Standing::Using(item, true);
            }
            Standing::Saying(item) if item.end.is_none_or(|end| end > place) => {
                self.checks.truncate(self.checks.len() - usize::from(item.end.is_some()));
            }
            _ => {
                self.go_on();
                self.reply.push(json!({ "say": [FILLER] }));
            }
        }
        let Some(held) = self.reply.last_mut() else { return };
        held["hold"] = true.into();
        let first_piece = held["say"][0].clone();
        self.checks.push(match self.span.shows_deltas {
            true => self.awaiting("item/agentMessage/delta", json!({ "delta": first_piece })),
            false => self.awaiting("item/started", json!({ "item": { "type": "agentMessage" } })),
        });
        take(&mut self.checks).into_iter().for_each(|check| self.add(check));
        self.standing = Standing::Held;
    }

    fn interrupted(&mut self) {
        match self.standing {
            Standing::Using(item, _) => {
                self.codex_breaks(Invariant::ApprovalsResolved, "It resolves a request only after its turn's end.");
                if item.last["type"] == "fileChange" {
                    self.codex_breaks(Invariant::ItemsClosed, UNFINISHED);
                }
            }
            _ => self.codex_breaks(Invariant::ItemsClosed, UNFINISHED),
        }
        (self.standing, self.was_stopped) = (Standing::Running, true);
    }

    fn review(&mut self) {
        self.reply.push(tools::verdict(self.span.last_text().unwrap_or(FILLER)));
        for invariant in [Invariant::OneEnding, Invariant::ItemsWithinTurn] {
            self.codex_breaks(invariant, "It starts a review under another turn id than it ends it.");
        }
    }

    fn finish(mut self, start: &Message) {
        let ending = self.span.ending.map_or(&Value::Null, |ending| &ending.params["turn"]);
        let is_cut_short = !matches!(text(&ending["status"]), "completed" | "failed");
        let id = self.session.draft.variable(text(&start.result()["turn"]["id"]));
        if let Some(id) = id.filter(|_| is_cut_short && start.method == "turn/start") {
            // The recording ends in the middle of the turn, or does not show who stopped it.
            if matches!(self.standing, Standing::Using(item, _) if item.answered.is_some()) {
                self.go_on();
            }
            if !self.was_stopped {
                self.keep_still(usize::MAX);
                self.add(json!({ "call": "turn/interrupt", "params": { "threadId": self.thread, "turnId": id } }));
                self.interrupted();
            }
        }
        self.go_on();
        let has_failed = ending["status"] == "failed";
        let status = if self.was_stopped {
            "interrupted"
        } else if has_failed {
            "failed"
        } else {
            "completed"
        };
        match status {
            "failed" => (self.reply, self.checks) = (vec![tools::failure(&ending["error"])], vec![]),
            "completed" if self.reply.last().is_none_or(|part| part.get("think").is_some()) => {
                self.reply.push(json!({ "say": FILLER }));
            }
            _ => {}
        }
        if !self.reply.is_empty() {
            self.end_reply();
        }
        let mut step = self.awaiting("turn/completed", json!({}));
        step["expect"] = json!({ "turn": { "status": status } });
        self.add(step);
    }

    fn awaiting(&self, method: &str, mut pattern: Value) -> Value {
        pattern["threadId"] = self.thread.as_str().into();
        json!({ "await": method, "where": pattern })
    }

    fn add(&mut self, step: Value) {
        self.session.switch_to(self.conn, self.span.end);
        self.session.draft.steps.push(step);
    }

    fn codex_breaks(&mut self, invariant: Invariant, how: &'static str) {
        self.session.draft.codex_breaks.insert(invariant, how);
    }
}
