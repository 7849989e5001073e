//! How much of the protocol the scenarios exercise, counted from their traffic.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::Serialize;

use crate::check::Schema;
use crate::report::wrapped;
use crate::stack::Target;
use crate::suite::Outcome;
use crate::traffic::{self, Kind, Message};

/// The coverage on one target.
#[derive(Serialize)]
pub struct Coverage {
    target: &'static str,
    scenarios: usize,
    /// Their traffic counts, but may have been cut short.
    pub failed: Vec<String>,
    client_methods: Tally,
    server_requests: Tally,
    notifications: Tally,
    item_types: Tally,
}

/// Each name of the schema is in one of `exercised`, `only_errors` and `not_exercised`.
#[derive(Serialize)]
struct Tally {
    total: usize,
    /// How many messages each had. For a client's method, only replies with a result count.
    exercised: Counts,
    /// A client's methods that were answered, but never with a result.
    #[serde(skip_serializing_if = "Option::is_none")]
    only_errors: Option<Counts>,
    not_exercised: Vec<String>,
    outside_schema: BTreeSet<String>,
}

type Counts = BTreeMap<String, usize>;

impl Coverage {
    pub fn new(target: Target, schema: &Schema, outcomes: &[Outcome]) -> Self {
        // What the harness sends for its own needs would flatter the scenarios.
        let messages = outcomes.iter().flat_map(|outcome| traffic::messages(&outcome.played.traffic));
        let messages: Vec<_> = messages.filter(|message| message.is_from_server() && !message.entry.hidden).collect();
        let methods = |is_counted: fn(&Message) -> bool| {
            count(messages.iter().filter(|message| is_counted(message)).map(|message| message.method))
        };
        let results = methods(|message| message.kind == Kind::Reply && message.entry.msg.get("error").is_none());
        let errors = methods(|message| message.kind == Kind::Reply && message.entry.msg.get("error").is_some());
        let requests = methods(|message| message.kind == Kind::Request);
        let notifications = methods(|message| message.kind == Kind::Notification);
        let completed = messages.iter().filter(|message| message.method == "item/completed");
        let items = count(completed.filter_map(|message| message.params["item"]["type"].as_str()));
        Self {
            target: target.name(),
            scenarios: outcomes.len(),
            failed: outcomes
                .iter()
                .filter(|outcome| !outcome.passed())
                .map(|failed| failed.scenario.id.clone())
                .collect(),
            client_methods: Tally::new(schema.client_requests.keys(), results, Some(errors)),
            server_requests: Tally::new(schema.server_requests.keys(), requests, None),
            notifications: Tally::new(schema.notifications.keys(), notifications, None),
            item_types: Tally::new(schema.item_types.keys(), items, None),
        }
    }
}

fn count<'a>(names: impl Iterator<Item = &'a str>) -> Counts {
    let mut counts = Counts::new();
    // A reply to no request has no method.
    names.filter(|name| !name.is_empty()).for_each(|name| *counts.entry(name.into()).or_default() += 1);
    counts
}

impl Tally {
    fn new<'a>(names: impl Iterator<Item = &'a String>, mut exercised: Counts, mut errors: Option<Counts>) -> Self {
        let names: BTreeSet<_> = names.cloned().collect();
        let seen: BTreeSet<_> = exercised.keys().chain(errors.iter().flat_map(Counts::keys)).cloned().collect();
        exercised.retain(|name, _| names.contains(name));
        if let Some(errors) = &mut errors {
            errors.retain(|name, _| names.contains(name) && !exercised.contains_key(name));
        }
        Self {
            total: names.len(),
            exercised,
            only_errors: errors,
            not_exercised: names.difference(&seen).cloned().collect(),
            outside_schema: &seen - &names,
        }
    }
}

impl fmt::Display for Coverage {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "{}: {} scenarios, {} failed", self.target, self.scenarios, self.failed.len())?;
        let tallies = [
            ("client methods", &self.client_methods),
            ("server requests", &self.server_requests),
            ("notifications", &self.notifications),
            ("item types", &self.item_types),
        ];
        for (title, Tally { total, exercised, only_errors, .. }) in tallies {
            let errors =
                only_errors.as_ref().map(|errors| format!(" with a result, {} only with an error", errors.len()));
            writeln!(out, "  {title:<16}{:>4} of {total}{}", exercised.len(), errors.unwrap_or_default())?;
        }
        for (title, tally) in tallies {
            let lists = [
                ("answered only with an error", wrapped(4, tally.only_errors.iter().flat_map(Counts::keys))),
                ("outside the schema", wrapped(4, &tally.outside_schema)),
                ("not exercised", wrapped(4, &tally.not_exercised)),
            ];
            for (what, names) in lists.iter().filter(|(_, names)| !names.is_empty()) {
                writeln!(out, "\n  {title} {what}:\n{names}")?;
            }
        }
        Ok(())
    }
}
