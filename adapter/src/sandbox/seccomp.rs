//! The filter for commands without a network. A network namespace alone leaves them every Unix
//! socket in the file system.

use std::collections::BTreeMap;

use anyhow::Result;
use nix::libc;
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
};

/// On x86-64, a call with this bit is the same call under the x32 convention.
const X32: i64 = 0x4000_0000;
/// A socket's type, without its flags.
const TYPE_MASK: u64 = 0xf;

/// The program, as bubblewrap reads it. A call in another architecture's convention ends the process.
pub fn without_sockets() -> Result<Vec<u8>> {
    // A connected pair is harmless, but a datagram socket can also send to an address.
    let of_type = |kind: i32| {
        SeccompRule::new(vec![SeccompCondition::new(
            1,
            SeccompCmpArgLen::Dword,
            SeccompCmpOp::MaskedEq(TYPE_MASK),
            kind as u64,
        )?])
    };
    let mut refused = BTreeMap::from([
        (libc::SYS_socket, vec![]),
        (libc::SYS_socketpair, vec![of_type(libc::SOCK_DGRAM)?, of_type(libc::SOCK_RAW)?]),
        // It opens sockets without these calls.
        (libc::SYS_io_uring_setup, vec![]),
    ]);
    refused.extend(refused.clone().into_iter().map(|(call, rules)| (call | X32, rules)));
    let refusal = SeccompAction::Errno(libc::EPERM as u32);
    let filter = SeccompFilter::new(refused, SeccompAction::Allow, refusal, std::env::consts::ARCH.try_into()?)?;
    let bytes = |step: seccompiler::sock_filter| {
        [&step.code.to_ne_bytes()[..], &[step.jt, step.jf], &step.k.to_ne_bytes()].concat()
    };
    Ok(BpfProgram::try_from(filter)?.into_iter().flat_map(bytes).collect())
}
