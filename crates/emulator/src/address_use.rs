//! How much of each address range the clusters' nodes take, for the API and for the page.

use crate::{
    links::relative,
    state::{Cluster, Lookup, World},
};
use gkeform_model::{ClusterName, json::JsonPath};
use gkeform_rules::capacity;
use ipnet::Ipv4Net;
use serde_json::Value;
use std::collections::{BTreeMap, HashMap};

/// What a range gives addresses to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Purpose {
    Nodes,
    Pods,
}

/// A range of addresses. Two clusters share one only if all these fields agree, because separate
/// networks may use the same CIDR.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Range<'a> {
    pub purpose: Purpose,
    pub subnetwork: &'a str,
    /// The name of a secondary range. Other ranges have none.
    pub name: &'a str,
    /// This is empty for a subnetwork that the emulator has not seen.
    pub cidr: &'a str,
    /// A pod range with no name, as in a routes-based cluster, belongs to that cluster alone.
    owner: Option<&'a ClusterName>,
}

/// What some nodes take of a range.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Taken {
    pub nodes: u64,
    /// From 0 to 1, or more if the nodes do not fit. `None` if the range's size is unknown.
    pub share: Option<f64>,
}

impl Taken {
    fn add(&mut self, more: Self) {
        self.nodes += more.nodes;
        if let Some(share) = more.share {
            self.share = Some(self.share.unwrap_or(0.0) + share);
        }
    }
}

/// One of a cluster's ranges, with what that cluster and all clusters take of it.
pub struct RangeUse<'a> {
    pub range: Range<'a>,
    pub own: Taken,
    pub total: Taken,
    /// The clusters on the range, this one included.
    pub clusters: &'a [&'a ClusterName],
}

/// The use of every range in the emulator.
pub struct AddressUse<'a> {
    world: &'a World,
    totals: HashMap<Range<'a>, (Taken, Vec<&'a ClusterName>)>,
}

impl<'a> AddressUse<'a> {
    pub fn of(world: &'a World) -> Self {
        let mut totals = HashMap::<_, (Taken, Vec<_>)>::new();
        for cluster in world.clusters.values() {
            for (range, taken) in all_ranges(world, cluster) {
                let (total, clusters) = totals.entry(range).or_default();
                total.add(taken);
                clusters.push(&cluster.name);
            }
        }
        Self { world, totals }
    }

    /// The ranges of one of the world's clusters, those for nodes first.
    pub fn ranges_of(&self, cluster: &'a Cluster) -> Vec<RangeUse<'_>> {
        let mut uses = Vec::new();
        for (range, own) in all_ranges(self.world, cluster) {
            let (total, clusters) = &self.totals[&range];
            uses.push(RangeUse { range, own, total: *total, clusters });
        }
        uses
    }
}

/// The API's figures for a cluster's secondary ranges. They count that cluster's nodes only.
pub struct Utilisation<'a>(HashMap<&'a str, Taken>);

impl<'a> Utilisation<'a> {
    pub fn of(cluster: &'a Cluster) -> Self {
        let mut by_cidr = HashMap::<_, Taken>::new();
        for (range, taken) in pod_ranges(cluster) {
            if range.owner.is_none() {
                by_cidr.entry(range.cidr).or_default().add(taken);
            }
        }
        Self(by_cidr)
    }

    /// The share of a range that is taken. `None` if nothing is.
    pub fn share(&self, cidr: &str) -> Option<f64> {
        let share = rounded(self.0.get(cidr)?.share?);
        (share > 0.0).then_some(share)
    }
}

/// A share to four places, as GKE gives it.
pub fn rounded(share: f64) -> f64 {
    (share * 1e4).round() / 1e4
}

fn all_ranges<'a>(world: &'a World, cluster: &'a Cluster) -> BTreeMap<Range<'a>, Taken> {
    let mut ranges = pod_ranges(cluster);
    for (pool, nodes) in pools_and_default(cluster) {
        let range = node_range(world, cluster, pool);
        let room = capacity::prefix_of(range.cidr).map_or(0, capacity::nodes_in_subnet);
        ranges.entry(range).or_default().add(Taken { nodes, share: share_of(nodes, room) });
    }
    ranges
}

/// Each pool with its nodes, and a pool with no settings and no nodes. That one puts the cluster's
/// default ranges on the list even if nothing is on them.
fn pools_and_default(cluster: &Cluster) -> impl Iterator<Item = (&Value, u64)> {
    let pools = cluster.pools.iter().map(|pool| (&*pool.body, pool.nodes()));
    pools.chain([(&Value::Null, 0)])
}

fn share_of(nodes: u64, room: u64) -> Option<f64> {
    (room > 0).then(|| nodes as f64 / room as f64)
}

fn subnetwork_of<'a>(cluster: &'a Cluster, pool: &'a Value) -> &'a str {
    let own = pool.at("networkConfig.subnetwork").as_str();
    relative(own.unwrap_or(cluster.body.str_at("networkConfig.subnetwork")))
}

