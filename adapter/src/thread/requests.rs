//! What the agent waits for a client to answer. An open request belongs to its thread, not to a connection.

use std::sync::atomic::Ordering::Relaxed;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::Chat;
use crate::backend::{Permission, Request, Verdict, Want};
use crate::client::{Replied, Reply};
use crate::policy::Place;
use crate::protocol::*;

pub(super) const DECLINED: &str = "The user declined this action.";
pub(super) const UNANSWERED: &str = "The user's client gave no usable answer, so this action was not approved.";

/// The backend's request, and the tool call that it is about.
pub struct Asker {
    pub request: String,
    pub item: String,
}

pub struct OpenRequest {
    /// Sent again to each client that resumes the thread.
    pub sent: ServerRequest,
    asker: Asker,
    awaited: Awaited,
}

pub enum Awaited {
    Approval(Permission, Place),
    Answers(Vec<UserQuestion>),
    Elicitation,
    ToolResult,
    Relayed(ActiveFlag),
}

#[derive(Serialize)]
pub struct ElicitationCount {
    count: u32,
    paused: bool,
}

impl Chat {
    pub(super) async fn on_request(&mut self, Request { id: request, item, want }: Request) {
        let (asker, thread_id) = (Asker { request, item }, self.record.id.clone());
        match (want, self.turn.as_ref().map(|turn| turn.head.id.clone())) {
            (Want::Permission(permission), _) => self.on_permission(asker, permission).await,
            (Want::Relayed { method, params }, _) => self.relay_request(asker, method, params).await,
            (Want::Tool { server, tool, arguments }, _) => self.call_tool(asker, &server, tool, arguments).await,
            (Want::Elicitation { server: server_name, form }, turn_id) => {
                let ask = Ask::Elicitation { thread_id, turn_id, server_name, form, meta: None };
                self.ask(ask, asker, Awaited::Elicitation).await;
            }
            (Want::Answers(questions), Some(turn_id)) => {
                let (item_id, awaited) = (asker.item.clone(), Awaited::Answers(questions.clone()));
                self.ask(Ask::Questions { thread_id, turn_id, item_id, is_blocking: true, questions }, asker, awaited)
                    .await;
            }
            (Want::Answers(_), None) => self.deny(&asker, UNANSWERED, ItemStatus::Failed).await,
        }
    }

    pub(super) async fn ask(&mut self, ask: Ask, asker: Asker, awaited: Awaited) {
        // A client that resumes the thread must find the item that it is asked about.
        self.save_or_warn().await;
        let sent = ServerRequest { id: self.hub.next_request.fetch_add(1, Relaxed), ask };
        self.hub.askers.lock().insert(sent.id, self.record.id.clone());
        self.requests.push(OpenRequest { sent, asker, awaited });
        self.show_activity();
        self.requests.last().inspect(|open| self.subscribers.send(&open.sent));
    }

    /// Takes the first answer to a request: its result, or `None` for an error.
    pub(super) async fn answer(&mut self, request: i64, result: Option<Value>) {
        let Some(OpenRequest { asker, awaited, .. }) = self.resolve(|open| open.sent.id == request) else { return };
        let verdict = match awaited {
            Awaited::Approval(permission, place) => {
                return self.on_decision(&asker, permission, place, parse(result)).await;
            }
            Awaited::ToolResult => return self.on_tool_result(&asker, parse(result)).await,
            Awaited::Relayed(_) => Some(Verdict::Relayed(result)),
            Awaited::Elicitation => parse(result).map(Verdict::Elicited),
            Awaited::Answers(questions) => {
                parse(result).and_then(|answers| by_question(questions, answers)).map(Verdict::Answers)
            }
        };
        self.decide(&asker.request, verdict.unwrap_or_else(|| Verdict::Deny("The user gave no answer.".into())));
    }

    pub(super) fn on_withdrawal(&mut self, request: &str) {
        self.resolve(|open| open.asker.request == request);
    }

    pub(super) async fn decline_open_requests(&mut self) {
        while let Some(open) = self.resolve(|_| true) {
            self.deny(&open.asker, DECLINED, ItemStatus::Declined).await;
        }
    }

    pub(super) async fn deny(&mut self, asker: &Asker, reason: &str, status: ItemStatus) {
        self.decide(&asker.request, Verdict::Deny(reason.into()));
        self.close_item(&asker.item, status).await;
    }

    pub(super) fn decide(&mut self, request: &str, verdict: Verdict) {
        self.backend.decide(request, verdict);
    }

    /// Tells every client whether the thread works, and what it waits for.
    pub(super) fn show_activity(&self) {
        let flag_of = |open: &OpenRequest| match open.awaited {
            Awaited::Approval(..) | Awaited::Elicitation => Some(ActiveFlag::WaitingOnApproval),
            Awaited::Answers(_) => Some(ActiveFlag::WaitingOnUserInput),
            Awaited::ToolResult => None,
            Awaited::Relayed(flag) => Some(flag),
        };
        let is_raised = |flag: &ActiveFlag| self.requests.iter().any(|open| flag_of(open) == Some(*flag));
        let active_flags: Vec<_> =
            [ActiveFlag::WaitingOnApproval, ActiveFlag::WaitingOnUserInput].into_iter().filter(is_raised).collect();
        self.set_status(if self.turn.is_none() && active_flags.is_empty() {
            ThreadStatus::Idle
        } else {
            ThreadStatus::Active { active_flags }
        });
    }

    /// Counts the questions that a client asks the user on its own.
    pub async fn count_elicitation(&mut self, step: i32, reply: Reply<ElicitationCount>) -> RpcResult<Replied> {
        let count = self.elicitations.checked_add_signed(step);
        self.elicitations = count.ok_or_else(|| RpcError::invalid("out-of-band elicitation count is already zero"))?;
        Ok(reply.send(&ElicitationCount { count: self.elicitations, paused: self.elicitations > 0 }))
    }

    /// Closes the first open request that matches, for every subscriber.
    fn resolve(&mut self, matches: impl Fn(&OpenRequest) -> bool) -> Option<OpenRequest> {
        let open = self.requests.remove(self.requests.iter().position(matches)?);
        self.hub.askers.lock().remove(&open.sent.id);
        self.subscribers
            .notify(&Notification::RequestResolved { thread_id: &self.record.id, request_id: open.sent.id });
        self.show_activity();
        Some(open)
    }
}

fn parse<T: DeserializeOwned>(result: Option<Value>) -> Option<T> {
    serde_json::from_value(result?).ok()
}

fn by_question(
    questions: Vec<UserQuestion>,
    UserAnswers { answers }: UserAnswers,
) -> Option<serde_json::Map<String, Value>> {
    let answered = |question: UserQuestion| {
        let chosen = answers.get(&question.id).filter(|chosen| !chosen.answers.is_empty())?;
        Some((question.question, chosen.answers.join(", ").into()))
    };
    Some(questions.into_iter().filter_map(answered).collect::<serde_json::Map<_, _>>())
        .filter(|answers| !answers.is_empty())
}
