//! `codex-conform run`.

use anyhow::{Result, ensure};

use super::Verdict;
use super::runner::{Runner, Selection};
use crate::check::Schema;
use crate::stack::programs::CODEX_VERSION;
use crate::stack::{Stack, Target, isolation};
use crate::suite::Golden;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    targets: Targets,
    #[command(flatten)]
    runner: Runner,
    /// Rewrite the golden files of scenarios that pass every other check
    #[arg(long)]
    bless: bool,
}

/// What to play the scenarios on.
#[derive(clap::Args)]
pub struct Targets {
    /// One stack, or several with commas between them
    #[arg(long, value_delimiter = ',', default_value = "mock")]
    target: Vec<Target>,
    /// Another server to put in the target's place; `app-server …` is appended
    #[arg(long, value_name = "PROGRAM ARGS")]
    command: Option<String>,
    /// The Codex whose schema is checked, and which the codex target runs: a version or a path
    #[arg(long, value_name = "VERSION", default_value = CODEX_VERSION)]
    codex: String,
}

impl Targets {
    /// Also takes the process off the network, if any real program is to run.
    pub fn prepare(&self) -> Result<(Vec<Stack>, Schema)> {
        let stacks = self
            .target
            .iter()
            .map(|target| Stack::new(*target, self.command.as_deref(), &self.codex))
            .collect::<Result<_>>()?;
        if self.target.iter().any(|target| *target != Target::Mock) {
            isolation::enter()?;
        }
        Ok((stacks, Schema::of(&self.codex)?))
    }
}

pub(super) fn run(args: Args) -> Result<Verdict> {
    let (library, scenarios) = args.selection.load()?;
    let (stacks, schema) = args.targets.prepare()?;
    let golden = if args.bless { Golden::Bless } else { Golden::Compare };
    let mut outcomes = Vec::new();
    for stack in &stacks {
        outcomes.extend(args.runner.play(&args.runner.suite(&library, stack, &schema, golden), &scenarios, true)?);
    }
    ensure!(!outcomes.is_empty(), "every matching scenario is for the adapter only");
    let failed = args.runner.report_failures(&outcomes)?;
    let skipped = scenarios.len() * stacks.len() - outcomes.len();
    println!("\n{} passed, {failed} failed, {skipped} skipped", outcomes.len() - failed);
    Ok(Verdict::of(failed == 0))
}
