//! The form, size and overlap of address ranges.

use crate::{
    capacity::prefix_of,
    grammar,
    reader::Reader,
    rule::declare_rules,
    sources::{OFFICIAL_CHECKS, ROUTES_BASED, VPC_NATIVE, api, gcloud, report},
};
use ipnet::{IpNet, Ipv4Net};

declare_rules! {
    /// A range is an IPv4 CIDR block with no host bits, or a size such as `/14`.
    range_form: Resource, Refused, [
        api("`IPAllocationPolicy.clusterIpv4CidrBlock`"),
        OFFICIAL_CHECKS,
    ];
    /// A secondary range's name is an RFC 1035 name.
    range_name: Resource, Refused, [
        source(Discovery, "Compute Engine's `SubnetworkSecondaryRange.rangeName`", "2026-11-30"),
    ];
    /// Pod, service, node and control-plane ranges do not overlap.
    range_overlap: Resource, FailsLate, [
        api("`PrivateClusterConfig.masterIpv4CidrBlock`"),
        VPC_NATIVE,
    ];
    /// No range touches loopback, link-local, multicast or `0.0.0.0/8`.
    range_unusable: Resource, Doubtful, [];
    /// Private nodes use public addresses for pods or the control plane only with default SNAT off.
    range_public: Cluster, FailsLate, [
        report!(provider "issues/6537", "2020-06-09"),
        gcloud!("--disable-default-snat"),
    ];
    /// No range touches `172.17.0.0/16`, which nodes may keep for themselves.
    range_of_docker: Resource, Doubtful, [];
    /// A pod range is `/28` or larger.
    pod_range_size: Resource, Refused, [VPC_NATIVE];
    /// A range that GKE makes for a pool is `/24` or larger.
    pool_range_small in pod_range_size: Pool, Doubtful, [];
    /// The range of a routes-based cluster is from `/9` to `/19`.
    routes_range_size: Cluster, Refused, [ROUTES_BASED];
    /// The range of a routes-based cluster lies in an RFC 1918 block.
    routes_range_private: Cluster, Refused, [ROUTES_BASED, OFFICIAL_CHECKS];
    /// A pod range that GKE makes is from `/9` to `/21`.
    range_unusual: Cluster, Doubtful, [VPC_NATIVE];
    /// A services range is from `/16` to `/28`.
    services_range_size: Cluster, Refused, [
        VPC_NATIVE,
        report!("rancher/rancher/issues/32413", "2021-05-13"),
    ];
    /// Pods and services have different secondary ranges.
    range_shared: Cluster, Refused, [
        report!("gruntwork-io/terraform-google-gke/issues/118", "2021-03-17"),
    ];
    /// A new cluster gives each range in only one way: by name, by CIDR block, or by the top-level
    /// field.
    range_given_twice: Cluster, Refused, [
        OFFICIAL_CHECKS,
        api("`IPAllocationPolicy.clusterIpv4CidrBlock`"),
    ];
    /// A cluster for which GKE creates a subnet names neither an existing subnet nor secondary
    /// ranges.
    new_subnet: Cluster, Refused, [gcloud!("--create-subnetwork")];
    /// With route overlap allowed, ranges are given as CIDR blocks and not as sizes.
    route_overlap: Cluster, Refused, [api("`IPAllocationPolicy.allowRouteOverlap`")];
    /// A pool gives the CIDR block of its pod range only if GKE creates that range.
    pool_range_block: Pool, Doubtful, [api("`NodeNetworkConfig.podIpv4CidrBlock`")];
    /// An extra pod network is a network attachment, or a subnet with its range.
    pod_network: Pool, Refused, [api("`AdditionalPodNetworkConfig.networkAttachment`")];
}

const PODS: &str = "ipAllocationPolicy.clusterIpv4CidrBlock";
const SERVICES: &str = "ipAllocationPolicy.servicesIpv4CidrBlock";
const POD_NAME: &str = "ipAllocationPolicy.clusterSecondaryRangeName";
const SERVICES_NAME: &str = "ipAllocationPolicy.servicesSecondaryRangeName";
const POOL_PODS: &str = "networkConfig.podIpv4CidrBlock";
const ROUTED_PODS: &str = "clusterIpv4Cidr";
const NODES: &str = "ipAllocationPolicy.nodeIpv4CidrBlock";
const CONTROL_PLANE: &str = "privateClusterConfig.masterIpv4CidrBlock";
const BLOCKS: &[&str] = &[PODS, ROUTED_PODS, SERVICES, NODES, CONTROL_PLANE, POOL_PODS];

