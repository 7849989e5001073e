//! A turn from its start to its one ending.

use std::collections::HashMap;
use std::time::Duration;

use tokio::time::{Instant, timeout_at};

use super::Chat;
use super::approvals::Approval;
use super::items::{Items, announce};
use crate::backend::{Event, Outcome, Prompt};
use crate::client::{Replied, Reply};
use crate::protocol::*;
use crate::store::ItemRow;

/// How long the backend has to stop a turn before its process is ended.
const INTERRUPT_TIMEOUT: Duration = Duration::from_secs(5);
const MAX_UNREAD_STEERS: usize = 100;
const MAX_PREVIEW_CHARS: usize = 1000;

pub struct ActiveTurn {
    pub head: TurnHead,
    pub items: Items,
    pub approvals: Vec<Approval>,
    started_ms: i64,
    /// Each steer's message, by its prompt's id. As in Codex, it shows once the model has it.
    unread_steers: HashMap<String, Item>,
}

impl ActiveTurn {
    fn new(root: Option<String>) -> Self {
        let (id, started_ms) = (new_id(), now_ms());
        let head = TurnHead {
            root_turn_id: root.unwrap_or_else(|| id.clone()),
            id,
            status: TurnStatus::InProgress,
            error: None,
            started_at: Some(started_ms / 1000),
            completed_at: None,
            duration_ms: None,
        };
        Self { head, items: Items::default(), approvals: vec![], started_ms, unread_steers: HashMap::new() }
    }

    /// Opens and closes a user's message, and returns both rows to announce.
    fn add_message(&mut self, message: Item) -> Vec<ItemRow> {
        std::iter::once(self.items.start(message.clone())).chain(self.items.complete(message)).collect()
    }

    fn queue_steer(&mut self, prompt: &Prompt, submission: Submission) -> RpcResult<()> {
        if self.unread_steers.len() >= MAX_UNREAD_STEERS {
            return Err(RpcError::invalid(format!(
                "{MAX_UNREAD_STEERS} messages already wait for Claude in this turn"
            )));
        }
        self.unread_steers.insert(prompt.id.clone(), user_message(submission));
        Ok(())
    }
}

impl Chat {
    /// During a turn this steers it, as in Codex.
    pub async fn start_turn(&mut self, params: TurnStartParams, reply: Reply<TurnStartResponse>) -> RpcResult<Replied> {
        let (settings, notices) = self.changed_settings(params.change)?;
        let prompt = Prompt::read(&params.submission, &settings.cwd)?;
        if let Some(turn) = &mut self.turn {
            turn.queue_steer(&prompt, params.submission)?;
            let replied = reply.send(&TurnStartResponse::new(&turn.head));
            self.adopt_settings(settings, notices);
            self.backend.steer(prompt);
            return Ok(replied);
        }

        self.adopt_settings(settings, notices);
        let options = self.turn_options(params.output_schema).await?;
        let mut turn = ActiveTurn::new(params.root_turn_id);
        if self.record.state.preview.is_empty() {
            self.record.state.preview = preview(&params.submission.input);
        }
        let message = turn.add_message(user_message(params.submission));
        let response = TurnStartResponse::new(&turn.head);
        let is_first = self.record.key.is_none();
        self.begin(turn);
        // The reply promises that the message is kept.
        self.save().await.inspect_err(|_| self.turn = None)?;

        let replied = reply.send(&response);
        self.announce_turn();
        self.announce_items(&message);
        self.backend.start(prompt, &options).await;
        if is_first {
            self.note_checkout().await;
        }
        Ok(replied)
    }

    pub fn steer(&mut self, params: TurnSteerParams) -> RpcResult<TurnSteerResponse> {
        let turn = self.turn.as_mut().ok_or_else(|| RpcError::invalid("no active turn to steer"))?;
        let (expected, found) = (params.expected_turn_id, turn.head.id.clone());
        if expected != found {
            return Err(RpcError::invalid(format!("expected active turn id `{expected}` but found `{found}`")));
        }
        let prompt = Prompt::read(&params.submission, &self.record.state.settings.cwd)?;
        turn.queue_steer(&prompt, params.submission)?;
        self.backend.steer(prompt);
        Ok(TurnSteerResponse { turn_id: found })
    }

