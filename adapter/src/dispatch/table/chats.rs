//! Running threads and their turns.

use futures_util::FutureExt;

use super::{Method, refuse};
use crate::protocol::Empty;
use crate::services::turns::{on_any, on_loaded};
use crate::services::{catalog, lifecycle, turns};

/// Names the method of a thread's task that serves a request.
macro_rules! job {
    ($name:ident) => {
        |chat, params, reply| chat.$name(params, reply).boxed()
    };
}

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
        Method::replying("thread/settings/update", on_loaded(job!(update_settings))).experimental(),
        Method::served("thread/loaded/list", catalog::loaded_threads),
        Method::replying("turn/start", on_loaded(job!(start_turn))).experimental_fields(&[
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
        Method::replying("turn/steer", on_loaded(job!(steer))).experimental_fields(&[
            "additionalContext",
            "responsesapiClientMetadata",
            "responsesapiClientMetadataPatch",
        ]),
        Method::replying("turn/interrupt", on_loaded(job!(interrupt))),
        Method::replying("turn/settings/update", on_loaded(job!(adjust_turn))).experimental(),
        Method::replying("review/start", on_loaded(job!(start_review))),
        Method::replying("thread/fork", lifecycle::fork).experimental_fields(&[
            "beforeTurnId",
            "deferGoalContinuation",
            "path",
            "permissions",
            "runtimeWorkspaceRoots",
            "useSearchMcp",
        ]),
        Method::replying("thread/revert", on_any(job!(revert))),
        Method::replying("thread/rollback", on_any(job!(roll_back))),
        Method::replying("thread/compact/start", on_loaded(job!(compact))),
        Method::replying("thread/inject_items", on_loaded(job!(inject))),
        Method::replying("thread/shellCommand", on_loaded(job!(run_user_command))),
        Method::replying("thread/prepareApprovedPlan", on_loaded(job!(prepare_plan))).experimental(),
        Method::replying("thread/approveGuardianDeniedAction", on_loaded(job!(overrule))),
        Method::replying(
            "thread/increment_elicitation",
            on_loaded(|chat, Empty {}, reply| chat.count_elicitation(1, reply).boxed()),
        )
        .experimental(),
        Method::replying(
            "thread/decrement_elicitation",
            on_loaded(|chat, Empty {}, reply| chat.count_elicitation(-1, reply).boxed()),
        )
        .experimental(),
        Method::served("thread/backgroundTerminals/list", turns::terminals).experimental(),
        Method::replying("thread/backgroundTerminals/terminate", on_loaded(job!(terminate))).experimental(),
        Method::replying("thread/backgroundTerminals/clean", on_loaded(job!(terminate_all))).experimental(),
        Method::served("thread/queue/list", turns::queue).experimental(),
        Method::replying("thread/queue/add", on_any(job!(enqueue))).experimental(),
        Method::replying("thread/queue/update", on_any(job!(update_queued))).experimental(),
        Method::replying("thread/queue/delete", on_any(job!(delete_queued))).experimental(),
        Method::replying("thread/queue/reorder", on_any(job!(reorder_queue))).experimental(),
        Method::replying("thread/queue/start", on_loaded(job!(start_queued))).experimental(),
        Method::served("thread/goal/get", turns::goal),
        Method::replying("thread/goal/set", on_any(job!(set_goal))),
        Method::replying("thread/goal/clear", on_any(job!(clear_goal))),
    ];
    methods.extend(refuse(
        NO_SIDE_CALLS,
        "thread/sample* thread/sample/cancel* thread/prediction/request* thread/guardianReview*",
    ));
    methods
}

const NO_SIDE_CALLS: &str = "it calls one of OpenAI's models beside the chat, which Claude Code cannot do";
