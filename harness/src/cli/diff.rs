//! `codex-conform diff`.

use anyhow::{Result, ensure};

use super::Verdict;
use super::runner::{Runner, Selection};
use crate::check::Schema;
use crate::diff::Declarations;
use crate::stack::programs::CODEX_VERSION;
use crate::stack::{Stack, Target, isolation};
use crate::suite::{Golden, Outcome};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    /// The stack to compare with real Codex
    #[arg(long, default_value = "claude")]
    target: Target,
    /// Another server to put in the adapter's place; `app-server …` is appended
    #[arg(long, value_name = "PROGRAM ARGS")]
    command: Option<String>,
    /// The real Codex: a version or a path
    #[arg(long, value_name = "VERSION", default_value = CODEX_VERSION)]
    codex: String,
    #[command(flatten)]
    runner: Runner,
}

pub(super) fn run(args: Args) -> Result<Verdict> {
    let (library, mut scenarios) = args.selection.load()?;
    scenarios
        .retain(|scenario| [Target::Codex, args.target].iter().all(|target| scenario.skipped_on(*target).is_none()));
    ensure!(!scenarios.is_empty(), "no matching scenario can be played on both sides");
    let declarations = Declarations::load(&library)?;
    let codex = Stack::new(Target::Codex, None, &args.codex)?;
    let adapter = Stack::new(args.target, args.command.as_deref(), &args.codex)?;
    isolation::enter()?;
    let schema = Schema::of(&args.codex)?;
    let play =
        |stack| args.runner.play(&args.runner.suite(&library, stack, &schema, Golden::Ignore), &scenarios, false);
    let (on_codex, on_adapter) = (play(&codex)?, play(&adapter)?);

    let failed = args.runner.report_failures(&on_codex)? + args.runner.report_failures(&on_adapter)?;
    let is_whole = args.selection.is_everything() && args.target != Target::Mock;
    let outcomes: Vec<_> = on_codex.into_iter().chain(on_adapter).collect();
    Ok(Verdict::of(compare(declarations, &outcomes, args.target, is_whole) && failed == 0))
}

/// Prints how `target` differs from real Codex, and returns whether that is all declared.
pub(super) fn compare(mut declarations: Declarations, outcomes: &[Outcome], target: Target, is_whole: bool) -> bool {
    let on = |target| outcomes.iter().filter(move |outcome| outcome.target == target);
    let partner = |codex: &Outcome| on(target).find(|adapter| adapter.scenario.id == codex.scenario.id);
    let pairs: Vec<_> = on(Target::Codex).filter_map(|codex| Some((codex, partner(codex)?))).collect();
    for (codex, adapter) in &pairs {
        declarations.judge(&codex.scenario.id, &codex.lines, &adapter.lines);
    }
    let declared = declarations.matched;
    let findings = declarations.finish(is_whole);
    findings.iter().for_each(|finding| println!("{finding}"));
    let failed = pairs.iter().flat_map(|(codex, adapter)| [codex, adapter]).filter(|outcome| !outcome.passed()).count();
    println!(
        "\n{} scenarios compared: {declared} declared differences, {} to fix or declare, {failed} failed runs",
        pairs.len(),
        findings.len()
    );
    findings.is_empty()
}
