//! What a thread does about each event of its backend.

use super::Chat;
use super::items::announce;
use super::turn::{ActiveTurn, Kind};
use crate::backend::Event;
use crate::protocol::*;
use crate::store::{ItemKind, ItemRow};

const CHECKPOINTS_PER_TURN: usize = 4;
const MAX_WORKFLOWS: usize = 100;

impl Chat {
    pub(super) async fn on_event(&mut self, event: Event) {
        let Some(event) = self.sift_for_review(event).and_then(|event| self.sift_own_work(event)) else { return };
        match event {
            Event::Woke => match &mut self.turn {
                Some(turn) => turn.kind = Kind::Conversation,
                None => self.join_turn(ActiveTurn::new(Kind::Conversation, None), vec![]).await,
            },
            Event::Session(session) => {
                (self.record.state.session, self.state_changed) = (Some(session), true);
                self.save_or_warn().await;
            }
            Event::Checkpoint(checkpoint) => {
                let Some(ActiveTurn { checkpoints, .. }) = &mut self.turn else { return };
                checkpoints.push(checkpoint);
                checkpoints.drain(..checkpoints.len().saturating_sub(CHECKPOINTS_PER_TURN));
            }
            Event::PromptTaken(prompt) => self.show_steer(&prompt).await,
            Event::ItemStarted(item) => self.start_item(item),
            Event::Delta { item, text } => self.grow_item(&item, &text),
            Event::ItemChanged(item) => {
                let Some(ActiveTurn { head, items, .. }) = &mut self.turn else { return };
                items.replace(InTurn { thread_id: &self.record.id, turn_id: &head.id }, item, &self.subscribers);
                self.save_soon();
            }
            Event::ItemCompleted(item) => self.complete_item(item).await,
            Event::ItemVoided(item) => self.void_item(&item).await,
            Event::Backgrounded(item) => self.turn.iter_mut().for_each(|turn| turn.items.let_go(&item)),
            Event::CommandEnded { item, exit_code, output } => self.end_command(&item, exit_code, output).await,
            Event::Request(request) => self.on_request(request).await,
            Event::RequestWithdrawn(request) => self.on_withdrawal(&request),
            Event::ReviewDenied { item, action, rationale } => self.on_review_denial(&item, action, &rationale),
            Event::ReviewUnavailable => self.on_review_unavailable(),
            Event::Checklist(plan) => {
                self.notify_in_turn(|at| Notification::Checklist { at, plan: &plan, explanation: () })
            }
            Event::Diff(diff) => {
                self.notify_in_turn(|at| Notification::Diff { at, diff: &diff });
                self.turn.iter_mut().for_each(|turn| turn.diff = Some(diff.clone()));
            }
            Event::Hook(run) => {
                let (thread_id, turn_id, run) = (self.record.id.as_str(), self.in_turn().map(|at| at.turn_id), &run);
                self.subscribers.notify(&match run.status {
                    HookStatus::Running => HookNotice::Started { thread_id, turn_id, run },
                    _ => HookNotice::Completed { thread_id, turn_id, run },
                });
            }
            Event::Usage { call, context_window } => {
                self.charge_goal(call);
                self.change_usage(|usage| {
                    usage.total += call;
                    (usage.last, usage.model_context_window) = (call, context_window.or(usage.model_context_window));
                });
            }
            Event::ContextShrank(total_tokens) => {
                self.change_usage(|usage| usage.last = Tokens { total_tokens, ..Tokens::default() })
            }
            Event::Retrying(error) => {
                self.notify_in_turn(|at| Notification::Error { at, error: &error, will_retry: true })
            }
            Event::Notice(message) => self.notice(message),
            Event::Relayed(relayed) => self.relay_notification(relayed),
            Event::AgentStarted(agent) => self.start_agent(agent).await,
            Event::InAgent(agent, event) => self.pass_to_agent(&agent, *event).await,
            Event::AgentAddressed { agent, tool, prompt } => self.address_agent(&agent, tool, prompt).await,
            Event::WorkflowStarted(name) => {
                let workflows = &mut self.extras.workflows;
                workflows.push(name);
                workflows.drain(..workflows.len().saturating_sub(MAX_WORKFLOWS));
                self.extras_changed = true;
                self.agents.workflows.push(self.root_turn());
            }
            Event::WorkflowEnded => drop(self.agents.workflows.pop()),
            Event::Finished(outcome) => self.end_turn(outcome).await,
            Event::BackgroundWorkChanged => {}
            Event::BackgroundWorkLost => self.lose_background_work().await,
        }
    }

