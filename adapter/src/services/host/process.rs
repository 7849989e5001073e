//! `process/*`, and all that `command/exec*` has in common with it.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use pty_process::Size;
use serde::Deserialize;

use super::AbsolutePath;
use super::registry::Registry;
use crate::client::{Replied, Reply};
use crate::protocol::{Empty, RpcError, RpcResult, notifications, present};
use crate::services::Call;
use crate::system::child::{Controls, Launch, Output, Stream, Wiring};

pub(super) const DEFAULT_TIMEOUT_MS: i64 = 10_000;
pub(super) const DEFAULT_OUTPUT_CAP: usize = 1 << 20;
/// The most that is held of a stream that is not streamed, whatever its cap.
pub(super) const MAX_CAPTURE_BYTES: usize = 32 << 20;

pub type Processes = Registry<Handle, Controls, 256>;

notifications! {
    enum Notification<'a>;

    "command/exec/outputDelta" => ExecOutput {
        process_id: &'a str, stream: Stream, delta_base64: String, cap_reached: bool
    }
    "process/outputDelta" experimental => ProcessOutput {
        process_handle: &'a str, stream: Stream, delta_base64: String, cap_reached: bool
    }
    "process/exited" experimental => Exited {
        process_handle: &'a str, exit_code: i32,
        stdout: &'a str, stdout_cap_reached: bool, stderr: &'a str, stderr_cap_reached: bool
    }
}

/// What a client calls a process. Each family of methods has its own names, and its own wording.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Handle {
    Exec(String),
    Process(String),
}

impl Handle {
    fn wording<'a>(&self, exec: &'a str, process: &'a str) -> &'a str {
        if matches!(self, Self::Exec(_)) { exec } else { process }
    }

    fn family(&self) -> &str {
        self.wording("command/exec", "process")
    }

    fn name(&self) -> &str {
        let (Self::Exec(name) | Self::Process(name)) = self;
        name
    }

    fn control(&self, call: &Call, action: impl FnOnce(&mut Controls) -> RpcResult<()>) -> RpcResult<Empty> {
        call.host.processes.with(self, action).ok_or_else(|| {
            let (family, noun) = (self.family(), self.wording("id", "handle"));
            RpcError::invalid(format!("no active {family} for process {noun} {:?}", self.name()))
        })??;
        Ok(Empty {})
    }

    fn delta(&self, Output { stream, bytes, cap_reached }: Output) -> Notification<'_> {
        let delta_base64 = BASE64_STANDARD.encode(bytes);
        match self {
            Self::Exec(process_id) => Notification::ExecOutput { process_id, stream, delta_base64, cap_reached },
            Self::Process(name) => {
                Notification::ProcessOutput { process_handle: name, stream, delta_base64, cap_reached }
            }
        }
    }
}

#[derive(Clone, Copy, Deserialize)]
pub struct TerminalSize {
    rows: u16,
    cols: u16,
}

impl TerminalSize {
    fn checked(self, handle: &Handle) -> RpcResult<Size> {
        if self.rows == 0 || self.cols == 0 {
            return Err(RpcError::bad_params(format!("{} size rows and cols must be greater than 0", handle.family())));
        }
        Ok(Size::new(self.rows, self.cols))
    }
}

/// The params that both ways of starting a process take.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Shared {
    command: Vec<String>,
    /// A null unsets a variable.
    env: Option<BTreeMap<String, Option<String>>>,
    #[serde(default)]
    tty: bool,
    size: Option<TerminalSize>,
    #[serde(default)]
    stream_stdin: bool,
    #[serde(default)]
    stream_stdout_stderr: bool,
}

/// A checked request to start a process.
pub(super) struct Job {
    handle: Handle,
    pub launch: Launch,
}

#[derive(Default)]
pub(super) struct Capture {
    bytes: Vec<u8>,
    cap_reached: bool,
}

impl Capture {
    pub fn is_at_limit(&self) -> bool {
        self.bytes.len() == MAX_CAPTURE_BYTES
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes).into_owned()
    }
}

impl Shared {
    pub fn is_interactive(&self) -> bool {
        self.tty || self.stream_stdin || self.stream_stdout_stderr
    }

    pub fn into_job(
        self,
        call: &Call,
        handle: Handle,
        cwd: PathBuf,
        timeout_ms: Option<i64>,
        output_cap: Option<usize>,
    ) -> RpcResult<Job> {
        let bad =
            |reason| RpcError::bad_params(format!("{} {reason}", handle.wording("command/exec", "process/spawn")));
        if self.command.is_empty() {
            return Err(RpcError::invalid("command must not be empty"));
        }
        let mut launch = Launch::new(self.command, cwd, call.hub.settings.environment.clone());
        launch.wiring = match self.size {
            size if self.tty => Wiring::Terminal(size.unwrap_or(TerminalSize { rows: 24, cols: 80 }).checked(&handle)?),
            Some(_) => return Err(bad("size requires tty: true".into())),
            None if self.stream_stdin => Wiring::Pipes,
            None => Wiring::NoInput,
        };
        let in_ms = |ms| u64::try_from(ms).map_err(|_| bad(format!("timeoutMs must be non-negative, got {ms}")));
        launch.timeout = timeout_ms.map(in_ms).transpose()?.map(Duration::from_millis);
        for (name, value) in self.env.into_iter().flatten() {
            match value {
                Some(value) => launch.environment.set(&name, value),
                None => launch.environment.remove(&name),
            }
        }
        if self.tty || self.stream_stdout_stderr {
            (launch.output_cap, launch.paced_by) = (output_cap, Some(call.client.clone()));
        } else {
            launch.output_cap = Some(output_cap.unwrap_or(usize::MAX).min(MAX_CAPTURE_BYTES));
        }
        Ok(Job { handle, launch })
    }
}