/// The ranges that are not routed on the internet.
const RESERVED: &[&str] = &[
    "10.0.0.0/8",
    "100.64.0.0/10",
    "172.16.0.0/12",
    "192.0.0.0/24",
    "192.0.2.0/24",
    "192.88.99.0/24",
    "192.168.0.0/16",
    "198.18.0.0/15",
    "198.51.100.0/24",
    "203.0.113.0/24",
    "240.0.0.0/4",
    "fc00::/7",
];

pub(super) fn is_public(block: IpNet) -> bool {
    !lies_in(block, RESERVED)
}

fn lies_in(block: IpNet, ranges: &[&str]) -> bool {
    ranges.iter().flat_map(|range| range.parse::<IpNet>()).any(|range| range.contains(&block))
}

/// Whether two blocks share an address. CIDR blocks overlap only by nesting.
pub(super) fn overlap(a: Ipv4Net, b: Ipv4Net) -> bool {
    a.contains(&b) || b.contains(&a)
}

/// Reports a block that is written with an address inside it. The message does not offer the right
/// block: that would give away most of a range that is a secret, in a form that nothing hides.
pub(super) fn must_be_aligned(range: Reader, block: IpNet) {
    if block != block.trunc() {
        range.report(
            format!("{:?} does not start at the first address of its block.", range.str()),
            "Write the block's first address, as `cidrsubnet(RANGE, 0, 0)` gives it.",
        );
    }
}

fn block(range: Reader) -> Option<Ipv4Net> {
    range.str().parse().ok()
}

fn range_form(resource: Reader) {
    for range in resource.each_at(BLOCKS) {
        if let Some(block) = block(range) {
            must_be_aligned(range, block.into());
        } else if let Some(text) = range.text().filter(|text| prefix_of(text).is_none()) {
            range.report(
                format!("{text:?} is not an IPv4 range."),
                "Write a block such as \"10.96.0.0/14\", or a size such as \"/14\".",
            );
        }
    }
}

fn range_name(resource: Reader) {
    for name in resource.each_at(&[POD_NAME, SERVICES_NAME, "networkConfig.podRange"]) {
        name.must_be(&grammar::COMPUTE_NAME);
    }
}

fn range_overlap(resource: Reader) {
    let cluster = resource.cluster();
    let compare = |one: Reader, other: Reader| {
        if let Some((a, b)) = block(one).zip(block(other)).filter(|(a, b)| overlap(*a, *b)) {
            one.report(
                format!("{a} overlaps {b}, which is {other}."),
                "Move one of the two ranges.",
            );
        }
    };
    if resource.is_cluster() {
        let ranges = [
            if cluster.at(PODS).peek().is_null() { ROUTED_PODS } else { PODS },
            SERVICES,
            NODES,
            CONTROL_PLANE,
        ];
        for (count, range) in ranges.into_iter().enumerate() {
            cluster
                .each_at(&ranges[..count])
                .for_each(|earlier| compare(cluster.at(range), earlier));
        }
    } else if resource.at("networkConfig.createPodRange").on() {
        cluster
            .each_at(&[PODS, SERVICES, NODES, CONTROL_PLANE])
            .for_each(|other| compare(resource.at(POOL_PODS), other));
    }
}

fn must_avoid(resource: Reader, barred: &[&str], because: &str) {
    for range in resource.each_at(BLOCKS) {
        let Some(own) = block(range) else { continue };
        if let Some(barred) =
            barred.iter().find(|barred| barred.parse().is_ok_and(|barred| overlap(own, barred)))
        {
            range.report(format!("{own} overlaps {barred}, {because}."), "Choose another range.");
        }
    }
}

fn range_unusable(resource: Reader) {
    let barred = ["0.0.0.0/8", "127.0.0.0/8", "169.254.0.0/16", "224.0.0.0/4"];
    must_avoid(resource, &barred, "which no subnet can use");
}

fn range_public(cluster: Reader) {
    let disabled = cluster.at("networkConfig.defaultSnatStatus.disabled");
    if !cluster.is_request() || !cluster.private_nodes().on() || disabled.on() {
        return;
    }
    for range in cluster.each_at(&[PODS, CONTROL_PLANE]) {
        if block(range).is_some_and(|block| is_public(block.into())) {
            range.refuse(
                format!("{:?} holds public addresses.", range.str()),
                format!("Choose a private range, or set {disabled} to true."),
                "Must disable default sNAT (--disable-default-snat) before using public IP privately in the cluster.",
            );
        }
    }
}

