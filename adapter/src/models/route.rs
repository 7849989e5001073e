//! What the user has selected to run turns.

use anyhow::{Result, bail};
use serde::Serialize;
use serde_json::Value;

use crate::config::Table;
use crate::settings::{Runtime, Settings};

/// The provider's and the agent loop's.
pub const SAVED_ROUTE_KEYS: [&str; 2] = ["provider_loop_provider", "provider_loop_agent_loop"];

/// Each provider, with its agent loop.
const PROVIDERS: [(&str, &str, Runtime); 2] = [
    ("claude-code", "native-claude-code-sdk", Runtime::AgentSdkSidecar),
    ("codex", "codex-jsonl-proxy", Runtime::CodexProxy),
];

/// It holds none of the user's own text, which may be a credential in the wrong place.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Route {
    provider_id: &'static str,
    loop_id: &'static str,
    runtime_type: Runtime,
    source: Source,
    issues: Vec<Issue>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
enum Source {
    Default,
    Config,
    Environment,
    Runtime,
}

#[derive(Serialize)]
struct Issue {
    field: &'static str,
    code: &'static str,
    message: String,
}

impl Route {
    pub fn select(settings: &Settings, config: &Table) -> Self {
        let forced = settings.mock.then_some(Runtime::Mock).or(settings.runtime_type).or(settings.runtime);
        if let Some(runtime_type) = forced.or(settings.backend) {
            let (provider_id, loop_id, _) =
                PROVIDERS[usize::from(matches!(runtime_type, Runtime::Codex | Runtime::CodexProxy))];
            return Self { provider_id, loop_id, runtime_type, source: Source::Runtime, issues: vec![] };
        }
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), |text| text.trim().into());
        let saved = SAVED_ROUTE_KEYS.map(|key| config.get(key).map(text).filter(|text| !text.is_empty()));
        match [settings.provider.clone(), settings.agent_loop.clone()] {
            [None, None] if saved == [None, None] => Self::of_pair(saved, SAVED_ROUTE_KEYS, Source::Default),
            [None, None] => Self::of_pair(saved, SAVED_ROUTE_KEYS, Source::Config),
            pair => Self::of_pair(pair, ["CLAUDE_CODEX_PROVIDER", "CLAUDE_CODEX_AGENT_LOOP"], Source::Environment),
        }
    }

    fn of_pair(
        [provider, agent_loop]: [Option<String>; 2],
        [provider_key, loop_key]: [&str; 2],
        source: Source,
    ) -> Self {
        let by_provider = provider.map(|id| PROVIDERS.iter().find(|known| known.0.eq_ignore_ascii_case(&id)));
        let by_loop = agent_loop.map(|id| PROVIDERS.iter().find(|known| known.1.eq_ignore_ascii_case(&id)));
        let mut issues = vec![];
        let mut note = |field, code, message| issues.push(Issue { field, code, message });
        let [first, second] = PROVIDERS;
        if by_provider == Some(None) {
            note("provider", "unknown-provider", format!("{provider_key} must be {} or {}", first.0, second.0));
        }
        match (by_provider.flatten(), by_loop) {
            (_, Some(None)) => note("loop", "unknown-loop", format!("{loop_key} must be {} or {}", first.1, second.1)),
            (Some(provider), Some(Some(other))) if provider != other => {
                note("loop", "provider-loop-mismatch", format!("{loop_key} must be {} for {}", provider.1, provider.0));
            }
            _ => {}
        }
        let (provider_id, loop_id, runtime_type) = *by_provider.flatten().or(by_loop.flatten()).unwrap_or(&first);
        Self { provider_id, loop_id, runtime_type, source, issues }
    }

    /// The route, whether or not its selection has a fault.
    pub fn selected(&self) -> Runtime {
        self.runtime_type
    }

    /// What runs a new thread's turns.
    pub fn runtime(&self) -> Result<Runtime> {
        self.issues.first().map_or(Ok(self.runtime_type), |issue| bail!("{}", issue.message))
    }

    /// The settings that the choice came from, for an error.
    pub fn selected_by(&self) -> &'static str {
        match self.source {
            Source::Runtime => {
                "CLAUDE_CODEX_MOCK, CLAUDE_CODEX_RUNTIME_TYPE, CLAUDE_CODEX_RUNTIME or CLAUDE_CODEX_BACKEND"
            }
            Source::Environment => "CLAUDE_CODEX_PROVIDER or CLAUDE_CODEX_AGENT_LOOP",
            Source::Config | Source::Default => "the saved provider_loop_provider or provider_loop_agent_loop",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::Environment;

    /// `variables` lack their prefix, and `saved` is the provider that a client wrote.
    fn select(variables: &str, saved: &str) -> Route {
        let pairs = variables.split_whitespace().filter_map(|pair| pair.split_once('='));
        let environment: Environment = pairs.map(|(name, value)| (format!("CLAUDE_CODEX_{name}"), value)).collect();
        Route::select(
            &Settings::new(environment).unwrap(),
            &Table::from_iter([(SAVED_ROUTE_KEYS[0].into(), saved.into())]),
        )
    }

    #[test]
    fn each_source_wins_over_those_below_it() {
        for (variables, saved, expected) in [
            ("", "", Runtime::AgentSdkSidecar),
            ("", "codex", Runtime::CodexProxy),
            ("PROVIDER=claude-code", "codex", Runtime::AgentSdkSidecar),
            ("AGENT_LOOP=codex-jsonl-proxy", "", Runtime::CodexProxy),
            ("PROVIDER=codex BACKEND=agentapi", "", Runtime::Agentapi),
            ("BACKEND=agentapi RUNTIME=channels", "", Runtime::AgentHttp),
            ("RUNTIME=channels RUNTIME_TYPE=Claude-P", "", Runtime::ClaudeP),
            ("RUNTIME_TYPE=sdk MOCK=1", "", Runtime::Mock),
        ] {
            assert_eq!(select(variables, saved).runtime().unwrap(), expected, "{variables}");
        }
    }

    #[test]
    fn a_fault_names_the_setting_and_not_its_value() {
        for (variables, expected) in [
            ("PROVIDER=s3cret", "CLAUDE_CODEX_PROVIDER must be claude-code or codex"),
            ("AGENT_LOOP=s3cret", "CLAUDE_CODEX_AGENT_LOOP must be native-claude-code-sdk or codex-jsonl-proxy"),
            (
                "PROVIDER=codex AGENT_LOOP=native-claude-code-sdk",
                "CLAUDE_CODEX_AGENT_LOOP must be codex-jsonl-proxy for codex",
            ),
        ] {
            assert_eq!(select(variables, "").runtime().unwrap_err().to_string(), expected);
        }
    }
}
