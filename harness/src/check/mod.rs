//! The checks on a played scenario. Each stands alone, so that one cannot excuse another.

mod causes;
mod invariants;
mod schema;
mod undeclared;

use std::fmt;

use serde::{Serialize, Serializer};

pub use invariants::{Invariant, check_invariants};
pub use schema::Schema;

#[derive(Clone, Debug, Serialize)]
pub struct Failure {
    pub check: Check,
    /// The scenario's line that was being played.
    pub line: Option<usize>,
    /// For the golden check, a unified diff.
    pub message: String,
}

impl Failure {
    /// The message on one line, without a diff.
    pub fn headline(&self) -> String {
        match self.message.strip_prefix("--- ").and_then(|diff| diff.lines().next()) {
            Some(file) => format!("the transcript differs from {file}"),
            None => self.message.replace('\n', ""),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Check {
    /// One of the scenario's own steps.
    Step,
    Schema,
    Invariant(Invariant),
    Golden,
}

impl Serialize for Check {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl fmt::Display for Check {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Step => write!(out, "step"),
            Self::Schema => write!(out, "schema"),
            Self::Invariant(invariant) => write!(out, "invariant {invariant}"),
            Self::Golden => write!(out, "golden"),
        }
    }
}
