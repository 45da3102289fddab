//! A pool's state, from what GKE and Compute Engine report.

use super::plan::is_older;
use crate::gke::{
    Groups, extra,
    goal::{Goal, Observed},
    mapping::{Dig, read},
    memory::PoolNotes,
    table::POOL,
};

use gkeform_model::json::JsonPath;
use gkeform_value::Value;
use serde_json::Value as Json;

/// The pool as it is. Without `groups`, Compute Engine was not asked and the size is as remembered.
pub fn live(pool: &Json, groups: Option<&Groups>, remembered: &Value) -> Value {
    let mut state = read(&POOL.arguments, pool, remembered);
    let (size, managed) = match groups {
        Some(groups) => {
            let urls = pool.strs_at("instanceGroupUrls").into_iter();
            let found: Vec<_> = urls.filter_map(|url| Some((url, groups.get(url)?))).collect();
            let nodes: i64 = found.iter().map(|(_, group)| group.size).sum();
            state.set("instance_group_urls", found.iter().map(|(url, _)| *url).collect::<Value>());
            let managed = found.iter().map(|(_, group)| group.instance_group.as_str()).collect();
            (nodes / found.len().max(1) as i64, managed)
        }
        None => {
            let last = remembered.get("node_count").as_i64().or(pool.int_at("initialNodeCount"));
            (last.unwrap_or_default(), Value::List(Vec::new()))
        }
    };
    state.with("node_count", size).with("managed_instance_group_urls", managed)
}

/// The state to store. A size or version that the configuration pins keeps its value while GKE's
/// automation moves the real one, so that a plan shows exactly the user's own changes to it.
pub fn stored(
    pool: &Json,
    groups: Option<&Groups>,
    remembered: &Value,
    notes: Option<&PoolNotes>,
) -> Value {
    let mut state = live(pool, groups.filter(|_| !ignores_size(remembered)), remembered);
    extra::show_drift(&mut state, pool);
    let Some(notes) = notes else { return state };
    let was_autoscaled = !remembered.get("autoscaling").is_null();
    if let Some(size) = remembered.get("node_count").as_i64()
        && notes.and_previous().any(|notes| notes.node_count.is_some())
        && was_autoscaled
        && pool.is_true("autoscaling.enabled")
    {
        state.set("node_count", size);
    }
    if let Some(pin) = notes.and_previous().find_map(|notes| notes.version.as_ref())
        && let Some(version) = remembered.get("version").as_nonempty_str()
        && state.dig("management.auto_upgrade").is_true()
        && is_older(pin, pool.str_at("version"))
    {
        state.set("version", version);
    }
    state
}

/// Whether the official opt-out from reading node counts is on.
pub fn ignores_size(resource: &Value) -> bool {
    resource.get("ignore_node_count_changes").is_true()
}

/// The pool as `goal` sees it.
pub fn observe(goal: &Goal, pool: &Json, groups: Option<&Groups>) -> Observed {
    let state = live(pool, groups, &goal.remembered);
    let mut api = pool.clone();
    // The only size that the API object has stands for the current one.
    api.set_at("initialNodeCount", state.get("node_count").as_i64());
    Observed { api, state }
}

/// How many nodes a pool runs, in all its zones.
pub fn node_total(state: &Value) -> i64 {
    let zones = state.get("node_locations").items().len().max(1);
    state.get("node_count").as_i64().unwrap_or_default().saturating_mul(zones as i64)
}

/// The named pool among a cluster's.
pub fn find<'a>(cluster: &'a Json, name: &str) -> Option<&'a Json> {
    cluster.list_at("nodePools").iter().find(|pool| pool.str_at("name") == name)
}

/// Gives an imported pool the taints that are not GKE's own, so that a configuration that names
/// them plans no change.
pub fn adopt_taints(state: &mut Value) {
    let gke_owns = POOL.argument("node_config.taint").and_then(|taint| taint.gke_owns);
    let is_gkes = |taint: &Value| {
        gke_owns.zip(taint.get("key").as_str()).is_some_and(|(owns, key)| owns(key))
    };
    let all = state.dig("node_config.effective_taints").items().iter();
    let own: Value = all.filter(|taint| !is_gkes(taint)).cloned().collect();
    state.bury("node_config.taint", own);
}
