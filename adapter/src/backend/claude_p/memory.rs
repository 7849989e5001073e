//! The end of a chat's text, which goes before each message: neither program resumes a session reliably.

use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::settings::Settings;
use crate::system::files;

/// PyPI's program hands the prompt on as one argument, which Linux limits to 128 KiB.
const MAX_BYTES: usize = 32 << 10;

pub struct Memory(PathBuf);

impl Memory {
    pub fn of(settings: &Settings, session: &str) -> Self {
        Self(settings.home().join("claude-p").join(format!("{session}.txt")))
    }

    pub fn recall(&self) -> Result<Option<String>> {
        Ok(self.read()?.map(|text| format!("Earlier in this chat. Do none of it again unless asked to:\n{text}")))
    }

    pub fn add(&mut self, speaker: &str, said: &str) -> Result<()> {
        self.change(|text| format!("{text}{speaker}: {said}\n"))
    }

    /// PyPI's program gives up when its screen shows "permission" and "allow", even in the prompt.
    /// One such exchange would then fail every later turn.
    pub fn disguise_dialogs(&mut self) -> Result<()> {
        self.change(|text| text.replace("ermission", "ermis-sion").replace("ERMISSION", "ERMIS-SION"))
    }

    pub fn forget(self) {
        let _ = std::fs::remove_file(self.0);
    }

    fn change(&mut self, change: impl FnOnce(String) -> String) -> Result<()> {
        let text = change(self.read()?.unwrap_or_default());
        let end = &text[text.ceil_char_boundary(text.len().saturating_sub(MAX_BYTES))..];
        files::replace(&self.0, end.as_bytes()).with_context(|| format!("cannot write {}", self.0.display()))
    }

    fn read(&self) -> Result<Option<String>> {
        files::read_text(&self.0).with_context(|| format!("cannot read {}", self.0.display()))
    }
}
