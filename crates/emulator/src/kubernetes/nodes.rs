//! The Node objects of a cluster's pools.

use crate::{
    edit::JsonEdit,
    ids,
    state::{Cluster, Pool, World},
};
use gkeform_model::{json::JsonPath, region_of};
use gkeform_rules::machines::Machine;
use heck::ToUpperCamelCase;
use serde_json::{Value, json};
use std::collections::BTreeMap;

pub const POOL_LABEL: &str = "cloud.google.com/gke-nodepool";

/// Changes whenever anything else in the object does.
const REVISION: &str = "gkeform.local/revision";

/// A cluster with more nodes shows only this many.
const MAX_NODES: usize = 1_000;

pub type ByName = BTreeMap<String, Value>;

pub fn revision(node: &Value) -> &Value {
    &node["metadata"]["annotations"][REVISION]
}

pub fn of(world: &World, cluster: &Cluster) -> ByName {
    let mut nodes = ByName::new();
    for pool in &cluster.pools {
        if world.status(cluster, Some(pool)) == "PROVISIONING" {
            continue;
        }
        for (zone, size) in &pool.sizes {
            let group = match pool.group_in(zone) {
                Some(group) => group.trim_end_matches("-grp").to_owned(),
                None => format!("gke-{}-{zone}", pool.name()),
            };
            for index in 0..*size {
                if nodes.len() == MAX_NODES {
                    return nodes;
                }
                let name = format!("{group}-{:04x}", (ids::hash(&group) % 0x8000) + index);
                nodes.insert(name.clone(), node(cluster, pool, zone, &name));
            }
        }
    }
    nodes
}

fn node(cluster: &Cluster, pool: &Pool, zone: &str, name: &str) -> Value {
    let config = &pool.body["config"];
    let (machine, image) =
        (Machine::parse(config.str_at("machineType")), config.str_at("imageType").to_lowercase());
    let architecture =
        if machine.as_ref().is_some_and(Machine::is_arm) { "arm64" } else { "amd64" };
    let system = if image.starts_with("windows") { "windows" } else { "linux" };
    let max_pods = pool.body.int_at("maxPodsConstraint.maxPodsPerNode").unwrap_or(110).to_string();
    let when = |field: &str| if config.is_true(field) { "true" } else { "" };

    let mut labels = config["labels"].as_object().cloned().unwrap_or_default();
    let own = [
        (POOL_LABEL, pool.name()),
        ("cloud.google.com/gke-accelerator", config["accelerators"][0].str_at("acceleratorType")),
        ("cloud.google.com/gke-boot-disk", config.str_at("diskType")),
        ("cloud.google.com/gke-container-runtime", "containerd"),
        ("cloud.google.com/gke-max-pods-per-node", &max_pods),
        ("cloud.google.com/gke-os-distribution", image.trim_end_matches("_containerd")),
        ("cloud.google.com/gke-preemptible", when("preemptible")),
        ("cloud.google.com/gke-spot", when("spot")),
        ("cloud.google.com/machine-family", machine.as_ref().map_or("", |machine| machine.family)),
        ("kubernetes.io/arch", architecture),
        ("kubernetes.io/hostname", name),
        ("kubernetes.io/os", system),
        ("node.kubernetes.io/instance-type", config.str_at("machineType")),
        ("topology.gke.io/zone", zone),
        ("topology.kubernetes.io/region", region_of(zone)),
        ("topology.kubernetes.io/zone", zone),
    ];
    labels.extend(
        own.into_iter()
            .filter(|(_, value)| !value.is_empty())
            .map(|(key, value)| (key.into(), value.into())),
    );
    let taint = |taint: &Value| json!({"key": taint["key"], "value": taint["value"], "effect": taint.str_at("effect").to_upper_camel_case()});
    let mut capacity = json!({"pods": max_pods});
    capacity
        .put("cpu", machine.as_ref().and_then(|machine| machine.cpus).map(|cpus| cpus.to_string()));
    capacity.put(
        "memory",
        machine.as_ref().and_then(|machine| machine.memory_mib).map(|size| format!("{size}Mi")),
    );

    let mut node = json!({
        "apiVersion": "v1",
        "kind": "Node",
        "metadata": {"name": name, "labels": labels},
        "spec": {
            "providerID": format!("gce://{}/{zone}/{name}", cluster.name.project),
            "taints": config.list_at("taints").iter().map(taint).collect::<Value>(),
        },
        "status": {
            "capacity": capacity,
            "conditions": [{"type": "Ready", "status": "True", "reason": "KubeletReady"}],
            "nodeInfo": {"kubeletVersion": format!("v{}", pool.version()), "architecture": architecture, "operatingSystem": system},
        },
    });
    node["metadata"]["annotations"] = json!({REVISION: ids::fingerprint(&node.to_string())});
    node
}
