//! Sorts one stream of output among the chat's turn, its subagents and its background commands.
//! No I/O happens here, apart from reading files to show.

use std::collections::HashMap;
use std::path::PathBuf;

use serde_json::Value;

use super::notices;
use super::shells::Shells;
use super::tools::ToolResult;
use super::translate::{Events, Style, Translator};
use super::wire::*;
use crate::backend::{Agent, Event, Outcome};
use crate::protocol::{ItemStatus, TurnError};

#[derive(Default)]
pub struct Conversation {
    pub style: Style,
    pub turn: Option<Translator>,
    pub events: Events,
    pub shells: Shells,
    agents: HashMap<String, Subagent>,
    workflows: Vec<String>,
    notices: notices::Notices,
}

struct Subagent {
    /// The subagent that started it.
    parent: Option<String>,
    /// `None` while it is not working.
    turn: Option<Translator>,
    is_background: bool,
    /// A workflow's agent sends no messages, so only our hooks hear of its work.
    is_overheard: bool,
    workflow: Option<String>,
}

impl Conversation {
    pub fn take_in(&mut self, output: Output) {
        if let Some(event) = self.notices.of(&output) {
            return self.events.push_back(event);
        }
        match output {
            Output::System(System::TaskStarted(task)) => self.task_started(task),
            Output::System(System::TaskUpdated { task_id, patch: TaskPatch { is_backgrounded: Some(true) } }) => {
                self.move_to_background(&task_id)
            }
            Output::System(System::TaskProgress { task_id, workflow_progress }) => {
                self.workflow_progress(task_id, workflow_progress)
            }
            Output::System(System::TaskNotification(task)) => self.task_ended(task),
            output => {
                let agent = output.agent().map(String::from);
                self.translate(agent.as_deref(), |turn, events| turn.translate(output, events));
            }
        }
    }

    /// Works on the turn of the chat or of a subagent. Returns false if it has none.
    pub fn translate(&mut self, agent: Option<&str>, work: impl FnOnce(&mut Translator, &mut Events)) -> bool {
        let Some(id) = agent else { return self.turn.as_mut().map(|turn| work(turn, &mut self.events)).is_some() };
        let Some(turn) = self.agents.get_mut(id).and_then(|agent| agent.turn.as_mut()) else { return false };
        let mut events = Events::new();
        work(turn, &mut events);
        events.into_iter().for_each(|event| self.emit(agent, event));
        true
    }

    pub fn emit(&mut self, agent: Option<&str>, event: Event) {
        let lineage = std::iter::successors(agent, |id| self.agents.get(*id)?.parent.as_deref());
        let known = lineage.filter(|id| self.agents.contains_key(*id));
        let event = known.fold(event, |event, id| Event::InAgent(id.into(), Box::new(event)));
        self.events.push_back(event);
    }

    /// The subagent that made a call, or `None` for the chat itself.
    pub fn caller_of(&self, call: &str) -> Option<String> {
        let has_it = |agent: &Subagent| agent.turn.as_ref().is_some_and(|turn| turn.call(call).is_some());
        self.agents.iter().find(|(_, agent)| has_it(agent)).map(|(id, _)| id.clone())
    }

    pub fn folder_of_call(&self, agent: Option<&str>, call: &str) -> PathBuf {
        self.turn_of(agent).and_then(|turn| turn.call(call)).map_or(&self.style.cwd, |call| &call.cwd).clone()
    }

    /// Whether the turn stands still until a subagent has finished.
    pub fn waits_for_agent(&self) -> bool {
        self.agents.values().any(|agent| agent.turn.is_some() && !agent.is_background && agent.parent.is_none())
    }

    /// The task to stop for a subagent or for a command's item. A workflow stops only as a whole.
    pub fn task_for<'a>(&'a self, id: &'a str) -> &'a str {
        let workflow = self.agents.get(id).and_then(|agent| agent.workflow.as_deref());
        workflow.or(self.shells.task_of(id)).unwrap_or(id)
    }

    /// Ends the chat's turn, and the subagents that it was waiting for.
    pub fn finish(&mut self, mut outcome: Outcome) {
        let has_workflow = !self.workflows.is_empty();
        self.end_agents(|agent| {
            agent.parent.is_none() && if agent.is_overheard { !has_workflow } else { !agent.is_background }
        });
        if let Outcome::Failed(error) = &mut outcome {
            self.notices.explain(error);
        }
        self.turn = None;
        self.events.push_back(Event::Finished(outcome));
    }

    /// Takes note that the process has gone.
    pub fn lose_background_work(&mut self) {
        (self.agents, self.shells, self.workflows) = Default::default();
        self.events.push_back(Event::BackgroundWorkLost);
    }

    /// Makes sure that a subagent which no task announced has a thread.
    pub fn meet(&mut self, id: &str, name: &str, prompt: &str) {
        if !self.agents.contains_key(id) {
            let role = if self.workflows.is_empty() { name } else { "workflow" }.into();
            self.start_agent(
                None,
                true,
                Agent {
                    id: id.into(),
                    name: name.into(),
                    role,
                    prompt: prompt.into(),
                    model: None,
                    is_background: true,
                },
            );
        }
    }

    /// Takes a call's result from a hook, for a subagent that sends no messages.
    pub fn overhear(&mut self, agent: Option<&str>, call: &str, outcome: Result<&Value, &str>) {
        if agent.and_then(|id| self.agents.get(id)).is_some_and(|agent| agent.is_overheard) {
            let (text, status, detail) = match outcome {
                Ok(detail) => (
                    detail
                        .pointer("/file/content")
                        .and_then(Value::as_str)
                        .map_or_else(|| detail.to_string(), Into::into),
                    ItemStatus::Completed,
                    detail,
                ),
                Err(error) => (error.into(), ItemStatus::Failed, &Value::Null),
            };
            self.translate(agent, |turn, events| {
                turn.complete(call, ToolResult { text, images: vec![], status, detail }, events)
            });
        }
    }

