//! Pool sizes, autoscaling and auto-provisioning.

use super::node_sources::GROUP_LIMIT;
use crate::{
    Evidence::Docs,
    Source,
    reader::Reader,
    rule::{declare_rules, source},
    sources::{OFFICIAL_CHECKS, api, report},
};
use std::collections::HashSet;

const QUOTAS: Source =
    source(Docs, "https://docs.cloud.google.com/kubernetes-engine/quotas", "2026-10-22");

declare_rules! {
    /// A pool starts with at most 1,000 nodes in each zone, or 2,000 TPU nodes.
    pool_size: Resource, Refused, [QUOTAS];
    /// A pool's autoscaling maximum is at most 2,000 nodes in each zone.
    autoscaling_ceiling: Pool, Mistake, [GROUP_LIMIT, QUOTAS];
    /// Without TPUs, a pool's autoscaling maximum is at most 1,000 in each zone. Google's quota
    /// page says so, but GKE's autoscaler allows more.
    autoscaling_quota in autoscaling_ceiling: Pool, Doubtful, [QUOTAS];
    /// An autoscaled pool has a maximum.
    autoscaling_maximum: Pool, Refused,
        [report!(module "pull/1554", "2023-02-02")];
    /// An autoscaling minimum is no greater than its maximum.
    autoscaling_order: Pool, Refused, [api("NodePoolAutoscaling.minNodeCount")];
    /// Autoscaling limits are either per zone or in total.
    autoscaling_kinds: Pool, Refused, [api("NodePoolAutoscaling.totalMaxNodeCount")];
    /// Auto-provisioning on a Standard cluster has limits for `cpu` and `memory`.
    autoprovisioning_limits: Cluster, Refused, [report!(provider "issues/24232", "2025-09-01")];
    /// A resource limit has a maximum of at least 1.
    resource_limit: Cluster, Refused, [OFFICIAL_CHECKS];
    /// A resource limit's minimum is no greater than its maximum.
    resource_limit_order in resource_limit: Cluster, Mistake, [api("ResourceLimit.minimum and ResourceLimit.maximum")];
    /// A resource has one limit.
    resource_limit_unique in resource_limit: Cluster, Doubtful, [];
    /// A limit is for `cpu`, `memory`, or an accelerator by Compute Engine's name for it.
    resource_limit_name in resource_limit_type: Cluster, Refused,
        [report!(provider "issues/11589", "2022-04-26"), api("ResourceLimit.resourceType")];
    /// A limit's accelerator is a TPU or one of NVIDIA's. Google may have added others.
    resource_limit_type: Cluster, Doubtful, [];
    /// Network tags for auto-provisioned pools need auto-provisioning or Autopilot.
    autoprovisioning_tags: Cluster, Mistake, [OFFICIAL_CHECKS];
}

/// The most nodes that an instance group holds. A pool has one group in each zone.
const LARGEST_GROUP: i64 = 2000;

/// The nodes that a pool's quota allows in each zone.
fn quota(pool: Reader) -> i64 {
    let is_tpu = pool.at("config").machine().is_some_and(|machine| machine.is_tpu());
    if is_tpu { LARGEST_GROUP } else { 1000 }
}

fn limit_zone(count: Reader, most: i64) {
    if count.int() > most {
        count.report(
            format!(
                "{count} is {}. It counts nodes in each zone, where a pool can have {most}.",
                count.int()
            ),
            "Lower it, and spread the nodes over more zones or pools.",
        );
    }
}

fn pool_size(resource: Reader) {
    limit_zone(resource.at("initialNodeCount"), quota(resource));
}

fn autoscaling_ceiling(pool: Reader) {
    limit_zone(pool.at("autoscaling.maxNodeCount"), LARGEST_GROUP);
}

fn autoscaling_quota(pool: Reader) {
    let most = pool.at("autoscaling.maxNodeCount");
    if most.int() <= LARGEST_GROUP {
        limit_zone(most, quota(pool));
    }
}

fn autoscaling_maximum(pool: Reader) {
    let limits = pool.at("autoscaling");
    let (per_zone, total) = (limits.at("maxNodeCount"), limits.at("totalMaxNodeCount"));
    if limits.at("enabled").on() && !per_zone.is_set() && !total.is_set() {
        limits.refuse(
            "The pool is autoscaled, and has no maximum.",
            format!("Set {per_zone} or {total} to 1 or more."),
            "Node_pool_autoscaling.max_node_count and node_pool_autoscaling.total_max_node_count cannot be both set to zero.",
        );
    }
}

