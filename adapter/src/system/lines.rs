//! Reads lines of bounded length.

use std::io;

use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, BufReader};

pub enum Line<'a> {
    Whole(&'a [u8]),
    /// Reported as soon as the limit is passed. The rest of that line is dropped.
    TooLong,
}

pub struct Lines<R> {
    reader: BufReader<R>,
    limit: usize,
    line: Vec<u8>,
    delivered: bool,
    skipping: bool,
}

const BUFFER_BYTES: usize = 64 << 10;

impl<R: AsyncRead + Unpin> Lines<R> {
    pub fn new(reader: R, limit: usize) -> Self {
        let reader = BufReader::with_capacity(BUFFER_BYTES, reader);
        Self { reader, limit, line: Vec::new(), delivered: false, skipping: false }
    }

    /// Returns `None` at the end of input. Cancelling it loses nothing.
    pub async fn next(&mut self) -> io::Result<Option<Line<'_>>> {
        loop {
            if std::mem::take(&mut self.delivered) {
                self.line.clear();
                self.line.shrink_to(BUFFER_BYTES);
            }
            let room = (self.limit + 1).saturating_sub(self.line.len());
            (&mut self.reader).take(room as u64).read_until(b'\n', &mut self.line).await?;
            if self.line.is_empty() {
                return Ok(None);
            }
            self.delivered = true;
            let cut = self.line.len() > self.limit && !self.line.ends_with(b"\n");
            if !std::mem::replace(&mut self.skipping, cut) {
                return Ok(Some(if cut { Line::TooLong } else { Line::Whole(self.line.trim_ascii()) }));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn an_overlong_line_is_reported_once_and_spares_its_neighbours() {
        let mut lines = Lines::new(&b"1234\n123456789012\nab\r\nlast"[..], 4);
        let mut seen = Vec::new();
        while let Some(line) = lines.next().await.unwrap() {
            seen.push(match line {
                Line::Whole(line) => String::from_utf8_lossy(line).into_owned(),
                Line::TooLong => "too long".into(),
            });
        }
        assert_eq!(seen, ["1234", "too long", "ab", "last"]);
    }
}
