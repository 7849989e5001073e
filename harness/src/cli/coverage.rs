//! `codex-conform coverage`.

use anyhow::Result;

use super::Verdict;
use super::run::Targets;
use super::runner::{Runner, Selection};
use crate::coverage::Coverage;
use crate::report;
use crate::suite::Golden;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    targets: Targets,
    #[command(flatten)]
    runner: Runner,
    /// Print JSON, with how often each name was seen
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> Result<Verdict> {
    let (library, scenarios) = args.selection.load()?;
    let (stacks, schema) = args.targets.prepare()?;
    let mut coverages = Vec::new();
    for stack in &stacks {
        let outcomes =
            args.runner.play(&args.runner.suite(&library, stack, &schema, Golden::Ignore), &scenarios, false)?;
        let coverage = Coverage::new(stack.target, &schema, &outcomes);
        if args.json {
            args.runner.keep_requested_evidence("", &outcomes)?;
        } else {
            println!("{coverage}");
            args.runner.report_failures(&outcomes)?;
        }
        coverages.push(coverage);
    }
    if args.json {
        print!("{}", report::json(&coverages)?);
    }
    Ok(Verdict::of(coverages.iter().all(|coverage| coverage.failed.is_empty())))
}
