//! A goal, towards which the thread starts turns by itself.

use serde::Serialize;

use super::Chat;
use super::turn::{ActiveTurn, Kind};
use crate::backend::Prompt;
use crate::client::{Replied, Reply};
use crate::protocol::*;

const MAX_OBJECTIVE_CHARS: usize = 4000;
const OUT_OF_BUDGET: &str =
    "The goal's token budget is spent. Start no new work: say what is done and what is left, and end your turn.";

/// How the work on the goal stands. None of it outlives the server.
#[derive(Default)]
pub struct Pursuit {
    /// Whether an active goal starts the next turn.
    is_armed: bool,
    /// Whether the model call under way began while the goal was being worked on.
    counts: bool,
    /// Whether clients have yet to hear of tokens that were counted.
    is_unreported: bool,
}

#[derive(Serialize)]
pub struct Cleared {
    cleared: bool,
}

impl Chat {
    pub async fn set_goal(&mut self, change: GoalChange, reply: Reply<GoalResponse>) -> RpcResult<Replied> {
        let is_new_objective = change.objective.is_some();
        let goal = self.change_goal(change).await?;
        if is_new_objective && goal.status == GoalStatus::Active {
            self.backend.whisper(format!("The user has set this chat's goal. {}", self.describe_goal(&goal)));
        }
        let replied = reply.send(&GoalResponse { goal: Some(goal) });
        self.announce_goal(None);
        Ok(replied)
    }

    pub async fn clear_goal(&mut self, _: Empty, reply: Reply<Cleared>) -> RpcResult<Replied> {
        let cleared = self.store_goal(None).await?.is_some();
        let replied = reply.send(&Cleared { cleared });
        if cleared {
            self.announce_goal(None);
        }
        Ok(replied)
    }

    pub(super) async fn change_goal(
        &mut self,
        GoalChange { objective, status, token_budget }: GoalChange,
    ) -> RpcResult<Goal> {
        self.require_own_agent()?;
        let (thread_id, now) = (self.record.id.clone(), now_ms() / 1000);
        let objective = objective.map(|text| text.trim().to_owned());
        let fault = match &objective {
            _ if self.record.state.ephemeral => Some(format!("ephemeral thread does not support goals: {thread_id}")),
            Some(text) if text.is_empty() => Some("goal objective must not be empty".into()),
            Some(text) if text.chars().count() > MAX_OBJECTIVE_CHARS => {
                Some(format!("goal objective must be at most {MAX_OBJECTIVE_CHARS} characters"))
            }
            _ if token_budget.flatten().is_some_and(|budget| budget <= 0) => {
                Some("goal budgets must be positive when provided".into())
            }
            None if self.record.state.goal.is_none() => {
                Some(format!("cannot update goal for thread {thread_id}: no goal exists"))
            }
            _ => None,
        };
        fault.map_or(Ok(()), |fault| Err(RpcError::invalid(fault)))?;
        // A new objective after a finished one is a new goal.
        let current =
            self.record.state.goal.clone().filter(|goal| goal.status != GoalStatus::Complete || objective.is_none());
        let mut goal = current.unwrap_or(Goal {
            thread_id,
            objective: String::new(),
            status: GoalStatus::Active,
            token_budget: None,
            tokens_used: 0,
            time_used_seconds: 0,
            created_at: now,
            updated_at: now,
        });
        goal.objective = objective.unwrap_or(goal.objective);
        (goal.status, goal.token_budget) = (status.unwrap_or(goal.status), token_budget.unwrap_or(goal.token_budget));
        apply_budget(&mut goal);
        if self.record.state.preview.is_empty() {
            self.record.state.preview = super::messages::preview(&goal.objective);
        }
        self.keep().await?;
        self.store_goal(Some(goal.clone())).await?;
        self.pursuit.is_armed = true;
        Ok(goal)
    }

    pub(super) fn announce_goal(&self, turn_id: Option<&str>) {
        let thread_id = &self.record.id;
        self.hub.clients.notify(&match &self.record.state.goal {
            Some(goal) => AgendaNotice::GoalUpdated { thread_id, turn_id, goal },
            None => AgendaNotice::GoalCleared { thread_id },
        });
    }

    pub(super) fn goal_goes_on(&self) -> bool {
        self.pursuit.is_armed && self.goal_is(GoalStatus::Active) && self.record.state.settings.mode != Mode::Plan
    }

