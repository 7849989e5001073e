//! Shows a plan of `install` or `uninstall`, asks, and carries it out.

use anyhow::{Context, Result, ensure};

use super::args::Consent;
use super::print;
use crate::install::Plan;

pub fn carry_out(plan: Plan, consent: &Consent) -> Result<()> {
    if plan.steps.is_empty() {
        print("There is nothing to change.")?;
    } else {
        print("The plan:")?;
        plan.steps.iter().try_for_each(|step| print(format!("  {step}")))?;
        if consent.dry_run {
            return print("\nThis was a dry run, so nothing was changed.");
        }
        if !consent.yes {
            ask()?;
        }
        plan.steps.iter().try_for_each(|step| step.take().with_context(|| format!("cannot {step}")))?;
        print("Done.")?;
    }
    plan.advice.iter().try_for_each(|paragraph| print(format!("\n{paragraph}")))
}

fn ask() -> Result<()> {
    eprint!("Go ahead? [y/N] ");
    let mut answer = String::new();
    ensure!(std::io::stdin().read_line(&mut answer)? > 0, "there was no answer; pass --yes to go ahead without one");
    ensure!(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"), "nothing was changed");
    Ok(())
}
