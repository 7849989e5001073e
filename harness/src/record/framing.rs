//! Finds the messages in a copy of a connection's bytes.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read, Write};

use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Error, Message, WebSocket};
use tokio_util::bytes::BytesMut;
use tokio_util::codec::{AnyDelimiterCodec, Decoder as _};

use crate::traffic::Direction;

const MAX_MESSAGE_BYTES: usize = 64 << 20;
const MAX_HEAD_BYTES: usize = 64 << 10;

#[derive(Clone, Copy)]
pub enum Framing {
    Lines,
    /// An HTTP upgrade, and then frames.
    WebSocket,
}

pub enum Decoder {
    Lines(AnyDelimiterCodec, BytesMut),
    /// The HTTP head holds the credentials. It is skipped, and never handed on.
    Head(Role, Vec<u8>),
    Frames(Box<WebSocket<Copied>>),
    /// Nothing more can be read in this direction.
    Deaf,
}

impl Decoder {
    pub fn new(framing: Framing, dir: Direction) -> Self {
        match framing {
            Framing::Lines => Self::Lines(
                AnyDelimiterCodec::new_with_max_length(vec![b'\n'], vec![], MAX_MESSAGE_BYTES),
                BytesMut::new(),
            ),
            Framing::WebSocket => Self::Head(if dir == Direction::In { Role::Server } else { Role::Client }, vec![]),
        }
    }

    /// Returns the messages that these bytes complete. No bytes means the end of the stream.
    pub fn feed(&mut self, bytes: &[u8]) -> Vec<String> {
        let mut messages = Vec::new();
        match self {
            Self::Lines(codec, buffer) => {
                buffer.extend_from_slice(bytes);
                let mut next = || if bytes.is_empty() { codec.decode_eof(buffer) } else { codec.decode(buffer) };
                while let Some(line) = next().transpose() {
                    match line {
                        Ok(line) => messages.push(String::from_utf8_lossy_owned(line.into())),
                        Err(_) => eprintln!("warning: a line of over {} MiB is not recorded", MAX_MESSAGE_BYTES >> 20),
                    }
                }
            }
            Self::Head(role, head) => {
                head.extend_from_slice(bytes);
                match head.windows(4).position(|window| window == b"\r\n\r\n") {
                    Some(end) if *role == Role::Server || head.starts_with(b"HTTP/1.1 101") => {
                        let (limit, early_bytes) = (Some(MAX_MESSAGE_BYTES), head.split_off(end + 4));
                        let config = WebSocketConfig::default().max_message_size(limit).max_frame_size(limit);
                        *self = Self::Frames(WebSocket::from_raw_socket(Copied::default(), *role, Some(config)).into());
                        return self.feed(&early_bytes);
                    }
                    None if head.len() <= MAX_HEAD_BYTES => {}
                    _ => *self = Self::Deaf,
                }
            }
            Self::Frames(socket) => {
                socket.get_mut().0.extend(bytes);
                loop {
                    match socket.read() {
                        Ok(Message::Text(text)) => messages.push(text.as_str().into()),
                        Ok(Message::Close(_)) => break,
                        Ok(_) => {}
                        Err(Error::Io(_)) => return messages,
                        Err(_) => {
                            eprintln!("warning: a frame is compressed, invalid or too large; no later one is recorded");
                            break;
                        }
                    }
                }
                *self = Self::Deaf;
            }
            Self::Deaf => {}
        }
        messages
    }
}

/// The bytes that have passed, as a socket for the WebSocket library. Its pongs go nowhere.
#[derive(Default)]
pub struct Copied(VecDeque<u8>);

impl Read for Copied {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.0.is_empty() { Err(ErrorKind::WouldBlock.into()) } else { self.0.read(buffer) }
    }
}

impl Write for Copied {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn byte_by_byte(framing: Framing, bytes: &[u8]) -> Vec<String> {
        let mut decoder = Decoder::new(framing, Direction::Out);
        bytes.chunks(1).chain([&[][..]]).flat_map(|byte| decoder.feed(byte)).collect()
    }

    #[test]
    fn lines_may_be_split_anywhere_and_the_last_needs_no_ending() {
        assert_eq!(byte_by_byte(Framing::Lines, b"caf\xc3\xa9\n\xff\nlast"), ["café", "\u{fffd}", "last"]);
    }

    #[test]
    fn fragments_are_joined_across_a_ping() {
        let bytes = b"HTTP/1.1 101 OK\r\nSet-Cookie: a\r\n\r\n\x01\x02ab\x89\x00\x80\x01c\x82\x01x\x81\x01d";
        assert_eq!(byte_by_byte(Framing::WebSocket, bytes), ["abc", "d"]);
    }

    #[test]
    fn the_body_of_a_refusal_is_not_read_as_frames() {
        assert_eq!(byte_by_byte(Framing::WebSocket, b"HTTP/1.1 401 No\r\n\r\n\x81\x01d"), [""; 0]);
    }
}
