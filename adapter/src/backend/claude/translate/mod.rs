//! Claude's output as backend events. No I/O happens here.

mod calls;
mod style;

use std::collections::{HashMap, HashSet, VecDeque};

use super::failure;
use super::prose::{Kind, Prose};
use super::tools::edits::TurnDiff;
use super::wire::*;
use crate::backend::{Event, Outcome};
use crate::protocol::{Item, ItemBody, Phase, Tokens, TurnError, new_id};
pub use style::Style;

/// Translates one Codex turn, which may span several of Claude's: a steer that arrives
/// during the last reply runs as a turn of its own.
#[derive(Default)]
pub struct Translator {
    style: Style,
    /// Prompts that Claude has been sent and has not read.
    waiting: Vec<String>,
    /// Whether Claude Code tells us when it reads a prompt.
    reports_prompts: bool,
    running: bool,
    outcome: Option<Outcome>,
    error_kind: Option<String>,
    prose: Prose,
    calls: HashMap<String, calls::Call>,
    draft: Option<calls::Draft>,
    /// The calls whose item shows an unfinished input.
    drafted: HashSet<String>,
    diff: TurnDiff,
    /// The item of a compaction that is under way.
    compacting: Option<String>,
    /// Set in a turn that is only a compaction, until that has succeeded.
    owes_compaction: bool,
    /// The id of the latest reply, and its model.
    reply: String,
    model: String,
    /// Of the latest reply. As in Codex, it is reported after the reply's tools.
    usage: Option<Usage>,
    context_window: Option<u64>,
}

pub type Events = VecDeque<Event>;

impl Translator {
    pub fn new(style: Style) -> Self {
        Self { style, ..Self::default() }
    }

    pub fn sent(&mut self, prompt: String, is_compaction: bool) {
        self.waiting.push(prompt);
        self.owes_compaction |= is_compaction;
    }

    /// How the turn ended, once Claude has nothing of it left to do.
    pub fn ending(&mut self) -> Option<Outcome> {
        self.outcome.take_if(|_| !self.running && self.waiting.is_empty())
    }

    pub fn needs_login(&self) -> bool {
        self.error_kind.as_deref() == Some(failure::NOT_AUTHENTICATED)
    }

    pub fn translate(&mut self, output: Output, events: &mut Events) {
        if let Output::Assistant(Assistant { origin, .. }) | Output::User(User { origin, .. }) = &output {
            events.extend(origin.uuid.clone().filter(|_| !origin.is_replay).map(Event::Checkpoint));
        }
        match output {
            Output::StreamEvent { event } => self.stream_event(event, events),
            Output::Assistant(assistant) => self.assistant(assistant, events),
            Output::User(user) => self.results(user, events),
            Output::System(System::Init { .. }) => self.running = true,
            Output::System(System::ApiRetry(retry)) | Output::ToolProgress { subagent_retry: Some(retry) } => {
                self.report_usage(events);
                events.push_back(Event::Retrying(failure::of_retry(&retry)));
            }
            Output::System(System::Status { status, compact_result, compact_error }) => {
                self.compaction(status.as_deref(), compact_result.as_deref(), compact_error, events)
            }
            Output::System(System::CompactBoundary { compact_metadata }) => {
                events.extend(compact_metadata.post_tokens.map(Event::ContextShrank))
            }
            Output::System(System::PermissionDenied {
                tool_use_id: item,
                decision_reason_type,
                decision_reason,
                ..
            }) => {
                let blocked = self.call(&item).filter(|_| decision_reason_type.as_deref() == Some("classifier"));
                let (action, rationale) =
                    (blocked.map(|call| call.permission().action), decision_reason.unwrap_or_default());
                events.extend(action.map(|action| Event::ReviewDenied { item, action, rationale }));
            }
            Output::CommandLifecycle { command_uuid, state } => self.lifecycle(command_uuid, state, events),
            Output::Result(result) => self.result(result, events),
            _ => {}
        }
    }

    /// Ends a subagent's turn. `answer` is shown unless its last message has given one.
    pub fn conclude(&mut self, answer: Option<String>, events: &mut Events) {
        let phase = if answer.is_some() { Phase::FinalAnswer } else { Phase::Commentary };
        if let Some(answer) = answer.filter(|_| !self.prose.has_unsettled()) {
            self.prose.block(Kind::Text, answer, events);
        }
        self.prose.settle(phase, events);
        self.report_usage(events);
    }

    pub fn learn_context_window(&mut self, size: Option<u64>) {
        self.context_window = size.or(self.context_window);
    }

    fn stream_event(&mut self, event: StreamEvent, events: &mut Events) {
        match event {
            StreamEvent::MessageStart { message } => self.begin_reply(&message, events),
            StreamEvent::ContentBlockDelta { delta: Delta::Text { text } } => {
                self.prose.delta(Kind::Text, text, events)
            }
            StreamEvent::ContentBlockDelta { delta: Delta::Thinking { thinking } } if self.style.show_reasoning => {
                self.prose.delta(Kind::Thinking, thinking, events);
            }
            StreamEvent::ContentBlockStart { content_block: Block::ToolUse { id, name, .. } } => {
                self.begin_draft(id, name)
            }
            StreamEvent::ContentBlockDelta { delta: Delta::Input { partial_json } } => {
                self.grow_draft(&partial_json, events)
            }
            StreamEvent::MessageDelta { delta, usage } => {
                self.usage = self.usage.map(|start| usage.or(start));
                let is_last = delta.stop_reason.as_deref() == Some("end_turn") && !self.style.wants_json;
                self.prose.settle(if is_last { Phase::FinalAnswer } else { Phase::Commentary }, events);
            }
            StreamEvent::MessageStop => {
                self.prose.settle(Phase::Commentary, events);
                self.prose.void_unfinished(events);
                self.void_drafts(events);
            }
            _ => {}
        }
    }

