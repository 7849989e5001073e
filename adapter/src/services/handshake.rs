//! `initialize`, and the remote control status that follows it.

use std::collections::HashSet;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::Call;
use crate::client::{Identity, Replied, Reply};
use crate::protocol::{Empty, Notification, RpcError, RpcResult};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct InitializeParams {
    client_info: ClientInfo,
    capabilities: Option<Capabilities>,
}

#[derive(Deserialize)]
struct ClientInfo {
    name: String,
    version: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Capabilities {
    experimental_api: bool,
    opt_out_notification_methods: Option<HashSet<String>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct InitializeResponse {
    user_agent: String,
    codex_home: PathBuf,
    platform_family: &'static str,
    platform_os: &'static str,
}

pub async fn initialize(call: Call, params: InitializeParams, reply: Reply<InitializeResponse>) -> RpcResult<Replied> {
    let ClientInfo { name, version } = params.client_info;
    if name.chars().any(|c| c.is_ascii_control() && c != '\t') {
        return Err(RpcError::invalid(format!(
            "Invalid clientInfo.name: '{name}'. Must be a valid HTTP header value."
        )));
    }
    if name == crate::backend::OWN_CLIENT_NAME {
        return Err(RpcError::invalid("it leads back to claude-codex. Set CODEX_REAL to Codex's own program."));
    }
    let Capabilities { experimental_api, opt_out_notification_methods } = params.capabilities.unwrap_or_default();
    let opted_out = opt_out_notification_methods.unwrap_or_default();
    if !call.client.identify(Identity { name: name.clone(), experimental: experimental_api, opted_out }) {
        return Err(RpcError::invalid("Already initialized"));
    }

    let settings = &call.hub.settings;
    let system = nix::sys::utsname::uname().map_err(anyhow::Error::from)?;
    let (os, release) = (system.sysname().display(), system.release().display());
    let remote = remote_control(call.clone(), None).await?;
    let (arch, suffix) = (std::env::consts::ARCH, settings.version_suffix().unwrap_or("unknown"));
    let replied = reply.send(&InitializeResponse {
        user_agent: format!("{name}/{} ({os} {release}; {arch}) {suffix} ({name}; {version})", settings.version),
        codex_home: settings.codex_home(),
        platform_family: std::env::consts::FAMILY,
        platform_os: std::env::consts::OS,
    });

    call.client.notify(&Notification::RemoteControl {
        status: remote.status,
        server_name: &remote.server_name,
        installation_id: &remote.installation_id,
        environment_id: (),
    });
    call.hub.clients.add(&call.client);
    Ok(replied)
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct RemoteControl {
    status: &'static str,
    server_name: String,
    installation_id: String,
    environment_id: (),
}

/// Remote control goes through OpenAI's relay, so it is always off.
pub async fn remote_control(call: Call, _: Option<Empty>) -> RpcResult<RemoteControl> {
    let server_name = nix::unistd::gethostname().map_err(anyhow::Error::from)?.to_string_lossy().into_owned();
    // Derived rather than stored, so that the handshake touches no file.
    let digest = Sha256::digest(format!("{server_name}:{}", call.hub.settings.home().display()));
    let installation = uuid::Builder::from_random_bytes(std::array::from_fn(|index| digest[index])).into_uuid();
    Ok(RemoteControl { status: "disabled", server_name, installation_id: installation.to_string(), environment_id: () })
}
