//! Waiting for operations.

use super::queue::Turn;
use super::watch::{Expected, Watch, is_gone};
use crate::{Budget, Client, Error, Result, http::server_of};
use gkeform_model::{ApiError, ClusterName, Code, PoolName, Target, json::JsonPath};
use serde_json::Value;
use std::{fmt::Display, time::Duration};
use tokio::time::Instant;

/// A change that GKE has accepted. It holds its place in the cluster's queue until it is dropped
/// or given to [`Client::wait`].
#[derive(Debug)]
pub struct Started {
    pub(super) target: Target,
    /// Null if the reply was lost, or if there was nothing to do.
    pub(super) operation: Value,
    pub(super) expected: Expected,
    pub(super) _turn: Turn,
}

impl Started {
    /// The operation's name, for [`Client::wait_for`] in a later run. If the reply was lost, it is
    /// a name that GKE does not find.
    pub fn name(&self) -> &str {
        self.operation["name"].as_str().unwrap_or("operation-unknown")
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
            None => {
                tracing::info!("Waiting for {waiting_for}");
                self.0 = Some(Instant::now());
            }
        }
        Ok(())
    }

    fn after(elapsed: Duration) -> Duration {
        (elapsed / 10).clamp(Self::SHORTEST, Self::LONGEST)
    }
}

fn is_done(operation: &Value) -> bool {
    operation.str_at("status") == "DONE"
}

/// The pool or cluster that an operation acts on.
fn target_of(operation: &Value) -> Option<Target> {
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

/// The error in which this operation has ended, if any.
pub fn failure_of(operation: &Value) -> Option<Error> {
    let error = failure(operation)?;
    Some(Error::OperationFailed { operation: operation.str_at("name").into(), error })
}

/// Whether a poll did not find its operation. That happens to operations that exist, too.
pub fn is_missing(error: &Error) -> bool {
    error.is_not_found() || matches!(error, Error::BadReply { status: 404, .. })
}

/// Makes a timeout name what was waited for, rather than the request that it cut short.
fn while_waiting_for(what: &str) -> impl Fn(Error) -> Error {
    move |error| match error {
        Error::TimedOut { after, .. } => Error::TimedOut { after, waiting_for: what.into() },
        error => error,
    }
}

fn describe(operation: &Value, cluster: &ClusterName) -> String {
    let kind = operation.at("operationType").as_str().unwrap_or("operation");
    format!("{kind} {} on cluster {}", operation.str_at("name"), cluster.cluster)
}

impl Client {
    /// Waits for a change to end, and gives the finished operation. That is null if there was none
    /// to follow, and reads of the cluster or pool have told. A delete succeeds only by such a read.
    pub async fn wait(&self, started: Started, budget: &Budget) -> Result<Value> {
        let operation = self.await_end(&started, budget).await?;
        let failure = failure_of(&operation);
        let Expected::Deleted(before) = &started.expected else {
            return failure.map_or(Ok(operation), Err);
        };
        if let Some(failure) = failure {
            let found = self.find(&started.target, budget).await;
            if !found.is_ok_and(|found| is_gone(before, found.as_ref().map(|it| &it.body))) {
                return Err(failure);
            }
        } else if !operation.is_null() {
            self.follow(&started, Value::Null, budget).await?;
        }
        Ok(operation)
    }

    /// The finished operation, whether it has failed or not, or null.
    pub(super) async fn await_end(&self, started: &Started, budget: &Budget) -> Result<Value> {
        if matches!(started.expected, Expected::Nothing) {
            return Ok(Value::Null);
        }
        self.follow(started, started.operation.clone(), budget).await
    }

    async fn follow(&self, started: &Started, operation: Value, budget: &Budget) -> Result<Value> {
        let cluster = started.target.cluster();
        let what = if operation.is_null() {
            format!("a read of {} to show the change", started.target)
        } else {
            describe(&operation, cluster)
        };
        let ended = self.poll_or_watch(started, operation, &what, budget).await;
        self.forget(cluster);
        ended.map_err(while_waiting_for(&what))
    }

    /// Polls the operation. Whenever there is none to be found, reads the resource instead.
    async fn poll_or_watch(
        &self,
        started: &Started,
        mut operation: Value,
        what: &str,
        budget: &Budget,
    ) -> Result<Value> {
        let Started { target, expected, .. } = started;
        let (mut polling, mut watch) = (Polling::default(), Watch::default());
        while !is_done(&operation) {
            polling.pause(budget, what).await?;
            if !operation.is_null() {
                match self.operation(target.cluster(), started.name(), budget).await {
                    Ok(polled) => {
                        (operation, watch) = (polled, Watch::default());
                        continue;
                    }
                    Err(error) if is_missing(&error) => {}
                    Err(error) => return Err(error),
                }
            }
            let found = self.find(target, budget).await?.map(|reply| reply.body);
            let Some(verdict) = watch.judge(expected, found.as_ref()) else { continue };
            if !operation.is_null() {
                tracing::warn!(
                    "GKE no longer knows of {what}, so gkeform read the resource to learn how it \
                     ended"
                );
            }
            return verdict.map(|()| Value::Null).map_err(|reason| Error::OperationFailed {
                operation: started.operation.str_at("name").into(),
                error: ApiError::new(Code::Unknown, reason.trim_end()),
            });
        }
        let error = failure(&operation).map(|error| error.message);
        tracing::info!(error = error.map(|it| self.http.redactor.text(&it)), "Ended: {what}");
        Ok(operation)
    }

    /// Waits for an operation on this cluster or one of its pools, whoever started it. GKE forgets
    /// old operations, and then answers that this one is not found.
    pub async fn wait_for(
        &self,
        cluster: &ClusterName,
        name: &str,
        budget: &Budget,
    ) -> Result<Value> {
        let ended = async {
            let (mut polling, mut operation) =
                (Polling::default(), serde_json::json!({"name": name}));
            while !is_done(&operation) {
                let what = describe(&operation, cluster);
                polling.pause(budget, &what).await?;
                let polled = self.operation(cluster, name, budget).await;
                operation = polled.map_err(while_waiting_for(&what))?;
            }
            failure_of(&operation).map_or(Ok(operation), Err)
        };
        let ended = ended.await;
        self.forget(cluster);
        ended
    }

    /// The unfinished operations on a cluster and its pools, oldest first. This takes a permission
    /// that an account may lack, so no change may depend on it.
    pub async fn running_operations(
        &self,
        name: &ClusterName,
        budget: &Budget,
    ) -> Result<Vec<Value>> {
        let url = self.location_url(&name.project, &name.location, ["operations"])?;
        let (mut operations, _) = self.list(&url, "operations", budget).await?;
        // Only the cluster's name is compared. A link holds the project's number where we may have
        // its id, and the list is of one project and location already.
        operations.retain(|operation| {
            let target = target_of(operation);
            !is_done(operation) && target.is_some_and(|it| it.cluster().cluster == name.cluster)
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

    async fn operation(&self, cluster: &ClusterName, name: &str, budget: &Budget) -> Result<Value> {
        let url = self.location_url(&cluster.project, &cluster.location, ["operations", name])?;
        let reply = self.get(&url, budget).await?;
        if reply.body.str_at("status").is_empty() {
            let problem = "an operation that has no status";
            return Err(Error::BadReply { server: server_of(&url), status: reply.status, problem });
        }
        Ok(reply.body)
    }
}

fn start_of(operation: &Value) -> Option<jiff::Timestamp> {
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
