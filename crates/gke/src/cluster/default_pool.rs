//! The default pool, which a cluster's `node_config` and `node_version` describe, and which
//! `remove_default_node_pool` deletes.

use crate::{
    common::{DEFAULT_POOL, is_creation, name_of, skips_pools},
    notes::{Notes, Origin},
    pool::state::size_in_state,
};
use gkeform_mapping::{Inputs, zero::is_zero};
use gkeform_value::Value;

/// Whether the configuration asks for no default pool.
pub fn removes_default(config: &Value) -> bool {
    config.get("remove_default_node_pool").is_true()
}

/// The default pool's entry in a cluster's state.
pub fn default_pool(state: &Value) -> Option<&Value> {
    state.get("node_pool").items().iter().find(|pool| name_of(pool) == DEFAULT_POOL)
}

/// Whether `node_config` or `node_version` is set, and has a default pool to act on.
pub fn describes_default_pool(inputs: &Inputs) -> bool {
    let Inputs { config, prior, .. } = *inputs;
    let exists = if is_creation(prior) || skips_pools(prior) {
        config.get("node_pool").is_null()
    } else {
        default_pool(prior).is_some()
    };
    let is_set = !config.get("node_config").is_null() || !is_zero(config.get("node_version"));
    is_set && exists && !removes_default(config) && !config.get("enable_autopilot").is_true()
}

/// A cluster's `node_config` and `node_version`, as the arguments of a pool.
pub fn as_default_pool(cluster: &Value) -> Value {
    let part = |name| cluster.get(name).clone();
    Value::object([("node_config", part("node_config")), ("version", part("node_version"))])
}

/// The default pool's prior state, as `node_config` and `node_version` see it.
pub fn default_pool_state(prior: &Value, notes: &Notes) -> Value {
    let mut state = as_default_pool(prior);
    if let Some(pool) = default_pool(prior) {
        state.set("management", pool.get("management").clone());
        // Unless it is pinned, `node_version` is that of the cluster's oldest pool.
        if notes.pool.as_ref().is_none_or(|notes| notes.version.is_none()) {
            state.set("version", pool.get("version").clone());
        }
    }
    state
}

/// The `node_config` of a cluster whose configuration does not give one to a default pool.
pub fn mirrored_node_config(cluster: &Value) -> Value {
    let pool = default_pool(cluster).unwrap_or(cluster.get("node_pool").first());
    without_taints(pool.get("node_config"))
}

/// A copy of a `node_config` that only mirrors it, and so has no taints of its own.
pub fn without_taints(node_config: &Value) -> Value {
    let mut mirrored = node_config.clone();
    for block in mirrored.items_mut() {
        block.set("taint", Value::Null);
    }
    mirrored
}

/// The flag acts when it is turned on. Later, a pool of that name is another resource's.
pub fn turns_on_removal(inputs: &Inputs) -> bool {
    let flag = inputs.config.get("remove_default_node_pool");
    (flag.is_true() || flag.is_unknown())
        && !removes_default(inputs.prior)
        && !is_creation(inputs.prior)
}

/// An import cannot know whether the flag was on already, and a pool of that name came later. So a
/// pool that may be in use stays, unless it is all that a create which was cut short left behind.
pub fn keeps_imported_default_pool(prior: &Value, notes: &Notes) -> bool {
    if notes.origin != Origin::Imported {
        return false;
    }
    let Some(pool) = default_pool(prior) else { return true };
    let size = size_in_state(pool, prior, notes);
    let is_as_created = prior.get("node_pool").items().len() == 1
        && size.per_zone().is_some_and(|nodes| *prior.get("initial_node_count") == nodes.into());
    !pool.get("autoscaling").is_null() || !(size.total().is_zero() || is_as_created)
}
