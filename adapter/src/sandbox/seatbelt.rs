//! macOS: a Seatbelt profile for `sandbox-exec`. Only its text is tested.
#![cfg_attr(target_os = "linux", expect(dead_code, reason = "Linux builds it only to test the profile"))]

use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::{Access, Bounds, Network};
use crate::settings::Settings;

pub const NAME: &str = "sandbox-exec";
pub const ADVICE: &str = "It cannot start inside another sandbox. Run the adapter outside that, \
    or choose full access if that is sandbox enough.";

/// What any program needs. The services that could start a process elsewhere are left out.
const BASE: &str = r#"(version 1)
(deny default)
(allow process-exec process-fork file-read* sysctl-read user-preference-read pseudo-tty ipc-posix-sem ipc-posix-shm)
(allow signal process-info* (target same-sandbox))
(deny sysctl-read (sysctl-name-prefix "kern.procargs"))
(allow file-write-data file-ioctl (literal "/dev/null" "/dev/zero" "/dev/tty" "/dev/ptmx" "/dev/dtracehelper") (subpath "/dev/fd"))
(allow file-write* file-ioctl (require-all (regex #"^/dev/ttys[0-9]+$") (extension "com.apple.sandbox.pty")))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo" "com.apple.system.opendirectoryd.membership"
  "com.apple.bsd.dirhelper" "com.apple.system.logger" "com.apple.system.notification_center"))
"#;
const NETWORK: &str = r#"(allow network* system-socket)
(allow mach-lookup (global-name "com.apple.SecurityServer" "com.apple.trustd.agent" "com.apple.networkd" "com.apple.ocspd"
  "com.apple.SystemConfiguration.configd" "com.apple.SystemConfiguration.DNSConfiguration"))
"#;

#[derive(Clone, Deserialize, Serialize)]
pub struct Engine;

impl Engine {
    pub fn program(&self) -> &Path {
        Path::new("/usr/bin/sandbox-exec")
    }
}

pub fn engines(_: &Settings) -> Vec<Engine> {
    vec![Engine]
}

/// Seatbelt protects names that do not exist, so nothing is ever left behind.
pub fn sweep(_: &Bounds) {}

/// Becomes the sandbox, to which `finish` adds the command.
pub fn run(plan: &super::wrapper::Plan, finish: impl FnOnce(Command) -> Result<Command>) -> Result<u8> {
    let mut command = Command::new(Engine.program());
    command.args(arguments(&plan.bounds));
    Err(finish(command)?.exec()).context("cannot run sandbox-exec")
}

/// The last rule that matches wins. Paths go in as parameters, so that they stay text.
fn arguments(bounds: &Bounds) -> Vec<String> {
    let (mut profile, mut parameters) = (BASE.to_owned(), vec![]);
    if bounds.network == Network::On {
        profile += NETWORK;
    }
    for (index, (path, access)) in bounds.paths.iter().enumerate() {
        parameters.push(format!("-DP{index}={}", path.display()));
        let path = format!(r#"(param "P{index}")"#);
        profile += &match access {
            Access::Write => {
                format!("(allow file-write* (subpath {path}))\n(deny file-write-unlink (literal {path}))\n")
            }
            Access::Read => format!("(deny file-write* (subpath {path}))\n"),
            Access::Hidden => format!("(deny file-read* file-write* network-outbound (subpath {path}))\n"),
        };
    }
    [vec!["-p".into(), profile], parameters, vec!["--".into()]].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nearer_paths_come_later_and_stay_out_of_the_profile() {
        let paths = [("/w\")/.git", Access::Read), ("/w\")", Access::Write), ("/x/token", Access::Hidden)];
        let bounds = Bounds {
            paths: paths.map(|(path, access)| (path.into(), access)).into(),
            network: Network::Off,
            writable: vec![],
        };
        let arguments = arguments(&bounds);
        assert_eq!(
            arguments[1].strip_prefix(BASE).unwrap().lines().collect::<Vec<_>>(),
            [
                r#"(allow file-write* (subpath (param "P0")))"#,
                r#"(deny file-write-unlink (literal (param "P0")))"#,
                r#"(deny file-write* (subpath (param "P1")))"#,
                r#"(deny file-read* file-write* network-outbound (subpath (param "P2")))"#,
            ]
        );
        assert_eq!(arguments[2..], ["-DP0=/w\")", "-DP1=/w\")/.git", "-DP2=/x/token", "--"]);
    }
}
