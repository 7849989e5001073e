//! Subagents. Each has a thread of its own, to which its parent passes its events.
//!
//! A parent waits for its children's tasks, and never they for its, so neither can block the other.

mod relay;

use std::collections::{BTreeMap, HashMap};

use futures_util::future::{BoxFuture, FutureExt};

use super::Chat;
use super::messages::preview;
use super::turn::{ActiveTurn, Kind};
use crate::backend::{Agent, Event, Outcome};
use crate::config::InFolder;
use crate::protocol::*;
use crate::store::ChatSettings;
pub use relay::Relay;

const MAX_NAME_CHARS: usize = 120;

#[derive(Default)]
pub struct Agents {
    /// By the backend's id for each.
    children: BTreeMap<String, Child>,
    /// The root turn of each running workflow, which may be between two of its agents.
    pub workflows: Vec<Option<String>>,
    /// What they have used since the thread last reported its usage.
    pub tokens: Tokens,
    /// Endings that no turn has shown yet.
    unreported: Vec<Item>,
    /// In a subagent's own thread, the open items that are not shown.
    withheld: HashMap<String, Item>,
}

struct Child {
    thread: String,
    name: String,
    is_working: bool,
    /// How many agents work below it. They can outlast it.
    working_below: usize,
    /// The parent's item, while it waits for this agent.
    wait: Option<String>,
    answer: Option<String>,
}

impl Chat {
    pub(super) fn require_own_agent(&self) -> RpcResult<()> {
        match &self.record.state.parent {
            Some(parent) => Err(RpcError::invalid(format!(
                "this is a subagent's thread; write to its parent, {}",
                parent.parent_thread_id
            ))),
            None => Ok(()),
        }
    }

    /// Whether a turn that ends now leaves the user in peace, since more is to come.
    pub(super) fn is_quiet(&self) -> bool {
        let wants_json = self
            .turn
            .as_ref()
            .and_then(|turn| turn.options.as_ref())
            .is_some_and(|options| options.output_schema.is_some());
        self.hub.settings.quiet_background_turns
            && self.record.state.parent.is_none()
            && !wants_json
            && self.agents.any_working()
    }

    pub(super) fn root_turn(&self) -> Option<String> {
        self.turn.as_ref().map(|turn| turn.head.root_turn_id.clone())
    }

