//! Whether address ranges hold the nodes that are asked for.

use super::node_facts::zones;
use crate::{
    Source,
    capacity::{
        DEFAULT_MAX_PODS, nodes_in_pod_range, nodes_in_subnet, pod_block_prefix, prefix_of,
    },
    reader::Reader,
    rule::declare_rules,
    sources::docs,
};

const PODS_PAGE: Source = docs!("how-to/flexible-pod-cidr", "2026-10-16");

declare_rules! {
    /// The maximum number of pods on a node is from 8 to 512.
    max_pods: Resource, Refused, [PODS_PAGE];
    /// The pod range has a block of addresses for each initial node, in every zone of every pool
    /// that uses it.
    pod_range_capacity: Resource, FailsLate, [PODS_PAGE];
    /// The pod range has room for a pool at its autoscaling maximum.
    pod_range_headroom: Pool, Doubtful, [PODS_PAGE];
    /// A subnet that GKE creates has room for the initial nodes.
    subnet_capacity: Cluster, FailsLate, [PODS_PAGE];
}

fn max_pods(resource: Reader) {
    for pods in resource
        .each_at(&["defaultMaxPodsConstraint.maxPodsPerNode", "maxPodsConstraint.maxPodsPerNode"])
    {
        pods.must_be_within(8..=512);
    }
}

fn in_all_zones(pool: Reader, count: &'static str) -> u64 {
    u64::try_from(pool.at(count).int()).unwrap_or_default().saturating_mul(zones(pool))
}

/// The prefix of each node's block. A cluster stands for its default pool.
fn node_block(pool: Reader) -> u8 {
    const DOUBLING_OFF: &str = "podCidrOverprovisionConfig.disable";
    let cluster = pool.cluster();
    let pods = pool
        .at("maxPodsConstraint.maxPodsPerNode")
        .or(cluster.at("defaultMaxPodsConstraint.maxPodsPerNode"));
    let tight = pool
        .at("networkConfig")
        .at(DOUBLING_OFF)
        .or(cluster.at("ipAllocationPolicy").at(DOUBLING_OFF));
    pod_block_prefix(if pods.is_set() { pods.int() } else { DEFAULT_MAX_PODS }, !tight.on())
}

fn has_own_range(pool: Reader) -> bool {
    let network = pool.at("networkConfig");
    network.at("createPodRange").on()
        || network.at("podRange").or(network.at("podIpv4CidrBlock")).is_set()
}

/// The cluster's pod range, unless GKE may put a pool on another.
fn sole_range<'r, 'a>(cluster: Reader<'r, 'a>) -> Option<Reader<'r, 'a>> {
    let policy = cluster.at("ipAllocationPolicy");
    let others =
        ["additionalPodRangesConfig", "additionalIpRangesConfigs", "autoIpamConfig.enabled"];
    let is_sole = !others.into_iter().any(|other| policy.at(other).is_set());
    is_sole.then(|| policy.at("clusterIpv4CidrBlock").or(cluster.at("clusterIpv4Cidr")))
}

fn range_of<'r, 'a>(pool: Reader<'r, 'a>) -> Option<(Reader<'r, 'a>, u8)> {
    let range = if has_own_range(pool) {
        pool.at("networkConfig.podIpv4CidrBlock")
    } else {
        sole_range(pool.cluster())?
    };
    Some((range, prefix_of(range.str())?))
}

const WAYS_OUT: &str = "Use a larger range, fewer pods per node, or fewer nodes.";

fn must_fit(pool: Reader, count: Reader, nodes: u64) {
    let Some((range, prefix)) = range_of(pool) else { return };
    let block = node_block(pool);
    let room = nodes_in_pod_range(prefix, block);
    if nodes > room {
        count.report(
            format!("The pool can reach {nodes} nodes over all its zones. Each takes a /{block}, and the /{prefix} of {range} holds {room}."),
            WAYS_OUT,
        );
    }
}

/// The pools of a create request. The cluster stands for its default pool.
fn first_pools<'r, 'a>(cluster: Reader<'r, 'a>) -> impl Iterator<Item = Reader<'r, 'a>> {
    cluster.at("nodePools").items().chain([cluster])
}

fn pod_range_capacity(resource: Reader) {
    if !resource.is_cluster() {
        // The pools that share a new cluster's pod range are checked together, on the cluster.
        let is_summed = resource.is_inline() && resource.is_request() && !has_own_range(resource);
        if !is_summed {
            must_fit(
                resource,
                resource.at("initialNodeCount"),
                in_all_zones(resource, "initialNodeCount"),
            );
        }
    } else if resource.is_request()
        && !resource.is_autopilot()
        && let Some((range, prefix)) = range_of(resource)
    {
        let (mut nodes, mut addresses) = (0_u64, 0_u64);
        for pool in first_pools(resource).filter(|pool| !has_own_range(*pool)) {
            let count = in_all_zones(pool, "initialNodeCount");
            nodes = nodes.saturating_add(count);
            addresses = addresses
                .saturating_add(count.saturating_mul(nodes_in_pod_range(node_block(pool), 32)));
        }
        let room = nodes_in_pod_range(prefix, 32);
        if addresses > room {
            range.report(
                format!("The first {nodes} nodes, over all zones, take {addresses} pod addresses, and a /{prefix} has {room}. A node takes twice its pod limit, rounded up to a power of two."),
                WAYS_OUT,
            );
        }
    }
}

fn pod_range_headroom(pool: Reader) {
    let total = pool.at("autoscaling.totalMaxNodeCount");
    if total.is_set() {
        must_fit(pool, total, total.int().max(0).unsigned_abs());
    } else {
        must_fit(
            pool,
            pool.at("autoscaling.maxNodeCount"),
            in_all_zones(pool, "autoscaling.maxNodeCount"),
        );
    }
}

fn subnet_capacity(cluster: Reader) {
    let range = cluster.at("ipAllocationPolicy.nodeIpv4CidrBlock");
    if let Some(prefix) = prefix_of(range.str()).filter(|_| cluster.is_request()) {
        let nodes = first_pools(cluster)
            .map(|pool| in_all_zones(pool, "initialNodeCount"))
            .fold(0, u64::saturating_add);
        let room = nodes_in_subnet(prefix);
        if nodes > room {
            range.report(
                format!(
                    "The cluster starts with {nodes} nodes, and a /{prefix} subnet holds {room}."
                ),
                "Use a larger range.",
            );
        }
    }
}
