//! A cluster's network, subnetwork and address ranges. Those that the emulator has seen are
//! checked, and any others are taken to exist.

use super::context::{FillContext, changed};
use crate::{
    edit::JsonEdit,
    ids,
    links::{compute_link, relative},
    reply::{Failure, Result},
    services,
    state::Lookup,
};
use gkeform_model::{json::JsonPath, last_segment, region_of};
use gkeform_rules::capacity;
use ipnet::Ipv4Net;
use serde_json::{Value, json};
use std::net::Ipv4Addr;

/// The range that GKE manages for the services of all clusters.
const SERVICES_START: &str = "34.118.224.0";
const POD_RANGES: &str = "ipAllocationPolicy.additionalPodRangesConfig";
const IP_RANGES: &str = "ipAllocationPolicy.additionalIpRangesConfigs";

/// The CIDR or size that a request gives under any of a range's names.
fn asked<'a>(cluster: &'a Value, range: &str) -> &'a str {
    let policy = &cluster["ipAllocationPolicy"];
    let spellings = [&policy[format!("{range}Block")], &policy[range], &cluster[range]];
    spellings.into_iter().find_map(Value::as_str).unwrap_or_default()
}

impl FillContext<'_> {
    /// For a new cluster, which GKE checks.
    pub(super) fn fill_in_and_check_network(&self, cluster: &mut Value) -> Result<()> {
        self.fill_in_links(cluster);
        self.check_links(cluster)?;
        self.fill_in_ranges(cluster)?;
        self.check_master_range(cluster)
    }

    /// For a loaded cluster, which has passed GKE's checks already.
    pub(super) fn fill_in_network(&self, cluster: &mut Value) -> Result<()> {
        self.fill_in_links(cluster);
        self.fill_in_ranges(cluster)
    }

    fn fill_in_links(&self, cluster: &mut Value) {
        let given = |field: &str| {
            let spellings = [&cluster["networkConfig"][field], &cluster[field]];
            spellings.into_iter().find_map(Value::as_str).map(|link| relative(link).to_owned())
        };
        let network = match given("network").unwrap_or_else(|| "default".into()) {
            path if path.starts_with("projects/") => path,
            name => {
                format!("projects/{}/global/networks/{}", self.name.project, last_segment(&name))
            }
        };
        let policy = &cluster["ipAllocationPolicy"];
        let made =
            policy.is_true("createSubnetwork").then(|| match policy.str_at("subnetworkName") {
                "" => format!("gke-{}-subnet-{}", self.name.cluster, short_id(cluster)),
                name => name.into(),
            });
        // An auto-mode network has a subnetwork of its own name in each region.
        let subnetwork =
            given("subnetwork").or(made).unwrap_or_else(|| last_segment(&network).into());
        for (field, path) in
            [("subnetwork", self.subnetwork_path(&network, &subnetwork)), ("network", network)]
        {
            cluster.set_at(field, last_segment(&path));
            cluster.slot("networkConfig").set_at(field, path);
        }
    }

    fn subnetwork_path(&self, network: &str, given: &str) -> String {
        match relative(given) {
            path if path.starts_with("projects/") => path.into(),
            name => {
                let (host, region) =
                    (network.split('/').nth(1).unwrap_or_default(), region_of(&self.name.location));
                format!("projects/{host}/regions/{region}/subnetworks/{}", last_segment(name))
            }
        }
    }

    fn check_links(&self, cluster: &Value) -> Result<()> {
        let [network, subnetwork] =
            ["networkConfig.network", "networkConfig.subnetwork"].map(|path| cluster.str_at(path));
        let missing = || {
            let (network, name) = (last_segment(network), last_segment(subnetwork));
            Err(Failure::invalid(format!(
                "Network \"{network}\" does not have a subnetwork \"{name}\" in this region."
            )))
        };
        let resources = &self.world.resources;
        let in_region = subnetwork.split('/').nth(3) == Some(region_of(&self.name.location));
        match (resources.lookup(network), resources.lookup(subnetwork)) {
            (Lookup::Deleted, _) => Err(Failure::invalid(format!(
                "Network \"{}\" does not exist.",
                last_segment(network)
            ))),
            _ if cluster.is_true("ipAllocationPolicy.createSubnetwork") => Ok(()),
            _ if !in_region => missing(),
            (_, Lookup::Deleted) => missing(),
            (_, Lookup::Seen(seen)) if relative(seen.str_at("network")) != network => missing(),
            (Lookup::Seen(seen), Lookup::Unseen) if !seen.is_true("autoCreateSubnetworks") => {
                missing()
            }
            _ => Ok(()),
        }
    }

    fn fill_in_ranges(&self, cluster: &mut Value) -> Result<()> {
        let routes = cluster.is_true("ipAllocationPolicy.useRoutes");
        let subnetwork = cluster.str_at("networkConfig.subnetwork");
        // The CIDR of the secondary range that `field` names, if it names one.
        let named = |field: &str, purpose: &str, size: u8, range: &str| -> Result<Option<String>> {
            let Some(name) = cluster["ipAllocationPolicy"][field].as_str() else { return Ok(None) };
            if let Some(seen) = self.named_range(cluster, subnetwork, name, purpose)? {
                return Ok(Some(seen));
            }
            match asked(cluster, range).parse::<Ipv4Net>() {
                Ok(given) => Ok(Some(given.to_string())),
                Err(_) => Ok(Some(self.allocate(cluster, "", size, name))),
            }
        };
        let size = if cluster.is_true("autopilot.enabled") { 17 } else { 14 };
        let pods = match named("clusterSecondaryRangeName", "Pod", size, "clusterIpv4Cidr")? {
            Some(cidr) => cidr,
            None => {
                self.allocate(cluster, asked(cluster, "clusterIpv4Cidr"), size, &self.name.cluster)
            }
        };
        let services = named("servicesSecondaryRangeName", "Services", 20, "servicesIpv4Cidr")?;
        let services = services.unwrap_or_else(|| match asked(cluster, "servicesIpv4Cidr") {
            "" if routes => last_block(&pods, 20),
            "" => format!("{SERVICES_START}/20"),
            size if capacity::prefix_of(size) >= Some(20) && size.starts_with('/') => {
                format!("{SERVICES_START}{size}")
            }
            range => self.allocate(cluster, range, 20, "services"),
        });
        cluster.set_at("clusterIpv4Cidr", pods.as_str());
        cluster.set_at("servicesIpv4Cidr", services.as_str());
        if cluster.is_true("enableTpu") || cluster.is_true("tpuConfig.enabled") {
            let range =
                self.allocate(cluster, cluster.str_at("tpuConfig.ipv4CidrBlock"), 20, "tpu");
            cluster.fill("tpuIpv4CidrBlock", range);
        }
        if routes {
            cluster.set_at("nodeIpv4CidrSize", 24);
            return Ok(());
        }
        cluster.fill(
            "defaultMaxPodsConstraint.maxPodsPerNode",
            capacity::DEFAULT_MAX_PODS.to_string(),
        );
        let own_range = format!("gke-{}-pods-{}", self.name.cluster, short_id(cluster));
        let policy = cluster.slot("ipAllocationPolicy");
        policy.set_at("useIpAliases", true);
        policy.fill("clusterSecondaryRangeName", own_range);
        for (field, range) in [("clusterIpv4Cidr", pods), ("servicesIpv4Cidr", services)] {
            policy.set_at(field, range.as_str());
            policy.set_at(&format!("{field}Block"), range);
        }
        Ok(())
    }

    /// The CIDR of a secondary range, if the emulator has seen its subnetwork.
    fn named_range(
        &self,
        cluster: &Value,
        subnetwork: &str,
        name: &str,
        purpose: &str,
    ) -> Result<Option<String>> {
        let Lookup::Seen(seen) = self.world.resources.lookup(subnetwork) else { return Ok(None) };
        let range =
            seen.list_at("secondaryIpRanges").iter().find(|range| range["rangeName"] == name);
        match range {
            Some(range) => Ok(Some(range.str_at("ipCidrRange").into())),
            None => Err(Failure::invalid(format!(
                "{purpose} secondary range \"{name}\" not found in network \"{}\", subnetwork \"{}\".",
                compute_link(cluster.str_at("networkConfig.network")),
                last_segment(subnetwork),
            ))),
        }
    }

    /// The ranges of the subnetworks seen in the cluster's network.
    fn ranges_in_network(&self, cluster: &Value) -> Vec<Ipv4Net> {
        let network = cluster.str_at("networkConfig.network");
        let subnetworks = self
            .world
            .resources
            .of_kind(network.split('/').nth(1).unwrap_or_default(), "subnetworks");
        let own = subnetworks.filter(|seen| relative(seen.str_at("network")) == network);
        own.flat_map(services::ranges_of).collect()
    }

    /// A CIDR as it is, or a free block of the given or the default size. The choice depends on
    /// `seed` alone, so that the same configuration gives the same cluster.
    fn allocate(&self, cluster: &Value, asked: &str, default_size: u8, seed: &str) -> String {
        if !asked.is_empty() && !asked.starts_with('/') {
            return asked.into();
        }
        let size = capacity::prefix_of(asked).unwrap_or(default_size).clamp(9, 32);
        let mut taken = self.ranges_in_network(cluster);
        let own =
            [self::asked(cluster, "clusterIpv4Cidr"), self::asked(cluster, "servicesIpv4Cidr")];
        taken.extend(
            own.iter()
                .chain([&cluster.str_at("privateClusterConfig.masterIpv4CidrBlock")])
                .filter_map(|range| range.parse::<Ipv4Net>().ok()),
        );
        // Pod ranges come from the lower half of 10.0.0.0/9 by /14s, and smaller ones from the upper.
        let (start, slots, step) = match size {
            ..=13 => (0, 1 << (size - 9), 32 - size),
            14..=17 => (1 << 18, 23, 18),
            _ => (24 << 18, 128, 14),
        };
        let first = ids::hash(seed) % slots;
        let block = |index: u64| {
            let offset = start + (((first + index) % slots) << step) as u32;
            Ipv4Net::new_assert(Ipv4Addr::from_bits(10 << 24 | offset), size)
        };
        let is_free = |block: &Ipv4Net| !taken.iter().any(|other| services::overlap(block, other));
        (0..slots).map(block).find(is_free).unwrap_or_else(|| block(0)).to_string()
    }

    fn check_master_range(&self, cluster: &Value) -> Result<()> {
        const MASTER: &str = "privateClusterConfig.masterIpv4CidrBlock";
        let Ok(range) = cluster.str_at(MASTER).parse::<Ipv4Net>() else { return Ok(()) };
        let network = cluster.at("networkConfig.network");
        let neighbours = self.world.clusters_in(&self.name.project).map(|other| &*other.body);
        let neighbours = neighbours.filter(|other| other.at("networkConfig.network") == network);
        let mut taken = neighbours
            .filter_map(|other| other.str_at(MASTER).parse().ok())
            .chain(self.ranges_in_network(cluster));
        match taken.find(|other| services::overlap(&range, other)) {
            None => Ok(()),
            Some(other) => Err(Failure::invalid(format!(
                "The given master_ipv4_cidr {range} overlaps with an existing network {other}."
            ))),
        }
    }

    pub(super) fn fill_in_extra_ranges(&self, before: &Value, cluster: &mut Value) -> Result<()> {
        if changed(before, cluster, POD_RANGES) {
            let names = cluster.at(POD_RANGES).strs_at("podRangeNames");
            for name in &names {
                self.named_range(cluster, cluster.str_at("networkConfig.subnetwork"), name, "Pod")?;
            }
            let info: Vec<Value> = names.iter().map(|name| json!({"rangeName": name})).collect();
            cluster.slot(POD_RANGES).put("podRangeInfo", info);
            cluster.drop_if_empty(POD_RANGES);
        }
        if changed(before, cluster, IP_RANGES) {
            let mut entries = cluster.list_at(IP_RANGES).to_vec();
            for entry in &mut entries {
                let subnetwork = self.subnetwork_path(
                    cluster.str_at("networkConfig.network"),
                    entry.str_at("subnetwork"),
                );
                for name in entry.strs_at("podIpv4RangeNames") {
                    self.named_range(cluster, &subnetwork, name, "Pod")?;
                }
                entry.set_at("subnetwork", subnetwork);
            }
            cluster.put(IP_RANGES, entries);
        }
        Ok(())
    }

    /// Gives a new pool its subnetwork and pod range: its own, or else the cluster's.
    pub(super) fn fill_in_pool_network(&self, cluster: &Value, pool: &mut Value) -> Result<()> {
        let name = pool.str_at("name").to_owned();
        let config = pool.slot("networkConfig");
        let subnetwork = match config["subnetwork"].as_str() {
            Some(given) => self.subnetwork_path(cluster.str_at("networkConfig.network"), given),
            None => cluster.str_at("networkConfig.subnetwork").into(),
        };
        let own_range = cluster.at("ipAllocationPolicy.clusterSecondaryRangeName");
        let (range, block) =
            (config["podRange"].clone(), config.str_at("podIpv4CidrBlock").to_owned());
        let cidr = match (config.remove_at("createPodRange"), range.as_str()) {
            (Some(_), _) => {
                config.fill("podRange", format!("gke-{name}-pods-{}", short_id(cluster)));
                self.allocate(cluster, &block, 14, &name)
            }
            (None, Some(named)) if range != *own_range => self
                .named_range(cluster, &subnetwork, named, "Pod")?
                .unwrap_or_else(|| self.allocate(cluster, &block, 14, named)),
            _ => cluster.str_at("clusterIpv4Cidr").into(),
        };
        config.put("subnetwork", subnetwork);
        if own_range.is_string() {
            config.fill("podRange", own_range.clone());
            config.set_at("podIpv4CidrBlock", cidr);
        }
        Ok(())
    }
}

fn short_id(cluster: &Value) -> String {
    cluster.str_at("id").chars().take(8).collect()
}

/// The last block of a size within a range, where a routes-based cluster keeps its services.
fn last_block(range: &str, size: u8) -> String {
    let last = range.parse::<Ipv4Net>().map_or(Ipv4Addr::UNSPECIFIED, |range| range.broadcast());
    Ipv4Net::new_assert(last, size).trunc().to_string()
}