fn node_range<'a>(world: &'a World, cluster: &'a Cluster, pool: &'a Value) -> Range<'a> {
    let subnetwork = subnetwork_of(cluster, pool);
    let cidr = match world.resources.lookup(subnetwork) {
        Lookup::Seen(seen) => seen.str_at("ipCidrRange"),
        // A cluster that had GKE make its subnetwork may have chosen the range.
        _ if subnetwork == subnetwork_of(cluster, &Value::Null) => {
            cluster.body.str_at("ipAllocationPolicy.nodeIpv4CidrBlock")
        }
        _ => "",
    };
    Range { purpose: Purpose::Nodes, subnetwork, name: "", cidr, owner: None }
}

fn pod_ranges(cluster: &Cluster) -> BTreeMap<Range<'_>, Taken> {
    let mut ranges = BTreeMap::<_, Taken>::new();
    for (pool, nodes) in pools_and_default(cluster) {
        let range = pod_range(cluster, pool);
        let share = share_of(nodes, room_in_pod_range(cluster, pool, range.cidr));
        ranges.entry(range).or_default().add(Taken { nodes, share });
    }
    // A loaded cluster keeps GKE's own figures until it changes, and the API goes on giving those.
    if cluster.as_loaded {
        for (pool, _) in pools_and_default(cluster) {
            let figure = if pool.is_null() {
                cluster.body.at("ipAllocationPolicy.defaultPodIpv4RangeUtilization")
            } else {
                pool.at("networkConfig.podIpv4RangeUtilization")
            };
            if let Some(share) = figure.as_f64() {
                ranges.entry(pod_range(cluster, pool)).or_default().share = Some(share);
            }
        }
    }
    ranges
}

/// The pool's own pod range, or else the cluster's.
fn pod_range<'a>(cluster: &'a Cluster, pool: &'a Value) -> Range<'a> {
    let default_name = cluster.body.str_at("ipAllocationPolicy.clusterSecondaryRangeName");
    let default_cidr = cluster.body.str_at("clusterIpv4Cidr");
    let name = pool.at("networkConfig.podRange").as_str().unwrap_or(default_name);
    let cidr = pool.at("networkConfig.podIpv4CidrBlock").as_str().unwrap_or(default_cidr);
    // The default range is in the cluster's subnetwork, wherever the pool's nodes are.
    let is_default = name == default_name && cidr == default_cidr;
    let subnetwork = subnetwork_of(cluster, if is_default { &Value::Null } else { pool });
    let owner = name.is_empty().then_some(&cluster.name);
    Range { purpose: Purpose::Pods, subnetwork, name, cidr, owner }
}

/// How many of this pool's nodes the range would hold.
fn room_in_pod_range(cluster: &Cluster, pool: &Value, cidr: &str) -> u64 {
    let Ok(range) = cidr.parse::<Ipv4Net>() else { return 0 };
    let block = block_prefix(cluster, pool);
    let mut room = capacity::nodes_in_pod_range(range.prefix_len(), block);
    // A routes-based cluster keeps its services in the last part of its pod range.
    if let Ok(services) = cluster.body.str_at("servicesIpv4Cidr").parse::<Ipv4Net>()
        && range.contains(&services)
    {
        room -= capacity::nodes_in_pod_range(services.prefix_len(), block);
    }
    room
}

