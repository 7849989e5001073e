//! Decides whether something that Claude wants to do runs confined, runs free, asks, or is refused.

pub mod briefing;
pub mod rules;
pub mod shell;
#[cfg(test)]
mod tests;
pub mod tools;

use std::path::PathBuf;

use crate::protocol::ApprovalPolicy;
use crate::sandbox::{Access, Bounds, Network};
use rules::{Judgement, Rules};

/// Two actions are equal when an approval for the session of one covers the other.
/// Paths are resolved: they hold no link and no `..`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    /// Changes nothing outside Claude's own session.
    Harmless,
    Read {
        path: PathBuf,
    },
    Edit {
        path: PathBuf,
    },
    /// `escalates` is Claude's request to leave the sandbox.
    Command {
        line: String,
        cwd: PathBuf,
        escalates: bool,
    },
    Fetch {
        url: String,
    },
    Mcp {
        server: String,
        tool: String,
    },
    /// Any other tool, with its input. Nothing can confine it.
    Tool {
        call: String,
    },
}

impl Action {
    /// Stands for this action and those like it. A hidden file may be one that is later executed, so it has none.
    pub fn kind(&self) -> Option<Self> {
        let folder = |path: &PathBuf| {
            Some(
                path.parent()
                    .filter(|_| !path.file_name().unwrap_or_default().as_encoded_bytes().starts_with(b"."))?
                    .into(),
            )
        };
        match self {
            Self::Read { path } => Some(Self::Read { path: folder(path)? }),
            Self::Edit { path } => Some(Self::Edit { path: folder(path)? }),
            Self::Fetch { url } => {
                let (scheme, rest) = url.split_once("://")?;
                Some(Self::Fetch { url: format!("{scheme}://{}", rest.split(['/', '?', '#', '\\']).next()?) })
            }
            _ => None,
        }
    }
}

/// Everything that a ruling depends on.
pub struct Limits {
    pub approval: ApprovalPolicy,
    pub is_planning: bool,
    /// `None` under full access.
    pub bounds: Option<Bounds>,
    /// Why commands cannot be confined here, and the fix.
    pub no_sandbox: Option<String>,
    /// Or why they could not be read.
    pub rules: Result<Rules, String>,
    pub tools: tools::Tools,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    Confined,
    Free,
}

#[derive(Debug, PartialEq)]
pub enum Ruling {
    Run(Place),
    /// Where it runs if the user agrees, and why they are asked.
    Ask(Place, Cause),
    /// Holds what Claude is told.
    Refuse(String),
}

#[derive(Debug, PartialEq)]
pub enum Cause {
    /// The policy is to ask about everything.
    Untrusted,
    /// It reaches beyond the sandbox.
    Boundary,
    NoSandbox(String),
    /// One of the user's rules says so, or could not be checked.
    Rule(String),
}

const CLAUDE_RULE: &str = "One of the user's Claude Code permission rules asks about this.";

/// `has_ask_rule` says that one of the user's Claude Code rules wants them asked.
pub fn rule(action: &Action, has_ask_rule: bool, limits: &Limits) -> Ruling {
    if limits.tools.withholds(action) {
        return Ruling::Refuse("The user's settings for this MCP server switch this tool off.".into());
    }
    let ruling = match with_approvals(action, limits) {
        Ruling::Run(place) | Ruling::Ask(place, Cause::Untrusted) if has_ask_rule => {
            Ruling::Ask(place, Cause::Rule(CLAUDE_RULE.into()))
        }
        ruling => ruling,
    };
    let only_looks = matches!(action, Action::Harmless | Action::Read { .. } | Action::Fetch { .. });
    match ruling {
        Ruling::Ask(Place::Free, _) if limits.is_planning && !only_looks => Ruling::Refuse(briefing::PLANNING.into()),
        Ruling::Ask(_, cause) if !may_ask(action, &cause, limits.approval) => {
            Ruling::Refuse(briefing::cannot_ask(action, &cause))
        }
        ruling => ruling,
    }
}

