//! What a user sets up: skills, hooks and MCP servers.

use super::{Method, refuse};
use crate::services::{catalog, mcp, plugins, skills};

pub fn methods() -> Vec<Method> {
    let mut methods = vec![
        Method::served("collaborationMode/list", catalog::collaboration_modes).experimental(),
        Method::served("permissionProfile/list", catalog::permission_profiles),
        Method::constant("modelProvider/list", PROVIDERS),
        Method::served("skills/list", skills::list),
        Method::served("skills/extraRoots/set", skills::set_extra_roots),
        Method::served("skills/config/write", skills::switch),
        Method::served("hooks/list", skills::hooks),
        Method::replying("mcpServerStatus/list", mcp::status),
        Method::replying("mcpServer/tool/call", mcp::call_tool),
        Method::replying("mcpServer/resource/read", mcp::read_resource),
        Method::served("config/mcpServer/reload", mcp::reload),
        Method::served("plugin/read", plugins::read),
        Method::served("plugin/install", plugins::install),
        Method::constant("configRequirements/read", r#"{"requirements":null}"#).empty(),
        // These two ask about the summary that Codex distils from its threads, and Claude is given none.
        Method::constant("memory/status", r#"{"v2ConsolidatedThreads":0,"v2Ready":false}"#).experimental().empty(),
        Method::constant("thread/memory/read", r#"{"summary":null}"#).experimental().empty(),
        // No stream can have started.
        Method::constant("mcpServer/event/stream/stop", "{}").experimental().empty(),
    ];
    methods.extend(REFUSED.into_iter().flat_map(|(reason, names)| refuse(reason, names)));
    methods
}

const PROVIDERS: &str = concat!(
    r#"{"data":[{"id":"claude-code","name":"Claude Code","canEdit":false,"baseUrl":null,"#,
    r#""settings":{"type":"customGateway","auth":{"mode":"none"}}}],"#,
    r#""defaultProviderId":"claude-code","canChangeDefault":false}"#
);

const REFUSED: [(&str, &str); 4] = [
    ("Claude Code's memory is shared with its terminal; edit it there with /memory", "memory/reset*"),
    (
        "Claude Code takes its provider from the environment, or from a model profile",
        "modelProvider/config/write modelProvider/default/set",
    ),
    ("Claude Code keeps its own MCP logins; use /mcp in its terminal", "mcpServer/oauth/login"),
    ("event streams come from OpenAI's hosted apps", "mcpServer/event/stream/start*"),
];
