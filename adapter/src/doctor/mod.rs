//! `claude-codex doctor`. A check that fails does not keep the others from running.

mod claude;
mod codex;
mod probe;
mod report;

use std::sync::Arc;

use anyhow::Result;

use crate::config::Config;
use crate::models::{Installation, Menu, Route};
use crate::sandbox::{Bounds, Network, Sandbox};
use crate::settings::{Environment, Settings};
use crate::store::Store;
use crate::transport::daemon;
use crate::transport::unix;
use report::{Check, Finding, Report};

const SETTINGS: Check = Check("settings");
const VARIABLES: Check = Check("variables");
const PROFILES: Check = Check("profiles");
const SANDBOX: Check = Check("sandbox");
const DATABASE: Check = Check("database");
const DAEMON: Check = Check("daemon");

pub async fn examine() -> Result<Report> {
    let mut findings = vec![];
    let environment = Environment::load().unwrap_or_else(|fault| {
        findings.push(SETTINGS.fails(fault, "Correct the file. The other checks ran without it."));
        Environment::inherited()
    });
    let file = environment.runtime_file();
    let place = format!("in your shell's profile or in {}", file.display());
    let mut valid = environment.clone();
    for (name, fault) in Settings::faults(&environment) {
        // The rest of its chain may quote the value.
        findings.push(SETTINGS.fails(fault.to_string(), format!("Correct or unset it, {place}.")));
        valid.remove(name);
    }
    let settings = Arc::new(Settings::new(valid)?);
    if let Err(fault) = configuration(&settings) {
        findings.push(SETTINGS.fails(fault, "Correct or remove that setting."));
    }
    if findings.is_empty() {
        findings.push(SETTINGS.passes("valid"));
    }

    let unknown = settings.unknown_variables();
    findings.extend(unknown.is_empty().then(|| VARIABLES.passes("none is misspelt")));
    findings.extend(unknown.iter().map(|line| VARIABLES.fails(line, format!("Rename or unset it, {place}."))));
    for installation in installations(&settings, &mut findings) {
        findings.extend(claude::examine(&settings, &installation).await);
    }
    findings.extend([
        codex::real(&settings).await,
        codex::path_order(&Environment::inherited()),
        sandbox(&settings).await,
        database(&settings).await,
        running_daemon(&settings).await,
    ]);
    Ok(Report::new(findings, &environment))
}

fn configuration(settings: &Settings) -> Result<()> {
    let config = Config::new(settings, &[])?;
    config.in_folder(&settings.environment.home())?;
    Route::select(settings, &config.own()?).runtime().map(drop)
}

/// Each Claude Code that chats would run on.
fn installations(settings: &Settings, findings: &mut Vec<Finding>) -> Vec<Installation> {
    let broken = |fault| PROFILES.fails(fault, "Correct the profiles; docs/models.md has their form.");
    let menu = match Menu::load(settings) {
        Ok(menu) if menu.has_profiles() => menu,
        other => {
            findings.push(other.map_or_else(broken, |_| PROFILES.passes("none is set up")));
            return vec![Installation::Own];
        }
    };
    let mut usable = vec![];
    for entry in menu.entries(vec![]) {
        let installation = menu.installation(&entry.id).map(|installation| usable.push(installation));
        findings.push(installation.map_or_else(broken, |()| PROFILES.passes(&entry.id)));
    }
    usable
}

async fn sandbox(settings: &Arc<Settings>) -> Finding {
    match Sandbox::new(settings.clone()).launcher(&Bounds::new(&[], &[], Network::Off)).await {
        Ok(_) => SANDBOX.passes("a trial command ran in it"),
        Err(fault) => {
            let fault = format!("{fault:#}");
            let cause = fault.strip_suffix(crate::sandbox::ADVICE).unwrap_or(&fault);
            SANDBOX.fails(cause.trim_end(), crate::sandbox::ADVICE)
        }
    }
}

async fn database(settings: &Settings) -> Finding {
    match Store::new(&settings.home(), settings.database_timeout).verify().await {
        Ok(Some(file)) => DATABASE.passes(file.display()),
        Ok(None) => DATABASE.passes(format!("the first chat makes it in {}", settings.home().display())),
        Err(fault) => DATABASE.fails(
            fault,
            "Make it writable, or restore it from a backup. To start with no chats, set CLAUDE_CODEX_HOME to another folder.",
        ),
    }
}

async fn running_daemon(settings: &Settings) -> Finding {
    const RESTART: &str = "Run `claude-codex app-server daemon restart`.";
    let socket = unix::socket_path(settings, None);
    let place = socket.display();
    let Some(pid) = daemon::running_pid(&socket) else {
        return match unix::connect(&socket).await {
            Ok(_) => DAEMON.fails(
                format!("another server holds {place}, so the App talks to that one"),
                "Stop it. If it is Codex's, run the real Codex with `app-server daemon stop`.",
            ),
            Err(error) if error.kind() == std::io::ErrorKind::PermissionDenied => DAEMON.fails(
                format!("{place}: {error}"),
                "Remove it, or set CLAUDE_CODEX_SOCKET_PATH to a path in a folder of your own.",
            ),
            Err(_) => DAEMON.passes("not running; the App starts it when it connects"),
        };
    };
    match daemon::version_of(&socket).await {
        Ok(version) if version == settings.version => DAEMON.passes(format!("running on {place} (pid {pid})")),
        Ok(version) => {
            DAEMON.warns(format!("it reports {version}, and a new one would report {}", settings.version), RESTART)
        }
        Err(fault) => DAEMON.fails(format!("the server on {place} (pid {pid}) is stuck: {fault:#}"), RESTART),
    }
}
