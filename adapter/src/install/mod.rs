//! Plans `install` and `uninstall`. Neither edits or deletes a file of the user's.

mod receipt;
mod step;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::settings::Environment;
use crate::settings::programs::{MODE_LINK, PROGRAM, is_adapter, is_this_program, set_aside};
use crate::system::files::folder_of;
use receipt::Receipt;
use step::Step;

#[derive(Default)]
pub struct Plan {
    pub steps: Vec<Step>,
    /// What is left for the user to do.
    pub advice: Vec<String>,
}

pub fn plan(environment: &Environment) -> Result<Plan> {
    let (folder, receipt_path) = (environment.install_folder(), Receipt::path(environment));
    ensure!(folder.is_dir() || !is_taken(&folder), "{} is not a folder", folder.display());
    let before = Receipt::read(&receipt_path)?.unwrap_or_default();
    let mut placing = Placing { receipt: before.clone(), steps: vec![] };

    // A program that is not on PATH may be in a download, which will be deleted.
    let copy = folder.join(PROGRAM);
    let on_path = environment.programs(PROGRAM).find(|program| is_this_program(program));
    let program = match on_path {
        Some(program) if !before.owns(&copy) => program,
        _ => placing.copy(copy)?,
    };
    for name in ["codex", MODE_LINK] {
        placing.link(folder.join(name), &program);
    }

    let Placing { mut receipt, steps: placements } = placing;
    let mut steps = vec![];
    if receipt != before || !folder.exists() {
        let missing = [&folder, folder_of(&receipt_path)].into_iter().flat_map(Path::ancestors);
        receipt.folders.extend(missing.filter(|folder| !is_taken(folder)).map(PathBuf::from));
        // It comes first, so that an install that fails half-way can be undone.
        steps.push(Step::Record { receipt: serde_json::to_string_pretty(&receipt)?, path: receipt_path });
        steps.extend((!folder.exists()).then(|| Step::MakeFolder(folder.clone())));
    }
    steps.extend(placements);
    Ok(Plan { steps, advice: advice(environment, &folder)? })
}

pub fn undo(environment: &Environment) -> Result<Plan> {
    let (receipt_path, mut plan) = (Receipt::path(environment), Plan::default());
    let Some(receipt) = Receipt::read(&receipt_path)? else { return Ok(plan) };
    // In this order the program outlasts the links to it.
    for path in receipt.files.iter().rev() {
        let (aside, is_ours) = (set_aside(path), receipt.owns(path));
        if !is_taken(&aside) {
            plan.steps.extend(is_ours.then(|| Step::Remove(path.clone())));
        } else if is_ours || !is_taken(path) {
            plan.steps.push(Step::Rename { from: aside, to: path.clone() });
        } else {
            let (path, aside) = (path.display(), aside.display());
            plan.advice.push(format!("{path} was replaced after the install, so it stays. The older one is {aside}."));
        }
    }
    plan.steps.push(Step::Remove(receipt_path));
    plan.steps.extend(receipt.folders.into_iter().rev().filter(|folder| folder.is_dir()).map(Step::RemoveIfEmpty));
    let unset = if cfg!(target_os = "macos") { "run `launchctl unsetenv CODEX_CLI_PATH`" } else { "unset it" };
    plan.advice.push(format!("If you set CODEX_CLI_PATH for the App, {unset} and restart the App."));
    Ok(plan)
}

struct Placing {
    receipt: Receipt,
    steps: Vec<Step>,
}

impl Placing {
    fn copy(&mut self, to: PathBuf) -> Result<PathBuf> {
        let from = std::env::current_exe().context("cannot tell where this program is")?;
        if !is_this_program(&to) && std::fs::read(&to).ok() != Some(std::fs::read(&from)?) {
            self.claim(&to);
            self.steps.push(Step::Copy { from, to: to.clone() });
        }
        Ok(to)
    }

    fn link(&mut self, path: PathBuf, target: &Path) {
        // The user may keep the program itself here, with `claude-codex` as the link.
        let is_the_program = !path.is_symlink() && is_this_program(&path) && is_this_program(target);
        if is_the_program || path.read_link().is_ok_and(|present| present == target) {
            return;
        }
        self.steps.extend(self.receipt.owns(&path).then(|| Step::Remove(path.clone())));
        self.claim(&path);
        self.steps.push(Step::Link { path, target: target.into() });
    }

    /// Moves someone else's file out of the way.
    fn claim(&mut self, path: &Path) {
        if is_taken(path) && !self.receipt.owns(path) {
            let aside = set_aside(path);
            let spare =
                (1..u32::MAX).map(|number| aside.with_added_extension(number.to_string())).find(|path| !is_taken(path));
            let renames = match spare.filter(|_| is_taken(&aside)) {
                None => vec![(path.into(), aside)],
                Some(spare) if is_adapter(path) => vec![(path.into(), spare)],
                // Codex has updated itself over our link. The newer one is the one to run and to put back.
                Some(spare) => vec![(aside.clone(), spare), (path.into(), aside)],
            };
            self.steps.extend(renames.into_iter().map(|(from, to)| Step::Rename { from, to }));
        }
        self.receipt.files.insert(path.into());
    }
}

fn advice(environment: &Environment, folder: &Path) -> Result<Vec<String>> {
    let quoted = |path: &Path| shlex::try_quote(&path.to_string_lossy()).map(String::from);
    let (codex, program) = (folder.join("codex"), quoted(&folder.join(PROGRAM))?);
    let local = match cfg!(target_os = "macos") {
        true => "run this after each login, and restart the App:\n  launchctl setenv CODEX_CLI_PATH ",
        false => "start it with this in its environment:\n  export CODEX_CLI_PATH=",
    };
    let mut advice = vec![
        "Over SSH, the Codex App finds the adapter the next time it connects to this host.".into(),
        format!("For the App on this machine, {local}{}", quoted(&codex)?),
    ];
    let path: Vec<_> = std::env::split_paths(environment.get("PATH").unwrap_or_default()).collect();
    let is_on_path = path.iter().any(|entry| entry == folder);
    let first = environment.programs("codex").next();
    if !is_on_path || first.is_some_and(|first| first != codex && !is_adapter(&first)) {
        let line = format!("export PATH={}:\"$PATH\"", quoted(folder)?);
        advice.push(format!("For clients that run `codex` from PATH, add this to your shell's profile:\n  {line}"));
    }
    let is_found = is_on_path || environment.programs(PROGRAM).next().is_some();
    advice.push(format!("To check the set-up:\n  {} doctor", if is_found { PROGRAM } else { &program }));
    Ok(advice)
}

/// Unlike `exists`, it counts a link that leads nowhere.
fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}
