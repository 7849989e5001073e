//! What the adapter lacks of a new version, found only by talking to it.

use anyhow::Result;
use serde::Serialize;
use serde_json::json;

use super::behaviour::{Finding, changes, failures, group};
use crate::check::Schema;
use crate::scenario::Scenario;
use crate::suite::Outcome;
use crate::traffic::{self, Kind};

const METHOD_NOT_FOUND: i64 = -32601;

#[derive(Serialize)]
pub struct Gaps {
    pub new_methods: Vec<Probe>,
    /// The checks that fail when its traffic is held to the new schema.
    pub failures: Vec<Finding>,
    /// The changes in behaviour where it still does as the old version did.
    pub still_as_old: Vec<Finding>,
}

#[derive(Serialize)]
pub struct Probe {
    pub method: String,
    pub standing: Standing,
    /// The error's message, for a method that it knows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    Unknown,
    NoReply,
    Refused,
    /// With a result, or with a complaint about the probe's empty params.
    Answered,
}

/// One scenario for each method that only the new version has, named after it.
pub fn probes(old: &Schema, new: &Schema) -> Result<Vec<Scenario>> {
    let probe = |method: &String| {
        let steps = json!([{ "send": { "id": 1, "method": method, "params": {} } }, { "await": 1 }]);
        Scenario::parse(method, &json!({ "about": "A new method is called.", "steps": steps }).to_string())
    };
    new.client_requests.keys().filter(|method| !old.client_requests.contains_key(*method)).map(probe).collect()
}

impl Gaps {
    /// `old`, `new` and `adapter` are outcomes of the same scenarios.
    pub fn new(old: &[Outcome], new: &[Outcome], adapter: &[Outcome], probed: &[Outcome]) -> Self {
        Self {
            new_methods: probed.iter().map(Probe::new).collect(),
            failures: failures(adapter),
            still_as_old: group(&changes(old, new) & &changes(adapter, new)),
        }
    }

    /// A refusal is a choice that was made, so it does not count.
    pub fn need_work(&self) -> bool {
        let is_missing = |probe: &Probe| matches!(probe.standing, Standing::Unknown | Standing::NoReply);
        !self.failures.is_empty() || self.new_methods.iter().any(is_missing)
    }
}

impl Probe {
    fn new(outcome: &Outcome) -> Self {
        let method = outcome.scenario.id.clone();
        let messages = traffic::messages(&outcome.played.traffic);
        let reply = messages.iter().find(|message| message.kind == Kind::Reply && message.method == method);
        let error = reply.map(|reply| &reply.entry.msg["error"]);
        let message = error.and_then(|error| error["message"].as_str());
        let standing = match error {
            None => Standing::NoReply,
            Some(_) if message.is_some_and(|text| text.contains(&format!("unknown variant `{method}`"))) => {
                Standing::Unknown
            }
            Some(error) if error["code"] == METHOD_NOT_FOUND => Standing::Refused,
            Some(_) => Standing::Answered,
        };
        Self { method, standing, message: message.filter(|_| standing != Standing::Unknown).map(Into::into) }
    }
}
