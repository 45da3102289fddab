//! Clusters and pools as the API shows them, with the values derived from their state.

use crate::{
    address_use::Utilisation,
    edit::JsonEdit,
    links,
    state::{Cluster, Pool, World},
};
use gkeform_model::{ApiVersion, json::JsonPath};
use serde_json::{Value, json};

/// The fields that lead to the Kubernetes API server, when there is one, as does `endpoint`.
const DNS_NAME: &str = "controlPlaneEndpointsConfig.dnsEndpointConfig.endpoint";
const ADDRESSES: [&str; 4] = [
    "controlPlaneEndpointsConfig.ipEndpointsConfig.privateEndpoint",
    "controlPlaneEndpointsConfig.ipEndpointsConfig.publicEndpoint",
    "privateClusterConfig.privateEndpoint",
    "privateClusterConfig.publicEndpoint",
];

impl World {
    pub fn cluster_view(&self, cluster: &Cluster, version: ApiVersion) -> Value {
        let mut view = cluster.body.clone();
        view.set_at("selfLink", links::cluster_link(&cluster.name, version));
        view.put("status", self.status(cluster, None));
        let pools = self.pool_views(cluster, &cluster.pools, version);
        if !cluster.as_loaded {
            let groups = pools.iter().flat_map(|pool| pool.list_at("instanceGroupUrls"));
            view.put("instanceGroupUrls", groups.cloned().collect::<Value>());
            view.put("nodeConfig", pools.first().map(|pool| pool["config"].clone()));
            view.put("currentNodeCount", cluster.nodes());
            let share = Utilisation::of(cluster).share(cluster.body.str_at("clusterIpv4Cidr"));
            view.put("ipAllocationPolicy.defaultPodIpv4RangeUtilization", share);
        }
        view.put("nodePools", pools);
        if let Some(ports) = self.kubernetes_ports.get(&cluster.name) {
            view.set_at("masterAuth.clusterCaCertificate", cluster.authority.encoded());
            let main = if cluster.has_ip_endpoints() { ports.ip } else { ports.dns };
            let fields = ADDRESSES.map(|path| (path, ports.ip)).into_iter();
            let fields = fields.chain([(DNS_NAME, ports.dns), ("endpoint", main)]);
            for (path, port) in fields.filter(|(path, _)| cluster.body.has(path)) {
                view.set_at(path, format!("127.0.0.1:{port}"));
            }
        }
        view
    }

    pub(super) fn pool_views(
        &self,
        cluster: &Cluster,
        pools: &[Pool],
        version: ApiVersion,
    ) -> Vec<Value> {
        let (utilisation, parent) =
            (Utilisation::of(cluster), links::cluster_link(&cluster.name, version));
        let view = |pool: &Pool| {
            let mut view = pool.body.clone();
            view.set_at("selfLink", format!("{parent}/nodePools/{}", pool.name()));
            view.put("status", self.status(cluster, Some(pool)));
            if !cluster.as_loaded {
                let share = utilisation.share(pool.body.str_at("networkConfig.podIpv4CidrBlock"));
                view.put("networkConfig.podIpv4RangeUtilization", share);
            }
            view
        };
        pools.iter().map(view).collect()
    }
}

/// A list reply, which has no field at all when there is nothing to list.
pub fn list(field: &str, items: Vec<Value>) -> Value {
    let mut reply = json!({});
    reply.put(field, items);
    reply
}
