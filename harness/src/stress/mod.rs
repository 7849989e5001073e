//! Random schedules of requests and faults, and a long soak. `docs/stress.md` describes both.

mod history;
mod player;
mod schedule;
pub mod soak;
mod wind_down;

use anyhow::Result;

use crate::check::{Failure, Schema, check_invariants};
use crate::play::Options;
use crate::rig::Rig;
use crate::stack::Stack;
use crate::traffic::{self, Entry};
use player::Player;
pub use schedule::Schedule;

/// How one seed went.
pub struct Trial {
    pub seed: u64,
    pub schedule: Schedule,
    pub traffic: Vec<Entry>,
    pub stderr: String,
    pub problems: Vec<Problem>,
}

pub struct Problem {
    pub check: String,
    /// Steps count from 1.
    pub step: Option<usize>,
    pub message: String,
}

/// Fails only if the seed cannot be set up.
pub async fn try_seed(seed: u64, stack: &Stack, schema: &Schema, options: Options) -> Result<Trial> {
    let schedule = Schedule::new(seed);
    let mut player = Player::new(Rig::new(stack, schedule.script.clone()).await?, options);
    let outcome = player.play(&schedule).await;
    let messages = traffic::messages(&player.log.traffic);
    let failures = [schema.check(&messages), check_invariants(&messages, outcome.is_ok())].concat();
    let problem = |Failure { check, line, message }| Problem { check: check.to_string(), step: line, message };
    let mut problems: Vec<_> = failures.into_iter().map(problem).collect();
    problems.extend(match outcome {
        Ok(saved) => history::losses(&messages, &saved),
        Err(error) => {
            vec![Problem { check: "progress".into(), step: Some(player.log.line), message: format!("{error:#}") }]
        }
    });
    problems.sort_by_key(|problem| problem.step);
    Ok(Trial { seed, schedule, stderr: player.rig.stderr(), traffic: player.log.traffic, problems })
}
