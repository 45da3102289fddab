//! Changing a cluster and its own pools, and reading them back.

use super::{
    DEFAULT_POOL, Work,
    inline::{self, Action, Task, name_of},
    name_in, state,
};
use crate::gke::{
    executor::{Executor, Failure},
    lifecycle::{Job, Record},
    memory::{Filled, Memory, Origin, PoolNotes},
    messages,
    pool::{self, Applied},
    table::Order,
};
use futures_util::future::join_all;
use gkeform_client::{Error, Mutation, Target};
use gkeform_model::{ClusterName, json::JsonPath};
use gkeform_value::{Diagnostic, Path, Value};
use std::collections::{HashMap, HashSet};

/// The cluster's own changes go first and last, and its pools change side by side in between.
pub async fn converge(executor: Executor<'_>, job: Job<'_>) -> Result<Vec<Diagnostic>, Failure> {
    let (name, work) = (name_in(job.planned), Work::of(&job));
    let target = Target::Cluster(name.clone());
    executor.converge(&target, &work.goal, Order::Late).await?;

    let is_in_request = job.setting.prior.is_null();
    let (inline, described): (Vec<&Task>, Vec<&Task>) =
        work.tasks.iter().partition(|task| task.position.is_some());
    for tasks in [inline, described] {
        let runs = tasks.iter().map(|task| run(executor, &name, task, is_in_request));
        join_all(runs).await.into_iter().collect::<Result<(), _>>()?;
    }
    // Old pools go only once the new ones are ready.
    let pools: Vec<Target> =
        work.deletions.iter().map(|pool| Target::Pool(name.pool(pool))).collect();
    join_all(pools.iter().map(|pool| executor.delete(pool)))
        .await
        .into_iter()
        .collect::<Result<(), _>>()?;
    executor.converge(&target, &work.goal, Order::Last).await?;

    if job.is_creation()
        && inline::removes_default(job.setting.config)
        && !work.tasks.iter().any(|task| task.position.is_some())
        && let Err(failure) = executor.delete(&Target::Pool(name.pool(DEFAULT_POOL))).await
    {
        return Ok(vec![messages::default_pool_left(&failure)]);
    }
    Ok(Vec::new())
}

async fn run(
    executor: Executor<'_>,
    cluster: &ClusterName,
    task: &Task<'_>,
    is_in_request: bool,
) -> Result<(), Failure> {
    let target = Target::Pool(cluster.pool(&task.name));
    if task.action == Action::Replace {
        executor.delete(&target).await?;
    }
    if task.action != Action::Update && !is_in_request {
        let created = executor
            .client
            .run(Mutation::create(target.clone(), task.creation()), executor.budget)
            .await;
        // In the list of pools, a broken one would look like the one that was asked for.
        if matches!(created, Err(Error::OperationFailed { .. })) {
            executor.delete(&target).await?;
        }
        created.map_err(|error| Failure::to("create", &target, error))?;
    }
    executor.converge(&target, &task.goal, Order::Last).await
}

