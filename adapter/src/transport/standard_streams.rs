//! Standard input and output.
//!
//! Tokio's own hand each read and write to another thread, which doubles the time of a request.
//! Clients give us pipes or sockets, and those can be polled.

use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::FileTypeExt;

use nix::fcntl::{FcntlArg, OFlag, fcntl};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::unix::pipe::{Receiver, Sender};

pub fn input() -> io::Result<Box<dyn AsyncRead + Send + Unpin>> {
    Ok(match pollable(io::stdin())? {
        Some(file) => Box::new(Receiver::from_file_unchecked(file)?),
        None => Box::new(tokio::io::stdin()),
    })
}

pub fn output() -> io::Result<Box<dyn AsyncWrite + Send + Unpin>> {
    Ok(match pollable(io::stdout())? {
        Some(file) => Box::new(Sender::from_file_unchecked(file)?),
        None => Box::new(tokio::io::stdout()),
    })
}

/// A file cannot be polled, and a terminal must stay blocking for the shell that shares it.
fn pollable(stream: impl AsFd) -> io::Result<Option<File>> {
    let file = File::from(stream.as_fd().try_clone_to_owned()?);
    let kind = file.metadata()?.file_type();
    if !kind.is_fifo() && !kind.is_socket() {
        return Ok(None);
    }
    let flags = OFlag::from_bits_retain(fcntl(&file, FcntlArg::F_GETFL)?);
    fcntl(&file, FcntlArg::F_SETFL(flags | OFlag::O_NONBLOCK))?;
    Ok(Some(file))
}
