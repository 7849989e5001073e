//! The commands of `codex-conform`, as a user runs them.

mod fetch;
#[path = "../project/mod.rs"]
mod project;
mod run;

/// The shortest scenario.
const PING: &str = "about: One request.\nsteps:\n  - call: thread/loaded/list\n    params: {}\n";
const TURN: &str = "about: One turn.\nmodel:\n  - say: Hello.\nsteps:\n  - thread\n  - turn: Say hello\n";
