//! The command line of `codex-conform`.

mod bench;
mod compat;
mod coverage;
mod diff;
mod fetch;
mod record;
mod replay;
mod run;
mod runner;
mod stress;

use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;

const PROGRAM: &str = "codex-conform";
const EXAMPLES: &str = "\
Examples:
  codex-conform run                        Test claude-codex on a scripted Claude Code
  codex-conform run --command my-server    Test another server
  codex-conform fetch                      Get the real programs, which `diff` needs
  codex-conform diff                       Compare claude-codex with real Codex";

/// Tests any server of the Codex app-server protocol.
///
/// Exits with 0 if every check passes, 1 if one fails, and 2 if the checks cannot be run.
#[derive(Parser)]
#[command(name = PROGRAM, version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Play scenarios, and check the schema, the invariants and the golden transcripts
    Run(run::Args),
    /// Compare the adapter with real Codex; each difference must be declared
    Diff(diff::Args),
    /// Count the methods, notifications and item types that the scenarios exercise
    Coverage(coverage::Args),
    /// Report what changed between two Codex releases, and what of it the adapter lacks
    ///
    /// Exits with 1 if a schema change is breaking, a scenario passes only on the old release, or
    /// the adapter does not know a new method or fails a check against the new schema.
    Compat(compat::Args),
    /// Stand between clients and a server, and write down a scrubbed copy of their traffic
    Record(record::Args),
    /// Turn a recording into a scenario, and play it
    Replay(replay::Args),
    /// Measure a server from outside, in turns with real Codex and bare Claude Code
    ///
    /// Exits with 1 if a server fails or its output is not whole. A missed goal is only shown.
    Bench(bench::Args),
    /// Play seeded random schedules of requests, disconnects and kills, or a long soak
    Stress(stress::Args),
    /// Install the pinned Codex and Claude Code from npm into the cache
    Fetch(fetch::Args),
    /// Print a shell's completion script
    #[command(alias = "completions")]
    Completion { shell: Shell },
}

/// Whether a command's checks held.
#[derive(PartialEq)]
enum Verdict {
    Pass,
    Fail,
}

impl Verdict {
    fn of(passed: bool) -> Self {
        if passed { Self::Pass } else { Self::Fail }
    }
}

fn block_on<T>(work: impl Future<Output = anyhow::Result<T>>) -> anyhow::Result<T> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(work)
}

fn print_completion(shell: Shell) -> anyhow::Result<Verdict> {
    // Straight to a closed output, the generator would panic.
    let mut script = vec![];
    clap_complete::generate(shell, &mut Cli::command(), PROGRAM, &mut script);
    // For bash, clap_complete 4.6 spells a name with a hyphen in two ways, and then finds no subcommand.
    write!(std::io::stdout(), "{}", String::from_utf8(script)?.replace("codex__subcmd__conform", "codex__conform"))?;
    Ok(Verdict::Pass)
}

pub fn main() -> ExitCode {
    let verdict = match Cli::parse().command {
        Command::Run(args) => run::run(args),
        Command::Diff(args) => diff::run(args),
        Command::Coverage(args) => coverage::run(args),
        Command::Compat(args) => compat::run(args),
        Command::Record(args) => record::run(args),
        Command::Replay(args) => replay::run(args),
        Command::Bench(args) => bench::run(args),
        Command::Stress(args) => stress::run(args),
        Command::Fetch(args) => fetch::run(args),
        Command::Completion { shell } => print_completion(shell),
    };
    match verdict {
        Ok(Verdict::Pass) => ExitCode::SUCCESS,
        Ok(Verdict::Fail) => ExitCode::from(1),
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}
