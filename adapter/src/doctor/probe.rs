//! Asks another program a question.

use std::path::Path;
use std::process::{Output, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::settings::Environment;
use crate::settings::programs::before_set_aside;

const TIMEOUT: Duration = Duration::from_secs(20);

pub async fn run(program: &Path, arguments: &[&str], environment: &Environment) -> Result<Output> {
    let mut command = tokio::process::Command::new(program);
    command.arg0(before_set_aside(program)).args(arguments).env_clear().envs(environment.iter());
    // In a project's folder, its settings would count.
    command.current_dir("/").stdin(Stdio::null()).kill_on_drop(true);
    let output = tokio::time::timeout(TIMEOUT, command.output()).await;
    let output = output.ok().with_context(|| format!("{} does not answer", program.display()))?;
    output.with_context(|| format!("{} cannot be run", program.display()))
}

pub async fn version(program: &Path, environment: &Environment) -> Result<String> {
    let last_line = |bytes| String::from_utf8_lossy(bytes).trim().lines().last().unwrap_or_default().to_owned();
    let Output { status, stdout, stderr } = run(program, &["--version"], environment).await?;
    ensure!(status.success(), "`{} --version` failed ({status}): {}", program.display(), last_line(&stderr));
    Ok(last_line(&stdout))
}