    pub async fn interrupt(&mut self, expected: String, reply: Reply<Empty>) -> RpcResult<Replied> {
        let found = &self.turn.as_ref().ok_or_else(|| RpcError::invalid("no active turn to interrupt"))?.head.id;
        // The terminal client sends an empty id before it has learnt the turn's.
        if !expected.is_empty() && expected != *found {
            return Err(RpcError::invalid(format!("expected active turn id {expected} but found {found}")));
        }
        let outcome = self.stop_turn().await;
        let replied = reply.send(&Empty {});
        self.end_turn(outcome).await;
        Ok(replied)
    }

    /// Stops the backend's work on the turn. No other job runs meanwhile, so none meets a dying turn.
    pub(super) async fn stop_turn(&mut self) -> Outcome {
        self.decline_open_approvals().await;
        self.backend.interrupt();
        let deadline = Instant::now() + INTERRUPT_TIMEOUT;
        loop {
            match self.backend.next_event() {
                Some(Event::Finished(outcome)) => return outcome,
                Some(Event::Permission(_)) => {}
                Some(event) => self.on_event(event).await,
                None if timeout_at(deadline, self.backend.wait()).await.is_ok() => {}
                None => {
                    self.backend.stop().await;
                    return Outcome::Interrupted;
                }
            }
        }
    }

    /// The only way that a turn ends.
    pub(super) async fn end_turn(&mut self, outcome: Outcome) {
        self.decline_open_approvals().await;
        let left_open: Vec<_> =
            self.turn.iter().flat_map(|turn| turn.items.open()).map(|item| item.id.clone()).collect();
        for item in left_open {
            self.close_item(&item, ItemStatus::Failed).await;
        }
        let Some(ActiveTurn { head, started_ms, .. }) = &mut self.turn else { return };
        let now = now_ms();
        (head.completed_at, head.duration_ms) = (Some(now / 1000), Some(now - *started_ms));
        (head.status, head.error) = match outcome {
            Outcome::Completed => (TurnStatus::Completed, None),
            Outcome::Interrupted => (TurnStatus::Interrupted, None),
            Outcome::Failed(error) => (TurnStatus::Failed, Some(error)),
        };
        (self.record.state.updated_ms, self.state_changed) = (now, true);
        self.save_or_warn().await;

        let Some(ActiveTurn { head, items, .. }) = self.turn.take() else { return };
        if let Some(error) = &head.error {
            self.set_status(ThreadStatus::SystemError);
            let at = InTurn { thread_id: &self.record.id, turn_id: &head.id };
            self.subscribers.notify(&Notification::Error { at, error, will_retry: false });
        }
        if head.status != TurnStatus::Interrupted {
            self.mark_unread(&head.id).await;
        }
        if head.error.is_none() {
            self.set_status(ThreadStatus::Idle);
        }
        let turn = match items.last_message.filter(|_| head.status == TurnStatus::Completed) {
            Some(message) => Turn { head, items: vec![message], items_view: ItemsView::Summary },
            None => head.into(),
        };
        self.subscribers.notify(&Notification::TurnCompleted { thread_id: &self.record.id, turn: &turn });
        self.index_in_background();
    }

    pub(super) async fn on_event(&mut self, event: Event) {
        match event {
            Event::Woke => {
                self.begin(ActiveTurn::new(None));
                self.save_or_warn().await;
                self.announce_turn();
            }
            Event::Session(session) => {
                (self.record.state.session, self.state_changed) = (Some(session), true);
                self.save_or_warn().await;
            }
            Event::PromptTaken(prompt) => {
                let Some(turn) = &mut self.turn else { return };
                let Some(message) = turn.unread_steers.remove(&prompt) else { return };
                let rows = turn.add_message(message);
                self.save_or_warn().await;
                self.announce_items(&rows);
            }
            Event::ItemStarted(item) => {
                let row = self.turn.as_mut().map(|turn| turn.items.start(item));
                self.announce_items(row.as_slice());
                self.save_soon();
            }
            Event::Delta { item, text } => {
                let Some(ActiveTurn { head, items, .. }) = &mut self.turn else { return };
                items.grow(InTurn { thread_id: &self.record.id, turn_id: &head.id }, &item, &text, &self.subscribers);
                self.save_soon();
            }
            Event::ItemCompleted(item) => self.complete_item(item).await,
            Event::ItemVoided(item) => self.void_item(item).await,
            Event::Permission(request) => self.on_permission(request).await,
            Event::PermissionWithdrawn(request) => self.on_withdrawal(&request),
            Event::Usage { call, context_window } => self.add_usage(call, context_window),
            Event::Retrying(error) => {
                let Some(at) = self.in_turn() else { return };
                self.subscribers.notify(&Notification::Error { at, error: &error, will_retry: true });
            }
            Event::Notice(message) => self.warn(&message),
            Event::Finished(outcome) => self.end_turn(outcome).await,
            Event::BackgroundWorkChanged => {}
        }
    }

