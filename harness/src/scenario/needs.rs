//! What a scenario asks of a backend, as its script and its steps show.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{Action, Part, Reply, Step};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    /// The steps rely on what the script says.
    Script,
    /// The steps look at the model's request.
    ModelRequest,
    /// A reply is held until a step lets it go on.
    Holding,
    Failures,
    /// Reasoning, commands, edits, questions and the like.
    Work,
    Steering,
    Images,
    Branching,
    Compaction,
    Review,
    OutputSchema,
    PlanMode,
    HostedTools,
    ReadOnly,
    Usage,
    /// The model's request has the model or the effort that the client chose.
    ModelChoice,
    SeveralThreads,
}

/// Texts that give a need away, in the JSON of a step.
const SIGNS: &[(&str, Need)] = &[
    (r#""thread/tokenUsage/updated""#, Need::Usage),
    (r#""turn/settings/update""#, Need::ModelChoice),
    (r#""turn/steer""#, Need::Steering),
    (r#""type":"image""#, Need::Images),
    (r#""type":"localImage""#, Need::Images),
    (r#""thread/fork""#, Need::Branching),
    (r#""thread/revert""#, Need::Branching),
    (r#""thread/rollback""#, Need::Branching),
    (r#""thread/compact/start""#, Need::Compaction),
    (r#""review/start""#, Need::Review),
    (r#""outputSchema":{"#, Need::OutputSchema),
    (r#""mode":"plan""#, Need::PlanMode),
    (r#""dynamicTools":[{"#, Need::HostedTools),
    (r#"read-only""#, Need::ReadOnly),
    (r#""type":"readOnly""#, Need::ReadOnly),
];

impl Need {
    /// `written` is the steps as the scenario's file has them.
    pub(super) fn all_of(model: &[Reply], steps: &[Step], written: &[&Value]) -> BTreeSet<Self> {
        let text: String = written.iter().map(ToString::to_string).collect();
        let of_part = |part: &Part| match part {
            Part::Say { cut: true, .. } | Part::Fail { .. } => Some(Self::Failures),
            Part::Say { hold: true, .. } | Part::Pause {} => Some(Self::Holding),
            Part::Say { say, .. } => shares_a_word(&say.pieces().concat(), &text).then_some(Self::Script),
            Part::Json { .. } | Part::Tokens { .. } => Some(Self::Script),
            Part::Only { .. } | Part::To { .. } => None,
            _ => Some(Self::Work),
        };
        let looks_at_request = steps.iter().any(|step| matches!(step.action, Action::ModelGot { .. }));
        let signed = SIGNS.iter().filter(|(sign, _)| text.contains(sign)).map(|(_, need)| *need);
        let scripted = model.iter().flat_map(|reply| &reply.0).filter_map(of_part);
        let is_choice = |check: &Value| check["model"] == "$other_model" || check["effort"].is_string();
        let threads = written.iter().filter(|step| **step == "thread" || step.get("thread").is_some()).count();
        let others = [
            looks_at_request.then_some(Self::ModelRequest),
            written.iter().any(|step| is_choice(&step["model_got"])).then_some(Self::ModelChoice),
            (threads > 1).then_some(Self::SeveralThreads),
        ];
        signed.chain(scripted).chain(others.into_iter().flatten()).collect()
    }

    /// Why a backend that does not meet it skips the scenario.
    pub fn lack(self) -> &'static str {
        match self {
            Self::Script => "The steps quote the model's script, which this backend does not play.",
            Self::ModelRequest => "The steps check the model's request, which this backend does not show.",
            Self::Holding => "This backend cannot hold a reply.",
            Self::Failures => "This backend does not pass on the model's failures.",
            Self::Work => "This backend shows only text.",
            Self::Steering => "This backend cannot be steered.",
            Self::Images => "This backend cannot read images.",
            Self::Branching => "This backend cannot fork or revert.",
            Self::Compaction => "This backend cannot compact.",
            Self::Review => "This backend cannot review.",
            Self::OutputSchema => "This backend cannot follow an output schema.",
            Self::PlanMode => "This backend has no Plan mode.",
            Self::HostedTools => "This backend cannot call a client's tools.",
            Self::ReadOnly => "This backend refuses a read-only thread.",
            Self::Usage => "This backend reports no token usage.",
            Self::ModelChoice => "This backend has one model and effort.",
            Self::SeveralThreads => "This backend holds one conversation.",
        }
    }
}

/// Short words are left out, since any two texts share some.
fn shares_a_word(said: &str, steps: &str) -> bool {
    steps.contains(said)
        || said.split(|c: char| !c.is_alphanumeric()).any(|word| word.len() > 4 && steps.contains(word))
}