/// The prefix length of the block that each of the pool's nodes takes.
fn block_prefix(cluster: &Cluster, pool: &Value) -> u8 {
    // Only a routes-based cluster has `nodeIpv4CidrSize`, and it holds for all its pools.
    let given = cluster.body.int_at("nodeIpv4CidrSize").or(pool.int_at("podIpv4CidrSize"));
    if let Some(Ok(prefix)) = given.map(u8::try_from) {
        return prefix;
    }
    let max_pods = pool.int_at("maxPodsConstraint.maxPodsPerNode");
    capacity::pod_block_prefix(max_pods.unwrap_or(capacity::DEFAULT_MAX_PODS), true)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{options::Options, reply::Request};
    use gkeform_model::ApiVersion;
    use serde_json::json;

    fn post(world: &mut World, path: &str, body: Value) {
        let request = Request { verb: "POST", path, query: "", body, disabled_rules: "" };
        let reply = world.serve(request).unwrap();
        assert_eq!(reply.status, 200, "{}", reply.body);
        world.finish_operations();
    }

    /// A world with the subnetwork `small`, a /27 whose secondary range `pods` is a /18.
    fn world() -> World {
        let mut world = World::open(&Options::default()).unwrap();
        let network = json!({"name": "vpc", "autoCreateSubnetworks": false});
        post(&mut world, "/compute/v1/projects/p/global/networks", network);
        let subnetwork = json!({
            "name": "small", "network": "projects/p/global/networks/vpc", "ipCidrRange": "10.0.0.0/27",
            "secondaryIpRanges": [{"rangeName": "pods", "ipCidrRange": "10.64.0.0/18"}],
        });
        post(&mut world, "/compute/v1/projects/p/regions/us-central1/subnetworks", subnetwork);
        world
    }

    fn create(world: &mut World, name: &str, nodes: u64, policy: Value) {
        let cluster = json!({
            "name": name, "initialNodeCount": nodes, "network": "vpc", "subnetwork": "small",
            "ipAllocationPolicy": policy,
        });
        post(world, "/v1/projects/p/locations/us-central1-a/clusters", json!({"cluster": cluster}));
    }

    fn named<'a>(world: &'a World, name: &str) -> &'a Cluster {
        world.clusters.values().find(|cluster| cluster.name.cluster == name).unwrap()
    }

    /// The cluster's own share of each of its ranges, and that of all clusters.
    fn shares(world: &World, name: &str) -> Vec<[Option<f64>; 2]> {
        let all = AddressUse::of(world);
        let uses = all.ranges_of(named(world, name));
        uses.iter().map(|it| [it.own.share.map(rounded), it.total.share.map(rounded)]).collect()
    }

    fn figure_in_api(world: &World, name: &str) -> Option<f64> {
        let view = world.cluster_view(named(world, name), ApiVersion::V1);
        view.at("ipAllocationPolicy.defaultPodIpv4RangeUtilization").as_f64()
    }

    #[test]
    fn clusters_on_one_subnetwork_and_pod_range_are_added_up() {
        let mut world = world();
        let shared = json!({"useIpAliases": true, "clusterSecondaryRangeName": "pods"});
        create(&mut world, "a", 15, shared.clone());
        create(&mut world, "b", 12, shared);
        // A /27 holds 28 nodes, and a /18 holds 64 blocks for pods.
        let (nodes, pods) = (Some(0.9643), Some(0.4219));
        assert_eq!(shares(&world, "a"), [[Some(0.5357), nodes], [Some(0.2344), pods]]);
        assert_eq!(shares(&world, "b"), [[Some(0.4286), nodes], [Some(0.1875), pods]]);
        assert_eq!(figure_in_api(&world, "a"), Some(0.2344));
    }

    #[test]
    fn separate_pod_ranges_with_one_cidr_are_not_added_up() {
        let mut world = world();
        for (name, aliases) in [("a", true), ("b", true), ("c", false), ("d", false)] {
            let policy = json!({
                "useIpAliases": aliases, "useRoutes": !aliases, "clusterIpv4CidrBlock": "10.8.0.0/19",
            });
            create(&mut world, name, 4, policy);
        }
        assert_eq!(shares(&world, "a")[1], [Some(0.125); 2]);
        assert_eq!(shares(&world, "c")[1], [Some(0.25); 2]);
    }

    #[test]
    fn a_routes_based_cluster_counts_its_nodes_and_leaves_room_for_services() {
        let mut world = world();
        create(&mut world, "a", 3, json!({"useRoutes": true}));
        // A /14 has 1,024 blocks, and services take the last 16.
        assert_eq!(shares(&world, "a")[1], [Some(rounded(3.0 / 1008.0)); 2]);
        assert_eq!(figure_in_api(&world, "a"), None);
    }

    #[test]
    fn a_pool_with_a_range_of_its_own_is_counted_there() {
        let mut world = world();
        create(
            &mut world,
            "a",
            2,
            json!({"clusterSecondaryRangeName": "pods", "useIpAliases": true}),
        );
        let range =
            json!({"createPodRange": true, "podRange": "spare", "podIpv4CidrBlock": "10.9.0.0/22"});
        let pool = json!({"name": "extra", "initialNodeCount": 3, "networkConfig": range});
        let pools = "/v1/projects/p/locations/us-central1-a/clusters/a/nodePools";
        post(&mut world, pools, json!({"nodePool": pool}));
        assert_eq!(shares(&world, "a"), [0.1786, 0.0313, 0.75].map(|share| [Some(share); 2]));
    }

    #[test]
    fn a_loaded_autopilot_cluster_agrees_with_the_api_before_and_after_a_change() {
        let mut world = world();
        let description = json!({
            "selfLink": "https://container.googleapis.com/v1/projects/p/locations/us-central1/clusters/a",
            "id": "1", "name": "a", "autopilot": {"enabled": true}, "currentNodeCount": 1,
            "currentMasterVersion": "1.35.6-gke.1250000", "clusterIpv4Cidr": "10.126.0.0/17",
            "ipAllocationPolicy": {
                "useIpAliases": true, "clusterSecondaryRangeName": "own",
                "defaultPodIpv4RangeUtilization": 0.0078,
            },
            "nodePools": [{
                "name": "default-pool", "initialNodeCount": 1, "locations": ["us-central1-a"],
                "podIpv4CidrSize": 26,
            }],
        });
        world.load(vec![description]).unwrap();
        // The emulator has not seen this cluster's subnetwork, so its share is unknown and not zero.
        assert_eq!(shares(&world, "a"), [[None; 2], [Some(0.0078); 2]]);
        assert_eq!(figure_in_api(&world, "a"), Some(0.0078));

        let name = named(&world, "a").name.clone();
        world.edit_cluster(&name, &json!({"description": "changed"})).unwrap();
        assert_eq!(shares(&world, "a")[1], [Some(0.002); 2]);
        assert_eq!(figure_in_api(&world, "a"), Some(0.002));
    }
}
