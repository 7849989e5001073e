//! `gitDiffToRemote`: all that a checkout has and its remote lacks, as one patch.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use tokio::io::AsyncReadExt;
use tokio::process::Command;

use crate::protocol::{RpcError, RpcResult};
use crate::services::Call;
use crate::system::git::Git;

const MAX_DIFF_BYTES: usize = 32 << 20;
const TIMEOUT: Duration = Duration::from_secs(30);
/// Overrides what the user's configuration could change about a patch's form.
const PLAIN: [&str; 3] = ["--no-color", "--src-prefix=a/", "--dst-prefix=b/"];

#[derive(Deserialize)]
pub struct Params {
    cwd: PathBuf,
}

#[derive(Serialize)]
pub struct Diff {
    sha: String,
    diff: String,
}

pub async fn diff(_: Call, Params { cwd }: Params) -> RpcResult<Diff> {
    let failed = format!("failed to compute git diff to remote for cwd: {cwd:?}");
    match tokio::time::timeout(TIMEOUT, compute(&cwd)).await {
        Ok(Ok(diff)) => diff.ok_or_else(|| RpcError::invalid(failed)),
        Ok(Err(error)) => Err(RpcError::invalid(format!("{failed}: {error:#}"))),
        Err(_) => Err(RpcError::invalid(format!("{failed}: it took more than {} seconds", TIMEOUT.as_secs()))),
    }
}

/// Returns `None` if there is no remote branch to compare with.
async fn compute(folder: &Path) -> Result<Option<Diff>> {
    let git = Git::at(folder).await;
    let Some(sha) = base(&git).await else { return Ok(None) };
    let (mut patch, mut untracked) = (vec![], vec![]);
    append_output(git.command("diff").args(PLAIN).args([&sha, "--"]), &mut patch).await?;
    append_output(git.command("ls-files").args(["--others", "--exclude-standard", "-z"]), &mut untracked).await?;
    // A name that ends in a slash is a repository of its own.
    for name in untracked.split(|byte| *byte == 0).filter(|name| !matches!(name, [] | [.., b'/'])) {
        // To git, a lone hyphen is standard input.
        let file = OsStr::from_bytes(if name == b"-" { b"./-" } else { name });
        let mut command = git.command("diff");
        command.args(PLAIN).args(["--binary", "--no-index", "--", "/dev/null"]).arg(file);
        append_output(&mut command, &mut patch).await?;
    }
    Ok(Some(Diff { sha, diff: String::from_utf8_lossy_owned(patch) }))
}

/// The tip of the remote branch with this branch's name, or else of one that contains `HEAD`, or
/// else of the default one.
async fn base(git: &Git) -> Option<String> {
    let remotes = git.query("remote", &[]).await?;
    let mut remotes: Vec<_> = remotes.lines().collect();
    remotes.sort_by_key(|remote| *remote != "origin");
    if let Some(branch) = git.query("symbolic-ref", &["--short", "--quiet", "HEAD"]).await
        && let Some(tip) = first_tip(git, &remotes, &[&branch]).await
    {
        return Some(tip);
    }
    let default = first_tip(git, &remotes, &["HEAD", "main", "master"]).await;
    if let Some(tip) = &default
        && git.query("merge-base", &["--is-ancestor", "HEAD", tip]).await.is_some()
    {
        return default;
    }
    let containing = ["--contains=HEAD", "--count=1", "--format=%(objectname)", "refs/remotes"];
    git.query("for-each-ref", &containing).await.filter(|tip| !tip.is_empty()).or(default)
}

async fn first_tip(git: &Git, remotes: &[&str], branches: &[&str]) -> Option<String> {
    for remote in remotes {
        for branch in branches {
            let tip =
                git.query("rev-parse", &["--verify", "--quiet", &format!("refs/remotes/{remote}/{branch}")]).await;
            if tip.is_some() {
                return tip;
            }
        }
    }
    None
}

async fn append_output(command: &mut Command, output: &mut Vec<u8>) -> Result<()> {
    let mut git = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().context("cannot run git")?;
    let room = MAX_DIFF_BYTES + 1 - output.len();
    git.stdout.take().context("no standard output")?.take(room as u64).read_to_end(output).await?;
    ensure!(output.len() <= MAX_DIFF_BYTES, "it is larger than {} MiB", MAX_DIFF_BYTES >> 20);
    let status = git.wait().await?;
    // With `--no-index`, 1 says that the files differ.
    ensure!(matches!(status.code(), Some(0 | 1)), "git failed ({status})");
    Ok(())
}
