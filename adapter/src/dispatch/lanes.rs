//! Requests about one thing, such as a thread or a process, run in the order of their arrival.
//! All others run side by side.

use std::collections::HashMap;

use parking_lot::Mutex;
use tokio::sync::oneshot::{self, error::TryRecvError};

/// Holds, for each thing, the end of its latest request.
#[derive(Default)]
pub struct Lanes(Mutex<HashMap<String, oneshot::Receiver<()>>>);

/// A place in a lane. Dropping it lets the next request go.
pub struct Ticket {
    ahead: Option<oneshot::Receiver<()>>,
    _done: oneshot::Sender<()>,
}

impl Lanes {
    pub fn join(&self, lane: String) -> Ticket {
        let (_done, end) = oneshot::channel();
        let mut lanes = self.0.lock();
        lanes.retain(|_, end| end.try_recv() == Err(TryRecvError::Empty));
        Ticket { ahead: lanes.insert(lane, end), _done }
    }
}

impl Ticket {
    pub async fn wait(&mut self) {
        if let Some(ahead) = self.ahead.take() {
            let _ = ahead.await;
        }
    }
}
