//! Traffic with everything taken out that differs between two right runs.

mod normalise;
mod order;
mod render;

use serde_json::Value;

use crate::play::Played;
use crate::traffic::{self, Direction, Kind};
pub use normalise::role_of;
pub use render::{brief, flow, render};

/// One message of a transcript.
#[derive(Clone, Debug)]
pub struct Line {
    pub conn: usize,
    pub dir: Direction,
    pub kind: Kind,
    /// A reply has its request's method.
    pub method: String,
    pub is_error: bool,
    /// The params, the result or the error.
    pub body: Value,
    /// The scenario's line that was being played.
    pub scenario_line: usize,
}

pub fn transcript(played: &Played) -> Vec<Line> {
    let mut messages: Vec<_> = traffic::messages(&played.traffic).into_iter().zip(0..).collect();
    messages.sort_by_key(|(message, index)| message.entry.shown_at.unwrap_or((*index, usize::MAX)));
    let shown = messages.iter().map(|(message, _)| message).filter(|message| !message.entry.hidden).map(|message| {
        let whole = &message.entry.msg;
        let body = match message.kind {
            Kind::Reply => whole.get("error").unwrap_or(&whole["result"]),
            Kind::Request | Kind::Notification => &whole["params"],
            Kind::Other => whole,
        };
        Line {
            conn: message.entry.conn,
            dir: message.entry.dir,
            kind: message.kind,
            method: message.method.into(),
            is_error: message.kind == Kind::Reply && whole.get("error").is_some(),
            body: body.clone(),
            scenario_line: message.entry.line,
        }
    });
    let mut lines: Vec<_> = shown.collect();
    order::settle(&mut lines);
    normalise::normalise(&mut lines, &played.names);
    lines
}

impl Line {
    /// What the message is, without its content: `< item/started`, or `< turn/start ok`.
    pub fn heading(&self) -> String {
        let arrow = match self.dir {
            Direction::In => ">",
            Direction::Out => "<",
            Direction::End => "--",
        };
        let suffix = match self.kind {
            Kind::Reply if self.is_error => "error",
            Kind::Reply => "ok",
            _ => "",
        };
        [arrow, &self.method, suffix].into_iter().filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
    }

    /// The heading, with the type of the item or status that the message is about.
    pub fn label(&self) -> String {
        let kind = self.body["item"]["type"].as_str().or(self.body["status"]["type"].as_str());
        kind.iter().fold(self.heading(), |heading, kind| format!("{heading} {kind}"))
    }
}
