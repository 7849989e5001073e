//! `claude-codex __confine PLAN PROGRAM ARGS…`: the process between a shell and its confined command.

use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result};
use nix::sys::signal::SigSet;
use serde::{Deserialize, Serialize};

use super::{Access, Bounds, Network, codex_proxy, networked, system};
use crate::system::files;

pub const COMMAND: &str = "__confine";
/// In place of a plan: the last step inside the sandbox, which only unblocks signals.
pub(super) const INSIDE: &str = "inside";
/// As a shell says of a program that it found and could not run.
const CANNOT_RUN: u8 = 126;

/// Holds only paths and domains, since it travels on the command line.
#[derive(Deserialize, Serialize)]
pub(super) struct Plan {
    pub engine: system::Engine,
    pub bounds: Bounds,
    /// The adapter's folder.
    pub home: PathBuf,
    /// The real Codex, which enforces domain rules.
    pub codex: Option<PathBuf>,
}

impl Plan {
    pub fn words(&self) -> Result<Vec<String>> {
        let program = match cfg!(target_os = "linux") {
            // It stays this very program if an upgrade replaces the file.
            true => format!("/proc/{}/exe", std::process::id()),
            false => std::env::current_exe()?.display().to_string(),
        };
        Ok(vec![program, COMMAND.into(), serde_json::to_string(self).context("a path of the sandbox is not UTF-8")?])
    }
}

pub fn run(arguments: &[OsString]) -> ExitCode {
    ExitCode::from(confine(arguments).unwrap_or_else(|error| {
        crate::transport::announce(format!("claude-codex: the command could not be started in its sandbox: {error:#}"));
        CANNOT_RUN
    }))
}

fn confine(arguments: &[OsString]) -> Result<u8> {
    let (plan, argv) = arguments.split_first().context("there is no plan")?;
    if let (true, [program, arguments @ ..]) = (plan == INSIDE, argv) {
        SigSet::empty().thread_set_mask()?;
        return Err(Command::new(program).args(arguments).exec()).context(program.display().to_string());
    }
    let mut plan: Plan = serde_json::from_slice(plan.as_encoded_bytes())?;
    // Claude Code tells its commands where its own socket is, which takes messages for the model.
    std::env::var_os("CLAUDE_CODE_MESSAGING_SOCKET").inspect(|socket| plan.bounds.hide(socket.as_ref()));
    let _while_it_runs = (plan.bounds.network == Network::On).then(|| networked::hold(&plan.home)).transpose()?;
    system::run(&plan, |mut sandbox: Command| {
        if let (Network::Domains(domains), Some(codex)) = (&plan.bounds.network, &plan.codex) {
            sandbox = codex_proxy::command(codex, &plan, domains)?;
        }
        for (name, _) in std::env::vars_os().filter(|(name, _)| is_credential(&name.to_string_lossy())) {
            sandbox.env_remove(name);
        }
        // Shells write heredocs to a temporary file, and this folder is the sandbox's own.
        if cfg!(target_os = "linux") && plan.bounds.access(&files::resolve(&std::env::temp_dir())) != Access::Write {
            sandbox.env("TMPDIR", "/dev/shm").env("TMPPREFIX", "/dev/shm/zsh");
        }
        sandbox.args(argv);
        Ok(sandbox)
    })
}

/// Whether a variable belongs to the model's provider, or could hold a secret of Claude Code's or ours.
fn is_credential(name: &str) -> bool {
    const WHOLE: [&str; 4] =
        ["AWS_BEARER_TOKEN_BEDROCK", "OPENAI_API_KEY", "CODEX_API_KEY", "CLAUDE_CODEX_MCP_SERVERS"];
    let is_on = |switch| std::env::var_os(switch).is_some_and(|value| !value.is_empty() && value != "0");
    let clouds = [
        ("CLAUDE_CODE_USE_BEDROCK", "AWS_"),
        ("CLAUDE_CODE_USE_VERTEX", "GOOGLE_"),
        ("CLAUDE_CODE_USE_FOUNDRY", "AZURE_"),
    ];
    let is_provider =
        name.starts_with("CLAUDE_") || clouds.iter().any(|(switch, cloud)| name.starts_with(cloud) && is_on(switch));
    name.starts_with("ANTHROPIC_") || WHOLE.contains(&name) || (is_provider && crate::settings::looks_secret(name))
}
