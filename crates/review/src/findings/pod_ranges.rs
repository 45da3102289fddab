//! Whether each pod range holds the nodes that run at the peak of an apply.

use super::peaks::Extra;
use crate::{
    checks,
    clusters::Cluster,
    options::SUBNETWORK,
    outcome::{Outcome, Pool},
    report::Finding,
    words,
};
use gkeform_gke::{Count, EventKind, Fate, common::skips_pools};
use gkeform_model::last_segment;
use gkeform_rules::capacity::{DEFAULT_MAX_PODS, nodes_in_pod_range, pod_block_prefix, prefix_of};
use gkeform_value::{
    Path, ReadError, Value,
    plan::{Action, Plan},
};
use std::collections::{BTreeMap, HashMap, HashSet};

/// The secondary ranges of the plan's subnetworks.
pub struct Subnetworks {
    /// The addresses of the ranges of each name: in the subnetwork of a name, and in any.
    ranges: HashMap<(String, Option<String>), HashSet<String>>,
}

impl Subnetworks {
    pub fn of(plan: &Plan) -> Result<Self, ReadError> {
        let planned = plan.resource_changes.iter().filter(|it| it.type_name == SUBNETWORK);
        let addresses: HashSet<&str> = planned.clone().map(|it| it.address.as_str()).collect();
        let others = plan
            .prior_state
            .iter()
            .filter(|it| it.type_name == SUBNETWORK && !addresses.contains(it.address.as_str()));
        let mut ranges = HashMap::<_, HashSet<String>>::new();
        for subnetwork in planned.map(|it| it.after()).chain(others.map(|it| it.attributes.value()))
        {
            let subnetwork = subnetwork?;
            let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
            for range in subnetwork.get("secondary_ip_range").items() {
                for owner in [Some(text(subnetwork.get("name"))), None] {
                    let known = ranges.entry((text(range.get("range_name")), owner)).or_default();
                    known.insert(text(range.get("ip_cidr_range")));
                }
            }
        }
        Ok(Self { ranges })
    }

    /// The addresses of the range with this name in the cluster's subnetwork, unless several fit.
    fn find(&self, name: &str, cluster: &Cluster) -> Option<&str> {
        let own = cluster.setting("subnetwork").as_nonempty_str().map(last_segment);
        let fitting = self.ranges.get(&(name.into(), own.map(String::from)))?;
        fitting.iter().next().filter(|_| fitting.len() == 1).map(String::as_str)
    }
}

/// The addresses that the pools on one range take.
#[derive(Default)]
struct Demand<'a> {
    /// When the apply has ended.
    lasting: Count,
    /// By the pools that stay, at their largest, and by those that go only after others have come.
    base: Count,
    /// By each pool's extra nodes.
    extras: Vec<Count>,
    /// A pool that needs more than it has now.
    needy: Option<&'a Pool<'a>>,
}

pub fn find(outcome: &Outcome, extras: &[Extra], subnetworks: &Subnetworks) -> Vec<Finding> {
    let cluster = outcome.cluster;
    let grows = |pool: &Pool| pool.events().iter().any(|event| event.kind == EventKind::Booted);
    let pools = || {
        outcome
            .old_pools
            .values()
            .chain(&outcome.new_pools)
            .filter(|pool| *pool.fate() != Fate::Throwaway)
    };
    if extras.is_empty() && !pools().any(grows) {
        return Vec::new();
    }
    let mut demands = BTreeMap::<&str, Demand>::new();
    let has_successor = extras.iter().any(|extra| extra.is_successor);
    for pool in pools() {
        let Some(range) = range_of(pool, cluster, subnetworks) else { continue };
        let (demand, each) = (demands.entry(range).or_default(), addresses_per_node(pool, cluster));
        let goes_first = pool.resource().is_some_and(|it| it.action() == Action::DeleteThenCreate);
        let nodes = if pool.may_be_lost() && (goes_first || !has_successor) {
            pool.final_nodes()
        } else {
            pool.size.total().max(pool.final_nodes())
        };
        demand.base = demand.base + pool.shown(nodes).times(each);
        demand.lasting = demand.lasting + pool.shown(pool.final_nodes()).times(each);
        demand.needy = demand.needy.or(grows(pool).then_some(pool));
    }
    let mut unknown_ranges = Vec::new();
    for extra in extras {
        let Some(demand) =
            range_of(extra.pool, cluster, subnetworks).and_then(|it| demands.get_mut(it))
        else {
            unknown_ranges.push(extra.pool);
            continue;
        };
        let addresses = extra.nodes.times(addresses_per_node(extra.pool, cluster));
        demand.extras.push(if extra.is_successor { Count::ZERO } else { addresses });
        demand.needy = Some(extra.pool);
    }
    // Pools that nothing lists may be on any range.
    let is_listed = cluster.is_new
        || !cluster.described.is_null()
        || (!cluster.state.is_null() && !skips_pools(&cluster.state));
    let mut findings: Vec<Finding> = demands
        .iter()
        .filter_map(|(range, demand)| judge(range, demand, is_listed, cluster))
        .collect();
    if let Some(owner) = unknown_ranges.first().and_then(|pool| pool.owner) {
        let message = format!(
            "whether the pod range holds the extra nodes ({})",
            words::cluster(&cluster.name)
        );
        findings.push(
            Finding::new(&checks::NOT_CHECKED, message)
                .at(owner.address(), &Path::root())
                .detail("The plan does not have the size of that range, or of the pools on it."),
        );
    }
    findings
}

