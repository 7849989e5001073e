//! What two versions do differently in the same scenarios.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::diff::differences;
use crate::suite::Outcome;

#[derive(Serialize)]
pub struct Behaviour {
    /// The scenarios that ran to their end on both sides.
    pub compared: usize,
    pub changes: Vec<Finding>,
    pub failures_on_old: Vec<Finding>,
    pub failures_on_new: Vec<Finding>,
    /// The scenarios that pass on the old version and fail on the new one.
    pub broken: Vec<String>,
}

/// One thing, and every scenario that shows it.
#[derive(Serialize)]
pub struct Finding {
    pub what: String,
    pub scenarios: BTreeSet<String>,
}

impl Behaviour {
    pub fn new(old: &[Outcome], new: &[Outcome]) -> Self {
        let broken = pairs(old, new).filter(|(old, new)| old.passed() && !new.passed());
        Self {
            compared: finished_pairs(old, new).count(),
            changes: group(changes(old, new)),
            failures_on_old: failures(old),
            failures_on_new: failures(new),
            broken: broken.map(|(old, _)| old.scenario.id.clone()).collect(),
        }
    }
}

/// Each difference, with its scenario.
pub fn changes<'a>(old: &'a [Outcome], new: &'a [Outcome]) -> BTreeSet<(String, &'a str)> {
    let found = finished_pairs(old, new).flat_map(|(old, new)| {
        let found = differences(&old.lines, &new.lines, ["old", "new"]);
        found.into_iter().map(|difference| (difference.text, old.scenario.id.as_str()))
    });
    found.collect()
}

pub fn failures(outcomes: &[Outcome]) -> Vec<Finding> {
    group(outcomes.iter().flat_map(|outcome| {
        let id = outcome.scenario.id.as_str();
        outcome.failures.iter().map(move |failure| (format!("{}: {}", failure.check, failure.headline()), id))
    }))
}

/// What the most scenarios show comes first.
pub fn group<'a>(sightings: impl IntoIterator<Item = (String, &'a str)>) -> Vec<Finding> {
    let mut groups = BTreeMap::<_, BTreeSet<_>>::new();
    for (what, scenario) in sightings {
        groups.entry(what).or_default().insert(scenario.to_owned());
    }
    let mut findings: Vec<_> = groups.into_iter().map(|(what, scenarios)| Finding { what, scenarios }).collect();
    findings.sort_by_key(|finding| std::cmp::Reverse(finding.scenarios.len()));
    findings
}

fn pairs<'a>(old: &'a [Outcome], new: &'a [Outcome]) -> impl Iterator<Item = (&'a Outcome, &'a Outcome)> {
    old.iter().filter_map(|old| Some((old, new.iter().find(|new| new.scenario.id == old.scenario.id)?)))
}

/// After a step has failed, all that the other side goes on to say would count as a change.
fn finished_pairs<'a>(old: &'a [Outcome], new: &'a [Outcome]) -> impl Iterator<Item = (&'a Outcome, &'a Outcome)> {
    pairs(old, new).filter(|(old, new)| old.played.failure.is_none() && new.played.failure.is_none())
}
