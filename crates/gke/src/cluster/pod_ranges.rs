//! A cluster's additional pod ranges. GKE lets one go only once no pool uses it.

use gkeform_model::{json::JsonPath, last_segment};
use gkeform_value::{Diagnostic, Value};
use serde_json::Value as Json;

const OF_OWN_SUBNET: &str = "ip_allocation_policy.additional_pod_ranges_config";
const OF_OTHER_SUBNETS: &str = "ip_allocation_policy.additional_ip_ranges_config";
const POD_RANGE: &str = "network_config.pod_range";

/// One additional range. Its name is unique only within its subnet.
#[derive(Clone, PartialEq, Eq)]
pub struct PodRange {
    /// Its name.
    pub name: String,
    /// The name of its subnet.
    subnet: String,
    /// Whether that is the cluster's own, which a pool need not name.
    is_in_own_subnet: bool,
}

impl PodRange {
    /// `subnet` is the pool's name or link for it, or empty.
    fn is_of_pool(&self, name: &str, subnet: &str) -> bool {
        let is_in_subnet = if subnet.is_empty() {
            self.is_in_own_subnet
        } else {
            last_segment(subnet) == self.subnet
        };
        self.name == name && is_in_subnet
    }
}

fn subnet_of(block: &Value) -> &str {
    last_segment(block.get("subnetwork").as_str().unwrap_or_default())
}

fn own_names(cluster: &Value) -> &Value {
    cluster.get_nested(OF_OWN_SUBNET).first().get("pod_range_names")
}

/// The ranges that `prior` has, and `planned` is known to lack.
pub fn removed(prior: &Value, planned: &Value) -> Vec<PodRange> {
    if [OF_OWN_SUBNET, OF_OTHER_SUBNETS].iter().any(|it| !planned.get_nested(it).is_wholly_known())
    {
        return Vec::new();
    }
    let all_in = |cluster: &Value| {
        let range = |name: &str, block: &Value, is_in_own_subnet| PodRange {
            name: name.into(),
            subnet: subnet_of(block).into(),
            is_in_own_subnet,
        };
        let mut all =
            Vec::from_iter(own_names(cluster).strs().map(|name| range(name, prior, true)));
        for block in cluster.get_nested(OF_OTHER_SUBNETS).items() {
            all.extend(
                block.get("pod_ipv4_range_names").strs().map(|name| range(name, block, false)),
            );
        }
        all
    };
    let (mut ranges, kept) = (all_in(prior), all_in(planned));
    ranges.retain(|range| !kept.contains(range));
    ranges
}

/// Those of `ranges` that a pool of the API's `cluster` uses.
pub fn in_use(cluster: &Json, ranges: &[PodRange]) -> Vec<PodRange> {
    let networks = || cluster.list_at("nodePools").iter().map(|pool| &pool["networkConfig"]);
    let is_used = |range: &&PodRange| {
        networks().any(|it| range.is_of_pool(it.str_at("podRange"), it.str_at("subnetwork")))
    };
    ranges.iter().filter(is_used).cloned().collect()
}

/// Adds these `ranges` of `prior` to a `cluster` that lacks them.
pub fn keep(prior: &Value, ranges: &[PodRange], cluster: &mut Value) {
    let with_name = |names: &Value, name: &str| Value::from_iter(names.strs().chain([name]));
    for range in ranges {
        if range.is_in_own_subnet {
            let block =
                Value::Null.with("pod_range_names", with_name(own_names(cluster), &range.name));
            cluster.set_nested(OF_OWN_SUBNET, Value::one_block(block));
            continue;
        }
        let mut subnets = cluster.get_nested(OF_OTHER_SUBNETS).items().to_vec();
        let is_its_subnet = |block: &Value| subnet_of(block) == range.subnet;
        if !subnets.iter().any(is_its_subnet) {
            let old =
                prior.get_nested(OF_OTHER_SUBNETS).items().iter().find(|it| is_its_subnet(it));
            subnets.extend(old.map(|it| it.clone().with("pod_ipv4_range_names", Value::Null)));
        }
        for block in subnets.iter_mut().filter(|it| is_its_subnet(it)) {
            block.set(
                "pod_ipv4_range_names",
                with_name(block.get("pod_ipv4_range_names"), &range.name),
            );
        }
        cluster.set_nested(OF_OTHER_SUBNETS, Value::List(subnets));
    }
}

/// `cluster`, with the ranges of `other`.
pub fn with_those_of(other: &Value, mut cluster: Value) -> Value {
    for path in [OF_OWN_SUBNET, OF_OTHER_SUBNETS] {
        cluster.set_nested(path, other.get_nested(path).clone());
    }
    cluster
}

/// The error for a `planned` pool that is to be on a range which its cluster gives up, or may be.
/// Those that are `in_use` stay for a while, and GKE may pick one for a new pool that names none.
pub fn check_pool(
    config: &Value,
    planned: &Value,
    removed: &[PodRange],
    in_use: &[PodRange],
) -> Option<Diagnostic> {
    let subnet = planned.get_nested("network_config.subnetwork").as_str().unwrap_or_default();
    let (verb, range) = match planned.get_nested(POD_RANGE) {
        Value::String(name) => ("is to be", removed.iter().find(|it| it.is_of_pool(name, subnet))?),
        Value::Unknown if config.get_nested(POD_RANGE).is_null() => ("may be put", in_use.first()?),
        _ => return None,
    };
    let summary = format!(
        "This pool {verb} on pod range `{}`, which the plan removes from its cluster",
        range.name
    );
    Some(Diagnostic::error(summary).at("network_config").detail(
        "GKE removes a range only once no pool uses it. Keep the range among the cluster's \
         additional pod ranges, or set this pool's `pod_range` to a range that stays.",
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn a_range_is_known_by_its_subnet_and_its_name() {
        let cluster = |subnets: &[&str]| {
            let block = |it| json!({"subnetwork": format!("projects/p/subnetworks/{it}"), "pod_ipv4_range_names": ["pods"]});
            let policy =
                json!([{"additional_ip_ranges_config": Vec::from_iter(subnets.iter().map(block))}]);
            Value::from(&json!({"subnetwork": "own", "ip_allocation_policy": policy}))
        };
        let (prior, mut planned) = (cluster(&["a", "b"]), cluster(&["a"]));
        let ranges = removed(&prior, &planned);
        for (subnet, is_used) in [("", false), ("own", false), ("a", false), ("x/b", true)] {
            let live = json!({"nodePools": [{"networkConfig": {"podRange": "pods", "subnetwork": subnet}}]});
            assert_eq!(in_use(&live, &ranges).len(), usize::from(is_used), "{subnet}");
        }
        keep(&prior, &ranges, &mut planned);
        assert_eq!(planned, prior);
    }
}
