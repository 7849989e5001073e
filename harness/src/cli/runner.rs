//! The flags and the terminal output that every command which plays scenarios shares.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::check::Schema;
use crate::play::Options;
use crate::report::terminal;
use crate::scenario::{Library, Scenario};
use crate::stack::{Stack, Transport};
use crate::suite::{Golden, Outcome, Suite};

/// Which scenarios to play.
#[derive(clap::Args)]
pub struct Selection {
    /// A scenario's id, such as turn/text, or any part of one
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,
    /// The folder that holds scenarios/ and golden/ [default: the nearest one, else the built-in copies]
    #[arg(long, value_name = "FOLDER")]
    root: Option<PathBuf>,
    /// Play only the i-th of n equal shares
    #[arg(long, value_name = "i/n", value_parser = parse_shard)]
    shard: Option<(usize, usize)>,
}

impl Selection {
    pub fn load(&self) -> Result<(Library, Vec<Scenario>)> {
        let library = Library::find(self.root.clone())?;
        let (index, count) = self.shard.unwrap_or((1, 1));
        let scenarios: Vec<_> = library.scenarios(&self.filters)?.into_iter().skip(index - 1).step_by(count).collect();
        ensure!(!scenarios.is_empty(), "shard {index}/{count} has no scenario");
        Ok((library, scenarios))
    }

    pub fn is_everything(&self) -> bool {
        self.filters.is_empty() && self.shard.is_none_or(|(_, count)| count == 1)
    }
}

/// How to play them.
#[derive(clap::Args)]
pub struct Runner {
    /// A scenario with several connections takes unix in place of stdio
    #[arg(long, default_value = "stdio")]
    transport: Transport,
    /// How many scenarios to play at once [default: one more than the cores]
    #[arg(long, short)]
    jobs: Option<NonZeroUsize>,
    /// How long a step may wait
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = parse_seconds)]
    timeout: Duration,
    /// Where to keep the traffic and the server's stderr of failed scenarios [default: a new temporary folder]
    #[arg(long, value_name = "FOLDER")]
    evidence: Option<PathBuf>,
}

impl Runner {
    pub fn suite<'a>(&self, library: &'a Library, stack: &'a Stack, schema: &'a Schema, golden: Golden) -> Suite<'a> {
        Suite { library, stack, schema, options: self.options(), golden }
    }

    pub fn options(&self) -> Options {
        Options { transport: self.transport, timeout: self.timeout }
    }

    pub fn jobs(&self) -> usize {
        // Some scenarios mostly wait.
        let usual = || std::thread::available_parallelism().map_or(1, NonZeroUsize::get) + 1;
        self.jobs.map_or_else(usual, NonZeroUsize::get)
    }

    /// Unless one was named, each call makes a new folder.
    pub fn evidence_folder(&self) -> Result<PathBuf> {
        let temporary = || Ok(tempfile::Builder::new().prefix("codex-conform-").tempdir()?.keep());
        self.evidence.clone().map_or_else(temporary, Ok)
    }

    /// Plays with a progress bar. With `verbose`, each outcome gets a line as it comes.
    pub fn play(&self, suite: &Suite, scenarios: &[Scenario], verbose: bool) -> Result<Vec<Outcome>> {
        let bar = terminal::progress_bar(scenarios.iter().filter(|scenario| suite.can_play(scenario)).count());
        bar.set_message(suite.stack.target.name());
        let outcomes = suite.run_all(scenarios, self.jobs(), |outcome| {
            if verbose {
                bar.suspend(|| println!("{}", terminal::summary_line(outcome)));
            }
            bar.inc(1);
        });
        bar.finish_and_clear();
        outcomes
    }

    /// Prints each failure and keeps its evidence. Returns how many scenarios failed.
    pub fn report_failures(&self, outcomes: &[Outcome]) -> Result<usize> {
        let failed: Vec<_> = outcomes.iter().filter(|outcome| !outcome.passed()).collect();
        if failed.is_empty() {
            return Ok(0);
        }
        let folder = self.evidence_folder()?;
        for outcome in &failed {
            let kept = terminal::keep_evidence(outcome, &folder)?;
            println!("\n{}  traffic and stderr: {}", terminal::failure_details(outcome), kept.display());
        }
        Ok(failed.len())
    }

    /// Prints nothing, and keeps the evidence of failures only if `--evidence` names a place.
    pub fn keep_requested_evidence(&self, subfolder: &str, outcomes: &[Outcome]) -> Result<()> {
        let Some(folder) = &self.evidence else { return Ok(()) };
        let mut failed = outcomes.iter().filter(|outcome| !outcome.passed());
        failed.try_for_each(|outcome| terminal::keep_evidence(outcome, &folder.join(subfolder)).map(drop))
    }
}

fn parse_shard(text: &str) -> Result<(usize, usize)> {
    let shard = text.split_once('/').and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
    shard.filter(|(index, count)| (1..=*count).contains(index)).context("expected i/n, with i from 1 to n")
}

pub fn parse_seconds(text: &str) -> Result<Duration> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}
