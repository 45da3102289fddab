//! The control plane's endpoints, in their legacy and current fields.
//!
//! Addresses come from the ranges reserved for documentation (RFC 5737) and names end in
//! `.invalid` (RFC 2606), so nothing that reads an emulated endpoint can reach a real machine.

use super::context::{FillContext, changed};
use crate::{edit::JsonEdit, ids, links::relative};
use gkeform_model::{json::JsonPath, region_of};
use serde_json::{Value, json};

const IP: &str = "controlPlaneEndpointsConfig.ipEndpointsConfig";
const DNS_NAME: &str = "controlPlaneEndpointsConfig.dnsEndpointConfig.endpoint";
const PUBLIC: &str = "privateClusterConfig.publicEndpoint";
const PRIVATE: &str = "privateClusterConfig.privateEndpoint";
const PRIVATE_ONLY: &str = "privateClusterConfig.enablePrivateEndpoint";
const PRIVATE_NODES: &str = "networkConfig.defaultEnablePrivateNodes";
const LEGACY_PRIVATE_NODES: &str = "privateClusterConfig.enablePrivateNodes";
const LEGACY_GLOBAL_ACCESS: &str = "privateClusterConfig.masterGlobalAccessConfig";
const LEGACY_NETWORKS: &str = "masterAuthorizedNetworksConfig";
const LEGACY_SUBNETWORK: &str = "privateClusterConfig.privateEndpointSubnetwork";

/// Gives the control plane addresses that depend on `seed`, and differ from those that it has.
pub fn assign_addresses(cluster: &mut Value, seed: &str) {
    let mut host = ids::hash(seed) % 250 + 2;
    if cluster.str_at(PUBLIC).ends_with(&format!(".{host}")) {
        host += 1;
    }
    cluster.set_at(PUBLIC, format!("203.0.113.{host}"));
    cluster.set_at(PRIVATE, format!("198.51.100.{host}"));
}

fn dns_name(context: &FillContext, cluster: &Value) -> String {
    let id =
        cluster.str_at("id").chars().filter(char::is_ascii_hexdigit).take(36).collect::<String>();
    format!(
        "gke-{id}-{}.{}.gke.invalid",
        ids::project_number(&context.name.project),
        context.name.location
    )
}

pub fn fill_in_new(context: &FillContext, cluster: &mut Value) {
    if cluster.is_true("privateCluster") && cluster.has("masterIpv4CidrBlock") {
        cluster.fill(LEGACY_PRIVATE_NODES, true);
        cluster.fill(
            "privateClusterConfig.masterIpv4CidrBlock",
            cluster["masterIpv4CidrBlock"].clone(),
        );
    }
    read_legacy(&Value::Null, cluster);
    assign_addresses(cluster, &context.name.to_string());
    let private_nodes = cluster.is_true(PRIVATE_NODES);
    let networks = cluster.slot(IP).slot("authorizedNetworksConfig");
    networks.fill(
        if private_nodes {
            "privateEndpointEnforcementEnabled"
        } else {
            "gcpPublicCidrsAccessEnabled"
        },
        true,
    );
    if cluster.has("privateClusterConfig.masterIpv4CidrBlock") {
        let (name, suffix) = (context.name, ids::fingerprint(&context.name.to_string()));
        let region = region_of(&name.location);
        let subnetwork = format!(
            "projects/{}/regions/{region}/subnetworks/gke-{}-{suffix}-pe-subnet",
            name.project, name.cluster
        );
        cluster.slot(IP).fill("privateEndpointSubnetwork", subnetwork);
    }
    write_legacy(context, cluster);
}

pub fn fill_in(context: &FillContext, before: &Value, cluster: &mut Value) {
    let roots =
        ["controlPlaneEndpointsConfig", "privateClusterConfig", LEGACY_NETWORKS, PRIVATE_NODES];
    if before.is_null() || !roots.iter().any(|path| changed(before, cluster, path)) {
        return;
    }
    // A cluster loaded from before the current fields existed has only the legacy ones.
    let compared = if before.has(IP) { before } else { &Value::Null };
    let sent = cluster.at(IP).clone();
    read_legacy(compared, cluster);
    if compared.is_null() && sent.is_object() {
        json_patch::merge(cluster.slot(IP), &sent);
    }
    let subnetwork = before.at(IP)["privateEndpointSubnetwork"].clone();
    cluster.slot(IP).fill("privateEndpointSubnetwork", subnetwork);
    write_legacy(context, cluster);
}

