//! The networking mode, the dataplane, network policy and DNS.

use crate::{
    capacity::DEFAULT_MAX_PODS,
    grammar,
    reader::Reader,
    rule::declare_rules,
    sources::{
        CLOUD_DNS, FQDN_POLICIES, NODE_ENCRYPTION, ROUTES_BASED, VPC_NATIVE, api, docs, gcloud,
        report,
    },
};

declare_rules! {
    /// Alias IPs, named ranges, private nodes, dual stack and pools' own ranges need a VPC-native
    /// cluster.
    needs_vpc_native: Resource, Refused, [
        api("`IPAllocationPolicy`, `NodeNetworkConfig`"),
        report!("sethvargo/vault-on-gke/issues/81", "2020-07-11"),
        ROUTES_BASED,
    ];
    /// Dataplane V2 needs a VPC-native cluster.
    routes_dataplane in needs_vpc_native: Cluster, Doubtful, [];
    /// A routes-based cluster has 110 pods per node.
    routes_max_pods: Resource, Mistake, [ROUTES_BASED, report!(module "issues/593", "2020-07-08")];
    /// A new routes-based cluster gives no pod or services block among its alias IP settings.
    routes_blocks: Cluster, Mistake, [api("`IPAllocationPolicy.clusterIpv4CidrBlock`")];
    /// FQDN network policies need Dataplane V2.
    fqdn_dataplane in needs_dataplane_v2: Cluster, Refused, [FQDN_POLICIES];
    /// Cluster-wide network policies need Dataplane V2.
    clusterwide_policy_dataplane in needs_dataplane_v2: Cluster, Refused, [docs!("how-to/configure-cilium-network-policy", "2026-10-09")];
    /// Multi-networking needs Dataplane V2.
    multi_networking_dataplane in needs_dataplane_v2: Cluster, Refused, [docs!("how-to/setup-multinetwork-support-for-pods", "2026-10-13")];
    /// The flow relay needs Dataplane V2.
    flow_relay_dataplane in needs_dataplane_v2: Cluster, Refused, [docs!("how-to/configure-dpv2-observability", "2026-10-21")];
    /// Inter-node encryption needs Dataplane V2.
    node_encryption_dataplane in needs_dataplane_v2: Cluster, Refused, [NODE_ENCRYPTION];
    /// Dual stack needs Dataplane V2.
    dual_stack_dataplane in needs_dataplane_v2: Cluster, Refused, [VPC_NATIVE];
    /// FQDN network policies do not go with inter-node encryption.
    fqdn_node_encryption: Cluster, Mistake, [FQDN_POLICIES];
    /// Calico network policy is not switched on beside Dataplane V2.
    network_policy_twice: Cluster, Refused, [docs!("how-to/dataplane-v2", "2026-10-22")];
    /// Network policy on nodes needs its add-on.
    network_policy_addon: Cluster, Refused, [
        report!("gke-labs/kube-agents/pull/932", "2026-08-25"),
        report!(module "issues/765", "2020-12-11"),
    ];
    /// Extra networks on a pool need multi-networking.
    multi_networking: Pool, Doubtful, [];
    /// Default SNAT is switched off only with private nodes.
    default_snat: Cluster, Doubtful, [gcloud!("--disable-default-snat")];
    /// The Gateway API needs the HTTP load balancing add-on.
    gateway_addon: Cluster, Doubtful, [];
    /// DNS domains are domain names.
    dns_domain: Cluster, Refused, [gcloud!("--cluster-dns-domain")];
    /// An additive VPC scope domain does not end in `.local`.
    dns_domain_local: Cluster, Doubtful, [CLOUD_DNS];
    /// VPC scope needs Cloud DNS.
    dns_vpc_scope: Cluster, Refused, [CLOUD_DNS, gcloud!("--cluster-dns-scope")];
    /// A cluster with VPC scope has a DNS domain of its own.
    dns_vpc_domain in dns_vpc_scope: Cluster, Doubtful, [CLOUD_DNS];
    /// An additive VPC scope domain needs Cloud DNS with cluster scope.
    dns_additive: Cluster, Refused, [CLOUD_DNS];
    /// A cluster's DNS does not change from VPC scope to another, nor from Cloud DNS with cluster
    /// scope to VPC scope.
    dns_scope_change in dns_change: Cluster, Refused, [
        CLOUD_DNS,
        report!(module "issues/2307", "2025-03-11"),
    ];
    /// The domain of VPC scope, additive or not, cannot be swapped for another.
    dns_domain_change in dns_change: Cluster, Refused, [CLOUD_DNS];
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
        let private = Some(resource.private_nodes()).filter(|private| private.on());
        [private, dual_stack(resource)].into_iter().flatten().for_each(report);
    }
}

