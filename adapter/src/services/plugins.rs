//! `plugin/read` and `plugin/install`, for the plugins behind the App's own panels.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Call;
use super::host::AbsolutePath;
use super::skills::in_folder;
use crate::config;
use crate::protocol::{RpcError, RpcResult};
use crate::setup::plugins::{self, Plugin};

/// The App installs this marketplace's plugins each time that it starts.
const BUNDLED: &str = "openai-bundled";
const AUTH_POLICY: &str = "ON_INSTALL";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Params {
    plugin_name: String,
    marketplace_path: Option<AbsolutePath>,
    remote_marketplace_name: Option<String>,
}

impl Params {
    fn find(self, method: &str) -> RpcResult<(Plugin, PathBuf)> {
        match (self.marketplace_path, self.remote_marketplace_name) {
            (Some(AbsolutePath(file)), None) => match Plugin::in_marketplace(&file, &self.plugin_name) {
                Ok(plugin) => Ok((plugin, file)),
                Err(fault) => Err(RpcError::invalid(format!("{fault:#}"))),
            },
            (None, Some(_)) => Err(RpcError::invalid("a remote marketplace needs an OpenAI account")),
            _ => Err(RpcError::invalid(format!(
                "{method} requires exactly one of marketplacePath or remoteMarketplaceName"
            ))),
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Installed {
    auth_policy: &'static str,
    apps_needing_auth: [(); 0],
}

/// Notes where the plugin is. Nothing is copied, since its server runs from that folder.
pub async fn install(call: Call, params: Params) -> RpcResult<Installed> {
    let (plugin, file) = params.find("plugin/install")?;
    if plugin.marketplace != BUNDLED && !plugins::may_run(&plugin.name, &call.hub.settings) {
        return Err(RpcError::invalid(
            "Claude Code does not load Codex's plugins. To run this one's MCP server for the client, name it in \
             CLAUDE_CODEX_APP_PLUGIN_MCP.",
        ));
    }
    call.hub.config.edit(|table| {
        let place = json!({ "source_type": "local", "source": plugins::marketplace_root(&file).to_string_lossy() });
        config::set(table, &["marketplaces".into(), plugin.marketplace.clone()], place, true);
        config::set(table, &["plugins".into(), plugin.id(), "enabled".into()], true.into(), true);
        Ok(())
    })?;
    Ok(Installed { auth_policy: AUTH_POLICY, apps_needing_auth: [] })
}

#[derive(Serialize)]
pub struct Described {
    plugin: Detail,
}

/// Only a plugin's servers are used, so its other parts are not listed.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Detail {
    marketplace_name: String,
    marketplace_path: PathBuf,
    summary: Summary,
    description: Option<String>,
    skills: [(); 0],
    hooks: [(); 0],
    apps: [(); 0],
    app_templates: [(); 0],
    mcp_servers: Vec<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Summary {
    id: String,
    local_version: Option<String>,
    name: String,
    source: Source,
    installed: bool,
    enabled: bool,
    install_policy: &'static str,
    auth_policy: &'static str,
    availability: &'static str,
    keywords: Vec<String>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "local")]
struct Source {
    path: PathBuf,
}

pub async fn read(call: Call, params: Params) -> RpcResult<Described> {
    let (plugin, marketplace_path) = params.find("plugin/read")?;
    let config = in_folder(&call, ".".into(), plugins::configuration).await?;
    let enabled = config["plugins"][plugin.id()]["enabled"].as_bool();
    let servers = plugin.server_entries().map_err(|fault| RpcError::invalid(format!("{fault:#}")))?;
    let summary = Summary {
        id: plugin.id(),
        local_version: plugin.manifest.version,
        name: plugin.name,
        source: Source { path: plugin.folder },
        installed: enabled.is_some(),
        enabled: enabled == Some(true),
        install_policy: "AVAILABLE",
        auth_policy: AUTH_POLICY,
        availability: "AVAILABLE",
        keywords: plugin.manifest.keywords,
    };
    let plugin = Detail {
        marketplace_name: plugin.marketplace,
        marketplace_path,
        summary,
        description: plugin.manifest.description,
        skills: [],
        hooks: [],
        apps: [],
        app_templates: [],
        mcp_servers: servers.as_object().into_iter().flat_map(|servers| servers.keys().cloned()).collect(),
    };
    Ok(Described { plugin })
}
