//! Waiting for operations.

use super::queue::Turn;
use crate::{Budget, Client, Error, Result, http::server_of};
use gkeform_model::{ApiError, ClusterName, Code, PoolName, Target, json::JsonPath};
use serde_json::Value;
use std::{fmt::Display, time::Duration};
use tokio::time::Instant;

/// A change that GKE has accepted. It holds its place in the cluster's queue until it is dropped
/// or given to [`Client::wait`].
#[derive(Debug)]
pub struct Started {
    pub(super) cluster: ClusterName,
    pub(super) operation: Value,
    pub(super) _turn: Turn,
}

impl Started {
    /// The operation's name, for [`Client::wait_for`] in a later run. Empty only for a delete that
    /// was found to be over after its reply was lost.
    pub fn name(&self) -> &str {
        self.operation.str_at("name")
    }
}

/// The pauses between looks at an operation: none at first, then a tenth of the time so far.
/// GKE allows 600,000 reads a minute, so looking often costs nothing.
#[derive(Default)]
pub struct Polling(Option<Instant>);

impl Polling {
    const SHORTEST: Duration = Duration::from_millis(20);
    const LONGEST: Duration = Duration::from_millis(1500);

    pub async fn pause(&mut self, budget: &Budget, waiting_for: impl Display) -> Result<()> {
        match self.0 {
            Some(began) => budget.sleep(Self::after(began.elapsed()), waiting_for).await?,
            None => self.0 = Some(Instant::now()),
        }
        Ok(())
    }

    fn after(elapsed: Duration) -> Duration {
        (elapsed / 10).clamp(Self::SHORTEST, Self::LONGEST)
    }
}

pub fn is_done(operation: &Value) -> bool {
    operation.str_at("status") == "DONE"
}

/// The pool or cluster that an operation acts on.
pub fn target_of(operation: &Value) -> Option<Target> {
    let link = operation.str_at("targetLink");
    PoolName::parse(link)
        .map(Target::Pool)
        .or_else(|| ClusterName::parse(link).map(Target::Cluster))
}

/// `error` is the current field, but Google's own clients read only `statusMessage`.
fn failure(operation: &Value) -> Option<ApiError> {
    let code = operation.int_at("error.code").filter(|code| *code != 0);
    let texts = ["error.message", "statusMessage"].map(|field| operation.str_at(field));
    let message = texts.into_iter().find(|text| !text.is_empty());
    (code.is_some() || message.is_some()).then(|| {
        let code = code.map_or(Code::Unknown, Code::from_number);
        ApiError::new(code, message.unwrap_or("GKE gave no reason"))
    })
}

impl Client {
    /// Waits for a change to end, and gives the finished operation.
    pub async fn wait(&self, started: Started, budget: &Budget) -> Result<Value> {
        self.follow(&started.cluster, started.operation.clone(), budget).await
    }

    /// Waits for an operation on this cluster or one of its pools, whoever started it. GKE forgets
    /// old operations, and then answers that this one is not found.
    pub async fn wait_for(
        &self,
        cluster: &ClusterName,
        operation: &str,
        budget: &Budget,
    ) -> Result<Value> {
        self.follow(cluster, serde_json::json!({"name": operation}), budget).await
    }

    /// The unfinished operations on a cluster and its pools, oldest first.
    pub async fn running_operations(
        &self,
        name: &ClusterName,
        budget: &Budget,
    ) -> Result<Vec<Value>> {
        let mut operations = self.operations(name, budget).await?;
        operations.retain(|operation| !is_done(operation));
        Ok(operations)
    }

    /// All that GKE remembers on a cluster and its pools, oldest first.
    pub(super) async fn operations(
        &self,
        name: &ClusterName,
        budget: &Budget,
    ) -> Result<Vec<Value>> {
        let url = self.location_url(&name.project, &name.location, ["operations"])?;
        let (mut operations, _) = self.list(&url, "operations", budget).await?;
        // Only the cluster's name is compared. A link holds the project's number where we may have
        // its id, and the list is of one project and location already.
        operations.retain(|operation| {
            target_of(operation).is_some_and(|target| target.cluster().cluster == name.cluster)
        });
        operations.sort_by_cached_key(start_of);
        Ok(operations)
    }

    /// Waits for an operation that is in the way: the one named, else any that is running. Gives
    /// its name, or `None` if there was none to see. How it ended is not our concern.
    pub(super) async fn wait_for_blocker(
        &self,
        cluster: &ClusterName,
        named: Option<&str>,
        budget: &Budget,
    ) -> Result<Option<String>> {
        let waited = async {
            let name = match named {
                Some(name) => name.to_owned(),
                None => match self.running_operations(cluster, budget).await?.first() {
                    Some(operation) => operation.str_at("name").to_owned(),
                    None => return Ok(None),
                },
            };
            self.wait_for(cluster, &name, budget).await.map(|_| Some(name))
        };
        match waited.await {
            Err(Error::TimedOut { after, waiting_for }) => {
                let waiting_for = format!("{waiting_for}, which is in the way of this change");
                Err(Error::TimedOut { after, waiting_for })
            }
            Err(Error::Stopped) => Err(Error::Stopped),
            waited => Ok(waited.unwrap_or_default()),
        }
    }

    async fn follow(
        &self,
        cluster: &ClusterName,
        operation: Value,
        budget: &Budget,
    ) -> Result<Value> {
        let ended = self.poll(cluster, operation, budget).await;
        self.forget(cluster);
        let operation = ended?;
        match failure(&operation) {
            Some(error) => {
                Err(Error::OperationFailed { operation: operation.str_at("name").into(), error })
            }
            None => Ok(operation),
        }
    }

    async fn poll(
        &self,
        cluster: &ClusterName,
        mut operation: Value,
        budget: &Budget,
    ) -> Result<Value> {
        let name = operation.str_at("name").to_owned();
        let mut polling = Polling::default();
        while !is_done(&operation) {
            let url =
                self.location_url(&cluster.project, &cluster.location, ["operations", &name])?;
            let kind = operation.at("operationType").as_str().unwrap_or("operation");
            let waiting_for = format!("{kind} {name} on cluster {}", cluster.cluster);
            polling.pause(budget, &waiting_for).await?;
            let reply = self.get(&url, budget).await.map_err(|error| match error {
                Error::TimedOut { after, .. } => Error::TimedOut { after, waiting_for },
                error => error,
            })?;
            if reply.body.str_at("status").is_empty() {
                let problem = "an operation that has no status";
                return Err(Error::BadReply {
                    server: server_of(&url),
                    status: reply.status,
                    problem,
                });
            }
            operation = reply.body;
        }
        Ok(operation)
    }
}

pub fn start_of(operation: &Value) -> Option<jiff::Timestamp> {
    operation.str_at("startTime").parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn failure_is_read_from_either_field() {
        let read = |operation: Value| failure(&operation).map(|error| (error.code, error.message));
        assert_eq!(read(json!({"error": {}, "statusMessage": ""})), None);
        assert_eq!(read(json!({"statusMessage": "no"})), Some((Code::Unknown, "no".into())));
        let current = json!({"error": {"code": 8, "message": "quota"}});
        assert_eq!(read(current), Some((Code::ResourceExhausted, "quota".into())));
    }

    #[test]
    fn polls_are_close_together_at_first_and_never_two_seconds_apart() {
        assert_eq!(Polling::after(Duration::from_secs(2)), Duration::from_millis(200));
        assert_eq!(Polling::after(Duration::from_secs(3600)), Duration::from_millis(1500));
    }
}
