//! What Claude Code asks of us: its hooks, whether a call may run, and what only the user can say.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::{Value, json};

use super::conversation::Conversation;
use super::process::Process;
use super::tools::{ASK_USER, EXIT_PLAN, ToolCall};
use super::wire::*;
use super::{confine, review};
use crate::backend::{Event, Permission, Request, TurnOptions, Verdict, Want};
use crate::policy::{Action, briefing};
use crate::protocol::{ElicitationAnswer, ElicitationForm, McpContent, UserQuestion};

/// Brings the call to us whatever the user's allow rules say. Their deny rules still win.
const ASK: HookOutput = HookOutput::PreToolUse { permission_decision: "ask" };
const PLAN_SHOWN: &str = "The user now sees your plan, and will answer in their next message. \
    End your turn without repeating it.";

/// One process's open questions, and what it has been told.
#[derive(Default)]
pub struct Callbacks {
    /// Each with the subagent that asked.
    waiting: HashMap<String, (Option<String>, Waiting)>,
    /// What Claude is told if a confined call's output reads like a denial.
    confined: HashMap<String, String>,
    /// What Claude is told after its next call.
    pub whispers: Vec<String>,
    /// The briefing that Claude last got.
    told: String,
    /// Set while Claude Code's auto mode reviews calls.
    pub reviewer: Option<review::Reviewer>,
}

enum Waiting {
    Hook,
    Call { id: String, input: Value },
    Elicitation,
    Mcp { id: Value },
}

/// What a callback works with.
pub struct Context<'a> {
    pub request: String,
    pub process: &'a mut Process,
    pub options: &'a TurnOptions,
    pub conversation: &'a mut Conversation,
}

impl Callbacks {
    pub fn handle(&mut self, callback: Callback, context: Context) {
        match callback {
            Callback::Hook { input } => self.hook(input, context),
            Callback::CanUseTool(question) => self.can_use_tool(question, context),
            Callback::McpMessage { server_name, message } => self.mcp(server_name, message, context),
            Callback::Elicitation(ElicitationRequest {
                mcp_server_name,
                message,
                url,
                elicitation_id,
                requested_schema,
            }) => {
                let form = match url {
                    Some(url) => {
                        ElicitationForm::Url { message, url, elicitation_id: elicitation_id.unwrap_or_default() }
                    }
                    None => ElicitationForm::new(message, requested_schema),
                };
                self.pass_on(
                    context,
                    None,
                    String::new(),
                    Want::Elicitation { server: mcp_server_name, form },
                    Waiting::Elicitation,
                );
            }
            Callback::Unknown => {
                let response =
                    Answer::Error { request_id: &context.request, error: "claude-codex does not support this request" };
                context.process.send(&Input::ControlResponse { response });
            }
        }
    }

    pub fn decide(&mut self, request: &str, verdict: Verdict, process: &mut Process) {
        let called = |id, content, is_error| AnswerBody::Mcp {
            mcp_response: McpResponse { id, result: McpOutcome::Called { content, is_error } },
        };
        let Some((_, waiting)) = self.waiting.remove(request) else { return };
        let answer = match (waiting, verdict) {
            (Waiting::Hook, Verdict::Review) => AnswerBody::Hook { output: None },
            (Waiting::Hook, _) => AnswerBody::Hook { output: Some(ASK) },
            (Waiting::Call { id, input }, verdict) => AnswerBody::Behavior(self.behavior(id, input, verdict)),
            (Waiting::Elicitation, Verdict::Elicited(answer)) => AnswerBody::Elicitation(answer),
            (Waiting::Elicitation, _) => {
                AnswerBody::Elicitation(ElicitationAnswer { action: "decline".into(), content: None })
            }
            (Waiting::Mcp { id }, Verdict::ToolResult(content)) => called(id, content, false),
            (Waiting::Mcp { id }, Verdict::Deny(text)) => called(id, vec![McpContent::Text { text }], true),
            (Waiting::Mcp { id }, _) => called(id, vec![], true),
        };
        process.answer(request, answer);
    }

