//! Tells the adapter from the real Codex, since both answer to `codex`.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::{Environment, Settings, absolute};

pub const PROGRAM: &str = "claude-codex";
pub const MODE_LINK: &str = "claude-codex-mode";
pub const HOW_TO_GET_CODEX: &str = "Install it (npm install -g @openai/codex), or set CODEX_REAL to its path.";
const SET_ASIDE: &str = "-before-claude-codex";

impl Environment {
    /// The folder that the App puts first on `PATH` over SSH.
    pub fn install_folder(&self) -> PathBuf {
        absolute(&self.get("CODEX_INSTALL_DIR").map_or_else(|| self.home().join(".local/bin"), PathBuf::from))
    }
}

impl Settings {
    pub fn real_codex(&self) -> Option<PathBuf> {
        self.real_codexes().next()
    }

    /// Best first. Where `install` has put the adapter in a Codex's place, that Codex counts.
    pub fn real_codexes(&self) -> impl Iterator<Item = PathBuf> {
        let found = self.environment.find(self.named_codex.as_deref().unwrap_or("codex".as_ref()));
        let off_path = self.named_codex.is_none().then(|| set_aside(&self.environment.install_folder().join("codex")));
        let behind = found.map(|program| if is_adapter(&program) { set_aside(&program) } else { program });
        behind.chain(off_path).filter(|program| program.is_file() && !is_adapter(program))
    }
}

/// Where `install` keeps the file whose place it takes. In the same folder, a relative link and a
/// script that looks beside itself still work.
pub fn set_aside(path: &Path) -> PathBuf {
    let mut aside = path.as_os_str().to_owned();
    aside.push(SET_ASIDE);
    aside.into()
}

pub fn before_set_aside(path: &Path) -> &Path {
    path.to_str().and_then(|path| path.strip_suffix(SET_ASIDE)).map_or(path, Path::new)
}

/// Whether it is this program, another copy of it, or a link to one.
pub fn is_adapter(path: &Path) -> bool {
    path.read_link().as_deref().unwrap_or(path).ends_with(PROGRAM) || is_this_program(path)
}

pub fn is_this_program(path: &Path) -> bool {
    let identity = |path: &Path| path.metadata().ok().map(|file| (file.dev(), file.ino()));
    std::env::current_exe().is_ok_and(|own| identity(&own).is_some_and(|own| Some(own) == identity(path)))
}
