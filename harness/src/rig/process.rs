//! What the kernel says about processes. It needs Linux's `/proc`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use nix::unistd::Pid;

/// What a server uses itself, with its launchers and helpers but without Claude Code.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub cpu: Duration,
    pub rss_mib: f64,
    pub peak_rss_mib: f64,
    pub descriptors: usize,
}

impl Usage {
    pub fn of(server: Pid, claude: Option<&Path>) -> Result<Self> {
        let claudes = claude.map(running).transpose()?.unwrap_or_default();
        let parents: Vec<_> = all()?.filter_map(|pid| Some((pid, field(pid, "PPid")?))).collect();
        let children = |of: Pid| {
            let is_own = |(pid, parent): &&(Pid, i32)| *parent == of.as_raw() && !claudes.contains(pid);
            parents.iter().filter(is_own).map(|(pid, _)| *pid).collect::<Vec<_>>()
        };
        let mut total = Self::of_one(server).context("the server has ended")?;
        let mut pending = children(server);
        while let Some(pid) = pending.pop() {
            let usage = Self::of_one(pid).unwrap_or_default();
            total.cpu += usage.cpu;
            total.rss_mib += usage.rss_mib;
            total.peak_rss_mib += usage.peak_rss_mib;
            total.descriptors += usage.descriptors;
            pending.extend(children(pid));
        }
        Ok(total)
    }

    fn of_one(pid: Pid) -> Option<Self> {
        let mib = |name| field(pid, name).map(|kib| f64::from(kib) / 1024.0);
        let descriptors = std::fs::read_dir(entry(pid, "fd")).ok()?.count();
        Some(Self { cpu: cpu_time(pid)?, rss_mib: mib("VmRSS")?, peak_rss_mib: mib("VmHWM")?, descriptors })
    }
}

pub fn ensure_supported() -> Result<()> {
    ensure!(cfg!(target_os = "linux"), "this command watches processes through /proc, so it needs Linux");
    Ok(())
}

/// The processes of a program that work within a folder, whoever their parent is by now.
pub fn running_in(program: &Path, folder: &Path) -> Result<Vec<Pid>> {
    let is_within = |pid: &Pid| entry(*pid, "cwd").read_link().is_ok_and(|cwd| cwd.starts_with(folder));
    Ok(running(program)?.into_iter().filter(is_within).collect())
}

fn running(program: &Path) -> Result<Vec<Pid>> {
    let program = program.canonicalize()?;
    Ok(all()?.filter(|pid| entry(*pid, "exe").read_link().is_ok_and(|exe| exe == program)).collect())
}

fn all() -> Result<impl Iterator<Item = Pid>> {
    let entries = std::fs::read_dir("/proc").context("cannot read /proc")?;
    Ok(entries.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok().map(Pid::from_raw)))
}

fn entry(pid: Pid, name: &str) -> PathBuf {
    format!("/proc/{pid}/{name}").into()
}

fn field(pid: Pid, name: &str) -> Option<i32> {
    let status = std::fs::read_to_string(entry(pid, "status")).ok()?;
    status.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(':')?.split_whitespace().next()?.parse().ok())
}

/// `/proc` counts in steps of 10 ms, which is too coarse for a fast server.
#[cfg(target_os = "linux")]
fn cpu_time(pid: Pid) -> Option<Duration> {
    use nix::libc;

    let (mut clock, mut time) = (0, libc::timespec { tv_sec: 0, tv_nsec: 0 });
    // SAFETY: each call writes one value, which outlives it.
    let is_read = unsafe {
        libc::clock_getcpuclockid(pid.as_raw(), &mut clock) == 0 && libc::clock_gettime(clock, &mut time) == 0
    };
    is_read.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

#[cfg(not(target_os = "linux"))]
fn cpu_time(_: Pid) -> Option<Duration> {
    None
}
