//! What two versions do differently in the same scenarios.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::diff::{Difference, Subject, differences};
use crate::suite::Outcome;
use crate::transcript::Line;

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
        between(&old.lines, &new.lines).into_iter().map(|text| (text, old.scenario.id.as_str()))
    });
    found.collect()
}

/// A message that each side has where the other does not is one change.
fn between(old: &[Line], new: &[Line]) -> Vec<String> {
    let mut changes = differences(old, new, ["old", "new"]);
    let only_old: Vec<_> = changes.extract_if(.., |change| matches!(change.subject, Subject::OnlyLeft(_))).collect();
    let mut moved = Vec::new();
    for change in only_old {
        let counterpart = |other: &Difference| match (&change.subject, &other.subject) {
            (Subject::OnlyLeft(old), Subject::OnlyRight(new)) if old == new => Some(format!("{old} has moved")),
            _ => None,
        };
        match changes.iter().enumerate().find_map(|(index, other)| Some((index, counterpart(other)?))) {
            Some((index, text)) => {
                changes.remove(index);
                moved.push(text);
            }
            None => changes.push(change),
        }
    }
    changes.into_iter().map(|change| change.text).chain(moved).collect()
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

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;
    use crate::traffic::{Direction, Kind};

    #[test]
    fn a_message_that_moved_is_one_change() {
        let line = |method: char| Line {
            conn: 1,
            dir: Direction::Out,
            kind: Kind::Notification,
            method: method.into(),
            is_error: false,
            body: Value::Null,
            scenario_line: 1,
        };
        let [old, new] = ["mabmx", "abym"].map(|methods| methods.chars().map(line).collect::<Vec<_>>());
        assert_eq!(between(&old, &new), ["only new has < y", "only old has < m", "only old has < x"]);
        assert_eq!(between(&old[..3], &new), ["only new has < y", "< m has moved"]);
    }
}
