//! Sends steps and waits for them. It makes no choice about what to change.

use super::{
    cluster,
    goal::{Goal, Observed},
    pool,
    steps::Step,
    table::{Call, Order},
};
use gkeform_client::{Budget, Client, Error, Mutation, Target};
use gkeform_model::{ApiError, ClusterName, Code, PoolName, json::JsonPath};
use serde_json::{Value as Json, json};
use std::{collections::HashSet, sync::Arc, time::Duration};

/// The pause before a failed operation is tried again, and between looks at a status.
const PAUSE: Duration = Duration::from_millis(500);
/// How often a request is sent again because another writer moved a fingerprint on.
const RACES: usize = 5;

/// A request that did not succeed.
pub struct Failure {
    /// What was being done, such as "update cluster `prod`".
    pub doing: String,
    /// The arguments that the request was for.
    pub arguments: Vec<String>,
    /// The cause.
    pub error: Error,
}

impl Failure {
    /// A failure to `verb` this cluster or pool.
    pub fn to(verb: &str, target: &Target, error: Error) -> Self {
        Self { doing: format!("{verb} {}", describe(target)), arguments: Vec::new(), error }
    }
}

/// "cluster `prod`" or "node pool `web`".
pub fn describe(target: &Target) -> String {
    match target {
        Target::Cluster(name) => format!("cluster `{}`", name.cluster),
        Target::Pool(name) => format!("node pool `{}`", name.pool),
    }
}

/// Carries out changes within one budget.
#[derive(Clone, Copy)]
pub struct Executor<'a> {
    /// The connection to GKE.
    pub client: &'a Client,
    /// The time allowed.
    pub budget: &'a Budget,
    /// The resource is new, and giving up would taint it. So operations that fail for a passing
    /// reason are tried again until the budget ends.
    pub creating: bool,
}

