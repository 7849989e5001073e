//! Memories, the one feature flag of Codex's that Claude Code has a counterpart for.

use std::collections::BTreeMap;

use futures_util::FutureExt;
use serde::{Deserialize, Serialize};

use super::catalog::ListParams;
use super::{Call, thread_id, thread_not_found};
use crate::client::{Replied, Reply};
use crate::protocol::*;

const FEATURE: &str = "memories";

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Feature {
    name: &'static str,
    stage: &'static str,
    display_name: &'static str,
    description: &'static str,
    announcement: (),
    enabled: bool,
    default_enabled: bool,
}

pub async fn list_features(call: Call, params: ListParams) -> RpcResult<List<Feature>> {
    let feature = call.hub.config.memories_feature()?.map(|enabled| Feature {
        name: FEATURE,
        stage: "beta",
        display_name: "Memories",
        description: "Claude Code keeps notes from one chat for the next.",
        announcement: (),
        enabled,
        default_enabled: false,
    });
    params.page(Vec::from_iter(feature))
}

#[derive(Deserialize, Serialize)]
pub struct Enablement {
    enablement: BTreeMap<String, bool>,
}

/// Answers with the features that were switched. The App stalls if another is refused.
pub async fn enable_features(call: Call, mut params: Enablement) -> RpcResult<Enablement> {
    params.enablement.retain(|name, is_on| name == FEATURE && call.hub.config.enable_memories(*is_on));
    Ok(params)
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct MemoryModeParams {
    thread_id: String,
    mode: MemoryMode,
}

#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
enum MemoryMode {
    Enabled,
    Disabled,
}

pub async fn set_mode(call: Call, params: MemoryModeParams, reply: Reply<Empty>) -> RpcResult<Replied> {
    let id = thread_id(&params.thread_id)?;
    if call.hub.config.memories_feature()?.is_none() {
        return Err(RpcError::invalid(
            "Claude Code's own settings decide on its memory, unless the adapter runs with CLAUDE_CODEX_MEMORIES=1.",
        ));
    }
    let agent = AgentSettings { memory: Some(params.mode == MemoryMode::Enabled), ..Default::default() };
    let change = SettingsChange { agent, ..Default::default() };
    let updated = call.hub.with_thread(&id, |chat| chat.update_settings(change, reply).boxed()).await;
    updated.unwrap_or_else(|| Err(thread_not_found(&id)))
}
