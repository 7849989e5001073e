//! Outcomes, for people and for other programs.

mod html;
mod junit;
mod side_by_side;
pub mod terminal;

use serde::Serialize;

use crate::check::Failure;
use crate::scenario::Scenario;
use crate::stack::Target;
use crate::suite::Outcome;

/// A whole run. It is the JSON report, and the other reports are made from it.
#[derive(Serialize)]
pub struct Report<'a> {
    /// The Codex whose schema was checked.
    codex: &'a str,
    targets: Vec<&'static str>,
    pub totals: Totals,
    scenarios: Vec<Entry<'a>>,
}

#[derive(Serialize)]
pub struct Totals {
    pub passed: usize,
    pub failed: usize,
    pub skipped: usize,
}

#[derive(Serialize)]
struct Entry<'a> {
    id: &'a str,
    file: String,
    about: &'a str,
    /// One for each target, in their order.
    results: Vec<Case<'a>>,
}

#[derive(Serialize)]
struct Case<'a> {
    target: &'static str,
    status: Status,
    duration_ms: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    skipped_because: Option<&'a str>,
    failures: &'a [Failure],
    #[serde(skip)]
    outcome: Option<&'a Outcome>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    Passed,
    Failed,
    Skipped,
}

impl<'a> Report<'a> {
    pub fn new(codex: &'a str, targets: &[Target], scenarios: &'a [Scenario], outcomes: &'a [Outcome]) -> Self {
        let entry = |scenario: &'a Scenario| Entry {
            id: &scenario.id,
            file: scenario.file(),
            about: &scenario.header.about,
            results: targets.iter().map(|target| Case::new(scenario, *target, outcomes)).collect(),
        };
        let scenarios: Vec<_> = scenarios.iter().map(entry).collect();
        let totals = Totals::of(scenarios.iter().flat_map(|entry| &entry.results));
        Self { codex, targets: targets.iter().map(|target| target.name()).collect(), totals, scenarios }
    }

    /// Each scenario's result on the target with this index.
    fn column(&self, index: usize) -> impl Iterator<Item = (&Entry<'a>, &Case<'a>)> + Clone {
        self.scenarios.iter().map(move |entry| (entry, &entry.results[index]))
    }
}

impl<'a> Case<'a> {
    fn new(scenario: &'a Scenario, target: Target, outcomes: &'a [Outcome]) -> Self {
        let outcome = outcomes.iter().find(|outcome| outcome.target == target && outcome.scenario.id == scenario.id);
        Self {
            target: target.name(),
            status: match outcome {
                Some(outcome) if outcome.passed() => Status::Passed,
                Some(_) => Status::Failed,
                None => Status::Skipped,
            },
            duration_ms: outcome.map_or(0, |outcome| outcome.duration.as_millis() as u64),
            skipped_because: scenario.skipped_on(target),
            failures: outcome.map_or(&[], |outcome| &outcome.failures),
            outcome,
        }
    }
}

impl Totals {
    fn of<'a>(cases: impl Iterator<Item = &'a Case<'a>> + Clone) -> Self {
        let count = |status| cases.clone().filter(|case| case.status == status).count();
        Self { passed: count(Status::Passed), failed: count(Status::Failed), skipped: count(Status::Skipped) }
    }
}

pub fn json(report: &impl Serialize) -> anyhow::Result<String> {
    Ok(serde_json::to_string_pretty(report)? + "\n")
}

/// Words with commas between them, on indented lines that fit a terminal.
pub fn wrapped<T: AsRef<str>>(indent: usize, words: impl IntoIterator<Item = T>) -> String {
    const WIDTH: usize = 100;
    let mut lines: Vec<String> = Vec::new();
    for word in words {
        match lines.last_mut() {
            Some(line) if line.len() + word.as_ref().len() + 3 <= WIDTH => line.extend([", ", word.as_ref()]),
            _ => lines.push(" ".repeat(indent) + word.as_ref()),
        }
    }
    lines.join(",\n")
}
