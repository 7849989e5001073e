//! Codex's messages as events. It does no I/O, and what the thread need not understand stays whole.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::{Value, json};

use super::link::Message;
use super::params::GOAL_NAMESPACE;
use crate::backend::{Agent, Event, GOAL_SERVER, Outcome, Request, ToolServer, UNNAMED_SERVER, Verdict, Want};
use crate::protocol::*;

/// The notifications that go to clients as they are.
const RELAYED: [&str; 20] = [
    "turn/diff/updated",
    "turn/plan/updated",
    "turn/moderationMetadata",
    "item/reasoning/summaryPartAdded",
    "item/reasoning/summaryTextDelta",
    "item/reasoning/textDelta",
    "item/commandExecution/outputDelta",
    "item/commandExecution/terminalInteraction",
    "item/fileChange/outputDelta",
    "item/fileChange/patchUpdated",
    "item/mcpToolCall/progress",
    "item/autoApprovalReview/started",
    "item/autoApprovalReview/completed",
    "autoApprovalReview/strictReviewRequired",
    "guardianWarning",
    "hook/started",
    "hook/completed",
    "model/rerouted",
    "model/verification",
    "model/safetyBuffering/updated",
];
const TOOL_CALL: &str = "item/tool/call";

/// What the driver is to do before it passes the events on.
pub enum Chore {
    Follow(String),
    /// Codex lets the commands of an interrupted turn run on.
    EndCommands {
        thread: String,
        items: Vec<String>,
    },
}

#[derive(Default)]
pub struct Translator {
    /// Codex has taken a turn, and not yet announced it.
    pub awaits_turn: bool,
    pub chores: Vec<Chore>,
    /// The chat's own thread, and its subagents'.
    threads: HashMap<String, Followed>,
    /// Each open request's id and method.
    requests: HashMap<String, (Value, String)>,
    /// The tool servers whose calls the thread does not show itself.
    shown_servers: Vec<String>,
}

#[derive(Default)]
struct Followed {
    /// The subagents from the chat's own down to this one.
    path: Vec<String>,
    /// What a subagent was last told.
    prompt: String,
    model: Option<String>,
    /// A new subagent's first turn is announced with the call that spawned it.
    is_announced: bool,
    turn: Option<String>,
    /// The turn's messages and reasonings that are still streaming.
    streaming: Vec<String>,
    commands: Vec<String>,
    tokens_used: u64,
}

impl Translator {
    pub fn new(thread: &str) -> Self {
        Self { threads: [(thread.into(), Followed::default())].into(), ..Self::default() }
    }

    pub fn expect_turn(&mut self, tools: &[ToolServer]) {
        self.awaits_turn = self.threads.values().any(|thread| thread.path.is_empty() && thread.turn.is_none());
        self.shown_servers = tools.iter().filter(|server| server.is_shown).map(|server| server.name.clone()).collect();
    }

    pub fn threads(&self) -> impl Iterator<Item = &str> {
        self.threads.keys().map(String::as_str)
    }

    pub fn turn_of(&self, thread: &str) -> Option<&str> {
        self.threads.get(thread)?.turn.as_deref()
    }

    pub fn translate(&mut self, message: Message) -> Vec<Event> {
        let Some((id, mut thread)) = message.thread().and_then(|id| self.threads.remove_entry(id)) else {
            return vec![];
        };
        // A subagent's start is news in its parent's thread.
        let outer = usize::from(message.method == "turn/started");
        let events = match message.id {
            Some(request) => vec![self.request(request, message.method, message.params)],
            None => self.notification(&id, &mut thread, &message.method, message.params),
        };
        let path = || thread.path.iter().rev().skip(outer);
        let nest = |event| path().fold(event, |event, agent| Event::InAgent(agent.clone(), Box::new(event)));
        let events = events.into_iter().map(nest).collect();
        self.threads.insert(id, thread);
        events
    }

