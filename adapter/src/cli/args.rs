//! Which commands are ours, and their flags.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::{Args, CommandFactory, Parser, Subcommand, ValueEnum};
use clap_complete::Shell;

use crate::settings::programs::{MODE_LINK, PROGRAM};
use crate::transport::{AccessFlags, Listen};

const EXAMPLES: &str = "\
To get going:
  claude-codex install    Make the Codex App find the adapter
  claude-codex doctor     Check the set-up

Every other command goes to the real Codex: CODEX_REAL, else the next `codex` on PATH.
Linked as `codex`, the adapter keeps only `app-server` and `--version` for itself.
Settings come from the environment and from ~/.claude-codex/runtime.env.";

/// Serves the Codex app-server protocol and runs its chats on Claude Code
#[derive(Parser)]
#[command(name = PROGRAM, bin_name = PROGRAM, version, after_help = EXAMPLES)]
pub struct Cli {
    #[command(flatten)]
    pub overrides: Overrides,
    #[command(subcommand)]
    pub command: Command,
}

/// [`route`] leaves all but `app-server` to Codex when the program is linked under its name.
#[derive(Subcommand)]
pub enum Command {
    /// Serve the protocol
    AppServer(Box<AppServer>),
    /// Make the Codex App find the adapter as `codex`
    ///
    /// Shows its plan and asks. It links `codex` and `claude-codex-mode` in ~/.local/bin, or in
    /// CODEX_INSTALL_DIR. A real Codex there is renamed, and still gets every other command.
    Install(Consent),
    /// Undo `install`, and put back what was there
    ///
    /// Chats and settings are kept.
    Uninstall(Consent),
    /// Check the set-up, and say how to fix what is wrong
    ///
    /// Exits with 1 if a check fails. It calls no model and prints no secret.
    Doctor {
        /// Print the report as JSON
        #[arg(long)]
        json: bool,
    },
    /// Show or change the backend and the default model, and start or stop a bridge
    ///
    /// `claude-codex-mode` is short for it.
    Mode(super::mode::Mode),
    /// Bring in Claude Code's terminal sessions and the TypeScript adapter's chats
    ///
    /// It changes none of them, and imports none twice. Exits with 1 if a chat cannot be imported.
    Import {
        /// List the chats and change nothing
        #[arg(long)]
        dry_run: bool,
    },
    /// Show how to continue each chat with `claude --resume`
    Sessions {
        /// Part of a chat's title or id
        text: Option<String>,
    },
    /// Print a shell's completion script
    #[command(alias = "completions")]
    Completion { shell: Shell },
}

#[derive(Args)]
pub struct Consent {
    /// Go ahead without asking
    #[arg(short, long)]
    pub yes: bool,
    /// Show the plan and change nothing
    #[arg(long)]
    pub dry_run: bool,
}

/// Not global flags: clap would keep only those of the innermost command.
#[derive(Args)]
pub struct Overrides {
    /// Override a key of Codex's configuration; the value is TOML, or else text
    #[arg(short, long, value_name = "KEY=VALUE")]
    config: Vec<String>,
    /// Short for -c features.FEATURE=true
    #[arg(long, value_name = "FEATURE")]
    enable: Vec<String>,
    /// Short for -c features.FEATURE=false
    #[arg(long, value_name = "FEATURE")]
    disable: Vec<String>,
    #[arg(long, hide = true)]
    strict_config: bool,
}

impl Overrides {
    pub fn flags(&self) -> impl Iterator<Item = String> {
        let enabled = self.enable.iter().map(|feature| format!("features.{feature}=true"));
        let disabled = self.disable.iter().map(|feature| format!("features.{feature}=false"));
        self.config.iter().cloned().chain(enabled).chain(disabled)
    }
}

#[derive(Args)]
pub struct AppServer {
    #[command(flatten)]
    overrides: Overrides,
    /// Where to serve: stdio://, unix://, unix://PATH or ws://HOST:PORT
    #[arg(long, value_name = "URL", default_value = "stdio://")]
    pub listen: Listen,
    #[command(flatten)]
    pub access: AccessFlags,
    /// Answer the App's launch probe and exit
    #[arg(long)]
    pub print_startup_config: bool,
    #[command(flatten)]
    without_effect: WithoutEffect,
    #[command(subcommand)]
    pub tool: Option<Tool>,
}

