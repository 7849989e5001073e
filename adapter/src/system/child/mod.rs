//! Runs one command, on pipes or on a terminal, and streams its output. It knows no methods.
//!
//! ```text
//! let (controls, running) = Launch::new(argv, cwd, environment).start()?;
//! let exit_code = running.finish(|output| show(output.bytes)).await;
//! ```
//!
//! The command is ended, with its process group, by [`Controls::kill`], by its timeout, and by
//! dropping either the controls or the future.

mod group;
mod input;
mod output;

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::{BoxFuture, FutureExt, pending};
use nix::sys::signal::Signal;
use pty_process::{Pty, Size};
use tokio::process::{Child, Command};
use tokio::sync::oneshot;
use tokio::time::{sleep, timeout};

use crate::client::Client;
use crate::settings::Environment;
use group::Group;
pub use input::Input;
use output::Taps;
pub use output::{Output, Stream};

/// How long output may go on after the command has exited, from processes that it left behind.
const DRAIN: Duration = Duration::from_secs(2);
/// How long a shell has to pass a hang-up on to its jobs, which have process groups of their own.
const HANG_UP: Duration = Duration::from_millis(250);
const TIMED_OUT: i32 = 124;

pub struct Launch {
    pub argv: Vec<String>,
    pub cwd: PathBuf,
    /// All of the command's variables.
    pub environment: Environment,
    pub wiring: Wiring,
    pub timeout: Option<Duration>,
    /// The bytes that each stream may report. The rest is read and dropped.
    pub output_cap: Option<usize>,
    /// The command waits whenever this client falls behind.
    pub paced_by: Option<Arc<Client>>,
}

#[derive(Clone, Copy)]
pub enum Wiring {
    NoInput,
    Pipes,
    Terminal(Size),
}

pub struct Controls {
    pub input: Option<Input>,
    terminal: Option<Pty>,
    alive: Option<oneshot::Sender<()>>,
}

pub struct Running {
    life: Life,
    taps: Taps,
    feeding: BoxFuture<'static, ()>,
    paced_by: Option<Arc<Client>>,
}

impl Launch {
    /// A command with no input, timeout or cap.
    pub fn new(argv: Vec<String>, cwd: PathBuf, environment: Environment) -> Self {
        Self { argv, cwd, environment, wiring: Wiring::NoInput, timeout: None, output_cap: None, paced_by: None }
    }

    pub fn start(self) -> io::Result<(Controls, Running)> {
        let (program, arguments) = self.argv.split_first().ok_or(io::ErrorKind::InvalidInput)?;
        let mut command = Command::new(program);
        command.args(arguments).current_dir(&self.cwd).env_clear().envs(self.environment.iter());
        let mut taps = Taps::new(self.output_cap);
        let (child, group, fed, terminal) = match self.wiring {
            Wiring::Terminal(size) => {
                let (terminal, its_end) = pty_process::open().map_err(terminal_error)?;
                terminal.resize(size).map_err(terminal_error)?;
                let (reader, writer) = duplicate(&terminal)?.into_split();
                let child = pty_process::Command::from(command).spawn(its_end).map_err(terminal_error)?;
                let group = Group::of(&child)?;
                taps.connect(Stream::Stdout, Some(reader));
                (child, group, Some(Input::feeding(writer, input::END_OF_TYPING)), Some(terminal))
            }
            wiring => {
                command.stdin(if matches!(wiring, Wiring::Pipes) { Stdio::piped() } else { Stdio::null() });
                // In a session of its own, it cannot read from or draw on the adapter's terminal.
                // SAFETY: the closure makes one system call, and neither allocates nor locks.
                unsafe { command.pre_exec(|| Ok(nix::unistd::setsid().map(drop)?)) };
                let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
                let group = Group::of(&child)?;
                taps.connect(Stream::Stdout, child.stdout.take());
                taps.connect(Stream::Stderr, child.stderr.take());
                let fed = child.stdin.take().map(|writer| Input::feeding(writer, b""));
                (child, group, fed, None)
            }
        };
        let (input, feeding) = fed.unzip();
        let (alive, killed) = oneshot::channel();
        let life = Life { child, group, killed, timeout: self.timeout, has_terminal: terminal.is_some() };
        let feeding = feeding.unwrap_or_else(|| pending().boxed());
        Ok((Controls { input, terminal, alive: Some(alive) }, Running { life, taps, feeding, paced_by: self.paced_by }))
    }
}

fn duplicate(terminal: &Pty) -> io::Result<Pty> {
    let copy: OwnedFd = terminal.as_fd().try_clone_to_owned()?;
    // SAFETY: the descriptor is open, ours alone, and that of a terminal's master side.
    unsafe { Pty::from_fd(copy) }.map_err(terminal_error)
}

fn terminal_error(error: pty_process::Error) -> io::Error {
    io::Error::other(error.to_string())
}

impl Controls {
    pub fn resize(&self, size: Size) -> io::Result<()> {
        let terminal = self.terminal.as_ref().ok_or_else(|| io::Error::other("process is not attached to a PTY"))?;
        terminal.resize(size).map_err(terminal_error)
    }

    pub fn kill(&mut self) {
        self.alive = None;
    }
}

impl Running {
    pub fn id(&self) -> Option<u32> {
        self.life.child.id()
    }

    /// Reports all output, and then returns the exit code.
    pub async fn finish(self, mut on_output: impl FnMut(Output)) -> i32 {
        let Self { mut life, mut taps, feeding, paced_by } = self;
        let relaying = async {
            loop {
                if let Some(client) = &paced_by {
                    client.caught_up().await;
                }
                taps.relay(&mut on_output).await;
            }
        };
        let code = tokio::select! {
            code = life.end() => code,
            (_, never) = async { tokio::join!(feeding, relaying) } => never,
        };
        let draining = async {
            while taps.have_more() {
                taps.relay(&mut on_output).await;
            }
        };
        if timeout(DRAIN, draining).await.is_ok() {
            life.group.release();
        }
        code
    }
}

struct Life {
    child: Child,
    group: Group,
    killed: oneshot::Receiver<()>,
    timeout: Option<Duration>,
    has_terminal: bool,
}

impl Life {
    /// Waits for the command's end, or brings it about. Returns its exit code as Codex reports it.
    async fn end(&mut self) -> i32 {
        let timed_out = tokio::select! {
            biased;
            _ = self.child.wait() => return self.code().await,
            _ = &mut self.killed => false,
            () = sleep(self.timeout.unwrap_or(Duration::MAX)) => true,
        };
        if self.has_terminal {
            self.group.signal(Signal::SIGHUP);
            let _ = timeout(HANG_UP, self.child.wait()).await;
        }
        self.group.signal(Signal::SIGKILL);
        let code = self.code().await;
        if timed_out { TIMED_OUT } else { code }
    }

    async fn code(&mut self) -> i32 {
        let Ok(status) = self.child.wait().await else { return -1 };
        let of_signal = |signal| if self.has_terminal { 1 } else { 128 + signal };
        status.code().or(status.signal().map(of_signal)).unwrap_or(-1)
    }
}
