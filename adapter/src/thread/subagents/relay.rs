//! The backend of a subagent's thread, which hands each order on to the parent's.

use std::sync::Arc;

use async_trait::async_trait;
use futures_util::FutureExt;

use super::super::Hub;
use crate::backend::{Backend, Event, Outcome, Prompt, TurnOptions, Verdict};

/// The default is for a subagent that ended with an earlier server.
#[derive(Default)]
pub struct Relay {
    parent: Option<(Arc<Hub>, String)>,
    agent: String,
    is_stopped: bool,
}

impl Relay {
    pub fn to(hub: Arc<Hub>, parent: String, agent: String) -> Self {
        Self { parent: Some((hub, parent)), agent, is_stopped: false }
    }

    fn send(&self, order: impl FnOnce(&mut dyn Backend) + Send + 'static) {
        let Some((hub, parent)) = self.parent.clone() else { return };
        let agent = self.agent.clone();
        tokio::spawn(async move {
            hub.with_thread(&parent, |chat| async move { order(chat.backend_of(&agent)) }.boxed()).await
        });
    }
}

#[async_trait]
impl Backend for Relay {
    fn start(&mut self, _: Prompt, _: &TurnOptions) {
        self.is_stopped = true;
    }

    fn interrupt(&mut self) {
        self.stop_task(&self.agent.clone());
        self.is_stopped = true;
    }

    fn stop_task(&mut self, id: &str) {
        let id = id.to_owned();
        self.send(move |backend| backend.stop_task(&id));
    }

    fn decide(&mut self, request: &str, verdict: Verdict) {
        let request = request.to_owned();
        self.send(move |backend| backend.decide(&request, verdict));
    }

    async fn wait(&mut self) {
        std::future::pending().await
    }

    fn next_event(&mut self) -> Option<Event> {
        std::mem::take(&mut self.is_stopped).then_some(Event::Finished(Outcome::Interrupted))
    }
}
