//! Claude's failures as Codex's errors.

use super::wire::{ApiRetry, TurnResult};
use crate::protocol::{ErrorInfo, TurnError};

pub const NOT_AUTHENTICATED: &str = "authentication_failed";
/// A shorter wait before a retry is not worth telling.
const NOTICEABLE_SECONDS: f64 = 5.0;

/// `kind` is the `error` of the message in which Claude Code told of the failure.
pub fn of_result(result: &TurnResult, kind: Option<&str>) -> TurnError {
    let reason = match &result.result {
        Some(text) if !text.is_empty() => text.clone(),
        _ if result.errors.is_empty() => "Claude Code failed without giving a reason.".into(),
        _ => result.errors.join("\n"),
    };
    if kind == Some(NOT_AUTHENTICATED) {
        return TurnError::other(format!(
            "Claude Code is not logged in, or its key was refused. Run `claude auth login` on the adapter's machine \
             and send the message again, or set ANTHROPIC_API_KEY in ~/.claude-codex/runtime.env and restart the adapter. \
             It said: {reason}"
        ));
    }
    let codex_error_info = match result.api_error_status {
        _ if matches!(result.terminal_reason.as_deref(), Some("prompt_too_long" | "blocking_limit")) => {
            ErrorInfo::ContextWindowExceeded
        }
        Some(400) => ErrorInfo::BadRequest,
        Some(429) => ErrorInfo::RateLimitExceeded,
        Some(529) => ErrorInfo::ServerOverloaded,
        Some(500..) => ErrorInfo::InternalServerError,
        _ => ErrorInfo::Other,
    };
    TurnError { codex_error_info, ..TurnError::other(reason) }
}

/// The App matches this message word for word.
pub fn of_retry(retry: &ApiRetry) -> TurnError {
    let cause = match retry.error_status {
        Some(status) => format!("Claude's API answered {status} ({})", retry.error),
        None => "The connection to Claude's API failed".into(),
    };
    let wait = retry.retry_delay_ms / 1000.0;
    TurnError {
        message: format!("Reconnecting... {}/{}", retry.attempt, retry.max_retries),
        codex_error_info: ErrorInfo::ResponseStreamDisconnected { http_status_code: retry.error_status },
        additional_details: Some(if wait < NOTICEABLE_SECONDS {
            cause
        } else {
            format!("{cause}. The next try is in {wait:.0} s.")
        }),
    }
}
