//! What clients can choose from: models, modes and permission profiles.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::Call;
use crate::backend::ModelReport;
use crate::protocol::*;
use crate::settings::{Effort, absolute};

#[derive(Deserialize)]
pub struct ListParams {
    cursor: Option<String>,
    limit: Option<usize>,
}

impl ListParams {
    /// A page of a short list, whose cursors are offsets.
    fn page<T>(&self, all: Vec<T>) -> RpcResult<List<T>> {
        let parse = |text: &String| text.parse().map_err(|_| RpcError::invalid(format!("invalid cursor: {text}")));
        let start: usize = self.cursor.as_ref().map_or(Ok(0), parse)?;
        let end = start.saturating_add(self.limit.unwrap_or(usize::MAX).max(1));
        let next_cursor = (end < all.len()).then(|| end.to_string());
        Ok(List { data: all.into_iter().take(end).skip(start).collect(), next_cursor })
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Model {
    id: String,
    model: String,
    display_name: String,
    description: String,
    is_default: bool,
    hidden: bool,
    supported_reasoning_efforts: Vec<EffortOption>,
    default_reasoning_effort: &'static str,
    input_modalities: [&'static str; 2],
    supports_personality: bool,
    additional_speed_tiers: [(); 0],
    service_tiers: [(); 0],
    upgrade: (),
    upgrade_info: (),
    availability_nux: (),
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct EffortOption {
    reasoning_effort: Effort,
    description: &'static str,
}

pub async fn models(call: Call, params: ListParams) -> RpcResult<List<Model>> {
    let settings = &call.hub.settings;
    let mut reports = call.hub.claude.models().await;
    // `default` repeats another entry.
    reports.retain(|report| report.value != "default" || settings.default_model == "default");
    if !reports.iter().any(|report| report.value == settings.default_model) {
        let known = reports.iter().find(|report| report.is_named(&settings.default_model));
        reports.insert(0, ModelReport::standing_in(&settings.default_model, known));
    }
    let describe = |report: ModelReport| Model {
        is_default: report.value == settings.default_model,
        hidden: false,
        supported_reasoning_efforts: report.efforts().map(effort_option).collect(),
        default_reasoning_effort: report.closest_effort(settings.default_effort).map_or("none", Effort::name),
        id: report.value.clone(),
        model: report.value,
        display_name: report.display_name,
        description: report.description,
        input_modalities: ["text", "image"],
        supports_personality: false,
        additional_speed_tiers: [],
        service_tiers: [],
        upgrade: (),
        upgrade_info: (),
        availability_nux: (),
    };
    params.page(reports.into_iter().map(describe).collect())
}

fn effort_option(reasoning_effort: Effort) -> EffortOption {
    let description = match reasoning_effort {
        Effort::Low => "Quickest, with little thinking",
        Effort::Medium => "Thinks enough for everyday work",
        Effort::High => "Thinks longer, for hard problems",
        Effort::Xhigh => "Thinks much longer, for long tasks",
        Effort::Max => "Thinks as long as it takes",
    };
    EffortOption { reasoning_effort, description }
}

#[derive(Serialize)]
pub struct Data<T> {
    data: Vec<T>,
}

#[derive(Serialize)]
pub struct ModeOption {
    name: &'static str,
    mode: Mode,
    model: (),
    reasoning_effort: (),
}

pub async fn collaboration_modes(_: Call, _: Empty) -> RpcResult<Data<ModeOption>> {
    let option = |(name, mode)| ModeOption { name, mode, model: (), reasoning_effort: () };
    Ok(Data { data: [("Plan", Mode::Plan), ("Default", Mode::Default)].map(option).into() })
}

#[derive(Serialize)]
pub struct Profile {
    id: &'static str,
    description: (),
    allowed: bool,
}

pub async fn permission_profiles(_: Call, params: ListParams) -> RpcResult<List<Profile>> {
    params.page(SandboxMode::ALL.map(|mode| Profile { id: mode.profile(), description: (), allowed: true }).into())
}

pub async fn loaded_threads(call: Call, params: ListParams) -> RpcResult<List<String>> {
    let mut ids = call.hub.loaded_ids();
    if let Some(cursor) = &params.cursor {
        let after = super::thread_id(cursor).map_err(|_| RpcError::invalid(format!("invalid cursor: {cursor}")))?;
        ids.retain(|id| *id > after);
    }
    let page = ListParams { cursor: None, ..params }.page(ids)?;
    Ok(List { next_cursor: page.next_cursor.and(page.data.last().cloned()), data: page.data })
}

#[derive(Deserialize)]
pub struct InFolders {
    #[serde(default)]
    cwds: Vec<PathBuf>,
}

impl InFolders {
    fn each<T>(mut self, entry: impl Fn(PathBuf) -> T) -> Data<T> {
        if self.cwds.is_empty() {
            self.cwds.push(absolute(".".as_ref()));
        }
        Data { data: self.cwds.into_iter().map(entry).collect() }
    }
}

#[derive(Default, Serialize)]
pub struct NoSkills {
    cwd: PathBuf,
    skills: [(); 0],
    errors: [(); 0],
}

/// Claude Code finds its own skills; the adapter offers the client none.
pub async fn skills(_: Call, params: InFolders) -> RpcResult<Data<NoSkills>> {
    Ok(params.each(|cwd| NoSkills { cwd, ..Default::default() }))
}

#[derive(Default, Serialize)]
pub struct NoHooks {
    cwd: PathBuf,
    hooks: [(); 0],
    warnings: [(); 0],
    errors: [(); 0],
}

/// The adapter runs none of Codex's hooks.
pub async fn hooks(_: Call, params: InFolders) -> RpcResult<Data<NoHooks>> {
    Ok(params.each(|cwd| NoHooks { cwd, ..Default::default() }))
}

#[derive(Deserialize, Serialize)]
pub struct Enablement {
    enablement: BTreeMap<String, bool>,
}

/// Answers with the features that were switched, and Codex's have no counterpart here.
pub async fn enable_features(_: Call, _: Enablement) -> RpcResult<Enablement> {
    Ok(Enablement { enablement: BTreeMap::new() })
}
