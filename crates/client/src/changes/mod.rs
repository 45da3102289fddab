//! Starting a change exactly once, in its turn.

mod operations;
mod queue;
mod reconcile;

pub(crate) use operations::Polling;
pub(crate) use queue::Queues;

use crate::retry::{Retry, may_have_arrived};
use crate::{Budget, Client, Error, Method, Result, config::checked_segment, http::server_of};
use gkeform_model::{ApiError, ClusterName, PoolName, json::JsonPath};
use reconcile::Attempt;
use serde_json::{Value, json};
use std::fmt;
use url::Url;

/// What a change acts on. A change to a cluster runs alone; changes to its pools run side by side.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    /// A cluster.
    Cluster(ClusterName),
    /// One pool.
    Pool(PoolName),
}

impl Target {
    /// The cluster, or the pool's cluster.
    pub fn cluster(&self) -> &ClusterName {
        match self {
            Self::Cluster(name) => name,
            Self::Pool(name) => &name.cluster,
        }
    }

    fn pool(&self) -> Option<&str> {
        match self {
            Self::Cluster(_) => None,
            Self::Pool(name) => Some(&name.pool),
        }
    }

    pub(crate) fn segments(&self) -> impl Iterator<Item = &str> {
        let ClusterName { project, location, cluster } = self.cluster();
        let pool = self.pool().into_iter().flat_map(|pool| ["nodePools", pool]);
        ["projects", project, "locations", location, "clusters", cluster].into_iter().chain(pool)
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cluster(name) => name.fmt(f),
            Self::Pool(name) => name.fmt(f),
        }
    }
}

/// A request that starts an operation.
#[derive(Clone, Debug, PartialEq)]
pub struct Mutation {
    /// What it acts on, or makes.
    pub target: Target,
    /// The HTTP method.
    pub method: Method,
    /// The path after the API's version, unescaped.
    pub path: String,
    /// The request's body, or null for none.
    pub body: Value,
}

impl Mutation {
    /// Makes `target` from a `Cluster` or `NodePool` message.
    pub fn create(target: Target, resource: Value) -> Self {
        let (path, field) = match &target {
            Target::Cluster(name) => (format!("{}/clusters", name.parent()), "cluster"),
            Target::Pool(name) => (format!("{}/nodePools", name.cluster), "nodePool"),
        };
        Self { target, method: Method::POST, path, body: json!({field: resource}) }
    }

    /// `clusters.update` or `nodePools.update`.
    pub fn update(target: Target, body: Value) -> Self {
        Self { path: target.to_string(), target, method: Method::PUT, body }
    }

    /// A custom method, such as `setSize`.
    pub fn call(target: Target, method: &str, body: Value) -> Self {
        Self { path: format!("{target}:{method}"), target, method: Method::POST, body }
    }

    /// Deletes `target`.
    pub fn delete(target: Target) -> Self {
        Self { path: target.to_string(), target, method: Method::DELETE, body: Value::Null }
    }

    fn is_create(&self) -> bool {
        self.method == Method::POST
            && matches!(gkeform_model::last_segment(&self.path), "clusters" | "nodePools")
    }
}

/// A change that GKE has accepted. It holds its place in the cluster's queue until it is dropped
/// or given to [`Client::wait`].
#[derive(Debug)]
pub struct Started {
    cluster: ClusterName,
    operation: Value,
    _turn: queue::Turn,
}

impl Started {
    /// The operation's name, for [`Client::wait_for`] in a later run. Empty only for a delete that
    /// was found to be over after its reply was lost.
    pub fn name(&self) -> &str {
        self.operation.str_at("name")
    }
}

impl Client {
    /// [`start`](Self::start), then [`wait`](Self::wait).
    pub async fn run(&self, change: Mutation, budget: &Budget) -> Result<Value> {
        self.wait(self.start(change, budget).await?, budget).await
    }

    /// Sends a change when its turn comes. Waits out operations in its way, whoever started them,
    /// and retries what may pass. If a reply is lost, finds the operation rather than repeat it.
    ///
    /// Every error but [`Error::Unconfirmed`] means that GKE did not accept the change.
    pub async fn start(&self, change: Mutation, budget: &Budget) -> Result<Started> {
        change.target.segments().try_for_each(|segment| checked_segment(segment).map(drop))?;
        let url = self.config.endpoints.container.url(change.path.split('/'))?;
        let turn = self.queues.turn(&change.target, budget).await?;
        let mut attempt = Attempt::begin(self, &change, budget).await?;
        let operation = match self.insist(&change, &url, &mut attempt, budget).await {
            Err(error) if attempt.is_in_doubt() => attempt.settle(error).await,
            operation => operation,
        };
        let cluster = change.target.cluster().clone();
        self.forget(&cluster);
        Ok(Started { cluster, operation: operation?, _turn: turn })
    }

    async fn insist(
        &self,
        change: &Mutation,
        url: &Url,
        attempt: &mut Attempt<'_>,
        budget: &Budget,
    ) -> Result<Value> {
        let mut retry = Retry::new(self, budget);
        let mut blocker = None;
        loop {
            // The token comes first, so that a stop while getting it leaves no doubt.
            let sent = match budget.within("credentials", self.token()).await? {
                Ok(_) => budget.finishing("GKE's reply", self.send_change(change, url)).await,
                Err(error) => Ok(Err(error)),
            };
            let error = match sent.inspect_err(|_| attempt.doubt())? {
                Ok(operation) => return Ok(operation),
                Err(error) => error,
            };
            if may_have_arrived(&error) {
                attempt.doubt();
            }
            match error.api().filter(|refusal| is_clash(refusal)) {
                Some(clash) => {
                    if let Some(operation) = attempt.find_own(budget).await? {
                        return Ok(operation);
                    }
                    let named = operation_in(&clash.message);
                    let awaited = self.outwait(change.target.cluster(), named, budget).await?;
                    // Without progress, asking again at once would only use up the write quota.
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
