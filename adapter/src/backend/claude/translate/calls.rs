//! A turn's tool calls, from the first streamed word to the result.

use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::Value;

use super::super::tools::{Display, ToolCall, ToolResult, edits};
use super::super::wire::{Block, ResultMeta, User};
use super::{Events, Translator};
use crate::backend::Event;
use crate::protocol::*;

/// How often a file change is shown anew while Claude writes it.
const REDRAW_EVERY: Duration = Duration::from_millis(500);
const MOVED: &str = "It is still running, and goes on in the background.\n";

pub(super) struct Call {
    call: ToolCall,
    /// `None` until the call is about to run, so that calls show in the order in which they happen.
    item: Option<Item>,
}

/// An edit whose input is still arriving.
pub(super) struct Draft {
    id: String,
    name: String,
    json: String,
    drawn: Option<Instant>,
}

impl Translator {
    pub fn call(&self, id: &str) -> Option<&ToolCall> {
        self.calls.get(id).map(|known| &known.call)
    }

    /// Shows a call that is about to run. One that has no item gets one if the user `may_be_asked` about it.
    pub fn show(&mut self, call: ToolCall, may_be_asked: bool, events: &mut Events) {
        self.prose.settle(Phase::Commentary, events);
        let shown = self.calls.remove(&call.id).and_then(|known| known.item);
        let is_drafted = self.drafted.remove(&call.id);
        let item = match shown {
            Some(item) if !is_drafted => Some(item),
            _ if !is_drafted && !may_be_asked && self.style.display(&call) != Display::Item => None,
            _ => {
                let item = call.item(self.style.read_file);
                events.push_back(if is_drafted {
                    Event::ItemChanged(item.clone())
                } else {
                    Event::ItemStarted(item.clone())
                });
                Some(item)
            }
        };
        self.calls.insert(call.id.clone(), Call { call, item });
    }

    pub fn show_plan(&mut self, text: &str, events: &mut Events) {
        // Without a plan file, Claude has given its plan as a message.
        if text.is_empty() {
            return;
        }
        self.prose.settle(Phase::Commentary, events);
        let id = new_id();
        let plan = |text: &str| Item { id: id.clone(), body: ItemBody::Plan { text: text.into() } };
        events.extend([
            Event::ItemStarted(plan("")),
            Event::Delta { item: id.clone(), text: text.into() },
            Event::ItemCompleted(plan(text)),
        ]);
    }

    /// Leaves a command's item open, since its result will say only that it runs in the background, and returns its id.
    /// Clients let an item outlive its turn only if it began that way, so a command that has run out of time gets a new one.
    pub fn let_go(&mut self, id: &str, events: &mut Events) -> Option<String> {
        let Call { call, item } = self.calls.remove(id)?;
        let mut item = item.unwrap_or_else(|| {
            let item = call.item(self.style.read_file);
            events.push_back(Event::ItemStarted(item.clone()));
            item
        });
        if let ItemBody::CommandExecution(command @ CommandExecution { process_id: None, .. }) = &item.body {
            let (status, aggregated_output) = (ItemStatus::Completed, Some(MOVED.into()));
            let body = ItemBody::CommandExecution(CommandExecution { status, aggregated_output, ..command.clone() });
            events.push_back(Event::ItemCompleted(Item { id: id.into(), body }));
            let id = new_id();
            let body = ItemBody::CommandExecution(CommandExecution { process_id: Some(id.clone()), ..command.clone() });
            item = Item { id, body };
            events.push_back(Event::ItemStarted(item.clone()));
        }
        events.push_back(Event::Backgrounded(item.id.clone()));
        Some(item.id)
    }

    /// Forgets the call that started a subagent, whose thread shows how it ends.
    pub fn hand_over(&mut self, id: &str) {
        self.calls.retain(|known, Call { call, item }| known != id || item.is_some() || call.name == "SendMessage");
    }

