//! What the user has set up for a thread's agent.

use std::path::Path;

use tokio::sync::Semaphore;

use super::settings::is_helper;
use super::{Chat, Hub};
use crate::policy::tools::Tools;
use crate::protocol::{RpcResult, SandboxPolicy, ThreadStartResponse, ThreadStatus};
use crate::settings::Runtime;
use crate::setup::notify::{self, TurnEnded};
use crate::setup::{Faults, Setup, Sources, inherited, instructions, mcp, paragraphs};

/// Turns that start together would each add a thread to the pool, and with it a heap that slowly fills.
static READERS: Semaphore = Semaphore::const_new(4);

/// A configuration that cannot be read is reported where the chat's limits meet it.
fn sources<'a>(hub: &'a Hub, cwd: &Path) -> Sources<'a> {
    Sources::read(&hub.settings, &hub.config, cwd).unwrap_or_else(|_| Sources::without_config(&hub.settings, cwd))
}

impl Chat {
    pub(super) async fn setup(&mut self) -> RpcResult<Setup> {
        let mut found = Setup::default();
        if !is_helper(&self.record.state) && self.record.state.runtime != Runtime::CodexProxy {
            let (hub, cwd) = (self.hub.clone(), self.record.state.settings.cwd.clone());
            let claude_folder = self.model_options()?.installation.config_folder(&hub.settings);
            let _reader = READERS.acquire().await;
            let reading =
                tokio::task::spawn_blocking(move || Setup::read(&Sources { claude_folder, ..sources(&hub, &cwd) }));
            let (setup, faults) = reading.await.map_err(anyhow::Error::from)?;
            found = setup;
            for fault in faults {
                if self.explained.insert(fault.clone()) {
                    self.warn(&fault);
                }
            }
        }
        let settings = &self.record.state.settings;
        Ok(Setup {
            base_instructions: settings.base_instructions.clone(),
            instructions: paragraphs(settings.developer_instructions.iter().cloned().chain(found.instructions)),
            ..found
        })
    }

    pub(super) fn describe_opened(&self, status: ThreadStatus) -> ThreadStartResponse {
        let mut opened = self.record.describe_opened(status);
        if !is_helper(&self.record.state) {
            opened.instruction_sources = instructions::paths(&sources(&self.hub, &self.record.state.settings.cwd));
        }
        opened
    }

    pub(super) fn tools(&self) -> Tools {
        let (own, settings) = (&self.hub.settings, &self.record.state.settings);
        let mut tools = Tools { approved: own.allowed_tools.clone(), filters: vec![] };
        // These hold even if the files can no longer be read.
        let given = self.turn.iter().flat_map(|turn| &turn.options).flat_map(|options| &options.setup.mcp_servers);
        tools.filters.extend(given.map(|(name, server)| (name.clone(), server.filter.clone())));
        if own.codex_mcp_servers || own.app_mcp_servers || own.inherits_permissions {
            let sources = sources(&self.hub, &settings.cwd);
            let servers = mcp::configured(&sources, &mut Faults::default());
            tools.filters.extend(servers.into_iter().map(|(name, server)| (name, server.filter)));
            if !matches!(settings.sandbox, SandboxPolicy::ReadOnly { .. }) {
                tools.approved.extend(inherited::allow_rules(&sources));
            }
        }
        tools
    }

    /// Runs after each turn that has completed. `asked` is the user's messages in it.
    pub(super) fn after_turn(&self, turn: &str, asked: &[String], answer: Option<&str>) {
        if self.hub.settings.codex_notify && !is_helper(&self.record.state) {
            let cwd = &self.record.state.settings.cwd;
            let event = TurnEnded {
                thread_id: &self.record.id,
                turn_id: turn,
                cwd,
                client: &self.record.state.originator,
                input_messages: asked,
                last_assistant_message: answer,
            };
            if let Err(fault) = notify::run(&sources(&self.hub, cwd), &event, self.hub.activity.begin()) {
                self.warn(&format!("cannot run the `notify` program: {fault:#}"));
            }
        }
    }
}
