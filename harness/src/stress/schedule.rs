//! What a seed stands for.

use std::fmt;
use std::time::Duration;

use fastrand::Rng;

use crate::rig::words;
use crate::scenario::{Ending, Part, Reply};

const CLIENTS: usize = 3;
const THREADS: usize = 3;
const STEPS: usize = 60;

pub struct Schedule {
    pub(super) steps: Vec<Step>,
    /// Turns take these replies in the order in which they call the model.
    pub(super) script: Vec<Reply>,
    /// How the server ends before its history is checked.
    pub(super) ending: Ending,
}

#[derive(Debug)]
pub(super) struct Step {
    pub client: usize,
    /// Picks among the threads that exist by then.
    pub thread: usize,
    pub action: Action,
    /// How long the clients then listen. With none, the next step races this one.
    pub listen: Duration,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Action {
    /// With this approval policy.
    Start(&'static str),
    Turn,
    Steer,
    Interrupt,
    /// With this decision.
    Answer(&'static str),
    /// A request that takes only the thread's id.
    Request(&'static str),
    Release,
    Disconnect,
    KillClaude,
    Restart(Ending),
}

/// Each action, with its weight.
const ACTIONS: [(usize, Action); 19] = [
    (2, Action::Start("untrusted")),
    (2, Action::Start("never")),
    (24, Action::Turn),
    (8, Action::Steer),
    (7, Action::Interrupt),
    (8, Action::Answer("accept")),
    (1, Action::Answer("acceptForSession")),
    (2, Action::Answer("decline")),
    (2, Action::Answer("cancel")),
    (16, Action::Request("thread/resume")),
    (3, Action::Request("thread/unsubscribe")),
    (2, Action::Request("thread/archive")),
    (6, Action::Request("thread/unarchive")),
    (2, Action::Request("thread/read")),
    (6, Action::Release),
    (3, Action::Disconnect),
    (3, Action::KillClaude),
    (2, Action::Restart(Ending::Kill)),
    (1, Action::Restart(Ending::Stop)),
];

impl Schedule {
    pub fn new(seed: u64) -> Self {
        let rng = &mut Rng::with_seed(seed);
        let actions: Vec<_> = ACTIONS.iter().flat_map(|(weight, action)| vec![*action; *weight]).collect();
        let step = |number| Step {
            client: rng.usize(..CLIENTS),
            thread: rng.usize(..THREADS),
            action: if number == 0 { Action::Start("untrusted") } else { pick(rng, &actions) },
            listen: Duration::from_millis(pick(rng, &[0, 0, 0, 1, 3, 10, 20])),
        };
        let steps = (0..STEPS).map(step).collect();
        // Each step starts at most one turn, and few turns call the model more than twice.
        let script = (0..STEPS * 4).map(|number| reply(rng, number)).collect();
        Self { steps, script, ending: pick(rng, &[Ending::Kill, Ending::Stop]) }
    }
}

fn reply(rng: &mut Rng, number: usize) -> Reply {
    let text = words(rng.usize(2..6));
    let say = |hold, cut| Part::Say { say: text.clone(), hold, cut };
    let run = |command: &str| Part::Run { run: command.into(), escalate: None, background: false };
    let write = Part::Write { write: format!("{number}.txt"), content: "text\n".into(), hold: false };
    Reply(match rng.usize(..14) {
        0 => vec![Part::Think { think: words(2) }, say(false, false)],
        1 | 2 => vec![say(true, false)],
        3 => vec![say(false, true)],
        4 => vec![Part::Pause {}, say(false, false)],
        5 => vec![Part::Fail { fail: pick(rng, &[429, 500, 529]), retry_after: None }],
        6 => vec![say(false, false), run(&format!("echo made | tee {number}.txt"))],
        7 => vec![run("sleep 0.03; exit 1")],
        8 => vec![write],
        9 => vec![run("touch touched.txt"), write],
        _ => vec![say(false, false)],
    })
}

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

impl fmt::Display for Schedule {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for (number, step) in (1..).zip(&self.steps) {
            writeln!(out, "{number}: {step:?}")?;
        }
        writeln!(out, "{}: wind down, {:?} the server, and read the history\n", self.steps.len() + 1, self.ending)?;
        self.script.iter().try_for_each(|reply| writeln!(out, "{reply:?}"))
    }
}
