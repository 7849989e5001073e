//! A throw-away home, a running adapter and a client for it.

use std::io::{BufRead, BufReader, PipeWriter, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use assert_cmd::assert::Assert;
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio_tungstenite::tungstenite::{self, Message, WebSocket};

pub const ADAPTER: &str = env!("CARGO_BIN_EXE_claude-codex");
pub const VERSION: &str = "0.163.0-alpha.10.2";
pub const MAX_MESSAGE_BYTES: usize = 64 << 20;
/// Only a failing test waits this long.
pub const PATIENCE: Duration = Duration::from_mins(1);

pub struct Home {
    folder: TempDir,
    variables: Vec<(&'static str, String)>,
}

impl Home {
    /// In `/tmp`, since a longer `TMPDIR` would move the default socket.
    pub fn new() -> Self {
        Self { folder: TempDir::new_in("/tmp").unwrap(), variables: vec![] }
    }

    /// A `~` in the value stands for this home.
    pub fn with(mut self, name: &'static str, value: &str) -> Self {
        self.variables.push((name, self.expand(value)));
        self
    }

    pub fn expand(&self, text: &str) -> String {
        text.replace('~', self.folder.path().to_str().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn socket(&self) -> PathBuf {
        self.path(".codex/app-server-control/app-server-control.sock")
    }

    pub fn is_empty(&self) -> bool {
        self.folder.path().read_dir().unwrap().next().is_none()
    }

    /// A path whose folder exists.
    pub fn place(&self, name: &str) -> PathBuf {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>, mode: u32) {
        std::fs::write(self.place(name), content).unwrap();
        std::fs::set_permissions(self.path(name), PermissionsExt::from_mode(mode)).unwrap();
    }

    /// Another process writes it: a file that was open here during any test's fork cannot be run.
    pub fn script(&self, name: &str, body: &str) {
        let mut shell = assert_cmd::Command::new("/bin/sh");
        shell.args(["-c", r#"cat > "$0" && chmod +x "$0""#]).arg(self.place(name));
        shell.write_stdin(format!("#!/bin/sh\n{body}\n")).assert().success();
    }

    pub fn link_adapter(&self, name: &str) -> PathBuf {
        std::os::unix::fs::symlink(ADAPTER, self.place(name)).unwrap();
        self.path(name)
    }

    /// Nothing is inherited, and `PATH` is `~/bin` alone.
    pub fn command_of(&self, program: impl AsRef<Path>, line: &str) -> Command {
        let mut command = Command::new(program.as_ref());
        command.args(shlex::split(&self.expand(line)).unwrap()).current_dir(self.folder.path());
        command.env_clear().env("HOME", self.folder.path()).env("PATH", self.path("bin")).envs(self.variables.clone());
        command
    }

    pub fn command(&self, line: &str) -> Command {
        self.command_of(ADAPTER, line)
    }

    pub fn run(&self, line: &str) -> Assert {
        run(self.command(line))
    }

    pub fn spawn(&self, line: &str) -> Running {
        Running::new(self.command(line))
    }

    /// Starts a listener, and returns it with the address that it prints.
    pub fn listen(&self, line: &str) -> (Running, String) {
        let mut server = self.spawn(line);
        let address = server.log_after("listening on ").split_once("://").unwrap().1.to_owned();
        (server, address)
    }

    pub fn listen_on_default_socket(&self) -> Running {
        self.listen("app-server --listen unix://").0
    }
}

pub fn run(command: Command) -> Assert {
    assert_cmd::Command::from_std(command).timeout(PATIENCE).assert()
}

/// The one line of JSON that a command printed.
pub fn printed(outcome: Assert) -> Value {
    let stdout = outcome.success().get_output().stdout.clone();
    assert_eq!(stdout.lines().count(), 1);
    serde_json::from_slice(&stdout).unwrap()
}

/// An output whose reader has gone.
pub fn closed_pipe() -> PipeWriter {
    std::io::pipe().unwrap().1
}

pub fn mode(path: &Path) -> u32 {
    path.metadata().unwrap().permissions().mode() & 0o7777
}

pub struct Running {
    child: Child,
    stdin: Option<ChildStdin>,
    stdout: Receiver<String>,
    stderr: Receiver<String>,
    /// What has been read of standard error.
    pub log: String,
}

impl Running {
    pub fn new(mut command: Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (stdout, stderr) = (lines_of(child.stdout.take().unwrap()), lines_of(child.stderr.take().unwrap()));
        Self { stdin: child.stdin.take(), child, stdout, stderr, log: String::new() }
    }

    pub fn pid(&self) -> i32 {
        self.child.id() as i32
    }

    /// Waits for a line of standard error that has this text, and returns what follows it there.
    pub fn log_after(&mut self, text: &str) -> String {
        loop {
            let line = next_line(&self.stderr).unwrap_or_else(|| panic!("no `{text}` in: {}", self.log));
            self.log.extend([&line, "\n"]);
            if let Some((_, rest)) = line.split_once(text) {
                return rest.into();
            }
        }
    }

    /// Closes standard input, and waits for the exit code.
    pub fn finish(&mut self) -> Option<i32> {
        self.stdin = None;
        self.log.extend(std::iter::from_fn(|| next_line(&self.stderr)).map(|line| line + "\n"));
        self.child.wait().unwrap().code()
    }

    pub fn signal(&mut self, signal: Signal) -> Option<i32> {
        kill(Pid::from_raw(self.pid()), signal).unwrap();
        self.finish()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn lines_of(pipe: impl Read + Send + 'static) -> Receiver<String> {
    let (sender, lines) = mpsc::channel();
    std::thread::spawn(move || BufReader::new(pipe).lines().try_for_each(|line| sender.send(line.unwrap())));
    lines
}

fn next_line(lines: &Receiver<String>) -> Option<String> {
    lines.recv_timeout(PATIENCE).inspect_err(|error| assert_eq!(*error, RecvTimeoutError::Disconnected)).ok()
}

pub trait Client {
    fn send_text(&mut self, text: &str);

    /// Returns `None` once the server has hung up.
    fn next_text(&mut self) -> Option<String>;

    fn find(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        let mut messages = std::iter::from_fn(|| self.next_text()).map(|text| serde_json::from_str(&text).unwrap());
        messages.find(is_wanted).expect("the server hung up")
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        self.send_text(&json!({ "id": method, "method": method, "params": params }).to_string());
        let mut reply = self.find(|message| message["id"] == method);
        assert_eq!(reply.get("error"), None);
        reply["result"].take()
    }

    fn initialize(&mut self) -> Value {
        self.call("initialize", json!({ "clientInfo": { "name": "test", "version": "1" } }))
    }

    fn assert_served(&mut self) {
        assert_eq!(self.call("configRequirements/read", json!({})), json!({ "requirements": null }));
    }

    /// Runs a turn in a new thread, and returns the turn as it ended.
    fn run_turn(&mut self) -> Value {
        let thread = self.call("thread/start", json!({}))["thread"]["id"].take();
        self.call("turn/start", json!({ "threadId": thread, "input": [{ "type": "text", "text": "Hello" }] }));
        self.find(|message| message["method"] == "turn/completed")["params"]["turn"].take()
    }
}

impl Client for Running {
    fn send_text(&mut self, text: &str) {
        writeln!(self.stdin.as_ref().unwrap(), "{text}").unwrap();
    }

    fn next_text(&mut self) -> Option<String> {
        next_line(&self.stdout)
    }
}

impl<S: Read + Write> Client for WebSocket<S> {
    fn send_text(&mut self, text: &str) {
        self.send(Message::text(text)).unwrap();
    }

    fn next_text(&mut self) -> Option<String> {
        Some(self.read().ok()?.into_text().unwrap().to_string())
    }
}

/// Upgrades as the App does, and shakes hands.
pub fn client_over(stream: UnixStream) -> WebSocket<UnixStream> {
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    let mut client = tungstenite::client("ws://codex-app-server/rpc", stream).unwrap().0;
    client.initialize();
    client
}

pub fn connect(socket: impl AsRef<Path>) -> WebSocket<UnixStream> {
    client_over(UnixStream::connect(socket).unwrap())
}

/// A request of exactly this length, whose id is `padded`.
pub fn padded_request(bytes: usize) -> String {
    let start = r#"{"id":"padded","method":"configRequirements/read","padding":""#;
    format!("{start}{}\"}}", "x".repeat(bytes - start.len() - 2))
}
