//! What each kind of step does.

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Map, Value, json};

use super::connection::{Connection, Log};
use super::{Player, matches, probes};
use crate::scenario::{Action, Ending, MAIN_SERVER, Saves};
use crate::stack::Server;
use crate::traffic::Kind;

/// The results that give `$thread` and `$turn` their values.
const REMEMBERED: [(&str, &str, &str); 5] = [
    ("thread/start", "thread", "/thread/id"),
    ("thread/resume", "thread", "/thread/id"),
    ("thread/fork", "thread", "/thread/id"),
    ("turn/start", "turn", "/turn/id"),
    ("review/start", "turn", "/turn/id"),
];

impl Player<'_> {
    pub(super) async fn step(&mut self, action: &Action) -> Result<()> {
        match action {
            Action::Connect { connect, server, client, capabilities, handshake } => {
                self.connect(connect, server).await?;
                if *handshake {
                    self.shake_hands(client.as_deref(), capabilities.clone()).await?;
                }
            }
            Action::Use { r#use } => {
                let connection = self.take_connection(r#use)?;
                self.connections.push(connection);
            }
            Action::Disconnect { disconnect } => {
                self.awaited = "the reply to a last request".into();
                let mut connection = self.take_connection(disconnect)?;
                connection.drain(&mut self.log).await?;
                connection.end(&mut self.log, "disconnected");
            }
            Action::Restart { restart } => {
                self.end_servers(
                    *restart,
                    Some(if *restart == Ending::Kill { "server killed" } else { "server stopped" }),
                )
                .await?;
            }
            Action::Thread { thread, save } => {
                let result = self.call_for_result("thread/start", with(json!({ "cwd": "$workspace" }), thread)).await?;
                self.wait_for(&"thread/started".into(), Some(&json!({ "thread": { "id": "$thread" } }))).await?;
                self.check_and_save(&result, &None, save)?;
            }
            Action::Turn { turn, params, until, expect, save } => {
                let input = if turn.is_array() { turn.clone() } else { json!([{ "type": "text", "text": turn }]) };
                self.call_for_result("turn/start", with(json!({ "threadId": "$thread", "input": input }), params))
                    .await?;
                let found = self
                    .wait_for(
                        &until.as_str().into(),
                        Some(&json!({ "threadId": params.get("threadId").unwrap_or(&"$thread".into()) })),
                    )
                    .await?;
                self.check_and_save(&found, expect, save)?;
            }
            Action::Call { call, params, expect, error, save, then } => {
                let reply = self.call(call, params.as_ref()).await?;
                let (part, pattern) = if error.is_some() { ("error", error) } else { ("result", expect) };
                self.check_and_save(
                    reply.get(part).with_context(|| format!("expected a reply with `{part}`, but got {reply}"))?,
                    pattern,
                    save,
                )?;
                self.wait_for_all(then.clone()).await?;
            }
            Action::Send { send } => {
                let message = self.variables.fill(send)?;
                let (connection, log) = self.current("the server to take a message".into()).await?;
                connection.send(log, message).await?;
            }
            Action::Await { r#await, r#where, accepting, expect, save } => {
                let found = self.wait(r#await, r#where.as_ref(), *accepting).await?;
                self.check_and_save(&found, expect, save)?;
            }
            Action::Answer { answer, as_error } => {
                let answer =
                    if answer.is_string() { json!({ "decision": answer }) } else { self.variables.fill(answer)? };
                let (connection, log) = self.current("a request from the server".into()).await?;
                let id = connection.next_request(log).await?;
                connection.send(log, json!({ "id": id, (if *as_error { "error" } else { "result" }): answer })).await?;
            }
            Action::Release {} => self.model.release(),
            Action::ModelGot { model_got } => probes::model_got(&self.model, model_got, &self.variables)?,
            Action::File { file, is } => {
                probes::file_is(&self.path(file), is.as_ref().map(|text| self.variables.fill_text(text)))?
            }
            Action::Shell { shell } => {
                self.awaited = "the script to end".into();
                probes::shell(&self.variables.fill_text(shell), &self.scratch.workspace(), &self.env).await?;
            }
            Action::Racing { racing } => self.log.racing = racing.clone(),
            Action::AwaitFile { await_file } => {
                self.awaited = format!("the file {await_file}");
                probes::await_file(&self.path(await_file)).await?;
            }
            Action::AwaitExit { await_exit } => {
                self.awaited = format!("the process in {await_exit} to end");
                probes::await_exit(&self.path(await_exit)).await?;
            }
        }
        Ok(())
    }

    async fn connect(&mut self, name: &str, server: &str) -> Result<()> {
        if !self.servers.contains_key(server) {
            let started = Server::start(
                self.stack,
                self.options.transport,
                &self.scratch,
                &self.env,
                self.stderr_files.len() + 1,
            )?;
            self.stderr_files.push(started.stderr_file.clone());
            self.servers.insert(server.into(), started);
        }
        self.awaited = "the server to listen".into();
        let link = self.servers.get_mut(server).context("the server is gone")?.connect().await?;
        self.connections_made += 1;
        self.connections.push(Connection::new(name.into(), self.connections_made, link));
        Ok(())
    }

    async fn shake_hands(&mut self, client: Option<&str>, capabilities: Option<Value>) -> Result<()> {
        self.awaited = "the reply to initialize".into();
        let connection = self.connections.last_mut().context("there is no connection")?;
        connection.hides_handshake = true;
        let params = json!({
            "clientInfo": { "name": client.unwrap_or("conform"), "version": "1" },
            "capabilities": capabilities.unwrap_or(json!({ "experimentalApi": true })),
        });
        let reply = connection.call(&mut self.log, "initialize", Some(params), true).await?;
        ensure!(reply.get("result").is_some(), "initialize failed: {reply}");
        connection.send(&mut self.log, json!({ "method": "initialized" })).await?;
        // A server may count a connection among its audience only after it has replied.
        connection.drain(&mut self.log).await
    }

    /// The current connection. If there is none, one named `main` is made.
    async fn current(&mut self, awaited: String) -> Result<(&mut Connection, &mut Log)> {
        if self.connections.is_empty() {
            self.connect("main", MAIN_SERVER).await?;
            self.shake_hands(None, None).await?;
        }
        self.awaited = awaited;
        Ok((self.connections.last_mut().context("there is no connection")?, &mut self.log))
    }

    fn take_connection(&mut self, name: &str) -> Result<Connection> {
        let index = self.connections.iter().position(|connection| connection.name == name);
        Ok(self.connections.remove(index.with_context(|| format!("no connection named `{name}` is open"))?))
    }

    async fn call(&mut self, method: &str, params: Option<&Value>) -> Result<Value> {
        let params = params.map(|params| self.variables.fill(params)).transpose()?;
        if method == "turn/start" {
            self.model.note_new_turn();
        }
        let (connection, log) = self.current(format!("the reply to {method}")).await?;
        let reply = connection.call(log, method, params, false).await?;
        for (_, name, pointer) in REMEMBERED.iter().filter(|(source, ..)| *source == method) {
            reply["result"].pointer(pointer).inspect(|value| self.variables.set(name, (*value).clone()));
        }
        Ok(reply)
    }

    async fn call_for_result(&mut self, method: &str, params: Value) -> Result<Value> {
        match self.call(method, Some(&params)).await? {
            Value::Object(mut reply) if reply.contains_key("result") => Ok(reply["result"].take()),
            reply => bail!("{method} failed: {reply}"),
        }
    }

    async fn wait_for(&mut self, wanted: &Value, pattern: Option<&Value>) -> Result<Value> {
        self.wait(wanted, pattern, false).await
    }

    /// Returns the params of a message with this method, or the whole reply with this id.
    async fn wait(&mut self, wanted: &Value, pattern: Option<&Value>, accepting: bool) -> Result<Value> {
        let pattern = pattern.map(|pattern| self.variables.fill(pattern)).transpose()?;
        let content = |message: &Value| match Kind::of(message) {
            Kind::Reply => (message["id"] == *wanted).then(|| message.clone()),
            _ => (message["method"] == *wanted).then(|| message["params"].clone()),
        };
        let is_wanted = |message: &Value| {
            content(message).is_some_and(|found| pattern.iter().all(|pattern| matches(pattern, &found)))
        };
        let awaited =
            pattern.iter().fold(wanted.as_str().map_or(format!("reply {wanted}"), Into::into), |text, pattern| {
                format!("{text} with {pattern}")
            });
        let (connection, log) = self.current(awaited).await?;
        let is_to_accept = |message: &Value| {
            accepting && message["method"].as_str().is_some_and(|method| method.ends_with("/requestApproval"))
        };
        let message = loop {
            match connection.claim(log, |message| is_wanted(message) || is_to_accept(message)).await? {
                message if is_wanted(&message) => break message,
                asked => connection.send(log, json!({ "id": asked["id"], "result": { "decision": "accept" } })).await?,
            }
        };
        if Kind::of(&message) == Kind::Request {
            self.variables.set("request", message["id"].clone());
        }
        Ok(content(&message).unwrap_or_default())
    }

    /// Waits for a message with each of these methods, in any order.
    async fn wait_for_all(&mut self, mut methods: Vec<String>) -> Result<()> {
        while !methods.is_empty() {
            let (connection, log) = self.current(methods.join(" and ")).await?;
            let place = |message: &Value| methods.iter().position(|method| message["method"] == *method);
            let found = place(&connection.claim(log, |message| place(message).is_some()).await?);
            found.map(|index| methods.remove(index));
        }
        Ok(())
    }

    fn check_and_save(&mut self, found: &Value, pattern: &Option<Value>, saves: &Saves) -> Result<()> {
        if let Some(pattern) = pattern.as_ref().map(|pattern| self.variables.fill(pattern)).transpose()? {
            ensure!(matches(&pattern, found), "expected {pattern}\n but got {found}");
        }
        self.variables.save(saves, found)
    }

    fn path(&self, name: &str) -> std::path::PathBuf {
        self.scratch.workspace().join(self.variables.fill_text(name))
    }
}

fn with(mut usual: Value, fields: &Map<String, Value>) -> Value {
    fields.iter().for_each(|(name, value)| usual[name] = value.clone());
    usual
}
