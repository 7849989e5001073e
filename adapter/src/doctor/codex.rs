//! Which programs answer to `codex`.

use std::path::Path;

use super::probe;
use super::report::{Check, Finding};
use crate::settings::programs::{HOW_TO_GET_CODEX, is_adapter};
use crate::settings::{Environment, Settings};

const CODEX: Check = Check("codex");
const PATH: Check = Check("path");

pub async fn real(settings: &Settings) -> Finding {
    for program in settings.real_codexes() {
        match probe::version(&program, &settings.environment).await {
            // It is a script that runs the adapter.
            Ok(version) if version.ends_with("(claude-codex)") => {}
            Ok(version) if version.starts_with("codex-cli ") => {
                return CODEX.passes(format!("{version} at {}", program.display()));
            }
            Ok(_) => return CODEX.fails(format!("{} is not Codex", program.display()), HOW_TO_GET_CODEX),
            Err(fault) => return CODEX.fails(fault, HOW_TO_GET_CODEX),
        }
    }
    match settings.named_codex {
        Some(_) => CODEX.fails("CODEX_REAL names no real Codex", "Set it to Codex's own program, or unset it."),
        None => CODEX.warns("there is no real Codex, which the terminal client needs", HOW_TO_GET_CODEX),
    }
}

/// `shell` lacks `runtime.env`, which the App does not read.
pub fn path_order(shell: &Environment) -> Finding {
    const INSTALL: &str = "Run `claude-codex install`.";
    let works = |program: &Path| program.is_file() && is_adapter(program);
    let (folder, in_shell) = (shell.install_folder(), shell.programs("codex").next());
    let over_ssh = Some(folder.join("codex")).filter(|program| program.is_file()).or(in_shell.clone());
    let local = shell.get("CODEX_CLI_PATH").map(Path::new);
    match (over_ssh, local) {
        (_, Some(local)) if !works(local) => PATH.fails(
            format!("CODEX_CLI_PATH is {}, which is not the adapter", local.display()),
            "Run `claude-codex install`, and set it as that says.",
        ),
        (Some(found), _) if works(&found) => match in_shell.filter(|first| !works(first)) {
            None => PATH.passes(format!("the App finds the adapter at {}", found.display())),
            Some(first) => PATH.warns(
                format!("the App finds the adapter over SSH, but this shell finds {} first", first.display()),
                format!("Put {} first on PATH.", folder.display()),
            ),
        },
        (_, Some(_)) => PATH.warns("the App on this machine finds the adapter, but one over SSH would not", INSTALL),
        (Some(found), None) => {
            PATH.fails(format!("the App finds {}, which is not the adapter", found.display()), INSTALL)
        }
        (None, None) => PATH.fails(format!("there is no `codex` in {} or on PATH", folder.display()), INSTALL),
    }
}
