//! `mode`: shows and changes the route and the default model, and looks after the bridges.

mod bridges;
mod edit;

use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::{Args, Subcommand, ValueEnum};

use super::{block_on, load_settings, print};
use crate::backend::{Bridge, ClaudeP};
use crate::config::Config;
use crate::models::Route;
use crate::settings::programs::HOW_TO_GET_CODEX;
use crate::settings::{Environment, Runtime, Settings};
use crate::system::files;
use crate::transport::daemon::running_pid;
use crate::transport::unix;

const ROUTE: &str = "CLAUDE_CODEX_RUNTIME_TYPE";
const MODEL: &str = "CLAUDE_CODEX_DEFAULT_MODEL";

#[derive(Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Mode {
    #[command(subcommand)]
    action: Option<Action>,
    /// Short for `set ROUTE`
    #[arg(ignore_case = true)]
    route: Option<Runtime>,
    /// Short for `set ROUTE MODEL`
    model: Option<String>,
}

#[derive(Subcommand)]
enum Action {
    /// Print the route and the model of new chats (the default)
    #[command(alias = "current")]
    Show,
    /// List the routes
    #[command(alias = "modes")]
    List,
    /// Write the route, and a default model, to runtime.env
    Set {
        #[arg(ignore_case = true)]
        route: Runtime,
        model: Option<String>,
    },
    /// Print the default model, or write another to runtime.env
    Model { model: Option<String> },
    /// Say what runs, and exit with 1 if the route's program or bridge is missing
    #[command(alias = "read")]
    Status,
    /// Print the end of the background server's log, or of agentapi's
    Logs {
        #[arg(default_value = "adapter")]
        of: Log,
        #[arg(default_value_t = 50)]
        lines: usize,
    },
    /// Start a bridge in this folder. It listens on every interface, without authentication
    Start {
        bridge: Bridge,
        /// Its model, if not the default one
        model: Option<String>,
    },
    /// Stop the bridges that `start` started
    #[command(alias = "stop-bridges")]
    Stop { bridge: Option<Bridge> },
}

#[derive(Clone, Copy, ValueEnum)]
enum Log {
    Adapter,
    Agentapi,
}

pub fn run(Mode { action, route, model }: Mode) -> Result<ExitCode> {
    match action.or(route.map(|route| Action::Set { route, model })).unwrap_or(Action::Show) {
        Action::Show => show(&load_settings()?),
        Action::List => list(&load_settings()?),
        Action::Set { route, model } => set(Some(route), model),
        Action::Model { model: None } => print(load_settings()?.default_model),
        Action::Model { model } => set(None, model),
        Action::Status => return block_on(status(&load_settings()?)),
        Action::Logs { of, lines } => logs(&load_settings()?, of, lines),
        Action::Start { bridge, model } => block_on(bridges::start(&load_settings()?, bridge, model)),
        Action::Stop { bridge } => block_on(bridges::stop(&load_settings()?, bridge)),
    }
    .map(|()| ExitCode::SUCCESS)
}

fn route(settings: &Settings) -> Result<Runtime> {
    Route::select(settings, &Config::new(settings, &[])?.own()?).runtime()
}

fn bridge_of(route: Runtime) -> Option<Bridge> {
    Bridge::value_variants().iter().copied().find(|bridge| bridge.runtime() == route)
}

fn show(settings: &Settings) -> Result<()> {
    let (route, file) = (route(settings)?, settings.environment.runtime_file());
    print(format!("route   {route}\nmodel   {}\nfile    {}", settings.default_model, file.display()))
}

fn list(settings: &Settings) -> Result<()> {
    let current = route(settings).ok();
    Runtime::value_variants().iter().try_for_each(|route| {
        let about = match route {
            Runtime::AgentSdkSidecar => "Claude Code, with every feature",
            Runtime::Codex => "Real Codex, in the adapter's place",
            Runtime::CodexProxy => "Real Codex, behind the adapter",
            Runtime::AgentHttp => "One chat, in text, through an agent-http bridge",
            Runtime::Agentapi => "One chat, in text, through an agentapi bridge",
            Runtime::ClaudeP => "Text, with one claude-p for each turn",
            Runtime::Mock => "No model, for trying a client",
        };
        print(format!("{} {:<18} {about}", if current == Some(*route) { '*' } else { ' ' }, route.to_string()))
    })
}

/// It loads the settings last, so that it can mend an invalid route.
fn set(wanted: Option<Runtime>, model: Option<String>) -> Result<()> {
    let is_name = |model: &String| !model.trim().is_empty() && !model.contains(char::is_control);
    ensure!(model.as_ref().is_none_or(is_name), "a model's name must be one line of text");
    let changes = [wanted.map(|route| (ROUTE, route.to_string())), model.map(|model| (MODEL, model))];
    edit::assign(&Environment::inherited().runtime_file(), changes.into_iter().flatten())?;
    let settings = load_settings().context("runtime.env was changed, but the settings are not valid")?;
    show(&settings)?;
    if let Some(wanted) = wanted {
        ensure!(route(&settings)? == wanted, "{wanted} is saved, but CLAUDE_CODEX_MOCK wins over it; unset that");
    }
    if let Some(bridge) = wanted.and_then(bridge_of) {
        print(format!("It needs {}. `claude-codex mode start {bridge}` starts one.", bridge.endpoint(&settings)))?;
    }
    if running_pid(&unix::socket_path(&settings, None)).is_some() {
        print("The running server keeps its settings until `claude-codex app-server daemon restart`.")?;
    }
    Ok(())
}

async fn status(settings: &Settings) -> Result<ExitCode> {
    show(settings)?;
    let server = running_pid(&unix::socket_path(settings, None));
    print(format!("server  {}", server.map_or("not running".into(), |pid| format!("running, pid {pid}"))))?;
    for bridge in Bridge::value_variants() {
        if let Some(process) = bridges::running(settings, *bridge) {
            print(format!("started {bridge}, pid {}, open to the network without authentication", process.id))?;
        }
    }
    let program = match route(settings)? {
        Runtime::Mock => return Ok(ExitCode::SUCCESS),
        Runtime::AgentHttp => return bridges::status(settings, Bridge::AgentHttp).await,
        Runtime::Agentapi => return bridges::status(settings, Bridge::Agentapi).await,
        Runtime::AgentSdkSidecar => bridges::claude(settings)?,
        Runtime::ClaudeP => ClaudeP::find(settings)?,
        Runtime::Codex | Runtime::CodexProxy => {
            settings.real_codex().with_context(|| format!("Codex was not found. {HOW_TO_GET_CODEX}"))?
        }
    };
    print(format!("program {}", program.display())).map(|()| ExitCode::SUCCESS)
}

fn logs(settings: &Settings, of: Log, count: usize) -> Result<()> {
    let path = match of {
        Log::Adapter => super::daemon::log_file(&unix::socket_path(settings, None)),
        Log::Agentapi => bridges::log_file(settings),
    };
    let end = files::last_lines(&path, count).with_context(|| format!("cannot read {}", path.display()))?;
    end.lines().try_for_each(|line| print(settings.environment.redact(line)))
}
