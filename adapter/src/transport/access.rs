//! Who may use a `ws://` listener.

use std::io::ErrorKind;
use std::net::SocketAddr;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use secrecy::{ExposeSecret, SecretString};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;
use tokio_tungstenite::tungstenite::handshake::server::{Request, Response};
use tokio_tungstenite::tungstenite::http::header::{AUTHORIZATION, ORIGIN, SEC_WEBSOCKET_PROTOCOL};
use tokio_tungstenite::tungstenite::http::{HeaderValue, StatusCode};
use uuid::Uuid;

use super::websocket::{plain, upgrade};
use super::{announce, peer};
use crate::sandbox::networked;
use crate::settings::{Settings, WsAuth};
use crate::system::files;

const SUBPROTOCOL: &str = "claude-codex.v1";
/// A browser cannot set headers, so it offers its token as a subprotocol.
const BEARER_SUBPROTOCOL: &str = "claude-codex.bearer.";

/// Each flag wins over its variable.
#[derive(Default, clap::Args)]
pub struct AccessFlags {
    /// Whether a ws:// listener asks for a token
    #[arg(long, value_name = "MODE")]
    ws_auth: Option<WsAuth>,
    /// A file of mode 0600 that holds the token
    #[arg(long, value_name = "PATH")]
    pub(super) ws_token_file: Option<PathBuf>,
    /// The SHA-256 digest of the token
    #[arg(long, value_name = "HEX")]
    ws_token_sha256: Option<String>,
    /// The origins of web pages that may connect
    #[arg(long, value_name = "ORIGINS", value_delimiter = ',')]
    ws_allowed_origins: Option<Vec<String>>,
    /// Serve anyone who can reach the listener
    #[arg(long)]
    ws_allow_unauthenticated: bool,
}

pub struct Access {
    admits: Admits,
    origins: Vec<String>,
}

enum Admits {
    Token([u8; 32]),
    /// Holds the adapter's folder.
    OwnUser(PathBuf),
    Anyone,
}

impl Access {
    pub fn new(flags: AccessFlags, settings: &Settings, address: SocketAddr) -> Result<Self> {
        let mode = flags.ws_auth.or(settings.ws_auth);
        let digest = match (&flags.ws_token_file, &flags.ws_token_sha256) {
            (None, None) => token_digest(&settings.ws_token, &settings.ws_token_file, &settings.ws_token_sha256),
            (file, digest) => token_digest(&None, file, digest),
        }?;
        let wants_token = digest.is_some() || mode == Some(WsAuth::CapabilityToken);
        ensure!(!(wants_token && mode == Some(WsAuth::None)), "--ws-auth none cannot be combined with a token");

        let admits = if flags.ws_allow_unauthenticated || settings.ws_allow_unauthenticated {
            ensure!(!wants_token, "--ws-allow-unauthenticated cannot be combined with a token");
            announce(format!(
                "warning: ws://{address} has no authentication: anyone who can reach it can run the agent as this user"
            ));
            Admits::Anyone
        } else if let Some(digest) = digest {
            Admits::Token(digest)
        } else if !wants_token && !address.ip().is_loopback() {
            bail!(
                "refusing to start non-loopback websocket listener ws://{address} without auth. Pass --ws-auth capability-token \
                 (CLAUDE_CODEX_WS_AUTH=capability-token) to require a token, or --ws-allow-unauthenticated \
                 (CLAUDE_CODEX_WS_ALLOW_UNAUTHENTICATED=1) to accept any client that can reach this address."
            );
        } else if wants_token || !peer::can_tell(address) {
            Admits::Token(own_token(&settings.home().join("ws-token"))?)
        } else {
            Admits::OwnUser(settings.home())
        };
        Ok(Self { admits, origins: flags.ws_allowed_origins.unwrap_or_else(|| settings.ws_allowed_origins.clone()) })
    }

