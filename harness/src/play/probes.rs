//! Checks on the world outside the protocol: the model, the disk and processes.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::variables::Variables;
use crate::model::MockModel;
use crate::scenario::ModelCheck;
use crate::stack::poll;

pub fn model_got(model: &MockModel, check: &ModelCheck, variables: &Variables) -> Result<()> {
    let got = model.received().pop().context("the model has not been called")?;
    let mut rest = got.text.as_str();
    for text in check.has.iter().map(|text| variables.fill_text(text)) {
        let place = if got.text.contains(&text) { " after the texts listed before it" } else { "" };
        rest = rest.split_once(&text).with_context(|| format!("the model did not get {text:?}{place}"))?.1;
    }
    for text in check.lacks.iter().map(|text| variables.fill_text(text)) {
        ensure!(!got.text.contains(&text), "the model got {text:?}");
    }
    if let Some(name) = check.model.as_ref().map(|name| variables.fill_text(name)) {
        ensure!(got.model.contains(&name), "the call was for {}, not {name}", got.model);
    }
    ensure!(
        check.effort.is_none() || check.effort == got.effort,
        "the call's effort was {:?}, not {:?}",
        got.effort,
        check.effort
    );
    ensure!(check.images.is_none_or(|images| images == got.images), "the model got {} image(s)", got.images);
    for (tool, is_expected) in &check.tools {
        let how = if *is_expected { "was not" } else { "was" };
        ensure!(got.tools.contains(tool) == *is_expected, "the model {how} offered {tool}");
    }
    Ok(())
}

pub fn file_is(path: &Path, expected: Option<String>) -> Result<()> {
    let found = path.exists().then(|| std::fs::read_to_string(path)).transpose()?;
    let describe = |content: &Option<String>| content.as_ref().map_or("absent".into(), |text| format!("{text:?}"));
    ensure!(found == expected, "{} is {}, not {}", path.display(), describe(&found), describe(&expected));
    Ok(())
}

pub async fn shell(script: &str, folder: &Path, env: &BTreeMap<String, String>) -> Result<()> {
    let mut command = tokio::process::Command::new("/bin/sh");
    command.args(["-ec", script]).current_dir(folder).env_clear().envs(env).kill_on_drop(true);
    let output = command.output().await.context("cannot run /bin/sh")?;
    ensure!(output.status.success(), "the script failed: {}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(())
}

/// Returns the file's first line, once it has a whole one.
pub async fn await_file(path: &Path) -> Result<String> {
    poll(async || Ok(std::fs::read_to_string(path).ok().and_then(|text| Some(text.split_once('\n')?.0.to_owned()))))
        .await
}

pub async fn await_exit(pid_file: &Path) -> Result<()> {
    let pid: u32 = await_file(pid_file).await?.trim().parse().context("the file holds no process id")?;
    poll(async || {
        // A process that nobody has reaped yet is still listed, with the state Z.
        let listed = tokio::process::Command::new("ps")
            .args(["-o", "state=", "-p", &pid.to_string()])
            .output()
            .await
            .context("cannot run ps")?;
        Ok(matches!(listed.stdout.trim_ascii(), [] | [b'Z', ..]).then_some(()))
    })
    .await
}
