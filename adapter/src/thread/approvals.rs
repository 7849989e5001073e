//! Asking the user. An open approval belongs to its turn, not to a connection.

use std::sync::atomic::Ordering::Relaxed;

use serde::Deserialize;
use serde_json::Value;

use super::Chat;
use crate::backend::{PermissionRequest, Verdict};
use crate::policy::{self, Action, Limits, Ruling};
use crate::protocol::*;

const DECLINED: &str = "The user declined this action.";
const UNANSWERED: &str = "The user's client gave no usable answer, so this action was not approved.";
const NO_TURN: &str = "This needs the user's approval, which can only be asked for during a turn.";

pub struct Approval {
    /// Sent again to each client that resumes the thread.
    pub sent: ServerRequest,
    permission: PermissionRequest,
}

impl Chat {
    pub(super) async fn on_permission(&mut self, permission: PermissionRequest) {
        let settings = &self.record.state.settings;
        let limits = Limits { approval: settings.approval_policy, sandbox: &settings.sandbox, mode: settings.mode };
        match policy::rule(&permission.action, &limits) {
            Ruling::Refuse(reason) => self.deny(&permission, reason, ItemStatus::Declined).await,
            Ruling::Ask if !self.approved_for_session.contains(&permission.action) => self.ask(permission).await,
            Ruling::Ask | Ruling::Run => self.backend.decide(&permission.id, Verdict::Allow),
        }
    }

    /// Takes the first answer to a request: its result, or `None` for an error.
    pub(super) async fn answer(&mut self, request: i64, result: Option<Value>) {
        let Some(permission) = self.resolve(|approval| approval.sent.id == request) else { return };
        match result.and_then(|result| Answer::deserialize(result).ok()).map(|answer| answer.decision) {
            Some(Decision::Accept) => self.backend.decide(&permission.id, Verdict::Allow),
            Some(Decision::AcceptForSession | Decision::AcceptWithExecpolicyAmendment(_)) => {
                self.backend.decide(&permission.id, Verdict::Allow);
                self.approved_for_session.insert(permission.action);
            }
            Some(Decision::Decline) => self.deny(&permission, DECLINED, ItemStatus::Declined).await,
            Some(Decision::Cancel) => {
                self.close_item(&permission.item, ItemStatus::Declined).await;
                let outcome = self.stop_turn().await;
                self.end_turn(outcome).await;
            }
            None => self.deny(&permission, UNANSWERED, ItemStatus::Failed).await,
        }
    }

    pub(super) fn on_withdrawal(&mut self, request: &str) {
        self.resolve(|approval| approval.permission.id == request);
    }

    pub(super) async fn decline_open_approvals(&mut self) {
        while let Some(permission) = self.resolve(|_| true) {
            self.deny(&permission, DECLINED, ItemStatus::Declined).await;
        }
    }

    async fn deny(&mut self, permission: &PermissionRequest, reason: &'static str, status: ItemStatus) {
        self.backend.decide(&permission.id, Verdict::Deny(reason));
        self.close_item(&permission.item, status).await;
    }

    async fn ask(&mut self, permission: PermissionRequest) {
        let Some(ask) = self.describe(&permission) else {
            self.warn("Background work asked for an approval between turns, and was refused.");
            return self.backend.decide(&permission.id, Verdict::Deny(NO_TURN));
        };
        // A client that resumes the thread must find the item that it is asked about.
        self.save_or_warn().await;
        let sent = ServerRequest { id: self.hub.next_request.fetch_add(1, Relaxed), ask };
        self.hub.askers.lock().insert(sent.id, self.record.id.clone());
        self.set_status(ThreadStatus::Active { active_flags: vec![ActiveFlag::WaitingOnApproval] });
        self.subscribers.send(&sent);
        if let Some(turn) = &mut self.turn {
            turn.approvals.push(Approval { sent, permission });
        }
    }

    fn describe(&self, permission: &PermissionRequest) -> Option<Ask> {
        let (at, item) = (self.in_turn()?, self.open_item(&permission.item)?);
        let about = AskAbout {
            thread_id: at.thread_id.into(),
            turn_id: at.turn_id.into(),
            item_id: item.id.clone(),
            started_at_ms: now_ms(),
            reason: permission.reason.clone(),
        };
        let (line, cwd) = match &permission.action {
            Action::Edit { .. } => return Some(Ask::FileChange { about, grant_root: () }),
            Action::Command { line, cwd } => (line, cwd),
            Action::Tool { call } => (call, &self.record.state.settings.cwd),
            Action::Look => return None,
        };
        Some(Ask::Command {
            about,
            kind: "command",
            environment_id: LOCAL_ENVIRONMENT,
            command: shell_invocation(line),
            cwd: cwd.clone(),
            command_actions: [CommandAction::Unknown { command: line.clone() }],
            available_decisions: [Decision::Accept, Decision::AcceptForSession, Decision::Decline, Decision::Cancel],
        })
    }

    /// Closes the first open approval that matches, for every subscriber.
    fn resolve(&mut self, matches: impl Fn(&Approval) -> bool) -> Option<PermissionRequest> {
        let approvals = &mut self.turn.as_mut()?.approvals;
        let Approval { sent, permission } = approvals.remove(approvals.iter().position(matches)?);
        let was_last = approvals.is_empty();
        self.hub.askers.lock().remove(&sent.id);
        self.subscribers.notify(&Notification::RequestResolved { thread_id: &self.record.id, request_id: sent.id });
        if was_last {
            self.set_status(ThreadStatus::Active { active_flags: vec![] });
        }
        Some(permission)
    }
}
