//! Carries out the policy's rulings, and asks the user. An open approval belongs to its thread, not to a connection.

use std::sync::atomic::Ordering::Relaxed;

use serde::Deserialize;
use serde_json::Value;

use super::Chat;
use crate::backend::{PermissionRequest, Verdict};
use crate::files::folder_of;
use crate::policy::{self, Action, Cause, Limits, Place, Ruling, briefing, rules};
use crate::protocol::*;

const DECLINED: &str = "The user declined this action.";
const UNANSWERED: &str = "The user's client gave no usable answer, so this action was not approved.";
const NO_TURN: &str = "This needs the user's approval, which can only be asked for during a turn.";

pub struct Approval {
    /// Sent again to each client that resumes the thread.
    pub sent: ServerRequest,
    permission: PermissionRequest,
    place: Place,
}

impl Chat {
    pub(super) async fn on_permission(&mut self, permission: PermissionRequest) {
        let limits = self.limits().await;
        let ruling = match policy::rule(&permission.action, permission.has_ask_rule, &limits) {
            Ruling::Ask(place, _) if self.approved_for_session.contains(&(permission.action.clone(), place)) => {
                Ruling::Run(place)
            }
            ruling => ruling,
        };
        if permission.is_offer_to_review {
            let is_wanted = matches!(ruling, Ruling::Ask(Place::Free, Cause::Boundary))
                && self.record.state.settings.reviewer == Reviewer::AutoReview;
            return self.backend.decide(&permission.id, if is_wanted { Verdict::Review } else { Verdict::NoReview });
        }
        if matches!(permission.action, Action::Command { escalates: false, .. }) && ruling != Ruling::Run(Place::Free) {
            self.explain(&limits);
        }
        match ruling {
            Ruling::Run(place) => self.allow(&permission, place, &limits).await,
            Ruling::Ask(place, cause) => self.ask(permission, place, cause, &limits).await,
            Ruling::Refuse(reason) => self.deny(&permission, &reason, ItemStatus::Declined).await,
        }
    }

    /// Takes the first answer to a request: its result, or `None` for an error.
    pub(super) async fn answer(&mut self, request: i64, result: Option<Value>) {
        let Some(Approval { permission, place, .. }) = self.resolve(|approval| approval.sent.id == request) else {
            return;
        };
        match result.and_then(|result| Answer::deserialize(result).ok()).map(Answer::decision) {
            Some(Decision::Accept) => {}
            Some(Decision::AcceptForSession) => {
                self.approved_for_session.insert((permission.action.clone(), place));
            }
            Some(Decision::AcceptWithExecpolicyAmendment { execpolicy_amendment }) => {
                let file = self.hub.settings.codex_home().join("rules/default.rules");
                if let Err(error) = rules::save_allowed(&file, &execpolicy_amendment) {
                    self.warn(&format!(
                        "The command runs, but its rule could not be saved in {}: {error:#}",
                        file.display()
                    ));
                }
            }
            Some(Decision::Decline) => return self.deny(&permission, DECLINED, ItemStatus::Declined).await,
            Some(Decision::Cancel) => {
                self.close_item(&permission.item, ItemStatus::Declined).await;
                let outcome = self.stop_turn().await;
                return self.end_turn(outcome).await;
            }
            None => return self.deny(&permission, UNANSWERED, ItemStatus::Failed).await,
        }
        let limits = self.limits().await;
        self.allow(&permission, place, &limits).await;
    }

    pub(super) fn on_withdrawal(&mut self, request: &str) {
        self.resolve(|approval| approval.permission.id == request);
    }

    pub(super) async fn decline_open_approvals(&mut self) {
        while let Some(approval) = self.resolve(|_| true) {
            self.deny(&approval.permission, DECLINED, ItemStatus::Declined).await;
        }
    }

    async fn allow(&mut self, permission: &PermissionRequest, place: Place, limits: &Limits) {
        let verdict = match limits.bounds.as_ref().filter(|_| place == Place::Confined) {
            None => Verdict::Allow,
            Some(bounds) => match self.hub.sandbox.launcher(bounds).await {
                Ok(launcher) => Verdict::Confine { launcher, after_denial: briefing::after_denial(limits) },
                Err(fault) => {
                    let reason = briefing::without_sandbox(&format!("{fault:#}"));
                    return self.deny(permission, &reason, ItemStatus::Failed).await;
                }
            },
        };
        self.backend.decide(&permission.id, verdict);
    }

