//! Starting a change exactly once, in its turn.

mod mutation;
mod operations;
mod queue;
mod reconcile;

pub use mutation::Mutation;
pub(crate) use operations::Polling;
pub use operations::Started;
pub(crate) use queue::Queues;

use crate::retry::{Retry, may_have_arrived};
use crate::{Budget, Client, Error, Result, endpoints::checked_segment, http::server_of};
use gkeform_model::{ApiError, json::JsonPath};
use reconcile::Attempt;
use serde_json::Value;
use url::Url;

impl Client {
    /// [`start`](Self::start), then [`wait`](Self::wait).
    pub async fn run(&self, change: Mutation, budget: &Budget) -> Result<Value> {
        self.wait(self.start(change, budget).await?, budget).await
    }

    /// Sends a change when its turn comes. Waits for operations in its way, whoever started them,
    /// and retries transient failures. If a reply is lost, finds the operation rather than repeat it.
    ///
    /// Every error but [`Error::Unconfirmed`] means that GKE did not accept the change.
    pub async fn start(&self, change: Mutation, budget: &Budget) -> Result<Started> {
        change.target.segments().try_for_each(|segment| checked_segment(segment).map(drop))?;
        let url = self.config.endpoints.container.url(change.path.split('/'))?;
        let turn = self.queues.turn(&change.target, budget).await?;
        let mut attempt = Attempt::begin(self, &change, budget).await?;
        let operation = match self.send_until_accepted(&change, &url, &mut attempt, budget).await {
            Err(error) if attempt.is_in_doubt() => attempt.find_outcome(error).await,
            operation => operation,
        };
        let cluster = change.target.cluster().clone();
        self.forget(&cluster);
        Ok(Started { cluster, operation: operation?, _turn: turn })
    }

    /// Sends the change again after each clash or transient failure, and gives its operation.
    async fn send_until_accepted(
        &self,
        change: &Mutation,
        url: &Url,
        attempt: &mut Attempt<'_>,
        budget: &Budget,
    ) -> Result<Value> {
        let mut retry = Retry::new(&self.http, budget);
        let mut blocker = None;
        loop {
            // The token is fetched apart from the request. If the budget ends during that fetch, we
            // then know that the change was never sent.
            let sent = match budget.within("credentials", self.token()).await? {
                Ok(_) => budget.within_or_grace("GKE's reply", self.send_change(change, url)).await,
                Err(error) => Ok(Err(error)),
            };
            let error = match sent.inspect_err(|_| attempt.mark_in_doubt())? {
                Ok(operation) => return Ok(operation),
                Err(error) => error,
            };
            if may_have_arrived(&error) {
                attempt.mark_in_doubt();
            }
            match error.api().filter(|refusal| is_clash(refusal)) {
                Some(clash) => {
                    if let Some(operation) = attempt.find_own(budget).await? {
                        return Ok(operation);
                    }
                    let named = operation_in(&clash.message);
                    let awaited =
                        self.wait_for_blocker(change.target.cluster(), named, budget).await?;
                    // If there was no new operation to wait for, GKE would refuse again at once, and
                    // each refusal counts against the write quota.
                    if awaited.is_none() || awaited == blocker {
                        retry.back_off(&error).await?;
                    }
                    blocker = awaited;
                }
                None => {
                    retry.pause(error).await?;
                    if let Some(operation) = attempt.find_own(budget).await? {
                        return Ok(operation);
                    }
                }
            }
        }
    }

    async fn send_change(&self, change: &Mutation, url: &Url) -> Result<Value> {
        let body = Some(&change.body).filter(|body| !body.is_null());
        let reply = self.send(change.method.clone(), url, body).await?;
        if reply.body.str_at("name").is_empty() {
            let problem = "something other than an operation";
            return Err(Error::BadReply { server: server_of(url), status: reply.status, problem });
        }
        Ok(reply.body)
    }
}

/// Whether GKE refused because another operation is running. It has three ways of saying so.
fn is_clash(refusal: &ApiError) -> bool {
    let wordings = [
        "running incompatible operation",
        "Please wait and try again once it is done",
        "currently being created, deleted, updated or repaired",
    ];
    refusal.has_reason("CLUSTER_ALREADY_HAS_OPERATION")
        || wordings.iter().any(|wording| refusal.message.contains(wording))
}

fn operation_in(message: &str) -> Option<&str> {
    let mut words = message.split(|c: char| !c.is_ascii_alphanumeric() && c != '-');
    words.find(|word| word.starts_with("operation-"))
}
