//! What the user said, apart from all else that a transcript holds in the user's name.

use super::super::wire::Content;
use crate::protocol::{McpContent, UserInput};

/// The tags of what Claude Code adds by itself.
const ADDED: [&str; 5] = ["<system-reminder>", "<local-command-", "<bash-std", "<ide_opened_file>", "<ide_selection>"];

pub enum Said {
    Prompt(Vec<UserInput>),
    /// A line that began with `/` or `!`.
    Command(String),
    /// Background work has ended.
    Wake,
    Interruption,
    Nothing,
}

pub fn read(content: Content) -> Said {
    let mut parts = vec![];
    for block in content.into_blocks() {
        let (text, images) = Content::Blocks(vec![block]).into_text_and_images();
        if text.starts_with("[Request interrupted by user") {
            return Said::Interruption;
        } else if text.starts_with("<task-notification>") {
            return Said::Wake;
        } else if let Some(name) = within(&text, "command-name").filter(|_| text.starts_with("<command-")) {
            return Said::Command(
                format!("{name} {}", within(&text, "command-args").unwrap_or_default()).trim().into(),
            );
        } else if let Some(line) = within(&text, "bash-input").filter(|_| text.starts_with("<bash-input>")) {
            return Said::Command(format!("!{line}"));
        }
        let is_added = ADDED.iter().any(|tag| text.starts_with(tag)) && text.trim_end().ends_with('>');
        parts.extend((!is_added && !text.is_empty()).then(|| UserInput::text(text)));
        for image in images {
            let McpContent::Image { data, mime_type } = image else { continue };
            parts.push(UserInput::Image { url: format!("data:{mime_type};base64,{data}"), detail: None });
        }
    }
    if parts.is_empty() { Said::Nothing } else { Said::Prompt(parts) }
}

fn within<'a>(text: &'a str, tag: &str) -> Option<&'a str> {
    Some(text.split_once(&format!("<{tag}>"))?.1.split_once(&format!("</{tag}>"))?.0)
}