/// An approval given beforehand saves the question, and never takes a call past the sandbox.
fn with_approvals(action: &Action, limits: &Limits) -> Ruling {
    let is_approved = !limits.is_planning && limits.tools.approves(action);
    // As in Codex, no sandbox is around an MCP server.
    let has_no_sandbox = matches!(action, Action::Mcp { .. });
    match by_itself(action, limits) {
        Ruling::Ask(place, Cause::Untrusted) if is_approved => Ruling::Run(place),
        Ruling::Ask(place, Cause::Boundary) if is_approved && has_no_sandbox => Ruling::Run(place),
        ruling => ruling,
    }
}

/// The ruling if the user could always be asked.
fn by_itself(action: &Action, limits: &Limits) -> Ruling {
    let is_within = |bounds: &Bounds| match action {
        Action::Harmless => true,
        Action::Read { path } => !bounds.conceals(path),
        Action::Edit { path } => bounds.access(path) == Access::Write,
        Action::Fetch { .. } => bounds.network == Network::On,
        Action::Command { .. } | Action::Mcp { .. } | Action::Tool { .. } => false,
    };
    match action {
        Action::Command { line, escalates, .. } => command(line, *escalates, limits),
        _ if !limits.bounds.as_ref().is_none_or(is_within) => Ruling::Ask(Place::Free, Cause::Boundary),
        Action::Harmless | Action::Read { .. } => Ruling::Run(Place::Free),
        _ if limits.approval == ApprovalPolicy::Untrusted => Ruling::Ask(Place::Free, Cause::Untrusted),
        _ => Ruling::Run(Place::Free),
    }
}

fn command(line: &str, escalates: bool, limits: &Limits) -> Ruling {
    let is_bound = limits.bounds.is_some();
    let place = if is_bound && !escalates && limits.no_sandbox.is_none() { Place::Confined } else { Place::Free };
    let judgement = match &limits.rules {
        Ok(rules) => rules.judge(line),
        Err(fault) => Judgement::Prompt(format!("The command rules cannot be read, so every command asks: {fault}.")),
    };
    match (judgement, &limits.no_sandbox) {
        (Judgement::Forbidden(reason), _) => Ruling::Refuse(reason),
        // As in Codex, an allow rule is a standing approval to leave the sandbox.
        (Judgement::Allowed, _) if !limits.is_planning => Ruling::Run(Place::Free),
        (Judgement::Prompt(reason), _) if place == Place::Confined || !is_bound || may_leave(limits) => {
            Ruling::Ask(place, Cause::Rule(reason))
        }
        _ if is_bound && escalates => Ruling::Ask(place, Cause::Boundary),
        (_, Some(fault)) if is_bound => Ruling::Ask(place, Cause::NoSandbox(fault.clone())),
        _ if limits.approval == ApprovalPolicy::Untrusted => Ruling::Ask(place, Cause::Untrusted),
        _ => Ruling::Run(place),
    }
}

/// Whether Claude may ask to leave the sandbox.
fn may_leave(limits: &Limits) -> bool {
    !limits.is_planning && may_ask(&Action::Harmless, &Cause::Boundary, limits.approval)
}

fn may_ask(action: &Action, cause: &Cause, approval: ApprovalPolicy) -> bool {
    match (approval, cause, action) {
        (ApprovalPolicy::Untrusted | ApprovalPolicy::OnRequest, ..) => true,
        (ApprovalPolicy::Never, ..) => false,
        (ApprovalPolicy::Granular(prompts), Cause::Rule(_), _) => prompts.rules,
        (ApprovalPolicy::Granular(prompts), _, Action::Mcp { .. }) => prompts.mcp_elicitations,
        (ApprovalPolicy::Granular(prompts), ..) => prompts.sandbox_approval,
    }
}
