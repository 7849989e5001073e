//! What changed between two schemas, and whether it breaks a client that was written for the old one.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde::Serialize;
use serde_json::Value;

use super::shape::{Field, Shape, shapes};
use crate::check::Schema;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Change {
    pub class: Class,
    pub flow: Flow,
    pub kind: Kind,
    /// A method, or a path from the nearest definition.
    pub place: String,
    /// The enum value, variant or type that came or went.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Class {
    Breaking,
    Additive,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Flow {
    ClientSends,
    ClientReceives,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    RequestRemoved,
    RequestAdded,
    NotificationRemoved,
    NotificationAdded,
    /// Only one version has a definition under the name that the result is looked up by.
    ResultNotFound,
    FieldRemoved,
    RequiredFieldAdded,
    OptionalFieldAdded,
    FieldNowRequired,
    FieldNowOptional,
    ValueRemoved,
    ValueAdded,
}

use Flow::*;
use Kind::*;

impl Kind {
    fn breaks(self, flow: Flow) -> bool {
        match self {
            RequestRemoved | NotificationRemoved | ResultNotFound | FieldRemoved => true,
            NotificationAdded | OptionalFieldAdded => false,
            RequiredFieldAdded | FieldNowRequired | ValueRemoved => flow == ClientSends,
            // A client can pass over a notification, but the server waits for its requests to be answered.
            RequestAdded | FieldNowOptional | ValueAdded => flow == ClientReceives,
        }
    }
}

/// Only what a message can reach is compared, and by its structure. Breaking changes come first.
pub fn changes(old: &Schema, new: &Schema) -> Vec<Change> {
    let mut walk = Walk { old, new, changes: BTreeSet::new(), visited: HashSet::new() };
    let (requests, notifications) = ([RequestRemoved, RequestAdded], [NotificationRemoved, NotificationAdded]);
    walk.methods(ClientSends, requests, |schema| &schema.client_requests);
    walk.methods(ClientReceives, requests, |schema| &schema.server_requests);
    walk.methods(ClientSends, notifications, |schema| &schema.client_notifications);
    walk.methods(ClientReceives, notifications, |schema| &schema.notifications);
    walk.changes.into_iter().collect()
}

struct Walk<'a> {
    old: &'a Schema,
    new: &'a Schema,
    changes: BTreeSet<Change>,
    /// The pairs of fields that have been compared. It ends the walk through a recursive type.
    visited: HashSet<(Flow, *const Value, *const Value)>,
}

impl Walk<'_> {
    fn note(&mut self, flow: Flow, kind: Kind, place: &str) {
        self.changes.insert(Change::new(kind.breaks(flow), flow, kind, place));
    }

    fn methods(&mut self, flow: Flow, [removed, added]: [Kind; 2], of: fn(&Schema) -> &BTreeMap<String, Value>) {
        let (old, new) = (of(self.old), of(self.new));
        new.keys().filter(|method| !old.contains_key(*method)).for_each(|method| self.note(flow, added, method));
        let back = if flow == ClientSends { ClientReceives } else { ClientSends };
        for (method, message) in old {
            let Some(new_message) = new.get(method) else {
                self.note(flow, removed, method);
                continue;
            };
            self.values(flow, (message, method), (new_message, method));
            match (self.old.result_of(method), self.new.result_of(method)) {
                (Some(old), Some(new)) => self.values(back, (&old, method), (&new, method)),
                (None, None) => {}
                _ => self.note(back, ResultNotFound, method),
            }
        }
    }

    /// Each side is a schema and its place.
    fn values(&mut self, flow: Flow, old: (&Value, &str), new: (&Value, &str)) {
        let (olds, news) = (shapes(self.old, old.0, old.1), shapes(self.new, new.0, new.1));
        let mut paired = Vec::new();
        for old in &olds {
            match old.counterpart(&olds, &news, &paired) {
                Some(index) => {
                    paired.push(index);
                    self.fields(flow, old, &news[index]);
                }
                None => self.unpaired(flow, ValueRemoved, old, &news),
            }
        }
        for (_, new) in news.iter().enumerate().filter(|(index, _)| !paired.contains(index)) {
            self.unpaired(flow, ValueAdded, new, &olds);
        }
    }

    /// A value that the other version takes in a wider form breaks nothing.
    fn unpaired(&mut self, flow: Flow, kind: Kind, shape: &Shape, others: &[Shape]) {
        let breaks = kind.breaks(flow) && !others.iter().any(|other| other.covers(shape));
        self.changes
            .insert(Change { value: Some(shape.name(others)), ..Change::new(breaks, flow, kind, &shape.place) });
    }

    fn fields(&mut self, flow: Flow, old: &Shape, new: &Shape) {
        for (_, field) in old.fields.iter().filter(|(name, _)| !new.fields.contains_key(*name)) {
            self.note(flow, FieldRemoved, &field.place);
        }
        for (name, Field { place, schema }) in &new.fields {
            let Some(before) = old.fields.get(name) else {
                self.note(
                    flow,
                    if new.required.contains(name) { RequiredFieldAdded } else { OptionalFieldAdded },
                    place,
                );
                continue;
            };
            match (old.required.contains(name), new.required.contains(name)) {
                (false, true) => self.note(flow, FieldNowRequired, place),
                (true, false) => self.note(flow, FieldNowOptional, place),
                _ => {}
            }
            if self.visited.insert((flow, before.schema, *schema)) {
                self.values(flow, (before.schema, &before.place), (schema, place));
            }
        }
    }
}

impl Change {
    fn new(breaks: bool, flow: Flow, kind: Kind, place: &str) -> Self {
        Self {
            class: if breaks { Class::Breaking } else { Class::Additive },
            flow,
            kind,
            place: place.into(),
            value: None,
        }
    }
}

#[cfg(test)]
mod tests;
