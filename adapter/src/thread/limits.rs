//! What a thread's settings and its folder allow right now.

use crate::config::InFolder;
use crate::policy::rules::Rules;
use crate::policy::{Limits, briefing};
use crate::protocol::{Mode, SandboxPolicy};
use crate::sandbox::{Bounds, Network};

use super::Chat;

const NO_PROXY: &str = "The network stays off for this chat's commands: only real Codex can enforce its \
    network_proxy domain rules. Install it (npm install -g @openai/codex), or set CODEX_REAL to its path.";

impl Chat {
    /// Rules and paths are read afresh, so that a change to them holds from the next action on.
    pub(super) async fn limits(&mut self) -> Limits {
        let bounds = self.bounds();
        let no_sandbox = match &bounds {
            Some(bounds) => self.hub.sandbox.launcher(bounds).await.err().map(|fault| format!("{fault:#}")),
            None => None,
        };
        let settings = &self.record.state.settings;
        let own_rules = ["/etc/codex/rules".into(), self.hub.settings.codex_home().join("rules")];
        let load = |folder: &InFolder| Rules::load(own_rules.into_iter().chain(folder.project.trusted(".codex/rules")));
        Limits {
            tools: self.tools(),
            approval: self.terms().approval_policy,
            is_planning: settings.mode == Mode::Plan,
            bounds,
            no_sandbox,
            rules: self
                .folder
                .as_ref()
                .map_err(Clone::clone)
                .and_then(|folder| load(folder).map_err(|fault| format!("{fault:#}"))),
        }
    }

    /// Tells the user where a command gets less than the chat's settings promise.
    pub(super) fn explain(&mut self, limits: &Limits) {
        let no_proxy = limits.bounds.as_ref().is_some_and(|bounds| bounds.network == Network::NoProxy);
        for notice in limits
            .no_sandbox
            .as_deref()
            .map(briefing::without_sandbox)
            .into_iter()
            .chain(no_proxy.then(|| NO_PROXY.into()))
        {
            if self.explained.insert(notice.clone()) {
                self.warn(&notice);
            }
        }
    }

    pub(super) fn bounds(&self) -> Option<Bounds> {
        let settings = &self.record.state.settings;
        let planning = SandboxPolicy::ReadOnly { network_access: settings.sandbox.has_network() };
        let policy = if settings.mode == Mode::Plan { &planning } else { &settings.sandbox };
        // A configuration that cannot be read may hold domain rules.
        let configured = self.folder.as_ref().map_or(Some(Default::default()), |folder| folder.domains.clone());
        let roots = [settings.roots(), self.hub.settings.added_folders()].concat();
        self.hub.sandbox.bounds(policy, &roots, settings.domains.as_ref().or(configured.as_ref()))
    }
}
