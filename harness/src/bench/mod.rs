//! Measures a server from outside, in turns with what it is compared to. `docs/performance.md` has the method.

mod first_delta;
mod measure;
mod server;
mod table;
mod tree;

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::play::Options;
use crate::stack::{Stack, Transport};
use first_delta::Chats;
use measure::Measure;
pub use measure::Sizes;
use server::Subject;
use table::Against;
pub use table::{Row, table};
use tree::Tree;

/// One round's figure for each measure.
type Sample = BTreeMap<Measure, f64>;

pub struct Bench {
    pub server: Stack,
    pub codex: Option<Stack>,
    /// The server on real Claude Code, to compare with that Claude Code alone.
    pub on_claude: Option<Stack>,
    pub transports: Vec<Transport>,
    pub sizes: Sizes,
    pub scale: Option<usize>,
    pub rounds: usize,
    /// How long a server rests before its memory is read, and a new chat before its first prompt.
    pub pause: Duration,
    pub timeout: Duration,
}

impl Bench {
    /// Fails if a server does, or if its output is not whole.
    pub async fn run(&self) -> Result<Vec<Row>> {
        let mut subjects = vec![("the server", &self.server, self.sizes, None)];
        subjects.extend(self.codex.as_ref().map(|codex| ("real Codex", codex, self.sizes, Some(Against::Codex))));
        subjects.extend(
            self.scale.map(|scale| {
                ("the server at scale", &self.server, self.sizes.times(scale), Some(Against::Scale(scale)))
            }),
        );
        let mut prepared = Vec::new();
        for (name, stack, sizes, _) in &subjects {
            eprintln!("writing the history of {name}");
            let subject = Subject::prepare(stack, *sizes, self.options(Transport::Stdio)).await;
            prepared.push(subject.context(*name)?);
        }

        let (tree, mut rows) = (Tree::new(self.sizes.files)?, Vec::new());
        for &transport in &self.transports {
            eprintln!("measuring over {}", table::name_of(transport));
            let options = self.options(transport);
            let sample =
                async |side: usize| prepared[side].sample(&tree, options, self.pause).await.context(subjects[side].0);
            let medians = self.take_turns(subjects.len(), sample).await?;
            if self.codex.is_none() {
                rows.extend(Row::alone(transport, self.sizes, &medians[0]));
            }
            for ((.., sizes, against), other) in subjects.iter().zip(&medians) {
                let sides = if matches!(against, Some(Against::Scale(_))) {
                    [other, &medians[0]]
                } else {
                    [&medians[0], other]
                };
                rows.extend(against.iter().flat_map(|against| Row::compared(transport, *sizes, *against, sides)));
            }
            if let Some(stack) = &self.on_claude {
                rows.extend(self.first_deltas(stack, options).await?);
            }
        }
        Ok(rows)
    }

    async fn first_deltas(&self, stack: &Stack, options: Options) -> Result<Vec<Row>> {
        let (mut served, bare) = (Chats::new(stack, self.rounds + 1).await?, Chats::new(stack, self.rounds + 1).await?);
        let sample = async |side| match side {
            0 => served.through_server(options, self.pause).await.context("the server on real Claude Code"),
            _ => bare.directly(self.timeout).await.context("bare Claude Code"),
        };
        let medians = self.take_turns(2, sample).await?;
        Ok(Row::compared(options.transport, self.sizes, Against::Claude, [&medians[0], &medians[1]]))
    }

    /// Returns each side's medians. Another side goes first in each round, and round 0 only warms up.
    async fn take_turns(
        &self,
        sides: usize,
        mut sample: impl AsyncFnMut(usize) -> Result<Sample>,
    ) -> Result<Vec<Sample>> {
        let mut figures = vec![BTreeMap::<Measure, Vec<f64>>::new(); sides];
        for round in 0..=self.rounds {
            for side in (0..sides).map(|place| (place + round) % sides) {
                for (measure, figure) in sample(side).await?.into_iter().filter(|_| round > 0) {
                    figures[side].entry(measure).or_default().push(figure);
                }
            }
        }
        Ok(figures
            .into_iter()
            .map(|side| side.into_iter().map(|(measure, all)| (measure, median(all))).collect())
            .collect())
    }

    fn options(&self, transport: Transport) -> Options {
        Options { transport, timeout: self.timeout }
    }
}

/// The median of several tries, in milliseconds.
async fn repeat(times: usize, mut time: impl AsyncFnMut() -> Result<Duration>) -> Result<f64> {
    let mut figures = Vec::new();
    for _ in 0..times {
        figures.push(millis(time().await?));
    }
    Ok(median(figures))
}

fn median(mut figures: Vec<f64>) -> f64 {
    figures.sort_by(f64::total_cmp);
    figures[(figures.len() - 1) / 2].midpoint(figures[figures.len() / 2])
}

fn millis(time: Duration) -> f64 {
    time.as_secs_f64() * 1000.0
}
