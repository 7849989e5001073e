//! Runs `git` in folders that the user may not trust. A repository's configuration can name
//! programs for git to run, and they would run here outside any sandbox.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use tokio::process::Command;

use crate::protocol::GitInfo;

/// How long a question about a repository may take.
const QUERY_TIMEOUT: Duration = Duration::from_secs(5);

const NO_PROGRAMS: [(&str, &str); 7] = [
    ("core.fsmonitor", "false"),
    ("core.hooksPath", "/dev/null"),
    ("credential.helper", ""),
    ("log.showSignature", "false"),
    // A submodule has a configuration of its own.
    ("diff.submodule", "short"),
    ("submodule.recurse", "false"),
    ("safe.bareRepository", "explicit"),
];

/// Git in one folder.
pub struct Git {
    folder: PathBuf,
    filters: Vec<String>,
}

impl Git {
    /// Looks up the folder's content filters, which can only be turned off by name.
    pub async fn at(folder: &Path) -> Self {
        let git = Self { folder: folder.into(), filters: vec![] };
        let keys = git.query("config", &["--name-only", "--get-regexp", r"^filter\..*\."]).await.unwrap_or_default();
        let filters = keys.lines().filter_map(|key| Some(key.rsplit_once('.')?.0.to_owned())).collect();
        Self { filters, ..git }
    }

    /// `git <subcommand>`, with no hooks, monitor, filters, diff drivers, network or prompts.
    /// It is killed when dropped.
    pub fn command(&self, subcommand: &str) -> Command {
        let mut git = Command::new("git");
        git.args(["--no-pager", "--no-optional-locks", subcommand]);
        match subcommand {
            "diff" | "diff-files" | "diff-index" | "diff-tree" | "log" | "show" => {
                git.args(["--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty"])
            }
            "status" => git.arg("--ignore-submodules=dirty"),
            _ => &mut git,
        };
        let no_filters = self.filters.iter().flat_map(|filter| {
            ["clean", "smudge", "process", "required"].map(|setting| (format!("{filter}.{setting}"), ""))
        });
        let settings: Vec<_> = NO_PROGRAMS.iter().map(|&(key, value)| (key.into(), value)).chain(no_filters).collect();
        // Not `-c`, which would split a filter's name at an equals sign.
        for (index, (key, value)) in settings.iter().enumerate() {
            git.env(format!("GIT_CONFIG_KEY_{index}"), key).env(format!("GIT_CONFIG_VALUE_{index}"), value);
        }
        git.env("GIT_CONFIG_COUNT", settings.len().to_string());
        git.envs([("GIT_TERMINAL_PROMPT", "0"), ("GIT_ALLOW_PROTOCOL", ""), ("LC_ALL", "C")]);
        for elsewhere in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_CONFIG", "GIT_CONFIG_PARAMETERS"] {
            git.env_remove(elsewhere);
        }
        git.current_dir(&self.folder).stdin(Stdio::null()).kill_on_drop(true);
        git
    }

    /// What a quick command prints, trimmed. `None` if it fails or takes too long.
    pub async fn query(&self, subcommand: &str, args: &[&str]) -> Option<String> {
        let output = tokio::time::timeout(QUERY_TIMEOUT, self.command(subcommand).args(args).output()).await;
        let output = output.ok()?.ok().filter(|output| output.status.success())?;
        Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }
}

/// Where a folder's checkout stands. `None` outside a repository.
pub async fn info(folder: &Path) -> Option<GitInfo> {
    // Most folders that are in no repository cost no process.
    folder.ancestors().find(|folder| folder.join(".git").exists())?;
    let git = Git::at(folder).await;
    let (sha, branch, origin) = tokio::join!(
        git.query("rev-parse", &["--verify", "--quiet", "HEAD"]),
        git.query("symbolic-ref", &["--short", "--quiet", "HEAD"]),
        git.query("remote", &["get-url", "origin"]),
    );
    let info = GitInfo { sha, branch, origin_url: origin.as_deref().map(without_credentials) };
    (info != GitInfo::default()).then_some(info)
}

/// A remote's address without the user, password or query that can hold a token. `git@` is no secret.
pub fn without_credentials(remote: &str) -> String {
    let (scheme, rest) = remote.split_at(remote.find("://").map_or(0, |at| at + 3));
    let rest = if scheme.is_empty() { rest } else { rest.split(['?', '#']).next().unwrap_or(rest) };
    match rest[..rest.find('/').unwrap_or(rest.len())].rfind('@') {
        Some(at) if &rest[..at] != "git" || scheme.starts_with("http") => format!("{scheme}{}", &rest[at + 1..]),
        _ => format!("{scheme}{rest}"),
    }
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    #[test]
    fn addresses_lose_their_credentials() {
        for (remote, shown) in [
            ("https://me:p@ss@example.com/a@b.git?token=x", "https://example.com/a@b.git"),
            ("https://token@example.com/a.git", "https://example.com/a.git"),
            ("ssh://git@example.com/a.git", "ssh://git@example.com/a.git"),
            ("git@example.com:a/b.git", "git@example.com:a/b.git"),
            ("token@example.com:a/b.git", "example.com:a/b.git"),
            ("/srv/a@b#c.git", "/srv/a@b#c.git"),
        ] {
            assert_eq!(without_credentials(remote), shown);
        }
    }

    #[tokio::test]
    async fn a_repository_runs_none_of_its_programs() {
        let folder = tempfile::tempdir().unwrap();
        let (root, program) = (folder.path(), folder.path().join(".git/hooks/post-index-change"));
        let setup = "git init -q -b trunk --template= . && mkdir .git/hooks && echo one >a && git add a
            git -c user.name=a -c user.email=a@b commit -qm a && echo two >a
            echo '* filter=x=y diff=x' >.gitattributes && git config filter.x=y.required true
            for key in core.fsmonitor filter.x=y.clean diff.x.textconv diff.external; do git config $key \"$0\"; done";
        let mut shell = Command::new("sh");
        shell.args(["-c", setup]).arg(&program).current_dir(root).env("GIT_CONFIG_GLOBAL", "/dev/null");
        assert!(shell.status().await.unwrap().success());
        std::fs::write(&program, "#!/bin/sh\ntouch ran\n").unwrap();
        std::fs::set_permissions(&program, PermissionsExt::from_mode(0o755)).unwrap();

        let git = Git::at(root).await;
        assert!(git.query("diff", &[]).await.unwrap().ends_with("-one\n+two"));
        git.query("add", &["a"]).await.unwrap();
        assert_eq!(info(root).await.unwrap().branch.as_deref(), Some("trunk"));
        assert!(!root.join("ran").exists());
    }
}
