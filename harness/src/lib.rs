//! Tests any server of the Codex app-server protocol from outside.
//!
//! It shares no protocol code with the adapter, so that a mistake in one cannot hide in the
//! other. Messages stay plain JSON here: the harness must be able to hold a wrong one.

pub mod bench;
pub mod bridge;
pub mod check;
pub mod cli;
pub mod compat;
pub mod coverage;
pub mod diff;
pub mod model;
pub mod play;
pub mod record;
pub mod replay;
pub mod report;
pub mod rig;
pub mod scenario;
pub mod stack;
pub mod stress;
pub mod suite;
pub mod traffic;
pub mod transcript;
