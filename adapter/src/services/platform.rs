//! Facts about the server and its one environment, and the empty answers that depend on their params.

use std::collections::HashSet;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use nix::unistd::{Uid, User};
use serde::{Deserialize, Serialize};

use super::Call;
use crate::protocol::{Empty, LOCAL_ENVIRONMENT, RpcError, RpcResult, ThreadStatus};

#[derive(Serialize)]
pub struct Diagnostics {
    process: Process,
    gauges: [Gauge; 2],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Process {
    id: u32,
    resident_memory_bytes: Option<u64>,
}

#[derive(Serialize)]
struct Gauge {
    name: &'static str,
    value: usize,
}

pub async fn diagnostics(call: Call, _: Empty) -> RpcResult<Diagnostics> {
    let loaded = call.hub.loaded_ids();
    let active = loaded.iter().filter(|id| matches!(call.hub.status(id), ThreadStatus::Active { .. })).count();
    Ok(Diagnostics {
        process: Process { id: std::process::id(), resident_memory_bytes: resident_bytes() },
        gauges: [
            Gauge { name: "core.threads.live", value: loaded.len() },
            Gauge { name: "core.turns.active", value: active },
        ],
    })
}

/// `None` where there is no `/proc`.
fn resident_bytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes: u64 = status.split_once("VmRSS:")?.1.split_whitespace().next()?.parse().ok()?;
    Some(kibibytes << 10)
}

/// The params and the result of `mock/experimentalMethod`.
#[derive(Deserialize, Serialize)]
pub struct Echo {
    #[serde(rename(serialize = "echoed"))]
    value: Option<String>,
}

pub async fn echo(_: Call, params: Echo) -> RpcResult<Echo> {
    Ok(params)
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct EnvironmentParams {
    environment_id: String,
}

impl EnvironmentParams {
    fn fault(&self) -> Option<String> {
        (self.environment_id != LOCAL_ENVIRONMENT).then(|| format!("unknown environment id `{}`", self.environment_id))
    }
}

#[derive(Serialize)]
pub struct EnvironmentStatus {
    status: &'static str,
    error: Option<String>,
}

pub async fn environment_status(_: Call, params: EnvironmentParams) -> RpcResult<EnvironmentStatus> {
    let error = params.fault();
    Ok(EnvironmentStatus { status: if error.is_some() { "unknown" } else { "ready" }, error })
}

#[derive(Serialize)]
pub struct EnvironmentInfo {
    shell: Shell,
    cwd: Option<String>,
}

#[derive(Serialize)]
struct Shell {
    name: String,
    path: PathBuf,
}

pub async fn environment_info(_: Call, params: EnvironmentParams) -> RpcResult<EnvironmentInfo> {
    if let Some(fault) = params.fault() {
        return Err(RpcError::invalid(fault));
    }
    // The user database can be on the network.
    let user = tokio::task::spawn_blocking(|| User::from_uid(Uid::current())).await.map_err(anyhow::Error::from)?;
    let path = user.ok().flatten().map_or("/bin/sh".into(), |user| user.shell);
    let name = path.file_name().unwrap_or_default().to_string_lossy().into();
    Ok(EnvironmentInfo { shell: Shell { name, path }, cwd: std::env::current_dir().ok().as_deref().map(file_uri) })
}

fn file_uri(path: &Path) -> String {
    let escape = |&byte: &u8| match byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    format!("file://{}", path.as_os_str().as_bytes().iter().map(escape).collect::<String>())
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct AppsParams {
    app_ids: Vec<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Apps {
    apps: [(); 0],
    missing_app_ids: Vec<String>,
}

pub async fn read_apps(_: Call, params: AppsParams) -> RpcResult<Apps> {
    let mut seen = HashSet::new();
    Ok(Apps { apps: [], missing_app_ids: params.app_ids.into_iter().filter(|id| seen.insert(id.clone())).collect() })
}
