//! The two tables.

use super::{
    addons, auto_provisioning,
    calls::{CLUSTER_BY_NAME, POOL_BY_NAME},
    cluster, endpoints, maintenance, network, observability, pool, security,
};
use gkeform_mapping::{Builder, Table};
use gkeform_model::api;
use std::sync::LazyLock;

/// The cluster's own arguments. Its `node_config` and `node_pool` blocks come from [`POOL`].
pub static CLUSTER: LazyLock<Table> =
    LazyLock::new(|| Builder::build(&api::CLUSTER, CLUSTER_BY_NAME, cluster_rows));

/// The arguments of a node pool, inline or on its own.
pub static POOL: LazyLock<Table> =
    LazyLock::new(|| Builder::build(&api::NODE_POOL, POOL_BY_NAME, pool::rows));

fn cluster_rows(t: &mut Builder) {
    cluster::rows(t);
    // These take their fields out of `networkConfig` before the network rows hoist the rest.
    endpoints::rows(t);
    network::rows(t);
    addons::rows(t);
    auto_provisioning::rows(t);
    maintenance::rows(t);
    observability::rows(t);
    security::rows(t);
}
