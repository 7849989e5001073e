//! The server itself, and what belongs to OpenAI's platform.

use super::{Method, NO_ENTRIES, NOT_BUILT, refuse};
use crate::services::{account, handshake};

pub fn methods() -> Vec<Method> {
    let mut methods = vec![
        Method::replying("initialize", handshake::initialize),
        Method::served("account/read", account::read),
        Method::served("getAuthStatus", account::auth_status),
        Method::constant("account/bedrock/checkGovCloudRequirements", r#"{"isGovCloud":false,"shouldWarn":false}"#)
            .experimental()
            .empty(),
        Method::constant("app/list", NO_ENTRIES).empty(),
        Method::constant("plugin/installed", r#"{"marketplaces":[],"marketplaceLoadErrors":[]}"#).empty(),
        Method::constant("plugin/list", r#"{"marketplaces":[],"marketplaceLoadErrors":[],"featuredPluginIds":[]}"#)
            .empty(),
    ];
    methods.extend(refuse("it belongs to an OpenAI account, service or platform", OPENAI));
    methods.extend(refuse(NOT_BUILT, MISSING));
    methods
}

const OPENAI: &str = "
    userVerification/status* userVerification/enroll* userVerification/delete* userVerification/verify*
    userVerification/cancel* thread/environment/attach* marketplace/add marketplace/remove marketplace/upgrade
    plugin/search* plugin/reconcile plugin/read plugin/skill/read plugin/share/save plugin/share/updateTargets
    plugin/share/list plugin/share/checkout plugin/share/delete app/read app/installed plugin/install
    plugin/uninstall thread/realtime/start* thread/realtime/appendAudio* thread/realtime/appendText*
    thread/realtime/appendSpeech* thread/realtime/stop* thread/realtime/list* thread/realtime/listVoices*
    account/gatewayOAuth/read account/gatewayOAuth/login account/gatewayOAuth/cancel remoteControl/enable*
    remoteControl/disable* remoteControl/status/read* remoteControl/pairing/start* remoteControl/pairing/status*
    remoteControl/client/list* remoteControl/client/revoke* environment/add* environment/info* environment/status*
    windowsSandbox/setupStart windowsSandbox/readiness account/login/start account/bedrock/discover*
    account/bedrock/setup* account/gcp/setup* account/login/cancel accountSession/list* accountSession/switch*
    account/logout account/securitySetup/read account/rateLimits/read account/rateLimitResetCredit/consume
    account/usage/read account/voiceSettings/read* account/voiceSettings/write* account/workspaceMessages/read
    account/sendAddCreditsNudgeEmail feedback/upload feedback/save";

const MISSING: &str = "
    server/diagnostics* rollout/compress* mock/experimentalMethod* externalAgentConfig/detect
    externalAgentConfig/import externalAgentConfig/import/recordHistory externalAgentConfig/import/readHistories";
