//! What a new Codex release changes, and what of that the adapter lacks.

mod adapter;
mod behaviour;
mod schema;
mod shape;
mod text;

use serde::Serialize;

pub use adapter::{Gaps, probes};
pub use behaviour::Behaviour;
pub use schema::changes;
use schema::{Change, Class};

#[derive(Serialize)]
pub struct Compat<'a> {
    pub old: &'a str,
    pub new: &'a str,
    pub schema: Vec<Change>,
    /// These two are absent if only the schemas were compared.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub behaviour: Option<Behaviour>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adapter: Option<Gaps>,
}

impl Compat<'_> {
    pub fn breaks_something(&self) -> bool {
        self.schema.iter().any(|change| change.class == Class::Breaking)
            || self.behaviour.as_ref().is_some_and(|behaviour| !behaviour.broken.is_empty())
            || self.adapter.as_ref().is_some_and(Gaps::need_work)
    }
}
