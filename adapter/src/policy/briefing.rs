//! What Claude is told about its limits.

use super::{Action, Cause, Limits, may_leave};
use crate::sandbox::{Bounds, Network};

pub const PLANNING: &str = "This chat is in Plan mode, where nothing may be changed. Present your plan instead.";
const ESCALATE: &str = "If a command must go beyond that, run it with dangerouslyDisableSandbox set to true and say \
    why in its description; the user is then asked.";
const STAY: &str = "You cannot ask to go beyond that here. Work within it, or tell the user what you would need.";

/// How the sandbox's refusals read in the output of common programs.
const DENIALS: [&str; 11] = [
    "read-only file system",
    "operation not permitted",
    "permission denied",
    "device or resource busy",
    "network is unreachable",
    "could not resolve",
    "couldn't connect",
    "name resolution",
    "eai_again",
    "erofs",
    "eperm",
];

/// Goes with a prompt whenever it has changed.
pub fn of(limits: &Limits) -> String {
    match (&limits.bounds, &limits.no_sandbox) {
        (None, _) => "Your commands and edits are not sandboxed in this chat.".into(),
        (Some(bounds), None) => format!(
            "Your commands run in a sandbox. {} {} Whatever a command starts ends with it, \
             so use run_in_background for long-running programs.",
            describe(bounds),
            way_out(limits)
        ),
        (Some(bounds), Some(_)) => format!(
            "No sandbox is available for your commands, so each one needs the user's approval. {}",
            describe(bounds)
        ),
    }
}

/// Follows the output of a confined command that [`looks_denied`].
pub fn after_denial(limits: &Limits) -> String {
    let bounds = limits.bounds.as_ref().map_or_default(describe);
    format!("The sandbox may have stopped that command. {bounds} {}", way_out(limits))
}

pub fn looks_denied(output: &str) -> bool {
    let output = output.to_ascii_lowercase();
    DENIALS.iter().any(|denial| output.contains(denial))
}

pub(super) fn cannot_ask(action: &Action, cause: &Cause) -> String {
    let why = match (cause, action) {
        (Cause::Rule(reason), _) => reason.clone(),
        (Cause::NoSandbox(fault), _) => without_sandbox(fault),
        (_, Action::Edit { path }) => format!("The sandbox does not let you write to {}.", path.display()),
        (_, Action::Read { path }) => format!("The sandbox does not let you read {}.", path.display()),
        (_, Action::Fetch { .. }) => "The sandbox does not give you the open network.".into(),
        _ => "This would run outside the sandbox.".into(),
    };
    format!("{why} This needs the user's approval, which this chat's approval policy does not let you ask for.")
}

pub fn without_sandbox(fault: &str) -> String {
    format!("Commands cannot be sandboxed here: {fault}")
}

fn describe(bounds: &Bounds) -> String {
    let roots: Vec<_> = bounds.writable.iter().map(|root| root.display().to_string()).collect();
    let files = match roots.is_empty() {
        true => "Every file is read-only.".into(),
        false => format!(
            "You can write only in {}. There .git, .codex, .agents, .aws, .claude and .mcp.json are read-only.",
            roots.join(", ")
        ),
    };
    let network = match bounds.network {
        Network::On => "The network is on.",
        Network::Domains(_) => "The network reaches only the domains that the user has allowed.",
        Network::Off | Network::NoProxy => "The network is off, for localhost and Unix sockets too.",
    };
    format!("{files} {network}")
}

fn way_out(limits: &Limits) -> &'static str {
    if may_leave(limits) { ESCALATE } else { STAY }
}