    pub(super) fn start_item(&mut self, item: Item) {
        let row = self.turn.as_mut().map(|turn| turn.items.start(item));
        self.announce_items(row.as_slice());
        self.save_soon();
    }

    /// Opens and closes an item at once.
    pub(super) async fn add_item(&mut self, item: Item) {
        let Some(rows) = self.turn.as_mut().map(|turn| turn.items.add(item)) else { return };
        self.save_or_warn().await;
        self.announce_items(&rows);
    }

    pub(super) fn grow_item(&mut self, item: &str, text: &str) {
        for ActiveTurn { head, items, .. } in self.turn.iter_mut().chain(&mut self.lingering) {
            items.grow(InTurn { thread_id: &self.record.id, turn_id: &head.id }, item, text, &self.subscribers);
        }
        self.save_soon();
    }

    pub(super) async fn complete_item(&mut self, item: Item) {
        let mut turns = self.turn.iter_mut().chain(&mut self.lingering);
        let Some(turn) = turns.find(|turn| turn.items.open().any(|open| open.id == item.id)) else { return };
        let (Some(row), turn_id) = (turn.items.complete(item), turn.head.id.clone()) else { return };
        self.save_or_warn().await;
        self.lingering.retain(|turn| turn.items.open().next().is_some());
        let at = InTurn { thread_id: &self.record.id, turn_id: &turn_id };
        match self.turn.as_ref().and_then(|turn| turn.items.answer.as_ref()).filter(|_| row.kind == ItemKind::Agent) {
            Some(answer) => {
                let is_quiet = self.is_quiet();
                for client in self.subscribers.members() {
                    client.notify(&announce(&ItemRow { body: answer.shown_to(&client, is_quiet), ..row.clone() }, at));
                }
            }
            None => self.subscribers.notify(&announce(&row, at)),
        }
    }

    /// Completes an open item as it stands.
    pub(super) async fn close_item(&mut self, id: &str, status: ItemStatus) {
        let Some(mut item) = self.open_item(id).cloned() else { return };
        item.set_status(status);
        // In history, a compaction means that one took place.
        match item.body {
            ItemBody::ContextCompaction {} => self.void_item(id).await,
            _ => self.complete_item(item).await,
        }
    }

    pub(super) fn open_item(&self, id: &str) -> Option<&Item> {
        self.turn.iter().chain(&self.lingering).flat_map(|turn| turn.items.open()).find(|item| item.id == id)
    }

    pub(super) fn announce_items(&self, rows: &[ItemRow]) {
        rows.iter().for_each(|row| self.notify_in_turn(|at| announce(row, at)));
    }

    pub(super) fn notify_in_turn<'a, T: Notice>(&'a self, build: impl FnOnce(InTurn<'a>) -> T) {
        self.in_turn().map(build).inspect(|notification| self.subscribers.notify(notification));
    }

    pub(super) fn usage_notification(&self) -> Option<Notification<'_>> {
        let (turn_id, token_usage) = self.record.state.usage.as_ref()?;
        Some(Notification::UsageUpdated { at: InTurn { thread_id: &self.record.id, turn_id }, token_usage })
    }

    async fn void_item(&mut self, id: &str) {
        let row = self.turn.as_mut().and_then(|turn| turn.items.void(id));
        self.save_or_warn().await;
        self.announce_items(row.as_slice());
    }

    fn change_usage(&mut self, change: impl FnOnce(&mut TokenUsage)) {
        let Some(turn) = &self.turn else { return };
        let mut usage = self.record.state.usage.take().map_or_default(|(_, usage)| usage);
        usage.total += std::mem::take(&mut self.agents.tokens);
        change(&mut usage);
        (self.record.state.usage, self.state_changed) = (Some((turn.head.id.clone(), usage)), true);
        self.usage_notification().inspect(|notification| self.subscribers.notify(notification));
    }
}
