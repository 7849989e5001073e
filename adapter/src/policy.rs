//! Decides whether something that Claude wants to do may run.
//!
//! Nothing confines Claude's commands, so outside full access they fail closed: they ask, or
//! are refused where asking is not allowed.

use std::path::PathBuf;

use crate::protocol::{ApprovalPolicy, Mode, SandboxPolicy};

/// Two actions are equal when an approval for the session of one covers the other.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    /// Reads files or searches the web, which every Codex sandbox allows.
    Look,
    Command {
        line: String,
        cwd: PathBuf,
    },
    Edit {
        path: PathBuf,
    },
    /// Any other tool, with its input.
    Tool {
        call: String,
    },
}

pub struct Limits<'a> {
    pub approval: ApprovalPolicy,
    pub sandbox: &'a SandboxPolicy,
    pub mode: Mode,
}

#[derive(Debug, PartialEq)]
pub enum Ruling {
    Run,
    Ask,
    /// Holds what Claude is told.
    Refuse(&'static str),
}

const PLANNING: &str = "This chat is in Plan mode, where you can only read. Reply with your plan instead.";
const CANNOT_ASK: &str = "This needs the user's approval, and this chat's approval policy does not allow asking. \
    Go on without it, or tell the user that it needs other permissions.";

pub fn rule(action: &Action, limits: &Limits) -> Ruling {
    let full_access = matches!(limits.sandbox, SandboxPolicy::DangerFullAccess | SandboxPolicy::ExternalSandbox { .. });
    match limits.approval {
        _ if *action == Action::Look => Ruling::Run,
        _ if limits.mode == Mode::Plan => Ruling::Refuse(PLANNING),
        ApprovalPolicy::Untrusted => Ruling::Ask,
        _ if full_access => Ruling::Run,
        ApprovalPolicy::OnRequest => Ruling::Ask,
        ApprovalPolicy::Granular(prompts) if prompts.sandbox_approval => Ruling::Ask,
        ApprovalPolicy::Granular(_) | ApprovalPolicy::Never => Ruling::Refuse(CANNOT_ASK),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::protocol::{GranularPolicy, SandboxMode::*};
    use ApprovalPolicy::*;
    use Ruling::*;

    #[test]
    fn fails_closed_outside_full_access() {
        let granular = |sandbox_approval| Granular(GranularPolicy { sandbox_approval, ..Default::default() });
        let actions = [
            Action::Command { line: "ls".into(), cwd: "/w".into() },
            Action::Edit { path: "/w/a".into() },
            Action::Tool { call: "Unknown".into() },
        ];
        for (approval, sandbox, mode, expected) in [
            (OnRequest, WorkspaceWrite, Mode::Default, Ask),
            (OnRequest, ReadOnly, Mode::Default, Ask),
            (OnRequest, DangerFullAccess, Mode::Default, Run),
            (Untrusted, DangerFullAccess, Mode::Default, Ask),
            (Never, WorkspaceWrite, Mode::Default, Refuse(CANNOT_ASK)),
            (Never, ReadOnly, Mode::Default, Refuse(CANNOT_ASK)),
            (Never, DangerFullAccess, Mode::Default, Run),
            (granular(true), ReadOnly, Mode::Default, Ask),
            (granular(false), ReadOnly, Mode::Default, Refuse(CANNOT_ASK)),
            (Never, DangerFullAccess, Mode::Plan, Refuse(PLANNING)),
        ] {
            let limits = Limits { approval, sandbox: &sandbox.policy(), mode };
            assert_eq!(rule(&Action::Look, &limits), Run);
            for action in &actions {
                assert_eq!(rule(action, &limits), expected, "{action:?} under {approval:?}, {sandbox:?}, {mode:?}");
            }
        }
    }
}
