//! Claude's tool calls as items and as actions for the policy.

mod command_action;
pub mod edits;
mod items;

use std::path::PathBuf;

use serde_json::Value;

use crate::backend::Permission;
use crate::policy::Action;
use crate::protocol::{ItemStatus, McpContent};
use crate::system::files;

/// Tools that change nothing outside Claude's own session. What a subagent does is checked
/// call by call.
const HARMLESS: &[&str] = &[
    "WebSearch",
    "ToolSearch",
    "Skill",
    "ListAgents",
    "TaskStop",
    "TodoWrite",
    "TaskCreate",
    "TaskGet",
    "TaskList",
    "TaskUpdate",
    "CronList",
    "ReportFindings",
    STRUCTURED_OUTPUT,
    ASK_USER,
    EXIT_PLAN,
];
const STRUCTURED_OUTPUT: &str = "StructuredOutput";
pub const ASK_USER: &str = "AskUserQuestion";
pub const EXIT_PLAN: &str = "ExitPlanMode";
pub const MAX_OUTPUT_CHARS: usize = 30_000;

pub struct ToolCall {
    pub id: String,
    pub name: String,
    pub input: Value,
    pub cwd: PathBuf,
}

pub struct ToolResult<'a> {
    /// What the model is told.
    pub text: String,
    pub images: Vec<McpContent>,
    pub status: ItemStatus,
    pub detail: &'a Value,
}

/// Whether a call has an item of its own. The others show as something else, such as a subagent or a checklist.
#[derive(Clone, Copy, PartialEq)]
pub enum Display {
    Item,
    IfItFails,
    Never,
}

impl ToolCall {
    pub fn display(&self) -> Display {
        match self.name.as_str() {
            STRUCTURED_OUTPUT | ASK_USER | EXIT_PLAN | "ToolSearch" => Display::Never,
            "Agent" | "Task" | "TodoWrite" | "SendMessage" | "TaskStop" => Display::IfItFails,
            _ => Display::Item,
        }
    }

    pub fn permission(&self) -> Permission {
        let action = self.action();
        let escalates = matches!(action, Action::Command { escalates: true, .. });
        let reason = self.input["description"].as_str().filter(|_| escalates).map(Into::into);
        Permission { action, reason, has_ask_rule: false, is_offer_to_review: false }
    }

    fn action(&self) -> Action {
        let text = |field: &str| self.input[field].as_str().map(String::from);
        let path = |field| text(field).map(|path| files::resolve(&self.cwd.join(path)));
        let known = match self.name.as_str() {
            name if HARMLESS.contains(&name) => Some(Action::Harmless),
            // An agent in a worktree or on another machine needs git or the network.
            "Agent" | "Task" => self.input["isolation"].is_null().then_some(Action::Harmless),
            // Any other address is another session of Claude Code, which has limits of its own.
            "SendMessage" => text("to").filter(|to| is_agent_id(to)).map(|_| Action::Harmless),
            "Bash" | "Monitor" if self.input["ws"].is_null() => text("command").map(|line| Action::Command {
                line,
                cwd: self.cwd.clone(),
                escalates: self.input["dangerouslyDisableSandbox"] == true,
            }),
            "Read" => path("file_path").map(|path| Action::Read { path }),
            "Glob" | "Grep" => Some(Action::Read { path: path("path").unwrap_or_else(|| files::resolve(&self.cwd)) }),
            "Write" | "Edit" | "MultiEdit" => path("file_path").map(|path| Action::Edit { path }),
            "NotebookEdit" => path("notebook_path").map(|path| Action::Edit { path }),
            "WebFetch" => text("url").map(|url| Action::Fetch { url }),
            _ => self.in_server().map(|(server, tool)| Action::Mcp { server: server.into(), tool: tool.into() }),
        };
        known.unwrap_or_else(|| Action::Tool { call: format!("{} {}", self.name, self.input) })
    }

    fn in_server(&self) -> Option<(&str, &str)> {
        self.name.strip_prefix("mcp__")?.split_once("__")
    }
}

fn is_agent_id(address: &str) -> bool {
    address.strip_prefix('a').is_some_and(|rest| rest.len() == 16 && rest.bytes().all(|byte| byte.is_ascii_hexdigit()))
}
