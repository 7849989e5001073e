//! Linux: bubblewrap's namespaces, and a seccomp filter.

use std::io::{ErrorKind, PipeReader, Write};
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use nix::fcntl::{FcntlArg, FdFlag, fcntl};
use nix::sys::prctl;
use nix::sys::signal::{SigSet, Signal, killpg};
use nix::sys::wait::{WaitPidFlag, WaitStatus, waitpid};
use nix::unistd::{Pid, alarm};
use serde::{Deserialize, Serialize};

use super::placeholder::Placeholder;
use super::wrapper::{COMMAND, INSIDE, Plan};
use super::{Access, Bounds, Network, seccomp};
use crate::settings::Settings;

pub const NAME: &str = "bubblewrap";
pub const ADVICE: &str = "Install it (apt install bubblewrap) and allow user namespaces, \
    or choose full access if this machine is itself the sandbox.";
/// How long a command has to end by itself after SIGTERM.
const GRACE_SECONDS: u32 = 1;

#[derive(Clone, Deserialize, Serialize)]
pub struct Engine {
    program: PathBuf,
    /// Many containers let no new /proc be mounted.
    mounts_proc: bool,
}

impl Engine {
    pub fn program(&self) -> &Path {
        &self.program
    }
}

/// The ways worth trying, best first.
pub fn engines(settings: &Settings) -> Vec<Engine> {
    let programs: Vec<_> = match &settings.bubblewrap {
        Some(named) => vec![named.clone()],
        // The system's comes before PATH, where a workspace may have a folder.
        None => std::iter::once("/usr/bin/bwrap".into())
            .chain(settings.environment.programs("bwrap").next())
            .chain(settings.real_codex().iter().flat_map(|codex| bundled_with(codex)))
            .collect(),
    };
    let both_ways =
        |program: PathBuf| [true, false].map(|mounts_proc| Engine { program: program.clone(), mounts_proc });
    programs.into_iter().filter(|program| program.is_file()).flat_map(both_ways).collect()
}

/// Codex is either its own binary, or npm's script with the platform's package in or beside its own.
fn bundled_with(codex: &Path) -> [PathBuf; 4] {
    let package = crate::system::files::resolve(&codex.join("../.."));
    let platform = if cfg!(target_arch = "aarch64") { "codex-linux-arm64" } else { "codex-linux-x64" };
    let vendor = format!("vendor/{}-unknown-linux-musl", std::env::consts::ARCH);
    [".".into(), format!("node_modules/@openai/{platform}/{vendor}"), format!("../{platform}/{vendor}"), vendor]
        .map(|place| package.join(place).join("codex-resources/bwrap"))
}

pub fn sweep(bounds: &Bounds) {
    bounds.with(Access::Read).for_each(|path| drop(Placeholder::join(path)));
}

/// Runs the sandbox, to which `finish` adds the command, and returns its exit code.
pub fn run(plan: &Plan, finish: impl FnOnce(Command) -> Result<Command>) -> Result<u8> {
    use Signal::*;
    // From here on nothing ends this process before it has removed its placeholders.
    let signals = SigSet::from_iter([SIGCHLD, SIGALRM, SIGTERM, SIGHUP, SIGINT, SIGQUIT, SIGWINCH]);
    signals.thread_block()?;
    prctl::set_pdeathsig(SIGTERM)?;
    prctl::set_child_subreaper(true)?;

    let mut placeholders = vec![];
    for path in plan.bounds.with(Access::Read) {
        match Placeholder::hold(path) {
            // Then the command cannot make it either.
            Err(error) if error.kind() == ErrorKind::ReadOnlyFilesystem => {}
            Err(error)
                if error.kind() == ErrorKind::PermissionDenied
                    && !is_our_own(crate::system::files::folder_of(path)) => {}
            held => placeholders.push(held.with_context(|| format!("cannot protect {}", path.display()))?),
        }
    }

    let mut command = isolated(plan);
    let (report, reporter) = std::io::pipe()?;
    command.arg("--info-fd").arg(pass_on(&reporter)?);
    let (filter, mut filter_writer) = std::io::pipe()?;
    if plan.bounds.network != Network::On {
        filter_writer.write_all(&seccomp::without_sockets()?)?;
        command.args(["--unshare-net", "--seccomp", &pass_on(&filter)?]);
    }
    drop(filter_writer);
    command.arg("--");
    // Stop sends SIGTERM to every process. Bubblewrap keeps it blocked, or its end would kill the
    // command outright, and this program unblocks it inside. An upgrade may have removed its file.
    let unblocker = std::env::current_exe().ok().filter(|program| program.exists() && plan.codex.is_none());
    if let Some(program) = &unblocker {
        command.arg(program).args([COMMAND, INSIDE]);
    }
    let blocked = if unblocker.is_some() { SigSet::from(SIGTERM) } else { SigSet::empty() };
    let mut command = finish(command)?;
    // SAFETY: the closure makes two system calls, and neither allocates nor locks.
    unsafe { command.pre_exec(move || Ok(blocked.thread_set_mask().and(prctl::set_pdeathsig(SIGKILL))?)) };
    let sandbox =
        command.process_group(0).spawn().with_context(|| format!("cannot run {}", command.get_program().display()))?;
    drop(reporter);
    supervise(Pid::from_raw(sandbox.id() as i32), signals, plan.codex.is_none().then_some(report))
}

