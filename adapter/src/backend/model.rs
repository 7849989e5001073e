//! Which model runs a turn, and how.

use crate::models::Installation;
use crate::settings::Effort;

#[derive(Clone, PartialEq)]
pub struct ModelOptions {
    /// As the agent knows it.
    pub name: String,
    pub effort: Option<Effort>,
    pub show_reasoning: bool,
    pub installation: Installation,
    pub web_search: bool,
    /// Whether the agent's own settings may switch its memory on.
    pub allows_memory: bool,
    /// About how many tokens the conversation may reach before it is compacted.
    pub compact_window: Option<u64>,
}
