//! Every method that a client may call, and its standing here.

use std::sync::LazyLock;

use super::method::Method;
use crate::protocol::{RpcError, RpcResult};
use crate::services::{account, catalog, config, handshake, history, lifecycle, turns};

static METHODS: LazyLock<Vec<Method>> = LazyLock::new(|| answered().into_iter().chain(refused()).collect());

pub fn find(name: &str) -> RpcResult<&'static Method> {
    METHODS.iter().find(|method| method.name == name).ok_or_else(|| {
        let known: Vec<_> = METHODS.iter().map(|method| format!("`{}`", method.name)).collect();
        RpcError::invalid(format!("Invalid request: unknown variant `{name}`, expected one of {}", known.join(", ")))
    })
}

const NO_ENTRIES: &str = r#"{"data":[],"nextCursor":null}"#;

fn answered() -> Vec<Method> {
    vec![
        Method::replying("initialize", handshake::initialize),
        Method::replying("thread/start", lifecycle::start).experimental_fields(&[
            "allowProviderModelFallback",
            "daybreakEnabled",
            "daybreakProgramPropagationEnrolled",
            "dynamicTools",
            "environments",
            "experimentalRawEvents",
            "historyMode",
            "mockExperimentalField",
            "multiAgentMode",
            "permissions",
            "projectId",
            "runtimeWorkspaceRoots",
            "selectedCapabilityRoots",
            "useSearchMcp",
        ]),
        Method::replying("thread/resume", lifecycle::resume).experimental_fields(&[
            "history",
            "initialTurnsPage",
            "path",
            "permissions",
            "runtimeWorkspaceRoots",
            "useSearchMcp",
        ]),
        Method::served("thread/unsubscribe", lifecycle::unsubscribe),
        Method::replying("thread/name/set", lifecycle::set_name),
        Method::replying("thread/archive", lifecycle::archive),
        Method::replying("thread/unarchive", lifecycle::unarchive),
        Method::replying("thread/delete", lifecycle::delete).experimental_fields(&["savedSideChatIds"]),
        Method::replying("thread/settings/update", turns::update_settings).experimental(),
        Method::served("thread/list", history::list).experimental_fields(&[
            "ancestorThreadId",
            "attachedToThreadId",
            "includeAttachedThreads",
            "parentThreadId",
            "projectId",
        ]),
        Method::served("thread/loaded/list", catalog::loaded_threads),
        Method::served("thread/read", history::read),
        Method::served("thread/turns/list", history::turns),
        Method::served("thread/items/list", history::items),
        Method::replying("turn/start", turns::start).experimental_fields(&[
            "additionalContext",
            "collaborationMode",
            "cyberAccessProgram",
            "environments",
            "multiAgentMode",
            "permissions",
            "responsesapiClientMetadata",
            "responsesapiClientMetadataPatch",
            "runtimeWorkspaceRoots",
        ]),
        Method::replying("turn/steer", turns::steer).experimental_fields(&[
            "additionalContext",
            "responsesapiClientMetadata",
            "responsesapiClientMetadataPatch",
        ]),
        Method::replying("turn/interrupt", turns::interrupt),
        Method::served("model/list", catalog::models),
        Method::served("collaborationMode/list", catalog::collaboration_modes).experimental(),
        Method::served("permissionProfile/list", catalog::permission_profiles),
        Method::served("config/read", config::read),
        Method::served("config/value/write", config::write),
        Method::served("config/batchWrite", config::write_batch),
        Method::served("account/read", account::read),
        Method::served("getAuthStatus", account::auth_status),
        Method::constant("modelProvider/list", PROVIDERS),
        Method::constant("modelProvider/capabilities/read", r#"{"imageGeneration":false,"webSearch":true}"#),
        Method::constant("account/bedrock/checkGovCloudRequirements", r#"{"isGovCloud":false,"shouldWarn":false}"#)
            .experimental()
            .empty(),
        Method::constant("configRequirements/read", r#"{"requirements":null}"#).empty(),
        Method::served("skills/list", catalog::skills).empty(),
        Method::served("hooks/list", catalog::hooks).empty(),
        Method::served("experimentalFeature/enablement/set", catalog::enable_features).empty(),
        Method::constant("experimentalFeature/list", NO_ENTRIES).empty(),
        Method::constant("app/list", NO_ENTRIES).empty(),
        Method::constant("mcpServerStatus/list", NO_ENTRIES).empty(),
        Method::constant("project/list", NO_ENTRIES).experimental().empty(),
        Method::constant("threadSection/list", NO_ENTRIES).empty(),
        Method::constant("thread/attachment/list", NO_ENTRIES).empty(),
        Method::constant("thread/backgroundTerminals/list", NO_ENTRIES).experimental().empty(),
        Method::constant("thread/queue/list", NO_ENTRIES).experimental().empty(),
        Method::constant("thread/goal/get", r#"{"goal":null}"#).empty(),
        Method::constant("plugin/installed", r#"{"marketplaces":[],"marketplaceLoadErrors":[]}"#).empty(),
        Method::constant("plugin/list", r#"{"marketplaces":[],"marketplaceLoadErrors":[],"featuredPluginIds":[]}"#)
            .empty(),
    ]
}

const PROVIDERS: &str = concat!(
    r#"{"data":[{"id":"claude-code","name":"Claude Code","canEdit":false,"baseUrl":null,"#,
    r#""settings":{"type":"customGateway","auth":{"mode":"none"}}}],"#,
    r#""defaultProviderId":"claude-code","canChangeDefault":false}"#
);

/// Each reason, with its methods. A star marks an experimental one.
const REFUSED: [(&str, &str); 2] = [
    (
        "it belongs to an OpenAI account, service or platform",
        "
        userVerification/status* userVerification/enroll* userVerification/delete* userVerification/verify*
        userVerification/cancel* thread/environment/attach* marketplace/add marketplace/remove marketplace/upgrade
        plugin/search* plugin/reconcile plugin/read plugin/skill/read plugin/share/save plugin/share/updateTargets
        plugin/share/list plugin/share/checkout plugin/share/delete app/read app/installed plugin/install
        plugin/uninstall thread/realtime/start* thread/realtime/appendAudio* thread/realtime/appendText*
        thread/realtime/appendSpeech* thread/realtime/stop* thread/realtime/list* thread/realtime/listVoices*
        account/gatewayOAuth/read account/gatewayOAuth/login account/gatewayOAuth/cancel remoteControl/enable*
        remoteControl/disable* remoteControl/status/read* remoteControl/pairing/start* remoteControl/pairing/status*
        remoteControl/client/list* remoteControl/client/revoke* environment/add* environment/info*
        environment/status* windowsSandbox/setupStart windowsSandbox/readiness account/login/start
        account/bedrock/discover* account/bedrock/setup* account/gcp/setup* account/login/cancel
        accountSession/list* accountSession/switch* account/logout account/securitySetup/read
        account/rateLimits/read account/rateLimitResetCredit/consume account/usage/read account/voiceSettings/read*
        account/voiceSettings/write* account/workspaceMessages/read account/sendAddCreditsNudgeEmail feedback/upload
        feedback/save",
    ),
    (
        "claude-codex does not implement it",
        "
        server/diagnostics* thread/fork thread/sample* thread/sample/cancel* thread/increment_elicitation*
        thread/decrement_elicitation* thread/prediction/request* thread/goal/set thread/goal/clear thread/queue/add*
        thread/queue/update* thread/queue/delete* thread/queue/reorder* thread/queue/start* thread/metadata/update
        thread/attachment/add thread/attachmentOwner/list thread/attachment/remove thread/section/move
        thread/memoryMode/set* thread/memory/read* memory/status* memory/reset* rollout/compress*
        thread/compact/start thread/shellCommand thread/approveGuardianDeniedAction
        thread/backgroundTerminals/clean* thread/backgroundTerminals/terminate* thread/revert project/read*
        project/create* project/import* project/update* project/move* project/delete* threadSection/create
        threadSection/update threadSection/delete thread/search* thread/search/stream* thread/search/cancel*
        thread/search/stream/cancel* thread/searchOccurrences* thread/readState/update* thread/metadata/list*
        thread/items/read* thread/guardianReview* thread/inject_items thread/prepareApprovedPlan*
        skills/extraRoots/set fs/readFile fs/writeFile fs/createDirectory fs/createUniqueDirectory* fs/getMetadata
        fs/readDirectory fs/remove fs/copy fs/watch fs/unwatch skills/config/write turn/settings/update*
        thread/timeline/list* review/start modelProvider/config/write modelProvider/default/set
        mock/experimentalMethod* mcpServer/oauth/login config/mcpServer/reload mcpServer/resource/read
        mcpServer/event/stream/start* mcpServer/event/stream/stop* mcpServer/tool/call command/exec
        command/exec/write command/exec/terminate command/exec/resize process/spawn* process/writeStdin*
        process/kill* process/resizePty* externalAgentConfig/detect externalAgentConfig/import
        externalAgentConfig/import/recordHistory externalAgentConfig/import/readHistories fuzzyFileSearch
        fuzzyFileSearch/sessionStart* fuzzyFileSearch/sessionUpdate* fuzzyFileSearch/sessionStop*
        getConversationSummary gitDiffToRemote",
    ),
];

fn refused() -> impl Iterator<Item = Method> {
    REFUSED.into_iter().flat_map(|(reason, names)| {
        names.split_whitespace().map(move |name| match name.strip_suffix('*') {
            Some(name) => Method::refused(name, reason).experimental(),
            None => Method::refused(name, reason),
        })
    })
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use serde_json::Value;

    use super::super::method::Standing;
    use super::*;

    /// Real Codex knows these, and its schema leaves them out.
    const OFF_SCHEMA: [&str; 3] = ["getAuthStatus", "getConversationSummary", "gitDiffToRemote"];

    #[test]
    fn the_table_has_each_method_of_the_schema_once() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../harness/schemas/0.177.4.json");
        let schema: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
        let requests = schema["definitions"]["ClientRequest"]["oneOf"].as_array().unwrap();
        let in_schema = requests.iter().map(|request| request["properties"]["method"]["enum"][0].as_str().unwrap());
        let expected: BTreeSet<_> = in_schema.chain(OFF_SCHEMA).collect();
        assert_eq!(METHODS.iter().map(|method| method.name).collect::<BTreeSet<_>>(), expected);
        assert_eq!(METHODS.len(), expected.len());
    }

    #[test]
    fn the_coverage_page_is_current() {
        let refusals = REFUSED.map(|(reason, _)| (format!("Refused: {reason}"), Standing::Refused(reason)));
        let mut table = String::from("| Standing | Count | Methods |\n|---|---|---|\n");
        for (title, standing) in
            [("Served".into(), Standing::Served), ("Empty".into(), Standing::Empty)].into_iter().chain(refusals)
        {
            let names: Vec<_> =
                METHODS.iter().filter(|method| method.standing == standing).map(|method| method.name).collect();
            table += &format!("| {title} | {} | `{}` |\n", names.len(), names.join("`, `"));
        }
        crate::generated_docs::assert_current("protocol.md", &table);
    }
}
