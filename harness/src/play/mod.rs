//! Plays a scenario against a stack, and keeps what happened.

pub(crate) mod connection;
mod probes;
mod steps;
mod variables;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use base64::prelude::{BASE64_STANDARD, Engine};

use crate::bridge::MockBridge;
use crate::check::{Check, Failure};
use crate::model::MockModel;
use crate::scenario::{Backend, Ending, FileContent, Scenario};
use crate::stack::{BRIDGE_URL, Scratch, Server, Stack, Target, Transport};
use crate::traffic::Entry;
use connection::{Connection, Log};
use variables::Variables;
pub use variables::matches;

#[derive(Clone, Copy)]
pub struct Options {
    pub transport: Transport,
    /// How long any one step may wait.
    pub timeout: Duration,
}

impl Default for Options {
    fn default() -> Self {
        Self { transport: Transport::Stdio, timeout: Duration::from_secs(10) }
    }
}

pub struct Played {
    pub traffic: Vec<Entry>,
    /// Why the steps did not run to their end.
    pub failure: Option<Failure>,
    pub stderr: String,
    /// Texts that differ from run to run or between targets, each with the variable that stands for it.
    pub names: Vec<(String, String)>,
}

struct Player<'a> {
    stack: &'a Stack,
    options: Options,
    env: BTreeMap<String, String>,
    model: MockModel,
    variables: Variables,
    log: Log,
    /// The last one is the current one.
    connections: Vec<Connection>,
    connections_made: usize,
    servers: BTreeMap<String, Server>,
    stderr_files: Vec<PathBuf>,
    /// What the current step is waiting for.
    awaited: String,
    scratch: Scratch,
}

/// Fails only if the scenario cannot be set up.
pub async fn play(scenario: &Scenario, stack: &Stack, mut options: Options) -> Result<Played> {
    if options.transport == Transport::Stdio && scenario.needs_socket() {
        options.transport = Transport::Unix;
    }
    let scratch = Scratch::new()?;
    write_files(scenario, &scratch)?;
    let backend =
        if matches!(stack.target, Target::Codex | Target::CodexProxy) { Backend::Codex } else { Backend::Claude };
    let replies =
        scenario.model.iter().filter(|reply| stack.target.plays_script() && reply.is_for(backend)).cloned().collect();
    let model = MockModel::start(replies, &scratch.workspace()).await?;

    let paths = [("workspace", scratch.workspace()), ("home", scratch.home()), ("scratch", scratch.root().into())];
    let mut names: Vec<_> = paths.map(|(name, path)| (name.to_owned(), path.display().to_string())).into();
    names.push(("model_url".into(), model.url.clone()));
    names.extend(stack.target.names().map(|(name, text)| (name.to_owned(), text.to_owned())));
    let mut variables = Variables::default();
    names.iter().for_each(|(name, text)| variables.set(name, text.as_str()));
    let mut env = stack.configure(&scratch, &model.url, scenario.header.retries)?;
    if scenario.header.real_programs.is_some() && stack.claude.is_some() {
        crate::stack::add_real_codex(&mut env)?;
    }
    let bridge = MockBridge::start(stack.target, &model.url, scratch.root()).await;
    env.extend(bridge.iter().map(|bridge| (BRIDGE_URL.into(), bridge.url())));
    names.extend(bridge.iter().map(|bridge| ("bridge_url".into(), bridge.url())));
    env.extend(scenario.header.env.iter().map(|(name, value)| (name.clone(), variables.fill_text(value))));

    let arguments = scenario.header.arguments.iter().map(|word| variables.fill_text(word));
    let stack = &Stack { command: stack.command.iter().cloned().chain(arguments).collect(), ..stack.clone() };

    let mut player = Player {
        stack,
        options,
        env,
        model,
        variables,
        log: Log::default(),
        connections: vec![],
        connections_made: 0,
        servers: BTreeMap::new(),
        stderr_files: vec![],
        awaited: String::new(),
        scratch,
    };
    let outcome = player.play_all(scenario).await;
    let violation = bridge.and_then(|bridge| bridge.violation()).map(|violation| anyhow!(violation));
    let failure = violation.or(outcome.err()).map(|error| Failure {
        check: Check::Step,
        line: Some(player.log.line),
        message: format!("{error:#}"),
    });
    let stderr = player.stderr_files.iter().filter_map(|file| std::fs::read(file).ok()).flatten().collect::<Vec<_>>();
    Ok(Played { traffic: player.log.traffic, failure, stderr: String::from_utf8_lossy_owned(stderr), names })
}

impl Player<'_> {
    async fn play_all(&mut self, scenario: &Scenario) -> Result<()> {
        let timeout = self.options.timeout;
        let timed_out = |player: &Self| anyhow!("timed out after {timeout:?} waiting for {}", player.awaited);
        for step in &scenario.steps {
            self.log.line = step.line;
            let outcome = tokio::time::timeout(timeout, self.step(&step.action)).await;
            outcome.map_err(|_| timed_out(self))??;
        }
        let outcome = tokio::time::timeout(timeout, self.end_servers(Ending::Stop, None)).await;
        outcome.map_err(|_| timed_out(self))??;
        self.model.mismatch().map_or(Ok(()), |mismatch| Err(anyhow!(mismatch)))
    }

    /// `how` is what the traffic notes about each connection's end.
    async fn end_servers(&mut self, ending: Ending, how: Option<&str>) -> Result<()> {
        self.awaited = "the reply to a last request".into();
        self.connections.sort_by(|a, b| a.name.cmp(&b.name));
        for connection in &mut self.connections {
            connection.drain(&mut self.log).await?;
        }
        self.awaited = "the server to end".into();
        if ending == Ending::Kill {
            for server in self.servers.values_mut() {
                server.kill().await?;
            }
        }
        for connection in self.connections.drain(..) {
            if let Some(how) = how {
                connection.end(&mut self.log, how);
            }
        }
        for server in std::mem::take(&mut self.servers).values_mut() {
            server.stop().await?;
        }
        Ok(())
    }
}

fn write_files(scenario: &Scenario, scratch: &Scratch) -> Result<()> {
    for (name, content) in &scenario.header.files {
        let path =
            name.strip_prefix("~/").map_or_else(|| scratch.workspace().join(name), |name| scratch.home().join(name));
        let bytes = match content {
            FileContent::Text(text) => text.clone().into_bytes(),
            FileContent::Binary { base64 } => {
                BASE64_STANDARD.decode(base64).with_context(|| format!("{}: {name}", scenario.file()))?
            }
        };
        std::fs::create_dir_all(path.parent().unwrap_or(&path))?;
        std::fs::write(path, bytes)?;
    }
    Ok(())
}
