//! A connection and the thread that uses it, which both start at their first use.
//!
//! On a pool, each waiting job would take a thread, and SQLite's memory would spread over all their stacks and heaps.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, LazyLock, mpsc};

use anyhow::{Context, Result};
use parking_lot::Mutex;
use tokio::sync::oneshot;

type Job = Box<dyn FnOnce() + Send>;

pub struct Worker<C> {
    /// Not the thread's own, so that it closes when this is dropped, before the process can end.
    connection: Arc<Mutex<Option<C>>>,
    /// Each caller waits for its job, which bounds the queue.
    jobs: LazyLock<mpsc::Sender<Job>>,
}

impl<C: Send + 'static> Worker<C> {
    pub fn new() -> Self {
        Self { connection: Arc::default(), jobs: LazyLock::new(start_thread) }
    }

    /// Jobs run in order. If `open` fails, the next job tries it again.
    pub async fn run<T: Send + 'static>(
        &self,
        open: impl FnOnce() -> Result<C> + Send + 'static,
        job: impl FnOnce(&mut C) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (connection, (done, outcome)) = (self.connection.clone(), oneshot::channel());
        let work = move || match &mut *connection.lock() {
            Some(open) => job(open),
            closed => job(closed.insert(open()?)),
        };
        let _ = self.jobs.send(Box::new(move || drop(done.send(work()))));
        outcome.await.context("a job on it panicked")?
    }
}

fn start_thread() -> mpsc::Sender<Job> {
    let (sender, jobs) = mpsc::channel::<Job>();
    std::thread::spawn(move || jobs.into_iter().for_each(|job| drop(catch_unwind(AssertUnwindSafe(job)))));
    sender
}

#[tokio::test]
async fn it_goes_on_after_a_failed_open_and_a_panic() {
    let worker = Worker::<u8>::new();
    assert!(worker.run(|| anyhow::bail!("locked"), |_| Ok(())).await.is_err());
    assert!(worker.run::<()>(|| Ok(1), |_| panic!()).await.is_err());
    assert_eq!(worker.run(|| Ok(2), |connection| Ok(*connection)).await.unwrap(), 1);
}
