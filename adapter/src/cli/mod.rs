//! The command line: Codex's, as its clients send it.

mod args;
mod daemon;
mod passthrough;
mod proxy;

use std::ffi::OsString;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use serde_json::json;
use tokio::signal::unix::{SignalKind, signal};

use crate::config::Config;
use crate::dispatch::Server;
use crate::settings::{Environment, Settings};
use crate::thread::Hub;
use crate::transport;
use args::{AppServer, Cli, Command, Route, Tool};

pub fn run(arguments: Vec<OsString>) -> Result<ExitCode> {
    let settings = Settings::new(Environment::load()?)?;
    match args::route(&arguments) {
        Route::Codex => return Ok(passthrough::run(&settings, &arguments[1..])),
        Route::Version => {
            let suffix = settings.version_suffix().map(|suffix| format!(" ({suffix})")).unwrap_or_default();
            println!("codex-cli {}{suffix}", settings.version);
        }
        Route::Adapter => {
            let Cli { overrides, command: Command::AppServer(app_server) } = Cli::parse_from(arguments);
            tracing_subscriber::fmt().with_writer(std::io::stderr).with_max_level(settings.log).init();
            // One thread starts fastest, and nothing slow runs on it.
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
            let outcome = runtime.block_on(app_server_command(settings, overrides.into_flags(), app_server));
            // A read of standard input cannot be cancelled, so it is not waited for.
            runtime.shutdown_background();
            outcome?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

async fn app_server_command(settings: Settings, mut flags: Vec<String>, command: AppServer) -> Result<()> {
    flags.extend(command.overrides.into_flags());
    let config = Config::new(settings.home().join("config.json"), &flags)?;
    match command.tool {
        Some(Tool::Proxy { sock, .. }) => proxy::run(&transport::unix::socket_path(&settings, sock)).await,
        Some(Tool::Daemon { overrides, action }) => {
            daemon::run(&settings, action, [flags, overrides.into_flags()].concat()).await
        }
        None if command.print_startup_config => {
            println!(
                "{}",
                json!({ "appServerVersion": settings.version, "configRequirements": { "requirements": null } })
            );
            Ok(())
        }
        None => {
            let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
            let server = Server::new(Hub::new(settings), config);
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
