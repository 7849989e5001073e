//! The process's variables, with `runtime.env` on top.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{OsStr, OsString};
use std::io::ErrorKind;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use parking_lot::Mutex;

use super::env_file;

/// The credentials that this process has handed out besides its own. One that was rotated stays,
/// since a Claude Code may still run with it.
static HANDED_OUT: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

/// Has no `Debug`: it holds credentials.
#[derive(Clone, Default, PartialEq)]
pub struct Environment(BTreeMap<OsString, OsString>);

impl Environment {
    /// Without `runtime.env`.
    pub fn inherited() -> Self {
        std::env::vars_os().collect()
    }

    pub fn load() -> Result<Self> {
        let mut environment = Self::inherited();
        let path = environment.runtime_file();
        match std::fs::read_to_string(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            text => text.map_err(Into::into).and_then(|text| env_file::apply(&text, &mut environment)),
        }
        .with_context(|| format!("cannot read {}", path.display()))?;
        Ok(environment)
    }

    pub fn runtime_file(&self) -> PathBuf {
        let named = self.get("CLAUDE_CODEX_RUNTIME_ENV").map(|path| super::absolute(path.as_ref()));
        named.unwrap_or_else(|| self.home().join(".claude-codex/runtime.env"))
    }

    /// An empty value counts as unset.
    pub fn get(&self, name: &str) -> Option<&OsStr> {
        self.get_even_if_empty(name).filter(|value| !value.is_empty())
    }

    pub fn get_even_if_empty(&self, name: &str) -> Option<&OsStr> {
        self.0.get(OsStr::new(name)).map(OsString::as_os_str)
    }

    pub fn set(&mut self, name: &str, value: impl Into<OsString>) {
        self.0.insert(name.into(), value.into());
    }

    pub fn remove(&mut self, name: &str) {
        self.0.remove(OsStr::new(name));
    }

    pub fn iter(&self) -> impl Iterator<Item = (&OsString, &OsString)> {
        self.0.iter()
    }

    pub fn home(&self) -> PathBuf {
        self.get("HOME").map(PathBuf::from).or_else(std::env::home_dir).unwrap_or_else(|| "/".into())
    }

    /// Where a Claude Code with these variables keeps its settings and transcripts.
    pub fn claude_folder(&self) -> PathBuf {
        self.get("CLAUDE_CONFIG_DIR")
            .map_or_else(|| self.home().join(".claude"), |folder| super::absolute(folder.as_ref()))
    }

    /// Every executable of this name on `PATH`, in order. Relative entries are left out: they
    /// would let a project's own files stand in for the program.
    pub fn programs(&self, name: impl AsRef<Path>) -> impl Iterator<Item = PathBuf> {
        std::env::split_paths(self.get("PATH").unwrap_or_default())
            .filter(|folder| folder.is_absolute())
            .map(move |folder| folder.join(&name))
            .filter(|path| path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0))
    }

    /// The programs that a setting can mean: the one at its path, or those of its name on `PATH`.
    pub fn find(&self, program: &Path) -> impl Iterator<Item = PathBuf> {
        let is_name = program.components().count() == 1;
        let at_path = Some(super::absolute(program)).filter(|path| !is_name && path.is_file());
        at_path.into_iter().chain(self.programs(program).filter(move |_| is_name))
    }

    /// Hides these credentials, and all that were handed out, in text that another program wrote.
    pub fn redact(&self, text: &str) -> String {
        let mut secrets: Vec<_> = self.secrets().chain(HANDED_OUT.lock().iter().cloned()).collect();
        // One secret may be a part of another.
        secrets.sort_by_key(|secret| Reverse(secret.len()));
        secrets.iter().fold(text.to_owned(), |text, secret| text.replace(secret, "[redacted]"))
    }

    /// Has every later [`Self::redact`] hide these credentials too.
    pub fn note_handed_out(&self) {
        HANDED_OUT.lock().extend(self.secrets());
    }

    fn secrets(&self) -> impl Iterator<Item = String> {
        // Short values, such as `1`, are switches and would match everywhere.
        const SHORTEST_SECRET: usize = 8;
        self.iter()
            .filter(|(name, _)| looks_secret(&name.to_string_lossy()))
            .filter_map(|(_, value)| value.to_str().filter(|value| value.len() >= SHORTEST_SECRET).map(Into::into))
    }
}

/// Whether a variable's whole value is a credential. A budget of tokens is none.
pub fn is_credential(name: &str) -> bool {
    let is_telling = |word: &str| {
        let word = word.strip_suffix("TOKENS").unwrap_or(word);
        ["TOKEN", "KEY", "SECRET", "PASSWORD", "AUTH"].iter().any(|part| word.contains(part))
    };
    name.to_ascii_uppercase().split('_').any(is_telling)
}

/// Whether a variable may hold a credential.
pub fn looks_secret(name: &str) -> bool {
    is_credential(name) || name.contains("HEADERS")
}

impl env_file::Scope for Environment {
    fn read(&mut self, name: &str) -> Option<String> {
        self.get(name).map(|value| value.to_string_lossy().into_owned())
    }

    /// As in a shell, it is empty.
    fn missing(&self, _name: &str, _is_braced: bool) -> Result<String> {
        Ok(String::new())
    }

    fn assign(&mut self, name: &str, value: Option<String>) {
        match value {
            Some(value) => self.set(name, value),
            None => self.remove(name),
        }
    }
}

impl<K: Into<OsString>, V: Into<OsString>> FromIterator<(K, V)> for Environment {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(variables: I) -> Self {
        Self(variables.into_iter().map(|(name, value)| (name.into(), value.into())).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn redacts_credentials_only() {
        let environment =
            Environment::from_iter([("ANTHROPIC_API_KEY", "sk-ant-1234"), ("USE_AUTH", "1"), ("HOME", "/home/user")]);
        assert_eq!(environment.redact("1: bad key sk-ant-1234 in /home/user"), "1: bad key [redacted] in /home/user");
    }
}
