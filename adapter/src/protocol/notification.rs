//! What we tell clients unasked.

use serde::Serialize;
use serde_json::value::RawValue;

use super::{FileChange, PlanStep, Thread, ThreadSettings, ThreadStatus, TokenUsage, Turn, TurnError};

/// The turn that an event belongs to.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct InTurn<'a> {
    pub thread_id: &'a str,
    pub turn_id: &'a str,
}

/// The params of a notification. [`notifications!`] declares them, beside the feature that sends them.
pub trait Notice: Serialize {
    fn method(&self) -> &'static str;

    /// Whether only clients with the `experimentalApi` capability get it.
    fn is_experimental(&self) -> bool;
}

/// A notification that a backend has written.
#[derive(Debug, Serialize)]
#[serde(transparent)]
pub struct Relayed {
    #[serde(skip)]
    pub method: &'static str,
    pub params: serde_json::Value,
}

impl Notice for Relayed {
    fn method(&self) -> &'static str {
        self.method
    }

    fn is_experimental(&self) -> bool {
        false
    }
}

macro_rules! notifications {
    (@marked) => { false };
    (@marked experimental) => { true };
    ($visibility:vis enum $kind:ident<$life:lifetime>; $($method:literal $($mark:ident)? => $name:ident $fields:tt)*) => {
        #[derive(serde::Serialize)]
        #[serde(untagged, rename_all_fields = "camelCase")]
        $visibility enum $kind<$life> {
            $($name $fields),*
        }

        impl $crate::protocol::Notice for $kind<'_> {
            fn method(&self) -> &'static str {
                match self {
                    $(Self::$name { .. } => $method),*
                }
            }

            fn is_experimental(&self) -> bool {
                match self {
                    $(Self::$name { .. } => $crate::protocol::notifications!(@marked $($mark)?)),*
                }
            }
        }
    };
}
pub(crate) use notifications;

notifications! {
    pub enum Notification<'a>;

    "remoteControl/status/changed" => RemoteControl {
        status: &'a str, server_name: &'a str, installation_id: &'a str, environment_id: ()
    }
    "deprecationNotice" => Deprecation { summary: &'a str, details: () }
    "configWarning" => ConfigWarning { summary: &'a str, details: () }
    "warning" => Warning { thread_id: &'a str, message: &'a str }
    "error" => Error { #[serde(flatten)] at: InTurn<'a>, error: &'a TurnError, will_retry: bool }
    "serverRequest/resolved" => RequestResolved { thread_id: &'a str, request_id: i64 }

    "thread/started" => ThreadStarted { thread: &'a Thread }
    "thread/status/changed" => StatusChanged { thread_id: &'a str, status: &'a ThreadStatus }
    "thread/settings/updated" experimental => SettingsUpdated {
        thread_id: &'a str, thread_settings: &'a ThreadSettings
    }
    "thread/name/updated" => NameUpdated { thread_id: &'a str, thread_name: &'a str }
    "thread/tokenUsage/updated" => UsageUpdated { #[serde(flatten)] at: InTurn<'a>, token_usage: &'a TokenUsage }
    "thread/reverted" => Reverted { thread_id: &'a str }
    "thread/archived" => Archived { thread_id: &'a str }
    "thread/unarchived" => Unarchived { thread_id: &'a str }
    "thread/deleted" => Deleted { thread_id: &'a str }
    "thread/closed" => Closed { thread_id: &'a str }

    "turn/started" => TurnStarted { thread_id: &'a str, turn: &'a Turn }
    "turn/completed" => TurnCompleted { thread_id: &'a str, turn: &'a Turn }
    "turn/plan/updated" => Checklist { #[serde(flatten)] at: InTurn<'a>, plan: &'a [PlanStep], explanation: () }
    "turn/diff/updated" => Diff { #[serde(flatten)] at: InTurn<'a>, diff: &'a str }

    "item/started" => ItemStarted { #[serde(flatten)] at: InTurn<'a>, item: &'a RawValue, started_at_ms: i64 }
    "item/completed" => ItemCompleted { #[serde(flatten)] at: InTurn<'a>, item: &'a RawValue, completed_at_ms: i64 }
    "item/agentMessage/delta" => MessageDelta { #[serde(flatten)] at: InTurn<'a>, item_id: &'a str, delta: &'a str }
    "item/plan/delta" => PlanDelta { #[serde(flatten)] at: InTurn<'a>, item_id: &'a str, delta: &'a str }
    "item/commandExecution/outputDelta" => OutputDelta {
        #[serde(flatten)] at: InTurn<'a>, item_id: &'a str, delta: &'a str
    }
    "item/fileChange/patchUpdated" => PatchUpdated {
        #[serde(flatten)] at: InTurn<'a>, item_id: &'a str, changes: &'a [FileChange]
    }
    "item/reasoning/summaryPartAdded" => SummaryPartAdded {
        #[serde(flatten)] at: InTurn<'a>, item_id: &'a str, summary_index: u8
    }
    "item/reasoning/summaryTextDelta" => SummaryDelta {
        #[serde(flatten)] at: InTurn<'a>, item_id: &'a str, delta: &'a str, summary_index: u8
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct NotificationEnvelope<'a, T> {
    pub method: &'static str,
    pub params: &'a T,
    pub emitted_at_ms: i64,
}
