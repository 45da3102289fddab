//! A cluster's state, from what GKE and Compute Engine report.

use super::default_pool::{as_default_pool, mirrored_node_config};
use crate::{
    accepted::{Accepted, confirm_floating_versions},
    common::{DEFAULT_POOL, find_pool, ignores_size, is_healthy, skips_pools},
    notes::{Notes, Origin},
    pool,
    rows::{CLUSTER, POOL},
};
use gkeform_mapping::{Goal, Observed, extra, read};
use gkeform_model::{Groups, json::JsonPath, version};
use gkeform_value::{Block, NestedBlock, Nesting, Value};
use serde_json::Value as Json;
use std::collections::HashMap;

/// The resource's schema, less the arguments that the provider block decides.
pub fn block() -> Block {
    let pool = gkeform_mapping::block(&POOL.arguments);
    gkeform_mapping::block(&CLUSTER.arguments)
        .block("node_config", pool.blocks["node_config"].clone())
        .block("node_pool", NestedBlock::new(Nesting::List, pool))
}

/// The state to store. `last_known` is null for an import.
pub fn stored(cluster: &Json, groups: Option<&Groups>, last_known: &Value, notes: &Notes) -> Value {
    let mut state = read(&CLUSTER.arguments, cluster, last_known);
    extra::show_drift(&CLUSTER, &mut state, cluster);
    if last_known.is_null() {
        state.set("declared_node_pools", Value::Null);
    }
    if !skips_pools(last_known) {
        state.set("node_pool", pools(cluster, groups, last_known, notes));
    }
    // `node_config` describes the default pool. Once that is gone, it mirrors the first one.
    let default_pool = find_pool(cluster, DEFAULT_POOL);
    let default_notes = notes.pool.as_ref().filter(|_| default_pool.is_some());
    let may_be_declared =
        default_notes.is_some() || (notes.origin != Origin::Applied && !last_known.is_null());
    if !may_be_declared && !skips_pools(last_known) {
        state.set("node_config", mirrored_node_config(&state));
    } else if let Some(described) = default_pool.or(cluster.list_at("nodePools").first()) {
        let last = if may_be_declared { as_default_pool(last_known) } else { Value::Null };
        let mut pool = pool::state::stored(described, None, &last, default_notes);
        state.set("node_config", pool.take("node_config"));
        if default_notes.is_some_and(|notes| notes.version.is_some()) {
            state.set("node_version", pool.take("version"));
        }
    }
    state
}

/// Every pool, in the last known order and then in GKE's.
fn pools(cluster: &Json, groups: Option<&Groups>, last_known: &Value, notes: &Notes) -> Value {
    let mut known = HashMap::new();
    for (position, pool) in last_known.get("node_pool").items().iter().enumerate() {
        known.extend(pool.get("name").as_str().map(|name| (name, (position, pool))));
    }
    let groups = groups.filter(|_| !ignores_size(last_known));
    let mut pools = Vec::new();
    for pool in cluster.list_at("nodePools") {
        let name = pool.str_at("name");
        let (position, last) = known.get(name).copied().unwrap_or((usize::MAX, &Value::Null));
        let pool_notes = notes.inline.get(name);
        // A pool that something else manages is only mirrored, with nothing of ours to keep.
        let is_described = name == DEFAULT_POOL && notes.pool.is_some();
        let is_mirrored = pool_notes.is_none() && !is_described && notes.origin == Origin::Applied;
        let ours = if is_mirrored { &Value::Null } else { last };
        let mut state = pool::state::stored(pool, groups, ours, pool_notes);
        let is_size_unread = groups.is_none() || state.get("node_count").is_null();
        if is_size_unread && !last.is_null() && !last.get("node_count").is_unknown() {
            state.set("node_count", last.get("node_count").clone());
        }
        pools.push((position, state));
    }
    pools.sort_by_key(|(position, _)| *position);
    pools.into_iter().map(|(_, state)| state).collect()
}

/// Notes what state has no room for: the sizes of the cluster's pools, and which are not healthy.
pub fn note_pools(cluster: &Json, groups: Option<&Groups>, notes: &mut Notes) {
    notes.sizes.clear();
    notes.statuses.clear();
    for pool in cluster.list_at("nodePools") {
        if let Some(groups) = groups {
            pool::state::note_size(pool, groups, notes);
        }
        if !is_healthy(pool.str_at("status")) {
            notes.statuses.insert(pool.str_at("name").into(), pool.str_at("status").into());
        }
    }
    notes.unfinished_pools.retain(|name| notes.statuses.contains_key(name));
}

/// The links to the instance groups of the cluster's pools. Autopilot's belong to Google, and
/// cannot be read.
pub fn group_urls(cluster: &Json) -> Vec<&str> {
    if cluster.is_true("autopilot.enabled") {
        return Vec::new();
    }
    cluster.list_at("nodePools").iter().flat_map(|pool| pool.strs_at("instanceGroupUrls")).collect()
}

/// Whether a cluster with these arguments keeps the sizes of its pools in state.
pub fn stores_sizes(cluster: &Value) -> bool {
    !skips_pools(cluster) && !ignores_size(cluster)
}

/// The cluster as `goal` sees it. The two version arguments that GKE does not store read as they
/// are wanted if the cluster meets them, and otherwise as what it runs.
pub fn observe(goal: &Goal, cluster: &Json, accepted: &Accepted) -> Observed {
    let mut observed = goal.observe(cluster);
    let running = cluster.str_at("currentMasterVersion");

    let minimum = goal.wanted.get("min_master_version");
    if minimum.is_unknown() || minimum.as_nonempty_str().is_some_and(|it| !meets(running, it)) {
        observed.state.set("min_master_version", running);
    }
    if let Some(minor) = goal.wanted.get("desired_emulated_version").as_nonempty_str() {
        match cluster.str_at("currentEmulatedVersion") {
            "" if meets(running, minor) => {}
            "" => observed.state.set("desired_emulated_version", running),
            emulated => observed.state.set("desired_emulated_version", emulated),
        }
    }
    confirm_floating_versions(goal, accepted, &mut observed.state);
    observed
}

/// Whether a control plane that runs `running` is at `minimum` or past it.
pub fn meets(running: &str, minimum: &str) -> bool {
    version::is_older(minimum, running) || version::matches(minimum, running)
}