    pub fn overhear_answer(&mut self, id: &str, answer: Option<String>) {
        if self.agents.get(id).is_some_and(|agent| agent.is_overheard) {
            self.end_agent(id, Outcome::Completed, answer);
        }
    }

    fn turn_of(&self, agent: Option<&str>) -> Option<&Translator> {
        agent.map_or(self.turn.as_ref(), |id| self.agents.get(id)?.turn.as_ref())
    }

    fn task_started(&mut self, task: TaskStarted) {
        let caller = self.caller_of(&task.tool_use_id);
        let call = self.turn_of(caller.as_deref()).and_then(|turn| turn.call(&task.tool_use_id));
        match task.task_type.as_str() {
            "local_agent" => {
                let text = |field: &str| call.and_then(|call| call.input[field].as_str()).map(String::from);
                let agent = Agent {
                    prompt: text("message").unwrap_or(task.prompt),
                    model: text("model"),
                    id: task.task_id,
                    name: task.description,
                    role: task.subagent_type,
                    is_background: task.is_backgrounded.unwrap_or(true),
                };
                self.translate(caller.as_deref(), |turn, _| turn.hand_over(&task.tool_use_id));
                self.start_agent(caller, false, agent);
            }
            "local_workflow" => {
                self.workflows.push(task.task_id);
                self.events.push_back(Event::WorkflowStarted(task.description));
            }
            "local_bash" if call.is_some() => {
                self.shells.add(&task.task_id, caller, task.tool_use_id);
                if task.is_backgrounded.unwrap_or(true) {
                    self.move_to_background(&task.task_id);
                }
            }
            _ => {}
        }
    }

    fn move_to_background(&mut self, task: &str) {
        if let Some(agent) = self.agents.get_mut(task) {
            agent.is_background = true;
        } else if let Some((caller, call)) = self.shells.in_foreground(task) {
            let mut item = None;
            self.translate(caller.as_deref(), |turn, events| item = turn.let_go(&call, events));
            self.shells.move_to_background(task, item.unwrap_or(call));
        }
    }

    fn workflow_progress(&mut self, workflow: String, agents: Vec<WorkflowAgent>) {
        for WorkflowAgent { agent_id, label, state, prompt_preview, error } in agents {
            let Some(id) = agent_id else { continue };
            self.meet(&id, &label, &prompt_preview);
            self.agents.entry(id.clone()).and_modify(|agent| agent.workflow = Some(workflow.clone()));
            match state.as_str() {
                "done" => self.end_agent(&id, Outcome::Completed, None),
                "error" if error.as_ref().is_some_and(|error| error.starts_with("Stopped because")) => {
                    self.end_agent(&id, Outcome::Interrupted, None)
                }
                "error" => self.end_agent(
                    &id,
                    Outcome::Failed(TurnError::other(error.unwrap_or_else(|| "The agent failed.".into()))),
                    None,
                ),
                _ => {}
            }
        }
    }

    fn task_ended(&mut self, task: TaskEnded) {
        if let Some((caller, event)) = self.shells.end(&task) {
            return self.emit(caller.as_deref(), event);
        }
        let ended = self.workflows.extract_if(.., |workflow| *workflow == task.task_id);
        self.events.extend(ended.map(|_| Event::WorkflowEnded));
        self.end_agents(|agent| agent.workflow.as_ref() == Some(&task.task_id));
        match task.status.as_str() {
            "completed" => self.end_agent(&task.task_id, Outcome::Completed, Some(task.summary)),
            "stopped" => self.end_agent(&task.task_id, Outcome::Interrupted, None),
            _ => self.end_agent(&task.task_id, Outcome::Failed(TurnError::other(task.summary)), None),
        }
    }

    fn start_agent(&mut self, caller: Option<String>, is_overheard: bool, agent: Agent) {
        if self.turn_of(Some(&agent.id)).is_some() {
            return;
        }
        let turn = Some(Translator::new(Style { wants_json: false, ..self.style.clone() }));
        let parent = self.agents.get(&agent.id).map_or(caller, |known| known.parent.clone());
        let subagent =
            Subagent { parent: parent.clone(), turn, is_background: agent.is_background, is_overheard, workflow: None };
        self.agents.insert(agent.id.clone(), subagent);
        self.emit(parent.as_deref(), Event::AgentStarted(agent));
    }

    /// `answer` is shown if the subagent has not given it already.
    fn end_agent(&mut self, id: &str, outcome: Outcome, answer: Option<String>) {
        if self.turn_of(Some(id)).is_none() {
            return;
        }
        self.end_agents(|agent| agent.parent.as_deref() == Some(id) && !agent.is_background);
        self.translate(Some(id), |turn, events| turn.conclude(answer, events));
        self.agents.entry(id.into()).and_modify(|agent| agent.turn = None);
        self.emit(Some(id), Event::Finished(outcome));
    }

    fn end_agents(&mut self, is_over: impl Fn(&Subagent) -> bool) {
        let over: Vec<_> = self.agents.iter().filter(|(_, agent)| is_over(agent)).map(|(id, _)| id.clone()).collect();
        over.iter().for_each(|id| self.end_agent(id, Outcome::Interrupted, None));
    }
}