fn routes_dataplane(cluster: Reader) {
    let datapath = cluster.at(DATAPATH);
    if datapath.str() == "ADVANCED_DATAPATH" && cluster.is_routes_based() {
        datapath.report(
            "Dataplane V2 is meant for VPC-native clusters, and this one is routes-based.",
            "Make the cluster VPC-native, or remove the setting.",
        );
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

/// Reports the setting at `path` if it `asks` for its feature in a cluster without Dataplane V2.
fn needs_dataplane_v2(cluster: Reader, path: &'static str, asks: fn(Reader) -> bool) {
    let (setting, datapath) = (cluster.at(path), cluster.at(DATAPATH));
    if !cluster.has_dataplane_v2() && asks(setting) {
        setting.report(
            format!("{setting} needs Dataplane V2."),
            format!("Set {datapath} to ADVANCED_DATAPATH, or remove the setting."),
        );
    }
}

fn fqdn_dataplane(cluster: Reader) {
    needs_dataplane_v2(cluster, "networkConfig.enableFqdnNetworkPolicy", |switch| switch.on());
}

fn clusterwide_policy_dataplane(cluster: Reader) {
    let path = "networkConfig.enableCiliumClusterwideNetworkPolicy";
    needs_dataplane_v2(cluster, path, |switch| switch.on());
}

fn multi_networking_dataplane(cluster: Reader) {
    needs_dataplane_v2(cluster, "networkConfig.enableMultiNetworking", |switch| switch.on());
}

fn flow_relay_dataplane(cluster: Reader) {
    let path = "monitoringConfig.advancedDatapathObservabilityConfig.enableRelay";
    needs_dataplane_v2(cluster, path, |switch| switch.on());
}

fn node_encryption_dataplane(cluster: Reader) {
    let path = "networkConfig.inTransitEncryptionConfig";
    needs_dataplane_v2(cluster, path, |mode| mode.str().ends_with("_TRANSPARENT"));
}

fn dual_stack_dataplane(cluster: Reader) {
    needs_dataplane_v2(cluster, "ipAllocationPolicy.stackType", |stack| stack.str() == "IPV4_IPV6");
}

fn fqdn_node_encryption(cluster: Reader) {
    let encryption = cluster.at("networkConfig.inTransitEncryptionConfig");
    if encryption.str().ends_with("_TRANSPARENT") {
        cluster.at("networkConfig.enableFqdnNetworkPolicy").excludes(encryption);
    }
}

fn network_policy_twice(cluster: Reader) {
    let (calico, datapath) = (cluster.at("networkPolicy.enabled"), cluster.at(DATAPATH));
    if calico.on() && datapath.str() == "ADVANCED_DATAPATH" {
        calico.refuse(
            format!("{datapath} selects Dataplane V2, which already enforces network policy."),
            format!(
                "Remove {}. Your NetworkPolicy objects will still apply.",
                cluster.at("networkPolicy")
            ),
            "Enabling NetworkPolicy for clusters with DatapathProvider=ADVANCED_DATAPATH is not allowed.",
        );
    }
}

fn network_policy_addon(cluster: Reader) {
    let (policy, disabled) = (
        cluster.at("networkPolicy.enabled"),
        cluster.at("addonsConfig.networkPolicyConfig.disabled"),
    );
    if policy.on() && disabled.on() && !cluster.has_dataplane_v2() {
        let wording = if policy.before().on() {
            "Network policy addon cannot be removed until network policy has been disabled on the nodes."
        } else {
            "The network policy addon must be enabled before updating the nodes."
        };
        policy.refuse(
            "Nodes cannot enforce network policy while its add-on is off.",
            format!("Set {disabled} to false."),
            wording,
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
            "Clients may resolve a name under .local by multicast, and never ask Cloud DNS.",
            "Choose another ending.",
        );
    }
}

fn dns_vpc_scope(cluster: Reader) {
    let [scope, provider] = ["clusterDnsScope", "clusterDns"].map(|name| cluster.at(DNS).at(name));
    if scope.str() == "VPC_SCOPE" && provider.str() != "CLOUD_DNS" && !cluster.is_autopilot() {
        scope.report(
            "VPC scope is a feature of Cloud DNS.",
            format!("Set {provider} to CLOUD_DNS."),
        );
    }
}

fn dns_vpc_domain(cluster: Reader) {
    let domain = cluster.at(DNS).at("clusterDnsDomain");
    if cluster.at(DNS).at("clusterDnsScope").str() == "VPC_SCOPE" && !domain.is_set() {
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

fn dns_scope_change(cluster: Reader) {
    let [scope, provider] = ["clusterDnsScope", "clusterDns"].map(|name| cluster.at(DNS).at(name));
    let (held, is_vpc) = (scope.before().str(), scope.str() == "VPC_SCOPE");
    let had_cluster_scope = held == "CLUSTER_SCOPE" && provider.before().str() == "CLOUD_DNS";
    if (held == "VPC_SCOPE" && !is_vpc) || (had_cluster_scope && is_vpc) {
        scope.refuse(
            format!("The cluster's DNS scope is {held}, and cannot be changed to this."),
            format!("Keep {held}, or replace the cluster."),
            "Cluster DNS Scope cannot be toggled",
        );
    }
}

fn dns_domain_change(cluster: Reader) {
    let dns = cluster.at(DNS);
    let mut paths = vec!["additiveVpcScopeDnsDomain"];
    if dns.at("clusterDnsScope").before().str() == "VPC_SCOPE" {
        paths.push("clusterDnsDomain");
    }
    for domain in dns.each_at(&paths) {
        if let Some(held) = domain.before().text().filter(|_| domain.is_newly_set()) {
            domain.report(
                format!("The domain {held:?} cannot be changed to another."),
                "Keep it, or replace the cluster.",
            );
        }
    }
}
