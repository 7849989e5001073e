//! How a call looks as an item, before it runs and after.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

use super::edits::{self, file_change};
use super::{MAX_OUTPUT_CHARS, ToolCall, ToolResult, command_action};
use crate::protocol::*;

const IMAGE_EXTENSIONS: [&str; 5] = ["png", "jpg", "jpeg", "gif", "webp"];

/// The tools that have an item of their own kind.
#[derive(Deserialize)]
enum Known {
    Bash {
        command: String,
        #[serde(default)]
        run_in_background: bool,
    },
    Monitor {
        command: String,
    },
    Read {
        file_path: PathBuf,
    },
    Grep {
        pattern: String,
        path: Option<String>,
    },
    Glob {
        pattern: String,
        path: Option<String>,
    },
    Write {
        file_path: PathBuf,
        #[serde(default)]
        content: String,
    },
    Edit {
        file_path: PathBuf,
        #[serde(flatten)]
        edit: edits::Edit,
    },
    MultiEdit {
        file_path: PathBuf,
        #[serde(default)]
        edits: Vec<edits::Edit>,
    },
    NotebookEdit {
        notebook_path: PathBuf,
        new_source: String,
    },
    WebSearch {
        query: String,
    },
    WebFetch {
        url: String,
    },
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Detail {
    stdout: Option<String>,
    /// Set when a command such as `grep` exited with 1 and Claude Code calls that a success.
    return_code_interpretation: Option<String>,
    background_task_id: Option<String>,
    original_file: Option<String>,
    file: Option<ReadFile>,
}

/// Without the line numbers that the model gets.
#[derive(Deserialize)]
struct ReadFile {
    content: Option<String>,
}

impl ToolCall {
    /// `read` gives a file's text as it is before the call.
    pub fn item(&self, read: impl Fn(&Path) -> Option<String>) -> Item {
        let tagged = serde::de::value::MapDeserializer::new(std::iter::once((self.name.as_str(), &self.input)));
        let edited = |path: PathBuf, edits: &[edits::Edit]| {
            edits::applied(read(&self.cwd.join(&path)), edits, self.cwd.join(path))
        };
        let body = match Known::deserialize(serde::de::value::MapAccessDeserializer::new(tagged)) {
            Ok(Known::Bash { command, run_in_background }) => {
                self.command(command_action::of(&command, &self.cwd), run_in_background)
            }
            Ok(Known::Monitor { command }) => self.command(CommandAction::Unknown { command }, true),
            Ok(Known::Read { file_path }) if is_image(&file_path) => {
                ItemBody::ImageView { path: self.cwd.join(file_path) }
            }
            Ok(Known::Read { file_path }) => self.reading(&file_path),
            Ok(Known::Grep { pattern, path }) => self.search(&["rg"], pattern, path),
            Ok(Known::Glob { pattern, path }) => self.search(&["rg", "--files", "--glob"], pattern, path),
            Ok(Known::Write { file_path, content }) => {
                let path = self.cwd.join(file_path);
                file_change(read(&path).as_deref(), &content, path)
            }
            Ok(Known::Edit { file_path, edit }) => edited(file_path, &[edit]),
            Ok(Known::MultiEdit { file_path, edits }) => edited(file_path, &edits),
            Ok(Known::NotebookEdit { notebook_path, new_source }) => {
                file_change(Some(""), &new_source, self.cwd.join(notebook_path))
            }
            Ok(Known::WebSearch { query }) => {
                ItemBody::WebSearch { query: query.clone(), action: WebAction::Search { query } }
            }
            Ok(Known::WebFetch { url }) => {
                ItemBody::WebSearch { query: url.clone(), action: WebAction::OpenPage { url } }
            }
            Err(_) => self.generic(),
        };
        Item { id: self.id.clone(), body }
    }

    pub fn finish(&self, mut item: Item, result: ToolResult) -> Item {
        let ToolResult { text, images, mut status, detail } = result;
        let untagged = text.strip_circumfix("<tool_use_error>", "</tool_use_error>");
        let text = untagged.map(String::from).unwrap_or(text);
        let detail = Detail::deserialize(detail).unwrap_or_default();
        // These two kinds cannot say that they failed.
        match &item.body {
            ItemBody::ImageView { path } if status != ItemStatus::Completed => item.body = self.reading(path),
            ItemBody::WebSearch { .. } if status != ItemStatus::Completed => item.body = self.generic(),
            _ => {}
        }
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
            ItemBody::FileChange { .. } if detail.original_file.is_some() => {
                item = self.item(|_| detail.original_file.clone())
            }
            ItemBody::McpToolCall(call) if status == ItemStatus::Completed => {
                let text = (images.is_empty() || !text.is_empty()).then(|| McpContent::Text { text: shorten(text) });
                call.result =
                    Some(McpResult { content: text.into_iter().chain(images).collect(), structured_content: () });
            }
            ItemBody::McpToolCall(call) => call.error = Some(McpError { message: shorten(text) }),
            _ => {}
        }
        item.set_status(status);
        item
    }

    fn reading(&self, path: &Path) -> ItemBody {
        let path = self.cwd.join(path);
        self.command(CommandAction::read(shell_words(&["cat", &path.to_string_lossy()]), path), false)
    }

    fn search(&self, program: &[&str], query: String, path: Option<String>) -> ItemBody {
        let command = shell_words(&[program, &[&query], path.as_deref().as_slice()].concat());
        self.command(CommandAction::Search { command, query: Some(query), path }, false)
    }

    fn command(&self, action: CommandAction, is_background: bool) -> ItemBody {
        let mut command = CommandExecution::new(action, self.cwd.clone());
        if is_background {
            (command.process_id, command.source) = (Some(self.id.clone()), CommandSource::UnifiedExecStartup);
        }
        ItemBody::CommandExecution(command)
    }

    fn generic(&self) -> ItemBody {
        let (server, tool) = self.in_server().unwrap_or((PROVIDER, &self.name));
        ItemBody::McpToolCall(McpToolCall {
            server: server.into(),
            tool: tool.into(),
            status: ItemStatus::InProgress,
            arguments: Value::clone(&self.input),
            result: None,
            error: None,
            duration_ms: None,
        })
    }
}

fn is_image(path: &Path) -> bool {
    path.extension().is_some_and(|found| IMAGE_EXTENSIONS.iter().any(|known| found.eq_ignore_ascii_case(known)))
}

fn exit_and_output(text: String, status: ItemStatus, detail: Detail) -> (Option<i32>, String) {
    if status == ItemStatus::Completed {
        let exit_code = i32::from(detail.return_code_interpretation.is_some());
        return match detail.background_task_id {
            Some(_) => (None, text),
            None => {
                let read = detail.file.and_then(|file| Some(file.content?.trim_end_matches('\n').into()));
                (Some(exit_code), detail.stdout.or(read).unwrap_or(text))
            }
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
