//! `codex-conform bench`.

use std::num::NonZeroUsize;
use std::time::Duration;

use anyhow::Result;

use super::runner::parse_seconds;
use super::{Verdict, block_on};
use crate::bench::{Bench, Sizes, table};
use crate::report;
use crate::rig::process;
use crate::stack::programs::CODEX_VERSION;
use crate::stack::{Stack, Target, Transport, isolation};

#[derive(clap::Args)]
pub struct Args {
    /// The stack to measure
    #[arg(long, default_value = "mock")]
    target: Target,
    /// Another server to put in the target's place; `app-server …` is appended
    #[arg(long, value_name = "PROGRAM ARGS")]
    command: Option<String>,
    /// The real Codex: a version or a path
    #[arg(long, value_name = "VERSION", default_value = CODEX_VERSION)]
    codex: String,
    /// Compare with neither real Codex nor bare Claude Code
    #[arg(long)]
    alone: bool,
    /// One transport, or several with commas between them
    #[arg(long, value_delimiter = ',', default_value = "stdio,unix,ws")]
    transport: Vec<Transport>,
    /// Also measure the server with this many times the work, against itself
    #[arg(long, value_name = "N")]
    scale: Option<NonZeroUsize>,
    /// How many rounds each median is taken from
    #[arg(long, value_name = "N", default_value = "5")]
    rounds: NonZeroUsize,
    /// The deltas of the streamed turn
    #[arg(long, value_name = "N", default_value = "20000")]
    deltas: NonZeroUsize,
    /// The threads in the history
    #[arg(long, value_name = "N", default_value = "300")]
    threads: NonZeroUsize,
    /// The turns of the thread that is read
    #[arg(long, value_name = "N", default_value = "300")]
    turns: NonZeroUsize,
    /// The files that are searched by name
    #[arg(long, value_name = "N", default_value = "100000")]
    files: NonZeroUsize,
    /// How long a server rests after its start, and a new chat before its first prompt
    #[arg(long, value_name = "SECONDS", default_value = "1", value_parser = parse_seconds)]
    pause: Duration,
    /// How long a server may be silent
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = parse_seconds)]
    timeout: Duration,
    /// Print JSON in place of the table
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> Result<Verdict> {
    process::ensure_supported()?;
    let stack = |target| Stack::new(target, args.command.as_deref(), &args.codex);
    let bench = Bench {
        server: stack(args.target)?,
        codex: (!args.alone).then(|| Stack::new(Target::Codex, None, &args.codex)).transpose()?,
        on_claude: (!args.alone && args.target != Target::Codex).then(|| stack(Target::Claude)).transpose()?,
        transports: args.transport,
        sizes: Sizes {
            deltas: args.deltas.get(),
            threads: args.threads.get(),
            turns: args.turns.get(),
            files: args.files.get(),
        },
        scale: args.scale.map(NonZeroUsize::get),
        rounds: args.rounds.get(),
        pause: args.pause,
        timeout: args.timeout,
    };
    if !args.alone || args.target != Target::Mock {
        isolation::enter()?;
    }
    let outcome = block_on(async { Ok(bench.run().await) })?;
    match &outcome {
        Ok(rows) => print!("{}", if args.json { report::json(rows)? } else { table(rows) }),
        Err(error) => eprintln!("failed: {error:#}"),
    }
    Ok(Verdict::of(outcome.is_ok()))
}
