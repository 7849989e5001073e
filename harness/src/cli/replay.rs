//! `codex-conform replay`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::Verdict;
use super::run::Targets;
use super::runner::Runner;
use crate::replay::{Derived, Recording, derive};
use crate::scenario::Library;
use crate::suite::Golden;

#[derive(clap::Args)]
pub struct Args {
    /// A recording, of at most 64 MiB
    file: PathBuf,
    /// Print the scenario, and do not play it
    #[arg(long, conflicts_with = "save")]
    print: bool,
    /// Write the scenario to this file, and do not play it
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Also leave out the requests with these methods, such as those that a target lacks
    #[arg(long, value_name = "METHODS", value_delimiter = ',')]
    skip: Vec<String>,
    #[command(flatten)]
    targets: Targets,
    #[command(flatten)]
    runner: Runner,
}

pub(super) fn run(args: Args) -> Result<Verdict> {
    let file = args.file.display();
    let Derived { scenario, yaml, omissions } =
        derive(&Recording::read(&args.file)?, &args.skip).with_context(|| format!("cannot replay {file}"))?;
    omissions.iter().for_each(|(line, what)| eprintln!("{file}:{line}: left out: {what}"));
    if args.print {
        std::io::stdout().write_all(yaml.as_bytes())?;
        return Ok(Verdict::Pass);
    }
    if let Some(path) = &args.save {
        std::fs::write(path, yaml).with_context(|| format!("cannot write {}", path.display()))?;
        return Ok(Verdict::Pass);
    }
    let (stacks, schema) = args.targets.prepare()?;
    let mut outcomes = Vec::new();
    for stack in &stacks {
        let suite = args.runner.suite(&Library::BuiltIn, stack, &schema, Golden::Ignore);
        outcomes.extend(args.runner.play(&suite, std::slice::from_ref(&scenario), true)?);
    }
    let failed = args.runner.report_failures(&outcomes)?;
    if failed > 0 {
        println!("\nThese lines are those of the scenario that --print shows.");
    }
    Ok(Verdict::of(failed == 0))
}
