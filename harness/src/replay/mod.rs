//! Turns a recording into a scenario. `docs/recording.md` has the rules.
//!
//! A recording is untrusted. The scenario is built up from parts that are known to be harmless,
//! and never by taking harmful parts out: `allowed` has what a client may send, and `tools` has
//! what the model may do.

mod allowed;
mod draft;
mod params;
mod recording;
mod session;
mod tools;
mod turn;

pub use recording::Recording;
pub use session::{Derived, derive};
