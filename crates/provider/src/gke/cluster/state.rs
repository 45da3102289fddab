//! A cluster's state, from what GKE and Compute Engine report.

use super::{DEFAULT_POOL, inline};
use crate::gke::{
    Groups, extra,
    goal::{Goal, Observed},
    mapping::read,
    memory::{Memory, Origin},
    pool::{self, plan::is_older},
    table::{CLUSTER, spelling},
};

use gkeform_model::json::JsonPath;
use gkeform_value::Value;
use serde_json::Value as Json;
use std::collections::HashMap;

/// The state to store.
pub fn stored(
    cluster: &Json,
    groups: Option<&Groups>,
    remembered: &Value,
    memory: &Memory,
) -> Value {
    let mut state = read(&CLUSTER.arguments, cluster, remembered);
    extra::show_drift(&mut state, cluster);
    let default_pool = pool::state::find(cluster, DEFAULT_POOL);
    let pools = if skips_pools(remembered) {
        Value::Null
    } else {
        pools(cluster, groups, remembered, memory)
    };
    state.set("node_pool", pools);
    // `node_config` describes the default pool. Once that is gone, it mirrors the first one.
    let notes = memory.pool.as_ref().filter(|_| default_pool.is_some());
    let may_be_declared =
        notes.is_some() || memory.origin != Origin::Applied && !remembered.is_null();
    if !may_be_declared && !skips_pools(remembered) {
        state.set("node_config", mirrored_node_config(&state));
    } else if let Some(described) = default_pool.or(cluster.list_at("nodePools").first()) {
        let last = if may_be_declared { as_default_pool(remembered) } else { Value::Null };
        let mut pool = pool::state::stored(described, None, &last, notes);
        state.set("node_config", pool.take("node_config"));
        if notes.is_some_and(|notes| notes.version.is_some()) {
            state.set("node_version", pool.take("version"));
        }
    }
    state
}

/// The `node_config` of a cluster whose configuration does not give one to a default pool.
pub fn mirrored_node_config(cluster: &Value) -> Value {
    let pool = inline::default_pool(cluster).unwrap_or(cluster.get("node_pool").first());
    without_taints(pool.get("node_config"))
}

/// A `node_config` as a place that only mirrors it has it: with no taints of its own.
pub fn without_taints(node_config: &Value) -> Value {
    let mut mirrored = node_config.clone();
    mirrored.items_mut().iter_mut().for_each(|block| block.set("taint", Value::Null));
    mirrored
}

/// Whether the official opt-out from listing pools in state is on.
pub fn skips_pools(cluster: &Value) -> bool {
    cluster.get("skip_node_pool_refresh").is_true()
}

/// A cluster's `node_config` and `node_version`, as the arguments of a pool.
pub fn as_default_pool(cluster: &Value) -> Value {
    let part = |name| cluster.get(name).clone();
    Value::object([("node_config", part("node_config")), ("version", part("node_version"))])
}

/// Every pool, in the remembered order and then in GKE's.
fn pools(cluster: &Json, groups: Option<&Groups>, remembered: &Value, memory: &Memory) -> Value {
    let known: HashMap<&str, (usize, &Value)> =
        (remembered.get("node_pool").items().iter().enumerate())
            .filter_map(|(position, pool)| Some((pool.get("name").as_str()?, (position, pool))))
            .collect();
    let groups = groups.filter(|_| !pool::state::ignores_size(remembered));
    let entry = |pool: &Json| {
        let name = pool.str_at("name");
        let (position, last) = known.get(name).copied().unwrap_or((usize::MAX, &Value::Null));
        let notes = memory.inline.get(name);
        // A pool that something else manages is only mirrored, with nothing of ours to keep.
        let described = name == DEFAULT_POOL && memory.pool.is_some();
        let mirrored = notes.is_none() && !described && memory.origin == Origin::Applied;
        let mut state =
            pool::state::stored(pool, groups, if mirrored { &Value::Null } else { last }, notes);
        if groups.is_none() && !last.get("node_count").is_unknown() && !last.is_null() {
            state.set("node_count", last.get("node_count").clone());
        }
        (position, state)
    };
    let mut pools: Vec<_> = cluster.list_at("nodePools").iter().map(entry).collect();
    pools.sort_by_key(|(position, _)| *position);
    pools.into_iter().map(|(_, state)| state).collect()
}

/// The instance groups whose sizes `stored` needs, or `None` if it is to do without.
pub fn groups_to_read<'a>(cluster: &'a Json, remembered: &Value) -> Option<Vec<&'a str>> {
    if skips_pools(remembered) || pool::state::ignores_size(remembered) {
        return None;
    }
    // Autopilot's groups belong to Google and cannot be read.
    let pools =
        cluster.list_at("nodePools").iter().filter(|_| !cluster.is_true("autopilot.enabled"));
    Some(pools.flat_map(|pool| pool.strs_at("instanceGroupUrls")).collect())
}

/// The cluster as `goal` sees it. The two version arguments that GKE does not store read as they
/// are wanted if the cluster meets them, and otherwise as what it runs.
pub fn observe(goal: &Goal, cluster: &Json) -> Observed {
    let mut state = read(&CLUSTER.arguments, cluster, &goal.remembered);
    let running = cluster.str_at("currentMasterVersion");
    let wanted = |name| goal.wanted.get(name).as_nonempty_str();

    let below_minimum =
        wanted("min_master_version").is_some_and(|minimum| !meets(running, minimum));
    if below_minimum || goal.wanted.get("min_master_version").is_unknown() {
        state.set("min_master_version", running);
    }
    let emulated =
        Some(cluster.str_at("currentEmulatedVersion")).filter(|version| !version.is_empty());
    let emulates =
        |minor: &str| emulated.map_or_else(|| meets(running, minor), |held| held == minor);
    if wanted("desired_emulated_version").is_some_and(|minor| !emulates(minor)) {
        state.set("desired_emulated_version", emulated.unwrap_or(running));
    }
    Observed { api: cluster.clone(), state }
}

/// Whether a control plane that runs `running` is at `minimum` or past it.
pub fn meets(running: &str, minimum: &str) -> bool {
    is_older(minimum, running) || (spelling::VERSION.accepts)(minimum, running)
}