    /// Returns the request's id, with its result or with `None` for an error.
    pub fn answer(&mut self, request: &str, verdict: Verdict) -> Option<(Value, Option<Value>)> {
        let (id, method) = self.requests.remove(request)?;
        let content = |content| match content {
            McpContent::Text { text } => ClientContent::Text { text },
            McpContent::Image { data, mime_type } => {
                ClientContent::Image { image_url: format!("data:{mime_type};base64,{data}") }
            }
        };
        let result = match (verdict, method.as_str()) {
            (Verdict::Relayed(result), _) => result,
            (Verdict::ToolResult(all), _) => {
                Some(json!({ "success": true, "contentItems": Vec::from_iter(all.into_iter().map(content)) }))
            }
            (Verdict::Deny(text), TOOL_CALL) => {
                Some(json!({ "success": false, "contentItems": [ClientContent::Text { text }] }))
            }
            // The thread refuses these only as their turn ends.
            (_, "item/commandExecution/requestApproval" | "item/fileChange/requestApproval") => {
                Some(json!({ "decision": Decision::Cancel }))
            }
            _ => None,
        };
        Some((id, result))
    }

    fn request(&mut self, id: Value, method: String, mut params: Value) -> Event {
        let key = id.to_string();
        self.requests.insert(key.clone(), (id, method.clone()));
        let (item, want) = if method == TOOL_CALL {
            let namespace = params["namespace"].as_str().unwrap_or(UNNAMED_SERVER);
            let server = if namespace == GOAL_NAMESPACE { GOAL_SERVER } else { namespace }.into();
            (
                text(&params["callId"]),
                Want::Tool { server, tool: text(&params["tool"]), arguments: params["arguments"].take() },
            )
        } else {
            (text(&params["itemId"]), Want::Relayed { method, params })
        };
        Event::Request(Request { id: key, item, want })
    }

    fn notification(&mut self, id: &str, thread: &mut Followed, method: &str, params: Value) -> Vec<Event> {
        if let Some(method) = RELAYED.into_iter().find(|relayed| *relayed == method) {
            return vec![Event::Relayed(Relayed { method, params })];
        }
        match method {
            "turn/started" => {
                thread.turn = Some(text(&params["turn"]["id"]));
                match thread.path.is_empty() {
                    true => Vec::from_iter((!std::mem::take(&mut self.awaits_turn)).then_some(Event::Woke)),
                    false if std::mem::take(&mut thread.is_announced) => vec![],
                    false => vec![Event::AgentStarted(thread.as_agent(id))],
                }
            }
            "turn/completed" => self.end_turn(id, thread, &params["turn"]),
            "item/started" => self.item(thread, &params["item"], false),
            "item/completed" => self.item(thread, &params["item"], true),
            "item/agentMessage/delta" | "item/plan/delta" => {
                vec![Event::Delta { item: text(&params["itemId"]), text: text(&params["delta"]) }]
            }
            "thread/tokenUsage/updated" => Vec::from_iter(thread.usage(&params)),
            "error" if params["willRetry"] == true => {
                thread.void_streams().chain([Event::Retrying(error_in(&params))]).collect()
            }
            "warning" => vec![Event::Notice(text(&params["message"]))],
            "serverRequest/resolved" => {
                let request = params["requestId"].to_string();
                Vec::from_iter(self.requests.remove(&request).map(|_| Event::RequestWithdrawn(request)))
            }
            _ => vec![],
        }
    }

    fn end_turn(&mut self, id: &str, thread: &mut Followed, turn: &Value) -> Vec<Event> {
        let Some(ended) = thread.turn.take_if(|own| turn["id"] == **own) else { return vec![] };
        let outcome = match TurnStatus::deserialize(&turn["status"]) {
            Ok(TurnStatus::Completed) => Outcome::Completed,
            Ok(TurnStatus::Interrupted) => Outcome::Interrupted,
            _ => Outcome::Failed(error_in(turn)),
        };
        let (items, mut events) = (std::mem::take(&mut thread.commands), vec![]);
        match outcome {
            Outcome::Interrupted if !items.is_empty() => {
                self.chores.push(Chore::EndCommands { thread: id.into(), items })
            }
            _ => events.extend(items.into_iter().map(Event::Backgrounded)),
        }
        thread.streaming.clear();
        events.extend([Event::Checkpoint(ended), Event::Finished(outcome)]);
        events
    }

