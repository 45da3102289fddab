//! `google_container_cluster`, the resource and the data source.

mod apply;
pub mod inline;
mod labels;
mod plan;
mod request;
mod review;
pub mod snapshot;
mod source;
pub mod state;

pub use snapshot::clusters_in_state;
pub use source::ClusterSource;

use super::{
    effects,
    executor::{Executor, Failure},
    extra, frame,
    goal::Goal,
    lifecycle::{Job, Managed, Proposal, Record},
    mapping::{self, Stage, asked_for},
    memory::Memory,
    messages, pool,
    table::{CLUSTER, POOL, Setting},
};
use crate::{Context, Result, Timeouts, context::known, failure};
use gkeform_client::{Budget, Client, Error, Target};
use gkeform_model::{ClusterName, json::JsonPath};
use gkeform_plugin::async_trait;
use gkeform_value::{Diagnostic, NestedBlock, Nesting, Path, Schema, Value};
use inline::Task;
use labels::LabelPolicy;
use serde_json::Value as Json;
use std::sync::{Arc, LazyLock};

/// The pool that GKE makes for a cluster whose request names none.
const DEFAULT_POOL: &str = "default-pool";

/// The cluster resource.
pub struct Cluster;

static SCHEMA: LazyLock<Schema> = LazyLock::new(|| {
    let pool = mapping::block(&POOL.arguments);
    let block = frame::add_to(mapping::block(&CLUSTER.arguments))
        .block("node_config", pool.blocks["node_config"].clone())
        .block("node_pool", NestedBlock::new(Nesting::List, pool))
        .block("timeouts", Cluster::TIMEOUTS.block());
    Schema { version: 2, block }
});

fn name_in(state: &Value) -> ClusterName {
    let text = |name| state.get(name).as_str().unwrap_or_default();
    ClusterName::new(text("project"), text("location"), text("name"))
}

/// Everything that one plan has an apply do.
struct Work<'a> {
    /// The cluster's own settings.
    goal: Goal<'a>,
    /// The pools that the configuration declares.
    tasks: Vec<Task<'a>>,
    /// The pools that go for good.
    deletions: Vec<String>,
}

impl<'a> Work<'a> {
    fn of(job: &Job<'a>) -> Self {
        let Setting { config, prior, place } = job.setting;
        let mut own = job.planned.clone();
        own.take("node_pool");
        let mut goal =
            Goal::new(&CLUSTER, place, prior, asked_for(&own, config), job.memory.origin);
        if frame::is_unfinished(prior) {
            goal.insist_on_everything();
        }
        let tasks = inline::tasks(&job.setting, job.planned, job.memory);
        Self { goal, tasks, deletions: inline::deletions(prior, job.planned) }
    }
}

#[async_trait]
impl Managed for Cluster {
    const NAME: &'static str = "google_container_cluster";
    const TIMEOUTS: Timeouts =
        Timeouts(&[("create", 90), ("read", 90), ("update", 90), ("delete", 90)]);

    fn schema(&self) -> &Schema {
        &SCHEMA
    }

    fn validate(&self, config: &Value) -> Vec<Diagnostic> {
        let root = Path::root();
        let mut problems = mapping::validate(&CLUSTER.arguments, config, &root);
        problems.extend(extra::validate(config, &CLUSTER, &root));
        problems.extend(request::check(config));
        problems.extend(pool::validate(&state::as_default_pool(config), &root));
        for (index, block) in config.get("node_pool").items().iter().enumerate() {
            problems.extend(pool::validate(block, &Path::from("node_pool").index(index)));
        }
        problems
    }

    fn upgrade(&self, version: i64, mut state: Value) -> Value {
        if version < 2 {
            state.set("deletion_protection", true);
        }
        // Before the official provider's version 6, a cluster had one label map.
        if state.get("terraform_labels").is_null() {
            state.set("terraform_labels", state.get("resource_labels").clone());
        }
        state
    }

    fn target(&self, state: &Value) -> Target {
        Target::Cluster(name_in(state))
    }

    fn parse_id(&self, cx: &Context, id: &str) -> Result<Value> {
        let parts: Vec<&str> = id.split('/').collect();
        let name = match (ClusterName::parse(id), parts.as_slice()) {
            (Some(name), _) => name,
            (_, [project, location, cluster]) => ClusterName::new(project, location, cluster),
            (_, [location, cluster]) => {
                ClusterName::new(&known(cx.project_of(&Value::Null))?, location, cluster)
            }
            _ => {
                return Err(messages::bad_id(
                    id,
                    "projects/PROJECT/locations/LOCATION/clusters/CLUSTER, PROJECT/LOCATION/CLUSTER or LOCATION/CLUSTER",
                ));
            }
        };
        Ok(frame::of(&name).with("name", name.cluster))
    }

    fn propose(&self, cx: &Context, setting: Setting, memory: &Memory, stage: Stage) -> Proposal {
        plan::plan(setting, memory, &LabelPolicy::of(cx), stage)
    }

    async fn review(&self, cx: &Context, job: Job<'_>) -> Vec<Diagnostic> {
        review::review(cx, job).await
    }

    fn farewell(&self, state: &Value, cause: &str) -> Option<Diagnostic> {
        effects::of_cluster_deletion(state, cause)
    }

    fn name(&self, planned: &mut Value) {
        for pool in inline::pools_mut(planned) {
            pool.set("name", pool::plan::name_for(pool));
        }
    }

    fn creation(&self, job: Job) -> Json {
        let work = Work::of(&job);
        request::creation(&job.setting, &work.goal, &work.tasks).0
    }

    fn unfinished(&self, job: Job) -> Record {
        apply::unfinished(job)
    }

    async fn converge(
        &self,
        executor: Executor<'_>,
        job: Job<'_>,
    ) -> Result<Vec<Diagnostic>, Failure> {
        apply::converge(executor, job).await
    }

    async fn record(&self, executor: Executor<'_>, job: Job<'_>) -> Result<Record, Error> {
        apply::record(executor, job).await
    }

    async fn fetch(
        &self,
        client: &Client,
        budget: &Budget,
        target: &Target,
    ) -> Result<Option<Arc<Json>>, Error> {
        client.cluster(target.cluster(), budget).await
    }

    async fn state(
        &self,
        cx: &Context,
        budget: &Budget,
        cluster: &Json,
        remembered: &Value,
        memory: &Memory,
    ) -> Result<Value> {
        let cannot = |error| {
            failure(format!("read the sizes of the pools of `{}`", cluster.str_at("name")), &error)
        };
        let groups = match state::groups_to_read(cluster, remembered) {
            Some(urls) => Some(cx.client()?.groups(&urls, budget).await.map_err(cannot)?),
            None => None,
        };
        let mut state = state::stored(cluster, groups.as_ref(), remembered, memory);
        if remembered.is_null() {
            state.set("deletion_protection", true);
            LabelPolicy::of(cx).adopt(&mut state);
        }
        Ok(state)
    }
}
