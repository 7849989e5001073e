//! The model picker.

use serde::Serialize;

use super::Call;
use super::catalog::ListParams;
use crate::backend::ModelReport;
use crate::protocol::*;
use crate::settings::Effort;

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
