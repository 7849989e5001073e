//! The targets that run the adapter on another backend than Claude Code.

use super::Target;
use crate::scenario::Need::{self, *};

pub struct Route {
    /// The adapter's `CLAUDE_CODEX_RUNTIME_TYPE`.
    pub runtime: &'static str,
    /// Scenarios that need one of these are skipped.
    pub lacks: &'static [Need],
}

impl Target {
    pub fn route(self) -> Option<Route> {
        let (runtime, lacks): (_, &[_]) = match self {
            Self::Mock | Self::Claude | Self::Codex => return None,
            Self::CodexProxy => ("codex-proxy", &[]),
            Self::MockRoute => {
                ("mock", &[Script, ModelRequest, Holding, Failures, Work, Compaction, Review, PlanMode, HostedTools])
            }
        };
        Some(Route { runtime, lacks })
    }

    /// Whether its scenarios run real programs, and so are taken off the network.
    pub fn is_real(self) -> bool {
        matches!(self, Self::Claude | Self::Codex | Self::CodexProxy)
    }

    pub fn plays_script(self) -> bool {
        self.route().is_none_or(|route| !route.lacks.contains(&Script))
    }
}
