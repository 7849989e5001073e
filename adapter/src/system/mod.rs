//! The machine: its files, its processes, and what they print.

pub mod awake;
pub mod child;
pub mod files;
pub mod git;
pub mod lines;
pub mod orphans;
pub mod surrogates;
pub mod worktree;
