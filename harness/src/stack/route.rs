//! The targets that run the adapter on another backend than Claude Code.

use super::Target;
use crate::scenario::Need::{self, *};

pub struct Route {
    /// The adapter's `CLAUDE_CODEX_RUNTIME_TYPE`.
    pub runtime: &'static str,
    /// Scenarios that need one of these are skipped.
    pub lacks: Vec<Need>,
}

const BEYOND_TEXT: &[Need] =
    &[Work, Steering, Images, Branching, Compaction, Review, OutputSchema, PlanMode, HostedTools, ReadOnly];

impl Target {
    pub fn route(self) -> Option<Route> {
        let (runtime, lacks): (_, &[_]) = match self {
            Self::Mock | Self::Claude | Self::Codex => return None,
            Self::CodexProxy => ("codex-proxy", &[]),
            Self::MockRoute => {
                ("mock", &[Script, ModelRequest, Holding, Failures, Work, Compaction, Review, PlanMode, HostedTools])
            }
            Self::AgentHttp => ("agent-http", &[Holding, Failures, Usage, ModelChoice, SeveralThreads]),
            Self::Agentapi => ("agentapi", &[Failures, Usage, ModelChoice, SeveralThreads]),
            Self::ClaudePNpm => ("claude-p", &[Holding, Failures]),
            Self::ClaudePPypi => ("claude-p", &[Holding, Failures, Usage]),
        };
        let is_text_only = !matches!(self, Self::CodexProxy | Self::MockRoute);
        Some(Route { runtime, lacks: [lacks, if is_text_only { BEYOND_TEXT } else { &[] }].concat() })
    }

    /// Whether its scenarios run real programs, and so are taken off the network.
    pub fn is_real(self) -> bool {
        matches!(self, Self::Claude | Self::Codex | Self::CodexProxy)
    }

    pub fn plays_script(self) -> bool {
        self.route().is_none_or(|route| !route.lacks.contains(&Script))
    }
}
