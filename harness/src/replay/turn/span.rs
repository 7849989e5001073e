//! Gathers what a recording has about one turn. Several clients may each have seen part of it.

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::replay::params::inert;
use crate::replay::recording::{Timeline, is_client_request, is_error, text};
use crate::traffic::{Kind, Message};

pub const QUESTION: &str = "item/tool/requestUserInput";
const APPROVALS: [&str; 2] = ["item/commandExecution/requestApproval", "item/fileChange/requestApproval"];
const DELTAS: [&str; 2] = ["item/agentMessage/delta", "item/reasoning/summaryTextDelta"];

/// The requests that bear on a running turn.
const WITHIN_TURN: [&str; 4] = ["turn/start", "turn/steer", "turn/interrupt", "thread/resume"];

pub struct Span<'a> {
    pub thread: &'a str,
    /// In order: each item's start, each checklist, and each request that bears on the turn.
    pub events: Vec<(usize, Message<'a>)>,
    items: HashMap<&'a str, Item<'a>>,
    /// Its `turn/completed`, if the recording gets that far.
    pub ending: Option<Message<'a>>,
    /// The place of its last message.
    pub end: usize,
    /// Whether its client takes the deltas of messages.
    pub shows_deltas: bool,
}

pub struct Item<'a> {
    /// The item as it last looked. For a question, the request's params.
    pub last: &'a Value,
    /// The place of its completion.
    pub end: Option<usize>,
    /// The server's requests about it, one for each client.
    pub asks: Vec<(usize, Message<'a>)>,
    /// The request that was answered first, the answer's place, and the answer.
    pub answered: Option<(Message<'a>, usize, Message<'a>)>,
    /// The connection whose deltas count.
    conn: usize,
    deltas: Vec<&'a str>,
}

impl<'a> Span<'a> {
    /// `start` is the place of the request that started the turn.
    pub fn new(timeline: &Timeline<'a>, start: usize) -> Self {
        let request = timeline.messages[start];
        let (thread, conn) = (text(&request.params["threadId"]), request.entry.conn);
        let turn_of = |request| timeline.reply(request).and_then(|(_, reply)| reply.result()["turn"]["id"].as_str());
        let id = turn_of(start);
        let mut span =
            Self { thread, events: vec![], items: HashMap::new(), ending: None, end: start, shows_deltas: false };
        for (place, message) in timeline.of_thread_after(thread, start) {
            let turn = message.params["turnId"].as_str().or(message.params["turn"]["id"].as_str());
            if is_client_request(&message) {
                let starts_another =
                    message.method == "turn/start" && turn_of(place).is_some_and(|turn| Some(turn) != id);
                if WITHIN_TURN.contains(&message.method) && !starts_another {
                    span.events.push((place, message));
                }
            } else if message.is_from_server() && message.kind != Kind::Reply && (id.is_none() || turn == id) {
                match message.method {
                    "turn/completed" => span.ending = Some(message),
                    "turn/plan/updated" if message.entry.conn == conn => span.events.push((place, message)),
                    _ => span.note_item(place, message),
                }
            } else {
                continue;
            }
            span.end = place;
            if span.ending.is_some() {
                break;
            }
        }
        // A request that lost its race with the turn's end belongs after it.
        let came_late =
            |request| timeline.reply(request).is_some_and(|(place, reply)| place > span.end && is_error(&reply));
        span.events.retain(|(place, _)| span.ending.is_none() || !came_late(*place));
        for item in span.items.values_mut() {
            let answers = item
                .asks
                .iter()
                .filter_map(|(place, ask)| timeline.reply(*place).map(|(at, answer)| (*ask, at, answer)));
            item.answered =
                answers.filter(|(_, at, _)| span.ending.is_none() || *at < span.end).min_by_key(|(_, at, _)| *at);
        }
        span
    }

    fn note_item(&mut self, place: usize, message: Message<'a>) {
        let (id, params, conn) = (item_id(&message), message.params, message.entry.conn);
        if matches!(message.method, "item/started" | QUESTION) && !self.items.contains_key(id) {
            let last = params.get("item").unwrap_or(params);
            self.items.insert(id, Item { last, end: None, asks: vec![], answered: None, conn, deltas: vec![] });
            self.events.push((place, message));
        }
        let Some(item) = self.items.get_mut(id) else { return };
        match message.method {
            "item/completed" if item.end.is_none() => (item.last, item.end) = (&params["item"], Some(place)),
            method if method == QUESTION || APPROVALS.contains(&method) => item.asks.push((place, message)),
            method if DELTAS.contains(&method) && conn == item.conn => {
                self.shows_deltas |= method == DELTAS[0];
                item.deltas.push(text(&params["delta"]));
            }
            _ => {}
        }
    }

    pub fn item_of(&self, event: &Message) -> Option<&Item<'a>> {
        self.items.get(item_id(event))
    }

    /// The text of the model's last message.
    pub fn last_text(&self) -> Option<&'a str> {
        let mut items = self.events.iter().filter_map(|(_, event)| self.item_of(event));
        items.rfind(|item| item.last["type"] == "agentMessage").map(|item| text(&item.last["text"]))
    }
}

impl<'a> Item<'a> {
    /// The server's request that was answered, or else its first.
    pub fn ask(&self) -> Option<Message<'a>> {
        self.answered.map(|(ask, ..)| ask).or(self.asks.first().map(|(_, ask)| *ask))
    }

    /// Whether it was stopped by the server's own rules, which differ between targets.
    pub fn was_refused(&self) -> bool {
        self.asks.is_empty()
            && (self.last["status"] == "declined"
                || (self.last["type"] == "fileChange" && self.last["status"] == "failed"))
    }

    pub fn is_asking_at(&self, place: usize) -> bool {
        !self.asks.is_empty() && self.answered.is_none_or(|(_, answer, _)| answer > place)
    }

    /// A decision that would also change the server's rules counts as a plain one.
    pub fn decision(&self) -> &'static str {
        match &self.answer()["decision"] {
            _ if self.asks.is_empty() => "accept",
            Value::String(word) if word == "cancel" => "cancel",
            Value::String(word) if word.starts_with("accept") => "accept",
            Value::Object(_) if self.last["status"] != "declined" => "accept",
            _ => "decline",
        }
    }

    /// What the replayed client answers.
    pub fn result(&self) -> Value {
        let Some(question) = self.last["questions"][0]["id"].as_str() else {
            return json!({ "decision": self.decision() });
        };
        let chosen = inert(text(&self.answer()["answers"][question]["answers"][0]));
        json!({ "answers": { "question": { "answers": [chosen] } } })
    }

    fn answer(&self) -> &'a Value {
        self.answered.map_or(&Value::Null, |(.., answer)| answer.result())
    }

    /// Its text, cut where it was cut into deltas.
    pub fn pieces(&self, whole: &str) -> Vec<String> {
        let whole = inert(&if self.end.is_some() { whole.into() } else { self.deltas.concat() });
        // A character's twin takes its place, so the pieces keep their lengths.
        let mut rest = whole.chars();
        let mut pieces: Vec<String> =
            self.deltas.iter().map(|delta| rest.by_ref().take(delta.chars().count()).collect()).collect();
        pieces.push(rest.collect());
        pieces.retain(|piece| !piece.is_empty());
        if whole.trim().is_empty() { vec![] } else { pieces }
    }
}

fn item_id<'a>(message: &Message<'a>) -> &'a str {
    text(message.params.get("itemId").unwrap_or(&message.params["item"]["id"]))
}
