//! Many turns on one server, whose memory and file descriptors must stay flat.

use anyhow::{Result, ensure};

use crate::play::Options;
use crate::rig::process::Usage;
use crate::rig::{Rig, Session, say, words};
use crate::scenario::{Part, Reply};
use crate::stack::Stack;

const READINGS: usize = 10;
/// Growth is counted from this reading on, when every thread has run and the caches have filled.
const BASELINE: usize = 2;
/// What an allocator and a database's cache may still take after that.
const RSS_SLACK_MIB: f64 = 4.0;
const DESCRIPTOR_SLACK: usize = 4;
const ANSWER_WORDS: usize = 20;
const TURNS_PER_COMMAND: usize = 5;

/// The fewest turns that give each reading a turn on every thread.
pub fn fewest_turns(threads: usize) -> usize {
    threads * READINGS
}

/// Every thread runs its turn at once. `report` gets the turns so far and a reading, while none runs.
pub async fn run(
    stack: &Stack,
    options: Options,
    turns: usize,
    threads: usize,
    report: impl Fn(usize, Usage),
) -> Result<()> {
    let (answer, command) =
        (words(ANSWER_WORDS), Reply(vec![Part::Run { run: "echo ran".into(), escalate: None, background: false }]));
    let replies = |turn: usize| {
        turn.is_multiple_of(TURNS_PER_COMMAND).then(|| command.clone()).into_iter().chain([say(answer.clone())])
    };
    let mut rig = Rig::new(stack, (0..turns).flat_map(replies).collect()).await?;
    let (mut session, mut ids) = (Session::open(&mut rig, options).await?, Vec::new());
    for _ in 0..threads {
        ids.push(session.start_thread(&rig).await?);
    }
    let (mut done, mut readings) = (0, Vec::new());
    for due in (1..=READINGS).map(|reading| turns * reading / READINGS) {
        while done < due {
            let wave = &ids[..threads.min(due - done)];
            session.turns(wave, &format!("Question {done}"), &answer.pieces().concat()).await?;
            done += wave.len();
        }
        let usage = session.usage()?;
        report(done, usage);
        readings.push(usage);
    }
    session.close().await?;
    check_flat(readings[BASELINE], readings[READINGS - 1])
}

fn check_flat(early: Usage, late: Usage) -> Result<()> {
    let (from, to) = (early.rss_mib, late.rss_mib);
    ensure!(to <= from + RSS_SLACK_MIB, "the RSS grew from {from:.1} MiB to {to:.1} MiB");
    let (from, to) = (early.descriptors, late.descriptors);
    ensure!(to <= from + DESCRIPTOR_SLACK, "the file descriptors grew from {from} to {to}");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn growth_past_the_slack_fails() {
        let usage = |rss_mib, descriptors| Usage { rss_mib, descriptors, ..Usage::default() };
        let verdict = |late| check_flat(usage(10.0, 20), late).map_err(|error| error.to_string());
        assert_eq!(verdict(usage(14.0, 24)), Ok(()));
        assert_eq!(verdict(usage(14.5, 20)), Err("the RSS grew from 10.0 MiB to 14.5 MiB".into()));
        assert_eq!(verdict(usage(10.0, 25)), Err("the file descriptors grew from 20 to 25".into()));
    }
}