    pub fn complete(&mut self, id: &str, result: ToolResult, events: &mut Events) {
        let Some(Call { call, item }) = self.calls.remove(id) else { return };
        let (display, succeeded) = (self.style.display(&call), result.status == ItemStatus::Completed);
        let item = match item {
            Some(item) => item,
            None if display == Display::Never => return,
            None if display == Display::IfItFails && succeeded => return events.extend(effect(&call)),
            // Claude Code found it invalid, so it never came to be shown.
            None => {
                self.prose.settle(Phase::Commentary, events);
                let item = call.item(self.style.read_file);
                events.extend((!self.drafted.remove(id)).then(|| Event::ItemStarted(item.clone())));
                item
            }
        };
        let before = result.detail["originalFile"].as_str().map(String::from);
        let item = call.finish(item, result);
        let diff = match &item.body {
            ItemBody::FileChange { changes, .. } if succeeded => {
                changes.first().and_then(|FileChange { path, kind, .. }| {
                    // Of a notebook or a huge file, Claude Code does not say what it was.
                    let after =
                        (self.style.read_file)(path).filter(|_| before.is_some() || matches!(kind, ChangeKind::Add))?;
                    Some(self.diff.add(path, before, &after, &self.style.cwd))
                })
            }
            _ => None,
        };
        events.push_back(Event::ItemCompleted(item));
        events.extend(diff.map(Event::Diff));
    }

    pub(super) fn announce(&mut self, id: String, name: String, input: Value) {
        let call = ToolCall { id: id.clone(), name, input, cwd: self.style.cwd.clone() };
        self.calls.entry(id).or_insert(Call { call, item: None });
    }

    pub(super) fn results(&mut self, user: User, events: &mut Events) {
        for block in user.message.content.into_blocks() {
            let Block::ToolResult { tool_use_id, content, is_error } = block else { continue };
            let status = match user.tool_result_meta.first() {
                Some(meta) if meta.never_ran() => ItemStatus::Declined,
                _ if is_error => ItemStatus::Failed,
                _ => ItemStatus::Completed,
            };
            // What Claude Code tells the model about a stopped call is not the call's output.
            let stopped = user.tool_result_meta.first().is_some_and(ResultMeta::was_stopped);
            let (text, images) = if stopped { Default::default() } else { content.into_text_and_images() };
            self.complete(&tool_use_id, ToolResult { text, images, status, detail: &user.tool_use_result }, events);
        }
    }

    pub(super) fn begin_draft(&mut self, id: String, name: String) {
        let is_edit = self.style.shows_drafts && ["Write", "Edit"].contains(&name.as_str());
        self.draft = is_edit.then(|| Draft { id, name, json: String::new(), drawn: None });
    }

    pub(super) fn grow_draft(&mut self, more: &str, events: &mut Events) {
        /// A call names its file well before this, unless it does so last.
        const EARLY_BYTES: usize = 4096;
        let Some(draft) = &mut self.draft else { return };
        draft.json += more;
        let is_due =
            draft.drawn.map_or(draft.json.len() - more.len() < EARLY_BYTES, |drawn| drawn.elapsed() >= REDRAW_EVERY);
        if !is_due || serde_json::from_str::<serde::de::IgnoredAny>(&draft.json).is_ok() {
            return;
        }
        let Some(input) = edits::partial_input(&draft.json) else { return };
        let call = ToolCall { id: draft.id.clone(), name: draft.name.clone(), input, cwd: self.style.cwd.clone() };
        draft.drawn = Some(Instant::now());
        if self.style.display(&call) == Display::Item {
            self.prose.settle(Phase::Commentary, events);
            let item = call.item(self.style.read_file);
            events.push_back(if self.drafted.insert(call.id) {
                Event::ItemStarted(item)
            } else {
                Event::ItemChanged(item)
            });
        }
    }

    /// Drops the edits that a broken reply never finished.
    pub(super) fn void_drafts(&mut self, events: &mut Events) {
        events.extend(self.drafted.extract_if(|id| !self.calls.contains_key(id)).map(Event::ItemVoided));
    }
}

/// What a call without an item has done.
fn effect(call: &ToolCall) -> Option<Event> {
    #[derive(Deserialize)]
    struct Todo {
        content: String,
        status: StepStatus,
    }
    let text = |field: &str| call.input[field].as_str().map(String::from);
    match call.name.as_str() {
        "TodoWrite" => {
            let todos = Vec::<Todo>::deserialize(&call.input["todos"]).ok()?;
            Some(Event::Checklist(
                todos.into_iter().map(|todo| PlanStep { step: todo.content, status: todo.status }).collect(),
            ))
        }
        "SendMessage" => {
            Some(Event::AgentAddressed { agent: text("to")?, tool: CollabTool::SendInput, prompt: text("message") })
        }
        "TaskStop" => {
            Some(Event::AgentAddressed { agent: text("task_id")?, tool: CollabTool::CloseAgent, prompt: None })
        }
        _ => None,
    }
}
