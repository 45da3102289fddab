//! The networking mode, the dataplane, network policy and DNS.

use crate::{capacity::DEFAULT_MAX_PODS, grammar, reader::Reader, rule::declare_rules};

declare_rules! {
    /// Alias IPs, named ranges, private nodes, Dataplane V2, dual stack and pools' own ranges
    /// need a VPC-native cluster.
    needs_vpc_native: Resource, Refused, Discovery;
    /// A routes-based cluster has 110 pods per node.
    routes_max_pods: Resource, Mistake, Discovery;
    /// A new routes-based cluster gives no pod or services block among its alias IP settings.
    routes_blocks: Cluster, Mistake, Discovery;
    /// FQDN and cluster-wide policies, multi-networking, inter-node encryption, the flow relay
    /// and dual stack need Dataplane V2.
    needs_dataplane_v2: Cluster, Refused, Docs;
    /// Calico network policy is not switched on beside Dataplane V2.
    network_policy_twice: Cluster, Refused, Report;
    /// Network policy on nodes needs its add-on.
    network_policy_addon: Cluster, Refused, Client;
    /// Extra networks on a pool need multi-networking.
    multi_networking: Pool, Doubtful, Docs;
    /// Default SNAT is switched off only with private nodes.
    default_snat: Cluster, Doubtful, Client;
    /// The Gateway API needs the HTTP load balancing add-on.
    gateway_addon: Cluster, Doubtful, Docs;
    /// DNS domains are domain names.
    dns_domain: Cluster, Refused, Docs;
    /// An additive VPC scope domain does not end in `.local`.
    dns_domain_local: Cluster, Doubtful, Docs;
    /// VPC scope needs Cloud DNS and a domain of the cluster's own.
    dns_vpc_scope: Cluster, Refused, Docs;
    /// An additive VPC scope domain needs Cloud DNS with cluster scope.
    dns_additive: Cluster, Refused, Docs;
    /// A cluster cannot leave VPC scope, nor swap one additive domain for another.
    dns_change: Cluster, Refused, Docs;
}

const DATAPATH: &str = "networkConfig.datapathProvider";
const DNS: &str = "networkConfig.dnsConfig";

fn dual_stack<'r, 'a>(cluster: Reader<'r, 'a>) -> Option<Reader<'r, 'a>> {
    Some(cluster.at("ipAllocationPolicy.stackType")).filter(|stack| stack.str() == "IPV4_IPV6")
}

fn needs_vpc_native(resource: Reader) {
    const SETTINGS: &[&str] = &[
        "ipAllocationPolicy.useIpAliases",
        "ipAllocationPolicy.clusterSecondaryRangeName",
        "ipAllocationPolicy.servicesSecondaryRangeName",
        "ipAllocationPolicy.createSubnetwork",
        "networkConfig.createPodRange",
        "networkConfig.podRange",
        "networkConfig.enablePrivateNodes",
    ];
    if !resource.is_routes_based() {
        return;
    }
    let report = |setting: Reader| {
        setting.report(
            format!("{setting} needs a VPC-native cluster, and this one is routes-based."),
            "Make the cluster VPC-native, or remove the setting.",
        );
    };
    resource.each_at(SETTINGS).filter(|setting| setting.is_set()).for_each(report);
    if resource.is_cluster() {
        let datapath =
            Some(resource.at(DATAPATH)).filter(|datapath| datapath.str() == "ADVANCED_DATAPATH");
        let private = Some(resource.private_nodes()).filter(|private| private.on());
        [datapath, private, dual_stack(resource)].into_iter().flatten().for_each(report);
    }
}

fn routes_max_pods(resource: Reader) {
    for pods in resource
        .each_at(&["defaultMaxPodsConstraint.maxPodsPerNode", "maxPodsConstraint.maxPodsPerNode"])
    {
        if pods.is_set() && pods.int() != DEFAULT_MAX_PODS && resource.is_routes_based() {
            pods.rule_out("a routes-based cluster always has 110 pods per node");
        }
    }
}

fn routes_blocks(cluster: Reader) {
    if cluster.is_request() && cluster.is_routes_based() {
        let blocks = cluster
            .at("ipAllocationPolicy")
            .each_at(&["clusterIpv4CidrBlock", "servicesIpv4CidrBlock"]);
        for block in blocks.filter(|block| block.is_set()) {
            block.rule_out(format!(
                "a routes-based cluster takes both ranges from {}",
                cluster.at("clusterIpv4Cidr")
            ));
        }
    }
}

