//! What each backend can do.

use crate::settings::Runtime;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ability {
    Steering,
    Images,
    Branching,
    Compaction,
    Review,
    OutputSchema,
    PlanMode,
    /// The goal tools, the leader tools and a client's own.
    HostedTools,
    /// Nothing that it runs gets past the thread's sandbox and approval policy.
    Sandbox,
}

impl Ability {
    pub const ALL: &[Self] = &[
        Self::Steering,
        Self::Images,
        Self::Branching,
        Self::Compaction,
        Self::Review,
        Self::OutputSchema,
        Self::PlanMode,
        Self::HostedTools,
        Self::Sandbox,
    ];

    /// Goes on from "it can". The harness knows a refusal by these words.
    pub fn phrase(self) -> &'static str {
        match self {
            Self::Steering => "take a message while a turn runs",
            Self::Images => "read images",
            Self::Branching => "fork or revert a chat",
            Self::Compaction => "compact a chat",
            Self::Review => "review code",
            Self::OutputSchema => "follow an output schema",
            Self::PlanMode => "work in Plan mode",
            Self::HostedTools => "call the adapter's or a client's tools",
            Self::Sandbox => "enforce a sandbox",
        }
    }
}

impl Runtime {
    pub fn can(self, ability: Ability) -> bool {
        super::abilities_of(self).is_some_and(|abilities| abilities.contains(&ability))
    }
}

#[test]
fn the_table_of_abilities_is_current() {
    use clap::ValueEnum;
    let routes: Vec<_> =
        Runtime::value_variants().iter().filter(|route| super::abilities_of(**route).is_some()).collect();
    let row = |head: &str, cell: &dyn Fn(Runtime) -> String| {
        format!("| {head} | {} |\n", routes.iter().map(|route| cell(**route)).collect::<Vec<_>>().join(" | "))
    };
    let mut table = row("It can", &|route| format!("`{route}`")) + &row("---", &|_| "---".into());
    for ability in Ability::ALL {
        table += &row(ability.phrase(), &|route| if route.can(*ability) { "yes" } else { "no" }.into());
    }
    crate::testing::generated_docs::assert_current("backends.md", &table);
}
