//! A transcript that Claude Code wrote earlier, as the events of its turns.

mod lines;
mod prompts;

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::tools::{EXIT_PLAN, ToolCall};
use super::translate::{Events, Style, Translator};
use super::wire::{Assistant, Block, Content, Output, ResultMeta, TurnResult, User};
use crate::backend::{Event, Outcome};
use crate::protocol::{Item, ItemBody, UserInput};
use lines::{Entry, Kind};
pub use lines::{Transcript, Wanted};
use prompts::Said;

/// Each event has its time, in milliseconds since the Unix epoch.
pub type PastTurn = Vec<(i64, Event)>;

/// Where a config folder keeps its transcripts.
pub fn projects(folder: &Path) -> PathBuf {
    folder.join("projects")
}

#[derive(Deserialize)]
struct Attached {
    attachment: Queued,
}

/// A message that the user typed while Claude worked.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Queued {
    prompt: Content,
    command_mode: Option<String>,
}

#[derive(Default)]
struct Replay {
    cwd: PathBuf,
    turns: Vec<PastTurn>,
    translator: Translator,
    events: Events,
    turn: PastTurn,
    now_ms: i64,
    /// A command of Claude Code's own makes no turn unless Claude answers it.
    is_worth_keeping: bool,
    ending: TurnResult,
    last_line: Option<String>,
}

impl Transcript {
    /// The turns of the live branch. A message that cannot be read is added to `skipped`.
    pub fn turns(&self, skipped: &mut Vec<String>) -> Vec<PastTurn> {
        let mut replay = Replay { now_ms: self.started_ms, ..Replay::default() };
        replay.cwd = self.cwd.clone().unwrap_or_else(|| "/".into());
        replay.end_turn();
        for (entry, text) in self.live_branch() {
            if replay.take_in(entry, text).is_err() {
                skipped.push(format!("line {} is not a message", entry.number));
            }
        }
        replay.end_turn();
        replay.turns
    }
}

impl Replay {
    fn take_in(&mut self, entry: &Entry, text: &[u8]) -> serde_json::Result<()> {
        match entry.kind {
            Kind::User => self.user(entry, serde_json::from_slice(text)?),
            Kind::Assistant => self.assistant(entry, serde_json::from_slice(text)?),
            Kind::Queued => {
                let Attached { attachment: Queued { prompt, command_mode } } = serde_json::from_slice(text)?;
                if let (Said::Prompt(content), None | Some("prompt")) = (prompts::read(prompt), command_mode.as_deref())
                {
                    self.show(content);
                }
            }
            Kind::Compaction => self.events.push_back(Event::ItemCompleted(Item::new(ItemBody::ContextCompaction {}))),
            Kind::Other => {}
        }
        self.last_line = Some(entry.uuid.clone());
        if !self.events.is_empty() {
            self.now_ms = entry.time_ms.unwrap_or(self.now_ms);
            self.stamp();
        }
        Ok(())
    }

    fn user(&mut self, entry: &Entry, mut user: User) {
        if entry.is_result {
            let denial = entry.denial.clone();
            user.tool_result_meta.push(ResultMeta { non_execution_kind: denial, call_ended: None });
            return self.translator.translate(Output::User(user), &mut self.events);
        }
        match prompts::read(user.message.content) {
            Said::Prompt(content) => {
                self.end_turn();
                self.is_worth_keeping = true;
                self.show(content);
            }
            Said::Command(line) => {
                self.end_turn();
                self.show(vec![UserInput::text(line)]);
            }
            Said::Wake => self.end_turn(),
            Said::Interruption => self.ending = unfinished(),
            Said::Nothing => {}
        }
    }

    fn assistant(&mut self, entry: &Entry, assistant: Assistant) {
        if entry.is_failure {
            let result = Some(assistant.message.content.into_text_and_images().0);
            return self.ending = TurnResult { is_error: true, result, ..TurnResult::default() };
        }
        if assistant.message.model == "<synthetic>" {
            return;
        }
        let mut calls = vec![];
        if let Content::Blocks(blocks) = &assistant.message.content {
            for block in blocks {
                let Block::ToolUse { id, name, input } = block else { continue };
                calls.push(ToolCall {
                    id: id.clone(),
                    name: name.clone(),
                    input: input.clone(),
                    cwd: self.cwd.clone(),
                });
            }
        }
        self.is_worth_keeping = true;
        self.ending = if calls.is_empty() { TurnResult::default() } else { unfinished() };
        self.translator.translate(Output::Assistant(assistant), &mut self.events);
        for call in calls {
            if call.name == EXIT_PLAN {
                self.translator.show_plan(call.input["plan"].as_str().unwrap_or_default(), &mut self.events);
            }
            // A subagent gets no thread, so its call shows what it was asked and what it answered.
            let is_agent = ["Agent", "Task"].contains(&call.name.as_str());
            self.translator.show(call, is_agent, &mut self.events);
        }
    }

    fn show(&mut self, content: Vec<UserInput>) {
        self.events.push_back(Event::ItemCompleted(Item::new(ItemBody::UserMessage { client_id: None, content })));
    }

    fn stamp(&mut self) {
        self.turn.extend(self.events.drain(..).map(|event| (self.now_ms, event)));
    }

    fn end_turn(&mut self) {
        self.translator.translate(Output::Result(std::mem::replace(&mut self.ending, unfinished())), &mut self.events);
        self.events.extend(self.last_line.take().map(Event::Checkpoint));
        self.events.push_back(Event::Finished(self.translator.ending().unwrap_or(Outcome::Interrupted)));
        self.stamp();
        let turn = std::mem::take(&mut self.turn);
        self.turns.extend(std::mem::take(&mut self.is_worth_keeping).then_some(turn));
        self.translator = Translator::new(Style { cwd: self.cwd.clone(), ..Style::default() });
    }
}

/// How a turn ends if nothing more is heard of it.
fn unfinished() -> TurnResult {
    TurnResult { terminal_reason: Some("aborted".into()), ..TurnResult::default() }
}