/// Carries what was written to a legacy field over to its successor.
fn read_legacy(before: &Value, cluster: &mut Value) {
    let written = |path| changed(before, cluster, path).then(|| cluster.at(path).clone());
    let nodes = written(LEGACY_PRIVATE_NODES);
    let private_only = written(PRIVATE_ONLY);
    let global = written(LEGACY_GLOBAL_ACCESS);
    let networks = written(LEGACY_NETWORKS);
    let subnetwork = written(LEGACY_SUBNETWORK);
    if let Some(nodes) = nodes {
        cluster.set_at(PRIVATE_NODES, nodes == true);
    }
    let ip = cluster.slot(IP);
    if let Some(private_only) = private_only {
        ip.set_at("enablePublicEndpoint", private_only != true);
    }
    if let Some(global) = global {
        ip.set_at("globalAccess", global.is_true("enabled"));
    }
    if let Some(networks) = networks {
        ip.put("authorizedNetworksConfig", networks);
    }
    if let Some(subnetwork) = subnetwork {
        ip.put("privateEndpointSubnetwork", subnetwork);
    }
}

/// Completes the current fields, and derives the legacy ones and `endpoint` from them.
fn write_legacy(context: &FillContext, cluster: &mut Value) {
    cluster.fill(DNS_NAME, dns_name(context, cluster));
    let [public, private, name] = [PUBLIC, PRIVATE, DNS_NAME].map(|path| cluster.at(path).clone());
    let ip = cluster.slot(IP);
    ip.fill("enabled", true);
    ip.fill("authorizedNetworksConfig", json!({}));
    let enabled = ip.is_true("enabled");
    if enabled {
        ip.fill("enablePublicEndpoint", true);
    } else {
        ip.remove_at("enablePublicEndpoint");
    }
    let is_public = ip.is_true("enablePublicEndpoint");
    ip.put("globalAccess", ip.is_true("globalAccess"));
    ip.put("publicEndpoint", is_public.then(|| public.clone()));
    ip.put("privateEndpoint", enabled.then(|| private.clone()));
    ip.put(
        "privateEndpointSubnetwork",
        relative(ip.str_at("privateEndpointSubnetwork")).to_owned(),
    );

    let ip = ip.clone();
    cluster.set_at(
        "endpoint",
        if is_public {
            public
        } else if enabled {
            private
        } else {
            name
        },
    );
    cluster.put(PRIVATE_ONLY, enabled && !is_public);
    cluster.put(LEGACY_PRIVATE_NODES, cluster.is_true(PRIVATE_NODES));
    cluster.put(LEGACY_GLOBAL_ACCESS, ip.is_true("globalAccess").then(|| json!({"enabled": true})));
    cluster.put(LEGACY_NETWORKS, ip["authorizedNetworksConfig"].clone());
    cluster.put(LEGACY_SUBNETWORK, ip["privateEndpointSubnetwork"].clone());
}

/// Replaces a loaded cluster's real addresses and name, and nothing else.
pub fn replace_real_addresses(context: &FillContext, cluster: &mut Value) {
    let private_only =
        cluster.is_true(PRIVATE_ONLY) || cluster.at(IP)["enablePublicEndpoint"] == false;
    let mut ours = json!({});
    assign_addresses(&mut ours, &context.name.to_string());
    let (public, private, name) =
        (ours.at(PUBLIC), ours.at(PRIVATE), &dns_name(context, cluster).into());
    let by_name = cluster.at(IP)["enabled"] == false;
    cluster.set_at(
        "endpoint",
        Value::clone(if by_name {
            name
        } else if private_only {
            private
        } else {
            public
        }),
    );
    let [new_public, new_private] =
        ["publicEndpoint", "privateEndpoint"].map(|field| format!("{IP}.{field}"));
    for (path, value) in [(&*new_public, public), (&new_private, private), (DNS_NAME, name)] {
        if cluster.has(path) {
            cluster.set_at(path, value.clone());
        }
    }
    cluster.set_at(PUBLIC, public.clone());
    cluster.set_at(PRIVATE, private.clone());
}