impl Executor<'_> {
    /// The cluster, which must exist.
    pub async fn cluster(&self, name: &ClusterName) -> Result<Arc<Json>, Error> {
        self.client.fresh_cluster(name, self.budget).await?.ok_or_else(|| gone(name))
    }

    /// The pool, which must exist, and its groups if `with_sizes`.
    pub async fn pool(
        &self,
        name: &PoolName,
        with_sizes: bool,
    ) -> Result<(Json, Option<super::Groups>), Error> {
        let pool = self.client.pool(name, self.budget).await?.ok_or_else(|| gone(name))?;
        let groups = match with_sizes {
            true => Some(
                self.client.fresh_groups(&pool.strs_at("instanceGroupUrls"), self.budget).await?,
            ),
            false => None,
        };
        Ok((pool, groups))
    }

    async fn observe(&self, target: &Target, goal: &Goal<'_>) -> Result<Observed, Error> {
        Ok(match target {
            Target::Cluster(name) => cluster::state::observe(goal, &*self.cluster(name).await?),
            Target::Pool(name) => {
                let (pool, groups) = self.pool(name, goal.asks_for("node_count")).await?;
                pool::state::observe(goal, &pool, groups.as_ref())
            }
        })
    }

    /// Sends the goal's steps up to the order `until`. Each is planned from a new look at GKE, so
    /// that it carries current values, and so that a merged request that only partly took is
    /// followed by the rest. No step is sent twice.
    pub async fn converge(
        &self,
        target: &Target,
        goal: &Goal<'_>,
        until: Order,
    ) -> Result<(), Failure> {
        let (mut merged, mut sent, mut races) = (true, HashSet::new(), 0);
        while !goal.is_idle() {
            let observed =
                self.observe(target, goal).await.map_err(|e| Failure::to("read", target, e))?;
            let key = |step: &Step| (step.to_string(), step.remaining);
            let mut steps = goal.steps(&observed, merged);
            if steps.iter().any(|step| step.speculative && sent.contains(&key(step))) {
                merged = false;
                steps = goal.steps(&observed, merged);
            }
            let mut due = steps.into_iter().filter(|step| step.order <= until);
            let Some(step) = due.find(|step| !sent.contains(&key(step))) else { break };
            match self.run(request(target, &step)).await {
                Ok(()) => drop(sent.insert(key(&step))),
                Err(Error::Api(refusal))
                    if step.speculative && refusal.code == Code::InvalidArgument =>
                {
                    merged = false;
                }
                Err(Error::Api(refusal)) if lost_a_race(&refusal) && races < RACES => races += 1,
                Err(error) => {
                    let arguments = step.causes.into_iter().map(|(argument, _)| argument).collect();
                    return Err(Failure { arguments, ..Failure::to("update", target, error) });
                }
            }
        }
        Ok(())
    }

    async fn run(&self, change: Mutation) -> Result<(), Error> {
        loop {
            match self.client.run(change.clone(), self.budget).await {
                Err(Error::OperationFailed { error, .. }) if self.creating && may_pass(&error) => {
                    self.budget.sleep(PAUSE, format!("this to pass: {error}")).await?;
                }
                result => return result.map(drop),
            }
        }
    }

    /// Deletes a cluster or a pool. One that is gone already is no failure.
    pub async fn delete(&self, target: &Target) -> Result<(), Failure> {
        match self.run(Mutation::delete(target.clone())).await {
            Err(error) if !error.is_not_found() => Err(Failure::to("delete", target, error)),
            _ => Ok(()),
        }
    }

    /// Waits for the create operation with this name, and then for the resource to leave
    /// PROVISIONING. An empty name, or one that GKE has forgotten, leaves only the second wait.
    pub async fn await_creation(&self, target: &Target, operation: &str) -> Result<(), Error> {
        if !operation.is_empty() {
            match self.client.wait_for(target.cluster(), operation, self.budget).await {
                // GKE may have repaired it since.
                Err(error @ Error::OperationFailed { .. }) if !self.is_running(target).await => {
                    return Err(error);
                }
                Err(error)
                    if !error.is_not_found() && !matches!(error, Error::OperationFailed { .. }) =>
                {
                    return Err(error);
                }
                _ => {}
            }
        }
        let resource = self.await_provisioning(target).await?;
        match trouble(&resource).filter(|_| resource.str_at("status") == "ERROR") {
            Some(reason) => {
                let error = ApiError::new(Code::Internal, reason);
                Err(Error::OperationFailed { operation: operation.into(), error })
            }
            None => Ok(()),
        }
    }

    /// The cluster or the pool, once it has left PROVISIONING.
    pub async fn await_provisioning(&self, target: &Target) -> Result<Arc<Json>, Error> {
        loop {
            let resource = self.resource(target).await?;
            if resource.str_at("status") != "PROVISIONING" {
                return Ok(resource);
            }
            self.budget.sleep(PAUSE, format!("{} to be ready", describe(target))).await?;
        }
    }

    async fn is_running(&self, target: &Target) -> bool {
        self.resource(target).await.is_ok_and(|resource| resource.str_at("status") == "RUNNING")
    }

    /// The cluster or the pool, which must exist.
    async fn resource(&self, target: &Target) -> Result<Arc<Json>, Error> {
        match target {
            Target::Cluster(name) => self.cluster(name).await,
            Target::Pool(name) => Ok(Arc::new(self.pool(name, false).await?.0)),
        }
    }
}

fn request(target: &Target, step: &Step) -> Mutation {
    let (target, fields) = (target.clone(), step.fields.clone());
    match step.call {
        Call::UpdateCluster => Mutation::update(target, json!({"update": fields})),
        Call::UpdatePool => Mutation::update(target, fields),
        Call::Method(name) => Mutation::call(target, name, fields),
    }
}

fn gone(name: impl std::fmt::Display) -> Error {
    ApiError::new(Code::NotFound, format!("Not found: {name}.")).into()
}

fn lost_a_race(refusal: &ApiError) -> bool {
    refusal.code == Code::Aborted || refusal.message.contains("fingerprint")
}

fn may_pass(error: &ApiError) -> bool {
    matches!(
        error.code,
        Code::Internal | Code::Unavailable | Code::DeadlineExceeded | Code::Aborted
    )
}

/// GKE's account of what is wrong with a cluster or a pool, if its status says that something is.
pub fn trouble(resource: &Json) -> Option<String> {
    let status = resource.str_at("status");
    matches!(status, "ERROR" | "DEGRADED" | "RUNNING_WITH_ERROR").then(|| {
        let conditions =
            resource.list_at("conditions").iter().map(|condition| condition.str_at("message"));
        let mut reasons: Vec<&str> = conditions.chain([resource.str_at("statusMessage")]).collect();
        reasons.retain(|reason| !reason.is_empty());
        reasons.dedup();
        format!("Its status is {status}. {}", reasons.join(" ")).trim_end().into()
    })
}
