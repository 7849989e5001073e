//! Keeps a Mac from idle sleep while Claude works, since sleep breaks its connection to the model.

use std::process::Stdio;
use std::time::Duration;

use tokio::process::Command;
use tokio::time::Instant;

use crate::activity::Activity;

/// One that ends sooner than this by itself counts as broken.
const SOUND_LIFE: Duration = Duration::from_mins(1);
const MAX_FAILURES: usize = 3;

pub async fn while_working(activity: &Activity) {
    if cfg!(target_os = "macos") {
        let mut caffeinate = Command::new("/usr/bin/caffeinate");
        // With `-w` it ends with us, however we end.
        caffeinate.args(["-i", "-w", &std::process::id().to_string()]);
        hold(caffeinate, activity).await;
    }
}

/// Has the program running whenever there is work. Returns once it gives up on it.
async fn hold(mut program: Command, activity: &Activity) {
    program.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).kill_on_drop(true);
    let mut failures = 0;
    while failures < MAX_FAILURES {
        activity.until_working_is(true).await;
        let started = Instant::now();
        failures = tokio::select! {
            _ = program.status() => if started.elapsed() < SOUND_LIFE { failures + 1 } else { 0 },
            () = activity.until_working_is(false) => 0,
        };
    }
    tracing::warn!("caffeinate keeps ending, so this Mac may sleep during a turn");
}

#[cfg(test)]
mod tests {
    use tokio::io::AsyncReadExt;
    use tokio::net::unix::pipe;

    use super::*;

    fn stand_in(script: &str, file: &std::path::Path) -> Command {
        let mut command = Command::new("/bin/sh");
        command.args(["-c", script]).arg(file);
        command
    }

    #[tokio::test]
    async fn it_runs_for_work_and_not_for_a_connection() {
        let (folder, activity) = (tempfile::tempdir().unwrap(), Activity::default());
        let fifo = folder.path().join("fifo");
        nix::unistd::mkfifo(&fifo, nix::sys::stat::Mode::S_IRWXU).unwrap();
        let _connection = activity.connect();
        let watch = async {
            for _ in 0..2 {
                let mut output = pipe::OpenOptions::new().open_receiver(&fifo).unwrap();
                // Without a writer, the pipe would end before the program has opened it.
                let (writer, work) = (pipe::OpenOptions::new().open_sender(&fifo).unwrap(), activity.begin());
                assert_eq!(output.read_u8().await.unwrap(), b'\n');
                drop((writer, work));
                assert_eq!(output.read(&mut [0]).await.unwrap(), 0);
            }
        };
        tokio::select! {
            () = hold(stand_in(r#"exec > "$0"; echo; exec sleep 600"#, &fifo), &activity) => panic!("it gave up"),
            () = watch => {}
        }
    }

    #[tokio::test]
    async fn it_gives_up_after_three_early_ends() {
        let (log, activity) = (tempfile::NamedTempFile::new().unwrap(), Activity::default());
        let _work = activity.begin();
        hold(stand_in(r#"printf x >> "$0""#, log.path()), &activity).await;
        assert_eq!(std::fs::read_to_string(log.path()).unwrap(), "xxx");
    }
}