    pub fn withdraw(&mut self, request: String, conversation: &mut Conversation) {
        if let Some((agent, _)) = self.waiting.remove(&request) {
            conversation.emit(agent.as_deref(), Event::RequestWithdrawn(request));
        }
    }

    pub fn is_waiting(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// A summary may have left the briefing out.
    pub fn note_compaction(&mut self) {
        self.told.clear();
    }

    fn behavior(&mut self, call: String, input: Value, verdict: Verdict) -> Behavior {
        let Value::Object(mut fields) = input else {
            return Behavior::Deny { message: "The input is no object.".into() };
        };
        match verdict {
            Verdict::Allow => {}
            Verdict::Answers(answers) => _ = fields.insert("answers".into(), answers.into()),
            // Rewriting it in the hook instead would hide it from the user's deny rules.
            Verdict::Confine { launcher, after_denial } => {
                let command = fields.get("command").and_then(Value::as_str).unwrap_or_default().to_owned();
                fields.insert("command".into(), confine::line(&launcher, &command).into());
                // A background task is named after it, or else after the rewritten command.
                fields.entry("description").or_insert(command.into());
                self.confined.insert(call, after_denial);
            }
            Verdict::Deny(message) => return Behavior::Deny { message },
            _ => return Behavior::Deny { message: "This was not approved.".into() },
        }
        Behavior::Allow { updated_input: fields.into() }
    }

    fn hook(&mut self, HookInput { agent_id: agent, agent_type, event }: HookInput, context: Context) {
        let conversation = &mut *context.conversation;
        let mut after_call = |call: &str, output: &str| {
            let mut notes = if agent.is_none() { std::mem::take(&mut self.whispers) } else { vec![] };
            notes.extend(self.confined.remove(call).filter(|_| briefing::looks_denied(output)));
            (!notes.is_empty()).then(|| notes.join("\n\n"))
        };
        let output = match event {
            HookEvent::PreToolUse(call) => {
                agent.iter().for_each(|agent| conversation.meet(agent, agent_type.as_deref().unwrap_or("agent"), ""));
                return self.before_tool(agent, call, context);
            }
            HookEvent::PostToolUse { tool_use_id, tool_response } => {
                conversation.overhear(agent.as_deref(), &tool_use_id, Ok(&tool_response));
                let hint = after_call(&tool_use_id, tool_response["stdout"].as_str().unwrap_or_default());
                hint.map(|additional_context| HookOutput::PostToolUse { additional_context })
            }
            HookEvent::PostToolUseFailure { tool_use_id, error } => {
                conversation.overhear(agent.as_deref(), &tool_use_id, Err(&error));
                after_call(&tool_use_id, &error)
                    .map(|additional_context| HookOutput::PostToolUseFailure { additional_context })
            }
            HookEvent::SubagentStop { last_assistant_message } => {
                conversation.overhear_answer(agent.as_deref().unwrap_or_default(), last_assistant_message);
                None
            }
            HookEvent::UserPromptSubmit {} => {
                let is_news = std::mem::replace(&mut self.told, context.options.briefing.clone()) != self.told;
                is_news.then(|| HookOutput::UserPromptSubmit { additional_context: self.told.clone() })
            }
        };
        context.process.answer(&context.request, AnswerBody::Hook { output });
    }

    fn before_tool(&mut self, agent: Option<String>, hooked: HookedCall, context: Context) {
        let call =
            ToolCall { id: hooked.tool_use_id, name: hooked.tool_name, input: hooked.tool_input, cwd: hooked.cwd };
        let (id, permission) = (call.id.clone(), call.permission());
        let is_ours = matches!(&permission.action, Action::Mcp { server, .. } if context.options.tools.iter().any(|ours| ours.name == *server));
        let is_offered = !is_ours
            && self.reviewer.as_ref().is_some_and(|reviewer| reviewer.would_review(&call.name, &permission.action));
        let has_turn = context.conversation.translate(agent.as_deref(), |turn, events| {
            turn.learn_context_window(hooked.context_window.and_then(|window| window.context_window_size));
            turn.show(call, false, events);
        });
        if is_offered && has_turn {
            self.pass_on(
                context,
                agent,
                id,
                Want::Permission(Permission { is_offer_to_review: true, ..permission }),
                Waiting::Hook,
            );
        } else {
            context.process.answer(
                &context.request,
                AnswerBody::Hook { output: (permission.action != Action::Harmless).then_some(ASK) },
            );
        }
    }

    fn can_use_tool(&mut self, question: Question, context: Context) {
        let (has_ask_rule, is_ours) = (question.has_ask_rule(), question.is_ours());
        let Question { tool_name: name, input, tool_use_id: id, agent_id: agent, auto_mode_unchecked, .. } = question;
        if auto_mode_unchecked && self.reviewer.take().is_some() {
            context.conversation.emit(None, Event::ReviewUnavailable);
        }
        let cwd = context.conversation.folder_of_call(agent.as_deref(), &id);
        let call = ToolCall { id: id.clone(), name, input: input.clone(), cwd };
        let permission = Permission { has_ask_rule, ..call.permission() };
        let want = match call.name.as_str() {
            ASK_USER => Want::Answers(questions(&input)),
            EXIT_PLAN => {
                let plan = input["plan"].as_str().unwrap_or_default();
                context.conversation.translate(agent.as_deref(), |turn, events| turn.show_plan(plan, events));
                return context
                    .process
                    .answer(&context.request, AnswerBody::Behavior(Behavior::Deny { message: PLAN_SHOWN.into() }));
            }
            _ if is_ours || context.conversation.style.is_own_note(&permission.action) => {
                return context
                    .process
                    .answer(&context.request, AnswerBody::Behavior(Behavior::Allow { updated_input: input }));
            }
            _ => {
                let may_be_asked = has_ask_rule || permission.action != Action::Harmless;
                context.conversation.translate(agent.as_deref(), |turn, events| turn.show(call, may_be_asked, events));
                Want::Permission(permission)
            }
        };
        self.pass_on(context, agent, id.clone(), want, Waiting::Call { id, input });
    }

    /// Serves the tools that the adapter hosts.
    fn mcp(&mut self, server: String, McpRequest { id, method, params }: McpRequest, context: Context) {
        let result = match method.as_str() {
            "initialize" => McpOutcome::Ready {
                protocol_version: params.protocol_version,
                capabilities: json!({ "tools": {} }),
                server_info: json!({ "name": server, "version": env!("CARGO_PKG_VERSION") }),
            },
            "tools/list" => {
                let ours = context.options.tools.iter().filter(|ours| ours.name == server);
                McpOutcome::Tools { tools: ours.flat_map(|ours| ours.tools.clone()).collect() }
            }
            "tools/call" => {
                let agent = context.conversation.caller_of(&params.meta.call);
                let want = Want::Tool { server, tool: params.name, arguments: params.arguments };
                return self.pass_on(context, agent, params.meta.call, want, Waiting::Mcp { id });
            }
            _ => McpOutcome::Nothing {},
        };
        // Claude Code wants even a notification answered.
        let id = if id.is_null() { 0.into() } else { id };
        context.process.answer(&context.request, AnswerBody::Mcp { mcp_response: McpResponse { id, result } });
    }

    fn pass_on(&mut self, context: Context, agent: Option<String>, item: String, want: Want, waiting: Waiting) {
        context
            .conversation
            .emit(agent.as_deref(), Event::Request(Request { id: context.request.clone(), item, want }));
        self.waiting.insert(context.request, (agent, waiting));
    }
}

fn questions(input: &Value) -> Vec<UserQuestion> {
    let questions = Vec::<UserQuestion>::deserialize(&input["questions"]).unwrap_or_default();
    let number = |(index, question)| UserQuestion {
        id: if index == 0 { "question".into() } else { format!("question{}", index + 1) },
        is_other: true,
        ..question
    };
    questions.into_iter().enumerate().map(number).collect()
}
