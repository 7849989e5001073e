//! Lets Claude Code processes start one at a time.

use std::time::Duration;

use tokio::sync::{Mutex, oneshot};

static GATE: Mutex<()> = Mutex::const_new(());

/// Waits for our turn. The next one comes when the result is dropped, or after `limit`.
pub async fn enter(limit: Duration) -> oneshot::Sender<()> {
    let (held, (turn, over)) = (GATE.lock().await, oneshot::channel());
    tokio::spawn(async move {
        let _ = tokio::time::timeout(limit, over).await;
        drop(held);
    });
    turn
}

#[cfg(test)]
mod tests {
    use super::*;
    use tokio::time::Instant;

    #[tokio::test(start_paused = true)]
    async fn only_a_silent_launch_holds_the_next_back() {
        let (limit, start) = (Duration::from_secs(30), Instant::now());
        drop(enter(limit).await);
        let _silent = enter(limit).await;
        assert_eq!(start.elapsed(), Duration::ZERO);
        enter(limit).await;
        assert_eq!(start.elapsed(), limit);
    }
}
