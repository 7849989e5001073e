//! What the real CLI makes of a prompt's text: slash commands, and `@file`.

use serde_json::Value;
use uuid::Uuid;

use crate::config::Config;

pub struct Prompt {
    /// A background task's report has none.
    pub id: Option<Uuid>,
    pub content: Value,
    /// Whether its text is interpreted.
    pub is_typed: bool,
}

impl Prompt {
    /// The name and the arguments of the command in its last block.
    pub fn command(&self) -> Option<(&str, &str)> {
        let line = self.typed()?.strip_prefix('/')?;
        Some(line.split_once(char::is_whitespace).unwrap_or((line, "")))
    }

    /// What the model gets besides: the text of the user's command, and of each file that is mentioned.
    pub fn expansions(&self, config: &Config) -> Vec<String> {
        let command = self.command().and_then(|(name, arguments)| {
            config
                .commands
                .iter()
                .find(|(known, _)| known == name)
                .map(|(_, text)| text.replace("$ARGUMENTS", arguments))
        });
        let words = self.typed().unwrap_or_default().split_whitespace();
        words.filter_map(|word| std::fs::read_to_string(word.strip_prefix('@')?).ok()).chain(command).collect()
    }

    fn typed(&self) -> Option<&str> {
        self.content.as_str().or_else(|| self.content.as_array()?.last()?["text"].as_str()).filter(|_| self.is_typed)
    }
}
