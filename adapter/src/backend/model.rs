//! Which model runs a turn, and how.

use crate::settings::Effort;

#[derive(Clone, PartialEq)]
pub struct ModelOptions {
    /// As the agent knows it.
    pub name: String,
    pub effort: Option<Effort>,
    pub show_reasoning: bool,
}
