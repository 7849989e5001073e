//! Serves the Codex app-server protocol and runs its chats on Claude Code.
//! `docs/architecture.md` maps the modules.

mod activity;
mod awake;
mod backend;
mod child;
mod cli;
mod client;
mod config;
mod daemon;
mod dispatch;
mod doctor;
mod files;
#[cfg(test)]
mod fuzz;
#[cfg(test)]
mod generated_docs;
mod git;
mod import;
mod install;
mod lines;
mod models;
mod orphans;
mod policy;
mod project;
mod protocol;
mod sandbox;
mod services;
mod settings;
mod setup;
mod store;
mod surrogates;
mod thread;
mod transport;
mod worktree;

use std::process::ExitCode;

fn main() -> ExitCode {
    cli::run(std::env::args_os().collect()).unwrap_or_else(|error| {
        eprintln!("Error: {error:#}");
        ExitCode::FAILURE
    })
}
