//! `codex-conform record`.

use std::ffi::OsString;
use std::io::Write;
use std::os::unix::fs::OpenOptionsExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf, absolute};
use std::process::ExitStatus;

use anyhow::{Context, Result, bail};
use nix::sys::signal::{SigHandler, Signal, raise, signal};

use super::Verdict;
use crate::record::{Address, Journal, Scrubber, listen, run_tapped, serves_on_stdio};
use crate::stack::programs;

#[derive(clap::Args)]
pub struct Args {
    /// The folder for recordings; each run of the tap adds one file
    #[arg(long, value_name = "FOLDER")]
    out: PathBuf,
    /// Take clients here: unix://PATH or ws://127.0.0.1:PORT
    #[arg(long, value_name = "URL", requires = "connect", conflicts_with = "command")]
    listen: Option<Address>,
    /// The running server that --listen passes them to
    #[arg(long, value_name = "URL", requires = "listen")]
    connect: Option<Address>,
    /// Write a program here that takes Codex's command line and records PROGRAM, for CODEX_CLI_PATH
    #[arg(long, value_name = "PATH", conflicts_with = "listen")]
    stand_in: Option<PathBuf>,
    /// Do not say where the recording is, or that there is none
    #[arg(long, short)]
    quiet: bool,
    /// The server to start and its arguments, such as `codex app-server`
    #[arg(last = true, value_name = "PROGRAM", required_unless_present = "listen")]
    command: Vec<OsString>,
}

pub(super) fn run(args: Args) -> Result<Verdict> {
    let note = |text: &str| {
        if !args.quiet {
            eprintln!("{text}");
        }
    };
    let start = || {
        Journal::create(&args.out, Scrubber::for_this_machine())
            .inspect(|journal| note(&format!("recording to {}", journal.path.display())))
    };
    let runtime = || tokio::runtime::Builder::new_current_thread().enable_all().build();
    match (args.listen.zip(args.connect), args.command.split_first(), &args.stand_in) {
        (Some((tap, server)), ..) => runtime()?.block_on(listen(tap, server, start))?,
        (_, Some((program, arguments)), Some(path)) => {
            write_stand_in(path, &args.out, program, arguments)
                .with_context(|| format!("cannot write {}", path.display()))?;
            note(&format!("set CODEX_CLI_PATH to {}", absolute(path)?.display()));
        }
        (_, Some((program, arguments)), None) if serves_on_stdio(arguments) => {
            let runtime = runtime()?;
            let status = runtime.block_on(run_tapped(program, arguments, start()?));
            // A read of standard input cannot be cancelled, so it is not waited for.
            runtime.shutdown_background();
            end_as(status?);
        }
        (_, Some((program, arguments)), None) => {
            note("note: nothing is recorded, since this is no `app-server` on stdio; for a socket, see --listen");
            let error = std::process::Command::new(program).args(arguments).exec();
            bail!("cannot start {}: {error}", program.display());
        }
        (None, None, _) => bail!("name a program, or give --listen and --connect"),
    }
    Ok(Verdict::Pass)
}

/// Its paths are absolute, since the App has a working folder and a PATH of its own.
fn write_stand_in(path: &Path, out: &Path, program: &OsString, arguments: &[OsString]) -> Result<()> {
    let server = programs::find(&program.to_string_lossy())?;
    let tap =
        [std::env::current_exe()?.into(), "record".into(), "--quiet".into(), "--out".into(), absolute(out)?.into()];
    let words = [&tap[..], &["--".into(), server.into()], arguments].concat();
    let words: Option<Vec<_>> = words.iter().map(|word: &OsString| word.to_str()).collect();
    let line = shlex::try_join(words.context("a path or an argument is not UTF-8")?)?;
    // Never over another file, which could be the server itself.
    let mut file = std::fs::File::options().write(true).create_new(true).mode(0o700).open(path)?;
    Ok(write!(file, "#!/bin/sh\nexec {line} \"$@\"\n")?)
}

/// Ends this process in the way that the server ended.
fn end_as(status: ExitStatus) -> ! {
    if let Some(kind) = status.signal().and_then(|number| Signal::try_from(number).ok()) {
        // SAFETY: the default action runs no code of ours.
        let _ = unsafe { signal(kind, SigHandler::SigDfl) };
        let _ = raise(kind);
    }
    std::process::exit(status.code().unwrap_or(1))
}
