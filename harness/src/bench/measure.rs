//! What is measured, and the goal of each measure.

use serde::Serialize;

/// How many threads a page of `thread/list` holds.
const PAGE: usize = 50;

#[derive(Clone, Copy)]
pub struct Sizes {
    pub deltas: usize,
    pub threads: usize,
    pub turns: usize,
    pub files: usize,
}

impl Sizes {
    pub(super) fn times(self, scale: usize) -> Self {
        Self { deltas: self.deltas * scale, threads: self.threads * scale, turns: self.turns * scale, ..self }
    }

    pub(super) fn page(self) -> usize {
        PAGE.min(self.threads)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    StartUp,
    IdleRss,
    RoundTrip,
    StreamCpu,
    StreamRss,
    List,
    Read,
    Search,
    HistoryRss,
    FuzzySearch,
    WarmTurn,
    FirstPrompt,
}

use Measure::*;

impl Measure {
    pub fn title(self, sizes: Sizes) -> String {
        match self {
            StartUp => "Spawn to `initialize` reply".into(),
            IdleRss => "Idle RSS".into(),
            RoundTrip => "A request's round trip".into(),
            StreamCpu => format!("CPU for a turn of {} deltas", sizes.deltas),
            StreamRss => "Peak RSS in that turn".into(),
            List => format!("`thread/list`, {} of {}", sizes.page(), sizes.threads),
            Read => format!("`thread/read`, {} turns", sizes.turns),
            Search => format!("`thread/search`, {} threads", sizes.threads),
            HistoryRss => "Peak RSS in those reads".into(),
            FuzzySearch => format!("`fuzzyFileSearch`, {} files", sizes.files),
            WarmTurn => "A warm turn's first delta".into(),
            FirstPrompt => "A new chat's first delta".into(),
        }
    }

    pub fn unit(self) -> &'static str {
        if matches!(self, IdleRss | StreamRss | HistoryRss) { "MiB" } else { "ms" }
    }

    /// The most that the server may take, as a share of what real Codex or bare Claude Code takes.
    pub fn goal(self) -> Option<f64> {
        match self {
            StartUp | IdleRss => Some(1.0 / 8.0),
            StreamCpu => Some(1.0 / 20.0),
            List => Some(1.0 / 60.0),
            Read => Some(1.0 / 100.0),
            Search | FuzzySearch => Some(1.0 / 2.0),
            WarmTurn => Some(1.1),
            FirstPrompt => Some(1.0 / 3.0),
            RoundTrip | StreamRss | HistoryRss => None,
        }
    }

    pub fn depends_on_size(self) -> bool {
        matches!(self, StreamCpu | StreamRss | List | Read | Search | HistoryRss)
    }
}
