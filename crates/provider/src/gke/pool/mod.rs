//! `google_container_node_pool`, and what a cluster's own pools share with it.

pub mod plan;
mod review;
pub mod state;

use super::{
    diff::Forced,
    effects,
    executor::{Executor, Failure},
    extra, frame,
    goal::{Goal, Observed},
    lifecycle::{Job, Managed, Proposal, Record},
    mapping::{self, Stage, asked_for},
    memory::{Filled, Memory, Origin, PoolNotes},
    messages,
    table::{Order, POOL, Setting},
};
use crate::{Context, Result, Timeouts, context::known, failure};
use gkeform_client::{Budget, Client, Error, Target};
use gkeform_model::{ClusterName, PoolName, json::JsonPath, last_segment};
use gkeform_plugin::async_trait;
use gkeform_value::{Attribute, Diagnostic, Path, Schema, Type, Value};
use serde_json::Value as Json;
use std::sync::{Arc, LazyLock};

/// The node pool resource.
pub struct Pool;

static SCHEMA: LazyLock<Schema> = LazyLock::new(|| {
    let block = frame::add_to(mapping::block(&POOL.arguments))
        .attribute("cluster", Attribute::required(Type::String))
        .block("timeouts", Pool::TIMEOUTS.block());
    Schema { version: 1, block }
});

/// The `NodePool` to create. A name that is yet to be made is unknown.
pub fn creation(goal: &Goal) -> Json {
    let mut pool = goal.creation();
    if !pool.has("name") {
        pool.set_at("name", gkeform_rules::unknown());
    }
    pool
}

/// Checks what needs neither state nor GKE, for the pool at `root`.
pub fn validate(config: &Value, root: &Path) -> Vec<Diagnostic> {
    let mut problems = mapping::validate(&POOL.arguments, config, root);
    problems.extend(extra::validate(config, &POOL, root));
    problems
}

/// One pool's part in an apply.
pub struct Applied<'a> {
    /// What it was to become.
    pub goal: &'a Goal<'a>,
    /// Its arguments as configured.
    pub config: &'a Value,
    /// Its prior state.
    pub prior: &'a Value,
    /// Its planned state.
    pub planned: &'a Value,
    /// Its notes from before the apply.
    pub notes: Option<&'a PoolNotes>,
    /// Whether the apply created it.
    pub is_new: bool,
}

impl Applied<'_> {
    /// The memory to read its state with, its new notes, and what did not take.
    pub fn conclude(
        &self,
        observed: &Observed,
        root: &Path,
    ) -> (Value, PoolNotes, Vec<Diagnostic>) {
        let old = self.notes.cloned().unwrap_or_default();
        let verdict =
            self.goal.outcome(observed, self.config, (!self.is_new).then_some(&old.filled));
        let diagnostics = messages::of_verdict(self.goal, &verdict, root);
        let failed = |path| verdict.unmet.iter().any(|change| change.argument.path == path);
        let mut notes = PoolNotes::of(self.config, Filled::new());
        // A pin that was not reached must still count as changed at the next plan.
        notes.node_count = if failed("node_count") { old.node_count } else { notes.node_count };
        notes.version = if failed("version") { old.version } else { notes.version };
        notes.labels |= failed("node_config.labels");
        notes.filled = verdict.filled;
        notes.previous = self.notes.cloned().map(Box::new);
        (self.goal.memory_after(observed, self.planned, self.prior), notes, diagnostics)
    }
}

/// The pool that a state or a wholly known plan stands for.
pub fn name_in(state: &Value) -> PoolName {
    let text = |name| state.get(name).as_str().unwrap_or_default();
    ClusterName::new(text("project"), text("location"), last_segment(text("cluster")))
        .pool(text("name"))
}

fn goal<'a>(job: &Job<'a>) -> Goal<'a> {
    let Setting { config, prior, place } = job.setting;
    let mut goal =
        Goal::new(&POOL, place, prior, asked_for(job.planned, config), job.memory.origin);
    if frame::is_unfinished(prior) {
        goal.insist_on_everything();
    }
    if job.planned.get("instance_group_urls").is_unknown()
        && !mapping::is_zero(config.get("node_locations"))
    {
        goal.insist_on("node_locations");
    }
    goal
}

#[async_trait]
impl Managed for Pool {
    const NAME: &'static str = "google_container_node_pool";
    const TIMEOUTS: Timeouts = Timeouts(&[("create", 120), ("update", 120), ("delete", 120)]);

    fn schema(&self) -> &Schema {
        &SCHEMA
    }

    fn validate(&self, config: &Value) -> Vec<Diagnostic> {
        validate(config, &Path::root())
    }

    fn target(&self, state: &Value) -> Target {
        Target::Pool(name_in(state))
    }

    fn parse_id(&self, cx: &Context, id: &str) -> Result<Value> {
        let parts: Vec<&str> = id.split('/').collect();
        let name = match (PoolName::parse(id), parts.as_slice()) {
            (Some(name), _) => name,
            (_, [project, location, cluster, pool]) => {
                ClusterName::new(project, location, cluster).pool(pool)
            }
            (_, [location, cluster, pool]) => {
                ClusterName::new(&known(cx.project_of(&Value::Null))?, location, cluster).pool(pool)
            }
            _ => {
                return Err(messages::bad_id(
                    id,
                    "projects/PROJECT/locations/LOCATION/clusters/CLUSTER/nodePools/POOL, PROJECT/LOCATION/CLUSTER/POOL or LOCATION/CLUSTER/POOL",
                ));
            }
        };
        Ok(frame::of(&name.cluster).with("cluster", name.cluster.cluster).with("name", name.pool))
    }

