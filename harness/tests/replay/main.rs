//! `codex-conform replay`: real recordings, made-up ones, broken ones and hostile ones.

mod files;
mod hostile;
#[path = "../project/mod.rs"]
#[expect(dead_code, reason = "replays have no golden files")]
mod project;
mod session;
mod turns;
