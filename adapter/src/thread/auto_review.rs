//! What the agent's own reviewer decides in the user's place.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Chat;
use crate::client::{Replied, Reply};
use crate::policy::{Action, Place};
use crate::protocol::*;

const UNAVAILABLE: &str =
    "Claude Code's auto mode is not available for this model or account, so this chat asks you for its approvals.";
const MAX_DENIALS: usize = 50;

notifications! {
    enum ReviewNotice<'a>;

    "item/autoApprovalReview/completed" => Completed {
        #[serde(flatten)] at: InTurn<'a>, review_id: &'a str, target_item_id: &'a str, action: Reviewed<'a>,
        review: Finding<'a>, decision_source: &'a str, started_at_ms: i64, completed_at_ms: i64
    }
}

#[derive(Serialize)]
struct Finding<'a> {
    status: &'a str,
    rationale: &'a str,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Reviewed<'a> {
    Command { command: String, cwd: &'a Path, source: &'a str },
    McpToolCall { server: &'a str, tool_name: &'a str },
}

#[derive(Deserialize)]
pub struct OverruleParams {
    event: Denial,
}

#[derive(Deserialize)]
struct Denial {
    id: String,
}

impl Chat {
    pub(super) fn reviewer(&self) -> Reviewer {
        self.turn.as_ref().and_then(|turn| turn.own_settings.as_ref()).unwrap_or(&self.record.state.settings).reviewer
    }

    pub(super) fn on_review_denial(&mut self, item: &str, action: Action, rationale: &str) {
        let (review_id, now) = (new_id(), now_ms());
        self.notify_in_turn(|at| ReviewNotice::Completed {
            at,
            review_id: &review_id,
            target_item_id: item,
            action: self.reviewed(&action),
            review: Finding { status: "denied", rationale },
            decision_source: "agent",
            started_at_ms: now,
            completed_at_ms: now,
        });
        self.denials.push((review_id, action));
        self.denials.drain(..self.denials.len().saturating_sub(MAX_DENIALS));
    }

    pub(super) fn on_review_unavailable(&mut self) {
        self.turn
            .iter_mut()
            .flat_map(|turn| &mut turn.own_settings)
            .for_each(|settings| settings.reviewer = Reviewer::User);
        let mut settings = self.record.state.settings.clone();
        settings.reviewer = Reviewer::User;
        self.adopt_settings(settings, vec![]);
        self.subscribers.notify(&Notification::ConfigWarning { summary: UNAVAILABLE, details: () });
    }

    /// Lets the agent do what the reviewer blocked, if it tries again.
    pub async fn overrule(&mut self, params: OverruleParams, reply: Reply<Empty>) -> RpcResult<Replied> {
        let id = params.event.id;
        let index = self.denials.iter().position(|(review, _)| *review == id);
        let (_, action) =
            self.denials.remove(index.ok_or_else(|| RpcError::invalid(format!("no denied action to approve: {id}")))?);
        let named = serde_json::to_string(&self.reviewed(&action)).map_err(anyhow::Error::from)?;
        self.tell_later(format!(
            "The user has approved this action, which was blocked. You may make the same call again: {named}"
        ));
        self.approved_for_session.lock().insert((action, Place::Free));
        Ok(reply.send(&Empty {}))
    }

    fn reviewed<'a>(&'a self, action: &'a Action) -> Reviewed<'a> {
        let here = &self.record.state.settings.cwd;
        let (command, cwd) = match action {
            Action::Mcp { server, tool } => return Reviewed::McpToolCall { server, tool_name: tool },
            Action::Command { line, cwd, .. } => (shell_invocation(line), cwd),
            Action::Fetch { url } => (format!("WebFetch {url}"), here),
            other => (format!("{other:?}"), here),
        };
        Reviewed::Command { command, cwd, source: "shell" }
    }
}