    /// Returns whether there was a goal to go on with. Agents in the background will wake the chat themselves.
    pub(super) async fn advance_goal(&mut self) -> bool {
        let is_due = self.goal_goes_on() && self.extras.queue.is_empty() && !self.agents.any_working();
        if is_due && let Err(error) = self.continue_goal().await {
            self.pursuit.is_armed = false;
            self.notice(format!("The work on the goal could not go on: {}", error.message));
        }
        is_due
    }

    pub(super) fn begin_goal_turn(&mut self) {
        self.pursuit.counts = self.goal_is(GoalStatus::Active) && self.record.state.settings.mode != Mode::Plan;
    }

    /// Cached input is free.
    pub(super) fn charge_goal(&mut self, call: Tokens) {
        let counted = self.pursuit.counts;
        self.pursuit.counts = self.goal_is(GoalStatus::Active) && self.record.state.settings.mode != Mode::Plan
            || counted && self.goal_is(GoalStatus::BudgetLimited);
        let Some(goal) = self.record.state.goal.as_mut().filter(|_| counted) else { return };
        goal.tokens_used =
            goal.tokens_used.saturating_add_unsigned(call.total_tokens.saturating_sub(call.cached_input_tokens));
        if apply_budget(goal) {
            self.backend.whisper(OUT_OF_BUDGET.into());
        }
        self.state_changed = true;
        // After the answer, the end of the turn reports it.
        self.pursuit.is_unreported = self.turn.as_ref().is_some_and(|turn| turn.items.answer.is_some());
        if !self.pursuit.is_unreported {
            self.announce_goal(self.in_turn().map(|at| at.turn_id));
        }
    }

    pub(super) fn end_goal_turn(&mut self) {
        let (Some(turn), Some(goal)) = (&self.turn, &mut self.record.state.goal) else { return };
        // A turn that only talked about the goal would be followed by more of the same.
        self.pursuit.is_armed = match turn.kind {
            _ if turn.head.status != TurnStatus::Completed => false,
            Kind::Goal => turn.items.has_work,
            Kind::Conversation => true,
            _ => self.pursuit.is_armed,
        };
        let hit_limit = turn
            .head
            .error
            .as_ref()
            .is_some_and(|error| matches!(error.codex_error_info, ErrorInfo::RateLimitExceeded));
        if hit_limit && goal.status == GoalStatus::Active {
            goal.status = GoalStatus::UsageLimited;
        }
        if std::mem::take(&mut self.pursuit.is_unreported) || self.pursuit.counts {
            goal.time_used_seconds += (now_ms() - turn.started_ms.max(goal.created_at * 1000)) / 1000;
            self.announce_goal(Some(&turn.head.id));
        }
    }

    async fn continue_goal(&mut self) -> RpcResult<()> {
        let turn = ActiveTurn::new(Kind::Goal, None).with(self.turn_options(None).await?);
        let opened = self.open_turn(turn, vec![]).await?;
        let goal = self.record.state.goal.as_ref().map_or_default(|goal| self.describe_goal(goal));
        self.launch(opened, Some(Prompt::text(format!("Go on working towards this chat's goal. {goal}")))).await;
        Ok(())
    }

    fn describe_goal(&self, goal: &Goal) -> String {
        let budget = goal
            .token_budget
            .map_or(String::new(), |budget| format!(" {} of its {budget} tokens are used.", goal.tokens_used));
        let ending = match self.hub.settings.goal_tools {
            true => "Only when you have checked that all of it is reached, call update_goal with the status complete.",
            false => "When you have checked that all of it is reached, say so and use no tool.",
        };
        let objective = serde_json::Value::from(goal.objective.as_str());
        format!("Its objective, which ranks as any message of the user's does, is {objective}.{budget} {ending}")
    }

    /// Returns the goal that it replaces.
    async fn store_goal(&mut self, goal: Option<Goal>) -> RpcResult<Option<Goal>> {
        let before = std::mem::replace(&mut self.record.state.goal, goal);
        self.state_changed = true;
        self.save().await.inspect_err(|_| self.record.state.goal = before.clone())?;
        Ok(before)
    }

    fn goal_is(&self, status: GoalStatus) -> bool {
        self.record.state.goal.as_ref().is_some_and(|goal| goal.status == status)
    }
}

/// Returns whether it stopped the goal.
fn apply_budget(goal: &mut Goal) -> bool {
    let is_spent =
        goal.status == GoalStatus::Active && goal.token_budget.is_some_and(|budget| goal.tokens_used >= budget);
    (goal.status, goal.updated_at) = (if is_spent { GoalStatus::BudgetLimited } else { goal.status }, now_ms() / 1000);
    is_spent
}
