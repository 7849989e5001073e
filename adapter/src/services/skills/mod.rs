//! `skills/*` and `hooks/list`.

mod watch;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::Call;
use super::host::AbsolutePath;
use crate::config;
use crate::protocol::{Empty, RpcError, RpcResult};
use crate::settings::absolute;
use crate::setup::skills::{self, Switch};
use crate::setup::{Sources, hooks};
pub use watch::Watch;

/// Reads the set-up of a folder, off the async thread.
pub(super) async fn in_folder<T: Send + 'static>(
    call: &Call,
    cwd: PathBuf,
    read: impl FnOnce(&Sources) -> T + Send + 'static,
) -> RpcResult<T> {
    let hub = call.hub.clone();
    let reading =
        tokio::task::spawn_blocking(move || Sources::read(&hub.settings, &hub.config, &cwd).map(|it| read(&it)));
    let outcome = reading.await.map_err(anyhow::Error::from)?;
    outcome.map_err(|fault| RpcError::invalid(format!("failed to load configuration: {fault:#}")))
}

#[derive(Deserialize)]
pub struct Folders {
    #[serde(default)]
    cwds: Vec<PathBuf>,
}

#[derive(Serialize)]
pub struct ByFolder<T> {
    data: Vec<InFolder<T>>,
}

#[derive(Serialize)]
struct InFolder<T> {
    cwd: PathBuf,
    #[serde(flatten)]
    found: T,
}

impl Folders {
    async fn each<T: Send + 'static>(
        mut self,
        call: &Call,
        find: impl Fn(&Sources) -> T + Clone + Send + 'static,
    ) -> RpcResult<ByFolder<T>> {
        if self.cwds.is_empty() {
            self.cwds.push(absolute(".".as_ref()));
        }
        let mut data = Vec::new();
        for cwd in self.cwds {
            data.push(InFolder { found: in_folder(call, cwd.clone(), find.clone()).await?, cwd });
        }
        Ok(ByFolder { data })
    }
}

/// Nothing is cached, so `forceReload` has nothing to do.
pub async fn list(call: Call, folders: Folders) -> RpcResult<ByFolder<skills::Found>> {
    let Call { host, client, .. } = call.clone();
    let find = move |sources: &Sources| {
        host.skills.add(skills::roots(sources).into_iter().map(|root| root.folder), &client);
        skills::find(sources)
    };
    folders.each(&call, find).await
}

pub async fn hooks(call: Call, folders: Folders) -> RpcResult<ByFolder<hooks::Found>> {
    folders.each(&call, hooks::find).await
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ExtraRoots {
    extra_roots: Vec<AbsolutePath>,
}

pub async fn set_extra_roots(call: Call, params: ExtraRoots) -> RpcResult<Empty> {
    *call.hub.config.skill_roots.lock() = params.extra_roots.into_iter().map(|AbsolutePath(root)| root).collect();
    call.hub.clients.notify(&watch::Changed {});
    Ok(Empty {})
}

#[derive(Deserialize)]
pub struct SwitchParams {
    name: Option<String>,
    path: Option<AbsolutePath>,
    enabled: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Switched {
    effective_enabled: bool,
}

pub async fn switch(call: Call, SwitchParams { name, path, enabled }: SwitchParams) -> RpcResult<Switched> {
    let new = Switch { name: name.filter(|name| !name.trim().is_empty()), path: path.map(|path| path.0), enabled };
    if new.name.is_some() == new.path.is_some() {
        return Err(RpcError::bad_params("skills/config/write requires exactly one of path or name"));
    }
    call.hub.config.edit(|table| {
        let saved = table.clone().into();
        let mut all: Vec<_> =
            Switch::all_in(&saved).filter(|old| (&old.name, &old.path) != (&new.name, &new.path)).collect();
        all.push(new);
        let all = serde_json::to_value(all).map_err(anyhow::Error::from)?;
        config::set(table, &["skills", "config"].map(Into::into), all, false);
        Ok(())
    })?;
    Ok(Switched { effective_enabled: enabled })
}
