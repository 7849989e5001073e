//! Tells whose process is at the other end of a loopback TCP connection.

use std::net::{IpAddr, SocketAddr};

/// Elsewhere the system does not say, and a listener needs a token.
pub const CAN_TELL: bool = cfg!(target_os = "linux");

pub fn is_own_user(theirs: SocketAddr, ours: SocketAddr) -> bool {
    let mut tables =
        ["/proc/net/tcp", "/proc/net/tcp6"].into_iter().filter_map(|path| std::fs::read_to_string(path).ok());
    tables.find_map(|table| owner(&table, theirs, ours)) == Some(nix::unistd::geteuid().as_raw())
}

fn owner(table: &str, from: SocketAddr, to: SocketAddr) -> Option<u32> {
    let plain = |address: SocketAddr| (address.ip().to_canonical(), address.port());
    table.lines().find_map(|row| {
        let [_, local, remote, _, _, _, _, uid, _, inode, ..] = row.split_whitespace().collect::<Vec<_>>()[..] else {
            return None;
        };
        // A socket that its process has closed has no inode, and shows as root's.
        (inode != "0" && parse_address(local)? == plain(from) && parse_address(remote)? == plain(to))
            .then(|| uid.parse().ok())?
    })
}

/// The kernel prints an address as 32-bit words in the machine's byte order.
fn parse_address(text: &str) -> Option<(IpAddr, u16)> {
    let (words, port) = text.split_once(':')?;
    let printed = hex::decode(words).ok()?;
    let bytes: Vec<u8> =
        printed.as_chunks().0.iter().flat_map(|word| u32::from_be_bytes(*word).to_ne_bytes()).collect();
    let ip =
        <[u8; 4]>::try_from(&*bytes).map(IpAddr::from).or_else(|_| <[u8; 16]>::try_from(&*bytes).map(IpAddr::from));
    Some((ip.ok()?.to_canonical(), u16::from_str_radix(port, 16).ok()?))
}

#[cfg(all(test, target_endian = "little"))]
mod tests {
    use super::*;

    #[test]
    fn finds_the_owner_of_the_clients_socket_only_while_it_is_open() {
        let table = "sl local_address rem_address st tx_queue rx_queue tr tm->when retrnsmt uid timeout inode
            0: 0100007F:1F90 0100007F:C000 01 0:0 00:0 0 500 0 11
            1: 0100007F:C000 0100007F:1F90 01 0:0 00:0 0 1000 0 12
            2: 0100007F:C001 0100007F:1F90 05 0:0 00:0 0 0 0 0
            3: 0000000000000000FFFF00000100007F:C002 0000000000000000FFFF00000100007F:1F90 01 0:0 00:0 0 1001 0 13";
        let owner_of = |port| owner(table, ([127, 0, 0, 1], port).into(), ([127, 0, 0, 1], 0x1f90).into());
        assert_eq!([0xc000, 0xc001, 0xc002, 0xc003].map(owner_of), [Some(1000), None, Some(1001), None]);
    }
}
