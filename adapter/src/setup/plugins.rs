//! Codex's plugins, as far as the App's own panels need them: for their MCP servers.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::Value;

use super::mcp::{self, CodexForm, Server, Servers, Transport};
use super::sources::{entries, read_json};
use super::{Faults, Sources};
use crate::config;
use crate::settings::{Settings, absolute, looks_secret};

const MARKETPLACE_FILE: &str = ".agents/plugins/marketplace.json";
/// They act on the user's desktop.
const NEVER_RUN: [&str; 2] = ["codex-app-tools", "browser-use"];

pub struct Plugin {
    pub name: String,
    pub marketplace: String,
    pub folder: PathBuf,
    pub manifest: Manifest,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Manifest {
    pub version: Option<String>,
    pub description: Option<String>,
    #[serde(default)]
    pub keywords: Vec<String>,
    /// The path of a file, or the servers themselves.
    #[serde(default)]
    mcp_servers: Value,
}

#[derive(Deserialize)]
struct Marketplace {
    name: String,
    plugins: Vec<Listing>,
}

#[derive(Deserialize)]
struct Listing {
    name: String,
    source: Value,
}

impl Plugin {
    pub fn in_marketplace(file: &Path, name: &str) -> Result<Self> {
        let Marketplace { name: marketplace, plugins } = read_json(file)?;
        let listing = plugins.into_iter().find(|listing| listing.name == name);
        let source =
            listing.with_context(|| format!("plugin `{name}` was not found in marketplace `{marketplace}`"))?.source;
        let path = source.as_str().or(source["path"].as_str().filter(|_| source["source"] == "local"));
        let path = path.with_context(|| format!("plugin `{name}` is not on this machine"))?;
        Self::at(absolute(&marketplace_root(file).join(path)), name, &marketplace)
    }

    fn at(folder: PathBuf, name: &str, marketplace: &str) -> Result<Self> {
        let file = folder.join(".codex-plugin/plugin.json");
        anyhow::ensure!(file.is_file(), "plugin `{name}` has no {}", file.display());
        Ok(Self { name: name.into(), marketplace: marketplace.into(), manifest: read_json(&file)?, folder })
    }

    /// Looks in its marketplace, and then among the copies that real Codex has installed.
    fn installed(name: &str, marketplace: &str, config: &Value, settings: &Settings) -> Result<Self> {
        let root = config["marketplaces"][marketplace]["source"].as_str();
        if let Some(file) = root.map(|root| Path::new(root).join(MARKETPLACE_FILE)).filter(|file| file.is_file()) {
            return Self::in_marketplace(&file, name);
        }
        let copies = settings.codex_home().join("plugins/cache").join(marketplace).join(name).read_dir();
        let newest =
            copies.into_iter().flatten().flatten().max_by_key(|copy| copy.metadata().and_then(|it| it.modified()).ok());
        Self::at(newest.with_context(|| format!("plugin `{name}` is not on this machine"))?.path(), name, marketplace)
    }

    pub fn id(&self) -> String {
        format!("{}@{}", self.name, self.marketplace)
    }

    pub fn server_entries(&self) -> Result<Value> {
        match &self.manifest.mcp_servers {
            Value::Object(servers) => Ok(servers.clone().into()),
            file => mcp::read_servers_file(&self.folder.join(file.as_str().unwrap_or(".mcp.json"))),
        }
    }

    /// It runs in the plugin's folder, and gets none of the adapter's credentials.
    fn server(&self, entry: &Value, settings: &Settings) -> Result<Server> {
        let harmless = settings.environment.iter().filter(|(name, _)| !looks_secret(&name.to_string_lossy()));
        let mut server = CodexForm::of(entry)?.server(&self.folder, &harmless.collect())?;
        if let Transport::Stdio { cwd, .. } = &mut server.transport {
            cwd.get_or_insert_with(|| self.folder.clone());
        }
        Ok(Server { plugin: Some(self.id()), ..server })
    }
}

pub fn marketplace_root(file: &Path) -> &Path {
    file.ancestors().nth(Path::new(MARKETPLACE_FILE).iter().count()).unwrap_or(file)
}

pub fn may_run(name: &str, settings: &Settings) -> bool {
    let is_named =
        |entry: &String| entry == name || (name == "code-review" && ["1", "true", "yes", "on"].contains(&&**entry));
    settings.app_plugins.iter().any(is_named) && !NEVER_RUN.contains(&name)
}

/// The `plugins` and `marketplaces` that the user and the clients have set up.
pub fn configuration(sources: &Sources) -> Value {
    let mut table = config::Table::new();
    [&sources.user, &sources.saved]
        .into_iter()
        .flat_map(Value::as_object)
        .for_each(|layer| config::merge(&mut table, layer.clone()));
    table.into()
}

/// These are for clients. No chat gets them.
pub fn servers(sources: &Sources, faults: &mut Faults) -> Servers {
    let (config, settings, mut servers) = (configuration(sources), sources.settings, Servers::new());
    for (id, choices) in entries(&config["plugins"]).filter(|(_, choices)| choices["enabled"] != false) {
        let Some((name, marketplace)) = id.split_once('@').filter(|(name, _)| may_run(name, settings)) else {
            continue;
        };
        faults.note(Plugin::installed(name, marketplace, &config, settings).and_then(|plugin| {
            for (name, entry) in entries(&plugin.server_entries()?) {
                let mut server = plugin.server(entry, settings).with_context(|| format!("cannot use plugin `{id}`"))?;
                server.enabled = choices["mcp_servers"][name]["enabled"].as_bool().unwrap_or(server.enabled);
                servers.insert(name.clone(), server);
            }
            Ok(())
        }));
    }
    servers
}
