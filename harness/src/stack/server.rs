//! One running server.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Stdio;
use std::sync::LazyLock;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use nix::sys::signal::{Signal, kill, killpg};
use nix::unistd::Pid;
use regex::Regex;
use tokio::net::{TcpStream, UnixStream};
use tokio::process::{Child, Command};

use super::{Link, Scratch, Stack, Transport};

static ADDRESS: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"ws://(127\.0\.0\.1:[1-9]\d*)\D").unwrap());

/// Short, since it adds to the start-up time that `bench` measures.
const LISTEN_INTERVAL: Duration = Duration::from_micros(200);

pub struct Server {
    child: Child,
    group: Pid,
    transport: Transport,
    socket: PathBuf,
    pub stderr_file: PathBuf,
}

impl Server {
    /// `number` keeps apart the servers that share a scratch folder.
    pub fn start(
        stack: &Stack,
        transport: Transport,
        scratch: &Scratch,
        env: &BTreeMap<String, String>,
        number: usize,
    ) -> Result<Self> {
        let socket = scratch.root().join(format!("run/{number}.sock"));
        let stderr_file = scratch.root().join(format!("server-{number}.stderr"));
        let mut command = Command::new(&stack.command[0]);
        command.args(&stack.command[1..]).arg("app-server");
        match transport {
            Transport::Stdio => command.stdin(Stdio::piped()).stdout(Stdio::piped()),
            Transport::Unix => command
                .args(["--listen", &format!("unix://{}", socket.display())])
                .stdin(Stdio::null())
                .stdout(Stdio::null()),
            Transport::Ws => command.args(["--listen", "ws://127.0.0.1:0"]).stdin(Stdio::null()).stdout(Stdio::null()),
        };
        command.env_clear().envs(env).current_dir(scratch.workspace()).stderr(std::fs::File::create(&stderr_file)?);
        let child = command.process_group(0).spawn().with_context(|| format!("cannot start {}", stack.command[0]))?;
        let group = Pid::from_raw(child.id().context("the server has no process id")? as i32);
        Ok(Self { child, group, transport, socket, stderr_file })
    }

    pub fn id(&self) -> Pid {
        self.group
    }

    /// Waits for the server to listen. The caller sets the time limit.
    pub async fn connect(&mut self) -> Result<Link> {
        if self.transport == Transport::Stdio {
            let pipes = self.child.stdout.take().zip(self.child.stdin.take());
            return pipes
                .map(|(reader, writer)| Link::over_lines(reader, writer))
                .context("stdio carries only one connection");
        }
        poll_every(LISTEN_INTERVAL, async || {
            if let Some(status) = self.child.try_wait()? {
                bail!("the server ended before it listened ({status})");
            }
            if let Ok(stream) = UnixStream::connect(&self.socket).await {
                return Link::over_websocket("ws://localhost/rpc", stream).await.map(Some);
            }
            let stderr = std::fs::read_to_string(&self.stderr_file)?;
            let Some(found) = ADDRESS.captures(&stderr) else { return Ok(None) };
            let stream = TcpStream::connect(&found[1]).await?;
            stream.set_nodelay(true)?;
            Link::over_websocket(&format!("ws://{}", &found[1]), stream).await.map(Some)
        })
        .await
    }

    /// Asks the server to end, and waits. On stdio the closing of its input has asked already.
    pub async fn stop(&mut self) -> Result<()> {
        if self.transport != Transport::Stdio && self.child.id().is_some() {
            kill(self.group, Signal::SIGTERM)?;
        }
        self.child.wait().await?;
        Ok(())
    }

    /// Kills the server, and any launcher that stands before it.
    pub async fn kill(&mut self) -> Result<()> {
        if self.child.id().is_some() {
            killpg(self.group, Signal::SIGKILL)?;
        }
        self.child.wait().await?;
        Ok(())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // Until it is reaped, its id cannot have gone to another process.
        if self.child.id().is_some() {
            let _ = killpg(self.group, Signal::SIGKILL);
        }
    }
}

/// Tries until there is an answer, for things that send no event. The caller sets the time limit.
pub async fn poll<T>(attempt: impl AsyncFnMut() -> Result<Option<T>>) -> Result<T> {
    poll_every(Duration::from_millis(2), attempt).await
}

async fn poll_every<T>(interval: Duration, mut attempt: impl AsyncFnMut() -> Result<Option<T>>) -> Result<T> {
    loop {
        if let Some(answer) = attempt().await? {
            return Ok(answer);
        }
        // Tokio's own timer rounds up to milliseconds.
        tokio::task::spawn_blocking(move || std::thread::sleep(interval)).await?;
    }
}
