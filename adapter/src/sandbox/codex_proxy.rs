//! Domain rules need a proxy that a command cannot go round, and real Codex's sandbox has one.

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use super::wrapper::Plan;
use super::{Access, Domains};
use crate::system::files;

/// `codex sandbox` with the plan's bounds. It takes the place of our sandbox, inside which it cannot start.
pub fn command(codex: &Path, plan: &Plan, domains: &Domains) -> Result<Command> {
    let mut filesystem = toml::Table::from_iter([(":root".into(), "read".into())]);
    for (path, access) in &plan.bounds.paths {
        let access = match access {
            Access::Write => "write",
            Access::Read => "read",
            Access::Hidden => "deny",
        };
        filesystem.insert(path.display().to_string(), access.into());
    }
    let (filesystem, domains) = (toml::Value::from(filesystem), toml::Value::try_from(domains)?);
    // The user's own configuration could widen the sandbox.
    let empty_home = plan.home.join("sandbox");
    files::create_private_folder(&empty_home)?;

    let mut command = Command::new(codex);
    command.env("CODEX_HOME", empty_home).args(["sandbox", "-P", "confined"]);
    command.arg("-c").arg(format!("permissions.confined={{filesystem={filesystem},network={{enabled=true}}}}"));
    command.arg("-c").arg(format!("features.network_proxy={{enabled=true,domains={domains}}}"));
    command.arg("--");
    Ok(command)
}
