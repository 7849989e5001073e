//! A secret can be split over deltas, so they wait until their text can be scrubbed as a whole.
//! Later messages wait behind them, which keeps the order.

use std::collections::HashMap;

use serde_json::Value;

use crate::traffic::{Direction, Entry};

/// Bounds the memory, and what a killed tap loses.
const MAX_WAITING: usize = 20_000;

#[derive(Default)]
pub struct Backlog {
    waiting: Vec<Entry>,
    /// The unfinished text of each stream.
    open: HashMap<Stream, Run>,
}

#[derive(PartialEq, Eq, Hash)]
struct Stream {
    conn: usize,
    method: Value,
    turn: Value,
    item: Value,
}

#[derive(Default)]
struct Run {
    text: String,
    /// Where its deltas are in `waiting`.
    places: Vec<usize>,
}

impl Backlog {
    /// Returns the entries that need wait no longer.
    pub fn add(&mut self, entry: Entry, scrub: impl Fn(&str) -> String) -> Vec<Entry> {
        let (conn, method, params) = (entry.conn, &entry.msg["method"], &entry.msg["params"]);
        let mut has_whole_lines = None;
        if let Some(delta) = params["delta"].as_str() {
            let stream = || Stream {
                conn,
                method: method.clone(),
                turn: params["turnId"].clone(),
                item: params["itemId"].clone(),
            };
            let run = self.open.entry(stream()).or_default();
            run.text.push_str(delta);
            run.places.push(self.waiting.len());
            // Only a key block runs over several lines.
            has_whole_lines = (delta.ends_with('\n') && !run.text.contains("-----BEGIN")).then(stream);
        }
        let is_over = |stream: &Stream| match method.as_str() {
            _ if self.waiting.len() >= MAX_WAITING => true,
            _ if stream.conn != conn => false,
            Some("item/completed") => stream.item == params["item"]["id"],
            Some("turn/completed") => stream.turn == params["turn"]["id"],
            _ => entry.dir == Direction::End || has_whole_lines.as_ref() == Some(stream),
        };
        let finished: Vec<_> = self.open.extract_if(|stream, _| is_over(stream)).collect();
        self.waiting.push(entry);
        for (_, run) in finished {
            let mut whole = scrub(&run.text);
            if whole != run.text {
                // The first delta takes all of it, so that they still add up.
                for place in run.places {
                    self.waiting[place].msg["params"]["delta"] = std::mem::take(&mut whole).into();
                }
            }
        }
        if self.open.is_empty() { std::mem::take(&mut self.waiting) } else { vec![] }
    }
}
