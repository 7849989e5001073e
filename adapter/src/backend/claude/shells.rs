//! Commands that Claude Code runs as tasks: those in the background, and any that takes a while.

use std::collections::HashMap;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use serde::Deserialize;

use super::tools::MAX_OUTPUT_CHARS;
use super::wire::{ControlResponse, TaskEnded, TaskOutput};
use crate::backend::Event;

#[derive(Default)]
pub struct Shells(HashMap<String, Shell>);

struct Shell {
    /// The subagent that started it.
    caller: Option<String>,
    item: String,
    is_background: bool,
    shown_bytes: usize,
    /// Our unanswered request for its output.
    poll: Option<String>,
}

impl Shells {
    pub fn add(&mut self, task: &str, caller: Option<String>, item: String) {
        self.0.insert(task.into(), Shell { caller, item, is_background: false, shown_bytes: 0, poll: None });
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn task_of(&self, item: &str) -> Option<&str> {
        self.0.iter().find(|(_, shell)| shell.item == item).map(|(task, _)| task.as_str())
    }

    /// Returns its caller and its item, unless it is in the background already.
    pub fn in_foreground(&self, task: &str) -> Option<(Option<String>, String)> {
        self.0.get(task).filter(|shell| !shell.is_background).map(|shell| (shell.caller.clone(), shell.item.clone()))
    }

    pub fn move_to_background(&mut self, task: &str, item: String) {
        if let Some(shell) = self.0.get_mut(task) {
            (shell.item, shell.is_background, shell.shown_bytes) = (item, true, 0);
        }
    }

    /// Claude Code streams no output, so `ask` requests a task's, and returns the request's id.
    pub fn poll(&mut self, mut ask: impl FnMut(&str) -> String) {
        for (task, shell) in &mut self.0 {
            shell.poll.get_or_insert_with(|| ask(task));
        }
    }

    /// The new output in an answer to [`Self::poll`], and whose it is. A command whose poll fails is asked no more.
    pub fn new_output(&mut self, answer: &ControlResponse) -> Option<(Option<String>, Event)> {
        let shell = self.0.values_mut().find(|shell| shell.poll.as_ref() == Some(&answer.request_id))?;
        let TaskOutput { output, total_bytes } = TaskOutput::deserialize(&answer.response).ok()?;
        shell.poll = None;
        let new_bytes = total_bytes.checked_sub(shell.shown_bytes).filter(|count| *count > 0)?;
        shell.shown_bytes = total_bytes;
        let gap = if new_bytes > output.len() { "…\n" } else { "" };
        let new = &output[output.ceil_char_boundary(output.len().saturating_sub(new_bytes))..];
        let text = Some([gap, without_epitaph(new)].concat()).filter(|text| !text.is_empty())?;
        Some((shell.caller.clone(), Event::Delta { item: shell.item.clone(), text }))
    }

    /// A command in the foreground ends with its call's result instead.
    pub fn end(&mut self, task: &TaskEnded) -> Option<(Option<String>, Event)> {
        let shell = self.0.remove(&task.task_id).filter(|shell| shell.is_background)?;
        let exit_code = match task.status.as_str() {
            "completed" => Some(0),
            "stopped" => None,
            // Only the summary's last words tell.
            _ => task.summary.rsplit([' ', '(', ')']).find(|word| !word.is_empty()).and_then(|code| code.parse().ok()),
        };
        let output = without_epitaph(&tail(&task.output_file).unwrap_or_default()).into();
        Some((shell.caller, Event::CommandEnded { item: shell.item, exit_code, output }))
    }
}

/// Claude Code ends a background command's output with a line of its own.
fn without_epitaph(output: &str) -> &str {
    let is_epitaph = |line: &str| {
        line == "killed" || line.strip_prefix("exited with code ").is_some_and(|code| code.parse::<i32>().is_ok())
    };
    let split = output.strip_suffix("]\n").and_then(|rest| rest.rsplit_once("\n["));
    split.filter(|(_, line)| is_epitaph(line)).map_or(output, |(own, _)| own)
}

fn tail(path: &Path) -> std::io::Result<String> {
    let (mut file, mut bytes) = (std::fs::File::open(path)?, vec![]);
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(MAX_OUTPUT_CHARS as u64)))?;
    file.take(MAX_OUTPUT_CHARS as u64).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy_owned(bytes))
}
