//! The command line: Codex's, as its clients send it, and the adapter's own commands.

mod args;
mod consent;
mod daemon;
mod import;
mod mode;
mod passthrough;
mod proxy;

use std::ffi::OsString;
use std::fmt::Display;
use std::io::Write;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, Result};
use clap::{CommandFactory, Parser};
use futures_util::future::OptionFuture;
use serde_json::json;
use tokio::signal::unix::{SignalKind, signal};

use crate::config::Config;
use crate::dispatch::Server;
use crate::sandbox::wrapper;
use crate::settings::programs::PROGRAM;
use crate::settings::{Environment, Runtime, Settings};
use crate::system::{awake, orphans};
use crate::thread::Hub;
use crate::{doctor, install, transport};
use args::{AppServer, Cli, Command, Route, Tool};

pub fn run(mut arguments: Vec<OsString>) -> Result<ExitCode> {
    args::spell_out_link(&mut arguments);
    if arguments.get(1).is_some_and(|command| command == wrapper::COMMAND) {
        return Ok(wrapper::run(&arguments[2..]));
    }
    match args::route(&arguments) {
        Route::Adapter => own_command(Cli::parse_from(arguments)),
        Route::Codex => {
            let environment = Environment::load()?;
            Ok(passthrough::run(&Settings::new(environment.clone())?, &environment, &arguments[1..]))
        }
        Route::Version => {
            let settings = load_settings()?;
            let suffix = settings.version_suffix().map_or_default(|suffix| format!(" ({suffix})"));
            print(format!("codex-cli {}{suffix}", settings.version)).map(|()| ExitCode::SUCCESS)
        }
    }
}

/// Only a command that needs the settings loads them, so that the others work when they are invalid.
fn own_command(Cli { overrides, command }: Cli) -> Result<ExitCode> {
    match command {
        Command::AppServer(app_server) => {
            let settings = load_settings()?;
            if crate::models::Route::select(&settings, &Default::default()).selected() == Runtime::Codex {
                let arguments: Vec<_> = std::env::args_os().skip(1).collect();
                return Ok(passthrough::run(&settings, &Environment::load()?, &arguments));
            }
            let flags = overrides.flags().chain(app_server.flags()).collect();
            // Its report of a failed write would panic on the same closed output.
            let log = tracing_subscriber::fmt().log_internal_errors(false);
            log.with_writer(std::io::stderr).with_max_level(settings.log).init();
            block_on(app_server_command(settings, flags, *app_server))?;
        }
        Command::Install(consent) => consent::carry_out(install::plan(&Environment::inherited())?, &consent)?,
        Command::Uninstall(consent) => consent::carry_out(install::undo(&Environment::inherited())?, &consent)?,
        Command::Doctor { json } => {
            let report = block_on(doctor::examine())?;
            print(if json { serde_json::to_string_pretty(&report)? } else { report.to_string() })?;
            return Ok(if report.ok { ExitCode::SUCCESS } else { ExitCode::FAILURE });
        }
        Command::Mode(command) => return mode::run(command),
        Command::Import { dry_run } => return block_on(import::run(load_settings()?, dry_run)),
        Command::Sessions { text } => block_on(import::list_sessions(load_settings()?, text))?,
        Command::Completion { shell } => {
            let mut script = vec![];
            clap_complete::generate(shell, &mut Cli::command(), PROGRAM, &mut script);
            // For bash, clap_complete 4.6 spells a name with a hyphen in two ways, and then finds no subcommand.
            print(String::from_utf8(script)?.replace("claude__subcmd__codex", "claude__codex").trim_end())?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn load_settings() -> Result<Settings> {
    Settings::new(Environment::load()?)
}

fn block_on<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    // One thread starts fastest, and nothing slow runs on it.
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let outcome = runtime.block_on(work);
    // A read of a terminal cannot be cancelled, so it is not waited for.
    runtime.shutdown_background();
    outcome
}

/// Unlike `println!`, it does not panic if the reader has gone.
fn print(line: impl Display) -> Result<()> {
    writeln!(std::io::stdout(), "{line}").context("cannot write to standard output")
}

async fn app_server_command(settings: Settings, flags: Vec<String>, command: AppServer) -> Result<()> {
    let config = Config::new(&settings, &flags)?;
    match command.tool {
        Some(Tool::Proxy { sock, .. }) => proxy::run(&transport::unix::socket_path(&settings, sock)).await,
        Some(Tool::Daemon { action, .. }) => print(daemon::run(&settings, action, &flags).await?),
        None if command.print_startup_config => {
            print(json!({ "appServerVersion": settings.version, "configRequirements": { "requirements": null } }))
        }
        None => {
            let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
            settings.unknown_variables().iter().for_each(|line| tracing::warn!("{line}"));
            config.tidy().unwrap_or_else(|fault| tracing::warn!("{}", fault.message));
            let server = Server::new(Hub::new(settings, config));
            tokio::spawn(look_after_machine(server.hub.clone()));
            let outcome = tokio::select! {
                outcome = transport::serve(&server, command.listen, command.access) => outcome,
                _ = terminate.recv() => Ok(()),
                _ = interrupt.recv() => Ok(()),
            };
            server.hub.close_all().await;
            outcome
        }
    }
}

async fn look_after_machine(hub: Arc<Hub>) {
    let reap = OptionFuture::from(hub.settings.reap_orphans.then(|| orphans::reap(&hub.settings)));
    let stay_awake = OptionFuture::from(hub.settings.prevent_idle_sleep.then(|| awake::while_working(&hub.activity)));
    tokio::join!(reap, stay_awake);
}