impl Job {
    /// Starts the process. The future returns its exit code, and what it did not stream of stdout and stderr.
    pub fn start(self, call: Call) -> RpcResult<impl Future<Output = (i32, [Capture; 2])>> {
        let Self { handle, launch } = self;
        if call.host.processes.with(&handle, |_| ()).is_some() {
            let what = handle.wording("command/exec process id", "process handle");
            return Err(RpcError::invalid(format!("duplicate active {what}: {:?}", handle.name())));
        }
        let listener = launch.paced_by.clone();
        let failed =
            |error| RpcError::internal(format!("failed to spawn {}: {error}", handle.wording("command", "process")));
        let running = call.host.processes.add("processes", handle.clone(), || launch.start().map_err(failed))?;
        Ok(async move {
            let mut captures = <[Capture; 2]>::default();
            let on_output = |output: Output| {
                let capture = &mut captures[output.stream as usize];
                capture.cap_reached = output.cap_reached;
                match &listener {
                    Some(client) => client.notify(&handle.delta(output)),
                    None => capture.bytes.extend(output.bytes),
                }
            };
            let exit_code = running.finish(on_output).await;
            call.host.processes.remove(&handle);
            (exit_code, captures)
        })
    }
}

/// For both limits, absent is the default and null is none.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SpawnParams {
    #[serde(flatten)]
    shared: Shared,
    process_handle: String,
    cwd: AbsolutePath,
    #[serde(default, deserialize_with = "present")]
    timeout_ms: Option<Option<i64>>,
    #[serde(default, deserialize_with = "present")]
    output_bytes_cap: Option<Option<usize>>,
}

/// No sandbox applies.
pub async fn spawn(call: Call, params: SpawnParams, reply: Reply<Empty>) -> RpcResult<Replied> {
    let SpawnParams { shared, process_handle, cwd, timeout_ms, output_bytes_cap } = params;
    if process_handle.is_empty() {
        return Err(RpcError::invalid("processHandle must not be empty"));
    }
    let timeout_ms = timeout_ms.unwrap_or(Some(DEFAULT_TIMEOUT_MS));
    let output_cap = output_bytes_cap.unwrap_or(Some(DEFAULT_OUTPUT_CAP));
    let job = shared.into_job(&call, Handle::Process(process_handle.clone()), cwd.0, timeout_ms, output_cap)?;
    let finishing = job.start(call.clone())?;
    let replied = reply.send(&Empty {});
    tokio::spawn(async move {
        let (exit_code, [stdout, stderr]) = finishing.await;
        call.client.notify(&Notification::Exited {
            process_handle: &process_handle,
            exit_code,
            stdout: &stdout.text(),
            stdout_cap_reached: stdout.cap_reached,
            stderr: &stderr.text(),
            stderr_cap_reached: stderr.cap_reached,
        });
    });
    Ok(replied)
}

/// The params of a request about a running process, which `H` names.
#[derive(Deserialize)]
pub struct About<H, P> {
    #[serde(flatten)]
    handle: H,
    #[serde(flatten)]
    params: P,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ById {
    process_id: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ByHandle {
    process_handle: String,
}

impl From<ById> for Handle {
    fn from(by: ById) -> Self {
        Self::Exec(by.process_id)
    }
}

impl From<ByHandle> for Handle {
    fn from(by: ByHandle) -> Self {
        Self::Process(by.process_handle)
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Write {
    delta_base64: Option<String>,
    #[serde(default)]
    close_stdin: bool,
}

pub async fn write<H: Into<Handle>>(call: Call, About { handle, params }: About<H, Write>) -> RpcResult<Empty> {
    let handle = handle.into();
    if params.delta_base64.is_none() && !params.close_stdin {
        let method = handle.wording("command/exec/write", "process/writeStdin");
        return Err(RpcError::bad_params(format!("{method} requires deltaBase64 or closeStdin")));
    }
    let bytes = BASE64_STANDARD.decode(params.delta_base64.unwrap_or_default());
    let bytes = bytes.map_err(|error| RpcError::bad_params(format!("invalid deltaBase64: {error}")))?;
    handle.control(&call, |controls| {
        let not_enabled = || RpcError::invalid(format!("stdin streaming is not enabled for this {}", handle.family()));
        let input = controls.input.as_mut().ok_or_else(not_enabled)?;
        input.write(bytes).map_err(|error| RpcError::invalid(error.to_string()))?;
        if params.close_stdin {
            input.close();
        }
        Ok(())
    })
}

#[derive(Deserialize)]
pub struct Resize {
    size: TerminalSize,
}

pub async fn resize<H: Into<Handle>>(call: Call, About { handle, params }: About<H, Resize>) -> RpcResult<Empty> {
    let handle = handle.into();
    let size = params.size.checked(&handle)?;
    handle.control(&call, |controls| {
        controls.resize(size).map_err(|error| RpcError::invalid(format!("failed to resize PTY: {error}")))
    })
}

pub async fn kill<H: Into<Handle>>(call: Call, handle: H) -> RpcResult<Empty> {
    handle.into().control(&call, |controls| {
        controls.kill();
        Ok(())
    })
}
