//! A throw-away machine: the adapter installed as `codex`, real Claude Code and a mock model.

use std::collections::BTreeMap;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use codex_conform::model::MockModel;
use codex_conform::scenario::Reply;
use codex_conform::stack::programs::CODEX_VERSION;
use codex_conform::stack::{Scratch, Server, Stack, Target, Transport, add_real_codex, poll};
use serde_json::Value;

use crate::patiently;

pub struct Host {
    pub env: BTreeMap<String, String>,
    pub model: MockModel,
    /// What runs a command line, which follows as one more argument.
    pub interpreter: Vec<String>,
    stack: Stack,
    pub scratch: Scratch,
}

impl Host {
    /// The script is the `model` list of a scenario.
    pub async fn new(script: &[Value]) -> Result<Self> {
        let (scratch, stack) = (Scratch::new()?, Stack::new(Target::Claude, None, CODEX_VERSION)?);
        let model = MockModel::start(vec![], &scratch.workspace()).await?;
        let mut env = stack.configure(&scratch, &model.url, 0)?;
        add_real_codex(&mut env)?;
        std::os::unix::fs::symlink(&stack.command[0], scratch.bin().join("codex"))?;
        let host = Self { env, model, interpreter: vec!["/bin/sh".into(), "-c".into()], stack, scratch };
        host.script(script)?;
        Ok(host)
    }

    /// Adds to the model's script.
    pub fn script(&self, replies: &[Value]) -> Result<()> {
        self.model.extend(replies.iter().map(Reply::parse).collect::<Result<_>>()?);
        Ok(())
    }

    /// Has servers run as `nobody`, who gets the scratch folder and copies of the programs.
    pub async fn hand_to_ordinary_user(&mut self) -> Result<()> {
        self.run(
            r#"cd ../bin && cp -L codex claude-codex && cp -L claude claude-copy && mv claude-copy claude
            cp "${CODEX_REAL%/bin/codex}/codex-resources/bwrap" . && chown -hR nobody .."#,
        )
        .await?;
        let in_bin = |name| self.scratch.bin().join(name).display().to_string();
        self.env.insert("CLAUDE_CODEX_CLI".into(), in_bin("claude"));
        let as_nobody = ["/usr/bin/setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups"];
        self.stack.command = as_nobody.map(String::from).into_iter().chain([in_bin("claude-codex")]).collect();
        Ok(())
    }

    pub fn set(&mut self, name: &str, value: impl ToString) {
        self.env.insert(name.into(), value.to_string());
    }

    /// A shell command in the workspace, with nothing inherited.
    pub fn shell(&self, line: &str) -> Command {
        let mut command = Command::new(&self.interpreter[0]);
        command
            .args(&self.interpreter[1..])
            .arg(line)
            .env_clear()
            .envs(&self.env)
            .current_dir(self.scratch.workspace());
        command
    }

    /// Returns what a command printed, if it succeeds.
    pub async fn run(&self, line: &str) -> Result<String> {
        let mut command = tokio::process::Command::from(self.shell(line));
        let output = patiently(line, async { Ok(command.kill_on_drop(true).output().await?) }).await?;
        ensure!(output.status.success(), "`{line}` failed: {}", String::from_utf8_lossy(&output.stderr));
        Ok(String::from_utf8(output.stdout)?)
    }

    pub fn start(&self, transport: Transport) -> Result<Server> {
        Server::start(&self.stack, transport, &self.scratch, &self.env, 1)
    }

    /// Starts a `ws://` listener, and returns it with the URL that it prints.
    pub async fn listen(&self, address: &str) -> Result<(tokio::process::Child, String)> {
        let log = self.scratch.root().join("listener.log");
        let mut command =
            tokio::process::Command::from(self.shell(&format!("exec codex app-server --listen 'ws://{address}'")));
        let mut server = command.stderr(std::fs::File::create(&log)?).kill_on_drop(true).spawn()?;
        let url = poll(async || match (server.try_wait()?, std::fs::read_to_string(&log)?) {
            (Some(_), log) => bail!("it ended: {log}"),
            (None, log) => Ok(log.lines().find_map(|line| line.strip_prefix("listening on ")).map(String::from)),
        });
        let url = patiently("the listener", url).await?;
        Ok((server, url))
    }

    /// The content of a file in the workspace, if it exists.
    pub fn file(&self, name: &str) -> Option<String> {
        std::fs::read_to_string(self.scratch.workspace().join(name)).ok()
    }

    /// Checks that the script has run out, and that the chat's last call held these texts in order.
    pub fn ensure_model_got(&self, texts: &[&str]) -> Result<()> {
        if let Some(mismatch) = self.model.mismatch() {
            bail!(mismatch);
        }
        let call = self.model.received().into_iter().rfind(|call| !call.wants_json).context("the model got no call")?;
        let mut rest = call.text.as_str();
        for text in texts {
            rest = rest.split_once(text).with_context(|| format!("the model's last call lacks `{text}`"))?.1;
        }
        Ok(())
    }
}
