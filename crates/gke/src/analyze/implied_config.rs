//! The configuration behind a plan that is made already, as far as its two values tell.

use crate::{
    cluster::plan::pools_mut,
    common::{Kind, name_of},
    rows::{CLUSTER, POOL},
};
use gkeform_mapping::{Argument, Form, Omitted};
use gkeform_value::Value;
use std::{collections::HashMap, slice};

/// The configuration that would lead from `prior` to `planned`.
pub fn of(kind: Kind, prior: &Value, planned: &Value) -> Value {
    let mut config = planned.clone();
    if kind == Kind::Pool {
        drop_what_gke_chooses(&POOL.arguments, prior, &mut config);
        return config;
    }
    drop_what_gke_chooses(&CLUSTER.arguments, prior, &mut config);
    if let Some(node_config) = POOL.argument("node_config") {
        drop_what_gke_chooses(slice::from_ref(node_config), prior, &mut config);
    }
    // These mirror the pools, whose own entries show what changes.
    for name in ["node_pool", "node_version"] {
        if config.get(name).is_unknown() {
            config.take(name);
        }
    }
    let listed: HashMap<&str, &Value> =
        prior.get("node_pool").items().iter().map(|pool| (name_of(pool), pool)).collect();
    for pool in pools_mut(&mut config) {
        let prior = listed.get(name_of(pool)).copied().unwrap_or(&Value::Null);
        drop_what_gke_chooses(&POOL.arguments, prior, pool);
    }
    config
}

/// An unknown value that GKE could choose is taken to be left out, unless the argument has a value
/// already. Left out, it would have kept that, so it is written and may change.
fn drop_what_gke_chooses(arguments: &[Argument], prior: &Value, object: &mut Value) {
    for argument in arguments {
        let Some(value) = object.get_mut(&argument.name) else { continue };
        let (prior, is_attribute) =
            (prior.get(&argument.name), matches!(argument.form, Form::Attribute(_)));
        if value.is_unknown() {
            let is_written = is_attribute && argument.omitted == Omitted::Keeps && !prior.is_null();
            if !is_written && (argument.is_computed() || argument.unset_as.is_some()) {
                object.take(&argument.name);
            }
        } else if !is_attribute {
            for block in value.items_mut() {
                drop_what_gke_chooses(&argument.children, prior.first(), block);
            }
        }
    }
}
