//! Claude's tool calls as items and as actions for the policy.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;
use similar::TextDiff;

use crate::backend::PermissionRequest;
use crate::files;
use crate::policy::Action;
use crate::protocol::*;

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
];
/// Its input becomes the turn's last message, so it has no item of its own.
pub const STRUCTURED_OUTPUT: &str = "StructuredOutput";
const MAX_OUTPUT_CHARS: usize = 30_000;

pub struct ToolCall {
    pub id: String,
    pub name: String,
    pub input: Value,
    pub cwd: PathBuf,
}

/// The tools that have an item of their own kind.
#[derive(Deserialize)]
enum Known {
    Bash {
        command: String,
    },
    Read {
        file_path: PathBuf,
    },
    Write {
        file_path: PathBuf,
        content: String,
    },
    Edit {
        file_path: PathBuf,
        old_string: String,
        new_string: String,
        #[serde(default)]
        replace_all: bool,
    },
}

pub struct ToolResult<'a> {
    /// What the model is told.
    pub text: String,
    pub status: ItemStatus,
    pub detail: &'a Value,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Detail {
    stdout: Option<String>,
    /// Set when a command such as `grep` exited with 1 and Claude Code calls that a success.
    return_code_interpretation: Option<String>,
    background_task_id: Option<String>,
    original_file: Option<String>,
}

impl ToolCall {
    fn known(&self) -> Option<Known> {
        let tagged = serde::de::value::MapDeserializer::new(std::iter::once((self.name.as_str(), &self.input)));
        Known::deserialize(serde::de::value::MapAccessDeserializer::new(tagged)).ok()
    }

    pub fn permission_request(&self, id: String) -> PermissionRequest {
        let action = self.action();
        let escalates = matches!(action, Action::Command { escalates: true, .. });
        let reason = self.input["description"].as_str().filter(|_| escalates).map(Into::into);
        PermissionRequest { id, item: self.id.clone(), action, reason, has_ask_rule: false, is_offer_to_review: false }
    }

    fn action(&self) -> Action {
        let text = |field: &str| self.input[field].as_str().map(String::from);
        let path = |field| text(field).map(|path| files::resolve(&self.cwd.join(path)));
        let known = match self.name.as_str() {
            name if HARMLESS.contains(&name) => Some(Action::Harmless),
            // An agent in a worktree or on another machine needs git or the network.
            "Agent" | "Task" => self.input["isolation"].is_null().then_some(Action::Harmless),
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

    /// `read` gives a file's text as it is before the call.
    pub fn item(&self, read: impl FnOnce(&Path) -> Option<String>) -> Item {
        let body = match self.known() {
            Some(Known::Bash { command }) => self.command(CommandAction::Unknown { command }),
            Some(Known::Read { file_path }) => {
                let path = self.cwd.join(file_path);
                let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
                self.command(CommandAction::Read {
                    command: shell_words(&["cat", &path.to_string_lossy()]),
                    name,
                    path,
                })
            }
            Some(Known::Write { file_path, content }) => {
                let path = self.cwd.join(file_path);
                file_change(read(&path).as_deref(), &content, path)
            }
            Some(Known::Edit { file_path, old_string, new_string, replace_all }) => {
                let path = self.cwd.join(file_path);
                // Claude Code matches across line endings.
                match read(&path).map(|text| text.replace("\r\n", "\n")) {
                    Some(text) if text.contains(&old_string) => {
                        let times = if replace_all { usize::MAX } else { 1 };
                        file_change(Some(&text), &text.replacen(&old_string, &new_string, times), path)
                    }
                    None if old_string.is_empty() => file_change(None, &new_string, path),
                    _ => file_change(Some(&old_string), &new_string, path),
                }
            }
            None => self.other_tool(),
        };
        Item { id: self.id.clone(), body }
    }

    pub fn finish(&self, mut item: Item, result: ToolResult) -> Item {
        let ToolResult { text, mut status, detail } = result;
        let detail = Detail::deserialize(detail).unwrap_or_default();
        match &mut item.body {
            ItemBody::CommandExecution(_) if status == ItemStatus::Declined => {}
            ItemBody::CommandExecution(command) => {
                let (exit_code, output) = exit_and_output(text, status, detail);
                if exit_code.is_some_and(|code| code != 0) {
                    status = ItemStatus::Failed;
                }
                command.exit_code = exit_code;
                // Claude Code trims the last newline.
                command.aggregated_output = (!output.is_empty()).then(|| shorten(output) + "\n");
            }
            ItemBody::FileChange { .. } if detail.original_file.is_some() => item = self.item(|_| detail.original_file),
            ItemBody::McpToolCall(call) if status == ItemStatus::Completed => {
                call.result =
                    Some(McpResult { content: vec![McpContent::Text { text: shorten(text) }], structured_content: () });
            }
            ItemBody::McpToolCall(call) => call.error = Some(McpError { message: shorten(text) }),
            _ => {}
        }
        item.set_status(status);
        item
    }

    fn command(&self, action: CommandAction) -> ItemBody {
        let (CommandAction::Read { command, .. } | CommandAction::Unknown { command }) = &action;
        ItemBody::CommandExecution(CommandExecution {
            command: shell_invocation(command),
            cwd: self.cwd.clone(),
            process_id: (),
            source: CommandSource::Agent,
            status: ItemStatus::InProgress,
            command_actions: [action],
            aggregated_output: None,
            exit_code: None,
            duration_ms: None,
        })
    }

    fn other_tool(&self) -> ItemBody {
        let (server, tool) = self.in_server().unwrap_or((PROVIDER, &self.name));
        ItemBody::McpToolCall(McpToolCall {
            server: server.into(),
            tool: tool.into(),
            status: ItemStatus::InProgress,
            arguments: self.input.clone(),
            result: None,
            error: None,
            duration_ms: None,
        })
    }
}

fn file_change(before: Option<&str>, after: &str, path: PathBuf) -> ItemBody {
    let (kind, diff) = match before {
        None => (ChangeKind::Add, after.to_owned()),
        Some(before) => {
            let diff = TextDiff::configure().timeout(std::time::Duration::from_millis(100)).diff_lines(before, after);
            (ChangeKind::Update { move_path: () }, diff.unified_diff().context_radius(1).to_string())
        }
    };
    ItemBody::FileChange { changes: vec![FileChange { path, kind, diff }], status: ItemStatus::InProgress }
}

fn exit_and_output(text: String, status: ItemStatus, detail: Detail) -> (Option<i32>, String) {
    if status == ItemStatus::Completed {
        let exit_code = i32::from(detail.return_code_interpretation.is_some());
        return match detail.background_task_id {
            Some(_) => (None, text),
            None => (Some(exit_code), detail.stdout.unwrap_or(text)),
        };
    }
    let (first_line, output) = text.split_once('\n').unwrap_or((&text, ""));
    match first_line.strip_prefix("Exit code ").and_then(|code| code.parse().ok()) {
        Some(code) => (Some(code), output.to_owned()),
        None => (None, text),
    }
}

fn shorten(mut text: String) -> String {
    if let Some((end, _)) = text.char_indices().nth(MAX_OUTPUT_CHARS) {
        text.replace_range(end.., "…");
    }
    text
}