fn autoscaling_order(pool: Reader) {
    let limits = pool.at("autoscaling");
    for (least, most) in pool
        .separately([("minNodeCount", "maxNodeCount"), ("totalMinNodeCount", "totalMaxNodeCount")])
    {
        limits.at(least).must_not_exceed(limits.at(most));
    }
}

fn autoscaling_kinds(pool: Reader) {
    let limits = pool.at("autoscaling");
    let per_zone = limits.at("maxNodeCount").or(limits.at("minNodeCount"));
    let total = limits.at("totalMaxNodeCount").or(limits.at("totalMinNodeCount"));
    if per_zone.is_set() && total.is_set() {
        total.report(
            format!("{total} counts the whole pool, and {per_zone} counts each zone."),
            "GKE takes one kind of limit. Remove the other.",
        );
    }
}

fn autoprovisioning_limits(cluster: Reader) {
    let autoscaling = cluster.at("autoscaling");
    if !autoscaling.at("enableNodeAutoprovisioning").on() || cluster.is_autopilot() {
        return;
    }
    let limits = autoscaling.at("resourceLimits");
    limits.count();
    let given: Vec<_> = limits.items().map(|limit| limit.at("resourceType").str()).collect();
    let missing: Vec<_> =
        ["cpu", "memory"].into_iter().filter(|kind| !given.contains(kind)).collect();
    if !missing.is_empty() {
        let both = missing.join(" and ");
        limits.refuse(
            format!("Auto-provisioning needs a limit for {both}."),
            format!("Add {limits} with a maximum for {both}."),
            format!(
                "Resource limits for {} must be specified when enabling node autoprovisioning.",
                missing.join(", ")
            ),
        );
    }
}

fn resource_limits<'r, 'a>(cluster: Reader<'r, 'a>) -> impl Iterator<Item = Reader<'r, 'a>> {
    cluster.at("autoscaling.resourceLimits").each()
}

fn resource_limit(cluster: Reader) {
    for limit in resource_limits(cluster) {
        let most = limit.at("maximum");
        if most.int() == 0 {
            most.report(
                format!("The limit for {:?} has no maximum.", limit.at("resourceType").str()),
                format!("Set {most} to 1 or more."),
            );
        }
    }
}

fn resource_limit_order(cluster: Reader) {
    for limit in resource_limits(cluster).filter(|limit| limit.at("maximum").is_set()) {
        limit.at("minimum").must_not_exceed(limit.at("maximum"));
    }
}

fn resource_limit_unique(cluster: Reader) {
    let mut seen = HashSet::new();
    for kind in resource_limits(cluster).map(|limit| limit.at("resourceType")) {
        if !seen.insert(kind.str()) {
            kind.report(format!("{:?} has two limits.", kind.str()), "Keep one.");
        }
    }
}

const RESOURCES: &str = "Use cpu, memory or an accelerator type such as nvidia-l4.";

fn is_known_resource(name: &str) -> bool {
    matches!(name, "cpu" | "memory") || name.starts_with("nvidia-") || name.starts_with("tpu")
}

/// Whether the name has the form of an accelerator type: a maker and a model, with a hyphen between.
fn could_be_accelerator(name: &str) -> bool {
    name.contains('-') && !name.contains('/')
}

fn resource_limit_name(cluster: Reader) {
    for kind in resource_limits(cluster).map(|limit| limit.at("resourceType")) {
        let name = kind.str();
        if !is_known_resource(name) && !could_be_accelerator(name) {
            kind.refuse(
                format!("{name:?} is not a resource that GKE limits."),
                RESOURCES,
                format!("Invalid resource: {name}."),
            );
        }
    }
}

fn resource_limit_type(cluster: Reader) {
    for kind in resource_limits(cluster).map(|limit| limit.at("resourceType")) {
        let name = kind.str();
        if !is_known_resource(name) && could_be_accelerator(name) {
            kind.report(
                format!("{name:?} is not a resource that this version of gkeform knows."),
                RESOURCES,
            );
        }
    }
}

fn autoprovisioning_tags(cluster: Reader) {
    let tags = cluster.at("nodePoolAutoConfig.networkTags.tags");
    let by_class = cluster.at("autoscaling.defaultComputeClassConfig.enabled");
    if tags.is_newly_set() && !cluster.is_autopilot() && !by_class.on() {
        tags.needs(cluster.at("autoscaling.enableNodeAutoprovisioning"));
    }
}
