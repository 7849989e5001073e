//! Each scenario as one test of the adapter on `mock-claude`.

use std::sync::Arc;

use anyhow::Result;
use codex_conform::check::Schema;
use codex_conform::play::Options;
use codex_conform::report::terminal::failure_details;
use codex_conform::scenario::Library;
use codex_conform::stack::programs::CODEX_VERSION;
use codex_conform::stack::{Stack, Target};
use codex_conform::suite::{Golden, Suite};
use libtest_mimic::{Arguments, Trial};

fn main() -> Result<()> {
    let library = Library::find(None)?;
    let scenarios = library.scenarios(&[])?;
    let shared = Arc::new((library, Stack::new(Target::Mock, None, CODEX_VERSION)?, Schema::of(CODEX_VERSION)?));
    let trials = scenarios.into_iter().filter(|scenario| scenario.skipped_on(Target::Mock).is_none()).map(|scenario| {
        let shared = shared.clone();
        Trial::test(scenario.id.clone(), move || {
            let (library, stack, schema) = &*shared;
            let suite = Suite { library, stack, schema, options: Options::default(), golden: Golden::Compare };
            let outcome = suite.run(&scenario).map_err(|error| format!("{error:#}"))?;
            if outcome.passed() { Ok(()) } else { Err(failure_details(&outcome).into()) }
        })
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit()
}
