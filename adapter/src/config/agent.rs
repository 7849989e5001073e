//! The keys that switch Claude Code's own features: web search, thinking, memory and compaction.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::Result;
use serde::Deserialize;
use serde_json::Value;
use uuid::Uuid;

use super::{Config, Table, ThreadKeys, merge, read_toml};
use crate::config::project::Project;
use crate::protocol::{AgentSettings, ReasoningSummary};
use crate::settings::Settings;

const COMPACT_LIMIT: &str = "model_auto_compact_token_limit";
/// What Claude Code takes.
const COMPACT_WINDOWS: (u64, u64) = (100_000, 1_000_000);

/// Tells this run of the adapter from the others.
static RUN: LazyLock<Uuid> = LazyLock::new(Uuid::new_v4);

pub(super) struct Switches {
    web_search: bool,
    memories: bool,
    /// What a client has asked for, for as long as the adapter runs.
    memories_enabled: AtomicBool,
    codex_auto_compact: bool,
}

/// Claude has one kind of search, which all but `disabled` give it.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum WebSearch {
    Disabled,
    Cached,
    Indexed,
    Live,
}

#[derive(Default, Deserialize)]
pub(super) struct MemoryKeys {
    generate_memories: Option<bool>,
    use_memories: Option<bool>,
}

/// What holds for a turn.
pub struct AgentKeys {
    pub web_search: bool,
    pub summary: Option<ReasoningSummary>,
    /// Whether Claude Code's own settings may switch its auto-memory on.
    pub allows_memory: bool,
    pub compact_window: Option<u64>,
}

impl Switches {
    pub(super) fn of(settings: &Settings) -> Self {
        let &Settings { web_search, memories, codex_auto_compact, .. } = settings;
        Self { web_search, memories, memories_enabled: false.into(), codex_auto_compact }
    }
}

impl ThreadKeys {
    pub(super) fn agent_settings(&self) -> AgentSettings {
        // Claude Code has one switch for writing memories and for reading them.
        let halves = [self.memories.generate_memories, self.memories.use_memories];
        AgentSettings {
            web_search: self.web_search.map(|mode| mode != WebSearch::Disabled),
            memory: halves.into_iter().flatten().reduce(|generates, uses| generates && uses),
            compact_limit: self.model_auto_compact_token_limit.as_ref().and_then(tokens).map(|limit| (*RUN, limit)),
        }
    }
}

impl Config {
    /// What clients have saved, under the `-c` flags.
    pub fn own(&self) -> Result<Table> {
        let mut table = self.saved()?;
        merge(&mut table, self.flags.clone());
        Ok(table)
    }

    /// Whether the `memories` feature is on, or `None` if clients are not to offer it.
    pub fn memories_feature(&self) -> Result<Option<bool>> {
        Ok(self.memories_in(&ThreadKeys::read(&self.own()?)?))
    }

    /// Returns whether there is such a feature. `features.memories` wins over this.
    pub fn enable_memories(&self, is_on: bool) -> bool {
        self.switches.memories_enabled.store(is_on, Relaxed);
        self.switches.memories
    }

    /// The thread's own settings go first.
    pub fn for_agent(&self, thread: AgentSettings, project: Option<&Project>) -> Result<AgentKeys> {
        let keys = ThreadKeys::read(&self.own()?)?;
        let thread = AgentSettings { compact_limit: thread.compact_limit.filter(|(run, _)| *run == *RUN), ..thread };
        let AgentSettings { web_search, memory, compact_limit } = thread.or(keys.agent_settings());
        let limit = compact_limit.map(|(_, limit)| limit).or_else(|| self.compact_limit_in_files(project));
        Ok(AgentKeys {
            web_search: web_search.unwrap_or(self.switches.web_search),
            summary: keys.model_reasoning_summary,
            allows_memory: self.memories_in(&keys).is_none_or(|is_on| is_on && memory != Some(false)),
            compact_window: limit.map(|limit| limit.clamp(COMPACT_WINDOWS.0, COMPACT_WINDOWS.1)),
        })
    }

    fn memories_in(&self, keys: &ThreadKeys) -> Option<bool> {
        self.switches.memories.then_some(keys.features.memories.unwrap_or(self.switches.memories_enabled.load(Relaxed)))
    }

    /// A file that cannot be read is reported where its permissions are needed.
    fn compact_limit_in_files(&self, project: Option<&Project>) -> Option<u64> {
        let of_project = project.into_iter().flat_map(|project| project.trusted(".codex/config.toml"));
        let files =
            [self.codex_file.clone()].into_iter().chain(of_project).filter(|_| self.switches.codex_auto_compact);
        files.filter_map(|file| tokens(read_toml(&file).ok()?.get(COMPACT_LIMIT)?)).last()
    }
}

fn tokens(value: &Value) -> Option<u64> {
    value.as_u64().filter(|tokens| *tokens > 0)
}
