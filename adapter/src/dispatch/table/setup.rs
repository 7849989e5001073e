//! What a user sets up: skills, hooks and MCP servers.

use super::{Method, NO_ENTRIES, NOT_BUILT, refuse};
use crate::services::catalog;

pub fn methods() -> Vec<Method> {
    let mut methods = vec![
        Method::served("collaborationMode/list", catalog::collaboration_modes).experimental(),
        Method::served("permissionProfile/list", catalog::permission_profiles),
        Method::constant("modelProvider/list", PROVIDERS),
        Method::constant("configRequirements/read", r#"{"requirements":null}"#).empty(),
        Method::served("skills/list", catalog::skills).empty(),
        Method::served("hooks/list", catalog::hooks).empty(),
        Method::constant("mcpServerStatus/list", NO_ENTRIES).empty(),
    ];
    methods.extend(refuse(NOT_BUILT, MISSING));
    methods
}

const PROVIDERS: &str = concat!(
    r#"{"data":[{"id":"claude-code","name":"Claude Code","canEdit":false,"baseUrl":null,"#,
    r#""settings":{"type":"customGateway","auth":{"mode":"none"}}}],"#,
    r#""defaultProviderId":"claude-code","canChangeDefault":false}"#
);

const MISSING: &str = "
    thread/memory/read* memory/status* memory/reset* skills/extraRoots/set
    skills/config/write modelProvider/config/write modelProvider/default/set mcpServer/oauth/login
    config/mcpServer/reload mcpServer/resource/read mcpServer/event/stream/start* mcpServer/event/stream/stop*
    mcpServer/tool/call";
