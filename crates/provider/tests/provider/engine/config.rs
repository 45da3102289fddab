//! A configuration of one cluster and its pools.

use super::values::as_decoded;
use gkeform_model::json::JsonPath;
use gkeform_plugin::{Kind, Provider};
use gkeform_provider::GkeProvider;
use gkeform_value::{Block, Value};
use serde_json::{Value as Json, json};
use std::collections::BTreeMap;

/// The cluster's address. Any other is a pool's.
pub const CLUSTER: &str = "cluster";
pub const PROJECT: &str = "test-project";

/// Arguments by address. A block that appears once may be written as a plain object. The keys
/// below may stand among a resource's arguments, and are for the engine alone.
pub type Config = BTreeMap<String, Json>;

/// `true` for `lifecycle { create_before_destroy = true }`.
pub const CREATE_BEFORE_DESTROY: &str = "create_before_destroy";
/// The id in an `import` block for this address.
pub const IMPORT: &str = "import";
/// `true` for a `removed` block with `destroy = false`, in place of the resource.
pub const REMOVED: &str = "removed";

const KNOWN_AT_APPLY: &str = "(known after apply)";

/// Stands for `value` in a configuration, but is unknown while the engine plans.
pub fn known_at_apply(value: Json) -> Json {
    json!({ KNOWN_AT_APPLY: value })
}

/// The engine goes through a configuration twice.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Walk {
    Plan,
    Apply,
}

pub fn type_of(address: &str) -> &'static str {
    if address == CLUSTER { "google_container_cluster" } else { "google_container_node_pool" }
}

pub fn schema<'a>(provider: &'a GkeProvider, address: &str) -> &'a Block {
    &provider.schema(Kind::Resource, type_of(address)).unwrap().block
}

/// Whether the configuration has a `resource` block at this address.
pub fn declares(config: &Config, address: &str) -> bool {
    config.get(address).is_some_and(|resource| !resource.is_true(REMOVED))
}

/// What the provider gets as a resource's configuration. A pool refers to the cluster's id.
pub fn evaluate(
    provider: &GkeProvider,
    config: &Config,
    address: &str,
    cluster_id: &Value,
    walk: Walk,
) -> Value {
    let mut value = resolve(&config[address], walk);
    value.take(CREATE_BEFORE_DESTROY);
    value.take(IMPORT);
    if address != CLUSTER {
        value.set("cluster", cluster_id.clone());
    }
    as_decoded(schema(provider, address), value)
}

fn resolve(json: &Json, walk: Walk) -> Value {
    match (json, json.get(KNOWN_AT_APPLY)) {
        (_, Some(_)) if walk == Walk::Plan => Value::Unknown,
        (_, Some(later)) => resolve(later, walk),
        (Json::Array(items), _) => items.iter().map(|item| resolve(item, walk)).collect(),
        (Json::Object(members), _) => {
            Value::object(members.iter().map(|(name, member)| (name, resolve(member, walk))))
        }
        _ => json.into(),
    }
}