    fn begin_reply(&mut self, message: &Message, events: &mut Events) {
        self.report_usage(events);
        (self.reply, self.model, self.usage) = (message.id.clone(), message.model.clone(), Some(message.usage));
    }

    fn assistant(&mut self, assistant: Assistant, events: &mut Events) {
        if assistant.error.is_some() || self.owes_compaction {
            self.error_kind = assistant.error;
            return;
        }
        // A subagent's replies are not streamed. Nor is what Claude Code itself says, which costs nothing.
        if assistant.message.id != self.reply && assistant.message.model != "<synthetic>" {
            self.prose.settle(Phase::Commentary, events);
            self.begin_reply(&assistant.message, events);
        }
        for block in assistant.message.content.into_blocks() {
            match block {
                Block::Text { text } => self.prose.block(Kind::Text, text, events),
                Block::Thinking { thinking } if self.style.show_reasoning => {
                    self.prose.block(Kind::Thinking, thinking, events)
                }
                Block::ToolUse { id, name, input } => self.announce(id, name, input),
                _ => {}
            }
        }
    }

    fn compaction(&mut self, status: Option<&str>, result: Option<&str>, error: Option<String>, events: &mut Events) {
        let item = |id| Item { id, body: ItemBody::ContextCompaction {} };
        match (self.compacting.clone(), result) {
            (None, None) if status == Some("compacting") => {
                self.report_usage(events);
                events.push_back(Event::ItemStarted(item(self.compacting.insert(new_id()).clone())));
            }
            (Some(id), Some("success")) => {
                (self.compacting, self.owes_compaction) = (None, false);
                events.push_back(Event::ItemCompleted(item(id)));
            }
            (Some(id), Some(_)) => {
                self.compacting = None;
                events.push_back(Event::ItemVoided(id));
                let notice = format!(
                    "Claude Code could not compact the conversation: {}",
                    error.as_deref().unwrap_or("no reason given")
                );
                events.extend((!self.owes_compaction).then_some(Event::Notice(notice)));
            }
            _ => {}
        }
    }

    fn lifecycle(&mut self, prompt: String, state: CommandState, events: &mut Events) {
        self.reports_prompts = true;
        if state == CommandState::Queued || !self.waiting.contains(&prompt) {
            return;
        }
        self.waiting.retain(|waiting| *waiting != prompt);
        if state == CommandState::Started {
            self.running = true;
            self.report_usage(events);
            events.extend([Event::Checkpoint(prompt.clone()), Event::PromptTaken(prompt)]);
        } else {
            self.outcome.get_or_insert(Outcome::Interrupted);
        }
    }

    fn result(&mut self, result: TurnResult, events: &mut Events) {
        let outcome = self.outcome_of(&result);
        if let Some(json) = &result.structured_output {
            self.prose.block(Kind::Text, json.to_string(), events);
        }
        self.prose
            .settle(if matches!(outcome, Outcome::Completed) { Phase::FinalAnswer } else { Phase::Commentary }, events);
        // The key can carry a suffix such as `[1m]`.
        let usage = result.model_usage.iter().find(|(model, _)| model.starts_with(&self.model));
        self.learn_context_window(usage.and_then(|(_, usage)| usage.context_window));
        self.report_usage(events);
        if !self.reports_prompts {
            events.extend(self.waiting.drain(..).map(Event::PromptTaken));
        }
        (self.running, self.outcome) = (false, Some(outcome));
    }

    fn outcome_of(&self, result: &TurnResult) -> Outcome {
        let is_json = |text: &str| serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok();
        if result.terminal_reason.as_deref().is_some_and(|reason| reason.starts_with("aborted")) {
            Outcome::Interrupted
        } else if result.is_error || self.owes_compaction {
            Outcome::Failed(failure::of_result(result, self.error_kind.as_deref()))
        } else if self.style.wants_json
            && result.structured_output.is_none()
            && !result.result.as_deref().is_some_and(is_json)
        {
            Outcome::Failed(TurnError::other("Claude did not answer in the form of the outputSchema."))
        } else {
            Outcome::Completed
        }
    }

    fn report_usage(&mut self, events: &mut Events) {
        let context_window = self.context_window;
        events.extend(self.usage.take().map(|usage| Event::Usage { call: usage.tokens(), context_window }));
    }
}

impl Usage {
    fn or(self, earlier: Self) -> Self {
        Self {
            input_tokens: self.input_tokens.or(earlier.input_tokens),
            cache_read_input_tokens: self.cache_read_input_tokens.or(earlier.cache_read_input_tokens),
            cache_creation_input_tokens: self.cache_creation_input_tokens.or(earlier.cache_creation_input_tokens),
            output_tokens: self.output_tokens.or(earlier.output_tokens),
        }
    }

    /// Claude counts cached input apart; Codex counts it in.
    fn tokens(self) -> Tokens {
        let [fresh, read, written, output] =
            [self.input_tokens, self.cache_read_input_tokens, self.cache_creation_input_tokens, self.output_tokens]
                .map(|count| u64::from(count.unwrap_or(0)));
        Tokens {
            total_tokens: fresh + read + written + output,
            input_tokens: fresh + read + written,
            cached_input_tokens: read,
            cache_write_input_tokens: written,
            output_tokens: output,
            reasoning_output_tokens: 0,
        }
    }
}

#[cfg(test)]
mod tests;
