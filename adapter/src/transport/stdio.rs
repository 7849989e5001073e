//! One client, with one message on each line.

use std::io::{self, ErrorKind};

use anyhow::{Result, bail};
use tokio::io::AsyncWriteExt;
use tokio::sync::Notify;

use super::standard_streams;
use crate::client::Outbox;
use crate::dispatch::{Connection, Server};
use crate::protocol::MAX_MESSAGE_BYTES;
use crate::system::lines::{Line, Lines};

pub async fn serve(server: &Server) -> Result<()> {
    let (connection, outbox) = server.connect();
    let input_ended = Notify::new();
    let reading = async {
        read(&connection).await?;
        connection.settle().await;
        input_ended.notify_one();
        Ok(())
    };
    tokio::select! {
        outcome = async { tokio::try_join!(reading, write(outbox, &input_ended)) } => match outcome {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
            _ => Ok(()),
        },
        () = connection.overrun() => bail!("the client stopped reading"),
    }
}

async fn read(connection: &Connection) -> io::Result<()> {
    let mut lines = Lines::new(standard_streams::input()?, MAX_MESSAGE_BYTES);
    while let Some(line) = lines.next().await? {
        match line {
            Line::Whole(message) => connection.receive(message).await,
            Line::TooLong => connection.refuse_oversized(),
        }
    }
    Ok(())
}

async fn write(mut outbox: Outbox, input_ended: &Notify) -> io::Result<()> {
    let mut stdout = standard_streams::output()?;
    loop {
        let mut batch = tokio::select! {
            biased;
            batch = outbox.next_batch() => batch,
            () = input_ended.notified() => return Ok(()),
        };
        batch.push(String::new());
        stdout.write_all(batch.join("\n").as_bytes()).await?;
        stdout.flush().await?;
    }
}
