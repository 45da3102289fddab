//! The arguments that both resources have and no API field holds: where the resource lives, its
//! id, its timeouts, its deletion policy, and the operation of an unfinished create.

use crate::context::{Context, Result};
use gkeform_gke::common::is_creation;
use gkeform_mapping::{Forced, zero::is_zero};
use gkeform_model::ClusterName;
use gkeform_value::{Path, Value};

const NAMES: [&str; 7] =
    ["cluster", "deletion_policy", "id", "location", "operation", "project", "timeouts"];

/// `state` with the shared arguments of `source`.
pub fn with_shared(mut state: Value, source: &Value) -> Value {
    for name in NAMES {
        state.set(name, source.get(name).clone());
    }
    state
}

/// The shared arguments of this cluster, or of a pool in it.
pub fn of_cluster(name: &ClusterName) -> Value {
    Value::Null.with("project", &name.project).with("location", &name.location)
}

/// Fills in a pool's project and location from its `cluster`, if that is an id.
pub fn fill_site_from_cluster(config: &mut Value) {
    let cluster = config.get("cluster");
    let implied = match cluster.as_str().and_then(ClusterName::parse) {
        Some(name) => of_cluster(&name),
        None if cluster.is_unknown() => Value::Unknown,
        None => return,
    };
    for name in ["project", "location"] {
        if is_zero(config.get(name)) {
            config.set(name, implied.get(name).clone());
        }
    }
}

/// The planned shared arguments, and those of them that force a replacement.
pub fn plan(cx: &Context, config: &Value, prior: &Value) -> Result<(Value, Vec<Forced>)> {
    let mut planned = with_shared(Value::Null, config);
    let mut forced = Vec::new();
    for (name, resolved) in
        [("project", cx.project_of(config)), ("location", cx.location_of(config))]
    {
        let held = prior.get(name);
        // A change in the provider block never moves a cluster that exists.
        let value = if is_zero(config.get(name)) && !held.is_null() {
            held.clone()
        } else {
            resolved?.map_or(Value::Unknown, Into::into)
        };
        if !held.is_null() && value != *held {
            forced.push(Forced::fixed(Path::from(name), &value));
        }
        planned.set(name, value);
    }
    if is_zero(config.get("deletion_policy")) {
        planned.set("deletion_policy", cx.deletion_policy.clone());
    }
    planned.set("id", if prior.is_null() { Value::Unknown } else { prior.get("id").clone() });
    planned.set(
        "operation",
        if is_creation(prior) { Value::Unknown } else { prior.get("operation").clone() },
    );
    Ok((planned, forced))
}