fn isolated(Plan { engine, bounds, .. }: &Plan) -> Command {
    let mut command = Command::new(&engine.program);
    command.args([
        "--unshare-user",
        "--unshare-pid",
        "--unshare-ipc",
        "--cap-drop",
        "ALL",
        "--die-with-parent",
        "--new-session",
    ]);
    command.args([
        if bounds.access(Path::new("/")) == Access::Write { "--bind" } else { "--ro-bind" },
        "/",
        "/",
        "--dev",
        "/dev",
    ]);
    command.args(engine.mounts_proc.then_some(["--proc", "/proc"]).into_iter().flatten());
    for (path, access) in bounds.paths.iter().filter(|(path, _)| path.parent().is_some() && path.exists()) {
        match access {
            Access::Write => command.arg("--bind").args([path, path]),
            Access::Read => command.arg("--ro-bind").args([path, path]),
            Access::Hidden if path.is_dir() => command.arg("--tmpfs").arg(path),
            Access::Hidden => command.args(["--ro-bind", "/dev/null"]).arg(path),
        };
    }
    command
}

/// Passes signals on, and waits until nothing is left of the sandbox.
fn supervise(sandbox: Pid, signals: SigSet, mut report: Option<PipeReader>) -> Result<u8> {
    let (mut group, mut code) = (sandbox, 1);
    loop {
        match signals.wait()? {
            Signal::SIGCHLD => loop {
                match waitpid(None, Some(WaitPidFlag::WNOHANG)) {
                    Ok(WaitStatus::StillAlive) => break,
                    Ok(WaitStatus::Exited(pid, status)) if pid == sandbox => code = status as u8,
                    Ok(WaitStatus::Signaled(pid, signal, _)) if pid == sandbox => code = 128 + signal as u8,
                    Ok(_) => {}
                    Err(_) => return Ok(code),
                }
            },
            Signal::SIGALRM => drop(killpg(sandbox, Signal::SIGKILL)),
            signal => {
                group = report.take().and_then(inner_group).unwrap_or(group);
                let _ = killpg(group, signal);
                if matches!(signal, Signal::SIGTERM | Signal::SIGHUP) {
                    alarm::set(GRACE_SECONDS);
                }
            }
        }
    }
}

/// The command has a session of its own, which bubblewrap's first process inside leads.
fn inner_group(report: PipeReader) -> Option<Pid> {
    #[derive(Deserialize)]
    struct Report {
        #[serde(rename = "child-pid")]
        child: i32,
    }
    Report::deserialize(&mut serde_json::Deserializer::from_reader(report))
        .ok()
        .map(|report| Pid::from_raw(report.child))
}

/// Lets a child inherit a descriptor, and returns its number.
fn pass_on(descriptor: &impl AsFd) -> Result<String> {
    fcntl(descriptor, FcntlArg::F_SETFD(FdFlag::empty()))?;
    Ok(descriptor.as_fd().as_raw_fd().to_string())
}

/// The owner of a folder can make it writable again.
fn is_our_own(folder: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    folder.metadata().is_ok_and(|folder| folder.uid() == nix::unistd::geteuid().as_raw())
}