    async fn deny(&mut self, permission: &PermissionRequest, reason: &str, status: ItemStatus) {
        self.backend.decide(&permission.id, Verdict::Deny(reason.into()));
        self.close_item(&permission.item, status).await;
    }

    async fn ask(&mut self, permission: PermissionRequest, place: Place, cause: Cause, limits: &Limits) {
        let Some(ask) = self.describe(&permission, cause, limits) else {
            self.warn("Background work asked for an approval between turns, and was refused.");
            return self.backend.decide(&permission.id, Verdict::Deny(NO_TURN.into()));
        };
        // A client that resumes the thread must find the item that it is asked about.
        self.save_or_warn().await;
        let sent = ServerRequest { id: self.hub.next_request.fetch_add(1, Relaxed), ask };
        self.hub.askers.lock().insert(sent.id, self.record.id.clone());
        self.set_status(ThreadStatus::Active { active_flags: vec![ActiveFlag::WaitingOnApproval] });
        self.subscribers.send(&sent);
        if let Some(turn) = &mut self.turn {
            turn.approvals.push(Approval { sent, permission, place });
        }
    }

    fn describe(&self, permission: &PermissionRequest, cause: Cause, limits: &Limits) -> Option<Ask> {
        let (at, item) = (self.in_turn()?, self.open_item(&permission.item)?);
        // An allow rule would not outweigh the rule that asks.
        let rules = limits.rules.as_ref().ok().filter(|_| !matches!(cause, Cause::Rule(_)));
        let reason = match cause {
            Cause::Rule(reason) => Some(reason),
            Cause::NoSandbox(fault) => Some(briefing::without_sandbox(&fault)),
            Cause::Untrusted | Cause::Boundary => permission.reason.clone(),
        };
        let about = AskAbout {
            thread_id: at.thread_id.into(),
            turn_id: at.turn_id.into(),
            item_id: item.id.clone(),
            started_at_ms: now_ms(),
            reason,
        };
        let here = &self.record.state.settings.cwd;
        let (line, cwd, proposal) = match (&permission.action, &item.body) {
            (Action::Edit { path }, ItemBody::FileChange { changes, .. }) => {
                // The card shows the path that Claude gave, which may be a link.
                let is_elsewhere = changes.iter().any(|change| {
                    crate::files::resolve(folder_of(&change.path)) != folder_of(path) || change.path.is_symlink()
                });
                let reason = about.reason.or(is_elsewhere.then(|| format!("This writes to {}.", path.display())));
                return Some(Ask::FileChange { about: AskAbout { reason, ..about }, grant_root: () });
            }
            (Action::Mcp { server, tool }, ItemBody::McpToolCall(call)) => {
                return Some(Ask::Elicitation(Elicitation::for_tool(about, server, tool, call.arguments.clone())));
            }
            (Action::Command { line, cwd, .. }, _) => (line.clone(), cwd, rules.and_then(|rules| rules.proposal(line))),
            (Action::Read { path }, _) => (shell_words(&["cat", &path.to_string_lossy()]), here, None),
            (_, ItemBody::McpToolCall(call)) => (format!("{} {}", call.tool, call.arguments), here, None),
            _ => return None,
        };
        Some(Ask::command(about, line, cwd.clone(), proposal))
    }

    /// Closes the first open approval that matches, for every subscriber.
    fn resolve(&mut self, matches: impl Fn(&Approval) -> bool) -> Option<Approval> {
        let approvals = &mut self.turn.as_mut()?.approvals;
        let approval = approvals.remove(approvals.iter().position(matches)?);
        let was_last = approvals.is_empty();
        self.hub.askers.lock().remove(&approval.sent.id);
        self.subscribers
            .notify(&Notification::RequestResolved { thread_id: &self.record.id, request_id: approval.sent.id });
        if was_last {
            self.set_status(ThreadStatus::Active { active_flags: vec![] });
        }
        Some(approval)
    }
}
