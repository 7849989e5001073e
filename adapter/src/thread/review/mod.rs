//! A code review: a turn run by a fresh agent, which has heard nothing of the chat.

mod findings;
mod request;

use super::Chat;
use super::turn::{ActiveTurn, Kind};
use crate::backend::{Ability, Backend, Event, Outcome, TurnOptions};
use crate::client::{Replied, Reply};
use crate::protocol::*;
use crate::settings::Runtime;
use crate::store::{ChatSettings, ItemRow};

pub struct Review {
    /// The chat's own backend, which waits meanwhile.
    parked: Box<dyn Backend>,
    /// The subagents that the chat's own backend had started.
    own_agents: Vec<String>,
    session: Option<String>,
    answer: Option<String>,
}

impl Chat {
    pub async fn start_review(&mut self, params: ReviewParams, reply: Reply<ReviewResponse>) -> RpcResult<Replied> {
        if params.delivery.as_deref() == Some("detached") {
            return Err(RpcError::invalid("detached reviews are not supported; fork the thread and review there"));
        }
        let request = request::Request::new(params.target, &self.record.state.settings.cwd).await?;
        self.require_idle("review")?;
        self.require(Ability::Review)?;
        let schema = findings::schema(self.runtime()? == Runtime::CodexProxy);
        let mut options = TurnOptions { tools: vec![], is_planning: false, ..self.turn_options(Some(schema)).await? };
        if let Some(codex) = &mut options.codex {
            (codex.settings.approval_policy, codex.is_ephemeral) = (ApprovalPolicy::Never, true);
        }
        if self.record.state.preview.is_empty() {
            self.record.state.preview = super::messages::preview(&format!("Review of {}", request.label));
        }
        let items = vec![
            Item::new(ItemBody::EnteredReviewMode { review: request.label.clone() }),
            Item::user_text(request.task.clone()),
        ];
        let opened = self.open_turn(ActiveTurn::new(Kind::Local, None).with(options), items).await?;
        let parked = std::mem::replace(&mut self.backend, self.hub.backends.open(self.record.state.runtime, None));
        let review = Review { parked, own_agents: self.agents.ids(), session: None, answer: None };
        if let Some(turn) = &mut self.turn {
            turn.kind = Kind::Review(review);
        }

        let shown = Item { id: opened.head.id.clone(), ..Item::user_text(request.label.clone()) };
        let head = TurnHead { started_at: None, ..opened.head.clone() };
        let turn = Turn { items: vec![ItemRow::new(&shown, 0, None).body], ..head.into() };
        let replied = reply.send(&ReviewResponse { review_thread_id: self.record.id.clone(), turn });
        self.launch(opened, Some(request.prompt())).await;
        Ok(replied)
    }

    /// The settings under which the agent acts. As in Codex, a reviewer asks for nothing.
    pub(super) fn terms(&self) -> ChatSettings {
        let mut settings = self.record.state.settings.clone();
        if let Some(ActiveTurn { kind: Kind::Review(_), .. }) = self.turn {
            settings.approval_policy = ApprovalPolicy::Never;
        }
        settings
    }

    /// The chat's own backend, also while a reviewer stands in its place.
    pub(super) fn own_backend(&mut self) -> &mut dyn Backend {
        match &mut self.turn {
            Some(ActiveTurn { kind: Kind::Review(review), .. }) => review.parked.as_mut(),
            _ => self.backend.as_mut(),
        }
    }

    pub(super) fn backend_of(&mut self, agent: &str) -> &mut dyn Backend {
        match &self.turn {
            Some(ActiveTurn { kind: Kind::Review(review), .. }) if review.own_agents.iter().any(|own| own == agent) => {
                self.own_backend()
            }
            _ => self.backend.as_mut(),
        }
    }

    /// Keeps the reviewer's conversation apart from the chat's.
    pub(super) fn sift_for_review(&mut self, event: Event) -> Option<Event> {
        let Some(ActiveTurn { kind: Kind::Review(review), .. }) = &mut self.turn else { return Some(event) };
        match event {
            Event::Session(session) => review.session = Some(session),
            Event::ItemCompleted(Item { body: ItemBody::AgentMessage { text, .. }, .. }) => review.answer = Some(text),
            Event::ItemStarted(Item { body: ItemBody::AgentMessage { .. }, .. })
            | Event::Checkpoint(_)
            | Event::Usage { .. }
            | Event::ContextShrank(_)
            | Event::Backgrounded(_)
            | Event::BackgroundWorkLost => {}
            event => return Some(event),
        }
        None
    }

    /// Shows the findings, and gives the chat its own backend again.
    pub(super) async fn end_review(&mut self, outcome: Outcome) -> Outcome {
        let Some(turn @ ActiveTurn { kind: Kind::Review(_), .. }) = &mut self.turn else { return outcome };
        let Kind::Review(review) = std::mem::replace(&mut turn.kind, Kind::Local) else { return outcome };
        std::mem::replace(&mut self.backend, review.parked).stop().await;
        review.session.inspect(|session| self.hub.backends.forget(self.record.state.runtime, session));
        for agent in self.agents.ids().iter().filter(|agent| !review.own_agents.contains(agent)) {
            self.lose_agent(agent).await;
        }
        let report =
            review.answer.filter(|_| !matches!(outcome, Outcome::Interrupted)).map(|answer| findings::render(&answer));
        let review = report.clone().unwrap_or_else(|| "The review did not finish.".into());
        self.add_item(Item::new(ItemBody::ExitedReviewMode { review })).await;
        if let Some(report) = report {
            self.tell_later(format!("The user had the code reviewed, and has read this report:\n{report}"));
            self.add_item(Item::agent_message(new_id(), report, None)).await;
        }
        outcome
    }
}
