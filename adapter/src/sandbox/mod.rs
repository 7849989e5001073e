//! Enforces a Codex sandbox policy on commands. `docs/sandbox.md` says what is confined.
//!
//! [`Sandbox::bounds`] turns a policy into the paths and the network that a command gets, and
//! [`Sandbox::launcher`] turns those into words to put before its argv. The words run this same
//! program as a [`wrapper`], which sets the sandbox up and takes it down again.

mod bounds;
#[cfg(target_os = "linux")]
mod bubblewrap;
mod codex_proxy;
pub mod networked;
#[cfg(target_os = "linux")]
mod placeholder;
#[cfg(any(test, not(target_os = "linux")))]
mod seatbelt;
#[cfg(target_os = "linux")]
mod seccomp;
pub mod wrapper;

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use parking_lot::Mutex;
use tokio::sync::OnceCell;

use crate::models::{self, Footprint};
use crate::protocol::SandboxPolicy;
use crate::settings::Settings;
pub use bounds::{Access, Bounds, Domains, Network};
#[cfg(target_os = "linux")]
use bubblewrap as system;
#[cfg(not(target_os = "linux"))]
use seatbelt as system;
pub use system::ADVICE;
use wrapper::Plan;

pub struct Sandbox {
    settings: Arc<Settings>,
    /// Only success is remembered, so that installing a sandbox needs no restart.
    engine: OnceCell<system::Engine>,
    hidden: Mutex<Vec<PathBuf>>,
    /// It only grows, so that a slip in the profiles file lays nothing open.
    of_models: Mutex<Footprint>,
}

impl Sandbox {
    pub fn new(settings: Arc<Settings>) -> Self {
        Self { settings, engine: OnceCell::new(), hidden: Mutex::default(), of_models: Mutex::default() }
    }

    /// Keeps commands from a listener's socket or its token, with which they could drive the adapter.
    pub fn hide(&self, path: &Path) {
        self.hidden.lock().push(crate::settings::absolute(path));
    }

    /// Returns `None` if the policy confines nothing. `workspace` is the thread's own folders.
    pub fn bounds(&self, policy: &SandboxPolicy, workspace: &[PathBuf], domains: Option<&Domains>) -> Option<Bounds> {
        let (roots, temporary, network_access) = match policy {
            SandboxPolicy::DangerFullAccess | SandboxPolicy::ExternalSandbox { .. } => return None,
            SandboxPolicy::ReadOnly { network_access } => (vec![], vec![], *network_access),
            SandboxPolicy::WorkspaceWrite(write) => {
                let named = self.settings.environment.get("TMPDIR").filter(|_| !write.exclude_tmpdir_env_var);
                let temporary =
                    named.map(PathBuf::from).into_iter().chain((!write.exclude_slash_tmp).then(|| "/tmp".into()));
                ([workspace, &write.writable_roots].concat(), temporary.collect(), write.network_access)
            }
        };
        let network = match domains {
            _ if !network_access => Network::Off,
            None => Network::On,
            Some(domains) if self.settings.real_codex().is_some() => Network::Domains(domains.clone()),
            Some(_) => Network::NoProxy,
        };
        let mut bounds = Bounds::new(&roots, &temporary, network);
        self.of_models.lock().add(models::footprint(&self.settings));
        self.executed_later().for_each(|path| bounds.protect(&path));
        self.secrets().iter().for_each(|path| bounds.hide(path));
        Some(bounds)
    }

    /// The words that confine the argv after them. The error names the cause and the fix.
    pub async fn launcher(&self, bounds: &Bounds) -> Result<Vec<String>> {
        if let Some(link) = bounds.replaceable_link() {
            bail!(
                "{} is a symbolic link, which a sandbox cannot keep in place. Make it a real folder or file.",
                link.display()
            );
        }
        let engine = self.engine.get_or_try_init(|| self.find_engine()).await?;
        self.words(engine, bounds)
    }

    /// Removes what a wrapper that was killed outright has left in the workspace.
    pub fn sweep(&self, bounds: &Bounds) {
        system::sweep(bounds);
    }

    async fn find_engine(&self) -> Result<system::Engine> {
        let mut fault = anyhow!("{} was not found", system::NAME);
        for engine in system::engines(&self.settings) {
            match self.try_out(&engine).await {
                Ok(()) => return Ok(engine),
                Err(error) => fault = error,
            }
        }
        bail!("{fault:#}. {ADVICE}")
    }

    async fn try_out(&self, engine: &system::Engine) -> Result<()> {
        let words = self.words(engine, &Bounds::new(&[], &[], Network::Off))?;
        let mut trial = tokio::process::Command::new(&words[0]);
        trial.args(&words[1..]).args(["/bin/sh", "-c", ":"]).current_dir("/").env_clear().stdin(Stdio::null());
        let output = trial.output().await.context("the adapter cannot run itself")?;
        ensure!(
            output.status.success(),
            "{} cannot run here ({})",
            system::NAME,
            String::from_utf8_lossy(&output.stderr).trim()
        );
        Ok(())
    }

    fn words(&self, engine: &system::Engine, bounds: &Bounds) -> Result<Vec<String>> {
        let codex = matches!(bounds.network, Network::Domains(_)).then(|| self.settings.real_codex()).flatten();
        Plan { engine: engine.clone(), bounds: bounds.clone(), home: self.settings.home(), codex }.words()
    }

    /// What runs outside the sandbox later, or decides what does.
    fn executed_later(&self) -> impl Iterator<Item = PathBuf> {
        let settings = &self.settings;
        let folders = [
            settings.codex_home(),
            settings.home(),
            settings.claude_folder(),
            settings.environment.home().join(".claude-codex"),
        ];
        let programs = [std::env::current_exe().ok(), settings.find_claude(), settings.real_codex()];
        let engine = self.engine.get().map(|engine| engine.program().to_owned());
        let Footprint { config_folders, files, .. } = self.of_models.lock().clone();
        // A folder as a placeholder would keep their programs from making these files.
        let files = [settings.claude_state_file(), settings.environment.runtime_file()]
            .into_iter()
            .chain(files)
            .filter(|file| file.exists());
        folders.into_iter().chain(config_folders).chain(files).chain(programs.into_iter().flatten()).chain(engine)
    }

    fn secrets(&self) -> Vec<PathBuf> {
        let settings = &self.settings;
        let mut secrets = vec![
            settings.environment.runtime_file(),
            settings.home().join("ws-token"),
            settings.home().join(networked::FILE),
            settings.codex_home().join("app-server-control"),
            settings.codex_home().join("auth.json"),
            settings.claude_folder().join(".credentials.json"),
        ];
        secrets.extend([&settings.socket_path, &settings.ws_token_file].into_iter().flatten().cloned());
        let Footprint { config_folders, env_files, .. } = self.of_models.lock().clone();
        secrets.extend(config_folders.iter().map(|folder| folder.join(".credentials.json")).chain(env_files));
        secrets.extend(self.hidden.lock().iter().cloned());
        secrets
    }
}
