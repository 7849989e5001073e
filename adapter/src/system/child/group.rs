//! A command's process group, which does not outlive the adapter.
//!
//! A killed adapter cannot clean up, and the kernel's parent-death signal reaches only a group's
//! leader. So one shell, the warden, is told the live groups, and kills them when its input ends.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;
use parking_lot::Mutex;

const SCRIPT: &str =
    r#"while read -r line; do groups=$line; done; for group in $groups; do kill -s KILL -- "-$group"; done"#;

static WARDEN: Mutex<Warden> = Mutex::new(Warden { shell: None, groups: BTreeSet::new() });

/// Dropping it kills the group, unless it was released.
pub struct Group {
    leader: Pid,
    is_released: bool,
}

impl Group {
    pub fn of(leader: &tokio::process::Child) -> io::Result<Self> {
        let leader = Pid::from_raw(leader.id().ok_or(io::ErrorKind::NotFound)? as i32);
        let group = Self { leader, is_released: false };
        let mut warden = WARDEN.lock();
        warden.groups.insert(leader);
        warden.brief().map_err(|error| io::Error::other(format!("cannot run /bin/sh to watch over it: {error}")))?;
        Ok(group)
    }

    pub fn signal(&self, signal: Signal) {
        // It fails only if nobody is left in the group.
        let _ = killpg(self.leader, signal);
    }

    /// Leaves alone what a finished command started in the background.
    pub fn release(mut self) {
        self.is_released = true;
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        if !self.is_released {
            self.signal(Signal::SIGKILL);
        }
        let mut warden = WARDEN.lock();
        warden.groups.remove(&self.leader);
        let _ = warden.brief();
    }
}

struct Warden {
    shell: Option<Child>,
    groups: BTreeSet<Pid>,
}

impl Warden {
    /// Starts the shell if none is listening.
    fn brief(&mut self) -> io::Result<()> {
        let line = self.groups.iter().map(|group| format!("{group} ")).collect::<String>() + "\n";
        let tell = |shell: &Child| shell.stdin.as_ref().ok_or(io::ErrorKind::BrokenPipe)?.write_all(line.as_bytes());
        if let Some(shell) = &mut self.shell {
            if tell(shell).is_ok() {
                return Ok(());
            }
            shell.wait()?;
        }
        let mut command = Command::new("/bin/sh");
        command.args(["-c", SCRIPT, "claude-codex-warden"]).env_clear().current_dir("/").process_group(0);
        tell(self.shell.insert(command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?))
    }
}
