//! Messages that wait for the running turn to end, each to start a turn of its own.

use serde::{Deserialize, Serialize};

use super::Chat;
use crate::backend::Prompt;
use crate::client::{Replied, Reply};
use crate::protocol::*;

const MAX_QUEUED: usize = 100;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct UpdateParams {
    queued_submission_id: String,
    input: Vec<UserInput>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DeleteParams {
    queued_submission_id: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StartParams {
    queued_submission_id: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ReorderParams {
    queued_submission_ids: Vec<String>,
}

#[derive(Serialize)]
pub struct Deleted {
    deleted: bool,
}

impl Chat {
    pub async fn enqueue(&mut self, message: Queued, reply: Reply<QueuedResponse>) -> RpcResult<Replied> {
        self.check_queued(&message.input)?;
        if self.extras.queue.len() >= MAX_QUEUED {
            return Err(RpcError::invalid(format!("queue cannot contain more than {MAX_QUEUED} submissions")));
        }
        let queued_submission = Queued { id: new_id(), ..message };
        self.keep().await?;
        self.queue_is_held &= !self.extras.queue.is_empty();
        self.change_extras(|extras| extras.queue.push(queued_submission.clone())).await?;
        Ok(self.queue_changed(reply.send(&QueuedResponse { queued_submission })))
    }

    pub async fn update_queued(&mut self, params: UpdateParams, reply: Reply<QueuedResponse>) -> RpcResult<Replied> {
        self.check_queued(&params.input)?;
        let index = self.place_in_queue(&params.queued_submission_id)?;
        self.change_extras(|extras| extras.queue[index].input = params.input).await?;
        Ok(self.queue_changed(reply.send(&QueuedResponse { queued_submission: self.extras.queue[index].clone() })))
    }

    pub async fn delete_queued(&mut self, params: DeleteParams, reply: Reply<Deleted>) -> RpcResult<Replied> {
        let Ok(index) = self.place_in_queue(&params.queued_submission_id) else {
            return Ok(reply.send(&Deleted { deleted: false }));
        };
        self.change_extras(|extras| drop(extras.queue.remove(index))).await?;
        Ok(self.queue_changed(reply.send(&Deleted { deleted: true })))
    }

    pub async fn reorder_queue(&mut self, params: ReorderParams, reply: Reply<Empty>) -> RpcResult<Replied> {
        let (ids, queue) = (params.queued_submission_ids, &self.extras.queue);
        if ids.len() != queue.len() || !queue.iter().all(|queued| ids.contains(&queued.id)) {
            return Err(RpcError::invalid("queue reorder must include every queued submission exactly once"));
        }
        self.change_extras(|extras| extras.queue.sort_by_key(|queued| ids.iter().position(|id| *id == queued.id)))
            .await?;
        Ok(self.queue_changed(reply.send(&Empty {})))
    }

    pub async fn start_queued(&mut self, params: StartParams, reply: Reply<TurnStartResponse>) -> RpcResult<Replied> {
        let index = match &params.queued_submission_id {
            Some(id) => self.place_in_queue(id)?,
            None if self.extras.queue.is_empty() => return Err(RpcError::invalid("queue is empty")),
            None => 0,
        };
        if self.turn.is_some() {
            return Err(RpcError::invalid("thread already has an active or pending turn"));
        }
        let replied = self.run_queued(index, |head| reply.send(&TurnStartResponse::new(head))).await?;
        Ok(self.queue_changed(replied))
    }

    /// Returns whether there was a message to run.
    pub(super) async fn advance_queue(&mut self) -> bool {
        let is_due = !self.queue_is_held && !self.extras.queue.is_empty();
        if is_due {
            match self.run_queued(0, |_| ()).await {
                Ok(()) => self.queue_changed(()),
                Err(error) => {
                    self.queue_is_held = true;
                    self.notice(format!("The next queued message could not be sent: {}", error.message));
                }
            }
        }
        is_due
    }

    /// The message leaves the queue in the write that stores its turn.
    async fn run_queued<T>(&mut self, index: usize, accepted: impl FnOnce(&TurnHead) -> T) -> RpcResult<T> {
        let queued = self.extras.queue.remove(index);
        self.extras_changed = true;
        let Queued { input, client_user_message_id, .. } = queued.clone();
        let submission =
            Submission { input, client_user_message_id: Some(client_user_message_id), additional_context: None };
        self.submit(TurnStartParams { submission, ..Default::default() }, accepted)
            .await
            .inspect_err(|_| self.extras.queue.insert(index, queued))
    }

    fn check_queued(&self, input: &[UserInput]) -> RpcResult<()> {
        self.require_own_agent()?;
        if self.record.state.ephemeral {
            return Err(RpcError::invalid(format!(
                "ephemeral thread does not support queued submissions: {}",
                self.record.id
            )));
        }
        if input.is_empty() {
            return Err(RpcError::invalid("only user input can be added to the user-message queue"));
        }
        Prompt::read(&Submission { input: input.to_vec(), ..Submission::default() }, &self.record.state.settings.cwd)
            .map(drop)
    }

    fn place_in_queue(&self, id: &str) -> RpcResult<usize> {
        let index = self.extras.queue.iter().position(|queued| queued.id == id);
        index.ok_or_else(|| RpcError::invalid(format!("queued submission not found: {id}")))
    }

    fn queue_changed<T>(&self, replied: T) -> T {
        self.subscribers.notify(&AgendaNotice::QueueChanged { thread_id: &self.record.id });
        replied
    }
}
