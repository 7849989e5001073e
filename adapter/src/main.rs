//! Serves the Codex app-server protocol and runs its chats on Claude Code.
//! `docs/architecture.md` maps the modules.

mod activity;
mod backend;
mod cli;
mod client;
mod config;
mod dispatch;
mod doctor;
mod import;
mod install;
mod models;
mod policy;
mod protocol;
mod sandbox;
mod services;
mod settings;
mod setup;
mod store;
mod system;
#[cfg(test)]
mod testing;
mod thread;
mod transport;

use std::process::ExitCode;

fn main() -> ExitCode {
    cli::run(std::env::args_os().collect()).unwrap_or_else(|error| {
        eprintln!("Error: {error:#}");
        ExitCode::FAILURE
    })
}
