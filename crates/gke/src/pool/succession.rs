//! One pool taking over from another.

use super::{
    names::is_generated_from,
    state::{autoscaling_limit, stored},
};
use crate::{common::name_of, facts::Successor, notes::Notes, rows::POOL, size::Count};
use gkeform_mapping::differences;
use gkeform_model::json::JsonPath;
use gkeform_value::Value;
use serde_json::Value as Json;
use std::collections::HashMap;

/// Whether the configuration decides the pool's size, so that it cannot start any larger.
pub fn has_fixed_size(config: &Value) -> bool {
    let is_pinned = !config.get("node_count").is_null() && config.get("autoscaling").is_null();
    // GKE wants these pools to start empty, and adds nodes only when a workload asks for them.
    let starts_empty = config.get_nested("queued_provisioning.enabled").is_true()
        || config.get_nested("node_config.flex_start").is_true();
    is_pinned || starts_empty
}

/// The nodes in each of its `zones` that let `successor` take over from a pool with `old` nodes,
/// as far as its own limits allow.
pub(crate) fn size_to_take_over(old: Count, successor: &Value, zones: usize) -> u64 {
    let zones = zones.max(1);
    let needed = old.least.div_ceil(zones as u64);
    match autoscaling_limit(successor, zones) {
        Some(limit) => needed.min(limit / zones as u64),
        None => needed,
    }
}

/// How far apart the settings of two pools are. Of several new pools, the nearest is taken to be an
/// old pool's successor.
pub(crate) fn distance(old: &Value, new: &Value) -> usize {
    differences(&POOL.arguments, old, new).len()
}

/// Whether pods that run on `old` could move to `new`, as far as taints and GPUs tell.
pub(crate) fn takes_the_same_pods(old: &Value, new: &Value) -> bool {
    let has_gpus =
        |pool: &Value| !pool.get_nested("node_config.guest_accelerator").items().is_empty();
    let tolerated = old.get_nested("node_config.taint").items();
    let mut taints = new.get_nested("node_config.taint").items().iter();
    has_gpus(old) == has_gpus(new) && taints.all(|taint| tolerated.contains(taint))
}

/// The pool of `cluster` that has been created to take the place of `old`.
///
/// The engine does not say which that is. `created` names the pools that this apply has made, each
/// with whether its size is fixed. If an earlier apply made the successor, only our notes or a
/// shared prefix tell.
pub fn find_successor(
    old: &Value,
    notes: &Notes,
    cluster: &Json,
    created: &HashMap<String, bool>,
) -> Option<Successor> {
    let name = |pool: &Json| pool.str_at("name").to_owned();
    let mut others: Vec<&Json> = cluster.list_at("nodePools").iter().collect();
    others.retain(|pool| name(pool) != name_of(old) && pool.str_at("status") != "STOPPING");
    let prefix = old.get("name_prefix").as_nonempty_str();
    let has_prefix =
        |pool: &Json| prefix.is_some_and(|prefix| is_generated_from(&name(pool), prefix));

    let just_made = others.iter().filter(|pool| created.contains_key(&name(pool)));
    let nearest = just_made.min_by_key(|pool| {
        (!has_prefix(pool), distance(old, &stored(pool, None, &Value::Null, None)))
    });
    let noted = others.iter().find(|pool| notes.successor == Some(name(pool)));
    // GKE lists pools in the order of their creation.
    let newest_twin = others.iter().rfind(|pool| has_prefix(pool));
    let live = *nearest.or(noted).or(newest_twin)?;
    let has_fixed_size =
        created.get(&name(live)).copied().unwrap_or(!live.is_true("autoscaling.enabled"));
    Some(Successor { live: live.clone(), has_fixed_size })
}