fn range_of_docker(resource: Reader) {
    must_avoid(resource, &["172.17.0.0/16"], "which nodes may keep for a container bridge");
}

fn must_be_sized(range: Reader, largest: u8, smallest: u8) {
    if let Some(prefix) =
        prefix_of(range.str()).filter(|prefix| !(largest..=smallest).contains(prefix))
    {
        let fault = if prefix > smallest { "small" } else { "large" };
        range.report(
            format!("A /{prefix} is too {fault} for {range}."),
            if prefix > smallest {
                format!("Give a /{smallest} or a larger range.")
            } else {
                format!("Give a /{largest} or a smaller range.")
            },
        );
    }
}

fn pod_range_size(resource: Reader) {
    resource.each_at(&[PODS, ROUTED_PODS, POOL_PODS]).for_each(|range| must_be_sized(range, 0, 28));
}

fn pool_range_small(pool: Reader) {
    if pool.at("networkConfig.createPodRange").on() {
        must_be_sized(pool.at(POOL_PODS), 0, 24);
    }
}

fn routes_range_size(cluster: Reader) {
    if cluster.is_routes_based() {
        must_be_sized(cluster.at(ROUTED_PODS), 9, 19);
    }
}

fn routes_range_private(cluster: Reader) {
    const PRIVATE: &[&str] = &["10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16"];
    let range = cluster.at(ROUTED_PODS);
    if block(range).is_some_and(|block| !lies_in(block.into(), PRIVATE))
        && cluster.is_routes_based()
    {
        range.report(
            format!("A routes-based cluster cannot use {:?}.", range.str()),
            format!("Choose a range in {}, or make the cluster VPC-native.", PRIVATE.join(", ")),
        );
    }
}

fn range_unusual(cluster: Reader) {
    let range = cluster.at(PODS).or(cluster.at(ROUTED_PODS));
    if let Some(prefix @ (..=8 | 22..=28)) =
        prefix_of(range.str()).filter(|_| !cluster.at(POD_NAME).is_set())
    {
        range.report(
            format!("GKE may refuse to make a pod range of /{prefix}."),
            "Give a range from /9 to /21, or name a secondary range of your own.",
        );
    }
}

fn services_range_size(cluster: Reader) {
    must_be_sized(cluster.at(SERVICES), 16, 28);
}

fn range_shared(cluster: Reader) {
    let services = cluster.at(SERVICES_NAME);
    if let Some(name) = services.text().filter(|name| cluster.at(POD_NAME).str() == *name) {
        services.refuse(
            format!("Pods and services cannot share the range {name:?}."),
            format!("Give services their own, or leave {services} out and GKE will manage it."),
            format!("Pod secondary range name ({name}) should not be the same as service secondary range name."),
        );
    }
}

fn range_given_twice(cluster: Reader) {
    if cluster.is_request() {
        for (one, other) in cluster.separately([
            (PODS, POD_NAME),
            (SERVICES, SERVICES_NAME),
            (ROUTED_PODS, PODS),
            (ROUTED_PODS, POD_NAME),
        ]) {
            cluster.at(one).excludes(cluster.at(other));
        }
    }
}

fn new_subnet(cluster: Reader) {
    if cluster.is_request() {
        let create = cluster.at("ipAllocationPolicy.createSubnetwork");
        cluster
            .each_at(&["subnetwork", POD_NAME, SERVICES_NAME])
            .for_each(|other| create.excludes(other));
    }
}

fn route_overlap(cluster: Reader) {
    let allow = cluster.at("ipAllocationPolicy.allowRouteOverlap");
    if allow.on() {
        let needed: &[&str] =
            if cluster.is_routes_based() { &[ROUTED_PODS] } else { &[PODS, SERVICES] };
        for range in cluster.each_at(needed).filter(|range| block(*range).is_none()) {
            range.report(
                format!("With {allow}, {range} must be given in full."),
                "Write a block such as \"10.96.0.0/14\".",
            );
        }
    }
}

fn pool_range_block(pool: Reader) {
    let (range, create) = (pool.at(POOL_PODS), pool.at("networkConfig.createPodRange"));
    if !pool.at("selfLink").is_present() && range.is_newly_set() {
        range.needs(create);
    }
}

fn pod_network(pool: Reader) {
    for network in pool.at("networkConfig.additionalPodNetworkConfigs").each() {
        let subnet = network.at("subnetwork").or(network.at("secondaryPodRange"));
        network.at("networkAttachment").excludes(subnet);
    }
}