/// Flags that clients pass, and that mean nothing for Claude.
#[derive(Args)]
struct WithoutEffect {
    #[arg(long, hide = true, conflicts_with = "listen")]
    stdio: bool,
    #[arg(long, hide = true)]
    analytics_default_enabled: bool,
    #[arg(long, hide = true)]
    startup_sign_out: bool,
    #[arg(long, hide = true)]
    startup_client_info: Option<String>,
    #[arg(long, hide = true)]
    cloud_skills_snapshot: Option<PathBuf>,
    #[arg(long, hide = true)]
    code_mode_host: Option<String>,
}

#[derive(Subcommand)]
pub enum Tool {
    /// Pipe standard input and output to the Unix socket
    Proxy {
        /// The socket, if not the default one
        #[arg(long, value_name = "PATH")]
        sock: Option<PathBuf>,
        #[command(flatten)]
        overrides: Overrides,
    },
    /// Manage the server on the default Unix socket
    Daemon {
        action: DaemonAction,
        #[command(flatten)]
        overrides: Overrides,
    },
}

impl AppServer {
    /// The overrides of this command and of its tool, in order.
    pub fn flags(&self) -> impl Iterator<Item = String> {
        let of_tool =
            self.tool.iter().map(|(Tool::Proxy { overrides, .. } | Tool::Daemon { overrides, .. })| overrides);
        self.overrides.flags().chain(of_tool.flat_map(Overrides::flags))
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum DaemonAction {
    /// Report the running server, or fail if there is none
    Version,
    /// Start a server in the background, unless one is running
    Start,
    /// Stop the server, and wait until it has ended
    Stop,
    /// Stop, then start
    Restart,
}

#[derive(Debug, PartialEq)]
pub enum Route {
    Adapter,
    Version,
    Codex,
}

fn is_run_as(name: &str, arguments: &[OsString]) -> bool {
    arguments.first().is_some_and(|program| Path::new(program).ends_with(name))
}

/// `claude-codex-mode …` is short for `claude-codex mode …`.
pub fn spell_out_link(arguments: &mut Vec<OsString>) {
    if is_run_as(MODE_LINK, arguments) {
        arguments.insert(1, "mode".into());
    }
}

/// Looks past the overrides for the command. Codex's own flags are too many to parse.
pub fn route(arguments: &[OsString]) -> Route {
    const WITH_VALUE: [&str; 4] = ["-c", "--config", "--enable", "--disable"];
    let mut words = arguments.iter().skip(1).map(|word| word.to_str().unwrap_or_default());
    let mut next_command = || loop {
        match words.next()? {
            word if WITH_VALUE.contains(&word) => drop(words.next()),
            word if word == "--strict-config" || WITH_VALUE.iter().any(|flag| word.starts_with(flag)) => {}
            word => return Some(word),
        }
    };
    match (next_command(), next_command()) {
        (Some("app-server"), Some(tool)) if tool.starts_with("generate-") => Route::Codex,
        (Some("app-server"), _) => Route::Adapter,
        (Some("--version" | "-V"), _) => Route::Version,
        _ if is_run_as("codex", arguments) => Route::Codex,
        _ if is_run_as(MODE_LINK, arguments) => Route::Adapter,
        (Some(word), _)
            if matches!(word, "--help" | "-h" | "help") || Cli::command().find_subcommand(word).is_some() =>
        {
            Route::Adapter
        }
        _ if arguments.is_empty() => Route::Adapter,
        _ => Route::Codex,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn routes_by_the_first_command() {
        for (line, expected) in [
            ("codex -c a=1 --config=b=2 -cc=3 --enable x app-server --listen unix://", Route::Adapter),
            ("codex -c app-server exec", Route::Codex),
            ("codex exec app-server", Route::Codex),
            ("codex app-server -c a=1 generate-ts", Route::Codex),
            ("codex --remote ws://127.0.0.1:1", Route::Codex),
            ("codex", Route::Codex),
            ("/bin/codex --help", Route::Codex),
            ("/bin/claude-codex --help", Route::Adapter),
            ("claude-codex doctor --json", Route::Adapter),
            ("claude-codex completions zsh", Route::Adapter),
            ("claude-codex login", Route::Codex),
            ("claude-codex-mode login", Route::Adapter),
            ("codex -c a=1 -V", Route::Version),
        ] {
            assert_eq!(route(&line.split(' ').map(Into::into).collect::<Vec<_>>()), expected, "{line}");
        }
    }
}
