//! `codex-conform fetch`.

use anyhow::Result;

use super::Verdict;
use crate::stack::programs::{CODEX_VERSION, OLDEST_CODEX_VERSION, Package};

#[derive(clap::Args)]
pub struct Args {
    /// Install these Codex versions instead of the pinned programs
    #[arg(value_name = "CODEX_VERSION")]
    versions: Vec<String>,
}

pub(super) fn run(args: Args) -> Result<Verdict> {
    let packages = match args.versions.is_empty() {
        true => vec![Package::codex(CODEX_VERSION)?, Package::codex(OLDEST_CODEX_VERSION)?, Package::claude()],
        false => args.versions.iter().map(|version| Package::codex(version)).collect::<Result<_>>()?,
    };
    for package in packages {
        println!("{}\t{}", package.name, package.fetch()?.display());
    }
    Ok(Verdict::Pass)
}
