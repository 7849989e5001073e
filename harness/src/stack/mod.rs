//! The programs under test, and the place where they run.

pub mod isolation;
mod link;
pub mod programs;
mod route;
mod scratch;
mod server;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

pub use link::Link;
pub use scratch::Scratch;
pub use server::{Server, poll};

/// The name of the mock model's provider in Codex's configuration.
const CODEX_PROVIDER: &str = "mock-provider";
pub const BRIDGE_URL: &str = "CLAUDE_CODEX_HTTP_BASE_URL";
const BUBBLEWRAP: &str = "CLAUDE_CODEX_BWRAP";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Target {
    /// The adapter, on mock-claude
    #[value(alias = "adapter")]
    Mock,
    /// The adapter, on real Claude Code
    Claude,
    /// Real Codex
    Codex,
    /// The adapter's codex-proxy backend, on real Codex
    CodexProxy,
    /// The adapter's own mock backend, without any Claude Code
    MockRoute,
    /// The adapter's agent-http backend, on a mock of that bridge
    AgentHttp,
    /// The adapter's agentapi backend, on a mock of that bridge
    Agentapi,
    /// The adapter's claude-p backend, on mock-claude as npm's program
    ClaudePNpm,
    /// The adapter's claude-p backend, on mock-claude as PyPI's program
    ClaudePPypi,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Transport {
    Stdio,
    Unix,
    Ws,
}

/// A server, and what stands behind it.
#[derive(Clone, Debug)]
pub struct Stack {
    pub target: Target,
    /// The program and the arguments that come before `app-server`.
    pub command: Vec<String>,
    /// The Claude Code that the server is given, if it needs one.
    pub claude: Option<PathBuf>,
}

impl Target {
    pub fn name(self) -> &'static str {
        match self {
            Self::Mock => "mock",
            Self::Claude => "claude",
            Self::Codex => "codex",
            Self::CodexProxy => "codex-proxy",
            Self::MockRoute => "mock-route",
            Self::AgentHttp => "agent-http",
            Self::Agentapi => "agentapi",
            Self::ClaudePNpm => "claude-p-npm",
            Self::ClaudePPypi => "claude-p-pypi",
        }
    }

    /// Both Claudes share one golden file, which is what shows that the mock is faithful.
    pub fn golden_file(self, scenario: &str) -> String {
        match self {
            Self::Codex => format!("{scenario}.codex.txt"),
            _ => format!("{scenario}.txt"),
        }
    }

    /// The names that differ between targets, which scenarios and golden files have as variables.
    pub fn names(self) -> [(&'static str, &'static str); 3] {
        let [model, other_model, provider] = match self {
            // Codex compacts a chat that moves between two models of its catalogue.
            Self::Codex => ["gpt-5.5", "other-model", CODEX_PROVIDER],
            Self::CodexProxy => ["gpt-5.5", "other-model", "claude-code"],
            _ => ["sonnet", "opus", "claude-code"],
        };
        [("model", model), ("other_model", other_model), ("provider", provider)]
    }
}

impl Stack {
    /// `command` takes the place of the target's own server. `codex` is a version or a path.
    pub fn new(target: Target, command: Option<&str>, codex: &str) -> Result<Self> {
        let command = match (command, target) {
            (Some(line), _) => parse_command(line)?,
            (None, Target::Codex) => vec![programs::codex(codex)?.display().to_string()],
            (None, _) => vec![programs::ours("claude-codex")?.display().to_string()],
        };
        let claude = match target {
            Target::Mock | Target::CodexProxy | Target::ClaudePNpm | Target::ClaudePPypi => {
                Some(programs::ours("mock-claude")?)
            }
            Target::Claude => Some(programs::claude()?),
            Target::Codex | Target::MockRoute | Target::AgentHttp | Target::Agentapi => None,
        };
        Ok(Self { target, command, claude })
    }

