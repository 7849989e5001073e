//! The flags of the real CLI that a host may pass. Like it, the mock refuses any other.

use anyhow::{Result, ensure};
use uuid::Uuid;

pub const EFFORTS: [&str; 5] = ["low", "medium", "high", "xhigh", "max"];

/// A scripted Claude Code CLI
#[derive(clap::Parser)]
#[command(name = "mock-claude", version = concat!("2.1.358 (mock ", env!("CARGO_PKG_VERSION"), ")"), args_override_self = true)]
pub struct Args {
    #[arg(long, value_parser = ["stream-json"])]
    output_format: String,
    #[arg(long, value_parser = ["stream-json"])]
    input_format: String,
    #[arg(long)]
    verbose: bool,
    #[arg(long, value_parser = ["stdio"])]
    pub permission_prompt_tool: Option<String>,
    #[arg(long, default_value = "default", value_parser = ["default", "acceptEdits", "plan", "dontAsk", "auto", "bypassPermissions"])]
    pub permission_mode: String,
    #[arg(long)]
    pub include_partial_messages: bool,
    #[arg(long, default_value = "default")]
    pub model: String,
    #[arg(long, value_parser = EFFORTS)]
    pub effort: Option<String>,
    #[arg(long)]
    pub resume: Option<String>,
    #[arg(long, requires = "resume")]
    pub resume_session_at: Option<Uuid>,
    #[arg(long)]
    pub fork_session: bool,
    #[arg(long)]
    pub session_id: Option<Uuid>,
    #[arg(long)]
    pub no_session_persistence: bool,
    #[arg(long, value_delimiter = ',')]
    pub tools: Option<Vec<String>>,
    #[arg(long = "disallowedTools", value_delimiter = ',')]
    pub disallowed_tools: Vec<String>,
    #[arg(long)]
    pub add_dir: Vec<std::path::PathBuf>,
    #[arg(long, value_delimiter = ',', requires = "await_initialize")]
    pub initialize_fields: Vec<String>,
    #[arg(long)]
    pub await_initialize: bool,
    #[arg(long, value_delimiter = ',', value_parser = ["user", "project", "local", ""])]
    pub setting_sources: Option<Vec<String>>,
    #[arg(long)]
    pub include_hook_events: bool,
    #[arg(long)]
    pub strict_mcp_config: bool,
    #[command(flatten)]
    without_effect: WithoutEffect,
}

#[derive(clap::Args)]
struct WithoutEffect {
    #[arg(short, long)]
    print: bool,
    #[arg(long, value_parser = ["summarized", "omitted", "updates"])]
    thinking_display: Option<String>,
    #[arg(long)]
    thinking: Option<String>,
    #[arg(long)]
    settings: Option<String>,
    #[arg(long = "allowedTools")]
    allowed_tools: Vec<String>,
    #[arg(long)]
    mcp_config: Vec<String>,
    #[arg(long)]
    agents: Option<String>,
    #[arg(long)]
    plugin_dir: Vec<std::path::PathBuf>,
    #[arg(long)]
    replay_user_messages: bool,
    #[arg(long)]
    allow_dangerously_skip_permissions: bool,
    #[arg(long, value_parser = ["on", "off"])]
    system_prompt_snapshot: Option<String>,
}

impl Args {
    pub fn validate(&self) -> Result<()> {
        ensure!(self.verbose, "--output-format=stream-json requires --verbose");
        ensure!(
            self.resume.is_none() || self.session_id.is_none() || self.fork_session,
            "--session-id cannot be used with --resume, except for a fork"
        );
        ensure!(
            self.without_effect.settings.is_none() || !self.initialize_fields.iter().any(|field| field == "settings"),
            "--initialize-fields=settings cannot be used with --settings."
        );
        let skips_permissions =
            self.permission_mode == "bypassPermissions" || self.without_effect.allow_dangerously_skip_permissions;
        ensure!(!(skips_permissions && nix::unistd::geteuid().is_root()), "permissions cannot be skipped as root");
        Ok(())
    }
}
