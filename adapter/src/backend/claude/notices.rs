//! What Claude Code says beside the conversation: warnings, usage limits and the user's hooks.

use std::collections::HashMap;

use super::wire::{HookReport, Output, RateLimit, System};
use crate::backend::Event;
use crate::protocol::{ErrorInfo, HookRun, HookStatus, TurnError, now_ms};

#[derive(Default)]
pub struct Notices {
    /// The usage limit that has been reached, in words.
    limit: Option<String>,
    /// When each running hook began.
    hooks: HashMap<String, i64>,
}

impl Notices {
    pub fn of(&mut self, output: &Output) -> Option<Event> {
        let text = match output {
            Output::System(System::HookStarted(hook) | System::HookResponse(hook)) => {
                return self.hook(hook).map(Event::Hook);
            }
            Output::System(System::Informational { content, level }) if level == "warning" => content.clone(),
            // The hook's run says more, and this names a key of Claude Code's own terminal.
            Output::System(System::Notification { key: Some(key), .. }) if key == "stop-hook-error" => return None,
            Output::System(System::Notification { text, priority, .. })
                if ["high", "immediate"].contains(&priority.as_str()) =>
            {
                text.clone()
            }
            Output::System(System::ModelRefusalFallback { content }) => content.clone(),
            Output::RateLimitEvent { rate_limit_info: limit } => {
                self.limit = (limit.status == "rejected").then(|| describe(limit, "You have reached", now_ms() / 1000));
                (limit.status == "allowed_warning").then(|| describe(limit, "You are close to", now_ms() / 1000))?
            }
            _ => return None,
        };
        Some(Event::Notice(text))
    }

    /// Says which limit a turn ran into.
    pub fn explain(&self, error: &mut TurnError) {
        if let (Some(limit), ErrorInfo::RateLimitExceeded) = (&self.limit, error.codex_error_info.clone()) {
            error.additional_details = Some(std::mem::replace(&mut error.message, limit.clone()));
        }
    }

    fn hook(&mut self, hook: &HookReport) -> Option<HookRun> {
        let Some(outcome) = &hook.outcome else {
            let started_ms = *self.hooks.entry(hook.hook_id.clone()).or_insert(now_ms());
            return HookRun::started(&hook.hook_id, &hook.hook_event, started_ms);
        };
        let status = match (outcome.as_str(), hook.exit_code) {
            ("success", _) => HookStatus::Completed,
            ("cancelled", _) => HookStatus::Stopped,
            (_, Some(2)) => HookStatus::Blocked,
            _ => HookStatus::Failed,
        };
        Some(
            HookRun::started(&hook.hook_id, &hook.hook_event, self.hooks.remove(&hook.hook_id)?)?
                .ended(status, &hook.stderr),
        )
    }
}

fn describe(limit: &RateLimit, standing: &str, now: i64) -> String {
    let kind = limit.rate_limit_type.as_deref().map_or(String::new(), |kind| kind.replace('_', "-") + " ");
    let reset = limit.resets_at.map(|at| match at.saturating_sub(now).max(0).saturating_add(59) / 60 {
        minutes @ ..60 => format!(" It resets in {minutes} min."),
        minutes @ ..2880 => format!(" It resets in {} h {} min.", minutes / 60, minutes % 60),
        minutes => format!(" It resets in {} days.", minutes / 1440),
    });
    format!("{standing} Claude's {kind}usage limit.{}", reset.unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limit_says_when_it_resets() {
        let limit =
            RateLimit { status: "rejected".into(), resets_at: Some(7_501), rate_limit_type: Some("five_hour".into()) };
        assert_eq!(
            describe(&limit, "You have reached", 0),
            "You have reached Claude's five-hour usage limit. It resets in 2 h 6 min."
        );
    }
}
