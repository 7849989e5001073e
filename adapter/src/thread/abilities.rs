//! Refuses what a thread's backend cannot do.

use super::Chat;
use crate::backend::{Ability, Part, Prompt};
use crate::protocol::*;
use crate::settings::Runtime;

pub(super) fn require(runtime: Runtime, ability: Ability) -> RpcResult<()> {
    match runtime.can(ability) {
        true => Ok(()),
        false => Err(RpcError::invalid(format!("The {runtime} backend cannot {}.", ability.phrase()))),
    }
}

impl Chat {
    pub(super) fn require(&self, ability: Ability) -> RpcResult<()> {
        require(self.runtime()?, ability)
    }

    pub(super) fn require_readable(&self, prompt: &Prompt) -> RpcResult<()> {
        let has_image = prompt.parts.iter().any(|part| matches!(part, Part::Image { .. }));
        if has_image { self.require(Ability::Images) } else { Ok(()) }
    }

    /// Fails unless the backend can run a turn under the thread's settings.
    pub(super) fn require_fit(&self, runtime: Runtime, has_schema: bool) -> RpcResult<()> {
        let settings = &self.record.state.settings;
        if matches!(settings.sandbox, SandboxPolicy::ReadOnly { .. }) {
            let advice =
                "This chat is read-only, so it cannot run there. Give it write access, or use another backend.";
            require(runtime, Ability::Sandbox)
                .map_err(|lack| RpcError::invalid(format!("{} {advice}", lack.message)))?;
        }
        let needs = [(settings.mode == Mode::Plan, Ability::PlanMode), (has_schema, Ability::OutputSchema)];
        needs.into_iter().filter(|(is_needed, _)| *is_needed).try_for_each(|(_, ability)| require(runtime, ability))
    }

    /// Says once what the chat's settings promise and its backend does not keep.
    pub(super) fn explain_lacks(&mut self) {
        let runtime = self.record.state.runtime;
        let lacks = [
            (
                self.bounds().is_some(),
                Ability::Sandbox,
                "Only the agent's own permission settings limit it in this chat.",
            ),
            (!self.extras.client_tools.is_empty(), Ability::HostedTools, "This chat runs without them."),
        ];
        for (is_needed, ability, effect) in lacks {
            let notice =
                require(runtime, ability).err().filter(|_| is_needed).map(|lack| format!("{} {effect}", lack.message));
            if let Some(notice) = notice.filter(|notice| self.explained.insert(notice.clone())) {
                self.warn(&notice);
            }
        }
    }
}
