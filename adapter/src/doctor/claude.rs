//! Whether Claude Code is there, new enough and logged in.

use std::path::Path;

use serde::Deserialize;

use super::probe;
use super::report::{Check, Finding};
use crate::models::Installation;
use crate::settings::{Environment, Settings};

const CLAUDE: Check = Check("claude");
const LOGIN: Check = Check("login");
/// The release that the tests run against.
const TESTED: [u32; 3] = [2, 1, 358];
const INSTALL: &str = "Install Claude Code (npm install -g @anthropic-ai/claude-code)";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct AuthStatus {
    logged_in: bool,
    #[serde(default)]
    auth_method: String,
}

pub async fn examine(settings: &Settings, installation: &Installation) -> Vec<Finding> {
    let (program, environment) = (installation.program(settings), installation.environment(settings));
    let (whose, setting, login_fix) = match installation {
        Installation::Profile(profile) => (
            format!("profile {}: ", profile.id),
            "the profile's `executable`",
            "Give the profile a credential, or run `claude auth login` with its CLAUDE_CONFIG_DIR.".into(),
        ),
        Installation::Own | Installation::Routed(_) => (
            String::new(),
            "CLAUDE_CODEX_CLI",
            format!(
                "Run `claude auth login`, or set ANTHROPIC_API_KEY in {}.",
                settings.environment.runtime_file().display()
            ),
        ),
    };
    let unusable =
        |cause| vec![CLAUDE.fails(format!("{whose}{cause}"), format!("{INSTALL}, or set {setting} to its path."))];
    let Some(program) = program else { return unusable("Claude Code was not found".into()) };
    let version = match probe::version(&program, environment).await.map(|line| parse_version(&line)) {
        Ok(Some(version)) => version,
        Ok(None) => return unusable(format!("{} names no version of Claude Code", program.display())),
        Err(fault) => return unusable(format!("{fault:#}")),
    };
    let found = format!("{whose}{} at {}", dotted(version), program.display());
    let older = format!("{found} is older than {}, which the adapter is tested with", dotted(TESTED));
    let release = match version {
        _ if version >= TESTED => CLAUDE.passes(found),
        [major, ..] if major == TESTED[0] => CLAUDE.warns(older, "Run `claude update`."),
        _ => CLAUDE.fails(older, "Run `claude update`."),
    };
    vec![release, login(&program, environment, &whose, &login_fix).await]
}

async fn login(program: &Path, environment: &Environment, whose: &str, fix: &str) -> Finding {
    let output = probe::run(program, &["auth", "status"], environment).await;
    match output.map(|output| serde_json::from_slice(&output.stdout)) {
        Ok(Ok(AuthStatus { logged_in: true, auth_method })) => {
            LOGIN.passes(format!("{whose}logged in ({auth_method})"))
        }
        Ok(Ok(_)) => LOGIN.fails(format!("{whose}Claude Code is not logged in"), fix),
        Ok(Err(_)) => LOGIN.fails(format!("{whose}`claude auth status` gave no status"), "Run it to see why."),
        Err(fault) => LOGIN.fails(format!("{whose}{fault:#}"), "Run `claude auth status` to see why."),
    }
}

/// The line is like `2.1.358 (Claude Code)`.
fn parse_version(line: &str) -> Option<[u32; 3]> {
    let mut numbers = line.split(['.', ' ', '-']).map(|number| number.parse().ok());
    Some([numbers.next()??, numbers.next()??, numbers.next()??])
}

fn dotted(version: [u32; 3]) -> String {
    version.map(|number| number.to_string()).join(".")
}
