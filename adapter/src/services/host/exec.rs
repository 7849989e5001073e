//! `command/exec`: one command in a sandbox, answered when it has ended.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::blocking;
use super::process::{DEFAULT_OUTPUT_CAP, DEFAULT_TIMEOUT_MS, Handle, MAX_CAPTURE_BYTES, Shared};
use crate::client::{Replied, Reply};
use crate::config::Config;
use crate::protocol::{RpcError, RpcResult, SandboxMode, SandboxPolicy, SettingsChange, new_id};
use crate::services::Call;
use crate::settings::absolute;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Params {
    #[serde(flatten)]
    shared: Shared,
    process_id: Option<String>,
    cwd: Option<PathBuf>,
    timeout_ms: Option<i64>,
    #[serde(default)]
    disable_timeout: bool,
    output_bytes_cap: Option<usize>,
    #[serde(default)]
    disable_output_cap: bool,
    sandbox_policy: Option<SandboxPolicy>,
    permission_profile: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Outcome {
    exit_code: i32,
    stdout: String,
    stderr: String,
}

pub async fn exec(call: Call, params: Params, reply: Reply<Outcome>) -> RpcResult<Replied> {
    let output_cap = limit(params.output_bytes_cap, params.disable_output_cap, DEFAULT_OUTPUT_CAP)
        .ok_or_else(|| RpcError::bad_params("command/exec cannot set both outputBytesCap and disableOutputCap"))?;
    let timeout_ms = limit(params.timeout_ms, params.disable_timeout, DEFAULT_TIMEOUT_MS)
        .ok_or_else(|| RpcError::bad_params("command/exec cannot set both timeoutMs and disableTimeout"))?;
    if params.process_id.is_none() && params.shared.is_interactive() {
        return Err(RpcError::invalid("command/exec tty or streaming requires a client-supplied processId"));
    }
    let handle = Handle::Exec(params.process_id.unwrap_or_else(new_id));
    let own_folder = absolute(".".as_ref());
    let cwd = params.cwd.map_or_else(|| own_folder.clone(), |cwd| absolute(&own_folder.join(cwd)));
    let mut job = params.shared.into_job(&call, handle, cwd.clone(), timeout_ms, output_cap)?;

    let hub = call.hub.clone();
    let bounds = blocking(move || {
        // As in Codex, only a profile makes the command's own folder its workspace.
        let (policy, workspace) = match (params.permission_profile, params.sandbox_policy) {
            (Some(_), Some(_)) => {
                return Err(RpcError::invalid("`permissionProfile` cannot be combined with `sandboxPolicy`"));
            }
            (Some(profile), None) => (SandboxMode::from_profile(&profile)?.policy(), cwd),
            (None, Some(policy)) => (policy, own_folder),
            (None, None) => (configured_policy(&hub.config)?, own_folder),
        };
        let configured = hub.config.in_folder(&workspace);
        let configured =
            configured.map_err(|error| RpcError::invalid(format!("failed to load configuration: {error:#}")))?;
        Ok(hub.sandbox.bounds(&policy, &[workspace], configured.domains.as_ref()))
    })
    .await?;
    if let Some(bounds) = &bounds {
        let refuse = |fault| RpcError::invalid(format!("command/exec needs a sandbox: {fault:#}"));
        job.launch.argv.splice(..0, call.hub.sandbox.launcher(bounds).await.map_err(refuse)?);
    }
    let finishing = job.start(call.clone())?;

    let wants_more_than_is_held = output_cap.is_none_or(|cap| cap > MAX_CAPTURE_BYTES);
    Ok(reply.send_later(async move {
        let (exit_code, [stdout, stderr]) = finishing.await;
        if let Some(bounds) = bounds {
            // A command that was killed had no time to clean up.
            let _ = tokio::task::spawn_blocking(move || call.hub.sandbox.sweep(&bounds)).await;
        }
        // The result has no way to say that it was cut short.
        if wants_more_than_is_held && (stdout.is_at_limit() || stderr.is_at_limit()) {
            let limit = MAX_CAPTURE_BYTES >> 20;
            return Err(RpcError::invalid(format!(
                "the command exited with {exit_code}, but wrote {limit} MiB or more; use streamStdoutStderr for that much"
            )));
        }
        Ok(Outcome { exit_code, stdout: stdout.text(), stderr: stderr.text() })
    }))
}

/// The limit that applies, if any does. Returns `None` for one that is both given and disabled.
fn limit<T>(given: Option<T>, is_disabled: bool, default: T) -> Option<Option<T>> {
    match given {
        Some(_) if is_disabled => None,
        _ => Some((!is_disabled).then(|| given.unwrap_or(default))),
    }
}

fn configured_policy(config: &Config) -> RpcResult<SandboxPolicy> {
    let mut settings = SettingsChange::default();
    config.fill_in(&mut settings, None, None)?;
    Ok(settings.sandbox_policy.unwrap_or(SandboxMode::ReadOnly.policy()))
}
