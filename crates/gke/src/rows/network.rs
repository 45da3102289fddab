//! The network, address ranges, the data path and DNS.

use super::{
    calls::UPDATE_CLUSTER,
    shared::{IMPLIED, missing_from, on_autopilot},
    spelling,
};
use gkeform_mapping::{
    Builder, Call, Inputs, OnChange, Order, Presence, Site, Source, Transition,
    spelling::UPPER_CASE,
};
use gkeform_model::json::JsonPath;
use gkeform_value::{Type, Value};
use serde_json::Value as Json;

const CANNOT_BE_TURNED_OFF: OnChange =
    OnChange::ReplacesWhen("it is turned off", |before, after, _| {
        before.is_true() && !after.is_true()
    });

pub fn rows(t: &mut Builder) {
    // The top-level fields read back as short names, and those under `networkConfig` as links.
    t.at("network").defaults_to("default").spelt(&spelling::NETWORK);
    t.at("network").read(|source| source.scope.str_at("networkConfig.network").into());
    t.at("subnetwork").spelt(&spelling::SUBNETWORK);
    t.at("subnetwork").read(|source| source.scope.str_at("networkConfig.subnetwork").into());
    t.exclude("networkConfig.network, networkConfig.subnetwork", IMPLIED);

    t.field("dataplane_optimization_mode", "networkConfig.dataplaneV2Config.scalabilityMode")
        .resets();
    t.field("enable_intranode_visibility", "networkConfig.enableIntraNodeVisibility");
    t.field("enable_l4_ilb_subsetting", "networkConfig.enableL4ilbSubsetting");
    t.hoist("networkConfig");
    t.at("datapath_provider").replaces().unset_as("LEGACY_DATAPATH");
    t.at("enable_l4_ilb_subsetting").on_change(CANNOT_BE_TURNED_OFF).gke_decides(subsets_anyway);
    t.at("enable_fqdn_network_policy").resets().on_change(CANNOT_BE_TURNED_OFF);
    t.at("{disable_l4_lb_firewall_reconciliation, enable_cilium_clusterwide_network_policy, \
          enable_multi_networking, network_performance_config}")
        .resets();
    t.at("in_transit_encryption_config").resets().unset_as("IN_TRANSIT_ENCRYPTION_DISABLED");
    t.at("private_ipv6_google_access").unset_as("PRIVATE_IPV6_GOOGLE_ACCESS_DISABLED");
    t.at("default_snat_status.disabled").required();
    t.at("gateway_api_config.channel").required();
    t.at("network_performance_config.total_egress_bandwidth_tier").required();
    t.at("service_external_ips_config.enabled").required();
    t.update_by_name("networkConfig.gatewayApiConfig").order(|_| Order::Late);
    let visibility = "desiredIntraNodeVisibilityConfig.enabled";
    t.update("networkConfig.enableIntraNodeVisibility", UPDATE_CLUSTER, visibility);
    let subsetting = "desiredL4ilbSubsettingConfig.enabled";
    t.update("networkConfig.enableL4ilbSubsetting", UPDATE_CLUSTER, subsetting);

    t.at("network_policy").resets().always();
    t.at("network_policy.enabled").required().moves("network_policy.provider");
    t.at("network_policy.provider").unset_as("PROVIDER_UNSPECIFIED");
    t.at("network_policy.provider").resets().read(|source| {
        if source.scope.has("networkPolicy") {
            source.own.str_at("").into()
        } else {
            "PROVIDER_UNSPECIFIED".into()
        }
    });
    t.at("network_policy").normalize(drop_provider_when_off);
    // Enforcement goes on after its add-on, and off before it.
    t.update("networkPolicy", Call::custom("setNetworkPolicy"), "networkPolicy").order(
        |transition| {
            if transition.desired.is_true("networkPolicy.enabled") {
                Order::Late
            } else {
                Order::Early
            }
        },
    );

    t.at("dns_config").resets();
    t.update_by_name("networkConfig.dnsConfig").shape(name_the_dns_provider);
    t.within("dns_config", |t| {
        t.at("{cluster_dns, cluster_dns_domain, cluster_dns_scope}")
            .resets()
            .gke_decides(on_autopilot);
        t.at("cluster_dns").unset_as("PLATFORM_DEFAULT");
        t.at("cluster_dns_domain").unset_as("cluster.local");
        t.at("additive_vpc_scope_dns_domain").resets().on_change(OnChange::ReplacesWhen(
            "the cluster is Autopilot, where it is fixed at creation",
            |_, _, inputs| on_autopilot(inputs),
        ));
    });

    ranges(t);
    t.at("{cluster_ipv4_cidr, dns_config, ip_allocation_policy}").quotable();
}

