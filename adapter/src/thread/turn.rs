//! A turn from its start to its one ending.

use std::time::Duration;

use tokio::time::{Instant, timeout_at};

use super::Chat;
use super::items::Items;
use super::review::Review;
use crate::backend::{Event, Outcome, Prompt, TurnOptions};
use crate::client::{Replied, Reply};
use crate::protocol::*;
use crate::store::{Bookmark, ChatSettings, ItemRow};

/// How long the backend has to stop a turn before its process is ended.
const INTERRUPT_TIMEOUT: Duration = Duration::from_secs(5);

pub struct ActiveTurn {
    pub head: TurnHead,
    pub kind: Kind,
    pub items: Items,
    pub checkpoints: Vec<String>,
    /// Each steer's prompt id and message. As in Codex, it shows once the model has it.
    pub unread_steers: Vec<(String, Item)>,
    /// What the backend was given.
    pub options: Option<TurnOptions>,
    /// The thread's settings with the changes that hold for this turn alone.
    pub own_settings: Option<ChatSettings>,
    pub diff: Option<String>,
    pub started_ms: i64,
}

pub enum Kind {
    Conversation,
    /// Started to go on with the goal.
    Goal,
    Compaction,
    Review(Review),
    /// The agent has no part in it.
    Local,
}

/// A turn that is stored, and that no client has heard of yet.
#[must_use]
pub struct Opened {
    pub head: TurnHead,
    rows: Vec<ItemRow>,
    is_first: bool,
}

impl ActiveTurn {
    pub fn new(kind: Kind, root: Option<String>) -> Self {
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
        let items = Items::default();
        Self {
            head,
            kind,
            items,
            checkpoints: vec![],
            unread_steers: vec![],
            options: None,
            own_settings: None,
            diff: None,
            started_ms,
        }
    }

    pub fn with(self, options: TurnOptions) -> Self {
        Self { options: Some(options), ..self }
    }

    fn end(&mut self, outcome: Outcome) {
        let (head, now) = (&mut self.head, now_ms());
        (head.completed_at, head.duration_ms) = (Some(now / 1000), Some(now - self.started_ms));
        (head.status, head.error) = match outcome {
            Outcome::Completed => (TurnStatus::Completed, None),
            Outcome::Interrupted => (TurnStatus::Interrupted, None),
            Outcome::Failed(error) => (TurnStatus::Failed, Some(error)),
        };
    }
}

impl Chat {
    /// Stores a new turn with its first items, since a reply promises that they are kept.
    pub(super) async fn open_turn(&mut self, turn: ActiveTurn, items: Vec<Item>) -> RpcResult<Opened> {
        let opened = self.begin(turn, items);
        self.save().await.inspect_err(|_| self.turn = None)?;
        Ok(opened)
    }

    /// For a turn that is under way whether or not it can be stored.
    pub(super) async fn join_turn(&mut self, turn: ActiveTurn, items: Vec<Item>) {
        let opened = self.begin(turn, items);
        self.save_or_warn().await;
        self.launch(opened, None).await;
    }

    /// Announces a turn, and gives the backend its prompt.
    pub(super) async fn launch(&mut self, Opened { head, rows, is_first }: Opened, prompt: Option<Prompt>) {
        self.show_activity();
        self.subscribers.notify(&Notification::TurnStarted { thread_id: &self.record.id, turn: &head.into() });
        self.announce_items(&rows);
        if let Some(prompt) = prompt {
            self.start_backend(prompt);
        }
        self.report_ended_agents().await;
        if is_first {
            self.note_checkout().await;
        }
    }

    pub(super) fn start_backend(&mut self, mut prompt: Prompt) {
        let Some(ActiveTurn { options: Some(options), kind, .. }) = &self.turn else { return };
        if matches!(kind, Kind::Conversation | Kind::Goal) && !self.extras.context.is_empty() {
            prompt.add_context(self.extras.context.drain(..));
            self.extras_changed = true;
        }
        self.backend.start(prompt, options);
        self.explain_lacks();
    }

    pub(super) fn require_idle(&self, to: &str) -> RpcResult<()> {
        self.require_own_agent()?;
        match self.turn {
            Some(_) => Err(RpcError::invalid(format!("cannot {to} while a turn is running"))),
            None => Ok(()),
        }
    }

    pub async fn interrupt(&mut self, params: TurnInterruptParams, reply: Reply<Empty>) -> RpcResult<Replied> {
        let found = &self.turn.as_ref().ok_or_else(|| RpcError::invalid("no active turn to interrupt"))?.head.id;
        let expected = params.turn_id;
        // The terminal client sends an empty id before it has learnt the turn's.
        if !expected.is_empty() && expected != *found {
            return Err(RpcError::invalid(format!("expected active turn id {expected} but found {found}")));
        }
        let outcome = self.stop_turn().await;
        let replied = reply.send(&Empty {});
        self.end_turn(outcome).await;
        Ok(replied)
    }

