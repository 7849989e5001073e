//! Tells whose process is at the other end of a loopback TCP connection.

use std::io;
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::path::{Path, PathBuf};

pub fn is_own_user(theirs: SocketAddr, ours: SocketAddr) -> bool {
    owner(theirs, ours).is_ok_and(|owner| owner.user == nix::unistd::geteuid().as_raw())
}

/// Whether a process outside any sandbox is seen to hold the other end. A confined one can hide.
pub fn is_unconfined(theirs: SocketAddr, ours: SocketAddr) -> bool {
    let Ok(owner) = owner(theirs, ours) else { return false };
    let socket = PathBuf::from(format!("socket:[{}]", owner.inode));
    let entries = |folder: PathBuf| folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let namespace = |process: &Path| process.join("ns/pid").read_link().ok();
    let own = namespace("/proc/self".as_ref());
    entries("/proc".into())
        .filter(|process| own.is_some() && namespace(process) == own)
        .any(|process| entries(process.join("fd")).any(|file| file.read_link().is_ok_and(|target| target == socket)))
}

struct Owner {
    user: u32,
    inode: u32,
}

/// Tries it on a connection of our own. Where the system does not say, a listener needs a token.
pub fn can_tell(mut address: SocketAddr) -> bool {
    address.set_port(0);
    let attempt = || {
        let listener = TcpListener::bind(address)?;
        let client = TcpStream::connect(listener.local_addr()?)?;
        io::Result::Ok(is_own_user(client.local_addr()?, client.peer_addr()?))
    };
    attempt().unwrap_or(false)
}

#[cfg(not(target_os = "linux"))]
fn owner(_from: SocketAddr, _to: SocketAddr) -> io::Result<Owner> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Asks the kernel about one socket, as sock_diag(7) describes. Reading `/proc/net/tcp` instead
/// takes milliseconds, and can miss a row while others come and go.
#[cfg(target_os = "linux")]
fn owner(from: SocketAddr, to: SocketAddr) -> io::Result<Owner> {
    use std::io::{Read, Write};
    use std::net::IpAddr;
    use std::os::fd::FromRawFd;

    use nix::errno::Errno;
    use nix::libc;

    const SOCK_DIAG_BY_FAMILY: u16 = 20;
    const REQUEST_BYTES: u32 = 72;
    /// Where these fields of `nlmsghdr` and `inet_diag_msg` are in the reply.
    const KIND: usize = 4;
    const PORTS: usize = 20;
    const USER: usize = 80;
    const INODE: usize = 84;

    let octets = |address: SocketAddr| match address.ip().to_canonical() {
        IpAddr::V4(ip) => [&ip.octets()[..], &[0; 12]].concat(),
        IpAddr::V6(ip) => ip.octets().into(),
    };
    let family = if from.ip().to_canonical().is_ipv4() { libc::AF_INET } else { libc::AF_INET6 };
    let ports = [from.port().to_be_bytes(), to.port().to_be_bytes()].concat();
    let request = [
        &REQUEST_BYTES.to_ne_bytes()[..],
        &SOCK_DIAG_BY_FAMILY.to_ne_bytes(),
        &(libc::NLM_F_REQUEST as u16).to_ne_bytes(),
        &[0; 8], // sequence number and sender
        &[family as u8, libc::IPPROTO_TCP as u8, 0, 0],
        &[0xff; 4], // any state
        &ports,
        &octets(from),
        &octets(to),
        &[0; 4],    // any interface
        &[0xff; 8], // no cookie
    ];

    let kind = libc::SOCK_DGRAM | libc::SOCK_CLOEXEC | libc::SOCK_NONBLOCK;
    // SAFETY: `socket` takes no pointers, and the descriptor that it returns is ours alone.
    let mut kernel = unsafe {
        std::fs::File::from_raw_fd(Errno::result(libc::socket(libc::AF_NETLINK, kind, libc::NETLINK_SOCK_DIAG))?)
    };
    kernel.write_all(&request.concat())?;
    let mut reply = [0; INODE + 4];
    kernel.read_exact(&mut reply)?;

    let word = |start: usize| u32::from_ne_bytes(std::array::from_fn(|index| reply[start + index]));
    // Without such a connection, the kernel reports a listener on that port. A socket that its
    // process has closed has no inode, and shows as root's.
    let is_open = reply[KIND..].starts_with(&SOCK_DIAG_BY_FAMILY.to_ne_bytes())
        && reply[PORTS..].starts_with(&ports)
        && word(INODE) != 0;
    if is_open { Ok(Owner { user: word(USER), inode: word(INODE) }) } else { Err(io::ErrorKind::NotFound.into()) }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn only_an_open_connection_has_an_owner() {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let ours = listener.local_addr().unwrap();
        let client = TcpStream::connect(ours).unwrap();
        let theirs = client.local_addr().unwrap();
        assert!(is_own_user(theirs, ours));
        assert!(!is_own_user(ours, ours), "the listener is no connection");
        drop(client);
        assert!(!is_own_user(theirs, ours));
    }
}
