//! `codex-conform stress`.

use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use futures_util::{StreamExt, stream};

use super::runner::Runner;
use super::{Verdict, block_on};
use crate::check::Schema;
use crate::report::terminal;
use crate::rig::process::{self, Usage};
use crate::stack::programs::CODEX_VERSION;
use crate::stack::{Stack, Target};
use crate::stress::{Problem, Trial, soak, try_seed};
use crate::traffic;

#[derive(clap::Args)]
pub struct Args {
    /// One seed, or those from A up to but not including B
    #[arg(long, value_name = "A..B", default_value = "0..100", value_parser = parse_seeds)]
    seeds: Range<u64>,
    /// Run many turns on one server instead, and fail if its memory or file descriptors grow
    #[arg(long, conflicts_with_all = ["seeds", "jobs", "evidence"])]
    soak: bool,
    /// The turns of the soak
    #[arg(long, value_name = "N", default_value = "10000", requires = "soak")]
    turns: NonZeroUsize,
    /// The threads that they are spread over
    #[arg(long, value_name = "N", default_value = "50", requires = "soak")]
    threads: NonZeroUsize,
    /// Another server to put in the adapter's place; `app-server …` is appended
    #[arg(long, value_name = "PROGRAM ARGS")]
    command: Option<String>,
    /// The Codex whose schema is checked: a version or a path
    #[arg(long, value_name = "VERSION", default_value = CODEX_VERSION)]
    codex: String,
    #[command(flatten)]
    runner: Runner,
}

pub(super) fn run(args: Args) -> Result<Verdict> {
    process::ensure_supported()?;
    let stack = Stack::new(Target::Mock, args.command.as_deref(), &args.codex)?;
    if args.soak { block_on(run_soak(&args, &stack)) } else { block_on(try_seeds(&args, &stack)) }
}

async fn run_soak(args: &Args, stack: &Stack) -> Result<Verdict> {
    let (turns, threads) = (args.turns.get(), args.threads.get());
    let fewest = soak::fewest_turns(threads);
    ensure!(turns >= fewest, "a soak over {threads} threads needs at least {fewest} turns");
    let report = |done, Usage { rss_mib, descriptors, .. }| {
        println!("{done:>7} turns {rss_mib:>7.1} MiB RSS {descriptors:>5} file descriptors");
    };
    let outcome = soak::run(stack, args.runner.options(), turns, threads, report).await;
    match &outcome {
        Ok(()) => println!("\nmemory and file descriptors stayed flat"),
        Err(error) => println!("\nfailed: {error:#}"),
    }
    Ok(Verdict::of(outcome.is_ok()))
}

async fn try_seeds(args: &Args, stack: &Stack) -> Result<Verdict> {
    let (schema, count) = (Schema::of(&args.codex)?, (args.seeds.end - args.seeds.start) as usize);
    let trials = stream::iter(args.seeds.clone()).map(|seed| try_seed(seed, stack, &schema, args.runner.options()));
    let mut trials = trials.buffer_unordered(args.runner.jobs());
    let (bar, mut evidence, mut failed) = (terminal::progress_bar(count), None, 0);
    while let Some(trial) = trials.next().await.transpose()? {
        bar.inc(1);
        if !trial.problems.is_empty() {
            failed += 1;
            let folder = evidence.take().map_or_else(|| args.runner.evidence_folder(), Ok)?;
            bar.suspend(|| report(&trial, evidence.insert(folder).as_path()))?;
        }
    }
    bar.finish_and_clear();
    println!("{} seeds passed, {failed} failed", count - failed);
    Ok(Verdict::of(failed == 0))
}

fn report(Trial { seed, schedule, traffic, stderr, problems }: &Trial, evidence: &Path) -> Result<()> {
    for Problem { check, step, message } in problems {
        let step = step.map_or_default(|step| format!(", step {step}"));
        print!("seed {seed}{step} [{check}]:\n{}", terminal::coloured(message));
    }
    let folder = evidence.join(format!("seed-{seed}"));
    let (schedule, traffic) = (schedule.to_string(), traffic::to_json_lines(traffic));
    terminal::write_evidence(
        &folder,
        &[("schedule.txt", &schedule), ("traffic.jsonl", &traffic), ("stderr.txt", stderr)],
    )?;
    println!("  schedule, traffic and stderr: {}\n  play it again with --seeds {seed}\n", folder.display());
    Ok(())
}

fn parse_seeds(text: &str) -> Result<Range<u64>> {
    let seeds = match text.split_once("..") {
        Some((start, end)) => start.parse().ok().zip(end.parse().ok()).map(|(start, end)| start..end),
        None => text.parse().ok().map(|seed: u64| seed..seed.saturating_add(1)),
    };
    seeds.filter(|seeds| !seeds.is_empty()).context("expected a number, or A..B with A below B")
}
