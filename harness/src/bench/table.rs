//! The figures beside their goals.

use clap::ValueEnum;
use serde::Serialize;

use super::{Measure, Sample, Sizes};
use crate::stack::Transport;

#[derive(Clone, Copy)]
pub(super) enum Against {
    Codex,
    Claude,
    /// The same server, with so many times less work.
    Scale(usize),
}

#[derive(Serialize)]
pub struct Row {
    transport: String,
    measure: Measure,
    title: String,
    unit: &'static str,
    server: f64,
    against: Option<&'static str>,
    baseline: Option<f64>,
    /// The most that `server` may be, as a multiple of `baseline`.
    goal: Option<f64>,
    met: Option<bool>,
}

impl Row {
    pub(super) fn alone(transport: Transport, sizes: Sizes, server: &Sample) -> Vec<Self> {
        let row = |(&measure, &server): (&Measure, &f64)| Self {
            transport: name_of(transport),
            measure,
            title: measure.title(sizes),
            unit: measure.unit(),
            server,
            against: None,
            baseline: None,
            goal: None,
            met: None,
        };
        server.iter().map(row).collect()
    }

    pub(super) fn compared(
        transport: Transport,
        sizes: Sizes,
        against: Against,
        [server, baseline]: [&Sample; 2],
    ) -> Vec<Self> {
        let compare = |row: Self| {
            let (name, goal) = match against {
                Against::Codex => ("real Codex", row.measure.goal()),
                Against::Claude => ("bare Claude Code", row.measure.goal()),
                Against::Scale(scale) if row.measure.depends_on_size() => ("itself, unscaled", Some(scale as f64)),
                Against::Scale(_) => return None,
            };
            let baseline = *baseline.get(&row.measure)?;
            let met = goal.map(|goal| row.server <= baseline * goal);
            Some(Self { against: Some(name), baseline: Some(baseline), goal, met, ..row })
        };
        Self::alone(transport, sizes, server).into_iter().filter_map(compare).collect()
    }

    fn cells(&self) -> [String; 8] {
        let figure = |figure| format!("{} {}", rounded(figure), self.unit);
        [
            Some(self.transport.clone()),
            Some(self.title.clone()),
            Some(figure(self.server)),
            self.against.map(Into::into),
            self.baseline.map(figure),
            self.baseline.map(|baseline| share(self.server / baseline)),
            self.goal.map(share),
            self.met.map(|met| if met { "met" } else { "missed" }.into()),
        ]
        .map(Option::unwrap_or_default)
    }
}

/// In Markdown, with the columns lined up.
pub fn table(rows: &[Row]) -> String {
    let heading = ["Transport", "Measure", "Server", "Against", "Baseline", "Ratio", "Goal, at most", "Verdict"];
    let mut lines: Vec<_> = std::iter::once(heading.map(String::from)).chain(rows.iter().map(Row::cells)).collect();
    let widths: [_; 8] =
        std::array::from_fn(|column| lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0));
    lines.insert(1, widths.map(|width| "-".repeat(width)));
    let line = |cells: &[String; 8]| {
        cells.iter().zip(widths).map(|(cell, width)| format!("| {cell:width$} ")).collect::<String>() + "|\n"
    };
    lines.iter().map(line).collect()
}

pub(super) fn name_of(transport: Transport) -> String {
    transport.to_possible_value().map_or_default(|value| value.get_name().into())
}

fn share(ratio: f64) -> String {
    if ratio < 0.5 { format!("1/{}", rounded(1.0 / ratio)) } else { format!("{}×", rounded(ratio)) }
}

/// To three digits, or to a whole number.
fn rounded(figure: f64) -> f64 {
    let step = 10f64.powf((2.0 - figure.log10().floor()).clamp(0.0, 4.0));
    (figure * step).round() / step
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_row_is_judged_by_its_own_goal() {
        let sample = |figures: [f64; 3]| {
            [Measure::StartUp, Measure::RoundTrip, Measure::Read].into_iter().zip(figures).collect()
        };
        let sizes = Sizes { deltas: 1, threads: 1, turns: 300, files: 1 };
        let sides = [&sample([6.5, 0.04321, 2.2]), &sample([52.0, 0.05, 207.0])];
        let rows =
            [Against::Codex, Against::Scale(10)].map(|against| Row::compared(Transport::Ws, sizes, against, sides));
        insta::assert_snapshot!(table(&rows.into_iter().flatten().collect::<Vec<_>>()), @r"
        | Transport | Measure                     | Server    | Against          | Baseline | Ratio  | Goal, at most | Verdict |
        | --------- | --------------------------- | --------- | ---------------- | -------- | ------ | ------------- | ------- |
        | ws        | Spawn to `initialize` reply | 6.5 ms    | real Codex       | 52 ms    | 1/8    | 1/8           | met     |
        | ws        | A request's round trip      | 0.0432 ms | real Codex       | 0.05 ms  | 0.864× |               |         |
        | ws        | `thread/read`, 300 turns    | 2.2 ms    | real Codex       | 207 ms   | 1/94.1 | 1/100         | missed  |
        | ws        | `thread/read`, 300 turns    | 2.2 ms    | itself, unscaled | 207 ms   | 1/94.1 | 10×           | met     |
        ");
    }
}