    pub fn decide(&self, request: &Request, theirs: SocketAddr, ours: SocketAddr) -> Response {
        let values = |name| request.headers().get_all(name).iter().map(|value| value.to_str().unwrap_or_default());
        let is_allowed = |origin: &str| {
            self.origins.iter().any(|known| known.trim().trim_end_matches('/').eq_ignore_ascii_case(origin))
        };
        if !values(ORIGIN).all(|origin| !origin.is_empty() && is_allowed(origin)) {
            return plain(StatusCode::FORBIDDEN);
        }
        let mut response = upgrade(request);
        if response.status() != StatusCode::SWITCHING_PROTOCOLS {
            return if matches!(request.uri().path(), "/readyz" | "/healthz") {
                plain(StatusCode::OK)
            } else {
                response
            };
        }

        let subprotocols = || values(SEC_WEBSOCKET_PROTOCOL).flat_map(|list| list.split(',')).map(str::trim);
        let in_header = values(AUTHORIZATION)
            .filter_map(|value| value.split_once(' '))
            .filter_map(|(scheme, token)| scheme.eq_ignore_ascii_case("bearer").then_some(token.trim()));
        let mut tokens = in_header.chain(subprotocols().filter_map(|offer| offer.strip_prefix(BEARER_SUBPROTOCOL)));
        match &self.admits {
            Admits::Token(digest) if !tokens.any(|token| Sha256::digest(token).ct_eq(digest).into()) => {
                return plain(StatusCode::UNAUTHORIZED);
            }
            // It comes first: a command that ends meanwhile has closed its socket, which then has no user.
            Admits::OwnUser(home) if networked::is_any_running(home) && !peer::is_unconfined(theirs, ours) => {
                tracing::warn!(
                    "refused a connection that may be a sandboxed command's; require a token to let in tunnels"
                );
                return plain(StatusCode::FORBIDDEN);
            }
            Admits::OwnUser(_) if !peer::is_own_user(theirs, ours) => {
                tracing::warn!("refused a connection from another user; to serve other users, require a token");
                return plain(StatusCode::FORBIDDEN);
            }
            _ => {}
        }
        if subprotocols().any(|offer| offer == SUBPROTOCOL) {
            response.headers_mut().insert(SEC_WEBSOCKET_PROTOCOL, HeaderValue::from_static(SUBPROTOCOL));
        }
        response
    }
}

fn token_digest(
    token: &Option<SecretString>,
    file: &Option<PathBuf>,
    digest: &Option<String>,
) -> Result<Option<[u8; 32]>> {
    Ok(Some(match (token, file, digest) {
        (None, None, None) => return Ok(None),
        (Some(token), None, None) => digest_of(token.expose_secret()).context("CLAUDE_CODEX_WS_TOKEN")?,
        (None, Some(file), None) => read_token(file)?,
        (None, None, Some(digest)) => {
            hex::FromHex::from_hex(digest).ok().context("the token's SHA-256 digest must be 64 hex digits")?
        }
        _ => bail!("set only one of the token, its file and its SHA-256 digest"),
    }))
}

fn digest_of(token: &str) -> Result<[u8; 32]> {
    let is_valid = token.len() >= 16 && token.bytes().all(|byte| byte.is_ascii_graphic());
    ensure!(is_valid, "a token must be at least 16 printable characters, without spaces");
    Ok(Sha256::digest(token).into())
}

fn read_token(file: &Path) -> Result<[u8; 32]> {
    let read = || {
        ensure!(file.is_absolute(), "its path must be absolute");
        ensure!(file.metadata()?.mode() & 0o077 == 0, "other users can reach it; give it mode 0600");
        digest_of(str::from_utf8(&files::read_bounded(file, 1 << 20)?)?.trim_start_matches('\u{feff}').trim())
    };
    read().with_context(|| format!("cannot use the token file {}", file.display()))
}

/// The adapter's own token, made at its first use.
fn own_token(file: &Path) -> Result<[u8; 32]> {
    let fresh = format!("{}{}\n", Uuid::new_v4().simple(), Uuid::new_v4().simple());
    match files::draft(file, fresh.as_bytes()).and_then(|draft| Ok(draft.persist_noclobber(file)?)) {
        Err(error) if error.kind() != ErrorKind::AlreadyExists => bail!("cannot create {}: {error}", file.display()),
        _ => announce(format!("clients need the token in {}", file.display())),
    }
    read_token(file)
}