pub async fn record(executor: Executor<'_>, job: Job<'_>) -> Result<Record, Error> {
    let (config, prior, work) = (job.setting.config, job.setting.prior, Work::of(&job));
    let cluster = executor.cluster(&name_in(job.planned)).await?;
    let resizes = work.tasks.iter().any(|task| task.goal.asks_for("node_count"));
    let groups =
        match state::groups_to_read(&cluster, if resizes { &Value::Null } else { job.planned }) {
            Some(urls) => Some(executor.client.groups(&urls, executor.budget).await?),
            None => None,
        };

    let observed = state::observe(&work.goal, &cluster);
    let verdict =
        work.goal.outcome(&observed, config, (!job.is_creation()).then_some(&job.memory.filled));
    let mut diagnostics = messages::of_verdict(&work.goal, &verdict, &Path::root());
    let mut remembered = work.goal.memory_after(&observed, job.planned, prior);
    let mut memory =
        Memory { origin: Origin::Applied, filled: verdict.filled, ..Memory::default() };

    let pools: HashMap<&str, _> =
        cluster.list_at("nodePools").iter().map(|pool| (pool.str_at("name"), pool)).collect();
    for task in &work.tasks {
        let Some(pool) = pools.get(task.name.as_str()) else { continue };
        let notes = if task.position.is_some() {
            job.memory.inline.get(&task.name)
        } else {
            job.memory.pool.as_ref()
        };
        let is_new = job.is_creation() || task.action != Action::Update;
        let applied = Applied {
            goal: &task.goal,
            config: &task.config,
            prior: &task.prior,
            planned: &task.planned,
            notes,
            is_new,
        };
        let observed = pool::state::observe(&task.goal, pool, groups.as_ref());
        let (mut last, notes, said) = applied.conclude(&observed, &task.root);
        diagnostics.extend(said);
        match (task.position, remembered.get_mut("node_pool")) {
            (Some(position), Some(Value::List(entries))) => {
                entries[position] = last;
                memory.inline.insert(task.name.clone(), notes);
            }
            _ => {
                remembered.set("node_config", last.take("node_config"));
                remembered.set("node_version", last.take("version"));
                memory.pool = Some(notes);
            }
        }
    }
    // A pool that was to go and is still there stays ours, for the next apply to delete.
    let still_ours = job.memory.inline.iter().filter(|(name, _)| pools.contains_key(name.as_str()));
    for (name, notes) in still_ours {
        memory.inline.entry(name.clone()).or_insert_with(|| notes.clone());
    }
    let was_to_go = job.is_creation() || work.deletions.iter().any(|name| name == DEFAULT_POOL);
    if was_to_go && inline::removes_default(config) && pools.contains_key(DEFAULT_POOL) {
        remembered.set("remove_default_node_pool", false);
    }
    let mut state = state::stored(&cluster, groups.as_ref(), &remembered, &memory);
    keep_promised_pools(&mut state, &job, &work);
    Ok(Record { state, memory, diagnostics })
}

/// The engine deletes other resources' pools before it updates their cluster. They stay listed
/// until the next refresh, as they would without this update, so that the result is the plan.
fn keep_promised_pools(state: &mut Value, job: &Job, work: &Work) {
    let live: HashSet<String> =
        state.get("node_pool").items().iter().map(|pool| name_of(pool).into()).collect();
    let is_declared = |name: &str| work.tasks.iter().any(|task| task.name == name);
    let planned = job.planned.get("node_pool").items().iter().enumerate();
    let gone: Vec<_> = planned
        .filter(|(_, pool)| !live.contains(name_of(pool)) && !is_declared(name_of(pool)))
        .collect();
    if gone.is_empty() {
        return;
    }
    let mut pools = state.take("node_pool").items().to_vec();
    for (position, pool) in gone {
        pools.insert(position.min(pools.len()), pool.clone());
    }
    state.set("node_pool", pools);
    if !inline::describes_default_pool(&job.setting) {
        state.set("node_config", job.planned.get("node_config").clone());
    }
}

pub fn unfinished(job: Job) -> Record {
    let work = Work::of(&job);
    let mut memory = Memory { origin: Origin::Applied, ..Memory::default() };
    let mut state = work.goal.wanted;
    // Pools that an earlier try made, and that are yet to be deleted, stay listed.
    let leftovers = job.setting.prior.get("node_pool").items().iter();
    let mut pools: Vec<Value> = leftovers
        .filter(|pool| work.deletions.iter().any(|name| name == name_of(pool)))
        .cloned()
        .collect();
    memory.inline = job.memory.inline.clone();
    for task in work.tasks {
        let notes = PoolNotes::of(&task.config, Filled::new());
        match task.position {
            // One that this try was to add may or may not exist, so the next try adds it.
            Some(_) if task.action != Action::Update && !job.setting.prior.is_null() => {
                pools.extend((!task.prior.is_null()).then_some(task.prior));
            }
            Some(_) => {
                memory.inline.insert(task.name, notes);
                pools.push(task.goal.wanted);
            }
            None => memory.pool = Some(notes),
        }
    }
    state.set("node_pool", pools);
    Record { state, memory, diagnostics: Vec::new() }
}