    /// Runs a job on each subagent's thread that is loaded.
    pub(super) async fn with_children(
        &mut self,
        job: impl for<'a> Fn(&'a mut Chat) -> BoxFuture<'a, ()> + Clone + Send + 'static,
    ) {
        for child in self.agents.children.values() {
            self.hub.with_thread(&child.thread, job.clone()).await;
        }
    }

    pub(super) async fn start_agent(&mut self, agent: Agent) {
        let known = self.agents.children.get(&agent.id).map(|child| child.thread.clone());
        let known = known.filter(|thread| self.hub.status(thread) != ThreadStatus::NotLoaded);
        let is_new = known.is_none();
        let thread = known.unwrap_or_else(|| self.load_child(&agent));
        let root = self.root_turn().or_else(|| self.agents.workflows.last().cloned()?);
        let prompt = agent.prompt.clone();
        let (subscribers, approved) = (self.subscribers.members(), self.approved_for_session.clone());
        let relay = Relay::to(self.hub.clone(), self.record.id.clone(), agent.id.clone());
        let begin = move |child: &mut Chat| {
            (child.backend, child.approved_for_session) = (Box::new(relay), approved);
            subscribers.iter().for_each(|client| child.subscribers.add(client));
            if is_new {
                child.announce_thread();
            }
        };
        let message = (!prompt.is_empty()).then(|| Item::user_text(prompt));
        self.hub
            .with_thread(&thread, |child| {
                begin(child);
                child.join_turn(ActiveTurn::new(Kind::Conversation, root), Vec::from_iter(message)).boxed()
            })
            .await;

        let child = Child {
            thread,
            name: agent.name,
            is_working: true,
            working_below: self.agents.children.get(&agent.id).map_or(0, |known| known.working_below),
            wait: None,
            answer: None,
        };
        let wait = (!agent.is_background)
            .then(|| Item::new(ItemBody::CollabAgentToolCall(self.collab_call(CollabTool::Wait, &child))));
        if is_new {
            let settings = &self.record.state.settings;
            let (model, reasoning_effort) = (agent.model.or(Some(settings.model.clone())), settings.effort.clone());
            let call = CollabCall {
                prompt: Some(agent.prompt),
                model,
                reasoning_effort,
                ..self.collab_call(CollabTool::SpawnAgent, &child)
            };
            self.show_call(call, AgentStatus::Running).await;
            self.note_agent(&child, ActivityKind::Started).await;
        }
        self.agents.children.insert(agent.id, Child { wait: wait.as_ref().map(|item| item.id.clone()), ..child });
        wait.into_iter().for_each(|item| self.start_item(item));
    }

    pub(super) async fn pass_to_agent(&mut self, id: &str, event: Event) {
        if let Event::Usage { call, .. } = event.innermost() {
            self.agents.tokens += *call;
            self.charge_goal(*call);
        }
        // A subagent acts under the terms that its parent has now.
        let terms = matches!(event.innermost(), Event::Request(_)).then(|| (self.terms(), self.folder.clone()));
        let Some(child) = self.agents.children.get_mut(id) else { return };
        child.working_below = match (&event, event.innermost()) {
            (_, Event::AgentStarted(_)) => child.working_below + 1,
            (Event::InAgent(..), Event::Finished(_)) => child.working_below.saturating_sub(1),
            (Event::BackgroundWorkLost, _) => 0,
            _ => child.working_below,
        };
        let ending = match &event {
            Event::ItemCompleted(Item { body: ItemBody::AgentMessage { text, .. }, .. }) => {
                child.answer.replace(text.clone()).and(None)
            }
            Event::Finished(Outcome::Completed) => {
                Some(AgentState { status: AgentStatus::Completed, message: child.answer.take() })
            }
            Event::Finished(Outcome::Interrupted) => {
                Some(AgentState { status: AgentStatus::Interrupted, message: None })
            }
            Event::Finished(Outcome::Failed(error)) => {
                Some(AgentState { status: AgentStatus::Errored, message: Some(error.message.clone()) })
            }
            _ => None,
        };
        self.hub.with_thread(&child.thread, |child| child.take_in(event, terms)).await;
        if let Some(state) = ending {
            self.end_agent(id, state).await;
        }
    }

    pub(super) async fn address_agent(&mut self, id: &str, tool: CollabTool, prompt: Option<String>) {
        let Some(child) = self.agents.children.get(id) else { return };
        let status = if tool == CollabTool::CloseAgent { AgentStatus::Interrupted } else { AgentStatus::Running };
        self.show_call(CollabCall { prompt, ..self.collab_call(tool, child) }, status).await;
    }

    /// Ends what was left of an agent whose process has gone.
    pub(super) async fn lose_agent(&mut self, id: &str) {
        self.pass_to_agent(id, Event::BackgroundWorkLost).await;
        if self.agents.children.get(id).is_some_and(|child| child.is_working) {
            self.pass_to_agent(id, Event::Finished(Outcome::Interrupted)).await;
        }
    }

    /// Where a subagent's work is not shown, an item shows only if it is the answer or the user is asked about it.
    pub(super) fn sift_own_work(&mut self, event: Event) -> Option<Event> {
        match &event {
            _ if self.hub.settings.subagent_items || self.record.state.parent.is_none() => {}
            Event::ItemStarted(item) | Event::ItemChanged(item) => {
                return self.agents.withheld.insert(item.id.clone(), item.clone()).and(None);
            }
            Event::ItemCompleted(Item {
                id,
                body: ItemBody::AgentMessage { text, phase: Some(Phase::FinalAnswer), .. },
            }) => {
                self.reveal(id);
                self.grow_item(id, text);
            }
            Event::ItemCompleted(item) => drop(self.agents.withheld.remove(&item.id)),
            _ => {}
        }
        Some(event)
    }

    pub(super) fn reveal(&mut self, item: &str) {
        if let Some(item) = self.agents.withheld.remove(item) {
            self.start_item(item);
        }
    }

    pub(super) async fn report_ended_agents(&mut self) {
        if self.turn.is_some() {
            for item in std::mem::take(&mut self.agents.unreported) {
                self.add_item(item).await;
            }
        }
    }

    fn take_in(&mut self, event: Event, terms: Option<(ChatSettings, Result<InFolder, String>)>) -> BoxFuture<'_, ()> {
        if let Some((settings, folder)) = terms {
            let model = self.record.state.settings.model.clone();
            (self.record.state.settings, self.folder) = (ChatSettings { model, ..settings }, folder);
        }
        self.on_event(event).boxed()
    }

    fn load_child(&self, agent: &Agent) -> String {
        let mut record = self.record.offspring();
        let name: String = agent.name.chars().take(MAX_NAME_CHARS).collect();
        let (state, own) = (&mut record.state, &self.record.state);
        state.parent = Some(Parent {
            parent_thread_id: self.record.id.clone(),
            depth: own.parent.as_ref().map_or(1, |parent| parent.depth + 1),
            agent_nickname: Some(name.clone()),
            agent_role: Some(agent.role.clone()),
        });
        state.root = own.root.clone().or(Some(self.record.id.clone()));
        (state.thread_source, state.ephemeral) = (Some("subagent".into()), own.ephemeral);
        state.preview = preview(if agent.prompt.is_empty() { &agent.name } else { &agent.prompt });
        state.settings.model = agent.model.clone().unwrap_or(own.settings.model.clone());
        // Without a name, the App would have a title written for it.
        record.name = Some(name);
        let id = record.id.clone();
        self.hub.load(record, Default::default());
        id
    }

    async fn end_agent(&mut self, id: &str, state: AgentState) {
        let Some(mut child) = self.agents.children.remove(id) else { return };
        let kind =
            if state.status == AgentStatus::Completed { ActivityKind::Completed } else { ActivityKind::Interrupted };
        self.note_agent(&child, kind).await;
        if let Some(id) = child.wait.take() {
            // The App takes a completed wait to mean that every agent is done.
            let misleads = self.agents.any_working() && self.subscribers.has_desktop_app();
            let status = if misleads { ItemStatus::Failed } else { ItemStatus::Completed };
            let call = CollabCall {
                status,
                agents_states: [(child.thread.clone(), state)].into(),
                ..self.collab_call(CollabTool::Wait, &child)
            };
            self.complete_item(Item { id, body: ItemBody::CollabAgentToolCall(call) }).await;
        }
        self.agents.children.insert(id.into(), Child { is_working: false, ..child });
    }

    fn collab_call(&self, tool: CollabTool, child: &Child) -> CollabCall {
        CollabCall {
            tool,
            status: ItemStatus::InProgress,
            sender_thread_id: self.record.id.clone(),
            receiver_thread_ids: vec![child.thread.clone()],
            prompt: None,
            model: None,
            reasoning_effort: None,
            agents_states: Default::default(),
        }
    }

    async fn show_call(&mut self, call: CollabCall, status: AgentStatus) {
        let started = Item::new(ItemBody::CollabAgentToolCall(call.clone()));
        let agents_states = call
            .receiver_thread_ids
            .iter()
            .map(|thread| (thread.clone(), AgentState { status, message: None }))
            .collect();
        let body = ItemBody::CollabAgentToolCall(CollabCall { status: ItemStatus::Completed, agents_states, ..call });
        let completed = Item { id: started.id.clone(), body };
        self.start_item(started);
        self.complete_item(completed).await;
    }

    /// Other clients draw the calls, and would show each agent twice.
    async fn note_agent(&mut self, child: &Child, kind: ActivityKind) {
        if self.subscribers.has_desktop_app() {
            let activity = SubagentActivity {
                kind,
                agent_thread_id: child.thread.clone(),
                agent_path: format!("/root/{}", child.name.replace('/', " ")),
            };
            self.agents.unreported.push(Item::new(ItemBody::SubAgentActivity(activity)));
            self.report_ended_agents().await;
        }
    }
}

impl Agents {
    pub fn ids(&self) -> Vec<String> {
        self.children.keys().cloned().collect()
    }

    pub fn any_working(&self) -> bool {
        !self.workflows.is_empty() || self.children.values().any(|child| child.is_working || child.working_below > 0)
    }
}
