//! A stand-in for the Claude Code CLI that starts in a millisecond and needs no download.
//!
//! It speaks stream-json, and gets its script as the real one would get a model: from the
//! Messages API at `ANTHROPIC_BASE_URL`. It really runs its tools and subagents.
//! With `MOCK_CLAUDE_REPLAY` set, it plays back a recording of the real one instead.
//! With `MOCK_CLAUDE_P` set, it is `claude-p`.

mod agent;
mod args;
mod claude_p;
mod compact;
mod config;
mod control;
mod hooks;
mod host;
mod input;
mod mcp;
mod model_call;
mod models;
mod prompt;
mod replay;
mod tasks;
mod tools;
mod transcript;
mod turn;

use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::Parser;
use codex_conform::model::api;
use tokio::signal::unix::{SignalKind, signal};
use tokio::task::LocalSet;

use agent::Agent;
use args::Args;
use host::Host;
use transcript::Transcript;

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    let outcome = run().await.inspect_err(|error| eprintln!("Error: {error:#}"));
    // Returning would wait for a read of standard input.
    std::process::exit(outcome.unwrap_or(1))
}

/// Returns the exit code.
async fn run() -> Result<i32> {
    if std::env::var_os(claude_p::VARIABLE).is_some() {
        return claude_p::run().await;
    }
    let args = Args::try_parse().unwrap_or_else(|error| {
        let _ = error.print();
        std::process::exit(error.use_stderr().into());
    });
    args.validate()?;
    match std::env::var_os(replay::VARIABLE) {
        Some(recording) => replay::run(recording.as_ref(), &args),
        None => {
            // Dropping the set ends the background commands.
            LocalSet::new().run_until(follow_script(args)).await.map(|()| 0)
        }
    }
}

async fn follow_script(args: Args) -> Result<()> {
    ensure!(
        !args.fork_session && args.resume_session_at.is_none(),
        "the mock forks and cuts sessions only in a replay"
    );
    let mut terminate = signal(SignalKind::terminate())?;
    let transcript = Transcript::open(&args)?;
    let host = Host::new(args, transcript.session.clone());
    tokio::select! {
        outcome = host.listen() => outcome,
        outcome = turn::run_all(Agent::new(host.clone(), transcript)) => outcome,
        _ = terminate.recv() => Ok(()),
    }
}
