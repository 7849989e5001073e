//! The model picker, and what the models can do.

use serde::Serialize;

use super::Call;
use super::catalog::ListParams;
use crate::backend::ModelReport;
use crate::models::Menu;
use crate::protocol::*;
use crate::settings::{Effort, ModelEntry};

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

pub async fn list(call: Call, params: ListParams) -> RpcResult<List<Model>> {
    let settings = &call.hub.settings;
    let menu = Menu::load(settings).map_err(|fault| RpcError::invalid(fault.to_string()))?;
    let reports = call.hub.backends.claude.models(&menu).await;
    let reported = reports.iter().filter(|report| report.is_in_picker()).map(|report| ModelEntry::named(&report.value));
    let describe = |entry: ModelEntry| {
        let report = ModelReport::about(&entry.id, &menu.name_of(&entry.id), &reports);
        Model {
            is_default: entry.is_default,
            hidden: false,
            supported_reasoning_efforts: report.efforts().map(effort_option).collect(),
            default_reasoning_effort: report.closest_effort(settings.default_effort).map_or("none", Effort::name),
            id: entry.id.clone(),
            model: entry.id,
            display_name: entry.display_name.filter(|name| !name.is_empty()).unwrap_or(report.display_name),
            description: entry.description.unwrap_or(report.description),
            input_modalities: ["text", "image"],
            supports_personality: false,
            additional_speed_tiers: [],
            service_tiers: [],
            upgrade: (),
            upgrade_info: (),
            availability_nux: (),
        }
    };
    params.page(menu.entries(reported.collect()).into_iter().map(describe).collect())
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
#[serde(rename_all = "camelCase")]
pub struct Capabilities {
    image_generation: bool,
    web_search: bool,
}

pub async fn capabilities(call: Call, _: serde::de::IgnoredAny) -> RpcResult<Capabilities> {
    let web_search = call.hub.config.for_agent(AgentSettings::default(), None)?.web_search;
    Ok(Capabilities { image_generation: false, web_search })
}
