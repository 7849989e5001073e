//! Carries out the policy's rulings, and asks the user for approvals.

use super::Chat;
use super::requests::{Asker, Awaited, DECLINED, UNANSWERED};
use crate::backend::{Permission, Verdict};
use crate::policy::{self, Action, Cause, Limits, Place, Ruling, briefing, rules};
use crate::protocol::*;
use crate::system::files::folder_of;

const NOT_SHOWN: &str = "This needs the user's approval, and the user cannot be shown this call.";

impl Chat {
    pub(super) async fn on_permission(&mut self, asker: Asker, permission: Permission) {
        let limits = self.limits().await;
        let ruling = match policy::rule(&permission.action, permission.has_ask_rule, &limits) {
            Ruling::Ask(place, _) if self.is_approved(&permission.action, place) => Ruling::Run(place),
            ruling => ruling,
        };
        if permission.is_offer_to_review {
            let is_wanted =
                matches!(ruling, Ruling::Ask(Place::Free, Cause::Boundary)) && self.reviewer() == Reviewer::AutoReview;
            return self.decide(&asker.request, if is_wanted { Verdict::Review } else { Verdict::NoReview });
        }
        if matches!(permission.action, Action::Command { escalates: false, .. }) && ruling != Ruling::Run(Place::Free) {
            self.explain(&limits);
        }
        match ruling {
            Ruling::Run(place) => self.allow(&asker, place, &limits).await,
            Ruling::Ask(place, cause) => self.ask_approval(asker, permission, place, cause, &limits).await,
            Ruling::Refuse(reason) => self.deny(&asker, &reason, ItemStatus::Declined).await,
        }
    }

    pub(super) async fn on_decision(
        &mut self,
        asker: &Asker,
        permission: Permission,
        place: Place,
        answer: Option<Answer>,
    ) {
        match answer.map(Answer::decision) {
            Some(Decision::Accept) => {}
            Some(Decision::AcceptForSession) => {
                self.approved_for_session.lock().extend(self.covering(&permission.action, place));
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
            Some(Decision::Decline) => return self.deny(asker, DECLINED, ItemStatus::Declined).await,
            Some(Decision::Cancel) => {
                self.close_item(&asker.item, ItemStatus::Declined).await;
                let outcome = self.stop_turn().await;
                return self.end_turn(outcome).await;
            }
            None => return self.deny(asker, UNANSWERED, ItemStatus::Failed).await,
        }
        let limits = self.limits().await;
        self.allow(asker, place, &limits).await;
    }

    fn is_approved(&self, action: &Action, place: Place) -> bool {
        self.covering(action, place).any(|approval| self.approved_for_session.lock().contains(&approval))
    }

    /// The approvals for the session that this action makes, and is covered by.
    fn covering(&self, action: &Action, place: Place) -> impl Iterator<Item = (Action, Place)> {
        let kind = action.kind().filter(|_| self.hub.settings.session_suggestions);
        kind.into_iter().chain([action.clone()]).map(move |action| (action, place))
    }

    async fn allow(&mut self, asker: &Asker, place: Place, limits: &Limits) {
        let verdict = match limits.bounds.as_ref().filter(|_| place == Place::Confined) {
            None => Verdict::Allow,
            Some(bounds) => match self.hub.sandbox.launcher(bounds).await {
                Ok(launcher) => Verdict::Confine { launcher, after_denial: briefing::after_denial(limits) },
                Err(fault) => {
                    let reason = briefing::without_sandbox(&format!("{fault:#}"));
                    return self.deny(asker, &reason, ItemStatus::Failed).await;
                }
            },
        };
        self.decide(&asker.request, verdict);
    }

    async fn ask_approval(
        &mut self,
        asker: Asker,
        permission: Permission,
        place: Place,
        cause: Cause,
        limits: &Limits,
    ) {
        self.reveal(&asker.item);
        match self.describe(&asker, &permission, cause, limits) {
            Some(ask) => self.ask(ask, asker, Awaited::Approval(permission, place)).await,
            None => {
                self.notice(
                    "A call that needed your approval was refused, since it belongs to no running turn.".into(),
                );
                self.deny(&asker, NOT_SHOWN, ItemStatus::Declined).await;
            }
        }
    }

    fn describe(&self, asker: &Asker, permission: &Permission, cause: Cause, limits: &Limits) -> Option<Ask> {
        let (at, item) = (self.in_turn()?, self.open_item(&asker.item)?);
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
                    crate::system::files::resolve(folder_of(&change.path)) != folder_of(path)
                        || change.path.is_symlink()
                });
                let reason = about.reason.or(is_elsewhere.then(|| format!("This writes to {}.", path.display())));
                return Some(Ask::FileChange { about: AskAbout { reason, ..about }, grant_root: () });
            }
            (Action::Mcp { server, tool }, ItemBody::McpToolCall(call)) => {
                return Some(Ask::mcp_tool(about, server, tool, call.arguments.clone()));
            }
            (Action::Command { line, cwd, .. }, _) => (line.clone(), cwd, rules.and_then(|rules| rules.proposal(line))),
            (Action::Read { path }, _) => (shell_words(&["cat", &path.to_string_lossy()]), here, None),
            (Action::Fetch { url }, _) => (format!("WebFetch {url}"), here, None),
            (_, ItemBody::WebSearch { query, .. }) => (format!("WebSearch {query}"), here, None),
            (_, ItemBody::McpToolCall(call)) => (format!("{} {}", call.tool, call.arguments), here, None),
            _ => return None,
        };
        Some(Ask::command(about, line, cwd.clone(), proposal))
    }
}
