//! `config/read` and the writes of the clients' settings pages.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Call;
use crate::config::{self, Table};
use crate::models::{self, Route, SAVED_ROUTE_KEYS};
use crate::protocol::{AgentSettings, ApprovalPolicy, ErrorData, PROVIDER, RpcError, RpcResult, SandboxMode};
use crate::settings::{Effort, absolute};
use crate::setup::mcp::app_page;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ReadParams {
    #[serde(default)]
    include_layers: bool,
    cwd: Option<PathBuf>,
}

#[derive(Serialize)]
pub struct ReadResponse {
    config: Table,
    origins: BTreeMap<String, Origin>,
    #[serde(skip_serializing_if = "Option::is_none")]
    layers: Option<Vec<Layer>>,
}

#[derive(Clone, Serialize)]
struct Origin {
    name: Source,
    version: String,
}

#[derive(Clone, Serialize)]
#[serde(tag = "type", rename_all = "camelCase")]
enum Source {
    SessionFlags,
    User { file: PathBuf, profile: () },
}

#[derive(Serialize)]
struct Layer {
    #[serde(flatten)]
    origin: Origin,
    config: Table,
}

#[derive(Serialize)]
struct Defaults<'a> {
    model: &'a str,
    model_provider: &'a str,
    model_reasoning_effort: Effort,
    approval_policy: ApprovalPolicy,
    sandbox_mode: SandboxMode,
    sandbox_workspace_write: (),
    web_search: &'a str,
    mcp_servers: Table,
}

pub async fn read(call: Call, params: ReadParams) -> RpcResult<ReadResponse> {
    let settings = &call.hub.settings;
    let folder = params.cwd.and_then(|cwd| call.hub.config.in_folder(&absolute(&cwd)).ok());
    let agent = call.hub.config.for_agent(AgentSettings::default(), folder.as_ref().map(|folder| &folder.project))?;
    let defaults = Defaults {
        model: &models::default_model(settings),
        model_provider: PROVIDER,
        model_reasoning_effort: settings.default_effort,
        approval_policy: ApprovalPolicy::default(),
        sandbox_mode: SandboxMode::default(),
        sandbox_workspace_write: (),
        web_search: if agent.web_search { "live" } else { "disabled" },
        mcp_servers: Table::new(),
    };
    let mut effective: Table =
        serde_json::to_value(defaults).and_then(serde_json::from_value).map_err(anyhow::Error::from)?;
    let layer = |name, config: Table| Layer { origin: Origin { name, version: config::version(&config) }, config };
    let saved = layer(Source::User { file: call.hub.config.file.clone(), profile: () }, call.hub.config.saved()?);
    // The App's MCP page is unavailable without this origin.
    let mut origins = BTreeMap::from([("mcp_servers".to_owned(), saved.origin.clone())]);
    let mut layers = vec![saved];
    app_page::hide_unused(settings, &mut layers[0].config);
    let inherited = call.hub.config.inherited()?;
    if !inherited.is_empty() {
        layers.push(layer(Source::User { file: call.hub.config.codex_file.clone(), profile: () }, inherited));
    }
    if !call.hub.config.flags.is_empty() {
        layers.insert(0, layer(Source::SessionFlags, call.hub.config.flags.clone()));
    }
    for layer in layers.iter_mut().rev() {
        layer.config.retain(|key, _| !SAVED_ROUTE_KEYS.contains(&key.as_str()));
        config::merge(&mut effective, layer.config.clone());
        origins.extend(leaf_keys(&layer.config).into_iter().map(|key| (key, layer.origin.clone())));
    }
    let selection = Route::select(settings, &call.hub.config.own()?);
    effective.insert("provider_loop_config".into(), json!({ "selection": selection }));
    effective.insert("model_auto_compact_token_limit".into(), agent.compact_window.into());
    Ok(ReadResponse { config: effective, origins, layers: params.include_layers.then_some(layers) })
}

fn leaf_keys(table: &Table) -> Vec<String> {
    let under = |(name, value): (&String, &Value)| match value {
        Value::Object(inner) => leaf_keys(inner).iter().map(|key| format!("{name}.{key}")).collect(),
        _ => vec![name.clone()],
    };
    table.iter().flat_map(under).collect()
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Edit {
    key_path: String,
    value: Value,
    merge_strategy: MergeStrategy,
}

#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
enum MergeStrategy {
    Replace,
    Upsert,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct WriteParams {
    #[serde(flatten)]
    edit: Edit,
    expected_version: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct BatchParams {
    edits: Vec<Edit>,
    expected_version: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct WriteResponse {
    status: &'static str,
    version: String,
    file_path: PathBuf,
    overridden_metadata: (),
}

pub async fn write(call: Call, params: WriteParams) -> RpcResult<WriteResponse> {
    write_batch(call, BatchParams { edits: vec![params.edit], expected_version: params.expected_version }).await
}

pub async fn write_batch(call: Call, params: BatchParams) -> RpcResult<WriteResponse> {
    let version = call.hub.config.edit(|table| {
        if params.expected_version.is_some_and(|expected| expected != config::version(table)) {
            let reason = "Configuration was modified since last read. Fetch latest version and retry.";
            return Err(refusal("configVersionConflict", reason.into()));
        }
        // What was there already is no fault of this write.
        config::remove_unsupported(table);
        let invalid = |reason: String| refusal("configValidationError", format!("Invalid configuration: {reason}"));
        let only_clears = params.edits.iter().all(|edit| edit.value.is_null());
        let servers_before = table.get(app_page::KEY).cloned();
        for Edit { key_path, value, merge_strategy } in params.edits {
            let path = config::key_path(&key_path).map_err(|error| invalid(error.to_string()))?;
            if app_page::keeps(&call.hub.settings, &path).map_err(|why| refusal("configValidationError", why.into()))? {
                config::set(table, &path, value, merge_strategy == MergeStrategy::Upsert);
            }
            if let Some(reason) = config::remove_unsupported(table).first() {
                return Err(invalid(format!("cannot set {key_path}: {reason}")));
            }
        }
        app_page::check(table, servers_before).map_err(invalid)?;
        if only_clears { Ok(()) } else { config::validate(table).map_err(invalid) }
    })?;
    Ok(WriteResponse { status: "ok", version, file_path: call.hub.config.file.clone(), overridden_metadata: () })
}

fn refusal(config_write_error_code: &'static str, message: String) -> RpcError {
    RpcError { data: Some(ErrorData::ConfigWrite { config_write_error_code }), ..RpcError::invalid(message) }
}