    /// A cluster's id gives the project and location too.
    fn locate(&self, mut config: Value) -> Value {
        let id = config.get("cluster").as_str().and_then(ClusterName::parse);
        let is_unknown = config.get("cluster").is_unknown();
        let implied = id.map(|id| [id.project, id.location].map(Value::from));
        for (index, name) in ["project", "location"].into_iter().enumerate() {
            match &implied {
                _ if !mapping::is_zero(config.get(name)) => {}
                Some(parts) => config.set(name, parts[index].clone()),
                None if is_unknown => config.set(name, Value::Unknown),
                None => {}
            }
        }
        config
    }

    fn propose(&self, cx: &Context, setting: Setting, memory: &Memory, stage: Stage) -> Proposal {
        let Setting { config, prior, .. } = setting;
        let (root, notes) = (Path::root(), memory.pool.as_ref());
        let mut diff = plan::plan(setting, notes, stage);
        let cluster =
            |value: &Value| value.get("cluster").as_str().map(|name| last_segment(name).to_owned());
        if !prior.is_null() && cluster(config) != cluster(prior) {
            diff.forced.push(Forced::fixed(Path::from("cluster"), config.get("cluster")));
        }
        let diagnostics = match prior.is_null() {
            true => plan::check_new(config, &root),
            false => plan::check_unrecorded_size(&setting, notes, &root).into_iter().collect(),
        };
        let mut changed = prior.is_null() || !diff.changes.is_empty();
        // GKE gives every pool its cluster's new zones, so one with zones of its own asks again.
        if !prior.is_null() && cx.planned_clusters.has_new_zones(&name_in(prior).cluster) {
            plan::forget_groups(&mut diff.planned);
            match mapping::is_zero(config.get("node_locations")) {
                true => diff.planned.set("node_locations", Value::Unknown),
                false => changed = true,
            }
        }
        Proposal { planned: diff.planned, changed, forced: diff.forced, diagnostics }
    }

    async fn review(&self, cx: &Context, job: Job<'_>) -> Vec<Diagnostic> {
        review::review(cx, job, &goal(&job)).await
    }

    fn farewell(&self, state: &Value, cause: &str) -> Option<Diagnostic> {
        effects::of_pool_deletion(state, cause)
    }

    fn name(&self, planned: &mut Value) {
        planned.set("name", plan::name_for(planned));
    }

    fn creation(&self, job: Job) -> Json {
        creation(&goal(&job))
    }

    fn unfinished(&self, job: Job) -> Record {
        let pool = Some(PoolNotes::of(job.setting.config, Filled::new()));
        let memory = Memory { origin: Origin::Applied, pool, ..Memory::default() };
        Record { state: goal(&job).wanted, memory, diagnostics: Vec::new() }
    }

    async fn converge(
        &self,
        executor: Executor<'_>,
        job: Job<'_>,
    ) -> Result<Vec<Diagnostic>, Failure> {
        executor.converge(&self.target(job.planned), &goal(&job), Order::Last).await?;
        Ok(Vec::new())
    }

    async fn record(&self, executor: Executor<'_>, job: Job<'_>) -> Result<Record, Error> {
        let (goal, Setting { config, prior, .. }) = (goal(&job), job.setting);
        let with_sizes = !state::ignores_size(job.planned) || goal.asks_for("node_count");
        let (pool, groups) = executor.pool(&name_in(job.planned), with_sizes).await?;
        let (planned, notes, is_new) = (job.planned, job.memory.pool.as_ref(), job.is_creation());
        let applied = Applied { goal: &goal, config, prior, planned, notes, is_new };
        let observed = state::observe(&goal, &pool, groups.as_ref());
        let (remembered, notes, diagnostics) = applied.conclude(&observed, &Path::root());
        let state = state::stored(&pool, groups.as_ref(), &remembered, Some(&notes));
        let memory = Memory { origin: Origin::Applied, pool: Some(notes), ..Memory::default() };
        Ok(Record { state, memory, diagnostics })
    }

    /// Pools come from their cluster's reply, so that any number of them take one request.
    async fn fetch(
        &self,
        client: &Client,
        budget: &Budget,
        target: &Target,
    ) -> Result<Option<Arc<Json>>, Error> {
        let Target::Pool(name) = target else { return Ok(None) };
        let Some(cluster) = client.cluster(&name.cluster, budget).await? else { return Ok(None) };
        match state::find(&cluster, &name.pool) {
            Some(pool) => Ok(Some(Arc::new(pool.clone()))),
            // Only a definite answer removes something from state.
            None => Ok(client.pool(name, budget).await?.map(Arc::new)),
        }
    }

    async fn state(
        &self,
        cx: &Context,
        budget: &Budget,
        pool: &Json,
        remembered: &Value,
        memory: &Memory,
    ) -> Result<Value> {
        let urls = if state::ignores_size(remembered) {
            Vec::new()
        } else {
            pool.strs_at("instanceGroupUrls")
        };
        let groups = cx.client()?.groups(&urls, budget).await;
        let groups = groups.map_err(|error| {
            failure(format!("read the size of node pool `{}`", pool.str_at("name")), &error)
        })?;
        let mut state = state::stored(pool, Some(&groups), remembered, memory.pool.as_ref());
        if remembered.is_null() {
            state::adopt_taints(&mut state);
        }
        Ok(state)
    }
}