    /// Points the stack at the mock model, and returns its whole environment.
    pub fn configure(&self, scratch: &Scratch, model_url: &str, retries: u32) -> Result<BTreeMap<String, String>> {
        let mut env = scratch.environment();
        if self.target == Target::Codex {
            set_up_codex(Path::new(&self.command[0]), scratch, model_url, retries)?;
            return Ok(env);
        }
        // What the machine happens to have installed must not change a result.
        let missing = [("CLAUDE_CODEX_CLI", "no-claude"), ("CODEX_REAL", "no-codex"), (BUBBLEWRAP, "no-bwrap")];
        env.extend(missing.map(|(name, program)| (name.into(), scratch.bin().join(program).display().to_string())));
        env.extend(self.target.route().map(|route| ("CLAUDE_CODEX_RUNTIME_TYPE".into(), route.runtime.into())));
        if matches!(self.target, Target::AgentHttp | Target::Agentapi) {
            // Until a mock takes its place, no bridge of the machine's may be reached.
            env.insert(BRIDGE_URL.into(), model_url.into());
            env.insert("CLAUDE_CODEX_HTTP_POLL_MS".into(), "10".into());
        }
        if self.target == Target::CodexProxy {
            add_real_codex(&mut env)?;
            set_up_codex(Path::new(&env["CODEX_REAL"]), scratch, model_url, retries)?;
        }
        let Some(claude) = &self.claude else { return Ok(env) };
        // A server that looks on PATH must find this one, never the machine's own.
        std::os::unix::fs::symlink(claude, scratch.bin().join("claude"))?;
        if let Some(dialect) = self.target.name().strip_prefix("claude-p-") {
            std::os::unix::fs::symlink(claude, scratch.bin().join("claude-p"))?;
            env.insert("MOCK_CLAUDE_P".into(), dialect.into());
        }
        let settings = [
            ("CLAUDE_CODEX_CLI", claude.display().to_string()),
            ("ANTHROPIC_BASE_URL", model_url.into()),
            ("ANTHROPIC_API_KEY", "key-for-the-mock-model".into()),
            ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1".into()),
            ("CLAUDE_CODE_MAX_RETRIES", retries.to_string()),
        ];
        env.extend(settings.map(|(name, value)| (name.to_owned(), value)));
        Ok(env)
    }
}

/// Gives the adapter the pinned Codex, and lets it find a sandbox.
pub fn add_real_codex(env: &mut BTreeMap<String, String>) -> Result<()> {
    env.remove(BUBBLEWRAP);
    env.insert("CODEX_REAL".into(), programs::codex(programs::CODEX_VERSION)?.display().to_string());
    Ok(())
}

/// The server runs elsewhere with another PATH, so the program and any file it is given are found here.
fn parse_command(line: &str) -> Result<Vec<String>> {
    let mut words = shlex::split(line).context("--command has a quote that is never closed")?;
    ensure!(!words.is_empty(), "--command is empty");
    words[0] = programs::find(&words[0])?.display().to_string();
    for word in words.iter_mut().skip(1).filter(|word| Path::new(word).is_file()) {
        *word = std::path::absolute(&*word)?.display().to_string();
    }
    Ok(words)
}

fn set_up_codex(program: &Path, scratch: &Scratch, model_url: &str, retries: u32) -> Result<()> {
    // Codex warns each client on a machine that has no bubblewrap of its own.
    if let Some(bubblewrap) = programs::bundled_bubblewrap(program) {
        std::os::unix::fs::symlink(bubblewrap, scratch.bin().join("bwrap"))?;
    }
    Ok(std::fs::write(scratch.codex_home().join("config.toml"), codex_config(scratch, model_url, retries))?)
}

fn codex_config(scratch: &Scratch, model_url: &str, retries: u32) -> String {
    let [(_, model), ..] = Target::Codex.names();
    format!(
        r#"model = "{model}"
model_provider = "{CODEX_PROVIDER}"
tools.update_plan.enabled = true
features.plugins = false
features.shell_snapshot = false
analytics.enabled = false

[model_providers.{CODEX_PROVIDER}]
name = "Mock"
base_url = "{model_url}/v1"
request_max_retries = 0
stream_max_retries = {retries}

[projects.{workspace:?}]
trust_level = "trusted"
"#,
        workspace = scratch.workspace()
    )
}