    /// Completes an open item as it stands.
    pub(super) async fn close_item(&mut self, id: &str, status: ItemStatus) {
        let Some(mut item) = self.open_item(id).cloned() else { return };
        item.set_status(status);
        self.complete_item(item).await;
    }

    pub(super) fn open_item(&self, id: &str) -> Option<&Item> {
        self.turn.as_ref()?.items.open().find(|item| item.id == id)
    }

    pub(super) fn in_turn(&self) -> Option<InTurn<'_>> {
        self.turn.as_ref().map(|turn| InTurn { thread_id: &self.record.id, turn_id: &turn.head.id })
    }

    fn begin(&mut self, turn: ActiveTurn) {
        let state = &mut self.record.state;
        (state.updated_ms, state.recency_ms) = (turn.started_ms, turn.started_ms);
        (self.turn, self.state_changed) = (Some(turn), true);
    }

    fn announce_turn(&self) {
        let Some(turn) = &self.turn else { return };
        self.set_status(ThreadStatus::Active { active_flags: vec![] });
        self.subscribers
            .notify(&Notification::TurnStarted { thread_id: &self.record.id, turn: &turn.head.clone().into() });
    }

    fn announce_items(&self, rows: &[ItemRow]) {
        let Some(at) = self.in_turn() else { return };
        rows.iter().for_each(|row| announce(row, at, &self.subscribers));
    }

    async fn complete_item(&mut self, item: Item) {
        let Some(row) = self.turn.as_mut().and_then(|turn| turn.items.complete(item)) else { return };
        self.save_or_warn().await;
        self.announce_items(&[row]);
    }

    /// A completed item replaces what was streamed, so an empty one wipes it from the screen.
    async fn void_item(&mut self, item: String) {
        let Some(turn) = &mut self.turn else { return };
        let (row, turn_id) = (turn.items.void(&item), turn.head.id.clone());
        if let Some(key) = self.record.key {
            let deleted = self.hub.store.run(move |database| database.delete_item(key, &turn_id, &item)).await;
            deleted.unwrap_or_else(|error| tracing::warn!("{error}"));
        }
        self.announce_items(row.as_slice());
    }

    fn add_usage(&mut self, call: Tokens, context_window: Option<u64>) {
        let Some(turn) = &self.turn else { return };
        let mut usage = self.record.state.usage.take().map(|(_, usage)| usage).unwrap_or_default();
        usage.total += call;
        (usage.last, usage.model_context_window) = (call, context_window.or(usage.model_context_window));
        (self.record.state.usage, self.state_changed) = (Some((turn.head.id.clone(), usage)), true);
        self.usage_notification().inspect(|notification| self.subscribers.notify(notification));
    }

    pub(super) fn usage_notification(&self) -> Option<Notification<'_>> {
        let (turn_id, token_usage) = self.record.state.usage.as_ref()?;
        Some(Notification::UsageUpdated { at: InTurn { thread_id: &self.record.id, turn_id }, token_usage })
    }
}

fn user_message(submission: Submission) -> Item {
    Item {
        id: new_id(),
        body: ItemBody::UserMessage { client_id: submission.client_user_message_id, content: submission.input },
    }
}

fn preview(input: &[UserInput]) -> String {
    let text: String = input
        .iter()
        .filter_map(|part| if let UserInput::Text { text, .. } = part { Some(text.as_str()) } else { None })
        .collect();
    match text.trim() {
        "" => "[Image]".into(),
        text => text.chars().take(MAX_PREVIEW_CHARS).collect(),
    }
}
