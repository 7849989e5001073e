//! Running threads and their turns.

use super::{Method, NO_ENTRIES, NOT_BUILT, refuse};
use crate::services::{catalog, lifecycle, turns};

pub fn methods() -> Vec<Method> {
    let mut methods = vec![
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
        Method::served("thread/loaded/list", catalog::loaded_threads),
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
        Method::constant("thread/backgroundTerminals/list", NO_ENTRIES).experimental().empty(),
        Method::constant("thread/queue/list", NO_ENTRIES).experimental().empty(),
        Method::constant("thread/goal/get", r#"{"goal":null}"#).empty(),
    ];
    methods.extend(refuse(NOT_BUILT, MISSING));
    methods
}

const MISSING: &str = "
    thread/fork thread/sample* thread/sample/cancel* thread/increment_elicitation* thread/decrement_elicitation*
    thread/prediction/request* thread/goal/set thread/goal/clear thread/queue/add* thread/queue/update*
    thread/queue/delete* thread/queue/reorder* thread/queue/start* thread/compact/start thread/shellCommand
    thread/approveGuardianDeniedAction thread/backgroundTerminals/clean* thread/backgroundTerminals/terminate*
    thread/revert thread/guardianReview* thread/inject_items thread/prepareApprovedPlan* turn/settings/update*
    review/start";
