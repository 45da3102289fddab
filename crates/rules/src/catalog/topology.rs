//! Regions, zones, and the nodes that a cluster starts with.

use crate::{
    Evidence, Source,
    grammar::Grammar,
    locations,
    reader::Reader,
    rule::{declare_rules, source},
    sources::{OFFICIAL_CHECKS, OFFICIAL_MANUAL, api, gcloud, report},
};
use gkeform_model::{is_zone, region_of};
use std::collections::HashSet;

const ZONES: Source = source(
    Evidence::Docs,
    "https://docs.cloud.google.com/compute/docs/regions-zones",
    "2026-10-28",
);

declare_rules! {
    /// A location has the form of a region or a zone.
    location_form: Cluster, Refused, [report!(module "issues/444", "2020-02-26"), ZONES];
    /// A region or zone is one that this version of gkeform knows. Google may have added others.
    location_unknown: Resource, Doubtful, [ZONES];
    /// No zone is `us-east1-a` or `europe-west1-a`: those regions have b, c and d.
    zone_missing: Resource, Refused, [
        ZONES,
        report!("GoogleCloudPlatform/gke-terraform-generator/issues/24", "2020-06-29"),
    ];
    /// Node locations are zones of the cluster's region.
    zone_region: Resource, Refused, [gcloud!("--node-locations")];
    /// No zone is listed twice.
    zone_unique: Resource, Mistake, [OFFICIAL_CHECKS];
    /// A zonal cluster's locations include its own zone.
    zone_of_control_plane: Cluster, Refused, [
        api("`ClusterUpdate.desiredLocations`"),
        gcloud!("--node-locations"),
    ];
    /// A pool's `location` is the same as its cluster's.
    pool_location: Pool, Refused, [report!(provider "issues/103", "2017-06-13"), api("`CreateNodePoolRequest.parent`")];
    /// A new Standard cluster has at least one pool, or an initial node count above 0.
    first_pool_missing: Cluster, Refused, [
        report!(provider "issues/2104", "2018-09-24"),
        OFFICIAL_MANUAL,
    ];
    /// A new cluster has either pools of its own or the top-level node count and node
    /// configuration, not both.
    first_pool_twice: Cluster, Refused, [api("`Cluster.nodePools`")];
}

const ZONE_LISTS: &[&str] = &["locations", "autoscaling.autoprovisioningLocations"];
const NO_SUCH_ZONES: &[&str] = &["europe-west1-a", "us-east1-a"];

/// Visits each zone that a resource lists, and a cluster's own location.
fn for_each_place(resource: Reader, visit: fn(Reader, &str)) {
    for list in resource.each_at(ZONE_LISTS) {
        list.each().for_each(|zone| visit(zone, zone.str()));
    }
    if resource.is_cluster() {
        visit(resource.location(), resource.location().str());
    }
}

fn location_form(cluster: Reader) {
    cluster.location().must_be(&Grammar {
        name: "location",
        form: "a region such as \"europe-west1\" or a zone such as \"europe-west1-b\"",
        accepts: locations::is_well_formed,
    });
}

fn location_unknown(resource: Reader) {
    for_each_place(resource, |place, name| {
        if locations::is_well_formed(name)
            && !locations::is_known(name)
            && !NO_SUCH_ZONES.contains(&name)
        {
            place.report(
                format!("{name:?} is not a region or zone that this version of gkeform knows."),
                "Check it with `gcloud compute zones list`.",
            );
        }
    });
}

fn zone_missing(resource: Reader) {
    for_each_place(resource, |place, name| {
        if NO_SUCH_ZONES.contains(&name) {
            let zones = locations::zones(region_of(name)).unwrap_or_default().join(", ");
            place.refuse(
                format!("There is no zone {name}."),
                format!("Use one of {zones}."),
                format!("Location \"{name}\" does not exist."),
            );
        }
    });
}

fn zone_region(resource: Reader) {
    let Some(region) = resource.ordinary_location().map(region_of) else { return };
    for list in resource.each_at(ZONE_LISTS) {
        for zone in list.each() {
            let name = zone.str();
            if !is_zone(name) || region_of(name) != region {
                let zones = locations::default_zones(region, true).join(", ");
                zone.report(
                    format!("{name:?} is not a zone of {region}, where the cluster is."),
                    format!("Choose among its zones, such as {zones}."),
                );
            }
        }
    }
}

fn zone_unique(resource: Reader) {
    let list = resource.at("locations");
    let mut seen = HashSet::new();
    if let Some(zone) = list.strs().into_iter().find(|zone| !seen.insert(*zone)) {
        list.report(
            format!("{zone:?} is listed twice."),
            "List it once. A zonal cluster's own zone is always included.",
        );
    }
}

fn zone_of_control_plane(cluster: Reader) {
    let list = cluster.at("locations");
    if let Some(own) = cluster.ordinary_location().filter(|own| is_zone(own))
        && list.is_set()
        && !list.strs().contains(&own)
    {
        list.report(
            format!("A zonal cluster keeps nodes in its own zone, {own}."),
            "Add that zone.",
        );
    }
}

fn pool_location(pool: Reader) {
    let (own, zones) = (pool.location(), pool.at("locations"));
    if !pool.is_inline()
        && let Some(actual) =
            pool.cluster().at("location").text().filter(|actual| *actual != own.str())
    {
        own.report(
            format!("The cluster is in {actual}, and a pool's location only says where its cluster is."),
            format!("Set `location = {actual:?}`, and choose the zones of the pool's nodes with {zones}."),
        );
    }
}

fn first_pool_missing(cluster: Reader) {
    let count = cluster.at("initialNodeCount");
    if cluster.is_request()
        && !cluster.is_autopilot()
        && !count.is_set()
        && cluster.at("nodePools").count() == 0
    {
        count.refuse(
            "A Standard cluster cannot be created without a pool.",
            format!("Set {count} to 1 or more, or declare a pool in the cluster."),
            "Cluster.initial_node_count must be greater than zero.",
        );
    }
}

fn first_pool_twice(cluster: Reader) {
    let pools = cluster.at("nodePools");
    if !cluster.is_request() || pools.count() == 0 {
        return;
    }
    for (path, name) in cluster
        .separately([("initialNodeCount", "initial_node_count"), ("nodeConfig", "node_config")])
    {
        let setting = cluster.at(path);
        if setting.is_set() {
            setting.refuse(
                format!("{setting} describes a default pool, which a cluster with {pools} does not get."),
                "Move the setting into one of the pools.",
                format!("It's invalid to specify both cluster.{name} and a node pool. Please only provide a node pool."),
            );
        }
    }
}
