//! What Claude Code asks of us: its hooks, and whether a call may run.

use std::collections::{HashMap, VecDeque};

use serde_json::Value;

use super::process::Process;
use super::tools::ToolCall;
use super::translate::Translator;
use super::wire::*;
use super::{confine, review};
use crate::backend::{Event, PermissionRequest, TurnOptions, Verdict};
use crate::policy::{Action, briefing};

/// One process's open questions, and what it has been told.
#[derive(Default)]
pub struct Callbacks {
    /// The input of each call that waits for a verdict, with the call's id.
    asking: HashMap<String, (String, Value)>,
    /// What Claude is told if a confined call's output reads like a denial.
    confined: HashMap<String, String>,
    /// The briefing that Claude last got.
    told: String,
    /// Set while Claude Code's auto mode reviews calls.
    pub reviewer: Option<review::Reviewer>,
}

/// What a callback works with.
pub struct Context<'a> {
    pub process: &'a mut Process,
    pub options: &'a TurnOptions,
    pub turn: Option<&'a mut Translator>,
    pub events: &'a mut VecDeque<Event>,
}

impl Callbacks {
    pub fn handle(&mut self, request: String, callback: Callback, context: Context) {
        let output = match callback {
            Callback::Hook { input: HookInput::PreToolUse(call) } => return self.before_tool(request, call, context),
            Callback::CanUseTool(question) => return self.can_use_tool(request, question, context),
            Callback::Hook { input: HookInput::UserPromptSubmit {} } => {
                let is_news = std::mem::replace(&mut self.told, context.options.briefing.clone()) != self.told;
                is_news.then(|| HookOutput::UserPromptSubmit { additional_context: self.told.clone() })
            }
            Callback::Hook { input: HookInput::PostToolUse { tool_use_id, tool_response } } => self
                .after_denial(&tool_use_id, &tool_response.to_string())
                .map(|additional_context| HookOutput::PostToolUse { additional_context }),
            Callback::Hook { input: HookInput::PostToolUseFailure { tool_use_id, error } } => self
                .after_denial(&tool_use_id, &error)
                .map(|additional_context| HookOutput::PostToolUseFailure { additional_context }),
            Callback::Unknown => {
                let response =
                    Answer::Error { request_id: &request, error: "claude-codex does not support this request" };
                return context.process.send(&Input::ControlResponse { response });
            }
        };
        context.process.answer(&request, AnswerBody::Hook { hook_specific_output: output });
    }

    pub fn decide(&mut self, request: &str, verdict: Verdict, process: &mut Process) {
        let Some((call, mut input)) = self.asking.remove(request) else { return };
        let answer = match verdict {
            Verdict::Review => AnswerBody::Hook { hook_specific_output: None },
            Verdict::NoReview => AnswerBody::Hook { hook_specific_output: Some(ASK) },
            Verdict::Allow => AnswerBody::Permission(Permission::Allow { updated_input: input }),
            Verdict::Deny(message) => AnswerBody::Permission(Permission::Deny { message }),
            // Rewriting it in the hook instead would hide it from the user's deny rules.
            Verdict::Confine { launcher, after_denial } => {
                let Some(fields) = input.as_object_mut() else { return };
                let command = fields.get("command").and_then(Value::as_str).unwrap_or_default().to_owned();
                fields.insert("command".into(), confine::line(&launcher, &command).into());
                // A background task is named after it, or else after the rewritten command.
                fields.entry("description").or_insert(command.into());
                self.confined.insert(call, after_denial);
                AnswerBody::Permission(Permission::Allow { updated_input: input })
            }
        };
        process.answer(request, answer);
    }

    pub fn withdraw(&mut self, request: &str) {
        self.asking.remove(request);
    }

    /// A summary may have left the briefing out.
    pub fn note_compaction(&mut self) {
        self.told.clear();
    }

    fn before_tool(&mut self, request: String, hooked: HookedCall, Context { process, turn, events, .. }: Context) {
        let call =
            ToolCall { id: hooked.tool_use_id, name: hooked.tool_name, input: hooked.tool_input, cwd: hooked.cwd };
        let question = call.permission_request(request.clone());
        if self.reviewer.as_ref().is_some_and(|reviewer| reviewer.would_review(&call.name, &question.action)) {
            self.asking.insert(request, (call.id.clone(), Value::Null));
            events.push_back(Event::Permission(PermissionRequest { is_offer_to_review: true, ..question }));
        } else {
            let opinion = (question.action != Action::Harmless).then_some(ASK);
            process.answer(&request, AnswerBody::Hook { hook_specific_output: opinion });
        }
        let Some(turn) = turn else { return };
        let own_window = hooked.context_window.filter(|_| hooked.agent_id.is_none());
        turn.learn_context_window(own_window.and_then(|window| window.context_window_size));
        turn.show(call, events);
    }

    fn can_use_tool(&mut self, request: String, question: Question, Context { options, turn, events, .. }: Context) {
        let has_ask_rule = question.has_ask_rule();
        let Question { tool_name, input, tool_use_id, .. } = question;
        self.asking.insert(request.clone(), (tool_use_id.clone(), input.clone()));
        let call = match &turn {
            Some(turn) => turn.call(tool_use_id, tool_name, input),
            None => ToolCall { id: tool_use_id, name: tool_name, input, cwd: options.cwd.clone() },
        };
        let permission = PermissionRequest { has_ask_rule, ..call.permission_request(request) };
        if let Some(turn) = turn {
            turn.show(call, events);
        }
        events.push_back(Event::Permission(permission));
    }

    fn after_denial(&mut self, call: &str, output: &str) -> Option<String> {
        self.confined.remove(call).filter(|_| briefing::looks_denied(output))
    }
}

/// Brings the call to us whatever the user's allow rules say. Their deny rules still win.
const ASK: HookOutput = HookOutput::PreToolUse { permission_decision: "ask" };
