//! A prompt as Claude Code's `user` message.

use super::wire::{ImageSource, Input, InputBlock, SlashCommand, UserMessage};
use crate::backend::{Part, Prompt};

/// Claude Code's own commands that only do work or report. Others, such as `/clear` and `/model`,
/// would change the session behind the client's back, so they stay text.
const SAFE_BUILTINS: [&str; 13] = [
    "batch",
    "claude-api",
    "code-review",
    "context",
    "debug",
    "deep-research",
    "init",
    "loop",
    "run",
    "security-review",
    "simplify",
    "usage",
    "verify",
];

pub fn of<'a>(prompt: &'a Prompt, commands: &[SlashCommand]) -> Input<'a> {
    let name_in = |part: &'a Part| match part {
        Part::Text(text) => {
            text.trim_start().strip_prefix('/').map(|rest| rest.split(char::is_whitespace).next().unwrap_or(rest))
        }
        Part::Image { .. } => None,
    };
    let is_offered = |name| {
        commands.iter().any(|command| command.name == name && (!command.builtin || SAFE_BUILTINS.contains(&name)))
    };
    let command = prompt
        .parts
        .iter()
        .rposition(|part| name_in(part).is_some_and(|name| prompt.is_compaction || is_offered(name)));
    let mut content: Vec<_> = (prompt.parts.iter())
        .map(|part| match part {
            Part::Text(text) => InputBlock::Text { text },
            Part::Image { media_type, base64 } => {
                InputBlock::Image { source: ImageSource { media_type, data: base64 } }
            }
        })
        .collect();
    // Claude Code looks for a command in the last block.
    command.inspect(|index| content[*index..].rotate_left(1));
    Input::User {
        uuid: &prompt.id,
        parent_tool_use_id: (),
        message: UserMessage { content },
        client_composed: command.is_none() && prompt.parts.iter().any(|part| name_in(part).is_some()),
    }
}
