//! `app-server daemon`: starts, stops and asks after the server on the default socket.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use futures_util::TryFutureExt;
use nix::sys::signal::{Signal, kill};
use nix::unistd::{Pid, setsid};
use serde::Serialize;
use tokio::process::Command;
use tokio::time::{sleep, timeout};

use super::args::DaemonAction;
use super::proxy::connect_when_up;
use crate::settings::Settings;
use crate::system::files;
use crate::transport::daemon::{running_pid, version_of};
use crate::transport::unix;

const STOP_TIMEOUT: Duration = Duration::from_secs(15);

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Report<'a> {
    status: &'a str,
    socket_path: &'a Path,
    cli_version: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    app_server_version: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pid: Option<i32>,
}

/// Returns the line to print.
pub async fn run(settings: &Settings, action: DaemonAction, flags: &[String]) -> Result<String> {
    let socket = &unix::socket_path(settings, None);
    let status = match action {
        DaemonAction::Version => "running",
        DaemonAction::Start if unix::connect(socket).await.is_ok() => "alreadyRunning",
        DaemonAction::Start => start(socket, flags).await.map(|()| "started")?,
        DaemonAction::Stop => stop(socket).await?,
        DaemonAction::Restart => {
            stop(socket).await?;
            start(socket, flags).await.map(|()| "restarted")?
        }
    };
    let app_server_version = match action {
        DaemonAction::Stop => None,
        _ => Some(version_of(socket).await.with_context(|| format!("failed to connect to {}", socket.display()))?),
    };
    let pid = running_pid(socket).map(Pid::as_raw);
    let report = Report { status, socket_path: socket, cli_version: &settings.version, app_server_version, pid };
    Ok(serde_json::to_string(&report)?)
}

pub fn log_file(socket: &Path) -> PathBuf {
    socket.with_file_name("app-server.log")
}

async fn start(socket: &Path, flags: &[String]) -> Result<()> {
    unix::make_folder(socket)?;
    let log_path = log_file(socket);
    let log = files::open_private(&log_path).with_context(|| format!("cannot write {}", log_path.display()))?;
    log.set_len(0)?;
    let mut command = Command::new(std::env::current_exe()?);
    command.arg("app-server").args(flags.iter().map(|flag| format!("--config={flag}"))).args(["--listen", "unix://"]);
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(log);
    // SAFETY: the closure makes one system call, and neither allocates nor locks.
    unsafe { command.pre_exec(|| Ok(setsid().map(drop)?)) };
    let mut server = command.spawn()?;
    tokio::select! {
        // A success means that another server got there first.
        Ok(false) = server.wait().map_ok(|status| status.success()) => {
            bail!("the server did not start. It said:\n{}", std::fs::read_to_string(log_path)?.trim())
        }
        outcome = connect_when_up(socket) => {
            outcome.map(drop).with_context(|| format!("the server did not start; see {}", log_path.display()))
        }
    }
}

async fn stop(socket: &Path) -> Result<&'static str> {
    let Some(pid) = running_pid(socket) else {
        if unix::connect(socket).await.is_ok() {
            bail!("the server on {} is not claude-codex, so it is left alone", socket.display());
        }
        return Ok("notRunning");
    };
    let pid_file = File::open(unix::pid_file(socket))?;
    kill(pid, Signal::SIGTERM)?;
    let stopped = async {
        while pid_file.try_lock_shared().is_err() {
            sleep(Duration::from_millis(2)).await;
        }
    };
    timeout(STOP_TIMEOUT, stopped).await.with_context(|| format!("the server (pid {pid}) did not stop"))?;
    Ok("stopped")
}