fn judge(range: &str, demand: &Demand, is_listed: bool, cluster: &Cluster) -> Option<Finding> {
    let (pool, room) = (demand.needy?, nodes_in_pod_range(prefix_of(range)?, 32));
    // The engine changes pools side by side, but GKE may take them one at a time.
    let largest = demand.extras.iter().map(|extra| extra.least).max().unwrap_or(0);
    let all_at_once = demand.base + demand.extras.iter().copied().sum();
    let least = demand.base.least.saturating_add(largest).max(demand.lasting.least);
    let needed = Count { least, most: all_at_once.most.filter(|_| is_listed) };
    let (check, verdict) = if least > room {
        (&checks::POD_RANGE_FULL, "is too small")
    } else if demand.extras.is_empty() {
        return None;
    } else if needed.most.is_some_and(|most| most <= room) {
        (&checks::POD_RANGE_HOLDS, "has room")
    } else if needed.most.is_some() {
        (&checks::POD_RANGE_FULL, "may be too small")
    } else {
        (&checks::NOT_CHECKED, "may or may not have room")
    };
    let amount = match needed.most {
        Some(most) if most == least => most.to_string(),
        Some(most) => format!("{least} to {most}"),
        None => format!("at least {least}"),
    };
    let message = format!(
        "pod range `{range}` {verdict}: at the peak, nodes take {amount} of its {room} addresses ({})",
        words::cluster(&cluster.name)
    );
    let mut finding = Finding::new(check, message).at(pool.owner?.address(), &pool.path());
    if finding.is(&checks::POD_RANGE_FULL) {
        finding.is_certain = least > room;
        finding = finding.detail(
            "GKE cannot start a node that gets no block of addresses. Add a pod range, or run \
             fewer nodes at once: an upgrade with `max_surge = 0` and `max_unavailable = 1` needs \
             no extra node.",
        );
    }
    Some(finding)
}

/// The addresses of the pool's pod range, such as `10.4.0.0/14`.
fn range_of<'a>(
    pool: &Pool<'a>,
    cluster: &'a Cluster,
    subnetworks: &'a Subnetworks,
) -> Option<&'a str> {
    if pool.after.is_null() || cluster.setting("enable_autopilot").is_true() {
        return None;
    }
    let setting = |path| pool.after.get_nested(path).as_nonempty_str();
    let of_cluster = |path| cluster.setting(path).as_nonempty_str();
    // A size alone, as in `/20`, asks GKE for a range of the pool's own, which no other shares.
    if let Some(range) = setting("network_config.pod_ipv4_cidr_block") {
        return Some(range).filter(|range| !range.starts_with('/'));
    }
    let default_name = of_cluster("ip_allocation_policy.cluster_secondary_range_name");
    match setting("network_config.pod_range") {
        _ if pool.after.get_nested("network_config.create_pod_range").is_true() => None,
        Some(name) if Some(name) != default_name => subnetworks.find(name, cluster),
        // With further ranges, GKE chooses among them for a new pool.
        None if !cluster
            .setting("ip_allocation_policy.additional_pod_ranges_config")
            .items()
            .is_empty() =>
        {
            None
        }
        _ => of_cluster("ip_allocation_policy.cluster_ipv4_cidr_block")
            .or(of_cluster("cluster_ipv4_cidr"))
            .or_else(|| subnetworks.find(default_name?, cluster)),
    }
}

fn addresses_per_node(pool: &Pool, cluster: &Cluster) -> u64 {
    let positive = |value: &Value| value.as_i64().filter(|pods| *pods > 0);
    let pods = positive(pool.after.get("max_pods_per_node"))
        .or(positive(cluster.setting("default_max_pods_per_node")));
    let is_tight =
        pool.after.get_nested("network_config.pod_cidr_overprovision_config.disabled").as_bool();
    let is_tight = is_tight.unwrap_or(
        cluster.setting("ip_allocation_policy.pod_cidr_overprovision_config.disabled").is_true(),
    );
    nodes_in_pod_range(pod_block_prefix(pods.unwrap_or(DEFAULT_MAX_PODS), !is_tight), 32)
}
