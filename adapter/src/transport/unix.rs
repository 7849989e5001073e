//! WebSocket on a Unix socket: what the App reaches through `app-server proxy`.

use std::fs::{self, File, Permissions, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{FileTypeExt, MetadataExt, PermissionsExt};
use std::os::unix::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use nix::unistd::geteuid;
use sha2::{Digest, Sha256};
use tokio::net::{UnixListener, UnixStream};
use tokio::time::{sleep, timeout};

use super::{announce, websocket};
use crate::dispatch::Server;
use crate::settings::{Settings, absolute};
use crate::system::files;

/// macOS's limit, which is the lower one.
const MAX_PATH_BYTES: usize = 103;
const STICKY: u32 = 0o1000;
const CLAIM_TIMEOUT: Duration = Duration::from_secs(5);

pub fn socket_path(settings: &Settings, named: Option<PathBuf>) -> PathBuf {
    if let Some(path) = named.or_else(|| settings.socket_path.clone()) {
        return absolute(&path);
    }
    let usual = settings.codex_home().join("app-server-control/app-server-control.sock");
    if usual.as_os_str().len() <= MAX_PATH_BYTES {
        return usual;
    }
    // Not TMPDIR, which can differ between the daemon's login and the proxy's.
    let digest = hex::encode(&Sha256::digest(usual.as_os_str().as_bytes())[..8]);
    format!("/tmp/claude-codex-{}-{digest}/app-server.sock", geteuid()).into()
}

/// The daemon holds a lock on this file for as long as it lives.
pub fn pid_file(socket: &Path) -> PathBuf {
    socket.with_added_extension("pid")
}

/// Connects to a server of our own user.
pub async fn connect(socket: &Path) -> io::Result<UnixStream> {
    same_user(UnixStream::connect(socket).await?)
}

pub(super) async fn serve(server: &Server, path: PathBuf) -> Result<()> {
    let socket = Socket::bind(&path).await.with_context(|| format!("cannot listen on {}", path.display()))?;
    // The App starts a daemon with every connection, and expects the first one to stay.
    let Some(socket) = socket else {
        announce(format!("a server is already listening on unix://{}", path.display()));
        return Ok(());
    };
    server.hub.sandbox.hide(&path);
    announce(format!("listening on unix://{}", path.display()));
    let serve = |stream| {
        let server = server.clone();
        async move { websocket::serve(server, same_user(stream)?, websocket::upgrade).await }
    };
    let idle_exit = server.hub.settings.idle_exit;
    tokio::select! {
        () = websocket::accept_forever(async || Ok(socket.listener.accept().await?.0), serve) => {}
        () = server.hub.activity.idle_for(idle_exit), if !idle_exit.is_zero() => {}
    }
    Ok(())
}

struct Socket {
    listener: UnixListener,
    path: PathBuf,
}

impl Socket {
    /// Returns `None` if another server has the path.
    async fn bind(path: &Path) -> Result<Option<Self>> {
        SocketAddr::from_pathname(path).ok().context("the path is too long for a socket")?;
        make_folder(path)?;
        if let Ok(kind) = path.symlink_metadata().map(|found| found.file_type()) {
            // Real Codex leaves a link.
            ensure!(kind.is_socket() || kind.is_symlink(), "it exists and is not a socket");
        }
        let claimed = timeout(CLAIM_TIMEOUT, claim(path)).await.ok();
        let Some(mut pid_file) = claimed.context("a server holds its pid file, but does not listen")?? else {
            return Ok(None);
        };
        match fs::remove_file(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            stale => stale?,
        }
        pid_file.set_len(0)?;
        writeln!(pid_file, "{}", std::process::id())?;
        let socket = Self { listener: UnixListener::bind(path)?, path: path.into() };
        // Its lock lasts until the process ends, which is what `daemon stop` waits for.
        std::mem::forget(pid_file);
        fs::set_permissions(path, Permissions::from_mode(0o600))?;
        Ok(Some(socket))
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
        let _ = fs::remove_file(pid_file(&self.path));
    }
}

/// Returns the locked pid file, or `None` once another server accepts on the socket.
async fn claim(socket: &Path) -> io::Result<Option<File>> {
    while UnixStream::connect(socket).await.is_err() {
        let file = files::open_private(&pid_file(socket))?;
        match file.try_lock() {
            Ok(()) if file.metadata()?.nlink() > 0 => return Ok(Some(file)),
            Err(TryLockError::Error(error)) => return Err(error),
            _ => tracing::debug!("the pid file is locked by a server that is starting or leaving"),
        }
        sleep(Duration::from_millis(2)).await;
    }
    Ok(None)
}

/// Makes the socket's folder, where no other user can swap the files for their own.
pub fn make_folder(socket: &Path) -> Result<()> {
    let folder = files::folder_of(socket);
    files::create_private_folder(folder).with_context(|| format!("cannot create {}", folder.display()))?;
    let about = folder.metadata()?;
    // A folder such as /tmp is everyone's. There the socket's own mode protects it.
    let is_shared = about.mode() & STICKY != 0;
    let is_trusted = about.uid() == geteuid().as_raw() || (is_shared && about.uid() == 0);
    ensure!(is_trusted, "{} belongs to another user", folder.display());
    if !is_shared {
        fs::set_permissions(folder, Permissions::from_mode(0o700))?;
    }
    Ok(())
}

fn same_user(stream: UnixStream) -> io::Result<UnixStream> {
    match stream.peer_cred()?.uid() == geteuid().as_raw() {
        true => Ok(stream),
        false => Err(io::Error::new(ErrorKind::PermissionDenied, "another user is at the other end")),
    }
}
