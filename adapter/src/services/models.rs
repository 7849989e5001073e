//! The model picker, and what the models can do.

use serde::Serialize;

use super::Call;
use super::catalog::ListParams;
use crate::backend::ModelReport;
use crate::models::{CodexMenu, CodexModel, Menu};
use crate::protocol::*;
use crate::settings::{Effort, ModelEntry, Runtime};

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Model {
    id: String,
    model: String,
    display_name: String,
    description: String,
    is_default: bool,
    hidden: bool,
    supported_reasoning_efforts: Vec<EffortOption>,
    default_reasoning_effort: String,
    input_modalities: Vec<String>,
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
    reasoning_effort: String,
    description: String,
}

const MODALITIES: [&str; 2] = ["text", "image"];

pub async fn list(call: Call, params: ListParams) -> RpcResult<List<Model>> {
    let codex = CodexMenu::load(&call.hub.settings, &call.hub.config);
    let route = call.hub.route().map_or(Runtime::default(), |route| route.selected());
    if route == Runtime::CodexProxy {
        return params.page(codex_alone(&call, &codex).await?);
    }
    let mut models = of_claude(&call, route).await?;
    if codex.is_open_beside(route) {
        let others = codex.entries().into_iter().filter(|entry| models.iter().all(|model| model.id != entry.slug));
        models.extend(others.map(of_codex).collect::<Vec<_>>());
    }
    params.page(models)
}

/// Codex is asked if the user has listed none.
async fn codex_alone(call: &Call, menu: &CodexMenu<'_>) -> RpcResult<Vec<Model>> {
    let (mut entries, default) = (menu.entries(), menu.default_model());
    if entries.is_empty() {
        entries = call.hub.backends.codex.models().await?;
    }
    if entries.iter().all(|entry| entry.slug != default) {
        entries.insert(0, CodexModel::named(&default));
    }
    Ok(entries.into_iter().map(|entry| Model { is_default: entry.slug == default, ..of_codex(entry) }).collect())
}

fn of_codex(entry: CodexModel) -> Model {
    let levels = entry.supported_reasoning_levels.into_iter();
    let mut efforts: Vec<_> =
        levels.map(|level| EffortOption { reasoning_effort: level.effort, description: level.description }).collect();
    if efforts.is_empty() {
        efforts.extend([Effort::Low, Effort::Medium, Effort::High].map(effort_option));
    }
    let is_taken = |kind: &&str| entry.input_modalities.as_ref().is_none_or(|own| own.iter().any(|own| own == kind));
    Model {
        id: entry.slug.clone(),
        display_name: entry.display_name.unwrap_or(entry.slug.clone()),
        model: entry.slug,
        description: entry.description.unwrap_or("Runs in Codex".into()),
        supported_reasoning_efforts: efforts,
        default_reasoning_effort: entry.default_reasoning_level.unwrap_or(Effort::Medium.name().into()),
        input_modalities: MODALITIES.into_iter().filter(is_taken).map(Into::into).collect(),
        ..Model::default()
    }
}

async fn of_claude(call: &Call, route: Runtime) -> RpcResult<Vec<Model>> {
    let settings = &call.hub.settings;
    let menu = Menu::load(settings).map_err(|fault| RpcError::invalid(fault.to_string()))?;
    let reports = if route == Runtime::Mock { vec![] } else { call.hub.backends.claude.models(&menu).await };
    let reported = reports.iter().filter(|report| report.is_in_picker()).map(|report| ModelEntry::named(&report.value));
    let describe = |entry: ModelEntry| {
        let report = ModelReport::about(&entry.id, &menu.name_of(&entry.id), &reports);
        Model {
            is_default: entry.is_default,
            supported_reasoning_efforts: report.efforts().map(effort_option).collect(),
            default_reasoning_effort: report
                .closest_effort(settings.default_effort)
                .map_or("none", Effort::name)
                .into(),
            id: entry.id.clone(),
            model: entry.id,
            display_name: entry.display_name.filter(|name| !name.is_empty()).unwrap_or(report.display_name),
            description: entry.description.unwrap_or(report.description),
            input_modalities: MODALITIES.map(Into::into).into(),
            ..Model::default()
        }
    };
    Ok(menu.entries(reported.collect()).into_iter().map(describe).collect())
}

fn effort_option(reasoning_effort: Effort) -> EffortOption {
    let description = match reasoning_effort {
        Effort::Low => "Quickest, with little thinking",
        Effort::Medium => "Thinks enough for everyday work",
        Effort::High => "Thinks longer, for hard problems",
        Effort::Xhigh => "Thinks much longer, for long tasks",
        Effort::Max => "Thinks as long as it takes",
    };
    EffortOption { reasoning_effort: reasoning_effort.name().into(), description: description.into() }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Capabilities {
    image_generation: bool,
    web_search: bool,
}

pub async fn capabilities(call: Call, _: serde::de::IgnoredAny) -> RpcResult<Capabilities> {
    let web_search = call.hub.config.for_agent(AgentSettings::default(), None)?.web_search;
    Ok(Capabilities { image_generation: false, web_search })
}