    fn item(&mut self, thread: &mut Followed, whole: &Value, is_complete: bool) -> Vec<Event> {
        let Ok(Item { id, body }) = Item::deserialize(whole) else { return vec![] };
        let kind = whole["type"].as_str().unwrap_or_default();
        let open = match kind {
            // The thread shows the user's own words. A steer makes Codex drop the reply that it was reading.
            "userMessage" if !is_complete => {
                return thread.void_streams().chain([Event::PromptTaken(text(&whole["clientId"]))]).collect();
            }
            "userMessage" => return vec![],
            // They name Codex's threads. The thread writes its own, which name ours.
            "collabAgentToolCall" | "subAgentActivity" => return self.address_agents(thread, whole, is_complete),
            "dynamicToolCall" if !self.shown_servers.iter().any(|server| whole["namespace"] == **server) => {
                return vec![];
            }
            "agentMessage" | "reasoning" => Some(&mut thread.streaming),
            "commandExecution" => Some(&mut thread.commands),
            _ => None,
        };
        if let Some(open) = open {
            open.retain(|other| *other != id);
            open.extend((!is_complete).then(|| id.clone()));
        }
        let body = match body {
            ItemBody::AgentMessage { .. } | ItemBody::Plan { .. } | ItemBody::ContextCompaction {} => body,
            _ => ItemBody::Whole(
                whole
                    .as_object()
                    .into_iter()
                    .flatten()
                    .filter(|(name, _)| *name != "id")
                    .map(|(name, value)| (name.clone(), value.clone()))
                    .collect(),
            ),
        };
        vec![if is_complete { Event::ItemCompleted(Item { id, body }) } else { Event::ItemStarted(Item { id, body }) }]
    }

    fn address_agents(&mut self, parent: &Followed, call: &Value, is_complete: bool) -> Vec<Event> {
        let named = call["receiverThreadIds"].as_array().into_iter().flatten().chain([&call["agentThreadId"]]);
        let is_spawn = call["tool"] == "spawnAgent" || call["kind"] == "started";
        let (prompt, mut events) = (call["prompt"].as_str().map(String::from), vec![]);
        for id in named.filter_map(Value::as_str) {
            match self.threads.get_mut(id) {
                None if is_spawn => {
                    let (path, model) =
                        ([&parent.path[..], &[id.into()]].concat(), call["model"].as_str().map(Into::into));
                    let prompt = prompt.clone().unwrap_or_default();
                    let mut agent = Followed { path, model, prompt, is_announced: true, ..Followed::default() };
                    events.push(Event::AgentStarted(agent.as_agent(id)));
                    self.threads.insert(id.into(), agent);
                    self.chores.push(Chore::Follow(id.into()));
                }
                Some(agent) if !is_spawn && !is_complete => {
                    agent.prompt = prompt.clone().unwrap_or_default();
                    let addressed = |tool| Event::AgentAddressed { agent: id.into(), tool, prompt: prompt.clone() };
                    events.extend(CollabTool::deserialize(&call["tool"]).map(addressed));
                }
                _ => {}
            }
        }
        events
    }
}

impl Followed {
    fn as_agent(&mut self, id: &str) -> Agent {
        let prompt = std::mem::take(&mut self.prompt);
        let name = prompt.lines().next().unwrap_or("Subagent").into();
        // Codex waits for a subagent with a call of its own, if at all.
        Agent { id: id.into(), name, role: "default".into(), prompt, model: self.model.clone(), is_background: true }
    }

    /// Codex never completes or keeps what a dropped stream began.
    fn void_streams(&mut self) -> impl Iterator<Item = Event> {
        self.streaming.drain(..).map(Event::ItemVoided)
    }

    /// Codex also reports usage when no model was called: on resuming, and after a compaction.
    fn usage(&mut self, params: &Value) -> Option<Event> {
        let TokenUsage { total, last, model_context_window } = TokenUsage::deserialize(&params["tokenUsage"]).ok()?;
        let has_grown = std::mem::replace(&mut self.tokens_used, total.total_tokens) != total.total_tokens;
        match has_grown {
            _ if self.turn.as_deref() != params["turnId"].as_str() => None,
            true => Some(Event::Usage { call: last, context_window: model_context_window }),
            false => (last.input_tokens == 0).then_some(Event::ContextShrank(last.total_tokens)),
        }
    }
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().into()
}

fn error_in(holder: &Value) -> TurnError {
    TurnError::deserialize(&holder["error"]).unwrap_or_else(|_| TurnError::other("Codex failed, and gave no reason."))
}