fn ranges(t: &mut Builder) {
    t.field("default_max_pods_per_node", "defaultMaxPodsConstraint.maxPodsPerNode")
        .empty_is_omitted();
    t.at("cluster_ipv4_cidr");
    t.at("services_ipv4_cidr").output();
    t.exclude("ipAllocationPolicy.useRoutes", IMPLIED);
    t.field("networking_mode", "ipAllocationPolicy.useIpAliases")
        .typed(Type::String)
        .choices(&["VPC_NATIVE", "ROUTES"])
        .spelt(&UPPER_CASE)
        .read(read_networking_mode)
        .write(write_networking_mode);

    t.at("ip_allocation_policy")
        .presence(Presence::When(|cluster| cluster.is_true("ipAllocationPolicy.useIpAliases")));
    t.within("ip_allocation_policy", |t| {
        t.at("{cluster_ipv4_cidr_block, services_ipv4_cidr_block, node_ipv4_cidr_block}")
            .spelt(&spelling::RANGE_OR_SIZE);
        t.at("{allow_route_overlap, create_subnetwork}").at_creation().not_read();
        t.at("stack_type")
            .defaults_to("IPV4")
            .absent_reads("IPV4")
            .moves("/enable_l4_ilb_subsetting");
        t.update("stackType", UPDATE_CLUSTER, "desiredStackType");
        t.field("pod_cidr_overprovision_config.disabled", "podCidrOverprovisionConfig.disable")
            .required();
        t.at("auto_ipam_config.enabled").required();
        t.update("autoIpamConfig", UPDATE_CLUSTER, "desiredAutoIpamConfig");
        t.at("network_tier_config.network_tier").required();
        t.update("networkTierConfig", UPDATE_CLUSTER, "desiredNetworkTierConfig");

        t.at("additional_pod_ranges_config").resets().unless_blank();
        t.at("additional_pod_ranges_config.pod_range_names").set().required();
        t.update("additionalPodRangesConfig", UPDATE_CLUSTER, "additionalPodRangesConfig")
            .order(|transition| after_pools_if_shorter(transition, POD_RANGES))
            .shape(added_and_removed_ranges);

        t.field("additional_ip_ranges_config", "additionalIpRangesConfigs").resets().unordered();
        t.at("additional_ip_ranges_config.subnetwork").required().spelt(&spelling::SUBNETWORK);
        t.at("additional_ip_ranges_config.pod_ipv4_range_names").resets().unordered();
        t.at("additional_ip_ranges_config.status").resets().unset_as("ACTIVE");
        let request = "desiredAdditionalIpRangesConfig.additionalIpRangesConfigs";
        t.update("additionalIpRangesConfigs", UPDATE_CLUSTER, request).order(|transition| {
            after_pools_if_shorter(transition, "ipAllocationPolicy.additionalIpRangesConfigs")
        });
    });
}

/// GKE turns subsetting on for a dual-stack cluster.
fn subsets_anyway(inputs: &Inputs) -> bool {
    let path = "ip_allocation_policy.stack_type";
    let has_policy = !inputs.config.get("ip_allocation_policy").is_null();
    let stack = if has_policy { inputs.config } else { inputs.prior }.get_nested(path);
    stack.as_str().is_some_and(|stack| stack.eq_ignore_ascii_case("IPV4_IPV6"))
        && inputs.config.get("enable_l4_ilb_subsetting").as_bool() == Some(false)
}

/// As gcloud does, we leave Cloud DNS by naming the default provider, and never send the default domain.
fn name_the_dns_provider(mut request: Json, _: &Transition) -> Vec<Json> {
    let dns = request.slot("desiredDnsConfig");
    if !dns.has("clusterDns") {
        dns.set_at("clusterDns", "PLATFORM_DEFAULT");
    }
    if dns.str_at("clusterDnsDomain") == "cluster.local" {
        dns.remove_at("clusterDnsDomain");
    }
    vec![request]
}

const POD_RANGES: &str = "ipAllocationPolicy.additionalPodRangesConfig.podRangeNames";

/// A range can go only after the pools that use it.
fn after_pools_if_shorter(transition: &Transition, path: &str) -> Order {
    let is_shorter = transition.desired.list_at(path).len() < transition.held.list_at(path).len();
    if is_shorter { Order::AfterChildren } else { Order::Normal }
}

fn added_and_removed_ranges(_: Json, transition: &Transition) -> Vec<Json> {
    let (held, desired) =
        (transition.held.list_at(POD_RANGES), transition.desired.list_at(POD_RANGES));
    let mut request = Json::Null;
    for (field, names) in [
        ("additionalPodRangesConfig", missing_from(held, desired)),
        ("removedAdditionalPodRangesConfig", missing_from(desired, held)),
    ] {
        if !names.is_empty() {
            request
                .slot(field)
                .set_at("podRangeNames", names.into_iter().cloned().collect::<Json>());
        }
    }
    vec![request]
}

fn read_networking_mode(source: &Source) -> Value {
    if *source.own == true { "VPC_NATIVE" } else { "ROUTES" }.into()
}

fn write_networking_mode(mode: &Value, cluster: &mut Json, _: &Site) {
    let routes = mode.as_str() == Some("ROUTES");
    cluster
        .slot("ipAllocationPolicy")
        .set_at(if routes { "useRoutes" } else { "useIpAliases" }, true);
}

/// GKE keeps no provider for a policy that is off.
fn drop_provider_when_off(blocks: &Value, _: &Site) -> Value {
    let mut blocks = blocks.clone();
    for block in blocks.items_mut() {
        match block.get("enabled") {
            Value::Bool(false) => block.set("provider", Value::Null),
            Value::Unknown => block.set("provider", Value::Unknown),
            _ => {}
        }
    }
    blocks
}
