//! Settings: declared once, parsed once, and the source of their reference page.

pub mod env_file;
mod environment;
pub mod programs;
mod unknown;
mod value;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use secrecy::SecretString;
use tracing::level_filters::LevelFilter;

pub use environment::{Environment, is_credential, looks_secret};
use value::{Clearable, SettingValue, Words};
pub use value::{Effort, HttpUrl, ModelEntry, Runtime, WsAuth, from_home};

macro_rules! settings {
    ($($(#[doc = $doc:literal])+ $visibility:vis $field:ident: $type:ty = ($name:literal, $default:literal);)*) => {
        pub struct Settings {
            /// What child processes start from.
            pub environment: Environment,
            $($(#[doc = $doc])+ $visibility $field: $type,)*
        }

        impl Settings {
            const NAMES: &[&str] = &[$($name),*];

            fn parse(environment: Environment) -> Result<Self> {
                Ok(Self { $($field: read(&environment, $name, $default)?,)* environment })
            }

            /// Each variable whose value is invalid, with what is wrong.
            pub fn faults(environment: &Environment) -> Vec<(&'static str, anyhow::Error)> {
                let faults = [$(read::<$type>(environment, $name, $default).err().map(|fault| ($name, fault))),*];
                faults.into_iter().flatten().collect()
            }

            #[cfg(test)]
            fn reference() -> Vec<[&'static str; 4]> {
                vec![$([$name, <$type>::ACCEPTS, $default, concat!($($doc),+)]),*]
            }
        }
    };
}

settings! {
    /// The Claude Code program: a path, or a name to find on `PATH`.
    pub claude: PathBuf = ("CLAUDE_CODEX_CLI", "claude");
    /// The real Codex, which gets every command but `app-server`. Unset, the next `codex` on `PATH`.
    pub named_codex: Option<PathBuf> = ("CODEX_REAL", "");
    /// The bubblewrap that confines commands on Linux. Unset, the system's, else the one that real Codex comes with.
    pub bubblewrap: Option<PathBuf> = ("CLAUDE_CODEX_BWRAP", "");
    /// Codex's folder. Unset, `~/.codex`.
    codex_home: Option<PathBuf> = ("CODEX_HOME", "");
    /// The adapter's folder. Unset, `claude-codex-adapter` in Codex's folder.
    home: Option<PathBuf> = ("CLAUDE_CODEX_HOME", "");
    /// The model of new threads, unless a client has saved another.
    pub default_model: String = ("CLAUDE_CODEX_DEFAULT_MODEL", "sonnet");
    /// The effort of threads that name none. A model without that level runs the closest one below.
    pub default_effort: Effort = ("CLAUDE_CODEX_DEFAULT_EFFORT", "medium");
    /// The model of a client's title and summary threads, when they name one of OpenAI's.
    summary_model: Option<String> = ("CLAUDE_CODEX_SUMMARY_MODEL", "");
    /// Stands in for `CLAUDE_CODEX_SUMMARY_MODEL` when that is unset.
    title_model: String = ("CLAUDE_CODEX_TITLE_MODEL", "haiku");
    /// The Claude models of the picker. Unset, those that Claude Code reports.
    pub models: Vec<ModelEntry> = ("CLAUDE_CODEX_MODELS", "");
    /// The model that Claude Code runs for an id of the picker.
    pub model_aliases: BTreeMap<String, String> = ("CLAUDE_CODEX_MODEL_ALIASES", "{}");
    /// The effort that Claude Code runs for one that a client names.
    pub effort_aliases: BTreeMap<String, Effort> = ("CLAUDE_CODEX_EFFORT_ALIASES", "{}");
    /// More folders, between commas or colons, in which a model router keeps a config folder for each model.
    pub router_roots: Option<String> = ("CLAUDE_CONFIG_DIRS", "");
    /// Stands in for `CLAUDE_CONFIG_DIRS` when that is unset.
    pub router_root: Option<String> = ("CLAUDE_ROUTER_DIR", "");
    /// A JSON file of [profiles](models.md#profiles), which give each model a Claude Code of its own.
    pub profiles_file: Option<PathBuf> = ("CLAUDE_CODEX_MODEL_PROFILES_FILE", "");
    /// The same JSON, in place of the file.
    pub inline_profiles: Option<SecretString> = ("CLAUDE_CODEX_MODEL_PROFILES", "");
    /// The [Codex models](backends.md#codex-models) of the picker. Unset, those of Codex's model catalogue file.
    pub codex_models: Vec<String> = ("CLAUDE_CODEX_CODEX_MODELS", "");
    /// Keep Codex's models out of the picker and refuse a chat on one, unless `codex-proxy` is the route.
    pub refuses_openai_models: bool = ("CLAUDE_CODEX_DISABLE_CODEX_PROXY", "0");
    /// The [route](#routes) of new chats. It wins over the provider and the agent loop.
    pub runtime_type: Option<Runtime> = ("CLAUDE_CODEX_RUNTIME_TYPE", "");
    /// Stands in for `CLAUDE_CODEX_RUNTIME_TYPE` when that is unset.
    pub runtime: Option<Runtime> = ("CLAUDE_CODEX_RUNTIME", "");
    /// Stands in for `CLAUDE_CODEX_RUNTIME` when that is unset.
    pub backend: Option<Runtime> = ("CLAUDE_CODEX_BACKEND", "");
    /// Select the `mock` route, whatever else is set.
    pub mock: bool = ("CLAUDE_CODEX_MOCK", "0");
    /// The provider of new threads: `claude-code` or `codex`.
    pub provider: Option<String> = ("CLAUDE_CODEX_PROVIDER", "");
    /// The agent loop of new threads: `native-claude-code-sdk` or `codex-jsonl-proxy`.
    pub agent_loop: Option<String> = ("CLAUDE_CODEX_AGENT_LOOP", "");
    /// The address of [either bridge](backends.md#agent-http-and-agentapi). It wins over the next two.
    pub bridge_url: Option<HttpUrl> = ("CLAUDE_CODEX_HTTP_BASE_URL", "");
    /// The address of agent-http.
    pub agent_http_url: HttpUrl = ("CLAUDE_CODEX_AGENT_HTTP_URL", "http://127.0.0.1:3284");
    /// The address of agentapi.
    pub agentapi_url: HttpUrl = ("CLAUDE_CODEX_AGENTAPI_URL", "http://127.0.0.1:3284");
    /// Follow a bridge's events. Without them, text comes at each poll, and agentapi's errors go unseen.
    pub bridge_events: bool = ("CLAUDE_CODEX_HTTP_USE_SSE", "1");
    /// How often a bridge is read when it sends no event. At least 10.
    pub bridge_poll: Duration = ("CLAUDE_CODEX_HTTP_POLL_MS", "500");
    /// How long a turn waits for a bridge that is busy, or that shows nothing new.
    pub bridge_timeout: Duration = ("CLAUDE_CODEX_HTTP_TIMEOUT_MS", "300000");
    /// The folder of agent-http's `http.ts`, for `mode start`.
    pub agent_http_folder: PathBuf = ("CLAUDE_CODEX_AGENT_HTTP_DIR", "~/agent-http");
    /// The agentapi program, for `mode start`.
    pub agentapi: PathBuf = ("CLAUDE_CODEX_AGENTAPI_COMMAND", "agentapi");
    /// The [claude-p](backends.md#claude-p) program: a path, or a name to find on `PATH`.
    pub claude_p: Option<PathBuf> = ("CLAUDE_CODEX_CLAUDE_P_COMMAND", "");
    /// Stands in for `CLAUDE_CODEX_CLAUDE_P_COMMAND` when that is unset.
    pub usual_claude_p: PathBuf = ("CLAUDE_P", "claude-p");
    /// More arguments for claude-p.
    pub claude_p_arguments: Words = ("CLAUDE_CODEX_CLAUDE_P_ARGS", "");
    /// How long claude-p has for a turn.
    pub claude_p_timeout: Duration = ("CLAUDE_CODEX_CLAUDE_P_TIMEOUT_MS", "300000");
    /// Let claude-p's Claude Code do anything unasked, outside any sandbox.
    pub claude_p_skips_permissions: bool = ("CLAUDE_CODEX_CLAUDE_P_SKIP_PERMISSIONS", "0");
    /// Give Claude its web search, unless a client has saved a `web_search` mode.
    pub web_search: bool = ("CLAUDE_CODEX_WEBSEARCH", "1");
    /// Show summaries of Claude's thinking.
    pub reasoning_visible: bool = ("CLAUDE_CODEX_REASONING_VISIBLE", "1");
    /// Let the App's Memories settings switch Claude Code's auto-memory.
    pub memories: bool = ("CLAUDE_CODEX_MEMORIES", "0");
    /// Take `model_auto_compact_token_limit` from Codex's `config.toml` files too.
    pub codex_auto_compact: bool = ("CLAUDE_CODEX_CODEX_AUTO_COMPACT", "0");
    /// Start one Claude Code at a time, since several that start at once can corrupt `~/.claude.json`.
    pub launch_gate: bool = ("CLAUDE_CODEX_SDK_LAUNCH_GATE", "0");
    /// How long a Claude Code that has said nothing yet holds the next one back.
    pub launch_gate_timeout: Duration = ("CLAUDE_CODEX_SDK_LAUNCH_GATE_TIMEOUT_MS", "30000");
    /// At start-up, end each Claude Code that a dead adapter left running.
    pub reap_orphans: bool = ("CLAUDE_CODEX_REAP_ORPHANED_CLI", "1");
    /// Keep a Mac from idle sleep while a turn or background work runs.
    pub prevent_idle_sleep: bool = ("CLAUDE_CODEX_PREVENT_IDLE_SLEEP", "0");
    /// An approval for the session also covers every fetch from that site, or the other files of that folder.
    pub session_suggestions: bool = ("CLAUDE_CODEX_SESSION_SUGGESTIONS", "0");
    /// How long Claude Code may take to start. 0 is for ever.
    pub start_timeout: Duration = ("CLAUDE_CODEX_START_TIMEOUT_MS", "60000");
    /// How long a chat keeps its Claude Code process with nothing to do. 0 is for ever.
    pub claude_idle: Duration = ("CLAUDE_CODEX_CLAUDE_IDLE_MS", "600000");
    /// How long background agents and commands are kept with no message from Claude.
    pub background_idle: Duration = ("CLAUDE_CODEX_BACKGROUND_IDLE_MS", "7200000");
    /// How long a chat counts as busy after a background task ends, while Claude may still answer it.
    pub session_settle: Duration = ("CLAUDE_CODEX_SESSION_SETTLE_MS", "15000");
    /// How long a turn waits for a subagent that shows no sign of life. 0 is for ever.
    pub subagent_timeout: Duration = ("CLAUDE_CODEX_SUBAGENT_TIMEOUT_MS", "1800000");
    /// Show a subagent's own work in its thread, and not only its prompt and its answer.
    pub subagent_items: bool = ("CLAUDE_CODEX_SUBAGENT_ITEMS", "1");
    /// Keep the App quiet about a turn that ends while its background agents still run.
    pub quiet_background_turns: bool = ("CLAUDE_CODEX_QUIET_BACKGROUND_TURNS", "1");
    /// Show notices as rows in the App, which shows no warnings.
    pub notice_rows: bool = ("CLAUDE_CODEX_NOTICE_ROWS", "1");
    /// Show a file change while Claude is still writing it.
    pub live_file_changes: bool = ("CLAUDE_CODEX_LIVE_FILE_CHANGES", "1");
    /// How often a running command's output is read. 0 shows it only at its end.
    pub output_poll: Duration = ("CLAUDE_CODEX_COMMAND_OUTPUT_POLL_MS", "1000");
    /// Have Claude Code back up the files that it edits, for `/rewind` in `claude --resume`.
    pub file_checkpointing: bool = ("CLAUDE_CODEX_ENABLE_FILE_CHECKPOINTING", "0");
    /// Give Claude the tools to read, set and finish the chat's goal.
    pub goal_tools: bool = ("CLAUDE_CODEX_GOAL_TOOLS", "1");
    /// Give Claude the tools that a client registers with `thread/start`. Its calls go to the client unasked.
    pub dynamic_tools: bool = ("CLAUDE_CODEX_DYNAMIC_TOOLS", "0");
    /// Give Claude the tools to start and drive other chats.
    pub leader_tools: bool = ("CLAUDE_CODEX_LEADER_TOOLS", "0");
    /// How many chats one leader may have working at once.
    pub leader_max_running: usize = ("CLAUDE_CODEX_LEADER_MAX_RUNNING", "4");
    /// Run each new thread in a git worktree, on a branch of its own.
    pub auto_worktree: bool = ("CLAUDE_CODEX_AUTO_WORKTREE", "0");
    /// Where those worktrees go.
    pub worktree_root: PathBuf = ("CLAUDE_CODEX_WORKTREE_ROOT", "~/.claude-codex/worktrees");
    /// MCP servers for Claude: a JSON object, or the path of a file that holds one. They win a name over all others.
    pub mcp_servers: Option<SecretString> = ("CLAUDE_CODEX_MCP_SERVERS", "");
    /// Give Claude the `[mcp_servers]` of Codex's configuration.
    pub codex_mcp_servers: bool = ("CLAUDE_CODEX_CODEX_MCP_SERVERS", "0");
    /// Keep the servers that are added on the App's MCP page, and give them to Claude.
    pub app_mcp_servers: bool = ("CLAUDE_CODEX_APP_MCP_SERVERS", "0");
    /// The App's plugins whose MCP servers run for its own panels. `1` is `code-review`, for Pull Requests.
    pub app_plugins: Vec<String> = ("CLAUDE_CODEX_APP_PLUGIN_MCP", "");
    /// How long the adapter waits for an MCP server that it reaches for a client.
    pub mcp_timeout: Duration = ("CLAUDE_CODEX_MCP_TIMEOUT_MS", "20000");
    /// Tools that Claude uses unasked. Commands and edits still stay within the sandbox.
    pub allowed_tools: Vec<String> = ("CLAUDE_CODEX_ALLOWED_TOOLS", "");
    /// More folders that count as part of every chat's workspace.
    add_dirs: Vec<String> = ("CLAUDE_CODEX_ADD_DIRS", "");
    /// Run the `notify` program of Codex's configuration after each turn.
    pub codex_notify: bool = ("CLAUDE_CODEX_CODEX_NOTIFY", "0");
    /// A Claude Code folder whose `CLAUDE.md`, rules and skills reach every chat, whichever folder its Claude Code runs from.
    pub inherited_folder: Option<PathBuf> = ("CLAUDE_CODEX_CLAUDE_CONFIG_DIR", "");
    /// Also take that folder's MCP servers.
    pub inherits_mcp_servers: bool = ("CLAUDE_CODEX_CLAUDE_MCP_SERVERS", "0");
    /// Also take that folder's subagents.
    pub inherits_agents: bool = ("CLAUDE_CODEX_CLAUDE_AGENTS", "0");
    /// Also take that folder's permission rules.
    pub inherits_permissions: bool = ("CLAUDE_CODEX_CLAUDE_PERMISSIONS", "0");
    /// Also take that folder's hooks, with `user` or `project`. Anything else is none.
    pub inherits_hooks: Option<String> = ("CLAUDE_CODEX_CLAUDE_HOOKS", "");
    /// The Codex version that the adapter reports. The App switches features on by it.
    pub version: String = ("CLAUDE_CODEX_COMPAT_VERSION", "0.163.0-alpha.10.2");
    /// The tag after that version.
    version_suffix: Clearable = ("CLAUDE_CODEX_VERSION_SUFFIX", "claude-codex");
    /// The socket of `--listen unix://`, `proxy` and `daemon`. Give it a folder of its own, which is made private.
    /// Unset, `app-server-control/app-server-control.sock` in Codex's folder, or a short path in `/tmp` if that is too long.
    pub socket_path: Option<PathBuf> = ("CLAUDE_CODEX_SOCKET_PATH", "");
    /// How long a `unix://` server stays with no client and no work. 0 is for ever.
    pub idle_exit: Duration = ("CLAUDE_CODEX_IDLE_EXIT_MS", "15000");
    /// How long a write waits for another server's lock on the database.
    pub database_timeout: Duration = ("CLAUDE_CODEX_STATE_DB_TIMEOUT_MS", "5000");
    /// Whether a `ws://` listener asks for a token. Flag: `--ws-auth`.
    pub ws_auth: Option<WsAuth> = ("CLAUDE_CODEX_WS_AUTH", "");
    /// The token itself: at least 16 printable characters.
    pub ws_token: Option<SecretString> = ("CLAUDE_CODEX_WS_TOKEN", "");
    /// The absolute path of a file of mode 0600 that holds the token. Flag: `--ws-token-file`.
    pub ws_token_file: Option<PathBuf> = ("CLAUDE_CODEX_WS_TOKEN_FILE", "");
    /// The token's SHA-256 digest, in hex. Flag: `--ws-token-sha256`.
    pub ws_token_sha256: Option<String> = ("CLAUDE_CODEX_WS_TOKEN_SHA256", "");
    /// The origins of web pages that may connect. Flag: `--ws-allowed-origins`.
    pub ws_allowed_origins: Vec<String> = ("CLAUDE_CODEX_WS_ALLOWED_ORIGINS", "");
    /// Serve anyone who can reach a `ws://` listener. Flag: `--ws-allow-unauthenticated`.
    pub ws_allow_unauthenticated: bool = ("CLAUDE_CODEX_WS_ALLOW_UNAUTHENTICATED", "0");
    /// What is logged to standard error.
    pub log: LevelFilter = ("CLAUDE_CODEX_LOG", "warn");
}

fn read<T: SettingValue>(environment: &Environment, name: &str, default: &str) -> Result<T> {
    let value = if T::TAKES_EMPTY { environment.get_even_if_empty(name) } else { environment.get(name) };
    T::parse_os(value.unwrap_or(default.as_ref())).with_context(|| format!("{name} must be {}", T::ACCEPTS))
}

impl Settings {
    pub fn new(environment: Environment) -> Result<Self> {
        let mut settings = Self::parse(environment)?;
        // Claude's commands inherit the environment, and could drive the adapter with this.
        settings.environment.remove("CLAUDE_CODEX_WS_TOKEN");
        // It holds the servers' credentials.
        settings.environment.remove("CLAUDE_CODEX_MCP_SERVERS");
        Ok(settings)
    }

    pub fn codex_home(&self) -> PathBuf {
        absolute(&self.codex_home.clone().unwrap_or_else(|| self.environment.home().join(".codex")))
    }

    pub fn home(&self) -> PathBuf {
        absolute(&self.home.clone().unwrap_or_else(|| self.codex_home().join("claude-codex-adapter")))
    }

    pub fn claude_folder(&self) -> PathBuf {
        self.environment.claude_folder()
    }

    /// Where Claude Code notes which projects the user trusts.
    pub fn claude_state_file(&self) -> PathBuf {
        let named = self.environment.get("CLAUDE_CONFIG_DIR").map(|_| self.claude_folder());
        named.unwrap_or_else(|| self.environment.home()).join(".claude.json")
    }

    pub fn added_folders(&self) -> Vec<PathBuf> {
        self.add_dirs.iter().filter_map(|text| PathBuf::parse(text)).map(|folder| absolute(&folder)).collect()
    }

    pub fn find_claude(&self) -> Option<PathBuf> {
        self.environment.find(&self.claude).next()
    }

    pub fn helper_model(&self) -> &str {
        self.summary_model.as_ref().unwrap_or(&self.title_model)
    }

    /// The default model, if it is the user's choice and not ours.
    pub fn chosen_default_model(&self) -> Option<&str> {
        self.environment.get("CLAUDE_CODEX_DEFAULT_MODEL").map(|_| self.default_model.as_str())
    }

    /// The helpers' model, if it is the user's choice and not ours.
    pub fn chosen_helper_model(&self) -> Option<&str> {
        let is_chosen = self.summary_model.is_some() || self.environment.get("CLAUDE_CODEX_TITLE_MODEL").is_some();
        is_chosen.then(|| self.helper_model())
    }

    pub fn version_suffix(&self) -> Option<&str> {
        Some(self.version_suffix.0.as_str()).filter(|suffix| !suffix.is_empty())
    }
}

/// A path as Codex reads it: from the working folder, without `.` or a final slash.
pub fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned()).components().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_invalid_value_names_the_setting_and_what_it_accepts() {
        let error = Settings::new(Environment::from_iter([("CLAUDE_CODEX_IDLE_EXIT_MS", "soon")])).err().unwrap();
        assert_eq!(error.to_string(), "CLAUDE_CODEX_IDLE_EXIT_MS must be a whole number of milliseconds");
    }

    #[test]
    fn children_do_not_inherit_the_listener_token() {
        let settings = Settings::new(Environment::from_iter([("CLAUDE_CODEX_WS_TOKEN", "0123456789abcdef")])).unwrap();
        assert!(settings.ws_token.is_some());
        assert_eq!(settings.environment.iter().count(), 0);
    }

    #[test]
    fn the_reference_page_is_current() {
        let mut table = String::from("| Variable | Value | Default | Meaning |\n|---|---|---|---|\n");
        for [name, accepts, default, doc] in Settings::reference() {
            let default = if default.is_empty() { String::new() } else { format!("`{default}`") };
            table += &format!("| `{name}` | {accepts} | {default} |{doc} |\n");
        }
        for (name, reason) in unknown::WITHOUT_EFFECT {
            table += &format!("| `{name}` | | | Has no effect: {reason}. |\n");
        }
        crate::testing::generated_docs::assert_current("configuration.md", &table);
    }
}