fn needs_dataplane_v2(cluster: Reader) {
    const SWITCHES: &[&str] = &[
        "networkConfig.enableFqdnNetworkPolicy",
        "networkConfig.enableCiliumClusterwideNetworkPolicy",
        "networkConfig.enableMultiNetworking",
        "monitoringConfig.advancedDatapathObservabilityConfig.enableRelay",
    ];
    if cluster.has_dataplane_v2() {
        return;
    }
    let report = |setting: Reader| {
        let datapath = cluster.at(DATAPATH);
        setting.report(
            format!("{setting} needs Dataplane V2."),
            format!("Set {datapath} to ADVANCED_DATAPATH, or remove the setting."),
        );
    };
    cluster.each_at(SWITCHES).filter(|switch| switch.on()).for_each(report);
    let encryption = cluster.each_at(&["networkConfig.inTransitEncryptionConfig"]);
    encryption.filter(|mode| mode.str().ends_with("_TRANSPARENT")).for_each(report);
    dual_stack(cluster).into_iter().for_each(report);
}

fn network_policy_twice(cluster: Reader) {
    let (calico, datapath) = (cluster.at("networkPolicy.enabled"), cluster.at(DATAPATH));
    if calico.on() && datapath.str() == "ADVANCED_DATAPATH" {
        calico.report(
            format!("{datapath} selects Dataplane V2, which already enforces network policy."),
            format!(
                "Remove {}. Your NetworkPolicy objects will still apply.",
                cluster.at("networkPolicy")
            ),
        );
    }
}

fn network_policy_addon(cluster: Reader) {
    let (policy, disabled) = (
        cluster.at("networkPolicy.enabled"),
        cluster.at("addonsConfig.networkPolicyConfig.disabled"),
    );
    if policy.on() && disabled.on() && !cluster.has_dataplane_v2() {
        policy.report(
            "Nodes cannot enforce network policy while its add-on is off.",
            format!("Set {disabled} to false."),
        );
    }
}

fn multi_networking(pool: Reader) {
    let network = pool.at("networkConfig");
    // With an accelerator network profile, GKE adds the networks itself.
    if !network.at("acceleratorNetworkProfile").is_set() {
        network
            .at("additionalPodNetworkConfigs")
            .needs(pool.cluster().at("networkConfig.enableMultiNetworking"));
    }
}

fn default_snat(cluster: Reader) {
    cluster.at("networkConfig.defaultSnatStatus.disabled").needs(cluster.private_nodes());
}

fn gateway_addon(cluster: Reader) {
    let disabled = cluster.at("addonsConfig.httpLoadBalancing.disabled");
    if disabled.on()
        && cluster.at("networkConfig.gatewayApiConfig.channel").str() == "CHANNEL_STANDARD"
    {
        disabled.report(
            "GKE's Gateway controller needs the HTTP load balancing add-on.",
            format!("Set {disabled} to false."),
        );
    }
}

fn dns_domain(cluster: Reader) {
    for domain in cluster.at(DNS).each_at(&["clusterDnsDomain", "additiveVpcScopeDnsDomain"]) {
        domain.must_be(&grammar::DOMAIN);
    }
}

fn dns_domain_local(cluster: Reader) {
    let domain = cluster.at(DNS).at("additiveVpcScopeDnsDomain");
    if domain.str().ends_with(".local") {
        domain.report(
            "Clients may look a name under .local up by multicast, and never ask Cloud DNS.",
            "Choose another ending.",
        );
    }
}

fn dns_vpc_scope(cluster: Reader) {
    let [scope, provider, domain] =
        ["clusterDnsScope", "clusterDns", "clusterDnsDomain"].map(|name| cluster.at(DNS).at(name));
    if scope.str() != "VPC_SCOPE" || cluster.is_autopilot() {
        return;
    }
    if provider.str() != "CLOUD_DNS" {
        scope.report(
            "VPC scope is a feature of Cloud DNS.",
            format!("Set {provider} to CLOUD_DNS."),
        );
    } else if !domain.is_set() {
        domain.report(
            "With VPC scope, the cluster needs a domain that is unique in its network.",
            format!("Set {domain}."),
        );
    }
}

fn dns_additive(cluster: Reader) {
    let [domain, provider, scope] = ["additiveVpcScopeDnsDomain", "clusterDns", "clusterDnsScope"]
        .map(|name| cluster.at(DNS).at(name));
    if domain.is_set()
        && !cluster.is_autopilot()
        && (provider.str() != "CLOUD_DNS" || scope.str() == "VPC_SCOPE")
    {
        domain.report(
            "An additive VPC scope domain adds to Cloud DNS with cluster scope.",
            format!("Set {provider} to CLOUD_DNS and {scope} to CLUSTER_SCOPE."),
        );
    }
}

fn dns_change(cluster: Reader) {
    for scope in cluster.at(DNS).each_at(&["clusterDnsScope"]) {
        if scope.before().str() == "VPC_SCOPE" && scope.str() != "VPC_SCOPE" {
            scope.report(
                "A cluster cannot leave VPC scope.",
                "Keep VPC_SCOPE, or replace the cluster.",
            );
        }
    }
    let domain = cluster.at(DNS).at("additiveVpcScopeDnsDomain");
    if let Some(held) = domain.before().text().filter(|_| domain.is_newly_set()) {
        domain.report(
            format!("The additive domain {held:?} cannot be changed to another."),
            "Keep it, or replace the cluster.",
        );
    }
}
