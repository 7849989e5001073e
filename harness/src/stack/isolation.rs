//! Keeps real programs off the network.

/// Moves this process into a network namespace that has only loopback, and says so if it cannot.
/// It must be called before any thread starts.
pub fn enter() -> anyhow::Result<()> {
    if !loopback_only()? {
        eprintln!("note: no network namespace can be made here, so the real programs can reach the network");
    }
    Ok(())
}

#[cfg(not(target_os = "linux"))]
fn loopback_only() -> anyhow::Result<bool> {
    Ok(false)
}

#[cfg(target_os = "linux")]
fn loopback_only() -> anyhow::Result<bool> {
    use anyhow::Context;
    use nix::sched::{CloneFlags, unshare};
    use std::process::{Command, Stdio};

    if unshare(CloneFlags::CLONE_NEWNET).is_err() {
        // Some systems let a user namespace be made but not used, and there is no way back out.
        let trial = Command::new("unshare").args(["--map-root-user", "--net", "true"]).stderr(Stdio::null()).status();
        let (user, group) = (nix::unistd::geteuid(), nix::unistd::getegid());
        if !trial.is_ok_and(|status| status.success())
            || unshare(CloneFlags::CLONE_NEWUSER | CloneFlags::CLONE_NEWNET).is_err()
        {
            return Ok(false);
        }
        std::fs::write("/proc/self/setgroups", "deny")?;
        std::fs::write("/proc/self/uid_map", format!("{user} {user} 1"))?;
        std::fs::write("/proc/self/gid_map", format!("{group} {group} 1"))?;
    }
    raise_loopback().context("cannot bring up loopback in the network namespace")?;
    Ok(true)
}

#[cfg(target_os = "linux")]
fn raise_loopback() -> anyhow::Result<()> {
    use nix::libc;
    use std::os::fd::AsRawFd;

    let socket = std::os::unix::net::UnixDatagram::unbound()?;
    let mut name = [0; libc::IFNAMSIZ];
    (name[0], name[1]) = (b'l' as _, b'o' as _);
    let request =
        libc::ifreq { ifr_name: name, ifr_ifru: libc::__c_anonymous_ifr_ifru { ifru_flags: libc::IFF_UP as _ } };
    // SAFETY: SIOCSIFFLAGS reads one `ifreq`, which outlives the call.
    nix::errno::Errno::result(unsafe { libc::ioctl(socket.as_raw_fd(), libc::SIOCSIFFLAGS as _, &request) })?;
    Ok(())
}
