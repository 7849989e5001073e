//! The server itself, and what belongs to OpenAI's platform.

use super::{Method, NO_ENTRIES, refuse};
use crate::services::{account, handshake, import, platform};

pub fn methods() -> Vec<Method> {
    let mut methods = vec![
        Method::replying("initialize", handshake::initialize),
        Method::served("account/read", account::read),
        Method::served("getAuthStatus", account::auth_status),
        Method::served("externalAgentConfig/detect", import::detect),
        Method::replying("externalAgentConfig/import", import::import),
        Method::served("externalAgentConfig/import/readHistories", import::read_histories),
        Method::served("externalAgentConfig/import/recordHistory", import::record_history),
        Method::served("server/diagnostics", platform::diagnostics).experimental(),
        Method::served("mock/experimentalMethod", platform::echo).experimental(),
        Method::served("environment/info", platform::environment_info).experimental(),
        Method::served("environment/status", platform::environment_status).experimental(),
        Method::served("remoteControl/status/read", handshake::remote_control).experimental().empty(),
        Method::served("remoteControl/disable", handshake::remote_control).experimental().empty(),
        Method::served("app/read", platform::read_apps).empty(),
    ];
    methods.extend(EMPTY.map(|(name, answer)| Method::constant(name, answer).empty()));
    methods.extend(EMPTY_EXPERIMENTAL.map(|(name, answer)| Method::constant(name, answer).experimental().empty()));
    methods.extend(REFUSED.into_iter().flat_map(|(reason, names)| refuse(reason, names)));
    methods
}

/// Each answer says that there is nothing, or that nothing was started.
const EMPTY: [(&str, &str); 17] = [
    ("account/gatewayOAuth/cancel", "{}"),
    (
        "account/gatewayOAuth/read",
        r#"{"providerId":"claude-code","providerName":"Claude Code","required":false,"status":null,"error":null}"#,
    ),
    ("account/login/cancel", r#"{"status":"notFound"}"#),
    ("account/rateLimits/read", r#"{"rateLimits":{"primary":null,"secondary":null},"rateLimitsByLimitId":null}"#),
    ("account/securitySetup/read", "{}"),
    ("account/usage/read", r#"{"summary":{},"dailyUsageBuckets":null}"#),
    ("account/workspaceMessages/read", r#"{"featureEnabled":false,"messages":[]}"#),
    ("app/installed", r#"{"apps":[]}"#),
    ("app/list", NO_ENTRIES),
    ("marketplace/upgrade", r#"{"selectedMarketplaces":[],"upgradedRoots":[],"errors":[]}"#),
    ("plugin/installed", r#"{"marketplaces":[],"marketplaceLoadErrors":[]}"#),
    ("plugin/list", r#"{"marketplaces":[],"marketplaceLoadErrors":[],"featuredPluginIds":[]}"#),
    (
        "plugin/reconcile",
        r#"{"changedPlugins":[],"failedRemotePluginIds":[],"failedMaterializationRemotePluginIds":[]}"#,
    ),
    ("plugin/share/list", r#"{"data":[]}"#),
    ("plugin/skill/read", r#"{"contents":null}"#),
    ("windowsSandbox/readiness", r#"{"status":"notConfigured"}"#),
    ("windowsSandbox/setupStart", r#"{"started":false}"#),
];

const EMPTY_EXPERIMENTAL: [(&str, &str); 9] = [
    ("account/bedrock/checkGovCloudRequirements", r#"{"isGovCloud":false,"shouldWarn":false}"#),
    ("accountSession/list", r#"{"activeSessionId":null,"sessions":[]}"#),
    ("plugin/search", NO_ENTRIES),
    ("remoteControl/client/list", NO_ENTRIES),
    ("remoteControl/pairing/status", r#"{"claimed":false}"#),
    // There are no rollout files to compress.
    ("rollout/compress", "{}"),
    (
        "thread/realtime/list",
        r#"{"data":[],"nextCursor":null,"snapshotEnd":0,"projectedThroughItemIndex":0,"coverage":"ready"}"#,
    ),
    ("userVerification/cancel", "{}"),
    (
        "userVerification/status",
        r#"{"unavailableReason":"providerUnavailable","unavailableMessage":"User verification needs an OpenAI account."}"#,
    ),
];

const REFUSED: [(&str, &str); 7] = [
    (
        "Claude Code has its own login; use `claude auth`",
        "account/login/start account/logout account/gatewayOAuth/login accountSession/switch*
        account/bedrock/discover* account/bedrock/setup* account/gcp/setup*",
    ),
    (
        "it needs an OpenAI account",
        "account/rateLimitResetCredit/consume account/sendAddCreditsNudgeEmail userVerification/enroll*
        userVerification/delete* userVerification/verify*",
    ),
    (
        "voice runs on OpenAI's realtime service",
        "thread/realtime/start* thread/realtime/appendAudio* thread/realtime/appendText* thread/realtime/appendSpeech*
        thread/realtime/stop* thread/realtime/listVoices* account/voiceSettings/read* account/voiceSettings/write*",
    ),
    (
        "remote control goes through OpenAI's relay",
        "remoteControl/enable* remoteControl/pairing/start* remoteControl/client/revoke*",
    ),
    (
        "Claude Code does not load Codex's plugins",
        "marketplace/add marketplace/remove plugin/uninstall plugin/share/save
        plugin/share/updateTargets plugin/share/checkout plugin/share/delete",
    ),
    ("Claude Code runs commands only on its own machine", "environment/add* thread/environment/attach*"),
    ("feedback reports are for OpenAI's support", "feedback/upload feedback/save"),
];
