//! `codex-conform compat`.

use std::path::Path;

use anyhow::Result;

use super::Verdict;
use super::runner::{Runner, Selection};
use crate::check::Schema;
use crate::compat::{Behaviour, Compat, Gaps, changes, probes};
use crate::report;
use crate::stack::programs::Package;
use crate::stack::{Stack, Target, isolation};
use crate::suite::Golden;

#[derive(clap::Args)]
pub struct Args {
    /// A Codex version, which is fetched if need be, or the path of a codex binary
    old: String,
    /// The same, for the newer side
    new: String,
    #[command(flatten)]
    selection: Selection,
    /// Compare the schemas, and play no scenario
    #[arg(long)]
    schema_only: bool,
    /// Another server to put in the adapter's place; `app-server …` is appended
    #[arg(long, value_name = "PROGRAM ARGS")]
    command: Option<String>,
    #[command(flatten)]
    runner: Runner,
    /// Print JSON, with every scenario that shows a change
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> Result<Verdict> {
    let (library, scenarios) = args.selection.load()?;
    let is_run = |side: &&String| !(args.schema_only && Schema::is_vendored(side));
    let programs: Vec<_> = [&args.old, &args.new].into_iter().filter(is_run).collect();
    for version in programs.iter().filter(|side| !Path::new(side).is_file()) {
        Package::codex(version)?.fetch()?;
    }
    if !programs.is_empty() {
        isolation::enter()?;
    }
    let (old, new) = (Schema::of(&args.old)?, Schema::of(&args.new)?);
    let mut compat =
        Compat { old: &args.old, new: &args.new, schema: changes(&old, &new), behaviour: None, adapter: None };

    if !args.schema_only {
        let adapter = Stack::new(Target::Mock, args.command.as_deref(), &args.new)?;
        let play = |stack: &Stack, schema, scenarios: &[_]| {
            args.runner.play(&args.runner.suite(&library, stack, schema, Golden::Ignore), scenarios, false)
        };
        let on_old = play(&Stack::new(Target::Codex, None, &args.old)?, &old, &scenarios)?;
        let on_new = play(&Stack::new(Target::Codex, None, &args.new)?, &new, &scenarios)?;
        let (on_adapter, probed) = (play(&adapter, &new, &scenarios)?, play(&adapter, &new, &probes(&old, &new)?)?);
        compat.behaviour = Some(Behaviour::new(&on_old, &on_new));
        compat.adapter = Some(Gaps::new(&on_old, &on_new, &on_adapter, &probed));
        for (side, outcomes) in [("old", &on_old), ("new", &on_new), ("adapter", &on_adapter)] {
            args.runner.keep_requested_evidence(side, outcomes)?;
        }
    }
    print!("{}", if args.json { report::json(&compat)? } else { compat.to_string() });
    Ok(Verdict::of(!compat.breaks_something()))
}
