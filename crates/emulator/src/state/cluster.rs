//! What is kept of a cluster and its pools.

use super::{authority::Authority, body::Body};
use crate::{
    releases::version_at,
    reply::{Failure, Result},
};
use gkeform_model::{ClusterName, Version, json::JsonPath, last_segment};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;

/// The number of nodes in each zone.
pub type Sizes = BTreeMap<String, u64>;

/// The loopback ports of a cluster's Kubernetes API server.
#[derive(Clone, Copy)]
pub struct Ports {
    pub ip: u16,
    pub dns: u16,
}

#[derive(Serialize, Deserialize)]
pub struct Cluster {
    pub name: ClusterName,
    /// The v1beta1 `Cluster`, without its pools and what is derived from them.
    pub body: Body,
    /// Stored one by one, so that a write costs the same however many there are.
    #[serde(skip)]
    pub pools: Vec<Pool>,
    pub authority: Authority,
    /// It was loaded and has not changed since, so it keeps the derived values that it came with.
    pub as_loaded: bool,
    /// An IP rotation has been started and not completed.
    pub rotating: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Pool {
    /// Pools are listed in the order of their creation.
    pub rank: u64,
    /// The v1beta1 `NodePool`.
    pub body: Body,
    pub sizes: Sizes,
    /// How often its nodes have been recreated.
    #[serde(default)]
    pub recreations: u64,
}

impl Cluster {
    pub fn new(name: ClusterName, body: Value, authority: Authority) -> Self {
        let body = body.into();
        Self { name, body, pools: Vec::new(), authority, as_loaded: false, rotating: false }
    }

    /// A copy to read once. What it parses goes with it, and this cluster stays as small as it is.
    pub fn copy(&self) -> Self {
        let copy_of =
            |pool: &Pool| Pool { body: pool.body.copy(), sizes: pool.sizes.clone(), ..*pool };
        Self {
            name: self.name.clone(),
            body: self.body.copy(),
            pools: self.pools.iter().map(copy_of).collect(),
            authority: self.authority.clone(),
            ..*self
        }
    }

    pub fn is_autopilot(&self) -> bool {
        self.body.is_true("autopilot.enabled")
    }

    pub fn has_ip_endpoints(&self) -> bool {
        self.body.at("controlPlaneEndpointsConfig.ipEndpointsConfig.enabled") != false
    }

    pub fn has_open_dns_endpoint(&self) -> bool {
        self.body.is_true("controlPlaneEndpointsConfig.dnsEndpointConfig.allowExternalTraffic")
    }

    pub fn require_standard(&self) -> Result<()> {
        if self.is_autopilot() {
            return Err(Failure::invalid("Autopilot node pools cannot be accessed or modified."));
        }
        Ok(())
    }

    pub fn pool(&self, name: &str) -> Result<&Pool> {
        let missing = || Failure::not_found(format!("Not found: node pool \"{name}\" not found."));
        self.pools.iter().find(|pool| pool.name() == name).ok_or_else(missing)
    }

    /// Adds a pool with `initialNodeCount` nodes in each of its zones.
    pub fn add_pool(&mut self, body: Value) -> &mut Pool {
        let each = initial_size(&body);
        let sizes = body.strs_at("locations").into_iter().map(|zone| (zone.into(), each)).collect();
        let rank = self.pools.last().map_or(0, |last| last.rank + 1);
        self.pools.push_mut(Pool { rank, body: body.into(), sizes, recreations: 0 })
    }

    pub fn nodes(&self) -> u64 {
        self.pools.iter().map(Pool::nodes).sum()
    }

    /// `body` with this cluster's pools in it, as the rules want it.
    pub fn with_pools(&self, body: &Value) -> Value {
        let mut whole = body.clone();
        if !self.pools.is_empty() {
            whole["nodePools"] = self.pools.iter().map(|pool| pool.body.clone()).collect();
        }
        whole
    }

    /// Sets `currentNodeVersion` to that of the oldest pool. With no pools it keeps its value.
    pub fn note_node_version(&mut self) {
        if let Some(oldest) = self.pools.iter().map(Pool::version).min() {
            self.body.set_at("currentNodeVersion", oldest.to_string());
        }
    }

    pub fn version(&self) -> Version {
        version_at(&self.body, "currentMasterVersion")
    }
}

impl Pool {
    pub fn name(&self) -> &str {
        self.body["name"].as_str().unwrap_or_default()
    }

    pub fn nodes(&self) -> u64 {
        self.sizes.values().sum()
    }

    pub fn version(&self) -> Version {
        version_at(&self.body, "version")
    }

    /// The name of this pool's instance group in a zone.
    pub fn group_in(&self, zone: &str) -> Option<&str> {
        let mut urls = self.body["instanceGroupUrls"].as_array()?.iter().filter_map(Value::as_str);
        urls.find(|url| url.rsplit('/').nth(2) == Some(zone)).map(last_segment)
    }

    pub fn remove_all_nodes(&mut self) {
        self.sizes.values_mut().for_each(|size| *size = 0);
    }

    /// The sizes that put `nodes` into this pool's zones as evenly as they go.
    pub fn spread(&self, nodes: u64) -> Sizes {
        let zones = self.sizes.len() as u64;
        let share = |index| nodes / zones + u64::from(index < nodes % zones);
        self.sizes.keys().zip(0..).map(|(zone, index)| (zone.clone(), share(index))).collect()
    }
}

fn initial_size(pool: &Value) -> u64 {
    pool.int_at("initialNodeCount").and_then(|count| count.try_into().ok()).unwrap_or(0)
}
