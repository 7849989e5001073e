//! Ends a process with all that descends from it, whichever groups and sessions they are in.

use std::time::Duration;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use tokio::time::{Instant, sleep};

use super::Identity;

/// How long they have to end by themselves.
const GRACE: Duration = Duration::from_secs(1);

impl Identity {
    pub async fn end_tree(self) {
        let mut tree = vec![self];
        for signal in [Signal::SIGTERM, Signal::SIGKILL] {
            add_descendants(&mut tree);
            for process in &tree {
                let _ = kill(Pid::from_raw(process.id as i32), signal);
            }
            let since = Instant::now();
            while tree.iter().any(Self::is_running) && since.elapsed() < GRACE {
                sleep(Duration::from_millis(5)).await;
            }
        }
    }
}

/// Also drops those that have ended.
fn add_descendants(tree: &mut Vec<Identity>) {
    let (mut others, mut next) = (parents(), 0);
    tree.retain(Identity::is_running);
    while let Some(id) = tree.get(next).map(|process| process.id) {
        tree.extend(others.extract_if(.., |(_, parent)| *parent == id).filter_map(|(child, _)| Identity::of(child)));
        next += 1;
    }
}

/// Each process's id, with its parent's.
#[cfg(target_os = "linux")]
fn parents() -> Vec<(u32, u32)> {
    let with_parent = |entry: std::fs::DirEntry| {
        let id = entry.file_name().to_str()?.parse().ok()?;
        let status = std::fs::read(entry.path().join("status")).ok()?;
        let parent = status.split(|byte| *byte == b'\n').find_map(|line| line.strip_prefix(b"PPid:"))?;
        Some((id, str::from_utf8(parent).ok()?.trim().parse().ok()?))
    };
    std::fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(with_parent).collect()
}

#[cfg(not(target_os = "linux"))]
fn parents() -> Vec<(u32, u32)> {
    let listed = std::process::Command::new("/bin/ps").args(["-A", "-o", "pid=", "-o", "ppid="]).output();
    let pair = |line: &str| {
        let (id, parent) = line.trim().split_once(' ')?;
        Some((id.parse().ok()?, parent.trim().parse().ok()?))
    };
    String::from_utf8_lossy(&listed.map_or_default(|output| output.stdout)).lines().filter_map(pair).collect()
}
