//! Starts and stops bridges. Nothing else in the adapter does, since they take orders from anyone.

use std::net::IpAddr;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, ExitCode, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;
use serde_json::json;
use tokio::net::TcpStream;
use tokio::time::{Instant, sleep};

use crate::backend::{Bridge, BridgeStatus};
use crate::cli::print;
use crate::settings::{HttpUrl, Settings, absolute};
use crate::system::files;
use crate::system::orphans::Identity;

const START_TIMEOUT: Duration = Duration::from_secs(45);
const QUOTED_LINES: usize = 10;

pub fn log_file(settings: &Settings) -> PathBuf {
    Bridge::folder(settings).join("agentapi.log")
}

pub fn claude(settings: &Settings) -> Result<PathBuf> {
    settings.find_claude().context("Claude Code was not found. Install it, or set CLAUDE_CODEX_CLI to its path.")
}

/// The process that `start` started, if it is still that process.
pub fn running(settings: &Settings, bridge: Bridge) -> Option<Identity> {
    serde_json::from_slice(&std::fs::read(record(settings, bridge)).ok()?).ok().filter(Identity::is_running)
}

pub async fn status(settings: &Settings, bridge: Bridge) -> Result<ExitCode> {
    let endpoint = bridge.endpoint(settings);
    let (status, history) = endpoint.read().await?;
    let state = if status == BridgeStatus::Stable { "idle" } else { "busy" };
    print(format!("bridge  {endpoint}, {state}, {} message(s)", history.len())).map(|()| ExitCode::SUCCESS)
}

pub async fn start(settings: &Settings, bridge: Bridge, model: Option<String>) -> Result<()> {
    let url = bridge.endpoint(settings).url;
    let is_here = url.host() == "localhost" || url.host().parse().is_ok_and(|address: IpAddr| address.is_loopback());
    ensure!(is_here, "{url} is not a loopback address, so start {bridge} on that host");
    ensure!(running(settings, bridge).is_none(), "{bridge} is running; `claude-codex mode stop` stops it");
    ensure!(!is_listening(&url).await, "something already listens at {url}");
    let model = model.unwrap_or_else(|| settings.default_model.clone());
    let mut command = match bridge {
        Bridge::AgentHttp => agent_http(settings, &url)?,
        Bridge::Agentapi => agentapi(settings, &url)?,
    };
    command.args(["--model", settings.model_aliases.get(&model).unwrap_or(&model)]);
    command.env_clear().envs(settings.environment.iter());
    eprintln!(
        "Warning: {bridge} listens on port {} of every interface, without authentication. Anyone who can reach it can \
         run Claude Code as you, outside any sandbox. `claude-codex mode stop` stops it.",
        url.port()
    );
    match bridge {
        // Claude Code asks whether to load the channel, which is the user's to answer.
        Bridge::AgentHttp => {
            keep_record(settings, bridge, std::process::id())?;
            Err(command.exec()).context("cannot start Claude Code")
        }
        Bridge::Agentapi => in_background(settings, command, &url).await,
    }
}

pub async fn stop(settings: &Settings, only: Option<Bridge>) -> Result<()> {
    for bridge in Bridge::value_variants().iter().filter(|bridge| only.is_none_or(|only| only == **bridge)) {
        let Some(process) = running(settings, *bridge) else {
            print(format!("No {bridge} that `mode start` started is running."))?;
            continue;
        };
        process.end_tree().await;
        ensure!(running(settings, *bridge).is_none(), "{bridge} did not stop");
        print(format!("Stopped {bridge}."))?;
    }
    Ok(())
}

fn agent_http(settings: &Settings, url: &HttpUrl) -> Result<Command> {
    let script = absolute(&settings.agent_http_folder.join("http.ts"));
    ensure!(
        script.is_file(),
        "{} does not exist; set CLAUDE_CODEX_AGENT_HTTP_DIR to agent-http's folder",
        script.display()
    );
    let bun = settings.environment.programs("bun").next().context("agent-http needs `bun` on PATH")?;
    let server = json!({ "command": bun.to_str(), "args": [script.to_str(), "--port", url.port().to_string()] });
    let mut command = Command::new(claude(settings)?);
    command.args(["--mcp-config", &json!({ "mcpServers": { "http-router": server } }).to_string()]);
    command.args(["--dangerously-load-development-channels", "server:http-router"]);
    Ok(command)
}

fn agentapi(settings: &Settings, url: &HttpUrl) -> Result<Command> {
    let program = settings.environment.find(&settings.agentapi).next();
    let advice = "agentapi was not found. Install it, or set CLAUDE_CODEX_AGENTAPI_COMMAND to its path.";
    let mut command = Command::new(program.context(advice)?);
    command.args(["server", "--type=claude", "--port", &url.port().to_string(), "--"]).arg(claude(settings)?);
    Ok(command)
}

async fn in_background(settings: &Settings, mut command: Command, url: &HttpUrl) -> Result<()> {
    let path = log_file(settings);
    let log = files::open_private(&path).with_context(|| format!("cannot write {}", path.display()))?;
    log.set_len(0)?;
    command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log);
    // SAFETY: the closure makes one system call, and neither allocates nor locks.
    unsafe { command.pre_exec(|| Ok(nix::unistd::setsid().map(drop)?)) };
    let (mut child, since) = (command.spawn().context("cannot start agentapi")?, Instant::now());
    let started = async {
        keep_record(settings, Bridge::Agentapi, child.id())?;
        while !is_listening(url).await {
            if child.try_wait()?.is_some() || since.elapsed() > START_TIMEOUT {
                let said = settings.environment.redact(&files::last_lines(&path, QUOTED_LINES)?);
                bail!("agentapi did not start. It said:\n{said}");
            }
            sleep(Duration::from_millis(20)).await;
        }
        Ok(())
    };
    if let Err(fault) = started.await {
        if let (Ok(None), Some(process)) = (child.try_wait(), Identity::of(child.id())) {
            process.end_tree().await;
        }
        return Err(fault);
    }
    print(format!("Started agentapi at {url}. Answer Claude Code's dialogs with `agentapi attach --url {url}`."))
}

async fn is_listening(url: &HttpUrl) -> bool {
    TcpStream::connect((url.host(), url.port())).await.is_ok()
}

fn record(settings: &Settings, bridge: Bridge) -> PathBuf {
    Bridge::folder(settings).join(format!("{bridge}.json"))
}

/// A process that has ended already needs none.
fn keep_record(settings: &Settings, bridge: Bridge, id: u32) -> Result<()> {
    let (Some(process), path) = (Identity::of(id), record(settings, bridge)) else { return Ok(()) };
    files::replace(&path, &serde_json::to_vec(&process)?).with_context(|| format!("cannot write {}", path.display()))
}
