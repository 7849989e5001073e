//! Whose process made a loopback TCP connection.

use std::net::SocketAddr;

/// A server behind the tap sees every client as the tap's user, so the tap has to look for it.
/// Where the system does not tell, the server cannot be going by user either.
pub fn may_pass(client: SocketAddr, tap: SocketAddr) -> bool {
    !cfg!(target_os = "linux") || user_of(client, tap) == Some(nix::unistd::geteuid().as_raw())
}

fn user_of(client: SocketAddr, tap: SocketAddr) -> Option<u32> {
    const ESTABLISHED: &str = "01";
    let as_listed = |address| match address {
        SocketAddr::V4(address) => {
            Some(format!("{:08X}:{:04X}", u32::from_ne_bytes(address.ip().octets()), address.port()))
        }
        SocketAddr::V6(_) => None,
    };
    // A socket that is closing shows as root's, whoever had it.
    let wanted = format!(" {} {} {ESTABLISHED} ", as_listed(client)?, as_listed(tap)?);
    let table = std::fs::read_to_string("/proc/net/tcp").ok()?;
    table.split_once(&wanted)?.1.split_whitespace().nth(3)?.parse().ok()
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::net::{TcpListener, TcpStream};

    use super::*;

    #[test]
    fn our_own_connection_passes_until_it_has_no_owner() {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let tap = listener.local_addr().unwrap();
        let stream = TcpStream::connect(tap).unwrap();
        let client = stream.local_addr().unwrap();
        assert!(may_pass(client, tap));
        stream.shutdown(std::net::Shutdown::Both).unwrap();
        assert!(!may_pass(client, tap));
    }
}
