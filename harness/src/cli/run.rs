//! `codex-conform run`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::Verdict;
use super::runner::{Runner, Selection};
use crate::check::Schema;
use crate::diff::Declarations;
use crate::report::{self, Report, Totals};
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
    /// Also compare the claude and codex targets as `diff` does, without playing them again
    #[arg(long)]
    diff: bool,
    /// Write a JUnit XML report
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write a JSON report
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Write one HTML page with the results and the transcripts side by side
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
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
        if self.target.iter().any(|target| target.is_real()) {
            isolation::enter()?;
        }
        Ok((stacks, Schema::of(&self.codex)?))
    }
}

pub(super) fn run(args: Args) -> Result<Verdict> {
    let (library, scenarios) = args.selection.load()?;
    let has_both = [Target::Claude, Target::Codex].iter().all(|target| args.targets.target.contains(target));
    ensure!(has_both || !args.diff, "--diff needs --target claude,codex");
    let declarations = args.diff.then(|| Declarations::load(&library)).transpose()?;
    let (stacks, schema) = args.targets.prepare()?;
    let golden = if args.bless { Golden::Bless } else { Golden::Compare };
    let mut outcomes = Vec::new();
    for stack in &stacks {
        outcomes.extend(args.runner.play(&args.runner.suite(&library, stack, &schema, golden), &scenarios, true)?);
    }
    ensure!(!outcomes.is_empty(), "no matching scenario is for these targets");
    args.runner.report_failures(&outcomes)?;
    let report = Report::new(&args.targets.codex, &args.targets.target, &scenarios, &outcomes);
    let Totals { passed, failed, skipped } = report.totals;
    println!("\n{passed} passed, {failed} failed, {skipped} skipped");
    write(args.junit.as_deref(), || report.junit())?;
    write(args.json.as_deref(), || report::json(&report))?;
    write(args.html.as_deref(), || report.html())?;
    let compare =
        |declarations| super::diff::compare(declarations, &outcomes, Target::Claude, args.selection.is_everything());
    Ok(Verdict::of(declarations.is_none_or(compare) && failed == 0))
}

fn write(file: Option<&Path>, render: impl FnOnce() -> Result<String>) -> Result<()> {
    let Some(file) = file else { return Ok(()) };
    let text = render()?;
    file.parent()
        .map_or(Ok(()), std::fs::create_dir_all)
        .and_then(|()| std::fs::write(file, text))
        .with_context(|| format!("cannot write {}", file.display()))
}
