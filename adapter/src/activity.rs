//! Counts what keeps a daemon from its idle exit: connections, turns and background work.

use std::time::Duration;

use tokio::sync::watch;

#[derive(Default)]
pub struct Activity(watch::Sender<Counts>);

#[derive(Default)]
struct Counts {
    all: usize,
    work: usize,
}

/// The server is busy for as long as one of these lives.
pub struct Busy {
    counts: watch::Sender<Counts>,
    work: usize,
}

impl Activity {
    /// Counts a turn or background work.
    pub fn begin(&self) -> Busy {
        self.count(1)
    }

    pub fn connect(&self) -> Busy {
        self.count(0)
    }

    fn count(&self, work: usize) -> Busy {
        self.0.send_modify(|counts| (counts.all, counts.work) = (counts.all + 1, counts.work + work));
        Busy { counts: self.0.clone(), work }
    }

    /// Returns once work is going on, or once none is.
    pub async fn until_working_is(&self, wanted: bool) {
        let _ = self.0.subscribe().wait_for(|counts| (counts.work > 0) == wanted).await;
    }

    /// Returns once nothing has been going on for that long.
    pub async fn idle_for(&self, period: Duration) {
        let mut count = self.0.subscribe();
        while count.wait_for(|count| count.all == 0).await.is_ok() {
            if tokio::time::timeout(period, count.changed()).await.is_err() {
                return;
            }
        }
    }
}

impl Drop for Busy {
    fn drop(&mut self) {
        self.counts.send_modify(|counts| (counts.all, counts.work) = (counts.all - 1, counts.work - self.work));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use tokio::time::{Instant, sleep};

    #[tokio::test(start_paused = true)]
    async fn work_restarts_the_idle_period() {
        let (activity, start) = (Activity::default(), Instant::now());
        let work = async {
            sleep(Duration::from_secs(9)).await;
            let _busy = activity.begin();
            sleep(Duration::from_mins(1)).await;
        };
        let idle = async {
            activity.idle_for(Duration::from_secs(10)).await;
            start.elapsed()
        };
        assert_eq!(tokio::join!(work, idle).1, Duration::from_secs(79));
    }
}
