//! Plays a schedule. Requests do not wait for their replies, and any of them may be refused.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::Duration;

use anyhow::{Context, Result};
use futures_util::FutureExt;
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::{Value, json};

use super::history::Saved;
use super::schedule::{Action, Schedule, Step};
use crate::play::Options;
use crate::play::connection::{Connection, Log};
use crate::rig::{Rig, process, prompt, result_of, shake_hands, text, within};
use crate::scenario::Ending;
use crate::stack::{Server, Transport};
use crate::traffic::{Direction, Kind};

pub(super) struct Player<'a> {
    pub rig: Rig<'a>,
    pub log: Log,
    pub options: Options,
    server: Option<Server>,
    pub clients: BTreeMap<usize, Client>,
    connections_made: usize,
    pub threads: Vec<String>,
    /// The latest turn of each thread that any client has heard of.
    turns: BTreeMap<String, String>,
    /// How much of the traffic has been taken in.
    noted: usize,
}

pub(super) struct Client {
    pub connection: Connection,
    number: usize,
    /// The ids of its requests that have no reply yet.
    pub awaited: BTreeSet<String>,
    /// The ids of the server's requests that it has not answered, even if they are resolved by now.
    asked: VecDeque<Value>,
}

impl<'a> Player<'a> {
    pub fn new(rig: Rig<'a>, mut options: Options) -> Self {
        if options.transport == Transport::Stdio {
            options.transport = Transport::Unix;
        }
        let (log, clients, threads, turns) = Default::default();
        Self { rig, log, options, server: None, clients, connections_made: 0, threads, turns, noted: 0 }
    }

    pub async fn play(&mut self, schedule: &Schedule) -> Result<Saved> {
        for step in &schedule.steps {
            self.log.line += 1;
            within(self.options.timeout, &format!("{:?}", step.action), self.step(step)).await?;
            self.listen(step.listen).await?;
        }
        self.log.line += 1;
        self.wind_down(schedule.ending).await
    }

    async fn step(&mut self, &Step { client, thread: pick, action, .. }: &Step) -> Result<()> {
        // The latest threads, so that a new one gets its share of the steps.
        let thread = self.threads.iter().rev().cycle().nth(pick).cloned().unwrap_or_default();
        let turn = self.turns.get(&thread).map_or("unknown", String::as_str).to_owned();
        let mut message = prompt(&thread, &format!("Message {}", self.log.line));
        match action {
            Action::Start(policy) => {
                let started = self.call(client, "thread/start", self.rig.thread(policy)).await?;
                self.threads.push(text(&started["thread"]["id"]).into());
                // A thread is kept only once it has had a turn.
                message["threadId"] = started["thread"]["id"].clone();
                self.request(client, "turn/start", message).await?;
            }
            Action::Turn => self.request(client, "turn/start", message).await?,
            Action::Steer => {
                message["expectedTurnId"] = turn.into();
                self.request(client, "turn/steer", message).await?;
            }
            Action::Interrupt => {
                self.request(client, "turn/interrupt", json!({ "threadId": thread, "turnId": turn })).await?
            }
            Action::Answer(decision) => self.answer(decision).await?,
            Action::Request(method) => self.request(client, method, json!({ "threadId": thread })).await?,
            Action::Release => self.rig.model.release(),
            Action::Disconnect => {
                if let Some(client) = self.clients.remove(&client) {
                    client.connection.end(&mut self.log, "disconnected");
                }
            }
            Action::KillClaude => {
                // It may have ended since it was listed.
                let _ = self.claudes()?.iter().cycle().nth(pick).map(|claude| kill(*claude, Signal::SIGKILL));
            }
            Action::Restart(ending) => {
                self.end_server(ending).await?;
                // As a client would, or most of the later steps would find no thread loaded.
                for thread in self.threads.clone() {
                    self.request(client, "thread/resume", json!({ "threadId": thread })).await?;
                }
            }
        }
        Ok(())
    }

    /// Starts the server and connects, if need be.
    async fn client(&mut self, slot: usize) -> Result<(&mut Client, &mut Log)> {
        if !self.clients.contains_key(&slot) {
            let server = match &mut self.server {
                Some(server) => server,
                none => none.insert(self.rig.start(self.options.transport)?),
            };
            self.connections_made += 1;
            let number = self.connections_made;
            let mut connection = Connection::new(slot.to_string(), number, server.connect().await?);
            shake_hands(&mut connection, &mut self.log).await?;
            self.clients.insert(slot, Client { connection, number, awaited: BTreeSet::new(), asked: VecDeque::new() });
        }
        Ok((self.clients.get_mut(&slot).context("the client is gone")?, &mut self.log))
    }

    pub async fn call(&mut self, slot: usize, method: &str, params: Value) -> Result<Value> {
        let (client, log) = self.client(slot).await?;
        result_of(&mut client.connection, log, method, params).await
    }

    pub async fn request(&mut self, slot: usize, method: &str, params: Value) -> Result<()> {
        let (client, log) = self.client(slot).await?;
        let id = format!("{}-{}", log.line, log.traffic.len());
        client.awaited.insert(id.clone());
        client.connection.send(log, json!({ "id": id, "method": method, "params": params })).await
    }

    /// Each client answers the oldest request that it has left open, so that answers race and come late.
    pub async fn answer(&mut self, decision: &str) -> Result<()> {
        for client in self.clients.values_mut() {
            if let Some(id) = client.asked.pop_front() {
                client.connection.send(&mut self.log, json!({ "id": id, "result": { "decision": decision } })).await?;
            }
        }
        Ok(())
    }

    /// Lets some time pass, and takes in what has come.
    pub async fn listen(&mut self, time: Duration) -> Result<()> {
        if !time.is_zero() {
            tokio::time::sleep(time).await;
        }
        for client in self.clients.values_mut() {
            client.connection.claim(&mut self.log, |_| false).now_or_never().transpose()?;
        }
        for entry in self.log.traffic[self.noted..].iter().filter(|entry| entry.dir == Direction::Out) {
            let Some(client) = self.clients.values_mut().find(|client| client.number == entry.conn) else { continue };
            let (id, params) = (&entry.msg["id"], &entry.msg["params"]);
            match Kind::of(&entry.msg) {
                Kind::Reply => drop(client.awaited.remove(text(id))),
                Kind::Request => client.asked.push_back(id.clone()),
                _ if entry.msg["method"] == "turn/started" => {
                    self.turns.insert(text(&params["threadId"]).into(), text(&params["turn"]["id"]).into());
                }
                _ => {}
            }
        }
        self.noted = self.log.traffic.len();
        Ok(())
    }

    pub async fn end_server(&mut self, ending: Ending) -> Result<()> {
        let Some(mut server) = self.server.take() else { return Ok(()) };
        match ending {
            Ending::Kill => server.kill().await?,
            Ending::Stop => server.stop().await?,
        }
        for mut client in std::mem::take(&mut self.clients).into_values() {
            // What the server sent with its last breath counts as acknowledged too.
            let _ = client.connection.claim(&mut self.log, |_| false).await;
            client.connection.end(&mut self.log, &format!("server ended: {ending:?}"));
        }
        Ok(())
    }

    pub fn claudes(&self) -> Result<Vec<Pid>> {
        self.rig.stack.claude.as_ref().map_or(Ok(vec![]), |claude| process::running_in(claude, self.rig.scratch.root()))
    }
}
