//! The task that carries out a thread's orders in Codex, and reports what happens there.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::mpsc;

use super::link::{Link, Message};
use super::translate::{Chore, Translator};
use super::{Codex, Listed, params};
use crate::backend::{Event, Outcome, Prompt, TurnOptions, Verdict};
use crate::protocol::TurnError;

const FORGOTTEN: &str = "Codex's record of this chat is gone, so it does not remember the earlier turns.";
const FELL_BEHIND: &str = "Codex sent more than could be passed on, so its turn was stopped.";

pub enum Order {
    Start(Prompt, Box<TurnOptions>),
    Steer(Prompt),
    Whisper(String),
    Adjust(Value),
    Interrupt,
    StopTask(String),
    Decide(String, Verdict),
}

/// Codex's answer to starting, resuming or forking a thread.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Opened {
    pub thread: Named,
    pub model: String,
    pub reasoning_effort: Option<String>,
}

#[derive(Deserialize)]
pub struct Named {
    pub id: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Terminal {
    item_id: String,
    process_id: String,
}

pub struct Driver {
    codex: Arc<Codex>,
    session: Option<String>,
    events: mpsc::Sender<Event>,
    thread: Option<Thread>,
}

/// A thread that Codex has loaded.
struct Thread {
    link: Arc<Link>,
    inbox: mpsc::Receiver<Message>,
    opened: Opened,
    /// What Codex takes only as it loads a thread.
    terms: Value,
    translator: Translator,
}

pub fn is_gone(fault: &anyhow::Error) -> bool {
    fault.to_string().starts_with("no rollout found")
}

impl Driver {
    pub fn new(codex: Arc<Codex>, session: Option<String>, events: mpsc::Sender<Event>) -> Self {
        Self { codex, session, events, thread: None }
    }

    pub async fn run(mut self, mut orders: mpsc::Receiver<Order>) {
        loop {
            // Codex can neither steer nor stop a turn before it has announced it.
            let is_starting = self.thread.as_ref().is_some_and(|thread| thread.translator.awaits_turn);
            let inbox =
                futures_util::future::OptionFuture::from(self.thread.as_mut().map(|thread| thread.inbox.recv()));
            tokio::select! {
                biased;
                () = self.events.closed() => break,
                Some(order) = orders.recv(), if !is_starting => self.obey(order).await,
                Some(message) = inbox => match message {
                    Some(message) => self.pass_on(message).await,
                    None => self.lose_thread().await,
                },
            }
        }
        self.leave().await;
    }

    async fn emit(&self, event: Event) {
        // Nobody listens once the thread has stopped us.
        let _ = self.events.send(event).await;
    }

    async fn obey(&mut self, order: Order) {
        if let Order::Start(prompt, options) = order {
            if let Err(fault) = self.start(prompt, &options).await {
                let message = self.codex.settings.environment.redact(&format!("{fault:#}"));
                self.emit(Event::Finished(Outcome::Failed(TurnError::other(message)))).await;
            }
            return;
        }
        let Some(thread) = &mut self.thread else { return };
        let own = thread.opened.thread.id.clone();
        match order {
            // One that comes too late stays unread, and so goes with the next turn.
            Order::Steer(prompt) => {
                let Some(turn) = thread.translator.turn_of(&own) else { return };
                let _ = thread.link.order("turn/steer", params::steer(&own, turn, prompt)).await;
            }
            Order::Whisper(text) => drop(thread.link.order("thread/inject_items", params::whisper(&own, &text)).await),
            Order::Adjust(mut change) => {
                let Some(turn) = thread.translator.turn_of(&own) else { return };
                (change["turnId"], change["threadId"]) = (turn.into(), own.into());
                if let Err(fault) = thread.link.order("turn/settings/update", change).await {
                    self.emit(Event::Notice(format!("Codex goes on with this turn's earlier settings: {fault}"))).await;
                }
            }
            Order::Interrupt => thread.interrupt(&own).await,
            Order::StopTask(agent) if thread.translator.threads().any(|id| id == agent) => {
                thread.interrupt(&agent).await
            }
            Order::StopTask(item) => {
                for id in thread.translator.threads() {
                    thread.end_commands(id, std::slice::from_ref(&item)).await;
                }
            }
            Order::Decide(request, verdict) => {
                thread
                    .translator
                    .answer(&request, verdict)
                    .into_iter()
                    .for_each(|(id, result)| thread.link.answer(id, result));
            }
            Order::Start(..) => {}
        }
    }