    /// Stops the work on the turn. No other job runs meanwhile, so none meets a dying turn.
    pub(super) async fn stop_turn(&mut self) -> Outcome {
        let has_agent = self.turn.as_ref().is_some_and(|turn| !matches!(turn.kind, Kind::Local));
        // An agent that heard of a refusal first would go on to its next step.
        if has_agent {
            self.backend.interrupt();
        }
        self.decline_open_requests().await;
        self.stop_user_commands().await;
        if !has_agent {
            return Outcome::Interrupted;
        }
        let deadline = Instant::now() + INTERRUPT_TIMEOUT;
        loop {
            match self.backend.next_event() {
                Some(Event::Finished(outcome)) => return outcome,
                Some(Event::Request(_)) => {}
                Some(event) => self.on_event(event).await,
                None if timeout_at(deadline, self.backend.wait()).await.is_ok() => {}
                None => {
                    self.backend.stop().await;
                    self.on_event(Event::BackgroundWorkLost).await;
                    return Outcome::Interrupted;
                }
            }
        }
    }

    /// The only way that a turn ends.
    pub(super) async fn end_turn(&mut self, outcome: Outcome) {
        self.decline_open_requests().await;
        self.keep_unread_steers().await;
        for item in self.turn.iter().flat_map(|turn| turn.items.in_foreground()).collect::<Vec<_>>() {
            self.close_item(&item, ItemStatus::Failed).await;
        }
        let outcome = self.end_review(outcome).await;
        let Some(turn) = &mut self.turn else { return };
        turn.end(outcome);
        (self.record.state.updated_ms, self.state_changed) = (now_ms(), true);
        self.queue_is_held |= turn.head.status != TurnStatus::Completed && !self.extras.queue.is_empty();
        self.end_goal_turn();
        self.save_or_warn().await;

        let Some(turn) = self.turn.take() else { return };
        self.announce_end(&turn).await;
        self.index_in_background();
        if turn.head.status == TurnStatus::Completed
            && matches!(turn.kind, Kind::Conversation | Kind::Goal)
            && self.record.state.parent.is_none()
        {
            self.after_turn(&turn.head.id, &turn.items.asked, turn.items.answer_text());
        }
        if turn.items.open().next().is_some() {
            self.lingering.push(turn);
        }
    }

    pub(super) fn in_turn(&self) -> Option<InTurn<'_>> {
        self.turn.as_ref().map(|turn| InTurn { thread_id: &self.record.id, turn_id: &turn.head.id })
    }

    pub(super) fn bookmark(&self, turn: &ActiveTurn) -> Bookmark {
        Bookmark {
            checkpoints: turn.checkpoints.clone(),
            usage: self.record.state.usage.clone(),
            context: self.extras.context.clone(),
        }
    }

    fn begin(&mut self, mut turn: ActiveTurn, items: Vec<Item>) -> Opened {
        let rows = items.into_iter().flat_map(|item| turn.items.add(item)).collect();
        let opened = Opened { head: turn.head.clone(), rows, is_first: self.record.key.is_none() };
        let state = &mut self.record.state;
        (state.updated_ms, state.recency_ms) = (turn.started_ms, turn.started_ms);
        (self.turn, self.state_changed) = (Some(turn), true);
        self.begin_goal_turn();
        opened
    }

    async fn announce_end(&mut self, ActiveTurn { head, items, diff, .. }: &ActiveTurn) {
        let at = InTurn { thread_id: &self.record.id, turn_id: &head.id };
        if let Some(diff) = diff {
            self.subscribers.notify(&Notification::Diff { at, diff });
        }
        if let Some(error) = &head.error {
            self.set_status(ThreadStatus::SystemError);
            self.subscribers.notify(&Notification::Error { at, error, will_retry: false });
        }
        let answer = items.answer.as_ref().filter(|_| head.status == TurnStatus::Completed);
        let is_quiet = self.is_quiet();
        if head.error.is_some() || answer.is_some() && !is_quiet && !self.goal_goes_on() {
            self.mark_unread(&head.id).await;
        }
        if head.error.is_none() {
            self.set_status(ThreadStatus::Idle);
        }
        for client in self.subscribers.members() {
            let turn = match answer {
                Some(answer) => Turn {
                    head: head.clone(),
                    items: vec![answer.shown_to(&client, is_quiet)],
                    items_view: ItemsView::Summary,
                },
                None => head.clone().into(),
            };
            client.notify(&Notification::TurnCompleted { thread_id: &self.record.id, turn: &turn });
        }
    }
}
