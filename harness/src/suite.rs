//! Plays scenarios on a stack, several at a time, and judges each.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::Result;
use similar::{DiffOp, TextDiff};

use crate::check::{Check, Failure, Schema, check_invariants};
use crate::play::{Options, Played, play};
use crate::scenario::{Library, Scenario};
use crate::stack::{Stack, Target};
use crate::traffic;
use crate::transcript::{Line, render, transcript};

pub struct Suite<'a> {
    pub library: &'a Library,
    pub stack: &'a Stack,
    pub schema: &'a Schema,
    pub options: Options,
    pub golden: Golden,
}

/// What is done with golden files.
#[derive(Clone, Copy, PartialEq)]
pub enum Golden {
    Compare,
    /// Rewrites them, for scenarios that pass every other check.
    Bless,
    Ignore,
}

/// How one scenario went on one target.
pub struct Outcome {
    pub scenario: Scenario,
    pub target: Target,
    pub played: Played,
    pub lines: Vec<Line>,
    /// The lines as golden files have them.
    pub text: String,
    pub failures: Vec<Failure>,
    pub was_blessed: bool,
    pub duration: Duration,
}

impl Outcome {
    pub fn passed(&self) -> bool {
        self.failures.is_empty()
    }
}

impl Suite<'_> {
    pub fn can_play(&self, scenario: &Scenario) -> bool {
        scenario.skipped_on(self.stack.target).is_none()
    }

    /// Leaves out what the target cannot play. `on_outcome` sees outcomes as they come, and the
    /// result has them in the order of the scenarios.
    pub fn run_all(
        &self,
        scenarios: &[Scenario],
        jobs: usize,
        on_outcome: impl Fn(&Outcome) + Sync,
    ) -> Result<Vec<Outcome>> {
        let next = AtomicUsize::new(0);
        let work = || -> Result<Vec<Outcome>> {
            let mine = std::iter::from_fn(|| scenarios.get(next.fetch_add(1, Relaxed)))
                .filter(|scenario| self.can_play(scenario));
            mine.map(|scenario| self.run(scenario).inspect(&on_outcome)).collect()
        };
        let mut outcomes = Vec::new();
        std::thread::scope(|scope| {
            let workers: Vec<_> = (0..jobs.min(scenarios.len())).map(|_| scope.spawn(work)).collect();
            workers
                .into_iter()
                .try_for_each(|worker| worker.join().expect("a worker panicked").map(|done| outcomes.extend(done)))
        })?;
        outcomes.sort_by(|a, b| a.scenario.id.cmp(&b.scenario.id));
        Ok(outcomes)
    }

    /// Fails only if the scenario cannot be set up.
    pub fn run(&self, scenario: &Scenario) -> Result<Outcome> {
        let start = Instant::now();
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let played = runtime.block_on(play(scenario, self.stack, self.options))?;

        let messages = traffic::messages(&played.traffic);
        let mut failures = Vec::from_iter(played.failure.clone());
        failures.extend(self.schema.check(&messages));
        failures.extend(self.unexcused(
            scenario,
            check_invariants(&messages, played.failure.is_none()),
            played.failure.is_none(),
        ));

        let lines = transcript(&played);
        let (text, file) = (render(&lines), self.stack.target.golden_file(&scenario.id));
        // Another backend words the same scenario its own way, so the other checks alone judge it.
        let is_borrowed = self.stack.target.route().is_some() && scenario.header.only_on.is_none();
        let expected = if self.golden == Golden::Ignore || is_borrowed {
            Some(text.clone())
        } else {
            self.library.golden(&file)?
        };
        let differs = expected.as_ref() != Some(&text);
        let was_blessed = differs && self.golden == Golden::Bless && failures.is_empty();
        if was_blessed {
            self.library.write_golden(&file, &text)?;
        } else if differs && self.golden == Golden::Compare {
            failures.push(golden_failure(&file, expected.as_deref(), &text, &lines));
        }
        let (scenario, target) = (scenario.clone(), self.stack.target);
        Ok(Outcome { scenario, target, played, lines, text, failures, was_blessed, duration: start.elapsed() })
    }

    /// Real Codex is excused its known faults, and must still have them.
    fn unexcused(&self, scenario: &Scenario, mut broken: Vec<Failure>, ran_to_end: bool) -> Vec<Failure> {
        for invariant in scenario.header.codex_breaks.keys().filter(|_| self.stack.target == Target::Codex) {
            let check = Check::Invariant(*invariant);
            if broken.extract_if(.., |failure| failure.check == check).count() == 0 && ran_to_end {
                broken.push(Failure {
                    check,
                    line: None,
                    message: "it holds, so take it out of `codex_breaks`".into(),
                });
            }
        }
        broken
    }
}

fn golden_failure(file: &str, expected: Option<&str>, text: &str, lines: &[Line]) -> Failure {
    let Some(expected) = expected else {
        let message = format!("there is no golden/{file}; write it with --bless, and read it");
        return Failure { check: Check::Golden, line: None, message };
    };
    let diff = TextDiff::from_lines(expected, text);
    let first_change = diff.ops().iter().find(|op| !matches!(op, DiffOp::Equal { .. })).map(|op| op.new_range().start);
    let line = first_change.and_then(|index| lines.get(index).or(lines.last())).map(|line| line.scenario_line);
    let message = diff.unified_diff().context_radius(2).header(&format!("golden/{file}"), "this run").to_string();
    Failure { check: Check::Golden, line, message }
}
