//! Claude's output as backend events. No I/O happens here.

use std::collections::{HashMap, VecDeque};
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::failure;
use super::prose::{Kind, Prose};
use super::tools::{STRUCTURED_OUTPUT, ToolCall, ToolResult};
use super::wire::*;
use crate::backend::{Event, Outcome};
use crate::protocol::{Item, ItemStatus, Phase, Tokens};

/// Translates one Codex turn, which may span several of Claude's: a steer that arrives
/// during the last reply runs as a turn of its own.
pub struct Translator {
    cwd: PathBuf,
    show_reasoning: bool,
    wants_json: bool,
    read_file: fn(&Path) -> Option<String>,
    /// Prompts that Claude has been sent and has not read.
    waiting: Vec<String>,
    /// Whether Claude Code tells us when it reads a prompt.
    reports_prompts: bool,
    running: bool,
    outcome: Option<Outcome>,
    error_kind: Option<String>,
    prose: Prose,
    /// A call gets its item when it is about to run, so that calls show in the order they happen.
    announced: HashMap<String, ToolCall>,
    shown: HashMap<String, (ToolCall, Item)>,
    model: String,
    /// Of the latest reply. As in Codex, it is reported after the reply's tools.
    usage: Option<Usage>,
    context_window: Option<u64>,
}

type Events = VecDeque<Event>;

impl Translator {
    pub fn new(cwd: PathBuf, show_reasoning: bool, wants_json: bool, read_file: fn(&Path) -> Option<String>) -> Self {
        Self {
            cwd,
            show_reasoning,
            wants_json,
            read_file,
            waiting: vec![],
            reports_prompts: false,
            running: false,
            outcome: None,
            error_kind: None,
            prose: Prose::default(),
            announced: HashMap::new(),
            shown: HashMap::new(),
            model: String::new(),
            usage: None,
            context_window: None,
        }
    }

    pub fn sent(&mut self, prompt: String) {
        self.waiting.push(prompt);
    }

    /// How the turn ended, once Claude has nothing of it left to do.
    pub fn ending(&mut self) -> Option<Outcome> {
        self.outcome.take_if(|_| !self.running && self.waiting.is_empty())
    }

    pub fn needs_login(&self) -> bool {
        self.error_kind.as_deref() == Some(failure::NOT_AUTHENTICATED)
    }

    pub fn translate(&mut self, output: Output, events: &mut Events) {
        match output {
            Output::StreamEvent { event } => self.stream_event(event, events),
            Output::Assistant(assistant) => self.assistant(assistant, events),
            Output::User(user) => self.tool_results(user, events),
            Output::System(System::Init { .. }) => self.running = true,
            Output::System(System::ApiRetry(retry)) => {
                self.report_usage(events);
                events.push_back(Event::Retrying(failure::of_retry(&retry)));
            }
            Output::CommandLifecycle { command_uuid, state } => self.lifecycle(command_uuid, state, events),
            Output::Result(result) => self.result(result, events),
            _ => {}
        }
    }

    /// Shows a call that is about to run or to be asked about.
    pub fn show(&mut self, call: ToolCall, events: &mut Events) {
        self.prose.settle(Phase::Commentary, events);
        if call.name != STRUCTURED_OUTPUT && !self.shown.contains_key(&call.id) {
            let item = call.item(self.read_file);
            events.push_back(Event::ItemStarted(item.clone()));
            self.shown.insert(call.id.clone(), (call, item));
        }
    }

    pub fn call(&self, id: String, name: String, input: Value) -> ToolCall {
        let cwd = self.shown.get(&id).map_or(&self.cwd, |(call, _)| &call.cwd).clone();
        ToolCall { id, name, input, cwd }
    }

    pub fn learn_context_window(&mut self, size: Option<u64>) {
        self.context_window = size.or(self.context_window);
    }

    fn stream_event(&mut self, event: StreamEvent, events: &mut Events) {
        match event {
            StreamEvent::MessageStart { message } => {
                self.report_usage(events);
                (self.model, self.usage) = (message.model, Some(message.usage));
            }
            StreamEvent::ContentBlockDelta { delta: Delta::Text { text } } => {
                self.prose.delta(Kind::Text, text, events)
            }
            StreamEvent::ContentBlockDelta { delta: Delta::Thinking { thinking } } if self.show_reasoning => {
                self.prose.delta(Kind::Thinking, thinking, events);
            }
            StreamEvent::MessageDelta { delta, usage } => {
                self.usage = self.usage.map(|start| usage.or(start));
                let is_last = delta.stop_reason.as_deref() == Some("end_turn") && !self.wants_json;
                self.prose.settle(if is_last { Phase::FinalAnswer } else { Phase::Commentary }, events);
            }
            StreamEvent::MessageStop => {
                self.prose.settle(Phase::Commentary, events);
                self.prose.void_unfinished(events);
            }
            _ => {}
        }
    }

    fn assistant(&mut self, assistant: Assistant, events: &mut Events) {
        let is_own = assistant.parent_tool_use_id.is_none();
        if is_own && assistant.error.is_some() {
            self.error_kind = assistant.error;
            return;
        }
        for block in assistant.message.content.into_blocks() {
            match block {
                Block::Text { text } if is_own => self.prose.block(Kind::Text, text, events),
                Block::Thinking { thinking } if is_own && self.show_reasoning => {
                    self.prose.block(Kind::Thinking, thinking, events)
                }
                Block::ToolUse { id, name, input } => {
                    let call = self.call(id.clone(), name, input);
                    self.announced.insert(id, call);
                }
                _ => {}
            }
        }
    }

    fn tool_results(&mut self, user: User, events: &mut Events) {
        for block in user.message.content.into_blocks() {
            let Block::ToolResult { tool_use_id, content, is_error } = block else { continue };
            // A call that Claude Code found invalid never came to be shown.
            if let Some(call) = self.announced.remove(&tool_use_id) {
                self.show(call, events);
            }
            let Some((call, item)) = self.shown.remove(&tool_use_id) else { continue };
            let status = match user.tool_result_meta.first() {
                Some(meta) if meta.never_ran() => ItemStatus::Declined,
                _ if is_error => ItemStatus::Failed,
                _ => ItemStatus::Completed,
            };
            // What Claude Code tells the model about a stopped call is not the call's output.
            let stopped = user.tool_result_meta.first().is_some_and(|meta| meta.call_ended.is_some());
            let text = if stopped { String::new() } else { content.into_text() };
            let result = ToolResult { text, status, detail: &user.tool_use_result };
            events.push_back(Event::ItemCompleted(call.finish(item, result)));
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
            events.push_back(Event::PromptTaken(prompt));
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
        } else if result.is_error {
            Outcome::Failed(failure::of_result(result, self.error_kind.as_deref()))
        } else if self.wants_json
            && result.structured_output.is_none()
            && !result.result.as_deref().is_some_and(is_json)
        {
            Outcome::Failed(crate::protocol::TurnError::other("Claude did not answer in the form of the outputSchema."))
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
