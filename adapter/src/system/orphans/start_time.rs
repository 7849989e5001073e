//! When a process started, as text that no other process with its id has. `None` once it has ended.

#[cfg(target_os = "linux")]
pub fn of(id: u32) -> Option<String> {
    let stat = std::fs::read(format!("/proc/{id}/stat")).ok()?;
    // The program's name comes before these, and may hold anything.
    let fields: Vec<_> = str::from_utf8(stat.rsplit(|byte| *byte == b')').next()?).ok()?.split_whitespace().collect();
    let (state, ticks) = (fields.first()?, fields.get(19)?);
    // Ticks count from the boot, and ids hold within one namespace.
    let boot = std::fs::read_to_string("/proc/sys/kernel/random/boot_id").ok()?;
    let namespace = std::fs::read_link("/proc/self/ns/pid").ok()?;
    (*state != "Z").then(|| format!("{} {} {ticks}", boot.trim(), namespace.display()))
}

#[cfg(target_os = "macos")]
pub fn of(id: u32) -> Option<String> {
    use nix::libc;

    let (mut info, size) =
        (std::mem::MaybeUninit::<libc::proc_bsdinfo>::zeroed(), size_of::<libc::proc_bsdinfo>() as i32);
    // SAFETY: the call writes at most `size` bytes, to a structure of plain numbers.
    let (written, info) = unsafe {
        (libc::proc_pidinfo(id as i32, libc::PROC_PIDTBSDINFO, 0, info.as_mut_ptr().cast(), size), info.assume_init())
    };
    (written == size && info.pbi_status != libc::SZOMB)
        .then(|| format!("{}.{}", info.pbi_start_tvsec, info.pbi_start_tvusec))
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
pub fn of(_: u32) -> Option<String> {
    None
}
