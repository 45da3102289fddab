//! Who can reach the control plane, and private nodes.
//!
//! The official arguments keep the names of deprecated API fields. They are stored in the fields
//! that took their place.

use super::IMPLIED;
use crate::gke::{
    mapping::Dig,
    table::{Call, Draft, Order, Place, Setting, Source, builder::Builder, spelling},
};
use gkeform_model::json::JsonPath;
use gkeform_value::Value;
use serde_json::{Value as Json, json};

const IP: &str = "controlPlaneEndpointsConfig.ipEndpointsConfig";

pub fn rows(t: &mut Builder) {
    let ip = |name: &str| format!("{IP}.{name}");
    t.exclude(&ip("authorizedNetworksConfig.enabled"), IMPLIED);
    t.field("master_authorized_networks_config", &ip("authorizedNetworksConfig")).switch("enabled");
    t.within("master_authorized_networks_config", |t| {
        t.at("cidr_blocks").set().resets();
        t.at("cidr_blocks.cidr_block").required();
        t.at("cidr_blocks.display_name").resets();
    });

    t.at("private_cluster_config").always();
    t.at("private_cluster_config.master_ipv4_cidr_block").replaces();
    t.at("private_cluster_config.peering_name").output();
    t.field(
        "private_cluster_config.enable_private_nodes",
        "networkConfig.defaultEnablePrivateNodes",
    )
    .resets();
    t.update_by_rule("networkConfig.defaultEnablePrivateNodes").order(|_| Order::Early);
    t.field("private_cluster_config.enable_private_endpoint", &ip("enablePublicEndpoint"))
        .resets()
        .read(read_private_endpoint)
        .write(write_private_endpoint)
        .dictated(ip_endpoints_off)
        .moves("endpoint, private_cluster_config.public_endpoint");
    t.field("private_cluster_config.private_endpoint", &ip("privateEndpoint")).output();
    t.field("private_cluster_config.public_endpoint", &ip("publicEndpoint")).output();
    t.field("private_cluster_config.private_endpoint_subnetwork", &ip("privateEndpointSubnetwork"))
        .replaces()
        .spelt(&spelling::SUBNETWORK_OF_CLUSTER);
    t.group("private_cluster_config.master_global_access_config");
    t.field("private_cluster_config.master_global_access_config.enabled", &ip("globalAccess"))
        .required()
        .dictated(ip_endpoints_off);

    t.within("control_plane_endpoints_config", |t| {
        t.at("dns_endpoint_config.{allow_external_traffic, enable_k8s_certs_via_dns, \
              enable_k8s_tokens_via_dns}")
            .resets()
            .sends_zero();
        // GKE picks the name. The official schema lets a configuration hold it all the same.
        t.at("dns_endpoint_config.endpoint").dictated(|_| true);
        t.at("ip_endpoints_config.enabled").resets().sends_zero().moves(
            "/endpoint, /private_cluster_config.public_endpoint, \
             /private_cluster_config.private_endpoint, /master_authorized_networks_config, \
             /private_cluster_config.enable_private_endpoint, \
             /private_cluster_config.master_global_access_config",
        );
    });
    let request = "desiredControlPlaneEndpointsConfig.*";
    t.update("controlPlaneEndpointsConfig.*", Call::UpdateCluster, request)
        .shape(only_the_switch_when_off);
}

fn ip_endpoints_off(setting: &Setting) -> bool {
    let path = "control_plane_endpoints_config.ip_endpoints_config";
    let blocks = [setting.config.dig(path), setting.prior.dig(path)];
    let block = blocks.into_iter().find(|block| !block.is_null());
    block.is_some_and(|block| {
        matches!(block.first().get("enabled"), Value::Null | Value::Bool(false))
    })
}

fn read_private_endpoint(source: &Source) -> Value {
    match source.scope.has(IP) {
        true => (*source.own != true).into(),
        false => source.scope.is_true("privateClusterConfig.enablePrivateEndpoint").into(),
    }
}

fn write_private_endpoint(private: &Value, cluster: &mut Json, _: &Place) {
    cluster.slot(IP).set_at("enablePublicEndpoint", !private.is_true());
}

/// With IP endpoints off, GKE takes none of their settings.
fn only_the_switch_when_off(mut request: Json, draft: &Draft) -> Vec<Json> {
    let path = "desiredControlPlaneEndpointsConfig.ipEndpointsConfig";
    if request.has(path) && !draft.desired.at(IP).is_true("enabled") {
        request.set_at(path, json!({"enabled": false}));
    }
    vec![request]
}