    async fn start(&mut self, prompt: Prompt, options: &TurnOptions) -> Result<()> {
        let own = options.codex.as_ref().context("the turn is not set up for Codex")?;
        let terms = params::terms(options, own);
        // Codex cannot load an ephemeral thread again.
        let is_stale = |thread: &Thread| thread.link.ending().is_some() || thread.terms != terms && !own.is_ephemeral;
        if self.thread.as_ref().is_some_and(is_stale) {
            self.leave().await;
            self.emit(Event::BackgroundWorkLost).await;
        }
        let thread = match self.thread.take() {
            Some(thread) => thread,
            None => self.load(params::opening(options, own, terms.clone()), terms).await?,
        };
        let Thread { link, opened, translator, .. } = self.thread.insert(thread);
        ensure!(!self.events.is_closed(), "the turn was stopped");
        match prompt.is_compaction {
            true => link.order("thread/compact/start", json!({ "threadId": opened.thread.id })).await?,
            false => link.order("turn/start", params::turn(prompt, options, own, opened)).await?,
        }
        translator.expect_turn(&options.tools);
        // Codex keeps a thread from its first turn on.
        let id = opened.thread.id.clone();
        if self.session.replace(id.clone()).as_ref() != Some(&id) {
            self.emit(Event::Session(id)).await;
        }
        Ok(())
    }

    async fn load(&self, mut params: Value, terms: Value) -> Result<Thread> {
        let (link, mut resumed) = (self.codex.link().await?, None);
        if let Some(session) = &self.session {
            link.clear(session);
            (params["threadId"], params["excludeTurns"]) = (session.as_str().into(), true.into());
            match link.call("thread/resume", params.clone()).await {
                Err(fault) if is_gone(&fault) => self.emit(Event::Notice(FORGOTTEN.into())).await,
                outcome => resumed = Some(outcome?),
            }
        }
        let opened: Opened = match resumed {
            Some(opened) => opened,
            None => link.call("thread/start", params).await?,
        };
        let id = &opened.thread.id;
        Ok(Thread { inbox: link.follow(id), translator: Translator::new(id), link, opened, terms })
    }

    async fn pass_on(&mut self, message: Message) {
        let Some(thread) = &mut self.thread else { return };
        let events = thread.translator.translate(message);
        for chore in std::mem::take(&mut thread.translator.chores) {
            match chore {
                Chore::Follow(agent) => thread.link.follow_too(&agent, &thread.opened.thread.id),
                Chore::EndCommands { thread: id, items } => thread.end_commands(&id, &items).await,
            }
        }
        for event in events {
            self.emit(event).await;
        }
    }

    async fn lose_thread(&mut self) {
        let Some(Thread { link, translator, opened, .. }) = &self.thread else { return };
        let had_turn = translator.awaits_turn || translator.turn_of(&opened.thread.id).is_some();
        let reason = link.ending().unwrap_or_else(|| FELL_BEHIND.into());
        self.leave().await;
        self.emit(Event::BackgroundWorkLost).await;
        if had_turn {
            self.emit(Event::Finished(Outcome::Failed(TurnError::other(reason)))).await;
        }
    }

    /// Ends all that runs in the thread and in its subagents', and lets Codex unload them.
    async fn leave(&mut self) {
        let Some(Thread { link, translator, opened, .. }) = self.thread.take() else { return };
        for id in translator.threads() {
            let is_starting = translator.awaits_turn && id == opened.thread.id;
            // Without an id, it stops whichever turn is starting.
            if let Some(turn) = translator.turn_of(id).or(is_starting.then_some("")) {
                let _ = link.order("turn/interrupt", json!({ "threadId": id, "turnId": turn })).await;
            }
            for method in ["thread/backgroundTerminals/clean", "thread/unsubscribe"] {
                let _ = link.order(method, json!({ "threadId": id })).await;
            }
            link.clear(id);
        }
    }
}

impl Thread {
    /// It fails only if the turn has just ended, which is then reported.
    async fn interrupt(&self, thread: &str) {
        if let Some(turn) = self.translator.turn_of(thread) {
            let _ = self.link.order("turn/interrupt", json!({ "threadId": thread, "turnId": turn })).await;
        }
    }

    async fn end_commands(&self, thread: &str, items: &[String]) {
        let listed =
            self.link.call::<Listed<Terminal>>("thread/backgroundTerminals/list", json!({ "threadId": thread })).await;
        for terminal in
            listed.into_iter().flat_map(|listed| listed.data).filter(|terminal| items.contains(&terminal.item_id))
        {
            let params = json!({ "threadId": thread, "processId": terminal.process_id });
            let _ = self.link.order("thread/backgroundTerminals/terminate", params).await;
        }
    }
}
